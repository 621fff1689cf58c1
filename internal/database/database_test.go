package database

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/triplify/triplify/internal/dbtest"
)

func TestMain(m *testing.M) { os.Exit(dbtest.Main(m)) }

// client is a database with one connection, so that a test meets what its last query left behind.
type client struct {
	*DB
	t *testing.T
}

func connect(t *testing.T, url string) client {
	t.Helper()
	db, err := Open(url, 1)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(db.Close)
	return client{db, t}
}

func (c client) query(sql string, params ...Kind) *Query {
	c.t.Helper()
	source, err := c.Parse(sql, params)
	if err != nil {
		c.t.Fatal(err)
	}
	q, err := c.Describe(c.t.Context(), source)
	if err != nil {
		c.t.Fatal(err)
	}
	return q
}

// texts returns the cells that some Selects give, once all have been read.
func texts(ctx context.Context, r *Reader, selects ...Select) (string, error) {
	results, err := r.ReadAll(ctx, selects...)
	var cells []string
	for _, v := range slices.Concat(slices.Concat(results...)...) {
		cells = append(cells, v.Text)
	}
	return strings.Join(cells, "|"), err
}

func (c client) want(want string, selects ...Select) {
	c.t.Helper()
	if got, err := texts(c.t.Context(), &c.Reader, selects...); err != nil || got != want {
		c.t.Errorf("got %.200q, %v; want %.200q", got, err, want)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never: %s", what)
		}
	}
}

func TestValuesOutliveTheirRows(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		long := strings.Repeat("é", 3*readBuffer)
		db.Run(t, "CREATE TABLE t (id INTEGER PRIMARY KEY, v "+db.Pick("TEXT", "TEXT", "LONGTEXT")+");"+
			"INSERT INTO t VALUES (1, 'first'), (2, '"+long+"'), (3, ''), (4, NULL), (5, 'last')")
		c := connect(t, db.URL)
		c.want("first|"+long+"|||last", Select{From: c.query("SELECT v, id FROM t"), Columns: []int{0}, OrderBy: []Order{{Column: 1}}})
	})
}

func TestAnErrorAfterSomeRowsIsReported(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		db.Run(t, "CREATE TABLE t (id INTEGER PRIMARY KEY); INSERT INTO t SELECT n FROM "+db.Numbers(9000))
		urls := []string{db.URL}
		if db.Kind == dbtest.Postgres {
			urls = append(urls, db.Pooled(t, 1))
		}
		for _, url := range urls {
			c := connect(t, url)
			overflows := c.query("SELECT id, CASE WHEN id < 9000 THEN 0 ELSE ABS(-9223372036854766808 - id) END AS n FROM t")
			rows := 0
			err := c.Stream(t.Context(), Select{From: overflows}, func([]Value) error {
				rows++
				return nil
			})
			if err == nil || errors.Is(err, ErrUnavailable) || rows == 0 {
				t.Errorf("got %v after %d rows", err, rows)
			}
			c.want("9000", Select{From: c.query("SELECT MAX(id) AS n FROM t")})
		}
	})
}

func TestAQueryThatIsLeftStopsOnTheServer(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		db.Run(t, "CREATE TABLE t (id INTEGER); INSERT INTO t SELECT n FROM "+db.Numbers(1000))
		c, enough := connect(t, db.URL), errors.New("enough")
		running := db.Pick("SELECT 0", "SELECT COUNT(*) FROM pg_stat_activity WHERE state = 'active' AND query LIKE '%end' || 'less%'",
			"SELECT COUNT(*) FROM information_schema.processlist WHERE info LIKE CONCAT('%end', 'less%')")
		for _, test := range []string{"> 0", "< 0"} { // left at the first row, and before it
			q := c.query("SELECT a.id AS endless FROM t a, t b, t c, t d WHERE a.id + b.id + c.id + d.id " + test)
			ctx, cancel := context.WithTimeoutCause(t.Context(), 200*time.Millisecond, enough)
			if err := c.Read(ctx, []Select{{From: q}}, func(int, []Value) error { return enough }); !errors.Is(err, enough) {
				t.Errorf("got %v", err)
			}
			cancel()
			eventually(t, "the query stops", func() bool { return db.Count(t, running) == 0 && c.InUse() == 0 })
			c.want("1000", Select{From: c.query("SELECT MAX(id) AS n FROM t")})
		}
	})
}

func TestMoreStatementsThanAConnectionKeeps(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		c := connect(t, db.URL)
		q := c.query("SELECT 7 AS n")
		for limit := range 2*maxPrepared + 9 {
			c.want("7|7", Select{From: q, Limit: limit}, Select{From: q})
		}
	})
}

func TestASnapshotNeverTakesAReloadedTableForEmpty(t *testing.T) {
	for name, reload := range map[string]string{
		"truncated": "TRUNCATE TABLE t; INSERT INTO t VALUES (1)",
		"swapped":   "CREATE TABLE fresh AS SELECT 1 AS id; DROP TABLE t; ALTER TABLE fresh RENAME TO t",
	} {
		t.Run(name, func(t *testing.T) {
			dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
				db.Run(t, "CREATE TABLE t (id INTEGER); INSERT INTO t VALUES (1); CREATE TABLE other AS SELECT 1 AS id")
				c := connect(t, db.URL)
				other, q := Select{From: c.query("SELECT id FROM other")}, Select{From: c.query("SELECT id FROM t")}
				read := func(between string) (got string, err error) {
					err = c.Snapshot(t.Context(), func(r *Reader) error {
						if _, err = texts(t.Context(), r, other); err == nil {
							db.Run(t, between)
							got, err = texts(t.Context(), r, q)
						}
						return err
					})
					return got, err
				}
				if got, err := read(strings.Replace(reload, "TRUNCATE TABLE", db.Pick("DELETE FROM", "TRUNCATE", "TRUNCATE"), 1)); err == nil && got != "1" {
					t.Errorf("got %q", got)
				}
				if got, err := read(db.Pick("", "CREATE INDEX ON t (id);", "") + "INSERT INTO t VALUES (2)"); err != nil || got != "1" {
					t.Errorf("the next snapshot gave %q, %v", got, err)
				}
			})
		})
	}
}

func TestAURLThatCannotWorkIsRefused(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		for query, want := range map[string]string{
			"?unknown=1": "unknown",
			db.Pick("", "?statement_timeout=soon", "?collation=latin1_bin"): db.Pick("", "soon", "latin1_bin"),
		} {
			if err := connect(t, db.URL+query).Ping(t.Context()); !errors.Is(err, ErrRefused) || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v", query, err)
			}
		}
	}, dbtest.Postgres, dbtest.MySQL)
}
