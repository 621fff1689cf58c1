package publish

import (
	"fmt"
	"strings"
	"testing"

	"github.com/triplify/triplify/internal/dbtest"
)

func TestTheHeatMapLeadsToTheSecond(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		db.Run(t, library)
		for _, index := range []string{"", "CREATE INDEX by_time ON books (changed)"} {
			if index != "" {
				db.Run(t, index)
			}
			s := serve(t, db, libraryConfig)
			p := s.page("update").has("3 changes", "Removed Book 3 2009-03-04 05:06:07", "Updated Tides Book · Updated by Ann Lee")
			for _, period := range []string{
				"January 2008", "Tuesday, 1 January 2008", "1 January 2008, 17:00 to 17:59", "1 January 2008, 17:58", "1 January 2008, 17:58:06",
			} {
				p = p.follow(period + ": 2 changes").has(period)
			}
			if !strings.Contains(p.body, `id="book1"`) {
				t.Errorf("the IRI of the update has no anchor: %s", p.body)
			}
			s.page("update/2009").lacks("Ann Lee").follow("Wednesday, 4 March 2009: 1 change")
			s.page("update/1999").has("Nothing changed")
		}
	})
}

func TestTheHeatMapReadsLittleOfALargeTable(t *testing.T) {
	const rows = 60_000 // one a minute
	db := dbtest.New(t, dbtest.MySQL)
	db.Run(t, "CREATE TABLE t (id INTEGER PRIMARY KEY, at DATETIME, INDEX (at));"+
		"INSERT INTO t SELECT n, '2008-01-01' + INTERVAL n MINUTE FROM "+db.Numbers(rows)+"; ANALYZE TABLE t")
	s := serve(t, db, `queries: {t: SELECT id FROM t, update: 'SELECT at, id AS "r->t" FROM t'}`+"\nLinkedDataDepth: 2")
	read := func() int {
		return serverCount(t, db, "Handler_read_next", "Handler_read_prev", "Handler_read_rnd_next")
	}
	for path, want := range map[string]string{
		"": fmt.Sprint("T ", rows), "update": "+ changes", "update/2008": "+ changes", "update/2008/Jan": "+ changes", "update/2008/Jan/02": "1,440 changes",
	} {
		before := read()
		s.page(path).has(want)
		if got := read() - before; got > rows/3 {
			t.Errorf("%q reads %d of %d rows", path, got, rows)
		}
	}
}
