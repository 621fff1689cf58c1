package mapping

import (
	"context"
	"hash/maphash"
	"maps"
	"slices"
	"time"

	"github.com/triplify/triplify/internal/database"
	"github.com/triplify/triplify/internal/timeline"
	"github.com/triplify/triplify/internal/xsd"
)

// Activity is an overview of the changes within some time.
type Activity struct {
	Counts map[time.Time]Count // by the start of each period that holds a change
	Latest []Change            // newest first
}

// Count is the number of changes in a period.
type Count struct {
	N    int
	More bool // counting stopped at N
}

// maxCount is where counting stops even in a scan, since each change is remembered.
const maxCount = 2000

// Activity returns the latest changes within [from, to) and, given a calendar, how many each of
// its periods holds. With an index on the time it reads a bounded number of rows, and stops
// counting in a busy period. Without one it scans once, as [Mapping.ChangePeriods] does.
func (m *Mapping) Activity(ctx context.Context, from, to time.Time, calendar func(time.Time) (start, end time.Time), latest int) (Activity, error) {
	r, err := m.renderer(ctx, nil)
	if err != nil {
		return Activity{}, err
	}
	counted := &tally{calendar: periods(calendar), seed: maphash.MakeSeed(), periods: map[time.Time]map[uint64]struct{}{}, partial: map[time.Time]bool{}}
	newest := &newestChanges{keep: latest, found: changeSet{}}
	for _, log := range r.plan.logs {
		partial, err := log.timeline.Sample(ctx, r.reader, timeline.Span{From: from, To: to}, counted.calendar, func(at xsd.Moment, row []database.Value) {
			counted.add(at.UTC(), log.resource.prefix, row[1].Text)
			if len(row) == len(log.Columns) && (at.UTC().After(newest.cutoff) || len(newest.found) < latest) {
				r.addChangeRow(newest.found, log, at, row)
				newest.prune(4 * latest)
			}
		})
		if err != nil {
			return Activity{}, err
		}
		maps.Copy(counted.partial, partial)
	}
	newest.prune(latest)
	changes, err := r.finishChanges(ctx, slices.Collect(maps.Values(newest.found)))
	slices.Reverse(changes)
	return Activity{counted.counts(), changes}, err
}

// tally counts changes, which may have several rows each, by period.
type tally struct {
	calendar timeline.Calendar // nil to count nothing
	seed     maphash.Seed
	periods  map[time.Time]map[uint64]struct{}
	partial  map[time.Time]bool
}

func (t *tally) add(at time.Time, prefix, id string) {
	if t.calendar == nil {
		return
	}
	type identity struct {
		second     int64
		prefix, id string
	}
	start := t.calendar(at).From
	switch seen := t.periods[start]; len(seen) {
	case maxCount:
		t.partial[start] = true
	case 0:
		seen = map[uint64]struct{}{}
		t.periods[start] = seen
		fallthrough
	default:
		seen[maphash.Comparable(t.seed, identity{at.Unix(), prefix, id})] = struct{}{}
	}
}

func (t *tally) counts() map[time.Time]Count {
	counts := make(map[time.Time]Count, len(t.periods))
	for start, seen := range t.periods {
		counts[start] = Count{len(seen), t.partial[start]}
	}
	return counts
}

// newestChanges keeps the newest of changes that come in any order.
type newestChanges struct {
	keep   int
	found  changeSet
	cutoff time.Time // of the newest change that was dropped
}

// prune drops all but the newest changes once there are more than limit.
func (n *newestChanges) prune(limit int) {
	if len(n.found) <= limit {
		return
	}
	changes := slices.SortedFunc(maps.Values(n.found), compareChanges)
	slices.Reverse(changes)
	n.cutoff = changes[n.keep].At
	for _, c := range changes[n.keep:] {
		delete(n.found, changeIdentity{c.At, c.Resource})
	}
}
