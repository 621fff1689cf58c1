package mapping

import "hash/maphash"

// idSetEntries is the size of an idSet: about 18 MB, for 800,000 ids or 51 million dense integers.
const idSetEntries = 800_000

// idSet holds ids in bounded memory: integers as bits, and any other as a 128-bit hash with a
// random seed, which no two ids will share.
type idSet struct {
	limit  int
	words  map[uint64]uint64 // 64 integers each
	hashes map[uint64]uint64 // the second half by the first, which takes less room than a set of both
	seeds  [2]maphash.Seed
}

func newIDSet(limit int) *idSet {
	return &idSet{limit, map[uint64]uint64{}, map[uint64]uint64{}, [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}}
}

// add reports whether there was room for id.
func (s *idSet) add(id string) bool {
	if len(s.words)+len(s.hashes) >= s.limit {
		return false
	}
	if n, ok := plainNumber(id); ok {
		s.words[n/64] |= 1 << (n % 64)
		return true
	}
	first, second := s.hash(id)
	if held := s.hashes[first]; held != 0 {
		return held == second
	}
	s.hashes[first] = second
	return true
}

func (s *idSet) has(id string) bool {
	if n, ok := plainNumber(id); ok {
		return s.words[n/64]&(1<<(n%64)) != 0
	}
	first, second := s.hash(id)
	return s.hashes[first] == second
}

// hash never gives 0 for the second half.
func (s *idSet) hash(id string) (first, second uint64) {
	return maphash.String(s.seeds[0], id), maphash.String(s.seeds[1], id) | 1
}

// plainNumber reads digits without a leading zero, so that different text gives different numbers.
func plainNumber(id string) (n uint64, ok bool) {
	if len(id) > 19 || id[0] == '0' {
		return 0, false
	}
	for _, c := range []byte(id) {
		if c-'0' > 9 {
			return 0, false
		}
		n = n*10 + uint64(c-'0')
	}
	return n, true
}
