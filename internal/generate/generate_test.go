package generate

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/triplify/triplify/internal/dbtest"
	"github.com/triplify/triplify/internal/mappingtest"
	"github.com/triplify/triplify/internal/rdftest"
	"github.com/triplify/triplify/mapping"
	"github.com/triplify/triplify/rdf"
)

func TestMain(m *testing.M) { os.Exit(dbtest.Main(m)) }

// from makes a schema, whose names may be in double quotes, and loads what init writes for it.
func from(t *testing.T, db *dbtest.DB, schema string) (*Config, *mappingtest.Site) {
	t.Helper()
	if schema != "" {
		db.Run(t, db.Pick("", "", "SET sql_mode = 'ANSI_QUOTES';")+schema)
	}
	config, err := Read(t.Context(), Options{Database: db.URL})
	if err != nil {
		t.Fatal(err)
	}
	if strings.Contains(config.Text, dbtest.Password) {
		t.Error("the password is in the file")
	}
	return config, mappingtest.Open(t, db, config.Text)
}

func wantText(t *testing.T, c *Config, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(c.Text, part) {
			t.Errorf("%q is not in:\n%s", part, c.Text)
		}
	}
}

func TestChinookIsTheSameGraphFromEachDatabase(t *testing.T) {
	suites := rdftest.SuitesDir(t)
	var first []rdf.Quad
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		db.LoadChinook(t, suites)
		config, site := from(t, db, "")
		site.Want("album/1", `<album/1> a :Album; rdfs:label "For Those About To Rock We Salute You"; :artist <artist/1> .`)
		site.Want("playlist/18", `<playlist/18> a :Playlist; rdfs:label "On-The-Go 1"; :track <track/597> .`)
		site.Want("employee/2", `<employee/2> a :Employee; rdfs:label "Nancy Edwards"; foaf:givenName "Nancy"; foaf:familyName "Edwards";
			:title "Sales Manager"; :hireDate "2002-05-01T00:00:00"^^xsd:dateTime; :city "Calgary"; :state "AB"; :country "Canada";
			:reportsTo <employee/1> .`)
		if s := site.Settings(); s.Depth != mapping.DepthClasses || s.Watch != time.Minute || config.Classes != 10 || len(config.Private) != 13 {
			t.Errorf("got %+v, %d classes, and private %v", s, config.Classes, config.Private)
		}
		site.WantFindings()

		// The title is the database's name, and only one of the scripts puts a space after "Edinburgh".
		all := slices.DeleteFunc(site.All(), func(q rdf.Quad) bool {
			return q.Subject.Value() == site.Base() || strings.HasPrefix(q.Object.Value(), "Edinburgh")
		})
		if first == nil {
			first = all
		}
		rdftest.Equal(t, all, first)
	})
}

