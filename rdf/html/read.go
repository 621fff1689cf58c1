// Package html reads the statements embedded in HTML and XHTML: RDFa 1.1, microdata, JSON-LD in
// script elements, and microformats, which are mapped to schema.org. A page is parsed once and held
// in memory. One with none of this markup has no statements.
//
// The file docs/html.md has the mapping, the limits, and where reading departs from the standards.
package html

import (
	"io"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/rdf/html/internal/microdata"
	"github.com/triplify/triplify/rdf/html/internal/microformats"
	"github.com/triplify/triplify/rdf/html/internal/page"
	"github.com/triplify/triplify/rdf/html/internal/rdfa"
)

// Read reads an HTML page, parsed as a browser would. It is an [rdf.ReadFunc].
//
// A script element with invalid JSON-LD is an error, unless opts.Skipped is set. The error comes
// last, so the statements of the other scripts and markup come out either way.
func Read(r io.Reader, opts rdf.ReadOptions, emit func(rdf.Quad) error) error {
	return read(r, false, opts, emit)
}

// ReadXHTML is Read for XHTML, where <span/> is an empty element and CDATA sections are text. The
// page need not be well-formed.
func ReadXHTML(r io.Reader, opts rdf.ReadOptions, emit func(rdf.Quad) error) error {
	return read(r, true, opts, emit)
}

func read(r io.Reader, xml bool, opts rdf.ReadOptions, emit func(rdf.Quad) error) error {
	p, err := page.Parse(r, xml, opts, emit)
	if err != nil {
		return err
	}
	wanted := func(markup rdf.Markup) bool { return p.Err() == nil && (opts.Markup == 0 || opts.Markup&markup != 0) }
	if opts.Alternate != nil {
		reportAlternates(p, opts.Alternate)
	}
	if wanted(rdf.MarkupRDFa) {
		rdfa.Extract(p)
	}
	if wanted(rdf.MarkupMicrodata) {
		microdata.Extract(p, opts.Microdata)
	}
	if wanted(rdf.MarkupMicroformats) {
		microformats.Extract(p)
	}
	if wanted(rdf.MarkupJSONLD) {
		extractScripts(p, opts, emit)
	}
	return p.Err()
}

// reportAlternates leaves out rel="alternate stylesheet", which is no other form of the page.
func reportAlternates(p *page.Page, report func(target, mediaType string)) {
	for n := range page.Elements(p.Root) {
		if n.DataAtom != atom.Link || !page.HasToken(n, "rel", "alternate") || page.HasToken(n, "rel", "stylesheet") {
			continue
		}
		href, _ := page.Attr(n, "href")
		mediaType, _ := page.Attr(n, "type")
		if target := p.Resolve(href); page.Trim(href) != "" && rdf.IsAbsolute(target) {
			report(rdf.IRI(target).Value(), essence(mediaType))
		}
	}
}

// essence returns a media type in lower case and without parameters.
func essence(mediaType string) string {
	mediaType, _, _ = strings.Cut(mediaType, ";")
	return strings.ToLower(page.Trim(mediaType))
}
