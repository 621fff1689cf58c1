package crawler

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"
	"sync"

	"github.com/triplify/triplify/crawler/fetch"
	"github.com/triplify/triplify/rdf"
)

// maxExpansion is how many times the size limit a document's statements may take as N-Quads.
const maxExpansion = 32

// document is what a crawl holds of a URL between fetching it and writing it.
type document struct {
	url         string
	graph       rdf.Term
	blankPrefix string
	response    *fetch.Response
	body        spool
	statements  statementSpool
	alternates  []fetch.Link
	related     []string // links that are in no statement
	ticket      ticket
	omitted     error // the first part that was left out
}

var documents = sync.Pool{New: func() any { return new(document) }}

func newDocument(url string) *document {
	d := documents.Get().(*document)
	d.url, d.graph = url, rdf.TrustedIRI(url)
	return d
}

func (d *document) free() {
	d.ticket.leave()
	d.body.reset()
	d.statements.reset()
	*d = document{body: d.body, statements: d.statements}
	documents.Put(d)
}

// spoolError returns the failure of a temporary file.
func (d *document) spoolError() error {
	if err := cmp.Or(d.body.err, d.statements.text.err); err != nil {
		return fmt.Errorf("holding %s in a temporary file (TMPDIR says where): %w", d.url, err)
	}
	return nil
}

// blank returns the node that a label stands for in this document, and in no other.
func (d *document) blank(label string) rdf.Term {
	if d.blankPrefix == "" {
		sum := sha256.Sum256([]byte(d.url))
		d.blankPrefix = "d" + hex.EncodeToString(sum[:10])
	}
	return rdf.Blank(d.blankPrefix + label)
}

// read takes in the body of d's response, and turns it into statements.
func (c *Crawler) read(ctx context.Context, d *document) error {
	defer d.response.Body.Close()
	if d.response.Status == http.StatusNoContent { // a document with no statements, whatever it had before
		return nil
	}
	mediaType, charset := d.response.MediaType()
	handles := func(h ContentHandler) bool { return h.Handles(d.url, mediaType) }
	if !c.options.FetchFilter.AllowsType(mediaType) || !c.download && !slices.ContainsFunc(c.options.Handlers, handles) {
		return fmt.Errorf("%w: %s", ErrMediaType, mediaType)
	}
	_, err := d.body.ReadFrom(d.response.Body)
	if err != nil || c.download {
		return err
	}
	d.ticket.admission = c.large
	if d.ticket.grow(d.body.size); ctx.Err() != nil {
		return ctx.Err()
	}

	content := Content{URL: d.url, MediaType: mediaType, Charset: charset, MaxSize: c.client.Options().MaxSize, Client: c.client}
	content.ticket = &d.ticket
	content.Omitted = func(err error) { d.omitted = cmp.Or(d.omitted, err) }
	content.Alternate = func(url, mediaType string) {
		d.alternates = append(d.alternates, fetch.Link{Target: url, MediaType: mediaType})
	}
	for _, handler := range c.options.Handlers {
		if !handles(handler) {
			continue
		}
		d.statements.reset()
		content.Body, d.omitted = d.body.reader(), nil
		if err = d.handle(ctx, handler, content); !errors.Is(err, ErrNotRDF) {
			break
		}
	}
	return err
}

// handle survives a handler's panic, since a crawl that is resumed would meet the same document again.
func (d *document) handle(ctx context.Context, handler ContentHandler, content Content) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the content handler panicked: %v", cause)
		}
	}()
	maxSize := min(content.MaxSize, math.MaxInt64/maxExpansion) * maxExpansion
	err = handler.Read(ctx, content, func(q rdf.Quad) error {
		if q.Graph = d.graph; !q.Valid() {
			return errors.New("a statement has a term that RDF does not allow in its place")
		}
		if q.Subject.Kind() == rdf.KindBlank {
			q.Subject = d.blank("_" + q.Subject.Value())
		}
		if q.Object.Kind() == rdf.KindBlank {
			q.Object = d.blank("_" + q.Object.Value())
		}
		if d.statements.count%4096 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		return d.statements.add(&q, maxSize)
	})
	return cmp.Or(err, d.statements.end())
}
