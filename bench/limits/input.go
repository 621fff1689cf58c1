package main

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// numbered joins n copies of a text, with each "#" replaced by the number of the copy.
func numbered(n int, text string) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(strings.ReplaceAll(text, "#", fmt.Sprint(i)))
	}
	return all.String()
}

// endless is a start, and then a text over and over.
func endless(start, text string) io.Reader {
	return io.MultiReader(strings.NewReader(start), &loop{text: bytes.Repeat([]byte(text), 1+64<<10/len(text))})
}

type loop struct{ text, rest []byte }

func (l *loop) Read(p []byte) (int, error) {
	if len(l.rest) == 0 {
		l.rest = l.text
	}
	n := copy(p, l.rest)
	l.rest = l.rest[n:]
	return n, nil
}

// serveEndless answers with an endless document.
func serveEndless(mediaType, start, text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", mediaType)
		_, _ = io.Copy(w, endless(start, text)) // until the client leaves
	}
}

// redirectOnward sends each request on to a longer URL.
func redirectOnward(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/robots.txt" {
		http.NotFound(w, r)
		return
	}
	http.Redirect(w, r, r.URL.Path+"x", http.StatusFound)
}

// stall answers nothing until the client leaves.
func stall(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
