package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/triplify/triplify/bench/internal/blog"
	"github.com/triplify/triplify/bench/internal/figure"
	"github.com/triplify/triplify/crawler/fetch"
	"github.com/triplify/triplify/internal/dbtest"
	"github.com/triplify/triplify/mirror"
	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/rdf/turtle"
)

// sync times the command, with a publisher as its proxy.
func (s *site) sync(proxy, state string, args ...string) time.Duration {
	cmd := exec.Command(s.Binary, append([]string{"sync", base, "--state", state}, args...)...)
	cmd.Env = append(os.Environ(), "HTTP_PROXY="+proxy, "HTTPS_PROXY="+proxy, "NO_PROXY=", "no_proxy=")
	start := time.Now()
	if said, err := cmd.CombinedOutput(); err != nil {
		s.Fatalf("sync: %v: %s", err, said)
	}
	return time.Since(start)
}

// copying times a first copy to a file.
func (s *site) copying(p *publisher, args ...string) blog.Timer {
	return func() time.Duration { return s.sync(p.url, s.fresh("copy"), append(args, "-o", s.fresh("copy.nq"))...) }
}

// open returns a Mirror that has a publisher as its proxy.
func (s *site) open(proxy string, options mirror.Options) *mirror.Mirror {
	options.Fetch.Proxy = func(*url.URL) (*url.URL, error) { return url.Parse(proxy) }
	m, err := mirror.Open(context.Background(), options)
	s.Check(err)
	return m
}

func (s *site) firstCopy() {
	p := s.serve()
	defer p.stop()
	what := "The first copy to a file, " + resources(s.Bench)
	s.Compare(figure.Measure{What: what, Floor: dumpToFile, Goal: "≤ 5x"}, s.copying(p), s.dumpToFile)
	if s.DB.Kind != dbtest.SQLite { // a copy reads only the journal
		return
	}
	first := s.sync(p.url, s.fresh("copy"))
	s.Add(figure.Measure{What: "`sync --full` that finds nothing (SQLite)", Floor: "The first copy", Goal: "≤ 3x"},
		figure.Ratio(s.sync(p.url, filepath.Join(s.dir, "copy"), "--full"), first))
	s.Compare(figure.Measure{What: what + ", by the Go API (SQLite)", Floor: dumpToFile, Goal: "≤ 5x"},
		func() time.Duration { return s.copyByAPI(p) }, s.dumpToFile)
}

func (s *site) copyByAPI(p *publisher) time.Duration {
	state, name, start := s.fresh("copy"), s.fresh("copy.nq"), time.Now()
	m := s.open(p.url, mirror.Options{State: state})
	s.Check(m.Sync(context.Background(), mirror.Endpoint{URL: base}))
	file, err := os.Create(name)
	s.Check(err)
	w := turtle.NewNQuadsWriter(file, rdf.WriteOptions{})
	s.Check(errors.Join(m.Statements(context.Background(), w.Write), w.Close(), file.Sync(), file.Close(), m.Close()))
	return time.Since(start)
}

// changes follows 10,000 scattered changes that only a scan finds, then none, and then 10,000 that the
// update query gives one second.
func (s *site) changes() {
	const changes = 10_000
	state, p := s.fresh("copy"), s.serve()
	s.sync(p.url, state, "--delay=0")
	p.stop()

	s.DB.Run(s, fmt.Sprintf("UPDATE posts SET title = 'Changed' WHERE id %% %d = 0", s.Posts/changes))
	p = s.serve()
	defer p.stop()
	size := resources(s.Bench)
	s.Add(figure.Measure{What: "A scan that finds 10,000 scattered changes, " + size, Floor: discardedDump}, figure.Ratio(p.scan, s.dump()))
	s.Add(figure.Measure{What: "Requests of `sync` for those changes", Goal: "≤ 20"}, s.requests(p, state))
	s.Add(figure.Measure{What: "Requests of `sync` when nothing is new", Goal: "≤ 3"}, s.requests(p, state))

	var updated int64
	m := s.open(p.url, mirror.Options{State: state, Fetch: fetch.Options{Delay: fetch.None}, Report: func(r mirror.Result) { updated += r.Updated }})
	defer m.Close()
	poll := func() time.Duration {
		start := time.Now()
		s.Check(m.Sync(context.Background(), mirror.Endpoint{URL: base}))
		return time.Since(start)
	}
	s.Add(figure.Measure{What: "A poll when nothing is new, by the Go API"}, milliseconds(s.Best(poll)[0]))

	s.DB.Run(s, fmt.Sprintf("UPDATE posts SET title = 'Again', modified = '%s' WHERE id %% %d = 1", time.Now().UTC().Format(time.DateTime), s.Posts/changes))
	start := time.Now()
	for poll(); updated < changes; poll() {
		if time.Sleep(20 * time.Millisecond); time.Since(start) > 20*time.Second {
			s.Fatalf("%d of %d updates have arrived", updated, changes)
		}
	}
	s.Add(figure.Measure{What: "10,000 updates in one second, from the commit to the copy, with no scan"}, milliseconds(time.Since(start)))
}

// requests counts those of a sync.
func (s *site) requests(p *publisher, state string) string {
	target, err := url.Parse(p.url)
	s.Check(err)
	var requests atomic.Int64
	counter := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		httputil.NewSingleHostReverseProxy(target).ServeHTTP(w, r)
	}))
	defer counter.Close()
	s.sync(counter.URL, state, "--delay=0")
	return strconv.FormatInt(requests.Load(), 10)
}

func milliseconds(d time.Duration) string {
	return fmt.Sprintf("%d ms", d.Round(time.Millisecond).Milliseconds())
}
