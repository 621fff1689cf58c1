package frontier

import (
	"context"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/triplify/triplify/crawler/fetch"
)

// claim turns the jobs that River hands out into holds, many at a time, until ctx is done.
func (f *shared) claim(ctx context.Context) error {
	for {
		var offers []*hold
		select {
		case h := <-f.offers:
			offers = append(offers, h)
		case <-ctx.Done():
			return nil
		}
		for rest := time.After(2 * time.Millisecond); rest != nil && len(offers) < 500; {
			select {
			case h := <-f.offers:
				offers = append(offers, h)
			case <-rest:
				rest = nil
			}
		}
		holds, round, err := f.take(ctx, offers)
		if err == nil && len(holds) > 0 {
			err = f.load(ctx, holds, round)
		}
		if err != nil {
			return err
		}
	}
}

// take holds the domains of those offers that it may, and lets the other jobs return.
func (f *shared) take(ctx context.Context, offers []*hold) (holds []*hold, round int, err error) {
	var asked time.Time
	ctx, cancel := withGrace(ctx) // a hold that is taken but not known of is lost for a lease
	defer cancel()
	err = f.transact(ctx, func(t *transaction) {
		asked = time.Now()
		t.lock()
		holds, round = f.choose(t, offers), t.round
		if len(holds) == 0 {
			return
		}
		var rows columns
		for _, h := range holds {
			rows.add(h.name, h.token, h.urls, h.documents, h.delay)
		}
		t.exec(`UPDATE crawl_domains d SET worker = $6, token = h.token, urls = h.urls, documents = h.documents, delay = h.delay,
				held_until = now() + $7, due = greatest(due, now() + $7 + h.delay)
			FROM unnest($1::text[], $2::text[], $3::bigint[], $4::bigint[], $5::interval[]) AS h (domain, token, urls, documents, delay)
			WHERE d.domain = h.domain`, append(rows, f.worker.ID, f.worker.Lease)...)
	})
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, h := range offers {
		if err != nil {
			h.completed = false
		}
		if err != nil || !slices.Contains(holds, h) {
			close(h.gone)
			continue
		}
		h.extend(asked, f.worker.Lease)
		f.holds[&h.domain] = h
	}
	return holds, round, err
}

// choose returns the offers to hold, each with its share of the crawl's limits.
func (f *shared) choose(t *transaction, offers []*hold) (holds []*hold) {
	type row struct {
		job, quota, urls, documents int64
		token                       string
		held, wait, delay           time.Duration
		// This worker has failed to reach it, another has, and one is better placed: it has not tried, or
		// it has reached some server later.
		failed, otherFailed, betterPlaced bool
	}
	var r row
	var name string
	rows := map[string]row{}
	t.each(`SELECT domain, coalesce(job, 0), quota, urls, documents, coalesce(token, ''),
			coalesce(held_until - now(), '0'), due - clock_timestamp(), delay, $2 = ANY(doubters), $2 <> ANY(doubters),
			EXISTS (SELECT FROM crawl_workers w, crawl_workers me WHERE me.id = $2 AND w.id <> $2 AND w.alive > now()
				AND (w.id <> ALL(doubters) OR w.answered > me.answered))
		FROM crawl_domains WHERE domain = ANY($1)`, []any{domainsOf(offers), f.worker.ID},
		[]any{&name, &r.job, &r.quota, &r.urls, &r.documents, &r.token, &r.held, &r.wait, &r.delay, &r.failed, &r.otherFailed, &r.betterPlaced},
		func() { rows[name] = r })
	f.countReserved(t)
	f.mu.Lock()
	room := t.active*5/4/max(t.workers, 1) + 1 - int64(len(f.holds)-f.ended) // a fair share, and a little more
	f.mu.Unlock()

	for _, h := range offers {
		r := rows[h.name]
		h.completed, h.snooze = false, 0
		switch mine := r.token == h.token; { // an earlier try was committed
		case r.job != h.job.ID:
			t.complete(h)
		case !mine && r.held > 0:
			h.snooze = min(r.held, time.Second)
		case !mine && r.failed && r.betterPlaced:
			h.snooze = rand.N(2 * pollInterval) // so that any worker may be the next to look
		case !mine && int64(len(holds)) >= room && passes(h.job) < 3:
		default:
			if !mine {
				h.due = time.Now().Add(r.wait)
			}
			h.delay = max(r.delay, f.plan.Delay)
			h.hasLastWord = func() bool { return !r.betterPlaced || r.otherFailed && f.answeredSince(h.began) }
			t.reservedURLs, t.reservedDocuments = t.reservedURLs-r.urls, t.reservedDocuments-r.documents
			f.reserve(t, h, r.quota)
			holds, rows[h.name] = append(holds, h), row{job: r.job, held: time.Second}
		}
	}
	return holds
}

