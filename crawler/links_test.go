package crawler_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/triplify/triplify/crawler"
	"github.com/triplify/triplify/crawler/fetch"
)

// In LDSpider, the choice between ABox and TBox has no effect.
func TestLinkFilters(t *testing.T) {
	s := newSite(t)
	s.Page("http://a.test/", "text/turtle", `<http://a.test/subject> a <http://v.test/class> ;
		<http://v.test/knows> <http://www.a.test/object>, "1"^^<http://v.test/datatype>, <mailto:x@a.test>, <ftp://a.test/x> .`)
	for _, name := range []string{"a.test/subject", "v.test/class", "v.test/knows", "www.a.test/object", "v.test/datatype"} {
		s.link(name)
	}
	for _, c := range []struct {
		filter crawler.LinkFilter
		want   string
	}{
		{nil, " | a.test/subject v.test/class v.test/knows www.a.test/object"},
		{crawler.Kinds(crawler.ABox), " | a.test/subject www.a.test/object"},
		{crawler.Kinds(crawler.TBox), " | v.test/class v.test/knows"},
		{crawler.Kinds(), ""},
		{crawler.Hosts("A.test"), " | a.test/subject"},
		{crawler.Domains("http://data.a.test/"), " | a.test/subject www.a.test/object"},
		{crawler.Prefixes("HTTP://v.test/k"), " | v.test/knows"},
		{crawler.Predicates("http://v.test/knows"), " | www.a.test/object"},
		{crawler.All(crawler.Kinds(crawler.ABox), crawler.Hosts("v.test", "www.a.test")), " | www.a.test/object"},
	} {
		options := depth(1)
		options.LinkFilter = c.filter
		s.want("a.test/"+c.want, options, "a.test/")
	}
}

// LDSpider decodes escapes.
func TestLinksAreNormalizedAndKeepTheirEscapes(t *testing.T) {
	s := newSite(t)
	s.Page("http://a.test/", "application/n-triples", `<urn:x:s> <urn:x:p> <http://a.test/a%2Fb?q=x%26y#one> .
<urn:x:s> <urn:x:p> <HTTP://A.TEST:80/x/../a%2Fb?q=x%26y#two> .`)
	s.crawl(depth(1), "a.test/")
	if got := s.Asked(); !slices.Equal(got, []string{"http://a.test/", "http://a.test/a%2Fb?q=x%26y"}) {
		t.Errorf("asked for %v", got)
	}
}

// LDSpider does not follow 308, and takes Content-Location for a redirect.
func TestRedirects(t *testing.T) {
	s := newSite(t)
	var seeds []string
	for _, status := range []int{301, 302, 303, 307, 308} {
		seeds = append(seeds, fmt.Sprint("a.test/", status))
		s.Redirect(fmt.Sprint("http://a.test/", status), status, fmt.Sprint("to", status, "#title"))
		s.link(fmt.Sprint("a.test/to", status))
	}
	s.want("a.test/to301 a.test/to302 a.test/to303 a.test/to307 a.test/to308", crawler.Options{LinkFilter: crawler.Kinds()}, seeds...)

	s.Page("http://b.test/", "text/turtle", "<> <urn:x:p> 1 .", "Content-Location", "/other.ttl")
	s.want("b.test/", depth(0), "b.test/")

	s.Redirect("http://c.test/self", http.StatusFound, "/self")
	s.Handle("http://c.test", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, r.URL.Path+"x", http.StatusFound) })
	_, stats := s.want("", crawler.Options{Fetch: fetch.Options{MaxRedirects: 3}}, "c.test/self", "c.test/endless")
	if wantCauses(t, stats.Failed, "2 too many redirects"); stats.Redirects != 3 {
		t.Errorf("%d redirects", stats.Redirects)
	}

	s.Redirect("http://d.test/", http.StatusFound, "http://b.test/")
	_, stats = s.want("", crawler.Options{Stay: crawler.SeedDomains}, "d.test/")
	wantCauses(t, stats.Skipped, "1 redirect out of scope")
}

