package crawler_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/triplify/triplify/crawler"
	"github.com/triplify/triplify/crawler/fetch"
)

func TestBreadthFirst(t *testing.T) {
	eachState(t, func(s site) {
		s.link("a.test/0", "a.test/1", "www.a.test/2", "a.test/3", "b.test/1", "b.test/2", "c.test/1")
		s.link("b.test/1", "a.test/0", "a.test/3", "d.test/1")
		s.link("c.test/1", "a.test/3")
		for _, name := range []string{"a.test/1", "www.a.test/2", "a.test/3", "b.test/2", "d.test/1"} {
			s.link(name)
		}
		for rounds, strategy := range map[string]crawler.BreadthFirst{
			"a.test/0": {},
			"a.test/0 | a.test/1 a.test/3 b.test/1 b.test/2 c.test/1 www.a.test/2":            {Depth: 1},
			"a.test/0 | a.test/1 a.test/3 b.test/1 b.test/2 c.test/1 www.a.test/2 | d.test/1": {Depth: -1},
			"a.test/0 | a.test/1 b.test/1 c.test/1 | a.test/3 b.test/2 d.test/1":              {Depth: 2, PerDomain: 1},
			"a.test/0 | a.test/1 a.test/3 www.a.test/2 | b.test/1 b.test/2":                   {Depth: 2, Domains: 1},
		} {
			s.want(rounds, crawler.Options{Strategy: strategy}, "a.test/0")
		}
		s.want("a.test/1", crawler.Options{Strategy: crawler.BreadthFirst{PerDomain: 1}}, "a.test/1", "a.test/3")
		s.want("a.test/0 | a.test/1 a.test/3", crawler.Options{Strategy: crawler.BreadthFirst{Depth: -1}, Stay: crawler.SeedHosts}, "a.test/0")
		s.want("a.test/0 | a.test/1 a.test/3 www.a.test/2", crawler.Options{Strategy: crawler.BreadthFirst{Depth: -1}, Stay: crawler.SeedDomains}, "a.test/0")
	})
}

func TestRanked(t *testing.T) {
	eachState(t, func(s site) {
		s.link("a.test/", "c.test/1", "c.test/2", "c.test/3")
		s.link("b.test/", "c.test/3")
		for i := range 3 {
			s.link(fmt.Sprint("c.test/", i+1))
		}
		s.want("a.test/ b.test/ | c.test/3 | c.test/1", crawler.Options{Strategy: crawler.BreadthFirst{Depth: 2, PerDomain: 1, Ranked: true}}, "a.test/", "b.test/")
	})
}

func TestMinDomains(t *testing.T) {
	eachState(t, func(s site) {
		seeds := []string{"a.test/1", "a.test/2", "a.test/3"}
		for _, name := range seeds {
			s.link(name)
		}
		s.link("b.test/", seeds...)
		s.want("b.test/ | a.test/1 | a.test/2", crawler.Options{Strategy: crawler.BreadthFirst{Depth: 2, MinDomains: 2}}, "b.test/")
		s.want("a.test/1 a.test/2 a.test/3", crawler.Options{Strategy: crawler.BreadthFirst{MinDomains: 2}}, seeds...)
		s.want("a.test/1", crawler.Options{Strategy: crawler.BreadthFirst{MinDomains: 2, CutSeeds: true}}, seeds...)
	})
}

func TestTBoxRound(t *testing.T) {
	eachState(t, func(s site) {
		s.Page("http://a.test/", "text/turtle", "<#it> a <http://v.test/class#C> ; <http://v.test/property#p> <http://b.test/> .")
		s.link("v.test/class", "v.test/more")
		for _, name := range []string{"v.test/property", "v.test/more", "b.test/"} {
			s.link(name)
		}
		s.want("a.test/ | v.test/class v.test/property", crawler.Options{Strategy: crawler.BreadthFirst{TBoxRound: true}}, "a.test/")
	})
}

// randomWeb serves n documents on 20 domains, a tenth behind a redirect, all reachable from the first.
func (s site) randomWeb(n int) (first string) {
	random := rand.New(rand.NewPCG(1, 2))
	name := func(i int) string { return fmt.Sprintf("d%d.test/%d", i*i%20, i) }
	for i := range n {
		at := name(i)
		if i%10 == 9 {
			at += ".ttl"
			s.Redirect("http://"+name(i), http.StatusSeeOther, "http://"+at)
		}
		s.link(at, name((2*i+1)%n), name((2*i+2)%n), name(random.IntN(n)))
	}
	return name(0)
}

// LDSpider's load-balancing drops queued URLs.
func TestLoadBalancedLosesNothing(t *testing.T) {
	eachState(t, func(s site) {
		seed := s.randomWeb(2000)
		k, stats := s.crawl(crawler.Options{Strategy: crawler.LoadBalanced{MaxURLs: 2000, MaxDelay: time.Millisecond}}, seed)
		if len(k.graphs) != 2000 || stats.Redirects != 200 || len(s.Asked()) != 2200 || stats.Queued != 0 {
			s.t.Errorf("%d documents from %d requests: %+v", len(k.graphs), len(s.Asked()), stats)
		}
	})
}

