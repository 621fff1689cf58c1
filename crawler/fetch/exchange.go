package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/klauspost/compress/gzip"

	"github.com/triplify/triplify/rdf"
)

// exchange is one request, from the start of its turn to the end of its body.
type exchange struct {
	client *Client
	site   *site
	turn   turn

	parent   context.Context
	cancel   context.CancelFunc
	begun    time.Time
	wrote    atomic.Int64 // when the request left, in nanoseconds since begun
	deadline time.Time
	watchdog *time.Timer
	expired  atomic.Bool

	raw     io.ReadCloser
	gzipped bool
	unzip   *gzip.Reader
	ended   error // what Read returns once the turn is over
}

// exchange makes one request for a normalized URL in the domain's turn.
func (c *Client) exchange(ctx context.Context, s *site, request Request, wait bool) (*Response, error) {
	outgoing, err := c.newRequest(request, s)
	if err != nil {
		return nil, err
	}
	transport, err := c.transportFor(request.URL, outgoing.URL)
	if err != nil {
		return nil, err
	}
	if err := c.takeTurn(ctx, s, wait); err != nil {
		return nil, err
	}

	x := &exchange{client: c, site: s, parent: ctx, begun: time.Now()}
	x.deadline = x.begun.Add(orForever(cmp.Or(request.Timeout, c.options.Timeout)))
	ctx, x.cancel = context.WithCancel(ctx)
	x.watchdog = time.AfterFunc(time.Until(x.deadline), func() {
		x.expired.Store(true)
		x.cancel()
	})
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{WroteHeaders: func() {
		x.wrote.Store(int64(time.Since(x.begun)))
	}})
	incoming, err := transport.RoundTrip(outgoing.WithContext(ctx)) //nolint:bodyclose // end closes it
	x.turn.sent, x.turn.answered = x.begun.Add(time.Duration(x.wrote.Load())), time.Now()
	if err != nil {
		return nil, x.end(x.explain(err))
	}
	x.raw = incoming.Body
	return x.respond(request, incoming)
}

func (c *Client) newRequest(request Request, s *site) (*http.Request, error) {
	outgoing, err := http.NewRequest(http.MethodGet, request.URL, nil)
	if err != nil {
		return nil, ErrURL
	}
	h := outgoing.Header
	h["User-Agent"] = []string{c.userAgent}
	h["Accept"] = []string{cmp.Or(request.Accept, c.options.Accept)}
	h["Accept-Encoding"] = []string{"gzip"}
	if v := request.Validators; v.ETag != "" {
		h.Set("If-None-Match", v.ETag)
	} else if v.LastModified != "" {
		h.Set("If-Modified-Since", v.LastModified)
	}
	if credentials, ok := c.credentials.Load(s.origin); ok {
		h.Set("Authorization", credentials.(string))
	}
	return outgoing, nil
}

func (x *exchange) respond(request Request, incoming *http.Response) (*Response, error) {
	response := &Response{URL: request.URL, Status: incoming.StatusCode, Header: incoming.Header, Body: http.NoBody}
	switch status := response.Status; {
	case isDocument(status):
		limit := orForever(cmp.Or(request.MaxSize, x.client.options.MaxSize))
		if incoming.ContentLength > limit {
			return nil, x.end(TooLarge(limit))
		}
		var err error
		if x.gzipped, err = isGzipped(incoming.Header); err != nil {
			return nil, x.end(err)
		}
		if !strings.HasSuffix(request.URL, "/robots.txt") { // which outlives the program behind a site
			x.turn.document = request.URL
		}
		response.Body = struct {
			io.Reader
			io.Closer
		}{Limit(x, limit), x}
		return response, nil
	case status == http.StatusNotModified && request.Validators != Validators{}:
		return response, x.skipBody(nil)
	}
	x.turn.retryAfter = RetryAfter(incoming.Header) // which a redirect may have too (RFC 9110, section 10.2.3)
	location := incoming.Header.Get("Location")
	if !isRedirect(response.Status) || location == "" {
		return nil, x.skipBody(&StatusError{response.Status})
	}
	var err error
	if response.Location, err = Normalize(rdf.Resolve(request.URL, location)); err != nil {
		return nil, x.skipBody(fmt.Errorf("the redirect's target is %w", err))
	}
	return response, x.skipBody(nil)
}

