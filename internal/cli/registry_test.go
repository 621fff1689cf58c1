package cli

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/triplify/triplify/internal/dbtest"
	"github.com/triplify/triplify/internal/triplifytest"
	"github.com/triplify/triplify/internal/webtest"
)

// confine sends what the test's processes ask of any host but loopback to a made-up Web.
func confine(t *testing.T) *webtest.Web {
	web := webtest.New()
	t.Cleanup(web.Close)
	for _, variable := range append(web.Env(), "GORACE=atexit_sleep_ms=0") {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	return web
}

func wantRun(t *testing.T, status int, says string, args ...string) {
	t.Helper()
	cmd := exec.Command("triplify", args...)
	if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != status || !strings.Contains(string(out), says) {
		t.Fatalf("%v: %v, want %d and %q:\n%s", args, cmd.ProcessState, status, says, out)
	}
}

func awaitFile(t *testing.T, path, text string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		if got, _ := os.ReadFile(path); strings.Contains(string(got), text) {
			return
		} else if time.Now().After(deadline) {
			t.Fatalf("%s lacks %s:\n%s", path, text, got)
		}
	}
}

func TestARegistryWithThreePublishers(t *testing.T) {
	confine(t)
	state, copied := dbtest.NewState(t, dbtest.Postgres), filepath.Join(t.TempDir(), "all.nq")
	flags := []string{"registry", "--state", state, "--allow-private", "--interval", "200ms", "--delay", "0"}
	hub := startServer(t, flags...)
	list := hub.url + "?t-output=html"
	register := "register: " + hub.url + "\n"

	db := dbtest.New(t, dbtest.SQLite)
	db.Run(t, "CREATE TABLE books (id INTEGER, title TEXT, changed TEXT); INSERT INTO books VALUES (1, 'Emma', '2020-01-02 03:04:05')")
	library := startReloadable(t, db, register+`metadata: {dc:title: Library}
queries:
  book: SELECT id, title FROM books
  update: SELECT changed, id AS "update:updatedResource->book" FROM books`)
	library.await("msg=registered")

	blog := &triplifytest.Blog{Title: "Old blog"}
	original := httptest.NewServer(blog)
	defer original.Close()
	blog.Base = original.URL + "/triplify/"
	blog.Post("First post", time.Date(2008, 1, 1, 17, 58, 6, 0, time.UTC))
	response, err := http.Get(hub.url + "register/?url=" + url.QueryEscape(blog.Base) + "&type=" + url.QueryEscape("http://blog.test/v/"))
	if err != nil || response.Body.Close() != nil || response.StatusCode != http.StatusCreated {
		t.Fatal(response, err)
	}

	sync := []string{"sync", "--registry", hub.url, "--state", t.TempDir(), "--delay", "0", "-o", copied}
	wantRun(t, 1, "not public", sync...)
	sync = append(sync, "--allow-private")
	wantRun(t, 2, "is not a size", append(sync, "--registry-max-size", "much")...)
	wantRun(t, 1, "past its quota", append(sync, "--registry-max-size", "100B")...)
	wantRun(t, 0, blog.Base+": 2 updated", sync...)
	wantRun(t, 1, "past its quota", append(sync, "--quiet", "--full", "--registry-max-size", "100B")...)
	if said, err := exec.Command("triplify", append(sync, "--quiet")...).CombinedOutput(); err != nil || len(said) > 0 {
		t.Errorf("a quiet run: %v: %s", err, said)
	}
	follower := exec.Command("triplify", append(sync, "--follow", "--interval", "200ms")...)
	if err := follower.Start(); err != nil {
		t.Fatal(err)
	}
	defer kill(follower)

	startReloadable(t, dbtest.New(t, dbtest.SQLite), register+"watch: 1h\nstate: state\nmetadata: {dc:title: Museum}\nqueries: {item: \"SELECT 1, 'Vase' AS name\"}")
	for _, text := range []string{">Museum<", "2020-01-02T03:04:05Z", "2008-01-01T17:58:06Z"} {
		awaitText(t, list, text)
	}
	for _, text := range []string{"Emma", "First post", "Vase"} {
		awaitFile(t, copied, text)
	}

	// The own log counts in seconds, so the change is made in one that holds no other.
	now := time.Now().UTC().Truncate(time.Second).Add(time.Second)
	time.Sleep(time.Until(now))
	blog.Post("Second post", now)
	awaitText(t, list+"&q=blog", now.Format(time.RFC3339))
	wantAt(t, hub.url+"update/feed?t-output=nquads&from="+now.Format(time.RFC3339), "updatedResource> <"+hub.url+"endpoint/2>")
	wantAt(t, hub.url+"update?t-output=html", ">Old blog<")
	awaitFile(t, copied, "Second post")

	wantRun(t, 1, "another run is using it", append(flags, "--listen", "127.0.0.1:0")...)
	wantRun(t, 0, "removed "+library.url, "registry", "block", library.url, "--state", state)
	wantAt(t, hub.url+"update?t-output=html", "Removed")
	kill(hub.Cmd)
	db.Run(t, "UPDATE books SET title = 'Persuasion', changed = datetime()")
	awaitFile(t, copied, "Persuasion") // the last list stands
	blog.Post("Third post", now.Add(time.Second))

	hub = startServer(t, flags...)
	awaitText(t, hub.url+"?t-output=html&q=blog", now.Add(time.Second).Format(time.RFC3339))
	wantAt(t, hub.url+"?t-output=html", "2 endpoints", ">Museum<")
	wantRun(t, 0, "blocked", "registry", "list", "--state", state)
	wantRun(t, 0, "", "registry", "unblock", library.url, "--state", state)
	wantRun(t, 0, "", "registry", "remove", blog.Base, "--state", state)
	wantRun(t, 1, "is not listed", "registry", "remove", blog.Base, "--state", state)
	wantRun(t, 1, "there is no state", "registry", "list", "--state", filepath.Join(t.TempDir(), "typo"))
	wantAt(t, hub.url+"?t-output=html", "1 endpoint<")
}

