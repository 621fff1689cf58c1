package mirror

import (
	"bytes"
	"database/sql"
	"slices"
	"strconv"

	"github.com/triplify/triplify/internal/database/state"
)

// groupSize is how many documents one statement deals with. On a server each is a round trip, and
// SQLite copies a few pages for each.
const groupSize = 256

// documentWriter changes the documents of an endpoint within a transaction.
type documentWriter struct {
	run                *script
	endpoint, revision int64
	added, replaced    int64

	insert, insertGroup, replace, doom, spare, spareGroup func(args ...any) int64
	selectGroup                                           string
	args                                                  []any
}

func newDocumentWriter(run *script, db *state.DB, endpoint int64) *documentWriter {
	where := " WHERE " + db.BesideLong("endpoint") + " = "
	inGroup := where + strconv.FormatInt(endpoint, 10) + " AND name IN " + db.Tuple(groupSize)
	return &documentWriter{
		run: run, endpoint: endpoint,
		revision:    run.number("SELECT revision FROM endpoints WHERE id = $1", endpoint),
		insert:      run.prepare(db.InsertNew("documents", 1, 4)),
		insertGroup: run.prepare(db.InsertNew("documents", groupSize, 4)),
		replace:     run.prepare("UPDATE documents SET revision = $1, body = $4 WHERE endpoint = $2 AND name = $3 AND body <> $4"),
		doom:        run.prepare("INSERT INTO doomed SELECT endpoint, name FROM documents WHERE endpoint = $1 AND name = $2 ON CONFLICT DO NOTHING"),
		spare:       run.prepare("DELETE FROM doomed" + where + "$1 AND name = $2"),
		spareGroup:  run.prepare("DELETE FROM doomed" + inGroup),
		selectGroup: "SELECT name, body FROM documents" + inGroup,
	}
}

// write applies some documents in order. In a first copy all are new, and in a later one most are
// unchanged, so a whole group takes one statement or a few.
func (w *documentWriter) write(group []document, bodies []byte) {
	var unchanged map[string]bool
	if len(group) == groupSize && !slices.ContainsFunc(group, document.deleted) {
		if w.addNew(group, bodies) == groupSize {
			return
		}
		unchanged = w.keepUnchanged(group, bodies)
	}
	for _, d := range group {
		switch body := bodies[d.start:d.end]; {
		case unchanged[d.name]:
		case d.deleted():
			w.doom(w.endpoint, d.name)
		case unchanged != nil: // the copy has the whole group, and none of it is doomed
			w.update(d.name, body)
		case w.insert(w.revision+1, w.endpoint, d.name, body) > 0:
			w.revision, w.added = w.revision+1, w.added+1
		default:
			w.update(d.name, body)
			w.spare(w.endpoint, d.name)
		}
	}
}

func (w *documentWriter) update(name string, body []byte) {
	changed := w.replace(w.revision+1, w.endpoint, name, body)
	w.revision, w.replaced = w.revision+changed, w.replaced+changed
}

// addNew inserts those of a whole group that the copy lacks, and returns how many they are.
func (w *documentWriter) addNew(group []document, bodies []byte) int64 {
	w.args = w.args[:0]
	for i, d := range group {
		w.args = append(w.args, w.revision+int64(i+1), w.endpoint, d.name, bodies[d.start:d.end])
	}
	inserted := w.insertGroup(w.args...)
	if inserted > 0 {
		w.revision, w.added = w.revision+groupSize, w.added+inserted
	}
	return inserted
}

// keepUnchanged saves a whole group from deletion, and returns the names whose last version in it is
// the one in the copy.
func (w *documentWriter) keepUnchanged(group []document, bodies []byte) map[string]bool {
	last, unchanged := make(map[string][]byte, groupSize), make(map[string]bool, groupSize)
	w.args = w.args[:0]
	for _, d := range group {
		w.args, last[d.name] = append(w.args, d.name), bodies[d.start:d.end]
	}
	var name string
	var body sql.RawBytes
	if w.spareGroup(w.args...); w.run.err == nil {
		w.run.err = eachRow(w.run.ctx, w.run.tx, []any{&name, &body}, func() error {
			unchanged[name] = bytes.Equal(body, last[name])
			return nil
		}, w.selectGroup, w.args...)
	}
	return unchanged
}
