package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/triplify/triplify/crawler/fetch"
	"github.com/triplify/triplify/internal/compression"
	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/rdf/html"
	"github.com/triplify/triplify/rdf/syntax"
)

const (
	skipsShown   = 10   // skipped parts that --lax names, before it only counts
	prefixesKept = 1000 // of the input, for the output
)

type convertFlags struct {
	from, base        string
	lax, allowPrivate bool
	output            outputFlags
	microdata         microdataFlag
	quiet             quietFlag
}

func convertCommand() *cobra.Command {
	var f convertFlags
	cmd := &cobra.Command{
		Use:   "convert [FILE|URL]",
		Short: "Read RDF in any syntax, and write it in another",
		Long: `Convert reads RDF, or the statements embedded in a web page, and writes them in another syntax.
Input may be compressed with gzip, bzip2 or zstd. Without FILE, or with -, it reads standard input.`,
		Example: `  triplify convert foaf.rdf --format turtle
  triplify convert https://example.com/page --format turtle
  triplify convert dump.nt.bz2 --lax -o dump.ttl.zst
  triplify convert --from html --base https://example.com/ < page.html`,
		Args: cobra.MaximumNArgs(1),
		RunE: f.run,
	}
	cmd.Flags().StringVar(&f.from, "from", "", "`SYNTAX` to read: "+strings.Join(readableSyntaxes(), ", ")+" (default: by the name)")
	cmd.Flags().StringVar(&f.base, "base", "", "`IRI` that relative references are resolved against (default: the input's own)")
	cmd.Flags().BoolVar(&f.lax, "lax", false, "skip and count what can be left out by itself, such as a bad line of N-Triples or N-Quads")
	cmd.Flags().BoolVar(&f.allowPrivate, "allow-private", false, "follow redirects and JSON-LD contexts to loopback, private and link-local addresses")
	_ = cmd.RegisterFlagCompletionFunc("from", cobra.FixedCompletions(readableSyntaxes(), cobra.ShellCompDirectiveNoFileComp))
	f.microdata.register(cmd)
	f.output.register(cmd, "nquads")
	f.quiet.register(cmd)
	return cmd
}

func readableSyntaxes() []string {
	var names []string
	for _, s := range syntax.All() {
		if s.Read != nil {
			names = append(names, s.Name)
		}
	}
	return names
}

func (f *convertFlags) run(cmd *cobra.Command, args []string) error {
	if s, _ := syntax.ByName(f.from); f.from != "" && s.Read == nil {
		return usagef("cannot read the syntax %q; choose from %s", f.from, strings.Join(readableSyntaxes(), ", "))
	}
	if f.base != "" && !rdf.IsAbsolute(f.base) {
		return usagef("--base %q is not an absolute IRI, such as https://example.com/", f.base)
	}
	to, err := f.output.syntax()
	if err != nil {
		return err
	}
	vocabularies, err := f.microdata.read()
	if err != nil {
		return err
	}
	name := "-"
	if len(args) > 0 {
		name = args[0]
	}
	in, err := openDocument(cmd, name, f.allowPrivate)
	if err != nil {
		return err
	}
	defer in.body.Close()

	if f.from != "" {
		in.syntax, _ = syntax.ByName(f.from)
	}
	if in.syntax.Read == nil {
		return usagef("name the syntax of %s with --from: %s", in.name, strings.Join(readableSyntaxes(), ", "))
	}
	if f.base != "" {
		in.opts.Base = f.base
	}
	in.opts.Microdata = vocabularies
	return f.convert(cmd, in, to)
}

func (f *convertFlags) convert(cmd *cobra.Command, in input, to syntax.Syntax) error {
	skipped := 0
	skip := func(err error) {
		if skipped++; skipped <= skipsShown {
			say(cmd.ErrOrStderr(), "%v (skipped)", in.describe(err))
		}
	}
	in.opts.Dropped = func(err *rdf.SyntaxError) { skip(err) }
	if f.lax {
		in.opts.Skipped = in.opts.Dropped
	}
	var w rdf.Writer
	prefixes := map[string]string{}
	in.opts.Prefix = func(name, namespace string) {
		if w == nil && len(prefixes) < prefixesKept {
			prefixes[name] = namespace
		}
	}

	merged := false
	err := f.output.writeLazily(cmd, func(start func(rdf.WriteOptions) rdf.Writer) error {
		emit, stop := f.quiet.countStatements(cmd, f.output.isStandard(), func(q rdf.Quad) error {
			if w == nil { // by now the input has declared its prefixes, which the output takes over
				w = start(rdf.WriteOptions{Prefixes: prefixes})
			}
			merged = merged || !to.Graphs && !q.Graph.IsZero()
			err := w.Write(q)
			if err == nil || !errors.Is(err, rdf.ErrUnwritable) {
				return err
			}
			if !f.lax {
				return fmt.Errorf("%w; choose another format, or leave it out with --lax", err)
			}
			skip(err)
			return nil
		})
		defer stop()
		return in.read(emit)
	})
	if skipped > 0 {
		say(cmd.ErrOrStderr(), "%s: %d skipped", in.name, skipped)
	}
	if merged && err == nil {
		say(cmd.ErrOrStderr(), "%s: the named graphs were merged, because %s has none", in.name, to.Title)
	}
	return err
}

// read decompresses and parses the input.
func (in input) read(emit func(rdf.Quad) error) error {
	text, err := compression.NewReader(in.body)
	if err != nil {
		return in.describe(err)
	}
	defer text.Close()
	var emitErr error
	err = in.syntax.Read(text, in.opts, func(q rdf.Quad) error {
		emitErr = emit(q)
		return emitErr
	})
	if err == nil || emitErr != nil {
		return err
	}
	if errors.Is(err, html.ErrScript) && !errors.Is(err, rdf.ErrLimit) {
		return fmt.Errorf("%w; --lax leaves the script out", in.describe(err))
	}
	return in.describe(err)
}

// describe names the input in an error that reading it gave.
func (in input) describe(err error) error {
	syntaxErr, ok := errors.AsType[*rdf.SyntaxError](err)
	separator := ": "
	if ok && syntaxErr.Line > 0 {
		separator = ":"
	}
	switch {
	case errors.Is(err, rdf.ErrNoBase):
		return fmt.Errorf("%s%s%w; give one with --base", in.name, separator, err)
	case errors.Is(err, fetch.ErrPrivate):
		return fmt.Errorf("%s%s%w; --allow-private permits it", in.name, separator, err)
	case !ok && errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("%s is cut short: %w", in.name, err)
	}
	return fmt.Errorf("%s%s%w", in.name, separator, err)
}
