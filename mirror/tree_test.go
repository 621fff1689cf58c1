package mirror

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/triplify/triplify/internal/dbtest"
	"github.com/triplify/triplify/internal/rdftest"
	"github.com/triplify/triplify/rdf/turtle"
)

const vocabulary = "http://triplify.org/vocabulary/update#"

// original answers as Triplify 0.8 does at LinkedDataDepth 2.
type original struct {
	*copier
	mu     sync.Mutex
	titles map[int]string
	log    []logRow
	down   string // a path that fails
}

type logRow struct {
	at time.Time
	id int
}

func newOriginal(t *testing.T) *original {
	o := &original{copier: newCopier(t), titles: map[int]string{}}
	o.web.Handle(origin, o.serve)
	return o
}

// set writes a post, or deletes it, and logs that unless the time is zero.
func (o *original) set(id int, title string, at time.Time) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.titles[id] = title; title == "" {
		delete(o.titles, id)
	}
	if !at.IsZero() {
		o.log = append(o.log, logRow{at.UTC(), id})
	}
}

func (o *original) serve(w http.ResponseWriter, r *http.Request) {
	o.mu.Lock()
	defer o.mu.Unlock()
	path := strings.TrimPrefix(r.URL.Path, "/lod/")
	if o.down != "" && path == o.down {
		w.WriteHeader(http.StatusInternalServerError)
	}
	w.Header().Set("Content-Type", "text/rdf+n3")
	say := func(format string, args ...any) { _, _ = fmt.Fprintf(w, format+" .\n", args...) }
	if path == "" {
		say("<%spost> a <http://www.w3.org/2002/07/owl#Class>", base)
	}
	for id, title := range o.titles {
		if path == "post" {
			say("<%spost/%d> a <x:Post>", base, id)
		} else if path == fmt.Sprint("post/", id) {
			say("<%s%s> a <x:Post>; <x:title> %q . <%[1]spost/99> <x:replyTo> <%[1]s%[2]s>", base, path, title)
		}
	}
	for _, row := range slices.Backward(o.log) {
		leaf := row.at.Format("update/2006/01/02/15/04/05")
		if rest, within := strings.CutPrefix(leaf, path+"/"); within {
			child, _, _ := strings.Cut(rest, "/")
			say("<%s%s/%s#> a <%sUpdateCollection>", base, path, child, vocabulary)
		} else if path == leaf {
			say("<%s%s#post%d> a <%sUpdate>; <%[4]supdatedResource> <%[1]spost/%[3]d>", base, path, row.id, vocabulary)
		}
	}
}

func (o *original) wantExact() []string {
	o.t.Helper()
	asked, want := o.sync(), ""
	for id, title := range o.titles {
		want += fmt.Sprintf("<%spost/%d> { <%[1]spost/%[2]d> a <x:Post>; <x:title> %q }", base, id, title)
	}
	rdftest.Equal(o.t, o.copy(), rdftest.MustRead(o.t, turtle.ReadTriG, want))
	return asked
}

func TestOriginalTriplifyIsFollowed(t *testing.T) {
	dbtest.OnEachState(t, func(t *testing.T) {
		o := newOriginal(t)
		for id := range 5 {
			o.set(id, "old", time.Date(2008+id, 1, 1, 17, 58, 6, 0, time.UTC))
		}
		if o.wantExact(); o.last.Method != Tree {
			t.Fatalf("got %+v", o.last)
		}
		now := time.Now().Add(-time.Second)
		o.set(1, "changed", now)
		o.set(2, "", now)
		o.set(7, "new", now.AddDate(0, -2, 0))
		o.set(8, "ahead", now.AddDate(3, 0, 0))
		for _, url := range o.wantExact() {
			if strings.Contains(url, "update/2008") || strings.HasSuffix(url, "post/3") {
				t.Errorf("asked for %s", url)
			}
		}
		o.set(1, "in the same second", now)
		o.set(3, "late", now.Add(-time.Hour))
		if asked := o.wantExact(); slices.Contains(asked, base+"post/7") {
			t.Errorf("the position has not moved: %v", asked)
		}
		for reason, outage := range outages {
			o.web.Handle(origin, outage)
			o.wantFailure(reason)
		}
	})
}

func TestAnOutageThatBeginsDuringARunDeletesNothing(t *testing.T) {
	for _, at := range []time.Time{time.Now(), {}} { // with a log, and without
		o := newOriginal(t)
		o.set(1, "one", at)
		o.wantExact()
		failing := false
		o.web.Handle(origin, func(w http.ResponseWriter, r *http.Request) {
			if failing = failing || strings.Contains(r.URL.Path, "post"); failing {
				http.NotFound(w, r)
			} else {
				o.serve(w, r)
			}
		})
		o.wantFailure("404")
	}
}

