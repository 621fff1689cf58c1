package mirror

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/triplify/triplify/internal/dbtest"
	"github.com/triplify/triplify/internal/rdftest"
	"github.com/triplify/triplify/updates/journal"
)

// write returns the SQL that puts a post in the place of any with its id.
func write(id int, title string, at time.Time) string {
	return fmt.Sprintf("DELETE FROM posts WHERE id = %d; INSERT INTO posts VALUES (%[1]d, '%s', 1, %d)", id, title, at.Unix())
}

func (s *site) addPosts(n int, at time.Time) {
	s.run(fmt.Sprintf("INSERT INTO posts SELECT n + 100, 'many', 1, %d FROM %s", at.Unix(), s.db.Numbers(n)))
}

func TestALateCommitArrives(t *testing.T) {
	eachLog(t, func(t *testing.T, s *site) {
		early := fmt.Sprintf("INSERT INTO posts VALUES (4, 'A', 1, %d)", time.Now().Add(-90*time.Minute).Unix())
		commit := func() { s.run(early) } // SQLite has one writer at a time
		if s.db.Kind != dbtest.SQLite {
			tx, err := s.db.Begin()
			s.check(err)
			_, err = tx.Exec(early)
			s.check(err)
			commit = func() { s.check(tx.Commit()) }
		}
		s.run(fmt.Sprintf("INSERT INTO posts VALUES (5, 'B', 1, %d)", time.Now().Add(-time.Second).Unix()))
		s.wantExact()
		commit()
		if s.wantExact(); s.last.Updated != 1 {
			t.Errorf("got %+v", s.last)
		}
	})
}

func TestASecondWriteInOneSecondArrives(t *testing.T) {
	eachLog(t, func(_ *testing.T, s *site) {
		at := time.Now().Add(-time.Second)
		for _, title := range []string{"first", "second", "second", "first"} {
			s.run(write(1, title, at))
			s.wantExact()
		}
	})
}

// cutOff makes a site break off its large answers after a share of their bytes.
func (s *site) cutOff(share float64) {
	s.web.Handle(origin, func(w http.ResponseWriter, r *http.Request) {
		r.Header.Del("Accept-Encoding")
		whole := httptest.NewRecorder()
		s.handler.ServeHTTP(whole, r)
		w.Header().Set("Content-Type", whole.Header().Get("Content-Type"))
		w.WriteHeader(whole.Code)
		if whole.Body.Len() < 30<<10 {
			_, _ = whole.Body.WriteTo(w)
			return
		}
		_, _ = w.Write(whole.Body.Next(int(share * float64(whole.Body.Len()))))
		_ = http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	})
}

func TestAReaderResumesAmongRowsThatShareATime(t *testing.T) {
	rows := int64(10_000)
	if build, _ := debug.ReadBuildInfo(); slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		rows = 2200 // SQLite is twenty times slower there
	}
	for _, watched := range []bool{true, false} {
		s := newSite(t, dbtest.New(t, dbtest.SQLite), watched, logged)
		s.wantExact()
		s.addPosts(int(rows), time.Now().Add(-time.Minute))
		s.scan()
		s.cutOff(0.52)
		if err := s.try(); err == nil || s.last.Updated < rows/2 || s.last.Updated > rows*53/100 {
			t.Fatalf("got %+v", s.last)
		}
		before := s.last.Updated
		s.web.Handle(origin, s.handler.ServeHTTP)
		if asked := s.sync(); s.last.Updated != rows-before || len(asked) > 3 || strings.HasSuffix(asked[0], "since=") {
			t.Errorf("asked for %v, and got %+v", asked, s.last)
		}
		if diff := rdftest.Diff(s.copy(), s.dump()); diff != "" {
			t.Errorf("%.1000s", diff)
		}
	}
}

func TestARowFromTheFutureHidesNothing(t *testing.T) {
	eachLog(t, func(_ *testing.T, s *site) {
		s.run(write(4, "future", time.Now().AddDate(3, 0, 0)))
		s.wantExact()
		s.run(write(1, "now", time.Now()))
		s.wantExact()
		s.options.State = dbtest.State(s.t) // nor from a first copy
		s.wantExact()
		s.run(write(2, "now", time.Now()))
		s.wantExact()
	})
}

