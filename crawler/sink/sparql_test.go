package sink_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/triplify/triplify/crawler/sink"
	"github.com/triplify/triplify/internal/rdftest"
	"github.com/triplify/triplify/internal/sparqltest"
	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/rdf/turtle"
)

// quads reads Turtle into a graph. Blank nodes get a prefix that depends on the graph.
func quads(t *testing.T, graph, text string) []rdf.Quad {
	t.Helper()
	all, err := rdftest.Collect(turtle.Read, text, rdf.ReadOptions{Base: "http://v.test/", BlankPrefix: fmt.Sprintf("g%x_", graph)})
	if err != nil {
		t.Fatal(err)
	}
	for i := range all {
		all[i].Graph = rdf.IRI(graph)
	}
	return all
}

func document(t *testing.T, graph, text string) sink.Document {
	return sink.Document{Graph: rdf.IRI(graph), Statements: sink.Quads(quads(t, graph, text))}
}

func lines(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format+"\n", i)
	}
	return text.String()
}

func trySend(t *testing.T, url string, options sink.SPARQLOptions, docs ...sink.Document) error {
	s, err := sink.NewSPARQL(url, options)
	if err != nil {
		return err
	}
	defer s.Close()
	for _, doc := range docs {
		if err := s.Write(t.Context(), doc); err != nil {
			return err
		}
	}
	return s.Flush(t.Context())
}

// listCapped lists documents through a proxy that cuts each answer short.
func listCapped(t *testing.T, storeURL, prefix string) []string {
	capped := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer, err := http.PostForm(storeURL, url.Values{"query": {r.FormValue("query") + " LIMIT 400"}, "format": {"json"}})
		if err != nil {
			t.Error(err)
			return
		}
		defer answer.Body.Close()
		_, _ = io.Copy(w, answer.Body)
	}))
	defer capped.Close()
	s, err := sink.NewSPARQL(capped.URL, sink.SPARQLOptions{})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	names, err := s.Documents(t.Context(), prefix)
	if err != nil {
		t.Fatal(err)
	}
	return names
}

