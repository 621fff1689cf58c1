package registry

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/triplify/triplify/crawler"
	"github.com/triplify/triplify/crawler/fetch"
	"github.com/triplify/triplify/internal/pages"
	"github.com/triplify/triplify/internal/stranger"
	"github.com/triplify/triplify/mapping"
	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/updates"
)

const (
	voidPath = "-/void"
	voidNS   = "http://rdfs.org/ns/void#"

	acceptRDF = "application/n-triples, text/turtle;q=0.9, text/n3;q=0.8, text/rdf+n3;q=0.8, application/rdf+xml;q=0.7, " +
		"application/ld+json;q=0.6, */*;q=0.1"

	// rootSample is how many bytes are read of a root, which may hold the whole data set.
	rootSample = 256 << 10

	maxTitle        = 200 // bytes
	maxSummary      = 500
	maxVocabularies = 32
)

var (
	errPage      = stranger.Refuse(http.StatusUnprocessableEntity, "it answers with a web page when it is asked for RDF")
	errNoData    = stranger.Refuse(http.StatusUnprocessableEntity, "it says nothing of anything at or below that URL; register the base that its IRIs start with")
	errOtherBase = stranger.Refuse(http.StatusUnprocessableEntity, "its IRIs do not start with that URL; register its base, or set its base to that URL")
	errListing   = stranger.Refuse(http.StatusUnprocessableEntity, "it lists one class of an endpoint; register the base, which is the URL without its last part")
	errMoved     = stranger.Refuse(http.StatusUnprocessableEntity, "it has moved, and needs to register its new URL")
)

// read emits the statements in the first bytes of the RDF at a URL.
func read(ctx context.Context, v *stranger.Visitor, url string, size int, emit func(rdf.Quad) error) (*stranger.Document, error) {
	d, err := v.Get(ctx, url, acceptRDF, size)
	switch {
	case err != nil:
		return nil, err
	case d.IsPage():
		return nil, errPage
	case !d.Cut:
		return d, v.Read(ctx, d, emit)
	}
	if end := bytes.LastIndexByte(d.Bytes, '\n'); end > 0 {
		d.Bytes = d.Bytes[:end]
	}
	found := false
	err = v.Read(ctx, d, func(q rdf.Quad) error {
		found = true
		return emit(q)
	})
	switch {
	case errors.Is(err, crawler.ErrNotRDF):
		return nil, err
	case !found:
		return nil, fetch.ErrTooLarge
	}
	return d, nil // it breaks off, of course
}

// hasNoRDF reports whether an error of read says that a server has answered, but not with RDF.
func hasNoRDF(err error) bool {
	return fetch.IsAbsent(err) || errors.Is(err, errPage) || errors.Is(err, crawler.ErrNotRDF)
}

// profile gathers what a document says of the endpoint that serves it.
type profile struct {
	url        string // of the endpoint, after redirects
	statements []rdf.Quad
	isVoID     bool
}

