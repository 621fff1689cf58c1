// Pages times the publisher's pages against its RDF answers, a second with 10,000 updates, and the
// last page of a long list against the first.
//
//	go run ./bench/pages [-only PART,...] [sqlite|postgres|mysql]...
//
// The part "list" makes 5M rows, and runs only if it is named.
package main

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/triplify/triplify/bench/internal/blog"
	"github.com/triplify/triplify/bench/internal/figure"
	"github.com/triplify/triplify/updates"
)

const (
	page = "text/html"
	data = "application/n-quads"
	span = 200 * time.Millisecond
)

func main() {
	blog.Main(blog.Posts,
		blog.Part{Name: "resource", Measure: resource},
		blog.Part{Name: "log", Measure: heatMaps},
		blog.Part{Name: "burst", Measure: burst},
		blog.Part{Name: "list", Measure: list, Long: true},
	)
}

func answers(b *blog.Bench, address, accept, path string) blog.Timer {
	return b.Answers(blog.Load{Address: address, Accept: accept, Path: func() string { return path }}, span)
}

func pageAgainstData(b *blog.Bench, what, address string, path func() string) {
	b.Compare(figure.Measure{What: what, Floor: "Its RDF answer", Goal: "≤ 3x"},
		b.Answers(blog.Load{Address: address, Accept: page, Path: path}, span), b.Answers(blog.Load{Address: address, Accept: data, Path: path}, span))
}

// resource times posts, which have three links, and albums of posts with more.
func resource(b *blog.Bench) {
	b.DB.Run(b, "CREATE TABLE albums (id INTEGER, post INTEGER, PRIMARY KEY (id, post))")
	address := b.Publish(blog.Config + `  album: SELECT id, post AS "dcterms:hasPart->post" FROM albums`)
	pageAgainstData(b, "The page of a post", address, b.RandomPost)
	for _, size := range []int{30, 1000} {
		b.DB.Run(b, fmt.Sprintf("INSERT INTO albums SELECT %d, n * 7 FROM %s", size, b.DB.Numbers(size)))
		pageAgainstData(b, fmt.Sprintf("A page with %d links", size), address, func() string { return "album/" + strconv.Itoa(size) })
	}
}

// heatMaps times the levels of the update log, at the times of random posts.
func heatMaps(b *blog.Bench) {
	address := b.Publish(blog.Config)
	for level, name := range []string{"all years", "a year", "a month", "a day"} {
		pageAgainstData(b, "The heat map of "+name, address, func() string {
			return updates.At(updates.Level(level), blog.Modified(1+rand.IntN(b.Posts))).Path()
		})
	}
}

// burst times a second in which 10,000 posts changed.
func burst(b *blog.Bench) {
	const count, second = 10_000, "update/2030/Jan/01/00/00/00"
	b.DB.Run(b, fmt.Sprintf("UPDATE posts SET modified = '2030-01-01 00:00:00' WHERE id <= %d", count))
	address := b.Publish(blog.Config)
	listing := answers(b, address, data, "post?t-results="+strconv.Itoa(count))
	for _, m := range []struct{ what, path string }{{"in the tree", second}, {"in the feed", "update/feed?from=2030-01-01T00:00:00Z"}} {
		b.Compare(figure.Measure{What: "10,000 updates in one second, " + m.what, Floor: "A listing of the same posts", Goal: "≤ 3x"},
			answers(b, address, data, m.path), listing)
	}
	pageAgainstData(b, "The page of that second", address, func() string { return second })
}

// list times the last page, at the URL that the page before it links to.
func list(b *blog.Bench) {
	const rows, size = 5_000_000, 60
	b.DB.Run(b, "CREATE TABLE items (id INTEGER PRIMARY KEY, name VARCHAR(20))")
	b.DB.Run(b, "INSERT INTO items SELECT n, CONCAT('Item ', n) FROM "+b.DB.Numbers(rows))
	b.Analyze("items")
	address := b.Publish("{LinkedDataDepth: 2, queries: {item: 'SELECT id, name FROM items'}}")
	response, err := http.Head(fmt.Sprintf("http://%s/item?t-results=%d&t-start=%d", address, size, rows-2*size))
	b.Check(err)
	b.Check(response.Body.Close())
	last, ok := strings.CutSuffix(strings.TrimPrefix(response.Header.Get("Link"), "</"), `>; rel="next"`)
	if !ok {
		b.Fatalf("no link to the last page: %s", response.Status)
	}
	b.Compare(figure.Measure{What: "The last page of a list of 5M rows", Floor: "The first", Goal: "1x"},
		answers(b, address, page, last), answers(b, address, page, "item"))
}
