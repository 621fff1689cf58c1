package pages

import (
	"math"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"
)

// The parameters that the form of an Endpoints sends.
const (
	SearchParam     = "q"
	VocabularyParam = "vocabulary"
	SortParam       = "sort"
)

// Endpoints is the view of one page of a registry.
type Endpoints struct {
	Action       string // the path that the search goes to
	Search       string
	Vocabularies []Choice
	Vocabulary   string
	Orders       []Choice
	Order        string

	Listed, Found int
	Now           time.Time
	Rows          []Endpoint
	Pager         Pager
	Register      Form
}

// Endpoint is one row of an Endpoints.
type Endpoint struct {
	Name         Link
	URL          string
	Description  string
	Licence      Link
	Vocabularies []Link
	Log          string    // the URL of its update log, if it has one
	Updated      time.Time // zero if it is not known
	Hours        []int     // for each day up to today, how many of its hours have an update
	Failure      string    // why it cannot be reached, as a clause
	FailingSince time.Time
}

// Render implements View.
func (v *Endpoints) Render(w *Writer) {
	if v.Listed == 0 {
		w.empty("No endpoint has registered yet.")
	} else {
		v.writeList(w)
	}
	w.Write(`<h2>Register an endpoint</h2>`)
	v.Register.Render(w)
}

func (v *Endpoints) writeList(w *Writer) {
	w.Write(`<form class="tools" role="search" action="{}"><label class="wide">Search`+
		`<input type="search" name="{}" value="{}" placeholder="Title, description or URL"></label><label>Vocabulary`, v.Action, SearchParam, v.Search)
	w.choose(VocabularyParam, v.Vocabularies, v.Vocabulary)
	w.Write(`</label><label>Sort by`)
	w.choose(SortParam, v.Orders, v.Order)
	w.Write(`</label><button>Apply</button></form><h2>`)
	if v.Found != v.Listed {
		w.Write(`{} of `, Number(v.Found))
	}
	if w.Write(`{} endpoint`, Number(v.Listed)); v.Listed != 1 {
		w.Write(`s`)
	}
	if v.Found != v.Listed {
		w.Write(` <a href="{}">Show all</a>`, v.Action)
	}
	w.Write(`</h2>`)
	if len(v.Rows) == 0 {
		w.empty("Nothing matches.")
	} else {
		w.Write(`<ul class="card endpoints">`)
		for i := range v.Rows {
			v.Rows[i].write(w, v.Now)
		}
		w.Write(`</ul>`)
	}
	w.pager(v.Pager)
}

func (e *Endpoint) write(w *Writer, now time.Time) {
	w.Write(`<li><div><p><a class="name" dir="auto" href="{}">{}</a> `, e.Name.URL, e.Name.Text)
	if e.Failure == "" {
		w.Write(`<span class="badge">Reachable</span></p>`)
	} else {
		w.Write(`<span class="badge removed">Unreachable</span></p><p class="failure">First failed `)
		w.writeTime(e.FailingSince, now)
		w.Write(`: {}.</p>`, e.Failure)
	}
	w.Write(`<p class="url"><a class="outside" href="{}" rel="external nofollow">{}</a></p>`, e.URL, e.URL)
	if e.Description != "" {
		w.Write(`<p dir="auto">{}</p>`, e.Description)
	}
	w.Write(`<p class="terms">`)
	for _, l := range e.Vocabularies {
		w.Write(`<a class="tag" href="{}" rel="nofollow" title="{}">{}</a> `, l.URL, l.Hint, l.Text)
	}
	if e.Licence.URL != "" {
		w.Write(`<span>Licence: <a href="{}" rel="external nofollow">{}</a></span>`, e.Licence.URL, e.Licence.Text)
	}
	w.Write(`</p></div><div class="activity">`)
	if e.Log == "" {
		w.Write("<p>No update log</p></div></li>\n")
		return
	}
	w.writeChart(e.Hours)
	if e.Updated.IsZero() {
		w.Write(`<p>No update seen yet</p>`)
	} else {
		w.Write(`<p>Updated `)
		w.writeTime(e.Updated, now)
		w.Write(`</p>`)
	}
	w.Write(`<p><a class="outside" href="{}" rel="external nofollow">Update log</a></p>`+"</div></li>\n", e.Log)
}

func (w *Writer) writeTime(t, now time.Time) {
	text := "just now" // which a log in a zone to the east may be ahead of
	if now.Sub(t) >= time.Minute {
		text = humanize.RelTime(t, now, "ago", "")
	}
	exact := t.UTC().Format(time.RFC3339)
	w.Write(`<time datetime="{}" title="{}">{}</time>`, exact, exact, text)
}

// writeChart draws a bar for each day, in a box of 6 by 30 units. The scale is that of the square root,
// so one hour is a clear bar and a few are told apart.
func (w *Writer) writeChart(hours []int) {
	var bars []byte
	active := 0
	for day, n := range hours {
		if n > 0 {
			active++
			bars = strconv.AppendInt(append(bars, 'M'), int64(6*day+2), 10)
			bars = strconv.AppendInt(append(bars, " 30v-"...), int64(1+6*math.Sqrt(float64(min(n, 24)))), 10)
		}
	}
	width := strconv.Itoa(6 * len(hours))
	w.Write(`<svg viewBox="0 0 {} 30" role="img"><title>Updates on {} of the last {} days</title><path class="axis" d="M0 29h{}"/><path d="{}"/></svg>`,
		width, strconv.Itoa(active), strconv.Itoa(len(hours)), width, string(bars))
}
