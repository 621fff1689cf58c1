package state

import (
	"strconv"
	"strings"
)

// Insert returns a statement that inserts some rows of a width, and takes their values row by row.
func (db *DB) Insert(table string, rows, width int) string {
	return "INSERT INTO " + table + " VALUES " + db.placeholders(rows, width)
}

// InsertNew is Insert, but skips the rows that are there already.
func (db *DB) InsertNew(table string, rows, width int) string {
	if db.pool != nil {
		return db.Insert(table, rows, width) + " ON CONFLICT DO NOTHING"
	}
	// With ON CONFLICT, SQLite would copy each page that it touches.
	return "INSERT OR IGNORE INTO " + table + " VALUES " + db.placeholders(rows, width)
}

// Tuple returns a list of parameters in parentheses, for a statement that has no others.
func (db *DB) Tuple(width int) string { return db.placeholders(1, width) }

func (db *DB) placeholders(rows, width int) string {
	tuples, marks := make([]string, rows), make([]string, width)
	for row := range tuples {
		for i := range marks {
			// SQLite's driver takes quadratic time to bind numbered parameters.
			if marks[i] = "?"; db.pool != nil {
				marks[i] = "$" + strconv.Itoa(row*width+i+1)
			}
		}
		tuples[row] = "(" + strings.Join(marks, ", ") + ")"
	}
	return strings.Join(tuples, ", ")
}
