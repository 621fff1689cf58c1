package crawler_test

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/triplify/triplify/crawler"
	"github.com/triplify/triplify/crawler/fetch"
	"github.com/triplify/triplify/internal/dbtest"
	"github.com/triplify/triplify/internal/webtest"
	"github.com/triplify/triplify/rdf"
)

// together runs a worker for each of some Webs on one crawl, and returns what each wrote.
func together(t *testing.T, options crawler.Options, webs []site, seeds ...string) ([]*kept, []crawler.Stats) {
	options.State = dbtest.NewState(t, dbtest.Postgres)
	options.Fetch.Delay, options.Fetch.Backoff = fetch.None, time.Millisecond
	parts, stats := make([]*kept, len(webs)), make([]crawler.Stats, len(webs))
	var runs []func()
	for i, s := range webs { // all join before any starts
		parts[i] = &kept{graphs: map[string][]rdf.Quad{}}
		options.Sink, options.Fetch.Proxy = parts[i], s.Proxy
		c, err := crawler.Open(t.Context(), options)
		if err != nil {
			t.Fatal(err)
		}
		runs = append(runs, func() {
			defer c.Close()
			if err := errors.Join(c.Seed(t.Context(), crawler.List(seeds...)), c.Run(t.Context())); err != nil {
				t.Error(err)
			}
			stats[i] = c.Stats()
		})
	}
	var workers sync.WaitGroup
	for _, run := range runs {
		workers.Go(run)
	}
	workers.Wait()
	return parts, stats
}

// graphNames returns the documents of all parts in order, with any that two have twice.
func graphNames(parts ...*kept) (all []string) {
	for _, part := range parts {
		all = slices.AppendSeq(all, maps.Keys(part.graphs))
	}
	slices.Sort(all)
	return all
}

func TestLimitsHoldForAllWorkersTogether(t *testing.T) {
	s := newSite(t)
	seed := s.randomWeb(300)
	for _, options := range []crawler.Options{
		{Strategy: crawler.BreadthFirst{Depth: 4}},
		{Strategy: crawler.BreadthFirst{Depth: 4, Overlap: true}},
		{Strategy: crawler.BreadthFirst{Depth: 6, PerDomain: 3, Domains: 4}},
		{Strategy: crawler.BreadthFirst{Depth: 8, PerDomain: 2, Ranked: true}},
		{Strategy: crawler.LoadBalanced{MaxURLs: 177}},
		{Strategy: crawler.LoadBalanced{}, MaxDocuments: 177},
	} {
		options.Workers = 1
		parts, _ := together(t, options, []site{s, s, s}, "http://"+seed)
		rounds, inRounds := options.Strategy.(crawler.BreadthFirst)
		if inRounds {
			rounds.Overlap = false
			options.Strategy = rounds
		}
		alone, _ := s.crawl(options, seed)
		// Without rounds, which documents are within a limit depends on the order of the answers.
		if got, want := graphNames(parts...), graphNames(alone); len(got) != len(want) || inRounds && !slices.Equal(got, want) {
			t.Errorf("%+v:\n got %v\nwant %v", options.Strategy, got, want)
		}
	}
}

func TestRanksAddUpOverAllWorkers(t *testing.T) {
	s := newSite(t)
	var seeds []string
	for i := range 12 { // t.test/N has N+1 links
		var targets []string
		for j := i; j < 12; j++ {
			targets = append(targets, fmt.Sprint("t.test/", j))
		}
		s.link(fmt.Sprintf("s%d.test/", i), targets...)
		s.link(fmt.Sprint("t.test/", i), "t.test/0")
		seeds = append(seeds, fmt.Sprintf("http://s%d.test/", i))
	}
	options := crawler.Options{Strategy: crawler.BreadthFirst{Depth: 1, PerDomain: 3, Ranked: true}, Workers: 1}
	parts, _ := together(t, options, []site{s, s, s}, seeds...)
	if got := strings.Join(graphNames(parts...)[len(seeds):], " "); got != "http://t.test/10 http://t.test/11 http://t.test/9" {
		t.Errorf("got %s", got)
	}
}

func TestAWorkerWithoutANetworkLeavesItsURLsToTheOthers(t *testing.T) {
	s := newSite(t)
	hangUp := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	broken := site{Web: webtest.New()}
	defer broken.Close()
	var seeds []string
	for i := range 12 {
		origin := fmt.Sprintf("http://d%d.test", i)
		s.link(origin[len("http://"):]+"/0", origin[len("http://"):]+"/1")
		s.link(origin[len("http://"):] + "/1")
		broken.Handle(origin, hangUp)
		seeds = append(seeds, origin+"/0")
	}
	for _, web := range []site{s, broken} {
		web.Handle("http://dead.test", hangUp)
	}
	s.Handle("http://d0.test/-dead", hangUp)
	parts, stats := together(t, depth(1), []site{broken, s, broken}, append(seeds, "http://dead.test/", "http://d0.test/-dead")...)
	failed := stats[0].Failed.Total() + stats[1].Failed.Total() + stats[2].Failed.Total()
	if len(parts[1].graphs) != 24 || failed != 2 || stats[1].Postponed != 2 || len(broken.Requests()) == 0 {
		t.Errorf("%d documents, %d requests of the others: %+v", len(parts[1].graphs), len(broken.Requests()), stats)
	}
}
