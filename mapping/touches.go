package mapping

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/triplify/triplify/internal/database"
	"github.com/triplify/triplify/internal/timeline"
	"github.com/triplify/triplify/internal/xsd"
)

// Touch is a Change for a caller that goes on to read the documents. Deleted is only what the rows
// say, and the Details must not be shown unless the documents agree with it.
type Touch struct {
	Change
	// Keys are the documents that could publish the resource, the likeliest first.
	Keys []Key
}

// Touches returns what the update queries say within [from, to), by time and name. It holds it all
// in memory; [Mapping.LimitChanges] finds a span that is small enough.
func (m *Mapping) Touches(ctx context.Context, from, to time.Time) ([]Touch, error) {
	r, err := m.renderer(ctx, nil)
	if err != nil {
		return nil, err
	}
	found, err := r.readChanges(ctx, timeline.Span{From: from, To: to})
	if err == nil {
		err = r.settleChanges(ctx, found)
	}
	touches := make([]Touch, len(found))
	for i := 0; i < len(found) && err == nil; i++ {
		touches[i].Keys = found[i].standing.owners
		touches[i].Change, err = r.finishChange(ctx, found[i], false)
	}
	return touches, err
}

var errEnough = errors.New("enough rows")

// LimitChanges returns to if the update queries have fewer than 2n rows within [from, to), and
// otherwise the end of the second at which they reach about n.
func (m *Mapping) LimitChanges(ctx context.Context, from, to time.Time, n int) (time.Time, error) {
	p, err := m.bound(ctx)
	for err == nil {
		var times []time.Time
		for i := 0; i < len(p.logs) && err == nil; i++ {
			err = p.logs[i].timeline.Rows(ctx, &m.db.Reader, timeline.Span{From: from, To: to}, func(at xsd.Moment, _ []database.Value) error {
				if times = append(times, at.UTC()); len(times) == 2*n {
					return errEnough
				}
				return nil
			})
		}
		if !errors.Is(err, errEnough) {
			break
		}
		// The rows come in no order, so these are a sample, and the span halves with each one.
		slices.SortFunc(times, time.Time.Compare)
		end := times[n-1].Add(time.Second)
		if !end.Before(to) {
			if end = times[n-1]; times[0].Equal(end) {
				return m.cutBefore(ctx, from, end, n)
			}
		}
		to, err = end, nil
	}
	return to, err
}

// cutBefore is LimitChanges for a span that ends with a crowded second.
func (m *Mapping) cutBefore(ctx context.Context, from, second time.Time, n int) (time.Time, error) {
	if from.Before(second) {
		if end, err := m.LimitChanges(ctx, from, second, n); err != nil || end.Before(second) {
			return end, err
		}
	}
	return second.Add(time.Second), nil
}
