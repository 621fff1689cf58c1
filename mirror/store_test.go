package mirror

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/triplify/triplify/crawler/sink"
	"github.com/triplify/triplify/internal/database/state"
	"github.com/triplify/triplify/internal/dbtest"
	"github.com/triplify/triplify/internal/rdftest"
	"github.com/triplify/triplify/internal/sparqltest"
	"github.com/triplify/triplify/rdf"
)

func TestAStoreEndsUpEqualToTheDump(t *testing.T) {
	sparqltest.Each(t, func(t *testing.T, store *sparqltest.Store) {
		var down atomic.Bool
		var requests atomic.Int64
		target, _ := url.Parse(strings.TrimSuffix(store.URL, "/sparql"))
		gate := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if requests.Add(1); down.Load() {
				w.WriteHeader(http.StatusServiceUnavailable)
			} else {
				httputil.NewSingleHostReverseProxy(target).ServeHTTP(w, r)
			}
		}))
		defer gate.Close()
		s := newSite(t, dbtest.New(t, dbtest.SQLite), true, classes)
		if strings.Contains(strings.ToLower(t.Name()), "oxigraph") { // a kind of state for each store
			s.options.State = dbtest.NewState(t, dbtest.Postgres)
		}
		open := func(refused func(rdf.Term, error)) (*sink.SPARQL, error) {
			return sink.NewSPARQL(gate.URL+"/sparql", sink.SPARQLOptions{Refused: refused, Patience: time.Millisecond})
		}
		s.options.Store = open
		wantStored := func(sent int64) {
			t.Helper()
			if s.wantExact(); s.last.Sent != sent {
				t.Errorf("got %+v, want %d sent", s.last, sent)
			}
			rdftest.Equal(t, store.Quads(t, base), s.dump())
		}
		const unrelated = "<x:s> <x:p> <x:o>"
		store.Update(t, "INSERT DATA { GRAPH <http://other.test/> {"+unrelated+"} GRAPH <"+base+"post/1> {"+unrelated+"} }")
		s.addPosts(200, time.Now())
		if wantStored(203); requests.Load() > 3 {
			t.Errorf("that took %d requests", requests.Load())
		}
		wantStored(0)

		t.Log("changes wait while the store is down, or not named")
		s.run(`UPDATE posts SET title = 'a "quote" } 😀' WHERE id = 1; DELETE FROM posts WHERE id = 2`)
		s.scan()
		if down.Store(true); s.try() == nil {
			t.Error("the run succeeded")
		}
		down.Store(false)
		s.options.Store = nil
		s.run("DELETE FROM posts WHERE id = 101")
		s.wantExact()
		s.options.Store = open
		wantStored(3)

		t.Log("an emptied store is filled again")
		store.Update(t, `DELETE { GRAPH ?g { ?s ?p ?o } } WHERE { GRAPH ?g { ?s ?p ?o } FILTER STRSTARTS(STR(?g), "`+base+`") }`)
		wantStored(201)
		s.wantNotice("the store has lost graphs")

		t.Log("a full run repairs it")
		store.Update(t, "INSERT DATA { GRAPH <"+base+"post/150> {"+unrelated+"} GRAPH <"+base+"stray> {"+unrelated+"} }")
		s.options.Full = true
		wantStored(202)

		t.Log("a forgotten endpoint leaves it when it is next named")
		s.options.Store = nil
		s.check(s.with(func(m *Mirror) error { return m.Forget(t.Context(), base) }))
		s.options.Store = open
		all, err := ReadStatus(t.Context(), s.options.State)
		if left := append(s.copy(), store.Quads(t, base)...); err != nil || len(all)+len(left) > 0 || len(store.Quads(t, "http://other.test/")) != 1 {
			t.Errorf("got %v, %v, %v", all, left, err)
		}
		s.options.Full = false
		wantStored(201)

		t.Log("it keeps what it also has from another address")
		s.web.Handle("http://old.test", s.handler.ServeHTTP)
		s.check(s.try(Endpoint{URL: "http://old.test/lod/", Base: base}))
		s.check(s.with(func(m *Mirror) error { return m.Forget(t.Context(), "http://old.test/lod/") }))
		rdftest.Equal(t, store.Quads(t, base), s.dump())
	})
}

func TestARefusedDocumentIsTriedAgainAndHoldsUpNoOther(t *testing.T) {
	dbtest.OnEachState(t, func(t *testing.T) {
		s := newSite(t, dbtest.New(t, dbtest.SQLite), true, classes)
		s.scan()
		var strict atomic.Bool
		var taken atomic.Int64
		store := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			request, _ := httputil.DumpRequest(r, true)
			if text := string(request); strings.Contains(text, "query=") || strict.Load() && strings.Contains(text, `"one"`) {
				w.WriteHeader(http.StatusBadRequest)
			} else {
				taken.Add(int64(strings.Count(text, "/title>")))
			}
		}))
		defer store.Close()
		s.options.Store = func(refused func(rdf.Term, error)) (*sink.SPARQL, error) {
			return sink.NewSPARQL(store.URL, sink.SPARQLOptions{Refused: refused})
		}
		strict.Store(true)
		if err := s.try(); err == nil || !strings.Contains(err.Error(), "refused 1 documents, such as "+base+"post/1") || taken.Load() != 1 {
			t.Fatalf("got %v, and the store took %d", err, taken.Load())
		}
		strict.Store(false)
		if s.sync(); taken.Load() != 2 {
			t.Errorf("the store took %d", taken.Load())
		}
		s.wantNotice("cannot be checked")
	})
}

func TestAStoreKeepsItsPositionFromTheFirstFormat(t *testing.T) {
	dbtest.OnEachState(t, func(t *testing.T) {
		for _, query := range []string{"", "?database=a"} {
			c := newCopier(t)
			var dropped atomic.Int64
			store := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
				update, _ := io.ReadAll(r.Body)
				dropped.Add(int64(strings.Count(string(update), "DROP SILENT GRAPH <"+base)))
			}))
			t.Cleanup(store.Close)
			first := component
			below, _ := revisions(1)
			first.Migrations = []string{first.Migrations[0] + fmt.Sprintf(`
				INSERT INTO endpoints (id, url, revision, forgotten) VALUES (1, '%[1]s', %[4]d, TRUE);
				INSERT INTO removed VALUES (%[3]d, '%[1]ssent'), (%[4]d, '%[1]sdue');
				INSERT INTO stores VALUES (1, '%[2]s', %[3]d)`, base, store.URL, below+1, below+2)}
			db, err := state.Open(t.Context(), c.options.State, first)
			c.check(err)
			c.check(db.Close())

			c.options.Store = func(func(rdf.Term, error)) (*sink.SPARQL, error) {
				return sink.NewSPARQL(store.URL+query, sink.SPARQLOptions{})
			}
			for range 2 {
				if c.check(c.with(func(*Mirror) error { return nil })); dropped.Load() != 1 {
					t.Errorf("with the query %q, %d graphs were dropped", query, dropped.Load())
				}
			}
		}
	})
}
