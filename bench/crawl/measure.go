package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/triplify/triplify/bench/internal/blog"
)

// cost is that of one process.
type cost struct {
	wall, cpu   time.Duration
	memory      int64
	shortestGap time.Duration // in a Web with latency
}

// newPath returns a name that no state knows.
func (b *bench) newPath(extension string) string {
	b.names++
	return filepath.Join(b.dir, fmt.Sprint(b.names, extension))
}

// write returns the name of a new file.
func (b *bench) write(fill func(*bufio.Writer)) string {
	file, err := os.Create(b.newPath(""))
	b.Check(err)
	out := bufio.NewWriter(file)
	fill(out)
	b.Check(errors.Join(out.Flush(), file.Sync(), file.Close()))
	return file.Name()
}

// seeds returns a file with the first URLs of each domain.
func (b *bench) seeds(w web, perDomain int) string {
	return b.write(func(out *bufio.Writer) {
		for i := range perDomain * w.domains {
			_, _ = out.WriteString(w.page(i).url() + "\n")
		}
	})
}

// crawl runs the command, with no delay unless one is given.
func (b *bench) crawl(w web, documents int, args ...string) cost {
	return b.run(w, documents, append(append([]string{b.triplify, "crawl", "--delay=0"}, args...), "-o")...)
}

// run gives a program the name of an N-Quads file as its last argument, and checks that this then
// holds so many documents.
func (b *bench) run(w web, documents int, args ...string) cost {
	proxy, name := w.serve(), b.newPath(".nq")
	defer proxy.Close()
	defer os.Remove(name)
	c := b.measure(proxy.Env(), append(args, name)...)
	if lines := b.countLines(name); lines != documents*w.statementsEach() {
		b.Fatalf("%v wrote %d statements, not %d", args, lines, documents*w.statementsEach())
	}
	c.shortestGap = shortestGap(proxy.Requests())
	return c
}

func (b *bench) countLines(name string) (lines int) {
	file, err := os.Open(name)
	b.Check(err)
	defer file.Close()
	for buffer := make([]byte, 1<<20); ; {
		n, err := file.Read(buffer)
		if lines += bytes.Count(buffer[:n], []byte("\n")); errors.Is(err, io.EOF) {
			return lines
		}
		b.Check(err)
	}
}

func (b *bench) measure(env []string, args ...string) cost {
	used := b.Use(blog.Program{Args: args, Env: env})
	log.Printf("  %.3f s, %.3f s of CPU", used.Wall.Seconds(), used.CPU.Seconds())
	return cost{wall: used.Wall, cpu: used.CPU, memory: used.Peak}
}
