package main

import (
	"io"
	"strings"
)

// convert makes a probe of a document on standard input.
func (r *run) convert(limit, syntax string, document io.Reader, want string) probe {
	return probe{limit: limit, want: "^exit 1: .*" + want, try: func() outcome {
		return r.command(document, "convert", "--from", syntax, "--base", "http://a.test/")
	}}
}

func (r *run) readers() []probe {
	const (
		deep = "limit exceeded.*1000"
		xml  = `<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="u:"><a>`
	)
	text := strings.NewReader
	entities := `<!DOCTYPE r [<!ENTITY e "x">`
	for name := "e"; len(name) < 12; name += "e" {
		entities += `<!ENTITY e` + name + ` "` + strings.Repeat("&"+name+";", 10) + `">`
	}
	return []probe{
		r.convert("Turtle: nesting", "turtle", endless("<s> <p> ", "[ <p> "), deep),
		r.convert("Turtle: nesting of lists", "turtle", endless("<s> <p> ", "("), deep),
		r.convert("N3: nesting of formulas", "n3", endless("", "{"), deep),
		r.convert("Turtle: a literal", "turtle", endless(`<s> <p> """`, "text\n"), "limit exceeded.*128 MB"),
		r.convert("N-Triples: an IRI", "ntriples", endless("<u:", "x"), "limit exceeded.*128 MB"),
		r.convert("Turtle: the base", "turtle", endless("", "BASE <a/>\n"), "limit exceeded.*8 KB"),
		r.convert("Turtle: all prefixes", "turtle", text("BASE <"+strings.Repeat("x", 8000)+"/>"+numbered(2000, "PREFIX p#: <>\n")), "limit exceeded.*8 MB"),
		r.convert("RDF/XML: nesting", "rdfxml", endless(xml, "<p><a>"), deep),
		r.convert("RDF/XML: a literal", "rdfxml", endless(xml+"<p>", "text "), "limit exceeded.*128 MB"),
		r.convert("RDF/XML: a tag", "rdfxml", endless(xml+`<p a="`, "text "), "limit exceeded.*128 MB"),
		r.convert("RDF/XML: attributes", "rdfxml", text(xml+"<p"+numbered(1e6, ` a#=""`)+"/>"), "limit exceeded.*10000"),
		r.convert("RDF/XML: entities", "rdfxml", text(entities+"]>"+xml+"<p>&eeeeeeeeeeee;</p>"), "limit exceeded.*entit"),
		// A frame header that asks for a window of 1 GB.
		r.convert("zstd: the window", "ntriples", text("\x28\xb5\x2f\xfd\x00\xa0\x01\x00\x00"), "window.*128 MB"),
	}
}

func (r *run) pages() []probe {
	const large = "limit exceeded.*32 MB"
	text := strings.NewReader
	r.web.Page("http://contexts.test", "application/ld+json", `{"@context": {}}`)
	r.web.Handle("http://contexts.test/endless", serveEndless("application/ld+json", `{"@context": {"a": "`, "x"))
	return []probe{
		r.convert("HTML: size", "html", endless("", "<p>text"), large),
		r.convert("XHTML: size", "xhtml", endless("", "<p/>"), large),
		r.convert("HTML: nesting", "html", text(strings.Repeat("<div>", 1e6)), "limit exceeded.*1000"),
		r.convert("XHTML: attributes", "xhtml", text("<p"+numbered(2000, " a#")+">"), "limit exceeded.*1000 attributes"),
		r.convert("HTML: repeated body tags", "html", text(numbered(1e5, "<body a#>")), "limit exceeded.*body tags repeated"),
		r.convert("HTML: unclosed formatting", "html", text("<p>"+numbered(400, "<b id=#>")+strings.Repeat("<p>x", 1e6)), "limit exceeded.*left open"),
		r.convert("HTML: repeated content", "html", text(strings.Repeat("<div property=x:p>", 400)+strings.Repeat("a", 1e7)), "limit exceeded.*repeats"),
		r.convert("JSON-LD: size", "jsonld", endless("[", "{},"), large),
		r.convert("JSON-LD: nesting", "jsonld", text(strings.Repeat(`{"x:p":`, 1e6)), "limit exceeded.*1000"),
		r.convert("JSON-LD: remote contexts", "jsonld", text(`{"@context": [`+numbered(100, `"http://contexts.test/#",`)+`{}]}`), "limit exceeded.*32"),
		r.convert("JSON-LD: a remote context", "jsonld", text(`{"@context": "http://contexts.test/endless"}`), "contexts.test.*4.0 MiB"),
		r.convert("JSON-LD: work for contexts", "jsonld",
			text(`{"@context": {`+numbered(5000, `"t#": "x:t#",`)+`"a": "x:a"}, "x:p": [`+strings.Repeat(`{"@context": {}},`, 1e5)+`1]}`), "limit exceeded"),
	}
}
