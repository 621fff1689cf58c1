// Package source is the input side of the streaming readers: a window on the text, the position
// of errors, and the making of terms.
//
// A parser stops by calling one of the Fail methods, which unwind to [Catch]. That keeps error
// checks out of the inner loops, as in go/parser.
package source

import (
	"bytes"
	"errors"
	"io"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/triplify/triplify/rdf"
	"github.com/triplify/triplify/rdf/internal/scan"
)

const (
	readSize   = 32 << 10
	slideAfter = 64 << 10
	windowSize = 128 << 10
)

var windows = sync.Pool{New: func() any { return new([windowSize]byte) }}

// Source is a window on UTF-8 input. Indexes into Buf, and slices of it, stay valid until Slide.
type Source struct {
	Buf []byte
	Pos int // of the next byte to parse

	r              io.Reader
	err            error // from r
	pooled         *[windowSize]byte
	read           int64
	nested         bool  // positions are those of start
	start, located place // of Buf[0], and the last that was asked for
}

// New returns a Source for r. Call Release when done.
func New(r io.Reader) Source {
	pooled := windows.Get().(*[windowSize]byte)
	return Source{Buf: pooled[:0], r: r, pooled: pooled}
}

// Nested returns a Source for text that stands in for the input at index i, where all its errors
// are reported. Either of the two can be released, but only one.
func (s *Source) Nested(text []byte, i int) Source {
	return Source{Buf: text, err: io.EOF, pooled: s.pooled, read: s.read, nested: true, start: s.locate(i)}
}

// BytesRead returns the amount of input that has entered the window.
func (s *Source) BytesRead() int64 { return s.read }

// Release gives the window back.
func (s *Source) Release() { windows.Put(s.pooled) }

// ReadBOM passes over a byte order mark, and reports whether there was one. UTF-16 that has one is
// decoded from then on.
func (s *Source) ReadBOM() bool {
	if !s.Has("\uFEFF") && !s.Has("\xff\xfe") && !s.Has("\xfe\xff") {
		return false
	}
	if s.Buf[0] == "\uFEFF"[0] {
		s.Buf = s.Buf[:copy(s.Buf, s.Buf[len("\uFEFF"):])]
	} else {
		s.Decode(unicode.UTF16(unicode.BigEndian, unicode.ExpectBOM).NewDecoder())
	}
	return true
}

// Decode passes the input from Pos on through decoder.
func (s *Source) Decode(decoder transform.Transformer) {
	var rest io.Reader = bytes.NewReader(bytes.Clone(s.Buf[s.Pos:]))
	switch {
	case s.err == nil:
		rest = io.MultiReader(rest, s.r)
	case !errors.Is(s.err, io.EOF):
		Abort(s.err)
	}
	s.Buf, s.r, s.err = s.Buf[:s.Pos], transform.NewReader(rest, decoder), nil
}

// More adds input to Buf, and reports whether there was any.
func (s *Source) More() bool {
	if len(s.Buf) > rdf.MaxTermSize+windowSize {
		s.FailTooLong()
	}
	if s.err == nil && cap(s.Buf)-len(s.Buf) < readSize {
		size := 2 * cap(s.Buf)
		if size >= rdf.MaxTermSize {
			size = rdf.MaxTermSize + 2*windowSize // so that this is the last copy
		}
		s.Buf = append(make([]byte, 0, size), s.Buf...)
	}
	for s.err == nil {
		var n int
		n, s.err = s.r.Read(s.Buf[len(s.Buf) : len(s.Buf)+readSize])
		if s.Buf = s.Buf[:len(s.Buf)+n]; n > 0 {
			s.read += int64(n)
			return true
		}
	}
	if s.err != io.EOF { //nolint:errorlint // An error that wraps io.EOF is a failure, not the end.
		Abort(s.err)
	}
	return false
}

// At returns the byte at index i, or 0 past the end of the input.
func (s *Source) At(i int) byte {
	if i < len(s.Buf) {
		return s.Buf[i]
	}
	return s.atEdge(i)
}

func (s *Source) atEdge(i int) byte {
	if s.Ended(i) {
		return 0
	}
	return s.Buf[i]
}

// Ended reports whether index i is past the end of the input.
func (s *Source) Ended(i int) bool {
	for i >= len(s.Buf) {
		if !s.More() {
			return true
		}
	}
	return false
}

// Has reports whether text stands at Pos.
func (s *Source) Has(text string) bool {
	for i := range len(text) {
		if s.At(s.Pos+i) != text[i] {
			return false
		}
	}
	return true
}

// Accept passes over text if it stands at Pos.
func (s *Source) Accept(text string) bool {
	has := s.Has(text)
	if has {
		s.Pos += len(text)
	}
	return has
}

// Rune decodes the character at index i, and fails if it is not UTF-8. Past the end it gives 0.
func (s *Source) Rune(i int) (r rune, size int) {
	if c := s.At(i); c < utf8.RuneSelf {
		return rune(c), 1
	}
	for !utf8.FullRune(s.Buf[i:]) {
		if !s.More() {
			break
		}
	}
	if r, size = utf8.DecodeRune(s.Buf[i:]); size == 1 {
		s.Fail(i, "the byte 0x%02X is not UTF-8; is the file in another encoding?", s.Buf[i])
	}
	return r, size
}

// SkipNonASCII returns the end of the characters beyond ASCII that start at index i, and fails if
// they are not UTF-8.
func (s *Source) SkipNonASCII(i int) int {
	for i < len(s.Buf) && s.Buf[i] >= utf8.RuneSelf {
		_, size := utf8.DecodeRune(s.Buf[i:])
		if size == 1 {
			_, size = s.Rune(i)
		}
		i += size
	}
	return i
}

// Slide lets go of the input before Pos, if there is much of it.
func (s *Source) Slide() {
	if s.Pos >= slideAfter {
		s.slide()
	}
}

func (s *Source) slide() {
	if s.nested || len(s.Buf) > 2*s.Pos { // after a long look ahead, copying would cost too much
		return
	}
	s.start = s.locate(s.Pos)
	s.start.index = 0
	s.located = s.start
	s.Buf, s.Pos = s.Buf[:copy(s.Buf, s.Buf[s.Pos:])], 0
}

// place is an index into Buf with its line and column, counted from 0.
type place struct {
	index, line, column int
	afterCR             bool
}

// locate counts on from the last place it found, so that a window full of errors is read once.
func (s *Source) locate(i int) place {
	if s.nested {
		return s.start
	}
	i = min(i, len(s.Buf))
	p := s.located
	if i < p.index {
		p = s.start
	}
	passed := s.Buf[p.index:i]
	if len(passed) == 0 {
		return p
	}
	if p.afterCR {
		passed = bytes.TrimPrefix(passed, []byte("\n"))
	}
	if breaks := lineBreaks(passed); breaks > 0 {
		p.line, p.column = p.line+breaks, 0
	}
	p.afterCR = s.Buf[i-1] == '\r'
	p.index, p.column = i, p.column+scan.LastLine(passed)
	s.located = p
	return p
}

// lineBreaks counts each LF, CR and CR LF.
func lineBreaks(text []byte) int {
	returns := bytes.Count(text, []byte("\r"))
	if returns > 0 {
		returns -= bytes.Count(text, []byte("\r\n"))
	}
	return returns + bytes.Count(text, []byte("\n"))
}
