// Scale measures a crawl that processes share through PostgreSQL, on a synthetic Web behind a loopback
// proxy that forwards nothing. It needs Linux and PostgreSQL. Run it from the repository's root:
//
//	go run ./bench/scale [flags] [speedup] [cost]
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/triplify/triplify/bench/internal/blog"
	"github.com/triplify/triplify/bench/internal/figure"
	"github.com/triplify/triplify/internal/dbtest"
)

type bench struct {
	*blog.Harness
	figure.Table
	server          server
	triplify, seeds string
	crawls          int
}

func main() {
	log.SetFlags(0)
	b := bench{Harness: new(blog.Harness)}
	defer b.Close()
	flag.StringVar(&b.triplify, "binary", "", "the triplify to time (default: build it)")
	perDomain := flag.Int("documents", 500, "the documents of each domain in the part called cost")
	flag.Parse()
	if b.triplify == "" {
		b.triplify = b.Build()
	}
	b.server, b.seeds = server{b.NewDB(dbtest.Postgres), b.Harness}, b.WriteFile("seeds.txt", seeds())
	parts := flag.Args()
	if len(parts) == 0 {
		parts = []string{"speedup", "cost"}
	}
	for _, part := range parts {
		switch part {
		case "speedup":
			b.speedup()
		case "cost":
			b.cost(web{perDomain: *perDomain})
		default:
			b.Fatalf("%q is not speedup or cost", part)
		}
	}
	b.Print()
}

func (b *bench) newSchema() string {
	b.crawls++
	return fmt.Sprint("bench", b.crawls)
}

func (b *bench) url(schema string) string { return b.server.URL + "?schema=" + schema }

// speedup crawls a Web in which latency is the limit, with 8 requests at a time in each process.
func (b *bench) speedup() {
	w := web{perDomain: 25, latency: 100 * time.Millisecond}
	var one time.Duration
	for _, processes := range []int{1, 4} {
		schema, stop, share := b.newSchema(), make(chan struct{}), make(chan float64)
		go func() { share <- b.server.lockShare(schema, stop) }()
		took := b.crawl(w, processes, b.url(schema), "--workers=8")
		close(stop)
		b.Add(figure.Measure{What: "The time that a shared crawl's one lock is taken: one process / four"}, fmt.Sprintf("%.1f%%", 100*<-share))
		if processes == 1 {
			one = took
		} else {
			b.Add(figure.Measure{What: "Shared crawl of 5,000 documents with 100 ms of latency, by four processes", Floor: "One process", Goal: "≤ 0.29x"},
				figure.Ratio(took, one))
		}
	}
}

// cost crawls as fast as the machine can, and says what the server has spent on each document.
func (b *bench) cost(w web) {
	n, folder := w.documents(), b.crawl(w, 1, b.TempDir())
	tenth := b.crawl(web{perDomain: w.perDomain / 10}, 1, b.url(b.newSchema()))
	schema, cpu, wal := b.newSchema(), b.server.cpu(), b.server.wal()
	took := b.crawl(w, 1, b.url(schema))
	what := fmt.Sprintf("Crawl of %s documents of 20 links with a PostgreSQL state", humanize.Comma(int64(n)))
	b.Add(figure.Measure{What: what, Floor: "A state folder"}, figure.Ratio(took, folder))
	b.Add(figure.Measure{What: what, Floor: "A tenth of the size", Goal: "≤ 13x"}, figure.Ratio(took, tenth))
	b.Add(figure.Measure{What: "What each of them costs the server: CPU / WAL / stored"},
		fmt.Sprintf("%d µs / %d bytes / %d bytes", (b.server.cpu()-cpu).Microseconds()/int64(n), (b.server.wal()-wal)/n, b.server.urlBytes(schema)/n))
}

// crawl returns the time until all processes have ended, and checks that each document was asked for once.
func (b *bench) crawl(w web, processes int, state string, args ...string) time.Duration {
	proxy := w.serve()
	defer proxy.Close()
	dir, began := b.TempDir(), time.Now()
	var running []*exec.Cmd
	for i := range processes {
		cmd := exec.Command(b.triplify, append([]string{
			"crawl", "--seeds", b.seeds, "--max-uris=-1", "--delay=0", "--quiet", "--state", state, "-o", filepath.Join(dir, fmt.Sprint(i, ".nq")),
		}, args...)...)
		cmd.Env, cmd.Stderr = append(os.Environ(), proxy.Env()...), os.Stderr
		b.Check(cmd.Start())
		b.Cleanup(func() { _ = cmd.Process.Kill() })
		running = append(running, cmd)
	}
	for _, cmd := range running {
		b.Check(cmd.Wait())
	}
	took := time.Since(began)
	if asked := len(proxy.Asked()); asked != w.documents() {
		b.Fatalf("%d requests for %d documents", asked, w.documents())
	}
	return took
}
