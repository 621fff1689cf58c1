package main

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/triplify/triplify/bench/internal/blog"
	"github.com/triplify/triplify/bench/internal/figure"
	"github.com/triplify/triplify/mapping"
	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/rdf/syntax"
	"github.com/triplify/triplify/rdf/turtle"
)

func client(b *blog.Bench) blog.Timer {
	return b.Client(blog.SelectPosts, blog.SelectTags, blog.SelectComments, blog.SelectUsers)
}

func open(b *blog.Bench) *mapping.Mapping {
	m, err := mapping.Parse("triplify.yaml", []byte(blog.Config), mapping.Options{Database: b.DB.URL})
	b.Check(err)
	b.Cleanup(m.Close)
	return m
}

// dump times N-Triples through each interface.
func dump(b *blog.Bench) {
	var peak int64
	m := open(b)
	download := blog.Load{Address: b.Publish(blog.Config), Path: func() string { return "-/dump.nt" }}
	best := b.Best(b.Command(&peak, b.Triplify("dump", blog.Config)...), client(b), b.Answers(download, time.Millisecond), func() time.Duration {
		start, w := time.Now(), turtle.NewNTriplesWriter(io.Discard, rdf.WriteOptions{})
		b.Check(m.Dump(context.Background(), w.Write))
		b.Check(w.Close())
		return time.Since(start)
	})
	b.Add(figure.Measure{What: "`dump` to N-Triples, 3.1M triples", Floor: blog.Clients, Goal: "≤ 1.1x on MariaDB"}, figure.Ratio(best[0], best[1]))
	b.Add(figure.Measure{What: "Its peak memory", Goal: "< 100 MB"}, figure.MB(peak))
	b.Add(figure.Measure{What: "The same dump over HTTP", Floor: "The command", Goal: "≤ 3x"}, figure.Ratio(best[2], best[0]))
	b.Add(figure.Measure{What: "The same dump through the Go API", Floor: "The command", Goal: "≤ 3x"}, figure.Ratio(best[3], best[0]))
}

// syntaxes returns those that can be written, N-Triples first.
func syntaxes() []syntax.Syntax {
	all := make([]syntax.Syntax, 1)
	for _, s := range syntax.All() {
		if s.Name == "ntriples" {
			all[0] = s
		} else if s.NewWriter != nil {
			all = append(all, s)
		}
	}
	return all
}

func dumpSyntaxes(b *blog.Bench) {
	var peak int64
	var timers []blog.Timer
	for _, s := range syntaxes() {
		timers = append(timers, b.Command(&peak, b.Triplify("dump", blog.Config, "--format", s.Name)...))
	}
	best := b.Best(timers...)
	for i, s := range syntaxes()[1:] {
		b.Add(figure.Measure{What: "`dump` to " + s.Title, Floor: "N-Triples", Goal: "≤ 3x"}, figure.Ratio(best[i+1], best[0]))
	}
	b.Add(figure.Measure{What: "The peak memory of any of these", Goal: "< 150 MB"}, figure.MB(peak))
}

// memory dumps a class of three queries, whose text keys come in no order and do not fit in memory.
func memory(b *blog.Bench) {
	const config = `queries:
  thing:
    - SELECT id, name, n, n + 1 AS m, n + 2 AS "maker->thing" FROM things
    - SELECT id, name AS "dc:title@en", name AS "dc:subject", n AS size FROM things
    - SELECT id, name AS note, n AS weight FROM things`
	b.DB.Run(b, fmt.Sprintf("CREATE TABLE things AS SELECT CONCAT('thing-', %s * 48271 %% 2147483647, '-of-the-collection') AS id, "+
		"CONCAT('The name of thing ', n) AS name, n FROM %s", b.DB.Pick("n", "n::bigint", "n"), b.DB.Numbers(3_000_000)))
	for _, s := range syntaxes() {
		var peak int64
		b.Command(&peak, b.Triplify("dump", config, "--format", s.Name)...)()
		b.Add(figure.Measure{What: "Peak memory of `dump` to " + s.Title + ": 30M triples, text keys, three queries", Goal: "< 150 MB"}, figure.MB(peak))
	}
}
