package frontier

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/triplify/triplify/internal/database/state"
)

// local is the Frontier of a crawl that one process works on. URLs are in the store, and memory holds
// a record per domain with work, the start of its queue, and changes on their way to the store.
type local struct {
	plan    Plan
	durable bool
	waker

	mu    sync.Mutex
	store *store
	progress
	begun                      bool  // StartRound has been called
	taken                      int64 // spent, and what is out or being retried that will be
	queued, shelved, postponed int64

	domains  map[string]*domain
	active   int
	cut      bool // MinDomains has ended the round
	schedule schedule
	recent   *recent
	names    domainNames
	dirty    []*domain
	unsaved  int // links
}

func newLocal(ctx context.Context, db *state.DB, plan Plan, durable bool) (*local, error) {
	f := &local{
		plan: plan, durable: durable, waker: newWaker(), store: openStore(ctx, db),
		domains: map[string]*domain{}, schedule: schedule{maxDelay: plan.MaxDelay, pass: 1}, recent: newRecent(), names: domainNames{},
	}
	f.progress = f.store.progress()
	f.taken = f.spent
	f.store.domains(func(d domain) {
		f.domains[d.name] = &d
		f.queued += d.queued
		f.shelved += d.shelved
	})
	f.store.requeue(statusPostponed, f.gained)
	return f, f.store.err
}

func (f *local) StartRound(context.Context) (int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.saveAll()
	over := f.begun && (!f.plan.Rounds || f.round >= f.plan.lastRound())
	if over && f.shelved <= fewLinks || !over && f.plan.exact() { // the former for an exact Size
		f.unshelveAll()
	}
	if f.begun && !over { // no round is to start for links that are all known
		f.unshelveUntilQueued()
	}
	var earliest time.Time
	switch {
	case f.store.err != nil:
		return 0, f.store.err
	case !f.begun && f.round >= 0:
		earliest = time.Now().Add(f.plan.Delay)
	case over, f.begun && f.queued == 0:
		return 0, ErrDone
	default:
		f.round++
		f.ration()
		if f.plan.Ranked && f.plan.Rounds {
			f.store.rank(f.round)
		}
	}
	f.begun, f.cut = true, false
	for _, d := range f.domains {
		if d.due.Before(earliest) {
			d.due = earliest
		}
		if !d.due.After(time.Now()) || f.refill(d) { // the round must not wait for a domain with no work
			f.wake(d)
		}
	}
	return f.round, f.store.err
}

// ration gives each domain its quota for a new round.
func (f *local) ration() {
	if !f.plan.rationed() {
		return
	}
	for i, d := range slices.SortedFunc(maps.Values(f.domains), larger) {
		d.quota = orUnlimited(f.plan.PerDomain)
		if f.plan.Domains > 0 && i >= f.plan.Domains {
			d.quota = 0
		}
		f.touch(d)
	}
}

// wake schedules a domain that may have work in this round.
func (f *local) wake(d *domain) {
	if f.begun && !d.active {
		d.active = true
		f.active++
		f.schedule.add(d)
		f.signal()
	}
}

// retire takes a domain with no work left out of the round.
func (f *local) retire(d *domain) {
	d.active, d.tasks = false, nil
	f.active--
	if d.size() == 0 {
		delete(f.domains, d.name)
	}
}

func (f *local) Next(ctx context.Context) (Task, error) { return f.next(ctx, f.take) }

// take returns a task or else, if it knows, the time at which there will be one.
func (f *local) take() (Task, time.Time, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for f.store.err == nil {
		if f.active == 0 {
			if f.saveAll(); f.relink() {
				continue
			}
			break
		}
		d, at := f.schedule.take(time.Now())
		if d == nil {
			return Task{}, at, nil
		}
		if !f.refill(d) {
			f.retire(d)
			continue
		}
		task := d.tasks[0]
		if !task.started && !task.exempt {
			f.taken++
		}
		d.tasks, task.started = d.tasks[1:], true
		if f.plan.rationed() {
			task.Depth = f.round
		}
		return task, at, nil
	}
	return Task{}, time.Time{}, cmp.Or(f.store.err, ErrDone)
}

// refill reports whether a domain with no task out has work, which is then first in its tasks.
func (f *local) refill(d *domain) bool {
	lastTurn := f.plan.lastTurn(f.round)
	if f.plan.rationed() && d.quota == 0 || f.plan.MaxURLs > 0 && f.taken >= int64(f.plan.MaxURLs) {
		lastTurn = exemptTurn
		d.tasks = slices.DeleteFunc(d.tasks, func(t Task) bool { return !t.exempt && !t.started })
	}
	for len(d.tasks) == 0 {
		if d.queued+d.shelved == 0 { // then its new links are needed now
			f.save(d, lastTurn)
		} else {
			f.save(d, noTurn)
		}
		if d.queued > 0 {
			const tasksInMemory = 100_000
			limit := min(max(tasksInMemory/len(f.domains), 4), 256)
			d.tasks = f.store.tasks(d.name, lastTurn, f.plan.vocabularyOnly(f.round), limit)
		}
		if len(d.tasks) == 0 && !f.unshelve(d, lastTurn) {
			return false
		}
	}
	return true
}

func (f *local) Finish(_ context.Context, task Task, outcome Outcome) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	defer f.signal()
	d := f.domains[task.domain]
	d.due = outcome.NotBefore
	f.touch(d)
	switch outcome.Result {
	case Wait:
		d.tasks = slices.Insert(d.tasks, 0, task)
	case Retry, Pass:
		task.Failures++
		d.tasks = append(d.tasks, task)
	default:
		f.settle(d, task, outcome)
	}
	if f.refill(d) {
		f.schedule.add(d)
	} else {
		f.retire(d)
	}
	if f.plan.Rounds && f.active < f.plan.MinDomains && !f.cut && outcome.Result != Wait && (f.round > 0 || f.plan.CutSeeds) {
		f.cut = true
		for _, d := range f.domains {
			d.quota = 0
			f.touch(d)
		}
	}
	return f.store.err
}

// settle takes a task off the queue.
func (f *local) settle(d *domain, task Task, outcome Outcome) {
	d.queued--
	f.queued--
	if !task.exempt {
		d.quota = max(d.quota-1, 0)
		f.spent++
	}
	if outcome.Result == Postponed {
		f.postponed++
		d.finished = append(d.finished, finished{status: statusPostponed, Task: task})
		return
	}
	f.done++
	if f.durable {
		task.Validators = outcome.Validators
	}
	d.finished = append(d.finished, finished{statusDone, task, outcome})
	if url := outcome.onward(); url != "" {
		f.add(url, redirectFrom(task))
	}
}

func (f *local) Commit(_ context.Context, note []byte) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.saveAll(); f.relink() {
		f.saveAll()
	}
	f.note = string(note)
	f.store.commit(f.progress)
	return f.store.err
}

func (f *local) Note() []byte {
	f.mu.Lock()
	defer f.mu.Unlock()
	return []byte(f.note)
}

func (f *local) Size() Size {
	f.mu.Lock()
	defer f.mu.Unlock()
	return Size{Queued: f.queued + f.shelved, Done: f.done, Postponed: f.postponed}
}

func (f *local) Close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.store.close()
}