func TestKeysAndLinks(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		config, site := from(t, db, `
			CREATE TABLE shelf (room VARCHAR(20), place VARCHAR(20), name TEXT, PRIMARY KEY (room, place));
			CREATE TABLE country (id INT PRIMARY KEY, code CHAR(2) UNIQUE);
			CREATE TABLE authors (id INT PRIMARY KEY, first_name TEXT, last_name TEXT);
			CREATE TABLE book (id INT PRIMARY KEY, book_title TEXT, in_place VARCHAR(20), in_room VARCHAR(20), origin CHAR(2), author_id INT,
				FOREIGN KEY (in_room, in_place) REFERENCES shelf (room, place), FOREIGN KEY (origin) REFERENCES country (code));
			CREATE TABLE book_cites (book_id INT, other_id INT, PRIMARY KEY (book_id, other_id),
				FOREIGN KEY (book_id) REFERENCES book (id), FOREIGN KEY (other_id) REFERENCES book (id));
			CREATE TABLE book_countries (id INT PRIMARY KEY, book_id INT, country_id INT);
			CREATE TABLE book_tag (book_id INT, tag VARCHAR(20), PRIMARY KEY (book_id, tag), FOREIGN KEY (book_id) REFERENCES book (id));
			CREATE TABLE loan (id INT PRIMARY KEY, book_id INT, country_id INT);
			CREATE TABLE colour (word VARCHAR(20) NOT NULL UNIQUE);
			CREATE TABLE imported (id INT, title TEXT);
			CREATE TABLE heap (x INT);
			CREATE VIEW recent AS SELECT id FROM book;
			INSERT INTO shelf VALUES ('a/b', 'c', 'one'), ('a', 'b/c', 'two'), ('a%2Fb', 'c', 'three'), ('dc:x', '', 'four');
			INSERT INTO country VALUES (7, 'de');
			INSERT INTO authors VALUES (3, NULL, 'Homer');
			INSERT INTO book VALUES (1, 'Iliad', 'b/c', 'a', 'de', 3), (2, NULL, NULL, 'a', NULL, NULL);
			INSERT INTO book_cites VALUES (1, 2);
			INSERT INTO book_countries VALUES (1, 1, 7);
			INSERT INTO book_tag VALUES (1, 'epic'), (1, 'war');
			INSERT INTO loan VALUES (5, 1, 7);
			INSERT INTO colour VALUES ('dark blue');
			INSERT INTO imported VALUES (4, 'Four');
			INSERT INTO heap VALUES (9)`)
		site.Want("book/1", `<book/1> a :Book; rdfs:label "Iliad"; :shelf <shelf/a/b%252Fc>; :origin <country/7>; :author <authors/3>;
			:cites <book/2>; :countries <country/7>; :tag "epic", "war" .`)
		site.Want("book/2", `<book/2> a :Book .`)
		site.Want("shelf/a%252Fb/c", `<shelf/a%252Fb/c> a :Shelf; rdfs:label "one"; :room "a/b"; :place "c" .`)
		site.Want("shelf/a/b%252Fc", `<shelf/a/b%252Fc> a :Shelf; rdfs:label "two"; :room "a"; :place "b/c" .`)
		site.Want("shelf/a%25252Fb/c", `<shelf/a%25252Fb/c> a :Shelf; rdfs:label "three"; :room "a%2Fb"; :place "c" .`)
		site.Want("shelf/dc%253Ax%2F", `<shelf/dc%253Ax%2F> a :Shelf; rdfs:label "four"; :room "dc:x" .`)
		site.Want("authors/3", `<authors/3> a :Authors; rdfs:label "Homer"; foaf:familyName "Homer" .`)
		site.Want("loan/5", `<loan/5> a :Loan; :book <book/1>; :country <country/7> .`)
		site.Want("colour/dark+blue", `<colour/dark+blue> a :Colour; :word "dark blue" .`)
		site.Want("imported/4", `<imported/4> a :Imported; rdfs:label "Four" .`)
		if wantText(t, config, "recent: it is a view", "author_id is no foreign key"); db.Kind == dbtest.SQLite {
			site.Want("heap/1", `<heap/1> a :Heap; :x 9 .`)
		} else {
			wantText(t, config, "heap: it has no key")
		}
	})
}

func TestOddNames(t *testing.T) {
	long := strings.Repeat("long_", 12) + "one"
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		_, site := from(t, db, `
			CREATE TABLE "update" ("select" INT PRIMARY KEY, "order" INT, "id" INT, "user" TEXT);
			CREATE TABLE "Order Details" ("No." INT PRIMARY KEY, "unit price" INT, "UnitPrice" INT, "2nd" INT, "dc:a->b@en" INT, "?" INT,
				"say ""hi"" # $1; --" INT, "line`+"\n"+`break" INT, "größe" INT, "`+long+`" INT, "a`+"`"+`b\" INT, "from" INT,
				FOREIGN KEY ("from") REFERENCES "update" ("select"));
			CREATE TABLE order_details (id INT PRIMARY KEY);
			CREATE TABLE "null" (id INT PRIMARY KEY);
			CREATE TABLE "2024" (id INT PRIMARY KEY);
			CREATE TABLE "-" (id INT PRIMARY KEY);
			CREATE TABLE "書籍" (id INT PRIMARY KEY);
			INSERT INTO "update" VALUES (1, 2, 3, 'me');
			INSERT INTO "Order Details" VALUES (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 1)`)
		want := []string{"table", "2024", "order_details", "null", "order_details_2", "update_table", "書籍"}
		if !slices.Equal(site.Classes(), want) || site.HasChanges() {
			t.Errorf("got the classes %q, want %q", site.Classes(), want)
		}
		site.Want("update_table/1", `<update_table/1> a :UpdateTable; :order 2; :id2 3; :user "me" .`)
		site.Want("order_details/1", `<order_details/1> a :OrderDetails; :unitPrice 2; :unitPrice2 3; :2Nd 4; :dcABEn 5; :value 6; :sayHi1 7;
			:lineBreak 8; :größe 9; :long`+strings.Repeat("Long", 11)+`One 10; :aB 11; :from <update_table/1> .`)
	})
}

