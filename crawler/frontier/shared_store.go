package frontier

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/triplify/triplify/internal/database/state"
)

// The columns that [component] has too mean the same here. Any worker appends to crawl_links, but
// only the one that holds a domain moves its links to crawl_urls, so workers do not meet there. All
// times are by the server's clock.
var sharedComponent = state.Component{Name: "crawl", Migrations: []string{`
CREATE TABLE crawl (
	revision   BIGINT NOT NULL DEFAULT 0,
	settings   TEXT NOT NULL DEFAULT '',       -- that its workers have in common
	round      INT NOT NULL DEFAULT -1,
	cut        BOOLEAN NOT NULL DEFAULT FALSE, -- too few domains were left in this round
	settled    BOOLEAN NOT NULL DEFAULT FALSE, -- no domain has work in this round
	refreshing BOOLEAN NOT NULL DEFAULT FALSE,
	active     BIGINT NOT NULL DEFAULT 0,      -- domains that have a job
	queued     BIGINT NOT NULL DEFAULT 0,
	shelved    BIGINT NOT NULL DEFAULT 0,
	done       BIGINT NOT NULL DEFAULT 0,
	postponed  BIGINT NOT NULL DEFAULT 0,
	spent      BIGINT NOT NULL DEFAULT 0,
	documents  BIGINT NOT NULL DEFAULT 0,
	hastened   TIMESTAMPTZ NOT NULL DEFAULT '-infinity' -- when River was last asked to look for lost jobs
);
INSERT INTO crawl DEFAULT VALUES;

CREATE TABLE crawl_workers (
	id      TEXT PRIMARY KEY,
	name    TEXT NOT NULL,
	alive   TIMESTAMPTZ,                -- until when it counts as working; NULL once it has left
	seen    TIMESTAMPTZ NOT NULL,
	commits BIGINT NOT NULL DEFAULT 0,
	done    BIGINT NOT NULL DEFAULT 0,
	note    BYTEA NOT NULL DEFAULT ''
);

CREATE TABLE crawl_origins (origin TEXT PRIMARY KEY);
CREATE TABLE crawl_sites (origin TEXT PRIMARY KEY, memory BYTEA NOT NULL);

CREATE TABLE crawl_domains (
	domain     TEXT PRIMARY KEY,
	quota      BIGINT NOT NULL DEFAULT 0,
	due        TIMESTAMPTZ NOT NULL DEFAULT now(), -- while it is held: if the holder is never heard of again
	delay      INTERVAL NOT NULL DEFAULT '0',      -- the longest that its sites ask for
	job        BIGINT,                             -- set exactly while it may have work in this round
	worker     TEXT,
	token      TEXT,                               -- of the hold, without which nothing is recorded
	held_until TIMESTAMPTZ,
	urls       BIGINT NOT NULL DEFAULT 0,          -- what the hold has reserved of the crawl's limits
	documents  BIGINT NOT NULL DEFAULT 0
) WITH (fillfactor = 70);
CREATE INDEX crawl_held ON crawl_domains (worker) WHERE worker IS NOT NULL;

CREATE TABLE crawl_links (
	domain     TEXT NOT NULL,
	turn       INT NOT NULL,
	depth      INT NOT NULL,
	redirects  INT NOT NULL,
	vocabulary INT NOT NULL,
	links      INT NOT NULL,
	amend      BOOLEAN NOT NULL,
	urls       TEXT NOT NULL
);
CREATE INDEX crawl_links_domain ON crawl_links (domain, turn);

-- A URL may be too long for an index.
CREATE FUNCTION url_key(url text) RETURNS uuid LANGUAGE sql STABLE
	AS $$ SELECT encode(substr(sha256(convert_to(url, 'UTF8')), 1, 16), 'hex')::uuid $$;

CREATE TABLE crawl_urls (
	key           UUID NOT NULL,
	rank          BIGINT NOT NULL DEFAULT 0,
	turn          INT NOT NULL DEFAULT 0,
	depth         INT NOT NULL DEFAULT 0,
	redirects     INT NOT NULL DEFAULT 0,
	failures      INT NOT NULL DEFAULT 0,
	status        SMALLINT NOT NULL DEFAULT 0,
	vocabulary    SMALLINT NOT NULL DEFAULT 0,
	domain        TEXT NOT NULL,
	url           TEXT NOT NULL,
	etag          BYTEA NOT NULL DEFAULT '',
	last_modified BYTEA NOT NULL DEFAULT '',
	PRIMARY KEY (domain, key)
);
CREATE INDEX crawl_queue ON crawl_urls (domain, turn, rank, left(url, 256)) WHERE status = 0;
CREATE INDEX crawl_postponed ON crawl_urls (status) WHERE status = 2;
`, `
ALTER TABLE crawl_urls ADD redirect TEXT NOT NULL DEFAULT '', ADD alternate TEXT NOT NULL DEFAULT '';
ALTER TABLE crawl_workers ADD answered TIMESTAMPTZ NOT NULL DEFAULT '-infinity'; -- when it last reached a server
ALTER TABLE crawl_domains ADD doubters text[] NOT NULL DEFAULT '{}';             -- who has failed to reach it since anyone did

CREATE TABLE crawl_kept (key UUID NOT NULL, urls TEXT NOT NULL);
CREATE INDEX crawl_kept_key ON crawl_kept (key);
`}}

