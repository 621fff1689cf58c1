package stranger

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"

	"github.com/triplify/triplify/crawler"
	"github.com/triplify/triplify/crawler/fetch"
	"github.com/triplify/triplify/rdf"
)

// Refusal is a failure that a stranger may be told of. It holds nothing that was fetched.
type Refusal struct {
	Status int // 4xx
	Cause  string
}

func (r *Refusal) Error() string { return r.Cause }

// Refuse returns a [*Refusal].
func Refuse(status int, format string, args ...any) error {
	return &Refusal{status, fmt.Sprintf(format, args...)}
}

// Unreadable refuses a request whose body is not what it should be.
func Unreadable(err error, wanted string) error {
	if _, large := errors.AsType[*http.MaxBytesError](err); large {
		return Refuse(http.StatusRequestEntityTooLarge, "the request has more than %d KiB", maxBody>>10)
	}
	return Refuse(http.StatusBadRequest, "the request cannot be read as %s", wanted)
}

// MaxURL is the length in bytes of the longest URL or IRI that is kept.
const MaxURL = 2000

// URL returns the normal form of a parameter that is to be a URL, or a [*Refusal].
func URL(parameter, text string) (string, error) {
	url, err := fetch.Normalize(strings.TrimSpace(text))
	switch {
	case strings.TrimSpace(text) == "":
		return "", Refuse(http.StatusBadRequest, "%s is missing", parameter)
	case len(text) > MaxURL || len(url) > MaxURL:
		return "", Refuse(http.StatusBadRequest, "%s is longer than %d bytes", parameter, MaxURL)
	case err != nil:
		return "", Refuse(http.StatusBadRequest, "%s must be a whole URL that starts with http:// or https://", parameter)
	}
	return url, nil
}

// Explain turns the error of a [Visitor] into a Refusal. The texts of errors are not passed on, since
// they quote what the other server sent.
func Explain(err error) *Refusal {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal
	}
	if errors.Is(err, fetch.ErrPrivate) {
		return &Refusal{http.StatusForbidden, "its address is not public, and this server runs without --allow-private"}
	}
	return &Refusal{http.StatusUnprocessableEntity, cause(err)}
}

func cause(err error) string {
	if status, ok := errors.AsType[*fetch.StatusError](err); ok {
		if is[*fetch.RobotsError](err) {
			return "its robots.txt answers " + status.Error()
		}
		return "it answers " + status.Error()
	}
	switch {
	case errors.Is(err, fetch.ErrRobots):
		return "its robots.txt forbids " + fetch.Agent + " to read it"
	case errors.Is(err, fetch.ErrTooLarge), errors.Is(err, rdf.ErrLimit):
		return fmt.Sprintf("it is too large or too deeply nested; the limit is %d MiB", MaxSize>>20)
	case errors.Is(err, fetch.ErrTimeout), errors.Is(err, context.DeadlineExceeded):
		return "it takes too long to answer"
	case errors.Is(err, fetch.ErrRedirects):
		return "it redirects too often"
	case errors.Is(err, fetch.ErrURL):
		return "it redirects to something that is not an http or https URL"
	case errors.Is(err, fetch.ErrUnavailable):
		return "it asks to be left alone for now"
	case errors.Is(err, crawler.ErrNotRDF):
		return "its answer is not RDF"
	case is[*rdf.SyntaxError](err):
		return "its RDF has a syntax error"
	case is[*net.DNSError](err):
		return "its host name cannot be resolved"
	case is[*tls.CertificateVerificationError](err):
		return "its certificate is not valid"
	case is[*fetch.NetworkError](err):
		return "it cannot be reached"
	}
	return "its answer cannot be read"
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
