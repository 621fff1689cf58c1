package frontier

import (
	"context"
	"time"

	"github.com/riverqueue/river"
)

// hold is a worker's right to ask a domain, for the length of one job. shared.mu guards it once it is
// in shared.holds.
type hold struct {
	domain
	job        *river.Job[slice]
	jobContext context.Context
	began      time.Time
	token      string

	urls, documents int64 // the most tasks it may have that count towards limits, and the most of any kind
	delay           time.Duration
	sites           map[string][]byte // what the state has of the origins of its tasks

	until   time.Time // when the last task may start
	expires time.Time
	lease   context.Context // done from then on
	lose    context.CancelFunc
	timer   *time.Timer

	out, ended bool
	held       int64 // of its finished tasks, those whose documents held statements

	// A worker that cannot reach a server passes the domain on, unless it has the last word: no other is
	// better placed, or one has failed too and this one has reached some server since the hold began.
	hasLastWord      func() bool
	answered, passed bool // its server was reached; it was passed on

	gone      chan struct{} // closed once what follows is final
	completed bool
	snooze    time.Duration
}

// extend makes the hold last as long as a lease that was asked for at some time. It ends a tenth
// sooner than the server thinks, so that no request is under way by then.
func (h *hold) extend(asked time.Time, lease time.Duration) {
	if h.lease == nil {
		h.lease, h.lose = context.WithCancel(context.Background())
		h.timer = time.AfterFunc(lease, h.lose)
	}
	if h.lease.Err() == nil {
		h.expires = asked.Add(lease - lease/10)
		h.timer.Reset(time.Until(h.expires))
	}
}

// spent reports whether the hold is to start no more tasks.
func (h *hold) spent(now time.Time) bool {
	return len(h.tasks) == 0 || h.passed || h.due.After(h.until) || now.After(h.until) || now.After(h.expires) || h.lease.Err() != nil
}

// reviewHolds ends the holds whose time is up. It returns those that would expire before they are
// given up, and whether there are none at all.
func (f *shared) reviewHolds() (expiring []*hold, idle bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	now := time.Now()
	for _, h := range f.holds {
		if !h.out && h.sites != nil && h.spent(now) {
			f.end(h)
		}
		if h.lease.Err() == nil && h.expires.Sub(now) < f.worker.Lease/3 {
			expiring = append(expiring, h)
		}
	}
	return expiring, len(f.holds) == 0
}

// end leaves a hold to be given up by the next Commit.
func (f *shared) end(h *hold) {
	if !h.ended {
		h.ended = true
		f.ended++
		f.signal()
	}
}

// forget lets the job of a hold return.
func (f *shared) forget(h *hold) {
	f.end(h)
	f.ended--
	delete(f.holds, &h.domain)
	h.timer.Stop()
	h.lose()
	close(h.gone)
}

// carryOn schedules a hold that has no task out, or ends it.
func (f *shared) carryOn(h *hold) {
	if h.spent(time.Now()) {
		f.end(h)
	} else {
		f.schedule.add(&h.domain)
	}
}
