package publish

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/triplify/triplify/internal/dbtest"
)

// slow is a class whose look-ups take minutes.
func slow(db *dbtest.DB) string {
	return "  slow: SELECT id, " + db.Pick(
		"(WITH RECURSIVE c(n) AS (SELECT id UNION ALL SELECT n + 1 FROM c) SELECT max(n) FROM c)",
		"pg_sleep(200 + id)", "SLEEP(200 + id)") + " AS v FROM posts\n"
}

// sleepers counts the queries of slow that a server is running.
func sleepers(t *testing.T, db *dbtest.DB) int {
	return db.Count(t, db.Pick("SELECT 0",
		"SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()",
		"SELECT count(*) FROM information_schema.processlist WHERE state = 'User sleep' AND db = database()"))
}

func TestClientsThatHangUpCancelTheirQueries(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		db.Run(t, blog)
		s := serve(t, db, blogConfig+slow(db)+"maxConnections: 4\nqueryTimeout: 1h")
		s.get("post/1")
		for range 25 {
			ctx, hangUp := context.WithCancel(t.Context())
			done := make(chan error)
			for range 4 {
				r := s.request(http.MethodGet, "slow/1").WithContext(ctx)
				go func() {
					_, err := s.try(r)
					done <- err
				}()
			}
			eventually(t, "every connection is in use", func() bool {
				return s.handler.mapping.ConnectionsInUse() == 4 && (db.Kind == dbtest.SQLite || sleepers(t, db) == 4)
			})
			hangUp()
			for range 4 {
				<-done
			}
			eventually(t, "the queries have ended", func() bool { return s.handler.mapping.ConnectionsInUse()+sleepers(t, db) == 0 })
		}
		s.want(s.get("post/1"), firstPost)
		if logged := s.logged.String(); logged != "" {
			t.Errorf("the log has %s", logged)
		}
	})
}

func TestSlowQueriesTimeOut(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		db.Run(t, blog)
		s := serve(t, db, blogConfig+slow(db)+"queryTimeout: 200ms")
		eventually(t, "the queries are checked", func() bool { return s.handler.mapping.Ready(t.Context()) == nil })
		s.do(http.StatusGatewayTimeout, http.MethodGet, "slow/1")
		s.do(http.StatusGatewayTimeout, http.MethodGet, "slow")
		eventually(t, "the queries have ended", func() bool { return sleepers(t, db) == 0 })
	})
}

func TestRowsThatGiveNoStatementsAreProgress(t *testing.T) {
	db := dbtest.New(t, dbtest.Postgres)
	s := serve(t, db, `
queryTimeout: 1s
queries:
  t:
    - SELECT 0
    - SELECT n, repeat('x', 1000) AS v, CASE WHEN n % 300 = 0 THEN pg_sleep(0.1)::text END AS pause FROM generate_series(1, 4500) n`)
	s.want(s.get("-/dump.nt"), "<t/0> a vocabulary:t .")
}

func TestErrorsTellTheLogAndNotTheClient(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		db.Run(t, blog)
		s := serve(t, db, blogConfig)
		s.get("post/1")
		db.Run(t, "DROP TABLE posts")
		for _, path := range []string{"post/1", "post", "update", "-/dump.nt"} {
			if got := s.do(http.StatusInternalServerError, http.MethodGet, path); strings.Contains(got.body, "posts") {
				t.Errorf("%s: the client is told %q", path, got.body)
			}
		}
		if logged := s.logged.String(); strings.Count(logged, "posts") < 4 || strings.Contains(logged, dbtest.Password) {
			t.Errorf("the log has %s", logged)
		}
	})
}

// stall asks for a path and reads nothing.
func (s *site) stall(path, protocol string) net.Conn {
	s.t.Helper()
	conn, err := net.Dial("tcp", s.server.Listener.Addr().String())
	if err == nil {
		s.t.Cleanup(func() { _ = conn.Close() })
		_, err = fmt.Fprintf(conn, "GET /lod/%s %s\r\nHost: x.test\r\n\r\n", path, protocol)
	}
	if err != nil {
		s.t.Fatal(err)
	}
	return conn
}

