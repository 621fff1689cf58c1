package mirror

import (
	"context"
	"errors"

	"github.com/triplify/triplify/crawler/fetch"
	"github.com/triplify/triplify/internal/description"
	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/rdf/syntax"
)

var errNoDump = errors.New("the endpoint has no dump")

// copyDump reads the whole dump, calls begin, and puts every document.
func (p *pass) copyDump(ctx context.Context, begin func() error) error {
	documents := description.NewCollector()
	defer documents.Close()
	documents.Bounded = true
	request := bulk(p.url + "-/dump.nq")
	request.Accept = "application/n-quads, */*;q=0.1"
	var owned rdf.Term // the last graph, and so zero if there was none
	response, err := p.read(ctx, request, func(q rdf.Quad) error {
		if q.Graph.IsZero() {
			return documents.Add(place(&q, rdf.TrustedIRI(p.base)))
		}
		if q.Graph != owned && !p.owns(q.Graph.Value()) {
			return &BaseError{Base: p.base, IRI: q.Graph.Value()}
		}
		owned = q.Graph
		return documents.Add(place(&q, q.Graph))
	})
	if fetch.IsAbsent(err) || errors.Is(err, errNotData) || errors.Is(err, fetch.ErrRobots) {
		return errNoDump
	} else if err != nil {
		return err
	}
	// Triplify answers for any path, and then with no graphs.
	if s, _ := syntax.ByMediaType(response.Header.Get("Content-Type")); owned.IsZero() && !s.Graphs {
		return errNoDump
	}
	if err := begin(); err != nil {
		return err
	}
	return documents.Each(func(name string, records, _ []byte) error { return p.put(ctx, name, records) })
}
