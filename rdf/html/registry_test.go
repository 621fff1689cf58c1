package html_test

import (
	"strings"
	"testing"

	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/rdf/html"
)

func TestARegistryNamesPropertiesAndImpliesOthers(t *testing.T) {
	vocabularies, err := html.ReadRegistry(strings.NewReader("\uFEFF" + `{
		"@comment": "The longer prefix wins.",
		"http://v.test/": {"properties": {
			"title": {"subPropertyOf": ["x:label", "x:name"], "equivalentProperty": "x:title"},
			"kind": {"subPropertyOf": "` + rdf.RDFType + `"}}},
		"http://v.test/card": {"properties": {"fn": {"equivalentProperty": "x:name"}}}}`))
	if err != nil {
		t.Fatal(err)
	}
	expect(t, html.Read, `
		<p itemscope itemtype="http://v.test/books/Novel"><b itemprop="title">Emma</b>
			<link itemprop="kind" href="x:Book"><i itemprop="kind">old</i></p>
		<p itemscope itemtype="http://v.test/card"><b itemprop="fn">Jane</b></p>
		<p itemscope itemtype="http://schema.org/Person"><link itemprop="additionalType" href="x:Author"></p>`,
		rdf.ReadOptions{Microdata: vocabularies}, `PREFIX v: <http://v.test/>
		[] a <http://v.test/books/Novel>, <x:Book>; v:kind <x:Book>, "old";
		   v:title "Emma"; <x:label> "Emma"; <x:name> "Emma"; <x:title> "Emma" .
		[] a v:card; <http://v.test/card#fn> "Jane"; <x:name> "Jane" .
		[] a :Person, <x:Author>; :additionalType <x:Author> .`)
}

func TestBadRegistries(t *testing.T) {
	for text, want := range map[string]string{
		"{\n  oops}":                  "2:3: invalid character 'o'",
		``:                            "1:1: unexpected end",
		`[]`:                          "a registry is a JSON object",
		`{"terms/": {}}`:              `"terms/": a vocabulary is named by an absolute IRI`,
		`{"x:v": {"propertys": {}}}`:  `"x:v": json: unknown field "propertys"`,
		`{"x:v": {"properties": []}}`: `"x:v": a value has the wrong type; write`,
		`{"x:v": {"properties": {"a": {"subPropertyOf": "label"}}}}`: `"label" is not an absolute IRI`,
	} {
		if _, err := html.ReadRegistry(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}