func TestClocksMayDifferAndStepBack(t *testing.T) {
	for _, skew := range []time.Duration{-24 * time.Hour, 24 * time.Hour} {
		eachLog(t, func(_ *testing.T, s *site) {
			for _, step := range []time.Duration{0, -time.Hour, -time.Hour + time.Minute} {
				s.ahead = skew + step
				now := time.Now().Add(s.ahead)
				s.web.Handle(origin, func(w http.ResponseWriter, r *http.Request) {
					w.Header().Set("Date", now.UTC().Format(http.TimeFormat))
					s.handler.ServeHTTP(w, r)
				})
				s.run(write(10-int(step.Minutes()), "new", now))
				s.wantExact()
			}
		})
	}
}

func TestWithdrawalsAndDeletionsLeaveTheMirror(t *testing.T) {
	eachLog(t, func(t *testing.T, s *site) {
		s.run(fmt.Sprintf("UPDATE posts SET published = 0, changed = %d WHERE id = 1", time.Now().Unix()))
		if s.wantExact(); s.last.Deleted != 1 {
			t.Errorf("got %+v", s.last)
		}
		// An update query cannot see a row that is gone.
		s.run("DELETE FROM posts WHERE id = 2")
		s.options.Full = s.folder == ""
		if s.wantExact(); s.last.Deleted != 1 || s.last.Updated != 0 || s.last.Documents != 1 {
			t.Errorf("got %+v", s.last)
		}
	})
}

func TestJoinedRowsAndChangesThatAreUndone(t *testing.T) {
	eachWatched(t, func(t *testing.T, s *site) {
		for _, c := range []struct {
			sql     string
			updated int64
		}{
			{"INSERT INTO tags VALUES (2, 'b')", 1},
			{"INSERT INTO tags VALUES (2, 'b'), (3, 'of the draft')", 0},
			{"UPDATE tags SET post = 3 - post WHERE post < 3", 2},
			{"UPDATE posts SET title = 'other' WHERE id = 1; UPDATE posts SET title = 'one' WHERE id = 1", 0},
		} {
			s.run(c.sql)
			if s.wantExact(); s.last.Updated != c.updated {
				t.Errorf("%s: got %+v", c.sql, s.last)
			}
		}
	})
}

func TestAChangedMappingOrBaseIsAnnounced(t *testing.T) {
	eachWatched(t, func(t *testing.T, s *site) {
		s.load(base, strings.Replace(classes, "dc:subject", "dc:coverage", 1))
		if s.wantExact(); s.last.Updated != 1 {
			t.Errorf("got %+v", s.last)
		}
		const moved = "https://moved.test/lod/"
		s.load(moved, classes)
		s.scan()
		s.wantFailure("may only change what is below " + base)
		s.check(s.try(Endpoint{URL: base, Base: moved}))
		rdftest.Equal(t, s.copy(), s.dump())
	})
}

func TestALostOrRestoredJournalIsNoticed(t *testing.T) {
	eachWatched(t, func(_ *testing.T, s *site) {
		backup := s.backUp()
		s.load(base, classes)
		s.run(write(4, "only in the lost part", time.Now()))
		s.wantExact()

		// The number that post 4 had now goes to another.
		s.run("DELETE FROM posts WHERE id = 4; " + write(5, "new", time.Now()))
		for _, s.folder = range []string{backup, s.t.TempDir()} {
			s.load(base, classes)
			s.wantExact()
			s.wantNotice("taking a fresh copy")
			s.run("DELETE FROM posts WHERE id = 5")
		}
	})
}

func TestAMirrorThatWasAwayTooLongStartsAgain(t *testing.T) {
	eachWatched(t, func(t *testing.T, s *site) {
		for id, away := range map[int]time.Duration{1: journal.Retention - time.Hour, 2: journal.Retention + time.Hour} {
			s.run(fmt.Sprint("DELETE FROM posts WHERE id = ", id))
			s.scan()
			s.ahead += away
			s.check(s.watcher.Expire(t.Context()))
			if s.wantExact(); (s.notices != "") != (away > journal.Retention) {
				t.Errorf("after %v: %q", away, s.notices)
			}
		}
		// One that is current stays so, however old the last change is.
		s.ahead += 2 * journal.Retention
		s.check(s.watcher.Expire(t.Context()))
		if s.wantExact(); s.notices != "" {
			t.Error(s.notices)
		}
	})
}

