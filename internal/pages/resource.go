package pages

// Resource is the view of the statements at one URL.
type Resource struct {
	IRI        string // of the main subject, if there is one
	Properties []Property
	Incoming   []Property // what links to the main subject, by predicate
	Searches   []Link     // lists of what may link to it
	Others     []Subject
	MoreOthers Link
	Pager      Pager
	Notice     string
}

// Subject is a further resource that a page describes.
type Subject struct {
	Name       Value
	Anchor     string // its fragment, if its IRI lies on this page
	Properties []Property
}

// Render implements View.
func (v *Resource) Render(w *Writer) {
	if v.Notice != "" {
		w.empty(v.Notice)
	}
	if v.IRI != "" {
		w.Write(`<section class="card"><p class="iri"><b>IRI</b> <code>{}</code></p>`, v.IRI)
		w.properties(v.Properties)
		w.Write(`</section>`)
	}
	if len(v.Incoming)+len(v.Searches) > 0 {
		w.Write(`<h2>What links here</h2>`)
	}
	if len(v.Incoming) > 0 {
		w.Write(`<section class="card">`)
		w.properties(v.Incoming)
		w.Write(`</section>`)
	}
	if len(v.Searches) > 0 {
		w.chips(v.Searches)
	}
	if len(v.Others) > 0 && v.IRI != "" {
		w.Write(`<h2>Also described here</h2>`)
	}
	w.Write(`<div class="subjects">`)
	for _, s := range v.Others {
		if s.Anchor != "" {
			w.Write(`<section class="card" id="{}"><h3>`, s.Anchor)
		} else {
			w.Write(`<section class="card"><h3>`)
		}
		w.value(s.Name)
		w.Write(`</h3>`)
		w.properties(s.Properties)
		w.Write(`</section>`)
	}
	w.Write(`</div>`)
	if v.MoreOthers.URL != "" {
		w.chips([]Link{v.MoreOthers})
	}
	w.pager(v.Pager)
}