// isDocument is false for 202, whose content tells of a request that is still being worked on, and
// for 206, whose content is a part (RFC 9110, sections 15.3.3 and 15.3.7).
func isDocument(status int) bool {
	return status/100 == 2 && status != http.StatusAccepted && status != http.StatusPartialContent
}

// isRedirect is false for 305, whose Location is that of a proxy.
func isRedirect(status int) bool {
	return status/100 == 3 && status != http.StatusNotModified && status != http.StatusUseProxy
}

// isGzipped reads the list of content codings (RFC 9110, section 8.4), of which only one gzip was asked for.
func isGzipped(header http.Header) (gzipped bool, _ error) {
	for coding := range strings.SplitSeq(strings.Join(header["Content-Encoding"], ","), ",") {
		switch coding = strings.ToLower(strings.TrimSpace(coding)); coding {
		case "gzip", "x-gzip":
			if gzipped {
				return false, fmt.Errorf("%w: gzip within gzip was not asked for", ErrEncoding)
			}
			gzipped = true
		case "br", "zstd", "deflate", "compress", "x-compress":
			return false, fmt.Errorf("%w: %s was not asked for", ErrEncoding, coding)
		} // anything else is "identity", or a charset in the wrong header
	}
	return gzipped, nil
}

// skipBody ends the exchange with err, and keeps the connection if the body is short and at hand.
func (x *exchange) skipBody(err error) error {
	x.watchdog.Reset(250 * time.Millisecond)
	_, _ = io.CopyN(io.Discard, x.raw, 32<<10)
	return x.end(err)
}

var gzipReaders = sync.Pool{New: func() any { return new(gzip.Reader) }}

// Read reads the decoded body. The read timeout runs only here, so a slow caller is no slow server.
func (x *exchange) Read(p []byte) (n int, err error) {
	if x.ended != nil {
		return 0, x.ended
	}
	if x.gzipped {
		if x.unzip == nil {
			x.unzip = gzipReaders.Get().(*gzip.Reader)
			err = x.unzip.Reset(wire{x})
		}
		if err == nil {
			n, err = x.unzip.Read(p)
		}
	} else {
		n, err = wire{x}.Read(p)
	}
	if err != nil {
		return n, x.end(err)
	}
	return n, nil
}

// wire reads the body as it was sent.
type wire struct{ *exchange }

func (w wire) Read(p []byte) (int, error) {
	left := time.Until(w.deadline)
	if left <= 0 {
		return 0, ErrTimeout
	}
	w.watchdog.Reset(min(w.client.options.ReadTimeout, left))
	n, err := w.raw.Read(p)
	w.watchdog.Reset(time.Until(w.deadline))
	if err != nil && err != io.EOF { //nolint:errorlint // io.EOF is never wrapped
		err = w.explain(err)
	}
	return n, err
}

// Close ends the turn.
func (x *exchange) Close() error {
	if x.ended == nil {
		_ = x.end(http.ErrBodyReadAfterClose)
	}
	return nil
}

// explain classifies an error of the transport.
func (x *exchange) explain(err error) error {
	timeout, _ := errors.AsType[net.Error](err)
	switch {
	case x.parent.Err() != nil:
		return x.parent.Err()
	case errors.Is(err, ErrPrivate):
		return ErrPrivate // without the address, which is not for whoever chose the URL to learn
	case x.expired.Load(), timeout != nil && timeout.Timeout():
		return ErrTimeout
	}
	return &NetworkError{err}
}

// end frees what the exchange holds and returns err.
func (x *exchange) end(err error) error {
	x.watchdog.Stop()
	if x.raw != nil {
		_ = x.raw.Close()
	}
	x.cancel()
	if x.unzip != nil {
		gzipReaders.Put(x.unzip)
	}
	x.ended, x.turn.err = cmp.Or(err, io.EOF), err
	x.client.endTurn(x.site, x.turn)
	return err
}
