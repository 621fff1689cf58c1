package main

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log"
	"net/http"
	"os"
	"strings"

	"github.com/triplify/triplify/crawler"
	"github.com/triplify/triplify/crawler/fetch"
	"github.com/triplify/triplify/crawler/sink"
	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/rdf/rdfxml"
	"github.com/triplify/triplify/rdf/syntax"
	"github.com/triplify/triplify/rdf/turtle"
)

// childFlag makes this program a floor, or a user of the library, so that it can be measured as a process.
const childFlag = "-child"

func runChild(role string, args []string) {
	roles := map[string]func(string, string) error{"crawl": crawlFromGo, "convert": convertEach, "loop": getEach}
	if err := roles[role](args[0], args[1]); err != nil {
		log.Fatal(err)
	}
}

func crawlFromGo(seeds, output string) error {
	ctx := context.Background()
	list, err := os.ReadFile(seeds)
	if err != nil {
		return err
	}
	file, err := sink.NewFile(output, sink.FileOptions{})
	if err != nil {
		return err
	}
	c, err := crawler.Open(ctx, crawler.Options{Strategy: crawler.LoadBalanced{}, Fetch: fetch.Options{Delay: fetch.None}, Sink: file})
	if err != nil {
		return err
	}
	return errors.Join(c.Seed(ctx, crawler.ReadURLs(bytes.NewReader(list), seeds)), c.Run(ctx), file.Close(), c.Close())
}

// convert writes a document into a graph of its own, as a crawl does.
func convert(out rdf.Writer, read rdf.ReadFunc, in io.Reader, url string) error {
	graph := rdf.IRI(url)
	return read(in, rdf.ReadOptions{Base: url}, func(q rdf.Quad) error {
		q.Graph = graph
		return out.Write(q)
	})
}

// convertEach converts what [web.writeEach] wrote.
func convertEach(syntaxName, input string) error {
	text, err := os.ReadFile(input)
	if err != nil {
		return err
	}
	file, err := os.Create(input + ".nq")
	if err != nil {
		return err
	}
	s, _ := syntax.ByName(syntaxName)
	out := turtle.NewNQuadsWriter(file, rdf.WriteOptions{})
	for document := range bytes.SplitSeq(text, []byte{0}) {
		if err := convert(out, s.Read, bytes.NewReader(document), page{}.document()); err != nil {
			return err
		}
	}
	return errors.Join(out.Close(), file.Close())
}

// getEach converts the RDF/XML at each URL of a list, through the proxy that the environment names.
func getEach(list, output string) error {
	text, err := os.ReadFile(list)
	if err != nil {
		return err
	}
	file, err := os.Create(output)
	if err != nil {
		return err
	}
	out := turtle.NewNQuadsWriter(file, rdf.WriteOptions{})
	for url := range strings.FieldsSeq(string(text)) {
		response, err := http.Get(url)
		if err != nil {
			return err
		}
		if err := errors.Join(convert(out, rdfxml.Read, response.Body, url), response.Body.Close()); err != nil {
			return err
		}
	}
	return errors.Join(out.Close(), file.Close())
}
