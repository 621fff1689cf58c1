package cli

import (
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/triplify/triplify/crawler"
)

// strategyFlags say in what order a crawl fetches, and when it ends.
type strategyFlags struct {
	breadthFirst crawler.BreadthFirst
	maxURIs      int
	maxDelay     time.Duration
	maxDocuments int64
}

func (f *strategyFlags) register(cmd *cobra.Command) {
	flags, b := cmd.Flags(), &f.breadthFirst
	flags.IntVar(&b.Depth, "depth", 0, "crawl breadth-first, to `N` links from a seed; -1 is no limit (default: 1, or no limit within hosts, domains or prefixes)")
	flags.IntVar(&b.PerDomain, "per-domain", 0, "fetch at most `N` URLs of a domain in a round")
	flags.IntVar(&b.Domains, "max-domains", 0, "fetch from the `N` domains with the most URLs waiting in a round")
	flags.IntVar(&b.MinDomains, "min-domains", 0, "end a round when fewer than `N` domains have work left")
	flags.BoolVar(&b.CutSeeds, "min-domains-seeds", false, "apply --min-domains to the seeds' round too")
	flags.BoolVar(&b.TBoxRound, "tbox-round", false, "add a last round for properties and classes")
	flags.IntVar(&f.maxURIs, "max-uris", 0, "crawl without rounds, as fast as the delay allows, for `N` URLs; -1 is no limit")
	flags.DurationVar(&f.maxDelay, "max-delay", 0, "with --max-uris, go back to the largest queue after this `TIME` (default: twice the delay)")
	flags.BoolVar(&b.Ranked, "ranked", false, "fetch first the URLs that the most documents link to")
	flags.Int64Var(&f.maxDocuments, "max-documents", 0, "stop after `N` documents that hold statements")
}

// roundFlags make sense only in a breadth-first crawl.
var roundFlags = []string{"per-domain", "max-domains", "min-domains", "min-domains-seeds", "tbox-round", "split"}

// roundOutputs need each round to end before the next begins.
var roundOutputs = []string{"split", "link-log", "frontier-log"}

// apply sets the strategy. A crawl that is bounded to some sites goes to their end by default.
func (f *strategyFlags) apply(cmd *cobra.Command, o *crawler.Options, download, bounded bool) error {
	given, roundFlag := cmd.Flags().Changed, ""
	for _, name := range roundFlags {
		if given(name) {
			roundFlag = name
		}
	}
	o.MaxDocuments = f.maxDocuments
	balanced := crawler.LoadBalanced{MaxURLs: f.maxURIs, MaxDelay: f.maxDelay, Ranked: f.breadthFirst.Ranked}
	switch {
	case roundFlag != "" && (download || given("max-uris")):
		return usagef("--%s needs a crawl in rounds, which --max-uris and --download are not", roundFlag)
	case given("max-delay") && !given("max-uris"):
		return usagef("--max-delay needs --max-uris")
	case given("max-uris") && f.maxURIs == 0:
		return usagef("--max-uris 0 would fetch nothing; -1 is no limit")
	case download:
		o.Strategy = crawler.DownloadOnly{}
	case given("max-uris"), bounded && !given("depth") && roundFlag == "":
		o.Strategy = balanced
	default:
		if !given("depth") && bounded {
			f.breadthFirst.Depth = -1
		} else if !given("depth") {
			f.breadthFirst.Depth = 1
		}
		f.breadthFirst.Overlap = !given("max-documents") && !slices.ContainsFunc(roundOutputs, given)
		o.Strategy = f.breadthFirst
	}
	return nil
}
