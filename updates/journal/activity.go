package journal

import (
	"context"
	"time"

	"github.com/triplify/triplify/mapping"
)

// countedEntries are shared among the periods of one overview, so that its cost does not grow with
// the journal.
const countedEntries = 100_000

// Activity returns the latest entries within [from, to), newest first, and how many each period of
// the calendar holds, if there is one.
func (j *Journal) Activity(ctx context.Context, from, to time.Time, calendar func(time.Time) (start, end time.Time), latest int) (a mapping.Activity, err error) {
	a.Latest, err = j.changes(ctx, "ORDER BY at DESC, seq DESC LIMIT $3", from.UnixMilli(), to.UnixMilli(), latest)
	if err != nil || calendar == nil {
		return a, err
	}

	starts, err := j.ChangePeriods(ctx, from, to, calendar)
	a.Counts = make(map[time.Time]mapping.Count, len(starts))
	for i := 0; i < len(starts) && err == nil; i++ {
		start, end := calendar(starts[i])
		found, limit := 0, countedEntries/len(starts)+1
		err = j.db.QueryRowContext(ctx, "SELECT count(*) FROM (SELECT 1 FROM entries WHERE at >= $1 AND at < $2 LIMIT $3) counted",
			start.UnixMilli(), end.UnixMilli(), limit).Scan(&found)
		a.Counts[start] = mapping.Count{N: found, More: found == limit}
	}
	return a, err
}
