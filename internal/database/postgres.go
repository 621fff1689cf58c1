package database

import (
	"bufio"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/triplify/triplify/internal/lazyregexp"
)

type postgres struct{ config *pgconn.Config }

var postgresGrammar = grammar{
	identifierQuote: `"`, numbered: true, maxName: 63,
	stringQuotes: `'`, nameQuotes: `"`, dollarQuotes: true, nestedComments: true,
}

func newPostgres(url string) (dialect, error) {
	config, err := pgconn.ParseConfig(url)
	if err != nil {
		// The error quotes the URL, and hides the password only where it can tell it.
		if _, reason, ok := strings.Cut(err.Error(), "`: "); ok && !strings.Contains(reason, "URL") {
			return nil, errors.New(reason)
		}
		return nil, errMalformedURL
	}
	config.RuntimeParams["client_encoding"] = "UTF8"
	config.BuildFrontend = func(r io.Reader, w io.Writer) *pgproto3.Frontend {
		return pgproto3.NewFrontend(bufio.NewReaderSize(r, readBuffer), w)
	}
	return postgres{config}, nil
}

func (postgres) grammar() *grammar { return &postgresGrammar }

// postgresKinds lists the types that are compared as themselves.
var postgresKinds = map[string]Kind{
	"int2": Integer, "int4": Integer, "int8": Integer, "numeric": Decimal,
	"float4": Double, "float8": Double, "bool": Boolean, "bytea": Binary,
	"date": Date, "time": Time, "timetz": Time, "timestamp": DateTime, "timestamptz": DateTime,
	"text": Text, "varchar": Text, "bpchar": Text, "name": Text, "citext": Text, "uuid": Text,
}

func (postgres) refine(ctx context.Context, r *Reader, q *Query) error {
	ids := make([]string, len(q.Columns))
	for i, c := range q.Columns {
		ids[i] = strconv.FormatUint(uint64(c.typeID), 10)
	}
	rows, err := r.table(ctx, statement{
		sql: `SELECT t.typname, coalesce(d.typname, e.typname)
			FROM unnest($1::oid[]) WITH ORDINALITY AS c(id, n)
			JOIN pg_catalog.pg_type t ON t.oid = c.id
			LEFT JOIN pg_catalog.pg_type e ON e.typarray = t.oid
			LEFT JOIN pg_catalog.pg_type d ON d.oid = e.typbasetype ORDER BY c.n`,
		args: []Value{{Text, "{" + strings.Join(ids, ",") + "}"}},
	})
	for i, row := range rows {
		c := &q.Columns[i]
		setPostgresType(c, row[0].Text)
		if row[1].Kind != Null {
			c.Kind, c.element = Array, &Column{}
			setPostgresType(c.element, row[1].Text)
		}
	}
	return err
}

func setPostgresType(c *Column, name string) {
	c.typeName, c.Kind, c.Zoned = name, postgresKinds[name], name == "timestamptz"
	if c.opaque = c.Kind == Null; c.opaque {
		c.Kind = Text
	}
	if name == "interval" {
		c.Kind = Duration
	}
	c.opaque = c.opaque || name == "timetz" // two of which differ if their offsets do
}

var durationText = lazyregexp.New(`^P(-?\d{1,6}[YMD])*(T(-?\d{1,6}(\.\d+)?[HMS])+)?$`)

func (postgres) forms(c *Column, text string) []Value {
	switch {
	case c.Kind != Binary && strings.IndexByte(text, 0) >= 0, c.Kind == Duration && !durationText().MatchString(text),
		c.typeName == "uuid" && !uuidText().MatchString(text):
		return nil
	case c.Kind == Double && (text == "NaN" || strings.TrimPrefix(text, "-") == "INF"):
		return []Value{{Double, text}}
	case c.Kind == Integer:
		if _, err := strconv.ParseInt(text, 10, 64); err != nil {
			return nil
		}
	}
	return typedForm(c, text)
}

func (postgres) operand(c *Column, v Value) (string, Value) {
	if c.Kind == Integer {
		return "?::bigint", v // a narrower column would refuse a large value
	}
	if c.typeName == "timetz" {
		return "(?::timetz AT TIME ZONE 'UTC')", v
	}
	return "?", v
}

func (postgres) parameter(kind Kind) string {
	switch kind {
	case Integer:
		return "?::bigint"
	case Decimal:
		return "?::numeric"
	}
	return "?"
}

func (postgres) sortable(c *Column) string {
	if c.typeName == "timetz" {
		return "(" + c.ref + " AT TIME ZONE 'UTC')"
	}
	if c.opaque && c.Kind != Duration {
		return "CASE WHEN " + c.ref + " IS NOT NULL THEN concat(" + c.ref + ") END"
	}
	return c.ref
}

func (postgres) exact(c *Column) string { return "CAST(" + c.ref + ` AS text) COLLATE "C"` }

func (postgres) concat(parts []string) string {
	return "(" + strings.Join(parts, "::text || ") + "::text)"
}

func (postgres) sorts(ctx context.Context, r *Reader, s statement) (bool, error) {
	return r.planMentions(ctx, "EXPLAIN", s, "Sort  (")
}

// appendPostgres appends a value that the server sent as text, in the spelling of its Kind.
func appendPostgres(dst []byte, c *Column, text []byte) []byte {
	switch {
	case c.Kind == Boolean:
		return strconv.AppendBool(dst, string(text) == "t")
	case c.Kind == Binary:
		dst, _ = hex.AppendDecode(dst, text[min(len(text), len(`\x`)):]) // the server is set to send hex
		return dst
	case c.typeName == "bpchar":
		for len(text) > 0 && text[len(text)-1] == ' ' {
			text = text[:len(text)-1]
		}
	}
	return append(dst, text...)
}

// typeMaps holds decoders, which cache their plans and so cannot be shared.
var typeMaps = sync.Pool{New: func() any { return pgtype.NewMap() }}

// Elements returns the elements of an Array value of this column, over all its dimensions.
func (c *Column) Elements(v Value) ([]Value, error) {
	types := typeMaps.Get().(*pgtype.Map)
	defer typeMaps.Put(types)
	var texts pgtype.FlatArray[pgtype.Text]
	if err := types.Scan(pgtype.TextArrayOID, pgtype.TextFormatCode, []byte(v.Text), &texts); err != nil {
		return nil, fmt.Errorf("reading an array: %w", err)
	}
	elements := make([]Value, len(texts))
	for i, text := range texts {
		if text.Valid {
			elements[i] = Value{c.element.Kind, string(appendPostgres(nil, c.element, []byte(text.String)))}
		}
	}
	return elements, nil
}