func TestWhatLooksPrivateIsLeftOut(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		config, site := from(t, db, `
			CREATE TABLE donors (id INT PRIMARY KEY, name TEXT);
			CREATE TABLE account (email VARCHAR(50) PRIMARY KEY, name TEXT);
			CREATE TABLE object (id INT PRIMARY KEY, title TEXT, valuation INT, contact TEXT, giver INT, keeper VARCHAR(50),
				photo `+db.Pick("BLOB", "BYTEA", "BLOB")+`, published INT,
				FOREIGN KEY (giver) REFERENCES donors (id), FOREIGN KEY (keeper) REFERENCES account (email));
			CREATE TABLE gift (object_id INT, giver INT, PRIMARY KEY (object_id, giver), FOREIGN KEY (giver) REFERENCES donors (id));
			CREATE TABLE note (object_id INT, phone TEXT);
			CREATE TABLE sessions (id VARCHAR(40) PRIMARY KEY, payload TEXT);
			CREATE TABLE council_sessions (id INT PRIMARY KEY);
			INSERT INTO sessions VALUES ('LEAK', 'LEAK');
			INSERT INTO council_sessions VALUES (1);
			INSERT INTO donors VALUES (666, 'LEAK');
			INSERT INTO account VALUES ('LEAK', 'LEAK');
			INSERT INTO object VALUES (1, 'Vase', 666, 'LEAK@example.org', 666, 'LEAK', 'LEAK', 1999);
			INSERT INTO gift VALUES (1, 666);
			INSERT INTO note VALUES (1, 'LEAK')`)
		site.Want("object/1", `<object/1> a :Object; rdfs:label "Vase"; :published 1999 .`)
		site.Want("council_sessions/1", `<council_sessions/1> a :CouncilSessions .`)
		all := slices.DeleteFunc(site.All(), func(q rdf.Quad) bool { return q.Subject.Value() == site.Base() })
		if dump := rdftest.Format(all) + config.Text; strings.Contains(dump, "LEAK") || strings.Contains(rdftest.Format(all), "666") {
			t.Errorf("something leaks:\n%s", dump)
		}
		wantText(t, config, "Left out as private: valuation, which looks like a valuation", "contact, which looks like an e-mail address",
			"donors: left out as private", "account: left out as private, since its key email", "whatever published says")
	})
}

func TestRowsThatAreMarkedAsNotPublicAreLeftOut(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		timestamp := db.Pick("TEXT", "TIMESTAMP", "DATETIME")
		config, site := from(t, db, `
			CREATE TABLE post (id INT PRIMARY KEY, is_public BOOLEAN, draft INT, "Hidden" BOOLEAN NOT NULL, deleted_at `+timestamp+`,
				created_at `+timestamp+` DEFAULT '2020-01-01 00:00:00', updated_at `+timestamp+`);
			CREATE TABLE tag (id INT PRIMARY KEY, updated_at `+timestamp+`);
			CREATE TABLE post_tag (post_id INT, tag_id INT, updated_at `+timestamp+`);
			INSERT INTO post (id, is_public, draft, "Hidden", deleted_at) VALUES (1, TRUE, NULL, FALSE, NULL), (2, TRUE, 0, FALSE, NULL),
				(3, FALSE, 0, FALSE, NULL), (4, NULL, 0, FALSE, NULL), (5, TRUE, 1, FALSE, NULL), (6, TRUE, 0, TRUE, NULL),
				(7, TRUE, 0, FALSE, '2021-01-01 00:00:00');
			CREATE TABLE page (id INT PRIMARY KEY, approved CHAR(1), private `+db.Pick("BOOLEAN", "CHAR(1)", "ENUM('t', 'f')")+`);
			INSERT INTO page VALUES (1, 'Y', 'f'), (2, 'N', 'f'), (3, 'Y', 't');
			INSERT INTO tag VALUES (1, NULL);
			INSERT INTO post_tag VALUES (3, 1, '2021-01-01 00:00:00')`)
		site.WantMissing("post/3", "post/4", "post/5", "post/6", "post/7", "page/2", "page/3")
		if len(site.Get("page/1")) == 0 {
			t.Error("page/1 is empty")
		}
		changes, err := site.Changes(t.Context(), time.Unix(0, 0).UTC(), time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC))
		if err != nil || len(changes) != 2 || changes[0].Name != "post1" || changes[1].Name != "post2" || changes[0].Deleted || changes[1].Deleted {
			t.Errorf("got %+v and %v, want updates of posts 1 and 2", changes, err)
		}
		if site.Settings().Watch == 0 || !slices.Equal(config.Filtered, []string{"page", "post"}) {
			t.Errorf("got watch %v and the filtered tables %q", site.Settings().Watch, config.Filtered)
		}
	})
}

