package mapping

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/triplify/triplify/internal/dbtest"
)

// blog is the data of most tests. Post 3 is a draft.
const blog = `
CREATE TABLE users (id INTEGER PRIMARY KEY, name VARCHAR(40), mail VARCHAR(40));
INSERT INTO users VALUES (1, 'editor', 'editor@example.com'), (2, 'guest', NULL);
CREATE TABLE posts (id INTEGER PRIMARY KEY, title VARCHAR(40), author INTEGER, parent INTEGER, published INTEGER);
INSERT INTO posts VALUES (1, 'First', 1, 0, 1), (2, 'Second', 2, 1, 1), (3, 'Draft', 1, 1, 0);
CREATE TABLE tags (post INTEGER, tag VARCHAR(40));
INSERT INTO tags VALUES (1, 'go'), (1, 'rdf'), (1, 'go'), (3, 'secret'), (9, 'orphan');`

func TestBadConfigsAreNamedByLine(t *testing.T) {
	db := dbtest.New(t, dbtest.SQLite)
	db.Run(t, blog)
	const post = "queries:\n  post: SELECT id FROM posts\n"
	for config, want := range map[string]string{
		"":                              "1: the file holds no configuration",
		"TTL: 5":                        "1: there are no queries",
		"<?php\n$triplify['a']: b: c":   "this is PHP",
		"queries:\n\tpost: SELECT 1":    "2: this line is indented with a tab",
		"queries:\n  post: S\xf6ren":    "2: this line is not UTF-8",
		"```yaml\n" + post:              "1: this line is Markdown",
		"TTL: 5\nbase:\u00a0x\n" + post: "2: this line has a no-break space",
		"queries:\n  post: >\n    SELECT id FROM posts -- only public\n    WHERE published": "2: queries.post: YAML joins the lines",
		"queries:\n  post: SELECT id FROM posts -- it's\n    WHERE published":               "2: queries.post: YAML joins the lines",
		post + "CallbackFunctions: {emial: md5}":                                            "3: CallbackFunctions.emial: no column has this name",
		"queries:\n  t: SELECT 1, 2 AS \"p^^xsd:datetime\"":                                 "(did you mean xsd:dateTime?)",
		"- a":                                               "1: expected keys with values",
		post + "clasMap: {}":                                `3: unknown key "clasMap" (did you mean "classMap"?)`,
		post + "ttl: 1\nTTL: 2":                             "4: TTL: this key is also on line 3",
		post + "  post: SELECT 2":                           "3: queries.post: this key is also on line 2",
		post + "---\nTTL: 1":                                "starts a second document",
		post + "TTL: soon":                                  "3: TTL: expected seconds",
		post + "LinkedDataDepth: 4":                         "3: LinkedDataDepth: expected a whole number from 0 to 3",
		post + "timezone: Mars":                             `3: timezone: unknown time zone "Mars"`,
		post + "base: example.com":                          "3: base: expected an http or https URL",
		post + "base: http://a:b@c/":                        "3: base: must not hold a user name or password",
		post + "base: ${NO_SUCH_BASE}":                      "3: base: the environment variable NO_SUCH_BASE is not set",
		post + "classMap:\n  post: sic:Post":                `4: classMap.post: prefix "sic" is not declared (did you mean "sioc"?)`,
		post + "CallbackFunctions:\n  mail: hideMail":       `4: CallbackFunctions.mail: unknown function "hideMail"`,
		"queries:\n  /^a(?=b)/: SELECT 1":                   "2: queries./^a(?=b)/: error parsing regexp",
		"queries:\n  post: DELETE FROM posts":               "2: queries.post: the query must be a SELECT",
		"queries:\n  post: SELECT 1; DROP TABLE posts":      "2: queries.post: the query holds several statements",
		"queries:\n  post: SELECT id FROM posts WHERE $1":   "2: queries.post: $1 has no value",
		"queries:\n  post: SELECT id FROM pots":             "2: queries.post: no such table: pots",
		"queries:\n  post: SELECT id, \"titel\" FROM posts": "2: queries.post: no such column",
		"queries:\n  update: SELECT id FROM posts":          "2: queries.update: an update query selects a time and a resource",
		"queries:\n  post:\n    - SELECT id, title AS \"dct:title\" FROM posts": `3: queries.post[0]: column "dct:title": prefix "dct" is not declared (did you mean "dcterms"?)`,
		"queries:\n  post:\n    - SELECT id, 'a: b' AS x FROM posts":            `3: queries.post[0]: YAML reads the ": " in this query as a key`,
		"queries:\n  post: SELECT id, title AS \"t@en->user\" FROM posts":       "only one of @language, ^^datatype and ->target",
		"queries:\n  post: SELECT id, title AS \"t:unc\" FROM posts":            `"t:unc" must be followed`,
	} {
		if got := loadError(t.Context(), db.URL, config); !strings.HasPrefix(got, "triplify.yaml:") || !strings.Contains(got, want) {
			t.Errorf("%q:\n got %s\nwant %s", config, got, want)
		}
	}
}

