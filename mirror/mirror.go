// Package mirror keeps copies of Linked Data publishers current by following their update logs.
//
// A [Mirror] first copies an endpoint in bulk, and from then on fetches what its log says has
// changed. The copy lives in a state folder, where documents and the position in the log move
// together. Files and SPARQL stores are filled from there, so no failure of theirs loses a change.
// Deletions wait until a whole run of their endpoint has succeeded.
package mirror

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/triplify/triplify/crawler"
	"github.com/triplify/triplify/crawler/fetch"
	"github.com/triplify/triplify/crawler/sink"
	"github.com/triplify/triplify/internal/database/state"
	"github.com/triplify/triplify/rdf"
)

// DefaultLookBack covers a long transaction and a change of the clocks.
const DefaultLookBack = 2 * time.Hour

// maxRuns is how many endpoints are worked on at once.
const maxRuns = 64

// Options describe a Mirror. Only State is needed.
type Options struct {
	// State is the folder or postgres:// URL that holds the copy. One Mirror has it at a time.
	State string
	Fetch fetch.Options
	// Store opens the SPARQL store that is to hold each document as a graph. It must pass refused on
	// as [sink.SPARQLOptions.Refused].
	Store func(refused func(graph rdf.Term, err error)) (*sink.SPARQL, error)
	// LookBack is how far before its position a log of timestamps is read again.
	LookBack time.Duration
	// Interval is the time between the runs of [Mirror.Follow]. By default it suits each [Method].
	Interval time.Duration
	// Full makes the first run of each endpoint compare everything, and repair copy and store.
	Full bool
	// AllowMassDeletion lets a run do what would fail with [ErrMassDeletion].
	AllowMassDeletion bool
	// Report is told of each run that has ended, and Notice of what a user may want to know on the
	// way. Both may be called concurrently.
	Report func(Result)
	Notice func(endpoint, text string)
}

// Result is what one run did with one endpoint.
type Result struct {
	Endpoint string
	Method   Method
	// Updated and Deleted count the documents that changed, and Documents all in the copy.
	Updated, Deleted, Documents int64
	// Sent counts the graphs that were replaced or dropped in the store.
	Sent int64
	Took time.Duration
	Err  error
}

// ErrMassDeletion is wrapped by the error of a run that would delete more than half of a copy of
// over 100 documents. It has deleted none.
var ErrMassDeletion = errors.New("so large a deletion may be a fault of the publisher")

// Mirror is a copy of some endpoints. It is safe for concurrent use, but an endpoint must not be
// in two calls at once.
type Mirror struct {
	options Options
	copies  *copies
	store   *store // nil if there is none
	reader  *crawler.RDFHandler
	runs    chan struct{} // holds a token for each run under way

	statementsRead atomic.Int64

	mu      sync.Mutex
	clients map[access]*fetch.Client
	meters  map[string]*meter // by endpoint
}

// StatementsRead counts what all runs have read from their endpoints so far, logs included.
func (m *Mirror) StatementsRead() int64 { return m.statementsRead.Load() }

// Open takes up the copy in [Options.State], or starts an empty one.
func Open(ctx context.Context, options Options) (*Mirror, error) {
	options.LookBack = max(cmp.Or(options.LookBack, DefaultLookBack), 0)
	if options.Report == nil {
		options.Report = func(Result) {}
	}
	if options.Notice == nil {
		options.Notice = func(string, string) {}
	}
	db, err := state.OpenLocked(ctx, options.State, component)
	if err != nil {
		return nil, err
	}
	m := &Mirror{
		options: options, copies: &copies{db: db}, reader: crawler.NewRDFHandler(crawler.RDFOptions{}),
		runs: make(chan struct{}, maxRuns), clients: map[access]*fetch.Client{}, meters: map[string]*meter{},
	}
	if options.Store == nil {
		return m, nil
	}
	if m.store, err = openStore(ctx, m.copies, options); err == nil {
		err = m.store.dropForgotten(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return m, nil
}

// Close frees the state and the connections.
func (m *Mirror) Close() error {
	for _, client := range m.clients {
		client.Close()
	}
	if m.store != nil {
		m.store.sink.Close()
	}
	return m.copies.db.Close()
}

// Sync brings some endpoints up to date, side by side. One that fails does not stop the others,
// and the error joins all failures.
func (m *Mirror) Sync(ctx context.Context, endpoints ...Endpoint) error {
	var running sync.WaitGroup
	var failures sync.Mutex
	var err error
	for name, e := range byName(endpoints) {
		running.Go(func() {
			if result := m.run(ctx, e, m.options.Full); result.Err != nil {
				failures.Lock()
				defer failures.Unlock()
				err = errors.Join(err, fmt.Errorf("%s: %w", name, result.Err))
			}
		})
	}
	running.Wait()
	return err
}

// byName keeps the last of the endpoints that share a name. Those without one fail when they run.
func byName(endpoints []Endpoint) map[string]Endpoint {
	named := make(map[string]Endpoint, len(endpoints))
	for i, e := range endpoints {
		name, _ := e.Name()
		named[cmp.Or(name, fmt.Sprint("endpoint ", i+1))] = e
	}
	return named
}

// run updates the copy of one endpoint, passes it on to the store, and reports.
func (m *Mirror) run(ctx context.Context, e Endpoint, full bool) (result Result) {
	select {
	case m.runs <- struct{}{}:
		defer func() { <-m.runs }()
	case <-ctx.Done():
		return Result{Err: ctx.Err()}
	}
	start := time.Now()
	result.Endpoint, _ = e.Name() // newPass has the error
	p, err := m.newPass(ctx, e)
	if err == nil {
		err = p.run(ctx, full)
		if m.store != nil && ctx.Err() == nil {
			var failure error
			result.Sent, failure = m.store.update(ctx, p.source, full && err == nil)
			err = errors.Join(err, failure)
		}
		if ctx.Err() == nil {
			err = errors.Join(err, m.copies.noteOutcome(ctx, p.id, start, err))
		}
		result.Endpoint, result.Method = p.url, p.method
		result.Updated, result.Deleted, result.Documents = p.updated, p.deleted, p.size
	}
	if result.Took, result.Err = time.Since(start), err; ctx.Err() == nil {
		m.options.Report(result)
	} else if err != nil {
		result.Err = ctx.Err()
	}
	return result
}

// Forget drops the copy of an endpoint. Its graphs leave a store now, or else when a Mirror next
// opens that store.
func (m *Mirror) Forget(ctx context.Context, url string) error {
	name, err := Endpoint{URL: url}.Name()
	if err == nil {
		err = m.copies.forget(ctx, name)
	}
	if err != nil || m.store == nil {
		return err
	}
	return m.store.dropForgotten(ctx)
}
