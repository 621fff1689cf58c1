package mapping

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/triplify/triplify/internal/dbtest"
	"github.com/triplify/triplify/rdf"
)

const (
	onSQLite = 1 << iota
	onPostgres
	onMySQL
	onAll = onSQLite | onPostgres | onMySQL
)

func runsOn(db *dbtest.DB, kinds int) bool {
	return kinds&map[dbtest.Kind]int{dbtest.SQLite: onSQLite, dbtest.Postgres: onPostgres, dbtest.MySQL: onMySQL}[db.Kind] != 0
}

var valueCases = []struct {
	on                     int
	sqlType, value, suffix string
	timezone               string
	want                   string // the objects, joined by |
	skipped                bool
	asStored               bool // a filter does not take the published form
}{
	{on: onAll, sqlType: "INTEGER", value: "0", want: `"0"^^xsd:integer`},
	{on: onAll, sqlType: "INTEGER", value: "NULL"},
	{on: onAll, sqlType: "BIGINT", value: "-9223372036854775807", want: `"-9223372036854775807"^^xsd:integer`},
	{on: onMySQL, sqlType: "BIGINT UNSIGNED", value: "18446744073709551615", want: `"18446744073709551615"^^xsd:integer`},
	{on: onPostgres | onMySQL, sqlType: "NUMERIC(30,21)", value: "0.123456789012345678901", want: `"0.123456789012345678901"^^xsd:decimal`},
	{on: onAll, sqlType: "NUMERIC(10,2)", value: "2.50", want: `"2.5"^^xsd:decimal`},
	{on: onAll, sqlType: "DOUBLE PRECISION", value: "0.1", want: `"1.0E-1"^^xsd:double`},
	{on: onAll, sqlType: "FLOAT4", value: "70.22", want: `"7.022E1"^^xsd:double`},
	{on: onPostgres, sqlType: "FLOAT8", value: "'NaN'", want: `"NaN"^^xsd:double`},
	{on: onPostgres, sqlType: "FLOAT8", value: "'-infinity'", want: `"-INF"^^xsd:double`},
	{on: onPostgres, sqlType: "NUMERIC", value: "'NaN'", skipped: true},
	{on: onMySQL, sqlType: "YEAR", value: "2008", want: `"2008"^^xsd:integer`},
	{on: onMySQL, sqlType: "BIT(10)", value: "b'1000000001'", want: `"513"^^xsd:integer`},
	{on: onMySQL, sqlType: "INT(5) ZEROFILL", value: "7", want: `"7"^^xsd:integer`},

	{on: onPostgres | onSQLite, sqlType: "BOOLEAN", value: "true", want: `"true"^^xsd:boolean`},
	{on: onPostgres | onSQLite, sqlType: "BOOLEAN", value: "false", want: `"false"^^xsd:boolean`},
	{on: onMySQL, sqlType: "TINYINT(1)", value: "3", want: `"3"^^xsd:integer`},
	{on: onAll, sqlType: "SMALLINT", value: "1", suffix: "^^xsd:boolean", want: `"true"^^xsd:boolean`},
	{on: onMySQL, sqlType: "TINYINT(1)", value: "1", suffix: "^^xsd:boolean", want: `"true"^^xsd:boolean`},

	{on: onAll, sqlType: "TEXT", value: "''"},
	{on: onAll, sqlType: "TEXT", value: "'Sören 😀 \"q\"'", want: `"Sören 😀 \"q\""`},
	{on: onAll, sqlType: "CHAR(5)", value: "'ab'", want: `"ab"`},
	{on: onMySQL, sqlType: "VARCHAR(9) CHARACTER SET latin1", value: "'Sören'", want: `"Sören"`},
	{on: onMySQL, sqlType: "VARCHAR(9) COLLATE utf8mb4_bin", value: "'Sören'", want: `"Sören"`},
	{on: onAll, sqlType: "TEXT", value: "'Haus'", suffix: "@de-CH", want: `"Haus"@de-CH`},
	{on: onAll, sqlType: "TEXT", value: "'n/a'", suffix: "^^xsd:integer", skipped: true},
	{on: onAll, sqlType: "TEXT", value: "' +007 '", suffix: "^^xsd:integer", asStored: true, want: `"7"^^xsd:integer`},
	{on: onAll, sqlType: "INTEGER", value: "7", suffix: "^^xsd:string", want: `"7"`},
	{on: onAll, sqlType: "TEXT", value: "'<b>'", suffix: "^^rdf:HTML", want: `"<b>"^^rdf:HTML`},
	{on: onSQLite, sqlType: "INTEGER", value: "'many'", want: `"many"`},
	{on: onSQLite, sqlType: "", value: "7", want: `"7"^^xsd:integer`},
	{on: onSQLite, sqlType: "", value: "NULL"},

	{on: onSQLite | onMySQL, sqlType: "BLOB", value: "x'00ff1a'", want: `"00FF1A"^^xsd:hexBinary`},
	{on: onPostgres, sqlType: "BYTEA", value: `'\x00ff1a'`, want: `"00FF1A"^^xsd:hexBinary`},
	{on: onPostgres, sqlType: "UUID", value: "'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11'", want: `"a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"`},
	{on: onAll, sqlType: "JSON", value: `'{"a": 1}'`, want: `"{\"a\": 1}"`},
	{on: onMySQL, sqlType: "ENUM('sad','ok')", value: "'ok'", want: `"ok"`},
	{on: onPostgres, sqlType: "mood", value: "'ok'", want: `"ok"`},
	{on: onPostgres, sqlType: "TEXT[]", value: `ARRAY['a,b', NULL, 'c"d', '']`, want: `"a,b"|"c\"d"`},
	{on: onPostgres, sqlType: "INT[][]", value: "'{{1,2},{3,1}}'", want: `"1"^^xsd:integer|"2"^^xsd:integer|"3"^^xsd:integer`},
	{on: onPostgres, sqlType: "mood[]", value: "'{ok}'", want: `"ok"`},
	{on: onPostgres, sqlType: "INT[]", value: "'{}'"},

	{on: onAll, sqlType: "DATE", value: "'2008-01-01'", timezone: "Asia/Tokyo", want: `"2008-01-01"^^xsd:date`},
	{on: onMySQL | onSQLite, sqlType: "DATE", value: "'0000-00-00'"},
	{on: onMySQL | onSQLite, sqlType: "DATETIME", value: "'0000-00-00 00:00:00'"},
	{on: onMySQL, sqlType: "TIMESTAMP NULL", value: "'0000-00-00 00:00:00'"},
	{on: onMySQL | onSQLite, sqlType: "DATE", value: "'2200-00-08'", skipped: true},
	{on: onPostgres, sqlType: "DATE", value: "'infinity'", skipped: true},
	{on: onPostgres, sqlType: "TIMESTAMPTZ", value: "'-infinity'", skipped: true},
	{on: onPostgres, sqlType: "DATE", value: "'0044-03-15 BC'", asStored: true, want: `"-0043-03-15"^^xsd:date`},
	{on: onPostgres, sqlType: "TIMESTAMP", value: "'294276-12-31 23:59:59'", asStored: true, want: `"294276-12-31T23:59:59"^^xsd:dateTime`},
	{on: onPostgres | onSQLite, sqlType: "TIMESTAMPTZ", value: "'1984-03-28 00:00:00+00'", want: `"1984-03-28T00:00:00Z"^^xsd:dateTime`},
	{on: onMySQL, sqlType: "TIMESTAMP", value: "'1984-03-28 00:00:00'", timezone: "Asia/Tokyo", want: `"1984-03-28T00:00:00Z"^^xsd:dateTime`},
	{on: onAll, sqlType: "TIME(6)", value: "'05:00:02.856665'", want: `"05:00:02.856665"^^xsd:time`},
	{on: onPostgres, sqlType: "TIMETZ", value: "'01:58:06+02'", want: `"23:58:06Z"^^xsd:time`},
	{on: onPostgres, sqlType: "INTERVAL", value: "'-2 days'", want: `"-P2D"^^xsd:duration`},
	{on: onPostgres, sqlType: "TIMESTAMPTZ[]", value: "'{2008-01-01 17:58:06+01}'", want: `"2008-01-01T16:58:06Z"^^xsd:dateTime`},
	{on: onPostgres, sqlType: "NUMERIC(5,2)[]", value: "'{2.5}'", want: `"2.5"^^xsd:decimal`},
	{on: onSQLite, sqlType: "DATETIME", value: "'2008-01-01T17:58:06Z'", want: `"2008-01-01T17:58:06Z"^^xsd:dateTime`},
	{on: onAll, sqlType: "TEXT", value: "'2008-01-01 17:58:06'", suffix: "^^xsd:dateTime", want: `"2008-01-01T17:58:06"^^xsd:dateTime`},
	{on: onAll, sqlType: "BIGINT", value: "1199210286", suffix: "^^xsd:date", want: `"2008-01-01"^^xsd:date`},
	{on: onAll, sqlType: "BIGINT", value: "1199210286", suffix: "^^xsd:gYear", want: `"2008"^^xsd:gYear`},
	{on: onAll, sqlType: "INTEGER", value: "800", suffix: "^^xsd:gYear", want: `"0800"^^xsd:gYear`},
	{on: onMySQL, sqlType: "TIME", value: "'100:30:00'", asStored: true, want: `"P4DT4H30M"^^xsd:duration`},
	{on: onPostgres, sqlType: "INTERVAL", value: "'1 year 2 days'", want: `"P1Y2D"^^xsd:duration`},
	{on: onAll, sqlType: "DATETIME(6)", value: "'2008-01-01 05:00:02.856665'", want: `"2008-01-01T05:00:02.856665"^^xsd:dateTime`},
	{on: onAll, sqlType: "DATETIME(6)", value: "'2008-01-01 23:30:00'", suffix: "^^xsd:date", timezone: "America/Denver", want: `"2008-01-01"^^xsd:date`},
	{on: onAll, sqlType: "DATETIME(6)", value: "'2024-07-01 12:00:00'", timezone: "Europe/Berlin", want: `"2024-07-01T10:00:00Z"^^xsd:dateTime`},
	// A time that the clocks skipped or showed twice has the offset from before the change.
	{on: onAll, sqlType: "DATETIME(6)", value: "'2024-03-31 02:30:00'", timezone: "Europe/Berlin", want: `"2024-03-31T01:30:00Z"^^xsd:dateTime`},
	{on: onAll, sqlType: "DATETIME(6)", value: "'2024-10-27 02:30:00'", timezone: "Europe/Berlin", want: `"2024-10-27T00:30:00Z"^^xsd:dateTime`},
	{on: onAll, sqlType: "BIGINT", value: "1199210286", suffix: "^^xsd:dateTime", want: `"2008-01-01T17:58:06Z"^^xsd:dateTime`},

	{on: onAll, sqlType: "TEXT", value: "'http://y.test/Java_(island)'", suffix: "->", want: `<http://y.test/Java_(island)>`},
	{on: onSQLite | onPostgres, sqlType: "TEXT", value: `'http://y.test/a\b'`, suffix: "->", want: `<http://y.test/a%5Cb>`},
	{on: onMySQL, sqlType: "TEXT", value: `'http://y.test/a\\b'`, suffix: "->", want: `<http://y.test/a%5Cb>`},
	{on: onAll, sqlType: "TEXT", value: "'mailto:a@b.test'", suffix: "->", want: `<mailto:a@b.test>`},
	{on: onAll, sqlType: "TEXT", value: "'foaf:Agent'", suffix: "->", want: `foaf:Agent`},
	{on: onAll, sqlType: "TEXT", value: "'post/1'", suffix: "->", want: `<post/1>`},
	{on: onAll, sqlType: "TEXT", value: "'a b#c'", suffix: "->http://y.test/z/", want: `<http://y.test/z/a+b%23c>`},
	{on: onAll, sqlType: "INTEGER", value: "7", suffix: "->nowhere", want: `<nowhere/7>`},
}

