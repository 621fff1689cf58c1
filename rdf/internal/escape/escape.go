// Package escape writes any bytes as valid text of a syntax.
package escape

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/triplify/triplify/rdf/internal/scan"
)

const replacement = "\uFFFD"

// rules say how one syntax spells the characters that cannot stand for themselves.
type rules struct {
	ascii        [utf8.RuneSelf]string
	a, b, c      byte   // the printable characters that have an entry in ascii
	nonCharacter string // the format for U+FFFE and U+FFFF
}

var quoted = func() *rules {
	r := &rules{a: '"', b: '\\', c: 0x7f, nonCharacter: `\u%04X`}
	for c := range ' ' {
		r.ascii[c] = fmt.Sprintf(`\u%04X`, c)
	}
	r.ascii['"'], r.ascii['\\'], r.ascii[0x7f] = `\"`, `\\`, `\u007F`
	r.ascii['\b'], r.ascii['\t'], r.ascii['\n'], r.ascii['\f'], r.ascii['\r'] = `\b`, `\t`, `\n`, `\f`, `\r`
	return r
}()

var xml = func() *rules {
	r := &rules{a: '<', b: '&', c: '>'}
	for c := range ' ' {
		r.ascii[c] = replacement
	}
	r.ascii['<'], r.ascii['&'], r.ascii['>'] = "&lt;", "&amp;", "&gt;"
	r.ascii['\t'], r.ascii['\n'], r.ascii['\r'] = "\t", "\n", "&#xD;"
	return r
}()

// Quoted appends s in double quotes, in the form that is both canonical N-Triples and JSON.
// Invalid UTF-8 becomes U+FFFD.
func Quoted(dst []byte, s string) []byte {
	return append(quoted.append(append(dst, '"'), s), '"')
}

// XML appends s as character data, or as an attribute value if it has no quotes or white space.
// What XML 1.0 cannot hold becomes U+FFFD.
func XML(dst []byte, s string) []byte { return xml.append(dst, s) }

func (r *rules) append(dst []byte, s string) []byte {
	dst, done := slices.Grow(dst, len(s)+len(s)/16), 0
	for i := scan.Plain(s, 0, r.a, r.b, r.c); i < len(s); i = scan.Plain(s, i, r.a, r.b, r.c) {
		if c := s[i]; c < utf8.RuneSelf {
			dst = append(append(dst, s[done:i]...), r.ascii[c]...)
			i++
			done = i
			continue
		}
		for i = skipLetters(s, i); i < len(s) && s[i] >= utf8.RuneSelf; i = skipLetters(s, i) {
			c, size := utf8.DecodeRuneInString(s[i:])
			if size == 1 || c == 0xFFFE || c == 0xFFFF {
				dst = append(dst, s[done:i]...)
				if size == 1 || r.nonCharacter == "" {
					dst = append(dst, replacement...)
				} else {
					dst = fmt.Appendf(dst, r.nonCharacter, c)
				}
				done = i + size
			}
			i += size
		}
	}
	return append(dst, s[done:]...)
}

// skipLetters passes over spaces, and the characters of two and three bytes whose first byte leaves
// no doubt that they are valid, which is most text in scripts other than Latin.
func skipLetters(s string, i int) int {
	for i+2 < len(s) {
		switch c := s[i]; {
		case c-0xC2 <= 0xDF-0xC2 && s[i+1]&0xC0 == 0x80:
			i += 2
		case c-0xE1 <= 0xEC-0xE1 && s[i+1]&0xC0 == 0x80 && s[i+2]&0xC0 == 0x80:
			i += 3
		case c == ' ':
			i++
		default:
			return i
		}
	}
	return i
}
