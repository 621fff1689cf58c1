package mirror

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/triplify/triplify/crawler/fetch"
)

// pass is one run's work on the copy of one endpoint.
type pass struct {
	*Mirror
	*intake
	client *fetch.Client
	// wantedBase is the base that the user gave now. The copy has it once it is begun afresh.
	wantedBase string
	// clock is the publisher's time at its first answer.
	clock time.Time
	// known holds the validators of the last run, and learnt those for the next.
	known, learnt validators
}

func (m *Mirror) newPass(ctx context.Context, e Endpoint) (*pass, error) {
	name, err := e.Name()
	if err != nil {
		return nil, err
	}
	p := &pass{Mirror: m, wantedBase: withSlash(cmp.Or(e.Base, name)), learnt: validators{}}
	if p.client, err = m.client(e, name); err != nil {
		return nil, err
	}
	s, err := m.copies.source(ctx, name)
	if err != nil {
		return nil, err
	}
	// Validators describe the copy as the last run left it, so none is stored until this one ends.
	p.known, s.validators = s.validators, nil
	p.intake = newIntake(m.copies, s, func(text string) { m.options.Notice(name, text) })
	p.meter = m.meterOf(name, e.Quota)
	return p, nil
}

// errLost means that the log cannot be followed from the position.
var errLost = errors.New("the log cannot be followed from where the copy is")

// receive brings in what has changed, or else a fresh copy.
func (p *pass) receive(ctx context.Context, full bool) error {
	err := errLost
	if !full && p.base == p.wantedBase {
		err = p.resume(ctx)
	}
	if errors.Is(err, errLost) {
		if err != errLost { //nolint:errorlint // only one with a cause is news
			p.notice(err.Error() + "; taking a fresh copy")
		}
		err = p.start(ctx)
	}
	return err
}

func (p *pass) run(ctx context.Context, full bool) error {
	err := p.meter.limitTime(ctx, func(ctx context.Context) error { return p.receive(ctx, full) })
	if err == nil {
		p.copying, p.validators = false, p.learnt
	}
	// What has arrived is right even if the rest has not, and need not be fetched again.
	if err = errors.Join(err, p.drain(ctx)); err != nil {
		return err
	}
	err = p.settle(ctx, p.options.AllowMassDeletion)
	if errors.Is(err, ErrMassDeletion) && p.method != Journal {
		// No log of timestamps would tell that the documents are back.
		p.position = ""
		err = errors.Join(err, p.drain(ctx))
	}
	return err
}

// resume goes on from where the last run ended.
func (p *pass) resume(ctx context.Context) error {
	if p.copying && p.method != Journal {
		if unfinished, err := p.copies.crawling(ctx, p.id); err != nil || !unfinished {
			return cmp.Or(err, errLost)
		}
		return p.crawl(ctx)
	}
	switch {
	case p.position == "":
		return errLost
	case p.method == Journal:
		return lost(p.readJournal(ctx, p.position, nil))
	case p.method == Feed:
		return p.followFeed(ctx)
	}
	return p.followTree(ctx)
}

// start takes a position in the log, and then copies everything. The copy keeps its old position
// until the endpoint has shown that it still publishes data.
func (p *pass) start(ctx context.Context) (err error) {
	if err := p.drain(ctx); err != nil {
		return err
	}
	old, begun := p.base, false
	defer func() {
		if !begun {
			p.base = old
		}
	}()
	p.base, p.known, p.learnt = p.wantedBase, nil, validators{}
	begin := func(method Method, position string) error {
		begun = true
		return p.begin(ctx, method, position)
	}
	// Trying the journal first spares the best case a request, and the delay that follows it.
	err = p.readJournal(ctx, "", func() error { return begin(Journal, "") })
	if _, answered := errors.AsType[*fetch.StatusError](err); begun || fetch.Temporary(err) && !answered {
		return err
	}
	method, root, failure := p.discover(ctx)
	if failure != nil || method == Journal {
		return cmp.Or(failure, err)
	}
	var position string
	if method == Feed || method == Tree {
		newest, err := p.newest(ctx, root, map[string]bool{})
		if err != nil {
			return err
		}
		position = newest.Format(time.RFC3339)
	}
	if err := p.copyDump(ctx, func() error { return begin(method, position) }); !errors.Is(err, errNoDump) {
		return err
	}
	if err := p.checkRoot(ctx); err != nil {
		return err
	}
	if err := begin(method, position); err != nil {
		return err
	}
	return p.crawl(ctx)
}

// owns reports whether an IRI lies below the base, however a store might resolve it.
func (p *pass) owns(iri string) bool { return isBelow(p.base, iri) }

func isBelow(base, iri string) bool {
	path, below := strings.CutPrefix(iri, base)
	if !below || !strings.Contains(path, ".") {
		return below
	}
	path = "/" + path[:strings.IndexAny(path+"?", "?#")] + "/"
	return !strings.Contains(path, "/../") && !strings.Contains(path, "/./")
}

// locate returns where an IRI below the base is served.
func (p *pass) locate(iri string) string { return p.url + strings.TrimPrefix(iri, p.base) }

// lost marks the failure of a log that is no longer there.
func lost(err error) error {
	if fetch.IsAbsent(err) || errors.Is(err, errNotData) {
		return fmt.Errorf("%w (%w)", errLost, err)
	}
	return err
}
