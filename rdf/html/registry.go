package html

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/rdf/internal/whole"
)

// ReadRegistry reads a registry of microdata vocabularies, in the JSON form of the W3C note
// Microdata to RDF, for [rdf.ReadOptions.Microdata]. The longest prefix comes first. Keys that start
// with "@" are comments.
func ReadRegistry(r io.Reader) ([]rdf.MicrodataVocabulary, error) {
	text, err := whole.ReadAll(transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	if err != nil {
		return nil, err
	}
	var entries map[string]json.RawMessage
	if err := json.Unmarshal(text, &entries); err != nil {
		if fault, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, whole.ErrorAt(text, max(0, int(fault.Offset)-1), err)
		}
		return nil, errors.New("a registry is a JSON object whose keys are the IRIs of vocabularies")
	}
	var vocabularies []rdf.MicrodataVocabulary
	for _, prefix := range slices.Sorted(maps.Keys(entries)) {
		if strings.HasPrefix(prefix, "@") {
			continue
		}
		v, err := readVocabulary(prefix, entries[prefix])
		if err != nil {
			return nil, fmt.Errorf("%q: %w", prefix, err)
		}
		vocabularies = append(vocabularies, v)
	}
	slices.SortStableFunc(vocabularies, func(a, b rdf.MicrodataVocabulary) int { return cmp.Compare(len(b.Prefix), len(a.Prefix)) })
	return vocabularies, nil
}

func readVocabulary(prefix string, text json.RawMessage) (rdf.MicrodataVocabulary, error) {
	v := rdf.MicrodataVocabulary{Prefix: prefix, Implies: map[string][]string{}}
	if !rdf.IsAbsolute(prefix) {
		return v, errors.New("a vocabulary is named by an absolute IRI")
	}
	var entry struct {
		Properties map[string]struct{ SubPropertyOf, EquivalentProperty iriList }
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&entry); err != nil {
		if _, misshapen := errors.AsType[*json.UnmarshalTypeError](err); misshapen {
			err = errors.New("a value has the wrong type")
		}
		return v, fmt.Errorf(`%w; write {"properties": {NAME: {"subPropertyOf" or "equivalentProperty": IRI}}}`, err)
	}
	for name, rules := range entry.Properties {
		v.Implies[name] = slices.Concat(rules.SubPropertyOf, rules.EquivalentProperty)
	}
	return v, nil
}

// iriList is an absolute IRI, or an array of them.
type iriList []string

func (l *iriList) UnmarshalJSON(text []byte) error {
	if text[0] != '[' {
		text = slices.Concat([]byte("["), text, []byte("]"))
	}
	if err := json.Unmarshal(text, (*[]string)(l)); err != nil {
		return err
	}
	for _, iri := range *l {
		if !rdf.IsAbsolute(iri) {
			return fmt.Errorf("%q is not an absolute IRI", iri)
		}
	}
	return nil
}
