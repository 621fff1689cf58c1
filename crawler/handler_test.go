package crawler_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/triplify/triplify/crawler"
	"github.com/triplify/triplify/crawler/fetch"
	"github.com/triplify/triplify/internal/rdftest"
	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/rdf/turtle"
)

// One statement in each syntax.
const (
	nTriples = `<http://v.test/s> <http://v.test/p> "é" .` + "\n"
	nQuads   = `<http://v.test/s> <http://v.test/p> "é" <http://bank.test/> .`
	turtleS  = `# A comment` + "\n" + `@prefix : <http://v.test/> . :s :p "é" .`
	triG     = `PREFIX : <http://v.test/> <http://bank.test/> { :s :p "é" }`
	rdfXML   = `<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://v.test/">
		<rdf:Description rdf:about="http://v.test/s"><p>é</p></rdf:Description></rdf:RDF>`
	jsonLD = `{"@id": "http://bank.test/", "@graph": {"@id": "http://v.test/s", "http://v.test/p": "é"}}`
	rdfa   = `<!DOCTYPE html><html><meta charset="utf-8"><p about="http://v.test/s" property="http://v.test/p">é</p></html>`
)

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return out.String()
}

func wantTheStatement(t *testing.T, k *kept, url string) {
	t.Helper()
	rdftest.Equal(t, k.graphs[url], []rdf.Quad{{
		Subject: rdf.IRI("http://v.test/s"), Predicate: rdf.IRI("http://v.test/p"), Object: rdf.Text("é"), Graph: rdf.IRI(url),
	}})
}

// LDSpider skips .ttl, .nt, .json and .html.
func TestEverySyntaxIsReadIntoTheDocumentsOwnGraph(t *testing.T) {
	s := newSite(t)
	var seeds []string
	for i, c := range []struct{ name, mediaType, body string }{
		{"a.ttl", "text/turtle; charset=utf-8", turtleS}, {"a.nt", "application/n-triples", nTriples}, {"a", "application/n-quads", nQuads},
		{"a", "application/trig", triG}, {"a", "text/n3", turtleS}, {"a.ttl", "Application/RDF+XML", rdfXML},
		{"a.json", "application/ld+json", jsonLD}, {"a.html", "text/html", rdfa}, {"a", "application/xhtml+xml", rdfa},
		{"a", "application/rdf+xml; charset=ISO-8859-1", strings.Replace(rdfXML, "é", "\xe9", 1)},

		{"a.ttl", "", turtleS}, {"a.nt?v=1", "text/plain", nTriples}, {"a.rdf", "application/octet-stream", rdfXML},
		{"a.nq.gz", "application/gzip", gzipped(nQuads)}, {"a", "text/turtle", gzipped(turtleS)}, {"a.OWL", "application/x-unknown", rdfXML},

		{"a", "text/plain", nTriples}, {"a", "text/plain", nQuads}, {"a", "", turtleS}, {"a", "", triG}, {"a", "", rdfa},
		{"a.xml", "text/xml", rdfXML}, {"a.json", "application/json", jsonLD},
	} {
		seeds = append(seeds, fmt.Sprintf("a.test/%d/%s", i, c.name))
		s.Page("http://"+seeds[i], c.mediaType, c.body)
	}
	k, _ := s.crawl(depth(0), seeds...)
	for _, seed := range seeds {
		wantTheStatement(t, k, "http://"+seed)
	}
}

