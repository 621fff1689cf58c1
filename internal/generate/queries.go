package generate

import (
	"slices"
	"strings"

	"github.com/triplify/triplify/internal/database"
	"github.com/triplify/triplify/internal/private"
)

// query is a SELECT, and the comments above it.
type query struct {
	notes []string
	items []string
	from  string
}

func (q *query) add(expression, name string) {
	q.items = append(q.items, expression+` AS "`+name+`"`)
}

// fromLines returns the FROM clause with each test of a link on a line of its own.
func (q *query) fromLines() string {
	return strings.ReplaceAll(q.from, " AND NOT EXISTS (SELECT 1 FROM ", "\n        AND NOT EXISTS (SELECT 1 FROM ")
}

func idItem(expression string) string {
	if expression == "id" {
		return expression
	}
	return expression + " AS id"
}

// id returns the SQL for the id that some columns make. In a composite id, slashes stand between
// the parts and are escaped within them, as is a colon that would make the first part a prefix.
func (m *model) id(columns []*column) string {
	if len(columns) == 1 {
		return columns[0].SQL
	}
	var parts []string
	for i, c := range columns {
		part := m.db.AsText(c.SQL, c.Kind)
		if c.Kind != database.Integer && c.Kind != database.Binary {
			if part = "replace(replace(" + part + ", '%', '%25'), '/', '%2F')"; i == 0 {
				part = "replace(" + part + ", ':', '%3A')"
			}
		}
		parts = append(parts, "'/'", part)
	}
	return m.db.Concat(parts[1:]...)
}

// target returns the SQL for the id of the row that a link of t leads to.
func (m *model) target(t *table, l link) string {
	key := m.of[l.Parent].key
	var own []*column
	for _, part := range key {
		if i := slices.Index(l.ParentColumns, part); i >= 0 {
			own = append(own, &column{SQL: l.Columns[i].SQL, Kind: part.Kind})
		}
	}
	if len(own) == len(key) {
		return m.id(own)
	}
	// The link is to other columns than the key.
	return "(SELECT " + m.id(key) + " FROM " + l.Parent.SQL + " linked_row WHERE " + l.join("linked_row", t.SQL) + " LIMIT 1)"
}

// classQueries returns the query that decides what exists, and then one for each extra table.
func (m *model) classQueries(t *table) []query {
	names := taken{"id": true}
	queries := []query{m.firstQuery(t, names)}
	for _, extra := range t.extra {
		queries = append(queries, m.extraQuery(extra, names))
	}
	return queries
}

func (m *model) firstQuery(t *table, names taken) query {
	q := query{items: []string{idItem(m.id(t.key))}, from: t.from()}
	if t.keyNote != "" {
		q.notes = append(q.notes, t.keyNote)
	}
	if len(t.key) > 1 {
		q.notes = append(q.notes, `The id has several parts, so each page of the list sorts the table until it has an index. See "triplify check".`)
	}
	if t.filter != nil {
		q.notes = append(q.notes, "The WHERE leaves out the rows that are not marked as public, or that link to such rows.")
	}
	var plain []*column
	for _, c := range t.Columns {
		inLink := slices.ContainsFunc(t.links, func(l link) bool { return slices.Contains(l.Columns, c) })
		switch {
		case t.looksLike[c] != "":
			q.notes = append(q.notes, "Left out as private: "+shown(c.Name)+", which looks like "+t.looksLike[c]+".")
		case inLink, len(t.key) == 1 && c == t.key[0] && (c.Kind != database.Text || namesKeyOf(c.Name, t.Name)):
		case c.Kind == database.Binary:
			q.notes = append(q.notes, "Left out: "+shown(c.Name)+", which is binary.")
		default:
			plain = append(plain, c)
		}
	}
	for _, c := range t.unclearFlags {
		q.notes = append(q.notes, "Rows are published whatever "+shown(c.Name)+" says. Add a WHERE to hide some.")
	}

	label, whole := m.label(t, plain)
	if label != "" {
		q.add(label, "rdfs:label")
	}
	for _, c := range without(plain, whole) {
		q.add(c.SQL, t.property(c, names))
	}
	for _, l := range t.links {
		m.addLink(&q, t, l, names.claim(linkName(l), ""))
	}
	return q
}

func (m *model) addLink(q *query, t *table, l link, name string) {
	q.add(m.target(t, l), name+"->"+m.of[l.Parent].class)
	q.noteGuess(l)
}

