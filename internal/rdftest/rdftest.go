// Package rdftest is what the tests of readers and writers share: the public suites, comparison
// of datasets up to blank node names, and generators of statements.
package rdftest

import (
	"io"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/triplify/triplify/internal/programtest"
	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/rdf/turtle"
)

// T is the part of *testing.T and *rapid.T that the checks use.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Collect returns the statements that read finds in text, up to any error.
func Collect(read rdf.ReadFunc, text string, opts rdf.ReadOptions) ([]rdf.Quad, error) {
	var quads []rdf.Quad
	err := read(strings.NewReader(text), opts, func(q rdf.Quad) error {
		quads = append(quads, q)
		return nil
	})
	return quads, err
}

// MustRead returns the statements that read finds in text, and ends the test if it fails.
func MustRead(t T, read rdf.ReadFunc, text string) []rdf.Quad {
	t.Helper()
	quads, err := Collect(read, text, rdf.ReadOptions{})
	if err != nil {
		t.Fatalf("%v in:\n%.4000s", err, text)
	}
	return quads
}

// ByteByByte makes read meet the end of its buffer at every place in the input.
func ByteByByte(read rdf.ReadFunc) rdf.ReadFunc {
	return func(r io.Reader, opts rdf.ReadOptions, emit func(rdf.Quad) error) error {
		return read(iotest.OneByteReader(r), opts, emit)
	}
}

// Equal ends the test unless got and want are [isomorphic].
func Equal(t T, got, want []rdf.Quad) {
	t.Helper()
	if !isomorphic(got, want) {
		t.Fatalf("the datasets differ:\n%s", Diff(got, want))
	}
}

// Format returns statements as sorted N-Quads, each once.
func Format(quads []rdf.Quad) string { return strings.Join(lines(quads), "") }

// Diff lists the statements that only got has, after "+", and that only want has, after "-".
// Blank nodes are compared by label, so some that differ only in that may be listed.
func Diff(got, want []rdf.Quad) string {
	var diff strings.Builder
	list := func(sign string, these, others []string) {
		for _, line := range these {
			if _, found := slices.BinarySearch(others, line); !found && diff.Len() < 8<<10 {
				diff.WriteString(sign + line)
			}
		}
	}
	gotLines, wantLines := lines(got), lines(want)
	list("+ ", gotLines, wantLines)
	list("- ", wantLines, gotLines)
	return diff.String()
}

func lines(quads []rdf.Quad) []string {
	lines := make([]string, len(quads))
	for i, q := range quads {
		lines[i] = string(turtle.AppendQuad(nil, q))
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// Program returns the path of an outside program. Without it the test is skipped, or fails in CI.
func Program(t *testing.T, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	programtest.Need(t, name, err)
	return path
}
