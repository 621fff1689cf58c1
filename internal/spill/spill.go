// Package spill sorts more key/value pairs than fit in memory.
package spill

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
)

var (
	errClosed   = errors.New("the sorter is closed")
	errTooLarge = errors.New("a value of 4 GB or more cannot be sorted")
)

// Sorter collects pairs and returns them in key order. What exceeds its budget goes, in sorted
// runs, to one file in the temporary folder. After a failure every call but Close fails.
type Sorter struct {
	budget int
	data   []byte // each key, followed by its value
	pairs  []pair

	file     *os.File
	unlinked bool
	runEnds  []int64
	err      error
}

// New returns a Sorter that holds about budget bytes in memory, and takes them only as needed.
func New(budget int) *Sorter { return &Sorter{budget: budget} }

// Add copies a pair into the Sorter.
func (s *Sorter) Add(key, value []byte) error {
	size := len(key) + len(value)
	if s.err == nil && len(s.pairs) > 0 && len(s.data)+size+(len(s.pairs)+1)*pairSize > s.budget {
		if err := s.writeRun(); err != nil {
			s.err = fmt.Errorf("sorting in a temporary file (set TMPDIR to move it): %w", err)
		}
	}
	if uint64(len(s.data)+size) > math.MaxUint32 {
		s.err = errTooLarge
	}
	if s.err != nil {
		return s.err
	}
	start := len(s.data)
	if start+size > cap(s.data) {
		// Doubling leaves less garbage behind than append's own growth.
		s.data = append(make([]byte, 0, max(start+size, min(2*start+1024, s.budget))), s.data...)
	}
	s.data = append(append(s.data, key...), value...)
	s.pairs = append(s.pairs, pair{key: uint32(start), value: uint32(start + len(key)), end: uint32(len(s.data))})
	return nil
}

// Each calls visit for every pair in the byte order of the keys, and for equal keys in the order
// they were added. The slices are valid during the call only. An error of visit is returned as
// it is.
func (s *Sorter) Each(visit func(key, value []byte) error) error {
	if s.err != nil {
		return s.err
	}
	if s.file == nil {
		return s.eachInMemory(visit)
	}
	if s.err = s.writeRun(); s.err != nil {
		return s.err
	}
	s.data, s.pairs = nil, nil
	return s.merge(visit)
}

// Reset empties the Sorter, and keeps its memory for the next pairs.
func (s *Sorter) Reset() error {
	if s.err != nil {
		return s.err
	}
	empty := Sorter{budget: s.budget, data: s.data[:0], pairs: s.pairs[:0]}
	err := s.Close()
	*s = empty
	return err
}

// Close frees the memory and removes the file. It may be called again.
func (s *Sorter) Close() error {
	file, unlinked := s.file, s.unlinked
	*s = Sorter{err: errClosed}
	if file == nil {
		return nil
	}
	err := file.Close()
	if !unlinked {
		err = errors.Join(err, os.Remove(file.Name()))
	}
	return err
}

func (s *Sorter) eachInMemory(visit func(key, value []byte) error) error {
	data := s.data
	sortPairs(data, s.pairs, 0)
	for _, p := range s.pairs {
		if err := visit(data[p.key:p.value:p.value], data[p.value:p.end:p.end]); err != nil {
			return err
		}
	}
	return nil
}

// writeRun moves the pairs to the file: for each, the two lengths as varints, then key and value.
func (s *Sorter) writeRun() (err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "triplify-sort-*"); err != nil {
			return err
		}
		// Where an open file can lose its name, not even kill -9 leaves it behind.
		s.unlinked = os.Remove(s.file.Name()) == nil
	}
	w := bufio.NewWriterSize(s.file, 64<<10)
	err = s.eachInMemory(func(key, value []byte) error {
		b := binary.AppendUvarint(w.AvailableBuffer(), uint64(len(key)))
		b = binary.AppendUvarint(b, uint64(len(value)))
		_, err := w.Write(append(append(b, key...), value...))
		return err
	})
	if err = cmp.Or(err, w.Flush()); err != nil {
		return err
	}
	end, err := s.file.Seek(0, io.SeekCurrent)
	s.runEnds = append(s.runEnds, end)
	s.data, s.pairs = s.data[:0], s.pairs[:0]
	return err
}
