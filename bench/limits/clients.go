package main

import (
	"compress/gzip"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/triplify/triplify/updates/feed"
)

const statement = "<u:s> <u:p> \"a literal of no great length, as most of them are\" .\n"

// crawl makes a probe of a seed that a handler answers.
func (r *run) crawl(limit, seed string, handler http.HandlerFunc, want string, flags ...string) probe {
	r.web.Handle(seed, handler)
	return probe{limit: limit, want: "^exit [01]: .*" + want, try: func() outcome {
		return r.command(nil, append([]string{"crawl", seed, "--delay", "0", "--retries", "0"}, flags...)...)
	}}
}

func (r *run) crawler() []probe {
	compressed := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/n-triples")
		w.Header().Set("Content-Encoding", "gzip")
		z, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
		_, _ = io.Copy(z, endless("", "# "+statement)) // until the client leaves
	}
	trickle := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/n-triples")
		for ; http.NewResponseController(w).Flush() == nil; time.Sleep(100 * time.Millisecond) {
			_, _ = io.WriteString(w, statement)
		}
	}
	busy := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "86400")
		w.WriteHeader(http.StatusServiceUnavailable)
	}
	r.web.Page("http://slow.test/robots.txt", "text/plain", "User-agent: *\nCrawl-delay: 86400\n")
	longLink := func(w http.ResponseWriter, request *http.Request) {
		http.Redirect(w, request, "/"+strings.Repeat("x", 8000), http.StatusFound)
	}
	longHeader := func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Link", strings.Repeat("x", 1<<20)) }
	multiplying := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/turtle")
		_, _ = io.WriteString(w, "PREFIX : <u:"+strings.Repeat("x", 8000)+"> :s :p :o"+strings.Repeat(",:o", 1e6)+".")
	}
	return []probe{
		r.crawl("Crawl: a document", "http://size.test/a", serveEndless("application/n-triples", "", statement), "512 MiB"),
		r.crawl("Crawl: a document, compressed", "http://gzip.test/a", compressed, "512 MiB"),
		r.crawl("Crawl: its statements, at --max-size 10MiB", "http://quads.test/a", multiplying, "320 MiB for its statements", "--max-size", "10MiB"),
		r.crawl("Crawl: response headers", "http://headers.test/a", longHeader, "headers exceeded"),
		r.crawl("Crawl: redirects", "http://redirects.test", redirectOnward, "too many redirects"),
		r.crawl("Crawl: a URL", "http://url.test/a", longLink, "8,?000"),
		r.crawl("Crawl: Crawl-delay", "http://slow.test/a", stall, "Crawl-delay"),
		r.crawl("Crawl: Retry-After", "http://busy.test/a", busy, "Retry-After", "--retries", "2"),
		r.crawl("Crawl: silence, at --read-timeout 1s", "http://silent.test/a", stall, "time", "--read-timeout", "1s"),
		r.crawl("Crawl: a trickle, at --timeout 1s", "http://trickle.test/a", trickle, "time", "--timeout", "1s"),
	}
}

func (r *run) mirror() []probe {
	sync := func(args ...string) func() outcome {
		return func() outcome {
			return r.command(nil, append([]string{"sync", "--state", "state", "--delay", "0"}, args...)...)
		}
	}
	quad := func(graph string) string {
		return `<u:s> <u:p> "` + strings.Repeat("x", 1000) + `" <` + graph + "> .\n"
	}

	r.web.Page("http://feed.test/update", "text/turtle", "<update/feed#stream> a <"+feed.EventStream+"> .")
	r.web.Handle("http://feed.test/update/feed?since=", serveEndless("application/n-quads",
		"<http://feed.test/update/feed#stream> <"+feed.Position+"> \"1\" .\n", quad("http://feed.test/a")))

	// A dump may be in any order, so the size of a document is known only at its end.
	r.web.Handle("http://dump.test/-/dump.nq", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/n-quads")
		line := quad("http://dump.test/a")
		_, _ = io.CopyN(w, endless("", line), int64(len(line))*1e6)
	})

	r.web.Page("http://registry.test/roots", "application/n-triples", "<u:entry> <http://rdfs.org/ns/void#rootResource> <http://listed.test/> .")
	r.web.Handle("http://listed.test/-/dump.nq", serveEndless("application/n-quads", "", quad("http://listed.test/a")))
	r.web.Page("http://patient.test/roots", "application/n-triples", "<u:entry> <http://rdfs.org/ns/void#rootResource> <http://stalling.test/> .")
	r.web.Handle("http://stalling.test", stall)
	return []probe{
		{limit: "Sync: a document in a feed", want: "^exit 1: .*256 MiB", try: sync("http://feed.test/")},
		{limit: "Sync: a document of 1 GB in a dump", want: "^exit 1: .*256 MiB", try: sync("http://dump.test/")},
		{limit: "Sync: the size of a listed endpoint", want: "^exit 1: .*--registry-max-size", try: sync("--registry", "http://registry.test/")},
		{
			limit: "Sync: its time, at --registry-max-time 1s", want: "^exit 1: .*--registry-max-time", waits: time.Second,
			try: sync("--registry", "http://patient.test/", "--registry-max-time", "1s"),
		},
	}
}
