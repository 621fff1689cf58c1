// Crawl measures the crawler on a synthetic Web behind a loopback proxy that forwards nothing. It needs
// rapper, GNU time and PostgreSQL. Run it from the repository's root:
//
//	go run ./bench/crawl [flags] [cpu] [syntaxes] [domain] [tiny] [delay] [frontier]
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"time"

	"github.com/triplify/triplify/bench/internal/blog"
	"github.com/triplify/triplify/bench/internal/figure"
	"github.com/triplify/triplify/internal/dbtest"
)

type bench struct {
	*blog.Harness
	figure.Table
	triplify, self, dir string
	postgres            *dbtest.DB
	names               int

	oneDomain, frontier int
}

type part struct {
	name    string
	measure func()
}

func main() {
	log.SetFlags(0)
	if len(os.Args) > 2 && os.Args[1] == childFlag {
		runChild(os.Args[2], os.Args[3:])
		return
	}
	b := &bench{Harness: new(blog.Harness)}
	defer b.Close()
	flag.StringVar(&b.triplify, "binary", "", "the triplify to time (default: build it)")
	flag.IntVar(&b.oneDomain, "urls", 50_000, "the URLs of the part called domain; a million take a quarter of an hour and 5 GB")
	flag.IntVar(&b.frontier, "frontier", 10_000_000, "the URLs in the state of the part called frontier")
	flag.Parse()
	var err error
	b.self, err = os.Executable()
	b.Check(err)
	if b.dir = b.TempDir(); b.triplify == "" {
		b.triplify = b.Build()
	}
	parts := []part{{"cpu", b.cpu}, {"syntaxes", b.syntaxes}, {"domain", b.domain}, {"tiny", b.tiny}, {"delay", b.delayed}, {"frontier", b.largeFrontier}}
	for _, name := range flag.Args() {
		if !slices.ContainsFunc(parts, func(p part) bool { return p.name == name }) {
			b.Fatalf("there is no part called %q", name)
		}
	}
	for _, p := range parts {
		if flag.NArg() == 0 || slices.Contains(flag.Args(), p.name) {
			p.measure()
		}
	}
	b.Print()
}

const eachState = "; no state / SQLite / PostgreSQL"

// states returns the flags for a new state of each kind.
func (b *bench) states() []string {
	if b.postgres == nil {
		b.postgres = b.NewDB(dbtest.Postgres)
	}
	b.names++
	return []string{"--state=", "--state=" + b.newPath(""), fmt.Sprint("--state=", b.postgres.URL, "?schema=bench", b.names)}
}

// cpu compares whole crawls with rapper, which gets all the statements in one file and only counts them.
func (b *bench) cpu() {
	const what, floor = "Crawl of 20,000 RDF/XML documents on 200 domains", "CPU of `rapper -c`"
	w := web{domains: 200, perDomain: 100}
	rapper, seeds := b.measure(nil, "rapper", "-q", "-c", "-i", "rdfxml", "-f", "noNet", b.write(w.writeAsOne)), b.seeds(w, 1)
	for _, state := range b.states() {
		c := b.crawl(w, w.documents(), "--depth=9", "--seeds", seeds, state)
		b.Add(figure.Measure{What: what + eachState, Floor: floor, Goal: "≤ 1.5x"}, figure.Ratio(c.cpu, rapper.cpu))
		b.Add(figure.Measure{What: "Its memory", Goal: "< 100 MB on one machine"}, figure.MB(c.memory))
	}
	inRounds := b.crawl(w, w.documents(), "--depth=9", "--max-documents=99999", "--seeds", seeds)
	balanced := b.crawl(w, w.documents(), "--max-uris=-1", "--seeds", seeds)
	for _, c := range []cost{inRounds, balanced, b.run(w, w.documents(), b.self, childFlag, "crawl", seeds)} {
		b.Add(figure.Measure{What: "The same crawl in strict rounds / load-balanced / from Go", Floor: floor, Goal: "≤ 1.5x"}, figure.Ratio(c.cpu, rapper.cpu))
	}
	w.perDomain /= 10
	b.Add(figure.Measure{What: "The load-balanced crawl", Floor: "CPU at a tenth of the size", Goal: "≤ 13x"},
		figure.Ratio(balanced.cpu, b.crawl(w, w.documents(), "--max-uris=-1", "--seeds", seeds).cpu))
}

