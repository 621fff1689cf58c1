package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/triplify/triplify/crawler"
	"github.com/triplify/triplify/crawler/fetch"
	"github.com/triplify/triplify/rdf"
)

// linkFlags say which links a crawl follows.
type linkFlags struct {
	follow                               string
	sameHost, sameDomain                 bool
	hosts, domains, prefixes, predicates []string
}

func (f *linkFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.sameHost, "same-host", false, "stay on the seeds' hosts")
	flags.BoolVar(&f.sameDomain, "same-domain", false, "stay on the seeds' pay-level domains")
	flags.StringSliceVar(&f.hosts, "host", nil, "stay on this `HOST`; may be repeated")
	flags.StringSliceVar(&f.domains, "domain", nil, "stay on this pay-level `DOMAIN`; may be repeated")
	flags.StringArrayVar(&f.prefixes, "prefix", nil, "follow only links that start with `URL`; may be repeated")
	flags.StringArrayVar(&f.predicates, "predicate", nil, "follow only the objects of this `IRI`; may be repeated")
	flags.StringVar(&f.follow, "links", "both", "`KIND` of links to follow: abox (things), tbox (properties and classes), both or none")
	cmd.MarkFlagsMutuallyExclusive("same-host", "same-domain")
}

// bounded reports whether the crawl is kept to sites that the user has named.
func (f *linkFlags) bounded() bool {
	return f.sameHost || f.sameDomain || len(f.hosts)+len(f.domains)+len(f.prefixes) > 0
}

func (f *linkFlags) check() error {
	for _, host := range slices.Concat(f.hosts, f.domains) {
		_, name, isURL := strings.Cut(host, "://")
		if !isURL {
			name = host
		}
		if _, err := fetch.Normalize("http://" + name); err != nil {
			return usagef("%q is not a host, such as example.org", host)
		}
	}
	for _, prefix := range f.prefixes {
		if _, err := fetch.Normalize(prefix); err != nil {
			return usagef("--prefix %q is %w", prefix, err)
		}
	}
	for _, predicate := range f.predicates {
		if !rdf.IsAbsolute(predicate) || !strings.Contains(predicate, "/") && strings.Count(predicate, ":") == 1 {
			return usagef("--predicate %q is not a whole IRI, such as http://xmlns.com/foaf/0.1/knows", predicate)
		}
	}
	return nil
}

func (f *linkFlags) apply(o *crawler.Options) error {
	var filters []crawler.LinkFilter
	switch strings.ToLower(f.follow) {
	case "both":
	case "abox":
		filters = append(filters, crawler.Kinds(crawler.ABox, crawler.Alternate))
	case "tbox":
		filters = append(filters, crawler.Kinds(crawler.TBox, crawler.Alternate))
	case "none":
		filters = append(filters, crawler.Kinds())
	default:
		return usagef("--links %q is not abox, tbox, both or none", f.follow)
	}
	add := func(filter func(...string) crawler.LinkFilter, values []string) {
		if len(values) > 0 {
			filters = append(filters, filter(values...))
		}
	}
	add(crawler.Predicates, f.predicates)
	add(crawler.Prefixes, f.prefixes)
	add(crawler.Hosts, f.hosts)
	add(crawler.Domains, f.domains)
	o.LinkFilter = crawler.All(filters...)
	if f.sameHost {
		o.Stay = crawler.SeedHosts
	} else if f.sameDomain {
		o.Stay = crawler.SeedDomains
	}
	return f.check()
}
