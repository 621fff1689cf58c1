package mapping

import (
	"context"
	"slices"

	"github.com/triplify/triplify/rdf"
)

// Outline is the shape of what a Mapping publishes, without any of its rows.
type Outline struct {
	Classes []ClassOutline
	// Properties holds the columns of all queries, with those of patterns, the log and the metadata.
	Properties []Column
	// Open reports that rows name further terms: predicates by t:unc, or classes by rdf:type.
	Open bool
}

// ClassOutline is the shape of a class.
type ClassOutline struct {
	Name    string
	IRI     string // of its listing
	Types   []rdf.Term
	ID      string // the name of the id column
	Columns []Column
}

// Column is a published column.
type Column struct {
	Name      string // as a filter or t-order takes it
	Predicate rdf.Term
	Datatype  rdf.Term // if the column names one
	Link      bool
	Class     string // that it links to, if any

	Filterable, Sortable bool
}

// Class returns the name of the class that l lists, which must not be the root.
func (l *Listing) Class() string { return l.class.name }

// Outline returns the shape of m.
func (m *Mapping) Outline(ctx context.Context) (*Outline, error) {
	p, err := m.bound(ctx)
	if err != nil {
		return nil, err
	}
	o := &Outline{}
	for _, c := range m.classes {
		class := ClassOutline{Name: c.name, IRI: c.iri().Value(), Types: c.types, ID: p.of(c.own[0]).Columns[0].Name}
		for i, q := range c.own {
			for _, column := range p.of(q).columns() {
				column.Sortable = column.Sortable && i == 0
				if !slices.ContainsFunc(class.Columns, func(c Column) bool { return c.Name == column.Name }) {
					class.Columns = append(class.Columns, column)
				}
			}
		}
		o.Classes = append(o.Classes, class)
	}
	for _, q := range p.queries {
		o.Properties = append(o.Properties, q.columns()...)
		o.Open = o.Open || slices.ContainsFunc(q.fields, func(f field) bool { return f.property == nil || f.predicate == rdfType })
	}
	for _, q := range m.about {
		o.Properties = append(o.Properties, Column{Predicate: q.Predicate, Link: q.Object.Kind() == rdf.KindIRI})
	}
	return o, nil
}

func (q *boundQuery) columns() (columns []Column) {
	for _, f := range q.fields {
		if f.property != nil {
			c := column{q, f.column, f.property}
			columns = append(columns, Column{
				Name: f.name, Predicate: f.predicate, Datatype: f.datatype,
				Link: f.link != linkNone, Class: f.class, Filterable: c.filterable(), Sortable: c.sortable(),
			})
		}
	}
	return columns
}
