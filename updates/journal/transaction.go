package journal

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/triplify/triplify/internal/database/state"
	"github.com/triplify/triplify/internal/description"
	"github.com/triplify/triplify/rdf"
)

// Counts says how many entries were recorded.
type Counts struct{ Updated, Deleted int }

// transaction is a batch in the making.
type transaction struct {
	tx                                                       *sql.Tx
	find, findResource, insert, insertGroup, remove, retally *sql.Stmt
	unsent                                                   []any // the columns of entries that wait for a whole group

	remote bool
	now    func() time.Time
	head   batch
	hasher hasher
	body   []byte
	counts Counts
	shifts map[int]int64 // what to add to the tally of a bucket
}

// On a server, entries are inserted in groups, since each statement is a round trip.
const (
	groupSize  = 16
	entryWidth = 8
	largeEntry = 64 << 10 // bytes, of a body that is not copied for a group
)

func (t *transaction) prepare(ctx context.Context, db *state.DB, tx *sql.Tx) (err error) {
	t.tx = tx
	for statement, text := range map[**sql.Stmt]string{
		&t.find:         "SELECT seq, digest, tally FROM entries WHERE name = $1",
		&t.insert:       db.Insert("entries", 1, entryWidth),
		&t.insertGroup:  db.Insert("entries", groupSize, entryWidth),
		&t.remove:       "DELETE FROM entries WHERE seq = $1", // with RETURNING, SQLite would copy each page that it touches
		&t.findResource: "SELECT resource FROM entries WHERE seq = $1",
		&t.retally:      "UPDATE entries SET tally = $1 WHERE seq = $2",
	} {
		if *statement, err = tx.PrepareContext(ctx, text); err != nil {
			return err
		}
	}
	return nil
}

// The statements below take no context, which would cost a goroutine for each. The transaction has
// one, and they fail once that ends.

// flush inserts the entries that wait.
func (t *transaction) flush() error {
	statement, width := t.insert, entryWidth
	if len(t.unsent) == groupSize*entryWidth {
		statement, width = t.insertGroup, len(t.unsent)
	}
	for columns := range slices.Chunk(t.unsent, width) {
		if _, err := statement.Exec(columns...); err != nil {
			return err
		}
	}
	t.unsent = t.unsent[:0]
	return nil
}

func (t *transaction) lookUp(name string) (r record, err error) {
	if err := t.flush(); err != nil {
		return r, err
	}
	if err = t.find.QueryRow(name).Scan(&r.seq, &r.digest, &r.tally); errors.Is(err, sql.ErrNoRows) {
		err = nil
	}
	return r, err
}

// observation is a document as the database has it.
type observation struct {
	name    string
	records []byte // none if it is not published
	details []byte // the records of what the update query says about the change
	// repeats is set if the records are all that a dump gives, and not each statement once.
	repeats bool
}

// observe adds an entry in the place of the old one if the document has changed.
func (t *transaction) observe(o observation, old record) error {
	t.body = description.Append(t.body[:0], o.records)
	found := t.hasher.document(o.name, o.records, t.body)
	if found == old.fingerprint || found.digest == old.digest && !o.repeats {
		return nil
	}
	t.shifts[bucketOf(o.name)] += found.tally - old.tally
	if found.digest == old.digest {
		_, err := t.retally.Exec(found.tally, old.seq)
		return err
	}
	return t.replace(old.seq, o, found)
}

// replace adds the entry for a document whose description is t.body, and removes the one with a number.
func (t *transaction) replace(old int64, o observation, found fingerprint) error {
	if (t.counts.Updated+t.counts.Deleted)%chunkEntries == 0 {
		t.head.at = max(t.head.at+1, t.now().UnixMilli()) // whatever the clock does
	}
	var body []byte
	var resource string
	if found.digest == 0 {
		t.counts.Deleted++
		if err := t.findResource.QueryRow(old).Scan(&resource); err != nil {
			return err
		}
	} else {
		t.counts.Updated++
		body, resource = t.body, subjectOf(o.name, t.body)
	}
	if old != 0 {
		if _, err := t.remove.Exec(old); err != nil {
			return err
		}
	}
	t.head.last++
	wait := t.remote && len(body) < largeEntry && len(t.unsent) < (groupSize-1)*entryWidth
	if wait {
		o.name, o.details, body = strings.Clone(o.name), bytes.Clone(o.details), bytes.Clone(body)
	}
	t.unsent = append(t.unsent, t.head.last, t.head.at, o.name, resource, found.digest, found.tally, o.details, body)
	if wait {
		return nil
	}
	return t.flush()
}

// subjectOf returns the one subject of a document, or "" if that is its name.
func subjectOf(name string, body []byte) (subject string) {
	for first := range description.Records(body) {
		_ = description.Read(string(first), rdf.TrustedIRI(name), rdf.Term{}, func(q rdf.Quad) error { // it was just written
			subject = q.Subject.Value()
			return nil
		})
		break
	}
	if subject == name {
		return ""
	}
	return subject
}
