// Package database reads PostgreSQL, MySQL, MariaDB and SQLite databases, and holds every
// difference between them.
//
// A user's SELECT is parsed into a [Source] and described by the server, which gives a [Query].
// A [Select] narrows a Query with conditions whose values are always bound parameters. Every
// connection is read-only.
package database

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/jackc/puddle/v2"
)

// Errors that callers tell apart.
var (
	// ErrUnavailable means that no connection could be made, or that one was lost.
	ErrUnavailable = errors.New("the database is unavailable")
	// ErrRefused comes with ErrUnavailable when waiting will not help, as with a wrong password.
	ErrRefused = errors.New("the connection was refused")
	// ErrBadValue means that a bound value does not suit the place that it was bound to.
	ErrBadValue = errors.New("a value does not suit its column")
)

// connectTimeout bounds the making of one connection.
const connectTimeout = 10 * time.Second

// DB is a capped pool of connections. It is safe for concurrent use.
type DB struct {
	Reader
}

// Open returns the database at a postgres://, mysql:// or sqlite: URL without connecting to it.
// Its errors never show the password.
func Open(url string, maxConnections int) (*DB, error) {
	d, err := dialectFor(url)
	if err != nil {
		return nil, err
	}
	pool, err := puddle.NewPool(&puddle.Config[conn]{
		MaxSize:    int32(maxConnections),
		Destructor: conn.close,
		Constructor: func(ctx context.Context) (conn, error) {
			ctx, cancel := context.WithTimeout(ctx, connectTimeout)
			defer cancel()
			c, err := d.connect(ctx)
			if err == nil {
				return c, nil
			}
			if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted || d.refuses(err) {
				err = fmt.Errorf("%w: %w", ErrRefused, err)
			}
			return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
		},
	})
	if err != nil {
		return nil, err
	}
	return &DB{Reader{dialect: d, pool: pool}}, nil
}

func dialectFor(url string) (dialect, error) {
	if path, ok := SQLitePath(url); ok {
		return newSQLite(path)
	}
	url, err := EscapePassword(url)
	if err != nil {
		return nil, err
	}
	scheme, rest, _ := strings.Cut(url, "://")
	switch scheme = strings.ToLower(scheme); scheme {
	case "postgres", "postgresql":
		return newPostgres(scheme + "://" + rest)
	case "mysql", "mariadb":
		return newMySQL(url)
	}
	return nil, errors.New("expected a postgres://, mysql:// or sqlite: URL")
}

// EscapePassword returns the URL of a server with any "@" in its password escaped. It refuses a URL
// whose authority an unescaped "/", "?" or "#" ends early. Either would make a part of the password
// a name, which errors show.
func EscapePassword(url string) (string, error) {
	scheme, rest, _ := strings.Cut(url, "://")
	end := strings.IndexAny(rest+"/", "/?#")
	authority, tail := rest[:end], rest[end:]
	if before, _, found := strings.Cut(tail, "@"); found && strings.Contains(authority, ":") && !strings.Contains(before, "=") {
		return "", errMalformedURL
	}
	return scheme + "://" + strings.Replace(authority, "@", "%40", max(strings.Count(authority, "@")-1, 0)) + tail, nil
}

var errMalformedURL = errors.New("the URL is malformed (in a password, percent-encode / ? # @ % and spaces)")

// SQLitePath returns the file that a sqlite: URL names.
func SQLitePath(url string) (path string, ok bool) {
	scheme, path, _ := strings.Cut(url, ":")
	return strings.TrimPrefix(path, "//"), strings.EqualFold(scheme, "sqlite")
}

// Close waits for running queries and closes every connection.
func (db *DB) Close() { db.pool.Close() }

// LocksOutWriters reports whether a query may hold up the database's writers for as long as it is
// open, as in a SQLite file that is not in WAL mode.
func (db *DB) LocksOutWriters() bool {
	file, ok := db.dialect.(sqlite)
	if !ok {
		return false
	}
	_, err := os.Stat(file.path + "-wal")
	return err != nil
}

// InUse returns how many connections are lent out or closing.
func (db *DB) InUse() int { return int(db.pool.Stat().AcquiredResources()) }

// Ping reports whether the database answers.
func (db *DB) Ping(ctx context.Context) error {
	_, err := db.table(ctx, statement{sql: "SELECT 1"})
	return err
}

// Snapshot calls read with a Reader that sees one consistent state of the database. That Reader
// runs one query at a time. What it has read holds only if Snapshot succeeds.
func (db *DB) Snapshot(ctx context.Context, read func(*Reader) error) error {
	begun := false
	return db.withConn(ctx, &begun, func(c conn) error {
		if err := c.begin(ctx); err != nil {
			return err
		}
		begun = true
		err := read(&Reader{dialect: db.dialect, pinned: c})
		if err == nil {
			err = c.confirm(ctx)
		}
		if c.usable() {
			c.end(ctx)
		}
		return err
	})
}
