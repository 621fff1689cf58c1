// Package updates is the update log of a publisher: what changed and when, as a tree of years,
// months, days, hours, minutes and seconds in Triplify's update vocabulary.
package updates

import (
	"context"
	"time"

	"github.com/triplify/triplify/mapping"
	"github.com/triplify/triplify/rdf"
)

// Source holds the changes of a log. A [mapping.Mapping] with an update query is one.
type Source interface {
	// ChangePeriods returns, in order, the start of each period within [from, to) that holds a
	// change. The calendar gives the start and end of the period around a time.
	ChangePeriods(ctx context.Context, from, to time.Time, calendar func(time.Time) (start, end time.Time)) ([]time.Time, error)
	// Changes returns the changes within [from, to), oldest first.
	Changes(ctx context.Context, from, to time.Time) ([]mapping.Change, error)
	// Activity returns the latest changes within [from, to), newest first, and how many each period
	// of the calendar holds. With a nil calendar it counts nothing.
	Activity(ctx context.Context, from, to time.Time, calendar func(time.Time) (start, end time.Time), latest int) (mapping.Activity, error)
}

// Log is the tree over a Source.
type Log struct {
	base   string
	source Source
}

// NewLog returns the log whose collections are named below a base IRI, which ends in a slash.
func NewLog(base string, source Source) *Log { return &Log{base, source} }

// Children returns, in order, the parts of a Period that hold a change. A Second has none.
func (l *Log) Children(ctx context.Context, p Period) ([]Period, error) {
	if p.level == Second {
		return nil, nil
	}
	starts, err := l.source.ChangePeriods(ctx, p.Start(), p.End(), (p.level + 1).around)
	children := make([]Period, len(starts))
	for i, start := range starts {
		children[i] = At(p.level+1, start)
	}
	return children, err
}

// Activity returns the latest changes of a Period, and counts them by the periods of a lower
// level. The level Root counts nothing.
func (l *Log) Activity(ctx context.Context, p Period, by Level, latest int) (mapping.Activity, error) {
	var calendar func(time.Time) (start, end time.Time)
	if by != Root {
		calendar = by.around
	}
	return l.source.Activity(ctx, p.Start(), p.End(), calendar, latest)
}

// Changes returns the changes of a Period, oldest first. It holds them all in memory.
func (l *Log) Changes(ctx context.Context, p Period) ([]mapping.Change, error) {
	return l.source.Changes(ctx, p.Start(), p.End())
}

// Describe emits the collections within a Period or, for a Second, its updates. Only the children
// are typed as collections, since crawlers descend into whatever has that type.
func (l *Log) Describe(ctx context.Context, p Period, emit mapping.EmitFunc) error {
	out := &statements{emit: emit}
	if p.level == Second {
		changes, err := l.Changes(ctx, p)
		if err != nil {
			return err
		}
		for _, c := range changes {
			l.describeChange(out, c)
		}
		return out.err
	}

	children, err := l.Children(ctx, p)
	if err != nil {
		return err
	}
	names := make([]rdf.Term, len(children))
	for i, child := range children {
		names[i] = l.name(child)
		out.addType(names[i], UpdateCollection)
	}
	parent := l.name(p)
	for _, name := range names {
		out.add(parent, HasPart, name)
	}
	return out.err
}

func (l *Log) name(p Period) rdf.Term { return rdf.TrustedIRI(l.base + p.Path()) }

func (l *Log) describeChange(out *statements, c mapping.Change) {
	subject := rdf.TrustedIRI(l.base + At(Second, c.At).Path() + "#" + c.Name)
	out.addType(subject, Update)
	if c.Deleted {
		out.addType(subject, Deletion)
	}
	out.add(subject, UpdatedResource, c.Resource)
	dated := false // by a column of the update query
	for _, q := range c.Details {
		dated = dated || q.Predicate.Value() == UpdatedAt
		out.add(subject, q.Predicate.Value(), q.Object)
	}
	if !dated {
		out.add(subject, UpdatedAt, c.Time)
	}
}
