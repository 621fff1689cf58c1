package publish

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/triplify/triplify/internal/pages"
	"github.com/triplify/triplify/mapping"
	"github.com/triplify/triplify/rdf"
)

const (
	listRows, maxListRows = 60, 500
	maxListColumns        = 8
	maxCellValues         = 3
	maxCellText           = 80
	// Past maxStepBack there is no link to the previous page, which is found by counting.
	maxStepBack = 10_000
)

// filterFromForm turns what the form of a list sends into the parameters of a listing.
func filterFromForm(params url.Values) (_ url.Values, fromForm bool) {
	if !params.Has(pages.ColumnParam) {
		return nil, false
	}
	column, value := params.Get(pages.ColumnParam), params.Get(pages.ValueParam)
	if value != "" && !slices.Contains(params[column], value) {
		params.Add(column, value)
	}
	return with(params, pages.ColumnParam, "", pages.ValueParam, "", pages.OrderParam, params.Get(pages.OrderParam)), true
}

// classList is the page of a class in the making.
type classList struct {
	linker
	class  *mapping.ClassOutline
	params url.Values // without the position
	view   pages.List
}

func (h *Handler) listPage(ctx context.Context, s *schema, r *http.Request, class string) (*pages.Page, error) {
	path, params := pathOf(r), r.URL.Query()
	page := &pages.Page{Title: pages.Name(class), Trail: []pages.Link{{Text: "Data", URL: h.mount}}}
	if h.settings.Depth == mapping.DepthResources {
		page.Body = &pages.Resource{Notice: noLists}
		return page, nil
	}

	size, _ := strconv.Atoi(params.Get("t-results")) // the route has checked these
	start, _ := strconv.Atoi(params.Get("t-start"))
	if size = min(size, maxListRows); size == 0 {
		size = listRows
	}
	paged := with(params, "t-results", strconv.Itoa(size))
	listing, err := h.mapping.Listing(path, paged)
	if err != nil {
		return nil, err
	}
	found, err := h.mapping.Page(ctx, listing)
	if err != nil {
		return nil, err
	}

	l := &classList{linker: linker{Handler: h, schema: s}, class: s.class(class), params: with(params, "t-start", "", "t-after", "")}
	l.view.Pager = pages.Pager{From: start + 1, To: start + len(found.Keys)}
	if found.Next != nil {
		l.view.Pager.Next = h.reference(path, found.Next.Encode())
	}
	if start > 0 {
		l.view.Pager.First = l.url()
	}
	if start > 0 && start <= maxStepBack {
		l.view.Pager.Previous = l.url("t-start", strconv.Itoa(max(start-size, 0)))
	}
	if err := l.addRows(ctx, found); err != nil {
		return nil, err
	}
	page.Formats, page.Body = h.otherFormats(path, paged), &l.view
	l.addForm()
	filters := l.activeFilters()
	if err := l.finish(ctx); err != nil {
		return nil, err
	}
	for _, f := range filters {
		l.view.Filters = append(l.view.Filters, pages.Link{Text: f.name + ": " + f.value.Text, URL: f.without})
	}
	return page, nil
}

// url returns the first page of the list with some parameters changed.
func (l *classList) url(namesAndValues ...string) string {
	return l.reference(l.class.IRI[len(l.mapping.Base()):], with(l.params, namesAndValues...).Encode())
}

func (l *classList) columnName(c mapping.Column) string {
	return l.schema.termName(c.Predicate.Value())
}

func (l *classList) addForm() {
	v := &l.view
	v.Action, v.Order = l.listURL(l.class), l.params.Get(pages.OrderParam)
	for _, name := range slices.Sorted(maps.Keys(l.params)) {
		for _, value := range l.params[name] {
			if name != pages.OrderParam {
				v.Kept = append(v.Kept, pages.Choice{Name: name, Value: value})
			}
		}
	}
	v.Orders = []pages.Choice{{Name: "Id"}, {Name: "Id, descending", Value: l.class.ID + " DESC"}}
	for _, c := range l.class.Columns {
		name := l.columnName(c)
		if c.Sortable {
			v.Orders = append(v.Orders, pages.Choice{Name: name, Value: c.Name}, pages.Choice{Name: name + ", descending", Value: c.Name + " DESC"})
		}
		if c.Class != "" {
			name += " (id)"
		}
		if c.Filterable {
			v.Columns = append(v.Columns, pages.Choice{Name: name, Value: c.Name})
		}
	}
	v.Columns = append(v.Columns, pages.Choice{Name: "Id", Value: l.class.ID})
}

