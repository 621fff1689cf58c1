package journal_test

import (
	"context"
	"fmt"
	"log"
	"path/filepath"

	"github.com/triplify/triplify/internal/demo"
	"github.com/triplify/triplify/mapping"
	"github.com/triplify/triplify/updates/journal"
)

// A server would call [journal.Journal.Watch] instead of scanning once, and give the journal to
// package publish as its source of changes.
func Example() {
	ctx := context.Background()
	dir, remove := demo.Folder()
	defer remove()
	m, err := mapping.Parse(filepath.Join(dir, "triplify.yaml"), []byte(`
database: sqlite:garden.db
base: https://example.com/
queries: {team: SELECT * FROM teams}`), mapping.Options{})
	check(err)
	defer m.Close()

	j, err := journal.Open(ctx, dir, m.Base())
	check(err)
	defer j.Close()
	watcher, err := journal.NewWatcher(ctx, j, m, journal.Options{})
	check(err)
	_, err = watcher.Scan(ctx)
	check(err)
	check(j.Since(ctx, "", func(entries []journal.Entry, _ string) error {
		for _, e := range entries {
			fmt.Println(e.Name, e.Document.Value())
		}
		return nil
	}))
	// Output:
	// team1-1 https://example.com/team/1
	// team2-2 https://example.com/team/2
	// team3-3 https://example.com/team/3
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
