package turtle

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/rdf/internal/names"
	"github.com/triplify/triplify/rdf/internal/source"
)

// This file reads the tokens that name things: IRIs, prefixed names and blank node labels.

// iri reads an IRI in either form.
func (p *parser) iri(wanted string) rdf.Term {
	if p.At(p.Pos) == '<' {
		return p.iriRef()
	}
	start, end := p.Pos, p.prefixEnd()
	if p.At(end) != ':' {
		if end > start && !p.Ended(end) {
			p.Fail(start, "expected %s, found the word %.40q", wanted, p.Buf[start:end])
		}
		p.FailExpected(end, wanted)
	}
	namespace, declared := p.prefixes[string(p.Buf[start:end])]
	if !declared {
		if p.dialect != n3 || end > start {
			p.Fail(start, "the prefix %.40q is not declared", p.Buf[start:end+1])
		}
		namespace = p.resolve("#", start).Value()
	}
	p.Pos = end + 1
	p.scratch = p.appendLocalName(append(p.scratch[:0], namespace...))
	return rdf.TrustedIRI(p.terms.Absolute(p.scratch))
}

// iriRef reads an IRI in angle brackets.
func (p *parser) iriRef() rdf.Term {
	start := p.Pos
	rest := p.Buf[start+1 : min(len(p.Buf), start+source.MaxCached)]
	if n := bytes.IndexByte(rest, '>'); n > 0 && rest[0] != '#' {
		if iri := p.terms.Absolute(rest[:n]); iri != "" {
			p.Pos += n + 2
			return rdf.TrustedIRI(iri)
		}
	}

	ref := p.scratch[:0] // up to done, once there is an escape
	i, done := start+1, start+1
	for p.At(i) != '>' {
		r, size := p.Rune(i)
		if r == '\\' {
			r, size = p.numericEscape(i)
			ref, done = utf8.AppendRune(append(ref, p.Buf[done:i]...), r), i+size
		}
		if !allowedInIRI(r) {
			p.failInIRI(i, r)
		}
		i += size
	}
	p.scratch, p.Pos = ref, i+1
	return p.resolve(string(ref)+string(p.Buf[done:i]), start)
}

func allowedInIRI(r rune) bool {
	switch r {
	case '<', '>', '"', '{', '}', '|', '^', '`', '\\':
		return false
	}
	return r > ' '
}

func (p *parser) failInIRI(i int, r rune) {
	switch c := p.At(i); {
	case c == 0 || c == '\n' || c == '\r':
		p.FailExpected(i, "'>'")
	case c == '<' && i == p.Pos+1:
		p.Fail(p.Pos, "'<<' starts a triple term of RDF 1.2, which is not supported")
	}
	p.Fail(i, "an IRI cannot hold %q; write it as %%%02X", r, r)
}

func (p *parser) resolve(ref string, at int) rdf.Term {
	iri := rdf.Resolve(p.base, ref)
	switch {
	case rdf.IsAbsolute(iri):
	case p.lineBased():
		p.Fail(at, "the IRI <%.80s> is relative, which only Turtle allows", ref)
	default:
		p.Fail(at, "the IRI <%.80s> is relative, and %w", ref, rdf.ErrNoBase)
	}
	return rdf.IRI(iri)
}

// prefixEnd returns the end of the PN_PREFIX at Pos, which may be empty.
func (p *parser) prefixEnd() int {
	r, size := rune(p.At(p.Pos)), 1
	if r >= utf8.RuneSelf {
		r, size = p.Rune(p.Pos)
	}
	if !names.Letter(r) {
		return p.Pos
	}
	return p.nameEnd(p.Pos + size)
}

// nameEnd returns the end of a run of name characters and inner dots.
func (p *parser) nameEnd(i int) int {
	for end := i; ; {
		from := i
		if i = names.SkipPart(p.Buf, i); i > from {
			end = i
		}
		switch c := p.At(i); {
		case c == '.':
			i++
		case c >= utf8.RuneSelf:
			r, size := p.Rune(i)
			if !names.Part(r) {
				return end
			}
			i += size
			end = i
		case !names.PartByte(c):
			return end
		}
	}
}

// startsLabel reports whether r can start a blank node label or a local name.
func startsLabel(r rune) bool { return names.Start(r) || r >= '0' && r <= '9' }

func (p *parser) blankLabel() rdf.Term {
	if p.At(p.Pos+1) != ':' {
		p.FailExpected(p.Pos+1, "':' after '_'")
	}
	start := p.Pos + 2
	r, size := p.Rune(start)
	if !startsLabel(r) {
		p.FailExpected(start, "a blank node label")
	}
	p.Pos = p.nameEnd(start + size)
	return p.terms.Labelled(p.Buf[start:p.Pos])
}

// appendLocalName reads a PN_LOCAL, which may be empty, and appends it without its backslashes.
func (p *parser) appendLocalName(dst []byte) []byte {
	if r, _ := p.Rune(p.Pos); !startsLabel(r) && r != ':' && r != '%' && r != '\\' {
		return dst
	}
	for {
		end := p.nameEnd(p.Pos)
		dst, p.Pos = append(dst, p.Buf[p.Pos:end]...), end
		// Dots belong to the name if more of it follows.
		i := end
		for p.At(i) == '.' {
			i++
		}
		switch p.At(i) {
		case ':':
			dst, p.Pos = append(dst, p.Buf[end:i+1]...), i+1
		case '%':
			if hexValue(p.At(i+1)) < 0 || hexValue(p.At(i+2)) < 0 {
				p.Fail(i, "expected two hexadecimal digits after '%%'")
			}
			dst, p.Pos = append(dst, p.Buf[end:i+3]...), i+3
		case '\\':
			c := p.At(i + 1)
			if strings.IndexByte(`_~.-!$&'()*+,;=/?#@%`, c) < 0 {
				p.FailExpected(i+1, `punctuation after '\' in a name`)
			}
			dst, p.Pos = append(append(dst, p.Buf[end:i]...), c), i+2
		default:
			return dst
		}
	}
}
