package mirror

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/triplify/triplify/crawler/sink"
	"github.com/triplify/triplify/internal/description"
	"github.com/triplify/triplify/rdf"
)

// A store is sent this much before its revision moves, and before another endpoint gets a turn.
const (
	deliveryDocuments = 5000
	deliveryBytes     = 8 << 20
)

// store passes the copy on to a SPARQL store.
type store struct {
	copies  *copies
	options Options
	name    string

	mu      sync.Mutex // guards what follows
	sink    *sink.SPARQL
	refused map[string]error
	blind   bool // it has been found to answer no queries
}

func openStore(ctx context.Context, c *copies, options Options) (*store, error) {
	s := &store{copies: c, options: options, refused: map[string]error{}}
	var err error
	if s.sink, err = options.Store(func(graph rdf.Term, err error) { s.refused[graph.Value()] = err }); err != nil {
		return nil, err
	}
	s.name = s.sink.Target()
	return s, s.claim(ctx)
}

// unclaimed starts the name of a store from format 1, which may lack the part for its URL's query.
const unclaimed = "unclaimed "

// claim takes over the positions that format 1 kept for the store.
func (s *store) claim(ctx context.Context) error {
	address, graph, _ := strings.Cut(s.name, " ")
	address, _, _ = strings.Cut(address, "?")
	return s.copies.script(ctx, func(run *script) {
		for _, former := range []string{s.name, strings.TrimSpace(address + " " + graph)} {
			run.exec("UPDATE stores SET store = $1 WHERE store = $2 AND endpoint NOT IN (SELECT endpoint FROM stores WHERE store = $1)",
				s.name, unclaimed+former)
		}
	})
}

// update sends the store what it lacks of an endpoint, or with full all of it, and returns how many
// graphs that was.
func (s *store) update(ctx context.Context, from source, full bool) (sent int64, err error) {
	below, _ := revisions(from.id)
	var revision int64
	err = s.copies.script(ctx, func(run *script) {
		run.exec("INSERT INTO stores VALUES ($1, $2, $3) ON CONFLICT DO NOTHING", from.id, s.name, below)
		revision = run.number("SELECT revision FROM stores WHERE endpoint = $1 AND store = $2", from.id, s.name)
	})
	if err != nil {
		return 0, err
	}
	intact := false
	if !full {
		if intact, err = s.intact(ctx, from, revision); err != nil {
			return 0, err
		}
	}
	if !intact && revision != below {
		revision = below
		if err := s.copies.script(ctx, func(run *script) { s.move(run, from.id, below) }); err != nil {
			return 0, err
		}
	}
	if sent, err = s.deliver(ctx, from.id, revision); err != nil || !full {
		return sent, err
	}
	dropped, err := s.dropStrays(ctx, from)
	return sent + dropped, err
}

// intact reports whether the store still has the first and the last document that it was sent.
func (s *store) intact(ctx context.Context, from source, revision int64) (bool, error) {
	below, _ := revisions(from.id)
	names, err := s.copies.names(ctx, `SELECT name FROM documents WHERE revision IN (
		(SELECT min(revision) FROM documents WHERE revision > $1 AND revision <= $2),
		(SELECT max(revision) FROM documents WHERE revision > $1 AND revision <= $2))`, below, revision)
	s.mu.Lock()
	defer s.mu.Unlock()
	if err != nil || len(names) == 0 || s.blind {
		return true, err
	}
	intact, err := s.sink.Holds(ctx, names...)
	if s.unanswered(from, err) {
		return true, nil
	}
	if err == nil && !intact {
		s.options.Notice(from.url, "the store has lost graphs; sending the whole copy again")
	}
	return intact, err
}

func (s *store) unanswered(from source, err error) bool {
	if s.blind = errors.Is(err, sink.ErrNoQueries); s.blind {
		s.options.Notice(from.url, fmt.Sprintf("what the store holds cannot be checked: %v", err))
	}
	return s.blind
}

// change is a document or, with no body, a deletion.
type change struct {
	revision   int64
	name, body string
}

func (c change) statements(emit func(rdf.Quad) error) error {
	return description.Read(c.body, rdf.TrustedIRI(c.name), rdf.TrustedIRI(c.name), emit)
}

// deliver sends the changes after a revision. A document that the store refuses gets a new revision,
// and so is tried again by the next run.
func (s *store) deliver(ctx context.Context, endpoint, after int64) (sent int64, err error) {
	var last int64
	if err := s.copies.db.QueryRowContext(ctx, "SELECT revision FROM endpoints WHERE id = $1", endpoint).Scan(&last); err != nil {
		return 0, err
	}
	var refusals int
	var refusal error
	for after < last {
		changes, reached, err := s.changes(ctx, after, last)
		if err != nil {
			return sent, err
		}
		refused, err := s.send(ctx, changes)
		if err != nil {
			return sent, err
		}
		after, sent, refusals = reached, sent+int64(len(changes)-len(refused)), refusals+len(refused)
		err = s.copies.script(ctx, func(run *script) {
			for c, why := range refused {
				refusal = fmt.Errorf("%s: %w", c.name, why)
				requeue(run, endpoint, c)
			}
			s.move(run, endpoint, reached)
		})
		if err != nil {
			return sent, err
		}
	}
	if refusal != nil {
		return sent, fmt.Errorf("the store refused %d documents, such as %w", refusals, refusal)
	}
	return sent, nil
}

