package mapping

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"

	"github.com/triplify/triplify/internal/database"
	"github.com/triplify/triplify/internal/spill"
	"github.com/triplify/triplify/rdf"
)

// pattern is an entry of queries that is matched against paths.
type pattern struct {
	path    *regexp.Regexp
	params  []database.Kind // by what each group can match
	queries []*query
}

// parsePattern reads a regular expression between slashes, with PHP's flags after them.
func parsePattern(key string) (*pattern, error) {
	end := strings.LastIndexByte(key, '/')
	if end == 0 || strings.Trim(key[end+1:], "imsUuD") != "" {
		return nil, errors.New(`a pattern is a regular expression between slashes, such as /^near\/([0-9]+)$/`)
	}
	expression := key[1:end]
	if flags := strings.NewReplacer("u", "", "D", "").Replace(key[end+1:]); flags != "" {
		expression = "(?" + flags + ")" + expression
	}
	tree, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return nil, fmt.Errorf("%w (patterns are RE2 expressions, without look-around and back-references)", err)
	}
	p := &pattern{params: make([]database.Kind, tree.MaxCap())}
	p.findKinds(tree)
	p.path, err = regexp.Compile(expression)
	return p, err
}

// findKinds takes a group for a number, or a list of them, if it can match nothing else.
func (p *pattern) findKinds(re *syntax.Regexp) {
	if re.Op == syntax.OpCapture {
		switch {
		case matchesOnly(re, "0123456789+-,"):
			p.params[re.Cap-1] = database.Integer
		case matchesOnly(re, "0123456789+-,."):
			p.params[re.Cap-1] = database.Decimal
		default:
			p.params[re.Cap-1] = database.Text
		}
	}
	for _, sub := range re.Sub {
		p.findKinds(sub)
	}
}

func matchesOnly(re *syntax.Regexp, alphabet string) bool {
	step := 1 // a literal lists characters, and a class lists ranges
	switch re.Op {
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return false
	case syntax.OpCharClass:
		step = 2
	}
	for i := 0; i < len(re.Rune); i += step {
		for r := re.Rune[i]; r <= re.Rune[i+step-1]; r++ {
			if !strings.ContainsRune(alphabet, r) {
				return false
			}
		}
	}
	for _, sub := range re.Sub {
		if !matchesOnly(sub, alphabet) {
			return false
		}
	}
	return true
}

// match returns the first pattern that a path matches, and the values of its groups.
func (c *config) match(path string) (*pattern, []string) {
	if text, ok := unescapeID(path); ok {
		for _, p := range c.patterns {
			if groups := p.path.FindStringSubmatch(text); groups != nil {
				return p, groups[1:]
			}
		}
	}
	return nil, nil
}

// IsPattern reports whether a path matches a pattern, whose answer may be of any size.
func (m *Mapping) IsPattern(path string) bool {
	p, _ := m.match(path)
	return p != nil
}

// emitPattern streams the rows of a pattern. Plain ids lie below the first segment of the path.
func (m *Mapping) emitPattern(ctx context.Context, p *pattern, params []string, path string, emit EmitFunc) error {
	key, _ := splitPath(path)
	prefix := m.classPrefix(key.Class)
	err := m.inSnapshot(ctx, emit, func(r *renderer) error {
		read := func(q *query, each rowFunc) error {
			s := database.Select{From: r.plan.of(q).Query, Params: params}
			if q == p.queries[0] {
				return r.unhiddenRows(ctx, r.plan.of(q), s, prefix, each)
			}
			return r.rows(ctx, s, each)
		}
		return r.stream(ctx, p.queries, read, nil, func(id string) (subject, graph rdf.Term) {
			return m.subject(prefix, id), rdf.Term{}
		})
	})
	if errors.Is(err, database.ErrBadValue) {
		return RequestError("a value in the path is not of the kind that this pattern takes")
	}
	return err
}

// unhiddenRows reads the rows of a pattern, but none about a resource that its class hides, unless
// a pattern answers at its IRI. They wait in a sorter, since a snapshot runs one query at a time.
func (r *renderer) unhiddenRows(ctx context.Context, q *boundQuery, s database.Select, prefix string, each rowFunc) error {
	waiting := spill.New(spillBudget)
	defer waiting.Close()
	var record []byte
	err := r.rows(ctx, s, func(row []database.Value) error {
		if !r.hasID(q, row) {
			return nil
		}
		record = appendRow(record[:0], 0, row)
		return waiting.Add(nil, record)
	})
	if err != nil {
		return err
	}

	var rows [][]database.Value
	var standings []*standing
	size := 0
	flush := func() error {
		err := r.settle(ctx, standings)
		for i := 0; i < len(rows) && err == nil; i++ {
			path, below := strings.CutPrefix(standings[i].iri, r.base)
			if path, _, _ = strings.Cut(path, "#"); !standings[i].hidden() || below && r.IsPattern(path) {
				err = each(rows[i])
			} else {
				r.skip(q, 0, "the resource is hidden, since its class does not publish it", rows[i][0].Text)
			}
		}
		rows, standings, size = rows[:0], standings[:0], 0
		return err
	}
	err = waiting.Each(func(_, record []byte) error {
		_, row := readRow(nil, record)
		rows, standings = append(rows, row), append(standings, r.newStanding(r.subject(prefix, row[0].Text).Value(), Key{}))
		if size += len(record); len(rows) < maxIDs && size < batchBytes {
			return nil
		}
		return flush()
	})
	if err != nil {
		return err
	}
	return flush()
}
