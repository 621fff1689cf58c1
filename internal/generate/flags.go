package generate

import (
	"slices"
	"strconv"
	"strings"

	"github.com/triplify/triplify/internal/database"
)

// noteFlag takes a column that says which rows are public into the table's filter. Its values tell
// a flag from what else may be called "published", such as a year. A value that is neither true nor
// false hides its row.
func (t *table) noteFlag(c *column, values []string) {
	named := func(names string) bool { return slices.Contains(strings.Fields(names), squashed(c.Name)) }
	switch yes, no, isFlag := truthValues(c, values); {
	case isFlag && named(shownNames):
		t.filter = append(t.filter, c.SQL+" = "+yes)
	case isFlag && named(hiddenNames) && c.NotNull:
		t.filter = append(t.filter, c.SQL+" = "+no)
	case isFlag && named(hiddenNames):
		t.filter = append(t.filter, "coalesce("+c.SQL+", "+no+") = "+no)
	case named(removalNames) && !c.NotNull && holdsTimes(c, values):
		t.filter = append(t.filter, c.SQL+" IS NULL")
	case named(shownNames), named(hiddenNames), named(removalNames):
		t.unclearFlags = append(t.unclearFlags, c)
	}
}

// noteStatus takes a column of words such as "draft" into the table's filter. Where the values show
// the word for a public row, any other hides its row. They are only a sample, so the words for a hidden
// row count even if it has none.
func (t *table) noteStatus(db *database.DB, c *column, values []string) {
	if !is(c, statusNames) || c.Kind != database.Text && c.Kind != database.Null {
		return
	}
	holds := func(words string) bool {
		return slices.ContainsFunc(values, func(v string) bool {
			return slices.Contains(strings.Fields(words), strings.ToLower(strings.Trim(v, " ")))
		})
	}
	list := func(words string) string { return "('" + strings.ReplaceAll(words, " ", "', '") + "')" }
	switch status := "lower(trim(" + db.AsText(c.SQL, c.Kind) + "))"; {
	case holds(shownStatuses):
		t.filter = append(t.filter, status+" IN "+list(shownStatuses))
	case holds(hiddenStatuses), len(values) == 0, !is(c, "state"): // which is often part of an address
		t.filter = append(t.filter, "coalesce("+status+", '') NOT IN "+list(hiddenStatuses))
	}
}

// maxHops bounds the subqueries of one table's filter. Links that are further away are not followed.
const maxHops = 8

// spreadFilters hides the rows that link to a hidden row, as a comment on a draft does.
func (m *model) spreadFilters() {
	for changed := true; changed; {
		changed = false
		for _, t := range m.tables {
			if !t.leadsToFilter && (t.filter != nil || slices.ContainsFunc(t.links, func(l link) bool { return m.of[l.Parent].leadsToFilter })) {
				t.leadsToFilter, changed = true, true
			}
		}
	}
	inherited := map[*table][]string{}
	for _, t := range m.tables {
		links := t.links
		if t.omitted == "" && t.class == "" {
			links = links[1:] // an extra's rows go with the rows that they are about
		}
		for depth := 1; depth <= maxHops; depth++ {
			conditions, hops := m.linksArePublic(t.SQL, links, depth)
			if depth > 1 && hops > maxHops {
				break
			}
			inherited[t] = conditions
		}
	}
	for t, conditions := range inherited {
		t.filter = append(t.filter, conditions...)
	}
}

// linksArePublic returns the conditions under which some links of a row lead to no hidden row within
// some depth, and how many subqueries those have. It passes through each table once on a way.
func (m *model) linksArePublic(row string, links []link, depth int, way ...*table) (conditions []string, hops int) {
	alias := "linked_" + strconv.Itoa(len(way)+1)
	for _, l := range links {
		parent := m.of[l.Parent]
		if depth == 0 || slices.Contains(way, parent) || !parent.leadsToFilter {
			continue
		}
		further, more := m.linksArePublic(alias, parent.links, depth-1, append(slices.Clip(way), parent)...)
		public := slices.Concat(parent.filter, further)
		if hops += 1 + more; len(public) == 0 {
			continue
		}
		conditions = append(conditions, "NOT EXISTS (SELECT 1 FROM "+parent.SQL+" "+alias+" WHERE "+l.join(alias, row)+
			" AND ("+strings.Join(public, " AND ")+") IS NOT TRUE)")
	}
	return conditions, hops
}

// truthValues returns the SQL for true and false in a column, if its values are those of a flag.
func truthValues(c *column, values []string) (yes, no string, ok bool) {
	only := func(yes, no string) bool { return len(without(values, yes, no)) == 0 }
	switch {
	case c.Kind == database.Boolean && len(values) == 0:
		return "TRUE", "FALSE", true
	case c.Kind != database.Text && c.Kind != database.Null && c.Kind != database.Boolean:
		return "1", "0", c.Kind == database.Integer && only("1", "0")
	}
	for _, pair := range strings.Fields("1/0 t/f T/F y/n Y/N true/false True/False TRUE/FALSE yes/no Yes/No YES/NO") {
		if yes, no, _ := strings.Cut(pair, "/"); len(values) > 0 && only(yes, no) {
			if c.Kind != database.Text && yes == "1" {
				return yes, no, true
			}
			return "'" + yes + "'", "'" + no + "'", true
		}
	}
	return "", "", false
}

// from returns the FROM clause for the public rows of a table that meet further conditions.
func (t *table) from(conditions ...string) string {
	if conditions = slices.Concat(t.filter, conditions); len(conditions) > 0 {
		return t.SQL + " WHERE " + strings.Join(conditions, " AND ")
	}
	return t.SQL
}
