package publish

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/triplify/triplify/internal/dbtest"
	"github.com/triplify/triplify/internal/rdftest"
	"github.com/triplify/triplify/internal/webtest"
	"github.com/triplify/triplify/mapping"
	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/rdf/syntax"
	"github.com/triplify/triplify/updates"
	"github.com/triplify/triplify/updates/feed"
	"github.com/triplify/triplify/updates/journal"
)

// watched is a publisher of notes with a journal. Its base is the address that it listens on.
type watched struct {
	t       *testing.T
	db      *dbtest.DB
	base    string
	watcher *journal.Watcher
}

func serveWatched(t *testing.T, notes int) *watched {
	server := httptest.NewUnstartedServer(nil)
	w := &watched{t: t, db: dbtest.New(t, dbtest.SQLite), base: "http://" + server.Listener.Addr().String() + "/"}
	w.db.Run(t, "CREATE TABLE notes AS SELECT n AS id, 'note ' || n AS text FROM "+w.db.Numbers(notes))
	m, err := mapping.Parse("triplify.yaml", []byte("noType: true\nqueries: {note: SELECT * FROM notes}"), mapping.Options{Database: w.db.URL, Base: w.base})
	w.check(err)
	t.Cleanup(m.Close)
	j, err := journal.Open(t.Context(), t.TempDir(), w.base)
	w.check(err)
	t.Cleanup(func() { _ = j.Close() })
	w.watcher, err = journal.NewWatcher(t.Context(), j, m, journal.Options{})
	w.check(err)
	server.Config.Handler, err = New(m, Options{Changes: j})
	w.check(err)
	server.Start()
	t.Cleanup(server.Close)
	w.change("SELECT 1")
	return w
}

func (w *watched) check(err error) {
	if w.t.Helper(); err != nil {
		w.t.Fatal(err)
	}
}

func (w *watched) change(sql string) {
	w.db.Run(w.t, sql)
	_, err := w.watcher.Scan(w.t.Context())
	w.check(err)
}

type feedAnswer struct {
	status int
	header http.Header
	quads  []rdf.Quad
}

