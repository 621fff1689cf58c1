package crawler

import (
	"cmp"
	"time"

	"github.com/triplify/triplify/crawler/fetch"
	"github.com/triplify/triplify/crawler/frontier"
)

// Strategy is [BreadthFirst], [LoadBalanced] or [DownloadOnly]. In each, a limit below one is none, and
// redirects are followed at once and count towards no limit.
type Strategy interface {
	plan(delay time.Duration) frontier.Plan
}

// BreadthFirst fetches the seeds in round 0, what they link to in round 1, and so on. What a limit
// cuts from a round waits for the next.
type BreadthFirst struct {
	// Depth is the last round. If it is negative, the crawl ends when no link is new.
	Depth int
	// TBoxRound adds a round for the properties and classes that are still to be fetched.
	TBoxRound bool
	// PerDomain limits the URLs of a pay-level domain in a round, and Domains limits a round to the
	// domains with the most URLs waiting.
	PerDomain, Domains int
	// MinDomains ends a round once fewer domains have work left; the seeds' round only if CutSeeds.
	MinDomains int
	CutSeeds   bool
	// Ranked puts first a domain's URLs that the most documents link to.
	Ranked bool
	// Overlap lets no domain wait for a slower one. The same URLs are fetched, but all in round 0, and
	// so not always the nearest first. It has no effect with any of the settings above but Depth.
	Overlap bool
}

func (s BreadthFirst) plan(delay time.Duration) frontier.Plan {
	if s.Depth < 0 {
		s.Depth = frontier.Unlimited
	}
	if s.Depth = min(s.Depth, frontier.Unlimited); s == (BreadthFirst{Depth: s.Depth, Overlap: true}) {
		return frontier.Plan{Depth: s.Depth, MaxDelay: 2 * delay, Delay: delay}
	}
	return frontier.Plan{
		Rounds: true, Depth: s.Depth, VocabularyRound: s.TBoxRound,
		PerDomain: s.PerDomain, Domains: s.Domains, MinDomains: s.MinDomains, CutSeeds: s.CutSeeds,
		Ranked: s.Ranked, Delay: delay,
	}
}

// LoadBalanced fetches as fast as the delay allows, the domains with the most URLs waiting first. It
// has no rounds, so no domain ever waits for another.
type LoadBalanced struct {
	MaxURLs int
	// MaxDelay is the time after which the largest queue is due again, although smaller ones have not
	// had their turn. The default is twice the delay.
	MaxDelay time.Duration
	// Ranked is as in [BreadthFirst].
	Ranked bool
}

func (s LoadBalanced) plan(delay time.Duration) frontier.Plan {
	return frontier.Plan{Depth: frontier.Unlimited, MaxURLs: s.MaxURLs, MaxDelay: cmp.Or(s.MaxDelay, 2*delay), Ranked: s.Ranked, Delay: delay}
}

// DownloadOnly fetches the seeds and reads nothing. Its documents have a body and no statements, as
// suits a [sink.Archive].
type DownloadOnly struct{}

func (DownloadOnly) plan(delay time.Duration) frontier.Plan { return frontier.Plan{Delay: delay} }

// Scope says how far from its seeds a crawl may go.
type Scope uint8

// The scopes.
const (
	Anywhere    Scope = iota
	SeedDomains       // pay-level domains: from data.example.org to www.example.org
	SeedHosts
)

func (s Scope) filter(seedOrigins []string) LinkFilter {
	if s == Anywhere {
		return All()
	}
	hosts := make([]string, len(seedOrigins))
	for i, origin := range seedOrigins {
		hosts[i] = fetch.Host(origin)
	}
	if s == SeedDomains {
		return Domains(hosts...)
	}
	return Hosts(hosts...)
}
