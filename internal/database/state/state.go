// Package state opens and migrates the databases in which triplify keeps its own records.
//
// A state is a folder or a PostgreSQL database. Each component that uses it has a SQLite file or a
// schema there, with a format version and a lock of its own, so one state can serve a crawl and a
// mirror at once. The schema is triplify_NAME, or PREFIX_NAME if the URL has ?schema=PREFIX.
package state

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	_ "modernc.org/sqlite" // the driver
)

// Component is a part of the program that keeps records.
type Component struct {
	// Name is a lower-case word, such as "crawl".
	Name string
	// Migrations are scripts, of which the nth makes format version n from the one before. Once
	// released, a script never changes. They are in the SQL that SQLite and PostgreSQL share, but that
	// INTEGER, BLOB, TEXT and WITHOUT ROWID, in capitals, mean what they do in SQLite. In a key or an
	// index, long(column) marks text that may run to thousands of bytes. ON CONFLICT cannot name such
	// a key, and it may give no order.
	Migrations []string
	// Patient makes a query wait some minutes for a server that is away, where it would fail at once.
	Patient bool
	// Bulky asks for larger pages, which suit long rows that are written and read in order.
	Bulky bool
}

// DB holds one component's records. Queries name their parameters $1, $2 and so on. A commit
// survives a power cut.
type DB struct {
	*sql.DB
	path    string       // empty unless in a folder
	release func() error // of the lock, if it has one

	pool    *pgxpool.Pool
	schema  string
	url     string
	patient bool
	owner   string // what triplify_state must say for Update to work, if it has the lock
}

// mode is a way to open records.
type mode uint8

const (
	shared mode = iota
	locked
	existing
)

// ErrMissing is wrapped by the error of [OpenExisting] for records that were never made.
var ErrMissing = errors.New("nothing is kept there")

// Open opens a component's records at a location, making or migrating them as needed. Any number
// of processes may have them open.
func Open(ctx context.Context, location string, c Component) (*DB, error) {
	return open(ctx, location, c, shared)
}

// OpenLocked is Open for a run that must be the only one: until the DB is closed or the process
// ends, another OpenLocked of the component fails with [ErrLocked]. Open still works.
//
// A run that loses touch with its server loses the lock. It takes it again as soon as it can, but if
// another run was first, Update fails with ErrLocked from then on.
func OpenLocked(ctx context.Context, location string, c Component) (*DB, error) {
	return open(ctx, location, c, locked)
}

// OpenExisting is Open for a reader that should make nothing at a mistyped location.
func OpenExisting(ctx context.Context, location string, c Component) (*DB, error) {
	return open(ctx, location, c, existing)
}

// Temporary returns empty records that spill to disk when they are large and vanish with the DB or
// the process. It has one connection, so nothing can be asked of it beside an open transaction.
func Temporary(ctx context.Context, c Component) (*DB, error) {
	pool, err := sql.Open("sqlite", "file:?_pragma=synchronous(off)&_pragma=journal_mode(truncate)&"+commonOptions+smallPages)
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(1)
	db := &DB{DB: pool}
	if err := db.migrate(ctx, c); err != nil {
		return nil, errors.Join(fmt.Errorf("temporary state: %w", err), db.Close())
	}
	return db, nil
}

const commonOptions = "_txlock=immediate&_pragma=busy_timeout(30000)&_pragma=foreign_keys(on)"

// Each kind of page has a cache of 16 MB. It is given in pages, since SQLite converts a size in bytes
// by the default page size, and keeps that number when it finds the pages to be larger.
const (
	smallPages = "&_pragma=cache_size(4096)"
	largePages = "&_pragma=cache_size(512)&_pragma=page_size(32768)"
)

func open(ctx context.Context, location string, c Component, mode mode) (*DB, error) {
	if IsServer(location) {
		return openServer(ctx, location, c, mode)
	}
	if err := CheckLocation(location); err != nil {
		return nil, err
	}
	if location == "" {
		return nil, errors.New("no state folder is named")
	}
	db := new(DB)
	if err := db.openFolder(ctx, location, c, mode); err != nil {
		return nil, errors.Join(fmt.Errorf("state %s: %w", location, err), db.Close())
	}
	return db, nil
}

func (db *DB) openFolder(ctx context.Context, folder string, c Component, mode mode) (err error) {
	if folder, err = filepath.Abs(folder); err != nil {
		return err
	}
	db.path = filepath.Join(folder, c.Name+".db")
	if _, err := os.Stat(db.path); mode == existing && errors.Is(err, os.ErrNotExist) {
		return ErrMissing
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	if mode == locked {
		lock, err := takeLock(ctx, filepath.Join(folder, c.Name+".lock"))
		if err != nil {
			return err
		}
		db.release = lock.release
	}
	// On macOS, only fullfsync gets past the cache of the disk.
	options := "_pragma=synchronous(full)&_pragma=fullfsync(on)&_pragma=journal_size_limit(67108864)&" + commonOptions
	if c.Bulky {
		options += largePages
	} else {
		options += smallPages
	}
	db.DB, err = sql.Open("sqlite", fileURI(db.path, options))
	if err != nil {
		return err
	}
	if err := db.useWriteAheadLog(ctx); err != nil {
		return err
	}
	return db.migrate(ctx, c)
}

func fileURI(path, options string) string {
	path = "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")
	return (&url.URL{Scheme: "file", Path: path, RawQuery: options}).String()
}

// URL names the database in the form that a config's database key takes. It is empty if the
// records are temporary.
func (db *DB) URL() string {
	if db.path == "" {
		return db.url
	}
	return "sqlite:" + db.path
}

// Update runs change in a transaction, which is committed unless change fails. Of all the processes
// that have the records open, one updates at a time.
func (db *DB) Update(ctx context.Context, change func(*sql.Tx) error) error {
	if db.pool == nil {
		return db.transact(ctx, change) // which takes the write lock as it begins
	}
	return db.updateServer(ctx, change)
}

func (db *DB) transact(ctx context.Context, change func(*sql.Tx) error) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if err := change(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// Close closes the database and gives up its lock.
func (db *DB) Close() (err error) {
	if db.DB != nil {
		err = db.DB.Close()
	}
	if db.release != nil {
		err = errors.Join(err, db.release())
		db.release = nil
	}
	if db.pool != nil {
		closed := make(chan struct{})
		go func() {
			defer close(closed)
			db.pool.Close()
		}()
		select {
		case <-closed:
		case <-time.After(5 * time.Second): // the server has frozen
		}
	}
	return err
}
