package registry

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/triplify/triplify/crawler/fetch"
	"github.com/triplify/triplify/internal/pages"
	"github.com/triplify/triplify/internal/stranger"
	"github.com/triplify/triplify/mirror"
)

// Triplify's way to register.
const (
	registerPath = "register/"
	urlParam     = "url"
	typeParam    = "type"
)

// Register checks that a URL is the base of some Linked Data, and lists it. The namespace of its
// vocabulary may be empty. For a URL that is listed already it fetches nothing and changes nothing.
func (r *Registry) Register(ctx context.Context, url, vocabulary string) (entry Entry, added bool, err error) {
	if url, err = stranger.URL(urlParam, url); err != nil {
		return entry, false, err
	}
	if url, err = (mirror.Endpoint{URL: url}).Name(); err != nil {
		return entry, false, stranger.Refuse(http.StatusBadRequest, "%v", err)
	}
	if vocabulary = strings.TrimSpace(vocabulary); vocabulary != "" && !isWebIRI(vocabulary) {
		return entry, false, stranger.Refuse(http.StatusBadRequest, "%s must be the http or https IRI of a vocabulary, of at most %d bytes", typeParam, maxIRI)
	}
	listed, fresh, err := r.register(ctx, url, vocabulary)
	if refusal, ok := errors.AsType[*stranger.Refusal](err); ok {
		return entry, false, stranger.Refuse(refusal.Status, "the endpoint cannot be listed: %s", refusal.Cause)
	} else if err != nil {
		return entry, false, err
	}
	if listed == fresh {
		r.options.Logger.Info("registered", "url", listed.URL)
	}
	return listed.Entry, listed == fresh, nil
}

func (r *Registry) register(ctx context.Context, url, vocabulary string) (listed, fresh *record, err error) {
	if listed, err = admit(ctx, r.store.db, url, r.options.MaxPerDomain); err != nil || listed.listed {
		return listed, nil, err
	}
	v := r.gate.Visitor()
	defer v.Rest()
	limited, cancel := context.WithTimeout(ctx, stranger.Patience)
	defer cancel()
	p, err := describe(limited, v, url, true)
	if err != nil {
		return nil, nil, stranger.Explain(err)
	}
	if p.isListing(limited, v) {
		return nil, nil, errListing
	}
	if own, _ := fetch.Normalize(r.options.Base); p.url == own {
		return nil, nil, stranger.Refuse(http.StatusUnprocessableEntity, "it is this registry")
	}
	now := time.Now().UTC().Truncate(time.Second)
	fresh = &record{Entry: Entry{URL: p.url, Registered: now}, memory: memory{Declared: vocabulary}}
	fresh.adopt(p, now)
	listed, err = r.store.add(ctx, fresh, r.options.MaxPerDomain)
	return listed, fresh, err
}

func (r *Registry) isRegister(request *http.Request) bool {
	path, below := strings.CutPrefix(request.URL.EscapedPath(), r.site.Root)
	return below && (path == registerPath || path+"/" == registerPath)
}

func entryPath(id int64) string { return "endpoint/" + strconv.FormatInt(id, 10) }

func (r *Registry) serveRegister(w http.ResponseWriter, request *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	forPeople := r.publisher.PrefersPage(request)
	switch {
	case request.Method != http.MethodGet && request.Method != http.MethodPost:
		w.Header().Set("Allow", "GET, POST")
		http.Error(w, "register with GET or POST", http.StatusMethodNotAllowed)
		return
	case forPeople && request.Method == http.MethodGet && request.URL.RawQuery == "":
		r.sendForm(w, request, http.StatusOK, "")
		return
	}

	entry, added, err := r.registerFrom(w, request)
	refusal, refused := errors.AsType[*stranger.Refusal](err)
	if err != nil && !refused {
		if request.Context().Err() == nil {
			r.options.Logger.Error("registration failed", "error", err)
		}
		refusal = &stranger.Refusal{Status: http.StatusServiceUnavailable, Cause: "the entry could not be stored; try again shortly"}
	}
	switch iri := r.options.Base + entryPath(entry.ID); {
	case err != nil && forPeople:
		r.sendForm(w, request, refusal.Status, refusal.Cause)
	case err != nil:
		http.Error(w, refusal.Cause, refusal.Status)
	case forPeople:
		http.Redirect(w, request, r.site.Root+entryPath(entry.ID), http.StatusSeeOther)
	default:
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		if added {
			w.Header().Set("Location", iri)
			w.WriteHeader(http.StatusCreated)
		}
		_, _ = fmt.Fprintln(w, "listed as", iri) // the client has left
	}
}

func (r *Registry) registerFrom(w http.ResponseWriter, request *http.Request) (_ Entry, added bool, _ error) {
	done, err := r.gate.Admit(w, request)
	if err != nil {
		return Entry{}, false, err
	}
	defer done()
	if err := stranger.ParseForm(request); err != nil {
		return Entry{}, false, err
	}
	return r.Register(request.Context(), request.Form.Get(urlParam), request.Form.Get(typeParam))
}

func (r *Registry) form(url, vocabulary string) pages.Form {
	return pages.Form{Action: r.site.Root + registerPath, Button: "Register", Fields: []pages.Field{
		{Label: "Base URL", Name: urlParam, Value: url, Example: "https://example.com/lod/"},
		{Label: "Its own vocabulary, if it has one", Name: typeParam, Value: vocabulary, Example: "https://example.com/vocabulary/", Optional: true},
	}}
}

func (r *Registry) sendForm(w http.ResponseWriter, request *http.Request, status int, failure string) {
	form := r.form(request.Form.Get(urlParam), request.Form.Get(typeParam))
	form.Outcome, form.Failed = failure, failure != ""
	r.site.Send(w, status, &pages.Page{
		Title: "Register an endpoint", Section: form.Action, Body: &form,
		Lead: "Give the URL that its IRIs start with. The registry reads its title, licence and vocabularies there, and follows its update log from then on.",
	})
}
