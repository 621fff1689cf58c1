package frontier_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/triplify/triplify/crawler/frontier"
	"github.com/triplify/triplify/internal/database/state"
	"github.com/triplify/triplify/internal/dbtest"
)

func Example() {
	ctx := context.Background()
	f, err := frontier.Open(ctx, "", frontier.Plan{Depth: 1})
	if err != nil {
		log.Panic(err)
	}
	defer f.Close()
	err = f.Seed(ctx, []string{"http://a.test/"})
	if err == nil {
		_, err = f.StartRound(ctx)
	}
	for err == nil {
		var task frontier.Task
		if task, err = f.Next(ctx); err == nil {
			fmt.Println(task.URL, task.Depth)
			err = errors.Join(f.Add(ctx, task, []frontier.Link{{URL: task.URL + "x"}}), f.Finish(ctx, task, frontier.Outcome{}))
		}
	}
	fmt.Println(err)
	// Output:
	// http://a.test/ 0
	// http://a.test/x 1
	// nothing is left to fetch
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func TestMain(m *testing.M) { os.Exit(dbtest.Main(m)) }

// open is the same process each time.
func open(t *testing.T, location string, plan frontier.Plan) (frontier.Frontier, error) {
	if state.IsServer(location) {
		return frontier.Join(t.Context(), location, plan, frontier.Worker{ID: "only", Requests: 8})
	}
	return frontier.Open(t.Context(), location, plan)
}

// next is Next for a test that has no note to keep.
func next(ctx context.Context, f frontier.Frontier) (frontier.Task, error) {
	for {
		task, err := f.Next(ctx)
		if !errors.Is(err, frontier.ErrCommit) {
			return task, err
		}
		if err := f.Commit(ctx, nil); err != nil {
			return task, err
		}
	}
}

// graph is a Web in which a URL has links or a redirect.
type graph struct {
	links     map[string][]frontier.Link
	redirects map[string]string
}

func randomGraph(random *rand.Rand) graph {
	const size = 120
	url := func(i int) string { return fmt.Sprintf("http://d%d.test/%d", i%7, i) }
	g := graph{map[string][]frontier.Link{}, map[string]string{}}
	for i := range size {
		if i > 0 && random.IntN(5) == 0 {
			g.redirects[url(i)] = url(random.IntN(size))
			continue
		}
		for range 3 {
			g.links[url(i)] = append(g.links[url(i)], frontier.Link{URL: url(random.IntN(size))})
		}
	}
	return g
}

// rounds returns the round in which a breadth-first search reaches each URL.
func (g graph) rounds(seed string, depth int) map[string]int {
	reached, queue := map[string]int{}, []string{seed}
	for round := 0; round <= depth; round++ {
		var next []string
		for ; len(queue) > 0; queue = queue[1:] {
			if _, known := reached[queue[0]]; known {
				continue
			}
			if reached[queue[0]] = round; g.redirects[queue[0]] != "" {
				queue = append(queue, g.redirects[queue[0]])
			}
			for _, link := range g.links[queue[0]] {
				next = append(next, link.URL)
			}
		}
		queue = next
	}
	return reached
}

// crawl works through a frontier, and may crash instead. It keeps in done what it has committed.
func (g graph) crawl(t *testing.T, f frontier.Frontier, random *rand.Rand, done map[string]int) (finished bool) {
	ctx, fresh := t.Context(), maps.Clone(done)
	commit := func() {
		must(t, f.Commit(ctx, fmt.Append(nil, len(fresh))))
		maps.Copy(done, fresh)
	}
	for {
		round, err := f.StartRound(ctx)
		if errors.Is(err, frontier.ErrDone) {
			commit()
			return true
		}
		for must(t, err); ; {
			task, err := f.Next(ctx)
			if errors.Is(err, frontier.ErrDone) {
				break
			} else if errors.Is(err, frontier.ErrCommit) {
				commit()
				continue
			}
			if _, again := fresh[task.URL]; again || err != nil {
				t.Fatalf("%s came again, or %v", task.URL, err)
			}
			must(t, f.Add(ctx, task, g.links[task.URL]))
			outcome := frontier.Outcome{Redirect: g.redirects[task.URL]}
			switch random.IntN(20) {
			case 0:
				return false
			case 1, 2, 3:
				commit() // with a task out
			case 4:
				outcome.Result = frontier.Wait
			case 5:
				outcome.Result = frontier.Retry
			}
			if must(t, f.Finish(ctx, task, outcome)); outcome.Result == frontier.Done {
				fresh[task.URL] = round
			}
		}
	}
}

func TestCrashesChangeNothing(t *testing.T) {
	dbtest.EachState(t, func(t *testing.T, newLocation func() string) {
		for seed := range uint64(12) {
			const first = "http://d0.test/0"
			if seed >= 4 && state.IsServer(newLocation()) { // these have all kinds of plan
				break
			}
			random := rand.New(rand.NewPCG(seed, 0))
			g, location, done := randomGraph(random), newLocation(), map[string]int{}
			plan := frontier.Plan{Rounds: seed%3 > 0, Depth: 4, Ranked: seed%2 == 0}
			if !plan.Rounds && seed == 0 {
				plan.Depth = frontier.Unlimited
			}
			for finished := false; !finished; {
				f, err := open(t, location, plan)
				must(t, err)
				if note := string(f.Note()); len(done) > 0 && note != fmt.Sprint(len(done)) || f.Size().Done != int64(len(done)) {
					t.Fatalf("seed %d: the note is %q and the size %+v after %d URLs", seed, note, f.Size(), len(done))
				}
				must(t, f.Seed(t.Context(), []string{first}))
				finished = g.crawl(t, f, random, done)
				must(t, f.Close())
			}
			want := g.rounds(first, min(plan.Depth, 100))
			if !maps.EqualFunc(done, want, func(got, want int) bool { return got == want || !plan.Rounds }) {
				t.Errorf("seed %d:\n got %v\nwant %v", seed, done, want)
			}
		}
	})
}

// Long queues reach the table of URLs in portions.
func TestLongQueuesLoseNothing(t *testing.T) {
	dbtest.EachState(t, func(t *testing.T, newLocation func() string) {
		for _, plan := range []frontier.Plan{{Rounds: true, Depth: 1}, {Depth: 1}} {
			ctx, url := t.Context(), func(i int) string {
				return fmt.Sprint("http://a.test/", strings.Repeat("long/", 30), i)
			}
			f, err := open(t, newLocation(), plan)
			must(t, err)
			const n = 1000
			for i := range 2 * n / 500 { // each seed twice
				var seeds []string
				for j := range 500 {
					seeds = append(seeds, url((i*500+j)%n))
				}
				must(t, f.Seed(ctx, seeds))
			}
			depths := map[string]int{}
			for _, err = f.StartRound(ctx); err == nil; _, err = f.StartRound(ctx) {
				for task, err := next(ctx, f); !errors.Is(err, frontier.ErrDone); task, err = next(ctx, f) {
					if _, again := depths[task.URL]; again || err != nil {
						t.Fatalf("%s came again, or %v", task.URL, err)
					}
					depths[task.URL] = task.Depth
					links := []frontier.Link{{URL: url(n - 1 - len(depths)%n)}, {URL: task.URL + "/more"}}
					must(t, f.Add(ctx, task, links), f.Finish(ctx, task, frontier.Outcome{}))
				}
			}
			for i := range n {
				if depths[url(i)] != 0 || depths[url(i)+"/more"] != 1 || len(depths) != 2*n {
					t.Fatalf("%+v: %d URLs; %s has depth %d", plan, len(depths), url(i), depths[url(i)])
				}
			}
			must(t, f.Close())
		}
	})
}

func TestLinksWithinReachAreNotHiddenByOthers(t *testing.T) {
	dbtest.EachState(t, func(t *testing.T, newLocation func() string) {
		ctx := t.Context()
		f, err := open(t, newLocation(), frontier.Plan{Depth: 1})
		must(t, err)
		defer f.Close()
		var far []frontier.Link
		for i := range 5000 {
			far = append(far, frontier.Link{URL: fmt.Sprint("http://a.test/far", i)})
		}
		must(t, f.Add(ctx, frontier.Task{Depth: 1}, far), f.Commit(ctx, nil), f.Add(ctx, frontier.Task{}, []frontier.Link{{URL: "http://a.test/near"}}))
		_, err = f.StartRound(ctx)
		must(t, err)
		if task, err := next(ctx, f); task.URL != "http://a.test/near" || f.Size().Queued != 5001 {
			t.Errorf("%q, %v, %+v", task.URL, err, f.Size())
		}
	})
}

func TestADomainHasOneTaskOutAndWaitsUntilItIsDue(t *testing.T) {
	dbtest.EachState(t, func(t *testing.T, newLocation func() string) {
		ctx, location := t.Context(), newLocation()
		start := func() frontier.Frontier {
			f, err := open(t, location, frontier.Plan{})
			must(t, err)
			must(t, f.Seed(ctx, []string{"http://a.test/", "http://www.a.test/"}))
			_, err = f.StartRound(ctx)
			must(t, err)
			return f
		}
		f := start()
		task, err := next(ctx, f)
		brief, cancel := context.WithTimeout(ctx, 20*time.Millisecond)
		defer cancel()
		if second, err := f.Next(brief); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s came beside %s", second.URL, task.URL)
		}
		due := time.Now().Add(300 * time.Millisecond).Truncate(time.Millisecond)
		must(t, err, f.Finish(ctx, task, frontier.Outcome{NotBefore: due}), f.Commit(ctx, nil), f.Close())
		f = start()
		defer f.Close()
		if task, err = next(ctx, f); task.URL != "http://www.a.test/" || time.Now().Before(due) {
			t.Errorf("%q, %v, %v early", task.URL, err, time.Until(due))
		}
	})
}

func TestAFolderServesOneRunAtATime(t *testing.T) {
	folder := t.TempDir()
	f, err := frontier.Open(t.Context(), folder, frontier.Plan{})
	must(t, err)
	defer f.Close()
	if _, err := frontier.Open(t.Context(), folder, frontier.Plan{}); !errors.Is(err, state.ErrLocked) {
		t.Error(err)
	}
}

func TestExcludedURLsAreSeenAndNotQueued(t *testing.T) {
	dbtest.EachState(t, func(t *testing.T, newLocation func() string) {
		ctx := t.Context()
		f, err := open(t, newLocation(), frontier.Plan{})
		must(t, err)
		defer f.Close()
		var got []string
		add := func(url string) error {
			got = append(got, url)
			return nil
		}
		must(t, f.Exclude(ctx, []string{"http://a.test/1"}), f.Seed(ctx, []string{"http://a.test/1", "http://a.test/2"}), f.Queued(ctx, add), f.Seen(ctx, add))
		if !slices.Equal(got, []string{"http://a.test/2", "http://a.test/1"}) {
			t.Error(got)
		}
	})
}
