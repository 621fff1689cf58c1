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

// patternPrefix starts the IRIs of a pattern's plain ids: they lie below the first segment of the path.
func (c *config) patternPrefix(path string) string {
	key, _ := splitPath(path)
	return c.classPrefix(key.Class)
}

// emitPattern streams the rows of a pattern.
func (m *Mapping) emitPattern(ctx context.Context, p *pattern, params []string, path string, emit EmitFunc) error {
	prefix := m.patternPrefix(path)
	err := m.inSnapshot(ctx, emit, func(r *renderer) error {
		read := func(q *query, each rowFunc) error {
			s := database.Select{From: r.plan.of(q).Query, Params: params}
			if q == p.queries[0] {
				return r.unhiddenRows(ctx, r.plan.of(q), s, path, each)
			}
			return r.rows(ctx, s, each)
		}
		return r.stream(ctx, p.queries, read, nil, func(id string) (subject, graph rdf.Term) {
			return m.subject(prefix, id), rdf.Term{}
		})
	})
	switch {
	case errors.Is(err, database.ErrLongList):
		return RequestError(database.ErrLongList.Error())
	case errors.Is(err, database.ErrBadValue):
		return RequestError("a value in the path is not of the kind that this pattern takes")
	}
	return err
}

// unhiddenRows reads the rows of a pattern, but none about a resource that its class hides, unless
// a pattern describes it at its IRI. They wait in a sorter, since a snapshot runs one query at a time.
func (r *renderer) unhiddenRows(ctx context.Context, q *boundQuery, s database.Select, path string, each rowFunc) error {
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
	size, prefix := 0, r.patternPrefix(path)
	flush := func() error {
		err := r.settle(ctx, standings)
		if err == nil {
			err = r.settleByPatterns(ctx, standings, path)
		}
		for i := 0; i < len(rows) && err == nil; i++ {
			if !standings[i].hidden() {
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

// settleByPatterns marks as published the hidden resources that a pattern describes at their IRIs.
// That holds for those at the path whose rows have named them.
func (r *renderer) settleByPatterns(ctx context.Context, standings []*standing, asked string) (err error) {
	described := map[string]bool{}
	for _, s := range standings {
		path, below := strings.CutPrefix(s.iri, r.base)
		if !s.hidden() || !below {
			continue
		}
		path, _, _ = strings.Cut(path, "#")
		if _, known := described[s.iri]; !known && path != asked {
			if described[s.iri], err = r.describes(ctx, path, s.iri); err != nil {
				return err
			}
		}
		s.published = path == asked || described[s.iri]
	}
	return nil
}

// describes reports whether a pattern has a row about an IRI at some path. A match alone does not
// tell: a pattern for post/SLUG also matches the path of a draft.
func (r *renderer) describes(ctx context.Context, path, iri string) (found bool, err error) {
	p, params := r.match(path)
	if p == nil {
		return false, nil
	}
	key, _ := splitPath(path)
	q, prefix := r.plan.of(p.queries[0]), r.patternPrefix(path)
	about := database.Is(0, append(r.spellings(iri), key.ID)...)
	err = r.reader.Read(ctx, []database.Select{{From: q.Query, Params: params, Columns: []int{0}, Where: []database.Condition{about}}},
		func(_ int, row []database.Value) error {
			found = found || r.subject(prefix, row[0].Text).Value() == iri
			return nil
		})
	if errors.Is(err, database.ErrBadValue) || errors.Is(err, database.ErrLongList) {
		return false, nil
	}
	return found, err
}
