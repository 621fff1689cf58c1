package blog

import (
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/triplify/triplify/internal/dbtest"
)

// Harness stands in for a test, so that a program can use throw-away databases. Defer its Close.
type Harness struct{ cleanups []func() }

// Close stops the servers and removes the files.
func (h *Harness) Close() { h.closeFrom(0) }

func (h *Harness) closeFrom(first int) {
	for _, cleanup := range slices.Backward(h.cleanups[first:]) {
		cleanup()
	}
	h.cleanups = h.cleanups[:first]
}

// Helper does nothing.
func (h *Harness) Helper() {}

// Cleanup adds to what Close does.
func (h *Harness) Cleanup(cleanup func()) { h.cleanups = append(h.cleanups, cleanup) }

// Fatal ends the program.
func (h *Harness) Fatal(args ...any) {
	h.Close()
	log.Fatal(args...)
}

// Fatalf ends the program.
func (h *Harness) Fatalf(format string, args ...any) {
	h.Close()
	log.Fatalf(format, args...)
}

// Skipf ends the program, since a figure cannot be had without its database.
func (h *Harness) Skipf(format string, args ...any) { h.Fatalf(format, args...) }

// Check ends the program if there is an error.
func (h *Harness) Check(err error) {
	if err != nil {
		h.Fatal(err)
	}
}

// TempDir returns a folder that Close removes.
func (h *Harness) TempDir() string {
	dir, err := os.MkdirTemp("", "bench")
	h.Check(err)
	h.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// WriteFile returns the path of a new file.
func (h *Harness) WriteFile(name, text string) string {
	path := filepath.Join(h.TempDir(), name)
	h.Check(os.WriteFile(path, []byte(text), 0o600))
	return path
}

// NewDB returns an empty database on a server of its own.
func (h *Harness) NewDB(kind dbtest.Kind) *dbtest.DB {
	if kind == dbtest.SQLite {
		return dbtest.New(h, kind)
	}
	return dbtest.NewServer(h, kind).NewDB(h)
}

// Build compiles triplify and returns its path.
func (h *Harness) Build() string {
	path := filepath.Join(h.TempDir(), "triplify")
	if out, err := exec.Command("go", "build", "-o", path, "github.com/triplify/triplify/cmd/triplify").CombinedOutput(); err != nil {
		h.Fatalf("%v: %s", err, out)
	}
	return path
}
