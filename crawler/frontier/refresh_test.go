package frontier

import (
	"errors"
	"fmt"
	"testing"

	"github.com/triplify/triplify/internal/database/state"
	"github.com/triplify/triplify/internal/dbtest"
)

func TestRefreshesDoNotGrowTheState(t *testing.T) {
	beyond := make([]Link, fewLinks+1)
	for i := range beyond {
		beyond[i].URL = fmt.Sprint("http://b.test/", i)
	}
	links := map[string][]Link{"http://a.test/0": {{URL: "http://a.test/1"}}, "http://a.test/1": beyond}
	dbtest.EachState(t, func(t *testing.T, newLocation func() string) {
		ctx, location, tables := t.Context(), newLocation(), component
		if state.IsServer(location) {
			tables = sharedComponent
		}
		var sizes [3]int
		for run := range sizes {
			f, err := Open(ctx, location, Plan{Depth: 1})
			if err != nil {
				t.Fatal(err)
			}
			if err := errors.Join(f.Seed(ctx, []string{"http://a.test/0"}), f.Requeue(ctx)); err != nil {
				t.Fatal(err)
			}
			drain(t, f, links)
			_, err = f.StartRound(ctx)
			if err := errors.Join(f.Commit(ctx, nil), f.Close()); err != nil {
				t.Fatal(err)
			}
			if !errors.Is(err, ErrDone) {
				t.Fatal(err)
			}
			db, err := state.Open(ctx, location, tables)
			if err != nil {
				t.Fatal(err)
			}
			const rows = "SELECT (SELECT count(*) FROM crawl_links) + (SELECT count(*) FROM crawl_kept)"
			if err := errors.Join(db.QueryRowContext(ctx, rows).Scan(&sizes[run]), db.Close()); err != nil {
				t.Fatal(err)
			}
		}
		if sizes[2] > sizes[1] {
			t.Errorf("rows of links after each run: %v", sizes)
		}
	})
}
