package crawler

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/triplify/triplify/crawler/fetch"
	"github.com/triplify/triplify/crawler/frontier"
	"github.com/triplify/triplify/crawler/sink"
	"github.com/triplify/triplify/rdf"
)

// Observer is told what becomes of each URL. An error ends the crawl.
type Observer interface {
	Observe(Visit) error
}

// Visit is one try at a URL.
type Visit struct {
	URL  string
	Time time.Time
	// Status is that of the answer, or zero if there was none.
	Status int
	// Bytes and Statements measure the body, and what the sink got of it.
	Bytes, Statements int64
	// Redirect is where the answer pointed to.
	Redirect string
	// Err says why the URL was skipped or failed, and Again that it will be tried again in this run.
	Err   error
	Again bool
	// Omitted is the first part that was left out of a document that is kept.
	Omitted error
	// Links calls visit for each link that is followed. It is nil unless the URL gave a document, and
	// works until Observe returns.
	Links func(visit func(url string) error) error
}

// visit takes a task through the four stages. Its error is one that ends the crawl.
func (c *Crawler) visit(ctx context.Context, task frontier.Task) error {
	d := newDocument(task.URL)
	defer d.free()
	v := Visit{URL: task.URL, Time: time.Now()}
	leased, done := withinLease(ctx, task)
	c.get(leased, task, d, &v)
	done()
	if err := cmp.Or(ctx.Err(), d.spoolError()); err != nil {
		return err
	}
	outcome := frontier.Outcome{NotBefore: c.client.ReadyAt(task.URL), Answered: v.Status != 0 && !fetch.Unreached(v.Err)}
	switch {
	case errors.Is(v.Err, fetch.ErrNotYet), lost(task):
		outcome.Result = frontier.Wait
		return c.frontier.Finish(ctx, task, outcome)
	case fetch.Unreached(v.Err) && task.OthersMayTry():
		outcome.Result, v.Again = frontier.Pass, true
	case fetch.Retryable(v.Err) && task.Failures < c.client.Options().Retries &&
		!is[*rdf.SyntaxError](v.Err): // a JSON-LD context that failed is not asked for again so soon
		outcome.Result, v.Again = frontier.Retry, true
	case fetch.Temporary(v.Err):
		outcome.Result = frontier.Postponed
	case v.Status == http.StatusNotModified:
		outcome.Validators = task.Validators
	case v.Redirect != "":
		loops, err := c.leadsBack(ctx, task.URL, v.Redirect)
		if err != nil {
			return err
		}
		outcome.Redirect, v.Err = c.redirect(task, v.Redirect, loops)
	case d.response != nil && !c.download:
		outcome.Alternate = c.relate(task, d)
	}

	if v.Err == nil && v.Redirect == "" && v.Status != http.StatusNotModified {
		outcome.Validators, v.Statements = d.response.Validators(), d.statements.count
		v.Links = func(visit func(string) error) error {
			return c.eachLink(d, func(links []frontier.Link) (err error) {
				for _, link := range links {
					err = cmp.Or(err, visit(link.URL))
				}
				return err
			})
		}
		// Should the crawl be killed before the document is written, it only adds these again.
		if err := c.eachLink(d, func(links []frontier.Link) error { return c.frontier.Add(ctx, task, links) }); err != nil {
			return err
		}
	}
	return c.settle(ctx, task, outcome, d, v)
}

// get fetches and reads a task's document, and notes in v how that went.
func (c *Crawler) get(ctx context.Context, task frontier.Task, d *document, v *Visit) {
	if !c.options.FetchFilter.AllowsURL(task.URL) {
		v.Err = ErrFiltered
		return
	}
	if d.response, v.Err = c.client.Step(ctx, fetch.Request{URL: task.URL, Validators: task.Validators}); v.Err != nil {
		if status, ok := v.Err.(*fetch.StatusError); ok { //nolint:errorlint // a wrapped one is about another URL
			v.Status = status.Status
		}
		return
	}
	if v.Status, v.Redirect = d.response.Status, d.response.Location; v.Status < http.StatusMultipleChoices {
		v.Err = c.read(ctx, d)
		v.Bytes, v.Omitted = d.body.size, d.omitted
	}
}

