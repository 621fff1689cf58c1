package fetch

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/triplify/triplify/crawler/robots"
)

// From RFC 9309, sections 2.3.1.2 and 2.4.
const (
	robotsRedirects = 5
	robotsLifetime  = 24 * time.Hour
)

// robots returns a site's rules, and reads them first if they are missing or old.
func (c *Client) robots(ctx context.Context, s *site, wait bool) (robots.Rules, error) {
	if err := take(ctx, s.reading, true); err != nil {
		return robots.Rules{}, err
	}
	defer func() { <-s.reading }()
	if time.Now().Before(s.rulesUntil) {
		return s.rules, nil
	}

	text, err := c.readRobots(ctx, s, wait)
	switch {
	case errors.Is(err, ErrPrivate), errors.Is(err, ErrNotYet), errors.Is(err, ErrUnavailable):
		return robots.Rules{}, err
	case ctx.Err() != nil:
		return robots.Rules{}, ctx.Err()
	}
	rules := robots.Parse(text, Agent)
	c.mu.Lock()
	defer c.mu.Unlock()
	if err != nil {
		err = &RobotsError{err}
		if s.robotsFailures++; s.robotsFailures >= robotsFailuresToRest || !Retryable(err) {
			s.rest(err)
		}
		return robots.Rules{}, err
	}
	s.rules, s.rulesUntil, s.robotsFailures = rules, time.Now().Add(robotsLifetime), 0
	s.domain.started = s.domain.started.Add(c.delay(s)/10 - c.options.Delay/10) // see endTurn
	return rules, nil
}

// readRobots returns the text of a site's robots.txt, which is empty if the site has none.
func (c *Client) readRobots(ctx context.Context, s *site, wait bool) ([]byte, error) {
	request := Request{URL: s.origin + "/robots.txt", Accept: "text/plain, */*;q=0.1", MaxSize: None}
	for redirects := range 1 + robotsRedirects {
		response, err := c.exchange(ctx, s, request, wait)
		switch class := statusOf(err) / 100; {
		case (class == 3 || class == 4) && !Temporary(err):
			return nil, nil
		case redirects > 0 && errors.Is(err, ErrPrivate): // which is not so of the site itself
			return nil, errors.New("it redirects to an address that is not public")
		case err != nil:
			return nil, err
		case response.Location == "":
			defer response.Body.Close()
			return io.ReadAll(io.LimitReader(response.Body, robots.MaxSize+1))
		}
		request.URL, s, wait = response.Location, c.site(Origin(response.Location)), true
	}
	return nil, nil
}
