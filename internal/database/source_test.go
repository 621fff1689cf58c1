package database

import (
	"fmt"
	"strings"
	"testing"

	"github.com/triplify/triplify/internal/dbtest"
)

func TestEachDialectTellsCodeFromText(t *testing.T) {
	const postgres, mysql, sqlite = "postgres://db.test/d", "mysql://db.test/d", "sqlite:d"
	for _, c := range []struct{ url, sql, want string }{
		{postgres, `SELECT '\', E'\';', $a$;$$;$a$, "a;" /* /* ; */ ; */ -- ;`, ""},
		{postgres, `SELECT tags ? 'a' FROM t;`, ""},
		{postgres, `SELECT 1 # 2; SELECT 3`, "several statements"},
		{postgres, `SELECT 1 INTO t`, "may only read"},
		{mysql, "SELECT '\\';', \";\", `;` /* /* */ # ;", ""},
		{mysql, `SELECT 1--1; SELECT 2`, "several statements"},
		{mysql, `SELECT '\'`, "never closed"},
		{sqlite, `SELECT '\', [;], "a"";"`, ""},
		{sqlite, `SELECT ?`, "has no value"},
		{sqlite, `SELECT $1`, "has no value"},
		{sqlite, `SELECT 1) UNION SELECT (2`, "closes nothing"},
		{sqlite, `DELETE FROM t`, "must be a SELECT"},
	} {
		if _, err := connect(t, c.url).Parse(c.sql, nil); (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s: got %v, want %q", c.sql, err, c.want)
		}
	}
}

func TestAParameterStaysText(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		const text = `\' OR 1 = 1; -- $1 ? 😀`
		c := connect(t, db.URL)
		c.want("<"+text+">", Select{From: c.query("SELECT '<$1>' AS v", Text), Params: []string{text}})
	})
}
