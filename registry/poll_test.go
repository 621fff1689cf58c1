package registry

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/triplify/triplify/crawler/fetch"
	"github.com/triplify/triplify/internal/dbtest"
	"github.com/triplify/triplify/updates"
)

// changes returns the registry's own log as entry and kind, such as "1 removed", and empties it.
func (g *rig) changes() string {
	g.t.Helper()
	var all updates.Period
	changes, err := g.mapping.Changes(g.t.Context(), all.Start(), all.End())
	if err != nil {
		g.t.Fatal(err)
	}
	last := ""
	for _, c := range changes {
		if last = strings.TrimPrefix(c.Resource.Value(), base+"endpoint/"); c.Deleted {
			last += " removed"
		}
	}
	g.exec("DELETE FROM endpoint_changes")
	return last
}

func (g *rig) wantChange(want string) {
	g.t.Helper()
	if got := g.changes(); got != want {
		g.t.Errorf("the last change is %q, want %q", got, want)
	}
}

func TestTheOwnLogHasEachChangeAndNoQuietPoll(t *testing.T) {
	dbtest.OnEachState(t, func(t *testing.T) {
		g, now := newRig(t, Options{}), time.Now().UTC().Truncate(time.Second)
		b := g.blog("old.test", "Blog", now.AddDate(-3, 0, 0))
		g.add(b.Base)
		g.wantChange("1")
		g.poll()
		g.wantChange("1")
		g.poll()
		g.wantChange("")

		b.Post("news", now)
		g.poll()
		if g.wantChange("1"); !g.entry(1).Updated.Equal(now) {
			t.Errorf("updated at %v, want %v", g.entry(1).Updated, now)
		}
		g.want(g.page(""), 200, "just now", "Updates on 1 of the last 30 days", `href="http://old.test/update"`, ">Reachable")

		g.web.Handle("http://old.test", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "SECRET", http.StatusInternalServerError) })
		g.poll()
		g.wantChange("1")
		g.poll()
		g.wantChange("")
		g.want(g.page(""), 200, "Unreachable", "HTTP 500", "!SECRET", "Updates on 1 of")
		g.web.Handle("http://old.test", http.NotFound)
		g.poll()
		g.want(g.page(""), 200, "Unreachable", "HTTP 404")
		g.web.Handle("http://old.test", b.ServeHTTP)
		g.poll()
		g.wantChange("1")
		g.want(g.page(""), 200, ">Reachable", "just now")

		if err := g.store.Remove(t.Context(), "http://old.test"); err != nil {
			t.Fatal(err)
		}
		g.wantChange("1 removed")
		if g.want(g.ask("endpoint/1", ""), 404); g.poll() != 0 {
			t.Error("a removed entry was polled")
		}
		g.want(g.offer(b.Base), 201, "endpoint/1")
		g.wantChange("1")
	})
}

func TestAQuietPollTakesThreeRequestsAtMost(t *testing.T) {
	now := time.Now()
	for _, last := range []time.Time{{}, now, now.Add(-time.Hour), now.AddDate(0, 0, -1), now.AddDate(-1, 0, 0)} {
		g := newRig(t, Options{})
		g.add(g.blog("old.test", "Blog", last).Base)
		g.poll()
		for _, event := range []func(){func() {}, g.restart, func() {
			g.exec("UPDATE endpoints SET memory = json_remove(memory, '$.Described')") // a day passes
			g.restart()
		}} {
			event()
			if n := g.poll(); n < 1 || n > 3 || g.entry(1).Failure != "" {
				t.Errorf("last update %v: %d requests, %+v", last, n, g.entry(1))
			}
		}
	}
}

func TestADescriptionIsReadAgainEachDay(t *testing.T) {
	g := newRig(t, Options{})
	g.publisher(library)
	g.add("http://ours.test/lod/")
	g.poll()
	g.publisher(strings.Replace(library, "Stadtbücherei", "Renamed", 1))
	g.exec("UPDATE endpoints SET memory = json_remove(memory, '$.Described')")
	g.changes()
	if g.poll(); time.Now().UTC().AddDate(0, 0, 1).YearDay() > 2 { // around New Year, a quiet poll has no request to spare
		g.wantChange("1")
		g.want(g.page(""), 200, "Renamed")
	}
}

