package database

import (
	"cmp"
	"math"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/triplify/triplify/internal/lazyregexp"
)

// Kind is the sort of a value, the same on every database.
type Kind uint8

// The kinds, each with the spelling of [Value.Text].
const (
	Null     Kind = iota // as a column's kind: the database does not say
	Text                 // also whatever has no kind of its own, such as UUID, JSON and enums
	Integer              // -12
	Decimal              // -1.50, NaN
	Double               // 1.5, 1e+20, NaN, Infinity
	Boolean              // true, false
	Binary               // the bytes
	Date                 // 2008-01-01; may be impossible, infinity, or end in " BC"
	Time                 // 17:58:06.5, perhaps with an offset; may be negative or past 24 hours
	DateTime             // a Date, a space or T, and a Time
	Duration             // P1Y-2M: ISO 8601, with a sign on each field
	Array                // see [Column.Elements]
)

// Value is one cell of a row.
type Value struct {
	Kind Kind
	Text string
}

// Column is a result column of a Query.
type Column struct {
	Name string
	// Kind is the declared kind. In SQLite each value has its own, which may differ.
	Kind Kind
	// Zoned marks a DateTime column whose values are instants, and end in an offset.
	Zoned bool
	// Loose marks a column that may hold values of any kind.
	Loose bool

	ref       string // the column in SQL
	typeName  string
	typeID    uint32
	element   *Column // of an Array
	opaque    bool    // compared through its text, since the type refuses unknown values
	convertTo string  // the character set that operands must be given, if any
	collation string
	sortsBy   int // the number of characters, if sorting does not look at all
}

// Element returns the column of an Array's elements, and any other column as it is.
func (c *Column) Element() *Column { return cmp.Or(c.element, c) }

// sortKey returns the part of an expression that the column is sorted by.
func (c *Column) sortKey(expression string) string {
	if c.sortsBy == 0 {
		return expression
	}
	return "LEFT(" + expression + ", " + strconv.Itoa(c.sortsBy) + ")"
}

// TakesText reports whether the column can hold, and be compared with, any text.
func (c *Column) TakesText() bool {
	return c.Kind == Null || c.Kind == Text && !c.opaque && c.typeName != "uuid"
}

const maxDecimalText = 2000

var (
	decimalText = lazyregexp.New(`^[-+]?(\d+\.?\d*|\.\d+)$`)
	uuidText    = lazyregexp.New(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
)

// typedForm is dialect.forms for servers that refuse, or quietly convert, a value that does not
// suit a column's type.
func typedForm(c *Column, text string) []Value {
	ok := utf8.ValidString(text)
	switch c.Kind {
	case Integer:
		_, ok = integerArgument(text)
	case Decimal:
		ok = len(text) <= maxDecimalText && decimalText().MatchString(text)
	case Double:
		_, err := strconv.ParseFloat(text, 64)
		ok = err == nil && floatText().MatchString(text)
	case Boolean:
		ok = text == "true" || text == "false" || text == "1" || text == "0"
	case Binary:
		ok = true
	case Date:
		ok = parses(text, time.DateOnly)
	case Time:
		ok = parses(text, time.TimeOnly, time.TimeOnly+"Z07", time.TimeOnly+"Z07:00")
	case DateTime:
		ok = parses(text, time.DateTime, time.DateTime+"Z07")
	}
	if !ok {
		return nil
	}
	return []Value{{c.Kind, text}}
}

var floatText = lazyregexp.New(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?$`)

func parses(text string, layouts ...string) bool {
	for _, layout := range layouts {
		if t, err := time.Parse(layout, text); err == nil {
			return t.Year() > 0 || layout[0] != '2'
		}
	}
	return false
}

// integerArgument returns text as an int64 or, past that range, a uint64.
func integerArgument(text string) (any, bool) {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return n, true
	}
	n, err := strconv.ParseUint(text, 10, 64)
	return n, err == nil
}

// rowBuffer turns the cells of a row into Values with one allocation for all their text.
type rowBuffer struct {
	text   []byte
	ends   []int
	values []Value
}

// cell ends a cell whose text has been appended to b.text.
func (b *rowBuffer) cell(kind Kind) {
	b.ends = append(b.ends, len(b.text))
	b.values = append(b.values, Value{Kind: kind})
}

// take returns the row, which is valid until the next cell is added.
func (b *rowBuffer) take() []Value {
	text, row, start := string(b.text), b.values, 0
	for i, end := range b.ends {
		row[i].Text, start = text[start:end], end
	}
	b.text, b.ends, b.values = b.text[:0], b.ends[:0], b.values[:0]
	if cap(b.text) > 4<<20 {
		b.text = nil
	}
	return row
}

// appendDouble spells a float as PostgreSQL does, so that ids are the same on every database.
func appendDouble(dst []byte, f float64, bits int) []byte {
	switch size := max(f, -f); {
	case size == 0 || size >= 1e-4 && size < 1e15:
		return strconv.AppendFloat(dst, f, 'f', -1, bits)
	case math.IsInf(f, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(f, -1):
		return append(dst, "-Infinity"...)
	}
	return strconv.AppendFloat(dst, f, 'e', -1, bits)
}
