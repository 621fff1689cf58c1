package mapping

import (
	"fmt"
	"strings"
	"testing"

	"github.com/triplify/triplify/internal/dbtest"
	"github.com/triplify/triplify/rdf"
)

// joined spells a concatenation in each way that db has.
func joined(db *dbtest.DB, parts ...string) []string {
	call := "CONCAT(" + strings.Join(parts, ", ") + ")"
	if db.Kind == dbtest.MySQL {
		return []string{call}
	}
	return []string{call, strings.Join(parts, " || ")}
}

func TestEveryJoinedIDOfADumpCanBeLookedUp(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		db.Run(t, `CREATE TABLE t (a VARCHAR(400), b VARCHAR(20), c CHAR(4), n INTEGER, day DATE);
			INSERT INTO t VALUES ('a/b', 'c', 'x', 1, '2008-01-01'), ('a', 'b/c', 'xy', -2, NULL), ('%2F', '%', 'é', 30, NULL), ('A', 'it''s', '', 0, NULL),
			(NULL, 'x', NULL, NULL, NULL), ('', '/', 'x', 4, NULL), ('a b', 'a_b', 'x', 5, NULL), ('a_b', 'x:y#z', 'x', 6, NULL),
			('`+strings.Repeat("a/", 150)+`', 'b', 'x', 7, NULL)`)
		for _, parts := range [][]string{
			{"a", "'/'", "b"}, {"t.a", "'/'", "c", "'/'", "n"}, {"a", "b", "'-'", "n"}, {"n", "'-'", "n"}, {"day", "'-'", "a"}, {"a", "''''", "b"},
			{"replace(replace(a, '%', '%25'), '/', '%2F')", "'/'", "replace(b, '%', '%25')"}, {"replace(a, '/', '%2F')", "'/'", "b"},
			{"replace(a, ' ', '_')", "'/'", "lower(b)"}, {"'base:node/'", "n", "'#id'"}, {"'base:node/'", "n", "'#'", "c"}, {"'base:node/x'", "c", "''"},
		} {
			for _, id := range joined(db, parts...) {
				f := open(t, db, "queries:\n  t: |\n    SELECT "+id+" AS id, n FROM t")
				documents := map[rdf.Term][]rdf.Quad{}
				for _, q := range f.dump() {
					documents[q.Graph] = append(documents[q.Graph], q)
				}
				for name, want := range documents {
					f.wantSame(f.get(strings.TrimPrefix(name.Value(), testBase)), want)
					if path, _, _ := strings.Cut(want[0].Subject.Value(), "#"); !strings.Contains(path, "%") {
						f.get(strings.TrimPrefix(path, testBase))
					}
				}
				f.wantSame(f.get("t?t-results=100"), f.dump())
				f.wantMissing("t/no/such/id", "node/99")
				f.Close()
			}
		}
	})
}

func TestTheKeyOfATableServesJoinedIDs(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		db.Run(t, "CREATE TABLE t (a VARCHAR(20), n INTEGER, PRIMARY KEY (a, n)); CREATE UNIQUE INDEX by_n ON t (n);"+
			"INSERT INTO t SELECT CONCAT('a/', n % 3), n FROM "+db.Numbers(3000))
		const escaped = "replace(replace(replace(a, '%', '%25'), '/', '%2F'), ':', '%3A')"
		for _, id := range append(joined(db, escaped, "'/'", db.Pick("n", "n::text", "n")), joined(db, "'base:node/'", "n", "'#id'")...) {
			f := open(t, db, "queries:\n  t: |\n    SELECT "+id+" AS id FROM t")
			report, err := f.Check(t.Context())
			if err != nil || len(report.Findings) != 1 || !strings.HasPrefix(report.Findings[0].Message, "each page of the listing") {
				t.Errorf("%s: check gave %+v, %v", id, report, err)
			}
			if db.Kind == dbtest.MySQL {
				own := -db.RowsRead(t) + db.RowsRead(t) // counting reads rows too
				before := db.RowsRead(t) + own
				_, _ = f.try("t/a%252F1/7")
				_, _ = f.try("node/7")
				if rows := db.RowsRead(t) - before; rows > 500 {
					t.Errorf("%s: %d rows were read", id, rows)
				}
			}
		}
	})
}

func TestDescribingAUnionReadsNoRows(t *testing.T) {
	db := dbtest.New(t, dbtest.MySQL)
	db.Run(t, "CREATE TABLE t AS SELECT n FROM "+db.Numbers(5000))
	long := strings.Repeat("x", 70)
	before := db.RowsRead(t)
	open(t, db, `queries: {t: 'SELECT n, n AS "a b" FROM t UNION SELECT n, 0 FROM t'}`)
	if rows := db.RowsRead(t) - before; rows > 2500 {
		t.Errorf("%d rows were read", rows)
	}
	f := open(t, db, fmt.Sprintf(`{noType: true, queries: {t: ['SELECT 1, 2 AS %s UNION SELECT 3, 4', 'SELECT 1, 5 AS v, 6 AS v UNION SELECT 3, 4, 4']}}`, long))
	f.want(f.get("t/1"), "<t/1> :"+long+` "2"^^xsd:integer`, `<t/1> :v "5"^^xsd:integer`, `<t/1> :v "6"^^xsd:integer`)
}

func TestAnIDIsFoundWhateverTypeSQLiteHasStored(t *testing.T) {
	db := dbtest.New(t, dbtest.SQLite)
	db.Run(t, "CREATE TABLE t (a TEXT, n INTEGER, PRIMARY KEY (a, n)); INSERT INTO t VALUES (CAST('x' AS BLOB), 1), ('y', CAST('2' AS BLOB)), ('z', 1.5)")
	f := open(t, db, "queries:\n  t: SELECT a || '/' || n FROM t\n  plain: SELECT a FROM t")
	f.want(f.get("plain/x"), "<plain/x> a :plain")
	for _, path := range []string{"t/x/1", "t/y/2", "t/z/1.5"} {
		f.want(f.get(path), "<"+path+"> a :t")
	}
}
