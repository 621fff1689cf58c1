package pages

import (
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/triplify/triplify/rdf"
)

// Value is the object of a statement as people read it.
type Value struct {
	Link
	Language string
	Outside  bool // it leads to another site
}

// maxBinary is how many characters of binary data are shown.
const maxBinary = 64

// Literal returns the Value for a literal.
func Literal(t rdf.Term) Value {
	v := Value{Link: Link{Text: t.Value()}, Language: t.Language()}
	switch t.Datatype() {
	case rdf.XSDDateTime:
		if v.Text = strings.Replace(v.Text, "T", " ", 1); strings.HasSuffix(v.Text, "Z") {
			v.Text = v.Text[:len(v.Text)-1] + " UTC"
		}
	case rdf.XSDDouble:
		if f, err := strconv.ParseFloat(v.Text, 64); err == nil && math.Abs(f) < 1e15 && (f == 0 || math.Abs(f) >= 1e-6) {
			v.Text = strconv.FormatFloat(f, 'f', -1, 64)
		}
	case rdf.XSD + "hexBinary":
		if len(v.Text) > maxBinary {
			v.Text = humanize.Bytes(uint64(len(v.Text)/2)) + " of binary data"
		}
	case rdf.XSD + "base64Binary":
		v.Text = Shorten(v.Text, maxBinary)
	}
	return v
}

// value writes a Value.
func (w *Writer) value(v Value) {
	switch {
	case v.Outside && clickable(v.URL):
		w.Write(`<a class="outside" href="{}" rel="external" title="{}">{}</a>`, v.URL, v.URL, v.Text)
	case v.Language != "":
		w.Write(`<bdi lang="{}">{}</bdi> <small>{}</small>`, v.Language, v.Text, v.Language)
	default:
		w.link(v.Link)
	}
}

// values writes some values on one line.
func (w *Writer) values(values []Value) {
	for i, v := range values {
		if i > 0 {
			w.Write(`, `)
		}
		w.value(v)
	}
}

// Property is a predicate with its values.
type Property struct {
	Name   Link
	Values []Value
	More   Link // to the values that are left out, if any are
}

// manyValues are set in columns.
const manyValues = 8

// properties writes a table of properties.
func (w *Writer) properties(properties []Property) {
	w.Write(`<dl>`)
	for _, p := range properties {
		w.Write(`<div><dt>`)
		w.link(p.Name)
		if len(p.Values) >= manyValues && p.Values[0].URL != "" && !p.Values[0].Outside {
			w.Write(`</dt><dd class="many">`)
		} else {
			w.Write(`</dt><dd>`)
		}
		for _, v := range p.Values {
			w.Write(`<p dir="auto">`)
			w.value(v)
			w.Write(`</p>`)
		}
		if p.More.URL != "" {
			w.Write(`<p class="more"><a href="{}" rel="nofollow">{} →</a></p>`, p.More.URL, p.More.Text)
		}
		w.Write("</dd></div>\n")
	}
	w.Write(`</dl>`)
}
