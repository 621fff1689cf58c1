package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/triplify/triplify/mapping"
	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/rdf/turtle"
)

func checkCommand() *cobra.Command {
	var config configFlags
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Run every query of a configuration, and report what is wrong",
		Long: `Check runs every query in full. It shows sample statements of each class, and then its findings,
each with the line of its query.

Errors give exit status 1: failing SQL, values that do not suit their datatype, and rows without
an id. Advice does not: repeated ids, links that lead nowhere, published columns that look private,
an update query that names hidden rows, and queries that no index serves.`,
		Example: `  triplify check
  triplify check -c blog.yaml --database sqlite:copy.db`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return checkConfig(cmd, &config) },
	}
	config.register(cmd)
	return cmd
}

func checkConfig(cmd *cobra.Command, config *configFlags) error {
	m, err := config.load(mapping.Options{})
	if err != nil {
		return err
	}
	defer m.Close()
	report, err := m.Check(cmd.Context())
	if err != nil {
		return err
	}
	if err := writeSamples(cmd.OutOrStdout(), m, report); err != nil {
		return err
	}

	w, faults := cmd.ErrOrStderr(), 0
	for _, f := range report.Findings {
		level := "advice"
		if f.IsError {
			level, faults = "error", faults+1
		}
		if say(w, "%s:%d: %s: %s: %s", f.File, f.Line, level, f.Key, f.Message); f.SQL != "" {
			say(w, "    %s", f.SQL)
		}
	}
	advice := len(report.Findings) - faults
	if text := pingbackAdvice(m.Settings()); text != "" {
		say(w, "%s: advice: %s", config.file, text)
		advice++
	}
	switch {
	case faults > 0:
		return fmt.Errorf("%s has %s", config.file, counted(faults, "error"))
	case advice > 0:
		say(w, "%s has no errors, and %s of advice.", config.file, counted(advice, "piece"))
	default:
		say(w, "%s has no errors.", config.file)
	}
	return nil
}

// writeSamples writes Turtle without its prefixes, and a comment above the sample of each class.
func writeSamples(out io.Writer, m *mapping.Mapping, report *mapping.Report) error {
	var text strings.Builder
	fmt.Fprintf(&text, "@base <%s> .\n\n", m.Base())
	prefixes := m.Prefixes()
	for _, class := range report.Classes {
		fmt.Fprintf(&text, "# %s: %s\n", class.Name, counted(class.Resources, "resource"))
		var sample strings.Builder
		w := turtle.NewWriter(&sample, rdf.WriteOptions{Prefixes: prefixes})
		for _, q := range class.Sample {
			if err := w.Write(abridged(q)); err != nil {
				return err
			}
		}
		if err := w.Close(); err != nil {
			return err
		}
		for line := range strings.Lines(sample.String()) {
			if line != "\n" && !strings.HasPrefix(line, "@prefix ") {
				text.WriteString(strings.ReplaceAll(line, "<"+m.Base(), "<"))
			}
		}
		text.WriteString("\n")
	}
	if m.HasChanges() {
		fmt.Fprintf(&text, "# update: %s\n\n", counted(report.Changes, "change"))
	}
	_, err := io.WriteString(out, text.String())
	return err
}

// abridged cuts a long literal short.
func abridged(q rdf.Quad) rdf.Quad {
	const runes = 100
	if short := fmt.Sprintf("%.*s", runes, q.Object.Value()); q.Object.Kind() == rdf.KindLiteral && len(short) < len(q.Object.Value()) {
		q.Object = rdf.Text(short + "…")
	}
	return q
}
