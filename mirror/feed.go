package mirror

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/triplify/triplify/internal/description"
	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/updates"
	"github.com/triplify/triplify/updates/feed"
)

// readJournal reads all that follows a position, in one answer. It calls begin, if that is set, as
// soon as the answer has shown itself to be this endpoint's feed.
func (p *pass) readJournal(ctx context.Context, position string, begin func() error) error {
	page := &feedPage{pass: p, ctx: ctx}
	_, err := p.read(ctx, bulk(p.feedURL(feed.SinceParameter, position)), func(q rdf.Quad) error {
		if begin != nil {
			if predicate := q.Predicate.Value(); predicate != feed.Member && predicate != feed.Position || !p.owns(q.Subject.Value()) {
				return fmt.Errorf("%w that describes a feed below %s", errNotData, p.base)
			}
			if err := begin(); err != nil {
				return err
			}
			begin = nil
		}
		return page.take(q)
	})
	if err == nil && !page.positioned {
		return errors.New("the feed ended before it gave a position")
	}
	return err
}

// followFeed reads the pages from some time before the position on.
func (p *pass) followFeed(ctx context.Context) error {
	// Rounding keeps the URLs the same from one run to the next, and so their validators of use.
	next := p.feedURL(feed.FromParameter, p.lookBackTo().Truncate(10*time.Minute).Format(time.RFC3339))
	for asked := map[string]bool{}; next != ""; {
		if asked[next] {
			return fmt.Errorf("the feed leads back to %s", next)
		}
		asked[next] = true
		learnt, err := p.readFeedPage(ctx, next)
		if err != nil {
			return lost(err)
		}
		p.learnt[next], next = learnt, learnt.Next
	}
	return nil
}

func (p *pass) readFeedPage(ctx context.Context, url string) (validator, error) {
	page, request := &feedPage{pass: p, ctx: ctx, dated: true}, bulk(url)
	request.Validators = p.known[url].Validators
	response, err := p.read(ctx, request, page.take)
	switch {
	case err != nil:
		return validator{}, err
	case response.Status == http.StatusNotModified:
		p.advance(time.Time{})
		return p.known[url], nil
	case !page.recognized:
		return validator{}, fmt.Errorf("%s: %w that describes a feed", url, errNotData)
	}
	if err := page.endMember(); err != nil {
		return validator{}, err
	}
	p.advance(page.newest)
	return validator{response.Validators(), page.next}, nil
}

func (p *pass) feedURL(parameter, value string) string {
	return p.url + feed.Path + "?" + url.Values{parameter: {value}}.Encode()
}

// feedPage takes the statements of a page in the order that the feed gives them, and passes each
// member on as soon as it is whole.
type feedPage struct {
	*pass
	ctx   context.Context
	dated bool // it is a page over an update query, and newest is wanted

	member, document rdf.Term
	isDeletion       bool
	records          []byte

	recognized bool // as a page over an update query
	positioned bool // the last statement was a position
	next       string
	newest     time.Time // of the members that are not ahead of the publisher's clock
}

func (f *feedPage) take(q rdf.Quad) error {
	f.positioned = false
	if !q.Graph.IsZero() {
		return f.describeDocument(&q)
	}
	predicate, object := q.Predicate.Value(), q.Object.Value()
	if q.Subject == f.member {
		f.describeMember(predicate, q.Object)
		return nil
	}
	switch predicate {
	case feed.Member:
		err := f.endMember()
		f.member = q.Object
		return err
	case feed.Position:
		if err := f.endMember(); err != nil || f.dated {
			return err
		}
		f.position, f.positioned = object, true
	case feed.Node:
		if !f.owns(object) {
			return &BaseError{Base: f.base, IRI: object}
		}
		f.next = f.locate(object)
	case rdf.RDFType:
		f.recognized = f.recognized || object == feed.Collection
	}
	return nil
}

// describeDocument takes a statement in a graph. In the stream since a position, a graph has the name
// of its document and stands for its member.
func (f *feedPage) describeDocument(q *rdf.Quad) (err error) {
	if q.Graph != f.member && !f.dated {
		if err := f.endMember(); err != nil {
			return err
		}
		f.member, f.document = q.Graph, q.Graph
	}
	if q.Graph != f.member || f.document.IsZero() {
		return fmt.Errorf("the graph %.200s does not follow its update", q.Graph.Value())
	}
	f.records, err = description.Bound(f.document.Value(), description.AppendRecord(f.records, place(q, f.document)))
	return err
}

func (f *feedPage) describeMember(predicate string, object rdf.Term) {
	switch predicate {
	case feed.IsVersionOf:
		f.document = object
	case rdf.RDFType:
		f.isDeletion = f.isDeletion || object.Value() == updates.Deletion
	case updates.UpdatedAt:
		if f.dated {
			f.newest = f.later(f.newest, parseTime(object.Value()))
		}
	}
}

func (f *feedPage) endMember() error {
	member, name, records, deleted := f.member, f.document.Value(), f.records, f.isDeletion
	f.member, f.document, f.records, f.isDeletion = rdf.Term{}, rdf.Term{}, f.records[:0], false
	switch {
	case member.IsZero():
		return nil
	case deleted && !f.owns(name):
		return nil // from before the base changed, and so not in the copy
	case deleted:
		return f.put(f.ctx, name, nil)
	case len(records) == 0:
		return fmt.Errorf("the update %.200s has no description", member.Value())
	case !f.owns(name):
		return &BaseError{Base: f.base, IRI: name}
	}
	return f.put(f.ctx, name, records)
}
