package mapping_test

import (
	"context"
	"fmt"
	"log"
	"path/filepath"
	"strings"

	"github.com/triplify/triplify/internal/demo"
	"github.com/triplify/triplify/mapping"
	"github.com/triplify/triplify/rdf"
)

func Example() {
	ctx := context.Background()
	dir, remove := demo.Folder()
	defer remove()

	m, err := mapping.Parse(filepath.Join(dir, "triplify.yaml"), []byte(`
database: sqlite:garden.db
base: https://example.com/
queries:
  bed: SELECT id, name AS "rdfs:label", team AS "tendedBy->team" FROM beds
CallbackFunctions: {rdfs:label: shout}
`), mapping.Options{Callbacks: map[string]mapping.Callback{
		"shout": func(value string) string { return strings.ToUpper(value) + "!" },
	}})
	check(err)
	defer m.Close()

	check(m.Lookup(ctx, "bed/pond", func(q rdf.Quad) error {
		_, err := fmt.Println(q.Predicate.Value(), q.Object.Value())
		return err
	}))
	// Output:
	// http://www.w3.org/1999/02/22-rdf-syntax-ns#type https://example.com/vocabulary/bed
	// http://www.w3.org/2000/01/rdf-schema#label POND!
	// https://example.com/vocabulary/tendedBy https://example.com/team/2
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
