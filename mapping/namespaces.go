package mapping

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/triplify/triplify/internal/lazyregexp"
	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/rdf/rdfxml"
)

// UpdateNamespace is the vocabulary of update logs, whose prefix is "update".
const UpdateNamespace = "http://triplify.org/vocabulary/update#"

// builtIn holds the prefixes that need no declaration.
var builtIn = map[string]string{
	"rdf": rdf.RDF, "rdfs": rdf.RDFS, "xsd": rdf.XSD, "update": UpdateNamespace,
	"bibo":    "http://purl.org/ontology/bibo/",
	"cc":      "http://creativecommons.org/ns#",
	"content": "http://purl.org/rss/1.0/modules/content/",
	"dc":      "http://purl.org/dc/elements/1.1/",
	"dcat":    "http://www.w3.org/ns/dcat#",
	"dcterms": "http://purl.org/dc/terms/",
	"doap":    "http://usefulinc.com/ns/doap#",
	"foaf":    "http://xmlns.com/foaf/0.1/",
	"geo":     "http://www.w3.org/2003/01/geo/wgs84_pos#",
	"org":     "http://www.w3.org/ns/org#",
	"owl":     "http://www.w3.org/2002/07/owl#",
	"prov":    "http://www.w3.org/ns/prov#",
	"schema":  "http://schema.org/",
	"sioc":    "http://rdfs.org/sioc/ns#",
	"sioct":   "http://rdfs.org/sioc/types#",
	"skos":    "http://www.w3.org/2004/02/skos/core#",
	"vcard":   "http://www.w3.org/2006/vcard/ns#",
	"void":    "http://rdfs.org/ns/void#",
}

// namespaces turn the names in a configuration, and the references in a database, into IRIs.
type namespaces struct {
	base     string
	prefixes map[string]string // with "base" and "vocabulary"
}

var (
	prefixName = lazyregexp.New(`^[\pL_][\pL\d_.-]*$`)
	wholeIRI   = lazyregexp.New(`^([A-Za-z][A-Za-z\d+.-]*://|(urn|tag|info):)`)
)

func (c *config) readNamespaces(fields map[string]node, opts Options) error {
	c.prefixes = maps.Clone(builtIn)
	var base scalar
	if n, ok := fields["namespaces"]; ok {
		err := n.eachEntry(func(prefix string, value node) error {
			iri, err := value.scalar()
			if lower := strings.ToLower(prefix); lower == "base" || lower == "vocabulary" {
				prefix = lower
			}
			switch prefix = strings.TrimSuffix(prefix, ":"); {
			case err != nil || iri.text == "":
				return err
			case prefix == "base":
				base = iri
			case !prefixName().MatchString(prefix):
				return value.errorf("a prefix is a letter followed by letters, digits, - and _")
			case !rdf.IsAbsolute(iri.text):
				return value.errorf("expected an IRI such as https://example.com/ns#, not %q", iri.text)
			default:
				c.prefixes[prefix] = rdf.IRI(iri.text).Value()
			}
			return nil
		})
		if err != nil {
			return err
		}
	}

	var err error
	if n, ok := fields["base"]; ok && !n.isEmpty() && opts.Base == "" {
		if base, err = expandVariables(n); err != nil {
			return err
		}
	}
	if c.base, err = CheckBase(cmp.Or(opts.Base, base.text, opts.DefaultBase, "http://127.0.0.1:8080/")); err != nil {
		if opts.Base != "" || base.text == "" {
			return fmt.Errorf("base: %w", err)
		}
		return base.wrap(err)
	}
	c.prefixes["base"] = c.base
	c.prefixes["vocabulary"] = cmp.Or(c.prefixes["vocabulary"], c.base+"vocabulary/")
	return nil
}

// expand returns the IRI of a name with a declared prefix.
func (n *namespaces) expand(name string) (string, bool) {
	prefix, local, ok := strings.Cut(name, ":")
	if !ok {
		return "", false
	}
	namespace, ok := n.prefixes[prefix]
	if !ok || strings.HasPrefix(local, "//") {
		return "", false
	}
	return namespace + local, true
}

// term returns the IRI of a whole IRI, a prefixed name, or a bare name in the vocabulary.
func (n *namespaces) term(name string) (rdf.Term, error) {
	if iri, ok := n.expand(name); ok {
		return cleanIRI(iri), nil
	}
	if wholeIRI().MatchString(name) {
		return cleanIRI(name), nil
	}
	if prefix, _, ok := strings.Cut(name, ":"); ok && prefixName().MatchString(prefix) {
		return rdf.Term{}, fmt.Errorf("prefix %q is not declared (did you mean %q?)",
			prefix, nearest(prefix, slices.Sorted(maps.Keys(n.prefixes))))
	}
	return n.inVocabulary(name), nil
}

func (n *namespaces) inVocabulary(name string) rdf.Term {
	iri := []byte(n.prefixes["vocabulary"])
	for _, r := range name {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("-_.", r) {
			iri = append(iri, string(r)...)
			continue
		}
		for _, b := range []byte(string(r)) {
			iri = appendPercent(iri, b)
		}
	}
	return rdf.IRI(string(iri))
}

// predicate is term, but a bare name that RDF/XML could not write gets a final "_".
func (n *namespaces) predicate(name string) (rdf.Term, error) {
	t, err := n.term(name)
	if t == n.inVocabulary(name) && !rdfxml.Writable(t.Value()) {
		t = rdf.TrustedIRI(t.Value() + "_")
	}
	return t, err
}

// geoURI matches RFC 5870, whose scheme is also a built-in prefix.
var geoURI = lazyregexp.New(`^geo:-?[\d.]+,`)

// reference returns the IRI of a value that is an IRI, a prefixed name or a path below the base.
func (n *namespaces) reference(value string) rdf.Term {
	value = strings.TrimSpace(value)
	if iri, ok := n.expand(value); ok && !geoURI().MatchString(value) {
		return cleanIRI(iri)
	}
	if rdf.IsAbsolute(value) {
		return cleanIRI(value)
	}
	return cleanIRI(n.base + strings.TrimPrefix(value, "/"))
}

// UsualPrefix returns the built-in prefix of a namespace, if it has one.
func UsualPrefix(namespace string) (prefix string, ok bool) {
	for prefix, known := range builtIn {
		if known == namespace {
			return prefix, true
		}
	}
	return "", false
}
