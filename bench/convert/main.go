// Convert times triplify convert and the streaming readers, against serdi and rapper. It needs
// those, GNU time, gzip, bzip2 and zstd.
//
//	go run ./bench/convert [-only reading,shapes,writing,compression,small,tokenizer,growth] [FILE...]
//
// Files take the place of the generated documents, and are only read.
package main

import (
	"flag"
	"path/filepath"
	"strings"

	"github.com/triplify/triplify/bench/internal/blog"
	"github.com/triplify/triplify/bench/internal/figure"
)

type bench struct {
	*blog.Harness
	figure.Table
	binary, dir string
	posts       int
}

func main() {
	b := &bench{Harness: &blog.Harness{}}
	only := flag.String("only", "reading,shapes,writing,compression,small,tokenizer,growth", "what to measure")
	flag.StringVar(&b.binary, "binary", "", "the triplify to time (default: build it)")
	flag.IntVar(&b.posts, "posts", 40_000, "blog posts in the large documents, at twelve statements each")
	flag.Parse()
	defer b.Close()
	defer b.Print()
	if b.dir = b.TempDir(); b.binary == "" {
		b.binary = b.Build()
	}
	if flag.NArg() > 0 {
		for _, file := range flag.Args() {
			b.Add(figure.Measure{What: "`convert` " + filepath.Base(file), Floor: "serdi, or rapper for RDF/XML"}, b.againstPeer(file))
		}
		return
	}
	parts := map[string]func(){
		"reading": b.reading, "shapes": b.shapes, "writing": b.writing, "compression": b.compression,
		"small": b.small, "tokenizer": b.tokenizer, "growth": b.growth,
	}
	for part := range strings.SplitSeq(*only, ",") {
		if parts[part] == nil {
			b.Fatalf("-only: there is no %q", part)
		}
		parts[part]()
	}
}
