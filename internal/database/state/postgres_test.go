package state_test

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"net"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/triplify/triplify/internal/database/state"
	"github.com/triplify/triplify/internal/dbtest"
)

func insert(t *testing.T, db *state.DB, text string) error {
	return db.Update(t.Context(), func(tx *sql.Tx) error {
		_, err := tx.Exec("INSERT INTO notes VALUES ($1)", text)
		return err
	})
}

func TestServerRefusals(t *testing.T) {
	t.Parallel()
	db := dbtest.New(t, dbtest.Postgres)
	for location, message := range map[string]string{
		db.URL + "?default_transaction_read_only=on": "must be on a primary",
		db.Pooled(t, 2): "not to a pooler",
		db.URL + "x":    "does not exist",
		strings.Replace(db.URL, "@", "-wrong@", 1) + "?a.b=c": "password authentication failed",
	} {
		_, err := state.Open(t.Context(), location, first)
		if err == nil || !strings.Contains(err.Error(), message) || strings.Contains(err.Error(), dbtest.Password) {
			t.Errorf("%s: %v", message, err)
		}
	}
}

func TestServerKeepsToItsSchemaAndTakesAnyText(t *testing.T) {
	t.Parallel()
	server := dbtest.New(t, dbtest.Postgres)
	server.Run(t, "CREATE TABLE notes (theirs int); CREATE ROLE plain LOGIN PASSWORD '"+dbtest.Password+"'; CREATE SCHEMA triplify_notes AUTHORIZATION plain")
	db := mustOpen(t, state.Open, strings.Replace(server.URL, "tester", "plain", 1), first)
	if err := insert(t, db, "a\x00\xff"); err != nil {
		t.Fatal(err)
	}
	want(t, db, "SELECT min(text) FROM triplify_notes.notes", "a\uFFFD\uFFFD")
}

func TestOnlyAServersFaultsPass(t *testing.T) {
	for err, want := range map[error]bool{
		&pgconn.PgError{Code: "57P01"}:                    true,
		&pgconn.PgError{Code: "40P01"}:                    true,
		&net.OpError{Op: "read", Err: syscall.ECONNRESET}: true,
		&pgconn.PgError{Code: "42501"}:                    false,
		&fs.PathError{Op: "write", Err: syscall.ENOSPC}:   false,
		context.DeadlineExceeded:                          false,
	} {
		if state.Passing(err) != want {
			t.Errorf("%v: want %v", err, want)
		}
	}
}

func TestALeaderLearnsThatItsLockHasPassedToAnother(t *testing.T) {
	t.Parallel()
	server := dbtest.New(t, dbtest.Postgres)
	old, next := mustOpen(t, state.Open, server.URL, first), mustOpen(t, state.Open, server.URL, first)
	const locks = " FROM pg_locks WHERE locktype = 'advisory' AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"
	err := old.Lead(t.Context(), func(ctx context.Context) error {
		go next.Lead(t.Context(), func(context.Context) error { //nolint:errcheck // old's error tells of it
			<-ctx.Done()
			return ctx.Err()
		})
		for server.Count(t, "SELECT count(*)"+locks+" AND NOT granted") == 0 {
			time.Sleep(10 * time.Millisecond)
		}
		server.Run(t, "SELECT pg_terminate_backend(pid)"+locks+" AND granted")
		<-ctx.Done()
		return ctx.Err()
	})
	if err == nil || !strings.Contains(err.Error(), "has taken over") {
		t.Error(err)
	}
}

func TestARunOutlastsAnOutageUnlessAnotherTookOver(t *testing.T) {
	t.Parallel()
	server := dbtest.NewServer(t, dbtest.Postgres)
	database, patient := server.NewDB(t), first
	patient.Patient = true
	run, hasty := mustOpen(t, state.OpenLocked, database.URL, patient), mustOpen(t, state.Open, database.URL, first)
	server.Crash()
	time.Sleep(time.Second) // after which the pool tries a connection before it lends it
	if err := insert(t, hasty, "lost"); !state.Passing(err) {
		t.Errorf("in the outage: %v", err)
	}
	inserted := make(chan error)
	go func() { inserted <- insert(t, run, "late") }()
	server.Start(t)
	if err := <-inserted; err != nil {
		t.Fatal(err)
	}

	const holder = " FROM pg_locks WHERE locktype = 'advisory' AND granted"
	for database.Count(t, "SELECT count(*)"+holder) == 0 {
		time.Sleep(20 * time.Millisecond)
	}
	if _, err := state.OpenLocked(t.Context(), database.URL, first); !errors.Is(err, state.ErrLocked) {
		t.Fatalf("a second run: %v", err)
	}
	var next *state.DB
	for next == nil {
		database.Run(t, "SELECT pg_terminate_backend(pid)"+holder)
		next, _ = state.OpenLocked(t.Context(), database.URL, first)
	}
	defer next.Close()
	if err := insert(t, run, "deposed"); !errors.Is(err, state.ErrLocked) {
		t.Errorf("the deposed run: %v", err)
	}
	want(t, next, "SELECT string_agg(text, ' ' ORDER BY text) FROM notes", "kept late")
}

func TestTheTimeoutsOfADatabaseDoNotCutStateShort(t *testing.T) {
	server := dbtest.New(t, dbtest.Postgres)
	server.Run(t, "DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET statement_timeout = 5000', current_database()); END $$")
	want(t, mustOpen(t, state.Open, server.URL, first), "SHOW statement_timeout", "0")
}
