package pingback

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/triplify/triplify/crawler/fetch"
	"github.com/triplify/triplify/internal/database/state"
	"github.com/triplify/triplify/internal/stranger"
)

// A target is the path of a document below the base, so that links outlast a change of the base.
var component = state.Component{Name: "pingback", Migrations: []string{`
CREATE TABLE pingbacks (
	target TEXT NOT NULL, source TEXT NOT NULL, position INTEGER NOT NULL, domain TEXT NOT NULL,
	subject TEXT NOT NULL, predicate TEXT NOT NULL,
	received BIGINT NOT NULL, -- Unix seconds
	PRIMARY KEY (target, long(source), position)
);
CREATE INDEX pingbacks_by_domain ON pingbacks (domain, target) WHERE position = 0`}}

// limits bound the pingbacks that are kept, so that no domain can use up a target's share.
var limits = [...]struct {
	most            int
	condition, text string
}{
	{100, "domain = $1 AND target = $2", "from one domain to one target"},
	{10_000, "domain = $1 AND $2 <> ''", "from one domain"},
	{1_000, "$1 <> '' AND target = $2", "to one target"},
}

// Statement is a link to a target, without its object.
type Statement struct{ Subject, Predicate string }

func compareStatements(a, b Statement) int {
	return cmp.Or(cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Predicate, b.Predicate))
}

// Link is a Statement with the ping that brought it.
type Link struct {
	Statement
	Source   string // a normalized URL
	Target   string // the path of a document below the base
	Received time.Time
}

// Store holds the links that have been received. Any number of processes may have it open.
type Store struct{ db *state.DB }

// OpenStore opens the links at a state location, where they are made if they are missing.
func OpenStore(ctx context.Context, location string) (*Store, error) {
	db, err := state.Open(ctx, location, component)
	if err != nil {
		return nil, err
	}
	if db.Pool() == nil { // each look-up asks, and should not have to open the file
		const connections = 8
		db.SetMaxOpenConns(connections)
		db.SetMaxIdleConns(connections)
	}
	return &Store{db}, nil
}

// Close closes the Store.
func (s *Store) Close() error { return s.db.Close() }

const (
	selectLinks = "SELECT subject, predicate, source, target, received FROM pingbacks "
	deletePing  = "DELETE FROM pingbacks WHERE target = $1 AND source = $2"
)

func scanLinks(rows *sql.Rows, err error) (links []Link, _ error) {
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var l Link
		var received int64
		if err := rows.Scan(&l.Subject, &l.Predicate, &l.Source, &l.Target, &received); err != nil {
			return nil, err
		}
		l.Received = time.Unix(received, 0).UTC()
		links = append(links, l)
	}
	return links, rows.Err()
}

// Links returns all links, oldest first.
func (s *Store) Links(ctx context.Context) ([]Link, error) {
	return scanLinks(s.db.QueryContext(ctx, selectLinks+"ORDER BY received, target, source, position"))
}

// to returns the statements for a target, each once.
func (s *Store) to(ctx context.Context, target string) ([]Statement, error) {
	links, err := scanLinks(s.db.QueryContext(ctx, selectLinks+"WHERE target = $1", target))
	return slices.Compact(statementsOf(links)), err
}

func statementsOf(links []Link) []Statement {
	statements := make([]Statement, len(links))
	for i, l := range links {
		statements[i] = l.Statement
	}
	slices.SortFunc(statements, compareStatements)
	return statements
}

// replace makes some sorted statements, or none, those of a source for a target.
func (s *Store) replace(ctx context.Context, target, source string, statements []Statement) (changed bool, err error) {
	err = s.db.Update(ctx, func(tx *sql.Tx) error {
		old, err := scanLinks(tx.QueryContext(ctx, selectLinks+"WHERE target = $1 AND source = $2", target, source))
		if changed = !slices.Equal(statementsOf(old), statements); err != nil || !changed {
			return err
		}
		domain := fetch.Domain(source)
		if len(old) == 0 {
			err = checkLimits(ctx, tx, domain, target)
		} else {
			_, err = tx.ExecContext(ctx, deletePing, target, source)
		}
		for i := 0; i < len(statements) && err == nil; i++ {
			_, err = tx.ExecContext(ctx, "INSERT INTO pingbacks VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING",
				target, source, i, domain, statements[i].Subject, statements[i].Predicate, time.Now().Unix())
		}
		return err
	})
	return changed && err == nil, err
}

func checkLimits(ctx context.Context, tx *sql.Tx, domain, target string) error {
	for _, limit := range limits {
		var count int
		if err := tx.QueryRowContext(ctx, "SELECT COUNT(*) FROM pingbacks WHERE position = 0 AND "+limit.condition, domain, target).Scan(&count); err != nil {
			return err
		}
		if count >= limit.most {
			return faultf(Denied, "at most %d pingbacks are kept %s", limit.most, limit.text)
		}
	}
	return nil
}

// Remove drops the links whose source is on a host or its subdomains, or at or below a URL, and
// returns them.
func (s *Store) Remove(ctx context.Context, hostOrURL string) (removed []Link, err error) {
	scope, err := stranger.ParseScope(hostOrURL)
	if err != nil {
		return nil, err
	}
	if removed, err = s.Links(ctx); err != nil {
		return nil, err
	}
	removed = slices.DeleteFunc(removed, func(l Link) bool { return !scope.Has(l.Source) })
	return removed, s.db.Update(ctx, func(tx *sql.Tx) (err error) {
		for i := 0; i < len(removed) && err == nil; i++ {
			_, err = tx.ExecContext(ctx, deletePing, removed[i].Target, removed[i].Source)
		}
		return err
	})
}
