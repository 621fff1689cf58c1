package crawler

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/triplify/triplify/crawler/fetch"
	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/rdf/turtle"
)

// What is held in memory of one document.
const (
	spoolMemory     = 256 << 10
	statementMemory = 4 << 20
)

// spool holds bytes, in a temporary file once they are many.
type spool struct {
	memory []byte
	file   *os.File
	size   int64
	err    error // of the file, and so no fault of the document
}

func (s *spool) Write(p []byte) (int, error) {
	if s.file == nil && s.err == nil && len(s.memory)+len(p) > spoolMemory {
		if s.file, s.err = os.CreateTemp("", "triplify-crawl-"); s.err == nil {
			_ = os.Remove(s.file.Name()) // where an open file can be, it does not outlast a kill
			_, s.err = s.file.Write(s.memory)
		}
	}
	switch {
	case s.err != nil:
	case s.file != nil:
		_, s.err = s.file.Write(p)
	default:
		s.memory = append(s.memory, p...)
	}
	if s.err != nil {
		return 0, s.err
	}
	s.size += int64(len(p))
	return len(p), nil
}

// ReadFrom reads into memory for as long as that may grow, since a buffer would cost more than most
// documents do.
func (s *spool) ReadFrom(r io.Reader) (int64, error) {
	start := s.size
	for s.file == nil && len(s.memory) < spoolMemory {
		s.memory = slices.Grow(s.memory, 4<<10)
		n, err := r.Read(s.memory[len(s.memory):cap(s.memory)])
		s.memory, s.size = s.memory[:len(s.memory)+n], s.size+int64(n)
		if err == io.EOF { // itself: a broken connection may wrap it
			return s.size - start, nil
		} else if err != nil {
			return s.size - start, err
		}
	}
	_, err := io.Copy(struct{ io.Writer }{s}, r)
	return s.size - start, err
}

func (s *spool) reader() io.Reader {
	if s.file == nil {
		return bytes.NewReader(s.memory)
	}
	return io.NewSectionReader(s.file, 0, s.size)
}

func (s *spool) reset() {
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
	}
	*s = spool{memory: s.memory[:0]}
}

// statementSpool holds statements, as N-Quads in a spool once they are many.
type statementSpool struct {
	memory []rdf.Quad
	weight int // of memory, in bytes
	count  int64
	text   spool
	writer rdf.Writer
}

// add fails once the N-Quads pass maxSize.
func (s *statementSpool) add(q *rdf.Quad, maxSize int64) error {
	s.count++
	if s.writer == nil {
		const quadSize = 128
		s.memory = append(s.memory, *q)
		s.weight += quadSize + len(q.Subject.Value()) + len(q.Predicate.Value()) + len(q.Object.Value()) + len(q.Object.Datatype())
		if s.weight <= statementMemory {
			return nil
		}
		s.writer = turtle.NewNQuadsWriter(&s.text, rdf.WriteOptions{})
		for _, held := range s.memory {
			_ = s.writer.Write(held) // text keeps a failure
		}
		s.memory = nil
		return s.text.err
	}
	if s.text.size > maxSize {
		return fmt.Errorf("%w for its statements as N-Quads", fetch.TooLarge(maxSize))
	}
	return s.writer.Write(*q)
}

// end is to be called between the last add and the first each.
func (s *statementSpool) end() error {
	if s.writer == nil {
		return nil
	}
	return s.writer.Close()
}

func (s *statementSpool) each(emit func(rdf.Quad) error) error {
	if s.writer != nil {
		return turtle.ReadNQuads(s.text.reader(), rdf.ReadOptions{}, emit)
	}
	for i := range s.memory {
		if err := emit(s.memory[i]); err != nil {
			return err
		}
	}
	return nil
}

func (s *statementSpool) reset() {
	if s.writer != nil {
		s.writer.Discard()
	}
	s.text.reset()
	clear(s.memory)
	*s = statementSpool{memory: s.memory[:0], text: s.text}
}