func TestWaysToSaveAConfigLoadTheSame(t *testing.T) {
	db := dbtest.New(t, dbtest.SQLite)
	db.Run(t, blog)
	const clean = "classMap:\n  post: sioc:Post\nqueries:\n  post: |\n    SELECT id, -- the key\n    title FROM posts\nlicense: http://y.test/cc\n"
	want := open(t, db, clean).dump()
	for name, config := range map[string]string{
		"BOM":         "\uFEFF" + clean,
		"CRLF":        strings.ReplaceAll(clean, "\n", "\r\n"),
		"letter case": strings.NewReplacer("classMap", "CLASSMAP", "queries", "Queries", "license", "License").Replace(clean),
		"markers":     "---\n" + clean + "...\n",
	} {
		t.Run(name, func(t *testing.T) {
			f := open(t, db, config)
			f.wantSame(f.dump(), want)
		})
	}
}

func TestEveryEscapeOfJSONLoads(t *testing.T) {
	f := open(t, dbtest.New(t, dbtest.SQLite), `{"noType": true, "queries": {"t": "SELECT 1, '\ud83d\ude00 \/ \u00f6 \\ud83d\\ude00' AS v"}}`)
	f.want(f.dump(), `<t/1> :v "😀 / ö \\ud83d\\ude00"`)
}

func TestAConfigFromPHPLoads(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		db.Run(t, blog)
		f := open(t, db, `{
    "db": {},
    "namespaces": {"vocabulary": "http://y.test/v/", "base": "http://z.test/lod", "wp": "http://y.test/wp#"},
    "queries": {
        "post": {
            "0": "SELECT id, title AS \"dc:title\", author AS \"sioc:has_creator\" FROM posts WHERE id = 1",
            "parent": "SELECT id, parent FROM posts"
        },
        "user": ["SELECT id, mail AS \"foaf:mbox_sha1sum\", 'http://y.test/me' AS \"foaf:homepage\" FROM users WHERE id = 1"]
    },
    "objectProperties": {"sioc:has_creator": "user", "foaf:homepage": ""},
    "classMap": {"user": "wp:User"},
    "license": "http://y.test/cc",
    "metadata": {"dc:title": "Blog", "dc:publisher": ""},
    "register": true, "TTL": "60", "cachedir": "cache/", "LinkedDataDepth": "2", "use_mod_rewrite": false,
    "CallbackFunctions": {"foaf:mbox_sha1sum": "sha1"}, "provenance": [], "pingback": {"enabled": true, "write": false}
}`)
		f.want(f.dump(),
			`<http://z.test/lod/> cc:license <http://y.test/cc>`,
			`<http://z.test/lod/> dc:title "Blog"`,
			`<http://z.test/lod/post/1> a <http://y.test/v/post>`,
			`<http://z.test/lod/post/1> dc:title "First"`,
			`<http://z.test/lod/post/1> sioc:has_creator <http://z.test/lod/user/1>`,
			`<http://z.test/lod/user/1> a <http://y.test/wp#User>`,
			`<http://z.test/lod/user/1> foaf:homepage <http://y.test/me>`,
			`<http://z.test/lod/user/1> foaf:mbox_sha1sum "`+phpCallbacks["sha1"]("editor@example.com")+`"`)
		s := f.Settings()
		if s.TTL != time.Minute || s.Depth != DepthClasses || !s.Register || s.Registry != "" || s.Provenance || s.Pingback != (Pingback{Enabled: true}) {
			t.Errorf("got settings %+v", s)
		}
	})
}

