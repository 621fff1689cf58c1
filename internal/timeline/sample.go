package timeline

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/triplify/triplify/internal/database"
	"github.com/triplify/triplify/internal/xsd"
)

const (
	// newestRows are read first. They are all that most periods hold.
	newestRows = 512
	// sampleRows are shared among the periods of a busier Span, of which each gets minShare at least.
	sampleRows, minShare = 8192, 16
	// maxSampled periods are read without first finding out which hold rows.
	maxSampled = 366
)

// Sample calls each, in no order and perhaps more than once, for the newest rows of a Span and, if
// there is a calendar, for the rows of each of its periods. It returns the start of each period of
// which it may have left rows out; such a period holds at least one. Rows that are not among the
// newest may have only their first two columns, which an index can often give.
//
// With an index, its cost does not grow with the number of rows. Without one it scans once.
func (t *Timeline) Sample(ctx context.Context, r *database.Reader, span Span, calendar Calendar,
	each func(xsd.Moment, []database.Value),
) (partial map[time.Time]bool, err error) {
	a, indexed, err := t.survey(ctx, r)
	if err != nil {
		return nil, err
	}
	s := &sampling{search: search{Timeline: t, axis: a, reader: r, span: span, calendar: calendar, found: map[time.Time]bool{}}, each: each}
	if !indexed {
		_, err := s.read(ctx, t.selects(a.candidates(span), false, nil))
		return nil, err
	}
	limit := newestRows
	if calendar == nil {
		limit = fewRows / 2
	}
	counts, err := s.read(ctx, s.newest(limit, a.lanes(span), nil))
	switch {
	case err != nil || calendar == nil:
		return nil, err
	case !slices.Contains(counts, limit):
		return nil, s.readStrays(ctx, []Span{span})
	}
	return s.share(ctx)
}

// sampling is one call of Sample.
type sampling struct {
	search
	each   func(xsd.Moment, []database.Value)
	passed int // the calls of each
}

func (s *sampling) newest(limit int, ranges []database.Condition, columns []int) []database.Select {
	selects := s.first(limit, ranges...)
	for i := range selects {
		selects[i].Columns, selects[i].OrderBy[0].Descending = columns, true
	}
	return selects
}

// read passes rows on, and returns how many each Select gave.
func (s *sampling) read(ctx context.Context, selects []database.Select) (counts []int, err error) {
	counts = make([]int, len(selects))
	return counts, s.reader.Read(ctx, selects, func(i int, row []database.Value) error {
		counts[i]++
		if m, ok := s.moment(row); ok && s.span.holds(m.UTC()) {
			s.each(m, row)
			s.passed++
			if s.calendar != nil && !s.recent.holds(m.UTC()) {
				s.recent = s.calendar(m.UTC())
				s.found[s.recent.From] = true
			}
		}
		return nil
	})
}

// share reads a part of each period.
func (s *sampling) share(ctx context.Context) (partial map[time.Time]bool, err error) {
	periods, err := s.candidatePeriods(ctx)
	if err != nil {
		return nil, err
	}
	var columns []int
	if s.passed >= newestRows/2 { // or else invalid rows have stood in for the newest
		columns = keyColumns
	}
	limit := max(minShare, sampleRows/max(len(periods), 1))
	partial = map[time.Time]bool{}
	for chunk := range slices.Chunk(periods, maxPeriods) {
		var ranges, doubtful []database.Condition
		var owners []time.Time
		for _, period := range chunk {
			for _, lane := range s.lanes(period) {
				ranges, owners = append(ranges, lane), append(owners, period.From)
			}
		}
		counts, err := s.read(ctx, s.newest(limit, ranges, columns))
		if err != nil {
			return nil, err
		}
		for i, count := range counts {
			if count == limit && s.found[owners[i]] {
				partial[owners[i]] = true
			} else if count == limit { // all those rows were invalid, or filed elsewhere
				doubtful = append(doubtful, ranges[i])
			}
		}
		if _, err := s.read(ctx, s.selects(doubtful, true, nil)); err != nil {
			return nil, err
		}
	}
	return partial, s.readStrays(ctx, slices.DeleteFunc(periods, func(p Span) bool { return partial[p.From] }))
}

// candidatePeriods returns the periods of the Span or, if they are many, those that hold a row.
func (s *sampling) candidatePeriods(ctx context.Context) (periods []Span, err error) {
	for from := s.span.From; from.Before(s.span.To); from = periods[len(periods)-1].To {
		if periods = append(periods, s.calendar(from)); len(periods) <= maxSampled {
			continue
		}
		err, periods = s.cross(ctx), nil
		for _, start := range slices.SortedFunc(maps.Keys(s.found), time.Time.Compare) {
			periods = append(periods, s.calendar(start))
		}
		break
	}
	return periods, err
}

// readStrays reads the rows of some periods, given in order, that are in none of their lanes.
func (s *sampling) readStrays(ctx context.Context, periods []Span) error {
	if s.strays == nil {
		return nil
	}
	_, err := s.read(ctx, s.selects(s.straysAround(periods), true, nil))
	return err
}
