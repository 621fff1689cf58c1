package spill

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"
)

// pair is a key and a value in Sorter.data.
type pair struct {
	word            uint64 // the eight bytes of the key that are being sorted by
	key, value, end uint32
}

const pairSize = 24

const (
	// fewPairs are compared by their whole keys, as are those that agree in maxDepth bytes.
	fewPairs = 16
	maxDepth = 512
)

// sortPairs sorts pairs whose keys agree in their first depth bytes. It goes by eight bytes at a
// time, which it keeps in the pairs, since keys such as IRIs start alike and lie far apart in memory.
func sortPairs(data []byte, pairs []pair, depth int) {
	if len(pairs) <= fewPairs || depth >= maxDepth || !loadWords(data, pairs, depth) {
		slices.SortFunc(pairs, func(a, b pair) int {
			if order := bytes.Compare(data[a.key:a.value], data[b.key:b.value]); order != 0 {
				return order
			}
			return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.end, b.end)) // the order of adding, even for an empty pair
		})
		return
	}
	slices.SortFunc(pairs, func(a, b pair) int { return cmp.Compare(a.word, b.word) })
	for start, end := 0, 0; start < len(pairs); start = end {
		for end < len(pairs) && pairs[end].word == pairs[start].word {
			end++
		}
		if end-start > 1 {
			sortPairs(data, pairs[start:end], depth+8)
		}
	}
}

// loadWords reports whether any key is longer than depth.
func loadWords(data []byte, pairs []pair, depth int) (more bool) {
	for i := range pairs {
		var word [8]byte
		if key := data[pairs[i].key:pairs[i].value]; len(key) > depth {
			copy(word[:], key[depth:])
			more = true
		}
		pairs[i].word = binary.BigEndian.Uint64(word[:])
	}
	return more
}
