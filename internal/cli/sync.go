package cli

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/triplify/triplify/crawler/fetch"
	"github.com/triplify/triplify/crawler/sink"
	"github.com/triplify/triplify/mirror"
	"github.com/triplify/triplify/rdf"
)

type syncFlags struct {
	options        mirror.Options
	fetch          fetchFlags
	sparql         sparqlFlags
	out            outputFlags
	registry       registrySource
	list, base     string
	forget         []string
	follow, status bool
	quiet          quietFlag
}

func syncCommand() *cobra.Command {
	var f syncFlags
	cmd := &cobra.Command{
		Use:   "sync URL... --state STATE",
		Short: "Keep a copy of publishers current, by following their update logs",
		Long: `Sync copies each endpoint in bulk once, and from then on fetches only what its update log says has
changed. The copy is kept in the state, and written from there to a file or a SPARQL store.
If the publisher has "watch" in its configuration, the copy ends up equal to its dump.`,
		Example: `  triplify sync https://example.com/lod/ --state copy -o copy.nq.gz
  triplify sync --endpoints libraries.txt --state copy --sparql http://localhost:7878/update --follow
  triplify sync --registry https://registry.example.org/ --state copy -o all.nq.gz
  triplify sync --state copy --status`,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&f.options.State, "state", "", "keep the copy and its positions in `STATE`, a folder or a postgres:// URL")
	flags.StringVar(&f.list, "endpoints", "", "also copy the endpoints in `FILE`, one URL on each line with any of delay=, base=, user=, password= and token=")
	flags.StringVar(&f.base, "base", "", "`IRI` that the endpoint's names start with, if that is not its URL")
	flags.BoolVar(&f.follow, "follow", false, "keep going until interrupted")
	flags.DurationVar(&f.options.Interval, "interval", 0, "`TIME` between the polls of --follow (default: 3s for a journal, longer for costlier logs)")
	flags.DurationVar(&f.options.LookBack, "look-back", mirror.DefaultLookBack, "read a log of timestamps again from `TIME` before the position")
	flags.BoolVar(&f.options.Full, "full", false, "compare everything with the source, and repair the copy and the store")
	flags.BoolVar(&f.options.AllowMassDeletion, "allow-mass-deletion", false, "let a run delete more than half of a copy")
	flags.BoolVar(&f.status, "status", false, "show each endpoint's lag and last error, and fetch nothing")
	flags.StringArrayVar(&f.forget, "forget", nil, "drop the copy of the endpoint at `URL`, with its graphs")
	f.out.register(cmd, "nquads")
	flags.Lookup("output").Usage = "write the whole copy to `FILE`, whose name gives format and compression, or to standard output with -"
	f.sparql.register(cmd)
	f.registry.register(cmd)
	f.fetch.register(cmd)
	f.quiet.register(cmd)
	for _, name := range []string{"accept", "max-size"} { // a mirror chooses its syntaxes, and streams
		_ = flags.MarkHidden(name)
	}
	_ = cmd.MarkFlagRequired("state")
	for _, name := range []string{"follow", "full", "forget", "output", "sparql"} {
		cmd.MarkFlagsMutuallyExclusive("status", name)
	}
	return cmd
}

func (f *syncFlags) run(cmd *cobra.Command, urls []string) error {
	if f.status {
		return showSyncStatus(cmd, f.options.State)
	}
	endpoints, err := f.endpoints(urls)
	if err != nil {
		return err
	}
	report := newSyncReport(cmd, f)
	options, err := f.mirrorOptions(cmd, report)
	if err != nil {
		return err
	}
	defer roomyHeap()()
	ctx := cmd.Context()
	m, err := mirror.Open(ctx, options)
	if err != nil {
		return err
	}
	defer m.Close()
	for _, url := range f.forget {
		if err := m.Forget(ctx, url); err != nil {
			return err
		}
	}
	stop := f.quiet.progress(cmd, f.writes() && f.out.isStandard(), func() string { return counted(m.StatementsRead(), "statement") + " read" })
	defer stop()
	if f.follow {
		return f.keepFollowing(cmd, m, options, endpoints, report)
	}
	if endpoints, err = f.registry.add(ctx, options.Fetch, endpoints); err != nil {
		return err
	} else if len(endpoints) == 0 && f.registry.url != "" {
		say(cmd.ErrOrStderr(), "the registry lists no endpoint")
	}
	failure := m.Sync(ctx, endpoints...)
	if err := cmp.Or(ctx.Err(), f.write(cmd, m)); err != nil || failure == nil {
		return err
	}
	return report.failure()
}

func (f *syncFlags) endpoints(urls []string) (endpoints []mirror.Endpoint, err error) {
	if f.base != "" && len(urls) != 1 {
		return nil, usagef("--base goes with one URL; in --endpoints, write base=IRI")
	}
	for _, url := range urls {
		e := mirror.Endpoint{URL: url, Base: f.base}
		if _, err := e.Name(); err != nil {
			return nil, usageError{err}
		}
		endpoints = append(endpoints, e)
	}
	if f.list != "" {
		file, err := os.Open(f.list)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		listed, err := mirror.ReadEndpoints(file, f.list)
		if err != nil {
			return nil, err
		}
		endpoints = append(endpoints, listed...)
	}
	if f.registry.url != "" {
		return endpoints, f.registry.check()
	}
	if len(endpoints) == 0 && (len(f.forget) == 0 || f.follow) {
		return nil, usagef("name an endpoint to copy, by its base URL or with --endpoints or --registry")
	}
	return endpoints, nil
}

func (f *syncFlags) mirrorOptions(cmd *cobra.Command, report *syncReport) (o mirror.Options, err error) {
	o = f.options
	if _, err := f.out.syntax(); err != nil {
		return o, err
	}
	switch {
	case min(o.Interval, o.LookBack) < 0:
		return o, usagef("--interval and --look-back cannot be negative")
	case f.follow && f.writes() && f.out.isStandard():
		return o, usagef("--follow writes the whole copy again and again, so -o needs a file")
	}
	o.LookBack, o.Report, o.Notice = cmp.Or(o.LookBack, fetch.None), report.result, report.notice
	if f.sparql.url != "" {
		o.Store = func(refused func(rdf.Term, error)) (*sink.SPARQL, error) { return f.sparql.open(cmd, refused) }
	}
	o.Fetch, err = f.fetch.options()
	return o, err
}

// keepFollowing follows until it is interrupted.
func (f *syncFlags) keepFollowing(cmd *cobra.Command, m *mirror.Mirror, options mirror.Options, endpoints []mirror.Endpoint, report *syncReport) error {
	lists := make(chan []mirror.Endpoint, 1)
	lists <- endpoints
	writing, ctx := errgroup.WithContext(cmd.Context())
	writing.Go(func() error { return f.keepWriting(ctx, cmd, m, report) })
	go f.registry.follow(ctx, options, endpoints, lists)
	m.Follow(ctx, lists)
	return writing.Wait()
}