func TestRealStores(t *testing.T) {
	t.Parallel()
	sparqltest.Each(t, func(t *testing.T, store *sparqltest.Store) {
		send := func(t *testing.T, options sink.SPARQLOptions, docs ...sink.Document) {
			t.Helper()
			if err := trySend(t, store.URL, options, docs...); err != nil {
				t.Fatal(err)
			}
		}
		var plain sink.SPARQLOptions

		t.Run("a document replaces its old statements", func(t *testing.T) {
			const a, b, c = "http://replace.test/a", "http://replace.test/b", "http://replace.test/c"
			const text = `_:x <p> [ <q> "é😀"@fr ], "a \"quote\" } ; DROP ALL \\u0022 C:\\Users \\\u0001 \\\n" . <s> <p> _:x .`
			same := sink.Quads(quads(t, a, text)) // with the same labels and graph in both documents
			send(t, plain, sink.Document{Graph: rdf.IRI(a), Statements: same}, sink.Document{Graph: rdf.IRI(b), Statements: same}, document(t, c, "<s> <p> <o> ."))
			rdftest.Equal(t, store.Quads(t, "http://replace.test/"), slices.Concat(quads(t, a, text), quads(t, b, text), quads(t, c, "<s> <p> <o> .")))
			send(t, plain, document(t, a, "<s> <p> <first> ."), document(t, a, "[] <p> <second> ."), document(t, c, ""))
			rdftest.Equal(t, store.Quads(t, "http://replace.test/"), slices.Concat(quads(t, a, "[] <p> <second> ."), quads(t, b, text)))
		})

		t.Run("many small documents", func(t *testing.T) {
			for _, text := range []string{"<s> <p> <o> .", ""} {
				var docs []sink.Document
				var want []rdf.Quad
				for i := range 1100 {
					graph := fmt.Sprint("http://many.test/", i)
					docs, want = append(docs, document(t, graph, text)), append(want, quads(t, graph, text)...)
				}
				send(t, plain, docs...)
				rdftest.Equal(t, store.Quads(t, "http://many.test/"), want)
				if got := listCapped(t, store.URL, "http://many.test/"); len(got) != len(want) {
					t.Errorf("%d of %d documents are listed", len(got), len(want))
				}
			}
		})

		t.Run("20,000 statements with blank nodes far apart", func(t *testing.T) {
			const graph = "http://large.test/"
			text := lines(2000, `<s> <p> _:b%d .`) + lines(16000, `<s%d> <p> "v" .`) + lines(2000, `_:b%[1]d <p> "n%[1]d" .`)
			send(t, plain, document(t, graph, "<s> <p> <old> ."), document(t, graph, text))
			got := store.Quads(t, graph)
			uses := map[rdf.Term]int{}
			for _, q := range got {
				for _, term := range []rdf.Term{q.Subject, q.Object} {
					if term.Kind() == rdf.KindBlank {
						uses[term]++
					}
				}
			}
			if len(got) != 20000 || len(uses) != 2000 {
				t.Errorf("%d statements and %d blank nodes", len(got), len(uses))
			}
			rdftest.Equal(t, store.Quads(t, "urn:triplify:staging:"), nil)
		})

		t.Run("blank nodes too joined for one request become IRIs", func(t *testing.T) {
			const graph = "http://list.test/doc"
			send(t, sink.SPARQLOptions{Batch: 10}, document(t, graph, "<s> <p> ("+lines(20, `"%d"`)+") ."))
			got := store.Quads(t, graph)
			for i := range got {
				for _, term := range []*rdf.Term{&got[i].Subject, &got[i].Object} {
					if term.Kind() == rdf.KindBlank {
						t.Fatal("a blank node")
					}
					if id, named := strings.CutPrefix(term.Value(), "http://list.test/.well-known/genid/"); named {
						*term = rdf.Blank(id)
					}
				}
			}
			rdftest.Equal(t, got, quads(t, graph, "<s> <p> ("+lines(20, `"%d"`)+") ."))
		})

		t.Run("a document that breaks off changes nothing", func(t *testing.T) {
			const graph = "http://broken.test/"
			send(t, plain, document(t, graph, "<s> <p> <old> ."))
			broken := sink.Document{Graph: rdf.IRI(graph), Statements: func(emit func(rdf.Quad) error) error {
				return errors.Join(sink.Quads(quads(t, graph, lines(50, "<s> <p> <%d> .")))(emit), io.ErrUnexpectedEOF)
			}}
			if err := trySend(t, store.URL, sink.SPARQLOptions{Batch: 10}, broken); !errors.Is(err, io.ErrUnexpectedEOF) {
				t.Fatal(err)
			}
			rdftest.Equal(t, store.Quads(t, graph), quads(t, graph, "<s> <p> <old> ."))
		})

		t.Run("one fixed graph", func(t *testing.T) {
			const all, a, b = "http://fixed.test/all", "http://fixed.test/a", "http://fixed.test/b"
			fixed := sink.SPARQLOptions{Graph: all, Batch: 20}
			store.Update(t, "INSERT DATA { GRAPH <"+all+"> { <http://v.test/s> <http://v.test/p> <http://v.test/theirs> } }")
			send(t, fixed, document(t, a, `<s> <p> <shared>, <a>, "a", [ <p> <a> ] .`), document(t, b, "<s> <p> <shared>, <b> ."))
			rdftest.Equal(t, store.Quads(t, "http://fixed.test/"), quads(t, all, `<s> <p> <theirs>, <shared>, <a>, "a", <b>, [ <p> <a> ] .`))
			long := lines(30, "<s> <p> <%d> .")
			send(t, fixed, document(t, a, long))
			rdftest.Equal(t, store.Quads(t, "http://fixed.test/"), quads(t, all, long+"<s> <p> <theirs>, <shared>, <b> ."))
			send(t, fixed, document(t, a, ""), document(t, b, "<s> <p> <new> ."))
			rdftest.Equal(t, store.Quads(t, "http://fixed.test/"), quads(t, all, "<s> <p> <theirs>, <new> ."))
		})

		t.Run("a document that the store refuses costs no other", func(t *testing.T) {
			// Virtuoso refuses the value, and Oxigraph the IRI.
			const bad = `<s> <p> "abc"^^<http://www.w3.org/2001/XMLSchema#integer>, <http://v.test/%zz> .`
			var refused []string
			options := sink.SPARQLOptions{Batch: 10, Refused: func(graph rdf.Term, _ error) { refused = append(refused, graph.Value()) }}
			send(t, options, document(t, "http://mixed.test/a", "<s> <p> <a> ."), document(t, "http://mixed.test/b", bad),
				document(t, "http://mixed.test/c", "<s> <p> <c> ."), document(t, "http://mixed.test/d", lines(30, "<s> <p> <%d> .")+bad))
			if !slices.Equal(refused, []string{"http://mixed.test/b", "http://mixed.test/d"}) {
				t.Errorf("refused %v", refused)
			}
			rdftest.Equal(t, store.Quads(t, "http://mixed.test/"),
				slices.Concat(quads(t, "http://mixed.test/a", "<s> <p> <a> ."), quads(t, "http://mixed.test/c", "<s> <p> <c> .")))
		})

		if store.DigestURL != "" {
			t.Run("digest authentication", func(t *testing.T) {
				doc := document(t, "http://auth.test/", "<s> <p> <o> .")
				err := trySend(t, store.DigestURL, sink.SPARQLOptions{User: store.User, Password: "wrong"}, doc)
				if err == nil || !strings.Contains(err.Error(), "401") {
					t.Errorf("with a wrong password: %v", err)
				}
				if err := trySend(t, store.DigestURL, sink.SPARQLOptions{User: store.User, Password: store.Password}, doc); err != nil {
					t.Fatal(err)
				}
				rdftest.Equal(t, store.Quads(t, "http://auth.test/"), quads(t, "http://auth.test/", "<s> <p> <o> ."))
			})
		}
	})
}

