// Registry fills a registry with endpoints of a made-up Web, counts the requests of a poll that finds
// nothing new, and times the list and the search against the look-up of one entry.
//
//	go run ./bench/registry [-entries 10000]
package main

import (
	"context"
	"flag"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"golang.org/x/sync/errgroup"

	"github.com/triplify/triplify/bench/internal/blog"
	"github.com/triplify/triplify/bench/internal/figure"
	"github.com/triplify/triplify/crawler/fetch"
	"github.com/triplify/triplify/internal/triplifytest"
	"github.com/triplify/triplify/internal/webtest"
	"github.com/triplify/triplify/registry"
)

func main() {
	entries := flag.Int("entries", 10_000, "the number of endpoints")
	span := flag.Duration("span", 500*time.Millisecond, "how long each of three rounds of a request runs; the best counts")
	binary := flag.String("binary", "", "the triplify to time (default: build it)")
	flag.Parse()
	h := &blog.Harness{}
	defer h.Close()
	if *binary == "" {
		*binary = h.Build()
	}
	web := webtest.New()
	defer web.Close()
	for _, variable := range web.Env() {
		name, value, _ := strings.Cut(variable, "=")
		h.Check(os.Setenv(name, value))
	}
	state := h.TempDir()
	var table figure.Table
	took := fill(h, &table, web, state, *entries)
	table.Add(figure.Measure{What: "Registering and polling them, from Go", Floor: "A tenth as many", Goal: "≤ 13x"},
		figure.Ratio(took, fill(h, new(figure.Table), web, h.TempDir(), *entries/10)))
	address := h.Serve(*binary, "registry", "--state", state, "--listen", "ADDR", "--interval", "24h")
	timePages(h, &table, address, *entries, *span)
	table.Print()
}

var words = strings.Fields(`archive library museum catalogue collection university city county national open heritage music maps
	letters newspapers botanical maritime parliament theatre film science photographs records manuscripts north south river valley`)

func phrase(n int) string {
	some := make([]string, n)
	for i := range some {
		some[i] = words[rand.N(len(words))]
	}
	return strings.Join(some, " ")
}

// fill registers endpoints whose last updates lie from a second to years back, polls them, and
// returns how long that took.
func fill(h *blog.Harness, table *figure.Table, web *webtest.Web, state string, entries int) time.Duration {
	ctx := context.Background()
	options := registry.Options{
		State: state, Base: "http://registry.test/", Logger: slog.New(slog.DiscardHandler), Fetch: fetch.Options{Proxy: web.Proxy, Delay: fetch.None},
	}
	r, err := registry.Open(ctx, options)
	h.Check(err)
	start := time.Now()
	var group errgroup.Group
	group.SetLimit(16)
	for i := range entries {
		origin := fmt.Sprintf("http://site%d.test", i)
		b := &triplifytest.Blog{Base: origin + "/", Title: phrase(3 + i%20)}
		b.Post("text", start.Add(-time.Second<<(i%28)))
		web.Handle(origin, b.ServeHTTP)
		group.Go(func() error {
			_, _, err := r.Register(ctx, b.Base, fmt.Sprintf("http://vocabulary%d.test/", i%500))
			return err
		})
	}
	h.Check(group.Wait())

	poll := func() (most int) {
		before, byHost := len(web.Requests()), map[string]int{}
		h.Check(r.Poll(ctx))
		for _, request := range web.Requests()[before:] {
			host := fetch.Host(request.URL)
			byHost[host]++
			most = max(most, byHost[host])
		}
		if len(byHost) != entries {
			h.Fatalf("%d of %d endpoints were polled", len(byHost), entries)
		}
		return most
	}
	quiet := figure.Measure{What: "Registry of " + humanize.Comma(int64(entries)) + " endpoints: the most requests for one in a quiet poll / after a restart", Goal: "≤ 3"}
	poll()
	table.Add(quiet, fmt.Sprint(poll()))
	h.Check(r.Close())
	r, err = registry.Open(ctx, options)
	h.Check(err)
	table.Add(quiet, fmt.Sprint(poll()))
	h.Check(r.Close())
	return time.Since(start)
}

func timePages(h *blog.Harness, table *figure.Table, address string, entries int, span time.Duration) {
	entry := func() string { return fmt.Sprint("endpoint/", 1+rand.N(entries)) }
	const (
		list   = "Registry list: first page / any page by title / by a vocabulary that all have"
		search = "Registry search: a rare word / a common word / three words / one letter"
	)
	requests := []struct {
		name, accept string
		path         func() string
	}{
		{"", "application/n-triples", entry},
		{list, "text/html", func() string { return "" }},
		{list, "text/html", func() string { return fmt.Sprint("?sort=title&start=", rand.N(entries)) }},
		{list, "text/html", func() string { return "?vocabulary=http://rdfs.org/sioc/ns" }},
		{search, "text/html", func() string { return fmt.Sprint("?q=site", rand.N(entries)) }},
		{search, "text/html", func() string { return "?q=" + phrase(1) }},
		{search, "text/html", func() string { return "?q=" + url.QueryEscape(phrase(3)) }},
		{search, "text/html", func() string { return "?q=" + phrase(1)[:1] }},
	}
	rates := make([][]float64, len(requests))
	for range 3 {
		for i, r := range requests {
			rates[i] = append(rates[i], h.Rate(blog.Load{Address: address, Connections: 1, Accept: r.accept, Path: r.path}, span))
		}
	}
	best := func(i int) time.Duration { return time.Duration(float64(time.Second) / slices.Max(rates[i])) }
	for i, r := range requests[1:] {
		table.Add(figure.Measure{What: r.name, Floor: "The look-up of one entry", Goal: "≤ 10x"}, figure.Ratio(best(i+1), best(0)))
	}
}
