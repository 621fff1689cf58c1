package publish

import (
	"cmp"
	"net/http"

	"github.com/klauspost/compress/gzhttp"
)

// compressed returns a handler that answers in a content coding where the request accepts one.
func compressed(next http.Handler) (http.Handler, error) {
	wrap, err := gzhttp.NewWrapper(gzhttp.CompressionLevel(1))
	if err != nil {
		return nil, err
	}
	compressing := wrap(next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch codings := r.Header["Accept-Encoding"]; {
		case len(codings) == 0, len(codings) == 1 && codings[0] == "identity":
			next.ServeHTTP(w, r)
		case r.Method == http.MethodHead:
			// Nothing is compressed, and a length must be that of the answer to GET (RFC 9110, section 8.6).
			head := &headersOnly{header: w.Header()}
			next.ServeHTTP(head, r)
			head.header.Del("Content-Length")
			w.WriteHeader(cmp.Or(head.status, http.StatusOK))
		default:
			compressing.ServeHTTP(w, r)
		}
	}), nil
}

// headersOnly is a ResponseWriter that sends nothing.
type headersOnly struct {
	header http.Header
	status int
}

func (h *headersOnly) Header() http.Header         { return h.header }
func (h *headersOnly) WriteHeader(status int)      { h.status = cmp.Or(h.status, status) }
func (h *headersOnly) Write(p []byte) (int, error) { return len(p), nil }
