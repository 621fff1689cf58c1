// Shapes times dumps and look-ups of classes that are unlike the blog's, against the same SQL run bare.
//
//	go run ./bench/shapes [-only SHAPE,...] [sqlite|postgres|mysql]...
package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/triplify/triplify/bench/internal/blog"
	"github.com/triplify/triplify/bench/internal/figure"
)

// shape is a class. Its table or view, if it has one, is made from the posts and is called shape.
type shape struct {
	title   string
	rows    int      // by default one for each post
	columns string   // of the table
	index   string   // of the table; by default id
	view    string   // its SELECT
	selects []string // by default all of the table or view
	id      string   // as a format for the number of a row; by default that number
	bare    string   // the look-up of that number; by default a filter on id around each SELECT
}

func main() {
	var wide, eleven []string
	for i := range 100 {
		wide = append(wide, fmt.Sprintf("%s AS c%d", []string{"title", "author", "created"}[i%3], i))
	}
	for i := range 11 {
		eleven = append(eleven, fmt.Sprintf("SELECT id, title AS p%d FROM posts", i))
	}
	const uuid = "CONCAT('00000000-0000-4000-8000-', 100000000000 + id)"
	part := func(name string, s shape) blog.Part { return blog.Part{Name: name, Measure: s.measure} }
	blog.Main(100_000,
		part("text", shape{title: "text keys, two queries", columns: "CONCAT('post-', id) AS id, title, content", id: "post-%d",
			selects: []string{"SELECT id, title FROM shape", "SELECT id, content FROM shape"}}),
		blog.Part{Name: "uuid", Measure: func(b *blog.Bench) {
			shape{title: "UUID keys", columns: b.DB.Pick(uuid, uuid+"::uuid", uuid) + " AS id, title, content", id: "00000000-0000-4000-8000-1%011d"}.measure(b)
		}},
		blog.Part{Name: "composite", Measure: func(b *blog.Bench) {
			query := "SELECT " + b.DB.Pick("site || '/' || n", "site || '/' || n", "CONCAT(site, '/', n)") + " AS id, title, content FROM shape"
			shape{title: "composite ids", columns: "CAST('blog' AS CHAR(4)) AS site, id AS n, title, content", index: "site, n", id: "blog/%d",
				selects: []string{query}, bare: query + " WHERE site = 'blog' AND n = ?"}.measure(b)
		}},
		part("wide", shape{title: "100 columns", rows: 10_000, columns: "id, " + strings.Join(wide, ", ")}),
		blog.Part{Name: "large", Measure: func(b *blog.Bench) {
			const repeated = "repeat(content, 3500)"
			shape{title: "1 MB values", rows: 100, columns: "id, " + b.DB.Pick("replace(hex(zeroblob(3500)), '00', content)", repeated, repeated) + " AS v"}.measure(b)
		}},
		part("unicode", shape{title: "non-Latin text", columns: "id, CONCAT('" + strings.Repeat("Связанные данные, 関連データ. ", 8) + "', id) AS v"}),
		part("eleven", shape{title: "11 queries", selects: eleven}),
		part("group", shape{title: "`GROUP BY`", selects: []string{"SELECT post AS id, COUNT(*) AS n FROM post_tags GROUP BY post"},
			bare: "SELECT post, COUNT(*) FROM post_tags WHERE post = ? GROUP BY post"}),
		part("union", shape{title: "`UNION`", selects: []string{"SELECT id, title FROM posts UNION SELECT id, name FROM users"},
			bare: "SELECT id, title FROM posts WHERE id = ? UNION SELECT id, name FROM users WHERE id = ?"}),
		part("group-scan", shape{title: "`GROUP BY` that no index serves", rows: 1000,
			selects: []string{"SELECT author AS id, COUNT(*) AS n, MAX(created) AS latest FROM comments GROUP BY author"},
			bare:    "SELECT author, COUNT(*), MAX(created) FROM comments WHERE author = ? GROUP BY author"}),
		part("union-scan", shape{title: "`UNION` that no index serves", rows: 1000,
			selects: []string{"SELECT author AS id, title FROM posts UNION SELECT author, content FROM comments"},
			bare:    "SELECT author, title FROM posts WHERE author = ? UNION SELECT author, content FROM comments WHERE author = ?"}),
		part("view-scan", shape{title: "a view that no index serves", rows: 1000,
			view: "SELECT c.post AS id, c.content, u.name FROM comments c JOIN users u ON u.id = c.author"}),
	)
}

func (s shape) measure(b *blog.Bench) {
	s.rows = min(cmp.Or(s.rows, b.Posts), b.Posts)
	switch {
	case s.view != "":
		b.DB.Run(b, "CREATE VIEW shape AS "+s.view)
		defer b.DB.Run(b, "DROP VIEW shape")
	case s.columns != "":
		b.DB.Run(b, fmt.Sprintf("CREATE TABLE shape AS SELECT %s FROM posts WHERE id <= %d; CREATE INDEX shape_by_id ON shape (%s)",
			s.columns, s.rows, cmp.Or(s.index, "id")))
		defer b.DB.Run(b, "DROP TABLE shape")
		b.Analyze("shape")
	}
	if s.selects == nil {
		s.selects = []string{"SELECT * FROM shape"}
	}
	config := "queries:\n  shape:\n  - " + strings.Join(s.selects, "\n  - ")
	b.Compare(figure.Measure{What: "`dump`: " + s.title, Floor: "The database's client", Goal: "≤ 3x"},
		b.Command(nil, b.Triplify("dump", config)...), b.Client(s.selects...))

	lookups := func(address, id string) blog.Timer {
		return b.Answers(blog.Load{Address: address, Path: func() string {
			return "shape/" + fmt.Sprintf(cmp.Or(id, "%d"), 1+rand.IntN(s.rows))
		}}, 150*time.Millisecond)
	}
	bare, bareID := []string{s.bare}, ""
	if s.bare == "" {
		bare, bareID = nil, s.id
		for _, query := range s.selects {
			bare = append(bare, "SELECT * FROM ("+query+") t WHERE id = ?")
		}
	}
	b.Compare(figure.Measure{What: "Look-up: " + s.title, Floor: "The bare handler", Goal: "≤ 3x"},
		lookups(b.Publish(config), s.id), lookups(b.Bare(bare...), bareID))
}
