package pages

import "strings"

// Home is the view of a data set.
type Home struct {
	Classes   []Class
	Notice    string // in the place of the classes
	Latest    []Change
	Log       string // the URL of the update log
	About     []Property
	Downloads []Link
}

// Class is a kind of resource, with the names of some of its properties.
type Class struct {
	Link
	Properties []string
}

// Render implements View.
func (v *Home) Render(w *Writer) {
	if v.Notice != "" {
		w.empty(v.Notice)
	}
	if len(v.Classes) > 0 {
		w.Write(`<h2>Browse</h2><ul class="tiles">`)
		for _, c := range v.Classes {
			w.Write(`<li><a class="card" href="{}"><b>{}</b><span>{}</span></a></li>`, c.URL, c.Text, strings.Join(c.Properties, " · "))
		}
		w.Write(`</ul>`)
	}
	w.Write(`<div class="columns">`)
	if len(v.Latest) > 0 {
		w.Write(`<section><h2>Latest changes <a href="{}">Update log →</a></h2>`, v.Log)
		w.changes(v.Latest)
		w.Write(`</section>`)
	}
	w.Write(`<section><h2>About the data</h2><div class="card narrow">`)
	w.properties(v.About)
	w.Write(`</div>`)
	if len(v.Downloads) > 0 {
		w.Write(`<h2>Download everything</h2>`)
		w.chips(v.Downloads)
	}
	w.Write(`</section></div>`)
}
