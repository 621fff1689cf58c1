package cli

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/triplify/triplify/internal/dbtest"
)

// reloadable is a server whose configuration a test rewrites.
type reloadable struct {
	*running
	config string
}

func startReloadable(t *testing.T, db *dbtest.DB, config string, args ...string) *reloadable {
	t.Helper()
	r := &reloadable{config: filepath.Join(t.TempDir(), "triplify.yaml")}
	if err := os.WriteFile(r.config, []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	r.running = startServer(t, append([]string{"serve", "-c", r.config, "--database", db.URL}, args...)...)
	return r
}

// reload sends SIGHUP, and waits for a line of the log.
func (r *reloadable) reload(config, outcome string) {
	r.t.Helper()
	if err := os.WriteFile(r.config, []byte(config), 0o600); err != nil {
		r.t.Fatal(err)
	}
	if err := r.Process.Signal(syscall.SIGHUP); err != nil {
		r.t.Fatal(err)
	}
	r.await(outcome)
}

func wantAt(t *testing.T, url string, parts ...string) {
	t.Helper()
	text := fetchText(t, url)
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %s:\n%s", url, part, text)
		}
	}
}

// awaitText waits until the answer at a URL has some text.
func awaitText(t *testing.T, url, text string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !strings.Contains(fetchText(t, url), text); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%s lacks %s:\n%s", url, text, fetchText(t, url))
		}
	}
}

func TestTheJournalFollowsAReload(t *testing.T) {
	const watched = "watch: 1h\nstate: state\nqueries:\n  t: SELECT 1, 'Kept' AS name UNION SELECT "
	server := startReloadable(t, dbtest.New(t, dbtest.SQLite), watched+"2, 'Old'")
	log := server.url + "update?t-output=html"
	awaitText(t, log, ">Old<")
	server.reload(watched+"3, 'New'", "msg=reloaded")
	awaitText(t, log, `Removed</span><b><span title="`+server.url+`t/2">`)
	wantAt(t, log, ">Kept<", ">New<", "<b>3 changes</b>")
	server.reload("queries: {t: SELECT 1}", "msg=reloaded")
	if text := fetchText(t, server.url+"-/void"); strings.Contains(text, "update") {
		t.Errorf("the log is still there:\n%s", text)
	}
}

func TestABadConfigKeepsTheOldOneServing(t *testing.T) {
	server := startReloadable(t, dbtest.New(t, dbtest.SQLite), "TTL: 600\nqueries: {t: \"SELECT 1, 'old' AS v\"}", "--metrics", "127.0.0.1:0")
	metrics := server.metricsURL()
	for config, fault := range map[string]string{"querys: {}": "querys", "queries: {t: SELECT 1 FROM missing}": "missing"} {
		server.reload(config, "reload failed.*triplify.yaml:1.*"+fault)
		wantAt(t, server.url+"t/1", `"old"`)
		wantAt(t, metrics, "triplify_config_last_reload_successful 0")
	}
	server.reload("queries: {t: \"SELECT 1, 'new' AS v\"}", "msg=reloaded")
	wantAt(t, server.url+"t/1", `"new"`)
	wantAt(t, metrics, "triplify_config_last_reload_successful 1", "triplify_database_connections_max 16")
}

func TestAReloadLetsAnswersFinish(t *testing.T) {
	db := dbtest.New(t, dbtest.SQLite)
	query := "SELECT n, '" + strings.Repeat("x", 2000) + "' AS v FROM " + db.Numbers(5000)
	server := startReloadable(t, db, "queries:\n  t: "+query+"\n  u: "+query)
	request, _ := http.NewRequest(http.MethodGet, server.url+"-/dump.nt", nil)
	request.Header.Set("Accept-Encoding", "identity")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	server.reload("queries: {v: SELECT 1}", "msg=reloaded")
	wantAt(t, server.url+"v/1", "vocabulary/v")
	body, err := io.ReadAll(response.Body)
	if lines := strings.Count(string(body), "\n"); err != nil || lines != 20_000 {
		t.Errorf("got %d lines, %v", lines, err)
	}
}

func TestMetricsAndTheAccessLog(t *testing.T) {
	server := startReloadable(t, dbtest.New(t, dbtest.SQLite), `queries: {t: 'SELECT 1, ''n/a'' AS "v^^xsd:integer"'}`,
		"--metrics", "127.0.0.1:0", "--log-requests", "--log-format", "json")
	metrics := server.metricsURL()
	for _, want := range []struct{ URL, Route, Status string }{
		{"/t/1", "resource", "200"}, {"/t/2", "resource", "404"}, {"/metrics", "listing", "404"}, {"/-/health", "health", "200"},
	} {
		response, err := http.Get(server.url + want.URL[1:])
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		var got struct{ URL, Route, Status string }
		if err := json.Unmarshal([]byte(server.await(`.*"msg":"request".*`)[0]), &got); err != nil || got != want {
			t.Errorf("logged %v, %v, want %v", got, err, want)
		}
	}
	wantAt(t, metrics, `triplify_http_requests_total{route="resource",status="200"} 1`,
		`triplify_http_requests_total{route="resource",status="404"} 1`,
		`triplify_http_request_duration_seconds_count{route="resource"} 2`, "triplify_skipped_values_total 1")
}

func TestVersionAndCompletion(t *testing.T) {
	for args, want := range map[string]string{
		"--version": "triplify version ", "completion bash": "__start_triplify", "__complete serve --log-format j": "json\n",
	} {
		if out, err := exec.Command("triplify", strings.Fields(args)...).Output(); err != nil || !strings.Contains(string(out), want) {
			t.Errorf("%s: got %.200s, %v", args, out, err)
		}
	}
}