func TestStoreFailures(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name     string
		statuses []int // the last one repeats
		want     string
	}{
		{"204 is success", []int{204}, ""},
		{"a busy store is tried again", []int{503, 429, 200}, ""},
		{"so is one that stumbles", []int{500, 500, 200}, ""},
		{"a store that stays down", []int{503}, "HTTP 503"},
		{"one that fails everything is not refusing a document", []int{500}, "HTTP 500"},
		{"nor is one that rejects everything", []int{400}, "HTTP 400"},
		{"a redirect is not success", []int{302, 200}, "redirected to /login"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var asked atomic.Int32
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if user, password, _ := r.BasicAuth(); user != "me" || password != "secret" {
					w.WriteHeader(http.StatusUnauthorized)
					return
				}
				status := c.statuses[min(int(asked.Add(1)), len(c.statuses))-1]
				if status == http.StatusFound {
					w.Header().Set("Location", "/login")
				}
				w.WriteHeader(status)
			}))
			defer server.Close()
			options := sink.SPARQLOptions{Patience: 100 * time.Millisecond, Refused: func(rdf.Term, error) { t.Error("refused") }}
			err := trySend(t, strings.Replace(server.URL, "//", "//me:secret@", 1), options, document(t, "http://a.test/", "<s> <p> <o> ."))
			if got := fmt.Sprint(err); (err == nil) != (c.want == "") || !strings.Contains(got, c.want) || strings.Contains(got, "secret") {
				t.Errorf("error %v, want %q", err, c.want)
			}
		})
	}
}

func TestTheTimeThatAStoreTakesToFailCounts(t *testing.T) {
	t.Parallel()
	const patience = 100 * time.Millisecond
	var asked atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		asked.Add(1)
		time.Sleep(patience)
		w.WriteHeader(http.StatusGatewayTimeout)
	}))
	defer server.Close()
	err := trySend(t, server.URL, sink.SPARQLOptions{Patience: patience}, document(t, "http://a.test/", "<s> <p> <o> ."))
	if err == nil || asked.Load() > 2 {
		t.Errorf("%d requests, then %v", asked.Load(), err)
	}
}

