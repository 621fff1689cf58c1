package frontier

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/triplify/triplify/crawler/fetch"
)

// jsonArray passes many URLs as one parameter. A normalized URL has nothing that JSON escapes.
func jsonArray(urls []string) string { return `["` + strings.Join(urls, `","`) + `"]` }

func (s *store) addOrigins(origins []string) {
	s.exec("INSERT INTO crawl_origins SELECT value FROM json_each($1) WHERE true ON CONFLICT DO NOTHING", jsonArray(origins))
}

// texts visits a column of text.
func (s *store) texts(query string, visit func(string) error) (err error) {
	var text string
	s.each(query, nil, []any{&text}, func() bool {
		err = visit(text)
		return err == nil
	})
	return errors.Join(err, s.err)
}

func (s *store) origins(visit func(string) error) error {
	return s.texts("SELECT origin FROM crawl_origins", visit)
}

func (s *store) queued(visit func(string) error) error {
	return s.texts("SELECT url FROM crawl_urls WHERE status = 0 ORDER BY domain, turn, rank, url", visit)
}

func (s *store) seen(visit func(string) error) error {
	return s.texts("SELECT url FROM crawl_urls WHERE status = 1 ORDER BY url", visit)
}

// add returns how many of the URLs were new.
func (s *store) add(domain string, a arrival, urls []string, plan Plan) int64 {
	list := jsonArray(urls)
	added := s.exec(`INSERT INTO crawl_urls (url, domain, status, turn, depth)
		SELECT value, $1, $2, $3, $4 FROM json_each($5) WHERE true ON CONFLICT DO NOTHING`, domain, a.status, a.turn, a.depth, list)
	if a.amend || a.status == statusQueued && added < int64(len(urls)) {
		links := "rank = rank - $5"
		if plan.Rounds { // or a round's choice would depend on which server answers first
			links = "gained = gained + $5"
		}
		s.exec(`UPDATE crawl_urls SET turn = min(turn, $1), depth = min(depth, $2), redirects = max(redirects, $3),
			vocabulary = max(vocabulary, $4), `+links+`
			WHERE url IN (SELECT value FROM json_each($6)) AND ($7 AND +status = 0 OR depth > $2)`,
			a.turn, a.depth, a.redirects, a.vocabulary, a.links, list, a.amend)
	}
	return added
}

// shelve keeps links for unshelve.
func (s *store) shelve(domain string, depth int, urls []string) {
	for some := range slices.Chunk(urls, shelfRow) {
		s.exec("INSERT INTO crawl_links VALUES ($1, $2, $3)", domain, depth, strings.Join(some, " "))
	}
}

// unshelve takes about so many of a domain's links, all of the least depth up to a turn.
func (s *store) unshelve(domain string, lastTurn, portion int) (depth int, urls []string) {
	var row, lastRow int64
	var rowDepth int
	var text string
	s.each("SELECT rowid, depth, urls FROM crawl_links WHERE domain = $1 AND depth <= $2 ORDER BY depth, rowid",
		[]any{domain, lastTurn}, []any{&row, &rowDepth, &text}, func() bool {
			if urls != nil && rowDepth != depth {
				return false
			}
			depth, lastRow, urls = rowDepth, row, slices.AppendSeq(urls, strings.SplitSeq(text, " "))
			return len(urls) < portion
		})
	if urls != nil {
		s.exec("DELETE FROM crawl_links WHERE domain = $1 AND depth = $2 AND rowid <= $3", domain, depth, lastRow)
	}
	return depth, urls
}

// keep stores some of a document's links for kept, which visits them in the same batches.
func (s *store) keep(url string, links []Link) {
	s.exec("INSERT INTO crawl_kept VALUES ($1, $2)", url, joinLinks(links))
}

func (s *store) kept(url string, visit func([]Link)) {
	var urls string
	s.each("SELECT urls FROM crawl_kept WHERE url = $1", []any{url}, []any{&urls}, func() bool {
		visit(splitLinks(urls))
		return true
	})
}