func TestWithoutALogEverythingIsComparedAndACrawlResumes(t *testing.T) {
	dbtest.OnEachState(t, func(t *testing.T) {
		o := newOriginal(t)
		for id := 1; id <= 5; id++ {
			o.set(id, "old", time.Time{})
		}
		o.down = "post/4"
		o.wantFailure("post/4: HTTP 500")
		o.down = ""
		if asked := o.wantExact(); slices.Contains(asked, base+"post/1") {
			t.Errorf("the crawl began again: %v", asked)
		}
		o.set(1, "changed", time.Time{})
		o.set(2, "", time.Time{})
		if o.wantExact(); o.last.Method != Compare || o.last.Updated != 1 || o.last.Deleted != 1 {
			t.Errorf("got %+v", o.last)
		}
	})
}

// The example of the vocabulary has month names, and dates without hyphens.
func TestATreeThatEndsAtItsDaysIsFollowed(t *testing.T) {
	c := newCopier(t)
	page := func(path, text string) {
		c.web.Page(base+path, "text/turtle", "@base <"+base+"> . @prefix u: <"+vocabulary+"> ."+text)
	}
	page("", "<> <x:has> <user/1>, <user/2>, <photo.png> .")
	c.web.Page(base+"photo.png", "image/png", "\x89PNG")
	page("update", "<update/2008/Jan/01> a u:UpdateCollection .")
	const entries = `<update/2008/Jan/01#a> u:updatedResource <user/1>; u:updatedAt "20080101T03:00:00" .
		<update/2008/Jan/01#b> u:updatedResource <user/2#me>, <http://elsewhere.test/>; u:updatedAt "20080101T17:58:06" .`
	page("update/2008/Jan/01", entries)
	page("user/1", "<user/1> <x:knows> [] .")
	page("user/2", "<user/2#me> <x:knows> [] .")
	c.sync()
	if asked := c.sync(); !slices.Equal(asked, []string{base + "update", base + "update/2008/Jan/01", base + "user/2"}) || c.last.Updated != 0 {
		t.Errorf("asked for %v, and got %+v", asked, c.last)
	}
	c.wantNotice("skipped 1 updates")
	rdftest.Equal(t, c.copy(), rdftest.MustRead(t, turtle.ReadTriG, "@base <"+base+`> .
		<> { <> <x:has> <user/1>, <user/2>, <photo.png> } <user/1> { <user/1> <x:knows> _:a } <user/2> { <user/2#me> <x:knows> _:b }`))
}

func TestOurTreeIsFollowedWithConditionalRequests(t *testing.T) {
	s := newSite(t, dbtest.New(t, dbtest.SQLite), false, logged)
	s.run(write(1, "changed", time.Now().Add(-time.Minute)))
	year := time.Now().Add(-time.Minute).UTC().Year()
	s.web.Page(base+"update", "text/turtle", fmt.Sprintf("<update/%d> a <%sUpdateCollection> .", year, vocabulary)) // and no feed
	s.wantExact()
	s.wantExact()
	s.wantExact()
	requests := s.web.Requests()
	if last := requests[len(requests)-1]; s.last.Method != Tree || last.URL != base+"post/1" || last.Header.Get("If-None-Match") == "" {
		t.Errorf("got %+v after %+v", s.last, last)
	}
}

func TestATreeIsLeftForAFeedWhenThereIsOne(t *testing.T) {
	s := newSite(t, dbtest.New(t, dbtest.SQLite), true, classes)
	o := &original{copier: s.copier, titles: map[int]string{}}
	s.web.Handle(origin, o.serve)
	o.set(9, "before the move", time.Now().AddDate(-1, 0, 0))
	o.wantExact()
	s.web.Handle(origin, s.handler.ServeHTTP)
	if s.wantExact(); s.last.Method != Journal {
		t.Errorf("got %+v", s.last)
	}
}

func TestALinkHeaderCannotPutSyntaxInAName(t *testing.T) {
	c := newCopier(t)
	c.web.Handle(origin, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/lod/" {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "text/turtle")
		w.Header().Set("Link", `<?page=\u003E"}>; rel=next`)
		_, _ = fmt.Fprint(w, "<x:s> <x:p> <a> .")
	})
	c.sync()
	rdftest.Equal(t, c.copy(), rdftest.MustRead(t, turtle.ReadTriG,
		`<`+base+`> { <x:s> <x:p> <`+base+`a> } <`+base+`?page=%5Cu003E%22%7D> { <x:s> <x:p> <`+base+`a> }`))
}
