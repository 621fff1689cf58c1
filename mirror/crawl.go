package mirror

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/triplify/triplify/crawler/fetch"
	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/updates"
	"github.com/triplify/triplify/updates/feed"
)

// errNoListing is the refusal of an endpoint whose resources cannot be found.
var errNoListing = errors.New("it has no feed and no dump, and its root names no resource " +
	"(with LinkedDataDepth 3, an endpoint cannot be mirrored)")

// followable reports whether a crawl goes on to an IRI, which has no fragment.
func (p *pass) followable(iri string) bool {
	top, _, _ := strings.Cut(strings.TrimPrefix(iri, p.base), "/")
	return p.owns(iri) && top != updates.Path && top != "-" && !strings.Contains(iri, "?")
}

// checkRoot fails unless the root leads to some resource.
func (p *pass) checkRoot(ctx context.Context) error {
	for _, log := range [...]string{updates.Path, feed.Path} {
		if site, isLog := strings.CutSuffix(p.url, "/"+log+"/"); isLog {
			return fmt.Errorf("that is an update log; name its publisher, %s/", site)
		}
	}
	found := errors.New("a resource is named")
	var foreign string
	_, err := p.read(ctx, fetch.Request{URL: p.url, MaxSize: fetch.None}, func(q rdf.Quad) error {
		for _, term := range [...]rdf.Term{q.Subject, q.Object} {
			if iri := withoutFragment(term.Value()); term.Kind() == rdf.KindIRI && iri != p.base && p.followable(iri) {
				return found
			}
		}
		if q.Subject.Kind() == rdf.KindIRI && !p.owns(q.Subject.Value()) {
			foreign = q.Subject.Value()
		}
		return nil
	})
	switch {
	case errors.Is(err, found):
		return nil
	case err != nil:
		return err
	case foreign != "":
		return &BaseError{Base: p.base, IRI: foreign}
	}
	return errNoListing
}

// crawl fetches all that the root leads to below the base, and then the documents of the copy that
// it did not lead to. Its queue is in the state, so a crawl of hours can be resumed.
func (p *pass) crawl(ctx context.Context) error {
	if err := p.enqueue(ctx, p.base); err != nil {
		return err
	}
	for {
		if err := p.drain(ctx); err != nil {
			return err
		}
		queued, err := p.copies.queued(ctx, p.id)
		if err != nil || len(queued) == 0 {
			return err
		}
		var absent []string
		for _, iri := range queued {
			found, err := p.visit(ctx, iri)
			if err != nil {
				return err
			}
			if found {
				p.markVisited(iri)
			} else {
				absent = append(absent, iri)
			}
		}
		if err := p.remove(ctx, absent, func() error { return p.checkRoot(ctx) }); err != nil {
			return err
		}
		p.markVisited(absent...)
	}
}

// visit puts the document at an IRI and queues its links. It reports whether there is a document.
func (p *pass) visit(ctx context.Context, iri string) (found bool, err error) {
	var failure error
	var last [2]rdf.Term
	records, response, err := p.readResource(ctx, iri, fetch.Validators{}, func(q rdf.Quad) {
		for i, term := range [...]rdf.Term{q.Subject, q.Object} {
			if link := withoutFragment(term.Value()); failure == nil && term != last[i] && term.Kind() == rdf.KindIRI && p.followable(link) {
				last[i], failure = term, p.enqueue(ctx, link)
			}
		}
	})
	switch {
	case failure != nil, fetch.IsAbsent(err):
		return false, failure
	case isClosed(err):
		// A link may lead to a picture or a private page, but what was data must not turn into one.
		if held, failure := p.holds(ctx, iri); !held {
			return false, failure
		}
		fallthrough
	case err != nil:
		return false, err
	}
	for _, next := range response.Links("next") {
		if path, below := strings.CutPrefix(next.Target, p.url); below {
			if err := p.enqueue(ctx, rdf.IRI(p.base+path).Value()); err != nil {
				return false, err
			}
		}
	}
	if records == nil {
		return false, nil
	}
	return true, p.put(ctx, iri, records)
}

// isClosed reports whether an error says that a URL has no data for us.
func isClosed(err error) bool {
	status, refused := errors.AsType[*fetch.StatusError](err)
	return errors.Is(err, errNotData) || errors.Is(err, fetch.ErrRobots) ||
		refused && status.Status < http.StatusInternalServerError && !fetch.Temporary(err)
}
