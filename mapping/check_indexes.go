package mapping

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/triplify/triplify/internal/database"
)

// checkLookup finds out whether an index serves the query for one id, such as the given one, and,
// if listings go by the query, the order of its ids.
func (c *checker) checkLookup(ctx context.Context, q *query, id string, listed bool) error {
	b := c.plan.of(q)
	harm := "each look-up reads a whole table"
	origins := c.db.Origins(c.schema, b.Query, b.key)
	if c.adviseColumnIndexes(q, origins, harm) {
		return nil
	}
	scans, err := c.db.Scans(ctx, b.Query, b.key, cmp.Or(id, "1"))
	if whole := b.Undivided(); whole != nil && listed && !scans && err == nil {
		harm = "each page of the listing reads a whole table"
		scans, err = c.db.Scans(ctx, whole, b.key, cmp.Or(id, "1"))
	}
	switch {
	case errors.Is(err, ErrUnavailable) || ctx.Err() != nil:
		return err
	case errors.Is(err, database.ErrHiddenPlan):
		c.advise(q, "an index may or may not serve look-ups: %v", err)
	case err != nil:
		c.advise(q, "the database does not say whether an index serves look-ups: %v", err)
	case scans:
		c.adviseOnScan(q, origins, harm)
	}
	return nil
}

func (c *checker) checkTimeIndex(ctx context.Context, q *query, log *changeLog) error {
	const harm = "each page of the log reads a whole table"
	origins := c.db.Origins(c.schema, log.Query, 0)
	// The plan for a small table may pass over an index that will serve once the table has grown.
	if c.adviseColumnIndexes(q, origins, harm) || len(origins) == 1 && origins[0].Indexed() {
		return nil
	}
	served, err := log.timeline.Indexed(ctx, c.reader)
	if err != nil || served {
		return err
	}
	if _, err := c.db.Scans(ctx, log.Query, 1, "1"); errors.Is(err, database.ErrHiddenPlan) {
		c.advise(q, "%s, whatever its indexes: %v", harm, err)
	} else {
		c.adviseOnScan(q, origins, harm)
	}
	return nil
}

// adviseColumnIndexes reports whether any origin is a column that no index starts with.
func (c *checker) adviseColumnIndexes(q *query, origins []database.Origin, harm string) (found bool) {
	for _, o := range origins {
		if o.Column != nil && !o.Indexed() {
			found = true
			c.adviseIndex(q, o, fmt.Sprintf("%s, since no index starts with %s.%s", harm, o.Table.Name, o.Column.Name))
		}
	}
	return found
}

// adviseOnScan explains a scan that no plain index would avoid.
func (c *checker) adviseOnScan(q *query, origins []database.Origin, harm string) {
	explained := false
	for _, o := range origins {
		if o.Table != nil && o.Column == nil {
			explained = true
			c.adviseIndex(q, o, harm+", since no index serves the expression that it goes by")
		}
	}
	if !explained {
		c.advise(q, "%s: index the columns that the query joins on, and try it without LIMIT, UNION or GROUP BY", harm)
	}
}

// adviseIndex names each index once, however many queries lack it.
func (c *checker) adviseIndex(q *query, o database.Origin, message string) {
	statement, addedColumn := c.db.CreateIndex(o)
	if statement == "" {
		c.advise(q, "%s, and the database cannot make one: keep the value in an indexed column of its own", message)
		return
	}
	if addedColumn != "" {
		message += "; run this, and select " + addedColumn + " in its place"
	}
	if !c.indexed[statement] {
		c.indexed[statement] = true
		c.add(q, Finding{Message: message, SQL: statement})
	}
}
