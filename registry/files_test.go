package registry

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestOpenFilesAreBounded(t *testing.T) {
	if _, err := os.Stat("/proc/self/fd"); err != nil {
		t.Skip("this system does not list a process's files")
	}
	g := newRig(t, Options{})
	for i := range 40 {
		g.add(g.blog(fmt.Sprintf("s%d.test", i), "Blog", time.Now()).Base)
	}
	for range 5 {
		var load sync.WaitGroup
		for range 64 {
			load.Go(func() {
				for range 5 {
					g.want(g.page(""), 200)
				}
			})
		}
		g.poll()
		load.Wait()
		links, _ := filepath.Glob("/proc/self/fd/*")
		files := 0
		for _, link := range links {
			if target, _ := os.Readlink(link); strings.HasPrefix(target, g.options.State) {
				files++
			}
		}
		// The publisher has a connection too. Each holds two files, and all share the log's index and the lock.
		if most := 2*(connections+1) + 2; files > most || files == 0 {
			t.Fatalf("%d files are open, want at most %d", files, most)
		}
	}
}