func TestARedirectLoopIsAFailure(t *testing.T) {
	eachState(t, func(s site) {
		for from, to := range map[string]string{
			"a.test/in": "a.test/1", "a.test/1": "b.test/2", "b.test/2": "b.test/3", "b.test/3": "a.test/1",
			"c.test/x": "c.test/x/", "c.test/x/": "c.test/x",
			"d.test/1": "d.test/2", "d.test/2": "d.test/page", "d.test/3": "d.test/2", "d.test/data": "d.test/page",
		} {
			s.Redirect("http://"+from, http.StatusFound, "http://"+to)
		}
		s.Page("http://d.test/page", "text/html", `<link rel="alternate" type="text/turtle" href="data">`)
		_, stats := s.want("d.test/page", depth(0), "a.test/in", "c.test/x", "c.test/x/", "d.test/1", "d.test/3")
		wantCauses(s.t, stats.Failed, "2 too many redirects")
	})
}

func TestAlternates(t *testing.T) {
	s := newSite(t)
	s.Page("http://a.test/page", "text/html", `<link rel="alternate" type="application/rdf+xml" href="page.rdf">
		<link rel="alternate" type="text/html" href="german"> <link rel="alternate" type="text/turtle" href="page.ttl">
		<link rel="alternate" type="text/turtle" href="author.ttl">`)
	s.Page("http://a.test/page.ttl", "text/turtle", "<> <urn:x:p> 1 .", "Link", `<page.rdf>; rel="alternate"; type="application/rdf+xml", <page2.ttl>; rel=next`)
	s.Page("http://a.test/paper", "application/pdf", "%PDF", "Link", `<paper.ttl>; rel="alternate"; type="text/turtle"`)
	for _, name := range []string{"a.test/author.ttl", "a.test/page2.ttl", "a.test/paper.ttl"} {
		s.link(name)
	}
	s.want("a.test/page a.test/page.ttl a.test/paper.ttl | a.test/author.ttl a.test/page2.ttl", depth(1), "a.test/page", "a.test/paper")
	if asked := strings.Join(s.Asked(), " "); strings.Contains(asked, "page.rdf") || strings.Contains(asked, "german") {
		t.Errorf("asked for %s", asked)
	}
	s.want("a.test/page", crawler.Options{LinkFilter: crawler.Kinds()}, "a.test/page")
}

// The proxy that stands for the Web would record these, and forwards nothing.
func TestNothingLeadsToAPrivateAddress(t *testing.T) {
	s := newSite(t)
	s.link("a.test/", "localhost:1/link", "127.0.0.1:1/link", "a.test/redirect", "a.test/context")
	s.Redirect("http://a.test/redirect", http.StatusFound, "http://127.0.0.1:1/redirected")
	s.Page("http://a.test/context", "application/ld+json", `{"@context": "http://127.0.0.1:1/context", "name": "x"}`)
	_, stats := s.want("a.test/", depth(1), "a.test/")
	wantCauses(t, stats.Skipped, "3 private address")
	wantCauses(t, stats.Failed, "1 JSON-LD context")
	for _, r := range s.Requests() {
		if fetch.Host(r.URL) != "a.test" {
			t.Errorf("asked for %s", r.URL)
		}
	}

	s.link("127.0.0.1:1/link", "127.0.0.1:1/own", "localhost:1/link")
	s.link("127.0.0.1:1/own")
	s.link("localhost:1/link")
	options := depth(1)
	s.want("127.0.0.1:1/link | 127.0.0.1:1/own", options, "127.0.0.1:1/link")
	options.Fetch.AllowPrivate = true
	s.want("127.0.0.1:1/link | 127.0.0.1:1/own localhost:1/link", options, "127.0.0.1:1/link")
}
