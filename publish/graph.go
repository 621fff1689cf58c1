package publish

import (
	"context"
	"fmt"
	"net/http"

	"github.com/triplify/triplify/mapping"
	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/rdf/rdfxml"
	"github.com/triplify/triplify/rdf/syntax"
)

// graph is an answer that is made of statements.
type graph struct {
	heavy  bool    // see answer.heavy
	live   bool    // see answer.live
	format *format // nil to negotiate
	feed   bool    // keeps its graphs in JSON-LD too
	// emit may set headers until it emits its first statement. It may be called again.
	emit func(ctx context.Context, header http.Header, emit mapping.EmitFunc) error
	page pageFunc // the same for people; nil if there is no page
}

func (h *Handler) serveGraph(w http.ResponseWriter, r *http.Request, g graph) (err error) {
	f := g.format
	if f == nil {
		w.Header()["Vary"] = []string{"Accept, Accept-Encoding"}
		f, err = h.formats.choose(r, g.page != nil, func(s syntax.Syntax) bool { return !isUnwritable(writable(r.Context(), h.mapping, s)) })
		if err != nil {
			return err
		}
	}
	if f == h.formats.page {
		return h.servePage(w, r, g)
	}
	return h.respond(w, r, answer{
		contentType: f.contentType(), heavy: g.heavy, live: g.live,
		write: func(ctx context.Context, b *body) error {
			out := f.syntax.NewWriter(b, h.writeOptions(g))
			defer out.Discard()
			emit, err := Emitter(ctx, h.mapping, f.syntax, out)
			if err != nil {
				return err
			}
			if g.feed {
				emit = out.Write
			}
			if g.heavy {
				ctx = mapping.WithProgress(ctx, b.watchdog.reset)
			}
			count := 0
			err = g.emit(ctx, b.header, func(q rdf.Quad) error {
				// Some writers hold everything back until the end.
				if count++; count%1024 == 0 {
					b.watchdog.reset()
				}
				return emit(q)
			})
			if err != nil {
				return err
			}
			b.watchdog.stop()
			return out.Close()
		},
	})
}

// Emitter returns the function that writes a mapping's statements as a publisher does, to a writer
// of some syntax. It fails with [rdf.ErrUnwritable] if the syntax cannot hold them all.
//
// Documents are named graphs in N-Quads and TriG. In JSON-LD they are not, since most of its
// readers look at the default graph alone.
func Emitter(ctx context.Context, m *mapping.Mapping, s syntax.Syntax, w rdf.Writer) (mapping.EmitFunc, error) {
	if s.Name != "jsonld" {
		return w.Write, writable(ctx, m, s)
	}
	return func(q rdf.Quad) error {
		q.Graph = rdf.Term{}
		return w.Write(q)
	}, nil
}

// writable finds out ahead whether a syntax can hold every predicate, which RDF/XML may not.
func writable(ctx context.Context, m *mapping.Mapping, s syntax.Syntax) error {
	if s.Name != "rdfxml" {
		return nil
	}
	predicates, err := m.Predicates(ctx)
	for _, p := range predicates {
		if !rdfxml.Writable(p.Value()) {
			return fmt.Errorf("%w: RDF/XML needs an XML name at the end of <%s>", rdf.ErrUnwritable, p.Value())
		}
	}
	return err
}
