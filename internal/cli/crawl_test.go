package cli

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/triplify/triplify/internal/compression"
	"github.com/triplify/triplify/internal/output"
	"github.com/triplify/triplify/internal/rdftest"
	"github.com/triplify/triplify/internal/sparqltest"
	"github.com/triplify/triplify/internal/webtest"
	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/rdf/turtle"
)

// crawlRig runs real processes in a folder, with a made-up Web for their proxy.
type crawlRig struct {
	*webtest.Web
	t   *testing.T
	dir string
	env []string
}

func newCrawlRig(t *testing.T) *crawlRig {
	t.Parallel()
	web := webtest.New()
	t.Cleanup(web.Close)
	return &crawlRig{web, t, t.TempDir(), slices.Concat(os.Environ(), web.Env(), []string{"GORACE=atexit_sleep_ms=0"})}
}

func (r *crawlRig) command(line string) *exec.Cmd {
	args := strings.Fields(line)
	cmd := exec.CommandContext(r.t.Context(), args[0], args[1:]...)
	cmd.Dir, cmd.Env = r.dir, r.env
	return cmd
}

// run checks a command's exit status, and that its standard error matches a pattern.
func (r *crawlRig) run(line string, status int, pattern string) (stdout string) {
	r.t.Helper()
	var out, messages strings.Builder
	cmd := r.command(line)
	cmd.Stdout, cmd.Stderr = &out, &messages
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != status || !regexp.MustCompile(pattern).MatchString(messages.String()) {
		r.t.Errorf("%s: %v, want status %d and %q:\n%s", line, err, status, pattern, &messages)
	}
	return out.String()
}

func (r *crawlRig) write(name, text string) {
	r.t.Helper()
	file, err := output.Create(filepath.Join(r.dir, name), nil)
	if err == nil {
		_, _ = io.WriteString(file, text)
		err = file.Commit()
	}
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *crawlRig) read(name string) string {
	r.t.Helper()
	file, err := os.Open(filepath.Join(r.dir, name))
	if err != nil {
		r.t.Fatal(err)
	}
	defer file.Close()
	plain, err := compression.NewReader(file)
	if err != nil {
		r.t.Fatal(err)
	}
	defer plain.Close()
	text, err := io.ReadAll(plain)
	if err != nil {
		r.t.Fatal(err)
	}
	return string(text)
}

// graphs lists the graphs of N-Quads in order, without "http://".
func (r *crawlRig) graphs(nquads string) string {
	var names []string
	for _, q := range rdftest.MustRead(r.t, turtle.ReadNQuads, nquads) {
		names = append(names, strings.TrimPrefix(q.Graph.Value(), "http://"))
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), " ")
}

func (r *crawlRig) same(what, got, want string) {
	r.t.Helper()
	if got != want {
		r.t.Errorf("%s:\n got %s\nwant %s", what, got, want)
	}
}

