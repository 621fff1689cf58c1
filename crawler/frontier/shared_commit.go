package frontier

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"time"
)

// changes are what one transaction records of a worker's work.
type changes struct {
	links   shelf
	reports []report
	note    []byte // nil to keep the last
}

// report is what a hold has done since its last.
type report struct {
	hold      *hold
	finished  []finished
	documents int64

	answered, passed bool // as in the hold
	release          bool
	due              time.Time
	delay            time.Duration
	sites            map[string][]byte // those that have changed
}

const grace = 5 * time.Second

// withGrace returns a context that ends some seconds after ctx, so that an interrupt lets the work
// so far be saved and yet ends the wait for a server that is away.
func withGrace(ctx context.Context) (context.Context, context.CancelFunc) {
	graced, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })
	return graced, func() {
		stop()
		cancel()
	}
}

func (f *shared) Commit(ctx context.Context, note []byte) error {
	ctx, cancel := withGrace(ctx)
	defer cancel()
	f.saving.Lock()
	defer f.saving.Unlock()
	f.mu.Lock()
	var c changes
	links := f.takeArrivals()
	for _, h := range f.holds {
		if h.ended || len(h.finished) > 0 {
			c.reports = append(c.reports, f.report(h))
		}
	}
	if !bytes.Equal(note, f.note) {
		c.note = note
	}
	f.mu.Unlock()

	var err error
	if c.links = links.shelf(); links.count > 0 || c.reports != nil || c.note != nil {
		err = f.save(ctx, &c)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if err == nil {
		f.note = slices.Clone(note)
		for _, r := range c.reports {
			for _, done := range r.finished {
				delete(f.redirects, done.URL)
			}
		}
	}
	f.committed, f.askedToCommit = time.Now(), false
	f.signal()
	return err
}

func (f *shared) report(h *hold) report {
	r := report{hold: h, finished: h.finished, documents: h.held, release: h.ended, due: h.due, delay: h.delay, sites: map[string][]byte{}}
	r.answered, r.passed = h.answered, h.passed
	h.finished, h.held = nil, 0
	if f.worker.Client == nil {
		return r
	}
	for origin, known := range h.sites {
		site, asked := f.worker.Client.Teach(origin)
		if !asked {
			continue
		}
		if r.delay = max(r.delay, site.Delay); site.Due.After(r.due) {
			r.due = site.Due
		}
		if !bytes.Equal(site.Memory, known) && !h.passed { // the next worker is to form its own view
			r.sites[origin], h.sites[origin] = site.Memory, site.Memory
		}
	}
	return r
}

var errDeposed = errors.New("another worker has taken a domain over")

// save records changes, but for the reports of holds that another worker has taken over. Their URLs
// are fetched again. After a failure it records nothing more.
func (f *shared) save(ctx context.Context, c *changes) error {
	f.mu.Lock()
	err := f.err
	f.mu.Unlock()
	for err == nil {
		var kept []string
		err = f.transact(ctx, func(t *transaction) { kept = f.record(t, c) })
		deposed := errors.Is(err, errDeposed)
		f.mu.Lock()
		c.reports = slices.DeleteFunc(c.reports, func(r report) bool {
			h, lost := r.hold, deposed && !slices.Contains(kept, r.hold.token)
			if lost {
				h.completed = false
				h.lose()
			}
			if r.release && (lost || err == nil) {
				f.forget(h)
			}
			return lost
		})
		f.mu.Unlock()
		if err == nil {
			f.commits++
			return nil
		} else if deposed {
			err = nil
		}
	}
	f.fail(err)
	return err
}

// record returns the tokens of the holds that were still the worker's. It fails unless all were.
func (f *shared) record(t *transaction, c *changes) (kept []string) {
	var urls, sites, domains columns
	var gained summary
	var answered bool
	for _, r := range c.reports {
		var spent, settled int64
		for _, done := range r.finished {
			urls.add(r.hold.name, done.URL, done.status, done.Failures, []byte(done.Validators.ETag), []byte(done.Validators.LastModified),
				done.outcome.Redirect, done.outcome.Alternate)
			switch done.status {
			case statusQueued:
				continue
			case statusDone:
				gained.done++
			case statusPostponed:
				gained.postponed++
			}
			if settled++; !done.exempt {
				spent++
			}
		}
		for origin, memory := range r.sites {
			sites.add(origin, memory)
		}
		domains.add(r.hold.name, r.hold.token, r.release, spent, settled, max(time.Until(r.due), 0)+time.Microsecond, r.delay, r.answered, r.passed)
		answered = answered || r.answered
		gained.spent, gained.documents = gained.spent+spent, gained.documents+r.documents
	}

	if t.exec(`UPDATE crawl_workers SET commits = commits + 1, done = done + $3, note = coalesce($4, note),
		answered = CASE WHEN $5 THEN now() ELSE answered END WHERE id = $1 AND commits = $2`,
		f.worker.ID, f.commits, gained.done, c.note, answered) == 0 {
		var commits int64
		if t.each("SELECT commits FROM crawl_workers WHERE id = $1", []any{f.worker.ID}, []any{&commits}, nil); t.err == nil && commits != f.commits+1 {
			t.err = errors.New("it has lost this worker's last commits, or another process has joined under its name")
		}
		return nil // an earlier try was committed
	}
	if urls != nil {
		t.exec(`UPDATE crawl_urls u SET status = f.status, failures = f.failures, etag = f.etag, last_modified = f.last_modified,
				redirect = f.redirect, alternate = f.alternate
			FROM unnest($1::text[], $2::text[], $3::int[], $4::int[], $5::bytea[], $6::bytea[], $7::text[], $8::text[])
				AS f (domain, url, status, failures, etag, last_modified, redirect, alternate)
			WHERE (u.domain, u.key) = (f.domain, url_key(f.url))`, urls...)
	}
	if sites != nil {
		t.exec(`INSERT INTO crawl_sites SELECT * FROM unnest($1::text[], $2::bytea[]) ON CONFLICT (origin) DO UPDATE SET memory = excluded.memory`, sites...)
	}
	t.shelve(c.links)
	var waking []string
	for _, r := range c.reports {
		if r.release {
			t.complete(r.hold)
			waking = append(waking, r.hold.name)
		}
	}

	t.lock()
	if kept = t.updateHeld(domains); t.err == nil && len(kept) < len(c.reports) {
		t.err = errDeposed
	}
	t.active, t.queued = t.active-int64(len(waking)), t.queued-gained.done-gained.postponed
	t.done, t.postponed = t.done+gained.done, t.postponed+gained.postponed
	t.spent, t.documents = t.spent+gained.spent, t.documents+gained.documents
	f.announce(t, shift{shelved: c.links}, waking...)
	t.cut = t.cut || urls != nil && f.tooFew(t)
	return kept
}

// updateHeld returns the tokens that were still valid.
func (t *transaction) updateHeld(domains columns) (kept []string) {
	if domains == nil {
		return nil
	}
	t.each(`WITH given (domain, token, release, spent, settled, wait, delay, answered, passed) AS (
			SELECT * FROM unnest($1::text[], $2::text[], $3::bool[], $4::bigint[], $5::bigint[], $6::interval[], $7::interval[], $8::bool[], $9::bool[])),
		released AS (
			UPDATE crawl_domains d SET quota = greatest(quota - spent, 0), delay = g.delay, due = clock_timestamp() + wait,
				job = NULL, worker = NULL, token = NULL, held_until = NULL, urls = 0, documents = 0,
				doubters = CASE WHEN answered THEN '{}' ELSE doubters END || CASE WHEN passed THEN ARRAY[worker] END
			FROM given g WHERE release AND (d.domain, d.token) = (g.domain, g.token) RETURNING g.token),
		continued AS (
			UPDATE crawl_domains d SET quota = greatest(quota - spent, 0), delay = g.delay,
				due = greatest(held_until + g.delay, clock_timestamp() + wait), urls = urls - spent, documents = documents - settled
			FROM given g WHERE NOT release AND (d.domain, d.token) = (g.domain, g.token) RETURNING g.token)
		SELECT ARRAY(TABLE released UNION ALL TABLE continued)`, domains, []any{&kept}, nil)
	return kept
}
