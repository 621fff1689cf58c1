package cli

import "github.com/spf13/cobra"

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "triplify",
		Short: "Publish a database as Linked Data, and crawl the Web of Data",
		Example: `  triplify demo
  triplify init --database sqlite:shop.db && triplify serve
  triplify sync https://example.com/lod/ --state copy -o copy.nq`,
		Version: version(),
	}
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	group("Publish a database:", demoCommand(), initCommand(), checkCommand(), serveCommand(), dumpCommand(), pingbackCommand())
	group("Collect Linked Data:", convertCommand(), crawlCommand(), syncCommand(), registryCommand())
	return root
}
