package frontier

import (
	"hash/maphash"
	"math"
)

// recent remembers the last few million links, so that the store is not asked about the same ones
// again and again. With 112 bits, two URLs never share a key in practice.
type recent struct {
	seeds   [2]maphash.Seed
	buckets []bucket
	count   int
}

// bucket fills a cache line. Its newest link comes first.
type bucket [4]remembered

type remembered struct {
	hash  uint64
	more  [3]uint16
	depth uint16
}

const leastBuckets, mostBuckets = 1 << 8, 1 << 20 // of 64 bytes

func newRecent() *recent {
	return &recent{seeds: [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}, buckets: make([]bucket, leastBuckets)}
}

// add reports whether the link was not remembered, or only at a greater depth. A nil recent remembers none.
func (r *recent) add(link Link, depth int) bool {
	if r == nil || depth > math.MaxUint16 {
		return true
	}
	more := maphash.String(r.seeds[1], link.URL)
	key := remembered{maphash.String(r.seeds[0], link.URL), [3]uint16{uint16(more), uint16(more >> 16), uint16(more >> 32)}, uint16(depth)}
	if link.Vocabulary {
		key.hash++
	}
	b := r.bucket(key)
	for i := range b {
		if known := &b[i]; known.hash == key.hash && known.more == key.more {
			nearer := key.depth < known.depth
			known.depth = min(known.depth, key.depth)
			return nearer
		}
	}
	b.push(key)
	if r.count++; r.count > 2*len(r.buckets) && len(r.buckets) < mostBuckets {
		r.grow()
	}
	return true
}

func (r *recent) bucket(key remembered) *bucket { return &r.buckets[key.hash&uint64(len(r.buckets)-1)] }

func (b *bucket) push(key remembered) { *b = bucket{key, b[0], b[1], b[2]} }

func (r *recent) grow() {
	old := r.buckets
	r.buckets = make([]bucket, 2*len(old))
	for i := range old {
		for j := len(old[i]) - 1; j >= 0; j-- {
			if key := old[i][j]; key != (remembered{}) {
				r.bucket(key).push(key)
			}
		}
	}
}
