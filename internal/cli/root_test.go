package cli

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func withDescendants(cmd *cobra.Command) []*cobra.Command {
	all := []*cobra.Command{cmd}
	for _, child := range cmd.Commands() {
		all = append(all, withDescendants(child)...)
	}
	return all
}

func TestEachCommandHasAnExampleOfItself(t *testing.T) {
	for _, cmd := range withDescendants(rootCommand()) {
		if !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("%s has the example %q", cmd.CommandPath(), cmd.Example)
		}
	}
}

func TestAFlagHasOneFormInEveryCommand(t *testing.T) {
	forms := map[string]string{}
	for _, cmd := range withDescendants(rootCommand()) {
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			value, _ := pflag.UnquoteUsage(flag)
			form := "-" + flag.Shorthand + " " + value
			if other, seen := forms[flag.Name]; seen && other != form || value != strings.ToUpper(value) {
				t.Errorf("%s --%s has the form %q, and elsewhere %q", cmd.CommandPath(), flag.Name, form, other)
			}
			forms[flag.Name] = form
		})
	}
}
