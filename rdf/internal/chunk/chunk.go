// Package chunk is the pooled output buffer of the writers.
package chunk

import (
	"errors"
	"io"
	"sync"
)

// The first chunk is small so that a stream starts early, yet large enough for most documents
// about one resource.
const (
	firstSize = 16 << 10
	size      = 64 << 10
	capacity  = 2 * size
)

// errClosed is what a released Buffer reports.
var errClosed = errors.New("the writer is closed")

var pool = sync.Pool{New: func() any { return new([capacity]byte) }}

// Buffer collects output in B, to which its owner appends.
type Buffer struct {
	B []byte

	w      io.Writer
	pooled *[capacity]byte
	limit  int
	err    error
}

// New returns an empty Buffer for w.
func New(w io.Writer) Buffer {
	pooled := pool.Get().(*[capacity]byte)
	return Buffer{B: pooled[:0], w: w, pooled: pooled, limit: firstSize}
}

// Err returns the first failure to write, or errClosed after Release.
func (b *Buffer) Err() error { return b.err }

// Full reports whether it is time to flush.
func (b *Buffer) Full() bool { return len(b.B) >= b.limit }

// Overfull reports whether a flush can no longer wait for a good place in the document.
func (b *Buffer) Overfull() bool { return len(b.B) >= b.limit+size/2 }

// Started reports whether Flush has been called.
func (b *Buffer) Started() bool { return b.limit != firstSize }

// Prepend puts before the buffered bytes what head appends to its argument.
func (b *Buffer) Prepend(head func([]byte) []byte) {
	body := len(b.B)
	b.B = head(b.B)
	if len(b.B) > body {
		b.B = append(b.B, b.B[:body]...)
		b.B = b.B[body:]
	}
}

// Flush writes B and empties it.
func (b *Buffer) Flush() error {
	if b.err != nil {
		return b.err
	}
	if len(b.B) > 0 {
		_, b.err = b.w.Write(b.B)
	}
	b.B, b.limit = b.pooled[:0], size
	return b.err
}

// FlushIfFull flushes a full Buffer.
func (b *Buffer) FlushIfFull() error {
	if !b.Full() {
		return nil
	}
	return b.Flush()
}

// Release drops what is buffered and gives the memory back. It may be called again.
func (b *Buffer) Release() {
	if b.pooled != nil {
		pool.Put(b.pooled)
	}
	b.B, b.pooled = nil, nil
	if b.err == nil {
		b.err = errClosed
	}
}