func TestSlowEndpointsDelayNoOtherEvenOnTheirHost(t *testing.T) {
	g := newRig(t, Options{Interval: 50 * time.Millisecond, MaxPerDomain: 1000, Fetch: fetch.Options{Timeout: time.Hour}})
	for i := range slots + 10 {
		url := fmt.Sprintf("http://one.test/%d/", i)
		g.web.Page(url, "text/turtle", "<> a <x:y> .")
		g.web.Handle(url+"update", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
		g.add(url)
	}
	b, now := g.blog("one.test", "Quick"), time.Now().UTC().Truncate(time.Second)
	id := g.add(b.Base).ID
	ctx, stop := context.WithTimeout(t.Context(), 20*time.Second)
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		g.Run(ctx)
	}()
	for _, at := range []time.Time{now.Add(-time.Second), now} {
		for b.Post("news", at); !g.entry(id).Updated.Equal(at) && ctx.Err() == nil; {
			time.Sleep(10 * time.Millisecond)
		}
	}
	if ctx.Err() != nil {
		t.Error("the quick endpoint was held up")
	}
	stop()
	<-stopped
}

func TestEndpointsOfOneDomainShareItsPace(t *testing.T) {
	const delay, n = 40 * time.Millisecond, 5
	g := newRig(t, Options{Fetch: fetch.Options{Delay: delay}})
	for i := range n {
		g.add(g.blog(fmt.Sprintf("s%d.one.test", i), "Blog").Base)
	}
	g.poll()
	start := time.Now()
	if requests := g.poll(); requests != n || time.Since(start) < (n-1)*delay {
		t.Errorf("%d requests in %v", requests, time.Since(start))
	}
}

func TestARemovalDuringAPollStands(t *testing.T) {
	dbtest.OnEachState(t, func(t *testing.T) {
		g := newRig(t, Options{})
		b := g.blog("old.test", "Blog", time.Now())
		g.add(b.Base)
		g.web.Handle(b.Base+"update", func(w http.ResponseWriter, r *http.Request) {
			if err := g.store.Remove(r.Context(), b.Base); err != nil {
				t.Error(err)
			}
			b.ServeHTTP(w, r)
		})
		g.poll()
		g.want(g.page(""), 200, "No endpoint has registered")
	})
}

func TestAnEndpointThatHasNoLogIsReachable(t *testing.T) {
	g := newRig(t, Options{})
	forbid := func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) }
	g.web.Handle("http://files.test/update", forbid)
	g.web.Page("http://robots.test/robots.txt", "text/plain", "User-agent: *\nDisallow: /update")
	for _, url := range []string{"http://files.test/", "http://robots.test/"} {
		g.web.Page(url, "text/turtle", "<a> a <x:y> .")
		g.add(url)
	}
	g.poll()
	g.want(g.page(""), 200, "!Unreachable")
	g.web.Handle("http://robots.test/", http.NotFound)
	g.poll()
	g.want(g.page(""), 200, "Unreachable", "HTTP 404")

	g.add(g.blog("old.test", "Blog", time.Now()).Base)
	g.poll()
	g.web.Handle("http://old.test", forbid)
	g.poll()
	g.want(g.page(""), 200, "Unreachable", "HTTP 403")
}

func TestALogCannotLeadElsewhere(t *testing.T) {
	g := newRig(t, Options{})
	g.add(g.blog("old.test", "Blog").Base)
	g.web.Page("http://old.test/update", "text/turtle", "<http://victim.test/update/2020> a <"+updates.UpdateCollection+"> .")
	g.poll()
	g.want(g.page(""), 200, "do not start with that URL", "!victim")
	if asked := strings.Join(g.web.Asked(), " "); strings.Contains(asked, "victim") {
		t.Error(asked)
	}
}
