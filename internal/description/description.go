// Package description is the form in which the journal and the mirror store a document's statements.
//
// A description is a series of records, one for each statement, sorted and without repeats. Two
// documents of one name therefore hold the same statements exactly if their bytes are equal.
package description

import (
	"bytes"
	"encoding/binary"
	"errors"
	"iter"
	"slices"

	"github.com/triplify/triplify/rdf"
)

// A record is its length and three terms, each of which starts with one of these.
const (
	tagImplied = iota // as the subject, the document's name; as the predicate, rdf:type
	tagIRI            // and a value, as have all below
	tagBlank
	tagLanguage  // and a language
	tagDatatype  // and a datatype
	tagWellKnown // plus an index into wellKnown
)

// wellKnown is part of the stored format, and can only grow at its end.
var wellKnown = [...]string{
	rdf.XSDString, rdf.XSDInteger, rdf.XSDDateTime, rdf.XSDDecimal, rdf.XSDDouble, rdf.XSDBoolean, rdf.XSDDate,
}

// AppendRecord appends the record of a statement in the document that its graph names.
func AppendRecord(dst []byte, q *rdf.Quad) []byte {
	start := len(dst)
	dst = append(dst, 0, 0, 0, 0)
	dst = appendTerm(dst, q.Subject, q.Subject == q.Graph)
	dst = appendTerm(dst, q.Predicate, q.Predicate.Value() == rdf.RDFType)
	dst = appendTerm(dst, q.Object, false)
	binary.LittleEndian.PutUint32(dst[start:], uint32(len(dst)-start))
	return dst
}

const lengthSize = 4

func appendTerm(dst []byte, t rdf.Term, implied bool) []byte {
	switch {
	case implied:
		return append(dst, tagImplied)
	case t.Kind() == rdf.KindIRI:
		return appendText(append(dst, tagIRI), t.Value())
	case t.Kind() == rdf.KindBlank:
		return appendText(append(dst, tagBlank), t.Value())
	}
	datatype := t.Datatype()
	if i := slices.Index(wellKnown[:], datatype); i >= 0 {
		return appendText(append(dst, byte(tagWellKnown+i)), t.Value())
	}
	if language := t.Language(); language != "" {
		return appendText(appendText(append(dst, tagLanguage), t.Value()), language)
	}
	return appendText(appendText(append(dst, tagDatatype), t.Value()), datatype)
}

func appendText(dst []byte, text string) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(text))), text...)
}

// Records yields each of some records that [AppendRecord] has made.
func Records(records []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for rest := records; len(rest) > 0; {
			size := binary.LittleEndian.Uint32(rest)
			if !yield(rest[:size]) {
				return
			}
			rest = rest[size:]
		}
	}
}

// Append appends the description that some records make.
func Append(dst, records []byte) []byte {
	if isDescription(records) { // as all that a journal sends is
		return append(dst, records...)
	}
	sorted := make([][]byte, 0, 32)
	for record := range Records(records) {
		sorted = append(sorted, record)
	}
	slices.SortFunc(sorted, func(a, b []byte) int { return bytes.Compare(a[lengthSize:], b[lengthSize:]) })
	dst = slices.Grow(dst, len(records))
	for _, record := range slices.CompactFunc(sorted, bytes.Equal) {
		dst = append(dst, record...)
	}
	return dst
}

func isDescription(records []byte) bool {
	var last []byte
	for record := range Records(records) {
		if bytes.Compare(last, record[lengthSize:]) >= 0 {
			return false
		}
		last = record[lengthSize:]
	}
	return true
}

// errDamaged is returned for bytes that are no description.
var errDamaged = errors.New("a stored description is damaged")

// Read emits the statements of the document with some name, in a graph.
func Read(description string, name, graph rdf.Term, emit func(rdf.Quad) error) error {
	for r := (reader{rest: description}); r.rest != ""; {
		r.take(lengthSize)
		q := rdf.Quad{Subject: r.term(name), Predicate: r.term(rdf.TrustedIRI(rdf.RDFType)), Object: r.term(rdf.Term{}), Graph: graph}
		if r.damaged || !q.Valid() {
			return errDamaged
		}
		if err := emit(q); err != nil {
			return err
		}
	}
	return nil
}

type reader struct {
	rest    string
	damaged bool
}

func (r *reader) take(n uint64) (taken string) {
	if n > uint64(len(r.rest)) {
		r.damaged = true
		return ""
	}
	taken, r.rest = r.rest[:n], r.rest[n:]
	return taken
}

func (r *reader) text() string {
	if rest := r.rest; rest != "" && rest[0] < 0x80 && int(rest[0]) < len(rest) { // a length of one byte
		r.rest = rest[1+rest[0]:]
		return rest[1 : 1+rest[0]]
	}
	size, n := binary.Uvarint([]byte(r.rest[:min(len(r.rest), binary.MaxVarintLen32)]))
	r.damaged = r.damaged || n <= 0
	r.take(uint64(max(n, 0)))
	return r.take(size)
}

func (r *reader) term(implied rdf.Term) rdf.Term {
	tag := r.take(1)
	if tag == "" || tag[0] == tagImplied {
		return implied
	}
	switch value := r.text(); {
	case tag[0] == tagIRI:
		return rdf.TrustedIRI(value)
	case tag[0] == tagBlank:
		return rdf.Blank(value)
	case tag[0] == tagLanguage:
		return rdf.LangText(value, r.text())
	case tag[0] == tagDatatype:
		return rdf.Typed(value, rdf.TrustedIRI(r.text()))
	case int(tag[0]-tagWellKnown) < len(wellKnown):
		return rdf.Typed(value, rdf.TrustedIRI(wellKnown[tag[0]-tagWellKnown]))
	}
	return rdf.Term{}
}
