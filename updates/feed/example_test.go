package feed_test

import (
	"context"
	"fmt"
	"log"
	"path/filepath"

	"github.com/triplify/triplify/internal/demo"
	"github.com/triplify/triplify/mapping"
	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/updates/feed"
)

func ExampleOverQuery() {
	ctx := context.Background()
	dir, remove := demo.Folder()
	defer remove()
	m, err := mapping.Parse(filepath.Join(dir, "triplify.yaml"), []byte(`
database: sqlite:garden.db
base: https://example.com/
noType: true
queries:
  team: SELECT id, name FROM teams
  update: SELECT (2006 + id) || '-01-01', id AS "update:updatedResource->team" FROM teams`), mapping.Options{})
	check(err)
	defer m.Close()

	page, err := feed.OverQuery(m).Page(ctx, "from=2008-01-01T00:00:00Z")
	check(err)
	check(page.Emit(ctx, func(q rdf.Quad) error {
		if !q.Graph.IsZero() {
			fmt.Println(q.Graph.Value(), q.Object.Value())
		}
		return nil
	}))
	// Output:
	// https://example.com/update/2008/Jan/01/00/00/00#team2 Borders team
	// https://example.com/update/2009/Jan/01/00/00/00#team3 Alpine team
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
