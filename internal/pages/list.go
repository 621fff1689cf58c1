package pages

import "strings"

// maxID is how many bytes of an id stand beside a name.
const maxID = 40

// List is the view of one page of a class.
type List struct {
	Action  string   // the path that the form goes to
	Kept    []Choice // the parameters that the form passes on
	Columns []Choice // to filter on
	Orders  []Choice
	Order   string
	Filters []Link // those in force, each with the URL of the list without it

	Headers []Link // of the cells; without any, the list has names alone
	Rows    []Row
	Pager   Pager
}

// The parameters that the form of a List sends.
const (
	ColumnParam = "t-column"
	ValueParam  = "t-value"
	OrderParam  = "t-order"
)

// Choice is a value of a form, with the name that it is shown or sent under.
type Choice struct{ Name, Value string }

// Row is one resource of a List.
type Row struct {
	Name  Value
	ID    string
	Cells [][]Value
}

// Render implements View.
func (v *List) Render(w *Writer) {
	v.writeForm(w)
	switch {
	case len(v.Rows) == 0 && len(v.Filters) > 0:
		w.empty("Nothing matches. A filter compares whole values, letter for letter, and takes an id for a link.")
	case len(v.Rows) == 0:
		w.empty("There is nothing here.")
	case len(v.Headers) == 0:
		w.Write(`<ul class="card names">`)
		for _, row := range v.Rows {
			w.Write(`<li><a href="{}"><bdi>{}</bdi>`, row.Name.URL, row.Name.Text)
			if !strings.HasSuffix(" "+row.Name.Text, " "+row.ID) {
				w.Write(` <small>{}</small>`, Shorten(row.ID, maxID))
			}
			w.Write("</a></li>\n")
		}
		w.Write(`</ul>`)
	default:
		v.writeTable(w)
	}
	w.pager(v.Pager)
}

func (v *List) writeForm(w *Writer) {
	w.Write(`<form class="tools" action="{}">`, v.Action)
	for _, kept := range v.Kept {
		w.Write(`<input type="hidden" name="{}" value="{}">`, kept.Name, kept.Value)
	}
	w.Write(`<label>Filter on`)
	w.choose(ColumnParam, v.Columns, "")
	w.Write(`</label><label class="wide">Exact value<input name="{}"></label><label>Sort by`, ValueParam)
	w.choose(OrderParam, v.Orders, v.Order)
	w.Write(`</label><button>Apply</button></form>`)
	if len(v.Filters) > 0 {
		w.Write(`<p class="chips active">`)
		for _, f := range v.Filters {
			w.Write(`<a href="{}" rel="nofollow" aria-label="Remove the filter {}">{} ×</a> `, f.URL, f.Text, f.Text)
		}
		w.Write(`</p>`)
	}
}

// choose writes a drop-down list.
func (w *Writer) choose(name string, choices []Choice, chosen string) {
	w.Write(`<select name="{}">`, name)
	for _, c := range choices {
		if c.Value == chosen {
			w.Write(`<option value="{}" selected>{}</option>`, c.Value, c.Name)
		} else {
			w.Write(`<option value="{}">{}</option>`, c.Value, c.Name)
		}
	}
	w.Write(`</select>`)
}

func (v *List) writeTable(w *Writer) {
	w.Write(`<div class="card scroll" tabindex="0" role="region" aria-label="Resources"><table><thead><tr><th scope="col">Resource</th>`)
	for _, header := range v.Headers {
		w.Write(`<th scope="col">`)
		w.link(header)
		w.Write(`</th>`)
	}
	w.Write(`</tr></thead><tbody>`)
	for _, row := range v.Rows {
		w.Write(`<tr><th scope="row">`)
		w.value(row.Name)
		w.Write(`</th>`)
		for _, cell := range row.Cells {
			w.Write(`<td>`)
			w.values(cell)
			w.Write(`</td>`)
		}
		w.Write("</tr>\n")
	}
	w.Write(`</tbody></table></div>`)
}
