// Package registry is a place where Linked Data endpoints announce themselves, and where people and
// crawlers find them.
//
// A [Registry] checks each URL that it is given, polls the endpoint's update log, and lists what it
// knows. Its entries are Linked Data with an update log of their own, served by package publish.
// [Announcement] and [List] are its clients, and [Store] is the operator's way to its entries.
package registry

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strconv"
	"time"

	"github.com/klauspost/compress/gzhttp"

	"github.com/triplify/triplify/crawler/fetch"
	"github.com/triplify/triplify/internal/database/state"
	"github.com/triplify/triplify/internal/pages"
	"github.com/triplify/triplify/internal/stranger"
	"github.com/triplify/triplify/mapping"
	"github.com/triplify/triplify/publish"
)

// The defaults of [Options].
const (
	DefaultTitle        = "Linked Data registry"
	DefaultInterval     = 15 * time.Minute
	DefaultMaxPerDomain = 100
)

// Options describe a Registry. State and Base are needed.
type Options struct {
	// State is the folder or postgres:// URL that holds the entries. One Registry has it at a time.
	State string
	// Base is the URL of the home page, which every IRI starts with.
	Base  string
	Title string
	// Interval is the time between two polls of an endpoint.
	Interval time.Duration
	// MaxPerDomain limits the entries of one pay-level domain.
	MaxPerDomain int
	Fetch        fetch.Options
	// ClientHeader names the header in which a reverse proxy gives the client's address.
	ClientHeader string
	// Logger defaults to [slog.Default].
	Logger *slog.Logger
}

// Registry is an [http.Handler] for the paths below its base. It is safe for concurrent use.
type Registry struct {
	options   Options
	store     *Store
	gate      *stranger.Gate
	catalogue *catalogue
	poller    *poller

	mapping   *mapping.Mapping
	publisher *publish.Handler
	site      *pages.Site
	home      http.Handler
}

//go:embed mapping.yaml
var config string

// Open takes up the entries in [Options.State], or starts with none. Call [Registry.Run] to keep
// them current.
func Open(ctx context.Context, o Options) (_ *Registry, err error) {
	if o.Base, err = mapping.CheckBase(o.Base); err != nil {
		return nil, fmt.Errorf("base: %w", err)
	}
	o.Title, o.Logger = cmp.Or(o.Title, DefaultTitle), cmp.Or(o.Logger, slog.Default())
	o.Interval, o.MaxPerDomain = cmp.Or(o.Interval, DefaultInterval), cmp.Or(o.MaxPerDomain, DefaultMaxPerDomain)
	db, err := state.OpenLocked(ctx, o.State, component)
	if err != nil {
		return nil, err
	}
	r := &Registry{options: o, store: newStore(db), gate: stranger.NewGate(o.Fetch, o.ClientHeader)}
	if err := r.publish(ctx); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	r.catalogue, r.poller = &catalogue{store: r.store, root: r.site.Root}, newPoller(r.store, r.gate, o.Logger)
	return r, nil
}

// publish sets the publisher up over the Registry's own tables.
func (r *Registry) publish(ctx context.Context) (err error) {
	text := config + "  dcterms:title: " + strconv.Quote(r.options.Title) + "\n"
	r.mapping, err = mapping.Parse("mapping.yaml", []byte(text), mapping.Options{Database: r.store.db.URL(), Base: r.options.Base})
	if err != nil {
		return err
	}
	if r.publisher, err = publish.New(r.mapping, publish.Options{Logger: r.options.Logger}); err != nil {
		return err
	}
	r.site = r.publisher.Site()
	r.site.Nav = append([]pages.Link{{Text: "Endpoints", URL: r.site.Root}, {Text: "Register", URL: r.site.Root + registerPath}}, r.site.Nav[1:]...)
	compress, err := gzhttp.NewWrapper(gzhttp.CompressionLevel(1))
	if err != nil {
		return err
	}
	r.home = compress(http.HandlerFunc(r.serveHome))
	return r.mapping.Ready(ctx)
}

// Base returns the URL of the home page.
func (r *Registry) Base() string { return r.options.Base }

// Close frees the state. Run and all requests must have returned.
func (r *Registry) Close() error {
	if r.mapping != nil {
		r.mapping.Close()
	}
	return r.store.Close()
}

func (r *Registry) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	reads := request.Method == http.MethodGet || request.Method == http.MethodHead
	switch {
	case r.isRegister(request):
		r.serveRegister(w, request)
	case request.URL.EscapedPath() == r.site.Root && reads && r.publisher.PrefersPage(request):
		r.home.ServeHTTP(w, request)
	default:
		r.publisher.ServeHTTP(w, request)
	}
}

// Route names the kind of a request for metrics and logs: register, or as [publish.Handler.Route].
func (r *Registry) Route(request *http.Request) string {
	if r.isRegister(request) {
		return "register"
	}
	return r.publisher.Route(request)
}
