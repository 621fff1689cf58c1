package mapping

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/triplify/triplify/internal/database"
	"github.com/triplify/triplify/rdf"
)

// Report is what [Mapping.Check] found.
type Report struct {
	Classes  []ClassReport // those whose first query ran
	Changes  int           // the rows of the update queries that are in the log
	Findings []Finding     // in the order of the file
}

// ClassReport shows what a class publishes.
type ClassReport struct {
	Name      string
	Resources int
	Sample    []rdf.Quad // the first statements of one resource
}

// Finding is a fault in a query, or advice on it.
type Finding struct {
	File string
	Line int
	Key  string // as in queries.post[0]
	// IsError is set if the query fails, or some of what it selects cannot be published.
	IsError bool
	Message string
	SQL     string // a statement that puts it right, if there is one
}

// Check runs every query in full, and reports what is wrong with it or its rows. A faulty query
// does not stop it: its error means that the database could not be read. It keeps the ids of all
// resources in memory, as one bit for each dense integer and about 40 bytes for any other.
func (m *Mapping) Check(ctx context.Context) (*Report, error) {
	c := &checker{ids: map[string]*classIDs{}, indexed: map[string]bool{}}
	c.renderer = &renderer{
		Mapping: &Mapping{config: m.config, db: m.db, skipped: c.skipped},
		plan:    &plan{queries: make([]*boundQuery, len(m.queries))},
		reader:  &m.db.Reader,
		hasZero: map[string]bool{},
	}
	var err error
	if c.schema, err = m.db.Schema(ctx); err != nil {
		return nil, err
	}
	for _, q := range m.queries {
		c.run(ctx, q, c.describe)
	}
	for _, class := range m.classes {
		c.hasZero[class.name] = false
		c.run(ctx, class.own[0], func(ctx context.Context, _ *query) error { return c.readIDs(ctx, class) })
	}
	for _, class := range m.classes {
		c.checkClass(ctx, class)
	}
	for _, p := range m.patterns {
		for _, q := range p.queries {
			c.run(ctx, q, func(ctx context.Context, q *query) error { return c.checkPattern(ctx, p, q) })
		}
	}
	for _, q := range m.updates {
		c.run(ctx, q, c.checkUpdates)
	}
	if c.err != nil {
		return nil, c.err
	}
	slices.SortStableFunc(c.report.Findings, func(a, b Finding) int { return cmp.Compare(a.Line, b.Line) })
	return &c.report, nil
}

// checker is one call of Check. Its plan lacks the queries that could not be described.
type checker struct {
	*renderer
	schema database.Schema
	report Report
	err    error // ends the check

	ids     map[string]*classIDs // by class; missing if its first query failed
	indexed map[string]bool      // the indexes that have been advised
	failed  []*query
	tallies []*faultTally // of the query that is being checked
}

// classIDs are the resources of a class.
type classIDs struct {
	*idSet
	count int
	first string // the lowest, which is the sample
	// Of the ids that may spell IRIs: their stems, and what stands before a fragment.
	stems, paths map[string]bool
}

// faultTally counts the rows of a query that have one fault.
type faultTally struct {
	column, fault string
	isError       bool
	rows          int
	first         string
}

// run takes one step with a query, unless an earlier one failed, and reports what it tallied.
func (c *checker) run(ctx context.Context, q *query, step func(context.Context, *query) error) {
	if c.err != nil || slices.Contains(c.failed, q) {
		return
	}
	c.tallies = nil
	switch err := step(ctx, q); {
	case errors.Is(err, ErrUnavailable) || err != nil && ctx.Err() != nil:
		c.err = err
	case err != nil:
		c.failed = append(c.failed, q)
		c.add(q, Finding{IsError: true, Message: err.Error()})
	}
	slices.SortFunc(c.tallies, func(a, b *faultTally) int {
		return cmp.Or(cmp.Compare(a.column, b.column), cmp.Compare(a.fault, b.fault))
	})
	for _, t := range c.tallies {
		message := fmt.Sprintf("column %q: %s, in %d row", t.column, t.fault, t.rows)
		if t.rows > 1 {
			message += "s"
		}
		if t.first != "" {
			message += fmt.Sprintf(" (such as %.60q)", t.first)
		}
		c.add(q, Finding{IsError: t.isError, Message: message})
	}
}

func (c *checker) add(q *query, f Finding) {
	f.File, f.Line, f.Key = q.file, q.line, q.place.key
	c.report.Findings = append(c.report.Findings, f)
}

func (c *checker) advise(q *query, format string, args ...any) {
	c.add(q, Finding{Message: fmt.Sprintf(format, args...)})
}

// count adds a row to the tally of its column and fault.
func (c *checker) count(column, fault string, isError bool, value string) {
	i := slices.IndexFunc(c.tallies, func(t *faultTally) bool { return t.fault == fault && t.column == column })
	if i < 0 {
		i, c.tallies = len(c.tallies), append(c.tallies, &faultTally{column: column, fault: fault, isError: isError, first: strings.Clone(value)})
	}
	c.tallies[i].rows++
}

func (c *checker) skipped(s Skip) { c.count(s.Column, s.Reason, true, s.Value) }

func (c *checker) describe(ctx context.Context, q *query) error {
	var alone plan
	if err := c.bind(ctx, &alone, q); err != nil {
		return err
	}
	c.plan.queries[q.index], c.plan.logs = alone.queries[0], append(c.plan.logs, alone.logs...)
	return nil
}

// readIDs learns which resources a class has.
func (c *checker) readIDs(ctx context.Context, class *class) error {
	b := c.plan.of(class.own[0])
	ids := &classIDs{idSet: newIDSet(math.MaxInt), stems: map[string]bool{}, paths: map[string]bool{}}
	err := c.reader.Read(ctx, []database.Select{c.selectIDs(class)}, func(_ int, row []database.Value) error {
		switch id := row[0].Text; {
		case !c.hasID(b, row):
		case ids.has(id):
			c.count(b.Columns[0].Name, "the id repeats, so several rows make one resource", false, id)
		default:
			if ids.add(id); strings.Contains(id, ":") {
				ids.stems[c.stem(id)] = true
				if path, _, cut := strings.Cut(id, "#"); cut {
					ids.paths[path] = true
				}
			}
			if ids.count++; ids.count == 1 || cmp.Or(len(id)-len(ids.first), strings.Compare(id, ids.first)) < 0 {
				ids.first = id
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	if c.ids[class.name], c.hasZero[class.name] = ids, ids.has("0"); ids.count == 0 {
		c.advise(class.own[0], "the query gives no resource")
	}
	return nil
}

// exists reports whether a document is published, or may be since its class could not be read.
func (c *checker) exists(key Key) bool {
	ids := c.ids[key.Class]
	return c.byName[key.Class] != nil && key.ID != "" && (ids == nil || ids.has(key.ID))
}

// hides reports whether a resource is hidden. It is [renderer.settle] on the ids in memory, where
// asking the database about every row could take a scan for each few of them.
func (c *checker) hides(s *standing) bool {
	if slices.ContainsFunc(s.owners, c.exists) {
		return false
	}
	owned, below := len(s.owners) > 0, strings.HasPrefix(s.iri, c.base)
	for _, id := range c.spellings(s.iri) {
		stem := c.stem(id)
		for _, class := range c.classes {
			ids := c.ids[class.name]
			if ids == nil || !c.hasTextIDs(class) {
				continue
			}
			if ids.has(id) || below && ids.paths[id] {
				return false
			}
			owned = owned || ids.stems[stem] || c.mints(class, stem)
		}
	}
	return owned
}
