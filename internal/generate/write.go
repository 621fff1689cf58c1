package generate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/triplify/triplify/internal/lazyregexp"
	"github.com/triplify/triplify/internal/private"
)

// page is the text of a configuration in the making.
type page struct{ strings.Builder }

func (p *page) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

func (m *model) write(from source, base string) string {
	var p page
	p.line(`# What this file selects is public once it is served, so read it first.
# "triplify check" tests it, and "triplify serve" publishes it.
`)
	if from.url == "" {
		p.line("# The URL holds a password, so it comes from the environment.\ndatabase: ${%s}", Variable)
	} else {
		p.line("database: %s", scalar(from.url))
	}
	p.line("\n# Every IRI starts with this, so settle it before others link to you.")
	if base == "" {
		p.line("# Without it, IRIs start with the address that the server listens on.\n# base: https://example.com/data/")
	} else {
		p.line("base: %s", scalar(base))
	}
	p.line(`
# The zone of timestamps that are stored without one.
# timezone: Europe/Berlin

# 2: the root lists only the classes, so that no bot gets the whole database from it. Lists and the
# dump still lead to every resource.
LinkedDataDepth: 2

# Say on what terms others may use the data.
# license: https://creativecommons.org/licenses/by/4.0/
metadata:
  dcterms:title: %s
`, scalar(capital(strings.Join(wordsOr(from.name, "data"), " "))))

	updates, unseen := m.updateQueries()
	p.watch(len(updates) > 0, len(unseen) > 0)
	p.line(`
# Each key is a class, and each row of its first query is a resource at CLASS/ID. The first column
# is the id, and the name of each other column is a property: "p->artist" links to artist/VALUE,
# "p@en" gives a language and "p^^xsd:date" a datatype. Later queries add to the same resources.
queries:`)
	for i, t := range m.classes {
		if i > 0 {
			p.line("")
		}
		p.queries(t.class, m.classQueries(t))
	}
	if len(updates) > 0 {
		p.line("\n  # The update log: a time, and the resource that changed then.")
		p.queries("update", updates)
	}
	p.omissions(m.tables)

	p.line("\n# The type of each class. Common prefixes are built in, so foaf:Person or schema:Book will do too.\nclassMap:")
	types := taken{}
	for _, t := range m.classes {
		p.line("  %s: %s", scalar(t.class), scalar(types.claim(capital(camel(private.Words(t.class))), "")))
	}
	return p.String()
}

func wordsOr(name, fallback string) []string {
	if words := wordsWithDigits(name); words != nil {
		return words
	}
	return []string{fallback}
}

func (p *page) watch(hasLog, hasUnseen bool) {
	const keys = "watch: 1m\nstate: ./triplify-state"
	switch {
	case !hasLog:
		p.line("# No table says when its rows change, so changes are found by a scan at this interval, and kept\n# in this folder.\n" + keys)
	case hasUnseen:
		p.line("# The update query below does not see every change. A scan at this interval finds the others and\n# all deletions, and keeps them in this folder.\n" + keys)
	default:
		p.line("# The update query below does not see deleted rows. A scan at this interval would.\n# " + strings.ReplaceAll(keys, "\n", "\n# "))
	}
}

func (p *page) queries(key string, queries []query) {
	p.line("  %s:", scalar(key))
	for _, q := range queries {
		for _, note := range q.notes {
			p.line("    # %s", note)
		}
		list := strings.Join(q.items, ", ")
		switch oneLine := "SELECT " + list + " FROM " + q.from; {
		case !printable(oneLine):
			p.line("    - %s", strconv.Quote(oneLine))
		case len(oneLine) <= 94:
			p.line("    - |\n      %s", oneLine)
		default:
			p.line("    - |\n      SELECT %s\n      FROM %s", strings.Join(q.items, ",\n             "), q.fromLines())
		}
	}
}

func (p *page) omissions(tables []*table) {
	if !slices.ContainsFunc(tables, func(t *table) bool { return t.omitted != "" }) {
		return
	}
	p.line("\n  # These tables are left out. To publish one, add a class with a query like those above.")
	for _, t := range tables {
		if t.private {
			p.line("  #   %s: left out as private, since %s.", shown(t.Name), t.omitted)
		} else if t.omitted != "" {
			p.line("  #   %s: %s.", shown(t.Name), t.omitted)
		}
	}
}

var plainScalar = lazyregexp.New(`^\pL([\pL\d_./?=&@%+-]|[: ][\pL\d./])*$`)

// scalar returns text as YAML that is read back as that text.
func scalar(text string) string {
	if !plainScalar().MatchString(text) || slices.Contains([]string{"null", "true", "false"}, strings.ToLower(text)) {
		return strconv.Quote(text)
	}
	return text
}
