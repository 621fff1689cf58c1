//go:build linux

// Faults runs a publisher, a mirror and a registry under requests and writes, while it kills them,
// crashes their database and fills their disk. See docs/faults.md.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/triplify/triplify/bench/internal/blog"
	"github.com/triplify/triplify/internal/dbtest"
	"github.com/triplify/triplify/internal/webtest"
)

const (
	posts   = 1000
	clients = 4
)

// run is the system under test, and what has been found wrong with it.
type run struct {
	blog.Harness
	interrupted <-chan struct{}

	binary, config, disk        string
	server                      *dbtest.Server
	db                          *dbtest.DB
	publisher, mirror, registry *service

	// phase is odd from the start of a fault until the system has recovered.
	phase    atomic.Int64
	failures []string
}

func main() {
	duration := flag.Duration("duration", 20*time.Minute, "length of the run")
	kind := flag.String("database", string(dbtest.Postgres), "postgres or mysql")
	seed := flag.Uint64("seed", 1, "chooses the order and length of the faults")
	logs := flag.String("logs", "", "keep the logs of the processes in this folder")
	flag.Parse()
	if *kind != string(dbtest.Postgres) && *kind != string(dbtest.MySQL) {
		log.Fatalf("-database is postgres or mysql, not %q", *kind)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	var err error
	if os.Getenv(inNamespace) == "" {
		err = rerunInNamespace(ctx)
	} else {
		r := &run{interrupted: ctx.Done()}
		r.setUp(dbtest.Kind(*kind), *logs)
		err = r.perform(*duration, rand.New(rand.NewPCG(*seed, 0)))
		r.Close()
	}
	if stop(); err != nil {
		log.Fatal(err)
	}
}

func (r *run) setUp(kind dbtest.Kind, logs string) {
	if logs == "" {
		logs = r.TempDir()
	}
	r.Check(os.MkdirAll(logs, 0o750))
	r.binary = r.Build()
	r.mountDisk()
	r.server = dbtest.NewServer(r, kind)
	r.db = r.server.NewDB(r)
	blog.Fill(r, r.db, posts)

	// The processes reach each other directly. For any other host they get a proxy that forwards nothing.
	web := webtest.New()
	r.Cleanup(web.Close)
	env := append(append(os.Environ(), web.Env()...), "NO_PROXY=127.0.0.1", "no_proxy=127.0.0.1", "TMPDIR="+r.disk)

	r.registry = r.newServer("registry", logs, env, "registry", "--state", r.path("registry"), "--interval", "5s", "--allow-private")
	r.config = filepath.Join(r.TempDir(), "triplify.yaml")
	r.publisher = r.newServer("publisher", logs, env, "serve", "-c", r.config)
	r.mirror = r.newService("mirror", logs, env, "sync", "--registry", r.registry.url, "--allow-private", "--follow",
		"--state", r.path("copy"), "-o", r.path("copy.nq"))
	config := fmt.Sprintf("%sdatabase: %s\nwatch: 5s\nstate: %s\nregister: %s\n", blog.Config, r.db.URL, r.path("journal"), r.registry.url)
	r.Check(os.WriteFile(r.config, []byte(strings.Replace(config, "http://example.com/", r.publisher.url, 1)), 0o600))

	r.start(r.registry)
	r.start(r.publisher)
	r.await("the registry lists the publisher", r.registryKnows(time.Time{}))
	r.start(r.mirror)
	r.awaitRecovery()
}

// perform kills only in the first two fifths, so that the last processes live long enough to show a leak.
func (r *run) perform(duration time.Duration, random *rand.Rand) error {
	start := time.Now()
	ctx, stop := context.WithCancel(context.Background())
	var background sync.WaitGroup
	r.Cleanup(stop)
	var writes, requests tally
	background.Go(func() { r.repeat(ctx, 100*time.Millisecond, &writes, r.write) })
	for range clients {
		background.Go(func() { r.repeat(ctx, 200*time.Millisecond, &requests, r.request) })
	}
	lasting := []*fault{{name: "database crash", cause: r.crashDatabase}, {name: "full disk", cause: r.fillDisk}}
	all := slices.Clone(lasting)
	for _, s := range r.services() {
		all = append(all, &fault{name: s.name + " killed", cause: func() func() { return r.kill(s) }})
	}
	all = append(all, &fault{name: "all at once", cause: r.breakEverything})
	tenth := func(n time.Duration) time.Time { return start.Add(duration * n / 10) }
	r.inflict(all, random, tenth(4))
	gauges, lastStart := r.gauges(), time.Now()
	r.inflict(lasting, random, tenth(5))
	early := r.measure(gauges, tenth(6))
	r.inflict(lasting, random, tenth(8))
	r.measure(gauges, tenth(9)) // a crash frees leaked connections, so they need time to pile up again
	late := r.measure(gauges, tenth(10))
	stop()
	background.Wait()

	fmt.Printf("\nRan for %s.\n", time.Since(start).Round(time.Second))
	for _, f := range all {
		r.judge(f.count > 0, "%s: %d times, slowest recovery %.1f s", f.name, f.count, f.slowest.Seconds())
	}
	r.judgeTally("writes", &writes)
	r.judgeTally("requests", &requests)
	r.judgeGauges(gauges, early, late, time.Since(lastStart))
	r.judgeCopy()
	if len(r.failures) > 0 {
		return fmt.Errorf("failed: %s", strings.Join(r.failures, "; "))
	}
	fmt.Println("Passed.")
	return nil
}

// judge prints a line of the result.
func (r *run) judge(ok bool, format string, args ...any) {
	line, mark := fmt.Sprintf(format, args...), "ok  "
	if !ok {
		r.failures, mark = append(r.failures, line), "FAIL"
	}
	fmt.Println(mark, line)
}

// pause waits, and ends the run if that is interrupted or a process has ended by itself.
func (r *run) pause(span time.Duration) {
	select {
	case <-time.After(span):
	case <-r.interrupted:
		r.Fatal("interrupted")
	}
	for _, s := range r.services() {
		select {
		case <-s.exited:
			r.Fatalf("the %s ended by itself:\n%s", s.name, s.lastWords())
		default:
		}
	}
}
