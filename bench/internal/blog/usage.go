package blog

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// Program is a command line to measure. Its output is discarded.
type Program struct {
	Args    []string
	Env     []string // beyond ours
	Dir     string
	Stdin   io.Reader
	MayFail bool
}

// Usage is what a program took, and how it ended.
type Usage struct {
	Wall, CPU time.Duration
	Peak      int64 // bytes of memory
	Status    int
	Stderr    string
}

// Use runs a program to its end. It asks GNU time for the memory, since a child of this process
// would count ours too.
func (h *Harness) Use(p Program) Usage {
	report := filepath.Join(h.TempDir(), "peak")
	cmd := exec.Command("time", append([]string{"-q", "-f", "%M", "-o", report}, p.Args...)...)
	var stderr strings.Builder
	cmd.Env, cmd.Dir, cmd.Stdin, cmd.Stderr = append(os.Environ(), p.Env...), p.Dir, p.Stdin, &stderr
	start := time.Now()
	h.Check(cmd.Start())
	if err := cmd.Wait(); err != nil && !p.MayFail {
		h.Fatalf("%s: %v: %s", p.Args[0], err, &stderr)
	}
	wall, ended := time.Since(start), cmd.ProcessState
	return Usage{wall, ended.UserTime() + ended.SystemTime(), h.kilobytesAfter(report, ""), ended.ExitCode(), stderr.String()}
}

// Peak returns the most bytes of memory that a running process has held.
func (h *Harness) Peak(pid int) int64 {
	return h.kilobytesAfter(fmt.Sprintf("/proc/%d/status", pid), "VmHWM:")
}

func (h *Harness) kilobytesAfter(file, label string) (bytes int64) {
	text, err := os.ReadFile(file)
	h.Check(err)
	_, number, _ := strings.Cut(string(text), label)
	if _, err := fmt.Sscan(number, &bytes); err != nil {
		h.Fatalf("%s does not give the memory, so the process has ended: %v", file, err)
	}
	return bytes << 10
}
