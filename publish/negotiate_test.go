package publish

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/triplify/triplify/internal/dbtest"
	"github.com/triplify/triplify/internal/rdftest"
	"github.com/triplify/triplify/rdf"
)

func TestAccept(t *testing.T) {
	s, _ := serveBlog(t, "")
	for accept, want := range map[string]string{
		"":    "application/n-triples",
		"*/*": "application/n-triples",
		"application/ld+json, application/trig, text/turtle;q=0.5":        "application/ld+json",
		"text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8": "text/html; charset=utf-8",
		"text/html, application/rdf+xml":                                  "application/rdf+xml",
		"text/turtle;q=0.2, application/rdf+xml;q=0.3":                    "application/rdf+xml",
		"*/*, application/trig":                                           "application/trig",
		"*/*, application/n-triples;q=0":                                  "text/turtle; charset=utf-8",
		"text/turtle;q=0.5,\tapplication/trig":                            "application/trig",
		"application/trig;q=0.9 ; x=y, text/turtle;q=0.5":                 "application/trig",
		`application/ld+json;profile="a,b";q=0.1, application/trig;q=0.5`: "application/trig",
		"text/*":                     "text/turtle; charset=utf-8",
		"Text/Turtle; charset=utf-8": "text/turtle; charset=utf-8",
		"text/n3":                    "text/n3; charset=utf-8",
		"application/json":           "application/json",
	} {
		got := s.get("post/1", "Accept", accept)
		s.wantHeader(got, "Content-Type", want)
		s.wantHeader(got, "Vary", "Accept, Accept-Encoding")
	}
	for _, accept := range []string{"text/n3", "text/rdf+n3", "text/plain"} {
		if got, want := s.get("post/1", "Accept", accept).body, s.get("post/1").body; got != want {
			t.Errorf("%s: got %q, want N-Triples", accept, got)
		}
	}
	if got := s.do(http.StatusNotAcceptable, http.MethodGet, "post/1", "Accept", "image/png"); !strings.Contains(got.body, "text/turtle") {
		t.Errorf("the refusal is %q", got.body)
	}
}

func TestTOutput(t *testing.T) {
	s, _ := serveBlog(t, "")
	for _, name := range []string{"ntriples", "Turtle", "ttl", "rdfxml", "json-ld", "n3"} {
		s.want(s.get("post/1?t-output="+name, "Accept", "image/png"), firstPost)
	}
	s.want(s.get("post/1?t-output=nquads"), "<post/1> {"+firstPost+"}")
	s.do(http.StatusBadRequest, http.MethodGet, "post/1?t-output=csv")

	var got map[string]map[string][]struct{ Type, Value string }
	if err := json.Unmarshal([]byte(s.get("update?t-output=json").body), &got); err != nil {
		t.Fatal(err)
	}
	if parts := got[testBase+"update"]["http://purl.org/dc/terms/hasPart"]; len(parts) != 2 || parts[0].Type != "uri" {
		t.Errorf("got %v", got)
	}
}

func TestAwkwardTextAndNamesInEverySyntax(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		text := "\"q\" \\ \r\n\v😀" + db.Pick("\x00\xff", "", "\x00")
		db.Run(t, "CREATE TABLE t (v TEXT)")
		if _, err := db.Exec("INSERT INTO t VALUES ("+db.Pick("?", "$1", "?")+")", text); err != nil {
			t.Fatal(err)
		}
		s := serve(t, db, `{noType: true, queries: {t: 'SELECT 1 AS id, v AS "zip code", v AS "2nd" FROM t'}}`)
		for _, name := range []string{"ntriples", "turtle", "jsonld", "rdfxml"} {
			value := strings.ToValidUTF8(text, "\uFFFD")
			if name == "rdfxml" {
				value = strings.NewReplacer("\v", "\uFFFD", "\x00", "\uFFFD").Replace(value)
			}
			var want []rdf.Quad
			for _, local := range []string{"zip%20code", "2nd"} {
				want = append(want, rdf.Quad{Subject: rdf.IRI(testBase + "t/1"), Predicate: rdf.IRI(testBase + "vocabulary/" + local), Object: rdf.Text(value)})
			}
			rdftest.Equal(t, s.statements(s.get("t/1?t-output="+name)), want)
		}
	})
}

func TestRDFXMLIsNotOfferedForPredicatesThatItCannotHold(t *testing.T) {
	s := serve(t, dbtest.New(t, dbtest.SQLite), `queries: {t: 'SELECT 1, 2 AS "http://y.test/31"'}`)
	s.wantHeader(s.get("t/1", "Accept", "application/rdf+xml, text/turtle;q=0.1"), "Content-Type", "text/turtle; charset=utf-8")
	s.do(http.StatusNotAcceptable, http.MethodGet, "t/1", "Accept", "application/rdf+xml")
	s.do(http.StatusNotAcceptable, http.MethodGet, "-/dump.rdf")
}
