package mirror

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/triplify/triplify/crawler/fetch"
	"github.com/triplify/triplify/internal/database/state"
	"github.com/triplify/triplify/internal/dbtest"
	"github.com/triplify/triplify/internal/rdftest"
	"github.com/triplify/triplify/rdf/turtle"
)

func TestAQuietPollSendsNoDescription(t *testing.T) {
	for _, watched := range []bool{true, false} {
		s := newSite(t, dbtest.New(t, dbtest.SQLite), watched, logged)
		s.addPosts(1050, time.Now().Add(-time.Minute))
		s.run("UPDATE posts SET changed = changed - id WHERE id > 100")
		s.wantExact()
		s.sync() // which moves a position in time from its hour to its second
		s.sync()
		s.web.Handle(origin, func(w http.ResponseWriter, r *http.Request) {
			plain, answer := r.Clone(r.Context()), httptest.NewRecorder()
			plain.Header.Del("Accept-Encoding")
			if s.handler.ServeHTTP(answer, plain); strings.Contains(answer.Body.String(), "many") {
				t.Errorf("%s has descriptions", r.URL)
			}
			s.handler.ServeHTTP(w, r)
		})
		if asked := s.wantExact(); watched != (len(asked) == 1) {
			t.Errorf("asked for %v", asked)
		}
	}
}

func TestTheFeedOfAQueryNamesDocumentsWithOtherSubjects(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		s := newSite(t, db, false, `queries:
  book: SELECT CONCAT('http://books.test/', id) AS id, title FROM posts WHERE published = 1
  node: SELECT CONCAT('base:node/', id, '#it') AS id, title FROM posts WHERE published = 1
  update:
    - SELECT changed, CONCAT('http://books.test/', id) AS "update:updatedResource->book" FROM posts
    - SELECT changed, CONCAT('node/', id, '#it') AS "update:updatedResource" FROM posts`)
		s.wantExact()
		s.run(write(1, "changed", time.Now()) + fmt.Sprintf("; UPDATE posts SET published = 0, changed = %d WHERE id = 2", time.Now().Unix()))
		if s.wantExact(); s.last.Updated != 2 || s.last.Deleted != 2 {
			t.Errorf("got %+v", s.last)
		}
	})
}

func TestTheMethodFollowsThePublisher(t *testing.T) {
	dbtest.OnEachState(t, func(t *testing.T) {
		s := newSite(t, dbtest.New(t, dbtest.SQLite), false, classes)
		for i, c := range []struct {
			method         Method
			folder, config string
		}{{Compare, "", classes}, {Feed, "", logged}, {Journal, t.TempDir(), logged}, {Feed, "", logged}, {Compare, "", classes}} {
			s.folder = c.folder
			s.load(base, c.config)
			s.run("DELETE FROM posts; " + write(i+10, "new", time.Now()))
			if s.wantExact(); s.last.Method != c.method {
				t.Errorf("got %+v, want %s", s.last, c.method)
			}
		}
	})
}

func TestAnEndpointOfDepth3IsRefused(t *testing.T) {
	for _, watched := range []bool{true, false} {
		s := newSite(t, dbtest.New(t, dbtest.SQLite), watched, logged+"LinkedDataDepth: 3")
		s.scan()
		s.wantFailure("LinkedDataDepth 3")
	}
}

