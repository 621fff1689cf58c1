package publish_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"path/filepath"

	"github.com/triplify/triplify/internal/demo"
	"github.com/triplify/triplify/mapping"
	"github.com/triplify/triplify/publish"
)

// A Handler can be mounted within another program's server, at the path of its base.
func Example() {
	dir, remove := demo.Folder()
	defer remove()

	m, err := mapping.Parse(filepath.Join(dir, "triplify.yaml"), []byte(`
database: sqlite:garden.db
base: https://example.com/lod/
noType: true
queries:
  team: SELECT id, name AS "foaf:name" FROM teams
`), mapping.Options{})
	check(err)
	defer m.Close()
	handler, err := publish.New(m, publish.Options{})
	check(err)

	routes := http.NewServeMux()
	routes.Handle("/lod/", handler)
	response := httptest.NewRecorder()
	routes.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/lod/team/3", nil))
	fmt.Print(response.Body)
	// Output: <https://example.com/lod/team/3> <http://xmlns.com/foaf/0.1/name> "Alpine team" .
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
