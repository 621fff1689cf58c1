package mirror

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/triplify/triplify/crawler/fetch"
	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/updates"
	"github.com/triplify/triplify/updates/feed"
)

// Method is the way that an endpoint's changes are found. It is empty until that is known.
type Method string

// The methods, from the most exact.
const (
	Journal Method = "journal" // the feed over a journal, which misses nothing
	Feed    Method = "feed"    // the feed over an update query
	Tree    Method = "tree"    // the update tree, and a request for each resource
	Compare Method = "compare" // there is no log, so everything is read each time
)

// interval returns a time between runs that is in proportion to what a run costs the publisher.
func (m Method) interval() time.Duration {
	switch m {
	case Feed:
		return 30 * time.Second
	case Tree:
		return 5 * time.Minute
	case Compare:
		return time.Hour
	}
	return 3 * time.Second
}

// discover returns the best method that the root of the update tree offers, and that root.
func (p *pass) discover(ctx context.Context) (Method, *collection, error) {
	method, streamBase := Compare, p.base
	root, err := p.readCollection(ctx, p.base+updates.Path, func(q rdf.Quad) {
		base, isFeed := strings.CutSuffix(q.Subject.Value(), feed.Path+"#stream")
		if class := q.Object.Value(); isFeed && class == feed.EventStream {
			method, streamBase = Journal, base
		} else if isFeed && class == feed.Collection {
			method, streamBase = Feed, base
		}
	})
	switch {
	case fetch.IsAbsent(err), errors.Is(err, errNotData):
		return Compare, nil, nil
	case streamBase != p.base:
		return "", nil, &BaseError{Base: p.base, IRI: streamBase, Guess: streamBase}
	case err == nil && method == Compare && !root.empty():
		method = Tree
	}
	return method, root, err
}

// BaseError means that an endpoint publishes a document that is not below its base.
type BaseError struct {
	Base, IRI string
	Guess     string // the base that it seems to have, or ""
}

func (e *BaseError) Error() string {
	return fmt.Sprintf("it publishes %.200s, but may only change what is below %s", e.IRI, e.Base)
}
