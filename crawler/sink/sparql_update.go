package sink

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/rdf/turtle"
)

const (
	stagingPrefix = "urn:triplify:staging:"
	sourcePrefix  = "urn:triplify:source:"
)

// triples is statements as SPARQL spells them.
type triples struct {
	scope   string // sets their blank nodes apart, since a request may not use one label for two documents' nodes
	text    []byte
	count   int
	blank   bool
	subject rdf.Term // of the last one
}

func (t *triples) add(q rdf.Quad) {
	if t.count > 0 && q.Subject == t.subject { // which spares the store parsing it again
		t.text[len(t.text)-len(".\n")] = ';'
	} else {
		t.term(q.Subject)
	}
	t.term(q.Predicate)
	t.term(q.Object)
	t.text, t.subject = append(t.text, ".\n"...), q.Subject
	t.count++
}

// SPARQL 1.1 Query, section 19.2, has \u and \U read before all else, even after an escaped backslash.
// Stores differ on that, and agree once the letter is an escape too.
var codepointGuard = strings.NewReplacer(`\\u`, `\\\U00000075`, `\\U`, `\\\U00000055`, `\\`, `\\`)

func (t *triples) term(term rdf.Term) {
	switch value := term.Value(); {
	case term.Kind() == rdf.KindBlank:
		t.text, t.blank = append(append(t.text, "_:b"...), digestOf(t.scope+" "+value)...), true
	case strings.Contains(value, `\`):
		t.text = append(t.text, codepointGuard.Replace(string(turtle.AppendTerm(nil, term)))...)
	default:
		t.text = turtle.AppendTerm(t.text, term)
	}
	t.text = append(t.text, ' ')
}

// update is a request in the making.
type update []byte

func (u *update) add(format string, args ...any) {
	if len(*u) > 0 {
		*u = append(*u, " ;\n"...)
	}
	*u = fmt.Appendf(*u, format, args...)
}

// insert adds GRAPH blocks. Virtuoso takes no blank nodes in INSERT DATA, and is five times slower
// at the other form.
func (u *update) insert(blocks []byte, blank bool) {
	switch {
	case len(blocks) == 0:
	case blank:
		u.add("INSERT {\n%s} WHERE {}", blocks)
	default:
		u.add("INSERT DATA {\n%s}", blocks)
	}
}

func appendBlock(blocks []byte, graph string, t triples) []byte {
	return fmt.Appendf(blocks, "GRAPH %s {\n%s}\n", graph, t.text)
}

// home returns the graph that holds a document's statements and no others, as SPARQL spells it.
func (s *SPARQL) home(document rdf.Term) string {
	if s.options.Graph == "" {
		return "<" + document.Value() + ">"
	}
	return "<" + s.sources() + document.Value() + ">"
}

// sources returns the start of the names of the graphs that the fixed graph is the union of.
func (s *SPARQL) sources() string { return sourcePrefix + digestOf(s.options.Graph)[:12] + ":" }

// replace returns the update that puts a batch in the place of its old statements.
func (s *SPARQL) replace(batch []entry) update {
	var homes, filled []string
	var plain, withBlanks []byte
	var drops update
	for _, e := range batch {
		home := s.home(e.graph)
		homes = append(homes, home)
		switch {
		case e.count == 0:
			drops.add("DROP SILENT GRAPH %s", home)
			continue
		case e.blank:
			withBlanks = appendBlock(withBlanks, home, e.triples)
		default:
			plain = appendBlock(plain, home, e.triples)
		}
		filled = append(filled, home)
	}
	return s.around(homes, func(u *update) {
		if len(drops) > 0 {
			u.add("%s", drops)
		}
		if len(filled) > 0 {
			u.add("DELETE { GRAPH ?g { ?s ?p ?o } } WHERE { %s }", contents(filled))
		}
		u.insert(plain, false)
		u.insert(withBlanks, true)
	})
}

// around returns an update in which change rewrites some homes, and the fixed graph, if there is one,
// follows. A statement stays in the fixed graph for as long as any document makes it.
func (s *SPARQL) around(homes []string, change func(*update)) (u update) {
	if s.options.Graph == "" {
		change(&u)
		return u
	}
	fixed := turtle.AppendTerm(nil, rdf.IRI(s.options.Graph))
	u.add(`DELETE { GRAPH %s { ?s ?p ?o } } WHERE { %s FILTER NOT EXISTS { GRAPH ?other { ?s ?p ?o } FILTER (STRSTARTS(STR(?other), "%s") && ?other NOT IN (%s)) } }`,
		fixed, contents(homes), s.sources(), strings.Join(homes, ", "))
	change(&u)
	u.add("INSERT { GRAPH %s { ?s ?p ?o } } WHERE { %s }", fixed, contents(homes))
	return u
}

// contents returns the pattern that matches all statements in some graphs.
func contents(graphs []string) string {
	return "VALUES ?g { " + strings.Join(graphs, " ") + " } GRAPH ?g { ?s ?p ?o }"
}

func digestOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}
