package publish

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/gorilla/mux"

	"github.com/triplify/triplify/internal/pages"
	"github.com/triplify/triplify/mapping"
	"github.com/triplify/triplify/rdf/syntax"
	"github.com/triplify/triplify/updates"
)

// router takes requests that [relocate] has made.
func (h *Handler) router() http.Handler {
	router := mux.NewRouter().SkipClean(true)
	router.Handle("/-/health", h.readOnly(h.serveHealth))
	router.Handle(`/-/dump{extension:(?:\.[a-z]+)?}`, h.readOnly(h.serveDump))
	router.Handle("/update/feed{slash:/?}", h.readOnly(h.serveFeed))
	router.Handle("/"+voidPath, h.readOnly(h.serveVoID))
	for path, asset := range pages.Assets() {
		router.Handle("/"+path, h.plain(asset))
	}
	if h.mount == "/" {
		router.Handle("/robots.txt", h.readOnly(serveRobots))
		router.Handle("/.well-known/void", h.plain(http.RedirectHandler("/"+voidPath, http.StatusFound)))
	}
	data := h.readOnly(h.serveData)
	router.NotFoundHandler = data
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Most requests are for a class, and need not be tried on each route.
		if h.isClass(pathOf(r)) {
			data.ServeHTTP(w, r)
		} else {
			router.ServeHTTP(w, r)
		}
	})
}

// Route names the kind of a request for metrics and logs: root, listing, resource, update, feed,
// dump, void, health or other.
func (h *Handler) Route(r *http.Request) string {
	path, below := strings.CutPrefix(r.URL.EscapedPath(), h.mount)
	top, rest, _ := strings.Cut(strings.TrimPrefix(path, "index.php/"), "/")
	switch name, _, _ := strings.Cut(rest, "."); {
	case !below:
		return "other"
	case top == "":
		return "root"
	case top == "-" && (name == "dump" || name == "void" || name == "health"), top == updates.Path && name == "feed":
		return name
	case top == "-":
		return "other"
	case top == updates.Path:
		return top
	case rest == "":
		return "listing"
	}
	return "resource"
}

// readOnly makes a route of a function that answers GET and HEAD, or returns why it cannot.
func (h *Handler) readOnly(serve func(http.ResponseWriter, *http.Request) error) http.Handler {
	const allowed = "GET, HEAD, OPTIONS"
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch header := w.Header(); r.Method {
		case http.MethodGet, http.MethodHead:
			if err := serve(w, r); err != nil {
				h.fail(w, r, err)
			}
		case http.MethodOptions:
			header.Set("Allow", allowed)
			header.Set("Access-Control-Allow-Methods", allowed)
			header.Set("Access-Control-Allow-Headers", "Accept, If-None-Match, *")
			header.Set("Access-Control-Max-Age", "86400")
			w.WriteHeader(http.StatusNoContent)
		default:
			header.Set("Allow", allowed)
			h.fail(w, r, statusError{http.StatusMethodNotAllowed, "the data can only be read"})
		}
	})
}

// plain is readOnly for a handler that cannot fail.
func (h *Handler) plain(next http.Handler) http.Handler {
	return h.readOnly(func(w http.ResponseWriter, r *http.Request) error {
		next.ServeHTTP(w, r)
		return nil
	})
}

// healthTimeout is short enough for a load balancer to get an answer before it gives up.
const healthTimeout = 3 * time.Second

func (h *Handler) serveHealth(w http.ResponseWriter, r *http.Request) error {
	ctx, cancel := context.WithTimeout(r.Context(), healthTimeout)
	defer cancel()
	if err := h.mapping.Ready(ctx); err != nil {
		return fmt.Errorf("%w: %w", errNotReady, err)
	}
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = io.WriteString(w, "ok\n") // the client has left
	return nil
}

// robotsText lets crawlers have all the data, but not the same lists again in every order.
const robotsText = "User-agent: *\nDisallow: /*?*t-order=\n"

func serveRobots(w http.ResponseWriter, _ *http.Request) error {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = io.WriteString(w, robotsText) // the client has left
	return nil
}

func (h *Handler) serveDump(w http.ResponseWriter, r *http.Request) error {
	if h.settings.Depth == mapping.DepthResources {
		return statusError{http.StatusNotFound, "this publisher offers no dump"}
	}
	dump := graph{heavy: true, live: true, emit: func(ctx context.Context, _ http.Header, emit mapping.EmitFunc) error {
		return h.mapping.Dump(ctx, emit)
	}}
	if extension := mux.Vars(r)["extension"]; extension != "" {
		s, ok := syntax.ByExtension(extension)
		if !ok || s.NewWriter == nil {
			return statusError{http.StatusNotFound, "a dump ends in one of " + h.formats.extensions()}
		}
		dump.format = canonical(s)
	}
	return h.serveGraph(w, r, dump)
}

