package main

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/triplify/triplify/bench/internal/blog"
	"github.com/triplify/triplify/bench/internal/figure"
	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/rdf/turtle"
)

// The syntaxes that stand for all that stream, and their peers.
const (
	three      = "N-Triples / Turtle / RDF/XML"
	threePeers = "serdi / serdi / rapper"
)

var threeNames = []string{"ntriples", "turtle", "rdfxml"}

func (b *bench) reading() {
	size := fmt.Sprintf("%dk statements", 12*b.posts/1000)
	for _, name := range []string{"ntriples", "nquads", "turtle", "trig", "n3"} {
		b.Add(figure.Measure{What: "`convert`, " + size + ": N-Triples / N-Quads / Turtle / TriG / N3", Floor: "serdi", Goal: "≤ 0.5x"},
			b.againstPeer(b.document(name, latin, b.posts)))
	}
	b.Add(figure.Measure{What: "`convert`, " + size + ": RDF/XML", Floor: "rapper", Goal: "≤ 0.77x"},
		b.againstPeer(b.document("rdfxml", latin, b.posts)))
}

func (b *bench) shapes() {
	for _, name := range threeNames {
		b.Add(figure.Measure{What: "`convert`, non-Latin text: " + three, Floor: threePeers}, b.againstPeer(b.document(name, nonLatin, b.posts/2)))
		b.Add(figure.Measure{What: "`convert`, 1 MB values: " + three, Floor: threePeers}, b.againstPeer(b.document(name, lengthy, 20)))
	}
}

func (b *bench) writing() {
	file := b.document("ntriples", latin, b.posts)
	for _, format := range []string{"nquads", "turtle", "trig", "rdfxml", "jsonld", "rdfjson"} {
		b.Add(figure.Measure{What: "`convert` to N-Quads / Turtle / TriG / RDF/XML / JSON-LD / RDF/JSON", Floor: "To N-Triples"},
			ratio(b.convert(file, format), b.convert(file, "ntriples")))
	}
}

func (b *bench) compression() {
	file := b.document("ntriples", latin, b.posts/4)
	plain := b.convert(file, "ntriples")
	for _, c := range []struct{ program, extension string }{{"gzip", ".gz"}, {"zstd", ".zst"}, {"bzip2", ".bz2"}} {
		b.cpu(nil, c.program, "-k", file)()
		b.Add(figure.Measure{What: "`convert` from gzip / zstd / bzip2", Floor: "That program, then `convert`"},
			ratio(b.convert(file+c.extension, "ntriples"), b.cpu(nil, c.program, "-dc", file+c.extension).plus(plain)))
		if c.program != "bzip2" {
			b.Add(figure.Measure{What: "`convert` to gzip / zstd", Floor: "`convert`, then that program"},
				ratio(b.cpu(nil, b.binary, "convert", file, "-o", file+c.extension), plain.plus(b.cpu(nil, c.program, "-c", file))))
		}
	}
}

// small times documents of 5 KB as commands, and as a crawler meets them, in a running program.
func (b *bench) small() {
	const posts, copies = 5, 1000
	for _, name := range threeNames {
		b.Add(figure.Measure{What: "`convert`, 5 KB: " + three, Floor: threePeers}, b.againstPeer(b.document(name, latin, posts)))
		read := func(posts, times int) timer {
			text := b.text(name, posts)
			return b.wall(func() (err error) {
				for range times {
					w := turtle.NewNTriplesWriter(io.Discard, rdf.WriteOptions{})
					err = errors.Join(err, named(name).Read(bytes.NewReader(text), rdf.ReadOptions{}, w.Write), w.Close())
				}
				return err
			})
		}
		b.Add(figure.Measure{What: "Go API, 1,000 documents of 5 KB: " + three, Floor: "One document as large as all"},
			ratio(read(posts, copies), read(posts*copies, 1)))
	}
}

// tokenizer shows what a reader built on encoding/xml would spend before it made any statement.
func (b *bench) tokenizer() {
	text := b.text("rdfxml", b.posts/4)
	tokens := b.wall(func() error {
		for d := xml.NewDecoder(bytes.NewReader(text)); ; {
			if _, err := d.Token(); errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
		}
	})
	ours := b.wall(func() error {
		return named("rdfxml").Read(bytes.NewReader(text), rdf.ReadOptions{}, func(rdf.Quad) error { return nil })
	})
	b.Add(figure.Measure{What: "Go API, `rdfxml.Read`", Floor: "`encoding/xml`, tokens alone"}, ratio(ours, tokens))
}

func (b *bench) growth() {
	for _, name := range threeNames {
		b.Add(figure.Measure{What: "`convert`, 10x the size: " + three, Floor: "A tenth of it", Goal: "≤ 13x"},
			ratio(b.convert(b.document(name, latin, 5*b.posts), "ntriples"), b.convert(b.document(name, latin, b.posts/2), "ntriples")))
		b.Add(figure.Measure{What: "`convert`, memory at 1 GB: " + three}, figure.MB(b.peak(name, 1000<<30/len(b.text(name, 1000)))))
	}
}

func (b *bench) text(name string, posts int) []byte {
	text, err := os.ReadFile(b.document(name, latin, posts))
	b.Check(err)
	return text
}

// peak streams a document through triplify, and returns the most bytes that it held.
func (b *bench) peak(name string, posts int) int64 {
	r, w := io.Pipe()
	defer r.Close()
	go func() { w.CloseWithError(writePosts(w, named(name), latin, posts)) }()
	return b.Use(blog.Program{Args: []string{b.binary, "convert", "--from", name}, Stdin: r}).Peak
}