// outages are ways in which an endpoint answers for everything, and what a run then says.
var outages = map[string]http.HandlerFunc{
	"404 Not Found":     http.NotFound,
	"401 Unauthorized":  func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) },
	"names no resource": func(http.ResponseWriter, *http.Request) {},
	"for logging in": func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/login" {
			http.Redirect(w, r, "/login", http.StatusFound)
		}
		_, _ = fmt.Fprint(w, "<!DOCTYPE html><title>Log in</title><form></form>")
	},
}

func TestAnOutageDeletesNothing(t *testing.T) {
	for _, c := range []struct {
		method Method
		config string
	}{{Journal, classes}, {Feed, logged}, {Compare, classes}} {
		s := newSite(t, dbtest.New(t, dbtest.SQLite), c.method == Journal, c.config)
		if s.wantExact(); s.last.Method != c.method {
			t.Fatalf("got %+v", s.last)
		}
		for reason, outage := range outages {
			s.web.Handle(origin, outage)
			if reason == "names no resource" && c.method == Journal {
				reason = "before it gave a position"
			}
			s.wantFailure(reason)
		}
		s.web.Handle(origin, s.handler.ServeHTTP)
		if asked := s.wantExact(); len(asked) != 1 && c.method != Compare {
			t.Errorf("the position was lost: %v", asked)
		}
	}
}

func TestAMassDeletionNeedsConsent(t *testing.T) {
	dbtest.OnEachState(t, func(t *testing.T) {
		for _, watched := range []bool{true, false} {
			s := newSite(t, dbtest.New(t, dbtest.SQLite), watched, classes)
			s.addPosts(199, time.Now())
			s.wantExact()
			s.run("UPDATE posts SET published = 0 WHERE id > 197")
			s.scan()
			s.wantFailure("102 of 202 documents would be deleted")
			if err := s.try(); !errors.Is(err, ErrMassDeletion) {
				t.Fatalf("a second run gave %v", err)
			}
			s.run("UPDATE posts SET published = 1 WHERE id = 198")
			s.wantExact() // of exactly half
			s.run("DELETE FROM posts")
			s.scan()
			s.wantFailure("100 of 101")
			s.options.AllowMassDeletion = true
			s.wantExact()
		}
	})
}

// The deletions that were refused come from what the publisher said then, and no log takes them back.
func TestARefusedDeletionEndsWhenThePublisherRecovers(t *testing.T) {
	s := newSite(t, dbtest.New(t, dbtest.SQLite), false, logged)
	s.addPosts(199, time.Now().AddDate(-1, 0, 0))
	s.run(write(1, "recent", time.Now().Add(-time.Minute)))
	s.wantExact()
	s.run("UPDATE posts SET published = 0 WHERE id > 100")
	s.options.Full = true
	s.wantFailure("199 of 202")
	s.run("UPDATE posts SET published = 1 WHERE id > 100")
	s.options.Full, s.options.AllowMassDeletion = false, true
	s.wantExact()
}

func TestARestoredJournalIsNoticedAfterAnAnswerThatBrokeOff(t *testing.T) {
	s := newSite(t, dbtest.New(t, dbtest.SQLite), true, classes)
	s.wantExact()
	backup := s.backUp()
	s.load(base, classes)
	s.addPosts(900, time.Now())
	s.scan()
	if s.cutOff(0.1); s.try() == nil || s.last.Updated == 0 {
		t.Fatalf("got %+v", s.last)
	}
	s.run("DELETE FROM posts WHERE id > 100")
	s.folder = backup
	s.load(base, classes)
	s.wantExact()
}

func TestATTLDelaysNoChange(t *testing.T) {
	for _, c := range []struct {
		watched bool
		config  string
	}{{true, classes}, {false, logged}, {false, classes}} {
		s := newSite(t, dbtest.New(t, dbtest.SQLite), c.watched, c.config+"TTL: 86400")
		for _, title := range []string{"a", "b", "c"} {
			s.wantExact()
			s.wantExact()
			s.run(write(1, title, time.Now()))
		}
	}
}
