package fetch_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/triplify/triplify/crawler/fetch"
	"github.com/triplify/triplify/internal/webtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// start returns an empty Web and a client for it, with no delay unless the options name one.
func start(t *testing.T, options fetch.Options) (*webtest.Web, *fetch.Client) {
	t.Parallel()
	web := webtest.New()
	t.Cleanup(web.Close)
	if options.Proxy == nil {
		options.Proxy = web.Proxy
	}
	if options.Delay == 0 {
		options.Delay = fetch.None
	}
	if options.Backoff == 0 {
		options.Backoff = time.Millisecond
	}
	client := fetch.New(options)
	t.Cleanup(client.Close)
	return web, client
}

func get(t *testing.T, client *fetch.Client, url string) (string, error) {
	response, err := client.Get(t.Context(), fetch.Request{URL: url})
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return string(body), err
}

func wantBody(t *testing.T, client *fetch.Client, url, want string) {
	t.Helper()
	if got, err := get(t, client, url); got != want || err != nil {
		t.Errorf("%s: %q, %v; want %q", url, got, err, want)
	}
}

func wantError(t *testing.T, client *fetch.Client, url string, want error) {
	t.Helper()
	if _, err := get(t, client, url); !errors.Is(err, want) {
		t.Errorf("%s: %v; want %v", url, err, want)
	}
}

func wantGaps(t *testing.T, requests []webtest.Request, least ...time.Duration) {
	t.Helper()
	if len(requests) != len(least)+1 {
		t.Fatalf("%d requests, want %d", len(requests), len(least)+1)
	}
	for i, want := range least {
		if gap := requests[i+1].Arrived.Sub(requests[i].Arrived); gap < want {
			t.Errorf("%s came after %v, want %v", requests[i+1].URL, gap, want)
		}
	}
}

func TestRedirects(t *testing.T) {
	web, client := start(t, fetch.Options{MaxRedirects: 5})
	for i, status := range []int{301, 302, 303, 307} {
		web.Redirect(fmt.Sprint("http://a.test/", i), status, fmt.Sprint(i+1))
	}
	web.Redirect("http://a.test/4", 308, "//b.test/a%2Fb?q=x%26y#title")
	web.Page("http://b.test/a%2Fb?q=x%26y", "text/turtle", "end", "Content-Location", "/other")
	response, err := client.Get(t.Context(), fetch.Request{URL: "http://a.test/0"})
	if err != nil || response.URL != "http://b.test/a%2Fb?q=x%26y" {
		t.Fatal(response, err)
	}
	response.Body.Close()

	web.Redirect("http://a.test/more", 303, "0")
	wantError(t, client, "http://a.test/more", fetch.ErrRedirects)
	web.Redirect("http://a.test/mail", 303, "mailto:a@b.test")
	wantError(t, client, "http://a.test/mail", fetch.ErrURL)
}

func TestDelayCoversRobotsRedirectsAndSubdomains(t *testing.T) {
	const delay = 200 * time.Millisecond
	web, client := start(t, fetch.Options{Delay: delay})
	web.Redirect("http://a.test/id", 303, "http://data.a.test/doc")
	web.Page("http://data.a.test/doc", "text/turtle", "doc")
	wantBody(t, client, "http://a.test/id", "doc")
	// A busy test machine can be slow to note an arrival.
	wantGaps(t, web.Requests(), delay*3/4, delay*3/4, delay*3/4)
}

// An answer that is late may be to a request that arrived late.
func TestDelayAllowsForALateArrival(t *testing.T) {
	const delay = 300 * time.Millisecond
	web, client := start(t, fetch.Options{Delay: delay, IgnoreRobots: true})
	var arrived time.Time
	web.Page("http://a.test/", "", "")
	web.Handle("http://a.test/late", func(http.ResponseWriter, *http.Request) {
		time.Sleep(2 * delay)
		arrived = time.Now()
	})
	// The first request, one after others that were on time, and one after a late one.
	for i, path := range []string{"late", "", "", "late", "late"} {
		wantBody(t, client, "http://a.test/"+path, "")
		if wait := client.ReadyAt("http://a.test/").Sub(arrived); path == "late" && wait <= 0 {
			t.Errorf("after request %d, the next was due %v before it arrived", i, -wait)
		}
	}
}

func TestOneRequestAtATime(t *testing.T) {
	web, client := start(t, fetch.Options{})
	web.Page("http://a.test", "text/turtle", "doc")
	web.Page("http://b.test", "text/turtle", "doc")
	open, err := client.Get(t.Context(), fetch.Request{URL: "http://a.test/1"})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := client.Step(t.Context(), fetch.Request{URL: "http://a.test/2"}); !errors.Is(err, fetch.ErrNotYet) {
		t.Errorf("while a body is open: %v", err)
	}
	wantBody(t, client, "http://b.test/1", "doc")
	open.Body.Close()
	var all sync.WaitGroup
	for range 10 {
		all.Go(func() { wantBody(t, client, "http://a.test/2", "doc") })
	}
	all.Wait()
}

