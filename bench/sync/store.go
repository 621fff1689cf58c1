package main

import (
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/triplify/triplify/bench/internal/blog"
	"github.com/triplify/triplify/bench/internal/figure"
	"github.com/triplify/triplify/internal/sparqltest"
	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/rdf/turtle"
)

// stores times Oxigraph at two sizes, since the delay after robots.txt weighs on the smaller.
func stores(b *blog.Bench) {
	small := newSite(b.Resized(b.Posts/14), blog.Config, b.TempDir())
	small.store("Virtuoso", sparqltest.Virtuoso)
	small.store("Oxigraph", sparqltest.Oxigraph)
	newSite(b.Resized(b.Posts/5), blog.Config, b.TempDir()).store("Oxigraph", sparqltest.Oxigraph)
}

// store times the first sync into an empty store, against ready-made requests to another.
func (s *site) store(name string, start func(sparqltest.T) *sparqltest.Store) {
	s.dumpToFile()
	batches := s.batches(filepath.Join(s.dir, "dump.nq"))
	p := s.serve()
	defer p.stop()
	onEmptyStore := func(work func(*sparqltest.Store)) blog.Timer {
		return func() time.Duration {
			h := &blog.Harness{}
			defer h.Close()
			store, began := start(h), time.Now()
			work(store)
			return time.Since(began)
		}
	}
	best := s.Best(
		onEmptyStore(func(store *sparqltest.Store) { s.sync(p.url, s.fresh("copy"), "--sparql", store.URL) }),
		onEmptyStore(func(store *sparqltest.Store) {
			for _, batch := range batches {
				store.Update(s, batch)
			}
		}),
		func() time.Duration { return s.sync(p.url, s.fresh("copy")) },
	)
	log.Printf("%s: %v against %v; the copy alone takes %v", name, best[0], best[1], best[2])
	s.Add(figure.Measure{What: "The first copy to " + name + ", " + resources(s.Bench), Floor: "Ready-made batches", Goal: "≤ 1.5x"}, figure.Ratio(best[0], best[1]))
}

// batches returns a dump as INSERT DATA requests of whole graphs, and 1,000 statements at most.
func (s *site) batches(dump string) (batches []string) {
	file, err := os.Open(dump)
	s.Check(err)
	defer file.Close()
	graphs := map[string][]string{}
	s.Check(turtle.ReadNQuads(file, rdf.ReadOptions{}, func(q rdf.Quad) error {
		name := q.Graph.Value()
		q.Graph = rdf.Term{}
		graphs[name] = append(graphs[name], string(turtle.AppendQuad(nil, q)))
		return nil
	}))
	var blocks strings.Builder
	statements := 0
	end := func() {
		batches, statements = append(batches, "INSERT DATA {\n"+blocks.String()+"}"), 0
		blocks.Reset()
	}
	for _, name := range slices.Sorted(maps.Keys(graphs)) {
		if statements+len(graphs[name]) > 1000 {
			end()
		}
		fmt.Fprintf(&blocks, "GRAPH <%s> {\n%s}\n", name, strings.Join(graphs[name], ""))
		statements += len(graphs[name])
	}
	end()
	return batches
}
