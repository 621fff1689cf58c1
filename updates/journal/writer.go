package journal

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"strings"
	"time"
)

// ErrDeposed means that another Watcher has taken the journal over. Nothing was recorded.
var ErrDeposed = errors.New("another process has taken over the journal")

// writer is the right to add to a journal, and what its holder knows of it. It is not safe for
// concurrent use.
type writer struct {
	journal *Journal
	now     func() time.Time
	token   string
	salt    string
	head    batch // zero before the first scan
	tallies *tallies
}

// claim returns a writer, and makes the commits of all earlier ones fail.
func (j *Journal) claim(ctx context.Context, now func() time.Time) (*writer, error) {
	w := &writer{journal: j, now: now, token: newToken(), tallies: new(tallies)}
	err := j.db.Update(ctx, func(tx *sql.Tx) error {
		err := tx.QueryRowContext(ctx, "UPDATE journal SET writer = $1, salt = coalesce(nullif(salt, ''), $2) RETURNING salt",
			w.token, newToken()).Scan(&w.salt)
		if err == nil {
			w.head, err = lastBatch(ctx, tx)
		}
		if errors.Is(err, ErrNotReady) {
			return nil
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return w, j.eachRecord(ctx, func(name string, r record) error {
		w.tallies[bucketOf(name)] += r.tally
		return nil
	})
}

func newToken() string { return strings.ToLower(rand.Text()[:16]) }

// record is what is known of a document's entry. It is zero if there is none.
type record struct {
	seq int64
	fingerprint
}

func (j *Journal) eachRecord(ctx context.Context, visit func(name string, r record) error) error {
	rows, err := j.db.QueryContext(ctx, "SELECT name, seq, digest, tally FROM entries")
	if err != nil {
		return err
	}
	defer rows.Close()
	var name string
	var r record
	for columns := []any{&name, &r.seq, &r.digest, &r.tally}; rows.Next(); {
		if err := rows.Scan(columns...); err != nil {
			return err
		}
		if err := visit(name, r); err != nil {
			return err
		}
	}
	return rows.Err()
}

// commit runs change, and records all that it writes as one batch, or nothing.
func (w *writer) commit(ctx context.Context, change func(*transaction) error) (Counts, error) {
	t := &transaction{remote: w.journal.db.Pool() != nil, head: w.head, now: w.now, hasher: hasher{salt: w.salt}, shifts: map[int]int64{}}
	err := w.journal.db.Update(ctx, func(tx *sql.Tx) error {
		// This is the fence. Being a write, it also makes a claim wait until the commit has ended.
		err := tx.QueryRowContext(ctx, "UPDATE journal SET writer = $1 WHERE writer = $1 RETURNING writer", w.token).Scan(new(string))
		if errors.Is(err, sql.ErrNoRows) {
			return ErrDeposed
		} else if err != nil {
			return err
		}
		// A commit that seemed to fail may have succeeded, and then the tallies are out of date.
		if head, err := lastBatch(ctx, tx); err != nil && !errors.Is(err, ErrNotReady) || head != w.head {
			return cmp.Or(err, ErrDeposed)
		}
		if err := t.prepare(ctx, w.journal.db, tx); err != nil {
			return err
		}
		if err := change(t); err != nil || t.head == w.head && w.head.token != "" {
			return err
		}
		if err := t.flush(); err != nil {
			return err
		}
		t.head.token, t.head.at = newToken(), max(t.head.at, w.now().UnixMilli())
		_, err = tx.ExecContext(ctx, "INSERT INTO batches VALUES ($1, $2, $3, $4)", t.head.last, t.head.last-w.head.last, t.head.at, t.head.token)
		return err
	})
	if err != nil {
		return Counts{}, err
	}
	w.head = t.head
	for bucket, shift := range t.shifts {
		w.tallies[bucket] += shift
	}
	return t.counts, nil
}

// expire drops the deletions that are older than Retention, and the batches that nothing valid names.
func (w *writer) expire(ctx context.Context) error {
	var horizon, next int64
	err := w.journal.db.QueryRowContext(ctx, `
		SELECT horizon, coalesce((SELECT last FROM batches WHERE last > horizon AND last < coalesce(
			(SELECT last FROM batches WHERE last > horizon AND at >= $1 ORDER BY last LIMIT 1), $2)
			ORDER BY last DESC LIMIT 1), horizon) FROM journal`,
		w.now().Add(-Retention).UnixMilli(), w.head.last+1).Scan(&horizon, &next)
	if err != nil || next == horizon {
		return err
	}
	_, err = w.commit(ctx, func(t *transaction) error {
		if _, err := t.tx.ExecContext(ctx, "DELETE FROM entries WHERE seq > $1 AND seq <= $2 AND digest = 0", horizon, next); err != nil {
			return err
		}
		// A batch that holds the last number of a page gives the next page its name.
		_, err := t.tx.ExecContext(ctx, "DELETE FROM batches WHERE last >= $1 AND last < $2 AND last / $3 = (last - size) / $3", horizon, next, PageSize)
		if err == nil {
			_, err = t.tx.ExecContext(ctx, "UPDATE journal SET horizon = $1", next)
		}
		return err
	})
	return err
}
