package mapping

import (
	"bytes"
	"context"

	"github.com/triplify/triplify/internal/database"
	"github.com/triplify/triplify/internal/spill"
	"github.com/triplify/triplify/rdf"
)

// Dump emits the licence and metadata and then every document, from one snapshot of the database
// and in bounded memory. The statements of a document need not be adjacent, and may repeat.
func (m *Mapping) Dump(ctx context.Context, emit EmitFunc) error {
	return m.inSnapshot(ctx, emit, func(r *renderer) error {
		if err := m.About(emit); err != nil {
			return err
		}
		for _, c := range m.classes {
			if err := r.streamClass(ctx, c, nil); err != nil {
				return err
			}
		}
		return nil
	})
}

// About emits the licence and metadata, as the document that the base names.
func (m *Mapping) About(emit EmitFunc) error {
	for _, q := range m.about {
		if err := emit(q); err != nil {
			return err
		}
	}
	return nil
}

// streamClass emits the documents of a class whose ids, in column 0, pass some conditions.
func (r *renderer) streamClass(ctx context.Context, c *class, where []database.Condition) error {
	read := func(q *query, each rowFunc) error {
		return r.rows(ctx, database.Select{From: r.plan.of(q).Query, Where: where}, each)
	}
	return r.stream(ctx, c.own, read, c.types, func(id string) (subject, graph rdf.Term) { return r.document(c, id) })
}

type progressKey struct{}

// WithProgress returns a context under which dumps, listings and patterns call progress as rows
// arrive, on the goroutine that emits. They may read for long without a statement to emit.
func WithProgress(ctx context.Context, progress func()) context.Context {
	return context.WithValue(ctx, progressKey{}, progress)
}

// progressRows are read between two reports of progress.
const progressRows = 256

type rowFunc = func([]database.Value) error

// rows streams the rows of a Select.
func (r *renderer) rows(ctx context.Context, s database.Select, each rowFunc) error {
	progress, _ := ctx.Value(progressKey{}).(func())
	if progress == nil {
		return r.reader.Stream(ctx, s, each)
	}
	count := 0
	return r.reader.Stream(ctx, s, func(row []database.Value) error {
		if count++; count%progressRows == 0 {
			progress()
		}
		return each(row)
	})
}

// spillBudget is the memory for rows that wait to learn whether their id exists.
const spillBudget = 8 << 20

// stream emits the rows of the first query, and the rows of the others that have one of its ids.
//
// The ids are kept in memory. Any that do not fit go to a sorter, as do the later rows whose id is
// not in memory; there each such row finds itself right after its id, if that exists.
func (r *renderer) stream(ctx context.Context, queries []*query, read func(*query, rowFunc) error, types []rdf.Term,
	name func(id string) (subject, graph rdf.Term),
) error {
	if err := r.learnZeros(ctx, r.plan.linked...); err != nil {
		return err
	}
	var (
		ids            = newIDSet(r.maxIDsInMemory)
		overflow       *spill.Sorter
		last           string
		subject, graph rdf.Term
		exists         bool
		record         []byte
	)
	defer func() {
		if overflow != nil {
			_ = overflow.Close() // the statements do not depend on removing its file
		}
	}()

	first := r.plan.of(queries[0])
	err := read(queries[0], func(row []database.Value) error {
		if !r.hasID(first, row) {
			return nil
		}
		if id := row[0].Text; id != last {
			last = id
			subject, graph = name(id)
			if len(queries) > 1 && !ids.add(id) {
				if overflow == nil {
					overflow = spill.New(spillBudget)
				}
				if err := overflow.Add([]byte(id), nil); err != nil {
					return err
				}
			}
			if err := r.types(types, subject, graph); err != nil {
				return err
			}
		}
		return r.row(ctx, first, subject, graph, row)
	})

	for i := 1; i < len(queries) && err == nil; i++ {
		q := r.plan.of(queries[i])
		last = ""
		err = read(queries[i], func(row []database.Value) error {
			if !r.hasID(q, row) {
				return nil
			}
			if id := row[0].Text; id != last {
				if last, exists = id, ids.has(id); exists {
					subject, graph = name(id)
				}
			}
			switch {
			case exists:
				return r.row(ctx, q, subject, graph, row)
			case overflow != nil:
				record = appendRow(record[:0], i, row)
				return overflow.Add([]byte(last), record)
			}
			return nil
		})
	}
	if err != nil || overflow == nil {
		return err
	}

	var existing []byte
	var row []database.Value
	return overflow.Each(func(id, record []byte) error {
		if len(record) == 0 {
			existing = append(existing[:0], id...)
			return ctx.Err()
		}
		if !bytes.Equal(id, existing) {
			return nil
		}
		var i int
		i, row = readRow(row[:0], record)
		subject, graph = name(row[0].Text)
		return r.row(ctx, r.plan.of(queries[i]), subject, graph, row)
	})
}
