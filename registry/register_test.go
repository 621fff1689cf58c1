package registry

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/triplify/triplify/crawler/fetch"
	"github.com/triplify/triplify/internal/dbtest"
	"github.com/triplify/triplify/internal/stranger"
)

const library = `license: https://creativecommons.org/licenses/by/4.0/
metadata: {dc:title: Stadtbücherei, dc:description: "Books\n and  maps"}
queries:
  book: SELECT 1, 'Emma' AS "foaf:name"
  update: SELECT '2020-05-06 07:08:09', 1 AS "update:updatedResource->book"
`

func TestOurPublisherIsDescribedByItsVoIDAlone(t *testing.T) {
	dbtest.OnEachState(t, func(t *testing.T) {
		g := newRig(t, Options{})
		g.publisher(library)
		g.want(g.ask("register/?url=http://OURS.test:80/lod&type=http://v.test/ns%23", ""), 201, base+"endpoint/1")
		if asked := g.web.Asked(); !slices.Equal(asked, []string{"http://ours.test/lod/-/void"}) {
			t.Errorf("asked for %v", asked)
		}
		g.poll()
		g.want(g.ask("endpoint/1", "", "Accept", "text/turtle"), 200, "a void:Dataset", `dcterms:title "Stadtbücherei"`, `"Books and maps"`,
			"void:rootResource <http://ours.test/lod/>", "updateLog <http://ours.test/lod/update>", `dcterms:modified "2020-05-06T07:08:09Z"`,
			"dcterms:license <https://creativecommons.org/licenses/by/4.0/>", "<http://v.test/ns>", "<http://xmlns.com/foaf/0.1/>", "reachable true")

		before, requests := g.ask("update/feed", "").Body.String(), len(g.web.Requests())
		g.want(g.ask("register", "url=http://ours.test/lod/&type=http://other.test/"), 200, base+"endpoint/1")
		if g.ask("update/feed", "").Body.String() != before || len(g.web.Requests()) != requests {
			t.Error("registering twice changed or fetched something")
		}
	})
}

func TestOnlyTheBeginningOfAnEndlessRootIsRead(t *testing.T) {
	g := newRig(t, Options{})
	b := g.blog("old.test", "Old blog", time.Time{})
	var sent atomic.Int64
	g.web.Handle(b.Base, func(w http.ResponseWriter, r *http.Request) {
		b.ServeHTTP(w, r)
		for ; sent.Load() < 1<<30 && r.Context().Err() == nil; sent.Add(1000) {
			fmt.Fprintf(w, "<http://old.test/x> <http://v.test/ns#p> \"%0950d\" .\n", 0)
		}
	})
	want := Description{
		Title: "Old blog", Licence: "http://creativecommons.org/licenses/by/3.0/us/", Vocabularies: []string{"http://rdfs.org/sioc/ns", "http://v.test/ns"},
	}
	if got := g.add(b.Base).Description; !reflect.DeepEqual(got, want) || sent.Load() > 64<<20 {
		t.Errorf("got %+v after %d bytes", got, sent.Load())
	}
}

func TestOneResourceIsNoEndpoint(t *testing.T) {
	g := newRig(t, Options{})
	g.web.Page("http://a.test/post/1/", "text/turtle", `<http://a.test/post/1> <x:title> "First" .`)
	g.want(g.offer("http://a.test/post/1"), 422, "register the base")
}

func TestAClassIsNoEndpoint(t *testing.T) {
	g := newRig(t, Options{})
	g.publisher(library)
	g.want(g.offer("http://ours.test/lod/book"), 422, "register the base")
	g.want(g.offer("http://ours.test/lod/update"), 422, "register the base")
	g.blog("old.test", "Old blog", time.Time{})
	g.web.Page("http://old.test/post/", "text/turtle", `<0> a <x:Post> .`)
	g.want(g.offer("http://old.test/post/"), 422, "register the base")

	// These are endpoints, although they lie below another, or have no classes.
	g.web.Page("http://old.test/other/", "text/turtle", `<post/0> a <x:Post> .`)
	g.add("http://old.test/other/")
	g.web.Page("http://flat.test/", "text/turtle", `<#me> a <x:Person> .`)
	g.web.Page("http://flat.test/terms/", "text/turtle", `<one> a <x:Term> .`)
	g.add("http://flat.test/terms/")
}

