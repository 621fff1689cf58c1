package mapping

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/triplify/triplify/internal/database"
)

// standing says whether a resource is published, when a query that does not decide that names it.
type standing struct {
	iri string
	// owners are the documents that could publish it. With none, no class has a say in it.
	owners    []Key
	published bool
}

func (s *standing) hidden() bool { return len(s.owners) > 0 && !s.published }

// newStanding starts on a resource. The key names its document, if the row tells that.
func (r *renderer) newStanding(iri string, key Key) *standing {
	s := &standing{iri: iri}
	if r.byName[key.Class] != nil {
		s.owners = append(s.owners, key)
	}
	s.add(r.owners(iri)...)
	return s
}

func (s *standing) add(owners ...Key) {
	for _, key := range owners {
		if !slices.Contains(s.owners, key) {
			s.owners = append(s.owners, key)
		}
	}
}

// settle completes standings. A class whose ids are IRIs has a say in every IRI with the same stem,
// so that the draft among posts with foreign ids is hidden too.
func (r *renderer) settle(ctx context.Context, standings []*standing) error {
	open, err := r.checkOwners(ctx, standings)
	if err != nil || len(open) == 0 {
		return err
	}
	namers, err := r.namers(ctx, open)
	if err != nil {
		return err
	}
	bare := map[*class][]string{}
	waiting := map[string][]*standing{}
	open = slices.DeleteFunc(open, func(s *standing) bool {
		named := false
		for _, id := range r.spellings(s.iri) {
			for _, c := range namers[r.stem(id)] {
				if s.add(Key{c.name, id}); strings.HasPrefix(s.iri, r.base) && !strings.Contains(id, "#") {
					bare[c], waiting[id] = append(bare[c], id), append(waiting[id], s)
				}
				named = true
			}
		}
		return !named
	})
	if _, err := r.checkOwners(ctx, open); err != nil {
		return err
	}
	// A path is published if a subject with a fragment lies there.
	found, err := r.withFragments(ctx, bare)
	for _, key := range found {
		id, _, _ := strings.Cut(key.ID, "#")
		for _, s := range waiting[id] {
			s.add(key)
			s.published = true
		}
	}
	return err
}

// checkOwners marks the standings that are published, and returns the others.
func (r *renderer) checkOwners(ctx context.Context, standings []*standing) (open []*standing, err error) {
	var keys []Key
	for _, s := range standings {
		keys = append(keys, s.owners...)
	}
	exists, err := r.published(ctx, keys)
	for _, s := range standings {
		if s.published = slices.ContainsFunc(s.owners, func(key Key) bool { return exists[key] }); !s.published {
			open = append(open, s)
		}
	}
	return open, err
}

// stem returns what the like of an id that spells an IRI start with: its prefix, its scheme and
// host or, below the base, all up to its class.
func (n *namespaces) stem(id string) string {
	from := strings.IndexByte(id, ':') + 1
	switch {
	case strings.HasPrefix(id, n.base):
		from = len(n.base)
	case strings.HasPrefix(id[from:], "//"):
		from += len("//")
	case !strings.HasPrefix(id, "base:"):
		return id[:from]
	}
	if slash := strings.IndexByte(id[from:], '/'); slash >= 0 {
		return id[:from+slash+1]
	}
	return id
}

// namers returns, for the stems of some resources, the classes that have or make such ids.
func (r *renderer) namers(ctx context.Context, standings []*standing) (map[string][]*class, error) {
	classes := slices.DeleteFunc(slices.Clone(r.classes), func(c *class) bool { return !r.hasTextIDs(c) })
	if len(classes) == 0 {
		return nil, nil
	}
	type question struct {
		stem  string
		class *class
	}
	var questions []question
	var selects []database.Select
	namers := map[string][]*class{}
	for _, s := range standings {
		for _, id := range r.spellings(s.iri) {
			stem := r.stem(id)
			if _, asked := namers[stem]; asked {
				continue
			}
			namers[stem] = nil
			for _, c := range classes {
				if r.mints(c, stem) {
					namers[stem] = append(namers[stem], c)
					continue
				}
				// No text ends the range in every collation, so the first id after it is looked at too.
				within := r.selectIDs(c, startingWith(stem, database.StartsWith(0, stem)))
				after := r.selectIDs(c, database.Compare(0, database.AtLeast, rangeEnd(stem)), database.MayStartWith(0, stem))
				within.Limit, after.Limit, after.OrderBy = 1, 1, []database.Order{{Column: 0}}
				questions, selects = append(questions, question{stem, c}, question{stem, c}), append(selects, within, after)
			}
		}
	}
	return namers, r.reader.Read(ctx, selects, func(i int, row []database.Value) error {
		if q := questions[i]; (i%2 == 0 || strings.HasPrefix(row[0].Text, q.stem)) && !slices.Contains(namers[q.stem], q.class) {
			namers[q.stem] = append(namers[q.stem], q.class)
		}
		return nil
	})
}

// hasTextIDs reports whether the ids of a class may spell IRIs. MySQL joins text and bytes as bytes.
func (r *renderer) hasTextIDs(c *class) bool {
	first := r.plan.of(c.own[0]) // nil only in a check, if the query has failed
	return first != nil && (first.Columns[0].TakesText() || first.Columns[0].Kind == database.Binary && r.mints(c, r.base))
}

// startingWith adds to a condition on ids with a common start a range that an index can serve.
// In any collation it holds those that go on with a Latin letter, a digit or "#".
func startingWith(start string, condition database.Condition) database.Condition {
	return database.All(
		database.Compare(0, database.AtLeast, database.Value{Kind: database.Text, Text: start}),
		database.Compare(0, database.Less, rangeEnd(start)), condition)
}

func rangeEnd(start string) database.Value {
	return database.Value{Kind: database.Text, Text: start + "zzzzzzzz"}
}

// withFragments finds the documents whose id is one of some ids, with or without a fragment.
func (r *renderer) withFragments(ctx context.Context, ids map[*class][]string) (keys []Key, err error) {
	var selects []database.Select
	var classes []*class
	wanted := map[Key]bool{}
	for _, c := range r.classes {
		for chunk := range slices.Chunk(ids[c], 128) {
			ranges := make([]database.Condition, len(chunk))
			for i, id := range chunk {
				wanted[Key{c.name, id}] = true
				ranges[i] = startingWith(id, database.Any(database.Is(0, id), database.StartsWith(0, id+"#")))
			}
			selects, classes = append(selects, r.selectIDs(c, database.Any(ranges...))), append(classes, c)
		}
	}
	seen := map[Key]bool{}
	err = r.reader.Read(ctx, selects, func(i int, row []database.Value) error {
		key := Key{classes[i].name, row[0].Text}
		if bare, _, _ := strings.Cut(key.ID, "#"); wanted[Key{key.Class, bare}] && !seen[key] {
			keys, seen[key] = append(keys, key), true
		}
		return nil
	})
	if errors.Is(err, database.ErrBadValue) {
		return nil, nil
	}
	return keys, err
}
