package mirror

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/triplify/triplify/internal/description"
)

const (
	batchBytes = 4 << 20
	batchAge   = 2 * time.Second
	// progressInterval is how often a long run says how far it has got.
	progressInterval = 10 * time.Second
	// A copy of at most smallCopy documents may lose any number of them in a run.
	smallCopy = 100
)

// intake writes what a pass receives to the copy, in batches, while the pass reads on. Each batch is
// committed together with the source as it was at its end.
type intake struct {
	source
	target *copies
	notice func(string)
	meter  *meter

	filling, spare *batch
	committed      chan error // nil if no commit is under way
	failure        error      // of a commit, after which no later one may move the position
	received       int64
	noticed        time.Time

	updated, deleted, size int64 // not to be read during a commit
}

type batch struct {
	begun           time.Time
	bytes           int
	bodies          []byte
	documents       []document
	queued, visited []string
}

type document struct {
	name       string
	start, end int // in bodies
}

func (d document) deleted() bool { return d.start == d.end }

func newIntake(target *copies, s source, notice func(string)) *intake {
	return &intake{source: s, target: target, notice: notice, filling: &batch{}, spare: &batch{}, noticed: time.Now()}
}

// begin starts a fresh copy, at whose end the documents that have not arrived again are deleted.
func (in *intake) begin(ctx context.Context, method Method, position string) error {
	if err := in.wait(); err != nil {
		return err
	}
	in.method, in.position, in.copying = method, position, true
	in.failure = in.target.script(ctx, func(run *script) {
		doomAll(run, in.id)
		in.save(run)
	})
	return in.failure
}

// put replaces a document by one with some records, or deletes it if there are none.
func (in *intake) put(ctx context.Context, name string, records []byte) error {
	b := in.filling
	start := len(b.bodies)
	b.bodies = description.Append(b.bodies, records)
	b.documents = append(b.documents, document{strings.Clone(name), start, len(b.bodies)})
	in.received++
	return in.grown(ctx, len(name)+len(records))
}

// enqueue adds an IRI to the crawl, unless that has had it.
func (in *intake) enqueue(ctx context.Context, iri string) error {
	in.filling.queued = append(in.filling.queued, strings.Clone(iri))
	return in.grown(ctx, len(iri))
}

func (in *intake) markVisited(iris ...string) {
	in.filling.visited = append(in.filling.visited, iris...)
}

func (in *intake) grown(ctx context.Context, bytes int) error {
	b := in.filling
	if b.bytes == 0 {
		b.begun = time.Now()
	}
	if b.bytes += bytes; b.bytes < batchBytes && time.Since(b.begun) < batchAge {
		return nil
	}
	return in.flush(ctx)
}

// flush starts the commit of the batch, once the one before it is done.
func (in *intake) flush(ctx context.Context) error {
	if err := in.wait(); err != nil {
		return err
	}
	if time.Since(in.noticed) > progressInterval {
		in.noticed = time.Now()
		in.notice(fmt.Sprintf("%d documents received so far", in.received))
	}
	full, s, committed := in.filling, in.source, make(chan error, 1)
	*in.spare = batch{bodies: in.spare.bodies[:0], documents: in.spare.documents[:0]}
	in.filling, in.spare, in.committed = in.spare, full, committed
	go func() { committed <- in.commit(context.WithoutCancel(ctx), full, &s) }()
	return nil
}

func (in *intake) wait() error {
	if in.committed != nil {
		in.failure, in.committed = <-in.committed, nil
	}
	return in.failure
}

// drain returns once the state has all that was put.
func (in *intake) drain(ctx context.Context) error {
	if err := in.flush(ctx); err != nil {
		return err
	}
	return in.wait()
}

func (in *intake) commit(ctx context.Context, b *batch, s *source) error {
	return in.target.script(ctx, func(run *script) {
		w := newDocumentWriter(run, in.target.db, s.id)
		for group := range slices.Chunk(b.documents, groupSize) {
			w.write(group, b.bodies)
		}
		queue := run.prepare("INSERT INTO visits VALUES ($1, $2, FALSE) ON CONFLICT DO NOTHING")
		for _, iri := range b.queued {
			queue(s.id, iri)
		}
		visit := run.prepare("UPDATE visits SET done = TRUE WHERE " + in.target.db.BesideLong("endpoint") + " = $1 AND name = $2")
		for _, iri := range b.visited {
			visit(s.id, iri)
		}
		in.meter.charge(run, s.id, b.bytes)
		s.save(run)
		in.size = run.number("UPDATE endpoints SET revision = $2, size = size + $3 WHERE id = $1 RETURNING size", s.id, w.revision, w.added)
		in.updated += w.added + w.replaced
	})
}

// holds reports whether the copy has a document.
func (in *intake) holds(ctx context.Context, name string) (bool, error) {
	names, err := in.target.names(ctx, "SELECT name FROM documents WHERE endpoint = $1 AND name = $2", in.id, name)
	return len(names) > 0, err
}

// settle ends a run that has succeeded, by deleting what it has doomed.
func (in *intake) settle(ctx context.Context, allowMassDeletion bool) error {
	return in.target.script(ctx, func(run *script) {
		doomed := run.number("SELECT count(*) FROM doomed WHERE endpoint = $1", in.id)
		before := run.number("SELECT coalesce(settled, 0) FROM endpoints WHERE id = $1", in.id)
		if run.err == nil && !allowMassDeletion {
			run.err = checkDeletion(doomed, before)
		}
		run.exec("DELETE FROM visits WHERE endpoint = $1", in.id)
		in.deleted = deleteDoomed(run, in.id)
		in.size -= in.deleted
	})
}

func checkDeletion(deleted, of int64) error {
	if of > smallCopy && 2*deleted > of {
		return fmt.Errorf("%d of %d documents would be deleted, and none was: %w", deleted, of, ErrMassDeletion)
	}
	return nil
}
