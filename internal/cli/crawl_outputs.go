package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/triplify/triplify/crawler"
	"github.com/triplify/triplify/crawler/sink"
	"github.com/triplify/triplify/internal/database/state"
	"github.com/triplify/triplify/internal/output"
	"github.com/triplify/triplify/rdf"
)

// crawlOutputFlags say where a crawl's documents and logs go.
type crawlOutputFlags struct {
	output            outputFlags
	sparql            sparqlFlags
	download          string
	split, provenance bool

	provenanceFile, accessLog, redirectLog, linkLog, seenLog, frontierLog string
}

func (f *crawlOutputFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	f.output.register(cmd, "nquads")
	flags.BoolVar(&f.split, "split", false, "start new files for each round: out-0.nq, out-1.nq and so on")
	f.sparql.register(cmd)
	flags.StringVar(&f.download, "download", "", "fetch the seeds alone, unread, into archiveN.zip in `FOLDER`")
	flags.BoolVar(&f.provenance, "provenance", false, "add each response's status and headers to its document's graph")
	flags.StringVar(&f.provenanceFile, "provenance-file", "", "write those statements to `FILE`")
	flags.StringVar(&f.accessLog, "access-log", "", "write a line for each request to `FILE`")
	flags.StringVar(&f.redirectLog, "redirect-log", "", "write the redirects to `FILE`")
	flags.StringVar(&f.linkLog, "link-log", "", "write each round's documents and their links to `FILE`")
	flags.StringVar(&f.seenLog, "seen-log", "", "at the end, write the URLs that are done to `FILE`")
	flags.StringVar(&f.frontierLog, "frontier-log", "", "before each round, write the URLs that wait to `FILE` with the round's number")
	cmd.MarkFlagsMutuallyExclusive("output", "sparql", "download")
	cmd.MarkFlagsMutuallyExclusive("format", "sparql", "download")
}

// check finds what would otherwise go wrong after hours of crawling, or destroy an input.
func (f *crawlOutputFlags) check(inputs []string) error {
	if f.sparql.url == "" && f.sparql.options.Graph != "" {
		return usagef("--graph needs --sparql")
	}
	if _, err := f.output.syntax(); err != nil {
		return err
	}
	names := []string{f.output.file, f.provenanceFile, f.accessLog, f.redirectLog, f.linkLog, f.seenLog, f.frontierLog}
	if f.sparql.url == "" && f.download == "" {
		names[0] = cmp.Or(names[0], "-")
	}
	var taken []string
	for _, name := range inputs {
		if path, err := filepath.Abs(name); err == nil && name != "-" {
			taken = append(taken, path)
		}
	}
	for _, name := range names {
		if name == "" || name == os.DevNull {
			continue
		}
		path, err := filepath.Abs(name)
		if err != nil {
			return err
		}
		if slices.Contains(taken, path) {
			return usagef("%s is named twice; each output needs a file of its own", name)
		}
		taken = append(taken, path)
		if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
			continue // to open and close a pipe would end it for its reader
		}
		file, err := output.Create(name, io.Discard)
		if err != nil {
			return err
		}
		file.Discard()
	}
	return nil
}

// crawlOutputs are the open sinks and logs of a crawl.
type crawlOutputs struct {
	flags   *crawlOutputFlags
	stdout  io.Writer
	crawler *crawler.Crawler // set before it runs

	files []interface {
		Close() error
		Discard()
	}
	data    *sink.File
	store   *sink.SPARQL
	refused atomic.Int64
}

// open sets the sinks and observers of o. Follow it with discard.
func (f *crawlOutputFlags) open(cmd *cobra.Command, o *crawler.Options, stage string) (*crawlOutputs, error) {
	out := &crawlOutputs{flags: f, stdout: cmd.OutOrStdout()}
	logOptions := sink.LogOptions{PerRound: f.split, Stdout: out.stdout}
	newLog := func(name string) *sink.Log {
		log := sink.NewLog(name, logOptions)
		out.files = append(out.files, log)
		return log
	}
	if f.accessLog != "" {
		o.Observers = append(o.Observers, crawler.AccessLog{Log: newLog(f.accessLog)})
	}
	if f.redirectLog != "" {
		o.Observers = append(o.Observers, crawler.RedirectLog{Log: newLog(f.redirectLog)})
	}
	if f.linkLog != "" {
		o.Observers = append(o.Observers, &crawler.LinkLog{Log: newLog(f.linkLog)})
	}
	if f.frontierLog != "" {
		o.Observers = append(o.Observers, frontierLog{cmd.Context(), out})
	}

	fileOptions := sink.FileOptions{LogOptions: logOptions, Stage: stage}
	if state.IsServer(o.State) { // a worker that dies may never come back to cut its file
		fileOptions.Hold = 16 << 20
	}
	if o.Provenance = f.provenance; f.provenanceFile != "" {
		if _, err := output.Syntax(f.provenanceFile, "", "nquads"); err != nil {
			fileOptions.Format = "nquads"
		}
		file, err := sink.NewFile(f.provenanceFile, fileOptions)
		if err != nil {
			return nil, usageError{err}
		}
		o.ProvenanceSink, out.files = file, append(out.files, file)
	}

	var err error
	switch {
	case f.download != "":
		var archive *sink.Archive
		archive, err = sink.NewArchive(f.download)
		o.Sink, out.files = archive, append(out.files, archive)
	case f.sparql.url != "":
		out.store, err = f.sparql.open(cmd, func(graph rdf.Term, err error) {
			out.refused.Add(1)
			say(cmd.ErrOrStderr(), "%s was refused: %s", graph.Value(), printable(err.Error()))
		})
		o.Sink = out.store
	default:
		fileOptions.Format = f.output.format
		out.data, err = sink.NewFile(f.output.file, fileOptions)
		o.Sink, out.files = out.data, append(out.files, out.data)
	}
	return out, err
}

// close finishes the outputs of a crawl that has ended with a checkpoint.
func (out *crawlOutputs) close(ctx context.Context) (err error) {
	for _, file := range out.files {
		err = cmp.Or(err, file.Close())
	}
	if out.flags.seenLog != "" {
		err = cmp.Or(err, out.list(context.WithoutCancel(ctx), out.flags.seenLog, out.crawler.Seen))
	}
	return err
}

func (out *crawlOutputs) discard() {
	for _, file := range out.files {
		file.Discard()
	}
	if out.store != nil {
		out.store.Close()
	}
}

// list writes a file with "<url> ." for each of some URLs.
func (out *crawlOutputs) list(ctx context.Context, name string, each func(context.Context, func(string) error) error) error {
	file, err := output.Create(name, out.stdout)
	if err != nil {
		return err
	}
	defer file.Discard()
	w := bufio.NewWriter(file)
	err = each(ctx, func(url string) error {
		_, err := fmt.Fprintf(w, "<%s> .\n", url)
		return err
	})
	if err := cmp.Or(err, w.Flush()); err != nil {
		return err
	}
	return file.Commit()
}

// frontierLog is an observer of rounds alone.
type frontierLog struct {
	ctx context.Context
	out *crawlOutputs
}

func (frontierLog) Observe(crawler.Visit) error { return nil }

func (l frontierLog) StartRound(round int) error {
	return l.out.list(l.ctx, sink.LogOptions{PerRound: true}.NameFor(l.out.flags.frontierLog, round), l.out.crawler.Queued)
}
