package frontier

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/triplify/triplify/internal/database/state"
)

var component = state.Component{Name: "crawl", Migrations: []string{`
CREATE TABLE crawl (
	round INTEGER NOT NULL, -- -1 before the first
	spent BIGINT NOT NULL,  -- URLs that count towards the limit
	done  BIGINT NOT NULL,
	note  TEXT NOT NULL
);
INSERT INTO crawl VALUES (-1, 0, 0, '');

CREATE TABLE crawl_origins (origin TEXT PRIMARY KEY) WITHOUT ROWID;

CREATE TABLE crawl_domains (
	domain TEXT PRIMARY KEY,
	queued BIGINT NOT NULL,
	quota  BIGINT NOT NULL, -- what is left for this round
	due    BIGINT NOT NULL, -- Unix milliseconds
	links  BIGINT NOT NULL  -- in crawl_links
) WITHOUT ROWID;

-- Links that have yet to be looked up in crawl_urls.
CREATE TABLE crawl_links (
	domain TEXT NOT NULL,
	depth  INTEGER NOT NULL,
	urls   TEXT NOT NULL -- with spaces between
);
CREATE INDEX crawl_links_domain ON crawl_links (domain);

CREATE TABLE crawl_urls (
	url           TEXT PRIMARY KEY,
	domain        TEXT NOT NULL,
	status        INTEGER NOT NULL, -- 0 queued, 1 done, 2 postponed
	turn          INTEGER NOT NULL, -- the first round that may fetch it; -1 if limits do not apply
	depth         INTEGER NOT NULL,
	rank          BIGINT NOT NULL DEFAULT 0, -- the number of links to it, negated
	redirects     INTEGER NOT NULL DEFAULT 0,
	vocabulary    INTEGER NOT NULL DEFAULT 0,
	etag          TEXT NOT NULL DEFAULT '',
	last_modified TEXT NOT NULL DEFAULT ''
) WITHOUT ROWID;
CREATE INDEX crawl_queue ON crawl_urls (domain, turn, rank, url) WHERE status = 0;
CREATE INDEX crawl_postponed ON crawl_urls (domain) WHERE status = 2;
`, `
ALTER TABLE crawl_urls ADD linked INTEGER NOT NULL DEFAULT 0; -- the depth at which its links were queued, if they are kept
ALTER TABLE crawl_urls ADD gained INTEGER NOT NULL DEFAULT 0; -- links to it that count from the next round on
ALTER TABLE crawl_urls ADD redirect TEXT NOT NULL DEFAULT '';
ALTER TABLE crawl_urls ADD alternate TEXT NOT NULL DEFAULT '';
CREATE INDEX crawl_nearer ON crawl_urls (domain) WHERE depth < linked;

-- The links of documents that may turn out to be nearer to the seeds.
CREATE TABLE crawl_kept (url TEXT NOT NULL, urls TEXT NOT NULL);
CREATE INDEX crawl_kept_url ON crawl_kept (url);

DROP INDEX crawl_links_domain;
CREATE INDEX crawl_links_domain ON crawl_links (domain, depth);
`}}

// The values of crawl_urls.status, and the turn of what limits do not apply to.
const (
	statusQueued = iota
	statusDone
	statusPostponed

	exemptTurn = -1
	noTurn     = exemptTurn - 1 // before that of any URL
)

// store is the frontier's tables, inside a transaction that lasts from one commit to the next. It is
// for one goroutine at a time. After its first error it does nothing, so callers check err once.
type store struct {
	db       *state.DB
	conn     *sql.Conn
	prepared map[string]*sql.Stmt
	err      error
}

func openStore(ctx context.Context, db *state.DB) *store {
	s := &store{db: db, prepared: map[string]*sql.Stmt{}}
	conn, err := db.Conn(ctx)
	s.conn = conn
	s.fail(err)
	s.exec("PRAGMA cache_size = 2048") // most pages are of shelves, and are read once at most
	s.exec("BEGIN IMMEDIATE")
	return s
}

func (s *store) fail(err error) {
	if s.err == nil && err != nil {
		s.err = fmt.Errorf("the crawl's state: %w", err)
	}
}

func (s *store) prepare(query string) *sql.Stmt {
	if s.err == nil && s.prepared[query] == nil {
		statement, err := s.conn.PrepareContext(context.Background(), query)
		if s.fail(err); err == nil {
			s.prepared[query] = statement
		}
	}
	return s.prepared[query]
}

// exec returns the number of rows changed.
func (s *store) exec(query string, args ...any) (changed int64) {
	if statement := s.prepare(query); s.err == nil {
		result, err := statement.Exec(args...)
		if err == nil {
			changed, err = result.RowsAffected()
		}
		s.fail(err)
	}
	return changed
}

// each scans every row into the same variables, and calls visit until it returns false.
func (s *store) each(query string, args, into []any, visit func() bool) {
	statement := s.prepare(query)
	if s.err != nil {
		return
	}
	rows, err := statement.Query(args...)
	if s.fail(err); err != nil {
		return
	}
	defer rows.Close()
	for rows.Next() {
		if s.fail(rows.Scan(into...)); s.err != nil || !visit() {
			return
		}
	}
	s.fail(rows.Err())
}

// progress is the one row of the crawl table.
type progress struct {
	round       int
	spent, done int64
	note        string
}

func (s *store) progress() (p progress) {
	s.each("SELECT round, spent, done, note FROM crawl", nil, []any{&p.round, &p.spent, &p.done, &p.note}, func() bool { return false })
	return p
}

func (s *store) commit(p progress) {
	s.exec("UPDATE crawl SET round = $1, spent = $2, done = $3, note = $4", p.round, p.spent, p.done, p.note)
	s.exec("COMMIT")
	s.exec("BEGIN IMMEDIATE")
}

func (s *store) close() error {
	for _, statement := range s.prepared {
		_ = statement.Close()
	}
	if s.conn == nil {
		return s.db.Close()
	}
	return errors.Join(s.conn.Close(), s.db.Close()) // which rolls back
}

// domains visits those that have URLs waiting.
func (s *store) domains(visit func(domain)) {
	var d domain
	var due int64
	s.each("SELECT domain, queued, quota, due, links FROM crawl_domains WHERE queued + links > 0", nil,
		[]any{&d.name, &d.queued, &d.quota, &due, &d.shelved}, func() bool {
			d.due = time.UnixMilli(due)
			visit(d)
			return true
		})
}

func (s *store) saveDomain(d *domain) {
	s.exec(`INSERT INTO crawl_domains VALUES ($1, $2, $3, $4, $5) ON CONFLICT (domain)
		DO UPDATE SET queued = excluded.queued, quota = excluded.quota, due = excluded.due, links = excluded.links`,
		d.name, d.queued, d.quota, d.due.UnixMilli(), d.shelved)
}
