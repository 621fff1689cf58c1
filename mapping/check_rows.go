package mapping

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/triplify/triplify/internal/database"
	"github.com/triplify/triplify/internal/xsd"
	"github.com/triplify/triplify/rdf"
)

// maxSample bounds [ClassReport.Sample].
const maxSample = 12

func (c *checker) checkClass(ctx context.Context, class *class) {
	report := ClassReport{Name: class.name}
	keep := func(q rdf.Quad) {
		if len(report.Sample) < maxSample && !slices.Contains(report.Sample, q) {
			report.Sample = append(report.Sample, q)
		}
	}
	ids := c.ids[class.name]
	var first string
	var subject, graph rdf.Term
	if ids != nil && ids.count > 0 {
		first, report.Resources = ids.first, ids.count
		subject, graph = c.document(class, first)
		for _, t := range class.types {
			keep(rdf.Quad{Subject: subject, Predicate: rdfType, Object: t, Graph: graph})
		}
	}
	for _, q := range slices.Concat(class.own, class.keyed) {
		c.run(ctx, q, func(ctx context.Context, q *query) error {
			b := c.plan.of(q)
			rows := c.newRowChecker(q)
			err := c.reader.Read(ctx, []database.Select{{From: b.Query}}, func(_ int, row []database.Value) error {
				if row[0].Text == "" && q != class.own[0] {
					c.count(b.Columns[0].Name, "the id is NULL or empty", false, "")
				}
				if rows.also = nil; row[0].Text == "" || !c.exists(Key{class.name, row[b.key].Text}) {
					return nil
				}
				if q.key == "" && row[0].Text == first {
					rows.also = keep
				}
				return rows.check(ctx, subject, graph, row)
			})
			if err != nil {
				return err
			}
			rows.reportPrivate()
			return c.checkLookup(ctx, q, first, q == class.own[0] && c.settings.Depth < DepthResources)
		})
	}
	if ids != nil {
		c.report.Classes = append(c.report.Classes, report)
	}
}

// checkPattern runs a pattern's query with made-up values, so a failure need be no fault.
func (c *checker) checkPattern(ctx context.Context, p *pattern, q *query) error {
	rows := c.newRowChecker(q)
	s := database.Select{From: rows.query.Query, Params: slices.Repeat([]string{"1"}, len(p.params))}
	err := c.reader.Read(ctx, []database.Select{s}, func(_ int, row []database.Value) error {
		if !c.hasID(rows.query, row) {
			return nil
		}
		return rows.check(ctx, rdf.Term{}, rdf.Term{}, row)
	})
	switch rows.reportPrivate(); {
	case err == nil, errors.Is(err, database.ErrBadValue):
		return nil
	case errors.Is(err, ErrUnavailable), ctx.Err() != nil, len(p.params) == 0:
		return err
	}
	c.advise(q, "the query fails with 1 for each group of its pattern: %v", err)
	return nil
}

func (c *checker) checkUpdates(ctx context.Context, q *query) error {
	rows := c.newRowChecker(q)
	b := rows.query
	log := c.plan.logs[slices.IndexFunc(c.plan.logs, func(log *changeLog) bool { return log.boundQuery == b })]
	if class := log.resource.class; class != "" && c.byName[class] == nil {
		c.advise(q, "column %q: %s", b.Columns[1].Name, c.noSuchClass(class))
	}
	err := c.reader.Read(ctx, []database.Select{{From: b.Query}}, func(_ int, row []database.Value) error {
		resource, _ := c.object(log.resource, row[1])
		if row[0].Text == "" || xsd.IsZeroDate(row[0].Text) || resource.IsZero() {
			return nil
		}
		if m, ok := xsd.ParseMoment(row[0].Text); !ok || m.UTC().Year() < 1 || m.UTC().Year() > 9999 {
			c.count(b.Columns[0].Name, "the value is no time (a timestamp, a date, ISO text or Unix seconds)", row[0].Text != "0", row[0].Text)
			return nil
		}
		c.report.Changes++
		_, named := c.identify(log.resource, row[1].Text, resource)
		if !log.marks(row) && c.hides(named) {
			c.count(b.Columns[1].Name, "the log tells the id and time of a hidden resource, as a deletion "+
				"(right if it was once public; leave out the others with WHERE)", false, row[1].Text)
			return nil
		}
		return rows.check(ctx, rdf.Term{}, rdf.Term{}, row)
	})
	if err != nil {
		return err
	}
	rows.reportPrivate()
	return c.checkTimeIndex(ctx, q, log)
}

// rowChecker renders the rows of one query, and looks at each statement.
type rowChecker struct {
	*checker
	source *query
	query  *boundQuery
	// columns holds query once for each of its fields, so that a statement's column is known.
	columns []boundQuery
	current field
	also    func(rdf.Quad) // if set, it is given each statement too

	rows    int
	private []privateColumn
}

func (c *checker) newRowChecker(q *query) *rowChecker {
	r := &rowChecker{checker: c, source: q, query: c.plan.of(q)}
	for _, f := range r.query.fields {
		r.columns = append(r.columns, *r.query)
		r.columns[len(r.columns)-1].fields = []field{f}
		if f.property != nil && f.link == linkClass && c.byName[f.class] == nil && !c.minted(f.class) && !c.IsPattern(f.class+"/1") {
			c.advise(q, "column %q: the links lead nowhere: %s", r.query.Columns[f.column].Name, c.noSuchClass(f.class))
		}
	}
	r.judgeNames()
	c.emit = r.statement
	return r
}

func (r *rowChecker) check(ctx context.Context, subject, graph rdf.Term, row []database.Value) error {
	if r.rows++; r.rows <= judgedRows {
		r.judgeValue(0, row[0].Text)
	}
	for i := range r.columns {
		r.current = r.columns[i].fields[0]
		if err := r.row(ctx, &r.columns[i], subject, graph, row); err != nil {
			return err
		}
	}
	return nil
}

func (r *rowChecker) statement(q rdf.Quad) error {
	if r.rows <= judgedRows {
		r.judgeStatement(q)
	}
	if path, below := strings.CutPrefix(q.Object.Value(), r.base); below && q.Object.Kind() == rdf.KindIRI && r.leadsNowhere(path) {
		r.count(r.query.Columns[r.current.column].Name, "the link leads nowhere", false, path)
	}
	if r.also != nil {
		r.also(q)
	}
	return nil
}

// leadsNowhere reports whether a path lies in a class, and nothing is published there.
func (c *checker) leadsNowhere(path string) bool {
	document, _, _ := strings.Cut(path, "#")
	key, _ := splitPath(document)
	if c.byName[key.Class] == nil || key.ID == "" || c.exists(key) || c.IsPattern(document) {
		return false
	}
	return c.hides(c.newStanding(c.base+document, Key{}))
}

func (c *checker) noSuchClass(name string) string {
	if len(c.classes) == 0 {
		return fmt.Sprintf("there is no class %q", name)
	}
	return fmt.Sprintf("there is no class %q (the nearest is %q)", name, nearest(name, c.Classes()))
}
