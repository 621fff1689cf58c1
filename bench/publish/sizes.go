package main

import (
	"time"

	"github.com/triplify/triplify/bench/internal/blog"
	"github.com/triplify/triplify/bench/internal/figure"
)

// sizes times a tiny database, and the blog against one of a tenth its size.
func sizes(b *blog.Bench) {
	tiny, tenth := b.Resized(10), b.Resized(b.Posts/10)
	b.Compare(figure.Measure{What: "`dump` of 10 posts and 1,000 users", Floor: blog.Clients},
		b.Command(nil, tiny.Triplify("dump", blog.Config)...), client(tiny))

	grows := func(what string, timer func(*blog.Bench) blog.Timer) {
		b.Compare(figure.Measure{What: what + " at 10 times the size", Floor: "The smaller one", Goal: "≤ 13x"}, timer(b), timer(tenth))
	}
	grows("`dump`", func(b *blog.Bench) blog.Timer { return b.Command(nil, b.Triplify("dump", blog.Config)...) })
	grows("`dump` to RDF/JSON", func(b *blog.Bench) blog.Timer {
		return b.Command(nil, b.Triplify("dump", blog.Config, "--format", "rdfjson")...)
	})
	grows("`check`", func(b *blog.Bench) blog.Timer { return b.Command(nil, b.Triplify("check", blog.Config)...) })
	grows("A sorted listing", func(b *blog.Bench) blog.Timer {
		return b.Answers(blog.Load{Address: b.Publish(blog.Config), Path: func() string { return "post?t-order=dcterms:modified" }}, time.Millisecond)
	})
	grows("A look-up", func(b *blog.Bench) blog.Timer {
		return b.Answers(blog.Load{Address: b.Publish(blog.Config), Path: b.RandomPost}, span)
	})
}
