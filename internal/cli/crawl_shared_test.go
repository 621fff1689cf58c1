package cli

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/triplify/triplify/crawler/fetch"
	"github.com/triplify/triplify/crawler/frontier"
	"github.com/triplify/triplify/internal/dbtest"
	"github.com/triplify/triplify/internal/sparqltest"
)

// ring serves documents of two statements, each linked to the next of its domain and of the next
// domain, and returns their names in order. The seeds are in the file "seeds".
func (r *crawlRig) ring(domains, each int) (names []string) {
	var seeds strings.Builder
	for d := range domains {
		for i := range each {
			name := fmt.Sprintf("d%d.test/%d", d, i)
			r.Page("http://"+name, "text/turtle",
				fmt.Sprintf("<> <urn:x:link> <http://d%d.test/%d>, <http://d%d.test/%d> .", d, (2*i+1)%each, (d+1)%domains, (2*i+2)%each))
			names = append(names, name)
		}
		fmt.Fprintf(&seeds, "http://d%d.test/0\n", d)
	}
	r.write("seeds", seeds.String())
	slices.Sort(names)
	return names
}

// crawlProcess is a worker of a shared crawl.
type crawlProcess struct {
	*exec.Cmd
	said strings.Builder
}

func (r *crawlRig) start(line string) *crawlProcess {
	p := &crawlProcess{Cmd: r.command(line)}
	p.Stderr = &p.said
	if err := p.Start(); err != nil {
		r.t.Fatal(err)
	}
	return p
}

func (r *crawlRig) succeed(processes ...*crawlProcess) {
	r.t.Helper()
	for _, p := range processes {
		if err := p.Wait(); err != nil {
			r.t.Fatalf("%v:\n%s", err, &p.said)
		}
	}
}

func (r *crawlRig) until(what string, holds func() bool) {
	r.t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.t.Fatalf("waited in vain until %s", what)
		}
	}
}

// untilAtWork waits until the worker with some output has recorded URLs, and holds a domain.
func (r *crawlRig) untilAtWork(location, file string) {
	r.t.Helper()
	r.until(file+" is at work", func() bool {
		s, _ := frontier.ReadStatus(r.t.Context(), location)
		return slices.ContainsFunc(s.Workers, func(w frontier.WorkerStatus) bool {
			return strings.HasSuffix(w.Name, file) && w.Done > 0 && w.Domains > 0
		})
	})
}

// wantDelay checks the time between the arrivals of requests for one domain. A busy machine may note
// one late, which shortens the next gap by more than a crawler can tell, so a few may be a little short.
func (r *crawlRig) wantDelay(delay func(domain string) time.Duration) {
	r.t.Helper()
	requests, last := r.Requests(), map[string]time.Time{}
	var short []string
	var farTooShort bool
	for _, request := range requests {
		domain := fetch.Domain(request.URL)
		if gap := request.Arrived.Sub(last[domain]); gap < delay(domain) {
			short, farTooShort = append(short, fmt.Sprint(request.URL, " after ", gap)), farTooShort || gap < delay(domain)/2
		}
		last[domain] = request.Arrived
	}
	if farTooShort || len(short) > len(requests)/50 {
		r.t.Errorf("of %d requests, these came too soon: %v", len(requests), short)
	}
}

