package mapping

import (
	"context"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/triplify/triplify/internal/database"
	"github.com/triplify/triplify/rdf"
)

// Limits on listings.
const (
	MaxPageSize     = 100_000
	defaultPageSize = 100
	maxFilters      = 16
)

// Listing is a request for the root or for a class.
type Listing struct {
	class  *class // nil for the root
	params url.Values
	start  int
	size   int // 0 for all
}

// Listing reads a request for the root or a class, with its t-results, t-start, t-order and
// filters. It returns nil if the path is neither.
func (m *Mapping) Listing(path string, params url.Values) (*Listing, error) {
	key, ok := splitPath(path)
	l := &Listing{class: m.byName[key.Class], params: params}
	if path != "" && (!ok || key.ID != "" || l.class == nil) {
		return nil, nil
	}
	var err error
	if l.start, err = wholeNumber(params, "t-start", 0, 1<<31-1); err != nil {
		return nil, err
	}
	if l.size, err = wholeNumber(params, "t-results", 1, MaxPageSize); err != nil {
		return nil, err
	}
	if l.size == 0 && params.Get("t-start")+params.Get("t-after") != "" {
		l.size = defaultPageSize
	}
	if m.detail(l) < detailTypes {
		l.size = 0
	}
	return l, nil
}

func wholeNumber(params url.Values, name string, lowest, highest int) (int, error) {
	text := params.Get(name)
	n, err := strconv.Atoi(text)
	if text != "" && (err != nil || n < lowest || n > highest) {
		return 0, RequestError(fmt.Sprintf("%s must be a whole number from %d to %d", name, lowest, highest))
	}
	return n, nil
}

// IsRoot reports whether l is for the root.
func (l *Listing) IsRoot() bool { return l.class == nil }

// IsPaged reports whether l asks for one page, which [Mapping.Page] gives.
func (l *Listing) IsPaged() bool { return l.size > 0 }

// detail is how much a listing shows.
type detail int

const (
	detailNothing detail = iota
	detailClasses
	detailTypes
	detailFull
)

func (m *Mapping) detail(l *Listing) detail {
	if l.IsRoot() {
		return [...]detail{detailFull, detailTypes, detailClasses, detailNothing}[m.settings.Depth]
	}
	return [...]detail{detailFull, detailFull, detailTypes, detailNothing}[m.settings.Depth]
}

func (m *Mapping) classesOf(l *Listing) []*class {
	if l.IsRoot() {
		return m.classes
	}
	return []*class{l.class}
}

var (
	owlClass   = rdf.TrustedIRI(builtIn["owl"] + "Class")
	rdfsMember = rdf.TrustedIRI(rdf.RDFS + "member")
)

// List emits a whole listing from one snapshot, in the detail that LinkedDataDepth allows.
func (m *Mapping) List(ctx context.Context, l *Listing, emit EmitFunc) error {
	shown := m.detail(l)
	if shown == detailNothing {
		return nil
	}
	return m.inSnapshot(ctx, emit, func(r *renderer) error {
		for _, c := range m.classesOf(l) {
			if err := r.listClass(ctx, l, c, shown); err != nil {
				return err
			}
		}
		return nil
	})
}

func (r *renderer) listClass(ctx context.Context, l *Listing, c *class, shown detail) error {
	if shown == detailClasses {
		return r.emit(rdf.Quad{Subject: c.iri(), Predicate: rdfType, Object: owlClass})
	}
	w, err := r.newWalk(l, c)
	switch {
	case err != nil:
		return err
	case w.ordered:
		w.listed = newIDSet(r.maxIDsInMemory)
		for {
			keys, err := w.take(ctx, MaxPageSize)
			if err != nil || len(keys) == 0 {
				return err
			}
			if err := r.listKeys(ctx, keys, shown); err != nil {
				return err
			}
		}
	case shown == detailFull:
		return r.streamClass(ctx, c, w.where)
	}
	last := ""
	return r.rows(ctx, r.selectIDs(c, w.where...), func(row []database.Value) error {
		if !r.hasID(w.query, row) || row[0].Text == last {
			return nil
		}
		last = row[0].Text
		return r.mention(c, last)
	})
}

func (r *renderer) listKeys(ctx context.Context, keys []Key, shown detail) error {
	if shown == detailFull {
		return r.describe(ctx, keys)
	}
	for _, key := range keys {
		if err := r.mention(r.byName[key.Class], key.ID); err != nil {
			return err
		}
	}
	return nil
}

// mention states the types of a resource or, with noType, that its class has it as a member.
func (r *renderer) mention(c *class, id string) error {
	subject := r.subject(c.prefix, id)
	if len(c.types) == 0 {
		return r.emit(rdf.Quad{Subject: c.iri(), Predicate: rdfsMember, Object: subject})
	}
	return r.types(c.types, subject, rdf.Term{})
}

func (c *class) iri() rdf.Term { return rdf.TrustedIRI(strings.TrimSuffix(c.prefix, "/")) }
