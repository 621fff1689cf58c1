package crawler

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/triplify/triplify/crawler/fetch"
	"github.com/triplify/triplify/internal/compression"
	"github.com/triplify/triplify/internal/lazyregexp"
	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/rdf/html"
	"github.com/triplify/triplify/rdf/jsonld"
	"github.com/triplify/triplify/rdf/syntax"
)

// RDFOptions adjust an [RDFHandler].
type RDFOptions struct {
	// Markup chooses what to extract from HTML. Zero means all.
	Markup rdf.Markup
	// Microdata lists vocabularies that come before the built-in ones.
	Microdata []rdf.MicrodataVocabulary
	// AnyType reads every document, and believes its first bytes before its media type.
	AnyType bool
	// Lax leaves out the parts that can be left out by themselves, such as a bad line of N-Triples,
	// rather than fail. A bad script in a page is left out without Lax too, if there is a
	// [Content.Omitted] to tell.
	Lax bool
}

// RDFHandler reads every syntax in package syntax, compressed or not. It keeps the graphs that a
// document names, and streams, so it also serves outside a crawl.
type RDFHandler struct {
	options  RDFOptions
	contexts rdf.ContextCache
}

// NewRDFHandler returns an RDFHandler, which remembers the JSON-LD contexts that it has fetched.
func NewRDFHandler(options RDFOptions) *RDFHandler {
	return &RDFHandler{options, jsonld.NewCache(32 << 20)}
}

// SyntaxOf returns the syntax that a media type names or else that a URL's extension does. The
// extensions .xml and .json name none, since most such files are not RDF.
func SyntaxOf(url, mediaType string) (syntax.Syntax, bool) {
	s, ok := syntax.ByMediaType(mediaType)
	if !ok {
		name, _ := compression.Cut(urlPath(url))
		if extension := strings.ToLower(path.Ext(name)); extension != ".xml" && extension != ".json" {
			s, _ = syntax.ByExtension(extension)
		}
	}
	return s, s.Read != nil
}

// pureRDF reports whether a syntax can be read, and holds nothing but statements.
func pureRDF(s syntax.Syntax) bool { return s.Read != nil && s.Name != "html" && s.Name != "xhtml" }

// vagueTypes are what servers call RDF when they know no better.
var vagueTypes = []string{
	"", "text/plain", "application/octet-stream", "binary/octet-stream", "application/xml", "text/xml", "application/json",
	"application/gzip", "application/x-gzip", "application/x-bzip2", "application/zstd",
}

// Handles implements [ContentHandler].
func (h *RDFHandler) Handles(url, mediaType string) bool {
	_, known := SyntaxOf(url, mediaType)
	return known || h.options.AnyType || slices.Contains(vagueTypes, mediaType)
}

// Read implements [ContentHandler]. Where neither media type nor extension names the syntax, it goes
// by the first bytes, and returns [ErrNotRDF] if they are of none.
func (h *RDFHandler) Read(ctx context.Context, content Content, emit func(rdf.Quad) error) error {
	plain, err := compression.NewReader(content.Body)
	if err != nil {
		return err
	}
	defer plain.Close()
	var text io.Reader = plain
	if content.MaxSize > 0 {
		text = fetch.Limit(text, content.MaxSize)
	}
	contexts := h.contexts
	if content.ticket != nil {
		text, contexts = &meteredReader{Reader: text, ticket: content.ticket}, yieldingCache{contexts, content.ticket}
	}
	s, known := SyntaxOf(content.URL, content.MediaType)
	if !known || h.options.AnyType {
		buffered := bufio.NewReader(text)
		head, err := buffered.Peek(buffered.Size())
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if seen, ok := recognize(head); ok && (!known || s.Name == "rdfxml" || !pureRDF(s)) {
			s = seen
		}
		if text = buffered; s.Read == nil {
			return ErrNotRDF
		}
	}
	options := rdf.ReadOptions{
		Base: content.URL, Charset: content.Charset, Alternate: content.Alternate, ContextCache: contexts,
		Markup: h.options.Markup, Microdata: h.options.Microdata,
	}
	if content.Client != nil {
		options.Contexts = ContextLoader(ctx, content.Client)
	}
	if h.options.Lax {
		options.Skipped = func(fault *rdf.SyntaxError) {
			if content.Omitted != nil {
				content.Omitted(fault)
			}
		}
	}
	if err = s.Read(text, options, emit); content.Omitted != nil && onlyABadScript(err) {
		content.Omitted(err)
		return nil
	}
	return err
}

