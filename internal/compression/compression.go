// Package compression reads gzip, bzip2 and Zstandard streams, and writes gzip and Zstandard.
package compression

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// Format is a kind of compression, named by its file extension.
type Format string

// The formats.
const (
	None  Format = ""
	Gzip  Format = ".gz"
	Bzip2 Format = ".bz2"
	Zstd  Format = ".zst"
)

// ErrReadOnly is returned for an attempt to write bzip2.
var ErrReadOnly = errors.New("bzip2 can be read but not written; use .gz or .zst")

// maxWindow bounds the memory that a Zstandard stream can ask for. The zstd program has the same default.
const maxWindow = 128 << 20

// Cut splits a file name or URL path before its compression extension, if it has one.
func Cut(name string) (rest string, format Format) {
	switch format := Format(strings.ToLower(path.Ext(name))); format {
	case Gzip, Bzip2, Zstd:
		return name[:len(name)-len(format)], format
	}
	return name, None
}

// NewWriter compresses into w. Close ends the member or frame, and does not close w. Members can
// follow one another in a file.
func (f Format) NewWriter(w io.Writer) (io.WriteCloser, error) {
	switch f {
	case Gzip:
		return gzip.NewWriter(w), nil
	case Zstd:
		return zstd.NewWriter(w, zstd.WithEncoderConcurrency(1), zstd.WithZeroFrames(true))
	case Bzip2:
		return nil, ErrReadOnly
	}
	return plainWriter{w}, nil
}

type plainWriter struct{ io.Writer }

func (plainWriter) Close() error { return nil }

// NewReader returns the content of r, decompressed if its first bytes say that it is compressed.
// Close frees the decompressor, and does not close r. A *bufio.Reader is not wrapped in another.
func NewReader(r io.Reader) (io.ReadCloser, error) {
	buffered, ok := r.(*bufio.Reader)
	if !ok {
		buffered = bufio.NewReaderSize(r, 16) // larger reads bypass it
	}
	head, err := buffered.Peek(10)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	format := detect(head)
	if format == None {
		return io.NopCloser(buffered), nil
	}
	buffered = bufio.NewReaderSize(buffered, 32<<10)
	switch format {
	case Gzip:
		return gzip.NewReader(buffered)
	case Bzip2:
		return io.NopCloser(bzip2.NewReader(buffered)), nil
	}
	decoder, err := zstd.NewReader(buffered, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
	if err != nil {
		return nil, err
	}
	return zstdReader{decoder.IOReadCloser()}, nil
}

// zstdReader says what the limit on the window is.
type zstdReader struct{ io.ReadCloser }

func (r zstdReader) Read(p []byte) (int, error) {
	n, err := r.ReadCloser.Read(p)
	if errors.Is(err, zstd.ErrWindowSizeExceeded) {
		err = fmt.Errorf("zstd: %w: the limit is %d MB; unpack it with zstd -dc --long=31", err, maxWindow>>20)
	}
	return n, err
}

func detect(head []byte) Format {
	has := func(offset int, magic string) bool {
		return len(head) > offset && bytes.HasPrefix(head[offset:], []byte(magic))
	}
	switch {
	case has(0, "\x1f\x8b"):
		return Gzip
	case has(0, "BZh") && (has(4, "1AY&SY") || has(4, "\x17rE8P\x90")): // a block, or the end
		return Bzip2
	case has(0, "\x28\xb5\x2f\xfd"), has(1, "\x2a\x4d\x18"): // a frame, or a skippable one
		return Zstd
	}
	return None
}
