package mirror

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/triplify/triplify/internal/database/state"
)

// Each change to a copy gets the next revision of its endpoint, and each endpoint has a range of
// revisions to itself. What a store lacks is therefore one range of documents and one of removed.
var component = state.Component{Name: "mirror", Bulky: true, Patient: true, Migrations: []string{`
CREATE TABLE endpoints (
	id         INTEGER PRIMARY KEY,
	url        TEXT NOT NULL UNIQUE,
	revision   INTEGER NOT NULL,           -- the last that was given
	base       TEXT NOT NULL DEFAULT '',
	method     TEXT NOT NULL DEFAULT '',
	position   TEXT NOT NULL DEFAULT '',
	copying    BOOLEAN NOT NULL DEFAULT FALSE,
	validators TEXT NOT NULL DEFAULT 'null',
	size       INTEGER NOT NULL DEFAULT 0,
	settled    INTEGER,                    -- the size after the last whole run
	synced     INTEGER,                    -- when the last run without a failure began, in Unix ms
	error      TEXT NOT NULL DEFAULT '',
	forgotten  BOOLEAN NOT NULL DEFAULT FALSE
);
CREATE TABLE documents (revision INTEGER PRIMARY KEY, endpoint INTEGER NOT NULL, name TEXT NOT NULL, body BLOB NOT NULL);
CREATE UNIQUE INDEX documents_by_name ON documents (long(name), endpoint);
-- The documents to delete when a run has succeeded, unless they arrive before that.
CREATE TABLE doomed (endpoint INTEGER, name TEXT, PRIMARY KEY (endpoint, long(name))) WITHOUT ROWID;
-- The deletions that some store has yet to be sent.
CREATE TABLE removed (revision INTEGER PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE stores (endpoint INTEGER, store TEXT, revision INTEGER NOT NULL, PRIMARY KEY (endpoint, store));
CREATE TABLE visits (endpoint INTEGER, name TEXT, done BOOLEAN NOT NULL, PRIMARY KEY (endpoint, long(name))) WITHOUT ROWID;
CREATE INDEX visits_to_do ON visits (endpoint, substr(name, 1, 500)) WHERE NOT done;
`, `UPDATE stores SET store = '` + unclaimed + `' || store`}}

// revisionsEach is the size of an endpoint's range of revisions.
const revisionsEach int64 = 1 << 40

// revisions returns the bounds of an endpoint's range, neither of which is ever given.
func revisions(endpoint int64) (below, above int64) {
	return endpoint * revisionsEach, (endpoint + 1) * revisionsEach
}

// copies is the state of a Mirror.
type copies struct {
	db      *state.DB
	writing sync.Mutex // makes writers queue, where the database would time them out
}

func (c *copies) update(ctx context.Context, change func(*sql.Tx) error) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	return c.db.Update(ctx, change)
}

// script runs statements in a transaction until one fails.
type script struct {
	ctx context.Context
	tx  *sql.Tx
	err error
}

func (c *copies) script(ctx context.Context, run func(*script)) error {
	return c.update(ctx, func(tx *sql.Tx) error {
		s := &script{ctx: ctx, tx: tx}
		run(s)
		return s.err
	})
}

// exec returns how many rows a statement changed. After a failure it does nothing.
func (s *script) exec(query string, args ...any) int64 {
	if s.err != nil {
		return 0
	}
	return s.changed(s.tx.ExecContext(s.ctx, query, args...))
}

func (s *script) changed(result sql.Result, err error) (rows int64) {
	if s.err = err; err == nil {
		rows, s.err = result.RowsAffected()
	}
	return rows
}

// prepare returns exec for a statement that runs often.
func (s *script) prepare(query string) func(args ...any) int64 {
	var statement *sql.Stmt
	return func(args ...any) int64 {
		if s.err == nil && statement == nil {
			statement, s.err = s.tx.PrepareContext(s.ctx, query)
		}
		if s.err != nil {
			return 0
		}
		return s.changed(statement.Exec(args...)) // a context would cost a goroutine, and the transaction has one
	}
}

// number returns what a query selects.
func (s *script) number(query string, args ...any) (n int64) {
	if s.err == nil {
		s.err = s.tx.QueryRowContext(s.ctx, query, args...).Scan(&n)
	}
	return n
}

// querier is a database or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// eachRow scans each row of a query into columns, and calls visit.
func eachRow(ctx context.Context, db querier, columns []any, visit func() error, query string, args ...any) error {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return err
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return rows.Err()
}

// names returns the one column of a query.
func (c *copies) names(ctx context.Context, query string, args ...any) (names []string, err error) {
	var name string
	err = eachRow(ctx, c.db, []any{&name}, func() error {
		names = append(names, name)
		return nil
	}, query, args...)
	return names, err
}

// source is how far the copy of an endpoint has got.
type source struct {
	id         int64
	url, base  string
	method     Method
	position   string
	copying    bool // a fresh copy has begun and not ended
	validators validators
}

