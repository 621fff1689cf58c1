// Package demo makes the database that config.example.yaml describes: the plant records of a
// made-up botanical garden, with some years of history.
package demo

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"log"
	"os"
	"path/filepath"

	_ "modernc.org/sqlite" // the driver
)

//go:embed schema.sql
var schema string

// Create makes a new SQLite database at path.
func Create(ctx context.Context, path string) error {
	db, err := sql.Open("sqlite", path)
	if err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, "PRAGMA journal_mode = wal; BEGIN;"+schema+"COMMIT")
	return errors.Join(err, db.Close())
}

// Folder returns a new temporary folder that holds the database as garden.db, and the function that
// removes it. It is for examples, and ends the program if it fails.
func Folder() (dir string, remove func()) {
	dir, err := os.MkdirTemp("", "example")
	if err == nil {
		err = Create(context.Background(), filepath.Join(dir, "garden.db"))
	}
	if err != nil {
		log.Fatal(err)
	}
	return dir, func() { _ = os.RemoveAll(dir) }
}
