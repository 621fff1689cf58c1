package generate

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/triplify/triplify/internal/database"
	"github.com/triplify/triplify/internal/private"
	"github.com/triplify/triplify/internal/xsd"
)

type column = database.TableColumn

// model is what becomes of each table.
type model struct {
	db      *database.DB
	tables  []*table
	classes []*table
	of      map[*database.Table]*table
}

// table is a table of the schema, and what has been decided about it.
type table struct {
	*database.Table
	omitted string // why it is left out, if it is
	private bool   // that reason is what it seems to hold

	key       []*column
	keyNote   string // what to know about a key that the schema does not declare
	links     []link
	linkedTo  bool
	looksLike map[*column]string // the columns that seem private
	// created and modified hold times that an update query takes.
	created, modified *column
	filter            []string  // the conditions that a public row meets
	leadsToFilter     bool      // it has a filter, or its links lead to a table with one
	unclearFlags      []*column // named as if they hid rows, but with other values than a flag has

	class string   // empty for a table that is omitted, or an extra of another
	extra []*table // the tables whose rows are further statements about this one's
}

// link is a foreign key.
type link struct {
	database.ForeignKey
	guessed bool // from the column's name
}

// join returns the SQL under which a row of the parent is the one that a row links to.
func (l link) join(parent, row string) string {
	var equal []string
	for i, c := range l.Columns {
		equal = append(equal, parent+"."+l.ParentColumns[i].SQL+" = "+row+"."+c.SQL)
	}
	return strings.Join(equal, " AND ")
}

func readModel(ctx context.Context, db *database.DB) (*model, error) {
	schema, err := db.Schema(ctx)
	if err != nil {
		return nil, err
	}
	m := &model{db: db, of: map[*database.Table]*table{}}
	// Views mostly repeat tables, unless they are all that a user has been given.
	takeViews := !slices.ContainsFunc(schema, func(t *database.Table) bool { return !t.View && len(t.Columns) > 0 })
	for _, declared := range schema {
		t := &table{Table: declared, looksLike: map[*column]string{}}
		m.tables, m.of[declared] = append(m.tables, t), t
		if err := t.inspect(ctx, db, takeViews); err != nil {
			return nil, err
		}
		if t.findKey(); len(t.key) == 1 && t.key[0].Kind != database.Integer {
			t.looksLike[t.key[0]] = cmp.Or(t.looksLike[t.key[0]], private.TextKey(t.Name))
		}
	}
	m.findLinks()
	m.spreadPrivacy()
	m.findClasses()
	m.spreadFilters()
	return m, nil
}

// sampleRows is how many rows of each table are looked at.
const sampleRows = 100

// inspect finds what is private and which columns hold times, from names and the first rows.
func (t *table) inspect(ctx context.Context, db *database.DB, takeViews bool) error {
	switch what := private.Table(t.Name); {
	case what != "":
		t.omitAsPrivate("it looks like " + what)
	case t.View && (!takeViews || len(t.Columns) == 0):
		t.omitted = "it is a view or a virtual table"
	case isBookkeeping(t.Name):
		t.omitted = "it tracks changes to the schema"
	case len(t.Columns) == 0:
		t.omitted = "this user can read none of its columns"
	}
	if t.omitted != "" {
		return nil
	}
	var sampled []*column
	for _, c := range t.Columns {
		if t.looksLike[c] = private.Column(c.Name); t.looksLike[c] == "" && c.Kind != database.Binary {
			sampled = append(sampled, c)
		}
	}
	rows, err := db.Sample(ctx, t.Table, sampled, sampleRows)
	if errors.Is(err, database.ErrUnavailable) || ctx.Err() != nil {
		return err
	} else if err != nil {
		t.omitted = "it cannot be read: " + shown(err.Error())
	}
	for i, c := range sampled {
		var values []string
		for _, row := range rows {
			if row[i].Text != "" {
				t.looksLike[c], values = cmp.Or(t.looksLike[c], private.Value(row[i].Text)), append(values, row[i].Text)
			}
		}
		t.noteStatus(db, c, values)
		switch t.noteFlag(c, values); {
		case t.modified == nil && (c.OnUpdate || is(c, modifiedNames)) && holdsTimes(c, values):
			t.modified = c
		case t.created == nil && is(c, createdNames) && holdsTimes(c, values):
			t.created = c
		}
	}
	return nil
}

func (t *table) omitAsPrivate(why string) { t.omitted, t.private = why, true }

// holdsTimes tells times from what else may be called "modified": flags, counts and milliseconds.
func holdsTimes(c *column, values []string) bool {
	if len(values) == 0 {
		return c.Kind == database.DateTime || c.Kind == database.Date || c.Kind == database.Text || c.Kind == database.Null
	}
	return slices.ContainsFunc(values, func(text string) bool {
		m, ok := xsd.ParseMoment(text)
		return ok && m.UTC().Year() > 1971 && m.UTC().Year() < 3000 || xsd.IsZeroDate(text)
	})
}

