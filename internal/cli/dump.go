package cli

import (
	"github.com/spf13/cobra"

	"github.com/triplify/triplify/mapping"
	"github.com/triplify/triplify/publish"
	"github.com/triplify/triplify/rdf"
)

func dumpCommand() *cobra.Command {
	var config configFlags
	var out outputFlags
	var quiet quietFlag
	cmd := &cobra.Command{
		Use:   "dump",
		Short: "Write every resource of a database as RDF",
		Long: `Dump writes every resource that a configuration describes, from one consistent snapshot of the
database. A file appears whole or not at all. In N-Quads and TriG each resource is a named graph.`,
		Example: `  triplify dump -o blog.nt.gz
  triplify dump -c blog.yaml --base https://example.com/lod/ --format turtle`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return dump(cmd, &config, &out, quiet) },
	}
	config.register(cmd)
	out.register(cmd, "ntriples")
	quiet.register(cmd)
	return cmd
}

func dump(cmd *cobra.Command, config *configFlags, out *outputFlags, quiet quietFlag) error {
	s, err := out.syntax()
	if err != nil {
		return err
	}
	defer roomyHeap()()
	var skipped skips
	m, err := config.load(mapping.Options{Skipped: skipped.add})
	if err != nil {
		return err
	}
	defer m.Close()
	if err := m.Ready(cmd.Context()); err != nil {
		return err
	}
	defer skipped.summarise(cmd.ErrOrStderr())
	return out.write(cmd, rdf.WriteOptions{Prefixes: m.Prefixes()}, func(w rdf.Writer) error {
		emit, err := publish.Emitter(cmd.Context(), m, s, w)
		if err != nil {
			return err
		}
		emit, stop := quiet.countStatements(cmd, out.isStandard(), emit)
		defer stop()
		return m.Dump(cmd.Context(), emit)
	})
}