// filter is one that is in force.
type filter struct {
	name    string
	value   pages.Value
	without string // the URL of the list without it
}

func (l *classList) activeFilters() (filters []*filter) {
	for _, param := range slices.Sorted(maps.Keys(l.params)) {
		name, class := "Id", ""
		if i := slices.IndexFunc(l.class.Columns, func(c mapping.Column) bool { return strings.EqualFold(c.Name, param) }); i >= 0 {
			name, class = l.columnName(l.class.Columns[i]), l.class.Columns[i].Class
		} else if !strings.EqualFold(param, l.class.ID) {
			continue
		}
		for i, value := range l.params[param] {
			rest := with(l.params)
			rest[param] = slices.Delete(slices.Clone(rest[param]), i, i+1)
			f := &filter{name: name, without: l.reference(l.class.IRI[len(l.mapping.Base()):], rest.Encode())}
			if f.value.Text = pages.Shorten(value, maxLabel); class != "" && value != "" {
				l.set(&f.value, "", l.mapping.DocumentName(mapping.Key{Class: class, ID: value}))
			}
			filters = append(filters, f)
		}
	}
	return filters
}

// addRows names each resource. It shows their properties only where the RDF listing does.
func (l *classList) addRows(ctx context.Context, found *mapping.Page) error {
	columns := l.addHeaders()
	rows := make(map[rdf.Term]*pages.Row, len(found.Keys))
	l.view.Rows = make([]pages.Row, len(found.Keys))
	for i, key := range found.Keys {
		row := &l.view.Rows[i]
		name := l.mapping.DocumentName(key)
		row.ID, row.Cells, rows[name] = key.ID, make([][]pages.Value, len(columns)), row
		l.set(&row.Name, "", name)
	}
	if columns == nil {
		return nil
	}
	return l.mapping.EmitPage(ctx, found, func(q rdf.Quad) error {
		if column := slices.Index(columns, q.Predicate); column >= 0 {
			l.addToCell(&rows[q.Graph].Cells[column], q)
		}
		return nil
	})
}

// addHeaders chooses the columns of the table: the first few, but not the one that names the rows.
func (l *classList) addHeaders() (predicates []rdf.Term) {
	if l.settings.Depth >= mapping.DepthClasses || len(l.class.Columns) == 0 {
		return nil
	}
	rank := func(c mapping.Column) int {
		if c.Link {
			return 0
		}
		return pages.LabelRank(c.Predicate.Value())
	}
	label := slices.MaxFunc(l.class.Columns, func(a, b mapping.Column) int { return rank(a) - rank(b) })
	for _, c := range l.class.Columns {
		if c == label && rank(c) > 0 || len(predicates) == maxListColumns || slices.Contains(predicates, c.Predicate) {
			continue
		}
		header := pages.Link{Text: l.columnName(c)}
		switch order := l.params.Get(pages.OrderParam); {
		case !c.Sortable:
		case order == c.Name:
			header.Text, header.URL = header.Text+" ↑", l.url(pages.OrderParam, c.Name+" DESC")
		case order == c.Name+" DESC":
			header.Text += " ↓"
			fallthrough
		default:
			header.URL = l.url(pages.OrderParam, c.Name)
		}
		predicates, l.view.Headers = append(predicates, c.Predicate), append(l.view.Headers, header)
	}
	return predicates
}

// addToCell keeps only what a cell has room for, since documents may be large.
func (l *classList) addToCell(cell *[]pages.Value, q rdf.Quad) {
	switch len(*cell) {
	case 0:
		*cell = make([]pages.Value, 0, maxCellValues+1) // the linker needs its values to stay in place
	case maxCellValues:
		q.Object = rdf.Text("…")
	case maxCellValues + 1:
		return
	}
	*cell = append(*cell, pages.Value{})
	v := &(*cell)[len(*cell)-1]
	l.set(v, q.Predicate.Value(), q.Object)
	v.Text = strings.Clone(pages.Shorten(v.Text, maxCellText))
}
