package page

import (
	"bytes"
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/rdf/internal/whole"
)

// Limits for checkParsingWork.
const (
	maxAttributes = 1000      // on one element
	baseCopies    = 4_000_000 // of elements and attributes, and one more for every eight bytes
)

// checkParsingWork estimates from above how much the parser would copy, and refuses too much.
func checkParsingWork(text []byte) error {
	var open openFormatting
	merged, copies := 0, 0 // Repeated html and body tags merge their attributes.
	z := html.NewTokenizer(bytes.NewReader(text))
	for offset := 0; ; offset += len(z.Raw()) {
		kind := z.Next()
		if kind == html.ErrorToken {
			return nil
		}
		if kind != html.StartTagToken && kind != html.SelfClosingTagToken && kind != html.EndTagToken {
			continue
		}
		name, _ := z.TagName()
		tag := atom.Lookup(name)
		copies += open.weight
		if copies > baseCopies+len(text)/8 {
			return whole.ErrorAt(text, offset, whole.Limit("too many elements are left open, or html and body tags repeated").Err)
		}
		if kind == html.EndTagToken {
			open.end(tag)
			continue
		}
		attributes, err := countAttributes(z)
		if err != nil {
			return whole.ErrorAt(text, offset, err)
		}
		if tag == atom.Html || tag == atom.Body {
			merged += attributes
			copies += merged
		}
		if tag == atom.Noscript || slices.Contains(open.scopes, atom.Svg) || slices.Contains(open.scopes, atom.Math) {
			z.NextIsNotRawText()
		}
		open.start(tag, text[offset:offset+len(z.Raw())], attributes)
	}
}

var errTooManyAttributes = whole.Limit("an element has more than %d attributes", maxAttributes).Err

func countAttributes(z *html.Tokenizer) (int, error) {
	for count := range maxAttributes + 1 {
		if key, _, _ := z.TagAttr(); key == nil {
			return count, nil
		}
	}
	return 0, errTooManyAttributes
}

// openFormatting follows the list of active formatting elements (HTML, section 13.2.4.3), roughly.
type openFormatting struct {
	elements []formattingElement
	scopes   []atom.Atom // open elements, inside which an end tag does not reach those before them
	weight   int
}

type formattingElement struct {
	tag           atom.Atom
	text          []byte
	scope, weight int
}

func (o *openFormatting) start(tag atom.Atom, text []byte, attributes int) {
	switch tag {
	case atom.Tr:
		o.endCell()
	case atom.Td, atom.Th:
		if o.endCell(); o.innermost() == atom.Table {
			o.enter(tag)
		}
	case atom.Table:
		if o.innermost() != atom.Table { // Outside a cell, it ends the table before it.
			o.enter(tag)
		}
	case atom.Object, atom.Applet, atom.Marquee, atom.Template, atom.Select, atom.Svg, atom.Math:
		o.enter(tag)
	case atom.A:
		o.end(tag)
		fallthrough
	case atom.B, atom.Big, atom.Code, atom.Em, atom.Font, atom.I, atom.Nobr, atom.S, atom.Small, atom.Strike,
		atom.Strong, atom.Tt, atom.U:
		alike := 0
		for _, e := range o.elements {
			if bytes.Equal(e.text, text) {
				alike++
			}
		}
		if alike < 3 {
			o.elements = append(o.elements, formattingElement{tag, text, len(o.scopes), 1 + attributes})
			o.weight += 1 + attributes
		}
	}
}

func (o *openFormatting) enter(scope atom.Atom) {
	if len(o.scopes) < rdf.MaxDepth {
		o.scopes = append(o.scopes, scope)
	}
}

func (o *openFormatting) innermost() atom.Atom {
	if len(o.scopes) == 0 {
		return atom.Html
	}
	return o.scopes[len(o.scopes)-1]
}

func isCell(tag atom.Atom) bool { return tag == atom.Td || tag == atom.Th }

// endCell ends the table cell, if that is the innermost scope, and what was left open in it.
func (o *openFormatting) endCell() {
	if !isCell(o.innermost()) {
		return
	}
	for last := len(o.elements) - 1; last >= 0 && o.elements[last].scope >= len(o.scopes); last-- {
		o.weight -= o.elements[last].weight
		o.elements = o.elements[:last]
	}
	o.scopes = o.scopes[:len(o.scopes)-1]
}

func (o *openFormatting) end(tag atom.Atom) {
	if tag == atom.Tr || tag == atom.Table || isCell(tag) && tag == o.innermost() {
		o.endCell()
	}
	if last := len(o.scopes) - 1; last >= 0 && o.scopes[last] == tag && !isCell(tag) {
		o.scopes = o.scopes[:last]
		return
	}
	for i, e := range slices.Backward(o.elements) {
		if e.tag == tag && e.scope >= len(o.scopes) {
			o.weight -= e.weight
			o.elements = slices.Delete(o.elements, i, i+1)
			return
		}
	}
}
