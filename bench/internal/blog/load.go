package blog

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/triplify/triplify/internal/programtest"
)

// FreeAddress returns a loopback address on which nothing listens.
func (h *Harness) FreeAddress() string { return programtest.FreeAddresses(h, 1)[0] }

// Serve starts a server on a free loopback address, which takes the place of ADDR in its
// arguments, and returns that address once it listens.
func (h *Harness) Serve(args ...string) (address string) {
	address = h.FreeAddress()
	args[slices.Index(args, "ADDR")] = address
	cmd := exec.Command(args[0], args[1:]...)
	var log strings.Builder
	cmd.Stderr = &log
	h.Check(cmd.Start())
	h.Cleanup(func() {
		_ = cmd.Process.Signal(os.Interrupt)
		_ = cmd.Wait()
	})
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if conn, err := net.Dial("tcp", address); err == nil {
			h.Check(conn.Close())
			return address
		}
	}
	h.Fatalf("%s does not listen: %s", args[0], &log)
	return ""
}

// Load is a number of connections that each ask for one path after another.
type Load struct {
	Address     string
	Connections int
	Accept      string
	Path        func() string // without the first slash; called concurrently
}

// Rate returns the answers per second over some time, or over one for each connection if those take
// longer. Each must have the status 200.
func (h *Harness) Rate(load Load, span time.Duration) float64 {
	var answers atomic.Int64
	var group errgroup.Group
	start := time.Now()
	for range load.Connections {
		group.Go(func() error {
			conn, err := net.Dial("tcp", load.Address)
			if err != nil {
				return err
			}
			defer conn.Close()
			for in := bufio.NewReader(conn); ; {
				answers.Add(1)
				if err := ask(conn, in, load.Path(), load.Accept); err != nil || time.Since(start) >= span {
					return err
				}
			}
		})
	}
	h.Check(group.Wait())
	return float64(answers.Load()) / time.Since(start).Seconds()
}

func ask(out io.Writer, in *bufio.Reader, path, accept string) error {
	if _, err := io.WriteString(out, "GET /"+path+" HTTP/1.1\r\nHost: example.com\r\nAccept: "+accept+"\r\n\r\n"); err != nil {
		return err
	}
	response, err := http.ReadResponse(in, nil)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", path, response.Status)
	}
	_, err = io.Copy(io.Discard, response.Body)
	return err
}
