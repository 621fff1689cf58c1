package frontier

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"errors"
	"log/slog"
	"math"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"
	"github.com/riverqueue/river/rivertype"
)

// slice is the River job of working on a domain for some seconds. The transaction that records its
// end inserts the next.
type slice struct {
	Domain string `json:"domain"`
}

func (slice) Kind() string { return "crawl_domain" }

func (slice) InsertOpts() river.InsertOpts {
	return river.InsertOpts{MaxAttempts: math.MaxInt16, UniqueOpts: river.UniqueOpts{ByArgs: true, ByState: []rivertype.JobState{
		rivertype.JobStateAvailable, rivertype.JobStatePending, rivertype.JobStateRetryable, rivertype.JobStateRunning, rivertype.JobStateScheduled,
	}}}
}

// longestWait is how long a domain is held before it is due. River's scheduler is no finer.
const longestWait = 6 * time.Second

// pollInterval is how often River looks for jobs that nobody announces, such as those that were snoozed.
const pollInterval = 200 * time.Millisecond

// newJobs returns a client that is not started.
func (f *shared) newJobs(ctx context.Context) (*river.Client[pgx.Tx], error) {
	driver, quiet := riverpgxv5.New(f.db.Pool()), slog.New(slog.DiscardHandler)
	migrator, err := rivermigrate.New(driver, &rivermigrate.Config{Schema: f.db.Schema(), Logger: quiet})
	if err != nil {
		return nil, err
	}
	err = f.db.Update(ctx, func(*sql.Tx) error { // which keeps other workers from doing the same
		_, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
		return err
	})
	if err != nil {
		return nil, err
	}
	workers := river.NewWorkers()
	river.AddWorker(workers, &sliceWorker{f: f})
	// A domain mostly waits for its delay to pass, so it takes several to keep a request under way.
	const usualLatency = 100 * time.Millisecond
	domains := min(f.worker.Requests*(2+int(min(f.plan.Delay, longestWait)/usualLatency)), river.QueueNumWorkersMax)
	return river.NewClient(driver, &river.Config{
		Schema: f.db.Schema(), Logger: quiet, Workers: workers, Queues: map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: domains}},
		FetchCooldown: 10 * time.Millisecond, FetchPollInterval: pollInterval,
		JobTimeout: f.worker.Lease, RescueStuckJobsAfter: f.worker.Lease, JobStuckThreshold: 24 * time.Hour,
		CompletedJobRetentionPeriod: time.Second, ReindexerSchedule: river.NeverSchedule(),
	})
}

// startJobs lets ctx end the wait for the server, but not the client, which runs as long as the context
// that it is started with.
func (f *shared) startJobs(ctx context.Context) error {
	running, abort := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, abort)()
	return f.retry(ctx, func() error { return f.jobs.Start(running) })
}

type sliceWorker struct {
	river.WorkerDefaults[slice]
	f *shared
}

// Timeout is the age at which River gives a job to another worker: the lease, or the later time that
// [shared.renew] has made its output.
func (w *sliceWorker) Timeout(job *river.Job[slice]) time.Duration {
	var until time.Time
	if json.Unmarshal(job.Output(), &until) != nil || job.AttemptedAt == nil {
		return w.f.worker.Lease
	}
	return max(w.f.worker.Lease, until.Sub(*job.AttemptedAt))
}

func (*sliceWorker) NextRetry(*river.Job[slice]) time.Time { return time.Now() }

// Work lasts until the hold has been given up. The hold keeps its own time, as it may be renewed.
func (w *sliceWorker) Work(ctx context.Context, job *river.Job[slice]) error {
	h := &hold{
		domain: domain{name: job.Args.Domain}, job: job, jobContext: context.WithoutCancel(ctx), began: time.Now(),
		token: rand.Text(), gone: make(chan struct{}),
	}
	select {
	case w.f.offers <- h:
		<-h.gone
	case <-w.f.life.Done():
	}
	if h.completed {
		return nil
	}
	return river.JobSnooze(h.snooze)
}

