package database

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/triplify/triplify/internal/lazyregexp"
)

// Source is a user's SELECT, checked as far as it can be without a connection.
type Source struct {
	tokens       []token
	params       []Kind            // of $1, $2… in a pattern's query
	longNames    map[string]string // by the short names that stand in for them
	lineComments []string
	plain        string // the SQL, if it has no parameters
}

// Parse checks that sql is one SELECT. Params gives the kinds of the values $1, $2… that it may
// use: Integer, Decimal or Text.
func (db *DB) Parse(sql string, params []Kind) (*Source, error) {
	g := db.dialect.grammar()
	tokens, err := g.lex(sql)
	if err != nil {
		return nil, err
	}
	var comments []string
	for _, t := range tokens {
		if t.kind == tokenSpace && (t.text[0] == '-' || t.text[0] == '#') {
			comments = append(comments, t.text)
		}
	}
	for n := len(tokens); n > 0 && (tokens[n-1].kind == tokenSpace || tokens[n-1].is(";")); n-- {
		tokens = tokens[:n-1]
	}
	s := &Source{tokens: tokens, params: params, lineComments: comments}
	if err := s.check(g); err != nil {
		return nil, err
	}
	s.shortenNames(g)
	s.join()
	return s, nil
}

func (s *Source) check(g *grammar) error {
	if slices.ContainsFunc(s.tokens, func(t token) bool { return t.kind == tokenWord && strings.Contains(t.text, "\u00A0") }) {
		return errors.New("the query has a no-break space where SQL needs a plain one")
	}
	first, _ := neighbour(s.tokens, -1, 1)
	if !slices.ContainsFunc([]string{"SELECT", "WITH", "VALUES", "TABLE", "("}, first.is) {
		return errors.New("the query must be a SELECT")
	}
	for i, t := range s.tokens {
		before, _ := neighbour(s.tokens, i, -1)
		switch {
		case t.is(";"):
			return errors.New("the query holds several statements (give a list of queries instead)")
		case t.is("INTO") && !before.is(".") && !before.is("AS"):
			return errors.New("SELECT … INTO writes, and queries may only read")
		case t.is("?") && !g.numbered:
			return errors.New(`"?" outside a string has no value (patterns use $1, $2…)`)
		case t.kind == tokenParam && s.paramIndex(t.text) < 0:
			return fmt.Errorf("%s has no value: only a pattern's queries have one for each of its groups", t.text)
		case !g.singleQuoteAlias && s.quotedAlias(i) && (before.is("AS") || propertyLike().MatchString(t.text)):
			return aliasError(t)
		}
	}
	return nil
}

// paramIndex returns the index of the value for "$n", or -1.
func (s *Source) paramIndex(param string) int {
	if n, _ := strconv.Atoi(param[1:]); n <= len(s.params) {
		return n - 1
	}
	return -1
}

var (
	propertyLike   = lazyregexp.New(`^'[A-Za-z][\w -]*(:\S|->|@|\^\^)`)
	beforeOperands = lazyregexp.New(`(?i)^(SELECT|DISTINCT|ALL|LIKE|ILIKE|TO|ESCAPE|ZONE|AND|OR|FROM|BY|INTERVAL|N)$`)
)

// quotedAlias reports whether the i-th token is a string that stands where MySQL takes an alias.
func (s *Source) quotedAlias(i int) bool {
	t := s.tokens[i]
	if t.kind != tokenString || t.text[0] != '\'' {
		return false
	}
	before, _ := neighbour(s.tokens, i, -1)
	after, _ := neighbour(s.tokens, i, 1)
	return before.is("AS") || precedesAlias(before) && t.depth == 0 && (after.is(",") || after.is("FROM"))
}

// precedesAlias reports whether t is AS, or may end an expression.
func precedesAlias(t token) bool {
	return t.is(")") || t.kind == tokenName || t.kind == tokenString ||
		t.kind == tokenWord && !beforeOperands().MatchString(t.text)
}

func aliasError(t token) error {
	return fmt.Errorf(`PostgreSQL needs double quotes around a column name: write AS "%s" for %s`,
		strings.Trim(t.text, "'"), t.text)
}

// shortenNames puts short names in the place of aliases that the server would cut.
func (s *Source) shortenNames(g *grammar) {
	s.longNames = map[string]string{}
	short := map[string]string{}
	for i, t := range s.tokens {
		if g.maxName == 0 || t.kind != tokenName || len(t.text)-2 < g.maxName {
			continue
		}
		if before, _ := neighbour(s.tokens, i, -1); precedesAlias(before) && short[t.text] == "" {
			short[t.text] = "triplify_long_" + strconv.Itoa(i)
			s.longNames[short[t.text]] = strings.ReplaceAll(t.text[1:len(t.text)-1], `""`, `"`)
		}
	}
	for i, t := range s.tokens {
		if name := short[t.text]; name != "" {
			s.tokens[i].text = name
		}
	}
}

func (s *Source) join() {
	if len(s.params) > 0 {
		return
	}
	var sql strings.Builder
	for _, t := range s.tokens {
		sql.WriteString(t.text)
	}
	s.plain = sql.String()
}

var columnReference = lazyregexp.New(`^[\pL_][\pL\d_$]*(\.[\pL_][\pL\d_$]*)*$`)

// Selecting returns the Source with one more column at the end, named as in its WHERE clause.
func (s *Source) Selecting(column string) (*Source, error) {
	if wider := s.selecting(column + " AS triplify_key"); wider != nil && columnReference().MatchString(column) {
		return wider, nil
	}
	return nil, fmt.Errorf("%q is not a column of the query", column)
}

// selecting adds an item to each list of columns, and returns nil if it finds none.
func (s *Source) selecting(item string) *Source {
	wider := *s
	wider.tokens = nil
	inList := false
	for i, t := range s.tokens {
		before, _ := neighbour(s.tokens, i, -1)
		switch {
		case t.depth > 0:
		case t.is("SELECT"):
			inList = true
		case t.is("FROM") && inList && !before.is("DISTINCT"):
			inList = false
			wider.tokens = append(wider.tokens, token{kind: tokenWord, text: ", " + item + " "})
		}
		wider.tokens = append(wider.tokens, t)
	}
	if len(wider.tokens) == len(s.tokens) {
		return nil
	}
	wider.join()
	return &wider
}

// LineComments returns the comments that run to the end of their line.
func (s *Source) LineComments() []string { return s.lineComments }

// Mentions reports whether a string in the SQL contains text.
func (s *Source) Mentions(text string) bool {
	return slices.ContainsFunc(s.tokens, func(t token) bool {
		return t.kind == tokenString && strings.Contains(t.text, text)
	})
}
