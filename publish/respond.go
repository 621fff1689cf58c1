package publish

import (
	"context"
	"errors"
	"maps"
	"net"
	"net/http"
	"strconv"
	"time"
)

// answer is a successful response in the making.
type answer struct {
	contentType string
	// heavy marks anything but the look-up of one resource: work that may grow with the database,
	// and may hold a connection while it writes.
	heavy bool
	// live marks what mirrors copy from, to which TTL does not apply.
	live bool
	// write makes the body. It may be called again, for a new one.
	write func(context.Context, *body) error
}

// whole is a response that is small enough to be known in full before it is sent.
type whole struct {
	header http.Header
	bytes  []byte
	etag   string
	made   time.Time // set if it is cached
}

// respond sends an answer. One of up to maxWhole bytes has a length and an ETag, and can be cached;
// a larger one is streamed. An error is returned only while nothing has been sent.
func (h *Handler) respond(w http.ResponseWriter, r *http.Request, a answer) error {
	key := cacheKey{a.contentType, r.URL.Path, r.URL.RawQuery}
	if cached := h.cache.get(key); cached != nil {
		return h.send(w, r, a, cached)
	}

	ticket := ticket{admission: h.admission}
	defer ticket.release()
	b := newBody(w)
	defer b.release()
	b.overflow = func() (err error) {
		if r.Method == http.MethodHead || precondition(r, "") != http.StatusOK {
			return errNoBody
		}
		if a.heavy && !ticket.tryStream() {
			return errNoStream
		}
		if a.heavy && h.mapping.LocksOutWriters() {
			if b.spool, err = newSpool(w); err != nil {
				return err
			}
		}
		h.setHeaders(w, a, b.header)
		return nil
	}

	err := h.produce(r.Context(), a, b, &ticket)
	if errors.Is(err, errNoStream) {
		// Waiting with the query open would take a connection, so it starts again in its turn.
		ticket.release()
		if err = ticket.awaitStream(r.Context()); err == nil {
			b.reset()
			err = h.produce(r.Context(), a, b, &ticket)
		}
	}
	err = b.finish(err)
	ticket.release()
	switch {
	case errors.Is(err, errNoBody):
		return h.send(w, r, a, &whole{header: b.header})
	case err != nil && b.streaming:
		h.report(r, err)
		abort(w)
	case err != nil:
		return err
	case !b.streaming:
		made := &whole{header: b.header, bytes: b.held, etag: entityTag(a.contentType, b.held)}
		if !a.live {
			h.cache.put(key, made)
		}
		return h.send(w, r, a, made)
	}
	return nil
}

var (
	errNoStream = errors.New("every stream is taken")
	errNoBody   = errors.New("the headers are all that is asked for")
)

func (h *Handler) produce(ctx context.Context, a answer, b *body, t *ticket) error {
	if a.heavy {
		if err := t.awaitWork(ctx, h.settings.QueryTimeout); err != nil {
			return err
		}
	}
	ctx, cancel := b.watchdog.start(ctx, h.settings.QueryTimeout)
	defer cancel()
	return a.write(ctx, b)
}

func (h *Handler) setHeaders(w http.ResponseWriter, a answer, own http.Header) {
	header := w.Header()
	if header["Vary"] == nil {
		header["Vary"] = []string{"Accept-Encoding"}
	}
	header["Content-Type"] = []string{a.contentType}
	control := h.cache.control
	if a.live {
		control = "no-cache"
	}
	header["Cache-Control"] = []string{control}
	maps.Copy(header, own)
}

// send answers with a whole body or, if made has no tag, with the headers of a stream.
func (h *Handler) send(w http.ResponseWriter, r *http.Request, a answer, made *whole) error {
	status, header := precondition(r, made.etag), w.Header()
	if status == http.StatusPreconditionFailed {
		return errWeakTags
	}
	if h.setHeaders(w, a, made.header); made.etag != "" {
		header["Etag"] = []string{made.etag}
	}
	if !made.made.IsZero() {
		header.Set("Age", strconv.Itoa(int(time.Since(made.made).Seconds())))
	}
	switch {
	case status == http.StatusNotModified:
		w.WriteHeader(status)
	case made.etag != "":
		if header["Content-Length"] = []string{strconv.Itoa(len(made.bytes))}; r.Method != http.MethodHead {
			_ = writePatiently(w, made.bytes) // the client has left
		}
	}
	return nil
}

// abort breaks a response that has begun. The deadline keeps the compressor from ending it properly.
func abort(w http.ResponseWriter) {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Unix(1, 0))
	panic(http.ErrAbortHandler)
}

// resetOnPanic resets the connection of a broken response, because in HTTP/1.0, which proxies often
// speak, an orderly close would mark the body as complete. It goes around the compressor, whose last
// write net/http would log if the connection were taken before.
func resetOnPanic(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		returned := false
		defer func() {
			if returned {
				return
			}
			if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
				if tcp, ok := conn.(*net.TCPConn); ok {
					_ = tcp.SetLinger(0)
				}
				_ = conn.Close()
			}
		}()
		next.ServeHTTP(w, r)
		returned = true
	}
}
