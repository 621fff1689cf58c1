package registry

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/triplify/triplify/internal/database/state"
)

// A removed endpoint keeps its row, so that its id stays its own and readers by revision learn of
// the removal. Times that are published are RFC 3339 text, or empty.
var component = state.Component{Name: "registry", Migrations: []string{`
CREATE TABLE registry_revision (revision BIGINT NOT NULL);
INSERT INTO registry_revision VALUES (0);
CREATE TABLE endpoints (
	id BIGINT PRIMARY KEY, url TEXT NOT NULL UNIQUE, domain TEXT NOT NULL, listed INTEGER NOT NULL,
	revision BIGINT NOT NULL, -- of the last change that a page would show
	title TEXT NOT NULL, description TEXT NOT NULL, licence TEXT NOT NULL, update_log TEXT NOT NULL,
	registered TEXT NOT NULL, updated TEXT NOT NULL, activity TEXT NOT NULL, failure TEXT NOT NULL, failing_since TEXT NOT NULL,
	polled BIGINT NOT NULL, -- Unix milliseconds
	memory TEXT NOT NULL
);
CREATE INDEX endpoints_by_domain ON endpoints (domain, listed);
CREATE INDEX endpoints_by_revision ON endpoints (revision);
CREATE INDEX endpoints_by_poll ON endpoints (polled, id) WHERE listed = 1;
CREATE TABLE endpoint_vocabularies (endpoint BIGINT NOT NULL, iri TEXT NOT NULL, PRIMARY KEY (endpoint, iri));
CREATE TABLE endpoint_changes (
	changed BIGINT NOT NULL, -- Unix seconds
	endpoint BIGINT NOT NULL, removed INTEGER NOT NULL, PRIMARY KEY (changed, endpoint)
);
CREATE INDEX endpoint_changes_by_endpoint ON endpoint_changes (endpoint, changed);
CREATE TABLE endpoint_blocks (scope TEXT PRIMARY KEY)`}}

const (
	maxEntries = 100_000
	// keptChanges is how long the log keeps a change that a later one of the same entry follows.
	keptChanges = 90 * 24 * time.Hour
)

// Store holds the entries of a registry. It is safe for concurrent use, also beside a running
// [Registry], which shows its changes at once.
type Store struct {
	db      *state.DB
	writing sync.Mutex // spares writers SQLite's way of waiting, which is to sleep
}

// OpenStore opens the entries at a location that [Options.State] could name.
func OpenStore(ctx context.Context, location string) (*Store, error) {
	db, err := state.Open(ctx, location, component)
	if err != nil {
		return nil, err
	}
	return newStore(db), nil
}

// connections is the most that a Store has to a folder. SQLite keeps the file descriptor of a closed
// one for the next, so each burst of requests would otherwise leave more files open.
const connections = 4

func newStore(db *state.DB) *Store {
	if db.Pool() == nil {
		db.SetMaxOpenConns(connections)
		db.SetMaxIdleConns(connections)
	}
	return &Store{db: db}
}

// Close closes the Store.
func (s *Store) Close() error { return s.db.Close() }

// Entries returns the listed entries, oldest first.
func (s *Store) Entries(ctx context.Context) ([]Entry, error) {
	records, err := readRecords(ctx, s.db, "listed = $1", 1)
	entries := make([]Entry, len(records))
	for i, r := range records {
		entries[i] = r.Entry
	}
	return entries, err
}

type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// column returns the values of a query with one column.
func column[T any](ctx context.Context, db querier, query string, args ...any) (values []T, err error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var value T
		if err := rows.Scan(&value); err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, rows.Err()
}

// readRecords returns the records that meet a condition with one parameter, by id.
func readRecords(ctx context.Context, db querier, condition string, value any) (records []*record, err error) {
	rows, err := db.QueryContext(ctx, `SELECT id, url, listed, revision, title, description, licence, update_log, registered, updated,
		activity, failure, failing_since, memory, iri
		FROM endpoints LEFT JOIN endpoint_vocabularies ON endpoint = id WHERE `+condition+` ORDER BY id`, value)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		r := new(record)
		var registered, updated, failingSince string
		var activity, memory sql.RawBytes
		var vocabulary sql.NullString
		if err := rows.Scan(&r.ID, &r.URL, &r.listed, &r.revision, &r.Title, &r.Summary, &r.Licence, &r.Log, &registered, &updated,
			&activity, &r.Failure, &failingSince, &memory, &vocabulary); err != nil {
			return nil, err
		}
		if len(records) > 0 && records[len(records)-1].ID == r.ID {
			r = records[len(records)-1]
		} else {
			if err := errors.Join(json.Unmarshal(activity, &r.Activity), json.Unmarshal(memory, &r.memory)); err != nil {
				return nil, err
			}
			r.Registered, r.Updated, r.FailingSince = readTime(registered), readTime(updated), readTime(failingSince)
			records = append(records, r)
		}
		if vocabulary.Valid {
			at, _ := slices.BinarySearch(r.Vocabularies, vocabulary.String)
			r.Vocabularies = slices.Insert(r.Vocabularies, at, vocabulary.String)
		}
	}
	return records, rows.Err()
}

// readRecord returns the record that meets a condition, or one that is not listed and has no id.
func readRecord(ctx context.Context, db querier, condition string, value any) (*record, error) {
	records, err := readRecords(ctx, db, condition, value)
	if err != nil || len(records) == 0 {
		return new(record), err
	}
	return records[0], nil
}

func readTime(text string) time.Time {
	t, _ := time.Parse(time.RFC3339, text) // empty text is the zero time
	return t
}

func timeText(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339)
}