// onlyABadScript reports whether all of a page came out but a script that another try would not mend.
func onlyABadScript(err error) bool {
	mayPass := fetch.Temporary(err) && !is[*net.DNSError](err)
	return errors.Is(err, html.ErrScript) && !errors.Is(err, rdf.ErrLimit) && !mayPass
}

// openings tell the syntaxes apart by how their documents start. The first that matches counts.
var openings = []struct {
	syntax  string
	pattern func() *regexp.Regexp
}{
	{"nquads", lazyregexp.New(`^(#.*\s+)*((<[^>\s]*>|_:\S+)[ \t]+){2}(<[^>\s]*>|_:\S+|".*"\S*)[ \t]+<[^>\s]*>[ \t]*\.`)},
	{"trig", lazyregexp.New(`^(#.*\s+)*((?i:@?prefix\s+\S*:|@?base)\s*<|(<[^>\s]*>|_:\S+)\s+(a\s+)?<\w+:[^>\s]*>)`)},
	{"html", lazyregexp.New(`(?is)^(<[?!][^>]*>\s*)*<(!doctype\s+)?html[\s>]`)},
	{"rdfxml", lazyregexp.New(`(?s)^<.*["']` + regexp.QuoteMeta(rdf.RDF) + `["']`)},
	{"jsonld", lazyregexp.New(`(?s)^[{\[].*"@(context|id|graph)"`)},
}

func recognize(head []byte) (syntax.Syntax, bool) {
	head = bytes.TrimLeft(head, "\uFEFF \t\r\n")
	for _, opening := range openings {
		if opening.pattern().Match(head) {
			return syntax.ByName(opening.syntax)
		}
	}
	return syntax.Syntax{}, false
}

// Limits on fetching a JSON-LD context, for which a document's reader waits.
const (
	contextTimeout = 30 * time.Second
	maxContextSize = 4 << 20
)

// ContextLoader returns a loader of JSON-LD contexts that fetches them with a client.
func ContextLoader(ctx context.Context, client *fetch.Client) rdf.ContextLoader {
	return func(url string) ([]byte, string, error) {
		limited, cancel := context.WithTimeout(ctx, contextTimeout)
		defer cancel()
		text, url, err := loadContext(limited, client, url)
		if errors.Is(err, context.DeadlineExceeded) {
			err = fmt.Errorf("%w after %v", fetch.ErrTimeout, contextTimeout)
		}
		if err != nil {
			return nil, "", &contextError{err}
		}
		return text, url, nil
	}
}

// contextError is a JSON-LD context that could not be fetched, which a reader reports as a syntax error.
type contextError struct{ error }

func (e *contextError) Unwrap() error { return e.error }

// loadContext follows one alternate, as JSON-LD 1.1 Processing Algorithms, section 9.4.1, asks.
func loadContext(ctx context.Context, client *fetch.Client, url string) ([]byte, string, error) {
	const jsonLD = "application/ld+json"
	request := fetch.Request{URL: url, Accept: jsonLD + ", application/json;q=0.9, */*;q=0.1", MaxSize: maxContextSize}
	response, err := client.Get(ctx, request)
	if err != nil {
		return nil, "", err
	}
	alternates := response.Links("alternate")
	i := slices.IndexFunc(alternates, func(link fetch.Link) bool { return link.MediaType == jsonLD })
	if mediaType, _ := response.MediaType(); i >= 0 && !strings.HasSuffix(mediaType, "json") {
		_ = response.Body.Close()
		request.URL = alternates[i].Target
		if response, err = client.Get(ctx, request); err != nil {
			return nil, "", err
		}
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return text, response.URL, err
}
