package html_test

import (
	"testing"

	"github.com/triplify/triplify/internal/rdftest"
	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/rdf/html"
)

// The suites are read with all kinds of markup switched on, as users read pages.

func TestRDFaSuiteHTML5(t *testing.T) {
	rdftest.RunSuite(t, "rdfa-html5", html.Read, rdf.ReadOptions{}, nil)
}

func TestRDFaSuiteXHTML1(t *testing.T) {
	rdftest.RunSuite(t, "rdfa-xhtml1", html.ReadXHTML, rdf.ReadOptions{}, map[string]string{
		"rdfa/xhtml1/0295.xhtml": "joins other cases into one page; its Turtle keeps their lists apart, and its normative query passes",
	})
}

// The suite prescribes a registry of its own, with a made-up vocabulary that two cases rely on.
func TestMicrodataSuite(t *testing.T) {
	typing := []string{rdf.RDFType}
	expansion := rdf.MicrodataVocabulary{
		Prefix: "http://expansion/", Implies: map[string][]string{"subPropertyOf": typing, "equivalentProperty": typing},
	}
	rdftest.RunSuite(t, "microdata", html.Read, rdf.ReadOptions{Microdata: []rdf.MicrodataVocabulary{expansion}}, nil)
}

func TestMicrodataSuiteWithoutItsRegistry(t *testing.T) {
	const reason = "needs the suite's registry"
	rdftest.RunSuite(t, "microdata", html.Read, rdf.ReadOptions{}, map[string]string{
		"microdata/0073.html": reason,
		"microdata/0074.html": reason,
	})
}
