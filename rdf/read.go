package rdf

import (
	"errors"
	"fmt"
	"io"
)

// ReadFunc reads one document and calls emit for each statement, which emit may keep. It stops at
// the first error and returns it: a *SyntaxError, or an error of r or emit as it is.
type ReadFunc func(r io.Reader, opts ReadOptions, emit func(Quad) error) error

// ReadOptions adjust a reader. The zero value reads strictly and fetches nothing.
type ReadOptions struct {
	// Base is the absolute IRI that relative references are resolved against.
	Base string
	// Charset is the encoding that the transport declared, for the syntaxes that allow several.
	Charset string
	// BlankPrefix starts every blank node label. Documents that are read with different prefixes,
	// none of which starts another, share no blank node.
	BlankPrefix string
	// Skipped makes reading lax. It is told of each part that can be left out by itself, such as a
	// bad line of N-Triples or N-Quads, and reading goes on.
	Skipped func(*SyntaxError)
	// Dropped is told, when reading is strict, of each malformed IRI or language tag for which the
	// JSON-LD standard leaves statements out without an error. Lax reading tells Skipped.
	Dropped func(*SyntaxError)
	// Prefix is told each prefix that the Turtle family or RDF/XML declares.
	Prefix func(name, namespace string)
	// Contexts supplies remote JSON-LD contexts.
	Contexts ContextLoader
	// ContextCache, if set, is asked before Contexts. Share one between documents.
	ContextCache ContextCache
	// Alternate is told the absolute target and media type of each <link rel="alternate"> in HTML.
	Alternate func(target, mediaType string)
	// Markup chooses what to extract from HTML. Zero means all.
	Markup Markup
	// Microdata lists vocabularies that come before the built-in ones. html.ReadRegistry reads
	// them from the W3C's JSON form.
	Microdata []MicrodataVocabulary
}

// MicrodataVocabulary is an entry in a registry of the W3C note Microdata to RDF.
type MicrodataVocabulary struct {
	// Prefix starts the types of its items, and the IRIs of their properties. A "#" follows it there,
	// unless it ends in one or in "/".
	Prefix string
	// Implies maps the name of a property to the IRIs of others that are stated with it.
	Implies map[string][]string
}

// ContextLoader returns the JSON text at a URL, and the URL that answered after any redirects.
type ContextLoader func(url string) (text []byte, finalURL string, err error)

// ContextCache keeps remote JSON-LD contexts, in the reader's own form, from one document to the
// next. jsonld.NewCache makes one.
type ContextCache interface {
	// Get returns what load returned for url, now or earlier. Size is in bytes.
	Get(url string, load func() (context any, size int, err error)) (any, error)
}

// Markup is a set of ways to embed statements in HTML.
type Markup uint8

// The kinds of markup that are read from HTML.
const (
	MarkupRDFa Markup = 1 << iota
	MarkupMicrodata
	MarkupJSONLD
	MarkupMicroformats
)

// Limits on what the readers take.
const (
	MaxDepth    = 1000      // levels of nesting, in any syntax
	MaxTreeSize = 32 << 20  // bytes of HTML or JSON-LD, which are held in memory
	MaxTermSize = 128 << 20 // bytes of one term or XML tag, in the syntaxes that stream
)

// ErrLimit is wrapped by the *SyntaxError for input past a limit.
var ErrLimit = errors.New("limit exceeded")

// ErrNoBase is wrapped by the *SyntaxError for a relative IRI that cannot be resolved.
var ErrNoBase = errors.New("there is no base IRI")

// SyntaxError says where and why a document cannot be read.
type SyntaxError struct {
	Line, Column int // counted from 1; 0 where the fault has no one place
	Err          error
}

func (e *SyntaxError) Error() string {
	if e.Line == 0 {
		return e.Err.Error()
	}
	return fmt.Sprintf("%d:%d: %v", e.Line, e.Column, e.Err)
}

func (e *SyntaxError) Unwrap() error { return e.Err }
