package main

import (
	"fmt"
	"path/filepath"
	"time"

	"github.com/triplify/triplify/bench/internal/blog"
	"github.com/triplify/triplify/bench/internal/figure"
)

// sizes times the site against one of a tenth its size, and a tiny one.
func (s *site) sizes() {
	tenth := newSite(s.Resized(s.Posts/10), blog.Config, s.TempDir())
	grows := func(what string) figure.Measure {
		return figure.Measure{What: what + " at 10 times the size (SQLite)", Floor: "The smaller one", Goal: "≤ 13x"}
	}
	s.Add(grows("The first scan"), figure.Ratio(s.first.scan, tenth.first.scan))
	s.Compare(grows("A scan that finds nothing"), s.quietScan(new(int64)), tenth.quietScan(new(int64)))
	tiny := newSite(s.Bench, "base: "+base+"\nqueries: {user: SELECT * FROM users WHERE id <= 10}", s.TempDir())
	large, small, least := s.serve(), tenth.serve(), tiny.serve()
	s.Compare(grows("The first copy, with no delay,"), s.copying(large, "--delay=0"), tenth.copying(small, "--delay=0"))
	s.Compare(figure.Measure{What: "The first copy of 10 resources, with no delay (SQLite)", Floor: dumpToFile}, tiny.copying(least, "--delay=0"), tiny.dumpToFile)
	for _, p := range []*publisher{large, small, least} {
		p.stop()
	}
}

// shapes times classes that are unlike the blog's.
func shapes(b *blog.Bench) {
	for _, shape := range []struct {
		title, columns string
		rows           int
	}{
		{"Text keys in no order", "CONCAT('k', id % 997, '-', id) AS id, title, content", b.Posts / 2},
		{"1 MB values", "id, " + b.DB.Pick("replace(hex(zeroblob(3500)), '00', content)", "repeat(content, 3500)", "repeat(content, 3500)") + " AS v", b.Posts / 4000},
	} {
		b.DB.Run(b, fmt.Sprintf("CREATE TABLE shape AS SELECT %s FROM posts WHERE id <= %d", shape.columns, shape.rows))
		s := newSite(b, "base: "+base+"\nqueries: {shape: SELECT * FROM shape}", b.TempDir())
		s.Compare(figure.Measure{What: shape.title + ": a scan that finds nothing", Floor: discardedDump, Goal: "≤ 2x"}, s.quietScan(new(int64)), s.dump)
		p := s.serve()
		s.Compare(figure.Measure{What: shape.title + ": the first copy, with no delay", Floor: dumpToFile, Goal: "≤ 5x"}, s.copying(p, "--delay=0"), s.dumpToFile)
		p.stop()
		b.DB.Run(b, "DROP TABLE shape")
	}
}

// serverState times a journal and a copy that are kept in PostgreSQL, against those in folders.
func serverState(b *blog.Bench) {
	b = b.Resized(b.Posts / 5)
	const floor = "State in a folder"
	what := ", with state in PostgreSQL, " + resources(b)
	server, folder := newSite(b, blog.Config, b.DB.URL), newSite(b, blog.Config, b.TempDir())
	b.Add(figure.Measure{What: "The first scan" + what, Floor: floor, Goal: "≤ 3x"}, figure.Ratio(server.first.scan, folder.first.scan))
	p, q, copies := server.serve(), folder.serve(), 0
	defer p.stop()
	defer q.stop()
	state := func() string { return fmt.Sprint(b.DB.URL, "?schema=copy", copies) }
	b.Compare(figure.Measure{What: "The first copy" + what, Floor: floor, Goal: "≤ 3x"}, func() time.Duration {
		copies++
		return server.sync(p.url, state(), "--delay=0", "-o", server.fresh("copy.nq"))
	}, folder.copying(q, "--delay=0"))
	b.Add(figure.Measure{What: "`sync --full`" + what, Floor: floor, Goal: "≤ 3x"}, figure.Ratio(
		server.sync(p.url, state(), "--delay=0", "--full"), folder.sync(q.url, filepath.Join(folder.dir, "copy"), "--delay=0", "--full")))
}
