package state

import (
	"strings"

	"github.com/triplify/triplify/internal/lazyregexp"
)

var (
	comment    = lazyregexp.New(`--.*`)
	longColumn = lazyregexp.New(`long\((\w+)\)`)
	longKey    = lazyregexp.New(`CREATE TABLE (\w+) ([^;]*),\s*PRIMARY KEY (\([^;]*long\([^;]*\))\s*\);`)
	longUnique = lazyregexp.New(`CREATE UNIQUE INDEX \w+ ON (\w+) \([^;]*long\((\w+)\)[^;]*;`)
	longIndex  = lazyregexp.New(`CREATE INDEX (\w+ ON \w+) \(long\((\w+)\)[^;]*;`)
)

// translate returns a migration as the database takes it.
func (db *DB) translate(script string) string {
	if db.pool == nil {
		return longColumn().ReplaceAllString(script, "$1")
	}
	script = comment().ReplaceAllString(script, "")
	// Text is ordered by its bytes, as in SQLite.
	script = strings.NewReplacer(" INTEGER", " BIGINT", " BLOB", " BYTEA", " TEXT", ` TEXT COLLATE "C"`, " WITHOUT ROWID", "").Replace(script)
	// An entry of a B-tree holds at most 2,700 bytes. So long text is kept unique by its digest, and
	// found through a hash index.
	script = longKey().ReplaceAllString(script, "CREATE TABLE $1 $2); CREATE UNIQUE INDEX ${1}_key ON $1 $3;")
	script = longUnique().ReplaceAllString(script, "$0 CREATE INDEX ON $1 USING hash ($2);")
	script = longIndex().ReplaceAllString(script, "CREATE INDEX $1 USING hash ($2);")
	return longColumn().ReplaceAllString(script, "md5($1)")
}

// BesideLong spells the first column of a key for a condition that also names the key's long text.
// With stale statistics, PostgreSQL would go through all the rows that share that column.
func (db *DB) BesideLong(column string) string {
	if db.pool == nil {
		return column
	}
	return column + " + 0"
}
