package mapping

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/triplify/triplify/internal/dbtest"
)

func TestDepths(t *testing.T) {
	full := []string{`<post/1> a :post`, `<post/1> :title "First"`}
	typed := full[:1]
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		db.Run(t, blog)
		for depth, want := range []struct{ root, class []string }{
			{full, full}, {typed, full}, {[]string{"<post> a owl:Class"}, typed}, {nil, nil},
		} {
			f := open(t, db, fmt.Sprintf("LinkedDataDepth: %d\nqueries:\n  post: SELECT id, title FROM posts WHERE id = 1", depth))
			for _, paging := range []string{"", "?t-results=5"} {
				f.want(f.get(paging), want.root...)
				f.want(f.get("post"+paging), want.class...)
				f.want(f.get("post/"+paging), want.class...)
				f.want(f.get("post/1"+paging), full...)
			}
		}
	})
}

const shop = `
CREATE TABLE items (id INTEGER PRIMARY KEY, name VARCHAR(20), price INTEGER, mail VARCHAR(20), cost INTEGER, added TIMESTAMP NULL);
INSERT INTO items VALUES (1, 'pen', 5, 'a', 1, '2008-01-01 17:58:06'), (2, 'Ink', NULL, 'b', 1, NULL), (3, 'pad', 9, 'c', 1, NULL),
	(10, 'cap', 5, 'd', 2, NULL), (11, 'it''s', NULL, 'e', 2, NULL);
CREATE TABLE labels (item INTEGER, label VARCHAR(20));
INSERT INTO labels VALUES (1, 'new'), (1, 'blue'), (3, 'new'), (10, 'blue');`

const shopConfig = `
CallbackFunctions: {mail: md5}
queries:
  item:
    - SELECT id, name AS "rdfs:label@en", price, mail, added FROM items LEFT JOIN labels ON item = id
    - SELECT item, label AS "tag->label" FROM labels
  label: SELECT label FROM labels
`

func TestPagingSortingAndFilters(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		db.Run(t, shop)
		f := open(t, db, shopConfig)
		for target, want := range map[string]string{
			"item?t-results=2":                    "item/1 item/2",
			"item?t-results=2&t-start=3":          "item/10 item/11",
			"item?t-start=4":                      "item/11",
			"item?t-start=5":                      "",
			"item?t-order=id+DESC":                "item/11 item/10 item/3 item/2 item/1",
			"item?t-order=price":                  "item/1 item/10 item/3 item/2 item/11",
			"item?t-order=PRICE+desc&t-results=2": "item/3 item/10",
			"item?t-results=9&price=5":            "item/1 item/10",
			"item?t-results=9&tag=new":            "item/1 item/3",
			"item?tag=new&tag=blue":               "item/1",
			"item?tag=new&price=9":                "item/3",
			"item?rdfs:label=it's":                "item/11",
			"item?rdfs:label@en=Ink":              "item/2",
			"item?rdfs:label=ink":                 "",
			"item?rdfs:label='+OR+''='":           "",
			"item?price=cheap":                    "",
			"item?added=2008-01-01T17:58:06":      "item/1",
			"item?id=3":                           "item/3",
			"item?id=3&cost=2&utm_source=x":       "item/3",
			"?t-results=3&t-start=3":              "item/10 item/11 label/blue",
		} {
			if got := subjects(f.get(target)); got != want {
				t.Errorf("%s: got %q, want %q", target, got, want)
			}
		}
		for _, order := range []string{"id", "id+DESC", "price", "price+DESC", "rdfs:label", "added"} {
			for size := 1; size <= 3; size++ {
				target := "item?t-order=" + order
				if got, want := subjects(f.walk(fmt.Sprint(target, "&t-results=", size))), subjects(f.get(target)); got != want {
					t.Errorf("%s in pages of %d: got %q, want %q", target, size, got, want)
				}
			}
		}
		f.wantSame(f.walk("?t-results=2"), f.dump())

		for _, target := range []string{
			"item?mail=a", "item?t-order=mail", "item?t-order=cost", "item?t-order=price%3BDROP+TABLE+items", "item?t-results=0",
			"item?t-results=x", "item?t-start=-1", "item?t-results=100001", "item?t-after=x", "item?t-after=AAAA",
		} {
			if _, err := f.try(target); !isRequestError(err) {
				t.Errorf("%s: got %v, want a RequestError", target, err)
			}
		}
	})
}

func isRequestError(err error) bool {
	_, ok := errors.AsType[RequestError](err)
	return ok
}

func TestPatterns(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		db.Run(t, shop)
		f := open(t, db, `
queries:
  item: SELECT id FROM items
  /^near\/(-?[0-9.]+),(-?[0-9.]+)\/([0-9]+)\/?$/: |
    SELECT CONCAT('base:item/', id), name FROM items WHERE price BETWEEN $1 - $3 AND $1 + $3 AND cost > $2
  /^items\/([0-9,]+)$/: SELECT id, name FROM items WHERE id IN ($1)
  /^named\/(.+)$/i:
    - SELECT CONCAT('base:item/', id), 'is $1!' AS note FROM items WHERE name = '$1' OR name LIKE '$1_' OR mail = $1
  /^item\/cheap$/: SELECT id, price FROM items WHERE price < 6 AND cost = 1
`)
		f.want(f.get("near/4.5,-0.5/1/"), `<item/1> :name "pen"`, `<item/10> :name "cap"`)
		f.want(f.get("near/100,0/1"))
		f.want(f.get("items/1,3"), `<items/1> :name "pen"`, `<items/3> :name "pad"`)
		f.want(f.get("NAMED/pe"), `<item/1> :note "is pe!"`)
		f.want(f.get("named/it%27s"), `<item/11> :note "is it's!"`)
		f.want(f.get("named/x%27+OR+%271%27=%271"))
		f.want(f.get("item/cheap"), `<item/1> :price "5"^^xsd:integer`)
		f.wantMissing("near/x,1/1")
		longest := "items/" + strings.Repeat("1,", 999) + "1"
		f.want(f.get(longest), `<items/1> :name "pen"`)
		if _, err := f.try(longest + ",1"); !isRequestError(err) || err.Error() != "a list may have at most 1,000 items" {
			t.Errorf("got %v for a list of 1,001 items", err)
		}
		for _, path := range []string{"near/1.2.3,0/1", "items/99999999999999999999999"} {
			if _, err := f.try(path); !isRequestError(err) {
				t.Errorf("%s: got %v, want a RequestError", path, err)
			}
		}
		if got := len(f.dump()); got != 5 {
			t.Errorf("the dump has %d statements, want the 5 of item", got)
		}
	})
}