// pruneKept drops the copies that come of fetching a document again.
func (s *store) pruneKept() {
	s.exec(`DELETE FROM crawl_kept AS k WHERE EXISTS (
		SELECT 1 FROM crawl_kept later WHERE later.url = k.url AND later.rowid > k.rowid AND later.urls = k.urls)`)
}

// nearer returns some of the URLs whose depth has fallen since their links were queued, each only once.
func (s *store) nearer() (tasks []finished) {
	var t finished
	s.each(`UPDATE crawl_urls SET linked = depth WHERE url IN (SELECT url FROM crawl_urls INDEXED BY crawl_nearer WHERE depth < linked LIMIT 1000)
		RETURNING url, depth, redirects, redirect, alternate`,
		nil, []any{&t.URL, &t.Depth, &t.Redirects, &t.outcome.Redirect, &t.outcome.Alternate}, func() bool {
			tasks = append(tasks, t)
			return true
		})
	return tasks
}

func (s *store) redirect(url string) (target string) {
	s.each("SELECT redirect FROM crawl_urls WHERE url = $1 AND status = 1", []any{url}, []any{&target}, func() bool { return false })
	return target
}

// tasks returns the first of a domain's queue, up to a turn.
func (s *store) tasks(domain string, lastTurn int, vocabularyOnly bool, limit int) (tasks []Task) {
	t := Task{domain: domain}
	s.each(`SELECT url, depth, redirects, etag, last_modified, turn < 0 FROM crawl_urls
		WHERE status = 0 AND domain = $1 AND turn <= $2 AND (turn < 0 OR vocabulary = 1 OR NOT $3) ORDER BY turn, rank, url LIMIT $4`,
		[]any{domain, lastTurn, vocabularyOnly, limit},
		[]any{&t.URL, &t.Depth, &t.Redirects, &t.Validators.ETag, &t.Validators.LastModified, &t.exempt},
		func() bool {
			tasks = append(tasks, t)
			return true
		})
	return tasks
}

// finish records tasks. Those with nothing of their own to record share a statement.
func (s *store) finish(tasks []finished, plan Plan) {
	// Only nearer lowers linked, since a document that has not changed gives no links.
	const set = "UPDATE crawl_urls SET status = $1, linked = max(linked, $2), etag = $3, last_modified = $4, redirect = $5, alternate = $6 WHERE url "
	plain := map[int][]string{}
	for _, t := range tasks {
		linked := 0
		if plan.keepsLinks(t.Task) {
			linked = t.Depth
		}
		if v := t.Validators; t.status == statusDone && v == (fetch.Validators{}) && t.outcome.onward() == "" {
			plain[linked] = append(plain[linked], t.URL)
		} else {
			s.exec(set+"= $7", t.status, linked, v.ETag, v.LastModified, t.outcome.Redirect, t.outcome.Alternate, t.URL)
		}
	}
	for linked, urls := range plain {
		s.exec(set+"IN (SELECT value FROM json_each($7))", statusDone, linked, "", "", "", "", jsonArray(urls))
	}
}

// requeue queues all URLs of a status again, exempt from limits, and tells how many each domain got.
func (s *store) requeue(status int, gained func(domain string, n int64)) {
	where := fmt.Sprint(" WHERE status = ", status) // as a parameter, it would not match the index
	var domain string
	var n int64
	s.each("SELECT domain, count(*) FROM crawl_urls"+where+" GROUP BY domain", nil, []any{&domain, &n}, func() bool {
		gained(domain, n)
		return true
	})
	s.exec("UPDATE crawl_urls SET status = 0, turn = -1" + where)
}

// rank counts the links of the last round, and gives what is left over the new round's turn, so that
// rank alone orders them.
func (s *store) rank(round int) {
	s.exec(`UPDATE crawl_urls SET turn = max(turn, $1), rank = rank - gained, gained = 0
		WHERE status = 0 AND turn >= 0 AND (turn < $1 OR gained > 0)`, round)
}