func TestRobots(t *testing.T) {
	web, client := start(t, fetch.Options{Contact: "me@a.test\r\nX: (y)"})
	web.Redirect("http://a.test/robots.txt", 301, "http://b.test/rules")
	web.Page("http://b.test/rules", "text/plain", "User-agent: triplify\nDisallow: /*.sql$\nCrawl-delay: 0.2")
	web.Page("http://a.test", "text/turtle", "doc")
	web.Redirect("http://a.test/moved", 302, "all.sql")
	wantError(t, client, "http://a.test/moved", fetch.ErrRobots)
	wantBody(t, client, "http://a.test/all.ttl", "doc")
	wantGaps(t, web.Requests()[2:], 150*time.Millisecond)
	if agent := web.Requests()[0].Header.Get("User-Agent"); !strings.HasPrefix(agent, "triplify") || !strings.HasSuffix(agent, "; me@a.test X:  y)") {
		t.Errorf("User-Agent: %s", agent)
	}

	web.Page("http://slow.test/robots.txt", "text/plain", "User-agent: *\nCrawl-delay: 86400")
	wantError(t, client, "http://slow.test/", fetch.ErrUnavailable)
}

func TestRobotsStatus(t *testing.T) {
	web, client := start(t, fetch.Options{})
	for status, allowed := range map[int]bool{
		202: false, 204: true, 206: false, 401: true, 403: true, 404: true, 407: false, 429: false, 500: false, 501: false, 503: false,
	} {
		site := fmt.Sprintf("http://s%d.test", status)
		web.Status(site+"/robots.txt", status)
		web.Page(site, "text/turtle", "doc")
		_, err := get(t, client, site+"/doc")
		if asked := slices.Contains(web.Asked(), site+"/doc"); asked != allowed || fetch.Temporary(err) == allowed {
			t.Errorf("robots.txt gave %d: asked = %v, error %v", status, asked, err)
		}
	}
}

func TestRetryAfterAndBackoff(t *testing.T) {
	web, client := start(t, fetch.Options{IgnoreRobots: true, Backoff: 50 * time.Millisecond, Retries: 3})
	var asked atomic.Int32
	web.Handle("http://a.test/", func(w http.ResponseWriter, _ *http.Request) {
		switch asked.Add(1) {
		case 1, 2:
			w.WriteHeader(http.StatusServiceUnavailable)
		case 3:
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
		}
	})
	wantBody(t, client, "http://a.test/", "")
	wantGaps(t, web.Requests(), 50*time.Millisecond, 100*time.Millisecond, time.Second)

	web.Handle("http://b.test", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", time.Now().Add(time.Hour).UTC().Format(http.TimeFormat))
		w.WriteHeader(http.StatusServiceUnavailable)
	})
	wantError(t, client, "http://b.test/1", fetch.ErrUnavailable)
	wantError(t, client, "http://b.test/2", fetch.ErrUnavailable)
	if n := len(web.Requests()); n != 5 {
		t.Errorf("%d requests, want 5", n)
	}
}

func TestStepLeavesAFailingSiteAlone(t *testing.T) {
	web, client := start(t, fetch.Options{IgnoreRobots: true, Backoff: fetch.None})
	web.Status("http://a.test", 503)
	var err error
	for range 20 {
		_, err = client.Step(t.Context(), fetch.Request{URL: "http://a.test/"})
	}
	if n := len(web.Requests()); n != 8 || !errors.Is(err, fetch.ErrUnavailable) {
		t.Errorf("%d requests, then %v", n, err)
	}

	web.Page("http://b.test", "", "doc")
	wantBody(t, client, "http://b.test/worked", "doc")
	web.Status("http://b.test", 503)
	for range 20 {
		_, err = client.Step(t.Context(), fetch.Request{URL: "http://b.test/"})
	}
	if asked := web.Asked()[9:]; len(asked) != 18 || asked[17] != "http://b.test/worked" || !errors.Is(err, fetch.ErrUnavailable) {
		t.Errorf("asked for %v, then %v", asked, err)
	}
}

func TestStepWaitsForASiteThatHasWorked(t *testing.T) {
	web, client := start(t, fetch.Options{IgnoreRobots: true, Backoff: fetch.None})
	web.Page("http://a.test", "", "doc")
	wantBody(t, client, "http://a.test/worked", "doc")
	web.Status("http://a.test", 503)
	for range 16 {
		_, _ = client.Step(t.Context(), fetch.Request{URL: "http://a.test/"})
	}
	web.Page("http://a.test", "", "doc")
	if _, err := client.Step(t.Context(), fetch.Request{URL: "http://a.test/"}); !errors.Is(err, fetch.ErrNotYet) {
		t.Fatal(err)
	}
	response, err := client.Step(t.Context(), fetch.Request{URL: "http://a.test/"})
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
}

