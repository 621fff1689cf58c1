package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/triplify/triplify/crawler"
	"github.com/triplify/triplify/crawler/frontier"
	"github.com/triplify/triplify/internal/database/state"
	"github.com/triplify/triplify/internal/output"
)

// sharedFlags are for a crawl whose state is in PostgreSQL.
type sharedFlags struct {
	lease  time.Duration
	status bool
}

func (f *sharedFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.status, "status", false, "show the progress and the workers of the shared crawl at --state, and fetch nothing")
	flags.DurationVar(&f.lease, "lease", frontier.DefaultLease, "in a shared crawl, the `TIME` after which a silent worker loses its domains")
}

func (f *sharedFlags) check(cmd *cobra.Command, location string) error {
	for _, name := range []string{"status", "lease"} {
		if cmd.Flags().Changed(name) && !state.IsServer(location) {
			return usagef("--%s needs a shared crawl, whose --state is a postgres:// URL", name)
		}
	}
	if f.lease < frontier.MinLease {
		return usagef("--lease must be at least %v", frontier.MinLease)
	}
	return nil
}

// worker is this process as a part of a shared crawl.
type worker struct {
	sharing crawler.Sharing
	// folder lies beside its output, and makes whoever writes that the same worker, on any machine and
	// one at a time. A worker that writes no file has none.
	folder string
	lock   *state.DB
}

var workerComponent = state.Component{Name: "worker", Migrations: []string{"CREATE TABLE worker (id TEXT NOT NULL)"}}

// join returns the worker that writes some outputs. Close it when they are closed.
func (f *sharedFlags) join(cmd *cobra.Command, outputs *crawlOutputFlags) (*worker, error) {
	host, _ := os.Hostname() // it is only shown
	w := &worker{sharing: crawler.Sharing{
		Name: fmt.Sprintf("%s, process %d", host, os.Getpid()), Settings: crawlSettings(cmd), Lease: f.lease,
		Notice: func(text string) { say(cmd.ErrOrStderr(), "%s", text) },
	}}
	name := outputs.firstFile()
	if name == "" {
		return w, nil
	}
	path, err := filepath.Abs(name)
	if err != nil {
		return nil, err
	}
	w.sharing.Name, w.folder = host+":"+path, filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".triplify")
	w.lock, err = state.OpenLocked(cmd.Context(), w.folder, workerComponent)
	if errors.Is(err, state.ErrLocked) {
		return nil, fmt.Errorf("another worker is writing %s; each needs a file of its own", name)
	} else if err != nil {
		return nil, err
	}
	if w.sharing.ID, err = workerID(cmd.Context(), w.lock); err != nil {
		w.close()
		return nil, err
	}
	return w, nil
}

func workerID(ctx context.Context, db *state.DB) (id string, err error) {
	if _, err = db.ExecContext(ctx, "INSERT INTO worker SELECT $1 WHERE NOT EXISTS (SELECT 1 FROM worker)", rand.Text()); err == nil {
		err = db.QueryRowContext(ctx, "SELECT id FROM worker").Scan(&id)
	}
	return id, err
}

func (w *worker) close() {
	if w.lock != nil {
		_ = w.lock.Close() // the id has long been committed
	}
}

// firstFile returns the first output that a worker could go on with, or "".
func (f *crawlOutputFlags) firstFile() string {
	for _, name := range []string{f.output.file, f.provenanceFile, f.accessLog, f.redirectLog, f.linkLog} {
		if info, err := os.Stat(name); !output.IsStandard(name) && (err != nil || info.Mode().IsRegular()) {
			return cmp.Or(f.download, name)
		}
	}
	return f.download
}

// crawlSettings returns the flags that were given and decide which URLs are fetched.
func crawlSettings(cmd *cobra.Command) (settings []string) {
	deciding := new(cobra.Command)
	new(strategyFlags).register(deciding)
	new(linkFlags).register(deciding)
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		named := flag.Name == "delay" || flag.Name == "refresh" || flag.Name == "lease"
		if (named || deciding.Flags().Lookup(flag.Name) != nil) && flag.Value.String() != flag.DefValue {
			settings = append(settings, fmt.Sprintf("--%s=%s", flag.Name, flag.Value))
		}
	})
	if slices.ContainsFunc(roundOutputs, cmd.Flags().Changed) {
		settings = append(settings, "--split, --link-log or --frontier-log")
	}
	return settings
}

func showCrawlStatus(cmd *cobra.Command, location string) error {
	s, err := frontier.ReadStatus(cmd.Context(), location)
	if errors.Is(err, state.ErrMissing) {
		return fmt.Errorf("%w; no crawl has been started with this URL", err)
	} else if err != nil {
		return err
	}
	working := 0
	for _, w := range s.Workers {
		if w.Working {
			working++
		}
	}
	phase := "finished"
	switch {
	case working > 0:
		phase = "running"
	case !s.Finished:
		phase = "stopped"
	}
	if s.Round > 0 {
		phase += fmt.Sprint(" in round ", s.Round)
	}
	out := cmd.OutOrStdout()
	say(out, "%s: %s done (%s), about %s queued, %s to try again, %s with work", phase, counted(s.Done, "URL"),
		counted(s.Documents, "document"), humanize.Comma(s.Queued), humanize.Comma(s.Postponed), counted(s.Domains, "domain"))
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	say(table, "WORKER\tSTATE\tDOMAINS\tURLS DONE\tLAST HEARD")
	for _, w := range s.Workers {
		standing := "lost"
		if w.Working {
			standing = "working"
		} else if w.Left {
			standing = "left"
		}
		say(table, "%s\t%s\t%s\t%s\t%v ago", printable(w.Name), standing, humanize.Comma(w.Domains), humanize.Comma(w.Done), w.Silence.Round(time.Second))
	}
	return table.Flush()
}
