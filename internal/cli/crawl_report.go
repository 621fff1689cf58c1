package cli

import (
	"fmt"
	"io"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/triplify/triplify/crawler"
)

// crawlProgress says how a crawl is going.
func crawlProgress(s crawler.Stats) string {
	text := fmt.Sprintf("%s, %s, %s queued, %s failed", counted(s.Documents, "document"),
		counted(s.Statements, "statement"), humanize.Comma(s.Queued), humanize.Comma(s.Failed.Total()))
	if s.Round > 0 {
		return fmt.Sprintf("round %d: %s", s.Round, text)
	}
	return text
}

// crawlReport tells the user how a crawl went.
type crawlReport struct {
	w         io.Writer
	resumable bool
	began     time.Time
}

// summarise says what was fetched, skipped and failed, and why. The crawl ended with err.
func (r *crawlReport) summarise(s crawler.Stats, err error) {
	say(r.w, "fetched %s (%s, %s) and %s in %v", counted(s.Documents, "document"), counted(s.Statements, "statement"),
		humanize.Bytes(uint64(s.Bytes)), counted(s.Redirects, "redirect"), time.Since(r.began).Round(100*time.Millisecond))
	if s.Unchanged > 0 {
		say(r.w, "unchanged %s", humanize.Comma(s.Unchanged))
	}
	r.list("kept in part", s.Partial)
	r.list("skipped", s.Skipped)
	r.list("failed", s.Failed)
	switch {
	case !r.resumable:
	case err != nil:
		say(r.w, "the same command goes on from here")
	case s.Postponed > 0:
		say(r.w, "the same command tries %s again", counted(s.Postponed, "failed URL"))
	case s.Queued > 0:
		say(r.w, "the state holds about %s beyond this crawl's limits", counted(s.Queued, "URL"))
	}
}

func (r *crawlReport) list(title string, causes crawler.Causes) {
	if len(causes) == 0 {
		return
	}
	say(r.w, "%s %s", title, humanize.Comma(causes.Total()))
	table := tabwriter.NewWriter(r.w, 0, 0, 2, ' ', 0)
	for _, cause := range causes {
		first := cause.URL
		if detail := cause.Err.Error(); detail != cause.Name {
			first += ": " + detail
		}
		say(table, "%9s\t%s\tfirst %.300s", humanize.Comma(cause.Count), cause.Name, printable(first))
	}
	_ = table.Flush()
}
