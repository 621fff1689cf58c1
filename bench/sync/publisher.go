package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"

	"github.com/triplify/triplify/bench/internal/blog"
	"github.com/triplify/triplify/bench/internal/figure"
)

// site is a configuration with a journal that has had its first scan.
type site struct {
	*blog.Bench
	config, dir string
	first       *publisher
}

func newSite(b *blog.Bench, config, state string) *site {
	s := &site{Bench: b, config: config + "\nwatch: 1h\nstate: " + state, dir: b.TempDir()}
	s.first = s.serve()
	s.first.stop()
	return s
}

// publisher is a process that serves a site, and has scanned it once.
type publisher struct {
	url     string
	scan    time.Duration
	changed string // as its log gives it
	stop    func()
	peak    int64 // its bytes of memory, once it has stopped
}

var (
	servingLine = regexp.MustCompile(`msg=serving .*listen=(\S+)`)
	scannedLine = regexp.MustCompile(`msg=scanned (.*) took=(\S+)`)
)

func (s *site) serve() *publisher {
	args := s.Triplify("serve", s.config, "--listen", "127.0.0.1:0")
	cmd := exec.Command(args[0], args[1:]...)
	log, err := cmd.StderrPipe()
	s.Check(err)
	s.Check(cmd.Start())
	s.Cleanup(func() { _ = cmd.Process.Kill() })
	p := &publisher{}
	p.stop = func() {
		p.peak = s.Peak(cmd.Process.Pid)
		s.Check(cmd.Process.Signal(os.Interrupt))
		s.Check(cmd.Wait())
	}
	for lines := bufio.NewScanner(log); p.url == "" || p.changed == ""; {
		if !lines.Scan() || strings.Contains(lines.Text(), "level=ERROR") {
			s.Fatalf("the publisher failed: %s", lines.Text())
		}
		if found := servingLine.FindStringSubmatch(lines.Text()); found != nil {
			p.url = "http://" + found[1]
		} else if found := scannedLine.FindStringSubmatch(lines.Text()); found != nil {
			p.changed = found[1]
			p.scan, err = time.ParseDuration(found[2])
			s.Check(err)
		}
	}
	go func() { _, _ = io.Copy(io.Discard, log) }()
	return p
}

// The floors.
const (
	discardedDump = "A dump that is discarded"
	dumpToFile    = "A dump to a file"
)

func (s *site) dump() time.Duration { return s.Command(nil, s.Triplify("dump", s.config)...)() }

func (s *site) dumpToFile() time.Duration {
	return s.Command(nil, s.Triplify("dump", s.config, "-o", s.fresh("dump.nq"))...)()
}

// quietScan times a scan that finds nothing, and raises peak to the publisher's memory.
func (s *site) quietScan(peak *int64) blog.Timer {
	return func() time.Duration {
		p := s.serve()
		if p.stop(); p.changed != "updated=0 deleted=0" {
			s.Fatalf("a scan of the same data has %s", p.changed)
		}
		*peak = max(*peak, p.peak)
		return p.scan
	}
}

func (s *site) scans() {
	var peak int64
	size := resources(s.Bench)
	s.Compare(figure.Measure{What: "A scan that finds nothing, " + size, Floor: discardedDump, Goal: "≤ 2x"}, s.quietScan(&peak), s.dump)
	s.Add(figure.Measure{What: "The publisher's memory in that scan, " + size, Goal: "< 200 MB"}, figure.MB(peak))
	s.Add(figure.Measure{What: "The first scan, " + size, Floor: dumpToFile}, figure.Ratio(s.first.scan, s.dumpToFile()))
	s.Add(figure.Measure{What: "The publisher's memory in the first scan, " + size}, figure.MB(s.first.peak))
}
