package fetch_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/triplify/triplify/crawler/fetch"
)

func TestWhatEachStatusMeans(t *testing.T) {
	web, client := start(t, fetch.Options{Retries: fetch.None})
	web.Page("http://elsewhere.test/", "", "target")
	for want, statuses := range map[string][]int{
		"document":  {200, 203, 204, 299},
		"redirect":  {300, 301, 302, 303, 307, 308, 399},
		"temporary": {202, 407, 408, 421, 425, 429, 500, 502, 503, 504, 507, 511, 522, 999},
		"final":     {206, 304, 305, 400, 401, 403, 404, 410, 451, 499, 501, 505},
	} {
		for _, status := range statuses {
			url, got := fmt.Sprintf("http://s%d.test/", status), "document"
			web.Redirect(url, status, "http://elsewhere.test/")
			switch body, err := get(t, client, url); {
			case fetch.Temporary(err):
				got = "temporary"
			case err != nil:
				got = "final"
			case body == "target":
				got = "redirect"
			}
			if got != want {
				t.Errorf("%d is %s, want %s", status, got, want)
			}
		}
	}
}

func TestRetryAfterHoldsWithAnyStatus(t *testing.T) {
	for _, status := range []int{http.StatusSeeOther, http.StatusAccepted, http.StatusInternalServerError} {
		t.Run(fmt.Sprint(status), func(t *testing.T) {
			web, client := start(t, fetch.Options{IgnoreRobots: true, Retries: 1})
			web.Handle("http://a.test/", func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Retry-After", "1")
				w.Header().Set("Location", "/ready")
				w.WriteHeader(status)
			})
			_, _ = get(t, client, "http://a.test/")
			wantGaps(t, web.Requests(), time.Second)
		})
	}
}

func TestRetryAfterIsReadInEachForm(t *testing.T) {
	for value, want := range map[string]time.Duration{
		"120": 2 * time.Minute, "-1": 0, "soon": 0,
		"Sun, 06 Nov 1994 08:50:37 GMT": time.Minute, "Sunday, 06-Nov-94 08:50:37 GMT": time.Minute, "Sun Nov  6 08:50:37 1994": time.Minute,
		"Sun, 06 Nov 1994 08:00:00 GMT": 0,
	} {
		if got := fetch.RetryAfter(http.Header{"Retry-After": {value}, "Date": {"Sun, 06 Nov 1994 08:49:37 GMT"}}); got != want {
			t.Errorf("%s: %v, want %v", value, got, want)
		}
	}
}

func TestValidatorsDoNotFollowARedirect(t *testing.T) {
	web, client := start(t, fetch.Options{})
	web.Redirect("http://a.test/", http.StatusFound, "/older")
	web.Handle("http://a.test/older", func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "", time.Unix(1e9, 0), strings.NewReader("another document"))
	})
	since := time.Unix(2e9, 0).UTC().Format(http.TimeFormat)
	response, err := client.Get(t.Context(), fetch.Request{URL: "http://a.test/", Validators: fetch.Validators{LastModified: since}})
	if err != nil || response.Status != http.StatusOK {
		t.Fatal(response, err)
	}
	response.Body.Close()
}

func TestADateOfThisSecondIsNoValidator(t *testing.T) {
	const now, before = "Sun, 06 Nov 1994 08:49:37 GMT", "Sun, 06 Nov 1994 08:49:36 GMT"
	for modified, want := range map[string]string{now: "", before: before} {
		response := fetch.Response{Header: http.Header{"Date": {now}, "Last-Modified": {modified}}}
		if got := response.Validators().LastModified; got != want {
			t.Errorf("%s gave %q", modified, got)
		}
	}
}

func TestContentCodingsAreAList(t *testing.T) {
	web, client := start(t, fetch.Options{})
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	_, _ = io.WriteString(w, "doc")
	w.Close()
	serve := func(lines ...string) string {
		web.Handle("http://a.test/", func(w http.ResponseWriter, _ *http.Request) {
			w.Header()["Content-Encoding"] = lines
			_, _ = w.Write(zipped.Bytes())
		})
		return "http://a.test/"
	}
	wantBody(t, client, serve("X-GZIP"), "doc")
	wantBody(t, client, serve("identity, gzip"), "doc")
	wantBody(t, client, serve("UTF-8", "gzip"), "doc")
	wantError(t, client, serve("gzip, br"), fetch.ErrEncoding)
	wantError(t, client, serve("gzip", "gzip"), fetch.ErrEncoding)
}

func TestMediaType(t *testing.T) {
	for value, want := range map[string]string{
		`Text/Turtle`:                                  "text/turtle ",
		`text/html; Charset="koi8-r"`:                  "text/html koi8-r",
		`text/html;;charset=koi8-r;`:                   "text/html koi8-r",
		`text/html; profile=http://a/; charset=koi8-r`: "text/html koi8-r",
		`text/html; x="a,;charset=b"; charset=koi8-r`:  "text/html koi8-r",
		`text/html; charset=koi8-r, text/html`:         "text/html koi8-r",
		`text/turtle, text/turtle`:                     "text/turtle ",
	} {
		response := fetch.Response{Header: http.Header{"Content-Type": {value}}}
		if mediaType, charset := response.MediaType(); mediaType+" "+charset != want {
			t.Errorf("%s: %q, %q", value, mediaType, charset)
		}
	}
}

func TestRobotsHoldForOneSchemeHostAndPort(t *testing.T) {
	web, client := start(t, fetch.Options{})
	web.Page("http://a.test/robots.txt", "text/plain", "User-agent: *\nDisallow: /")
	wantError(t, client, "http://A.test:80/", fetch.ErrRobots)
	for _, url := range []string{"http://a.test:81/", "http://www.a.test/"} {
		web.Page(url, "", "doc")
		wantBody(t, client, url, "doc")
	}
}

func TestRobotsAreFollowedThroughFiveRedirects(t *testing.T) {
	web, client := start(t, fetch.Options{})
	for i := range 6 {
		web.Redirect(fmt.Sprintf("http://s%d.test/robots.txt", i), http.StatusFound, fmt.Sprintf("//s%d.test/robots.txt", i+1))
		web.Page(fmt.Sprintf("http://s%d.test/", i), "", "doc")
	}
	web.Page("http://s6.test/robots.txt", "text/plain", "User-agent: *\nDisallow: /")
	wantError(t, client, "http://s1.test/", fetch.ErrRobots)
	wantBody(t, client, "http://s0.test/", "doc")
}

func TestRobotsThatRedirectInwardAreNotAskedForWithEachURL(t *testing.T) {
	web, client := start(t, fetch.Options{})
	inner, _ := privateServer(t, http.NotFoundHandler())
	web.Redirect("http://a.test/robots.txt", http.StatusFound, inner[0])
	for range 20 {
		if _, err := client.Step(t.Context(), fetch.Request{URL: "http://a.test/"}); !fetch.Temporary(err) {
			t.Fatal(err)
		}
	}
	if n := len(web.Requests()); n > 3 {
		t.Errorf("%d requests", n)
	}
}
