package sink

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/triplify/triplify/rdf"
)

// SPARQLOptions adjust a [SPARQL] sink. The zero value is ready to use.
type SPARQLOptions struct {
	// Graph, if set, is an IRI that gets the statements of all documents. To know what to take back
	// when a document comes again, the store then also holds a copy of each in a graph whose name
	// starts with "urn:triplify:source:".
	Graph string
	// User and Password are for Basic or Digest authentication, and Token is a bearer token.
	User, Password, Token string
	// Batch is the most statements in a request. The default, 1,000, is what Virtuoso takes.
	Batch int
	// Patience is how long a store that is down or busy is tried for. The default is 30 seconds.
	Patience time.Duration
	// Refused is told of a document that the store will not take although it takes others, as
	// Virtuoso will not take "abc"^^xsd:integer. Without Refused, such a document is an error.
	Refused func(graph rdf.Term, err error)
}

// SPARQL sends documents to a store by SPARQL 1.1 Update. Each replaces all that the store holds in
// the graph of its name, whatever graphs its statements name; one with no statements drops the graph.
//
// Requests go one at a time, in order. Small documents share one. One too large for a request is
// built in a graph whose name starts with "urn:triplify:staging:", and then moved to its place.
type SPARQL struct {
	options  SPARQLOptions
	endpoint *endpoint
	filling  batch
	posted   *posting // nil if the store has all but filling
}

// batch is the documents of one request.
type batch struct {
	entries []entry
	graphs  map[rdf.Term]bool
	weight  int // in statements
	bytes   int
}

// posting is a batch that the store works on while the next is filled.
type posting struct {
	entries []entry
	update  update
	outcome chan error // of the first attempt; nil once that has been seen
	cancel  context.CancelFunc
}

// entry is a small document, ready to send.
type entry struct {
	graph rdf.Term
	triples
}

const (
	maxRequestBytes = 1 << 20 // unless one statement is longer
	dropWeight      = 10      // Virtuoso takes 100 DROPs in a request, and not 1,000
)

// NewSPARQL returns a sink for an update endpoint. Nothing is sent yet. Close it when done.
func NewSPARQL(endpointURL string, options SPARQLOptions) (*SPARQL, error) {
	if options.Graph != "" && !rdf.IsAbsolute(options.Graph) {
		return nil, fmt.Errorf("the graph %q is not an absolute IRI", options.Graph)
	}
	if options.Batch <= 0 {
		options.Batch = 1000
	}
	endpoint, err := newEndpoint(endpointURL, options)
	if err != nil {
		return nil, err
	}
	return &SPARQL{options: options, endpoint: endpoint, filling: batch{graphs: map[rdf.Term]bool{}}}, nil
}

// String returns the endpoint's URL without credentials or query.
func (s *SPARQL) String() string { return s.endpoint.name }

var errLarge = errors.New("the document does not fit in a request")

// Write implements [Sink]. The store may not have the document until Flush.
func (s *SPARQL) Write(ctx context.Context, doc Document) error {
	e := entry{graph: doc.Graph, triples: triples{scope: doc.Graph.Value()}}
	err := doc.Statements(func(q rdf.Quad) error {
		if e.add(q); e.count > s.options.Batch || len(e.text) > maxRequestBytes {
			return errLarge
		}
		return nil
	})
	large := errors.Is(err, errLarge)
	if err != nil && !large {
		return err
	}
	if large {
		if err := s.Flush(ctx); err != nil {
			return err
		}
		return s.writeLarge(ctx, doc)
	}
	weight, b := cmp.Or(e.count, dropWeight), &s.filling
	if b.weight+weight > s.options.Batch || b.bytes+len(e.text) > maxRequestBytes || b.graphs[e.graph] {
		if err := s.post(ctx); err != nil {
			return err
		}
	}
	b.entries, b.weight, b.bytes, b.graphs[e.graph] = append(b.entries, e), b.weight+weight, b.bytes+len(e.text), true
	return nil
}

// Flush returns once the store has all that was written. If it fails, it can be called again.
func (s *SPARQL) Flush(ctx context.Context) error {
	if err := s.post(ctx); err != nil {
		return err
	}
	return s.await(ctx)
}

