package mirror

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/triplify/triplify/crawler"
	"github.com/triplify/triplify/crawler/fetch"
	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/rdf/syntax"
)

const (
	acceptTriples = "application/n-triples, text/turtle;q=0.9, text/n3;q=0.8, text/rdf+n3;q=0.8, application/rdf+xml;q=0.7, */*;q=0.1"
	acceptQuads   = "application/trig, application/n-quads;q=0.9"
)

// bulk asks for a feed or dump, which may be of any size.
func bulk(url string) fetch.Request {
	return fetch.Request{URL: url, Accept: acceptQuads, MaxSize: fetch.None, Timeout: fetch.None}
}

// validators holds, by URL, what lets a look back skip the answers that have not changed.
type validators map[string]validator

type validator struct {
	fetch.Validators
	Next string `json:",omitempty"` // the page after it
}

var errNotData = errors.New("the answer is not RDF")

// read fetches a URL and emits its statements, of which a blank body and a 304 have none.
func (p *pass) read(ctx context.Context, request fetch.Request, emit func(rdf.Quad) error) (*fetch.Response, error) {
	request.Accept = cmp.Or(request.Accept, acceptTriples)
	emit = p.meter.limit(&request, emit)
	response, err := p.client.Get(ctx, request)
	if err == nil {
		defer response.Body.Close()
		if p.clock.IsZero() {
			if p.clock, err = http.ParseTime(response.Header.Get("Date")); err != nil {
				p.clock = time.Now()
			}
		}
		err = p.parse(ctx, response, emit)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", request.URL, p.meter.explain(err))
	}
	return response, nil
}

func (p *pass) parse(ctx context.Context, response *fetch.Response, emit func(rdf.Quad) error) error {
	body := bufio.NewReader(response.Body)
	head, err := body.Peek(512)
	if errors.Is(err, io.EOF) && len(bytes.TrimSpace(head)) == 0 {
		return nil
	} else if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	// A page has few statements or none, so taking it for a document would empty the copy.
	mediaType, charset := response.MediaType()
	named, _ := syntax.ByMediaType(mediaType)
	if named.Name == "html" || named.Name == "xhtml" || named.Read == nil && strings.HasPrefix(http.DetectContentType(head), "text/html") {
		return fmt.Errorf("%w but a web page, perhaps for logging in", errNotData)
	}
	if !p.reader.Handles(response.URL, mediaType) {
		return fmt.Errorf("%w but %s", errNotData, mediaType)
	}
	base := response.URL
	if path, below := strings.CutPrefix(base, p.url); below {
		base = p.base + path
	}
	err = p.reader.Read(ctx, crawler.Content{URL: base, MediaType: mediaType, Charset: charset, Body: body}, func(q rdf.Quad) error {
		p.statementsRead.Add(1)
		return emit(q)
	})
	if errors.Is(err, crawler.ErrNotRDF) {
		return errNotData
	}
	return err
}

// place puts a statement in a document, whose blank nodes no other document shares.
func place(q *rdf.Quad, document rdf.Term) *rdf.Quad {
	q.Graph = document
	for _, term := range [...]*rdf.Term{&q.Subject, &q.Object} {
		if term.Kind() == rdf.KindBlank {
			sum := sha256.Sum256([]byte(document.Value() + " " + term.Value()))
			*term = rdf.Blank("b" + hex.EncodeToString(sum[:12]))
		}
	}
	return q
}
