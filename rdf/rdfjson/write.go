// Package rdfjson writes RDF/JSON (https://www.w3.org/TR/rdf-json/): an object that maps subjects
// to predicates to arrays of values.
package rdfjson

import (
	"bytes"
	"cmp"
	"io"

	"github.com/triplify/triplify/internal/spill"
	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/rdf/internal/chunk"
	"github.com/triplify/triplify/rdf/internal/escape"
)

const (
	sortBudget = 8 << 20
	maxRun     = 64 << 10
)

// NewWriter returns a Writer of RDF/JSON. Each subject may appear only once, so nothing is written
// before Close, and past 8 MB the statements wait in a temporary file.
func NewWriter(w io.Writer, _ rdf.WriteOptions) rdf.Writer {
	return &writer{out: chunk.New(w), subjects: spill.New(sortBudget), predicates: spill.New(sortBudget)}
}

// writer sorts runs of adjacent statements by their subject, and then those of each subject by
// predicate. A run has a line for each statement: the predicate, NUL and the value as JSON.
type writer struct {
	out                  chunk.Buffer
	subjects, predicates *spill.Sorter

	subject chunk.Last
	key     []byte // that subject as it is written
	run     []byte
}

func (w *writer) Write(q rdf.Quad) error {
	if err := w.out.Check(&q); err != nil {
		return err
	}
	if !w.subject.Is(q.Subject) || len(w.run) > maxRun {
		if err := w.endRun(); err != nil {
			return err
		}
		w.subject.Set(q.Subject)
		w.key = appendNode(w.key[:0], q.Subject)
	}
	w.run = append(appendValue(append(append(w.run, q.Predicate.Value()...), 0), q.Object), '\n')
	return nil
}

func (w *writer) endRun() error {
	run := w.run
	if w.run = run[:0]; len(run) == 0 {
		return nil
	}
	return w.subjects.Add(w.key, run)
}

func appendNode(b []byte, node rdf.Term) []byte {
	if node.Kind() == rdf.KindBlank {
		b = append(b, "_:"...)
	}
	return append(b, node.Value()...)
}

func appendValue(b []byte, t rdf.Term) []byte {
	switch t.Kind() {
	case rdf.KindIRI:
		return append(appendNode(append(b, `{"type": "uri", "value": "`...), t), `"}`...)
	case rdf.KindBlank:
		return append(appendNode(append(b, `{"type": "bnode", "value": "`...), t), `"}`...)
	}
	b = escape.Quoted(append(b, `{"type": "literal", "value": `...), t.Value())
	if language := t.Language(); language != "" {
		b = escape.Quoted(append(b, `, "lang": `...), language)
	} else if datatype := t.Datatype(); datatype != rdf.XSDString {
		b = escape.Quoted(append(b, `, "datatype": `...), datatype)
	}
	return append(b, '}')
}

func (w *writer) Close() error {
	defer w.Discard()
	if err := cmp.Or(w.out.Err(), w.endRun()); err != nil {
		return err
	}
	w.out.B, w.key = append(w.out.B, '{'), w.key[:0]
	err := w.subjects.Each(func(subject, run []byte) (err error) {
		if len(w.key) > 0 && !bytes.Equal(subject, w.key) {
			err = w.writeSubject(",")
		}
		w.key = append(w.key[:0], subject...)
		for len(run) > 0 && err == nil {
			cut, end := bytes.IndexByte(run, 0), bytes.IndexByte(run, '\n')
			err, run = w.predicates.Add(run[:cut], run[cut+1:end]), run[end+1:]
		}
		return err
	})
	if err == nil && len(w.key) > 0 {
		err = w.writeSubject("\n")
	}
	if err != nil {
		return err
	}
	w.out.B = append(w.out.B, "}\n"...)
	return w.out.Flush()
}

// writeSubject writes what w.predicates holds as the member w.key, and then some text.
func (w *writer) writeSubject(after string) error {
	w.out.B = append(append(append(w.out.B, "\n  \""...), w.key...), `": {`...)
	last := w.run[:0]
	err := w.predicates.Each(func(predicate, value []byte) error {
		b := w.out.B
		if bytes.Equal(predicate, last) {
			b = append(b, ",\n      "...)
		} else {
			if len(last) > 0 {
				b = append(b, "\n    ],"...)
			}
			b = append(append(append(b, "\n    \""...), predicate...), "\": [\n      "...)
			last = append(last[:0], predicate...)
		}
		b = append(b, value...)
		w.out.B = b
		return w.out.FlushIfFull()
	})
	w.out.B = append(append(w.out.B, "\n    ]\n  }"...), after...)
	return cmp.Or(err, w.predicates.Reset())
}

func (w *writer) Discard() {
	w.out.Release()
	_, _ = w.subjects.Close(), w.predicates.Close() // only temporary files, which are not read again
}