func TestWhatIsNotRDFIsSkipped(t *testing.T) {
	s := newSite(t)
	s.Page("http://a.test/sitemap.xml", "application/xml", `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"><url/></urlset>`)
	s.Page("http://a.test/api.json", "application/json", `{"a": 1}`)
	s.Page("http://a.test/notes", "text/plain", "# Notes\nSome words.")
	s.Page("http://a.test/mislabelled", "image/png", rdfXML)
	s.Page("http://a.test/robots.txt", "text/plain", "User-agent: *\nDisallow: /data/\nAllow: /data/*.ttl$")
	s.link("a.test/data/open.ttl")
	_, stats := s.want("a.test/data/open.ttl", depth(0), "a.test/sitemap.xml", "a.test/api.json", "a.test/notes", "a.test/mislabelled",
		"a.test/photo.JPG?size=2", "a.test/data/closed", "a.test/data/open.ttl")
	wantCauses(t, stats.Skipped, "4 media type, 1 robots.txt, 1 suffix or filter")
	s.want("", crawler.Options{FetchFilter: crawler.Skip{MediaTypes: []string{"Text/*"}}}, "a.test/data/open.ttl")

	s.Page("http://a.test/page", "text/html", rdfXML)
	anyType := crawler.Options{Handlers: []crawler.ContentHandler{crawler.NewRDFHandler(crawler.RDFOptions{AnyType: true})}}
	k, _ := s.want("a.test/mislabelled a.test/page", anyType, "a.test/mislabelled", "a.test/page", "a.test/notes")
	wantTheStatement(t, k, "http://a.test/page")
}

func numbered(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format+"\n", i)
	}
	return text.String()
}

// LDSpider leaves half of a broken document in its output, and has no limit on size.
func TestADocumentComesWholeOrNotAtAll(t *testing.T) {
	s := newSite(t)
	s.link("good.test/")
	s.Page("http://a.test/broken", "application/n-triples", nTriples+"<oops\n")
	s.Page("http://a.test/long-broken", "text/turtle", numbered(30_000, "<s> <p> %d .")+"oops")
	s.Page("http://a.test/large", "text/turtle", nTriples+strings.Repeat(" ", 1<<20))
	s.Page("http://a.test/large.ttl.gz", "application/gzip", gzipped(nTriples+strings.Repeat(" ", 1<<20)))
	s.Page("http://a.test/expanding", "text/turtle", "@prefix : <urn:"+strings.Repeat("x", 5000)+"> . :s :p 0"+numbered(10_000, ",%d")+".")
	s.Handle("http://cut.test/", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "1000")
		_, _ = io.WriteString(w, nTriples)
	})
	options := crawler.Options{Fetch: fetch.Options{MaxSize: 1 << 20}}
	_, stats := s.want("good.test/", options, "good.test/", "a.test/broken", "a.test/long-broken", "a.test/large", "a.test/large.ttl.gz", "a.test/expanding", "cut.test/")
	wantCauses(t, stats.Failed, "3 too large, 2 syntax error, 1 connection")
	for url, want := range map[string]string{
		"a.test/large":        "too large: the limit is 1.0 MiB",
		"a.test/large.ttl.gz": "too large: the limit is 1.0 MiB",
		"a.test/expanding":    "too large: the limit is 32 MiB for its statements as N-Quads",
	} {
		if _, stats := s.want("", options, url); !strings.HasSuffix(stats.Failed[0].Err.Error(), want) {
			t.Errorf("%s: %v", url, stats.Failed[0].Err)
		}
	}

	s.Handle("http://slow.test/", func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, nTriples)
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	_, stats = s.want("", crawler.Options{Fetch: fetch.Options{Timeout: 200 * time.Millisecond}}, "slow.test/")
	wantCauses(t, stats.Failed, "1 timeout")

	k, stats := s.crawl(crawler.Options{Handlers: []crawler.ContentHandler{crawler.NewRDFHandler(crawler.RDFOptions{Lax: true})}}, "a.test/broken")
	wantCauses(t, stats.Partial, "1 syntax error")
	wantTheStatement(t, k, "http://a.test/broken")
}

func TestADocumentTooLongForMemory(t *testing.T) {
	s := newSite(t)
	s.Page("http://a.test/", "text/turtle", numbered(25_000, "_:b <urn:x:p> <http://b.test/%d.png> ."))
	k, stats := s.crawl(crawler.Options{State: t.TempDir()}, "a.test/")
	quads := k.quads()
	if len(quads) != 25_000 || stats.Queued != 25_000 || quads[0].Subject != quads[24_999].Subject || quads[0].Graph != rdf.IRI("http://a.test/") {
		t.Errorf("%d statements, %+v", len(quads), stats)
	}
}