func (f *shared) answeredSince(t time.Time) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.answered.After(t)
}

func domainsOf(holds []*hold) []string {
	names := make([]string, len(holds))
	for i, h := range holds {
		names[i] = h.name
	}
	return names
}

// sliceTime is about how long a hold starts tasks for.
func (f *shared) sliceTime() time.Duration { return f.worker.Lease / 3 }

func (f *shared) reserve(t *transaction, h *hold, quota int64) {
	share := func(left int64) int64 { return (left + t.active - 1) / max(t.active, 1) }
	const mostTasks = 1000
	h.documents = min(int64(f.sliceTime()/max(h.delay, 1))+2, mostTasks, share(f.documentsLeft(t)))
	h.urls = min(h.documents, share(f.urlsLeft(t)))
	switch {
	case t.cut:
		h.urls = 0
	case f.tooFew(t):
		h.urls = min(h.urls, quota, 1)
	case f.plan.rationed():
		h.urls = min(h.urls, quota)
	}
	t.reservedURLs, t.reservedDocuments = t.reservedURLs+h.urls, t.reservedDocuments+h.documents
}

// load gives holds their tasks, and tells the fetcher what other workers have learnt of their sites.
func (f *shared) load(ctx context.Context, holds []*hold, round int) error {
	var limits columns
	for _, h := range holds {
		limits.add(h.name, h.documents)
	}
	var tasks map[string][]Task
	var sites map[string][]byte
	err := f.transact(ctx, func(t *transaction) {
		var moved shift
		if f.plan.exact() { // links for the next round must not change the ranks of this one
			moved = f.unshelve(t, round, "domain = ANY($1) AND turn <= $2", domainsOf(holds), f.plan.lastTurn(round))
		} else {
			moved = f.unshelve(t, round, neededLinks, append(limits, f.plan.lastTurn(round))...)
		}
		tasks, sites = map[string][]Task{}, map[string][]byte{}
		var task Task
		var etag, lastModified, memory []byte
		t.each(`SELECT h.domain, u.* FROM unnest($1::text[], $2::bigint[]) AS h (domain, most), LATERAL (
				SELECT url, depth, redirects, failures, etag, last_modified, turn < 0 FROM crawl_urls
				WHERE status = 0 AND domain = h.domain AND turn <= $3 AND (turn < 0 OR vocabulary = 1 OR NOT $4)
				ORDER BY turn, rank, left(url, 256) LIMIT h.most) AS u`,
			append(limits, f.plan.lastTurn(round), f.plan.vocabularyOnly(round)),
			[]any{&task.domain, &task.URL, &task.Depth, &task.Redirects, &task.Failures, &etag, &lastModified, &task.exempt}, func() {
				task.Validators = fetch.Validators{ETag: string(etag), LastModified: string(lastModified)}
				tasks[task.domain], sites[fetch.Origin(task.URL)] = append(tasks[task.domain], task), nil
			})
		var origin string
		t.each("SELECT origin, memory FROM crawl_sites WHERE origin = ANY($1)", []any{slices.Collect(maps.Keys(sites))},
			[]any{&origin, &memory}, func() { sites[origin] = memory })
		if moved.taken > 0 {
			t.lock()
			f.announce(t, moved)
		}
	})
	if err != nil {
		return err
	}
	for origin, memory := range sites {
		if memory != nil && f.worker.Client != nil {
			f.worker.Client.Learn(origin, memory)
		}
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, h := range holds {
		f.begin(h, round, tasks[h.name], sites)
	}
	f.signal()
	return nil
}

func (f *shared) begin(h *hold, round int, tasks []Task, sites map[string][]byte) {
	h.sites = map[string][]byte{}
	counted := int64(0)
	for _, task := range tasks {
		if !task.exempt {
			if counted++; counted > h.urls {
				break
			}
		}
		if task.hold = h; f.plan.rationed() {
			task.Depth = round
		}
		origin := fetch.Origin(task.URL)
		h.tasks, h.sites[origin] = append(h.tasks, task), sites[origin]
	}
	h.queued = int64(len(h.tasks))
	// Slices differ in length, so that those that began together do not all end together.
	now := time.Now()
	h.until = now.Add(min(max(h.due.Sub(now), 0), longestWait) + f.sliceTime()*3/4 + rand.N(f.sliceTime()/2))
	f.carryOn(h)
}
