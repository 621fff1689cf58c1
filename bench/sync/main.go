// Sync measures the journal and the mirror on the blog, which has 2.5 resources and 15.5 triples for
// each post. The publisher is also the mirror's proxy, so no request leaves the machine.
//
//	go run ./bench/sync [-only PART,...] [-posts N] [sqlite|postgres|mysql]...
//
// For 5M resources: -only scan -posts 2000000 -rounds 1 sqlite.
package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/triplify/triplify/bench/internal/blog"
	"github.com/triplify/triplify/internal/dbtest"
)

const base = "http://example.com/"

func main() {
	sites := map[*blog.Bench]*site{} // so that the parts share a first scan
	onBlog := func(measure func(*site)) func(*blog.Bench) {
		return func(b *blog.Bench) {
			if sites[b] == nil {
				sites[b] = newSite(b, blog.Config, b.TempDir())
			}
			measure(sites[b])
		}
	}
	blog.Main(blog.Posts,
		blog.Part{Name: "scan", Measure: onBlog((*site).scans)},
		blog.Part{Name: "copy", Measure: onBlog((*site).firstCopy)},
		blog.Part{Name: "sizes", Measure: only(dbtest.SQLite, onBlog((*site).sizes))},
		blog.Part{Name: "changes", Measure: onBlog((*site).changes)},
		blog.Part{Name: "shapes", Measure: shapes},
		blog.Part{Name: "server", Measure: only(dbtest.Postgres, serverState)},
		blog.Part{Name: "stores", Measure: only(dbtest.SQLite, stores)},
	)
}

// only limits a measure to one kind of database.
func only(kind dbtest.Kind, measure func(*blog.Bench)) func(*blog.Bench) {
	return func(b *blog.Bench) {
		if b.DB.Kind == kind {
			measure(b)
		}
	}
}

// resources spells the size of a blog.
func resources(b *blog.Bench) string { return fmt.Sprintf("%.2gM resources", 2.5*float64(b.Posts)/1e6) }

// fresh returns a path at which there is nothing.
func (s *site) fresh(name string) string {
	path := filepath.Join(s.dir, name)
	s.Check(os.RemoveAll(path))
	return path
}
