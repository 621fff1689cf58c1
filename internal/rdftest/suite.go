package rdftest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/rdf/turtle"
)

// SuitesDir returns the folder of the public test suites, and skips the test if there is none.
func SuitesDir(t testing.TB) string {
	t.Helper()
	dir := os.Getenv("TRIPLIFY_SUITES")
	if dir == "" {
		t.Skip("set TRIPLIFY_SUITES to the folder of the public test suites")
	}
	return dir
}

// Expectation is what a reader must do with a case.
type Expectation string

// The expectations in the suites' index.
const (
	ExpectEqual  Expectation = "equal"
	ExpectAccept Expectation = "accept"
	ExpectReject Expectation = "reject"
)

// Case is a row of the suites' index.tsv.
type Case struct {
	Name   string // the input's path below the suites' folder
	Syntax string
	Expect Expectation
	Input  string // the document
	Result string // the expected dataset as N-Quads or Turtle, for ExpectEqual
	Base   string

	resultName string
}

// Cases returns the cases of one suite, and skips the test if the suites are not there.
func Cases(t testing.TB, suite string) []Case {
	t.Helper()
	dir := SuitesDir(t)
	load := func(name string) string {
		text, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	var cases []Case
	for line := range strings.Lines(load("index.tsv")) {
		f := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		if f[0] != suite {
			continue
		}
		c := Case{Syntax: f[1], Expect: Expectation(f[2]), Name: f[3], Input: load(f[3]), resultName: f[4], Base: f[5]}
		if c.Expect == ExpectEqual {
			c.Result = load(c.resultName)
		}
		cases = append(cases, c)
	}
	if len(cases) == 0 {
		t.Fatalf("the index has no suite called %q", suite)
	}
	return cases
}

// Check reads the case with its own base, and says how the outcome is not the expected one.
func (c Case) Check(read rdf.ReadFunc, opts rdf.ReadOptions) error {
	opts.Base = c.Base
	got, err := Collect(read, c.Input, opts)
	if c.Expect == ExpectReject {
		if _, refused := errors.AsType[*rdf.SyntaxError](err); !refused {
			return errors.Join(errors.New("no syntax error"), err)
		}
		return nil
	}
	if err != nil || c.Expect == ExpectAccept {
		return err
	}
	readResult := turtle.ReadNQuads
	if filepath.Ext(c.resultName) == ".ttl" {
		readResult = turtle.Read
	}
	want, err := Collect(readResult, c.Result, rdf.ReadOptions{Base: c.Base})
	if err != nil {
		return fmt.Errorf("%s:%w", c.resultName, err)
	}
	if !isomorphic(got, want) {
		return fmt.Errorf("the datasets differ:\n%s", Diff(got, want))
	}
	return nil
}

// RunSuite checks every case of a suite and logs the score. misses maps the names of the cases
// that are known to fail to the reason; one of them that passes fails the test.
func RunSuite(t *testing.T, suite string, read rdf.ReadFunc, opts rdf.ReadOptions, misses map[string]string) {
	t.Helper()
	cases, passed := Cases(t, suite), 0
	for _, c := range cases {
		err := c.Check(read, opts)
		if err == nil {
			passed++
		}
		switch _, known := misses[c.Name]; {
		case err != nil && !known:
			t.Errorf("%s: %v", c.Name, err)
		case err == nil && known:
			t.Errorf("%s passes, but is listed as a miss", c.Name)
		}
	}
	t.Logf("%s: %d of %d", suite, passed, len(cases))
}
