// Limits gives triplify input past each limit on size, nesting, rate and time in docs/limits.md, and
// fails unless each gets a refusal that names its cause, within a cap on time and one on memory.
// Much of the input is endless. It needs Linux, GNU time and prlimit.
//
//	go run ./bench/limits [-only TEXT] [-binary FILE]
//
// Every fetch goes to a proxy of its own that forwards nothing.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/triplify/triplify/bench/internal/blog"
	"github.com/triplify/triplify/bench/internal/figure"
	"github.com/triplify/triplify/internal/webtest"
)

// The caps on a refusal.
const (
	timeCap   = 10 * time.Second
	memoryCap = 1 << 30 // bytes of a process's data, touched or not
)

// probe is input past one limit.
type probe struct {
	limit string
	want  string        // a pattern that the refusal matches
	waits time.Duration // what a limit on time adds to the cap
	try   func() outcome
}

// outcome is how triplify took a probe.
type outcome struct {
	said string // with the exit status or HTTP status first
	took time.Duration
	peak int64 // bytes of the process's memory
}

type run struct {
	*blog.Harness
	binary string
	web    *webtest.Web
}

func main() {
	only := flag.String("only", "", "try the limits whose name has this `text`")
	binary := flag.String("binary", "", "the triplify to try (default: build it)")
	flag.Parse()
	log.SetFlags(0)

	r := &run{Harness: &blog.Harness{}, binary: *binary, web: webtest.New()}
	defer r.Close()
	r.Cleanup(r.web.Close)
	if r.binary == "" {
		r.binary = r.Build()
	}
	var outcomes []outcome
	var failed []string
	for _, p := range slices.Concat(r.readers(), r.pages(), r.crawler(), r.mirror(), r.publisher(), r.registry(), r.pingback()) {
		if !strings.Contains(p.limit, *only) {
			continue
		}
		o := p.try()
		o.took = max(0, o.took-p.waits)
		outcomes = append(outcomes, o)
		log.Printf("%-46s %5.1f s %7s  %.200s", p.limit, o.took.Seconds(), figure.MB(o.peak), strings.Join(strings.Fields(o.said), " "))
		if !regexp.MustCompile("(?s)"+p.want).MatchString(o.said) || o.took > timeCap {
			failed = append(failed, fmt.Sprintf("%s: want %q within %v", p.limit, p.want, timeCap))
		}
	}
	if len(outcomes) == 0 {
		r.Fatalf("no limit has %q in its name", *only)
	}
	if len(failed) > 0 {
		r.Fatalf("not refused as they should be:\n%s", strings.Join(failed, "\n"))
	}
	slowest := slices.MaxFunc(outcomes, func(a, b outcome) int { return cmp.Compare(a.took, b.took) })
	largest := slices.MaxFunc(outcomes, func(a, b outcome) int { return cmp.Compare(a.peak, b.peak) })
	var table figure.Table
	table.Add(figure.Measure{
		What: fmt.Sprintf("Refusing input past a limit, %d kinds: the most time, beyond any wait that the limit sets, and memory", len(outcomes)),
		Goal: fmt.Sprintf("≤ %.0f s, ≤ %s", timeCap.Seconds(), figure.MB(memoryCap)),
	}, fmt.Sprintf("%.1f s, %s", slowest.took.Seconds(), figure.MB(largest.peak)))
	table.Print()
}
