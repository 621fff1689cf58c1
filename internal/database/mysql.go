package database

import (
	"context"
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/go-sql-driver/mysql"
)

type mySQL struct{ config *mysql.Config }

var mySQLGrammar = grammar{
	identifierQuote: "`", unionBatches: true, maxName: 255, singleQuoteAlias: true, pipesAreOr: true,
	backslashEscapes: true, stringQuotes: `'"`, nameQuotes: "`", hashComments: true,
}

func (mySQL) grammar() *grammar { return &mySQLGrammar }

func mySQLColumn(name, typeName string) Column {
	c := Column{Name: name, Kind: Text, typeName: typeName, Zoned: typeName == "TIMESTAMP"}
	if strings.HasSuffix(typeName, "TEXT") || strings.HasSuffix(typeName, "BLOB") || typeName == "JSON" {
		c.sortsBy = 256 // the server sorts by a prefix, and compares the whole
	}
	switch {
	case strings.HasSuffix(typeName, "INT"), typeName == "YEAR", typeName == "BIT":
		c.Kind = Integer
	case strings.HasSuffix(typeName, "BLOB"), strings.HasSuffix(typeName, "BINARY"),
		typeName == "GEOMETRY", typeName == "VECTOR":
		c.Kind = Binary
	case typeName == "DECIMAL":
		c.Kind = Decimal
	case typeName == "FLOAT", typeName == "DOUBLE":
		c.Kind = Double
	case typeName == "DATE":
		c.Kind = Date
	case typeName == "TIME":
		c.Kind = Time
	case typeName == "DATETIME", typeName == "TIMESTAMP":
		c.Kind = DateTime
	case typeName == "JSON":
		c.opaque = true
	}
	return c
}

// refine learns the collation of each text column. The server refuses to compare a column with
// text that its character set cannot hold, so operands are converted first.
func (mySQL) refine(ctx context.Context, r *Reader, q *Query) error {
	b := r.builder()
	b.selection(&Select{From: q, Params: q.source.sampleParams()})
	b.columns = nil
	derived, err := r.planMentions(ctx, "EXPLAIN FORMAT=TRADITIONAL", b.statement(), "DERIVED")
	if err != nil {
		return err
	}

	b = r.builder()
	b.write("SELECT CONCAT(COUNT(*), VERSION())")
	var texts []*Column
	for i := range q.Columns {
		if c := &q.Columns[i]; c.Kind == Text && !c.opaque {
			texts = append(texts, c)
			b.write(", CHARSET(MAX(", c.ref, ")), COLLATION(MAX(", c.ref, "))")
		}
	}
	b.from(&Select{From: q, Params: q.source.sampleParams(), Where: []Condition{Is(0)}})
	rows, err := r.table(ctx, b.statement())
	if err != nil {
		return err
	}
	q.viaVariables = derived && strings.Contains(rows[0][0].Text, "MariaDB")
	for i, c := range texts {
		// A parameter takes the column's collation, but a variable keeps its own.
		c.collation = rows[0][2+2*i].Text
		if charset := rows[0][1+2*i].Text; charset != "binary" && (charset != "utf8mb4" || q.viaVariables) {
			c.convertTo = charset
		}
	}
	return nil
}

func (mySQL) forms(c *Column, text string) []Value { return typedForm(c, text) }

func (mySQL) operand(c *Column, v Value) (string, Value) {
	switch {
	case c.Kind == Binary:
		return "UNHEX(?)", Value{Text, hex.EncodeToString([]byte(v.Text))}
	case c.Kind == Decimal:
		_, fraction, _ := strings.Cut(v.Text, ".")
		return "CAST(? AS DECIMAL(65, " + strconv.Itoa(min(len(fraction), 30)) + "))", Value{Text, v.Text}
	case c.typeName == "FLOAT":
		f, _ := strconv.ParseFloat(v.Text, 32)
		return "?", Value{Double, strconv.FormatFloat(f, 'g', -1, 64)}
	case c.Kind == DateTime:
		return "?", Value{Text, strings.TrimSuffix(v.Text, utcOffset)}
	case c.convertTo != "":
		return "CONVERT(CAST(? AS CHAR CHARACTER SET utf8mb4) USING " + c.convertTo + ") COLLATE " + c.collation, v
	}
	return "?", v
}

// utcOffset ends the values of a Zoned column.
const utcOffset = "+00"

func (mySQL) parameter(Kind) string { return "?" }

func (mySQL) sortable(c *Column) string {
	if c.opaque || c.typeName == "ENUM" || c.typeName == "SET" {
		return "CONCAT(" + c.ref + ")" // these sort by position but compare as text
	}
	return c.ref
}

func (mySQL) exact(c *Column) string {
	if c.Kind == Binary {
		return c.ref
	}
	return "CAST(CONVERT(" + c.ref + " USING utf8mb4) AS BINARY)"
}

func (mySQL) concat(parts []string) string { return "CONCAT(" + strings.Join(parts, ", ") + ")" }

func (mySQL) sorts(ctx context.Context, r *Reader, s statement) (bool, error) {
	// A plan that needs no table, since the range is empty, says nothing: take it as a scan.
	return r.planMentions(ctx, "EXPLAIN FORMAT=TRADITIONAL", s, "filesort", "temporary", "DERIVED", "Impossible")
}