// summary is the one row of the crawl table, and what is summed from others when it is read.
type summary struct {
	revision                         int64
	round                            int
	cut, settled, refreshing         bool
	active                           int64
	queued, shelved, done, postponed int64
	spent, documents                 int64

	workers                         int64 // that are alive
	reservedURLs, reservedDocuments int64
}

const summaryColumns = "revision, round, cut, settled, refreshing, active, queued, shelved, done, postponed, spent, documents"

func (s *summary) columns() []any {
	return []any{&s.revision, &s.round, &s.cut, &s.settled, &s.refreshing, &s.active, &s.queued, &s.shelved, &s.done, &s.postponed, &s.spent, &s.documents}
}

func (s *summary) size() Size {
	return Size{Queued: s.queued + s.shelved, Done: s.done, Postponed: s.postponed}
}

// transaction is one on a shared crawl. After its first error it does nothing.
//
// It does its bulky work first, and then calls lock. All changes to what is in summary, and to the
// rows of crawl_domains, are made under that lock.
type transaction struct {
	summary // from lock on; changes are saved
	ctx     context.Context
	tx      pgx.Tx
	err     error
	locked  bool
}

// exec returns the number of rows changed.
func (t *transaction) exec(query string, args ...any) int64 {
	if t.err != nil {
		return 0
	}
	tag, err := t.tx.Exec(t.ctx, query, args...)
	t.err = err
	return tag.RowsAffected()
}

// each scans every row into the same variables, and calls visit if it is not nil.
func (t *transaction) each(query string, args, into []any, visit func()) {
	if t.err != nil {
		return
	}
	rows, _ := t.tx.Query(t.ctx, query, args...) // rows has the error
	_, t.err = pgx.ForEachRow(rows, into, func() error {
		if visit != nil {
			visit()
		}
		return nil
	})
}

func (t *transaction) read(locking string) {
	t.each("SELECT "+summaryColumns+", (SELECT count(*) FROM crawl_workers WHERE alive > now()) FROM crawl"+locking,
		nil, append(t.columns(), &t.workers), nil)
}

func (t *transaction) lock() {
	t.read(" FOR UPDATE")
	t.locked = true
	t.revision++
}

// transact runs change until it has been committed, however long the server is away. A commit may
// succeed and yet seem to fail, so change must do no harm when it runs again.
func (f *shared) transact(ctx context.Context, change func(*transaction)) error {
	// A worker that is cut off must not keep the lock for long. Plans are made anew, and only of index
	// look-ups, since tables grow from nothing to millions of rows between two samplings.
	options := pgx.TxOptions{BeginQuery: fmt.Sprintf(`BEGIN; SET LOCAL idle_in_transaction_session_timeout = %d;
		SET LOCAL plan_cache_mode = force_custom_plan; SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off;
		SET LOCAL enable_bitmapscan = off`, max(f.worker.Lease/3, 2*time.Second).Milliseconds())}
	var t *transaction
	err := f.retry(ctx, func() error {
		return pgx.BeginTxFunc(ctx, f.db.Pool(), options, func(tx pgx.Tx) error {
			t = &transaction{ctx: ctx, tx: tx}
			if change(t); t.locked {
				t.exec("UPDATE crawl SET ("+summaryColumns+") = ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)", t.columns()...)
			}
			return t.err
		})
	})
	if err != nil {
		return fmt.Errorf("the crawl's state: %w", err)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if t.revision > f.known.revision {
		f.known = t.summary
		f.signal()
	}
	return nil
}

// retry waits for a server that is away, and tells the user.
func (f *shared) retry(ctx context.Context, try func() error) error {
	failures := 0
	tell := func() {
		if f.away.CompareAndSwap(false, true) {
			f.worker.Notice("the state is out of reach; waiting for it")
		}
	}
	return state.Retry(ctx, func() error {
		frozen := time.AfterFunc(max(f.worker.Lease, 15*time.Second), tell)
		err := try()
		frozen.Stop()
		if failures++; err == nil && f.away.CompareAndSwap(true, false) {
			f.worker.Notice("the state is back")
		} else if failures > 5 && state.Passing(err) {
			tell()
		}
		return err
	})
}

// texts visits a column of text.
func (f *shared) texts(ctx context.Context, query string, visit func(string) error) error {
	var text string
	rows, _ := f.db.Pool().Query(ctx, query) // rows has the error
	_, err := pgx.ForEachRow(rows, []any{&text}, func() error { return visit(text) })
	return err
}

// columns are the arrays that a statement unnests into rows.
type columns []any

// add appends a row.
func (c *columns) add(row ...any) {
	for i, value := range row {
		if i == len(*c) {
			*c = append(*c, []any(nil))
		}
		(*c)[i] = append((*c)[i].([]any), value)
	}
}
