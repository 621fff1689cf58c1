package frontier

import (
	"slices"
	"strings"

	"github.com/triplify/triplify/crawler/fetch"
)

// arrival is how some URLs came to be added.
type arrival struct {
	status, turn, depth, redirects int
	vocabulary, links              int
	// amend says that this matters to a URL that is queued already.
	amend bool
}

// plainLink is the arrival of a link that says nothing of a URL but its depth.
func plainLink(depth int) arrival { return arrival{turn: depth, depth: depth} }

func redirectFrom(task Task) arrival {
	return arrival{turn: exemptTurn, depth: task.Depth, redirects: task.Redirects + 1, amend: true}
}

// arrivals calls add for those links of a task's document that may be news in a round.
func (p Plan) arrivals(round int, from Task, links []Link, recent *recent, add func(url string, a arrival)) {
	depth := from.Depth + 1
	late := p.Rounds && depth <= round // the document was postponed in an earlier round
	nearness := 0                      // which makes no link news where there is no limit
	if p.bounded() {
		nearness = depth
	}
	for _, link := range links {
		link.Vocabulary = link.Vocabulary && p.VocabularyRound
		if !late && !p.Ranked && !recent.add(link, nearness) {
			continue
		}
		a := plainLink(depth)
		a.amend = late || p.Ranked || link.Vocabulary
		if link.Vocabulary {
			a.vocabulary = 1
		}
		if p.Ranked {
			if a.links = 1; !p.Rounds && depth <= p.Depth {
				a.turn = 0
			}
		}
		add(link.URL, a)
	}
}

// joinLinks and splitLinks convert the links that are kept of a document.
func joinLinks(links []Link) string {
	urls := make([]string, len(links))
	for i, link := range links {
		urls[i] = link.URL
	}
	return strings.Join(urls, " ")
}

func splitLinks(urls string) (links []Link) {
	for url := range strings.FieldsSeq(urls) {
		links = append(links, Link{URL: url})
	}
	return links
}

type pending struct {
	url string
	arrival
}

// byArrival groups URLs, each once and in order, so that a statement can add many.
func byArrival(added []pending) map[arrival][]string {
	slices.SortFunc(added, func(a, b pending) int { return strings.Compare(a.url, b.url) })
	groups := map[arrival][]string{}
	for i := 0; i < len(added); {
		p := added[i]
		for i++; i < len(added) && added[i].url == p.url; i++ {
			again := added[i]
			p.turn, p.depth, p.redirects = min(p.turn, again.turn), min(p.depth, again.depth), max(p.redirects, again.redirects)
			p.vocabulary, p.links, p.amend = max(p.vocabulary, again.vocabulary), p.links+again.links, p.amend || again.amend
		}
		groups[p.arrival] = append(groups[p.arrival], p.url)
	}
	return groups
}

// domainNames remembers the domains of some origins, since the list of public suffixes is slow to search.
type domainNames map[string]string

func (names domainNames) of(url string) string {
	origin := fetch.Origin(url)
	name, known := names[origin]
	if !known {
		const most = 10_000
		if len(names) == most {
			clear(names)
		}
		origin = strings.Clone(origin)
		name = fetch.Domain(origin)
		names[origin] = name
	}
	return name
}
