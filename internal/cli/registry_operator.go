package cli

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/triplify/triplify/registry"
)

// registryOperatorCommands work on the entries at the location that state will name.
func registryOperatorCommands(state *string) []*cobra.Command {
	command := func(use, short string, args cobra.PositionalArgs, run func(*cobra.Command, *registry.Store, []string) error) *cobra.Command {
		example := "  triplify registry " + strings.NewReplacer("HOST|URL", "spam.example", "URL", "https://example.com/lod/").Replace(use) + " --state state"
		return &cobra.Command{Use: use + " --state STATE", Short: short, Example: example, Args: args, RunE: func(cmd *cobra.Command, args []string) error {
			if err := checkStateExists(*state); err != nil {
				return err
			}
			store, err := registry.OpenStore(cmd.Context(), *state)
			if err != nil {
				return err
			}
			defer store.Close()
			return run(cmd, store, args)
		}}
	}
	return []*cobra.Command{
		command("list", "Show the entries and the blocks", cobra.NoArgs, listEntries),
		command("remove URL", "Remove an entry, which anyone may register again", cobra.ExactArgs(1),
			func(cmd *cobra.Command, store *registry.Store, args []string) error {
				return store.Remove(cmd.Context(), args[0])
			}),
		command("block HOST|URL", "Remove and keep out a host with its subdomains, or a URL with all below it", cobra.ExactArgs(1),
			func(cmd *cobra.Command, store *registry.Store, args []string) error {
				removed, err := store.Block(cmd.Context(), args[0])
				for _, url := range removed {
					say(cmd.ErrOrStderr(), "removed %s", url)
				}
				return err
			}),
		command("unblock HOST|URL", "Lift a block", cobra.ExactArgs(1),
			func(cmd *cobra.Command, store *registry.Store, args []string) error {
				return store.Unblock(cmd.Context(), args[0])
			}),
	}
}

// checkStateExists keeps a command that only looks at a state from making a mistyped one.
func checkStateExists(state string) error {
	if _, err := os.Stat(state); err != nil && !strings.Contains(state, "://") {
		return fmt.Errorf("there is no state at %s", state)
	}
	return nil
}

func listEntries(cmd *cobra.Command, store *registry.Store, _ []string) error {
	entries, err := store.Entries(cmd.Context())
	if err != nil {
		return err
	}
	blocks, err := store.Blocks(cmd.Context())
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	say(table, "ENDPOINT\tLAST UPDATE\tSTATE\tTITLE")
	for _, e := range entries {
		updated := "-"
		if !e.Updated.IsZero() {
			updated = e.Updated.Format(time.RFC3339)
		}
		say(table, "%s\t%s\t%s\t%s", e.URL, updated, cmp.Or(printable(e.Failure), "reachable"), printable(e.Title))
	}
	for _, scope := range blocks {
		say(table, "%s\t-\tblocked\t-", scope)
	}
	return table.Flush()
}
