package mirror

import (
	"slices"

	"github.com/triplify/triplify/internal/database/state"
)

// groupSize is how many new documents one statement inserts. SQLite copies a few pages for
// each statement.
const groupSize = 256

// documentWriter changes the documents of an endpoint within a transaction.
type documentWriter struct {
	endpoint, revision int64
	added, replaced    int64

	insert, insertGroup, replace, doom, spare func(args ...any) int64
	args                                      []any
}

func newDocumentWriter(run *script, db *state.DB, endpoint int64) *documentWriter {
	return &documentWriter{
		endpoint:    endpoint,
		revision:    run.number("SELECT revision FROM endpoints WHERE id = $1", endpoint),
		insert:      run.prepare(db.InsertNew("documents", 1, 4)),
		insertGroup: run.prepare(db.InsertNew("documents", groupSize, 4)),
		replace:     run.prepare("UPDATE documents SET revision = $1, body = $4 WHERE endpoint = $2 AND name = $3 AND body <> $4"),
		doom:        run.prepare("INSERT INTO doomed SELECT endpoint, name FROM documents WHERE endpoint = $1 AND name = $2 ON CONFLICT DO NOTHING"),
		spare:       run.prepare("DELETE FROM doomed WHERE endpoint = $1 AND name = $2"),
	}
}

// write applies some documents in order. In a first copy all are new, and go in at once.
func (w *documentWriter) write(group []document, bodies []byte) {
	if len(group) == groupSize && !slices.ContainsFunc(group, document.deleted) {
		w.args = w.args[:0]
		for i, d := range group {
			w.args = append(w.args, w.revision+int64(i+1), w.endpoint, d.name, bodies[d.start:d.end])
		}
		inserted := w.insertGroup(w.args...)
		if inserted > 0 {
			w.revision, w.added = w.revision+groupSize, w.added+inserted
		}
		if inserted == groupSize {
			return
		}
	}
	for _, d := range group {
		switch body := bodies[d.start:d.end]; {
		case d.deleted():
			w.doom(w.endpoint, d.name)
		case w.insert(w.revision+1, w.endpoint, d.name, body) > 0:
			w.revision, w.added = w.revision+1, w.added+1
		default:
			changed := w.replace(w.revision+1, w.endpoint, d.name, body)
			w.revision, w.replaced = w.revision+changed, w.replaced+changed
			w.spare(w.endpoint, d.name)
		}
	}
}