// complete ends a hold's job with a transaction, unless River has taken it for lost.
func (t *transaction) complete(h *hold) {
	if t.err == nil {
		ctx, cancel := context.WithCancel(h.jobContext)
		defer cancel()
		defer context.AfterFunc(t.ctx, cancel)()
		var job *river.Job[slice]
		job, t.err = river.JobCompleteTx[*riverpgxv5.Driver](ctx, t.tx, h.job)
		if errors.Is(t.err, rivertype.ErrNotFound) { // it was completed by another, and has been cleaned away
			t.err = nil
		}
		h.completed = job != nil && job.State == rivertype.JobStateCompleted
	}
}

// passes counts the times that a job has been handed back unworked.
func passes(job *river.Job[slice]) int {
	var metadata struct{ Snoozes int }
	_ = json.Unmarshal(job.Metadata, &metadata) // River wrote it
	return metadata.Snoozes
}

// tend shows that the worker is alive, learns what the others have done, and looks after the holds.
func (f *shared) tend(ctx context.Context) error {
	beat := min(f.worker.Lease/10, time.Second)
	var lastBeat time.Time
	for ticks := time.Tick(100 * time.Millisecond); ; {
		select {
		case <-ticks:
		case <-ctx.Done():
			return nil
		}
		expiring, idle := f.reviewHolds()
		err := f.renew(ctx, expiring)
		if since := time.Since(lastBeat); err == nil && since >= beat {
			lastBeat, err = time.Now(), f.beat(ctx)
		} else if err == nil && idle {
			err = f.transact(ctx, func(t *transaction) { t.read("") })
		}
		if err != nil {
			return err
		}
	}
}

func (f *shared) beat(ctx context.Context) error {
	return f.transact(ctx, func(t *transaction) {
		t.exec("UPDATE crawl_workers SET seen = now(), alive = now() + $2 WHERE id = $1", f.worker.ID, f.worker.Lease)
		t.read("")
		// River's leader looks for lost jobs when it takes office, and then only every half minute.
		const overdue = `UPDATE crawl SET hastened = now() WHERE hastened < now() - greatest($1::interval, '5s') AND EXISTS (
			SELECT FROM river_job WHERE state = 'running' AND attempted_at < now() - $1::interval * 1.1
				AND coalesce((metadata->>'output')::timestamptz, attempted_at) < now() - $1::interval * 0.1)`
		if t.exec(overdue, f.worker.Lease) > 0 {
			t.err = f.jobs.Notify().RequestResignTx(ctx, t.tx)
		}
	})
}

// renew makes the jobs of some holds longer by a lease, as a slow server or a large document needs.
func (f *shared) renew(ctx context.Context, holds []*hold) error {
	if len(holds) == 0 {
		return nil
	}
	asked := time.Now()
	var rows columns
	for _, h := range holds {
		rows.add(h.name, h.token)
	}
	err := f.transact(ctx, func(t *transaction) {
		for _, h := range holds {
			if t.err == nil {
				until := h.job.AttemptedAt.Add(time.Since(h.began) + f.worker.Lease)
				if _, t.err = f.jobs.JobUpdateTx(ctx, t.tx, h.job.ID, &river.JobUpdateParams{Output: until}); errors.Is(t.err, rivertype.ErrNotFound) {
					t.err = nil
				}
			}
		}
	})
	if err != nil {
		return err
	}
	var renewed []string
	err = f.transact(ctx, func(t *transaction) {
		t.lock()
		t.each(`WITH renewed AS (
				UPDATE crawl_domains d SET held_until = now() + $3, due = greatest(due, now() + $3 + delay)
				FROM unnest($1::text[], $2::text[]) AS h (domain, token) WHERE (d.domain, d.token) = (h.domain, h.token) RETURNING h.token)
			SELECT ARRAY(SELECT token FROM renewed)`, append(rows, f.worker.Lease), []any{&renewed}, nil)
	})
	if err != nil {
		return err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, h := range holds {
		if slices.Contains(renewed, h.token) {
			h.extend(asked, f.worker.Lease)
		} else {
			h.lose()
		}
	}
	return nil
}