// post starts the request for the batch, once the store has the one before it.
func (s *SPARQL) post(ctx context.Context) error {
	if len(s.filling.entries) == 0 {
		return nil
	}
	update, outcome := s.replace(s.filling.entries), make(chan error, 1)
	if err := s.await(ctx); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx)) // the request outlives this call
	go func() { outcome <- s.endpoint.post(ctx, update) }()
	s.posted = &posting{s.filling.entries, update, outcome, cancel}
	s.filling = batch{graphs: map[rdf.Term]bool{}}
	return nil
}

// await returns once the store has the batch that was posted.
func (s *SPARQL) await(ctx context.Context) error {
	p := s.posted
	if p == nil {
		return nil
	}
	err := s.send(ctx, p.entries, func() error {
		if p.outcome == nil {
			return s.endpoint.post(ctx, p.update)
		}
		select {
		case err := <-p.outcome:
			p.outcome = nil
			p.cancel()
			return err
		case <-ctx.Done():
			return ctx.Err()
		}
	})
	if err == nil {
		s.posted = nil
	}
	return err
}

// send tries the request for some documents. If the store refuses it, send halves it until it has
// found the documents at fault.
func (s *SPARQL) send(ctx context.Context, entries []entry, request func() error) error {
	refusal, err := s.try(ctx, request)
	switch {
	case refusal == nil:
		return err
	case len(entries) == 1:
		return s.refuse(entries[0].graph, refusal)
	}
	for half := range slices.Chunk(entries, (len(entries)+1)/2) {
		if err := s.send(ctx, half, func() error { return s.endpoint.post(ctx, s.replace(half)) }); err != nil {
			return err
		}
	}
	return nil
}

// try runs work, which can be repeated, until it succeeds, or the store is found to refuse it while
// it takes other updates, or the store has failed for good.
func (s *SPARQL) try(ctx context.Context, work func() error) (refusal, err error) {
	err = s.endpoint.persist(ctx, func(err error) bool { return !aboutContent(err) }, work)
	if !aboutContent(err) {
		return nil, err
	}
	if err := s.Check(ctx); err != nil {
		return nil, err
	}
	if err = work(); aboutContent(err) { // the store may have just recovered
		return err, nil
	}
	return nil, err
}

func (s *SPARQL) refuse(graph rdf.Term, refusal error) error {
	if s.options.Refused == nil {
		return fmt.Errorf("%s: %w", graph.Value(), refusal)
	}
	s.options.Refused(graph, refusal)
	return nil
}

// Check finds out whether the store takes updates, by adding a statement and dropping it again.
func (s *SPARQL) Check(ctx context.Context) error {
	const graph = "<" + stagingPrefix + "check>"
	const update = "INSERT DATA { GRAPH " + graph + " { " + graph + graph + graph + " } } ;\nDROP SILENT GRAPH " + graph
	isPage := false
	err := s.endpoint.persist(ctx, func(error) bool { return true }, func() error {
		return s.endpoint.exchange(ctx, s.endpoint.url, updateType, []byte(update), func(response *http.Response) error {
			isPage = strings.Contains(response.Header.Get("Content-Type"), "html")
			return nil
		})
	})
	if err != nil || !isPage {
		return err
	}
	// The protocol leaves the answer open, and some stores do give a page. But so does a login form.
	if _, err = s.Holds(ctx, stagingPrefix+"check"); errors.Is(err, ErrNoQueries) {
		return fmt.Errorf("%s answers with a web page, and takes no queries: name the store's update endpoint, and give any credentials", s)
	}
	return err
}

// Resume implements [Checkpointer]. There is nothing to undo: a document that comes again replaces itself.
func (s *SPARQL) Resume(Marks) error { return nil }

// Checkpoint implements [Checkpointer] by Flush.
func (s *SPARQL) Checkpoint(ctx context.Context, _ Marks) error { return s.Flush(ctx) }

// Close closes idle connections. It sends nothing, so Flush first.
func (s *SPARQL) Close() {
	if s.posted != nil {
		s.posted.cancel()
	}
	s.endpoint.transport.CloseIdleConnections()
}