func TestLimits(t *testing.T) {
	web, client := start(t, fetch.Options{MaxSize: 10000, ReadTimeout: 400 * time.Millisecond, Timeout: time.Second})
	zipped := func(size int) string {
		var b bytes.Buffer
		w := gzip.NewWriter(&b)
		_, _ = w.Write(bytes.Repeat([]byte("x"), size))
		w.Close()
		return b.String()
	}
	web.Page("http://a.test/fits", "text/turtle", zipped(10000), "Content-Encoding", "gzip")
	web.Page("http://a.test/grows", "text/turtle", zipped(10001), "Content-Encoding", "gzip")
	web.Page("http://a.test/declared", "text/turtle", "", "Content-Length", "10001")
	web.Page("http://a.test/short", "text/turtle", "half", "Content-Length", "8")
	web.Handle("http://a.test/silent", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	web.Handle("http://a.test/drips", func(w http.ResponseWriter, r *http.Request) {
		for ; r.Context().Err() == nil; time.Sleep(20 * time.Millisecond) {
			_, _ = io.WriteString(w, "x")
			w.(http.Flusher).Flush()
		}
	})
	wantError(t, client, "http://a.test/grows", fetch.ErrTooLarge)
	wantError(t, client, "http://a.test/declared", fetch.ErrTooLarge)
	wantError(t, client, "http://a.test/short", io.ErrUnexpectedEOF)
	wantError(t, client, "http://a.test/silent", fetch.ErrTimeout)
	wantError(t, client, "http://a.test/drips", fetch.ErrTimeout)
	wantBody(t, client, "http://a.test/fits", strings.Repeat("x", 10000))
}

func TestConditionalRequests(t *testing.T) {
	web, client := start(t, fetch.Options{})
	web.Handle("http://a.test/", func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "", time.Unix(1e9, 0), strings.NewReader("doc"))
	})
	request := fetch.Request{URL: "http://a.test/"}
	for _, want := range []int{200, 304} {
		response, err := client.Get(t.Context(), request)
		if err != nil || response.Status != want {
			t.Fatal(response, err)
		}
		response.Body.Close()
		request.Validators = response.Validators()
	}
}

func TestCredentialsStayWithTheirOrigin(t *testing.T) {
	web, client := start(t, fetch.Options{})
	web.Redirect("http://a.test/", 302, "http://a.test:81/")
	web.Redirect("http://a.test:81/", 302, "http://sub.a.test/")
	web.Page("http://sub.a.test/", "text/turtle", "doc")
	seed, err := client.Trust("http://me:p%40ss@a.test")
	if seed != "http://a.test/" || err != nil {
		t.Fatal(seed, err)
	}
	wantBody(t, client, seed, "doc")
	for _, r := range web.Requests() {
		if got := r.Header.Get("Authorization"); (got == "Basic bWU6cEBzcw==") != strings.HasPrefix(r.URL, seed) {
			t.Errorf("%s got Authorization %q", r.URL, got)
		}
	}
}

// privateServer returns two URLs of a server on loopback, by address and by name, and its count of
// requests.
func privateServer(t *testing.T, handler http.Handler) ([]string, *atomic.Int32) {
	var asked atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if asked.Add(1); r.URL.Path == "/" {
			handler.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return []string{server.URL, strings.Replace(server.URL, "127.0.0.1", "localhost", 1)}, &asked
}

func TestDialledAddressIsChecked(t *testing.T) {
	direct := func(*url.URL) (*url.URL, error) { return nil, nil }
	_, client := start(t, fetch.Options{Proxy: direct})
	inner, asked := privateServer(t, http.NotFoundHandler())
	seed, _ := privateServer(t, http.RedirectHandler(inner[0]+"/doc", http.StatusSeeOther))
	if _, err := client.Trust(seed[0]); err != nil {
		t.Fatal(err)
	}
	for _, url := range append(inner, seed[0]) {
		wantError(t, client, url, fetch.ErrPrivate)
	}
	if asked.Load() != 0 {
		t.Error("the private server was asked")
	}

	lax := fetch.New(fetch.Options{Proxy: direct, Delay: fetch.None, AllowPrivate: true})
	defer lax.Close()
	wantBody(t, lax, seed[0], "")
}

func TestPrivateNamesAreRefusedBehindAProxy(t *testing.T) {
	web, client := start(t, fetch.Options{})
	inner, _ := privateServer(t, http.NotFoundHandler())
	for _, url := range inner {
		wantError(t, client, url, fetch.ErrPrivate)
	}
	if requests := web.Requests(); len(requests) != 0 {
		t.Errorf("the proxy was asked for %s", requests[0].URL)
	}
}

func TestLinks(t *testing.T) {
	response := fetch.Response{URL: "http://a.test/x/y", Header: http.Header{"Link": {
		`<a,b.ttl>; title="x, <y>; \"rel=next"; REL="meta Alternate"; type="text/turtle", </2>;rel=next`,
		`<http://b.test/>; rel=alternate, <broken`,
	}}}
	want := []fetch.Link{{"http://a.test/x/a,b.ttl", "text/turtle"}, {"http://b.test/", ""}}
	if got := response.Links("alternate"); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	if got := response.Links("next"); len(got) != 1 || got[0].Target != "http://a.test/2" {
		t.Errorf("got %v", got)
	}
}
