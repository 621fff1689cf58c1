package main

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/triplify/triplify/bench/internal/blog"
	"github.com/triplify/triplify/bench/internal/figure"
	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/updates"
)

const span = 150 * time.Millisecond

// lookup times random posts: under full load, in each syntax, and through the Go API.
func lookup(b *blog.Bench) {
	ours := blog.Load{Address: b.Publish(blog.Config), Connections: blog.Connections, Path: b.RandomPost}
	bare := ours
	bare.Address = b.Bare(blog.SelectPosts+" WHERE id = ?", blog.SelectTags+" WHERE post = ?")
	b.Compare(figure.Measure{What: "Look-up over HTTP, uncached, 16 connections", Floor: blog.BareHandler, Goal: "≤ 1.1x"},
		b.Answers(ours, time.Second), b.Answers(bare, time.Second))

	var timers []blog.Timer
	for _, s := range syntaxes() {
		ours.Accept = s.MediaTypes[0]
		timers = append(timers, b.Answers(ours, span))
	}
	best := b.Best(timers...)
	b.Add(figure.Measure{What: "Look-up in the slowest syntax", Floor: "N-Triples", Goal: "≤ 3x"}, figure.Ratio(slices.Max(best), best[0]))

	m := open(b)
	b.Compare(figure.Measure{What: "Look-up through the Go API", Floor: "Over HTTP, one connection", Goal: "≤ 3x"}, func() time.Duration {
		const count = 1000
		start := time.Now()
		for range count {
			b.Check(m.Lookup(context.Background(), b.RandomPost(), func(rdf.Quad) error { return nil }))
		}
		return time.Since(start) / count
	}, b.Answers(blog.Load{Address: ours.Address, Path: b.RandomPost}, span))
}

// levels times each level of the update tree, at the times of random posts.
func levels(b *blog.Bench, address string) (timers []blog.Timer) {
	for level := updates.Root; level <= updates.Second; level++ {
		timers = append(timers, b.Answers(blog.Load{Address: address, Path: func() string {
			return updates.At(level, blog.Modified(1+rand.IntN(b.Posts))).Path()
		}}, span))
	}
	return timers
}

func tree(b *blog.Bench) {
	address := b.Publish(blog.Config)
	best := b.Best(append(levels(b, address), b.Answers(blog.Load{Address: address, Path: b.RandomPost}, span))...)
	last := len(best) - 1
	b.Add(figure.Measure{What: "The slowest level of the update tree", Floor: "A look-up", Goal: "≤ 8x"}, figure.Ratio(slices.Max(best[:last]), best[last]))
}