func TestBlankNodesAreNotShared(t *testing.T) {
	s := newSite(t)
	s.Page("http://a.test/1", "text/turtle", "_:b0 <urn:x:p> _:b0 .")
	s.Page("http://a.test/2", "text/turtle", "_:b0 <urn:x:p> _:b0 .")
	k, _ := s.crawl(depth(0), "a.test/1", "a.test/2")
	rdftest.Equal(t, k.quads(), rdftest.MustRead(t, turtle.ReadNQuads, "_:a <urn:x:p> _:a <http://a.test/1> .\n_:b <urn:x:p> _:b <http://a.test/2> ."))
}

// LDSpider loads external entities.
func TestExternalEntitiesAreNotLoaded(t *testing.T) {
	s := newSite(t)
	s.Page("http://a.test/entity", "text/plain", "loaded")
	s.Page("http://a.test/", "application/rdf+xml", `<!DOCTYPE rdf:RDF [<!ENTITY e SYSTEM "http://a.test/entity">]>`+strings.Replace(rdfXML, "é", "&e;", 1))
	if k, _ := s.crawl(depth(0), "a.test/"); len(s.Asked()) != 1 || strings.Contains(rdftest.Format(k.quads()), "loaded") {
		t.Errorf("asked for %v, and got %v", s.Asked(), k.quads())
	}
}

func TestAContextIsFetchedOnce(t *testing.T) {
	s := newSite(t)
	s.Page("http://v.test/", "text/html", "<p>", "Link", `</context>; rel="alternate"; type="application/ld+json"`)
	s.Page("http://v.test/context", "application/ld+json", `{"@context": {"p": "http://v.test/p"}}`)
	for _, url := range []string{"http://a.test/", "http://b.test/"} {
		s.Page(url, "application/ld+json", `{"@context": "http://v.test/", "@id": "http://v.test/s", "p": "é"}`)
	}
	k, _ := s.want("a.test/ b.test/", depth(0), "a.test/", "b.test/")
	if wantTheStatement(t, k, "http://b.test/"); len(s.Asked()) != 4 {
		t.Errorf("asked for %v", s.Asked())
	}
}

// LDSpider does not retry 429, and takes 503 for robots.txt to allow all.
func TestBusyServers(t *testing.T) {
	s := newSite(t)
	var asked atomic.Int32
	s.Handle("http://a.test/", func(w http.ResponseWriter, _ *http.Request) {
		if asked.Add(1) < 3 {
			w.WriteHeader(http.StatusTooManyRequests)
		}
		_, _ = io.WriteString(w, nTriples)
	})
	s.Status("http://b.test/robots.txt", http.StatusServiceUnavailable)
	s.link("b.test/")
	_, stats := s.want("a.test/", depth(0), "a.test/", "b.test/", "c.test/missing")
	wantCauses(t, stats.Failed, "1 HTTP 404 Not Found, 1 robots.txt unavailable")
}

func TestProvenance(t *testing.T) {
	s := newSite(t)
	s.Page("http://a.test/", "text/turtle", "_:h <urn:x:p> 1 .", "Etag", `"v1"`, "Content-Location", "doc.ttl", "Date", "today", "Cookie", "no")
	want := rdftest.MustRead(t, turtle.ReadTriG, `PREFIX : <http://www.w3.org/2006/http#> <http://a.test/> {
		_:h <urn:x:p> 1 .
		<http://a.test/> <http://code.google.com/p/ldspider/ns#headerInfo> [ :responseCode 200 ; :content-type "text/turtle" ;
			:content-length "17" ; :etag '"v1"' ; :content-location <http://a.test/doc.ttl> ; :date "today" ] }`)
	apart := &kept{graphs: map[string][]rdf.Quad{}}
	k, _ := s.want("a.test/", crawler.Options{Strategy: crawler.BreadthFirst{Depth: 1}, Provenance: true, ProvenanceSink: apart}, "a.test/")
	rdftest.Equal(t, k.quads(), want)
	if rdftest.Equal(t, apart.quads(), want[1:]); len(s.Asked()) != 1 {
		t.Errorf("asked for %v", s.Asked())
	}
}

