package cli

import (
	"cmp"
	"errors"
	"fmt"
	"sync"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/triplify/triplify/crawler/fetch"
	"github.com/triplify/triplify/mirror"
)

// syncReport writes a line for each run. While following, it leaves out the runs that bring no news.
type syncReport struct {
	cmd       *cobra.Command
	quiet     quietFlag
	following bool
	changed   chan struct{} // holds a token if the copy may differ from the output file

	mu       sync.Mutex
	outcomes map[string]string // each endpoint's last error, or ""
}

func newSyncReport(cmd *cobra.Command, f *syncFlags) *syncReport {
	return &syncReport{cmd: cmd, quiet: f.quiet, following: f.follow, changed: make(chan struct{}, 1), outcomes: map[string]string{}}
}

func (r *syncReport) result(result mirror.Result) {
	outcome := explainSyncError(result.Err)
	r.mu.Lock()
	last, known := r.outcomes[result.Endpoint]
	r.outcomes[result.Endpoint] = outcome
	r.mu.Unlock()
	if known && last == outcome && result.Updated+result.Deleted+result.Sent == 0 {
		return
	}
	if outcome == "" {
		outcome = fmt.Sprintf("%s updated, %s deleted; %s", humanize.Comma(result.Updated), humanize.Comma(result.Deleted), counted(result.Documents, "document"))
		if result.Sent > 0 {
			outcome += "; " + counted(result.Sent, "graph") + " sent"
		}
		outcome += fmt.Sprintf(" (%s, %v)", result.Method, result.Took.Round(time.Millisecond))
	}
	if result.Err != nil || !r.quiet {
		r.notice(result.Endpoint, outcome)
	}
	r.noteChange()
}

func (r *syncReport) noteChange() {
	select {
	case r.changed <- struct{}{}:
	default:
	}
}

func (r *syncReport) notice(endpoint, text string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.following {
		endpoint = time.Now().Format(time.TimeOnly) + " " + endpoint
	}
	say(r.cmd.ErrOrStderr(), "%s: %s", endpoint, printable(text))
}

// failure sums up the errors that have been reported.
func (r *syncReport) failure() error {
	failed := 0
	for _, outcome := range r.outcomes {
		if outcome != "" {
			failed++
		}
	}
	return fmt.Errorf("%d of %d endpoints failed", failed, len(r.outcomes))
}

// explainSyncError adds the flag that is the way out.
func explainSyncError(err error) string {
	if err == nil {
		return ""
	}
	if outside, ok := errors.AsType[*mirror.BaseError](err); ok {
		return fmt.Sprintf("%v; if that is its name, say so with --base %s", outside, cmp.Or(outside.Guess, "IRI"))
	}
	if errors.Is(err, fetch.ErrPrivate) {
		return err.Error() + "; if you trust whoever chose it, run again with --allow-private"
	}
	if errors.Is(err, mirror.ErrQuota) {
		return err.Error() + "; to lift that, name its URL too, or raise --registry-max-size or --registry-max-time"
	}
	if errors.Is(err, mirror.ErrMassDeletion) {
		return err.Error() + "; if it is meant, run again with --allow-mass-deletion"
	}
	return err.Error()
}

func showSyncStatus(cmd *cobra.Command, state string) error {
	if err := checkStateExists(state); err != nil {
		return err
	}
	all, err := mirror.ReadStatus(cmd.Context(), state)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	say(table, "ENDPOINT\tMETHOD\tDOCUMENTS\tLAG\tLAST ERROR")
	for _, s := range all {
		lag := "never synced"
		if !s.Synced.IsZero() {
			lag = time.Since(s.Synced).Round(time.Second).String()
		}
		say(table, "%s\t%s\t%d\t%s\t%s", s.Endpoint, cmp.Or(s.Method, "-"), s.Documents, lag, cmp.Or(printable(s.Error), "-"))
	}
	return table.Flush()
}
