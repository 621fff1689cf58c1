package mapping

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/triplify/triplify/internal/database"
)

// walk goes through the ids of a class in order. It goes on from the last row rather than
// counting rows, so with an index each step costs the same.
type walk struct {
	*renderer
	class *class
	query *boundQuery
	where []database.Condition

	ordered    bool // t-order was given
	sort       int  // a column to sort by before the id, or 0
	descending bool
	private    bool // the sort values say more than is published, and must not be in a link
	at         position
	listed     *idSet // all ids so far, in a walk from the start and for as long as they fit
}

// position is the last row that a walk has passed. Rows whose sort column is NULL come last.
type position struct {
	sort, id database.Value // a NULL id is the start
	inNulls  bool
}

func (r *renderer) newWalk(l *Listing, c *class) (w *walk, err error) {
	w = &walk{renderer: r, class: c, query: r.plan.of(c.own[0])}
	if l.IsRoot() {
		return w, nil
	}
	if w.where, err = r.filters(c, l.params); err != nil {
		return nil, err
	}
	name := strings.TrimSpace(l.params.Get("t-order"))
	if w.ordered = name != ""; !w.ordered {
		return w, nil
	}
	if space := strings.LastIndexByte(name, ' '); space > 0 {
		if direction := strings.ToUpper(name[space+1:]); direction == "ASC" || direction == "DESC" {
			name, w.descending = strings.TrimSpace(name[:space]), direction == "DESC"
		}
	}
	columns := r.columnsNamed(c, name)
	if columns == nil || columns[0].query != w.query || !columns[0].sortable() {
		return nil, RequestError(fmt.Sprintf("t-order: %q is not a column that this class can be sorted by", name))
	}
	w.sort, w.private = columns[0].index, columns[0].narrowed() != ""
	return w, nil
}

// take returns the next n documents, or fewer at the end. It returns more where the collation
// ties the last id with others, since a position cannot lie between those.
func (w *walk) take(ctx context.Context, n int) (keys []Key, err error) {
	for len(keys) < n {
		ids, last, err := w.nextRows(ctx, n-len(keys))
		if err != nil {
			return nil, err
		}
		if len(ids) == 0 {
			if w.sort == 0 || w.at.inNulls {
				break
			}
			w.at = position{inNulls: true}
			continue
		}
		if ids, err = w.newIDs(ctx, ids); err != nil {
			return nil, err
		}
		for _, id := range ids {
			keys = append(keys, Key{w.class.name, id})
		}
		w.at = last
	}
	return keys, nil
}

// nextRows returns the ids of the rows after the position, and the position of the last one.
func (w *walk) nextRows(ctx context.Context, limit int) (ids []string, last position, err error) {
	last.inNulls = w.at.inNulls
	note := func(_ int, row []database.Value) error {
		// The id shares its memory with the sort value, which may be large.
		ids, last.id, last.sort = append(ids, strings.Clone(row[0].Text)), row[0], row[1]
		return nil
	}
	s := w.selectIDs(w.class, append(slices.Clip(w.where), database.NotNull(0), w.ahead())...)
	s.Columns, s.Limit = []int{0, w.sort}, limit
	if w.sort > 0 && !w.at.inNulls {
		s.OrderBy = append(s.OrderBy, database.Order{Column: w.sort, Descending: w.descending})
	}
	s.OrderBy = append(s.OrderBy, database.Order{Column: 0, Descending: w.descending})
	err = w.reader.Read(ctx, []database.Select{s}, note)
	if err != nil || len(ids) < limit || w.query.Columns[0].Kind == database.Integer {
		return ids, last, err
	}

	s.OrderBy, s.Limit = nil, 0
	s.Where = append(s.Where, database.Sorts(0, database.Equal, last.id))
	if w.sort > 0 && !w.at.inNulls {
		s.Where = append(s.Where, database.Sorts(w.sort, database.Equal, last.sort))
	}
	err = w.reader.Read(ctx, []database.Select{s}, note)
	return ids, last, err
}

// ahead holds for the rows after the position, up to the end of the rows with a sort value.
func (w *walk) ahead() database.Condition {
	after, from := database.Greater, database.AtLeast
	if w.descending {
		after, from = database.Less, database.AtMost
	}
	started := w.at.id.Kind != database.Null
	laterID := database.NotNull(0)
	if started {
		laterID = database.Sorts(0, after, w.at.id)
	}
	switch {
	case w.sort == 0:
		return laterID
	case w.at.inNulls:
		return database.All(database.IsNull(w.sort), laterID)
	case !started:
		return database.NotNull(w.sort)
	}
	return database.All(database.Sorts(w.sort, from, w.at.sort), database.Any(database.Sorts(w.sort, after, w.at.sort), laterID))
}

// newIDs drops repeats from ids, and those that an earlier row had.
func (w *walk) newIDs(ctx context.Context, ids []string) ([]string, error) {
	seen := map[string]bool{"": true}
	ids = slices.DeleteFunc(ids, func(id string) (repeated bool) {
		repeated, seen[id] = seen[id], true
		return repeated
	})
	// An id that has several rows, with different sort values, takes the place of its first.
	if w.sort > 0 && w.listed != nil {
		ids = slices.DeleteFunc(ids, w.listed.has)
		if slices.ContainsFunc(ids, func(id string) bool { return !w.listed.add(id) }) {
			w.listed = nil
		}
		return ids, nil
	}
	if w.sort == 0 || w.at == (position{}) {
		return ids, nil
	}
	var earlier []database.Select
	for chunk := range slices.Chunk(ids, maxIDs) {
		earlier = append(earlier, w.selectIDs(w.class, database.Is(0, chunk...), database.Not(w.ahead())))
	}
	listed := map[string]bool{}
	err := w.reader.Read(ctx, earlier, func(_ int, row []database.Value) error {
		listed[row[0].Text] = true
		return nil
	})
	return slices.DeleteFunc(ids, func(id string) bool { return listed[id] }), err
}
