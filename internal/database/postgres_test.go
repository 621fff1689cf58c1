package database

import (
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
