package registry

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/maypok86/otter/v2"

	"github.com/triplify/triplify/crawler/fetch"
	"github.com/triplify/triplify/internal/stranger"
	"github.com/triplify/triplify/mirror"
	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/updates"
)

const (
	// A poll holds one of the slots until it ends or slotTime has passed. That bounds the rate at
	// which polls start, and yet lets no number of slow endpoints hold up the rest.
	slots    = 128
	slotTime = 250 * time.Millisecond

	// quietRequests is the most that a poll asks, with robots.txt, if it finds nothing new.
	quietRequests = 3
	// visitorLife is a little less than the fetcher keeps robots.txt, so only a new visitor reads that.
	visitorLife = 23 * time.Hour

	pollTimeout = 30 * time.Minute // which the first poll of a site with a long Crawl-delay needs
)

// Run polls each endpoint in its time, until ctx ends.
func (r *Registry) Run(ctx context.Context) {
	var polls sync.WaitGroup
	defer polls.Wait()
	ticker := time.NewTicker(min(r.options.Interval/4+1, time.Second))
	defer ticker.Stop()
	for {
		if err := r.poller.start(ctx, r.options.Interval, &polls); err != nil && ctx.Err() == nil {
			r.options.Logger.Error("cannot find the endpoints to poll", "error", err)
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
	}
}

// Poll polls every endpoint once, and waits for that. It is for callers that do not use Run.
func (r *Registry) Poll(ctx context.Context) error {
	var polls sync.WaitGroup
	defer polls.Wait()
	return r.poller.start(ctx, 0, &polls)
}

type poller struct {
	store  *Store
	gate   *stranger.Gate
	logger *slog.Logger
	slots  chan struct{}

	// visitors are kept, by entry, for what they know of robots.txt and Retry-After.
	visitors *otter.Cache[int64, *stranger.Visitor]

	mu   sync.Mutex
	busy map[int64]bool
}

func newPoller(store *Store, gate *stranger.Gate, logger *slog.Logger) *poller {
	return &poller{
		store: store, gate: gate, logger: logger, slots: make(chan struct{}, slots),
		busy: map[int64]bool{},
		visitors: otter.Must(&otter.Options[int64, *stranger.Visitor]{
			ExpiryCalculator: otter.ExpiryCreating[int64, *stranger.Visitor](visitorLife),
		}),
	}
}

// start begins a poll of each endpoint that has not had one for some time.
func (p *poller) start(ctx context.Context, interval time.Duration, polls *sync.WaitGroup) error {
	ids, err := p.claim(ctx, interval)
	for _, id := range ids {
		p.slots <- struct{}{}
		polls.Go(func() {
			free := sync.OnceFunc(func() { <-p.slots })
			defer free()
			defer time.AfterFunc(slotTime, free).Stop()
			if err := p.poll(ctx, id); err != nil && ctx.Err() == nil {
				p.logger.Error("cannot record a poll", "endpoint", id, "error", err)
				// The entry is still due, and its endpoint is not to pay for that.
				select {
				case <-time.After(interval):
				case <-ctx.Done():
				}
			}
			p.mu.Lock()
			defer p.mu.Unlock()
			delete(p.busy, id)
		})
	}
	return err
}

// claim marks the entries that are due as busy, and returns those that were not.
func (p *poller) claim(ctx context.Context, interval time.Duration) (claimed []int64, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	ids, err := p.store.due(ctx, time.Now().Add(-interval))
	for _, id := range ids {
		if !p.busy[id] {
			p.busy[id], claimed = true, append(claimed, id)
		}
	}
	return claimed, err
}

// poll looks at one endpoint. Its error is one of the store.
func (p *poller) poll(ctx context.Context, id int64) error {
	before, err := readRecord(ctx, p.store.db, "id = $1", id)
	if err != nil || !before.listed {
		return err
	}
	now, reads := time.Now().UTC(), quietRequests
	v, known := p.visitors.GetIfPresent(id)
	if !known {
		v, reads = p.gate.Visitor(), reads-1
		p.visitors.Set(id, v)
	}
	limited, cancel := context.WithTimeout(ctx, pollTimeout)
	defer cancel()
	after, err := look(limited, v, *before, now, reads)
	if v.Rest(); ctx.Err() != nil {
		return ctx.Err()
	}
	switch {
	case err != nil && before.Failure == "":
		p.logger.Warn("an endpoint is unreachable", "url", before.URL, "error", err)
		after.FailingSince = now
		fallthrough
	case err != nil:
		after.Failure = stranger.Explain(err).Cause
	case before.Failure != "":
		p.logger.Info("an endpoint is back", "url", before.URL)
		after.Failure, after.FailingSince = "", time.Time{}
	}
	return p.store.notePoll(ctx, before, &after, now)
}

// look returns a record as its endpoint is now, or as far as that is known when it fails.
func look(ctx context.Context, v *stranger.Visitor, r record, now time.Time, reads int) (record, error) {
	stale := now.Sub(r.memory.Described) >= day
	k, err := r.readLog(ctx, v, now, budget{reads, !stale})
	noLog := err != nil
	if hasNoRDF(err) && len(r.memory.Watch.Collections) > 1 {
		r.memory.Watch.Collections = nil // one has gone, so the tree is not the one that was known
		k, err = r.readLog(ctx, v, now, budget{reads: 1})
	}
	switch {
	case err != nil && !hasNoRDF(err) && (r.Log != "" || !isWithheld(err)):
		return r, err
	case k != nil:
		stale = stale && (k.reads == 1 || k.Newest.After(r.Updated)) // a quiet poll stays cheap
		r.memory.Watch, r.Activity = k.watch, k.activity
		if !k.Newest.IsZero() {
			r.Log, r.Updated = r.URL+updates.Path, k.Newest
		}
	}
	// Without a log, only its description shows that the endpoint is still there.
	if !stale && !noLog && (r.Failure == "" || !k.Newest.IsZero()) {
		return r, nil
	}
	p, err := describe(ctx, v, r.URL, r.memory.HasVoID)
	if err != nil {
		return r, err
	}
	if p.url != r.URL {
		return r, errMoved
	}
	if r.adopt(p, now); k != nil && !k.Newest.IsZero() {
		r.Log = r.URL + updates.Path
	}
	return r, nil
}

// isWithheld reports whether an error of read is the way of some servers to say that they have no
// such thing: a store of static files answers 403, and a robots.txt may allow only what is there.
func isWithheld(err error) bool {
	failure, answered := errors.AsType[*fetch.StatusError](err)
	return errors.Is(err, fetch.ErrRobots) || answered && failure.Status < http.StatusInternalServerError && !fetch.Temporary(err)
}

// adopt takes over what an endpoint says of itself.
func (r *record) adopt(p *profile, now time.Time) {
	r.Description, r.memory.HasVoID, r.memory.Described = p.description(r.memory.Declared), p.isVoID, now
}

func (r *record) readLog(ctx context.Context, v *stranger.Visitor, now time.Time, b budget) (*walk, error) {
	return r.memory.Watch.poll(r.URL+updates.Path, r.Activity, now, b, func(iri string) ([]mirror.Part, error) {
		parts, err := mirror.ReadParts(r.URL, iri, func(emit func(rdf.Quad) error) error {
			_, err := read(ctx, v, iri, stranger.MaxSize, emit)
			return err
		})
		if _, foreign := errors.AsType[*mirror.BaseError](err); foreign {
			return nil, errOtherBase
		}
		return parts, err
	})
}