func TestValues(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		if db.Kind == dbtest.Postgres {
			db.Run(t, "CREATE TYPE mood AS ENUM ('sad', 'ok')")
		}
		for i, c := range valueCases {
			if !runsOn(db, c.on) {
				continue
			}
			t.Run(c.sqlType+" "+c.value+c.suffix, func(t *testing.T) {
				if db.Kind == dbtest.Postgres {
					c.sqlType = strings.Replace(c.sqlType, "DATETIME", "TIMESTAMP", 1)
				}
				db.Run(t, db.Pick("", "", "SET sql_mode = '';")+
					fmt.Sprintf("CREATE TABLE t%d (id INTEGER, v %s); INSERT INTO t%[1]d VALUES (1, %[3]s)", i, c.sqlType, c.value))
				// The second query makes a look-up on MySQL a UNION, which must not change a type.
				f := open(t, db, fmt.Sprintf(`
timezone: %s
noType: true
queries:
  t:
    - SELECT id, v AS "v%s", 'x' AS rest FROM t%d
    - SELECT id FROM t%[3]d`, c.timezone, c.suffix, i))

				want := []string{`<t/1> :rest "x"`}
				for object := range strings.SplitSeq(c.want, "|") {
					if object != "" {
						want = append(want, "<t/1> :v "+object)
					}
				}
				f.want(f.get("t/1"), want...)
				f.wantSame(f.dump(), f.get("t/1"))
				for _, q := range f.dump() {
					if !c.asStored && q.Object.Kind() == rdf.KindLiteral && q.Predicate.Value() == testBase+"vocabulary/v" {
						if got, err := f.try("t?v=" + url.QueryEscape(q.Object.Value())); subjects(got) != "t/1" {
							t.Errorf("a filter on %s finds %q, %v", q.Object, subjects(got), err)
						}
					}
				}
				if skipped := len(f.skips) > 0; skipped != c.skipped {
					t.Errorf("skipped %v", f.skips)
				}
			})
		}
	})
}

