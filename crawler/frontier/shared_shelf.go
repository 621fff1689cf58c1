package frontier

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// arrivals are URLs on their way to crawl_links.
type arrivals struct {
	byDomain map[string][]pending
	kept     columns // the links of documents, for crawl_kept
	count    int
	names    domainNames
}

func (as *arrivals) add(url string, a arrival) {
	if as.byDomain == nil {
		as.byDomain, as.names = map[string][]pending{}, domainNames{}
	}
	url = strings.Clone(url) // it may be part of a larger string
	name := as.names.of(url)
	as.byDomain[name] = append(as.byDomain[name], pending{url, a})
	as.count++
}

// shelf is arrivals in the form that is stored.
type shelf struct {
	rows, kept columns
	firstTurn  map[string]int // by domain
	count      int64
}

func (as *arrivals) shelf() shelf {
	s := shelf{kept: as.kept, firstTurn: make(map[string]int, len(as.byDomain))}
	for name, added := range as.byDomain {
		s.firstTurn[name] = added[0].turn
		for a, urls := range byArrival(added) {
			for some := range slices.Chunk(urls, shelfRow) {
				s.rows.add(name, a.turn, a.depth, a.redirects, a.vocabulary, a.links, a.amend, strings.Join(some, " "))
			}
			s.firstTurn[name] = min(s.firstTurn[name], a.turn)
			s.count += int64(len(urls))
		}
	}
	return s
}

func (t *transaction) shelve(s shelf) {
	if s.kept != nil {
		t.exec("INSERT INTO crawl_kept SELECT url_key(url), urls FROM unnest($1::text[], $2::text[]) AS kept (url, urls)", s.kept...)
	}
	if s.count == 0 {
		return
	}
	t.exec(`INSERT INTO crawl_links
		SELECT * FROM unnest($1::text[], $2::int[], $3::int[], $4::int[], $5::int[], $6::int[], $7::bool[], $8::text[])`, s.rows...)
	// In order, so that two workers never wait for each other.
	t.exec("INSERT INTO crawl_domains (domain) SELECT unnest($1::text[]) ON CONFLICT DO NOTHING", slices.Sorted(maps.Keys(s.firstTurn)))
}

// shift is what a transaction has done to the shelf, for announce.
type shift struct {
	shelved      shelf
	taken, added int64 // the links that left it, and those of them that were new
}

// neededLinks is the condition for the links that some domains ($1) need to have so many tasks ($2)
// up to a turn ($3): all redirects, and some bytes of the others for each task that is missing.
const neededLinks = `ctid = ANY(ARRAY(SELECT l.ctid FROM unnest($1::text[], $2::bigint[]) AS h (domain, most),
	LATERAL (SELECT h.most - count(*) AS missing FROM (
		SELECT FROM crawl_urls WHERE status = 0 AND domain = h.domain AND turn <= $3 LIMIT h.most) AS queue) AS q,
	LATERAL (SELECT ctid, turn, sum(octet_length(urls)) OVER (ORDER BY turn ROWS UNBOUNDED PRECEDING) - octet_length(urls) AS before
		FROM crawl_links WHERE domain = h.domain AND turn <= CASE q.missing WHEN 0 THEN -1 ELSE $3 END ORDER BY turn LIMIT 1000) AS l
	WHERE l.turn < 0 OR l.before < 16384 + 64 * q.missing))`

// unshelve moves the links that meet a condition to crawl_urls. Where one is a shorter way to a URL
// that is done, or that is being refreshed and may be found unchanged, it shelves that URL's links again.
func (f *shared) unshelve(t *transaction, round int, condition string, args ...any) (s shift) {
	var again arrivals
	var from finished
	var kept string
	var taken, added int64
	t.each(`WITH taken AS (DELETE FROM crawl_links WHERE `+condition+` RETURNING *),
		found AS (
			SELECT domain, url, url_key(url) AS key, min(turn) AS turn, min(depth) AS depth, max(redirects) AS redirects,
				max(vocabulary) AS vocabulary, sum(links) AS links, bool_or(amend) AS amend, count(*) AS copies
			FROM taken, string_to_table(urls, ' ') AS url GROUP BY domain, url),
		amended AS (
			UPDATE crawl_urls u SET turn = least(u.turn, f.turn), depth = least(u.depth, f.depth), rank = u.rank - f.links,
				redirects = greatest(u.redirects, f.redirects), vocabulary = greatest(u.vocabulary, f.vocabulary)
			FROM found f WHERE (u.domain, u.key) = (f.domain, f.key) AND (f.amend OR `+strconv.FormatBool(f.plan.bounded())+`)
				AND (f.amend AND u.status + 0 = 0 OR u.depth > f.depth) RETURNING u.*),
		added AS (
			INSERT INTO crawl_urls (domain, key, url, turn, depth, redirects, vocabulary, rank)
			SELECT domain, key, url, turn, depth, redirects, vocabulary, -links FROM found ON CONFLICT DO NOTHING RETURNING 1)
		SELECT 0, 0, '', '', '', (SELECT coalesce(sum(copies), 0)::bigint FROM found), (SELECT count(*) FROM added)
		UNION ALL SELECT depth, redirects, redirect, alternate, coalesce(urls, ''), 0, 0
			FROM amended a LEFT JOIN crawl_kept USING (key)
			WHERE status = 1 OR turn < 0 AND depth < (SELECT depth FROM crawl_urls was WHERE (was.domain, was.key) = (a.domain, a.key))`,
		args, []any{&from.Depth, &from.Redirects, &from.outcome.Redirect, &from.outcome.Alternate, &kept, &taken, &added}, func() {
			s.taken, s.added = s.taken+taken, s.added+added
			f.plan.arrivals(round, from.Task, splitLinks(kept), nil, again.add) // the transaction may run again
			if url := from.outcome.onward(); url != "" {
				again.add(url, redirectFrom(from.Task))
			}
		})
	s.shelved = again.shelf()
	t.shelve(s.shelved)
	return s
}

// announce counts a shift, and wakes the domains that it gives work, and some others. It needs the lock.
func (f *shared) announce(t *transaction, s shift, waking ...string) {
	t.shelved, t.queued = t.shelved+s.shelved.count-s.taken, t.queued+s.added
	for name, turn := range s.shelved.firstTurn {
		if turn <= f.plan.lastTurn(t.round) {
			waking = append(waking, name)
		}
	}
	if waking != nil {
		f.wake(t, "domain = ANY($4)", waking)
	}
}
