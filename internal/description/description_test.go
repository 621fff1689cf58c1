package description

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"github.com/triplify/triplify/internal/rdftest"
	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/rdf/turtle"
)

const sample = `<x:doc> { <x:doc> a <x:Class>; <x:p> "", "é\u0000"@en-GB, 1, 1.5, "1"^^<x:type>, _:b, <x:doc> . _:b <x:p> "text" }`

func describe(quads []rdf.Quad) []byte {
	var records []byte
	for i := range quads {
		records = AppendRecord(records, &quads[i])
	}
	return Append(nil, records)
}

func read(text []byte) (quads []rdf.Quad, err error) {
	err = Read(string(text), rdf.IRI("x:doc"), rdf.IRI("x:doc"), func(q rdf.Quad) error {
		quads = append(quads, q)
		return nil
	})
	return quads, err
}

func TestADescriptionIsTheSetOfItsStatements(t *testing.T) {
	quads := rdftest.MustRead(t, turtle.ReadTriG, sample)
	text := describe(quads)
	if got, err := read(text); err != nil || rdftest.Format(got) != rdftest.Format(quads) {
		t.Errorf("got %v, %v", got, err)
	}
	if slices.Reverse(quads); !bytes.Equal(describe(append(quads, quads[:3]...)), text) {
		t.Error("order or repeats changed the description")
	}
	for end := range text {
		if got, err := read(text[:end]); !errors.Is(err, errDamaged) && !bytes.Equal(describe(got), text[:end]) {
			t.Errorf("the first %d bytes gave %v, %v", end, got, err)
		}
	}
}

func TestABoundDocumentGrowsInFewStepsAndIsThenRefused(t *testing.T) {
	var records []byte
	var err error
	allocated, piece := 0, make([]byte, 64<<10)
	for err == nil {
		before := cap(records)
		if records, err = Bound("x:a", append(records, piece...)); cap(records) != before {
			allocated += cap(records)
		}
	}
	if want := "x:a: the document is too large: the limit is 256 MiB"; err.Error() != want || allocated > 3*maxSize {
		t.Errorf("got %q after %d MB", err, allocated>>20)
	}
}

func TestTheCollectorJoinsStatementsAndNotes(t *testing.T) {
	c := NewCollector()
	defer c.Close()
	quads := rdftest.MustRead(t, turtle.ReadTriG, `<x:b> { <x:s> <x:p> 1 } <x:a> { <x:s> <x:p> 2 } <x:b> { <x:s> <x:p> 3 }`)
	err := errors.Join(c.Add(&quads[0]), c.Add(&quads[1]), c.Add(&quads[2]), c.Note([]byte("x:c"), []byte("C")), c.Note([]byte("x:b"), []byte("B")))
	got := ""
	err = errors.Join(err, c.Each(func(name string, records, note []byte) error {
		got += " " + name + string(note)
		quads, err := read(records)
		for _, q := range quads {
			got += q.Object.Value()
		}
		return err
	}))
	if err != nil || got != " x:a2 x:bB13 x:cC" {
		t.Errorf("got %q, %v", got, err)
	}
}
