// Package webtest is a Web of made-up sites, for tests and benchmarks. It is a proxy on loopback
// that answers for every host itself and forwards nothing, so a crawler that follows a link to a
// real site gets 404 from here.
package webtest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"
)

// Web is a set of sites behind a proxy. It is safe for concurrent use.
type Web struct {
	server *httptest.Server

	mu         sync.Mutex
	handlers   map[string]http.Handler
	requests   []Request
	unrecorded bool
}

// Request records what the Web was asked.
type Request struct {
	URL     string
	Header  http.Header
	Arrived time.Time
}

// New starts an empty Web. Close it when done.
func New() *Web {
	w := &Web{handlers: map[string]http.Handler{}}
	w.server = httptest.NewServer(http.HandlerFunc(w.serve))
	return w
}

// Close stops the proxy.
func (w *Web) Close() {
	w.server.CloseClientConnections()
	w.server.Close()
}

// Proxy returns the proxy's URL whatever the target, as fetch.Options.Proxy does.
func (w *Web) Proxy(*url.URL) (*url.URL, error) { return url.Parse(w.server.URL) }

// Env returns the variables that send a program's requests here.
func (w *Web) Env() []string {
	var env []string
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"} {
		env = append(env, name+"="+w.server.URL)
	}
	return append(env, "NO_PROXY=", "no_proxy=")
}

// Handle sets the handler for one URL or, given an origin such as "http://a.test", for the rest of
// that site.
func (w *Web) Handle(url string, handler http.HandlerFunc) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.handlers[url] = handler
}

// Page serves a document, with further headers given as name and value. An empty media type leaves
// Content-Type out.
func (w *Web) Page(url, mediaType, body string, header ...string) {
	w.Handle(url, func(out http.ResponseWriter, _ *http.Request) {
		out.Header()["Content-Type"] = nil
		if mediaType != "" {
			out.Header().Set("Content-Type", mediaType)
		}
		for pair := range slices.Chunk(header, 2) {
			out.Header().Add(pair[0], pair[1])
		}
		_, _ = io.WriteString(out, body)
	})
}

// Redirect serves a redirect, with the location exactly as given.
func (w *Web) Redirect(url string, status int, location string) {
	w.Handle(url, func(out http.ResponseWriter, _ *http.Request) {
		out.Header().Set("Location", location)
		out.WriteHeader(status)
	})
}

// Status serves a bare status.
func (w *Web) Status(url string, status int) {
	w.Handle(url, func(out http.ResponseWriter, _ *http.Request) { out.WriteHeader(status) })
}

// StopRecording keeps further requests out of Requests, for a load that would fill the memory.
func (w *Web) StopRecording() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.unrecorded = true
}

// Requests returns what has been asked, in order of arrival.
func (w *Web) Requests() []Request {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.requests)
}

// Asked returns the URLs of Requests, other than those of robots.txt.
func (w *Web) Asked() []string {
	var urls []string
	for _, r := range w.Requests() {
		if !strings.HasSuffix(r.URL, "/robots.txt") {
			urls = append(urls, r.URL)
		}
	}
	return urls
}

func (w *Web) serve(out http.ResponseWriter, r *http.Request) {
	arrived := time.Now()
	w.mu.Lock()
	if !w.unrecorded {
		w.requests = append(w.requests, Request{r.RequestURI, r.Header, arrived})
	}
	handler := w.handlers[r.RequestURI]
	if handler == nil {
		handler = w.handlers["http://"+r.Host]
	}
	w.mu.Unlock()
	if handler == nil || r.Method == http.MethodConnect {
		handler = http.NotFoundHandler()
	}
	handler.ServeHTTP(out, r)
}