func TestLimitsAreExact(t *testing.T) {
	eachState(t, func(s site) {
		seed := s.randomWeb(300)
		for _, options := range []crawler.Options{
			{Strategy: crawler.LoadBalanced{MaxURLs: 77}},
			{Strategy: crawler.LoadBalanced{MaxURLs: 77, Ranked: true}},
			{Strategy: crawler.LoadBalanced{}, MaxDocuments: 77},
			{Strategy: crawler.BreadthFirst{Depth: -1}, MaxDocuments: 77},
		} {
			if k, _ := s.crawl(options, seed); len(k.graphs) != 77 {
				s.t.Errorf("%+v: %d documents", options, len(k.graphs))
			}
		}
	})
}

func TestLargestQueueGoesFirst(t *testing.T) {
	s := newSite(t)
	s.crawl(crawler.Options{Strategy: crawler.LoadBalanced{MaxDelay: time.Hour}, Workers: 1, Fetch: fetch.Options{IgnoreRobots: true}},
		"a.test/1", "b.test/1", "b.test/2", "c.test/1", "c.test/2", "c.test/3")
	const want = "c.test/1 b.test/1 a.test/1 c.test/2 b.test/2 c.test/3"
	if got := strings.ReplaceAll(strings.Join(s.Asked(), " "), "http://", ""); got != want {
		t.Errorf("asked for %s", got)
	}
}

func TestSlowDomainHoldsUpNoOther(t *testing.T) {
	eachState(t, func(s site) {
		othersDone, release := context.WithCancel(s.t.Context())
		defer release()
		s.Handle("http://slow.test", func(http.ResponseWriter, *http.Request) { <-othersDone.Done() })
		for i := range 50 {
			s.link(fmt.Sprint("quick.test/", i), fmt.Sprint("quick.test/", i+1), fmt.Sprint("slow.test/", i))
		}
		s.Handle("http://quick.test/50", func(http.ResponseWriter, *http.Request) { release() })
		if _, stats := s.crawl(crawler.Options{Strategy: crawler.LoadBalanced{}, Workers: 2}, "slow.test/", "quick.test/0"); len(stats.Failed) > 0 {
			s.t.Errorf("failed %v", stats.Failed)
		}
	})
}

func TestOverlappingRoundsWaitForNoDomainAndMissNothing(t *testing.T) {
	for name, slowAnswer := range map[string]http.HandlerFunc{
		"link": func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, "<urn:x:s> <urn:x:p> <http://a.test/id> .")
		},
		"redirect": http.RedirectHandler("http://a.test/1", http.StatusSeeOther).ServeHTTP,
	} {
		t.Run(name, func(t *testing.T) {
			eachState(t, func(s site) {
				s.link("a.test/0", "a.test/1")
				s.link("a.test/1", "a.test/id")
				s.Redirect("http://a.test/id", http.StatusSeeOther, "/2")
				s.link("a.test/2", "b.test/3")
				s.link("b.test/3", "b.test/4", "slow.test/")
				s.link("b.test/4", "b.test/too-far")
				deepest, release := context.WithCancel(s.t.Context())
				defer release()
				s.Handle("http://slow.test/", func(w http.ResponseWriter, r *http.Request) {
					<-deepest.Done()
					slowAnswer(w, r)
				})
				options := crawler.Options{Strategy: crawler.BreadthFirst{Depth: 3, Overlap: true}, Observers: []crawler.Observer{observer(func(v crawler.Visit) {
					if v.URL == "http://b.test/3" {
						release()
					}
				})}}
				k, _ := s.crawl(options, "slow.test/", "a.test/0")
				if got := strings.TrimSuffix(k.String(), " slow.test/"); got != "a.test/0 a.test/1 a.test/2 b.test/3 b.test/4" || len(s.Asked()) != 7 {
					s.t.Errorf("got %s from %v", got, s.Asked())
				}
			})
		})
	}
}

type observer func(crawler.Visit)

func (o observer) Observe(v crawler.Visit) error {
	o(v)
	return nil
}

// LDSpider's redirects skip the delay.
func TestDelayHoldsAcrossRoundsRedirectsAndContexts(t *testing.T) {
	const delay = 150 * time.Millisecond
	s := newSite(t)
	s.link("a.test/", "www.a.test/moved")
	s.Redirect("http://www.a.test/moved", http.StatusPermanentRedirect, "http://a.test/doc")
	s.Page("http://a.test/doc", "application/ld+json", `{"@context": "context", "name": "x"}`)
	s.Page("http://a.test/context", "application/ld+json", `{"@context": {"name": "urn:x:name"}}`)
	options := depth(1)
	options.Fetch.Delay = delay
	s.want("a.test/ | a.test/doc", options, "a.test/")
	requests := s.Requests()
	for i, r := range requests[1:] {
		if gap := r.Arrived.Sub(requests[i].Arrived); gap < delay/2 { // a busy machine can be slow to note an arrival
			t.Errorf("%s came after %v", r.URL, gap)
		}
	}
	if !slices.Contains(s.Asked(), "http://a.test/context") {
		t.Errorf("asked for %v", s.Asked())
	}
}

func TestFailingDocumentsDoNotCostTheRestOfTheirSite(t *testing.T) {
	eachState(t, func(s site) {
		var targets []string
		for i := range 12 {
			bad, good := fmt.Sprint("a.test/bad", i), fmt.Sprint("a.test/good", i)
			s.Status("http://"+bad, http.StatusBadGateway)
			s.link(good)
			targets = append(targets, bad, good)
		}
		s.link("a.test/", targets...)
		_, stats := s.crawl(depth(1), "a.test/")
		if wantCauses(s.t, stats.Failed, "12 HTTP 502 Bad Gateway"); stats.Documents != 13 {
			s.t.Errorf("%d documents", stats.Documents)
		}
	})
}