func (q *query) noteGuess(l link) {
	if l.guessed {
		q.notes = append(q.notes, shown(l.Columns[0].Name)+" is no foreign key, but by its name it links to "+shown(l.Parent.Name)+".")
	}
}

// label returns the SQL for the name of a row, and the column if that is all of it.
func (m *model) label(t *table, columns []*column) (expression string, whole *column) {
	find := func(names string) *column {
		for name := range strings.FieldsSeq(names) {
			for _, c := range columns {
				own := strings.TrimPrefix(squashed(c.Name), singular(squashed(t.Name)))
				if (c.Kind == database.Text || c.Kind == database.Null) && (squashed(c.Name) == name || own == name) {
					return c
				}
			}
		}
		return nil
	}
	// A person's title is a job or a form of address.
	if given, family := find(givenNames), find(familyNames); given != nil && family != nil && find("name displayname fullname") == nil {
		if expression = m.db.Concat(given.SQL, "' '", family.SQL); !given.NotNull || !family.NotNull {
			expression = "coalesce(" + expression + ", " + family.SQL + ", " + given.SQL + ")"
		}
		return expression, nil
	}
	whole = find(labelNames)
	for _, ending := range []string{"title", "name", "label"} {
		for _, c := range columns {
			if whole == nil && c.Kind == database.Text && strings.HasSuffix(squashed(c.Name), ending) {
				return c.SQL, nil // it may name something else, so it keeps its own property too
			}
		}
	}
	if whole == nil {
		return "", nil
	}
	return whole.SQL, whole
}

func (t *table) property(c *column, names taken) string {
	known := wellKnown[squashed(c.Name)]
	switch c {
	case t.created:
		known = "dcterms:created"
	case t.modified:
		known = "dcterms:modified"
	}
	if known == "" || names[known] {
		return names.claim(camel(private.Words(c.Name)), "")
	}
	names[known] = true
	if (c == t.created || c == t.modified) && c.Kind != database.DateTime && c.Kind != database.Date {
		return known + "^^xsd:dateTime"
	}
	return known
}

// linkName is the name of a link's column without "id", or else that of its parent.
func linkName(l link) string {
	words := without(private.Words(l.Columns[0].Name), "id", "fk")
	if len(l.Columns) > 1 || len(words) == 0 {
		words = private.Words(l.Parent.Name)
	}
	return camel(words)
}

// extraQuery selects the rows of an extra table as statements about the rows that they link to.
func (m *model) extraQuery(t *table, names taken) query {
	owner := t.links[0]
	q := query{items: []string{idItem(m.target(t, owner))}, from: t.from()}
	if q.noteGuess(owner); len(t.links) == 1 {
		c := without(t.Columns, owner.Columns...)[0]
		q.add(c.SQL, names.claim(camel(private.Words(c.Name)), ""))
		return q
	}
	// The table says how the two are related: playlist_track gives "track", and user_likes "likes".
	ownerWords := private.Words(owner.Parent.Name)
	words := slices.DeleteFunc(private.Words(t.Name), func(word string) bool {
		return slices.ContainsFunc(ownerWords, func(own string) bool { return singular(own) == singular(word) })
	})
	name := linkName(t.links[1])
	if len(words) > 0 {
		name = camel(words)
	}
	m.addLink(&q, t, t.links[1], names.claim(name, ""))
	return q
}

// updateQueries returns the update log, and the tables whose changes are not all in it. It names no
// row that a filter hides, and so misses those that are withdrawn.
func (m *model) updateQueries() (queries []query, unseen []*table) {
	add := func(t *table, id, class string) {
		if t.modified == nil || t.filter != nil {
			unseen = append(unseen, t)
		}
		if t.modified == nil {
			return
		}
		resource := id + ` AS "update:updatedResource->` + class + `"`
		queries = append(queries, query{items: []string{idItem(t.modified.SQL), resource}, from: t.from()})
		if t.created != nil && !t.modified.NotNull {
			queries = append(queries, query{items: []string{idItem(t.created.SQL), resource}, from: t.from(t.modified.SQL + " IS NULL")})
		}
	}
	for _, t := range m.classes {
		add(t, m.id(t.key), t.class)
		for _, extra := range t.extra {
			if t.filter == nil {
				add(extra, m.target(extra, extra.links[0]), t.class)
			}
		}
	}
	return queries, unseen
}