// syntaxes compares crawls with reading the same documents from memory and writing them as N-Quads.
func (b *bench) syntaxes() {
	for _, name := range []string{"ntriples", "turtle", "trig", "rdfxml", "jsonld", "html"} {
		w := web{domains: 200, perDomain: 20}
		b.Check(w.translate(name))
		converted := b.measure(nil, b.self, childFlag, "convert", name, b.write(w.writeEach))
		c := b.crawl(w, w.documents(), "--depth=9", "--seeds", b.seeds(w, 1))
		const what = "Crawl of 4,000 documents: N-Triples / Turtle / TriG / RDF/XML / JSON-LD / HTML pages of 60 kB"
		b.Add(figure.Measure{What: what, Floor: "CPU of converting them"}, figure.Ratio(c.cpu, converted.cpu))
		b.Add(figure.Measure{What: "Their memory"}, figure.MB(c.memory))
	}
}

// domain crawls one site, which is asked for one thing at a time.
func (b *bench) domain() {
	w, tenth := web{domains: 1, perDomain: b.oneDomain, brief: true}, web{domains: 1, perDomain: b.oneDomain / 10, brief: true}
	floor := b.run(w, w.documents(), b.self, childFlag, "loop", b.seeds(w, w.perDomain))
	small, seeds := b.states(), b.seeds(w, 1)
	for i, state := range b.states() {
		c := b.crawl(w, w.documents(), "--same-host", "--seeds", seeds, state)
		what := fmt.Sprintf("Crawl of one domain with %d URLs%s", w.documents(), eachState)
		b.Add(figure.Measure{What: what, Floor: "A loop that gets and converts a list of them"}, figure.Ratio(c.wall, floor.wall))
		b.Add(figure.Measure{What: "The same crawls", Floor: "A tenth of the size", Goal: "≤ 13x"},
			figure.Ratio(c.wall, b.crawl(tenth, tenth.documents(), "--same-host", "--seeds", seeds, small[i]).wall))
		b.Add(figure.Measure{What: "The memory for one domain"}, figure.MB(c.memory))
	}
}

// tiny takes the best of several runs.
func (b *bench) tiny() {
	w := web{domains: 1, perDomain: 5}
	best := make([]time.Duration, 4)
	for range 5 {
		times := []time.Duration{b.run(w, 1, b.triplify, "convert", page{}.url(), "-o").wall}
		for _, state := range b.states() {
			times = append(times, b.crawl(w, w.documents(), page{}.url(), "--same-host", state).wall)
		}
		for i, t := range times {
			if best[i] == 0 || t < best[i] {
				best[i] = t
			}
		}
	}
	for _, t := range best[1:] {
		b.Add(figure.Measure{What: "Crawl of 5 documents" + eachState, Floor: "`triplify convert URL` of one"}, figure.Ratio(t, best[0]))
	}
}

func (b *bench) delayed() {
	const delay = 200 * time.Millisecond
	w := web{domains: 200, perDomain: 50, latency: 50 * time.Millisecond}
	for _, strategy := range []string{"--max-uris=-1", "--depth=9"} {
		c := b.crawl(w, w.documents(), strategy, "--delay", delay.String(), "--seeds", b.seeds(w, 1))
		b.Add(figure.Measure{What: "Crawl with a delay of 200 ms and 50 ms of latency: load-balanced / to a depth", Floor: "The ideal time", Goal: "≤ 1.15x"},
			figure.Ratio(c.wall, w.ideal(delay)))
		b.Add(figure.Measure{What: "Its shortest gap, as the server sees it", Goal: "≥ 200 ms"}, fmt.Sprint(c.shortestGap.Milliseconds(), " ms"))
	}
}

// largeFrontier crawls a Web twice as large as the frontier, so half of the links between domains are
// new, and they fall anywhere in it.
func (b *bench) largeFrontier() {
	small, large := web{domains: 200, perDomain: 200}, web{domains: 200, perDomain: 2 * b.frontier / 200}
	stateless := func() time.Duration {
		return b.crawl(small, small.documents(), "--max-uris=-1", "--seeds", b.seeds(small, 1)).wall
	}
	plain := min(stateless(), stateless()) // the first may wait for the disk
	seeds, size := b.seeds(large, large.perDomain/2), fmt.Sprint(b.frontier/1e6, "M")
	for _, state := range b.states()[1:] {
		queued := b.crawl(large, 1, "--max-uris=1", "--links=none", "--seeds", seeds, state)
		b.Add(figure.Measure{What: "Queueing " + size + " seeds: SQLite / PostgreSQL"}, fmt.Sprintf("%.1f s", queued.wall.Seconds()))
		c := b.crawl(large, small.documents(), "--max-uris=-1", fmt.Sprint("--max-documents=", 1+small.documents()), state)
		b.Add(figure.Measure{What: "Crawl of 40,000 documents from that frontier", Floor: "The time without a state", Goal: "≤ 2x"}, figure.Ratio(c.wall, plain))
		b.Add(figure.Measure{What: "The memory with that frontier", Goal: "< 500 MB"}, figure.MB(max(c.memory, queued.memory)))
	}
}