// move records that the store has an endpoint's changes up to a revision.
func (s *store) move(run *script, endpoint, revision int64) {
	below, _ := revisions(endpoint)
	run.exec("UPDATE stores SET revision = $3 WHERE endpoint = $1 AND store = $2", endpoint, s.name, revision)
	run.exec("DELETE FROM removed WHERE revision > $2 AND revision <= (SELECT min(revision) FROM stores WHERE endpoint = $1)", endpoint, below)
}

func requeue(run *script, endpoint int64, c *change) {
	revision := run.number("UPDATE endpoints SET revision = revision + 1 WHERE id = $1 RETURNING revision", endpoint)
	run.exec("UPDATE documents SET revision = $2 WHERE revision = $1", c.revision, revision)
	run.exec(`UPDATE removed SET revision = $2 WHERE revision = $1
		AND NOT EXISTS (SELECT 1 FROM documents WHERE name = $3 AND endpoint = $4)`, c.revision, revision, c.name, endpoint)
}

var errEnough = errors.New("enough for one delivery")

// changes returns the first changes in (after, last], and the revision up to which it has read. A
// deletion gives way to a document of that name that the store has from another endpoint.
func (s *store) changes(ctx context.Context, after, last int64) (changes []change, reached int64, err error) {
	var next change
	size := 0
	err = eachRow(ctx, s.copies.db, []any{&next.revision, &next.name, &next.body}, func() error {
		if changes, size = append(changes, next), size+len(next.body); len(changes) == deliveryDocuments || size > deliveryBytes {
			return errEnough
		}
		return nil
	}, `SELECT revision, name, body FROM documents WHERE revision > $1 AND revision <= $2
		UNION ALL SELECT revision, name, coalesce((SELECT body FROM documents d WHERE d.name = removed.name
			AND endpoint IN (SELECT endpoint FROM stores WHERE store = $4) LIMIT 1), '') FROM removed WHERE revision > $1 AND revision <= $2
		ORDER BY revision LIMIT $3`, after, last, deliveryDocuments, s.name)
	if errors.Is(err, errEnough) {
		return changes, next.revision, nil
	}
	return changes, last, err
}

// send returns once the store has some changes, other than those that it refuses.
func (s *store) send(ctx context.Context, changes []change) (refused map[*change]error, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.refused)
	for _, c := range changes {
		if err := s.sink.Write(ctx, sink.Document{Graph: rdf.TrustedIRI(c.name), Statements: c.statements}); err != nil {
			return nil, err
		}
	}
	if err := s.sink.Flush(ctx); err != nil {
		return nil, err
	}
	refused = map[*change]error{}
	for i := range changes {
		if why := s.refused[changes[i].name]; why != nil {
			refused[&changes[i]] = why
		}
	}
	return refused, nil
}

// dropStrays drops the graphs below an endpoint's base that are in no copy.
func (s *store) dropStrays(ctx context.Context, from source) (int64, error) {
	s.mu.Lock()
	graphs, err := s.sink.Documents(ctx, from.base)
	if s.unanswered(from, err) {
		err = nil
	}
	s.mu.Unlock()
	var strays []change
	for i := 0; i < len(graphs) && err == nil; i++ {
		var held []string
		if held, err = s.copies.names(ctx, "SELECT name FROM documents WHERE name = $1", graphs[i]); held == nil {
			strays = append(strays, change{name: rdf.IRI(graphs[i]).Value()})
		}
	}
	if err == nil && !s.options.AllowMassDeletion {
		err = checkDeletion(int64(len(strays)), int64(len(graphs)))
	}
	if err != nil {
		return 0, err
	}
	refused, err := s.send(ctx, strays)
	for c, why := range refused {
		err = fmt.Errorf("dropping %s: %w", c.name, why)
	}
	return int64(len(strays) - len(refused)), err
}

// dropForgotten drops the graphs of the endpoints that were forgotten.
func (s *store) dropForgotten(ctx context.Context) error {
	var endpoint, revision int64
	pending := map[int64]int64{}
	err := eachRow(ctx, s.copies.db, []any{&endpoint, &revision}, func() error {
		pending[endpoint] = revision
		return nil
	}, "SELECT id, s.revision FROM endpoints JOIN stores s ON endpoint = id WHERE forgotten AND store = $1", s.name)
	if err != nil || len(pending) == 0 {
		return err
	}
	for endpoint, revision := range pending {
		if _, err := s.deliver(ctx, endpoint, revision); err != nil {
			return err
		}
	}
	return s.copies.script(ctx, sweepForgotten)
}
