package feed

import (
	"time"

	"github.com/triplify/triplify/mapping"
	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/updates"
)

// writer emits the statements of a page until one fails.
type writer struct {
	site
	emit mapping.EmitFunc
	err  error

	collection rdf.Term
	second     time.Time // of the last member
	prefix     string    // of the members in that second
}

func (w *writer) add(subject rdf.Term, predicate string, object rdf.Term) {
	if w.err == nil {
		w.err = w.emit(rdf.Quad{Subject: subject, Predicate: rdf.TrustedIRI(predicate), Object: object})
	}
}

func (w *writer) link(subject rdf.Term, predicate, object string) {
	w.add(subject, predicate, rdf.TrustedIRI(object))
}

// relate says that no member after a page is older than some time.
func (w *writer) relate(page, next, earliest rdf.Term) {
	relation := rdf.TrustedIRI(page.Value() + "#next")
	w.add(page, TREE+"relation", relation)
	w.link(relation, rdf.RDFType, TREE+"GreaterThanOrEqualToRelation")
	w.link(relation, TREE+"path", updates.UpdatedAt)
	w.add(relation, TREE+"value", earliest)
	w.add(relation, Node, next)
}

// member states an update under the name that it has in the tree, and returns that name.
func (w *writer) member(c *mapping.Change, document rdf.Term) rdf.Term {
	if w.prefix == "" || !c.At.Equal(w.second) {
		w.collection, w.second, w.prefix = w.stream(), c.At, w.base+updates.At(updates.Second, c.At).Path()+"#"
	}
	name := rdf.TrustedIRI(w.prefix + c.Name)
	w.add(w.collection, Member, name)
	if c.Deleted {
		w.link(name, rdf.RDFType, updates.Deletion)
	}
	w.add(name, IsVersionOf, document)
	w.link(name, rdf.RDFType, updates.Update)
	w.add(name, updates.UpdatedResource, c.Resource)
	w.add(name, updates.UpdatedAt, c.Time)
	for _, q := range c.Details {
		if p := q.Predicate.Value(); p != updates.UpdatedAt && p != IsVersionOf { // each has one value
			w.add(name, p, q.Object)
		}
	}
	return name
}
