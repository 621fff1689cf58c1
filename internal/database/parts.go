package database

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/triplify/triplify/internal/lazyregexp"
)

// part is an operand of a concatenation that makes an id, as in CONCAT(journal, '/', volume). No
// index on a table serves such an id, so a condition on it is repeated for the columns within it.
type part struct {
	literal string  // if the part is one
	sql     string  // the column that it reads, if that is all it does
	column  *Column // that column, if its value can be told from its text
	escaped string  // the characters that are percent-encoded in it
}

// parts returns the operands of the first column, if it joins columns and literals and if selecting
// those columns too leaves the rows as they are.
func (s *Source) parts(g *grammar) []part {
	tokens := slices.DeleteFunc(slices.Clone(s.tokens), func(t token) bool { return t.kind == tokenSpace })
	selects := splitTokens(tokens, func(t token) bool { return t.is("SELECT") })
	if len(selects) != 2 || len(s.params) > 0 || len(splitTokens(tokens, func(t token) bool { return mergesRows().MatchString(t.text) })) > 1 {
		return nil
	}
	id := withoutAlias(splitTokens(selects[1], func(t token) bool { return t.is(",") || t.is("FROM") })[0])
	operands := arguments(id, "CONCAT")
	if operands == nil && !g.pipesAreOr {
		for i, operand := range splitTokens(id, func(t token) bool { return t.is("|") }) {
			if i%2 == 0 {
				operands = append(operands, operand)
			} else if len(operand) > 0 { // a lone "|" is another operator
				return nil
			}
		}
	}
	var parts []part
	for _, operand := range operands {
		p, ok := readPart(operand)
		switch last := len(parts) - 1; {
		case !ok:
			return nil
		case last >= 0 && p.literal == "" && parts[last].literal == "":
			parts[last] = part{} // nothing tells where one ends
		default:
			parts = append(parts, p)
		}
	}
	if len(parts) < 2 {
		return nil
	}
	return parts
}

var (
	mergesRows = lazyregexp.New(`(?i)^(DISTINCT|DISTINCTROW|GROUP|HAVING|UNION|EXCEPT|INTERSECT)$`)
	// escapable holds what an escape is not made of.
	escapable = lazyregexp.New(`^[!-$&-/:-@]$`)
)

// readPart takes a literal, a column or a call. Anything else may bind more loosely than "||".
func readPart(operand []token) (p part, ok bool) {
	if n := len(operand); n > 3 && operand[n-1].is("text") && operand[n-2].is(":") && operand[n-3].is(":") {
		operand = operand[:n-3]
	}
	if text, ok := literal(operand); ok {
		return part{literal: text}, true
	}
	if n := len(operand); n == 1 && isQualifier(operand[0]) || n == 3 && isQualifier(operand[0]) && operand[1].is(".") && isQualifier(operand[2]) {
		return part{sql: spell(operand)}, true
	}
	if args := arguments(operand, "replace"); len(args) == 3 {
		inner, _ := readPart(args[0])
		from, _ := literal(args[1])
		to, _ := literal(args[2])
		// Only with "%" escaped first can the escapes be undone.
		if inner.sql != "" && to == fmt.Sprintf("%%%X", from) && (inner.escaped == "" && from == "%" || inner.escaped != "" && escapable().MatchString(from)) {
			return part{sql: inner.sql, escaped: inner.escaped + from}, true
		}
	}
	return part{}, len(operand) > 0 && arguments(operand, operand[0].text) != nil
}

