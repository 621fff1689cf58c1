package frontier

import (
	"errors"
	"slices"
	"testing"

	"github.com/triplify/triplify/internal/database/state"
	"github.com/triplify/triplify/internal/dbtest"
)

func TestACrawlInTheFirstFormatGoesOn(t *testing.T) {
	dbtest.EachState(t, func(t *testing.T, newLocation func() string) {
		ctx, location := t.Context(), newLocation()
		first, rows := component, `
			UPDATE crawl SET round = 1, done = 1;
			INSERT INTO crawl_domains VALUES ('a.test', 1, 0, 0, 2);
			INSERT INTO crawl_urls (url, domain, status, turn, depth) VALUES ('http://a.test/0', 'a.test', 1, 0, 0), ('http://a.test/1', 'a.test', 0, 1, 1);
			INSERT INTO crawl_links VALUES ('a.test', 2, 'http://a.test/0 http://a.test/2')`
		if state.IsServer(location) {
			first, rows = sharedComponent, `
				UPDATE crawl SET round = 1, done = 1, queued = 1, shelved = 2;
				INSERT INTO crawl_domains (domain) VALUES ('a.test');
				INSERT INTO crawl_urls (key, url, domain, status, turn, depth)
					SELECT url_key('http://a.test/' || i), 'http://a.test/' || i, 'a.test', 1 - i, i, i FROM generate_series(0, 1) AS i;
				INSERT INTO crawl_links VALUES ('a.test', 2, 2, 0, 0, 0, false, 'http://a.test/0 http://a.test/2')`
		}
		first.Migrations = []string{first.Migrations[0] + rows}
		db, err := state.Open(ctx, location, first)
		if err != nil {
			t.Fatal(err)
		}
		db.Close()

		f, err := Open(ctx, location, Plan{Depth: 2})
		if err != nil {
			t.Fatal(err)
		}
		defer f.Close()
		if got := drain(t, f, nil); !slices.Equal(got, []string{"http://a.test/1", "http://a.test/2"}) {
			t.Error(got)
		}
	})
}

// drain does a round in a Web of some links, and returns its URLs.
func drain(t *testing.T, f Frontier, links map[string][]Link) (urls []string) {
	t.Helper()
	ctx := t.Context()
	_, err := f.StartRound(ctx)
	for err == nil {
		var task Task
		if task, err = f.Next(ctx); errors.Is(err, ErrCommit) {
			err = f.Commit(ctx, nil)
		} else if err == nil {
			urls, err = append(urls, task.URL), errors.Join(f.Add(ctx, task, links[task.URL]), f.Finish(ctx, task, Outcome{}))
		}
	}
	if !errors.Is(err, ErrDone) {
		t.Fatal(err)
	}
	return urls
}