func TestARedirectIsListedUnderItsTarget(t *testing.T) {
	dbtest.OnEachState(t, func(t *testing.T) {
		g := newRig(t, Options{})
		g.blog("new.test", "Moved")
		g.web.Handle("http://old.test", func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, "http://new.test"+r.URL.Path, http.StatusMovedPermanently)
		})
		if e := g.add("http://old.test/"); e.URL != "http://new.test/" {
			t.Errorf("listed as %s", e.URL)
		}
		g.want(g.offer("http://old.test/"), 200, "endpoint/1")
		if _, err := g.store.Block(t.Context(), "new.test"); err != nil {
			t.Fatal(err)
		}
		g.want(g.offer("http://old.test/"), 403, "blocked")
	})
}

func TestARefusalNamesItsCauseAndNothingFetched(t *testing.T) {
	g := newRig(t, Options{Fetch: fetch.Options{Timeout: 2 * time.Second}})
	private := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a private address was asked") }))
	defer private.Close()
	g.web.Page("http://page.test/", "text/html", "<p>SECRET")
	g.web.Page("http://text.test/", "text/plain", "SECRET")
	g.web.Page("http://image.test/", "image/SECRET", "SECRET")
	g.web.Page("http://broken.test/", "text/turtle", "SECRET:a b c .")
	g.web.Page("http://empty.test/", "text/turtle", "")
	g.web.Page("http://foreign.test/", "text/turtle", "<http://SECRET.test/> a <x:y> .")
	g.web.Page("http://huge.test/", "text/turtle", `<> <x:p> "`+strings.Repeat("SECRET", rootSample))
	g.web.Page("http://alias.test/-/void", "text/turtle", "<http://SECRET.test/> a <"+voidNS+"Dataset> .")
	g.web.Page("http://shy.test/robots.txt", "text/plain", "User-agent: *\nDisallow: /")
	g.web.Redirect("http://inward.test/-/void", 302, private.URL+"/SECRET")
	g.web.Redirect("http://loop.test/-/void", 302, "/-/void")
	g.web.Handle("http://slow.test", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	for i, c := range []struct {
		url    string
		status int
		cause  string
	}{
		{"", 400, "url is missing"},
		{"example.test", 400, "starts with http"},
		{"javascript:alert(1)", 400, "starts with http"},
		{"http://a.test/?x", 400, "no query"},
		{"http://a.test/" + strings.Repeat("x", 2000), 400, "longer than"},
		{private.URL, 403, "not public"},
		{"http://inward.test/", 403, "not public"},
		{"http://nothing.test/", 422, "HTTP 404"},
		{"http://page.test/", 422, "web page"},
		{"http://text.test/", 422, "not RDF"},
		{"http://image.test/", 422, "not RDF"},
		{"http://broken.test/", 422, "syntax error"},
		{"http://empty.test/", 422, "says nothing"},
		{"http://foreign.test/", 422, "says nothing"},
		{"http://huge.test/", 422, "too large"},
		{"http://alias.test/", 422, "do not start with that URL"},
		{"http://shy.test/", 422, "robots.txt forbids"},
		{"http://loop.test/", 422, "redirects too often"},
		{"http://slow.test/", 422, "too long"},
		{base, 422, "this registry"},
	} {
		if i%stranger.Burst == 0 {
			g.restart()
		}
		g.want(g.offer(c.url), c.status, c.cause, "!SECRET", "!secret")
	}
	g.restart()
	g.want(g.ask("register/?url=http://a.test/&type=javascript:x", ""), 400, "type must be")
	g.want(g.ask("register/", "url="+strings.Repeat("x", 70_000)), 413, "64 KiB")
	g.want(g.ask("register/", "url=%zz"), 400, "cannot be read")
	g.want(g.page("register/?url=http://page.test/%22%3E"), 422, `role="alert"`, `value="http://page.test/&#34;&gt;"`)
	g.want(g.page(""), 200, "No endpoint has registered")
}

func TestEachClientHasItsOwnRate(t *testing.T) {
	for header, other := range map[string]int{"": 429, "X-Forwarded-For": 400} {
		g := newRig(t, Options{ClientHeader: header})
		from := func(addresses string) *httptest.ResponseRecorder {
			return g.ask("register/?url=", "", "X-Forwarded-For", addresses)
		}
		for i := range stranger.Burst {
			g.want(from(fmt.Sprintf("claimed-%d, 2001:db8::%d", i, i)), 400)
		}
		w := from("2001:db8::ffff")
		if g.want(w, 429, "too many requests"); w.Header().Get("Retry-After") == "" {
			t.Error("no Retry-After")
		}
		g.want(from("2001:db8:1::1"), other)
	}
}

func TestADomainHasALimitEvenInARace(t *testing.T) {
	dbtest.OnEachState(t, func(t *testing.T) {
		g := newRig(t, Options{MaxPerDomain: 2})
		var racing sync.WaitGroup
		var added atomic.Int32
		for i := range 12 {
			b := g.blog(fmt.Sprintf("s%d.big.test", i/2), "Blog")
			racing.Go(func() {
				if g.offer(b.Base).Code == http.StatusCreated {
					added.Add(1)
				}
			})
		}
		if racing.Wait(); added.Load() != 2 {
			t.Errorf("%d were added", added.Load())
		}
		g.want(g.offer("http://more.big.test/"), 403, "as many entries")
		g.add(g.blog("small.test", "Other").Base)
	})
}

func TestAnAnnouncementIsRepeatedWhileThatCanHelp(t *testing.T) {
	g := newRig(t, Options{})
	proxy, _ := g.web.Proxy(nil)
	client := &http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(proxy)}}
	a := Announcement{Registry: "http://registry.test/r", Base: "http://late.test/", Vocabulary: "http://late.test/v#"}
	failures := 0
	err := a.Send(t.Context(), client, func(err error, _ time.Duration) {
		if failures++; !strings.Contains(err.Error(), "it answers HTTP 404") {
			t.Error(err)
		}
		g.blog("late.test", "Late")
	})
	if got := g.entry(1).Vocabularies; err != nil || failures != 1 || !slices.Equal(got, []string{"http://late.test/v"}) {
		t.Errorf("got %v, %v after %d failures", got, err, failures)
	}

	if _, err := g.store.Block(t.Context(), "late.test"); err != nil {
		t.Fatal(err)
	}
	for registry, want := range map[string]string{base + "register": "blocked", "http://none.test/": "404", "urn:x": "starts with http"} {
		a.Registry = registry
		if err := a.Send(t.Context(), client, func(err error, _ time.Duration) { t.Fatal(err) }); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", registry, err)
		}
	}
}

func TestAListHasNoCredentialsAndNoTrust(t *testing.T) {
	g := newRig(t, Options{})
	client := fetch.New(g.options.Fetch)
	defer client.Close()
	if got, err := List(t.Context(), client, base); err != nil || len(got) != 0 {
		t.Errorf("an empty registry gave %v, %v", got, err)
	}
	g.web.Handle("http://sly.test/roots", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/n-triples")
		_, _ = io.WriteString(w, "<x:1> <"+voidNS+"rootResource> <http://me:pw@a.test/x> .\n<x:2> <"+voidNS+"rootResource> <file:///x> .\n")
	})
	if got, err := List(t.Context(), client, "http://sly.test"); err != nil || len(got) != 1 || got[0].URL != "http://a.test/x/" || !got[0].Untrusted {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := List(t.Context(), client, g.blog("old.test", "Blog").Base); err == nil || !strings.Contains(err.Error(), "not the base of a registry") {
		t.Error(err)
	}
}
