package rdftest

import (
	"hash/maphash"
	"maps"
	"slices"
	"strings"

	"github.com/triplify/triplify/rdf"
)

// isomorphic reports whether a and b are the same set of statements once blank nodes are renamed.
// Language tags match in any letter case.
func isomorphic(a, b []rdf.Quad) bool {
	m := matcher{a: newDataset(a), b: newDataset(b), seed: maphash.MakeSeed()}
	return len(m.a) == len(m.b) && m.match(m.a.blanks(), m.b.blanks())
}

// statement is a quad whose terms can be ranged over.
type statement [4]rdf.Term

type dataset map[statement]bool

// colours tell blank nodes apart: only nodes of one colour can correspond.
type colours map[rdf.Term]uint64

func newDataset(quads []rdf.Quad) dataset {
	d := dataset{}
	for _, q := range quads {
		if language := q.Object.Language(); language != "" {
			q.Object = rdf.LangText(q.Object.Value(), strings.ToLower(language))
		}
		d[statement{q.Subject, q.Predicate, q.Object, q.Graph}] = true
	}
	return d
}

func (d dataset) blanks() colours {
	c := colours{}
	for s := range d {
		for _, t := range s {
			if t.Kind() == rdf.KindBlank {
				c[t] = 0
			}
		}
	}
	return c
}

func (c colours) classes() map[uint64][]rdf.Term {
	classes := map[uint64][]rdf.Term{}
	for node, colour := range c {
		classes[colour] = append(classes[colour], node)
	}
	return classes
}

type matcher struct {
	a, b dataset
	seed maphash.Seed
}

// match refines both colourings until they are stable. Where nodes still look alike, it pairs one
// of them with each candidate in turn.
func (m matcher) match(a, b colours) bool {
	for before := -1; before != len(a.classes()); {
		before = len(a.classes())
		a, b = m.refine(m.a, a), m.refine(m.b, b)
	}
	inA, inB := a.classes(), b.classes()
	if !maps.EqualFunc(inA, inB, func(x, y []rdf.Term) bool { return len(x) == len(y) }) {
		return false
	}
	if m.verify(inA, inB) {
		return true
	}
	for colour, nodes := range inA {
		if len(nodes) > 1 {
			return slices.ContainsFunc(inB[colour], func(candidate rdf.Term) bool {
				a, b := maps.Clone(a), maps.Clone(b)
				a[nodes[0]], b[candidate] = colour+1, colour+1
				return m.match(a, b)
			})
		}
	}
	return false
}

// refine colours each node by its old colour and the statements it is in.
func (m matcher) refine(d dataset, old colours) colours {
	refined := maps.Clone(old)
	for s := range d {
		var view struct {
			ground   statement
			colours  [4]uint64
			position int
		}
		for i, t := range s {
			if view.colours[i] = old[t]; t.Kind() != rdf.KindBlank {
				view.ground[i] = t
			}
		}
		for i, t := range s {
			if view.position = i; t.Kind() == rdf.KindBlank {
				refined[t] += maphash.Comparable(m.seed, view)
			}
		}
	}
	return refined
}

// verify reports whether pairing the nodes of each class in order turns a into b.
func (m matcher) verify(inA, inB map[uint64][]rdf.Term) bool {
	renamed := map[rdf.Term]rdf.Term{}
	for colour, nodes := range inA {
		for i, node := range nodes {
			renamed[node] = inB[colour][i]
		}
	}
	for s := range m.a {
		for i, t := range s {
			if t.Kind() == rdf.KindBlank {
				s[i] = renamed[t]
			}
		}
		if !m.b[s] {
			return false
		}
	}
	return true
}