func TestSlowReadersDoNotStarveOthers(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		db.Run(t, blog)
		s := serve(t, db, blogConfig+large(db, 100_000)+"maxConnections: 8")
		var readers []net.Conn
		for range 50 {
			readers = append(readers, s.stall("-/dump.nt", "HTTP/1.1"))
		}
		eventually(t, "only the streams hold connections", func() bool {
			return len(s.handler.admission.streams) == 2 && len(s.handler.admission.work) == 2 && s.handler.mapping.ConnectionsInUse() == 2
		})
		s.want(s.get("post/1"), firstPost)
		s.want(s.get("post"), firstPost+secondPost)
		s.want(s.get("update"), years+feedLink)
		for _, conn := range readers {
			_ = conn.Close()
		}
		eventually(t, "the streams have ended", func() bool { return s.handler.mapping.ConnectionsInUse() == 0 })
	})
}

func TestASlowReaderDoesNotLockASQLiteFile(t *testing.T) {
	s, db := serveBlog(t, large(new(dbtest.DB), 30_000))
	db.Run(t, "PRAGMA journal_mode = delete")
	response, err := http.ReadResponse(bufio.NewReader(s.stall("-/dump.nt", "HTTP/1.1")), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	eventually(t, "the query has ended", func() bool { return s.handler.mapping.ConnectionsInUse() == 0 })
	db.Run(t, "DELETE FROM posts")
	body, err := io.ReadAll(response.Body)
	if lines := strings.Count(string(body), "\n"); err != nil || lines != 60_005 {
		t.Errorf("got %d lines, %v", lines, err)
	}
}

func TestALargeAnswerWaitsForAStream(t *testing.T) {
	s, _ := serveBlog(t, large(new(dbtest.DB), 2000)+"maxConnections: 4")
	want := s.get("large").body
	replies := make(chan reply)
	for range 6 {
		r := s.request(http.MethodGet, "large")
		go func() {
			got, _ := s.try(r)
			replies <- got
		}()
	}
	for range 6 {
		if got := <-replies; got.body != want {
			t.Errorf("got status %d and %d bytes, want %d", got.status, len(got.body), len(want))
		}
	}
}

func TestAClientThatLeavesACompressedStreamIsNotLogged(t *testing.T) {
	s, _ := serveBlog(t, large(new(dbtest.DB), 100_000))
	ended := make(chan struct{})
	ctx, leave := context.WithCancel(t.Context()) // so that the server learns of it before a write fails
	defer leave()
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer close(ended)
		s.handler.ServeHTTP(w, r.WithContext(ctx))
	}))
	server.Config.ErrorLog = log.New(&s.logged, "", 0)
	server.Start()
	defer server.Close()
	response, err := server.Client().Get(server.URL + s.handler.mount + "-/dump.nt")
	if err != nil || !response.Uncompressed {
		t.Fatalf("got %v, %v", response, err)
	}
	defer response.Body.Close()
	leave()
	if _, err := io.Copy(io.Discard, response.Body); err == nil {
		t.Error("the stream ended well")
	}
	<-ended
	if logged := s.logged.String(); logged != "" {
		t.Errorf("the log has %q", logged)
	}
}

func TestADatabaseThatDiesAndComesBack(t *testing.T) {
	for _, kind := range []dbtest.Kind{dbtest.Postgres, dbtest.MySQL} {
		t.Run(string(kind), func(t *testing.T) {
			server := dbtest.NewServer(t, kind)
			db := server.NewDB(t)
			db.Run(t, blog)
			config := blogConfig + large(db, 100_000)
			s := serve(t, db, config)
			idle := serve(t, db, config)
			idle.get("post/1")

			streams := map[string]io.Reader{}
			for _, protocol := range []string{"HTTP/1.1", "HTTP/1.0"} {
				response, err := http.ReadResponse(bufio.NewReader(s.stall("-/dump.ttl", protocol)), nil)
				if err != nil || response.StatusCode != http.StatusOK {
					t.Fatalf("got %v, %v", response, err)
				}
				defer response.Body.Close()
				streams[protocol] = response.Body
			}
			server.Crash()
			for protocol, body := range streams {
				if n, err := io.Copy(io.Discard, body); err == nil {
					t.Errorf("%s: the stream ended well after %d bytes", protocol, n)
				}
			}

			late := serve(t, db, config)
			for _, each := range []*site{s, late} {
				each.do(http.StatusServiceUnavailable, http.MethodGet, "-/health")
				s.wantHeader(each.do(http.StatusServiceUnavailable, http.MethodGet, "post/1"), "Retry-After", "5")
				if logged := each.logged.String(); logged == "" || strings.Contains(logged, dbtest.Password) {
					t.Errorf("the log has %q", logged)
				}
			}
			server.Start(t)
			for _, each := range []*site{s, late, idle} {
				each.want(each.get("post/1"), firstPost)
				each.get("-/health")
			}
		})
	}
}