func TestExtractor(t *testing.T) {
	s := newSite(t)
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		switch r.Header.Get("Content-Type") {
		case "text/csv; charset=utf-8", "text/plain":
			_, _ = fmt.Fprintf(w, "<> <urn:x:from> <%s> ; <urn:x:text> %q .", r.Header.Get("Content-Location"), body)
		case "application/pdf":
			w.WriteHeader(http.StatusUnsupportedMediaType)
		default:
			w.WriteHeader(http.StatusInternalServerError)
		}
	}))
	defer service.Close()
	extractor, err := crawler.NewExtractor(service.URL)
	if err != nil {
		t.Fatal(err)
	}
	defer extractor.Close()
	s.Page("http://a.test/csv", "text/csv; charset=utf-8", "a,b")
	s.Page("http://a.test/text", "text/plain", "words")
	s.Page("http://a.test/pdf", "application/pdf", "%PDF")
	s.Page("http://a.test/odd", "text/odd", "?")
	s.link("a.test/rdf")
	options := crawler.Options{Handlers: []crawler.ContentHandler{crawler.NewRDFHandler(crawler.RDFOptions{}), extractor}}
	k, stats := s.want("a.test/csv a.test/rdf a.test/text", options, "a.test/csv", "a.test/text", "a.test/pdf", "a.test/odd", "a.test/rdf")
	rdftest.Equal(t, k.graphs["http://a.test/csv"], rdftest.MustRead(t, turtle.ReadTriG, `BASE <http://a.test/csv> <> { <> <urn:x:from> <> ; <urn:x:text> "a,b" }`))
	wantCauses(t, stats.Skipped, "1 media type")
	wantCauses(t, stats.Failed, "1 extraction service")
}

type panicking struct{}

func (panicking) Handles(url, _ string) bool { return strings.HasSuffix(url, "/odd") }

func (panicking) Read(context.Context, crawler.Content, func(rdf.Quad) error) error { panic("oops") }

func TestAHandlersPanicCostsOneDocument(t *testing.T) {
	s := newSite(t)
	s.link("a.test/odd")
	s.link("a.test/plain")
	options := crawler.Options{Handlers: []crawler.ContentHandler{panicking{}, crawler.NewRDFHandler(crawler.RDFOptions{})}}
	_, stats := s.want("a.test/plain", options, "a.test/odd", "a.test/plain")
	wantCauses(t, stats.Failed, "1 unreadable")
}

func TestAPageIsKeptWithoutItsBadScript(t *testing.T) {
	s := newSite(t)
	script := func(json string) string { return rdfa + `<script type="application/ld+json">` + json + `</script>` }
	s.Page("http://a.test/invalid", "text/html", script(`{oops`))
	s.Page("http://a.test/missing", "text/html", script(`{"@context": "http://v.test/missing"}`))
	s.Page("http://a.test/busy", "text/html", script(`{"@context": "http://v.test/busy"}`))
	s.Page("http://a.test/deep", "text/html", script(strings.Repeat("[", 2000)+strings.Repeat("]", 2000)))
	s.Status("http://v.test/busy", http.StatusServiceUnavailable)
	k, stats := s.want("a.test/invalid a.test/missing", depth(0), "a.test/invalid", "a.test/missing", "a.test/busy", "a.test/deep")
	wantTheStatement(t, k, "http://a.test/invalid")
	wantCauses(t, stats.Partial, "1 JSON-LD context, 1 JSON-LD script")
	if wantCauses(t, stats.Failed, "1 JSON-LD context, 1 too large"); stats.Postponed != 1 {
		t.Errorf("%d pages are to be tried again", stats.Postponed)
	}
}
