package database

import (
	"math/bits"
	"strconv"
	"strings"
)

// builder writes one statement. Values enter only through bind.
type builder struct {
	dialect dialect
	sql     strings.Builder
	args    []Value
	columns []*Column
	err     error

	variables    []Value
	viaVariables bool
}

func (r *Reader) builder() *builder {
	b := &builder{dialect: r.dialect}
	b.sql.Grow(512)
	return b
}

func (b *builder) statement() statement {
	return statement{sql: b.sql.String(), args: b.args, variables: b.variables, columns: b.columns}
}

func (b *builder) write(parts ...string) {
	for _, part := range parts {
		b.sql.WriteString(part)
	}
}

// separate writes a separator before every item but the first.
func (b *builder) separate(item int, separator string) {
	if item > 0 {
		b.sql.WriteString(separator)
	}
}

// bind adds an argument, and returns sql with its "?" as that argument's placeholder.
func (b *builder) bind(sql string, v Value) string {
	if b.viaVariables {
		b.variables = append(b.variables, v)
		return strings.Replace(sql, "?", variable(len(b.variables)-1), 1)
	}
	b.args = append(b.args, v)
	if b.dialect.grammar().numbered {
		return strings.Replace(sql, "?", "$"+strconv.Itoa(len(b.args)), 1)
	}
	return sql
}

func variable(i int) string { return "@triplify" + strconv.Itoa(i) }

// picked returns the columns that s selects.
func (s *Select) picked() []*Column {
	if s.Columns == nil {
		all := make([]*Column, len(s.From.Columns))
		for i := range all {
			all[i] = &s.From.Columns[i]
		}
		return all
	}
	some := make([]*Column, len(s.Columns))
	for i, column := range s.Columns {
		some[i] = &s.From.Columns[column]
	}
	return some
}

func (b *builder) selection(s *Select) {
	b.columns = s.picked()
	b.write("SELECT ")
	for i, c := range b.columns {
		b.separate(i, ", ")
		b.write(c.ref)
	}
	b.from(s)
}

// from writes all that follows the list of columns.
func (b *builder) from(s *Select) {
	q := s.From
	b.write(" FROM (")
	if q.numbered {
		b.write("WITH triplify_rows(")
		for i := range q.Columns {
			b.separate(i, ", ")
			b.write("c", strconv.Itoa(i))
		}
		b.write(") AS (")
	}
	if q.withParts != nil && len(s.Where) > 0 {
		b.source(q.withParts, nil)
	} else {
		b.source(q.source, s.Params)
	}
	if q.numbered {
		b.write(") SELECT * FROM triplify_rows")
	}
	b.write(") t")

	if len(s.Where) > 0 {
		b.write(" WHERE ")
		outer := b.viaVariables
		b.viaVariables = q.viaVariables
		b.conditions(q, " AND ", s.Where)
		b.viaVariables = outer
	}
	for i, order := range s.OrderBy {
		if b.separate(i, ", "); i == 0 {
			b.write(" ORDER BY ")
		}
		c := &q.Columns[order.Column]
		if b.write(c.sortKey(b.dialect.sortable(c))); order.Descending {
			b.write(" DESC")
		}
	}
	if s.Limit > 0 {
		b.write(" LIMIT ", strconv.Itoa(s.Limit))
	}
}

func (b *builder) conditions(q *Query, operator string, conditions []Condition) {
	for i, condition := range conditions {
		b.separate(i, operator)
		b.write("(")
		condition(b, q)
		b.write(")")
	}
}

// forms returns each value that a column may hold when its text is one of texts.
func (b *builder) forms(c *Column, texts []string) (forms []Value) {
	for _, text := range texts {
		forms = append(forms, b.dialect.forms(c, text)...)
	}
	return forms
}

// oneOf tests a column against values. The list is padded to a power of two with its last value,
// so that few distinct statements are prepared.
func (b *builder) oneOf(c *Column, values []Value) {
	if len(values) == 0 {
		b.write("1 = 0")
		return
	}
	if c.opaque {
		b.write(b.dialect.sortable(c))
	} else {
		b.write(c.ref)
	}
	if len(values) == 1 {
		b.write(" = ", b.bind(b.dialect.operand(c, values[0])))
		return
	}
	b.write(" IN (")
	for i := range 1 << bits.Len(uint(len(values)-1)) {
		b.separate(i, ", ")
		b.write(b.bind(b.dialect.operand(c, values[min(i, len(values)-1)])))
	}
	b.write(")")
}