func (w *watched) get(url string) feedAnswer {
	response, err := http.Get(url)
	w.check(err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	w.check(err)
	answer := feedAnswer{status: response.StatusCode, header: response.Header}
	if s, ok := syntax.ByMediaType(response.Header.Get("Content-Type")); ok {
		answer.quads = rdftest.MustRead(w.t, s.Read, string(text))
	}
	return answer
}

// objects returns the objects of a predicate for a subject, or for any.
func (a feedAnswer) objects(subject, predicate string) (values []string) {
	for _, q := range a.quads {
		if q.Predicate.Value() == predicate && (subject == "" || q.Subject.Value() == subject) {
			values = append(values, q.Object.Value())
		}
	}
	return values
}

func TestTheFeedIsAnEventStreamInPages(t *testing.T) {
	w := serveWatched(t, 2100)
	root := w.base + feed.Path
	for _, path := range []string{"update", "-/void"} {
		if views := w.get(w.base+path).objects("", feed.View); !slices.Equal(views, []string{root}) {
			t.Errorf("%s names %v", path, views)
		}
	}
	w.change("UPDATE notes SET text = 'changed' WHERE id = 1; DELETE FROM notes WHERE id = 10")
	var sizes []int
	var texts []string
	for url, earliest := root, ""; url != ""; {
		page := w.get(url)
		sizes, texts = append(sizes, len(page.objects(root+"#stream", feed.Member))), append(texts, page.objects("", w.base+"vocabulary/text")...)
		first, _ := time.Parse(time.RFC3339, page.objects("", updates.UpdatedAt)[0])
		if bound, _ := time.Parse(time.RFC3339, earliest); first.Before(bound) {
			t.Errorf("%s starts before %s", url, earliest)
		}
		relations := page.objects(url, feed.TREE+"relation")
		if closed := page.header.Get("Cache-Control") == "max-age=3600, immutable"; closed != (relations != nil) {
			t.Errorf("%s has %v and %v", url, page.header, relations)
		}
		if url = ""; relations != nil {
			url, earliest = page.objects(relations[0], feed.Node)[0], page.objects(relations[0], feed.TREE+"value")[0]
		}
	}
	if !slices.Equal(sizes, []int{998, 1000, 102}) || len(texts) != 2099 || slices.Contains(texts, "note 1") || slices.Contains(texts, "note 10") {
		t.Errorf("got pages of %v, and %d texts", sizes, len(texts))
	}
	for query, status := range map[string]int{
		"page=1000-other": http.StatusGone, "page=7": http.StatusGone, "since=1-1-1-other": http.StatusGone, "since=x": http.StatusGone,
		"from=2008-01-01T00:00:00Z": http.StatusGone, "t-output=turtle": http.StatusNotAcceptable,
	} {
		if got := w.get(root + "?" + query).status; got != status {
			t.Errorf("%s: got %d", query, got)
		}
	}
}

func TestTheStreamSinceAPositionHasOnlyWhatACopyNeeds(t *testing.T) {
	w := serveWatched(t, 1)
	var predicates []string
	for _, q := range w.get(w.base + feed.Path + "?since=").quads {
		predicates = append(predicates, q.Predicate.Value())
	}
	if want := []string{feed.Position, w.base + "vocabulary/text", feed.Position}; !slices.Equal(predicates, want) {
		t.Errorf("got %v", predicates)
	}
}

func TestAMemberIsInTheTreeAndHasItsGraphInEachSyntax(t *testing.T) {
	w := serveWatched(t, 1)
	for _, format := range []string{"trig", "nquads", "jsonld"} {
		url := w.base + feed.Path + "?t-output=" + format
		page := w.get(url)
		member := page.objects("", feed.Member)[0]
		described := rdf.Quad{Subject: rdf.IRI(w.base + "note/1"), Predicate: rdf.IRI(w.base + "vocabulary/text"), Object: rdf.Text("note 1"), Graph: rdf.IRI(member)}
		if !slices.Contains(page.quads, described) || !slices.Equal(page.objects("", feed.View), []string{url}) {
			t.Errorf("%s:\n%s", format, rdftest.Format(page.quads))
		}
		if got := w.get(member).objects(member, updates.UpdatedResource); !strings.HasSuffix(member, "#note1-1") || !slices.Equal(got, []string{w.base + "note/1"}) {
			t.Errorf("%s is about %v", member, got)
		}
	}
}

// ldesClient returns npm's ldes-client, from the PATH or from a folder on NODE_PATH.
func ldesClient(t *testing.T) string {
	for _, modules := range filepath.SplitList(os.Getenv("NODE_PATH")) {
		if program, err := exec.LookPath(filepath.Join(modules, ".bin", "ldes-client")); err == nil {
			return program
		}
	}
	return rdftest.Program(t, "ldes-client")
}

func TestTheLDESClientReplicatesAndFollowsTheFeed(t *testing.T) {
	const notes = journal.PageSize + 5
	program, w := ldesClient(t), serveWatched(t, notes)
	elsewhere := webtest.New()
	defer elsewhere.Close()
	client := exec.Command(program, "--follow", "--poll-interval", "100", w.base+feed.Path)
	client.Dir, client.Env = t.TempDir(), append(os.Environ(), elsewhere.Env()...)
	out, err := client.StdoutPipe()
	w.check(err)
	client.Stderr = client.Stdout
	w.check(client.Start())
	giveUp := time.AfterFunc(2*time.Minute, func() { _ = client.Process.Kill() })
	defer func() {
		giveUp.Stop()
		_ = client.Process.Kill()
		_ = client.Wait()
	}()
	lines := bufio.NewScanner(out)
	await := func(wanted ...string) {
		t.Helper()
		var last string
		for len(wanted) > 0 {
			if !lines.Scan() {
				t.Fatalf("%d are missing, such as %s; the client last said %s", len(wanted), wanted[0], last)
			}
			last = lines.Text()
			wanted = slices.DeleteFunc(wanted, func(text string) bool { return strings.Contains(last, text) })
		}
	}
	var all []string
	for n := range notes {
		all = append(all, fmt.Sprintf(`"note %d"`, n+1))
	}
	await(all...)
	w.change("UPDATE notes SET text = 'changed' WHERE id = 1; DELETE FROM notes WHERE id = 2")
	await(`"changed"`, updates.Deletion)
}
