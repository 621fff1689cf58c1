package sink

import (
	"cmp"
	"context"

	"github.com/triplify/triplify/crawler/fetch"
	"github.com/triplify/triplify/rdf"
)

// maxHeld is how many statements with blank nodes are held in order to keep each node in one request.
const maxHeld = 200_000

// writeLarge sends a document in several requests. A retry starts again, because the store would take
// a repeated request's blank nodes for new ones.
func (s *SPARQL) writeLarge(ctx context.Context, doc Document) error {
	staging, home := "<"+stagingPrefix+digestOf(s.home(doc.Graph))+">", s.home(doc.Graph)
	drop := []byte("DROP SILENT GRAPH " + staging)
	refusal, err := s.try(ctx, func() error {
		if err := s.endpoint.post(ctx, drop); err != nil {
			return err
		}
		l := loader{batch: s.options.Batch, document: doc.Graph, send: func(t triples) error {
			var u update
			u.insert(appendBlock(nil, staging, t), t.blank)
			return s.endpoint.post(ctx, u)
		}}
		if err := l.load(doc.Statements); err != nil {
			return err
		}
		return s.endpoint.post(ctx, s.around([]string{home}, func(u *update) {
			u.add("MOVE GRAPH %s TO GRAPH %s", staging, home)
		}))
	})
	if refusal == nil {
		return err
	}
	return cmp.Or(s.endpoint.post(ctx, drop), s.refuse(doc.Graph, refusal))
}

// loader divides a document into requests. A label means nothing outside its request, so statements
// that blank nodes join travel together. Where they are too many, the nodes become IRIs (RDF 1.1
// Concepts, section 3.5).
type loader struct {
	batch    int
	document rdf.Term
	send     func(triples) error

	pending triples
	held    []rdf.Quad
	gaveUp  bool // on holding
}

func (l *loader) load(statements Statements) error {
	if err := statements(l.take); err != nil {
		return err
	}
	if err := l.flush(); err != nil { // so that the plain statements go in the quick form
		return err
	}
	for _, group := range joined(l.held) {
		if err := l.add(len(group) > l.batch, group...); err != nil {
			return err
		}
	}
	return l.flush()
}

func (l *loader) take(q rdf.Quad) error {
	if l.gaveUp || q.Subject.Kind() != rdf.KindBlank && q.Object.Kind() != rdf.KindBlank {
		return l.add(true, q)
	}
	if l.held = append(l.held, q); len(l.held) <= maxHeld {
		return nil
	}
	held := l.held
	l.held, l.gaveUp = nil, true
	return l.add(true, held...)
}

// add puts statements in one request, unless they are separable, which names their blank nodes.
func (l *loader) add(separable bool, group ...rdf.Quad) error {
	for i, q := range group {
		together := len(group)
		if separable {
			q.Subject, q.Object, together = l.named(q.Subject), l.named(q.Object), 1
		}
		if (separable || i == 0) && (l.pending.count+together > l.batch || len(l.pending.text) > maxRequestBytes) {
			if err := l.flush(); err != nil {
				return err
			}
		}
		l.pending.add(q)
	}
	return nil
}

func (l *loader) named(t rdf.Term) rdf.Term {
	if t.Kind() != rdf.KindBlank {
		return t
	}
	document := l.document.Value()
	return rdf.IRI(fetch.Origin(document) + "/.well-known/genid/" + digestOf(document+" "+t.Value()))
}

func (l *loader) flush() error {
	if l.pending.count == 0 {
		return nil
	}
	full := l.pending
	l.pending = triples{text: full.text[:0]}
	return l.send(full)
}

// joined groups statements that share blank nodes, directly or through others.
func joined(quads []rdf.Quad) [][]rdf.Quad {
	parent := make([]int, len(quads)) // a union-find forest over the statements
	root := func(i int) int {
		for ; parent[i] != i; i = parent[i] {
			parent[i] = parent[parent[i]]
		}
		return i
	}
	firstUse := map[string]int{}
	for i, q := range quads {
		parent[i] = i
		for _, t := range [...]rdf.Term{q.Subject, q.Object} {
			if t.Kind() != rdf.KindBlank {
				continue
			}
			if first, used := firstUse[t.Value()]; used {
				parent[root(i)] = root(first)
			} else {
				firstUse[t.Value()] = i
			}
		}
	}
	groups := make([][]rdf.Quad, len(quads)) // by root, so some stay empty
	for i, q := range quads {
		groups[root(i)] = append(groups[root(i)], q)
	}
	return groups
}