func TestDraftsAndWhatLinksToThemAreLeftOut(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		_, site := from(t, db, db.Pick("", "CREATE TYPE stage AS ENUM ('Published', 'review');", "")+`
			CREATE TABLE post (id INT PRIMARY KEY, status `+db.Pick("TEXT", "stage", "ENUM('Published', 'review')")+`);
			CREATE TABLE comment (id INT PRIMARY KEY, post_id INT, parent INT, comment_state TEXT, FOREIGN KEY (parent) REFERENCES comment (id));
			CREATE TABLE vote (id INT PRIMARY KEY, comment_id INT, state TEXT);
			CREATE TABLE list (id INT PRIMARY KEY);
			CREATE TABLE list_post (list_id INT, post_id INT, PRIMARY KEY (list_id, post_id));
			INSERT INTO post VALUES (1, 'Published'), (2, 'review'), (3, NULL);
			INSERT INTO comment VALUES (1, 1, NULL, 'ok'), (2, 2, NULL, 'ok'), (3, 1, NULL, 'spam'), (4, NULL, 1, NULL), (5, 1, 3, 'ok');
			INSERT INTO vote VALUES (1, 1, 'TX'), (2, 2, 'TX'), (3, 3, 'TX'), (4, 4, 'TX');
			INSERT INTO list VALUES (1);
			INSERT INTO list_post VALUES (1, 1), (1, 2)`)
		site.WantMissing("post/2", "post/3", "comment/2", "comment/3", "comment/5", "vote/2", "vote/3")
		site.Want("list/1", `<list/1> a :List; :post <post/1> .`)
		site.Want("vote/4", `<vote/4> a :Vote; :state "TX"; :comment <comment/4> .`)
		site.Want("comment/4", `<comment/4> a :Comment; :parent <comment/1> .`)
		site.WantFindings()
	})
}

func TestViewsArePublishedForAUserWhoHasNothingElse(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		db.Run(t, `CREATE TABLE item (id INT PRIMARY KEY, name TEXT); INSERT INTO item VALUES (1, 'Vase');
			CREATE VIEW exhibit AS SELECT id, name FROM item;
			CREATE USER visitor `+db.Pick("", "PASSWORD", "IDENTIFIED BY")+` '`+dbtest.Password+`'; GRANT SELECT ON exhibit TO visitor`)
		db.URL = strings.Replace(db.URL, "tester", "visitor", 1)
		_, site := from(t, db, "")
		site.Want("exhibit/1", `<exhibit/1> a :Exhibit; rdfs:label "Vase" .`)
	}, dbtest.Postgres, dbtest.MySQL)
}