func TestNarrowedColumnsRevealNothingMore(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		db.Run(t, "CREATE TABLE t (id INTEGER, born DATE, seen TIMESTAMP NULL, flags INTEGER, hash "+db.Pick("BLOB", "BYTEA", "BLOB")+");"+
			"INSERT INTO t VALUES (1, '1980-05-17', '2008-01-01 17:58:06', 6, 'ab'), (2, '1981-01-01', '2008-01-02 00:00:00', 0, NULL)")
		f := open(t, db, `queries: {t: 'SELECT id, born AS "year^^xsd:gYear", born AS "month^^xsd:gMonth", seen AS "day^^xsd:date",
  flags AS "flag^^xsd:boolean", hash FROM t'}`)
		for query, want := range map[string]string{
			"year=1980": "t/1", "year=1980-05-17": "", "day=2008-01-01": "t/1", "day=2008-01-01+17:58:06": "",
			"flag=true": "t/1", "flag=false": "t/2", "hash=6162": "t/1",
		} {
			if got := subjects(f.get("t?" + query)); got != want {
				t.Errorf("%s: got %q, want %q", query, got, want)
			}
		}
		for _, query := range []string{"month=--05", "t-order=month", "t-order=year", "t-order=flag"} {
			if _, err := f.try("t?" + query); !isRequestError(err) {
				t.Errorf("%s: got %v, want a RequestError", query, err)
			}
		}
		l, _ := f.Listing("t", url.Values{"t-order": {"day"}, "t-results": {"1"}})
		if page, err := f.Page(t.Context(), l); err != nil || page.Next.Encode() != "t-order=day&t-results=1&t-start=1" {
			t.Errorf("got %v, %v", page, err)
		}
	})
}

func TestPagesOfAwkwardSortValues(t *testing.T) {
	long, zeros := strings.Repeat("a", 1500), strings.Repeat("0", 40)
	cases := []struct {
		on              int
		sqlType, values string
	}{
		{onAll, "TEXT", fmt.Sprintf("(1, '%sc'), (2, '%[1]sa'), (3, '%[1]sb'), (4, NULL)", long)},
		{onPostgres | onMySQL, "DECIMAL(65,0)", fmt.Sprintf("(1, 3%s), (2, 1%[1]s), (3, 2%[1]s), (4, NULL)", zeros)},
		{onPostgres, "INT[]", "(1, '{2}'), (2, NULL), (3, '{1}'), (4, NULL)"},
	}
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		for i, c := range cases {
			if runsOn(db, c.on) {
				db.Run(t, fmt.Sprintf("CREATE TABLE t%d (id INTEGER, v %s); INSERT INTO t%[1]d VALUES %[3]s", i, c.sqlType, c.values))
				f := open(t, db, fmt.Sprintf("LinkedDataDepth: 2\nqueries: {t: SELECT * FROM t%d}", i))
				for _, order := range []string{"v", "v+DESC"} {
					f.want(f.walk("t?t-results=1&t-order="+order), "<t/1> a :t", "<t/2> a :t", "<t/3> a :t", "<t/4> a :t")
				}
			}
		}
	})
}

func TestLargeDocumentsAreLoadedInParts(t *testing.T) {
	db := dbtest.New(t, dbtest.SQLite)
	f := open(t, db, "queries:\n  t: SELECT n, printf('%.*c', iif(n > 20, n * 100000, 1), 'x') AS v FROM "+db.Numbers(30))
	f.wantSame(f.get("t?t-results=30"), f.dump())
}

func TestAPatternCanSpellADate(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		db.Run(t, shop)
		f := open(t, db, "queries:\n  /^since\\/([0-9]{4})$/: SELECT id, price FROM items WHERE added >= '$1-01-01'")
		f.want(f.get("since/2008"), `<since/1> :price "5"^^xsd:integer`)
		f.want(f.get("since/2009"))
	})
}

func TestASortedListingHasAnIDWithSeveralRowsOnce(t *testing.T) {
	db := dbtest.New(t, dbtest.SQLite)
	db.Run(t, "CREATE TABLE t (id TEXT, n INTEGER); INSERT INTO t VALUES ('b', 1), ('a', 2), ('b', 3), ('a', NULL), ('c', NULL)")
	f := open(t, db, "{LinkedDataDepth: 2, queries: {t: SELECT * FROM t}}")
	for _, f.maxIDsInMemory = range []int{1, 10} {
		if got := f.get("t?t-order=n"); len(got) != 3 || subjects(got) != "t/b t/a t/c" {
			t.Errorf("with room for %d ids, got %q", f.maxIDsInMemory, brief(got))
		}
	}
}
