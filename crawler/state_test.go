package crawler_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/triplify/triplify/crawler"
	"github.com/triplify/triplify/crawler/sink"
	"github.com/triplify/triplify/rdf"
)

// stopping is a sink that calls stop in place of each write after so many.
type stopping struct {
	*kept
	writes int
	stop   func() error
}

func (s *stopping) Write(ctx context.Context, doc sink.Document) error {
	if s.writes--; s.writes < 0 {
		if err := s.stop(); err != nil {
			return err
		}
	}
	return s.kept.Write(ctx, doc)
}

func TestInterruptedCrawlsAddUpToOne(t *testing.T) {
	eachState(t, func(s site) {
		seed := s.randomWeb(300)
		for _, strategy := range []crawler.Strategy{
			crawler.BreadthFirst{Depth: 5}, crawler.BreadthFirst{Depth: 5, Overlap: true},
			crawler.BreadthFirst{Depth: 8, PerDomain: 3, Domains: 4}, crawler.LoadBalanced{}, crawler.LoadBalanced{MaxURLs: 150},
		} {
			whole, _ := s.crawl(crawler.Options{Strategy: strategy}, seed)
			parts, state, runs := &kept{graphs: map[string][]rdf.Quad{}}, s.newState(), 0
			for err := context.Canceled; err != nil; runs++ {
				ctx, cancel := context.WithCancel(s.t.Context())
				interrupter := &stopping{parts, max(15, len(whole.graphs)/5), func() error { cancel(); return nil }}
				if _, _, err = s.try(ctx, crawler.Options{Strategy: strategy, State: state, Sink: interrupter}, seed); err != nil && ctx.Err() == nil {
					s.t.Fatal(err)
				}
				cancel()
			}
			if len(parts.graphs) != len(whole.graphs) || runs < 3 {
				s.t.Errorf("%+v: %d documents in %d runs, want %d", strategy, len(parts.graphs), runs, len(whole.graphs))
			}
		}
	})
}

// LDSpider only logs the failures of its SPARQL sink.
func TestASinksFailureEndsTheCrawlAndLosesNothing(t *testing.T) {
	eachState(t, func(s site) {
		s.link("a.test/0", "a.test/1")
		s.link("a.test/1")
		full := errors.New("the disk is full")
		options := depth(1)
		options.State, options.Sink = s.newState(), &stopping{&kept{graphs: map[string][]rdf.Quad{}}, 1, func() error { return full }}
		if _, _, err := s.try(s.t.Context(), options, "a.test/0"); !errors.Is(err, full) {
			s.t.Fatal(err)
		}
		options.Sink = nil
		s.want("a.test/1", options, "a.test/0")
	})
}

func TestACrawlGoesOnDeeperAndRetriesWhatMayPass(t *testing.T) {
	eachState(t, func(s site) {
		s.link("a.test/0", "a.test/1", "down.test/", "a.test/missing")
		s.link("a.test/1", "a.test/2")
		s.link("a.test/2")
		s.Status("http://down.test/", http.StatusServiceUnavailable)
		options := depth(1)
		options.State = s.newState()
		if _, stats := s.want("a.test/0 | a.test/1", options, "a.test/0"); stats.Postponed != 1 || stats.Queued != 1 {
			s.t.Errorf("%+v", stats)
		}
		s.link("down.test/")
		s.link("new.test/")
		s.want("down.test/ new.test/", options, "a.test/0", "new.test/")
		options.Strategy = crawler.BreadthFirst{Depth: 2}
		s.want("a.test/2", options)
		s.want("", options)
	})
}

func TestALaterRunFollowsAShorterWayToWhatIsDone(t *testing.T) {
	eachState(t, func(s site) {
		for i := range 6 {
			s.Handle(fmt.Sprint("http://a.test/", i), func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set("Etag", `"1"`)
				http.ServeContent(w, r, "", time.Time{}, strings.NewReader(fmt.Sprintf("<urn:x:s> <urn:x:p> <%d> .", i+1)))
			})
		}
		s.link("b.test/", "a.test/0")
		for _, overlap := range []bool{false, true} {
			options := crawler.Options{Strategy: crawler.BreadthFirst{Depth: 3, Overlap: overlap}, State: s.newState()}
			s.crawl(options, "b.test/")
			s.want("a.test/3", options, "a.test/0") // a new seed

			options.Refresh = true // which reads no links from a document that has not changed
			s.want("a.test/4 a.test/5 b.test/", options, "a.test/2")
		}
	})
}

// LDSpider makes no conditional requests.
func TestRefresh(t *testing.T) {
	eachState(t, func(s site) {
		serve := func(name, version string) {
			s.Handle("http://"+name, func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set("Etag", `"`+version+`"`)
				http.ServeContent(w, r, "", time.Time{}, strings.NewReader("<urn:x:s> <urn:x:p> <http://a.test/"+version+"> ."))
			})
		}
		seeds := []string{"a.test/same", "a.test/changed", "a.test/emptied", "a.test/gone"}
		for _, name := range seeds {
			serve(name, "same")
		}
		options := depth(1)
		options.State = s.newState()
		s.want("a.test/changed a.test/emptied a.test/gone a.test/same", options, seeds...)

		serve("a.test/changed", "new")
		s.link("a.test/new")
		s.Status("http://a.test/gone", http.StatusGone)
		s.Status("http://a.test/emptied", http.StatusNoContent)
		options.Refresh = true
		k, stats := s.want("a.test/changed a.test/emptied a.test/gone | a.test/new", options)
		if stats.Unchanged != 1 || len(k.graphs["http://a.test/gone"]) != 0 {
			s.t.Errorf("%+v, %v", stats, k.graphs)
		}
		if _, stats = s.crawl(options); stats.Unchanged != 2 {
			s.t.Errorf("%+v", stats)
		}
	})
}
