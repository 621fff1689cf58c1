package mapping

import (
	"encoding/hex"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/triplify/triplify/internal/database"
	"github.com/triplify/triplify/internal/lazyregexp"
	"github.com/triplify/triplify/internal/xsd"
	"github.com/triplify/triplify/rdf"
)

// column is a published column of a class.
type column struct {
	query     *boundQuery
	index     int
	*property // nil for the id
}

// masked reports whether a callback hides the stored values.
func (c column) masked() bool { return c.property != nil && c.callback != nil }

// narrowed returns the local name of a datatype that shows only a part of the stored values, as
// gYear does of a date of birth, or "".
func (c column) narrowed() string {
	if c.property == nil {
		return ""
	}
	name, kind := strings.TrimPrefix(c.datatype.Value(), rdf.XSD), c.query.Columns[c.index].Kind
	switch {
	case name == "date" && kind != database.Date, name == "time" && kind != database.Time,
		name == "boolean" && kind != database.Boolean, name == "gYear" && kind != database.Integer,
		name == "gYearMonth", name == "gMonth", name == "gMonthDay", name == "gDay":
		return name
	}
	return ""
}

// filterable reports whether a filter can be applied without revealing more than is published.
func (c column) filterable() bool {
	kind := c.query.Columns[c.index].Kind
	switch narrowed := c.narrowed(); {
	case c.masked():
		return false
	case narrowed == "", narrowed == "boolean" && kind == database.Integer:
		return true
	default:
		return spans[narrowed].layout != "" && slices.Contains([]database.Kind{database.Text, database.Integer, database.Date, database.DateTime}, kind)
	}
}

// sortable is filterable for t-order. A place in the order of many dates of birth would tell the
// day, where only the year is published. The order within a day is not held to be private.
func (c column) sortable() bool { return !c.masked() && (c.narrowed() == "" || c.narrowed() == "date") }

// columnsNamed finds the columns with a name, whole or without its language, datatype or target.
func (r *renderer) columnsNamed(c *class, name string) (columns []column) {
	if first := r.plan.of(c.own[0]); strings.EqualFold(first.Columns[0].Name, name) {
		return []column{{query: first}}
	}
	for _, q := range c.own {
		b := r.plan.of(q)
		for _, f := range b.fields {
			if f.property != nil && (strings.EqualFold(f.name, name) || strings.EqualFold(b.Columns[f.column].Name, name)) {
				columns = append(columns, column{b, f.column, f.property})
			}
		}
	}
	return columns
}

// filters returns a condition on the id for each parameter that names a column.
func (r *renderer) filters(c *class, params url.Values) (where []database.Condition, err error) {
	for _, name := range slices.Sorted(maps.Keys(params)) {
		columns := r.columnsNamed(c, name)
		if columns == nil || strings.HasPrefix(name, "t-") {
			continue
		}
		if slices.ContainsFunc(columns, func(c column) bool { return !c.filterable() }) {
			return nil, RequestError(fmt.Sprintf("column %q cannot be filtered", name))
		}
		for _, value := range params[name] {
			if len(where) == maxFilters {
				return nil, RequestError(fmt.Sprintf("a request can have at most %d filters", maxFilters))
			}
			matches := make([]database.Condition, len(columns))
			for i, col := range columns {
				matches[i] = database.Among(0, col.query.Query, r.matching(col, value))
			}
			where = append(where, database.Any(matches...))
		}
	}
	return where, nil
}

// spans are the datatypes whose values stand for a range of days.
var spans = map[string]struct {
	layout              string
	years, months, days int
}{"gYear": {"2006", 1, 0, 0}, "gYearMonth": {"2006-01", 0, 1, 0}, "date": {time.DateOnly, 0, 0, 1}}

// matching returns the condition under which a filterable column is published as a value.
func (c *config) matching(col column, value string) database.Condition {
	switch narrowed := col.narrowed(); {
	case narrowed == "boolean":
		switch truth, ok := xsd.Boolean(value); {
		case !ok:
			return database.Is(col.index)
		case truth == "true":
			return database.Not(database.Is(col.index, "0"))
		}
		return database.Is(col.index, "0")
	case narrowed != "":
		return col.within(narrowed, value)
	case col.property != nil && col.datatype.Value() == rdf.XSD+"gYear":
		// An integer is a year or, if it is long, Unix seconds.
		if len(value) > len("-99999") {
			return database.Is(col.index)
		}
		return database.Any(database.Is(col.index, value), col.within("gYear", value))
	}
	return database.IsExactly(col.index, c.storedAs(col, value)...)
}

// firstUnix is the lowest number that is read as Unix seconds where a date is asked for.
const firstUnix = 100_000_000

// within holds where a column lies in the days that a value of one of the spans stands for.
func (c column) within(datatype, value string) database.Condition {
	span, kind := spans[datatype], c.query.Columns[c.index].Kind
	from, err := time.Parse(span.layout, value)
	if err != nil || from.Year() < 1 || from.Year() > 9998 {
		return database.Is(c.index)
	}
	bound := func(t time.Time) database.Value {
		switch kind {
		case database.Integer:
			return database.Value{Kind: kind, Text: strconv.FormatInt(max(t.Unix(), firstUnix), 10)}
		case database.Text:
			return database.Value{Kind: kind, Text: t.Format(span.layout)}
		}
		return database.Value{Kind: kind, Text: t.Format(time.DateOnly)}
	}
	return database.All(database.Compare(c.index, database.AtLeast, bound(from)),
		database.Compare(c.index, database.Less, bound(from.AddDate(span.years, span.months, span.days))))
}

var durationField = lazyregexp.New(`[\d.]+`)

// storedAs returns the texts that a column may hold for a value as it is published.
func (c *config) storedAs(col column, value string) []string {
	texts, stored := []string{value}, col.query.Columns[col.index].Element()
	if bytes, err := hex.DecodeString(value); err == nil && stored.Kind == database.Binary {
		return append(texts, string(bytes))
	}
	if length, negative := strings.CutPrefix(value, "-"); negative && stored.Kind == database.Duration {
		return append(texts, durationField().ReplaceAllString(length, "-$0"))
	}
	m, ok := xsd.ParseMoment(value)
	if !ok || stored.Kind != database.DateTime && (col.property == nil || col.datatype != xsdDateTime) {
		return texts
	}
	spell := func(wall time.Time, zone string) {
		text := xsd.Moment{Wall: wall, Fraction: m.Fraction}.DateTime() + zone
		texts = append(texts, text, strings.Replace(text, "T", " ", 1))
	}
	if m.Zoned && (stored.Loose || stored.Kind != database.DateTime) {
		texts = append(texts, strings.TrimSuffix(strconv.FormatInt(m.UTC().Unix(), 10)+"."+m.Fraction, "."))
		for _, zone := range []string{"Z", "+00", "+00:00"} {
			spell(m.UTC(), zone)
		}
	}
	if !m.Zoned || stored.Zoned || c.location == nil {
		spell(m.UTC(), "")
		return texts
	}
	for _, near := range []time.Duration{-24 * time.Hour, 24 * time.Hour} { // the clocks may have changed
		if wall := m.UTC().Add(xsd.OffsetAt(m.UTC().Add(near), c.location)); (xsd.Moment{Wall: wall}).In(c.location).UTC().Equal(m.UTC()) {
			spell(wall, "")
		}
	}
	return texts
}
