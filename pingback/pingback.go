// Package pingback receives Semantic Pingbacks: notices that some document on the Web links to a
// published resource.
//
// A [Receiver] fetches the source of each ping, and keeps the statements by which it links to the
// target. They are kept in a state folder, never in the published database, and are shown with the
// target through [publish.Options.Extra]. So they are no part of a dump, a journal or a mirror.
package pingback

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"

	"github.com/triplify/triplify/crawler"
	"github.com/triplify/triplify/crawler/fetch"
	"github.com/triplify/triplify/internal/pages"
	"github.com/triplify/triplify/internal/stranger"
	"github.com/triplify/triplify/mapping"
	"github.com/triplify/triplify/publish"
	"github.com/triplify/triplify/rdf"
)

// Code is a fault code of Pingback 1.0, section 3, or of XML-RPC servers in general.
type Code int

// The codes.
const (
	Generic        Code = 0
	NoSource       Code = 16
	NoLink         Code = 17
	NoTarget       Code = 32
	UnusableTarget Code = 33
	Known          Code = 48
	Denied         Code = 49

	Malformed     Code = -32700
	NoMethod      Code = -32601
	BadParameters Code = -32602
)

// Fault is why a ping was not accepted. It holds nothing that was fetched.
type Fault struct {
	Code  Code
	Cause string
}

func (f *Fault) Error() string { return f.Cause }

func faultf(code Code, format string, args ...any) error {
	return &Fault{code, fmt.Sprintf(format, args...)}
}

// Options adjust a Receiver. The zero value is safe.
type Options struct {
	Fetch fetch.Options
	// ClientHeader names the header in which a reverse proxy gives the client's address.
	ClientHeader string
	// ReadOnly denies every ping. The links that were received before are still shown.
	ReadOnly bool
	// Logger defaults to [slog.Default].
	Logger *slog.Logger
}

// Receiver takes the pings for the resources of one Mapping. It is safe for concurrent use.
type Receiver struct {
	mapping *mapping.Mapping
	store   *Store
	options Options
	gate    *stranger.Gate

	publisher *publish.Handler
	site      *pages.Site
}

// NewReceiver returns a Receiver. The Mapping and the Store stay the caller's to close.
func NewReceiver(m *mapping.Mapping, store *Store, o Options) *Receiver {
	o.Logger = cmp.Or(o.Logger, slog.Default())
	return &Receiver{mapping: m, store: store, options: o, gate: stranger.NewGate(o.Fetch, o.ClientHeader)}
}

// Publish is [publish.New] for a publisher that takes pings and shows the links. Call it once.
func (r *Receiver) Publish(opts publish.Options) (_ *publish.Handler, err error) {
	opts.Extra, opts.Pingback = r.emitLinks, http.HandlerFunc(r.serve)
	if r.publisher, err = publish.New(r.mapping, opts); err == nil {
		r.site = r.publisher.Site()
	}
	return r.publisher, err
}

// emitLinks leaves the links out while they cannot be read, since the data matters more.
func (r *Receiver) emitLinks(ctx context.Context, document, subject rdf.Term, emit mapping.EmitFunc) error {
	links, err := r.store.to(ctx, r.pathOf(document))
	if err != nil && ctx.Err() == nil {
		r.options.Logger.Error("cannot read the pingbacks", "error", err)
	}
	for _, l := range links {
		if err := emit(rdf.Quad{Subject: rdf.IRI(l.Subject), Predicate: rdf.IRI(l.Predicate), Object: subject}); err != nil {
			return err
		}
	}
	return nil
}

func (r *Receiver) pathOf(document rdf.Term) string {
	return strings.TrimPrefix(document.Value(), r.mapping.Base())
}

// Ping checks that a source links to a target, and keeps those links in the place of any that it had
// before. It fails with a [*Fault], unless the database or the store does.
func (r *Receiver) Ping(ctx context.Context, source, target string) error {
	if r.options.ReadOnly {
		return faultf(Denied, "this site takes no new pingbacks")
	}
	source, target = strings.TrimSpace(source), strings.TrimSpace(target)
	sourceURL, err := stranger.URL("source", source)
	if err != nil {
		return faultf(BadParameters, "%v", err)
	}
	targetURL, err := stranger.URL("target", target)
	if err != nil {
		return faultf(BadParameters, "%v", err)
	}
	document, err := r.document(ctx, targetURL, target)
	if err != nil {
		return err
	}
	if _, own := r.below(sourceURL); own {
		if _, err := r.document(ctx, sourceURL, source); !isFault(err, NoTarget) {
			return faultf(Denied, "the source is part of this data set")
		}
	}

	links, failure := r.readLinks(ctx, sourceURL, targetURL)
	gone := fetch.IsAbsent(failure)
	if failure != nil && !gone {
		return sourceFault(failure)
	}
	changed, err := r.store.replace(ctx, document, sourceURL, links)
	removal := ""
	if changed {
		r.options.Logger.Info("pingback", "source", sourceURL, "target", document, "links", len(links))
		removal = "; its earlier pingback has been removed"
	}
	switch {
	case err != nil:
		return err
	case gone:
		return faultf(NoSource, "%v%s", sourceFault(failure), removal)
	case len(links) == 0:
		return faultf(NoLink, "the source does not link to the target%s", removal)
	case !changed:
		return faultf(Known, "this pingback is known already")
	}
	return nil
}

func isFault(err error, code Code) bool {
	fault, ok := errors.AsType[*Fault](err)
	return ok && fault.Code == code
}

func sourceFault(err error) error {
	code := NoSource
	if _, garbled := errors.AsType[*rdf.SyntaxError](err); garbled || errors.Is(err, crawler.ErrNotRDF) || errors.Is(err, fetch.ErrTooLarge) {
		code = NoLink
	} else if errors.Is(err, fetch.ErrPrivate) {
		code = Denied
	}
	return faultf(code, "the source cannot be read: %s", stranger.Explain(err).Cause)
}

// below returns the path of a normalized URL below the base.
func (r *Receiver) below(url string) (path string, ok bool) {
	base, err := fetch.Normalize(r.mapping.Base())
	path, ok = strings.CutPrefix(url, base)
	return strings.TrimPrefix(path, "index.php/"), ok && err == nil
}

// document returns the path of the document that a target names. Of several at its URL, that is the
// one whose subject it is, or else the first.
func (r *Receiver) document(ctx context.Context, url, iri string) (string, error) {
	path, ok := r.below(url)
	if !ok {
		return "", faultf(NoTarget, "the target is not below %s", r.mapping.Base())
	}
	path, _, _ = strings.Cut(path, "?")
	unusable := faultf(UnusableTarget, "the target must be a single resource")
	if listing, _ := r.mapping.Listing(path, nil); listing != nil {
		return "", unusable
	}
	var document rdf.Term
	err := r.mapping.Lookup(ctx, path, func(q rdf.Quad) error {
		if q.Graph.IsZero() {
			return errPastDocuments
		}
		if document.IsZero() || q.Subject.Value() == iri {
			document = q.Graph
		}
		return nil
	})
	switch _, invalid := errors.AsType[mapping.RequestError](err); {
	case invalid, errors.Is(err, mapping.ErrNotFound):
		return "", faultf(NoTarget, "nothing is published at the target")
	case err != nil && !errors.Is(err, errPastDocuments):
		return "", err
	case document.IsZero():
		return "", unusable
	}
	return r.pathOf(document), nil
}

var errPastDocuments = errors.New("the rest belongs to no document")
