package mapping

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/triplify/triplify/internal/database"
	"github.com/triplify/triplify/internal/timeline"
	"github.com/triplify/triplify/internal/xsd"
	"github.com/triplify/triplify/rdf"
)

// Change is what the update queries say of one resource in one second.
type Change struct {
	At       time.Time // the second that it is filed under: in UTC, or as stored if it has no zone
	Time     rdf.Term  // as an xsd:dateTime, with any fraction
	Resource rdf.Term
	Name     string // tells it from the other changes of its second, and is fit for a fragment
	Deleted  bool
	// Details are the statements of the further columns, without a subject.
	Details []rdf.Quad
}

// changeLog is an update query.
type changeLog struct {
	*boundQuery
	timeline *timeline.Timeline
	resource *property // column 2
	deletion int       // the column update:Deletion, or -1
}

func isDeletionMark(column string) bool {
	return strings.EqualFold(column, "update:Deletion") || column == UpdateNamespace+"Deletion"
}

func (m *Mapping) bindChangeLog(b *boundQuery) (log *changeLog, err error) {
	if len(b.Columns) < 2 {
		return nil, errors.New(`an update query selects a time and a resource, as in SELECT changed, id AS "update:updatedResource->post"`)
	}
	log = &changeLog{boundQuery: b}
	log.deletion = slices.IndexFunc(b.Columns, func(c database.Column) bool { return isDeletionMark(c.Name) })
	if log.deletion == 0 || log.deletion == 1 {
		return nil, errors.New(`column "update:Deletion" must come after the time and the resource`)
	}
	if log.resource, err = m.parseProperty(b.Columns[1].Name); err != nil {
		return nil, fmt.Errorf("column %q: %w", b.Columns[1].Name, err)
	}
	log.resource.link = cmp.Or(log.resource.link, linkReference)
	if b.fields, err = m.fields(b.Columns, 2); err != nil {
		return nil, err
	}
	log.timeline, err = timeline.New(b.Query, m.location)
	return log, err
}

// HasChanges reports whether the configuration has an update query.
func (m *Mapping) HasChanges() bool { return len(m.updates) > 0 }

// ChangePeriods returns, in order, the start of each period within [from, to) that holds a change.
// The calendar gives the start and end of the period around a time.
func (m *Mapping) ChangePeriods(ctx context.Context, from, to time.Time, calendar func(time.Time) (start, end time.Time)) ([]time.Time, error) {
	p, err := m.bound(ctx)
	if err != nil {
		return nil, err
	}
	found := map[time.Time]bool{}
	for _, log := range p.logs {
		if err := log.timeline.Occupied(ctx, &m.db.Reader, timeline.Span{From: from, To: to}, periods(calendar), found); err != nil {
			return nil, err
		}
	}
	return slices.SortedFunc(maps.Keys(found), time.Time.Compare), nil
}

// periods returns nil for a nil calendar.
func periods(calendar func(time.Time) (start, end time.Time)) timeline.Calendar {
	if calendar == nil {
		return nil
	}
	return func(t time.Time) (s timeline.Span) {
		s.From, s.To = calendar(t)
		return s
	}
}

// changeRows are the rows of one Change.
type changeRows struct {
	Change
	fraction string
	standing *standing
	rows     []changeRow
}

type changeRow struct {
	log    *changeLog
	values []database.Value
	marked bool
}

// Changes returns the changes within [from, to), by time and name. It holds them all in memory.
func (m *Mapping) Changes(ctx context.Context, from, to time.Time) ([]Change, error) {
	r, err := m.renderer(ctx, nil)
	if err != nil {
		return nil, err
	}
	found, err := r.readChanges(ctx, timeline.Span{From: from, To: to})
	if err != nil {
		return nil, err
	}
	return r.finishChanges(ctx, found)
}

// finishChanges finishes each change, and puts them in order.
func (r *renderer) finishChanges(ctx context.Context, found []*changeRows) ([]Change, error) {
	err := r.settleChanges(ctx, found)
	changes := make([]Change, len(found))
	for i := 0; i < len(found) && err == nil; i++ {
		changes[i], err = r.finishChange(ctx, found[i], found[i].standing.hidden())
	}
	return changes, err
}

