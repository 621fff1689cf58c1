package main

import (
	"bufio"
	"cmp"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/triplify/triplify/crawler/fetch"
	"github.com/triplify/triplify/internal/webtest"
)

const (
	linksNear, linksFar = 10, 10

	header = `<?xml version="1.0" encoding="UTF-8"?>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:foaf="http://xmlns.com/foaf/0.1/"
  xmlns:dc="http://purl.org/dc/terms/" xmlns:sioc="http://rdfs.org/sioc/ns#">
`
	footer = "</rdf:RDF>\n"
)

// web is a synthetic Web. Each document describes a person and their posts, and links to the next
// ones of its domain, as a tree, and to some anywhere. Every tenth is known by a URL that answers 303.
type web struct {
	domains, perDomain int
	latency            time.Duration
	brief              bool // its documents have no posts

	mediaType  string
	translated map[page][]byte // nil to make RDF/XML on demand
}

func (w web) documents() int { return w.domains * w.perDomain }

func (w web) posts() int {
	if w.brief {
		return 0
	}
	return 11
}

func (w web) statementsEach() int { return 23 + 7*w.posts() }

// page numbers the pages, the first of each domain first.
func (w web) page(i int) page { return page{i % w.domains, i / w.domains} }

type page struct{ domain, n int }

func origin(domain int) string { return "http://www.site" + strconv.Itoa(domain) + ".test" }

func (p page) redirected() bool { return p.n%10 == 9 }

func (p page) document() string { return origin(p.domain) + "/data/" + strconv.Itoa(p.n) + ".rdf" }

// url returns what others link to.
func (p page) url() string {
	if p.redirected() {
		return origin(p.domain) + "/id/" + strconv.Itoa(p.n)
	}
	return p.document()
}

func (w web) links(p page) (links []page) {
	for i := range linksNear {
		links = append(links, page{p.domain, (p.n*linksNear + i + 1) % w.perDomain})
	}
	random := rand.New(rand.NewPCG(uint64(p.domain), uint64(p.n)))
	for range linksFar {
		links = append(links, page{random.IntN(w.domains), random.IntN(w.perDomain)})
	}
	return links
}

// describe appends a page's statements: 23 about the person, and 7 about each post.
func (w web) describe(b []byte, p page) []byte {
	self := p.document()
	b = fmt.Appendf(b, "<foaf:Person rdf:about=\"%s#me\">\n  <foaf:name>Person %d of site %d</foaf:name>\n  <foaf:nick>p%[2]d</foaf:nick>\n", self, p.n, p.domain)
	for _, link := range w.links(p) {
		b = append(append(append(b, `  <foaf:knows rdf:resource="`...), link.url()...), "#me\"/>\n"...)
	}
	b = append(b, "</foaf:Person>\n"...)
	for i := range w.posts() {
		b = fmt.Appendf(b, `<sioc:Post rdf:about="%s#post%d">
  <dc:title xml:lang="en">Notes &amp; queries, part %[2]d</dc:title>
  <dc:created rdf:datatype="http://www.w3.org/2001/XMLSchema#dateTime">2024-05-%02dT12:00:00Z</dc:created>
  <sioc:content>What person %[4]d thought about the Web of Data that day, at about the length of a short remark.</sioc:content>
  <foaf:maker rdf:resource="%[1]s#me"/>
  <dc:subject rdf:parseType="Resource"><dc:title>Topic %[2]d</dc:title></dc:subject>
</sioc:Post>
`, self, i, i+1, p.n)
	}
	return b
}

func (w web) rdfXML(p page) []byte {
	return append(w.describe(append(make([]byte, 0, 12<<10), header...), p), footer...)
}

// writeAsOne writes all statements as one document.
func (w web) writeAsOne(out *bufio.Writer) {
	_, _ = out.WriteString(header)
	for i := range w.documents() {
		_, _ = out.Write(w.describe(nil, w.page(i)))
	}
	_, _ = out.WriteString(footer)
}

// serve starts the proxy that is this Web. The vocabularies' sites answer 404.
func (w web) serve() *webtest.Web {
	proxy := webtest.New()
	if w.latency == 0 {
		proxy.StopRecording()
	}
	for domain := range w.domains {
		proxy.Handle(origin(domain), func(out http.ResponseWriter, r *http.Request) {
			time.Sleep(w.latency)
			folder, name, _ := strings.Cut(r.URL.Path[1:], "/")
			n, err := strconv.Atoi(strings.TrimSuffix(name, ".rdf"))
			switch p := (page{domain, n}); {
			case err != nil:
				http.NotFound(out, r)
			case folder == "id":
				http.Redirect(out, r, p.document(), http.StatusSeeOther)
			default:
				body := w.translated[p]
				if body == nil {
					body = w.rdfXML(p)
				}
				out.Header().Set("Content-Type", cmp.Or(w.mediaType, "application/rdf+xml"))
				out.Header().Set("Content-Length", strconv.Itoa(len(body)))
				out.Header().Set("Etag", `"`+name+`"`)
				_, _ = out.Write(body)
			}
		})
	}
	return proxy
}

// ideal returns the least time in which a domain can be asked for robots.txt, its documents and their
// redirects at a delay.
func (w web) ideal(delay time.Duration) time.Duration {
	return time.Duration(w.perDomain+w.perDomain/10)*delay + w.latency
}

// shortestGap returns the least time between the arrivals of two requests for one domain.
func shortestGap(requests []webtest.Request) time.Duration {
	shortest, last := time.Hour, map[string]time.Time{}
	for _, r := range requests {
		domain := fetch.Domain(r.URL)
		if before, asked := last[domain]; asked {
			shortest = min(shortest, r.Arrived.Sub(before))
		}
		last[domain] = r.Arrived
	}
	return shortest
}
