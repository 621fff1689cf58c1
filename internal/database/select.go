package database

import "strings"

// Select picks rows and columns from a Query. Columns are given by their index in the Query.
type Select struct {
	From    *Query
	Params  []string    // the values of $1, $2…
	Columns []int       // nil for all
	Where   []Condition // all must hold
	OrderBy []Order
	Limit   int // 0 for none
}

// Order sorts by a column.
type Order struct {
	Column     int
	Descending bool
}

// Comparison is an SQL comparison operator.
type Comparison string

// The comparisons.
const (
	Less    Comparison = " < "
	Equal   Comparison = " = "
	AtMost  Comparison = " <= "
	AtLeast Comparison = " >= "
	Greater Comparison = " > "
)

// Condition is a test on the rows of a Query.
type Condition func(b *builder, q *Query)

// Is holds where a column's text is one of texts. It uses the column's index and collation, so it
// may also hold for other rows, such as those that differ in letter case.
func Is(column int, texts ...string) Condition {
	return func(b *builder, q *Query) {
		c := &q.Columns[column]
		b.oneOf(c, b.forms(c, texts))
		b.narrow(q, column, texts, false)
	}
}

// IsExactly is Is, but text is compared byte for byte. An array matches by any element.
func IsExactly(column int, texts ...string) Condition {
	return func(b *builder, q *Query) {
		c := &q.Columns[column]
		if c.Kind == Array {
			element := *c.element
			element.ref = "e"
			b.write("EXISTS (SELECT 1 FROM unnest(", c.ref, ") AS e WHERE ")
			IsExactly(0, texts...)(b, &Query{Columns: []Column{element}})
			b.write(")")
			return
		}
		Is(column, texts...)(b, q)
		if c.Kind == Text && !c.opaque && len(b.dialect.forms(c, texts[0])) > 0 {
			b.write(" AND " + b.dialect.exact(c) + " IN (")
			for i, text := range texts {
				b.separate(i, ", ")
				b.write(b.bind("?", Value{Text, text}))
			}
			b.write(")")
		}
	}
}

// Sorts is Compare in the very order of [Select.OrderBy], which may look only at the start of a
// long value.
func Sorts(column int, op Comparison, v Value) Condition {
	return func(b *builder, q *Query) {
		c := &q.Columns[column]
		b.write(c.sortKey(b.dialect.sortable(c)), string(op), c.sortKey(b.bind(b.dialect.operand(c, v))))
	}
}

// Compare holds where a column compares so with a value.
func Compare(column int, op Comparison, v Value) Condition {
	return func(b *builder, q *Query) {
		c := &q.Columns[column]
		b.write(b.dialect.sortable(c), string(op), b.bind(b.dialect.operand(c, v)))
	}
}

// Like holds where a text column matches an SQL pattern, in which "!" escapes.
func Like(column int, pattern string) Condition {
	return func(b *builder, q *Query) {
		c := &q.Columns[column]
		b.write(b.dialect.sortable(c), " LIKE ", b.bind(b.dialect.operand(c, Value{Text, pattern})), " ESCAPE '!'")
	}
}

var likeEscaper = strings.NewReplacer("!", "!!", "%", "!%", "_", "!_")

// StartsWith holds where a text column starts with some text, and may hold for other letter case.
func StartsWith(column int, start string) Condition {
	return All(Like(column, likeEscaper.Replace(start)+"%"), MayStartWith(column, start))
}

// MayStartWith holds wherever StartsWith does. It only rules out rows by the parts of a joined id.
func MayStartWith(column int, start string) Condition {
	return func(b *builder, q *Query) {
		b.write("1 = 1")
		b.narrow(q, column, []string{start}, true)
	}
}

// IsNull holds where a column is NULL.
func IsNull(column int) Condition {
	return func(b *builder, q *Query) { b.write(q.Columns[column].ref, " IS NULL") }
}

// NotNull holds where a column has a value.
func NotNull(column int) Condition {
	return func(b *builder, q *Query) { b.write(q.Columns[column].ref, " IS NOT NULL") }
}

// Not holds where a condition is false, which it is not where it compares with NULL.
func Not(c Condition) Condition {
	return func(b *builder, q *Query) {
		b.write("NOT ")
		b.conditions(q, "", []Condition{c})
	}
}

// All holds where each of one or more conditions does.
func All(conditions ...Condition) Condition {
	return func(b *builder, q *Query) { b.conditions(q, " AND ", conditions) }
}

// Any holds where one of one or more conditions does.
func Any(conditions ...Condition) Condition {
	return func(b *builder, q *Query) { b.conditions(q, " OR ", conditions) }
}

// Among holds where a column's text is, byte for byte, that of the first column of some row of
// another Query.
func Among(column int, other *Query, where ...Condition) Condition {
	return func(b *builder, q *Query) {
		outer, inner := &q.Columns[column], &other.Columns[0]
		left, right := b.dialect.exact(outer), b.dialect.exact(inner)
		switch {
		case outer.Kind == Integer && inner.Kind == Integer:
			left, right = outer.ref, inner.ref
		case outer.Kind == inner.Kind && outer.Kind != Null && outer.collation == inner.collation &&
			outer.typeID == inner.typeID && !outer.opaque:
			// The plain columns add nothing to the result, but let indexes serve.
			left, right = outer.ref+", "+left, inner.ref+", "+right
		}
		b.write("(", left, ") IN (SELECT ", right)
		b.from(&Select{From: other, Where: where})
		b.write(")")
	}
}
