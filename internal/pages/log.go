package pages

import (
	"strconv"
	"time"
)

// Log is the view of a period of an update log.
type Log struct {
	Shape   Shape
	Grids   []Grid
	Heading string // of the changes
	Changes []Change
	Pager   Pager
}

// Shape is how the cells of a heat map are laid out.
type Shape string

// The shapes.
const (
	Years    Shape = "years"  // a line of twelve months for each grid
	Months   Shape = "months" // a small calendar for each grid
	Calendar Shape = "days"   // one large calendar
	Hours    Shape = "hours"
	Sixty    Shape = "sixty" // minutes or seconds
)

// Grid is a period that is divided into cells.
type Grid struct {
	Name  Link
	Start time.Time
	Cells []Cell
}

// Cell is a period with its number of changes.
type Cell struct {
	Link  // Hint names the period in full
	Count int
	More  bool // there may be more than were counted
}

// Change is an entry of an update log.
type Change struct {
	Anchor   string
	Time     Link
	Resource Value
	Class    string
	Deleted  bool
	Details  []Property
}

// Render implements View.
func (v *Log) Render(w *Writer) {
	if len(v.Changes) == 0 {
		w.empty("Nothing changed in this period.")
		w.pager(v.Pager)
		return
	}
	if len(v.Grids) > 0 {
		v.writeMap(w)
	}
	w.Write(`<h2>{}</h2>`, v.Heading)
	w.changes(v.Changes)
	w.pager(v.Pager)
}

// shades is the number of colours for cells that hold a change.
const shades = 4

// shade returns the colour of a cell on a scale that ends at most.
func (c Cell) shade(most int) int {
	if c.More {
		return shades
	}
	return (c.Count*shades + most - 1) / most
}

func (c Cell) amount() string {
	if c.More {
		return Number(c.Count) + "+"
	}
	return Number(c.Count)
}

func (c Cell) changes() string {
	if c.Count == 1 && !c.More {
		return "1 change"
	}
	return c.amount() + " changes"
}

func (v *Log) writeMap(w *Writer) {
	most, total := 2, Cell{}
	for _, g := range v.Grids {
		for _, c := range g.Cells {
			most, total.Count, total.More = max(most, c.Count), total.Count+c.Count, total.More || c.More
		}
	}
	w.Write(`<nav class="card heat" aria-label="Periods with changes"><div class="{}">`, string(v.Shape))
	for _, g := range v.Grids {
		w.Write(`<div>`)
		if g.Name.Text != "" {
			w.Write(`<b>`)
			w.link(g.Name)
			w.Write(`</b>`)
		}
		if v.Shape == Months || v.Shape == Calendar {
			w.Write(`<p class="cells weekdays" aria-hidden="true"><i>Mo</i><i>Tu</i><i>We</i><i>Th</i><i>Fr</i><i>Sa</i><i>Su</i></p>`)
			w.Write(`<p class="cells from-{}">`, g.Start.Weekday().String())
		} else {
			w.Write(`<p class="cells">`)
		}
		for _, c := range g.Cells {
			if c.Count == 0 {
				w.Write(`<i aria-hidden="true">{}</i>`, c.Text)
				continue
			}
			hint := c.Hint + ": " + c.changes()
			w.Write(`<a class="s{}" href="{}" title="{}" aria-label="{}">{}<small>{}</small></a>`,
				strconv.Itoa(c.shade(most)), c.URL, hint, hint, c.Text, c.amount())
		}
		w.Write("</p></div>\n")
	}
	w.Write(`</div><p class="legend"><b>{}</b><span aria-hidden="true">Fewer <i></i><i class="s1"></i><i class="s2"></i>`+
		`<i class="s3"></i><i class="s4"></i> More</span></p></nav>`, total.changes())
}

// changes writes entries of an update log.
func (w *Writer) changes(changes []Change) {
	w.Write(`<ol class="card changes">`)
	for _, c := range changes {
		if c.Anchor != "" {
			w.Write(`<li id="{}">`, c.Anchor)
		} else {
			w.Write(`<li>`)
		}
		if c.Deleted {
			w.Write(`<span class="badge removed">Removed</span><b>`)
		} else {
			w.Write(`<span class="badge">Updated</span><b>`)
		}
		w.value(c.Resource)
		w.Write(`</b><p>{}`, c.Class)
		for i, p := range c.Details {
			if i > 0 || c.Class != "" {
				w.Write(` · `)
			}
			w.Write(`{} `, p.Name.Text)
			w.values(p.Values)
		}
		w.Write(`</p><span class="when">`)
		w.link(c.Time)
		w.Write("</span></li>\n")
	}
	w.Write(`</ol>`)
}