func TestTheURLOfALogIsNotTakenForAPublisher(t *testing.T) {
	s := newSite(t, dbtest.New(t, dbtest.SQLite), true, classes)
	s.scan()
	for _, path := range []string{"update", "update/feed"} {
		if err := s.try(Endpoint{URL: base + path}); err == nil || !strings.HasSuffix(err.Error(), "name its publisher, "+base) {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

func TestAnEndpointChangesNoGraphOutsideItsBase(t *testing.T) {
	const other = "http://other.test/"
	c := newCopier(t)
	c.web.Page(other+"-/dump.nq", "application/n-quads", `<x:s> <x:p> "theirs" <`+other+`doc> .`)
	c.check(c.try(Endpoint{URL: other}))
	for _, graph := range []string{other + "doc", origin + "/lodge", base + "../private"} {
		c.web.Page(base+"-/dump.nq", "application/n-quads", `<x:s> <x:p> "ours" <`+graph+`> .`)
		c.wantFailure("may only change what is below")
	}

	c.web.Page(base+"update", "text/turtle", "<update/feed#stream> a <https://w3id.org/ldes#EventStream> .")
	feed := func(member string) string {
		return `<#stream> <https://w3id.org/tree#member> <#1> . <#1> <http://purl.org/dc/terms/isVersionOf> <` + other + `doc> .` +
			member + `<> <https://schema.org/position> "" .`
	}
	for _, member := range []string{"<#1>", "<#1> a <http://triplify.org/vocabulary/update#Deletion> . <" + other + "doc>"} {
		c.web.Page(base+"update/feed?since=", "application/trig", feed(member+` { <x:s> <x:p> "ours" }`))
		c.wantFailure("may only change what is below")
	}
	c.web.Page(base+"update/feed?since=", "application/trig", feed(`<#1> a <http://triplify.org/vocabulary/update#Deletion> .`))
	c.sync()
	rdftest.Equal(t, c.copy(), rdftest.MustRead(t, turtle.ReadNQuads, `<x:s> <x:p> "theirs" <`+other+`doc> .`))
}

func TestEndpointsRunSideBySideWithTheirOwnCredentials(t *testing.T) {
	dbtest.OnEachState(t, func(t *testing.T) {
		c := newCopier(t)
		arrived := make(chan struct{})
		for url, authorization := range map[string]string{"http://a.test/1/": "Basic dTpw", "http://a.test/2/": "Bearer t", "http://a.test/3/": ""} {
			c.web.Handle(url+"-/dump.nq", func(w http.ResponseWriter, r *http.Request) {
				if got := r.Header.Get("Authorization"); got != authorization {
					t.Errorf("%s got the credentials %q", url, got)
				}
				<-arrived
				_, _ = fmt.Fprintf(w, "<x:s> <x:p> <x:o> <%s> .", url)
			})
		}
		c.web.Handle("http://broken.test/update", func(w http.ResponseWriter, _ *http.Request) {
			close(arrived)
			w.WriteHeader(http.StatusInternalServerError)
		})
		err := c.try(Endpoint{URL: "http://u:p@a.test/1"}, Endpoint{URL: "http://a.test/2/", Token: "t"}, Endpoint{URL: "http://a.test/3/"},
			Endpoint{URL: "http://broken.test/"}, Endpoint{URL: "http://private.localhost/", Untrusted: true})
		if !errors.Is(err, fetch.ErrPrivate) || len(c.copy()) != 3 {
			t.Fatalf("got %v, and %v", err, c.copy())
		}
		all, err := ReadStatus(t.Context(), c.options.State)
		c.check(err)
		if first, broken := all[0], all[3]; first.Endpoint != "http://a.test/1/" || first.Documents != 1 || time.Since(first.Synced) > time.Hour ||
			!broken.Synced.IsZero() || !strings.Contains(broken.Error, "500") {
			t.Errorf("got %+v", all)
		}
	})
}

func TestFollowTakesUpNewListsOfEndpoints(t *testing.T) {
	dbtest.OnEachState(t, func(t *testing.T) {
		s := newSite(t, dbtest.New(t, dbtest.SQLite), true, classes)
		s.scan()
		s.web.Page("http://other.test/-/dump.nq", "application/n-quads", "<x:s> <x:p> <x:o> <http://other.test/> .")
		results, lists := make(chan Result, 1000), make(chan []Endpoint)
		s.options.Interval, s.options.Report = 5*time.Millisecond, func(r Result) {
			if r.Updated > 0 {
				results <- r
			}
		}
		s.check(s.with(func(m *Mirror) error {
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			go func() {
				defer stop()
				want := func(endpoint string, updated int64) {
					if r := <-results; r.Endpoint != endpoint || r.Updated != updated {
						t.Errorf("got %+v", r)
					}
				}
				lists <- []Endpoint{{URL: base}}
				want(base, 3)
				lists <- []Endpoint{{URL: base}, {URL: "http://other.test/"}}
				want("http://other.test/", 1)
				s.run(write(1, "changed", time.Now()))
				s.scan()
				want(base, 1)
			}()
			m.Follow(ctx, lists)
			return nil
		}))
	})
}

func (c *copier) tamper(statement string) {
	db, err := sql.Open("sqlite", filepath.Join(c.options.State, "mirror.db"))
	c.check(err)
	defer db.Close()
	_, err = db.Exec(statement)
	c.check(err)
}

func TestFullRepairsTheCopy(t *testing.T) {
	s := newSite(t, dbtest.New(t, dbtest.SQLite), true, classes)
	s.wantExact()
	s.tamper("UPDATE documents SET body = x'00' WHERE name LIKE '%/1'; UPDATE documents SET name = name || '0' WHERE name LIKE '%/2'")
	s.options.Full = true
	if s.wantExact(); s.last.Updated != 2 || s.last.Deleted != 1 || s.last.Documents != 3 {
		t.Errorf("got %+v", s.last)
	}
}

func TestTheStateRefusesASecondRunAndANewerFormat(t *testing.T) {
	c := newCopier(t)
	if err := c.with(func(*Mirror) error { return c.try() }); !errors.Is(err, state.ErrLocked) {
		t.Errorf("got %v", err)
	}
	c.tamper("PRAGMA user_version = 99")
	if err := c.try(); !errors.Is(err, state.ErrNewer) {
		t.Errorf("got %v", err)
	}
}

func TestReadEndpoints(t *testing.T) {
	t.Setenv("SECRET", "p@ss word")
	got, err := ReadEndpoints(strings.NewReader("\uFEFF# libraries\r\nhttp://a.test/ delay=2s user=me password=${SECRET} # slow\r\n\r\n"+
		"<http://b.test/>\tdelay=0 token=t#1 base=https://b.test/"), "list")
	want := []Endpoint{
		{URL: "http://me:p%40ss%20word@a.test/", Delay: 2 * time.Second},
		{URL: "http://b.test/", Delay: fetch.None, Token: "t#1", Base: "https://b.test/"},
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	for line, reason := range map[string]string{
		"a.test":                        "not an http or https URL",
		"http://a.test/ hunter2":        "word 2 is none of",
		"http://a.test/ delay=2":        "such as 2s",
		"http://a.test/ password=x":     "needs a user",
		"http://a.test/ token=${UNSET}": "UNSET is not set",
		"http://a.test/?key=hunter2":    "no query",
	} {
		_, err := ReadEndpoints(strings.NewReader("\n"+line), "list")
		if text := fmt.Sprint(err); !strings.HasPrefix(text, "list:2: ") || !strings.Contains(text, reason) || strings.Contains(text, "hunter2") {
			t.Errorf("%s: got %v", line, err)
		}
	}
}

func TestWholeGroupsOfDocumentsAreAppliedInOrder(t *testing.T) {
	dbtest.OnEachState(t, func(t *testing.T) {
		c := newCopier(t)
		// graphs gives each document from first on a value.
		graphs := func(first int, values ...int) (text string) {
			for i, value := range values {
				text += fmt.Sprintf("<%s%d> { <x:s> <x:p> %d }\n", base, first+i, value)
			}
			return text
		}
		zeros := make([]int, 2*groupSize)
		for _, step := range []struct{ feed, want string }{
			{graphs(0, zeros...), graphs(0, zeros...)},
			// One changes and changes back, one changes, one is new twice, and the last is gone.
			{
				graphs(0, 1, 1) + graphs(9000, 1) + graphs(0, 0) + graphs(9000, 2) + graphs(2, zeros[3:]...),
				graphs(0, 0, 1) + graphs(9000, 2) + graphs(2, zeros[3:]...),
			},
		} {
			const position = `<> <https://schema.org/position> "" .`
			c.web.Page(base+"update/feed?since=", "application/trig", position+step.feed+position)
			c.sync()
			if diff := rdftest.Diff(c.copy(), rdftest.MustRead(t, turtle.ReadTriG, step.want)); diff != "" {
				t.Errorf("%.1000s", diff)
			}
		}
		if c.last.Deleted != 1 || c.last.Documents != 2*groupSize {
			t.Errorf("got %+v", c.last)
		}
	})
}
