package publish

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/munnerz/goautoneg"

	"github.com/triplify/triplify/internal/lazyregexp"
	"github.com/triplify/triplify/rdf/syntax"
)

// format is a syntax under one media type.
type format struct {
	syntax    syntax.Syntax
	mediaType string
}

func canonical(s syntax.Syntax) *format { return &format{s, s.MediaTypes[0]} }

func (f *format) contentType() string {
	if strings.HasPrefix(f.mediaType, "text/") {
		return f.mediaType + "; charset=utf-8"
	}
	return f.mediaType
}

// formats is what a client can ask for.
type formats struct {
	offers []*format // the most preferred first
	own    []*format // each syntax under its own media type
	page   *format   // HTML, which wins no tie
	byName map[string]*format
}

func newFormats() *formats {
	f := &formats{byName: map[string]*format{}}
	var aliases []*format
	for _, s := range syntax.All() {
		if s.NewWriter == nil {
			continue
		}
		own := canonical(s)
		f.own = append(f.own, own)
		if f.offers = append(f.offers, own); s.Name == "ntriples" {
			f.offers = slices.Insert(f.offers[:len(f.offers)-1], 0, own)
		}
		f.byName[s.Name], f.byName[s.Extensions[0][1:]] = own, own
		for _, mediaType := range s.MediaTypes[1:] {
			aliases = append(aliases, &format{s, mediaType})
		}
	}
	for _, alias := range [][2]string{
		{"text/n3", "ntriples"}, {"text/rdf+n3", "ntriples"}, {"text/plain", "ntriples"},
		{"application/json", "jsonld"}, {"application/xml", "rdfxml"}, {"text/xml", "rdfxml"},
	} {
		aliases = append(aliases, &format{f.byName[alias[1]].syntax, alias[0]})
	}
	html, _ := syntax.ByName("html")
	f.page = canonical(html)
	f.offers, f.byName[html.Name] = append(append(f.offers, aliases...), f.page), f.page
	f.byName["json"], f.byName["n3"] = f.byName["rdfjson"], f.byName["ntriples"]
	return f
}

// choose returns the usable format that a request names with t-output, or else accepts best.
func (f *formats) choose(r *http.Request, hasPage bool, writable func(syntax.Syntax) bool) (*format, error) {
	usable := func(s syntax.Syntax) bool { return hasPage && s.NewWriter == nil || s.NewWriter != nil && writable(s) }
	if strings.Contains(r.URL.RawQuery, "t-output=") {
		if name := r.URL.Query().Get("t-output"); name != "" {
			named := f.byName[strings.NewReplacer("-", "", "/", "").Replace(strings.ToLower(name))]
			if named == nil || named == f.page && !hasPage {
				return nil, statusError{http.StatusBadRequest, "t-output must be one of " + f.list(func(s syntax.Syntax) string { return s.Name })}
			}
			return named, nil
		}
	}
	accept := strings.Join(r.Header["Accept"], ",")
	if accept == "*/*" || strings.TrimSpace(accept) == "" {
		return f.offers[0], nil
	}
	ranges := parseAccept(accept)
	var best *format
	var highest preference
	for _, offer := range f.offers {
		if p := preferenceFor(offer.mediaType, ranges); p.weight > 0 && p.exceeds(highest) && usable(offer.syntax) {
			best, highest = offer, p
		}
	}
	if best == nil {
		return nil, statusError{http.StatusNotAcceptable, "accept one of " + f.list(func(s syntax.Syntax) string {
			if !usable(s) {
				return ""
			}
			return s.MediaTypes[0]
		})}
	}
	return best, nil
}

// acceptNoise is what RFC 9110 allows in Accept and goautoneg misreads: quoted parameters, which may
// hold "," and ";", and white space after a weight or of tabs.
var acceptNoise = lazyregexp.New(`"(?:[^"\\]|\\.)*"|[ \t]+`)

func parseAccept(accept string) []goautoneg.Accept {
	if strings.ContainsAny(accept, "\"\t") || strings.Contains(accept, " ;") {
		accept = acceptNoise().ReplaceAllString(accept, "")
	}
	return goautoneg.ParseAccept(strings.ToLower(accept))
}

// prefersPage reports whether a request comes from someone who reads pages.
func (f *formats) prefersPage(r *http.Request) bool {
	chosen, _ := f.choose(r, true, func(syntax.Syntax) bool { return true })
	return chosen == f.page
}

// preference is how much a client wants a media type.
type preference struct {
	weight    float64
	precision int // 3 if it named the type, 2 for type/*, 1 for */*
}

func (p preference) exceeds(other preference) bool {
	return cmp.Or(cmp.Compare(p.weight, other.weight), cmp.Compare(p.precision, other.precision)) > 0
}

// preferenceFor takes the weight of the most precise range that matches (RFC 9110, section 12.5.1).
func preferenceFor(mediaType string, ranges []goautoneg.Accept) (p preference) {
	top, sub, _ := strings.Cut(mediaType, "/")
	for _, r := range ranges {
		precision := 0
		switch {
		case r.Type == top && r.SubType == sub:
			precision = 3
		case r.Type == top && r.SubType == "*":
			precision = 2
		case r.Type == "*":
			precision = 1
		}
		// Parameters are ignored, so ranges that differ in those alone count with their highest weight.
		if precision > p.precision || precision > 0 && precision == p.precision && r.Q > p.weight {
			p = preference{r.Q, precision}
		}
	}
	return p
}

func (f *formats) extensions() string {
	return f.list(func(s syntax.Syntax) string { return s.Extensions[0] })
}

// list joins what label says of each RDF syntax.
func (f *formats) list(label func(syntax.Syntax) string) string {
	var labels []string
	for _, offer := range f.own {
		if text := label(offer.syntax); text != "" {
			labels = append(labels, text)
		}
	}
	return strings.Join(labels, ", ")
}
