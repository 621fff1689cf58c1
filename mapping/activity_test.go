package mapping

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/triplify/triplify/internal/dbtest"
)

func TestActivityAgreesWithChanges(t *testing.T) {
	from, to := time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC), time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC)
	day := func(t time.Time) (start, end time.Time) {
		start = t.Truncate(24 * time.Hour)
		return start, start.AddDate(0, 0, 1)
	}
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		// The rows thin out through the year and across both changes of the clocks. Some repeat.
		seconds := "(n / 10 * 10) * n * 12"
		if db.Kind == dbtest.MySQL {
			seconds = "(n DIV 10 * 10) * n * 12"
		}
		at := fmt.Sprintf(db.Pick("datetime('2024-01-01', (%s) || ' seconds')", "timestamp '2024-01-01' + (%s) * interval '1 second'",
			"'2024-01-01' + INTERVAL (%s) SECOND"), seconds)
		db.Run(t, "CREATE TABLE t (id INTEGER, at "+db.Pick("TEXT", "TIMESTAMP", "DATETIME")+")")
		db.Run(t, "INSERT INTO t SELECT n % 5, "+at+" FROM "+db.Numbers(1700))
		if db.Kind == dbtest.SQLite {
			db.Run(t, "INSERT INTO t VALUES (1, '2024-06-30T23:30:00-08:00'), (1, '2024-12-01 nonsense'), (NULL, '2024-12-02')")
		}
		for _, indexed := range []bool{false, true} {
			if indexed {
				db.Run(t, "CREATE INDEX by_time ON t (at); "+db.Pick("ANALYZE", "ANALYZE", "ANALYZE TABLE t"))
			}
			m, err := Parse("triplify.yaml", []byte(`{timezone: Europe/Berlin, queries: {update: 'SELECT at, id AS "r->t", 1 AS more FROM t'}}`), Options{Database: db.URL})
			if err != nil {
				t.Fatal(err)
			}
			defer m.Close()
			changes, err := m.Changes(t.Context(), from, to)
			if err != nil {
				t.Fatal(err)
			}
			got, err := m.Activity(t.Context(), from, to, day, 7)
			if err != nil {
				t.Fatal(err)
			}

			want := map[time.Time]int{}
			for _, c := range changes {
				start, _ := day(c.At)
				want[start]++
			}
			exact := 0
			for start, n := range want {
				if count := got.Counts[start]; count == (Count{N: n}) {
					exact++
				} else if !indexed || !count.More || count.N < 1 || count.N > n {
					t.Errorf("indexed %v: %v has %+v, want %d", indexed, start, count, n)
				}
			}
			if len(got.Counts) != len(want) || exact < len(want)-10 {
				t.Errorf("indexed %v: %d days, of which %d are exact, want %d", indexed, len(got.Counts), exact, len(want))
			}
			slices.Reverse(changes)
			if !slices.EqualFunc(got.Latest, changes[:7], func(a, b Change) bool { return a.At.Equal(b.At) && a.Name == b.Name }) {
				t.Errorf("indexed %v: the latest are %v, want %v", indexed, got.Latest, changes[:7])
			}
		}
	})
}
