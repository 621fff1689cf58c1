package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/triplify/triplify/internal/output"
	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/rdf/syntax"
)

// outputFlags are -o and --format, which every command that writes statements has.
type outputFlags struct {
	file, format string
	fallback     string // the format when neither flag gives one
}

// register adds the flags to cmd.
func (f *outputFlags) register(cmd *cobra.Command, fallback string) {
	f.fallback = fallback
	cmd.Flags().StringVarP(&f.file, "output", "o", "",
		"write to `FILE`, whose name gives format and compression, as in data.ttl.gz (default: standard output)")
	cmd.Flags().StringVar(&f.format, "format", "",
		"`FORMAT` to write: "+strings.Join(output.Formats(), ", ")+" (default: by the file's name, else "+fallback+")")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(output.Formats(), cobra.ShellCompDirectiveNoFileComp))
}

// syntax returns the syntax to write, or a usage error. Call it before any slow work.
func (f *outputFlags) syntax() (syntax.Syntax, error) {
	s, err := output.Syntax(f.file, f.format, f.fallback)
	if err != nil {
		return s, usageError{err}
	}
	return s, nil
}

func (f *outputFlags) isStandard() bool { return output.IsStandard(f.file) }

// write lets produce write statements, and keeps the file only if it succeeds.
func (f *outputFlags) write(cmd *cobra.Command, opts rdf.WriteOptions, produce func(rdf.Writer) error) error {
	return f.writeLazily(cmd, func(start func(rdf.WriteOptions) rdf.Writer) error { return produce(start(opts)) })
}

// writeLazily is write for a producer that learns the options on its way. It calls start at most once.
func (f *outputFlags) writeLazily(cmd *cobra.Command, produce func(start func(rdf.WriteOptions) rdf.Writer) error) error {
	s, err := f.syntax()
	if err != nil {
		return err
	}
	file, err := output.Create(f.file, cmd.OutOrStdout())
	if err != nil {
		return err
	}
	defer file.Discard()
	w := s.NewWriter(file, rdf.WriteOptions{}) // writes the empty document if start is never called
	defer func() { w.Discard() }()
	err = produce(func(opts rdf.WriteOptions) rdf.Writer {
		w.Discard()
		w = s.NewWriter(file, opts)
		return w
	})
	if err != nil {
		return err
	}
	if err := w.Close(); err != nil {
		return err
	}
	return file.Commit()
}
