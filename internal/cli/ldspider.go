package cli

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
)

// Crawl runs the crawl command on the standard streams and returns its exit status. It takes the
// flags of "triplify crawl", LDSpider's, or both.
func Crawl(args []string) int {
	cmd := crawlCommand()
	cmd.Example = strings.ReplaceAll(cmd.Example, "triplify crawl", "crawl") + "\n  crawl -s seeds.txt -b 2 100 -o out.nq.gz -a access.log"
	cmd.Long += "\n\nLDSpider's flags work too:\n" + ldspiderHelp()
	translated, notes, err := translateLDSpider(args)
	if err != nil {
		cmd.RunE = func(*cobra.Command, []string) error { return usageError{err} }
		return execute(cmd, []string{})
	}
	for _, note := range notes {
		say(cmd.ErrOrStderr(), "crawl: %s", note)
	}
	return execute(cmd, translated)
}

// ldspiderFlag is a row of the table that translates LDSpider's command line to ours.
type ldspiderFlag struct {
	name   string
	values string   // as in help: "DEPTH [URIS [PLDS]]", "HOST...". MS and the other numbers are checked.
	ours   []string // the flag for each value, of which the last serves for the rest; or whole flags, if it has no values
}

// The flags with nothing in ours are dealt with by name, in translation.add.
var ldspiderFlags = []ldspiderFlag{
	{"-s", "FILE", []string{"--seeds"}},
	{"-b", "DEPTH [URIS [PLDS]]", []string{"--depth", "--per-domain", "--max-domains"}},
	{"-c", "N", []string{"--max-uris"}},
	{"-d", "DIR", []string{"--download"}},
	{"-oe", "URL", []string{"--sparql"}},
	{"-t", "N", []string{"--workers"}},
	{"-polite", "MS", []string{"--delay"}},
	{"-cto", "MS", []string{"--connect-timeout"}},
	{"-sto", "MS", []string{"--read-timeout"}},
	{"-mr", "N", []string{"--max-redirects"}},
	{"-ul", "N", []string{"--max-documents"}},
	{"-y", "HOST...", []string{"--host"}},
	{"-f", "PREDICATE...", []string{"--predicate"}},
	{"-n", "", []string{"--links=none"}},
	{"-lfADignore", "", nil},
	{"-e", "", []string{"--provenance=false"}},
	{"-dh", "FILE", []string{"--provenance-file"}},
	{"-a", "FILE", []string{"--access-log"}},
	{"-r", "FILE", []string{"--redirect-log"}},
	{"-v", "FILE", []string{"--link-log"}},
	{"-ds", "FILE", []string{"--seen-log"}},
	{"-df", "FILE", []string{"--frontier-log"}},
	{"-bl", "[SUFFIX...]", []string{"--skip-suffix"}},
	{"-accept", "TYPE...", []string{"--accept"}},
	{"-ctIgnore", "", []string{"--any-type"}},
	{"-any23", "", nil},
	{"-any23ext", "[NAME...]", []string{"--markup"}},
	{"-rf", "", []string{"--ranked"}},
	{"-minpld", "N", []string{"--min-domains"}},
	{"-mapseed", "", []string{"--min-domains-seeds"}},
	{"-hopsplit", "", []string{"--split"}},
	{"-resumebfc", "SEEN REDIRECTS", []string{"--exclude"}},
	{"-m", "[...]", nil}, {"-sdf", "[...]", nil}, {"-dr", "[...]", nil},
	{"-dbfq", "[...]", nil}, {"-dbfqInput", "[...]", nil}, {"-dbfqSave", "[...]", nil},
}

func ldspiderHelp() string {
	var lines []string
	for _, f := range ldspiderFlags {
		meaning := strings.Join(f.ours, " ")
		if f.ours == nil {
			meaning = "not needed"
		}
		lines = append(lines, fmt.Sprintf("  %-28s %s", f.name+" "+f.values, meaning))
	}
	return strings.Join(lines, "\n")
}

// arity returns how few and how many values the flag takes.
func (f ldspiderFlag) arity() (least, most int) {
	required, _, _ := strings.Cut(f.values, "[")
	if strings.Contains(f.values, "...") {
		return len(strings.Fields(required)), math.MaxInt
	}
	return len(strings.Fields(required)), len(strings.Fields(f.values))
}

// translation is a command line in the making.
type translation struct {
	args, notes []string
	given       []string // LDSpider's flags
	storage     []string // those of them that tuned its storage
}

