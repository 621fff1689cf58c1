// Package figure collects what a benchmark measures as rows of the table in docs/performance.md.
package figure

import (
	"fmt"
	"log"
	"slices"
	"strings"
	"time"
)

// Measure names a row.
type Measure struct {
	What  string // the feature, its interface and its input: "Dump to Turtle, 3.1M triples"
	Floor string // what a ratio is taken against; empty for memory and counts
	Goal  string // "≤ 1.1x", where one is set
}

// Table keeps its rows in the order of their first result. The zero value is ready to use.
type Table struct {
	measures []Measure
	results  [][]string
}

// Add records a result, and logs it as progress. The results of one measure share a cell, in the
// order they came: that is MariaDB, PostgreSQL, SQLite unless What names another.
func (t *Table) Add(m Measure, result string) {
	log.Printf("%s: %s", m.What, result)
	i := slices.Index(t.measures, m)
	if i < 0 {
		i = len(t.measures)
		t.measures, t.results = append(t.measures, m), append(t.results, nil)
	}
	t.results[i] = append(t.results[i], result)
}

// Print writes the rows to standard output as Markdown.
func (t *Table) Print() {
	for i, m := range t.measures {
		fmt.Printf("| %s | %s | %s | %s |\n", m.What, m.Floor, m.Goal, strings.Join(t.results[i], " / "))
	}
}

// Ratio is our time as a multiple of the floor's, so less is better. Give a rate as the time for one unit of work.
func Ratio(ours, floor time.Duration) string {
	switch r := ours.Seconds() / floor.Seconds(); {
	case r >= 20:
		return fmt.Sprintf("%.0fx", r)
	case r >= 2:
		return fmt.Sprintf("%.1fx", r)
	case r >= 0.1:
		return fmt.Sprintf("%.2fx", r)
	default:
		return fmt.Sprintf("%.2gx", r)
	}
}

// MB is a number of bytes in megabytes of 2^20.
func MB(bytes int64) string { return fmt.Sprintf("%d MB", bytes>>20) }
