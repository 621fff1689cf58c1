package database

import (
	"context"
	"errors"
	"strconv"
	"strings"
)

type sqlite struct{ path string }

var sqliteGrammar = grammar{identifierQuote: `"`, singleQuoteAlias: true, rowID: "rowid", stringQuotes: `'`, nameQuotes: "\"`["}

func newSQLite(path string) (dialect, error) {
	if path == "" {
		return nil, errors.New("the URL names no file, as in sqlite:data.db")
	}
	return sqlite{path}, nil
}

func (sqlite) grammar() *grammar { return &sqliteGrammar }

// sqliteKind reads a declared type as SQLite does for affinity, and then by the usual names of
// the types that it lacks.
func sqliteKind(declared string) Kind {
	declared = strings.ToUpper(declared)
	for _, rule := range []struct {
		kind  Kind
		parts []string
	}{
		{Integer, []string{"INT"}},
		{Text, []string{"CHAR", "CLOB", "TEXT"}},
		{Binary, []string{"BLOB"}},
		{Double, []string{"REAL", "FLOA", "DOUB"}},
		{Boolean, []string{"BOOL"}},
		{DateTime, []string{"DATETIME", "TIMESTAMP"}},
		{Date, []string{"DATE"}},
		{Time, []string{"TIME"}},
		{Decimal, []string{"NUMERIC", "DECIMAL"}},
	} {
		for _, part := range rule.parts {
			if strings.Contains(declared, part) {
				return rule.kind
			}
		}
	}
	return Null
}

func (sqlite) refine(context.Context, *Reader, *Query) error { return nil }

// forms gives the number and the blob too, since SQLite holds 5, '5' and x'35' to differ.
func (sqlite) forms(c *Column, text string) []Value {
	forms := []Value{{Text, text}}
	switch _, err := strconv.ParseInt(text, 10, 64); {
	case err == nil:
		forms = append(forms, Value{Integer, text})
	case c.Kind == Boolean && (text == "true" || text == "false"):
		forms = append(forms, Value{Boolean, text})
	case c.Kind != Text && floatText().MatchString(text):
		forms = append(forms, Value{Double, text})
	}
	if c.Kind == Binary || c.Kind == Null || c.Kind == Text { // a TEXT column keeps bytes as bytes
		forms = append(forms, Value{Binary, text})
	}
	return forms
}

func (sqlite) operand(_ *Column, v Value) (string, Value) { return "?", v }
func (sqlite) parameter(Kind) string                      { return "?" }
func (sqlite) sortable(c *Column) string                  { return c.ref }
func (sqlite) exact(c *Column) string                     { return "CAST(" + c.ref + " AS TEXT) COLLATE BINARY" }
func (sqlite) concat(parts []string) string               { return "(" + strings.Join(parts, " || ") + ")" }

func (sqlite) sorts(ctx context.Context, r *Reader, s statement) (bool, error) {
	return r.planMentions(ctx, "EXPLAIN QUERY PLAN", s, "TEMP B-TREE", "MATERIALIZE", "AUTOMATIC")
}
