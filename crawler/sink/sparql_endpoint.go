package sink

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/icholy/digest"

	"github.com/triplify/triplify/crawler/fetch"
)

const (
	connectTimeout = 30 * time.Second
	requestTimeout = 10 * time.Minute // which allows for moving a very large graph
)

// The media types of requests.
const (
	updateType = "application/sparql-update"
	queryType  = "application/x-www-form-urlencoded"
)

// endpoint speaks the SPARQL 1.1 Protocol.
type endpoint struct {
	url, name             string
	user, password, token string
	basic                 atomic.Bool // the store has turned us away without asking for Digest
	patience              time.Duration
	transport             *http.Transport
	sender                http.RoundTripper // follows no redirect, which would turn a POST into a GET
}

func newEndpoint(rawURL string, o SPARQLOptions) (*endpoint, error) {
	u, err := url.Parse(rawURL)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" {
		return nil, errors.New("the SPARQL endpoint is not an http or https URL")
	}
	e := &endpoint{user: o.User, password: o.Password, token: o.Token, patience: cmp.Or(o.Patience, 30*time.Second)}
	if u.User != nil {
		password, _ := u.User.Password()
		e.user, e.password, u.User = u.User.Username(), cmp.Or(password, e.password), nil
	}
	e.url, e.name = u.String(), u.Scheme+"://"+u.Host+u.EscapedPath()
	e.transport = &http.Transport{
		Proxy: http.ProxyFromEnvironment, DialContext: (&net.Dialer{Timeout: connectTimeout}).DialContext,
		TLSHandshakeTimeout: connectTimeout, IdleConnTimeout: 5 * time.Second, ForceAttemptHTTP2: true,
	}
	e.sender = e.transport
	if e.user != "" {
		e.sender = &digest.Transport{Username: e.user, Password: e.password, Transport: e.transport}
	}
	return e, nil
}

// storeError is a request that failed. Its status is zero if no answer came.
type storeError struct {
	endpoint   string
	status     int
	detail     string
	retryAfter time.Duration
}

func (e *storeError) Error() string {
	if e.status == 0 {
		return fmt.Sprintf("SPARQL store %s: %s", e.endpoint, e.detail)
	}
	return fmt.Sprintf("SPARQL store %s: %v: %q", e.endpoint, &fetch.StatusError{Status: e.status}, e.detail)
}

// aboutContent reports whether what was in a request may be why it failed.
func aboutContent(err error) bool {
	e, ok := errors.AsType[*storeError](err)
	return ok && (e.status == http.StatusBadRequest || e.status == http.StatusRequestEntityTooLarge ||
		e.status == http.StatusInternalServerError)
}

func (e *endpoint) post(ctx context.Context, update []byte) error {
	return e.exchange(ctx, e.url, updateType, update, func(*http.Response) error { return nil })
}

// exchange posts content, and gives read the answer if it is a success.
func (e *endpoint) exchange(ctx context.Context, url, mediaType string, content []byte, read func(*http.Response) error) error {
	limited, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(limited, http.MethodPost, url, bytes.NewReader(content))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", mediaType)
	if mediaType == queryType {
		request.Header.Set("Accept", "application/sparql-results+json")
	}
	request.Header.Set("User-Agent", fetch.Agent)
	if e.token != "" {
		request.Header.Set("Authorization", "Bearer "+e.token)
	} else if e.basic.Load() {
		request.SetBasicAuth(e.user, e.password)
	}
	response, err := e.sender.RoundTrip(request)
	if err != nil {
		return cmp.Or(ctx.Err(), error(&storeError{endpoint: e.name, detail: err.Error()}))
	}
	defer response.Body.Close()
	if response.StatusCode/100 == 2 {
		defer func() { _, _ = io.CopyN(io.Discard, response.Body, 64<<10) }() // so that the connection is kept
		return read(response)
	}
	body, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10)) // the status has said what matters
	denied := response.StatusCode == http.StatusUnauthorized || response.StatusCode == http.StatusForbidden
	// Basic would show the password to a store that wants Digest, so it waits until one has not asked for that.
	if denied && e.user != "" && response.Request.Header.Get("Authorization") == "" &&
		!slices.ContainsFunc(response.Header.Values("WWW-Authenticate"), digest.IsDigest) {
		e.basic.Store(true)
		return e.exchange(ctx, url, mediaType, content, read)
	}
	line, _, _ := strings.Cut(strings.TrimSpace(string(body)), "\n")
	if location := response.Header.Get("Location"); location != "" {
		line = "redirected to " + location
	}
	return &storeError{e.name, response.StatusCode, line[:min(len(line), 300)], fetch.RetryAfter(response.Header)}
}

// persist repeats work, with growing pauses, while the store is down or busy and again allows.
func (e *endpoint) persist(ctx context.Context, again func(error) bool, work func() error) error {
	var since time.Time // the first failure
	for pause := e.patience / 128; ; pause *= 2 {
		err := work()
		failure, ok := errors.AsType[*storeError](err)
		if since.IsZero() {
			since = time.Now()
		}
		if !ok || !again(err) || time.Since(since)+pause > e.patience ||
			failure.status != 0 && !fetch.Temporary(&fetch.StatusError{Status: failure.status}) {
			return err
		}
		select {
		case <-time.After(min(max(pause, failure.retryAfter), fetch.DefaultMaxWait)):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
