package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"html"
	"io"
	"strings"

	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/rdf/rdfxml"
	"github.com/triplify/triplify/rdf/syntax"
)

// translate makes the Web serve the same statements in another syntax.
func (w *web) translate(name string) error {
	s, _ := syntax.ByName(name)
	w.mediaType, w.translated = s.MediaTypes[0], map[page][]byte{}
	options := rdf.WriteOptions{Prefixes: map[string]string{
		"foaf": "http://xmlns.com/foaf/0.1/", "dc": "http://purl.org/dc/terms/", "sioc": "http://rdfs.org/sioc/ns#",
	}}
	for i := range w.documents() {
		var text bytes.Buffer
		p := w.page(i)
		read := func(emit func(rdf.Quad) error) error {
			return rdfxml.Read(bytes.NewReader(w.rdfXML(p)), rdf.ReadOptions{}, emit)
		}
		var err error
		if name == "html" {
			err = writePage(&text, read)
		} else {
			out := s.NewWriter(&text, options)
			err = errors.Join(read(out.Write), out.Close())
		}
		if w.translated[p] = text.Bytes(); err != nil {
			return err
		}
	}
	return nil
}

// writePage writes statements as RDFa, amid three times as much script, navigation and prose.
func writePage(out io.Writer, read func(func(rdf.Quad) error) error) error {
	write := func(format string, args ...any) { _, _ = fmt.Fprintf(out, format, args...) }
	resource := func(t rdf.Term) string {
		if t.Kind() == rdf.KindBlank {
			return "_:" + t.Value()
		}
		return t.Value()
	}
	write("<!DOCTYPE html><html><head><meta charset=utf-8><title>A page</title><script>%s</script></head><body><nav><ul>\n",
		strings.Repeat("if (window.a < 1) { track('view', {page: location.href}); }\n", 150))
	for i := range 150 {
		write(`<li class="menu-item level-2"><a href="/section/%d" title="Section %[1]d"><span class="icon"></span> Section %[1]d</a></li>`+"\n", i)
	}
	write("</ul></nav><main>")
	err := read(func(q rdf.Quad) error {
		write(`<div class="row" about="%s"><p class="prose">Some words <em>around</em> the statement, as any page has them, which say nothing to a machine &ndash; `+
			`and yet have to be read.</p>`, resource(q.Subject))
		if q.Object.Kind() == rdf.KindLiteral {
			write(`<span property="%s">%s</span></div>`+"\n", q.Predicate.Value(), html.EscapeString(q.Object.Value()))
		} else {
			write(`<span property="%s" resource="%s">more</span></div>`+"\n", q.Predicate.Value(), resource(q.Object))
		}
		return nil
	})
	write("</main></body></html>")
	return err
}

// writeEach writes the translated documents, with a NUL between two.
func (w web) writeEach(out *bufio.Writer) {
	for i := range w.documents() {
		if i > 0 {
			_ = out.WriteByte(0)
		}
		_, _ = out.Write(w.translated[w.page(i)])
	}
}
