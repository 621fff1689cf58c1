package mapping

import (
	"context"
	"slices"
	"strings"

	"github.com/triplify/triplify/internal/database"
)

// Label is what a link needs to know of its target.
type Label struct {
	Text    string // empty if there is none
	Missing bool   // nothing is published under the IRI, or it is hidden
}

// Labels finds the labels of the IRIs that lie in a class, or that name documents. It takes one
// round trip, with a query or two for each class and each 1,024 of its IRIs.
//
// A label is a value that [Mapping.Lookup] would give, of the property that rank puts highest
// among those of the class. The rank 0 is no label.
func (m *Mapping) Labels(ctx context.Context, iris []string, rank func(predicate string) int) (map[string]Label, error) {
	r, err := m.renderer(ctx, nil)
	if err != nil {
		return nil, err
	}
	labels := make(map[string]Label, len(iris))
	owned := make(map[Key][]string, len(iris))
	ids := map[string][]string{}
	for _, iri := range iris {
		if _, seen := labels[iri]; seen {
			continue
		}
		owners := r.owners(iri)
		labels[iri] = Label{Missing: r.needsOwner(iri, owners) && !m.IsPattern(iri[len(m.base):])}
		for _, key := range owners {
			if owned[key] = append(owned[key], iri); len(owned[key]) == 1 {
				ids[key.Class] = append(ids[key.Class], key.ID)
			}
		}
	}
	texts, err := r.readLabels(ctx, ids, rank)
	for key, text := range texts {
		for _, iri := range owned[key] {
			label := Label{Text: labels[iri].Text}
			if subject, name := m.names(key); label.Text == "" && (iri == subject.Value() || iri == name.Value()) {
				label.Text = text
			}
			labels[iri] = label
		}
	}
	return labels, err
}

// needsOwner reports whether an IRI is sure not to resolve unless one of its owners exists. It has
// none in a class that columns link to and no query publishes.
func (r *renderer) needsOwner(iri string, owners []Key) bool {
	if owners != nil {
		// A path also resolves if a subject with a fragment lies there.
		return strings.Contains(iri, "#") || !slices.ContainsFunc(r.classes, func(c *class) bool { return c.mints[owners[0].Class] })
	}
	key, ok := r.KeyOf(iri)
	if !ok {
		return false
	}
	linked := slices.ContainsFunc(r.plan.queries, func(q *boundQuery) bool {
		return slices.ContainsFunc(q.fields, func(f field) bool { return f.property != nil && f.class == key.Class })
	})
	return linked && !r.minted(key.Class)
}

// labelRead is one Select for labels.
type labelRead struct {
	class   *class
	decides bool      // it is of the first query
	label   *property // of its second column, if it has one
}

// readLabels returns a text, perhaps empty, for each of the documents that exists.
func (r *renderer) readLabels(ctx context.Context, ids map[string][]string, rank func(string) int) (map[Key]string, error) {
	var selects []database.Select
	var reads []labelRead
	for _, c := range r.classes {
		for chunk := range slices.Chunk(ids[c.name], maxIDs) {
			s, read := r.selectIDs(c, database.Is(0, chunk...)), labelRead{class: c, decides: true}
			if q, f := r.labelField(c, rank); q != nil {
				if q.Query != s.From {
					selects, reads = append(selects, s), append(reads, read)
					s.From, read.decides = q.Query, false
				}
				s.Columns, read.label = []int{0, f.column}, f.property
			}
			selects, reads = append(selects, s), append(reads, read)
		}
	}
	existing, texts := map[Key]string{}, map[Key]string{}
	err := r.reader.Read(ctx, selects, func(i int, row []database.Value) error {
		key := Key{reads[i].class.name, row[0].Text}
		if reads[i].decides {
			existing[key] = ""
		}
		if reads[i].label != nil && texts[key] == "" {
			label, _ := r.object(reads[i].label, row[1])
			texts[key] = label.Value()
		}
		return nil
	})
	for key := range existing {
		existing[key] = texts[key]
	}
	return existing, err
}

// labelField returns the column that best names the resources of a class, or a nil query.
func (r *renderer) labelField(c *class, rank func(string) int) (best *boundQuery, label field) {
	highest := 0
	for _, q := range c.own {
		b := r.plan.of(q)
		for _, f := range b.fields {
			if f.property == nil || f.link != linkNone || b.Columns[f.column].Kind == database.Array {
				continue
			}
			if n := rank(f.predicate.Value()); n > highest {
				best, label, highest = b, f, n
			}
		}
	}
	return best, label
}
