// Package microdata extracts microdata from a page, by the W3C note Microdata to RDF, second edition.
package microdata

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/rdf/html/internal/page"
)

// Extract emits the statements of every item. The caller's vocabularies come before the built-in ones.
func Extract(p *page.Page, vocabularies []rdf.MicrodataVocabulary) {
	x := extractor{page: p, registry: slices.Concat(vocabularies, builtIn), subjects: map[*html.Node]rdf.Term{}, queued: map[item]bool{}}
	var properties []*html.Node
	for n := range page.Elements(p.Root) {
		switch {
		case !page.Has(n, "itemscope"):
		case page.Has(n, "itemprop") || page.Has(n, "itemprop-reverse"):
			properties = append(properties, n)
		default:
			x.topLevel(n)
		}
	}
	// Pages often mark an item as a property of no other. The note would lose it.
	for _, n := range properties {
		if x.subjects[n].IsZero() {
			x.topLevel(n)
		}
	}
}

type extractor struct {
	page     *page.Page
	registry registry
	subjects map[*html.Node]rdf.Term
	queued   map[item]bool
	queue    []item // rather than recursion, since itemref can chain any number of items
}

// item is an element with itemscope. One without a type has the vocabulary of the item it is in.
type item struct {
	node       *html.Node
	vocabulary string
}

func (x *extractor) topLevel(n *html.Node) {
	x.enqueue(n, "")
	for i := 0; i < len(x.queue) && x.page.Err() == nil; i++ {
		x.describe(x.queue[i])
	}
	x.queue = x.queue[:0]
}

// enqueue sees to it that an item will be described, and returns its subject.
func (x *extractor) enqueue(n *html.Node, vocabulary string) rdf.Term {
	types, _ := page.Attr(n, "itemtype")
	for class := range page.Tokens(types) {
		if rdf.IsAbsolute(class) {
			vocabulary = x.registry.namespace(class)
			break
		}
	}
	if it := (item{n, vocabulary}); x.page.Spend(len(vocabulary)) && !x.queued[it] {
		x.queued[it] = true
		x.queue = append(x.queue, it)
	}
	subject := x.subjects[n]
	if subject.IsZero() {
		if id, ok := page.Attr(n, "itemid"); ok {
			subject = rdf.IRI(x.page.Resolve(id))
		} else {
			subject = x.page.Blank()
		}
		x.subjects[n] = subject
	}
	return subject
}

func (x *extractor) describe(it item) {
	d := description{extractor: x, subject: x.subjects[it.node], vocabulary: it.vocabulary}
	types, _ := page.Attr(it.node, "itemtype")
	for class := range page.Tokens(types) {
		if rdf.IsAbsolute(class) {
			x.page.Emit(d.subject, rdf.TrustedIRI(rdf.RDFType), rdf.IRI(class))
		}
	}
	refs, _ := page.Attr(it.node, "itemref")
	if refs != "" {
		d.seen = map[*html.Node]bool{it.node: true}
	}
	d.children(it.node, x.language(it.node))
	for id := range page.Tokens(refs) {
		if n := x.page.ByID(id); n != nil {
			d.element(n, x.language(n))
		}
	}
}

func (x *extractor) language(n *html.Node) string {
	for ; n != nil && x.page.Spend(1+len(n.Attr)); n = n.Parent {
		if language, ok := page.OwnLanguage(n); ok {
			return language
		}
	}
	return ""
}

// description finds the properties of one item (HTML, section 5.2.5).
type description struct {
	*extractor
	subject    rdf.Term
	vocabulary string
	seen       map[*html.Node]bool // nil unless itemref can lead to an element twice
}

func (d *description) children(n *html.Node, language string) {
	for child := n.FirstChild; child != nil && d.page.Spend(8); child = child.NextSibling {
		if page.IsContent(child) {
			d.element(child, language)
		}
	}
}

func (d *description) element(n *html.Node, language string) {
	if d.seen[n] || !d.page.Visit(n) {
		return
	}
	if d.seen != nil {
		d.seen[n] = true
	}
	if own, ok := page.OwnLanguage(n); ok {
		language = own
	}
	names, _ := page.Attr(n, "itemprop")
	reverseNames, _ := page.Attr(n, "itemprop-reverse")
	scope := page.Has(n, "itemscope")
	if page.Trim(names) != "" || page.Trim(reverseNames) != "" {
		var value rdf.Term
		if scope {
			value = d.enqueue(n, d.vocabulary)
		} else {
			value = d.value(n, language)
		}
		d.state(names, reverseNames, value)
	}
	if !scope {
		d.children(n, language)
	}
}

func (d *description) state(names, reverseNames string, value rdf.Term) {
	for name := range page.Tokens(names) {
		predicate := d.predicate(name)
		d.page.Emit(d.subject, predicate, value)
		for _, implied := range d.registry.implied(predicate.Value()) {
			if implied != rdf.RDFType || value.Kind() != rdf.KindLiteral { // text is no class
				d.page.Emit(d.subject, rdf.IRI(implied), value)
			}
		}
	}
	if value.Kind() != rdf.KindLiteral {
		for name := range page.Tokens(reverseNames) {
			d.page.Emit(value, d.predicate(name), d.subject)
		}
	}
}

func (d *description) predicate(name string) rdf.Term {
	switch {
	case rdf.IsAbsolute(name) || d.page.Err() != nil:
		return rdf.IRI(name)
	case d.vocabulary == "":
		return rdf.IRI(d.page.Base + "#" + strings.ReplaceAll(name, "#", "%23"))
	}
	return rdf.IRI(d.vocabulary + strings.ReplaceAll(name, "#", "%23"))
}