// serveData answers for the paths that the mapping gives a meaning.
func (h *Handler) serveData(w http.ResponseWriter, r *http.Request) error {
	path := pathOf(r)
	if period, ok := updates.ParsePeriod(path); ok && h.log != nil && !h.isClass(path) {
		return h.servePeriod(w, r, period)
	}
	listing, err := h.mapping.Listing(path, r.URL.Query())
	if err != nil {
		return err
	}
	if listing != nil {
		return h.serveListing(w, r, listing)
	}
	return h.serveGraph(w, r, h.withProvenance(r, graph{
		heavy: h.mapping.IsPattern(path),
		emit: func(ctx context.Context, _ http.Header, emit mapping.EmitFunc) error {
			return h.lookup(ctx, path, emit)
		},
		page: func(ctx context.Context, s *schema) (*pages.Page, error) {
			return h.resourcePage(ctx, s, r, func(emit mapping.EmitFunc) error { return h.lookup(ctx, path, emit) })
		},
	}))
}

// lookup emits what the mapping publishes at a path, or else the terms of the vocabulary there.
func (h *Handler) lookup(ctx context.Context, path string, emit mapping.EmitFunc) error {
	if err := h.lookupWithExtra(ctx, path, emit); !errors.Is(err, mapping.ErrNotFound) {
		return err
	}
	return h.emitTerms(ctx, path, emit)
}

// isClass reports whether a path lies in a class, such as one that is named "updates".
func (h *Handler) isClass(path string) bool {
	top, _, _ := strings.Cut(path, "/")
	return h.classes[top]
}

func (h *Handler) servePeriod(w http.ResponseWriter, r *http.Request, period updates.Period) error {
	if path := period.Path(); path != strings.TrimSuffix(pathOf(r), "/") {
		h.redirect(w, r, path)
		return nil
	}
	return h.serveGraph(w, r, h.withProvenance(r, graph{
		heavy: true,
		emit: func(ctx context.Context, _ http.Header, emit mapping.EmitFunc) error {
			if err := h.advertiseFeed(period, emit); err != nil {
				return err
			}
			return h.log.Describe(ctx, period, emit)
		},
		page: func(ctx context.Context, s *schema) (*pages.Page, error) { return h.logPage(ctx, s, r, period) },
	}))
}

func (h *Handler) serveListing(w http.ResponseWriter, r *http.Request, l *mapping.Listing) error {
	if query, fromForm := filterFromForm(r.URL.Query()); fromForm {
		w.Header().Set("Location", h.reference(pathOf(r), query.Encode()))
		w.WriteHeader(http.StatusSeeOther)
		return nil
	}
	forPeople := func(ctx context.Context, s *schema) (*pages.Page, error) { return h.listPage(ctx, s, r, l.Class()) }
	if l.IsRoot() {
		forPeople = h.homePage
	}
	return h.serveGraph(w, r, h.withProvenance(r, graph{heavy: true, page: forPeople, emit: func(ctx context.Context, header http.Header, emit mapping.EmitFunc) error {
		var page *mapping.Page
		if l.IsPaged() {
			var err error
			if page, err = h.mapping.Page(ctx, l); err != nil {
				return err
			}
			if page.Next != nil {
				header.Set("Link", "<"+h.reference(pathOf(r), page.Next.Encode())+`>; rel="next"`)
			}
		}
		if l.IsRoot() {
			header.Add("Link", "<"+h.mount+voidPath+`>; rel="describedby"`)
			if err := h.emitRoot(ctx, emit); err != nil {
				return err
			}
		}
		if page != nil {
			return h.mapping.EmitPage(ctx, page, emit)
		}
		return h.mapping.List(ctx, l, emit)
	}}))
}

// emitRoot emits what the root has besides its listing: licence, metadata, the years of the log,
// and the terms of a vocabulary whose namespace is the base and a "#".
func (h *Handler) emitRoot(ctx context.Context, emit mapping.EmitFunc) error {
	if h.mapping.Prefixes()["vocabulary"] == h.mapping.Base()+"#" {
		if err := h.emitTerms(ctx, "", emit); err != nil {
			return err
		}
	}
	if err := h.mapping.About(emit); err != nil || h.log == nil || h.settings.Depth == mapping.DepthResources {
		return err
	}
	return h.log.Describe(ctx, updates.Period{}, emit)
}