func TestVariablesAndPathsOfAFile(t *testing.T) {
	db := dbtest.New(t, dbtest.SQLite)
	db.Run(t, blog)
	dir, name := filepath.Split(strings.TrimPrefix(db.URL, "sqlite:"))
	t.Setenv("FILE", name)
	t.Setenv("HOST", "x.test")
	path := filepath.Join(dir, "triplify.yaml")
	config := "database: sqlite:${FILE}\nbase: http://${HOST}\nstate: ./${HOST}\nnoType: 1\nqueries:\n  t: SELECT 1, '${HOST}' AS v"
	if err := os.WriteFile(path, []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	m, err := Load(path, Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	f := fixture{Mapping: m, t: t}
	f.want(f.dump(), `<t/1> :v "${HOST}"`)
	if got := m.Settings().State; got != filepath.Join(dir, "x.test") {
		t.Errorf("state is %s", got)
	}
}

func TestErrorsHideThePassword(t *testing.T) {
	for _, url := range []string{
		"postgres://u:hunter2@127.0.0.1:x/db", "postgres://u:hunter2/x@127.0.0.1/db", "postgres://u:hunter2%zz@127.0.0.1/db",
		"postgres://u:hunter2@127.0.0.1/db?sslmode=maybe", "mysql://u:hunter2#x@127.0.0.1/db", "mysql://u:hunter2@127.0.0.1",
		"mysql://u:hunter2@127.0.0.1/db?tls=maybe", "postgres://u:x@hunter2/x@127.0.0.1/db", "oracle://u:hunter2@127.0.0.1/db", "u:hunter2@tcp(127.0.0.1)/db",
	} {
		if _, err := Parse("f", []byte("queries: {t: SELECT 1}"), Options{Database: url}); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", url, err)
		}
	}
}

func TestCallbacksDoWhatPHPDoes(t *testing.T) {
	for _, c := range [][3]string{
		{"strip_tags", "<p>a &amp; <b>b</b><!-- c --> 1 < 2</p>", "a &amp; b 1 < 2"},
		{"html_entity_decode", "S&ouml;ren &lt;3&#59; ?a&copy=2&copyx;", "Sören <3; ?a&copy=2&copyx;"},
		{"trim", "\x00 a\u00a0\n", "a\u00a0"},
		{"strtolower", "ÄB", "Äb"},
		{"strtoupper", "äb", "äB"},
		{"md5", "a", "0cc175b9c0f1b6a831c399e269772661"},
		{"sha1", "a", "86f7e437faa5a7fce15d1ddcb9eaeaea377667b8"},
		{"urlencode", "a b~/ö", "a+b%7E%2F%C3%B6"},
	} {
		if got := phpCallbacks[c[0]](c[1]); got != c[2] {
			t.Errorf("%s(%q) = %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestANoBreakSpaceInSQLIsNamed(t *testing.T) {
	db := dbtest.New(t, dbtest.SQLite)
	if got := loadError(t.Context(), db.URL, "queries:\n  t: SELECT 1\u00A0AS id"); !strings.Contains(got, ":2: queries.t: the query has a no-break space") {
		t.Errorf("got %s", got)
	}
	open(t, db, "queries:\n  t: SELECT 1, 'a\u00A0b' AS \"c\u00A0d\"")
}
