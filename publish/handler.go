// Package publish serves a [mapping.Mapping] over HTTP as Linked Data, with its update log.
//
// Every IRI comes from the mapping's base, never from a request, and the path of the base is where
// the [Handler] is mounted. Clients learn nothing of SQL or credentials from an error.
package publish

import (
	"cmp"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/triplify/triplify/internal/pages"
	"github.com/triplify/triplify/mapping"
	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/updates"
	"github.com/triplify/triplify/updates/feed"
)

// Options adjust a Handler. The zero value is ready to use.
type Options struct {
	// Logger is told why requests failed. It defaults to [slog.Default].
	Logger *slog.Logger
	// Changes backs the update log. It defaults to the mapping's update query, if there is one.
	Changes updates.Source
	// Extra adds to the look-up of each document. No listing, dump or feed has what it emits.
	Extra ExtraFunc
	// Pingback is served at [PingbackPath], and named in the header X-Pingback of every answer.
	Pingback http.Handler
}

// Handler publishes one Mapping. It is safe for concurrent use.
type Handler struct {
	mapping  *mapping.Mapping
	settings mapping.Settings
	log      *updates.Log // nil if there is none
	feed     feed.Feed    // nil if there is none
	logger   *slog.Logger
	extra    ExtraFunc // nil if there is none

	mount     string // the escaped path of the base
	classes   map[string]bool
	routes    http.Handler
	formats   *formats
	writing   rdf.WriteOptions
	cache     *cache
	admission *admission
	site      *pages.Site
	schema    atomic.Pointer[schema]
}

// New returns the Handler for a Mapping, which stays the caller's to close.
func New(m *mapping.Mapping, opts Options) (*Handler, error) {
	base, err := url.Parse(m.Base())
	if err != nil {
		return nil, err
	}
	settings := m.Settings()
	h := &Handler{
		mapping: m, settings: settings, logger: cmp.Or(opts.Logger, slog.Default()),
		mount: base.EscapedPath(), classes: map[string]bool{}, formats: newFormats(), writing: rdf.WriteOptions{Prefixes: m.Prefixes()},
		cache: newCache(settings.TTL, settings.CacheSize), admission: newAdmission(settings.MaxConnections),
	}
	if opts.Changes == nil && m.HasChanges() {
		opts.Changes = m
	}
	if opts.Changes != nil {
		h.log, h.feed = updates.NewLog(m.Base(), opts.Changes), newFeed(m, opts.Changes)
	}
	h.site = h.newSite(base.Host)
	routes, err := compressed(h.withPingback(opts.Pingback, h.router()))
	if err != nil {
		return nil, err
	}
	h.extra, h.routes = opts.Extra, resetOnPanic(routes)
	for _, class := range m.Classes() {
		h.classes[class] = true
	}
	return h, nil
}

// ServeHTTP answers a request whose path lies below that of the base.
func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	values := []string{"*", "*", "nosniff"} // one allocation for all
	header["Access-Control-Allow-Origin"] = values[0:1:1]
	header["Access-Control-Expose-Headers"] = values[1:2:2]
	header["X-Content-Type-Options"] = values[2:]

	full := r.URL.EscapedPath()
	path, below := strings.CutPrefix(full, h.mount)
	switch {
	case full+"/" == h.mount:
		h.redirect(w, r, "")
	case !below:
		h.fail(w, r, statusError{http.StatusNotFound, fmt.Sprintf("the data is below %s", h.mount)})
	default:
		// Triplify had this in its URLs where the web server could not rewrite them.
		if script, rest, _ := strings.Cut(path, "/"); script == "index.php" {
			path = rest
		}
		h.routes.ServeHTTP(w, relocate(r, path))
	}
}

// relocate returns r with an escaped path below the base in the place of its own.
func relocate(r *http.Request, path string) *http.Request {
	moved, target := *r, *r.URL
	target.Path, target.RawPath, moved.URL = "/"+path, "", &target
	return &moved
}

// pathOf returns the escaped path below the base of a request that was given to a route.
func pathOf(r *http.Request) string { return r.URL.Path[1:] }

// redirect sends the client to a path below the base. The reference names no host, so it also
// works where the base is not the address that the client used.
func (h *Handler) redirect(w http.ResponseWriter, r *http.Request, path string) {
	w.Header().Set("Location", h.reference(path, r.URL.RawQuery))
	w.WriteHeader(http.StatusMovedPermanently)
}

func (h *Handler) reference(path, query string) string {
	if query == "" {
		return h.mount + path
	}
	return h.mount + path + "?" + query
}