// source returns the record of an endpoint, and makes it if it is new.
func (c *copies) source(ctx context.Context, url string) (s source, err error) {
	s.url = url
	var validators []byte
	find := func() error {
		return c.db.QueryRowContext(ctx, "SELECT id, base, method, position, copying, validators FROM endpoints WHERE url = $1 AND NOT forgotten", url).
			Scan(&s.id, &s.base, &s.method, &s.position, &s.copying, &validators)
	}
	if err = find(); errors.Is(err, sql.ErrNoRows) {
		err = c.script(ctx, func(run *script) {
			id := run.number("SELECT coalesce(max(id), 0) + 1 FROM endpoints")
			run.exec("INSERT INTO endpoints (id, url, revision) VALUES ($1, $2, $3) ON CONFLICT (url) DO UPDATE SET forgotten = FALSE",
				id, url, id*revisionsEach)
		})
		if err == nil {
			err = find()
		}
	}
	if err != nil {
		return s, err
	}
	return s, json.Unmarshal(validators, &s.validators)
}

func (s *source) save(run *script) {
	validators, _ := json.Marshal(s.validators) // which are only text
	run.exec("UPDATE endpoints SET base = $2, method = $3, position = $4, copying = $5, validators = $6 WHERE id = $1",
		s.id, s.base, string(s.method), s.position, s.copying, string(validators))
}

func (c *copies) noteOutcome(ctx context.Context, endpoint int64, began time.Time, failure error) error {
	return c.script(ctx, func(run *script) {
		if failure != nil {
			run.exec("UPDATE endpoints SET error = $2 WHERE id = $1", endpoint, failure.Error())
		} else {
			run.exec("UPDATE endpoints SET error = '', synced = $2 WHERE id = $1", endpoint, began.UnixMilli())
		}
	})
}

// doomAll marks all documents of an endpoint for deletion, and ends any crawl of it.
func doomAll(run *script, endpoint int64) {
	below, above := revisions(endpoint)
	run.exec("INSERT INTO doomed SELECT endpoint, name FROM documents WHERE revision > $1 AND revision < $2 ON CONFLICT DO NOTHING", below, above)
	run.exec("DELETE FROM visits WHERE endpoint = $1", endpoint)
}

// deleteDoomed returns how many documents it has deleted.
func deleteDoomed(run *script, endpoint int64) int64 {
	run.exec(`INSERT INTO removed SELECT e.revision + row_number() OVER (ORDER BY d.name), d.name
		FROM doomed d JOIN endpoints e ON e.id = d.endpoint WHERE e.id = $1 AND EXISTS (SELECT 1 FROM stores WHERE endpoint = $1)`, endpoint)
	run.exec("DELETE FROM documents WHERE endpoint = $1 AND name IN (SELECT name FROM doomed WHERE endpoint = $1)", endpoint)
	deleted := run.exec("DELETE FROM doomed WHERE endpoint = $1", endpoint)
	run.exec("UPDATE endpoints SET revision = revision + $2, size = size - $2, settled = size - $2 WHERE id = $1", endpoint, deleted)
	return deleted
}

func (c *copies) forget(ctx context.Context, url string) error {
	return c.script(ctx, func(run *script) {
		id := run.number("SELECT id FROM endpoints WHERE url = $1", url)
		if errors.Is(run.err, sql.ErrNoRows) {
			run.err = fmt.Errorf("the state has no copy of %s", url)
		}
		doomAll(run, id)
		deleteDoomed(run, id)
		run.exec(`UPDATE endpoints SET forgotten = TRUE, method = '', position = '', copying = FALSE, validators = 'null',
			settled = NULL, synced = NULL, error = '' WHERE id = $1`, id)
		sweepForgotten(run)
	})
}

// sweepForgotten removes the last trace of the forgotten endpoints that no store has graphs of.
func sweepForgotten(run *script) {
	run.exec("DELETE FROM stores WHERE (endpoint, revision) IN (SELECT id, revision FROM endpoints WHERE forgotten)")
	run.exec("DELETE FROM endpoints WHERE forgotten AND id NOT IN (SELECT endpoint FROM stores)")
}

// crawling reports whether a crawl of an endpoint was interrupted.
func (c *copies) crawling(ctx context.Context, endpoint int64) (bool, error) {
	names, err := c.names(ctx, "SELECT name FROM visits WHERE endpoint = $1 LIMIT 1", endpoint)
	return len(names) > 0, err
}

// queued returns the next IRIs of a crawl. Once there are no more, those of the copy follow that it
// has not come across, so that no document is deleted without having been asked for.
func (c *copies) queued(ctx context.Context, endpoint int64) ([]string, error) {
	names, err := c.names(ctx, "SELECT name FROM visits WHERE endpoint = $1 AND NOT done ORDER BY substr(name, 1, 500) LIMIT 32", endpoint)
	if err != nil || len(names) > 0 {
		return names, err
	}
	var added int64
	err = c.script(ctx, func(run *script) {
		added = run.exec(`INSERT INTO visits SELECT endpoint, name, FALSE FROM doomed JOIN endpoints ON id = endpoint
			WHERE id = $1 AND substr(name, 1, length(base)) = base ON CONFLICT DO NOTHING`, endpoint)
	})
	if err != nil || added == 0 {
		return nil, err
	}
	return c.queued(ctx, endpoint)
}