func TestThreeCrawlersOutlastAKillAndARestartOfTheDatabase(t *testing.T) {
	r := newCrawlRig(t)
	server := dbtest.NewServer(t, dbtest.Postgres)
	location, names := server.NewDB(t).URL, r.ring(12, 40)
	r.Page("http://d0.test/robots.txt", "text/plain", "User-agent: *\nCrawl-delay: 0.2")
	line := "triplify crawl --seeds seeds --max-uris -1 --delay 150ms --lease 2s --state " + location + " -o "
	a, b, c := r.start(line+"a.nq"), r.start(line+"b.nq.gz"), r.start(line+"c.nq.gz")

	r.untilAtWork(location, "c.nq.gz")
	_ = c.Process.Kill()
	_ = c.Wait()
	r.untilAtWork(location, "a.nq")
	server.Crash()
	time.Sleep(3 * time.Second) // longer than the lease
	if asked := r.Requests(); time.Since(asked[len(asked)-1].Arrived) < time.Second || len(asked) >= len(names) {
		t.Errorf("%d requests, the last of them %v ago", len(asked), time.Since(asked[len(asked)-1].Arrived))
	}
	server.Start(t)
	r.succeed(a, b)
	if said := a.said.String(); !strings.Contains(said, "out of reach") || !strings.Contains(said, "is back") {
		t.Errorf("a worker said: %s", said)
	}

	status := r.run("triplify crawl --status --state "+location, exitDone, "^$")
	if !regexp.MustCompile(`(?s)^finished: 480 URLs done \(480 documents\), about 0 queued.*a\.nq +left +0 .*c\.nq\.gz +lost +0 `).MatchString(status) {
		t.Error(status)
	}
	r.run(line+"c.nq.gz", exitDone, "fetched 0 documents") // which cuts its file back to the last checkpoint
	r.same("the documents", r.graphs(r.read("a.nq")+r.read("b.nq.gz")+r.read("c.nq.gz")), strings.Join(names, " "))
	r.wantDelay(func(domain string) time.Duration {
		if domain == "d0.test" {
			return 200 * time.Millisecond
		}
		return 150 * time.Millisecond
	})
}

func TestWorkersJoinAndLeaveAndNothingComesTwice(t *testing.T) {
	r := newCrawlRig(t)
	location, names := dbtest.NewState(t, dbtest.Postgres), r.ring(8, 31)
	hold, release := make(chan struct{}), make(chan struct{})
	r.Handle("http://d0.test/30", func(w http.ResponseWriter, _ *http.Request) { // keeps the crawl from ending
		close(hold)
		<-release
		_, _ = io.WriteString(w, "<urn:x:s> <urn:x:p> 1, 2 .")
	})
	line := "triplify crawl --seeds seeds --depth 4 --delay 100ms --lease 3s --state " + location
	a, b := r.start(line+" -o a.nq"), r.start(line+" -o b.trig")
	r.untilAtWork(location, "b.trig")
	_ = b.Process.Signal(os.Interrupt)
	if _ = b.Wait(); !strings.Contains(b.said.String(), "the same command goes on") {
		t.Errorf("an interrupted worker said: %s", &b.said)
	}
	b = r.start(line + " -o b.trig")

	<-hold
	began := time.Now()
	r.write("old.nq", "old")
	r.run(line+" -o old.nq", exitFailed, "cannot write old.nq: it exists")
	r.run(line+" -o a.nq", exitFailed, "another worker is writing a.nq")
	r.run(line+" --depth 5 -o c.nq", exitFailed, "its workers have --depth=4, and this one has --depth=5")
	r.run(line+" --link-log links -o c.nq", exitFailed, "this one has --split, --link-log or --frontier-log")
	r.run("triplify crawl --status --state "+location+"x", exitFailed, "no crawl has been started")
	r.run("triplify crawl --status --state folder", exitUsage, "needs a shared crawl")
	time.Sleep(time.Until(began.Add(4 * time.Second))) // a download may take longer than the lease
	close(release)
	r.succeed(a, b)

	all := r.read("a.nq") + r.run("triplify convert b.trig --format nquads", exitDone, "")
	r.same("the documents", r.graphs(all), strings.Join(names, " "))
	if statements := strings.Count(all, "\n"); statements != 2*len(names) {
		t.Errorf("%d statements in %d documents", statements, len(names))
	}
	// An interrupt may cut a request for robots.txt short, but otherwise one worker tells the next.
	if robots := len(r.Requests()) - len(r.Asked()); robots > 8+2 {
		t.Errorf("%d requests for the robots.txt of 8 sites", robots)
	}
	r.wantDelay(func(string) time.Duration { return 100 * time.Millisecond })
}