// translateLDSpider rewrites LDSpider's flags as ours, and lets all else through. If there are any, it
// also sets LDSpider's defaults. The notes are for the user.
func translateLDSpider(args []string) (translated, notes []string, err error) {
	t := translation{args: []string{}}
	for len(args) > 0 && args[0] != "--" {
		arg := args[0]
		args = args[1:]
		i := slices.IndexFunc(ldspiderFlags, func(f ldspiderFlag) bool { return f.name == arg })
		if i < 0 {
			t.args = append(t.args, arg)
			continue
		}
		flag, n := ldspiderFlags[i], 0
		least, most := flag.arity()
		for n < min(most, len(args)) && isValue(args[n]) && (n < least || flag.name != "-b" || isNumber(args[n])) {
			n++
		}
		if n < least {
			return nil, nil, fmt.Errorf("%s needs %s", flag.name, flag.values)
		}
		if err := t.add(flag, args[:n]); err != nil {
			return nil, nil, err
		}
		args = args[n:]
	}
	if len(t.storage) > 0 {
		t.notes = append(t.notes, strings.Join(t.storage, ", ")+": not needed; --state FOLDER keeps the frontier and the seen URLs on disk")
	}
	return slices.Concat(t.defaults(), t.withoutUnusedRounds(), args), t.notes, nil
}

func isValue(arg string) bool { return arg == "-" || !strings.HasPrefix(arg, "-") || isNumber(arg) }

func isNumber(arg string) bool {
	_, err := strconv.Atoi(arg)
	return err == nil
}

func (t *translation) add(flag ldspiderFlag, values []string) error {
	t.given = append(t.given, flag.name)
	switch {
	case flag.values == "":
		t.args = append(t.args, flag.ours...)
	case flag.ours == nil:
		t.storage, values = append(t.storage, flag.name), nil
	case flag.name == "-accept":
		values = []string{strings.Join(values, ", ")}
	case flag.name == "-bl" && len(values) == 0:
		values = []string{""}
	case flag.name == "-any23ext":
		values = t.markup(values)
	}
	for i, value := range values {
		if (flag.values == "N" || flag.values == "MS" || flag.name == "-b") && !isNumber(value) {
			return fmt.Errorf("%s needs a whole number, not %q", flag.name, value)
		}
		if flag.values == "MS" {
			value += "ms"
		}
		t.args = append(t.args, flag.ours[min(i, len(flag.ours)-1)]+"="+value)
	}
	return nil
}

// markup returns the kinds of markup that some of Any23's extractors read.
func (t *translation) markup(extractors []string) (kinds []string) {
	for _, name := range strings.FieldsFunc(strings.Join(extractors, ","), func(r rune) bool { return r == ',' }) {
		switch {
		case strings.HasPrefix(name, "html-rdfa"):
			kinds = append(kinds, "rdfa")
		case name == "html-microdata":
			kinds = append(kinds, "microdata")
		case name == "html-embedded-jsonld":
			kinds = append(kinds, "jsonld")
		case strings.HasPrefix(name, "html-mf"):
			kinds = append(kinds, "microformats")
		case !strings.HasPrefix(name, "rdf-"): // RDF's own syntaxes are always read
			t.notes = append(t.notes, "-any23ext "+name+": not built in; --extractor URL hands other documents to an Any23 service")
		}
	}
	if len(kinds) == 0 && len(extractors) > 0 {
		t.args = append(t.args, "--skip-type=text/html,application/xhtml+xml")
	}
	return kinds
}

func (t *translation) has(names ...string) bool {
	return slices.ContainsFunc(t.given, func(name string) bool { return slices.Contains(names, name) })
}

// defaults returns LDSpider's, where they differ from ours. A flag that follows overrides them.
func (t *translation) defaults() []string {
	if len(t.given) == 0 {
		return []string{}
	}
	defaults := []string{"--max-redirects=4"}
	if !t.has("-dh") {
		defaults = append(defaults, "--provenance")
	}
	elsewhere := func(arg string) bool {
		return strings.HasPrefix(arg, "--sparql") || strings.HasPrefix(arg, "--download")
	}
	if !slices.ContainsFunc(t.args, elsewhere) {
		defaults = append(defaults, "--format=nquads")
	}
	return defaults
}

// withoutUnusedRounds drops the flags about rounds from a crawl that has none, as LDSpider ignores them.
func (t *translation) withoutUnusedRounds() []string {
	if !t.has("-c", "-d") {
		return t.args
	}
	return slices.DeleteFunc(t.args, func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return strings.HasPrefix(name, "--") && slices.Contains(roundFlags, name[2:])
	})
}
