// Publish times dumps and look-ups against their floors, on a blog of 3.1M triples in each database.
//
//	go run ./bench/publish [-only PART,...] [sqlite|postgres|mysql]...
//
// The part "memory" dumps 30M triples, and runs only if it is named.
package main

import "github.com/triplify/triplify/bench/internal/blog"

func main() {
	blog.Main(blog.Posts,
		blog.Part{Name: "dump", Measure: dump},
		blog.Part{Name: "syntaxes", Measure: dumpSyntaxes},
		blog.Part{Name: "lookup", Measure: lookup},
		blog.Part{Name: "tree", Measure: tree},
		blog.Part{Name: "sizes", Measure: sizes},
		blog.Part{Name: "memory", Measure: memory, Long: true},
	)
}
