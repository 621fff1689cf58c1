package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/triplify/triplify/crawler/robots"
)

const (
	failuresToRest       = 8  // in a row, before Step leaves a site alone
	probesToRest         = 10 // more, if it has worked: at the longest back-off, they outlast a restart
	robotsFailuresToRest = 3
	restTime             = time.Minute
	idleTime             = 5 * time.Minute // after which a site may be forgotten
	sitesAlwaysKept      = 10000
)

// domain is the unit of politeness. Client.mu guards all but turn.
type domain struct {
	turn     chan struct{}    // holds a token while a request is under way
	started  time.Time        // of the last request
	pause    time.Time        // the end of a back-off or Retry-After
	quickest time.Duration    // the least time an answer has taken
	latest   [2]time.Duration // the times that the last answers took
	sites    int
}

// site is an origin, which is the unit of robots.txt. Client.mu guards what follows reading.
type site struct {
	origin  string
	domain  *domain
	reading chan struct{} // holds a token while robots.txt is read

	used           time.Time
	rules          robots.Rules
	rulesUntil     time.Time
	failures       int    // in a row
	working        string // the last URL that gave a document
	robotsFailures int
	restUntil      time.Time
	restCause      error
}

func (c *Client) site(origin string) *site {
	c.mu.Lock()
	defer c.mu.Unlock()
	s := c.sites[origin]
	if s == nil {
		c.sweep()
		origin = strings.Clone(origin)
		name := Domain(origin)
		if c.domains[name] == nil {
			c.domains[name] = &domain{turn: make(chan struct{}, 1)}
		}
		s = &site{origin: origin, domain: c.domains[name], reading: make(chan struct{}, 1)}
		s.domain.sites++
		c.sites[origin] = s
	}
	s.used = time.Now()
	return s
}

// sweep forgets idle sites whenever their number has doubled, so that memory follows the sites
// being asked and not all that ever were.
func (c *Client) sweep() {
	if len(c.sites) < max(c.sweepAt, sitesAlwaysKept) {
		return
	}
	long := time.Now().Add(-idleTime)
	for origin, s := range c.sites {
		if s.used.Before(long) && c.readyAt(s).Before(long) && len(s.domain.turn) == 0 {
			delete(c.sites, origin)
			s.domain.sites--
		}
	}
	maps.DeleteFunc(c.domains, func(_ string, d *domain) bool { return d.sites == 0 })
	c.sweepAt = 2 * len(c.sites)
}

// ReadyAt returns the earliest time at which [Client.Step] has an answer for a normalized URL.
func (c *Client) ReadyAt(url string) time.Time {
	s := c.site(Origin(url))
	c.mu.Lock()
	defer c.mu.Unlock()
	ready, now := c.readyAt(s), time.Now()
	switch {
	case ready.Sub(now) > c.longestWait(), now.Before(s.restUntil):
		return now // the answer is a refusal
	case len(s.domain.turn) > 0:
		return later(ready, now.Add(20*time.Millisecond))
	}
	return ready
}

func (c *Client) readyAt(s *site) time.Time {
	return later(s.domain.started.Add(c.delay(s)), s.domain.pause)
}

func (c *Client) delay(s *site) time.Duration {
	if s.rules.Delay > c.options.MaxWait {
		return c.options.Delay // nothing but robots.txt is asked for
	}
	return max(c.options.Delay, s.rules.Delay)
}

// longestWait is more than any wait that comes from a delay we keep to.
func (c *Client) longestWait() time.Duration {
	longest := max(c.options.MaxWait, c.options.Delay, c.options.Backoff<<5)
	return longest + longest/10
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// takeTurn makes the caller the one who may ask the site's domain, until endTurn.
func (c *Client) takeTurn(ctx context.Context, s *site, wait bool) error {
	if err := take(ctx, s.domain.turn, wait); err != nil {
		return err
	}
	c.mu.Lock()
	left := time.Until(c.readyAt(s))
	c.mu.Unlock()
	var err error
	switch {
	case left <= 0:
		return nil
	case left > c.longestWait():
		err = tooLong("Retry-After", left)
	case !wait:
		err = ErrNotYet
	default:
		select {
		case <-time.After(left):
			return nil
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	<-s.domain.turn
	return err
}

func take(ctx context.Context, token chan<- struct{}, wait bool) error {
	select {
	case token <- struct{}{}:
		return nil
	default:
		if !wait {
			return ErrNotYet
		}
	}
	select {
	case token <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// turn is what politeness needs to know of one request.
type turn struct {
	sent, answered time.Time
	retryAfter     time.Duration
	document       string // the URL, if the answer was one
	err            error
}

func (c *Client) endTurn(s *site, t turn) {
	c.mu.Lock()
	defer c.mu.Unlock()
	d, now := s.domain, time.Now()
	defer func() { <-d.turn }()
	s.used = now
	if errors.Is(t.err, ErrPrivate) {
		return // nobody was asked
	}

	// The delay is to hold as the server sees it. An answer that took longer than the quickest may
	// mean that the request arrived late, so the start is put later too: by a tenth of the delay at
	// most, but by all that the answer was slower than either of the last two, one of which may have
	// been late itself. A domain's first two, which open connections, count from their answers.
	took, delay := t.answered.Sub(t.sent), c.delay(s)
	late := min(max(took-d.quickest, 0)+delay/50, delay/10)
	if delay > 0 {
		late = max(late, min(took-min(d.latest[0], d.latest[1])+delay/50, took))
	}
	d.started, d.latest = t.sent.Add(late), [2]time.Duration{took, d.latest[0]}
	if d.quickest == 0 || took < d.quickest {
		d.quickest = took
	}

	if t.retryAfter > 0 {
		d.pause = now.Add(t.retryAfter)
	}
	if !struggling(t.err) {
		s.failures, s.working = 0, cmp.Or(t.document, s.working)
		return
	}
	s.failures++
	if Retryable(t.err) {
		d.pause = later(d.pause, now.Add(c.options.Backoff<<min(s.failures-1, 5)))
	}
	if s.failures >= failuresToRest && !s.inDoubt() {
		s.rest(t.err)
	}
}

// inDoubt reports whether the site is near a rest, and has a URL by which to tell its own failure from
// that of some documents, such as queries that all time out.
func (s *site) inDoubt() bool {
	return s.failures >= failuresToRest && s.failures < failuresToRest+probesToRest && s.working != ""
}

// settleDoubt uses the turn of a site that is in doubt to ask again for a URL that worked.
func (c *Client) settleDoubt(ctx context.Context, s *site) error {
	c.mu.Lock()
	doubt, url := s.inDoubt(), s.working
	c.mu.Unlock()
	if !doubt {
		return nil
	}
	response, err := c.exchange(ctx, s, Request{URL: url}, false)
	if err == nil {
		_ = response.Body.Close()
	} else if errors.Is(err, ErrUnavailable) || errors.Is(err, ErrPrivate) { // nobody was asked
		return err
	}
	return cmp.Or(ctx.Err(), ErrNotYet)
}

func (s *site) rest(cause error) {
	s.restUntil, s.restCause = time.Now().Add(restTime), fmt.Errorf("%w: %w", ErrUnavailable, cause)
}

func (c *Client) resting(s *site) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if s.restCause != nil && time.Now().Before(s.restUntil) {
		return s.restCause
	}
	return nil
}

// RetryAfter returns the wait that a response asks for (RFC 9110, section 10.2.3), or zero. A date
// is measured against the server's own clock.
func RetryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second
	}
	until, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	now, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	return max(until.Sub(now), 0)
}
