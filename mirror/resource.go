package mirror

import (
	"context"
	"net/http"

	"github.com/triplify/triplify/crawler/fetch"
	"github.com/triplify/triplify/internal/description"
	"github.com/triplify/triplify/rdf"
)

// readResource returns the document at an IRI below the base, and shows all statements of the answer
// to observe. What the answer says of other resources below the base is theirs, and left out: that
// is all of a listing, and the incoming links that are shown with a resource.
func (p *pass) readResource(ctx context.Context, iri string, known fetch.Validators, observe func(rdf.Quad)) (records []byte, _ *fetch.Response, _ error) {
	document := rdf.TrustedIRI(iri)
	response, err := p.read(ctx, fetch.Request{URL: p.locate(iri), Validators: known, MaxSize: fetch.None}, func(q rdf.Quad) (err error) {
		observe(q)
		if subject := withoutFragment(q.Subject.Value()); subject != iri && p.owns(subject) {
			return nil
		}
		records, err = description.Bound(iri, description.AppendRecord(records, place(&q, document)))
		return err
	})
	return records, response, err
}

// refresh fetches a resource unless it is unchanged, and reports whether it is published. Triplify
// answers for a deleted one with no statements.
func (p *pass) refresh(ctx context.Context, iri string) (found bool, err error) {
	records, response, err := p.readResource(ctx, iri, p.known[iri].Validators, ignore)
	switch {
	case fetch.IsAbsent(err):
		return false, nil
	case err != nil:
		return false, err
	case response.Status == http.StatusNotModified:
		p.learnt[iri] = p.known[iri]
		return true, nil
	case records == nil:
		return false, nil
	}
	if v := response.Validators(); v != (fetch.Validators{}) {
		p.learnt[iri] = validator{Validators: v}
	}
	return true, p.put(ctx, iri, records)
}

// remove deletes the documents that were not found. If the copy holds any, alive must first confirm
// that the endpoint has not begun to answer so for everything.
func (p *pass) remove(ctx context.Context, names []string, alive func() error) error {
	confirmed := false
	for _, name := range names {
		held, err := p.holds(ctx, name)
		if held && !confirmed {
			confirmed, err = true, alive()
		}
		if held && err == nil {
			err = p.put(ctx, name, nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
