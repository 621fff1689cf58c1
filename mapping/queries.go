package mapping

import (
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/triplify/triplify/internal/database"
	"github.com/triplify/triplify/rdf"
)

// class is an entry of queries that names resources.
type class struct {
	name   string
	prefix string     // of its documents' names
	types  []rdf.Term // none with noType
	own    []*query   // filtered on the id; the first decides which ids exist
	keyed  []*query   // filtered on another column
	// mints holds what [namespaces.mints] says of the prefix of each class.
	mints map[string]bool
}

// query is one SELECT of the configuration.
type query struct {
	scalar
	index  int    // among all queries
	key    string // the column to filter on, if not the id
	source *database.Source
}

func (c *config) readQueries(n node) error {
	return n.eachEntry(func(name string, value node) error {
		queries, err := readQueryList(value, "")
		if err != nil || len(queries) == 0 {
			return err
		}
		switch {
		case strings.HasPrefix(name, "/"):
			p, err := parsePattern(name)
			if err != nil {
				return value.wrap(err)
			}
			p.queries = queries
			c.patterns = append(c.patterns, p)
		case name == "update" || strings.EqualFold(name, "update") && strings.Contains(queries[0].text, "update:"):
			c.updates = append(c.updates, queries...)
		default:
			return c.addClass(name, queries, value.place)
		}
		return nil
	})
}

// readQueryList takes a query, a list, or a map whose keys are positions or columns.
func readQueryList(n node, key string) (queries []*query, err error) {
	for item := range n.items() {
		if item.yaml.Kind == yaml.MappingNode && key == "" {
			err = item.eachEntry(func(key string, value node) error {
				if strings.Contains(strings.ToUpper(key), "SELECT ") {
					return item.errorf(`YAML reads the ": " in this query as a key: write the query below a "|"`)
				}
				more, err := readQueryList(value, key)
				queries = append(queries, more...)
				return err
			})
			if err != nil {
				return nil, err
			}
			continue
		}
		sql, err := item.scalar()
		if err != nil {
			return nil, err
		}
		if sql.text == "" {
			return nil, item.errorf("expected a SELECT")
		}
		q := &query{scalar: sql, key: key}
		if _, err := strconv.Atoi(key); err == nil {
			q.key = ""
		}
		queries = append(queries, q)
	}
	return queries, nil
}

func (c *config) addClass(name string, queries []*query, at place) error {
	if strings.Contains(name, "/") || slices.Contains([]string{"", "-", ".", "..", "index.php"}, name) {
		return at.errorf("%q cannot name a class, since that is one segment of a path (a pattern starts with /)", name)
	}
	added := &class{name: name, prefix: c.classPrefix(name)}
	if !c.noType {
		added.types = []rdf.Term{c.inVocabulary(name)}
	}
	for _, q := range queries {
		if q.key == "" {
			added.own = append(added.own, q)
		} else {
			added.keyed = append(added.keyed, q)
		}
	}
	if added.own == nil {
		return at.errorf("a class needs a query without a key, which decides what exists")
	}
	c.classes, c.byName[name] = append(c.classes, added), added
	return nil
}

// parseSQL checks the text of every query in the database's dialect, and numbers the queries.
// The text is that of the file.
func (m *Mapping) parseSQL(text []byte) error {
	parse := func(queries []*query, params []database.Kind) (err error) {
		for _, q := range queries {
			if q.source, err = m.db.Parse(q.text, params); err != nil {
				return q.wrap(err)
			}
			if slices.ContainsFunc(q.source.LineComments(), func(comment string) bool { return wasFolded(text, comment) }) {
				return q.errorf(`YAML joins the lines of this query, so a comment hides the lines after it: write the query below a "|"`)
			}
			q.index, m.queries = len(m.queries), append(m.queries, q)
		}
		return nil
	}
	for _, c := range m.classes {
		if err := parse(slices.Concat(c.own, c.keyed), nil); err != nil {
			return err
		}
		c.mints = map[string]bool{}
		for _, other := range m.classes {
			c.mints[other.name] = m.mints(c, other.prefix)
		}
	}
	for _, p := range m.patterns {
		if err := parse(p.queries, p.params); err != nil {
			return err
		}
	}
	return parse(m.updates, nil)
}
