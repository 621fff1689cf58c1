package frontier

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/riverqueue/river"
)

func (f *shared) StartRound(ctx context.Context) (int, error) {
	if err := f.saveLinks(ctx); err != nil {
		return 0, err
	}
	var round int
	var done bool
	err := f.transact(ctx, func(t *transaction) {
		t.lock()
		// Any other worker may have started the next round, or found more to do in this one.
		if done = false; t.round < 0 || t.round == f.round && t.settled {
			done = !f.advance(t)
		} else if t.active == 0 || !f.begun && t.workers == 1 {
			f.wakeAll(t)
		}
		round = t.round
	})
	switch {
	case err != nil:
		return 0, err
	case done:
		return 0, ErrDone
	}
	f.mu.Lock()
	f.round, f.over = round, false
	f.mu.Unlock()
	if !f.begun {
		f.begun = true
		f.tending.Go(func() { f.fail(f.claim(f.life)) })
		err = f.startJobs(ctx)
	}
	return round, err
}

// advance starts the next round, if there is one.
func (f *shared) advance(t *transaction) bool {
	last := !f.plan.Rounds || t.round >= f.plan.lastRound()
	if t.shelved > 0 && (t.shelved <= fewLinks || f.plan.rationed() && !last) { // the former for an exact Size
		f.announce(t, f.unshelve(t, t.round, "true"))
	}
	if t.round >= 0 {
		if f.documentsLeft(t) <= 0 {
			return false
		}
		if last || t.queued+t.shelved == 0 {
			t.refreshing = false
			return false
		}
	}
	t.round, t.cut = t.round+1, false
	if f.plan.rationed() {
		t.exec("UPDATE crawl_domains SET quota = 0 WHERE quota > 0")
		t.exec(`UPDATE crawl_domains SET quota = $1 WHERE domain IN (
			SELECT domain FROM crawl_urls WHERE status = 0 GROUP BY domain ORDER BY count(*) DESC, domain LIMIT $2)`,
			orUnlimited(f.plan.PerDomain), orUnlimited(f.plan.Domains))
		if f.plan.Ranked {
			// What is left over gets this round's turn, so that rank alone orders the queue.
			t.exec("UPDATE crawl_urls SET turn = $1 WHERE status = 0 AND turn >= 0 AND turn < $1", t.round)
		}
	}
	f.wakeAll(t)
	return true
}

// conclude finds out whether a round in which no domain has a job is over.
func (f *shared) conclude(ctx context.Context) error {
	var over bool
	err := f.transact(ctx, func(t *transaction) {
		if t.lock(); t.active == 0 && !t.settled { // what was reserved of a limit may have come back
			f.wakeAll(t)
		}
		over = t.settled
	})
	f.mu.Lock()
	defer f.mu.Unlock()
	f.over = over
	return err
}

// countReserved notes what holds may still spend of the crawl's limits.
func (f *shared) countReserved(t *transaction) {
	if f.plan.MaxURLs > 0 || f.plan.MaxDocuments > 0 {
		t.each("SELECT coalesce(sum(urls), 0)::bigint, coalesce(sum(documents), 0)::bigint FROM crawl_domains WHERE worker IS NOT NULL",
			nil, []any{&t.reservedURLs, &t.reservedDocuments}, nil)
	}
}

func (f *shared) urlsLeft(t *transaction) int64 {
	return left(int64(f.plan.MaxURLs), t.spent+t.reservedURLs)
}

func (f *shared) documentsLeft(t *transaction) int64 {
	return left(f.plan.MaxDocuments, t.documents+t.reservedDocuments)
}

func left(limit, used int64) int64 {
	if limit < 1 {
		return math.MaxInt64 / 2
	}
	return max(limit-used, 0)
}

// tooFew reports whether MinDomains ends the round at the next URL that is tried.
func (f *shared) tooFew(t *transaction) bool {
	return f.plan.Rounds && t.active < int64(f.plan.MinDomains) && (t.round > 0 || f.plan.CutSeeds)
}

func (f *shared) wakeAll(t *transaction) {
	f.wake(t, "true")
	t.settled = t.active == 0
}

// wake gives a job to each domain that meets a condition, has work in this round, and has none.
func (f *shared) wake(t *transaction, condition string, args ...any) {
	f.countReserved(t)
	lastTurn := f.plan.lastTurn(t.round)
	switch {
	case t.round < 0 || f.documentsLeft(t) == 0:
		lastTurn = noTurn
	case t.cut || f.urlsLeft(t) == 0:
		lastTurn = exemptTurn
	}
	var jobs []river.InsertManyParams
	var name string
	var wait time.Duration
	t.each(`SELECT domain, due - now() FROM crawl_domains d,
			LATERAL (SELECT CASE WHEN $2 AND quota = 0 THEN least($1, -1) ELSE $1 END AS turn) AS last
		WHERE job IS NULL AND `+condition+` AND (
			EXISTS (SELECT FROM crawl_links l WHERE l.domain = d.domain AND l.turn <= last.turn OFFSET 0) OR
			EXISTS (SELECT FROM crawl_urls u WHERE status = 0 AND u.domain = d.domain AND u.turn <= last.turn
				AND (u.turn < 0 OR vocabulary = 1 OR NOT $3) OFFSET 0)) -- OFFSET keeps the planner from reading all
		ORDER BY due`,
		append([]any{lastTurn, f.plan.rationed(), f.plan.vocabularyOnly(t.round)}, args...), []any{&name, &wait}, func() {
			job := river.InsertManyParams{Args: slice{Domain: name}}
			if wait > longestWait {
				job.InsertOpts = &river.InsertOpts{ScheduledAt: time.Now().Add(wait)}
			}
			jobs = append(jobs, job)
		})
	for jobs := range slices.Chunk(jobs, 2000) {
		if t.err != nil {
			return
		}
		inserted, err := f.jobs.InsertManyTx(t.ctx, t.tx, jobs)
		var rows columns
		for i, result := range inserted {
			rows.add(jobs[i].Args.(slice).Domain, result.Job.ID)
		}
		t.err = err
		t.active += t.exec("UPDATE crawl_domains d SET job = j.id FROM unnest($1::text[], $2::bigint[]) AS j (domain, id) WHERE d.domain = j.domain", rows...)
		t.settled = false
	}
}
