package feed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"time"

	"github.com/triplify/triplify/mapping"
	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/updates"
	"github.com/triplify/triplify/updates/journal"
)

type stream struct {
	site
	journal *journal.Journal
}

// OverJournal returns the event stream of a journal. It fails with [journal.ErrNotReady] until the
// first scan has ended.
func OverJournal(base string, j *journal.Journal) Feed { return stream{site{base}, j} }

func (s stream) Announcement() []rdf.Quad { return s.announce(EventStream) }

func (s stream) Page(ctx context.Context, rawQuery string) (Page, error) {
	query, _ := url.ParseQuery(rawQuery) // as everywhere, what cannot be read is ignored
	if query.Has(FromParameter) {
		return Page{}, ErrGone
	}
	name := s.page(rawQuery)
	page, err := s.firstScanned(ctx, query.Get(PageParameter))
	if err != nil {
		return Page{}, gone(err)
	}
	if query.Has(SinceParameter) {
		return Page{Emit: func(ctx context.Context, emit mapping.EmitFunc) error {
			out := &writer{site: s.site, emit: emit}
			return gone(s.journal.Since(ctx, query.Get(SinceParameter), func(entries []journal.Entry, position string) error {
				out.documents(entries)
				out.add(name, Position, rdf.Text(position))
				return out.err
			}))
		}}, nil
	}
	return Page{Closed: page.Next != "", Emit: func(ctx context.Context, emit mapping.EmitFunc) error {
		out := &writer{site: s.site, emit: emit}
		if query.Get(PageParameter) == "" {
			out.describeStream(name)
		}
		if out.link(name, rdf.RDFType, TREE+"Node"); page.Next != "" {
			out.add(name, LDES+"immutable", rdf.Typed("true", rdf.TrustedIRI(rdf.XSDBoolean)))
			out.relate(name, s.page(nextQuery(query, PageParameter, page.Next)), page.NextTime)
		}
		return cmp.Or(page.Entries(ctx, out.entries), out.err)
	}}, nil
}

// firstScanPatience lets a client that comes right after the start of a small publisher wait for it.
const firstScanPatience = 5 * time.Second

func (s stream) firstScanned(ctx context.Context, name string) (*journal.Page, error) {
	for start := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		page, err := s.journal.Page(ctx, name)
		if !errors.Is(err, journal.ErrNotReady) || time.Since(start) > firstScanPatience {
			return page, err
		}
	}
}

func gone(err error) error {
	if errors.Is(err, journal.ErrPosition) {
		return ErrGone
	}
	return err
}

func (w *writer) describeStream(view rdf.Term) {
	stream, policy := w.stream(), rdf.TrustedIRI(w.base+Path+"#retention")
	w.link(stream, rdf.RDFType, EventStream)
	w.link(stream, LDES+"timestampPath", updates.UpdatedAt)
	w.link(stream, LDES+"versionOfPath", IsVersionOf)
	w.link(stream, LDES+"versionDeleteObject", updates.Deletion)
	w.add(stream, View, view)
	w.add(view, LDES+"retentionPolicy", policy)
	w.add(policy, LDES+"versionAmount", rdf.Typed("1", rdf.TrustedIRI(rdf.XSDInteger)))
	days := fmt.Sprintf("P%dD", int(journal.Retention/(24*time.Hour)))
	w.add(policy, LDES+"versionDeleteDuration", rdf.Typed(days, rdf.TrustedIRI(rdf.XSDDuration)))
}

func (w *writer) entries(entries []journal.Entry) error {
	for i := 0; i < len(entries) && w.err == nil; i++ {
		e := &entries[i]
		if name := w.member(&e.Change, e.Document); w.err == nil {
			w.err = e.Statements(name, w.emit)
		}
	}
	return w.err
}

// documents states only what a copy needs: each document in the graph of its own name, as in a dump,
// and each deletion as a member.
func (w *writer) documents(entries []journal.Entry) {
	for i := 0; i < len(entries) && w.err == nil; i++ {
		if e := &entries[i]; e.Deleted {
			w.member(&e.Change, e.Document)
		} else {
			w.err = e.Statements(e.Document, w.emit)
		}
	}
}