func TestModifiedTimesBecomeTheLog(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		timestamp := db.Pick("TEXT", "TIMESTAMP", "DATETIME")
		_, site := from(t, db, `
			CREATE TABLE post (id INT PRIMARY KEY, created_at `+timestamp+`, updated_at `+timestamp+`);
			CREATE TABLE node (a INT, b INT, edited INT, changed INT NOT NULL, PRIMARY KEY (a, b));
			INSERT INTO post VALUES (1, '2020-01-01 00:00:00', '2021-01-01 00:00:00'), (2, '2022-01-01 00:00:00', NULL);
			INSERT INTO node VALUES (1, 2, 1, 1700000000)`)
		changes, err := site.Changes(t.Context(), time.Unix(0, 0).UTC(), time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC))
		var got []string
		for _, c := range changes {
			got = append(got, fmt.Sprint(c.At.Year(), " ", c.Name))
		}
		if want := []string{"2021 post1", "2022 post2", "2023 node1/2"}; err != nil || !slices.Equal(got, want) || site.Settings().Watch != 0 {
			t.Errorf("got %q, %v and watch %v, want %q", got, err, site.Settings().Watch, want)
		}
		site.Want("node/1/2", `<node/1/2> a :Node; :a 1; :b 2; :edited 1; dcterms:modified "2023-11-14T22:13:20Z"^^xsd:dateTime .`)

		// Milliseconds are no time that the log takes, so this table needs the scan.
		_, site = from(t, db, `CREATE TABLE event (id INT PRIMARY KEY, updated_at BIGINT); INSERT INTO event VALUES (1, 1700000000000)`)
		if site.Settings().Watch == 0 || !site.HasChanges() {
			t.Errorf("got watch %v, want it beside the update query", site.Settings().Watch)
		}
	})
}

func TestTablesOfTheDatabaseItselfAreLeftOut(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		_, site := from(t, db, "CREATE TABLE schema_migrations (version INT PRIMARY KEY);"+db.Pick(
			"CREATE TABLE item (id INTEGER PRIMARY KEY AUTOINCREMENT); CREATE VIRTUAL TABLE search USING fts5(body); CREATE VIEW broken AS SELECT * FROM gone",
			`CREATE TABLE item (id INT PRIMARY KEY) PARTITION BY RANGE (id); CREATE TABLE low PARTITION OF item FOR VALUES FROM (0) TO (9);
			 CREATE SCHEMA auth; CREATE TABLE auth.users (id INT PRIMARY KEY)`,
			"CREATE TABLE item (id INT PRIMARY KEY)"))
		if !slices.Equal(site.Classes(), []string{"item"}) {
			t.Errorf("got the classes %q", site.Classes())
		}
	})
}

func TestLocate(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	if err := os.Mkdir("site", 0o777); err != nil {
		t.Fatal(err)
	}
	for url, want := range map[string]string{
		"sqlite:a.db": "sqlite:../a.db", "sqlite:site/a.db": "sqlite:a.db", "sqlite:/srv/a.db": "sqlite:/srv/a.db",
		"postgres://ann@db.test/x?sslmode=require": "postgres://ann@db.test/x?sslmode=require",
		"postgres://ann:pw@db.test/x":              "", "postgres://db.test/x?password=pw": "", "postgres://db.test/x?%70assword=pw": "",
		"postgres://db.test/x?sslpassword=pw": "", "mysql://ann:pw@db.test/x": "",
	} {
		if got, err := locate(Options{Database: url, Folder: "site"}); got.url != want || err != nil {
			t.Errorf("%s: got %q and %v, want %q", url, got.url, err, want)
		}
	}
}

func TestAStatusCountsIfItIsPaddedOrHasNoDraftsYet(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		_, site := from(t, db, `
			CREATE TABLE post (id INT PRIMARY KEY, status CHAR(12));
			CREATE TABLE page (id INT PRIMARY KEY, status VARCHAR(12));
			CREATE TABLE note (id INT PRIMARY KEY, status VARCHAR(12));
			INSERT INTO post VALUES (1, 'published '), (2, 'draft ');
			INSERT INTO note VALUES (1, 'live')`)
		db.Run(t, "INSERT INTO page VALUES (1, 'live'), (2, 'draft'); INSERT INTO note VALUES (2, 'draft')")
		site.WantMissing("post/2", "page/2", "note/2")
		if len(site.Get("post/1")) == 0 || len(site.Get("page/1")) == 0 {
			t.Error("a public row is empty")
		}
	})
}
