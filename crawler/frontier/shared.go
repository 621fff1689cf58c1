package frontier

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"

	"github.com/triplify/triplify/crawler/fetch"
	"github.com/triplify/triplify/internal/database/state"
)

// DefaultLease is the default of [Worker.Lease], and MinLease the least that works.
const (
	DefaultLease = 15 * time.Second
	MinLease     = time.Second
)

// Worker is one of the processes that share a crawl. The zero value is a new one.
type Worker struct {
	// ID lets a process go on as the worker it was, with its note. No two may use one at a time.
	ID string
	// Name is what [ReadStatus] shows.
	Name string
	// Settings are what else, besides the plan, must be the same for all that work at one time.
	Settings []string
	// Lease is how long a domain stays the worker's after the state last heard of it.
	Lease time.Duration
	// Requests is how many tasks the worker has out at most.
	Requests int
	// Client, if set, passes what it learns of a site on to the site's next worker.
	Client *fetch.Client
	// Notice is told when the state goes away and comes back.
	Notice func(string)
}

// shared is the Frontier of a crawl that any number of processes work on, through PostgreSQL. River
// hands each domain that has work to one of them. That one holds it for some seconds, with its tasks in
// memory, and gives it up in the Commit that records them.
type shared struct {
	plan   Plan
	worker Worker
	db     *state.DB
	jobs   *river.Client[pgx.Tx]
	begun  bool // StartRound has been called

	life    context.Context
	stop    context.CancelFunc
	tending sync.WaitGroup
	offers  chan *hold
	away    atomic.Bool
	waker

	saving  sync.Mutex // is taken before mu
	commits int64

	mu            sync.Mutex
	err           error
	known         summary // the latest that was read
	round         int
	over          bool // the round is
	holds         map[*domain]*hold
	ended         int // of the holds
	schedule      schedule
	recent        *recent
	redirects     map[string]string // of the URLs that are done, until the server has them
	answered      time.Time         // when a server was last reached
	arrivals      arrivals
	note          []byte
	committed     time.Time
	askedToCommit bool
}

