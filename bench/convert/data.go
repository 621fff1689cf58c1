package main

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/rdf/syntax"
)

const (
	site    = "https://blog.example/"
	dcterms = "http://purl.org/dc/terms/"
	sioc    = "http://rdfs.org/sioc/ns#"
)

// style is the kind of text that posts have.
type style struct {
	name   string
	words  string
	length int // of the first paragraph, in words
}

var (
	latin = style{"latin", `the of and a to in is that for it with as was on be by data linked web graph resource
		statement publisher crawler vocabulary database query update Zürich naïve 東京 "quoted" R&D <b>`, 20}
	nonLatin = style{"non-latin", `данные связанные сеть 数据 图书馆 語彙 データベース بيانات شبكة δεδομένα डेटा 🌍`, 20}
	lengthy  = style{"lengthy", latin.words, 220_000}
)

func named(name string) syntax.Syntax {
	s, _ := syntax.ByName(name)
	return s
}

// document returns the path of a file of posts, which it writes at the first call.
func (b *bench) document(name string, st style, posts int) string {
	s := named(name)
	path := filepath.Join(b.dir, fmt.Sprint(st.name, posts, s.Extensions[0]))
	if _, err := os.Stat(path); err == nil {
		return path
	}
	if name == "n3" {
		s = named("turtle") // which is N3 too
	}
	file, err := os.Create(path)
	b.Check(err)
	b.Check(errors.Join(writePosts(file, s, st, posts), file.Close()))
	return path
}

// writePosts writes statements about so many blog posts, twelve for each.
func writePosts(out io.Writer, s syntax.Syntax, style style, posts int) error {
	words := strings.Fields(style.words)
	w := s.NewWriter(out, rdf.WriteOptions{Prefixes: map[string]string{
		"dcterms": dcterms, "sioc": sioc, "xsd": rdf.XSD, "post": site + "post/", "tag": site + "tag/",
	}})
	defer w.Discard()
	random := rand.New(rand.NewPCG(1, 2))
	text := func(n int) string {
		chosen := make([]string, n)
		for i := range chosen {
			chosen[i] = words[min(random.IntN(len(words)), random.IntN(len(words)))]
		}
		return strings.Join(chosen, " ")
	}
	link := func(class string, n int) rdf.Term { return rdf.IRI(site + class + "/" + strconv.Itoa(random.IntN(n))) }
	for id := range posts {
		post, note := rdf.IRI(site+"post/"+strconv.Itoa(id)), rdf.Blank("note"+strconv.Itoa(id))
		created := fmt.Sprintf("20%02d-%02d-%02dT12:00:00Z", random.IntN(25), 1+random.IntN(12), 1+random.IntN(28))
		for _, st := range []struct {
			subject   rdf.Term
			predicate string
			object    rdf.Term
		}{
			{post, rdf.RDFType, rdf.IRI(sioc + "Post")},
			{post, dcterms + "title", rdf.LangText(text(6), "en")},
			{post, sioc + "content", rdf.Text(text(style.length) + "\n" + text(random.IntN(40)))},
			{post, dcterms + "created", rdf.Typed(created, rdf.IRI(rdf.XSDDateTime))},
			{post, sioc + "num_views", rdf.Typed(strconv.Itoa(random.IntN(1e5)), rdf.IRI(rdf.XSDInteger))},
			{post, sioc + "has_creator", link("user", 1e4)},
			{post, sioc + "topic", link("tag", 500)},
			{post, sioc + "topic", link("tag", 500)},
			{post, sioc + "links_to", link("post", posts)},
			{post, sioc + "has_reply", note},
			{note, sioc + "content", rdf.Text(text(10))},
			{note, sioc + "has_creator", link("user", 1e4)},
		} {
			if err := w.Write(rdf.Quad{Subject: st.subject, Predicate: rdf.IRI(st.predicate), Object: st.object}); err != nil {
				return err
			}
		}
	}
	return w.Close()
}
