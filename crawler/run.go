package crawler

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/triplify/triplify/crawler/frontier"
	"github.com/triplify/triplify/crawler/sink"
)

// checkpointInterval leaves time for the checkpoint itself within the second that a kill may cost.
const checkpointInterval = 700 * time.Millisecond

// Run crawls until the strategy has no more URLs, ctx is done, or a sink or the state fails. A URL
// that fails is no error of Run; see [Crawler.Stats].
//
// When Run returns nil or ctx's error, the sinks have been through a last checkpoint and can be
// closed. After any other error they may hold part of a document, and are to be discarded.
func (c *Crawler) Run(ctx context.Context) error {
	if err := c.prepare(ctx); err != nil {
		return err
	}
	err := c.rounds(ctx)
	if err == nil {
		c.record.Refreshing, c.dirty = false, true
	} else if errors.Is(err, errEnough) {
		err = nil
	}
	return cmp.Or(c.checkpoint(ctx), err)
}

func (c *Crawler) prepare(ctx context.Context) error {
	origins, err := c.frontier.SeedOrigins(ctx)
	if err != nil {
		return err
	}
	if len(origins) == 0 {
		return ErrNoSeeds
	}
	for _, origin := range origins {
		if _, err := c.client.Trust(origin); err != nil {
			return err
		}
	}
	c.scope = c.options.Stay.filter(origins)
	if c.options.Refresh && !c.record.Refreshing {
		if err := c.frontier.Requeue(ctx); err != nil {
			return err
		}
		c.record.Marks.Retire()
		c.record.Refreshing, c.record.Documents = true, 0
	}
	if c.options.State == "" {
		return nil
	}
	if c.shared() { // a file that this worker does not know may be another's
		c.record.Marks.Guard()
	}
	return eachOutput(c, func(output sink.Checkpointer) error { return output.Resume(c.record.Marks) })
}

// eachOutput calls do for the sinks and observers that are a T.
func eachOutput[T any](c *Crawler, do func(T) error) error {
	outputs := []any{c.options.Sink, c.options.ProvenanceSink}
	for _, observer := range c.options.Observers {
		outputs = append(outputs, observer)
	}
	for _, output := range outputs {
		if output, ok := output.(T); ok {
			if err := do(output); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *Crawler) rounds(ctx context.Context) error {
	for {
		round, err := c.frontier.StartRound(ctx)
		if errors.Is(err, frontier.ErrDone) {
			return nil
		} else if err != nil {
			return err
		}
		c.tally.startRound(round)
		c.broken = eachOutput(c, func(output sink.RoundStarter) error { return output.StartRound(round) })
		c.dirty = true
		if err := c.checkpoint(ctx); err != nil { // so that the state knows a round's files before they are written
			return err
		}
		if c.enough() {
			return errEnough
		}
		if err := c.round(ctx); err != nil {
			return cmp.Or(ctx.Err(), err)
		}
		if err := c.checkpoint(ctx); err != nil { // while the round's files are open
			return err
		}
	}
}

// round works until the frontier has nothing more for this round.
func (c *Crawler) round(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	var asking sync.Mutex
	over := make(chan struct{})
	next := func() (task frontier.Task, err error) {
		asking.Lock()
		defer asking.Unlock()
		select {
		case <-over:
			return task, frontier.ErrDone
		default:
		}
		if task, err = c.frontier.Next(ctx); errors.Is(err, frontier.ErrDone) {
			close(over)
		}
		return task, err
	}
	for range c.options.Workers {
		group.Go(func() error {
			for {
				task, err := next()
				switch {
				case err == nil:
					err = c.visit(ctx, task)
				case errors.Is(err, frontier.ErrCommit):
					err = c.checkpoint(ctx)
				case errors.Is(err, frontier.ErrDone):
					return nil
				}
				if err != nil {
					return err
				}
			}
		})
	}
	group.Go(func() error {
		for ticks := time.Tick(checkpointInterval); ; {
			select {
			case <-ticks:
				if err := c.checkpoint(ctx); err != nil {
					return err
				}
			case <-over:
				return nil
			case <-ctx.Done():
				return nil
			}
		}
	})
	return group.Wait()
}

// checkpoint makes the outputs durable, and only then records their documents as done.
func (c *Crawler) checkpoint(ctx context.Context) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.broken != nil || !c.dirty && !c.shared() { // which gives up domains in a commit
		return c.broken
	}
	c.dirty = false
	c.broken = eachOutput(c, func(output sink.Checkpointer) error {
		return output.Checkpoint(context.WithoutCancel(ctx), c.record.Marks)
	})
	if c.broken == nil {
		c.broken = c.commit(ctx)
	}
	return c.broken
}

func (c *Crawler) commit(ctx context.Context) error {
	note, err := json.Marshal(c.record)
	if err != nil {
		return err
	}
	return c.frontier.Commit(ctx, note)
}
