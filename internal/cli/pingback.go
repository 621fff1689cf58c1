package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/triplify/triplify/mapping"
	"github.com/triplify/triplify/pingback"
	"github.com/triplify/triplify/publish"
)

// newHandler returns the handler of a site, which takes pingbacks if its configuration says so.
func (p *publisher) newHandler(ctx context.Context, s *site, opts publish.Options) (*publish.Handler, error) {
	settings := s.mapping.Settings()
	if advice := pingbackAdvice(settings); advice != "" {
		p.logger.Warn(advice)
	}
	if !settings.Pingback.Enabled || settings.State == "" {
		return publish.New(s.mapping, opts)
	}
	store, err := pingback.OpenStore(ctx, settings.State)
	if err != nil {
		return nil, err
	}
	s.closers = append(s.closers, func() { _ = store.Close() }) // every commit is on disk
	return pingback.NewReceiver(s.mapping, store, pingback.Options{
		Fetch: p.strangers.fetch, ClientHeader: p.strangers.clientHeader, ReadOnly: !settings.Pingback.Write, Logger: p.logger,
	}).Publish(opts)
}

// pingbackAdvice says why pingback is off although it was asked for, if it is. That is no error, since
// Triplify's configurations have the key pingback and no state.
func pingbackAdvice(settings mapping.Settings) string {
	if !settings.Pingback.Enabled || settings.State != "" {
		return ""
	}
	return `pingback stays off until it has a place for the links: add a key such as "state: ./state"`
}

func pingbackCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "pingback", Short: "Show or remove the pingbacks that a publisher has received", Args: cobra.NoArgs}
	cmd.Example = "  triplify pingback list\n  triplify pingback remove spam.example"
	cmd.RunE = func(*cobra.Command, []string) error { return usagef("name a command: list or remove") }
	add := func(use, short string, args cobra.PositionalArgs, run func(context.Context, *pingback.Store, []string) ([]pingback.Link, error)) {
		var config configFlags
		sub := &cobra.Command{Use: use, Short: short, Args: args, RunE: func(cmd *cobra.Command, args []string) error {
			store, err := openPingbacks(cmd.Context(), &config)
			if err != nil {
				return err
			}
			defer store.Close()
			links, err := run(cmd.Context(), store, args)
			if err != nil {
				return err
			}
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			say(table, "RECEIVED\tTARGET\tSOURCE\tPREDICATE")
			for _, l := range links {
				say(table, "%s\t%s\t%s\t%s", l.Received.Format(time.RFC3339), l.Target, l.Source, printable(l.Predicate))
			}
			return table.Flush()
		}}
		sub.Example = "  triplify pingback " + strings.Replace(use, "HOST|URL", "spam.example", 1) + " -c blog.yaml"
		config.register(sub)
		cmd.AddCommand(sub)
	}
	add("list", "Show the links, oldest first", cobra.NoArgs, func(ctx context.Context, store *pingback.Store, _ []string) ([]pingback.Link, error) {
		return store.Links(ctx)
	})
	add("remove HOST|URL", "Remove the links from a host with its subdomains, or from a URL with all below it", cobra.ExactArgs(1),
		func(ctx context.Context, store *pingback.Store, args []string) ([]pingback.Link, error) {
			removed, err := store.Remove(ctx, args[0])
			if err == nil && len(removed) == 0 {
				err = fmt.Errorf("there is no pingback from %s", args[0])
			}
			return removed, err
		})
	return cmd
}

func openPingbacks(ctx context.Context, config *configFlags) (*pingback.Store, error) {
	m, err := config.load(mapping.Options{})
	if err != nil {
		return nil, err
	}
	defer m.Close()
	state := m.Settings().State
	if state == "" {
		return nil, errors.New(`the configuration has no key "state", and so no pingbacks`)
	}
	if err := checkStateExists(state); err != nil {
		return nil, err
	}
	return pingback.OpenStore(ctx, state)
}