// findKey takes the primary key, or else a unique index, or else a column that is named like a key.
func (t *table) findKey() {
	for _, index := range t.Indexes {
		if !index.Unique || slices.ContainsFunc(index.Columns, func(c *column) bool { return c == nil || !c.NotNull }) {
			continue
		}
		if t.key == nil || t.firstPrivate(t.key) != nil && t.firstPrivate(index.Columns) == nil {
			t.key = index.Columns
		}
	}
	for _, c := range t.Columns {
		if t.key == nil && namesKeyOf(c.Name, t.Name) {
			t.key, t.keyNote = []*column{c}, "The table has no key, so "+shown(c.Name)+` is taken for one. "triplify check" tells if it repeats.`
		}
	}
}

func (t *table) firstPrivate(columns []*column) *column {
	for _, c := range columns {
		if t.looksLike[c] != "" {
			return c
		}
	}
	return nil
}

// findLinks takes the foreign keys, and the columns that are named after another table's key.
func (m *model) findLinks() {
	parents := map[string]*table{}
	for _, t := range m.tables {
		if name := singular(squashed(t.Name)); name != "" && len(t.key) == 1 {
			parents[name+"id"] = t
		}
	}
	for _, t := range m.tables {
		var linked []*column
		for _, key := range t.ForeignKeys {
			repeated := slices.ContainsFunc(t.links, func(l link) bool { return l.Parent == key.Parent && slices.Equal(l.Columns, key.Columns) })
			if !repeated {
				t.links, linked = append(t.links, link{ForeignKey: key}), append(linked, key.Columns...)
			}
		}
		for _, c := range without(t.Columns, linked...) {
			if p := parents[squashed(c.Name)]; p != nil && p != t && p.key[0].Kind == c.Kind {
				t.links = append(t.links, link{database.ForeignKey{Columns: []*column{c}, Parent: p.Table, ParentColumns: p.key}, true})
			}
		}
		slices.SortStableFunc(t.links, func(a, b link) int { return t.rank(a.Columns[0]) - t.rank(b.Columns[0]) })
		for _, l := range t.links {
			m.of[l.Parent].linkedTo = true
		}
	}
}

// rank puts the columns of the key first, since the key's index serves the first of them.
func (t *table) rank(c *column) int { return slices.Index(slices.Concat(t.key, t.Columns), c) }

// spreadPrivacy keeps private values from coming out as ids, or as links from other tables.
func (m *model) spreadPrivacy() {
	for changed := true; changed; {
		changed = false
		for _, t := range m.tables {
			for _, l := range t.links {
				for i, c := range l.Columns {
					what := m.of[l.Parent].looksLike[l.ParentColumns[i]]
					if m.of[l.Parent].private {
						what = "a link to the private table " + shown(l.Parent.Name)
					}
					if what != "" && t.looksLike[c] == "" {
						t.looksLike[c], changed = what, true
					}
				}
			}
			if c := t.firstPrivate(t.key); c != nil && t.omitted == "" {
				t.omitAsPrivate("its key " + shown(c.Name) + " looks like " + t.looksLike[c])
				changed = true
			}
		}
	}
}

// findClasses makes each table that is still there a class, or an extra of another.
func (m *model) findClasses() {
	for _, t := range m.tables {
		t.links = slices.DeleteFunc(t.links, func(l link) bool {
			parent := m.of[l.Parent]
			return parent.omitted != "" || parent.key == nil && parent.RowID == nil || t.firstPrivate(l.Columns) != nil
		})
	}
	names := reservedClasses()
	for _, t := range m.tables {
		switch {
		case t.omitted != "":
			continue
		case t.isExtra():
			owner := m.of[t.links[0].Parent]
			owner.extra = append(owner.extra, t)
			continue
		case t.key == nil && t.RowID == nil:
			t.omitted = "it has no key"
			continue
		case t.key == nil:
			t.key, t.keyNote = []*column{t.RowID}, "The table has no key, so ids are row numbers, which VACUUM may change. Pick a lasting one if you can."
		}
		t.class = names.claim(className(t.Name), "_")
		m.classes = append(m.classes, t)
	}
}

// isExtra reports whether each row only gives the row that it links to a further link or value.
func (t *table) isExtra() bool {
	if t.linkedTo || t.filter != nil || len(t.links) == 0 || len(t.links) > 2 {
		return false
	}
	var linked []*column
	for _, l := range t.links {
		linked = append(linked, l.Columns...)
	}
	if len(t.links) == 1 {
		rest := without(t.Columns, linked...)
		return len(rest) == 1 && t.looksLike[rest[0]] == "" && rest[0].Kind != database.Binary && (t.key == nil || len(t.key) == len(t.Columns))
	}
	rest := without(without(t.Columns, linked...), t.created, t.modified)
	if len(rest) == 0 {
		return len(t.key) != 1 // or else one link is the key, and the row is a thing of its own
	}
	// Frameworks give a join table an id of its own.
	pair := slices.ContainsFunc(t.Indexes, func(index database.Index) bool {
		return index.Unique && len(index.Columns) > 1 && len(without(index.Columns, linked...)) == 0
	})
	return len(rest) == 1 && slices.Equal(rest, t.key) &&
		(pair || mentions(t.Name, t.links[0].Parent.Name) && mentions(t.Name, t.links[1].Parent.Name))
}