func TestWorkersShareAStore(t *testing.T) {
	r := newCrawlRig(t)
	store, names := sparqltest.Oxigraph(t), r.ring(8, 15)
	line := "triplify crawl --seeds seeds --max-uris -1 --delay 20ms --workers 1 --sparql " + store.URL + " --state " + dbtest.NewState(t, dbtest.Postgres)
	r.succeed(r.start(line), r.start(line))
	if statements := len(store.Quads(t, "")); statements != 2*len(names) || len(r.Asked()) != len(names) {
		t.Errorf("%d statements from %d requests for %d documents", statements, len(r.Asked()), len(names))
	}
}

// cuttable returns a URL for the same state by way of a link that passes nothing while cut is locked.
func cuttable(t *testing.T, location string, cut *sync.RWMutex) string {
	u, _ := url.Parse(location)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	pass := func(to, from net.Conn) {
		defer to.Close()
		for buffer := make([]byte, 32<<10); ; {
			n, err := from.Read(buffer)
			cut.RLock()
			_, _ = to.Write(buffer[:n])
			if cut.RUnlock(); err != nil {
				return
			}
		}
	}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			if server, err := net.Dial("tcp", u.Host); err == nil {
				go pass(server, client)
				go pass(client, server)
			}
		}
	}()
	return strings.Replace(location, u.Host, listener.Addr().String(), 1)
}

func TestAWorkerThatIsCutOffStopsBeforeAnotherTakesOver(t *testing.T) {
	r := newCrawlRig(t)
	location := dbtest.NewState(t, dbtest.Postgres)
	var cut sync.RWMutex
	asked, abandoned := make(chan struct{}), make(chan struct{})
	r.Handle("http://a.test/", func(w http.ResponseWriter, request *http.Request) {
		select {
		case <-asked:
		default:
			close(asked)
			<-request.Context().Done()
			close(abandoned)
		}
		select {
		case <-abandoned:
			_, _ = io.WriteString(w, "<urn:x:s> <urn:x:p> 1 .")
		default:
			t.Error("two workers ask the domain at once")
		}
	})
	line := "triplify crawl http://a.test/ --depth 0 --lease 2s --state "
	first := r.start(line + cuttable(t, location, &cut) + " -o first.nq")
	<-asked
	cut.Lock()
	r.run(line+location+" -o second.nq", exitDone, "fetched 1 document")
	cut.Unlock()
	r.succeed(first)
	r.same("the files", r.read("first.nq")+"|"+r.graphs(r.read("second.nq")), "|a.test/")
}

func TestAnInterruptEndsAWorkerWhoseStateHasFrozen(t *testing.T) {
	r := newCrawlRig(t)
	location, names := dbtest.NewState(t, dbtest.Postgres), r.ring(4, 15)
	var cut sync.RWMutex
	line := "triplify crawl --seeds seeds --max-uris -1 --delay 100ms --lease 2s -o a.nq --state "
	p := r.start(line + cuttable(t, location, &cut))
	r.untilAtWork(location, "a.nq")
	cut.Lock()
	defer cut.Unlock()
	_ = p.Process.Signal(os.Interrupt)
	defer time.AfterFunc(30*time.Second, func() { _ = p.Process.Kill() }).Stop()
	_ = p.Wait()
	if p.ProcessState.ExitCode() != exitFailed || !strings.Contains(p.said.String(), "the same command goes on") {
		t.Fatalf("%v: %s", p.ProcessState, &p.said)
	}
	r.run(line+location, exitDone, "")
	if r.same("the documents", r.graphs(r.read("a.nq")), strings.Join(names, " ")); strings.Count(r.read("a.nq"), "\n") != 2*len(names) {
		t.Error("a document came twice")
	}
}
