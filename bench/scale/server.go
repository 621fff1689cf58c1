package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/triplify/triplify/bench/internal/blog"
	"github.com/triplify/triplify/internal/dbtest"
)

// server is a throw-away PostgreSQL, and what it has spent.
type server struct {
	*dbtest.DB
	h *blog.Harness
}

// stat returns the fields of a Linux process from the third on, as proc_pid_stat(5) numbers them.
func stat(pid int) map[int]int {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)) // one that has ended is counted by its parent
	_, rest, _ := strings.Cut(string(text), ") ")
	fields := map[int]int{}
	for i, field := range strings.Fields(rest) {
		fields[i+3], _ = strconv.Atoi(field)
	}
	return fields
}

// cpu returns the time of all the server's processes, past and present.
func (s server) cpu() time.Duration {
	const ppid, utime, stime, cutime, cstime, tick = 4, 14, 15, 16, 17, 10 * time.Millisecond
	postmaster := stat(s.Count(s.h, "SELECT pg_backend_pid()"))[ppid]
	children, err := os.ReadFile(fmt.Sprintf("/proc/%d/task/%[1]d/children", postmaster))
	s.h.Check(err)
	own := stat(postmaster)
	ticks := own[utime] + own[stime] + own[cutime] + own[cstime]
	for child := range strings.FieldsSeq(string(children)) {
		pid, _ := strconv.Atoi(child)
		fields := stat(pid)
		ticks += fields[utime] + fields[stime]
	}
	return time.Duration(ticks) * tick
}

func (s server) wal() int { return s.Count(s.h, "SELECT (pg_current_wal_lsn() - '0/0')::bigint") }

func (s server) urlBytes(schema string) int {
	return s.Count(s.h, "SELECT pg_total_relation_size('"+schema+"_crawl.crawl_urls')")
}

// lockShare samples until stop is closed, and returns how much of the time a crawl's one lock was taken.
func (s server) lockShare(schema string, stop <-chan struct{}) float64 {
	samples, taken := 0, 0
	for ticks := time.Tick(17 * time.Millisecond); ; samples++ {
		select {
		case <-ticks:
			taken += s.Count(s.h, "SELECT least(count(*), 1) FROM pg_locks WHERE mode = 'RowShareLock' AND relation = to_regclass('"+schema+"_crawl.crawl')")
		case <-stop:
			return float64(taken) / float64(samples)
		}
	}
}
