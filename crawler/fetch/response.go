package fetch

import (
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/triplify/triplify/rdf"
)

// Response is a server's answer.
type Response struct {
	// URL is the normalized URL that answered.
	URL    string
	Status int
	Header http.Header
	// Location is the normalized target of a redirect. Only [Client.Step] returns one.
	Location string
	// Body has been decoded, and fails with [ErrTooLarge] or [ErrTimeout] past the limits. It is
	// for one goroutine, and must be closed.
	Body io.ReadCloser
}

// MediaType returns the type in Content-Type, in lower case, and its charset. Either may be empty.
func (r *Response) MediaType() (mediaType, charset string) {
	mediaType, _, _ = strings.Cut(r.Header.Get("Content-Type"), ",") // some servers repeat it
	mediaType, _, hasParameters := strings.Cut(mediaType, ";")
	if hasParameters {
		// Package mime drops all parameters for one that is empty or lacks its quotes.
		values, _ := readParameters(r.Header.Get("Content-Type"))
		charset = values["charset"]
	}
	return strings.ToLower(strings.TrimSpace(mediaType)), charset
}

// Validators returns what to send to learn whether the document has changed.
func (r *Response) Validators() Validators {
	v := Validators{ETag: r.Header.Get("Etag"), LastModified: r.Header.Get("Last-Modified")}
	if v.LastModified == r.Header.Get("Date") { // it may change again within that second (RFC 9110, section 8.8.2.2)
		v.LastModified = ""
	}
	return v
}

// Link is a target in a Link header (RFC 8288).
type Link struct {
	Target    string // absolute
	MediaType string // may be empty
}

// Links returns the links in the Link headers that have a relation, such as "next".
func (r *Response) Links(relation string) []Link {
	var links []Link
	for _, rest := range r.Header["Link"] {
		for {
			var target string
			var found bool
			_, rest, _ = strings.Cut(rest, "<")
			if target, rest, found = strings.Cut(rest, ">"); !found {
				break
			}
			var parameters map[string]string
			parameters, rest = readParameters(rest)
			if slices.Contains(strings.Fields(strings.ToLower(parameters["rel"])), strings.ToLower(relation)) {
				links = append(links, Link{rdf.Resolve(r.URL, target), strings.ToLower(parameters["type"])})
			}
		}
	}
	return links
}

// readParameters reads parameters up to the comma that ends a member of a list.
func readParameters(s string) (parameters map[string]string, rest string) {
	parameters = map[string]string{}
	var field []byte
	quoted := false
	for i := 0; ; i++ {
		switch {
		case i == len(s), !quoted && (s[i] == ';' || s[i] == ','):
			name, value, _ := strings.Cut(string(field), "=")
			if name = strings.ToLower(strings.TrimSpace(name)); parameters[name] == "" {
				parameters[name] = strings.TrimSpace(value)
			}
			if field = field[:0]; i == len(s) || s[i] == ',' {
				return parameters, s[i:]
			}
		case s[i] == '"':
			quoted = !quoted
		case quoted && s[i] == '\\' && i+1 < len(s):
			i++
			fallthrough
		default:
			field = append(field, s[i])
		}
	}
}

// Limit returns a reader that fails with [ErrTooLarge] once r has given more than size bytes.
func Limit(r io.Reader, size int64) io.Reader { return &limited{r: r, size: size} }

type limited struct {
	r          io.Reader
	size, read int64
}

func (l *limited) Read(p []byte) (int, error) {
	n, err := l.r.Read(p)
	if l.read += int64(n); l.read > l.size {
		return 0, TooLarge(l.size)
	}
	return n, err
}
