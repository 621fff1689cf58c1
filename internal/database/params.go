package database

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/triplify/triplify/internal/lazyregexp"
)

// maxListItems bounds the values in IN ($1).
const maxListItems = 1000

// ErrLongList means that the value for IN ($1) has too many items.
var ErrLongList = errors.New("a list may have at most 1,000 items")

var paramInString = lazyregexp.New(`\$\d`)

// source writes a user's SELECT with its $n bound to values.
func (b *builder) source(s *Source, values []string) {
	if len(s.params) == 0 {
		b.write(s.plain)
		return
	}
	for i, t := range s.tokens {
		switch t.kind {
		case tokenParam:
			n := s.paramIndex(t.text)
			if s.aloneInList(i) {
				b.list(s.params[n], values[n])
			} else {
				b.write(b.parameter(s.params[n], values[n]))
			}
		case tokenString:
			b.template(s, i, values)
		default:
			b.write(t.text)
		}
	}
}

// aloneInList reports whether the i-th token is all that IN ( ) holds.
func (s *Source) aloneInList(i int) bool {
	open, at := neighbour(s.tokens, i, -1)
	in, _ := neighbour(s.tokens, at, -1)
	end, _ := neighbour(s.tokens, i, 1)
	return in.is("IN") && open.is("(") && end.is(")")
}

// list binds each item of a comma-separated list. Quotes around an item are not part of it.
func (b *builder) list(kind Kind, list string) {
	items := strings.SplitN(list, ",", maxListItems+1)
	if len(items) > maxListItems {
		b.err = ErrLongList
		return
	}
	for i, item := range items {
		if item = strings.TrimSpace(item); len(item) >= 2 && item[0] == '\'' && item[len(item)-1] == '\'' {
			item = item[1 : len(item)-1]
		}
		b.separate(i, ", ")
		b.write(b.parameter(kind, item))
	}
}

// parameter binds a value and returns its SQL. A group that matched nothing is NULL as a number.
func (b *builder) parameter(kind Kind, text string) string {
	v := Value{kind, text}
	switch {
	case kind != Text && text == "":
		v = Value{}
	case typedForm(&Column{Kind: kind}, text) == nil:
		b.err = fmt.Errorf("%w: %q", ErrBadValue, text)
	}
	return b.bind(b.dialect.parameter(kind), v)
}

var comparers = []string{"=", "<", ">", "BETWEEN", "AND"}

// template writes a quoted string, as a concatenation if there is a $n in it.
func (b *builder) template(s *Source, i int, values []string) {
	quoted := s.tokens[i].text
	if quoted[0] == '$' {
		b.write(quoted)
		return
	}
	start := strings.IndexAny(quoted, `'"`) + 1
	opening, closing, body := quoted[:start], quoted[start-1:start], quoted[start:len(quoted)-1]
	if before, _ := neighbour(s.tokens, i, -1); slices.ContainsFunc(comparers, before.is) && !strings.ContainsAny(body, `\'"`) {
		// As one value it takes the type of the other side, as in changed >= '$1-01-01'.
		bound := false
		text := paramInString().ReplaceAllStringFunc(body, func(param string) string {
			if n := s.paramIndex(param); n >= 0 {
				bound = true
				return values[n]
			}
			return param
		})
		if bound {
			b.write(b.parameter(Text, text))
			return
		}
	}
	var parts []string
	done := 0
	for _, at := range paramInString().FindAllStringIndex(body, -1) {
		n := s.paramIndex(body[at[0]:at[1]])
		if n < 0 {
			continue
		}
		if at[0] > done {
			parts = append(parts, opening+body[done:at[0]]+closing)
		}
		parts, done = append(parts, b.parameter(Text, values[n])), at[1]
	}
	if done < len(body) || done == 0 {
		parts = append(parts, opening+body[done:]+closing)
	}
	if len(parts) == 1 {
		b.write(parts[0])
	} else {
		b.write(b.dialect.concat(parts))
	}
}
