package database

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Query is a Source whose columns the database has described.
type Query struct {
	Columns []Column

	source *Source
	// Columns are picked by name, so that a changed table under SELECT * cannot shift them. Where
	// names repeat, or the server does not take them from a subquery, they are numbered instead.
	numbered bool
	// MariaDB narrows a subquery with GROUP BY, DISTINCT or UNION by a variable, but not by a
	// parameter. For those, values are bound to variables first.
	viaVariables bool

	parts     []part  // of the id, if it is joined from several
	withParts *Source // source, which also selects the columns of those
}

// Describe asks the database for the columns of a Source, and so checks its SQL.
func (db *DB) Describe(ctx context.Context, s *Source) (*Query, error) {
	parts := s.parts(db.dialect.grammar())
	if wider, added := s.selectingParts(parts); wider != nil && added > 0 {
		q, err := db.describeWhole(ctx, wider)
		if errors.Is(err, ErrUnavailable) {
			return nil, err
		}
		if err == nil && !q.numbered && q.Columns[0].TakesText() {
			q.divide(s, parts, added)
			return q, nil
		}
	}
	return db.describeWhole(ctx, s)
}

func (db *DB) describeWhole(ctx context.Context, s *Source) (*Query, error) {
	g := db.dialect.grammar()
	b := db.builder()
	b.source(s, s.sampleParams())
	columns, err := db.describe(ctx, b.statement())
	if err != nil {
		for i, t := range s.tokens {
			if !g.singleQuoteAlias && s.quotedAlias(i) && strings.Contains(err.Error(), "SQLSTATE 42") {
				return nil, fmt.Errorf("%w (%w)", err, aliasError(t))
			}
		}
		return nil, err
	}
	if len(columns) == 0 {
		return nil, errors.New("the query selects no column")
	}

	q := &Query{Columns: columns, source: s}
	if err := db.wrap(ctx, q); err != nil {
		return nil, err
	}
	for i := range columns {
		c := &columns[i]
		if long, ok := s.longNames[c.Name]; ok {
			c.Name = long
		} else if g.maxName > 0 && len(c.Name) >= g.maxName {
			return nil, fmt.Errorf("column %q: the server may have cut this name at %d bytes (give the whole name with AS in this query)",
				c.Name, g.maxName)
		}
	}
	return q, db.dialect.refine(ctx, &db.Reader, q)
}

// wrap finds the way to select from q that the server takes.
func (db *DB) wrap(ctx context.Context, q *Query) (err error) {
	for _, q.numbered = range []bool{false, true} {
		names := map[string]bool{}
		for i := range q.Columns {
			c := &q.Columns[i]
			if c.ref = "t.c" + strconv.Itoa(i); !q.numbered {
				c.ref = "t." + db.dialect.grammar().quoteName(c.Name)
			}
			names[strings.ToLower(c.ref)] = true
		}
		if len(names) < len(q.Columns) {
			continue
		}
		b := db.builder()
		b.selection(&Select{From: q, Params: q.source.sampleParams()})
		if _, err = db.describe(ctx, b.statement()); err == nil || errors.Is(err, ErrUnavailable) {
			break
		}
	}
	return err
}

func (r *Reader) describe(ctx context.Context, s statement) (columns []Column, err error) {
	err = r.withConn(ctx, new(bool), func(c conn) error {
		columns, err = c.describe(ctx, s)
		return err
	})
	return columns, err
}

func (s *Source) sampleParams() []string { return slices.Repeat([]string{"1"}, len(s.params)) }

// Seeks reports whether the database finds the first rows of an ordered Select from an index,
// without reading all of them.
func (r *Reader) Seeks(ctx context.Context, s Select) (bool, error) {
	b := r.builder()
	b.selection(&s)
	explained := b.statement()
	explained.columns = nil
	sorts, err := r.dialect.sorts(ctx, r, explained)
	return !sorts, err
}

// planMentions runs an EXPLAIN statement and looks for any of the words in its output.
func (r *Reader) planMentions(ctx context.Context, explain string, s statement, words ...string) (bool, error) {
	s.sql = explain + " " + s.sql
	rows, err := r.table(ctx, s)
	if isMySQLError(err, mySQLHiddenPlans) {
		return true, nil // expect the worst
	}
	for _, cell := range slices.Concat(rows...) {
		if slices.ContainsFunc(words, func(word string) bool { return strings.Contains(cell.Text, word) }) {
			return true, err
		}
	}
	return false, err
}