// mockStore returns a sink whose store is a handler.
func mockStore(t *testing.T, path string, options sink.SPARQLOptions, handler http.HandlerFunc) *sink.SPARQL {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	s, err := sink.NewSPARQL(server.URL+path, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

func TestAWebPageIsNoStoreUnlessItAnswersQueries(t *testing.T) {
	for _, isStore := range []bool{true, false} {
		s := mockStore(t, "/update?db=a", sink.SPARQLOptions{}, func(w http.ResponseWriter, r *http.Request) {
			if isStore && r.RequestURI == "/query?db=a" {
				_, _ = io.WriteString(w, `{"results": {"bindings": []}}`)
			} else {
				_, _ = io.WriteString(w, "<html>Welcome")
			}
		})
		if err := s.Check(t.Context()); isStore != (err == nil) {
			t.Errorf("got %v", err)
		}
	}
}

func TestTheQueryOfAURLTellsStoresApartUnseen(t *testing.T) {
	a, _ := sink.NewSPARQL("http://store.test/?db=a&key=secret", sink.SPARQLOptions{})
	b, _ := sink.NewSPARQL("http://store.test/?db=b&key=secret", sink.SPARQLOptions{})
	if a.Target() == b.Target() || strings.Contains(a.Target(), "secret") {
		t.Errorf("got %s and %s", a.Target(), b.Target())
	}
}

func TestAStoreThatWantsDigestNeverSeesThePassword(t *testing.T) {
	s := mockStore(t, "", sink.SPARQLOptions{User: "me", Password: "secret"}, func(w http.ResponseWriter, r *http.Request) {
		if _, _, basic := r.BasicAuth(); basic {
			t.Error("the password was sent")
		}
		if r.Header.Get("Authorization") != "" {
			w.WriteHeader(http.StatusForbidden) // the user may only read
			return
		}
		w.Header().Set("WWW-Authenticate", `Digest realm="r", nonce="n", qop="auth"`)
		w.WriteHeader(http.StatusUnauthorized)
	})
	if err := s.Check(t.Context()); err == nil || !strings.Contains(err.Error(), "403") {
		t.Errorf("got %v", err)
	}
}

func TestTextSurvivesAStoreThatReadsCodepointsFirst(t *testing.T) {
	const text = `"\\u0022 \\\\U00000022 \\\u0001"`
	s := mockStore(t, "", sink.SPARQLOptions{}, func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		read := regexp.MustCompile(`\\u\w{4}|\\U\w{8}`).ReplaceAllStringFunc(string(body), func(escape string) string {
			letter, _ := strconv.Unquote(`"` + escape + `"`)
			return letter
		})
		if !strings.Contains(read, strings.Replace(text, `\u0001`, "\x01", 1)) {
			t.Errorf("got %s", read)
		}
	})
	if err := errors.Join(s.Write(t.Context(), document(t, "http://a.test/", "<s> <p> "+text+" .")), s.Flush(t.Context())); err != nil {
		t.Error(err)
	}
}

func TestAFlushThatFailedGoesOnInOrder(t *testing.T) {
	var down atomic.Bool
	taken := make(chan string, 10)
	s := mockStore(t, "", sink.SPARQLOptions{Patience: time.Millisecond}, func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); down.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
		} else {
			taken <- strings.Split(string(body), `"`)[1]
		}
	})
	down.Store(true)
	for _, version := range []string{"old", "new"} {
		if err := s.Write(t.Context(), document(t, "http://a.test/", `<s> <p> "`+version+`" .`)); err != nil {
			t.Fatal(err)
		}
	}
	if s.Flush(t.Context()) == nil {
		t.Fatal("the flush succeeded")
	}
	down.Store(false)
	if err := s.Flush(t.Context()); err != nil || len(taken) != 2 || <-taken != "old" {
		t.Errorf("got %v", err)
	}
}
