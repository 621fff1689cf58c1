package main

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/triplify/triplify/bench/internal/figure"
	"github.com/triplify/triplify/rdf/syntax"
)

// A timer does some work once, and returns how long that took.
type timer func() time.Duration

// ratio runs two timers in turn, so that both meet the same conditions, for at least three rounds
// and one second. It compares their medians.
func ratio(ours, floor timer) string {
	var our, their []time.Duration
	for start := time.Now(); len(our) < 3 || time.Since(start) < time.Second; {
		our, their = append(our, ours()), append(their, floor())
	}
	slices.Sort(our)
	slices.Sort(their)
	return figure.Ratio(our[len(our)/2], their[len(their)/2])
}

func (t timer) plus(other timer) timer { return func() time.Duration { return t() + other() } }

// cpu times a command by its user and system time.
func (b *bench) cpu(stdout io.Writer, args ...string) timer {
	return func() time.Duration {
		cmd := exec.Command(args[0], args[1:]...)
		var stderr strings.Builder
		cmd.Stdout, cmd.Stderr = stdout, &stderr
		if err := cmd.Run(); err != nil {
			b.Fatalf("%s: %v: %s", cmd, err, &stderr)
		}
		return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
}

func (b *bench) wall(work func() error) timer {
	return func() time.Duration {
		start := time.Now()
		b.Check(work())
		return time.Since(start)
	}
}

func (b *bench) convert(file, format string) timer {
	return b.cpu(nil, b.binary, "convert", file, "--format", format)
}

// againstPeer converts a file to N-Triples with triplify and with the faster peer for its syntax.
func (b *bench) againstPeer(file string) string {
	_, err := os.Stat(file) // rapper takes the name of a missing file for a URL
	b.Check(err)
	s, _ := syntax.ByExtension(filepath.Ext(file))
	peer := []string{"serdi", "-i", s.Name, "-o", "ntriples", file}
	switch s.Name {
	case "rdfxml":
		peer = []string{"rapper", "-q", "-w", "-f", "noNet", file}
	case "n3":
		peer[2] = "turtle"
	}
	var ours, theirs lineCounter
	b.cpu(&ours, b.binary, "convert", file, "--format", "ntriples")()
	if b.cpu(&theirs, peer...)(); ours != theirs {
		b.Fatalf("%s: triplify wrote %d statements, and %s %d", file, ours, peer[0], theirs)
	}
	return ratio(b.convert(file, "ntriples"), b.cpu(nil, peer...))
}

// lineCounter counts the statements in N-Triples.
type lineCounter int

func (c *lineCounter) Write(p []byte) (int, error) {
	*c += lineCounter(bytes.Count(p, []byte{'\n'}))
	return len(p), nil
}
