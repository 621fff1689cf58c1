package frontier

import (
	"context"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/triplify/triplify/crawler/fetch"
)

// requeue queues all URLs of a status again, exempt from limits.
func (t *transaction) requeue(status int) {
	t.queued += t.exec("UPDATE crawl_urls SET status = 0, turn = -1 WHERE status = $1", status)
	t.settled = false
}

func (f *shared) Seed(ctx context.Context, urls []string) error {
	var seeds arrivals
	origins := map[string]bool{}
	for _, url := range urls {
		origins[fetch.Origin(url)] = true
		seeds.add(url, arrival{amend: true})
	}
	err := f.transact(ctx, func(t *transaction) {
		t.exec("INSERT INTO crawl_origins SELECT unnest($1::text[]) ON CONFLICT DO NOTHING", slices.Sorted(maps.Keys(origins)))
	})
	if err != nil {
		return err
	}
	return f.save(ctx, &changes{links: seeds.shelf()})
}

func (f *shared) SeedOrigins(ctx context.Context) (origins []string, err error) {
	err = f.transact(ctx, func(t *transaction) {
		t.each("SELECT ARRAY(SELECT origin FROM crawl_origins)", nil, []any{&origins}, nil)
	})
	return origins, err
}

func (f *shared) Exclude(ctx context.Context, urls []string) error {
	domains := domainNames{}
	urls, names := slices.Sorted(slices.Values(urls)), make([]string, len(urls))
	for i, url := range urls {
		names[i] = domains.of(url)
	}
	return f.transact(ctx, func(t *transaction) {
		t.exec(`INSERT INTO crawl_urls (domain, key, url, status)
			SELECT domain, url_key(url), url, 1 FROM unnest($1::text[], $2::text[]) AS given (domain, url) ON CONFLICT DO NOTHING`, names, urls)
	})
}

// Requeue joins a refresh that another worker has begun.
func (f *shared) Requeue(ctx context.Context) error {
	return f.transact(ctx, func(t *transaction) {
		if t.lock(); !t.refreshing {
			// Without these two, each refresh would add the same links once more.
			f.announce(t, f.unshelve(t, t.round, "true"))
			t.exec(`DELETE FROM crawl_kept k WHERE EXISTS (
				SELECT FROM crawl_kept later WHERE later.key = k.key AND later.ctid > k.ctid AND later.urls = k.urls)`)
			t.requeue(statusDone)
			t.refreshing, t.done, t.documents = true, 0, 0
			f.wakeAll(t)
		}
	})
}

func (f *shared) Redirect(ctx context.Context, url string) (target string, err error) {
	f.mu.Lock()
	target, found := f.redirects[url]
	f.mu.Unlock()
	if found {
		return target, nil
	}
	err = f.retry(ctx, func() error {
		return f.db.Pool().QueryRow(ctx, `SELECT coalesce(max(redirect), '') FROM crawl_urls WHERE (domain, key) = ($1, url_key($2)) AND status = 1`,
			pgx.QueryExecModeCacheDescribe, fetch.Domain(url), url).Scan(&target) // with a new plan, as in transact
	})
	return target, err
}

func (f *shared) Add(ctx context.Context, from Task, links []Link) error {
	f.mu.Lock()
	if f.plan.keepsLinks(from) {
		f.arrivals.kept.add(from.URL, joinLinks(links))
		f.arrivals.count += len(links)
	}
	f.plan.arrivals(f.round, from, links, f.recent, f.arrivals.add)
	full := f.arrivals.count >= maxUnsaved
	f.mu.Unlock()
	if !full {
		return nil
	}
	return f.saveLinks(ctx)
}

// saveLinks does ahead of Commit what no output has to be durable for.
func (f *shared) saveLinks(ctx context.Context) error {
	f.saving.Lock() // no Commit may pass these links with the document that they are from
	defer f.saving.Unlock()
	f.mu.Lock()
	links := f.takeArrivals()
	f.mu.Unlock()
	if links.count == 0 {
		return nil
	}
	ctx, cancel := withGrace(ctx)
	defer cancel()
	return f.save(ctx, &changes{links: links.shelf()})
}

func (f *shared) takeArrivals() (taken arrivals) {
	taken, f.arrivals = f.arrivals, arrivals{}
	return taken
}

func (f *shared) Queued(ctx context.Context, visit func(url string) error) error {
	if err := f.saveLinks(ctx); err != nil {
		return err
	}
	return f.texts(ctx, `SELECT url FROM (SELECT domain, url FROM crawl_urls WHERE status = 0
		UNION SELECT domain, url FROM crawl_links l, string_to_table(urls, ' ') AS link (url)
		WHERE NOT EXISTS (SELECT FROM crawl_urls u WHERE (u.domain, u.key) = (l.domain, url_key(link.url)))) AS queued
		ORDER BY domain, url`, visit)
}

func (f *shared) Seen(ctx context.Context, visit func(url string) error) error {
	return f.texts(ctx, "SELECT url FROM crawl_urls WHERE status = 1 ORDER BY url", visit)
}
