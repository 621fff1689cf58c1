package frontier

import (
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/triplify/triplify/crawler/fetch"
)

// To look a link up among millions of URLs costs a page read, and to add it two pages written. So
// seeds and links are shelved, which only appends, and looked up in portions as their domain needs
// them. What a crawl's limits leave out is never looked up.
const (
	maxUnsaved = 100_000 // links that wait in memory
	shelfRow   = 256     // links in a row of the shelf
	maxPortion = 200_000
	fewLinks   = 20_000 // that can be looked up in a moment
)

func (f *local) Seed(_ context.Context, urls []string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	origins := map[string][]string{}
	for _, url := range urls {
		origin := fetch.Origin(url)
		origins[origin] = append(origins[origin], url)
	}
	sorted := slices.Sorted(maps.Keys(origins))
	for _, origin := range sorted {
		urls := origins[origin]
		if f.round < 0 {
			f.shelve(f.domain(f.names.of(origin)), 0, urls)
			continue
		}
		for _, url := range urls { // which may be known, and are to be fetched in this round
			f.add(url, arrival{amend: true})
		}
	}
	if len(origins) > 0 {
		f.store.addOrigins(sorted)
	}
	return f.store.err
}

func (f *local) SeedOrigins(context.Context) (origins []string, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	err = f.store.origins(func(origin string) error {
		origins = append(origins, origin)
		return nil
	})
	return origins, err
}

func (f *local) Exclude(_ context.Context, urls []string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, url := range urls {
		f.add(url, arrival{status: statusDone})
	}
	f.saveAll()
	return f.store.err
}

func (f *local) Requeue(context.Context) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.unshelveAll() // or each refresh would add the same links once more
	f.store.pruneKept()
	f.store.requeue(statusDone, f.gained)
	f.done = 0
	return f.store.err
}

func (f *local) Queued(_ context.Context, visit func(url string) error) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.unshelveAll()
	return f.store.queued(visit)
}

func (f *local) Seen(_ context.Context, visit func(url string) error) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.saveAll()
	return f.store.seen(visit)
}

func (f *local) Redirect(_ context.Context, url string) (string, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if d := f.domains[f.names.of(url)]; d != nil {
		if target, found := redirectAmong(d.finished, url); found {
			return target, nil
		}
	}
	target := f.store.redirect(url)
	return target, f.store.err
}

func (f *local) Add(_ context.Context, from Task, links []Link) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.plan.keepsLinks(from) && (f.durable || !f.plan.Rounds) {
		f.store.keep(from.URL, links)
	}
	f.addLinks(from, links)
	return f.store.err
}

func (f *local) addLinks(from Task, links []Link) {
	if f.durable || from.Depth < f.plan.lastRound() {
		f.plan.arrivals(f.round, from, links, f.recent, f.add)
	}
}

// relink queues again the links of some URLs to which a shorter way has been found, and reports
// whether there were any such.
func (f *local) relink() bool {
	tasks := f.store.nearer()
	for _, t := range tasks {
		f.store.kept(t.URL, func(links []Link) { f.addLinks(t.Task, links) })
		if url := t.outcome.onward(); url != "" {
			f.add(url, redirectFrom(t.Task))
		}
	}
	return len(tasks) > 0
}

func (f *local) add(url string, a arrival) {
	url = strings.Clone(url) // it may be part of a larger string
	d := f.domain(f.names.of(url))
	d.added = append(d.added, pending{url, a})
	f.touch(d)
	f.schedule.resized(d)
	if a.turn <= f.plan.lastTurn(f.round) {
		f.wake(d)
	}
	if f.unsaved++; f.unsaved >= maxUnsaved {
		f.saveAll()
	}
}

func (f *local) domain(name string) *domain {
	d := f.domains[name]
	if d == nil {
		d = &domain{name: strings.Clone(name)}
		f.domains[d.name] = d
	}
	return d
}

// gained notes that the store has queued more of a domain's URLs.
func (f *local) gained(name string, n int64) {
	d := f.domain(name)
	d.queued += n
	f.queued += n
	f.touch(d)
}

func (f *local) touch(d *domain) {
	if !d.dirty {
		d.dirty, f.dirty = true, append(f.dirty, d)
	}
}

func (f *local) saveAll() {
	for _, d := range f.dirty { // in order: a domain that was forgotten may be here again, later
		f.save(d, noTurn)
		// A plan that needs them all looks them up once there are enough to share the pages.
		if f.plan.exact() && d.shelved >= min(max(d.queued/4, 4000), maxPortion) {
			f.emptyShelf(d)
		}
		f.store.saveDomain(d)
		if d.dirty = false; d.size() == 0 && !d.active && f.domains[d.name] == d {
			delete(f.domains, d.name)
		}
	}
	f.dirty = nil
}

func (f *local) unshelveAll() {
	f.saveAll()
	for _, d := range f.domains {
		f.emptyShelf(d)
	}
	f.saveAll()
}

func (f *local) emptyShelf(d *domain) {
	for more := d.shelved > 0; more; more = f.unshelve(d, math.MaxInt32) {
		d.portion = maxPortion
	}
}

func (f *local) unshelveUntilQueued() {
	for _, d := range f.domains {
		for more := true; more && f.queued == 0; {
			more = f.unshelve(d, math.MaxInt32)
		}
	}
}

func (f *local) shelve(d *domain, depth int, urls []string) {
	f.store.shelve(d.name, depth, urls)
	f.shelved, d.shelved = f.shelved+int64(len(urls)), d.shelved+int64(len(urls))
	f.touch(d)
}

// unshelve looks up a portion of a domain's links up to a turn, and reports whether it had any. The
// portions grow, so that few are looked up in vain and yet many share a page.
func (f *local) unshelve(d *domain, lastTurn int) bool {
	if d.shelved == 0 || lastTurn < 0 {
		return false
	}
	portion := min(max(2*d.portion, shelfRow), maxPortion)
	depth, urls := f.store.unshelve(d.name, lastTurn, portion)
	if len(urls) == 0 {
		return false
	}
	if len(urls) >= portion {
		d.portion = portion
	}
	f.shelved, d.shelved = f.shelved-int64(len(urls)), d.shelved-int64(len(urls))
	f.insertLinks(d, depth, urls)
	f.touch(d)
	f.schedule.resized(d)
	return true
}

// save brings a domain's URLs in the store up to date. It shelves the plain links beyond a turn.
func (f *local) save(d *domain, lastTurn int) {
	f.store.finish(d.finished, f.plan)
	f.unsaved -= len(d.added)
	links := map[int][]string{} // by depth
	others := slices.DeleteFunc(d.added, func(p pending) bool {
		plain := p.arrival == plainLink(p.depth)
		if plain {
			links[p.depth] = append(links[p.depth], p.url)
		}
		return plain
	})
	d.added, d.finished = nil, nil
	for a, urls := range byArrival(others) {
		f.insert(d, a, urls)
	}
	for depth, urls := range links {
		if depth <= lastTurn {
			f.insertLinks(d, depth, urls)
		} else {
			f.shelve(d, depth, urls)
		}
	}
	f.schedule.resized(d)
}

func (f *local) insertLinks(d *domain, depth int, urls []string) {
	slices.Sort(urls)
	f.insert(d, plainLink(depth), slices.Compact(urls))
}

func (f *local) insert(d *domain, a arrival, urls []string) {
	if n := f.store.add(d.name, a, urls, f.plan); a.status == statusQueued {
		d.queued += n
		f.queued += n
	}
}
