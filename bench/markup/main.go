// Command markup times the JSON-LD and HTML readers against json-gold's ToRDF and the npm peers.
//
//	npm install --prefix bench/markup
//	go run ./bench/markup
//
// Every reader gets the document in memory and counts its statements. Ours and json-gold run on one
// core, garbage collection included, and ours looks for all kinds of markup. Nothing is fetched.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/piprate/json-gold/ld"

	"github.com/triplify/triplify/bench/internal/figure"
	"github.com/triplify/triplify/internal/rdftest/samples"
	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/rdf/html"
	"github.com/triplify/triplify/rdf/jsonld"
)

const jsonGold = "json-gold ToRDF"

// workload is a kind of document, with a number of products.
type workload struct {
	name  string
	text  func(products int) string
	small int // products in 5 KB
	read  rdf.ReadFunc
	peers []string
}

const large = 3000 // products, in 1 to 2 MB

func workloads() []workload {
	jsonPeers := []string{jsonGold, "jsonld", "jsonld-streaming-parser"}
	inline := func(n int) string { return samples.JSONLD(n, samples.InlineContext) }
	remote := func(n int) string { return samples.JSONLD(n, samples.RemoteContext) }
	return []workload{
		{"RDFa", samples.RDFa, 6, html.Read, []string{"rdfa-streaming-parser"}},
		{"microdata", samples.Microdata, 6, html.Read, []string{"microdata-rdf-streaming-parser"}},
		{"microformats", samples.Microformats, 6, html.Read, []string{"microformats-parser"}},
		{"JSON-LD", inline, 18, jsonld.Read, jsonPeers},
		{"JSON-LD with a remote context", remote, 18, jsonld.Read, jsonPeers},
		{"JSON-LD with many values for a property", samples.ManyValues, 300, jsonld.Read, jsonPeers},
	}
}

type bench struct {
	figure.Table
	period      time.Duration
	peersDir    string
	contextFile string
	context     []byte
	growth      float64 // the most that ten times the size has cost
}

type result struct {
	seconds    float64
	statements int
}

func (r result) String() string {
	return fmt.Sprintf("%d statements in %.3f ms", r.statements, 1000*r.seconds)
}

func main() {
	var b bench
	flag.DurationVar(&b.period, "time", 250*time.Millisecond, "the length of a round; the best of five counts")
	flag.StringVar(&b.peersDir, "peers", "bench/markup", "the `folder` of peers.js")
	flag.StringVar(&b.contextFile, "context", "", "a `file` with the context of schema.org (default: one as large, made up)")
	only := flag.String("only", "", "run the workloads whose name has this `text`")
	flag.Parse()
	runtime.GOMAXPROCS(1)
	if err := b.run(*only); err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run(only string) (err error) {
	if b.contextFile == "" {
		dir, err := os.MkdirTemp("", "markup")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		b.contextFile = filepath.Join(dir, "context.jsonld")
		if err := os.WriteFile(b.contextFile, []byte(samples.LargeContext()), 0o600); err != nil {
			return err
		}
	}
	if b.context, err = os.ReadFile(b.contextFile); err != nil {
		return err
	}
	defer b.Print()
	for _, w := range workloads() {
		if !strings.Contains(w.name, only) {
			continue
		}
		if err := b.measure(w); err != nil {
			return fmt.Errorf("%s: %w", w.name, err)
		}
	}
	b.Add(figure.Measure{What: "Go API, the worst of those at 30,000 items", Floor: "3,000 items", Goal: "≤ 13x"}, ratio(b.growth, 1))
	return nil
}

func (b *bench) measure(w workload) error {
	floor := "The fastest of json-gold, jsonld.js and jsonld-streaming-parser"
	if len(w.peers) == 1 {
		floor = w.peers[0]
	}
	var ours result
	for _, products := range []int{w.small, large} {
		text, fastest := w.text(products), math.Inf(1)
		var err error
		if ours, err = b.ours(w.read, text); err != nil {
			return err
		}
		for _, peer := range w.peers {
			theirs, err := b.peer(peer, text)
			if err != nil {
				return fmt.Errorf("%s: %w", peer, err)
			}
			log.Printf("%d KB: %v, and %s %v", len(text)/1000, ours, peer, theirs)
			fastest = min(fastest, theirs.seconds)
		}
		b.Add(figure.Measure{What: "Go API, " + w.name + ": 5 KB / 3,000 items", Floor: floor, Goal: "≤ 0.5x"}, ratio(ours.seconds, fastest))
	}
	tenfold, err := b.ours(w.read, w.text(10*large))
	log.Printf("ten times that: %v", tenfold)
	b.growth = max(b.growth, tenfold.seconds/ours.seconds)
	return err
}

func ratio(ours, floor float64) string {
	return figure.Ratio(time.Duration(ours*1e9), time.Duration(floor*1e9))
}

func (b *bench) ours(read rdf.ReadFunc, text string) (result, error) {
	opts := rdf.ReadOptions{
		Base:         samples.Base,
		Contexts:     func(url string) ([]byte, string, error) { return b.context, url, nil },
		ContextCache: jsonld.NewCache(64 << 20),
	}
	return b.time(func() (n int, err error) {
		err = read(strings.NewReader(text), opts, func(rdf.Quad) error { n++; return nil })
		return n, err
	})
}

func (b *bench) peer(name, text string) (r result, err error) {
	if name == jsonGold {
		return b.jsonGold(text)
	}
	node := exec.Command("node", filepath.Join(b.peersDir, "peers.js"), name, samples.Base, fmt.Sprint(b.period.Seconds()), b.contextFile)
	node.Stdin, node.Stderr = strings.NewReader(text), os.Stderr
	out, err := node.Output()
	if err == nil {
		_, err = fmt.Sscan(string(out), &r.seconds, &r.statements)
	}
	return r, err
}

// fixedLoader answers every URL with one parsed document.
type fixedLoader struct{ document any }

func (l fixedLoader) LoadDocument(url string) (*ld.RemoteDocument, error) {
	return &ld.RemoteDocument{DocumentURL: url, Document: l.document}, nil
}

func (b *bench) jsonGold(text string) (result, error) {
	var loader fixedLoader
	if err := json.Unmarshal(b.context, &loader.document); err != nil {
		return result{}, err
	}
	options := ld.NewJsonLdOptions(samples.Base)
	options.DocumentLoader = loader
	return b.time(func() (int, error) {
		var document any
		if err := json.Unmarshal([]byte(text), &document); err != nil {
			return 0, err
		}
		dataset, err := ld.NewJsonLdProcessor().ToRDF(document, options)
		if err != nil {
			return 0, err
		}
		return len(dataset.(*ld.RDFDataset).Graphs["@default"]), nil
	})
}

// time runs read for five rounds and reports the best, or the first if one run takes seconds.
func (b *bench) time(read func() (int, error)) (r result, err error) {
	r.seconds = math.Inf(1)
	for range 5 {
		runtime.GC()
		start, runs := time.Now(), 0
		for ; runs == 0 || time.Since(start) < b.period; runs++ {
			if r.statements, err = read(); err != nil {
				return r, err
			}
		}
		if r.seconds = min(r.seconds, time.Since(start).Seconds()/float64(runs)); r.seconds > 2 {
			break
		}
	}
	return r, nil
}
