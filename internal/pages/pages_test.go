package pages

import (
	"testing"

	"github.com/triplify/triplify/rdf"
)

func TestWriteKeepsTextAsText(t *testing.T) {
	var w Writer
	w.Write(`<p title="{}">{}{}</p>`, `"'`, "<b>{}&é\xff", "x")
	if got, want := string(w.out), `<p title="&#34;&#39;">&lt;b&gt;{}&amp;é`+"\uFFFDx</p>"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOnlyWebAndMailLinksAreClickable(t *testing.T) {
	for url, clickable := range map[string]bool{
		"http://x.test/": true, "HTTPS://x.test/": true, "mailto:a@x.test": true, "/": true, "/post/1": true,
		"": false, "javascript:f()": false, "java\tscript:f()": false, "data:text/html,x": false, "ftp://x.test/": false,
		"urn:isbn:1": false, "//x.test/": false, `/\x.test`: false, "/\t/x.test": false, "http": false,
	} {
		var raw, link Writer
		raw.Write(`<a href="{}">t</a>`, url)
		link.link(Link{Text: "t", URL: url})
		wantRaw, wantLink := `<a href="#">t</a>`, "t"
		if clickable {
			wantRaw = `<a href="` + url + `">t</a>`
			wantLink = wantRaw
		}
		if string(raw.out) != wantRaw || string(link.out) != wantLink {
			t.Errorf("%q: got %s and %s", url, raw.out, link.out)
		}
	}
}

func TestTermName(t *testing.T) {
	for iri, want := range map[string]string{
		"http://rdfs.org/sioc/ns#has_creator": "Creator", "http://x.test/unitPrice": "Unit price", "http://x.test/UnitPrice": "Unit price",
		"http://x.test/zip%20code": "Zip code", "http://x.test/2nd_": "2nd", "http://x.test/homeURL": "Home URL",
		"http://x.test/ISBNNumber": "ISBN number", "http://x.test/größe": "Größe", "http://x.test/_": "_", "urn:x:name": "Name",
		"http://x.test/a%FFb": "A\uFFFDb", "http://www.w3.org/2003/01/geo/wgs84_pos#lat": "Latitude",
	} {
		if got := TermName(iri); got != want {
			t.Errorf("%s: got %q, want %q", iri, got, want)
		}
	}
}

func TestLiteralsAreSpelledForPeople(t *testing.T) {
	for _, c := range []struct{ lexical, datatype, want string }{
		{"1.05E1", rdf.XSDDouble, "10.5"}, {"1.0E300", rdf.XSDDouble, "1.0E300"}, {"INF", rdf.XSDDouble, "INF"}, {"NaN", rdf.XSDDouble, "NaN"},
		{"2008-01-01T17:58:06Z", rdf.XSDDateTime, "2008-01-01 17:58:06 UTC"}, {"1.05E1", rdf.XSDString, "1.05E1"},
	} {
		if got := Literal(rdf.Typed(c.lexical, rdf.IRI(c.datatype))).Text; got != c.want {
			t.Errorf("%s: got %s, want %s", c.lexical, got, c.want)
		}
	}
}

func TestLicence(t *testing.T) {
	for iri, want := range map[string]string{
		"http://creativecommons.org/licenses/by-sa/3.0/us/": "CC BY-SA 3.0", "https://creativecommons.org/publicdomain/zero/1.0/": "CC0 1.0",
		"All rights reserved": "All rights reserved",
	} {
		if got := Licence(iri).Text; got != want {
			t.Errorf("%s: got %q, want %q", iri, got, want)
		}
	}
}