func TestIntegersStayIntegersAmongNullsAndText(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		db.Run(t, "CREATE TABLE t (id INTEGER, n INTEGER); INSERT INTO t VALUES (1, NULL), (2, 5)")
		want := []string{`<t/2> :n "5"^^xsd:integer`}
		if db.Kind == dbtest.SQLite {
			db.Run(t, "INSERT INTO t VALUES (3, 'x'), (4, 6)")
			want = append(want, `<t/3> :n "x"`, `<t/4> :n "6"^^xsd:integer`)
		}
		f := open(t, db, `{noType: true, queries: {t: "SELECT id, n FROM t"}}`)
		f.want(f.dump(), want...)
	})
}

func TestTheTimeZoneOfTheServerChangesNothing(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		db.Run(t, fmt.Sprintf("CREATE TABLE t (id INTEGER, zoned %s, plain %s); INSERT INTO t VALUES (1, '2024-01-01 00:30:00%s', '2024-01-01 00:30:00')",
			db.Pick("DATETIME", "TIMESTAMPTZ", "TIMESTAMP"), db.Pick("DATETIME", "TIMESTAMP", "DATETIME"), db.Pick("Z", "", "")))
		for _, zone := range []string{"-09:00", "+05:30"} {
			db.Run(t, db.Pick("SELECT 1", "ALTER ROLE tester SET timezone = '"+zone+"'", "SET GLOBAL time_zone = '"+zone+"'"))
			f := open(t, db, `{noType: true, queries: {t: "SELECT * FROM t"}}`)
			f.want(f.dump(), `<t/1> :zoned "2024-01-01T00:30:00Z"^^xsd:dateTime`, `<t/1> :plain "2024-01-01T00:30:00"^^xsd:dateTime`)
		}
	})
}

func TestIllTypedValuesAreReportedWithTheirPlace(t *testing.T) {
	db := dbtest.New(t, dbtest.SQLite)
	f := open(t, db, "queries:\n  t: SELECT 1, 'n/a' AS \"size^^xsd:integer\"")
	f.dump()
	want := []Skip{{"triplify.yaml:2: queries.t", "size^^xsd:integer", "the value is not a valid xsd:integer", "n/a"}}
	if !slices.Equal(f.skips, want) {
		t.Errorf("got %v, want %v", f.skips, want)
	}
}