func compareChanges(a, b *changeRows) int {
	if order := a.At.Compare(b.At); order != 0 {
		return order
	}
	return strings.Compare(a.Name, b.Name)
}

// settleChanges puts changes in order, and completes their standings.
func (r *renderer) settleChanges(ctx context.Context, found []*changeRows) error {
	slices.SortFunc(found, compareChanges)
	standings := make([]*standing, len(found))
	for i, c := range found {
		standings[i] = c.standing
	}
	return r.settle(ctx, standings)
}

func (r *renderer) readChanges(ctx context.Context, span timeline.Span) ([]*changeRows, error) {
	found := changeSet{}
	for _, log := range r.plan.logs {
		err := log.timeline.Rows(ctx, r.reader, span, func(at xsd.Moment, row []database.Value) error {
			r.addChangeRow(found, log, at, row)
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return slices.Collect(maps.Values(found)), nil
}

// changeSet gathers rows by the Change that they belong to.
type changeSet map[changeIdentity]*changeRows

type changeIdentity struct {
	at       time.Time
	resource rdf.Term
}

func (r *renderer) addChangeRow(found changeSet, log *changeLog, at xsd.Moment, row []database.Value) {
	resource, _ := r.object(log.resource, row[1])
	if resource.IsZero() {
		return
	}
	c := found[changeIdentity{at.UTC(), resource}]
	if c == nil {
		c = &changeRows{Change: Change{At: at.UTC(), Resource: resource}}
		c.Name, c.standing = r.identify(log.resource, row[1].Text, resource)
		found[changeIdentity{c.At, resource}] = c
	}
	if c.Time.IsZero() || at.Fraction > c.fraction {
		c.Time, c.fraction = rdf.Typed(at.DateTime(), xsdDateTime), at.Fraction
	}
	c.rows = append(c.rows, changeRow{log, slices.Clone(row), log.marks(row)})
}

// marks reports whether a row says that it is a deletion.
func (log *changeLog) marks(row []database.Value) bool {
	if log.deletion < 0 {
		return false
	}
	truth, ok := xsd.Boolean(strings.TrimSpace(row[log.deletion].Text))
	return ok && truth == "true"
}

// identify names the change of a resource, and starts on its standing.
func (r *renderer) identify(p *property, value string, resource rdf.Term) (name string, _ *standing) {
	if p.link == linkClass {
		if p.callback != nil {
			value = p.callback(value)
		}
		key := Key{p.class, value}
		return r.changeName(key), r.newStanding(resource.Value(), key)
	}
	s := r.newStanding(resource.Value(), Key{})
	path, below := strings.CutPrefix(resource.Value(), r.base)
	if key, ok := splitPath(path); ok && below && key.ID != "" {
		return r.changeName(key), s
	}
	return ":" + escapeID(resource.Value()), s
}

// changeName joins class and id, with a colon where they would start with another class's name.
func (r *renderer) changeName(key Key) string {
	longer := func(class string) bool {
		return len(class) > len(key.Class) && strings.HasPrefix(class, key.Class) && strings.HasPrefix(key.ID, class[len(key.Class):])
	}
	if slices.ContainsFunc(r.classes, func(c *class) bool { return longer(c.name) }) ||
		slices.ContainsFunc(r.plan.logs, func(log *changeLog) bool { return longer(log.resource.class) }) {
		return escapeID(key.Class) + ":" + escapeID(key.ID)
	}
	return escapeID(key.Class) + escapeID(key.ID)
}

// finishChange decides whether a change is a deletion, and renders its further columns. An unmarked
// row about a hidden resource is a withdrawal, and tells nothing more.
func (r *renderer) finishChange(ctx context.Context, c *changeRows, isHidden bool) (Change, error) {
	c.Deleted = isHidden || !slices.ContainsFunc(c.rows, func(row changeRow) bool { return !row.marked })
	r.emit = func(q rdf.Quad) error {
		c.Details = append(c.Details, q)
		return nil
	}
	defer r.once()()
	for _, row := range c.rows {
		if row.marked == c.Deleted {
			if err := r.row(ctx, row.log.boundQuery, rdf.Term{}, rdf.Term{}, row.values); err != nil {
				return Change{}, err
			}
		}
	}
	return c.Change, nil
}
