package sink

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/triplify/triplify/crawler/fetch"
	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/rdf/turtle"
)

// ErrNoQueries is wrapped by the error of a question to a store whose query endpoint is not found.
var ErrNoQueries = errors.New("the store answers no queries at or beside its update endpoint")

// Target tells apart the places that SPARQL sinks write to, and holds no credentials.
func (s *SPARQL) Target() string {
	target := s.String()
	if _, query, ok := strings.Cut(s.endpoint.url, "?"); ok { // which may name a database, or hold a key
		target += "?" + digestOf(query)[:12]
	}
	return strings.TrimSpace(target + " " + s.options.Graph)
}

// Holds reports whether the store has statements of each of some documents, given by their names.
func (s *SPARQL) Holds(ctx context.Context, documents ...string) (bool, error) {
	for _, name := range documents {
		pattern := "GRAPH " + s.home(rdf.IRI(name)) + " { ?s ?p ?o }"
		if s.options.Graph != "" {
			pattern += " GRAPH <" + rdf.IRI(s.options.Graph).Value() + "> { ?s ?p ?o }"
		}
		if found, err := s.endpoint.column(ctx, "SELECT (?p AS ?v) { "+pattern+" } LIMIT 1"); len(found) == 0 {
			return false, err
		}
	}
	return true, nil
}

// Documents returns the names of the documents in the store that start with a prefix.
func (s *SPARQL) Documents(ctx context.Context, prefix string) (names []string, err error) {
	home := strings.Trim(s.home(rdf.IRI(prefix)), "<>")
	// A store may silently cut an answer short, as Virtuoso does at 10,000 rows, so the rest is asked for.
	seen := map[string]bool{}
	for last := ""; ; {
		page, err := s.endpoint.column(ctx, fmt.Sprintf(
			"SELECT DISTINCT ?v { GRAPH ?v { ?s ?p ?o } FILTER (STRSTARTS(STR(?v), %s) && STR(?v) > %s) } ORDER BY STR(?v)",
			turtle.AppendTerm(nil, rdf.Text(home)), turtle.AppendTerm(nil, rdf.Text(last))))
		known := len(names)
		for _, last = range page {
			if name, below := strings.CutPrefix(last, home); below && !seen[name] {
				names, seen[name] = append(names, prefix+name), true
			}
		}
		if err != nil || len(names) == known {
			return names, err
		}
	}
}

// queryURLs returns where queries may be taken: at the update endpoint, as by Virtuoso, beside it,
// as by Oxigraph and Fuseki, or above it, as by RDF4J and GraphDB.
func (e *endpoint) queryURLs() []string {
	query := strings.TrimPrefix(e.url, e.name)
	switch parent, last := path.Split(e.name); last {
	case "update":
		return []string{parent + "query" + query, parent + "sparql" + query, e.url}
	case "statements":
		return []string{strings.TrimSuffix(parent, "/") + query, e.url}
	}
	return []string{e.url}
}

// column returns the values of the variable ?v of a SELECT.
func (e *endpoint) column(ctx context.Context, query string) (values []string, err error) {
	var answer struct {
		Results *struct {
			Bindings []struct{ V struct{ Value string } }
		}
	}
	for _, address := range e.queryURLs() {
		err = e.exchange(ctx, address, queryType, []byte(url.Values{"query": {query}}.Encode()),
			func(response *http.Response) error { return json.NewDecoder(response.Body).Decode(&answer) })
		if err == nil && answer.Results != nil {
			for _, b := range answer.Results.Bindings {
				values = append(values, b.V.Value)
			}
			return values, nil
		}
		failure, ok := errors.AsType[*storeError](err)
		if ctx.Err() != nil || ok && (failure.status == 0 || failure.status != http.StatusInternalServerError &&
			fetch.Temporary(&fetch.StatusError{Status: failure.status})) {
			return nil, err
		}
	}
	return nil, errors.Join(ErrNoQueries, err)
}
