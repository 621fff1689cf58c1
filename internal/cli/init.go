package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/triplify/triplify/internal/generate"
	"github.com/triplify/triplify/internal/output"
	"github.com/triplify/triplify/mapping"
)

const defaultConfig = "triplify.yaml"

func initCommand() *cobra.Command {
	var opts generate.Options
	var file string
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write a first configuration from a database's schema",
		Long: `Init reads the schema of a database and writes a commented configuration that works as it is.
Keys become ids, foreign keys become links, and modified times become the update log. Tables and
columns that look secret or personal are left out, each with a comment.

It only reads the database, writes no password into the file, and overwrites nothing.`,
		Example: `  triplify init --database sqlite:museum.db
  triplify init --database postgres://reader@localhost/museum --base https://example.com/lod/`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return initialise(cmd, opts, file) },
	}
	cmd.Flags().StringVar(&opts.Database, "database", "", "read the database at `URL`: postgres://…, mysql://… or sqlite:FILE (default $"+generate.Variable+")")
	cmd.Flags().StringVar(&opts.Base, "base", "", "start every IRI with `IRI`")
	cmd.Flags().StringVarP(&file, "output", "o", defaultConfig, "write to `FILE`, or to standard output for -")
	return cmd
}

func initialise(cmd *cobra.Command, opts generate.Options, file string) (err error) {
	if opts.Database = cmp.Or(opts.Database, os.Getenv(generate.Variable)); opts.Database == "" {
		return usagef("name the database with --database, as in sqlite:data.db or postgres://user@host/name")
	}
	if opts.Base != "" {
		if opts.Base, err = mapping.CheckBase(opts.Base); err != nil {
			return usagef("--base: %w", err)
		}
	}
	toFile := !output.IsStandard(file)
	if toFile {
		if _, err := os.Lstat(file); err == nil {
			return errExists(file)
		}
		opts.Folder = filepath.Dir(file)
	}
	config, err := generate.Read(cmd.Context(), opts)
	if err != nil {
		return err
	}
	if !toFile {
		_, err := io.WriteString(cmd.OutOrStdout(), config.Text)
		return err
	}
	if err := writeNew(file, config.Text); err != nil {
		return err
	}
	explainConfig(cmd.ErrOrStderr(), config, file, os.Getenv(generate.Variable) == opts.Database)
	return nil
}

func errExists(file string) error {
	return fmt.Errorf("%s exists, and init overwrites nothing (name another file with -o)", file)
}

// writeNew writes a file that must not exist, and leaves none if that fails.
func writeNew(name, text string) error {
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return errExists(name)
	} else if err != nil {
		return err
	}
	_, err = f.WriteString(text)
	if err = errors.Join(err, f.Close()); err != nil {
		_ = os.Remove(name)
	}
	return err
}

func explainConfig(w io.Writer, config *generate.Config, file string, variableSet bool) {
	say(w, "Wrote %s with %s.", file, counted(config.Classes, "class"))
	if len(config.Private) > 0 {
		say(w, "Left out as private: %s.", firstFew(config.Private))
	}
	if len(config.Filtered) > 0 {
		say(w, "Left out as drafts, private or deleted: some rows of %s.", firstFew(config.Filtered))
	}
	if len(config.Others) > 0 {
		say(w, "Left out for reasons that the file gives: %s.", firstFew(config.Others))
	}
	say(w, "What is private was only guessed, so read the file. Then:\n")
	if config.UsesVariable && !variableSet {
		say(w, "  export %s='…'   # the URL that you gave; the file holds no password", generate.Variable)
	}
	flag := ""
	if file != defaultConfig {
		flag = " -c " + file
	}
	say(w, "  triplify check%s\n  triplify serve%[1]s", flag)
}

func firstFew(names []string) string {
	const few = 4
	if len(names) <= few+1 {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:few], ", "), len(names)-few)
}
