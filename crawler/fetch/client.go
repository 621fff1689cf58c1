// Package fetch gets documents from servers that are not ours, politely and safely.
//
// Politely: a [Client] obeys robots.txt, asks each pay-level domain for one thing at a time with a
// delay from start to start, and backs off when a server struggles. Safely: it does not connect to
// private addresses unless told to, keeps credentials to their origin, and limits size and time.
package fetch

import (
	"context"
	"net/http"
	"sync"
	"time"
)

// Client fetches documents. It is safe for concurrent use, and politeness holds among all who
// share it.
type Client struct {
	options       Options
	userAgent     string
	open, guarded *http.Transport
	trusted       sync.Map // host and port → true
	credentials   sync.Map // origin → Authorization header

	mu      sync.Mutex
	domains map[string]*domain
	sites   map[string]*site // by origin
	sweepAt int              // the number of sites at which idle ones are forgotten
}

// New returns a Client. Close it when done.
func New(options Options) *Client {
	c := &Client{
		options:   options.withDefaults(),
		userAgent: userAgent(options.Contact),
		domains:   map[string]*domain{},
		sites:     map[string]*site{},
	}
	c.open, c.guarded = newTransports(c.options)
	return c
}

// Options returns the options in force, with defaults and None replaced by plain values.
func (c *Client) Options() Options { return c.options }

// Close closes idle connections.
func (c *Client) Close() {
	c.open.CloseIdleConnections()
	c.guarded.CloseIdleConnections()
}

// Request names a document.
type Request struct {
	URL string
	// Accept replaces [Options.Accept].
	Accept string
	// Validators, from an earlier response, ask for 304 Not Modified if they still hold. They do not
	// follow a redirect.
	Validators Validators
	// MaxSize and Timeout replace those of [Options]. Use [None] to stream a dump.
	MaxSize int64
	Timeout time.Duration
}

// Validators tell versions of a document apart (RFC 9110, section 8.8).
type Validators struct{ ETag, LastModified string }

// Get waits for the domain's turn, follows redirects and repeats what is [Retryable]. The response
// is a whole document or 304; any other is a [*StatusError].
//
// The domain is busy until the body has been read or closed. Do one of these before asking the same
// domain for anything else, such as a JSON-LD context.
func (c *Client) Get(ctx context.Context, request Request) (*Response, error) {
	for redirects, retries := 0, 0; ; {
		response, err := c.fetch(ctx, request, true)
		switch {
		case err != nil && Retryable(err) && retries < c.options.Retries:
			retries++
		case err != nil || response.Location == "":
			return response, err
		case redirects == c.options.MaxRedirects:
			return nil, ErrRedirects
		default:
			// Validators tell apart the versions of one resource only (RFC 9110, section 15.4).
			request.URL, request.Validators, redirects, retries = response.Location, Validators{}, redirects+1, 0
		}
	}
}

// Step is Get for callers that do their own scheduling. Rather than wait, it returns [ErrNotYet]; it
// may have used the turn for robots.txt. It returns a redirect as a response with a Location, and
// repeats no failure. A site that keeps failing, even for a URL that worked before, is not asked for a
// minute, and gives [ErrUnavailable].
func (c *Client) Step(ctx context.Context, request Request) (*Response, error) {
	return c.fetch(ctx, request, false)
}

func (c *Client) fetch(ctx context.Context, request Request, wait bool) (_ *Response, err error) {
	if request.URL, err = Normalize(request.URL); err != nil {
		return nil, err
	}
	origin, target := split(request.URL)
	site := c.site(origin)
	if !wait {
		if err := c.resting(site); err != nil {
			return nil, err
		}
		if err := c.settleDoubt(ctx, site); err != nil {
			return nil, err
		}
	}
	if !c.options.IgnoreRobots {
		rules, err := c.robots(ctx, site, wait)
		switch {
		case err != nil:
			return nil, err
		case !rules.Allows(target):
			return nil, ErrRobots
		case rules.Delay > c.options.MaxWait:
			return nil, tooLong("Crawl-delay", rules.Delay)
		}
	}
	return c.exchange(ctx, site, request, wait)
}
