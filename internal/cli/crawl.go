package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/triplify/triplify/crawler"
	"github.com/triplify/triplify/crawler/fetch"
	"github.com/triplify/triplify/internal/database/state"
)

type crawlFlags struct {
	seeds, exclude []string
	state          string
	refresh        bool
	workers        int

	strategy strategyFlags
	links    linkFlags
	content  contentFlags
	fetch    fetchFlags
	outputs  crawlOutputFlags
	shared   sharedFlags
	quiet    quietFlag
}

func crawlCommand() *cobra.Command {
	var f crawlFlags
	cmd := &cobra.Command{
		Use:   "crawl [URL...]",
		Short: "Collect the Linked Data around some URLs",
		Long: `Crawl fetches the seed URLs, follows the links in their statements, and writes each document as a
named graph to a file or a SPARQL store. It obeys robots.txt, and asks each pay-level domain for one
thing at a time. With --state, the same command goes on after an interrupt or a crash. If the
state is a postgres:// URL, all processes that run the command work on one crawl.`,
		Example: `  triplify crawl https://example.org/me.ttl --depth 2 -o people.nq.gz
  triplify crawl http://127.0.0.1:8080/ --same-host --delay 0 -o site.nq
  triplify crawl --seeds seeds.txt --max-uris 1000000 --state crawl --sparql http://localhost:8890/sparql`,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&f.seeds, "seeds", nil, "read seeds from `FILE`, one URL on each line; - is standard input")
	flags.StringArrayVar(&f.exclude, "exclude", nil, "count the URLs listed in `FILE` as fetched already")
	flags.StringVar(&f.state, "state", "", "keep the crawl in `STATE`: a folder, so that it can go on later, or a postgres:// URL, to share it too")
	f.shared.register(cmd)
	flags.BoolVar(&f.refresh, "refresh", false, "ask again for all that --state has fetched, and write what has changed")
	f.strategy.register(cmd)
	f.links.register(cmd)
	f.outputs.register(cmd)
	f.content.register(cmd)
	flags.IntVar(&f.workers, "workers", crawler.DefaultWorkers, "ask `N` domains at once")
	f.fetch.register(cmd)
	f.quiet.register(cmd)
	cmd.MarkFlagsMutuallyExclusive("depth", "max-uris", "download")
	return cmd
}

func (f *crawlFlags) check(seeds []string) error {
	for i, seed := range seeds {
		if _, err := fetch.Normalize(seed); err != nil {
			return usagef("seed %d is %w; write it as https://example.org/, or name a file of seeds with --seeds", i+1, err)
		}
	}
	switch {
	case len(seeds)+len(f.seeds) == 0 && f.state == "":
		return usagef("give the URLs to start from, or a file of them with --seeds")
	case f.refresh && f.state == "":
		return usagef("--refresh needs the --state of an earlier crawl")
	case f.workers < 1 || f.workers > maxWorkers:
		return usagef("--workers must be from 1 to %d", maxWorkers)
	}
	return nil
}

const maxWorkers = 10_000

func (f *crawlFlags) run(cmd *cobra.Command, seeds []string) error {
	if err := f.shared.check(cmd, f.state); err != nil {
		return err
	} else if f.shared.status {
		return showCrawlStatus(cmd, f.state)
	}
	options := crawler.Options{State: f.state, Refresh: f.refresh, Workers: f.workers}
	var fetchErr error
	options.Fetch, fetchErr = f.fetch.options()
	download := f.outputs.download != ""
	err := cmp.Or(f.check(seeds), fetchErr, f.links.apply(&options),
		f.strategy.apply(cmd, &options, download, f.links.bounded()), f.content.apply(cmd, &options, download))
	defer f.content.close()
	if err != nil {
		return err
	}
	if f.state != "" && !strings.Contains(f.state, "://") { // the outputs may be in it
		if err := os.MkdirAll(f.state, 0o700); err != nil {
			return err
		}
	}
	if err := f.outputs.check(f.seeds); err != nil {
		return err
	}
	stage := f.state
	if state.IsServer(f.state) {
		w, err := f.shared.join(cmd, &f.outputs)
		if err != nil {
			return err
		}
		defer w.close()
		options.Sharing, stage = w.sharing, w.folder
	}
	outputs, err := f.outputs.open(cmd, &options, stage)
	if err != nil {
		return err
	}
	defer outputs.discard()

	c, err := crawler.Open(cmd.Context(), options)
	if err != nil {
		return err
	}
	defer c.Close()
	if err := f.seed(cmd, c, seeds); err != nil {
		return err
	}
	outputs.crawler = c
	return f.crawl(cmd, c, outputs)
}

func (f *crawlFlags) seed(cmd *cobra.Command, c *crawler.Crawler, seeds []string) error {
	read := func(names []string, take func(context.Context, crawler.URLs) error) error {
		for _, name := range names {
			in, err := openInput(cmd, name)
			if err != nil {
				return err
			}
			if err := errors.Join(take(cmd.Context(), crawler.ReadURLs(in.body, in.name)), in.body.Close()); err != nil {
				return err
			}
		}
		return nil
	}
	if err := read(f.exclude, c.Exclude); err != nil {
		return err
	}
	if err := c.Seed(cmd.Context(), crawler.List(seeds...)); err != nil {
		return err
	}
	return read(f.seeds, c.Seed)
}

func (f *crawlFlags) crawl(cmd *cobra.Command, c *crawler.Crawler, outputs *crawlOutputs) error {
	if os.Getenv("GOGC") == "" { // most of the heap is buffers, which cost little to collect around
		defer debug.SetGCPercent(debug.SetGCPercent(60))
	}
	report := crawlReport{w: f.quiet.summary(cmd), resumable: f.state != "", began: time.Now()}
	toStdout := f.outputs.output.isStandard() && f.outputs.sparql.url == "" && f.outputs.download == ""
	stop := f.quiet.progress(cmd, toStdout, func() string { return crawlProgress(c.Stats()) })
	err := c.Run(cmd.Context())
	stop()
	stats := c.Stats()
	switch {
	case errors.Is(err, crawler.ErrNoSeeds):
		return err
	case err == nil && !stats.Answered && len(stats.Failed) > 0 && stats.Done == 0:
		err = errors.New("no server answered, so nothing was written")
	case err == nil, errors.Is(err, context.Canceled):
		err = cmp.Or(outputs.close(cmd.Context()), err)
	}
	report.summarise(stats, err)
	if outputs.data != nil && outputs.data.Unwritable() > 0 { // a loss, which --quiet does not hide
		say(cmd.ErrOrStderr(), "left out %s that the format cannot express; N-Quads can", counted(outputs.data.Unwritable(), "statement"))
	}
	if refused := outputs.refused.Load(); err == nil && refused > 0 {
		return fmt.Errorf("the store refused %s", counted(refused, "document"))
	}
	return err
}
