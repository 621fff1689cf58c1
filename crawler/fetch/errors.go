package fetch

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

// Errors that a fetch may wrap, besides [ErrURL] and [ErrPrivate].
var (
	ErrRobots      = errors.New("robots.txt forbids it")
	ErrTooLarge    = errors.New("the document is too large")
	ErrTimeout     = errors.New("timed out")
	ErrRedirects   = errors.New("too many redirects")
	ErrEncoding    = errors.New("the content encoding is unknown")
	ErrUnavailable = errors.New("the site is unavailable")
)

// TooLarge returns an [ErrTooLarge] that names a limit in bytes, as "512 MiB".
func TooLarge(limit int64) error {
	return fmt.Errorf("%w: the limit is %s", ErrTooLarge, humanize.IBytes(uint64(max(limit, 0))))
}

// StatusError is an answer that is neither a document nor a redirect.
type StatusError struct{ Status int }

func (e *StatusError) Error() string {
	return strings.TrimSpace(fmt.Sprintf("HTTP %d %s", e.Status, http.StatusText(e.Status)))
}

// NetworkError is a connection that could not be made, or broke.
type NetworkError struct{ Err error }

func (e *NetworkError) Error() string { return e.Err.Error() }
func (e *NetworkError) Unwrap() error { return e.Err }

// RobotsError says why a site's robots.txt could not be read, in which case nothing on the site may
// be fetched (RFC 9309, section 2.3.1.4).
type RobotsError struct{ Err error }

func (e *RobotsError) Error() string { return "reading robots.txt: " + e.Err.Error() }
func (e *RobotsError) Unwrap() error { return e.Err }

// ErrNotYet is returned by [Client.Step] when it is not the domain's turn. [Client.ReadyAt] says
// when it will be.
var ErrNotYet = errors.New("it is not the domain's turn")

// Temporary reports whether a fetch that failed with err might work another day.
func Temporary(err error) bool {
	if _, unread := errors.AsType[*RobotsError](err); unread {
		return true
	}
	switch status := statusOf(err); status {
	case http.StatusAccepted, http.StatusMisdirectedRequest, http.StatusTooEarly:
		return true
	case http.StatusNotImplemented, http.StatusHTTPVersionNotSupported:
		return false
	default: // a status that is not known counts as the first of its class (RFC 9110, section 15)
		return status >= http.StatusInternalServerError || struggling(err) || errors.Is(err, ErrUnavailable)
	}
}

// Retryable reports whether a fetch that failed with err is worth repeating within seconds.
func Retryable(err error) bool {
	dns, _ := errors.AsType[*net.DNSError](err)
	_, certificate := errors.AsType[*tls.CertificateVerificationError](err)
	return Temporary(err) && !errors.Is(err, ErrTimeout) && !errors.Is(err, ErrUnavailable) &&
		!certificate && (dns == nil || !dns.IsNotFound)
}

// Unreached reports whether err may be a fault of the network or a proxy on this side, so that
// another machine might fare better.
func Unreached(err error) bool {
	_, network := errors.AsType[*NetworkError](err)
	return network || errors.Is(err, ErrTimeout) ||
		hasStatus(err, http.StatusProxyAuthRequired, http.StatusBadGateway, http.StatusGatewayTimeout, http.StatusNetworkAuthenticationRequired)
}

// IsAbsent reports whether err says that nothing is published at a URL.
func IsAbsent(err error) bool { return hasStatus(err, http.StatusNotFound, http.StatusGone) }

// struggling reports whether err tells of the server as a whole, rather than of one document.
func struggling(err error) bool {
	return Unreached(err) || hasStatus(err, http.StatusRequestTimeout, http.StatusTooManyRequests, http.StatusServiceUnavailable)
}

func hasStatus(err error, statuses ...int) bool { return slices.Contains(statuses, statusOf(err)) }

// statusOf returns the status of a [*StatusError] in err, or zero.
func statusOf(err error) int {
	if failure, ok := errors.AsType[*StatusError](err); ok {
		return failure.Status
	}
	return 0
}

func tooLong(what string, wait time.Duration) error {
	return fmt.Errorf("%w: its %s asks for a wait of %v", ErrUnavailable, what, wait.Round(time.Second))
}