// readProfile reads the document at a path below an endpoint.
func readProfile(ctx context.Context, v *stranger.Visitor, url, path string) (*profile, *stranger.Document, error) {
	p := &profile{url: url, isVoID: path == voidPath}
	d, err := read(ctx, v, url+path, rootSample, func(q rdf.Quad) error {
		p.statements = append(p.statements, q)
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	if moved, ok := strings.CutSuffix(d.URL, "/"+path); ok && !strings.Contains(moved, "?") && len(moved) < stranger.MaxURL && !p.hasData() {
		p.url = moved + "/"
	}
	return p, d, nil
}

// describe finds out what is published at a URL: from its VoID description if that is expected or
// its root links to one, and else from the beginning of its root.
func describe(ctx context.Context, v *stranger.Visitor, url string, expectVoID bool) (*profile, error) {
	if expectVoID {
		p, _, err := readProfile(ctx, v, url, voidPath)
		_, answered := errors.AsType[*fetch.StatusError](err)
		_, garbled := errors.AsType[*rdf.SyntaxError](err)
		switch {
		case err == nil && p.hasData():
			return p, nil
		case err == nil && p.hasDataset(func(string) bool { return true }):
			return nil, errOtherBase
		case err != nil && !hasNoRDF(err) && !answered && !garbled && !errors.Is(err, fetch.ErrRobots):
			return nil, err
		}
	}
	p, root, err := readProfile(ctx, v, url, "")
	switch {
	case err != nil:
		return nil, err
	case !expectVoID && slices.ContainsFunc(root.Links("describedby"), func(l fetch.Link) bool { return l.Target == url+voidPath }):
		return describe(ctx, v, url, true)
	case !p.hasData():
		return nil, errNoData
	}
	return p, nil
}

// isListing reports whether what was taken for an endpoint is one class of the endpoint above it: it
// names resources by their id alone, and that one has a VoID description or names them by class and id.
func (p *profile) isListing(ctx context.Context, v *stranger.Visitor) bool {
	parent := p.url[:strings.LastIndexByte(strings.TrimSuffix(p.url, "/"), '/')+1]
	if p.isVoID || p.url == fetch.Origin(p.url)+"/" || p.hasClasses() {
		return false
	}
	above, err := describe(ctx, v, parent, true)
	return err == nil && above.url == parent && (above.isVoID || above.hasClasses())
}

// hasClasses reports whether some subject lies two or more segments below the endpoint.
func (p *profile) hasClasses() bool {
	return slices.ContainsFunc(p.statements, func(q rdf.Quad) bool {
		path, below := p.below(q.Subject.Value())
		path, _, _ = strings.Cut(path, "#")
		return below && strings.Contains(strings.TrimSuffix(path, "/"), "/")
	})
}

// below returns what follows the endpoint's URL in an IRI, which may spell that URL another way.
func (p *profile) below(iri string) (path string, ok bool) {
	if path, ok = strings.CutPrefix(iri, p.url); ok {
		return path, true
	}
	url, _ := fetch.Normalize(iri)
	if url+"/" == p.url {
		return "", true
	}
	return strings.CutPrefix(url, p.url)
}

func (p *profile) isEndpoint(iri string) bool {
	path, ok := p.below(iri)
	return ok && path == ""
}

func (p *profile) hasDataset(named func(iri string) bool) bool {
	return slices.ContainsFunc(p.statements, func(q rdf.Quad) bool {
		return q.Predicate.Value() == rdf.RDFType && q.Object.Value() == voidNS+"Dataset" && named(q.Subject.Value())
	})
}

func (p *profile) hasData() bool {
	if p.isVoID {
		return p.hasDataset(p.isEndpoint)
	}
	return slices.ContainsFunc(p.statements, func(q rdf.Quad) bool {
		// Without its final slash, the URL alone is that of one resource, such as post/1.
		url, _ := fetch.Normalize(q.Subject.Value())
		return strings.HasPrefix(url, p.url) || strings.HasPrefix(q.Subject.Value(), p.url)
	})
}

// description sums the statements up. The vocabulary that was declared is added to those found.
func (p *profile) description(declared string) Description {
	var d Description
	vocabularies, titleRank := map[string]bool{}, 0
	note := func(iri string) {
		if name := vocabularyName(iri); name != "" && len(vocabularies) < maxVocabularies && !commonplace[name] {
			vocabularies[name] = true
		}
	}
	note(declared)
	for _, q := range p.statements {
		predicate, object, isText := q.Predicate.Value(), q.Object.Value(), q.Object.Kind() == rdf.KindLiteral
		switch rank := pages.LabelRank(predicate); {
		case predicate == rdf.RDFType && object == updates.UpdateCollection:
			d.Log = p.url + updates.Path
		case !p.isEndpoint(q.Subject.Value()):
			if !p.isVoID && predicate == rdf.RDFType {
				note(namespaceOf(object))
			} else if !p.isVoID && predicate != updates.HasPart {
				note(namespaceOf(predicate))
			}
		case predicate == voidNS+"vocabulary":
			note(object)
		case strings.HasSuffix(predicate, "license") && isWebIRI(object):
			d.Licence = rdf.IRI(object).Value()
		case isText && rank > titleRank:
			d.Title, titleRank = plain(object, maxTitle), rank
		case isText && d.Summary == "" && (strings.HasSuffix(predicate, "description") || predicate == rdf.RDFS+"comment"):
			d.Summary = plain(object, maxSummary)
		}
	}
	if d.Title == "" {
		_, address, _ := strings.Cut(strings.TrimSuffix(p.url, "/"), "://")
		d.Title = pages.Shorten(address, maxTitle)
	}
	d.Vocabularies = slices.Sorted(maps.Keys(vocabularies))
	return d
}

// commonplace holds the vocabularies that tell no endpoint from another.
var commonplace = map[string]bool{
	vocabularyName(rdf.RDF): true, vocabularyName(rdf.RDFS): true, vocabularyName(rdf.XSD): true,
	"http://www.w3.org/2002/07/owl": true, vocabularyName(mapping.UpdateNamespace): true,
}

func namespaceOf(term string) string { return term[:strings.LastIndexAny(term, "#/")+1] }

// vocabularyName returns a namespace as VoID names it, or "" if it is no http or https IRI.
func vocabularyName(namespace string) string {
	if !isWebIRI(namespace) {
		return ""
	}
	return rdf.IRI(strings.TrimSuffix(namespace, "#")).Value()
}

// maxIRI is the length in bytes of the longest IRI of a licence or a vocabulary.
const maxIRI = 500

func isWebIRI(iri string) bool {
	_, err := fetch.Normalize(iri)
	return err == nil && len(iri) <= maxIRI && strings.Contains(iri, "://") && iri == strings.TrimSpace(iri)
}

// plain makes one short line of remote text, with nothing that steers a terminal or turns the text
// around it.
func plain(text string, size int) string {
	words := strings.FieldsFunc(strings.ToValidUTF8(text, "\uFFFD"), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == 0xFFFE || r == 0xFFFF
	})
	return pages.Shorten(strings.Join(words, " "), size)
}
