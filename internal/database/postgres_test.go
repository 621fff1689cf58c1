package database

import (
	"errors"
	"sync"
	"testing"

	"github.com/triplify/triplify/internal/dbtest"
)

func TestTheDefaultsOfAPostgreSQLDatabaseChangeNothing(t *testing.T) {
	db := dbtest.New(t, dbtest.Postgres)
	db.Run(t, `DO $$ DECLARE setting text; BEGIN
		FOREACH setting IN ARRAY ARRAY['bytea_output = escape', 'extra_float_digits = -5', 'IntervalStyle = postgres_verbose',
			'client_encoding = LATIN1', 'standard_conforming_strings = off']
		LOOP EXECUTE format('ALTER DATABASE %I SET %s', current_database(), setting); END LOOP; END $$`)
	for _, url := range []string{db.URL, db.Pooled(t, 1)} {
		c := connect(t, url)
		c.want("é😀|ab|0.30000000000000004|P1DT2H|2008-02-01 17:58:06+00", Select{From: c.query(
			`SELECT 'é😀' AS a, 'ab'::bytea AS b, 0.1::float8 + 0.2 AS c, interval '1 day 2 hours' AS d, timestamptz '2008-02-01 17:58:06Z' AS e`)})
	}
}

func TestAQueryThatWaitsForAReloadNeverFindsTheTableEmpty(t *testing.T) {
	db := dbtest.New(t, dbtest.Postgres)
	db.Run(t, `CREATE TABLE t AS SELECT 1 AS id; CREATE TABLE other AS SELECT 2 AS id; CREATE VIEW v AS TABLE t;
		CREATE TABLE p (id INTEGER) PARTITION BY LIST (id); CREATE TABLE p1 PARTITION OF p DEFAULT; INSERT INTO p VALUES (1)`)
	for _, url := range []string{db.URL, db.Pooled(t, 1)} {
		c := connect(t, url)
		for from, reloaded := range map[string]string{"t": "t", "v": "t", "p": "p1"} {
			q, other := Select{From: c.query("SELECT id FROM " + from)}, Select{From: c.query("SELECT id FROM other")}
			read := func(selects ...Select) (got string, err error) {
				_, _ = texts(t.Context(), &c.Reader, selects...) // so that they are prepared
				reload, err := db.BeginTx(t.Context(), nil)
				if err == nil {
					_, err = reload.Exec("TRUNCATE " + reloaded + "; INSERT INTO " + reloaded + " VALUES (1)")
				}
				if err != nil {
					t.Fatal(err)
				}
				var reading sync.WaitGroup
				reading.Go(func() { got, err = texts(t.Context(), &c.Reader, selects...) })
				eventually(t, "the query waits", func() bool { return db.Count(t, "SELECT COUNT(*) FROM pg_locks WHERE NOT granted") > 0 })
				if err := reload.Commit(); err != nil {
					t.Error(err)
				}
				reading.Wait()
				return got, err
			}
			if got, err := read(q, other); got != "1|2" && !errors.Is(err, ErrUnavailable) {
				t.Errorf("%s and another gave %q, %v", from, got, err)
			}
			if got, err := read(q); got != "1" || err != nil {
				t.Errorf("%s gave %q, %v", from, got, err)
			}
		}
	}
}

func TestARoleWithFewRightsCanRead(t *testing.T) {
	db := dbtest.New(t, dbtest.Postgres)
	db.Run(t, `CREATE ROLE narrow; CREATE SCHEMA closed; CREATE TABLE closed.t AS SELECT 1 AS id; CREATE VIEW v AS TABLE closed.t;
		CREATE TABLE t AS SELECT 2 AS id, 3 AS secret; GRANT SELECT (id) ON t TO narrow; GRANT SELECT ON v TO narrow`)
	for _, revoke := range []string{"SELECT 1", "REVOKE ALL ON pg_locks FROM PUBLIC",
		"GRANT SELECT ON pg_locks TO PUBLIC; REVOKE ALL ON FUNCTION pg_lock_status() FROM PUBLIC"} {
		db.Run(t, revoke)
		c := connect(t, db.URL+"?role=narrow")
		selects := []Select{{From: c.query("SELECT id FROM v")}, {From: c.query("SELECT id FROM t")}}
		c.want("1|2", selects...)
		err := c.Snapshot(t.Context(), func(r *Reader) error {
			db.Run(t, "UPDATE t SET secret = secret + 1")
			_, err := texts(t.Context(), r, selects...)
			return err
		})
		if err != nil {
			t.Errorf("after %s: %v", revoke, err)
		}
	}
}
