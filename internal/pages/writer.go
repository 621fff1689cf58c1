// Package pages is the HTML that the publisher and the registry share: one layout, one style
// sheet, and the views that fill the layout. Pages have no scripts and load nothing from elsewhere.
package pages

import (
	"html"
	"strings"
)

// markup is trusted HTML. Other packages cannot name the type, so they can only pass constants.
type markup string

// Writer builds a page. It takes the place of html/template, whose reflection costs more than the
// queries of a resource page do.
type Writer struct{ out []byte }

// Write appends constant markup in which each {} stands for the next text, escaped. A {} belongs
// in element content or in a double-quoted attribute. At the start of an href or an action it takes
// only what [clickable] allows, and gives "#" otherwise.
func (w *Writer) Write(format markup, texts ...string) {
	rest := string(format)
	for _, text := range texts {
		var before string
		before, rest, _ = strings.Cut(rest, "{}")
		if (strings.HasSuffix(before, `href="`) || strings.HasSuffix(before, `action="`)) && !clickable(text) {
			text = "#"
		}
		w.out = appendText(append(w.out, before...), text)
	}
	w.out = append(w.out, rest...)
}

// special marks the bytes that text may not be copied with.
var special = func() (table [256]bool) {
	for c := range table {
		table[c] = c >= 0x80 || strings.IndexByte(`<>&'"`, byte(c)) >= 0
	}
	return table
}()

func appendText(out []byte, text string) []byte {
	for i := range len(text) {
		if special[text[i]] {
			return append(append(out, text[:i]...), html.EscapeString(strings.ToValidUTF8(text[i:], "\uFFFD"))...)
		}
	}
	return append(out, text...)
}

// clickable reports whether a URL is a path on this server, or has the scheme http, https or mailto.
func clickable(url string) bool {
	if path, ok := strings.CutPrefix(url, "/"); ok {
		// Browsers drop tabs and line breaks, and read what follows a second slash as a host.
		return path == "" || path[0] > ' ' && path[0] != '/' && path[0] != '\\'
	}
	scheme, _, ok := strings.Cut(url, ":")
	scheme = strings.ToLower(scheme)
	return ok && (scheme == "http" || scheme == "https" || scheme == "mailto")
}

// Link is text that may lead somewhere.
type Link struct {
	Text string
	URL  string // without one that is [clickable], the text stands alone
	Hint string // shown on hovering
}

// link writes a Link.
func (w *Writer) link(l Link) {
	switch usable := clickable(l.URL); {
	case usable && l.Hint != "":
		w.Write(`<a href="{}" title="{}">{}</a>`, l.URL, l.Hint, l.Text)
	case usable:
		w.Write(`<a href="{}">{}</a>`, l.URL, l.Text)
	case l.Hint != "":
		w.Write(`<span title="{}">{}</span>`, l.Hint, l.Text)
	default:
		w.Write(`{}`, l.Text)
	}
}

// chips writes links as a row of buttons that crawlers should leave alone.
func (w *Writer) chips(links []Link) {
	w.Write(`<p class="chips">`)
	for _, l := range links {
		w.Write(`<a href="{}" rel="nofollow">{}</a> `, l.URL, l.Text)
	}
	w.Write(`</p>`)
}

// Pager is the way through a list that has several pages.
type Pager struct {
	From, To              int    // the numbers of the first and the last item shown
	First, Previous, Next string // URLs, where there are such pages
}

// pager writes a Pager, unless the list has one page.
func (w *Writer) pager(p Pager) {
	if p.First+p.Previous+p.Next == "" {
		return
	}
	w.Write(`<nav class="pager" aria-label="Pages"><span>`)
	if p.To >= p.From {
		w.Write(`{} to {}`, Number(p.From), Number(p.To))
	}
	w.Write(`</span>`)
	if p.First != "" {
		w.Write(`<a href="{}">First</a>`, p.First)
	}
	if p.Previous != "" {
		w.Write(`<a href="{}" rel="prev">← Previous</a>`, p.Previous)
	}
	if p.Next != "" {
		w.Write(`<a href="{}" rel="next">Next →</a>`, p.Next)
	}
	w.Write(`</nav>`)
}

// empty writes the notice that stands in the place of a list without items.
func (w *Writer) empty(text string) { w.Write(`<p class="card empty">{}</p>`, text) }
