package fetch

import (
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync/atomic"
	"testing"
	"time"
)

// fading is a listener whose first connection sends nothing more once dead is set.
type fading struct {
	net.Listener
	accepted int
	dead     atomic.Bool
}

type fadingConn struct {
	net.Conn
	dead *atomic.Bool
}

func (l *fading) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if l.accepted++; l.accepted == 1 {
		conn = fadingConn{conn, &l.dead}
	}
	return conn, err
}

func (c fadingConn) Write(p []byte) (int, error) {
	if c.dead.Load() {
		return len(p), nil
	}
	return c.Conn.Write(p)
}

func TestADeadHTTP2ConnectionIsGivenUp(t *testing.T) {
	t.Parallel()
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	listener := &fading{Listener: server.Listener}
	server.Listener, server.EnableHTTP2 = listener, true
	server.StartTLS()
	defer server.Close()
	client := New(Options{
		AllowPrivate: true, IgnoreRobots: true, Delay: None, Backoff: None, ReadTimeout: time.Second,
		Proxy: func(*url.URL) (*url.URL, error) { return nil, nil },
	})
	defer client.Close()
	client.open.TLSClientConfig.RootCAs = server.Client().Transport.(*http.Transport).TLSClientConfig.RootCAs
	get := func() error {
		response, err := client.Get(t.Context(), Request{URL: server.URL})
		if err != nil {
			return err
		}
		return response.Body.Close()
	}
	if err := get(); err != nil {
		t.Fatal(err)
	}
	listener.dead.Store(true)
	err := get()
	for tries := 0; errors.Is(err, ErrTimeout) && tries < 2; tries++ {
		err = get()
	}
	if err != nil {
		t.Error(err)
	}
}