func literal(tokens []token) (text string, ok bool) {
	if len(tokens) != 1 || tokens[0].kind != tokenString || tokens[0].text[0] != '\'' || strings.Contains(tokens[0].text, `\`) {
		return "", false
	}
	return strings.ReplaceAll(tokens[0].text[1:len(tokens[0].text)-1], "''", "'"), true
}

// arguments returns those of an expression that is one call of a function, and otherwise nil.
func arguments(call []token, function string) [][]token {
	if len(call) < 4 || call[0].kind != tokenWord || !call[0].is(function) || !call[1].is("(") {
		return nil
	}
	inner := slices.Clone(call[2 : len(call)-1])
	for i := range inner {
		if inner[i].depth--; inner[i].depth < 0 {
			return nil
		}
	}
	return splitTokens(inner, func(t token) bool { return t.is(",") })
}

// selectingParts returns s with a further column for each part that reads one, and their number.
func (s *Source) selectingParts(parts []part) (_ *Source, added int) {
	for i, p := range parts {
		if p.sql != "" && s != nil {
			s, added = s.selecting(p.sql+" AS triplify_part"+strconv.Itoa(i)), added+1
		}
	}
	return s, added
}

// divide hides the last columns of q, which are those that [Source.selectingParts] has added to source.
func (q *Query) divide(source *Source, parts []part, added int) {
	own := len(q.Columns) - added
	hidden := q.Columns[own:]
	for i := range parts {
		if parts[i].sql == "" {
			continue
		}
		if c := &hidden[0]; c.Kind == Integer && c.typeName != "BIT" || c.Kind == Text && !c.opaque {
			parts[i].column = c
		}
		hidden = hidden[1:]
	}
	q.Columns, q.source, q.withParts, q.parts = q.Columns[:own:own], source, q.source, parts
}

// Undivided returns a Query whose ids are searched as they are sorted: whole, not by the columns
// that they are joined from. It returns nil if q is such a Query already.
func (q *Query) Undivided() *Query {
	if q.parts == nil {
		return nil
	}
	whole := *q
	whole.withParts, whole.parts = nil, nil
	return &whole
}

const (
	// maxCuts bounds the work on an id that can be divided in many ways, which is then not divided.
	maxCuts = 100
	// maxCombinations bounds the places that an index on several columns is searched at.
	maxCombinations = 2048
)

// narrow adds what follows for the parts of an id that is one of some texts or, if open, starts so.
func (b *builder) narrow(q *Query, column int, texts []string, open bool) {
	if column != 0 || q.parts == nil {
		return
	}
	d := division{parts: q.parts, open: open, current: make([]string, len(q.parts)), found: make([]map[string]bool, len(q.parts))}
	for _, text := range texts {
		if d.cuts = 0; !d.cut(0, text) {
			return
		}
	}
	if d.found[0] == nil {
		b.write(" AND 1 = 0")
		return
	}
	combinations := 1
	for i, p := range q.parts {
		// An empty part may be NULL, which some databases join as nothing.
		if values := d.found[i]; p.column != nil && !values[""] && combinations*len(values) <= maxCombinations {
			combinations *= len(values)
			b.write(" AND ")
			stored := *p.column
			if stored.Loose { // it may hold a value of any type, such as bytes, that is joined as this text
				stored.Kind = Null
			}
			b.oneOf(p.column, b.forms(&stored, slices.Sorted(maps.Keys(values))))
		}
	}
}

// division finds each way in which some parts can make a text.
type division struct {
	parts   []part
	open    bool // more may follow the text
	cuts    int
	current []string          // the value of each part so far
	found   []map[string]bool // the values of each part, with "" for one that could be any
}

// cut divides a text among the parts from the i-th on. It reports false if that is too much work.
func (d *division) cut(i int, text string) bool {
	if i == len(d.parts) {
		if text == "" {
			d.note(i)
		}
		return true
	}
	p := &d.parts[i]
	if d.open && p.mayStartWith(text) {
		d.note(i)
	}
	if p.literal != "" {
		rest, ok := strings.CutPrefix(text, p.literal)
		return !ok || d.cut(i+1, rest)
	}
	for end := range len(text) + 1 {
		// The last part takes all, and any other ends where the next literal, or an open text, does.
		if rest := text[end:]; i+1 == len(d.parts) && rest != "" ||
			i+1 < len(d.parts) && !strings.HasPrefix(rest, d.parts[i+1].literal) && (!d.open || !d.parts[i+1].mayStartWith(rest)) {
			continue
		}
		var ok bool
		d.current[i], ok = p.value(text[:end])
		if d.cuts++; d.cuts > maxCuts || ok && !d.cut(i+1, text[end:]) {
			return false
		}
	}
	return true
}

// note records the current values of the first few parts.
func (d *division) note(known int) {
	clear(d.current[known:])
	for i, value := range d.current {
		if d.found[i] == nil {
			d.found[i] = map[string]bool{}
		}
		d.found[i][value] = true
	}
}

func (p *part) mayStartWith(text string) bool {
	switch {
	case p.literal != "":
		return strings.HasPrefix(p.literal, text)
	case p.column != nil && p.column.Kind == Integer:
		return strings.Trim(text, "-0123456789") == ""
	}
	return !p.cannotHold(text)
}

func (p *part) cannotHold(text string) bool {
	return strings.ContainsAny(text, strings.TrimPrefix(p.escaped, "%"))
}

// value returns the value for which a part has some text, if there is one.
func (p *part) value(text string) (string, bool) {
	if p.escaped == "" {
		return text, true
	}
	value, err := url.PathUnescape(text)
	return value, err == nil && !p.cannotHold(text)
}