func TestCrawlUsage(t *testing.T) {
	r := newCrawlRig(t)
	r.write("seeds", "http://a.test/\n")
	for args, message := range map[string]string{
		"":                                     "give the URLs to start from",
		"seeds":                                "seed 1 is not an http or https URL",
		"--seeds seeds --depth 1 --max-uris 1": "none of the others can be",
		"--seeds seeds --max-uris 1 --split":   "--split needs a crawl in rounds",
		"--seeds seeds --refresh":              "needs the --state",
		"--seeds seeds -o seeds":               "seeds is named twice",
		"--seeds seeds -o out.csv":             "no format is written as",
		"--seeds seeds --graph urn:g":          "--graph needs --sparql",
		"--seeds seeds --predicate foaf:knows": "not a whole IRI",
		"--seeds seeds --max-size big":         "not a size",
	} {
		r.run("triplify crawl "+args, exitUsage, message)
	}
	r.run("triplify crawl --seeds seeds -o missing/out.nq", exitFailed, "cannot write missing/out.nq")
	r.run("triplify crawl --state empty", exitFailed, "there are no seeds")
	r.write("old.nq", "old")
	r.write("foaf.nt", "# People\n<http://a.test/> <http://a.test/p> <http://b.test/> .\n")
	r.run("triplify crawl --seeds foaf.nt -o old.nq", exitFailed, "foaf.nt:2: .* is more than a URL")
	if len(r.Requests()) > 0 {
		t.Errorf("asked for %v", r.Requests())
	}
	r.Handle("http://a.test", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	r.run("triplify crawl --seeds seeds --retries 0 -o old.nq", exitFailed, "(?s)1  connection .*no server answered")
	r.same("old.nq", r.read("old.nq"), "old")
}

func TestCrawlSummary(t *testing.T) {
	r := newCrawlRig(t)
	r.Page("http://a.test/", "text/turtle", "<> <urn:x:p> <missing>, <gone>, <a.png>, <broken>, <moved> .")
	r.Page("http://a.test/broken", "text/turtle", "\x1b[2J")
	r.Redirect("http://a.test/moved", http.StatusFound, "/")
	r.run("triplify crawl http://a.test/ --delay 0 --contact me@example.org", exitDone, `^fetched 1 document \(5 statements, 60 B\) and 1 redirect in \S+
skipped 1
 +1  suffix or filter  first http://a.test/a.png: .*
failed 3
 +2  HTTP 404 Not Found  first http://a.test/gone
 +1  syntax error +first http://a.test/broken: 1:1: [^\x1b]*
$`)
	if agent := r.Requests()[0].Header.Get("User-Agent"); !regexp.MustCompile(`^triplify.*; me@example.org\)$`).MatchString(agent) {
		t.Errorf("User-Agent: %s", agent)
	}
}

func TestCrawlGoesOnAfterKillAndInterrupt(t *testing.T) {
	const documents, statements = 300, 40
	for _, name := range []string{"out.nq", "out.nq.gz", "out.rdf"} {
		t.Run(name, func(t *testing.T) {
			r := newCrawlRig(t)
			arrived := make(chan struct{}, 1)
			for i := range documents {
				r.Handle(fmt.Sprintf("http://d%d.test/%d", i%3, i), func(w http.ResponseWriter, _ *http.Request) {
					select {
					case arrived <- struct{}{}:
					default:
					}
					w.Header().Set("Content-Type", "text/turtle")
					for j := range statements {
						next := (2*i + 1 + j%2) % documents
						_, _ = fmt.Fprintf(w, "<#%d> <urn:x:p> <http://d%d.test/%d#%s> .\n", j, next%3, next, strings.Repeat("x", 100))
					}
				})
			}
			line := "triplify crawl http://d0.test/0 --max-uris -1 --state state --link-log links -o " + name
			for _, stop := range []struct {
				signal os.Signal
				after  int // requests
			}{{os.Kill, 5}, {os.Kill, 110}, {os.Interrupt, 20}, {os.Kill, 30}} {
				cmd := r.command(line + " --delay 25ms")
				if err := cmd.Start(); err != nil {
					t.Fatal(err)
				}
				for range stop.after {
					select {
					case <-arrived:
					case <-time.After(30 * time.Second):
						t.Fatal("the crawl has stopped asking")
					}
				}
				_ = cmd.Process.Signal(stop.signal)
				if err := cmd.Wait(); stop.signal == os.Interrupt && cmd.ProcessState.ExitCode() != exitFailed {
					t.Errorf("after an interrupt: %v", err)
				}
			}
			before := len(r.Asked())
			r.run(line+" --delay 0", exitDone, "")
			if last := len(r.Asked()) - before; last > documents-50 {
				t.Errorf("the last run asked for %d documents", last)
			}
			r.run(line+" --delay 0", exitDone, "^fetched 0 documents")
			r.run(strings.Replace(line, "-o ", "-o "+r.dir+"/", 1), exitFailed, "is not a file that the state goes on with")
			r.run(line+" --refresh", exitFailed, "is not a file that the state goes on with")

			s, _ := output.Syntax(name, "", "")
			quads, distinct := rdftest.MustRead(t, s.Read, r.read(name)), map[rdf.Quad]bool{}
			for _, q := range quads {
				distinct[q] = true
			}
			if lines := strings.Count(r.read("links"), "\n"); len(quads) != documents*statements || len(distinct) != len(quads) || lines != 3*documents-2 {
				t.Errorf("%d statements, %d distinct, and %d lines of links", len(quads), len(distinct), lines)
			}
		})
	}
}

// LDSpider's sink breaks blank nodes, and never removes old statements.
func TestCrawlIntoAStore(t *testing.T) {
	r := newCrawlRig(t)
	store := sparqltest.Oxigraph(t)
	const header = `x" } ; DROP ALL # \`
	r.Page("http://a.test/", "text/turtle", "[] <urn:x:p> <old> .")
	r.run("triplify crawl http://a.test/ --depth 0 --delay 0 --sparql "+store.URL, exitDone, "")
	r.Page("http://a.test/", "text/turtle", "[] <urn:x:p> <new> .", "Server", header)
	r.write("seeds", "http://a.test/")
	r.run("crawl -s seeds -b 0 -polite 0 -oe "+store.URL, exitDone, "")
	got := slices.DeleteFunc(store.Quads(t, ""), func(q rdf.Quad) bool {
		return q.Predicate.Value() != "urn:x:p" && !strings.HasSuffix(q.Predicate.Value(), "#server")
	})
	rdftest.Equal(t, got, rdftest.MustRead(t, turtle.ReadTriG,
		fmt.Sprintf("<http://a.test/> { [] <urn:x:p> <http://a.test/new> . [] <http://www.w3.org/2006/http#server> %q }", header)))
}

func TestCrawlEndsWhenTheStoreFails(t *testing.T) {
	r := newCrawlRig(t)
	r.env = append(r.env, "TRIPLIFY_SPARQL_TOKEN=secret")
	r.Page("http://a.test/", "text/turtle", "<> <urn:x:p> 1 .")
	var mended, stored atomic.Bool
	store := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		update, _ := io.ReadAll(request.Body)
		data := strings.Contains(string(update), "urn:x:p")
		if request.Header.Get("Authorization") != "Bearer secret" || data && !mended.Load() {
			w.WriteHeader(http.StatusForbidden)
		} else if data {
			stored.Store(true)
		}
	}))
	defer store.Close()
	line := "triplify crawl http://a.test/ --delay 0 --state state --sparql " + store.URL
	r.run(line, exitFailed, "(?s)the same command goes on.*HTTP 403")
	mended.Store(true)
	if r.run(line, exitDone, "^fetched 1 document"); !stored.Load() {
		t.Error("the store never got the document")
	}
}

func TestCrawlCollectsTheDemo(t *testing.T) {
	r := newCrawlRig(t)
	base := startServer(t, "demo").url
	dump := rdftest.MustRead(t, turtle.ReadNQuads, fetchText(t, base+"-/dump.nq"))
	crawled := map[rdf.Quad]bool{}
	for _, q := range rdftest.MustRead(t, turtle.ReadNQuads, r.run("triplify crawl --same-host --delay 0 "+base, exitDone, "")) {
		crawled[q] = true
	}
	// The garden changes meanwhile: plants grow, and gain or lose tags.
	missing := slices.DeleteFunc(slices.Clone(dump), func(q rdf.Quad) bool {
		return crawled[q] || strings.HasSuffix(q.Predicate.Value(), "heightCm") || strings.HasSuffix(q.Predicate.Value(), "subject")
	})
	if len(dump) == 0 || len(missing) > 0 || len(r.Requests()) > 0 {
		t.Errorf("asked other hosts for %v, and of %d statements missed\n%.2000s", r.Asked(), len(dump), rdftest.Format(missing))
	}
}

func TestAQuietCrawlStillTellsOfLostStatements(t *testing.T) {
	r := newCrawlRig(t)
	r.Page("http://a.test/", "text/turtle", "<urn:s> <urn:1> <urn:o> .")
	r.run("crawl http://a.test/ --delay 0 --quiet -o out.rdf", 0, "^left out 1 statement [^\n]*\n$")
}