// Join returns the frontier of the shared crawl at a postgres:// URL, which it starts if there is
// none. It refuses a plan or settings other than those of the workers that are at it.
//
// Its methods wait while the server is away. Domains take turns, whatever [Plan.MaxDelay] says.
func Join(ctx context.Context, url string, plan Plan, w Worker) (Frontier, error) {
	if w.Lease = cmp.Or(w.Lease, DefaultLease); w.Lease < MinLease {
		return nil, fmt.Errorf("a lease must be at least %v", MinLease)
	}
	if !state.IsServer(url) {
		return nil, errNotShared
	}
	w.ID, w.Requests = cmp.Or(w.ID, rand.Text()), max(w.Requests, 1)
	if w.Notice == nil {
		w.Notice = func(string) {}
	}
	db, err := state.Open(ctx, url, sharedComponent)
	if err != nil {
		return nil, err
	}
	f := &shared{
		plan: plan, worker: w, db: db, offers: make(chan *hold), waker: newWaker(), round: noTurn,
		holds: map[*domain]*hold{}, schedule: schedule{maxDelay: w.Lease, pass: 1}, recent: newRecent(),
		redirects: map[string]string{},
	}
	if f.jobs, err = f.newJobs(ctx); err == nil {
		err = f.enrol(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	f.life, f.stop = context.WithCancel(context.WithoutCancel(ctx))
	f.tending.Go(func() { f.fail(f.tend(f.life)) })
	return f, nil
}

var errNotShared = errors.New("only a crawl whose state is a postgres:// URL is shared")

func (f *shared) enrol(ctx context.Context) error {
	w := f.worker
	mine := append(strings.Fields(strings.Trim(fmt.Sprintf("%+v", f.plan), "{}")), fmt.Sprint("Lease:", w.Lease))
	mine = append(slices.Clone(w.Settings), mine...)
	return f.transact(ctx, func(t *transaction) {
		t.each(`INSERT INTO crawl_workers (id, name, seen, alive) VALUES ($1, $2, now(), now() + $3) ON CONFLICT (id)
			DO UPDATE SET name = $2, seen = now(), alive = excluded.alive RETURNING commits, note`,
			[]any{w.ID, state.Text(cmp.Or(w.Name, w.ID)), w.Lease}, []any{&f.commits, &f.note}, nil)
		t.lock()
		var theirs []string
		var others bool
		t.each("SELECT string_to_array(settings, E'\\n'), EXISTS (SELECT FROM crawl_workers WHERE alive > now() AND id <> $1) FROM crawl",
			[]any{w.ID}, []any{&theirs, &others}, nil)
		switch {
		case !others:
			t.exec("UPDATE crawl SET settings = $1", strings.Join(mine, "\n"))
			t.requeue(statusPostponed)
			t.postponed = 0
		case t.err == nil && !slices.Equal(mine, theirs):
			t.err = fmt.Errorf("its workers have %s, and this one has %s; start it as they were started, stop them, "+
				"or add ?schema=NAME to the URL for another crawl", firstNotIn(theirs, mine), firstNotIn(mine, theirs))
		}
	})
}

func firstNotIn(some, others []string) string {
	for _, setting := range some {
		if !slices.Contains(others, setting) {
			return setting
		}
	}
	return "the default"
}

// fail makes Next and Commit fail from now on.
func (f *shared) fail(err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.err == nil && f.life.Err() == nil {
		f.err = err
		f.signal()
	}
}

func (f *shared) Next(ctx context.Context) (Task, error) {
	return f.next(ctx, func() (Task, time.Time, error) {
		task, at, err := f.takeTask()
		if errors.Is(err, errNoJobs) {
			return Task{}, time.Now(), f.conclude(ctx)
		}
		return task, at, err
	})
}

var errNoJobs = errors.New("no domain has a job")

// commitGap is the least time between the commits that are asked for while there is other work.
const commitGap = 50 * time.Millisecond

func (f *shared) takeTask() (_ Task, again time.Time, _ error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	now, working := time.Now(), len(f.holds)-f.ended
	switch {
	case f.err != nil:
		return Task{}, again, f.err
	case f.over || f.known.round > f.round:
		return Task{}, again, ErrDone
	case f.askedToCommit:
	case f.ended > 0 && f.ended >= working/4, working == 0 && f.arrivals.count > 0:
		if again = f.committed.Add(commitGap); working == 0 || now.After(again) {
			f.askedToCommit = true
			return Task{}, again, ErrCommit
		}
	case len(f.holds) == 0 && f.known.active == 0:
		return Task{}, again, errNoJobs
	}
	for {
		d, at := f.schedule.take(now)
		if d == nil {
			if again.IsZero() || !at.IsZero() && at.Before(again) {
				again = at
			}
			return Task{}, again, nil
		}
		h := f.holds[d]
		if h == nil || h.ended {
			continue
		}
		if f.known.cut {
			h.tasks = slices.DeleteFunc(h.tasks, func(t Task) bool { return !t.exempt })
		}
		if h.spent(now) {
			f.end(h)
			continue
		}
		task := h.tasks[0]
		h.tasks, h.out = h.tasks[1:], true
		return task, again, nil
	}
}

func (f *shared) Finish(_ context.Context, task Task, outcome Outcome) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	defer f.signal()
	h := task.hold
	if h.out, h.due = false, outcome.NotBefore; outcome.Answered {
		h.answered, f.answered = true, time.Now()
	}
	// Only the last word on a URL counts.
	h.finished = slices.DeleteFunc(h.finished, func(earlier finished) bool {
		return outcome.Result != Wait && earlier.status == statusQueued && earlier.URL == task.URL
	})
	switch outcome.Result {
	case Wait:
		h.tasks = slices.Insert(h.tasks, 0, task)
	case Pass:
		h.passed = true
	case Retry:
		task.Failures++
		h.tasks, h.finished = append(h.tasks, task), append(h.finished, finished{status: statusQueued, Task: task})
	case Postponed:
		task.Failures = 0
		h.finished = append(h.finished, finished{status: statusPostponed, Task: task})
	case Done:
		task.Failures, task.Validators = 0, outcome.Validators
		if h.finished = append(h.finished, finished{statusDone, task, outcome}); outcome.Statements {
			h.held++
		}
		if outcome.Redirect != "" {
			f.redirects[task.URL] = outcome.Redirect
		}
		if url := outcome.onward(); url != "" {
			f.arrivals.add(url, redirectFrom(task))
		}
	}
	f.carryOn(h)
	return f.err
}

func (f *shared) Note() []byte {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.note)
}

func (f *shared) Size() Size {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.known.size()
}

// Close gives up the worker's domains, so that no other has to wait for its lease to end.
func (f *shared) Close() error {
	f.stop()
	f.tending.Wait()
	ctx, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	f.mu.Lock()
	if errors.Is(f.err, context.Canceled) { // the server has been waited for in vain already
		cancel()
	}
	var c changes
	for _, h := range f.holds {
		if h.finished, h.held = nil, 0; h.out {
			h.due = time.Now().Add(h.delay)
		}
		f.end(h)
		c.reports = append(c.reports, f.report(h))
	}
	f.mu.Unlock()
	// If these fail, the lease does their work.
	if c.reports != nil {
		_ = f.save(ctx, &c)
	}
	_ = f.transact(ctx, func(t *transaction) {
		t.exec("UPDATE crawl_workers SET alive = NULL, seen = now() WHERE id = $1", f.worker.ID)
	})
	f.mu.Lock()
	for _, h := range f.holds {
		h.completed = false
		f.forget(h)
	}
	f.mu.Unlock()
	if f.begun {
		_ = f.jobs.Stop(ctx)
	}
	if ctx.Err() != nil {
		go f.db.Close() // which would wait for the connections that hang
		return nil
	}
	return f.db.Close()
}