func TestRegisterIsSentOnceAndFollowsAReload(t *testing.T) {
	web := confine(t)
	var tries atomic.Int32
	web.Handle("http://one.test", func(w http.ResponseWriter, _ *http.Request) {
		if tries.Add(1) == 1 {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	})
	web.Handle("http://two.test", func(http.ResponseWriter, *http.Request) {})
	const rest = "\nbase: http://a.test/\nqueries: {t: SELECT 1}"
	server := startReloadable(t, dbtest.New(t, dbtest.SQLite), "register: true"+rest)
	server.reload("register: http://me:secret@one.test"+rest, `msg=registered registry=http://me:xxxxx@one.test`)
	server.reload("register: http://me:secret@one.test\nTTL: 5"+rest, "msg=reloaded")
	server.reload("register: http://two.test/r/"+rest, "msg=registered")
	const call = "register/?type=http%3A%2F%2Fa.test%2Fvocabulary%2F&url=http%3A%2F%2Fa.test%2F"
	if got, want := strings.Join(web.Asked(), " "), "http://one.test/"+call+" http://one.test/"+call+" http://two.test/r/"+call; got != want {
		t.Errorf("asked %s, want %s", got, want)
	}
}

func TestPingbacksFollowAReloadAndOutlastAKill(t *testing.T) {
	confine(t).Page("http://friend.test/", "text/html", `<a href="http://a.test/t/1">`)
	const off = "base: http://a.test/\nqueries: {t: SELECT 1}\n"
	db := dbtest.New(t, dbtest.SQLite)
	server := startReloadable(t, db, off)
	ping := func(status int) {
		t.Helper()
		response, err := http.PostForm(server.url+"pingback/", url.Values{"source": {"http://friend.test/"}, "target": {"http://a.test/t/1"}})
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		text, _ := io.ReadAll(response.Body)
		if response.StatusCode != status || (response.Header.Get("X-Pingback") == "") != (status == http.StatusMethodNotAllowed) {
			t.Fatalf("%s %v: %s", response.Status, response.Header, text)
		}
	}
	ping(http.StatusMethodNotAllowed)
	server.reload(off+"pingback: true", "pingback stays off")
	server.await("msg=reloaded")
	ping(http.StatusMethodNotAllowed)
	wantRun(t, 0, "advice: pingback stays off", "check", "-c", server.config, "--database", db.URL)
	server.reload(off+"pingback: true\nstate: state", "msg=reloaded")
	ping(http.StatusCreated)

	kill(server.Cmd)
	config := []string{"-c", server.config, "--database", db.URL}
	server.running = startServer(t, append([]string{"serve"}, config...)...)
	ping(http.StatusConflict)
	server.reload(off+"pingback: {enabled: true, write: false}\nstate: state", "msg=reloaded")
	ping(http.StatusForbidden)
	wantAt(t, server.url+"t/1", "<http://friend.test/> <http://rdfs.org/sioc/ns#links_to> <http://a.test/t/1>")
	wantRun(t, 0, "t/1     http://friend.test/", append([]string{"pingback", "list"}, config...)...)
	wantRun(t, 0, "http://friend.test/", append([]string{"pingback", "remove", "friend.test"}, config...)...)
	if text := fetchText(t, server.url+"t/1"); strings.Contains(text, "friend") {
		t.Error(text)
	}
}