// leadsBack reports whether a URL's redirect, and those that are known to follow it, end at that URL.
func (c *Crawler) leadsBack(ctx context.Context, url, target string) (_ bool, err error) {
	for hops := 0; hops < c.client.Options().MaxRedirects && target != "" && target != url && err == nil; hops++ {
		target, err = c.frontier.Redirect(ctx, target)
	}
	return target == url, err
}

// redirect returns a redirect's target if it is to be followed.
func (c *Crawler) redirect(task frontier.Task, target string, loops bool) (string, error) {
	switch {
	case loops:
		return "", fmt.Errorf("%w: they lead in a circle", fetch.ErrRedirects)
	case task.Redirects >= c.client.Options().MaxRedirects:
		return "", fetch.ErrRedirects
	case !c.follows(Link{From: task.URL, To: target, Kind: Redirect}):
		return "", fmt.Errorf("%w, to %s", ErrOutOfScope, target)
	}
	return target, nil
}

// relate notes a document's links that are in no statement. If it is not itself RDF, relate returns
// its first alternate, which is fetched as a redirect would be.
func (c *Crawler) relate(task frontier.Task, d *document) (alternate string) {
	for _, next := range d.response.Links("next") {
		d.related = append(d.related, next.Target)
	}
	mediaType, _ := d.response.MediaType()
	if s, _ := SyntaxOf(d.url, mediaType); pureRDF(s) {
		return ""
	}
	for _, url := range bestAlternates(append(d.response.Links("alternate"), d.alternates...)) {
		if alternate == "" && url != d.url && task.Redirects <= c.client.Options().MaxRedirects &&
			c.follows(Link{From: d.url, To: url, Kind: Alternate}) {
			alternate = url
		}
		d.related = append(d.related, url)
	}
	return alternate
}

var errEnough = errors.New("the crawl has as many documents as were asked for")

// settle writes what came of a task and hands it back, with no checkpoint in between.
func (c *Crawler) settle(ctx context.Context, task frontier.Task, outcome frontier.Outcome, d *document, v Visit) error {
	ctx = context.WithoutCancel(ctx) // an interrupt leaves no document half written
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.broken != nil || c.enough() {
		return cmp.Or(c.broken, errEnough)
	}
	if lost(task) {
		outcome.Result = frontier.Wait
		return c.frontier.Finish(ctx, task, outcome)
	}
	c.dirty, outcome.Statements = true, v.Statements > 0
	err := c.write(ctx, d, v)
	for _, observer := range c.options.Observers {
		if err == nil {
			err = observer.Observe(v)
		}
	}
	if err == nil {
		err = c.frontier.Finish(ctx, task, outcome)
	}
	if c.broken = err; err != nil {
		return err
	}
	if c.tally.add(v); v.Statements > 0 {
		c.record.Documents++
	}
	if c.enough() {
		return errEnough
	}
	return nil
}

func (c *Crawler) enough() bool {
	return c.options.MaxDocuments > 0 && c.record.Documents >= c.options.MaxDocuments
}

func (c *Crawler) write(ctx context.Context, d *document, v Visit) error {
	if v.Links == nil {
		if gone := v.Status == http.StatusNotFound || v.Status == http.StatusGone || v.Redirect != ""; gone && c.record.Refreshing {
			return c.options.Sink.Write(ctx, sink.Document{Graph: d.graph, Statements: sink.Quads(nil)})
		}
		return nil
	}
	doc := sink.Document{Graph: d.graph, Statements: d.statements.each, Body: d.body.reader}
	if c.options.Provenance {
		provenance := sink.Quads(d.provenance())
		doc.Statements = func(emit func(rdf.Quad) error) error {
			if err := provenance(emit); err != nil {
				return err
			}
			return d.statements.each(emit)
		}
	}
	if err := c.options.Sink.Write(ctx, doc); err != nil || c.options.ProvenanceSink == nil {
		return err
	}
	return c.options.ProvenanceSink.Write(ctx, sink.Document{Graph: d.graph, Statements: sink.Quads(d.provenance())})
}
