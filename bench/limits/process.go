package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/triplify/triplify/bench/internal/blog"
	"github.com/triplify/triplify/internal/programtest"
)

// giveUp ends a command or a request that is far past the cap.
const giveUp = time.Minute

// capped returns the command line of triplify under the cap on memory.
func (r *run) capped(args ...string) []string {
	return slices.Concat([]string{"prlimit", fmt.Sprintf("--data=%d", memoryCap), r.binary}, args)
}

// command runs triplify to its end.
func (r *run) command(stdin io.Reader, args ...string) outcome {
	line := append([]string{"timeout", "-s", "KILL", fmt.Sprint(giveUp.Seconds())}, r.capped(args...)...)
	used := r.Use(blog.Program{Args: line, Env: r.web.Env(), Dir: r.TempDir(), Stdin: stdin, MayFail: true})
	return outcome{fmt.Sprintf("exit %d: %s", used.Status, used.Stderr), used.Wall, used.Peak}
}

// server is a triplify that listens.
type server struct {
	*run
	address string
	pid     int
}

// lazyServer returns a function that starts a server at its first call. args is called then too.
func (r *run) lazyServer(args func() []string) func() server {
	return sync.OnceValue(func() server {
		address := programtest.FreeAddresses(r, 1)[0]
		line := r.capped(append(args(), "--listen", address)...)
		cmd := exec.Command(line[0], line[1:]...)
		cmd.Dir, cmd.Env = r.TempDir(), append(os.Environ(), r.web.Env()...)
		r.Check(cmd.Start())
		r.Cleanup(func() {
			_ = cmd.Process.Kill() // it may have ended
			_ = cmd.Wait()
		})
		s := server{r, address, cmd.Process.Pid}
		for start := time.Now(); !strings.HasPrefix(s.get("-/health").said, "200"); time.Sleep(20 * time.Millisecond) {
			if time.Since(start) > giveUp {
				r.Fatalf("%s did not start", cmd)
			}
		}
		return s
	})
}

func (s server) get(path string) outcome { return s.ask(http.MethodGet, path, nil) }

// ask sends a request, with headers given as name and value.
func (s server) ask(method, path string, body io.Reader, header ...string) outcome {
	request, err := http.NewRequest(method, "http://"+s.address+"/"+path, body)
	s.Check(err)
	for pair := range slices.Chunk(header, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	start := time.Now()
	response, err := (&http.Client{Timeout: giveUp}).Do(request)
	if err != nil {
		return s.outcome(start, err.Error())
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(io.LimitReader(response.Body, 4096)) // a refusal may end the connection early
	return s.outcome(start, response.Status+": "+string(text))
}

func (s server) outcome(start time.Time, said string) outcome {
	return outcome{said, time.Since(start), s.Peak(s.pid)}
}
