package cli

import (
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/triplify/triplify/rdf"
)

// quietFlag is --quiet, which every command that shows progress has.
type quietFlag bool

func (f *quietFlag) register(cmd *cobra.Command) {
	cmd.Flags().BoolVarP((*bool)(f), "quiet", "q", false, "show no progress and no summary")
}

// summary returns where to say what has been done.
func (f quietFlag) summary(cmd *cobra.Command) io.Writer {
	if f {
		return io.Discard
	}
	return cmd.ErrOrStderr()
}

// drawn reports whether to show progress: standard error is a terminal that the data does not go to.
func (f quietFlag) drawn(cmd *cobra.Command, toStdout bool) bool {
	return !bool(f) && isTerminal(cmd.ErrOrStderr()) && (!toStdout || !isTerminal(cmd.OutOrStdout()))
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// progress keeps what describe returns on the last line of the terminal, until stop. It has no end
// to fill up to, since counting ahead would take about as long as the work.
func (f quietFlag) progress(cmd *cobra.Command, toStdout bool, describe func() string) (stop func()) {
	if !f.drawn(cmd, toStdout) {
		return func() {}
	}
	line := newProgressLine(cmd.ErrOrStderr())
	cmd.SetErr(line)
	stopped := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		for ticks := time.Tick(200 * time.Millisecond); ; {
			select {
			case <-ticks:
				line.draw(describe())
			case <-stopped:
				_, _ = line.Write(nil)
				return
			}
		}
	})
	return sync.OnceFunc(func() {
		close(stopped)
		drawing.Wait()
	})
}

// countStatements shows as progress how often the function that it returns has called emit.
func (f quietFlag) countStatements(cmd *cobra.Command, toStdout bool, emit func(rdf.Quad) error) (_ func(rdf.Quad) error, stop func()) {
	if !f.drawn(cmd, toStdout) {
		return emit, func() {}
	}
	var count atomic.Int64
	return func(q rdf.Quad) error {
		count.Add(1)
		return emit(q)
	}, f.progress(cmd, toStdout, func() string { return counted(count.Load(), "statement") })
}

// progressLine is standard error while progress is shown. A message takes the line's place, and the
// line comes back below it.
type progressLine struct {
	mu       sync.Mutex
	terminal io.Writer
	bar      *progressbar.ProgressBar
	shown    bool
}

func newProgressLine(terminal io.Writer) *progressLine {
	return &progressLine{terminal: terminal, bar: progressbar.NewOptions(-1, progressbar.OptionSetWriter(terminal),
		progressbar.OptionSpinnerType(14), progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionSetElapsedTime(false))}
}

func (l *progressLine) draw(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.bar.Describe(text)
	l.shown = true
}

func (l *progressLine) Write(message []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.shown {
		_ = l.bar.Clear() // progress is not worth failing for
		l.shown = false
	}
	return l.terminal.Write(message)
}
