package pages

import (
	"io"
	"net/http"
	"strconv"
	"sync"
)

// ContentType is that of every page.
const ContentType = "text/html; charset=utf-8"

// SetHeaders adds the headers that confine a page to its own styles and forms.
func SetHeaders(header http.Header) {
	header["Content-Security-Policy"] = []string{
		"default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
	}
}

// Site is what all pages of a server have in common.
type Site struct {
	Title   string
	Root    string // the path of the home page, which ends in a slash; [Assets] lie below it
	Nav     []Link
	Licence Link
}

// Page is one page of a Site.
type Page struct {
	Title   string
	Section string // the URL of the entry of [Site.Nav] that the page belongs to
	Trail   []Link // the pages above this one
	Kind    string // a word or two above the title
	Lead    string // a paragraph below the title
	Formats []Format
	Body    View
}

// Format is the data of a page in another syntax.
type Format struct{ Name, MediaType, URL string }

// View is the content of a page.
type View interface{ Render(*Writer) }

var writers = sync.Pool{New: func() any { return new(Writer) }}

// Render writes a whole page.
func (s *Site) Render(out io.Writer, p *Page) error {
	w := writers.Get().(*Writer)
	defer writers.Put(w)
	w.out = w.out[:0]

	s.writeHead(w, p)
	w.Write(`<body><a class="skip" href="#main">Skip to the content</a>
<header><a class="brand" href="{}">{}</a><nav aria-label="Site">`, s.Root, s.Title)
	for _, l := range s.Nav {
		if l.URL == p.Section {
			w.Write(`<a href="{}" aria-current="true">{}</a>`, l.URL, l.Text)
		} else {
			w.link(l)
		}
	}
	w.Write("</nav></header>\n<main id=\"main\">")
	p.writeHeading(w)
	if p.Body != nil {
		p.Body.Render(w)
	}
	w.Write("</main>\n<footer><p>")
	if s.Licence.Text != "" {
		w.Write(`Licence: `)
		w.link(s.Licence)
	}
	w.Write("</p><p>Published with triplify</p></footer></body></html>\n")
	_, err := out.Write(w.out)
	return err
}

func (s *Site) writeHead(w *Writer, p *Page) {
	w.Write(`<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>{}`, p.Title)
	if p.Title != s.Title {
		w.Write(` · {}`, s.Title)
	}
	w.Write(`</title>
<link rel="stylesheet" href="{}{}?{}"><link rel="icon" href="{}{}?{}">`, s.Root, stylePath, assetVersion(), s.Root, iconPath, assetVersion())
	if len(p.Formats) > 0 {
		w.Write(`<link rel="alternate" type="{}" href="{}">`, p.Formats[0].MediaType, p.Formats[0].URL)
	}
	w.Write("</head>\n")
}

func (p *Page) writeHeading(w *Writer) {
	w.Write(`<div class="heading"><div>`)
	if len(p.Trail) > 0 {
		w.Write(`<nav class="trail" aria-label="Breadcrumb">`)
		for _, l := range p.Trail {
			w.link(l)
		}
		w.Write(`</nav>`)
	} else if p.Kind != "" {
		w.Write(`<p class="trail">{}</p>`, p.Kind)
	}
	w.Write(`<h1 dir="auto">{}</h1>`, p.Title)
	if p.Lead != "" {
		w.Write(`<p class="lead" dir="auto">{}</p>`, p.Lead)
	}
	w.Write(`</div>`)
	if len(p.Formats) > 0 {
		w.Write(`<nav class="formats" aria-label="This page as data">`)
		for _, f := range p.Formats {
			w.Write(`<a href="{}" rel="nofollow">{}</a>`, f.URL, f.Name)
		}
		w.Write(`</nav>`)
	}
	w.Write("</div>\n")
}

// Fail answers with an error page. The text says what went wrong, as a clause.
func (s *Site) Fail(w http.ResponseWriter, status int, text string) {
	s.Send(w, status, &Page{
		Title: Name(http.StatusText(status)), Kind: "Error " + strconv.Itoa(status), Lead: capitalise(text) + ".", Body: wayOut{s.Root},
	})
}

type wayOut struct{ home string }

func (v wayOut) Render(w *Writer) {
	w.Write(`<p><a class="button" href="{}">Go to the home page</a></p>`, v.home)
}
