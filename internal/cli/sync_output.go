package cli

import (
	"context"
	"errors"
	"fmt"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/triplify/triplify/internal/database/state"
	"github.com/triplify/triplify/mirror"
	"github.com/triplify/triplify/rdf"
)

func (f *syncFlags) writes() bool { return f.out.file != "" || f.out.format != "" }

// write replaces the output file by the copy. It leaves the file alone while no endpoint has ever
// been copied, unless the last was just forgotten.
func (f *syncFlags) write(cmd *cobra.Command, m *mirror.Mirror) error {
	if !f.writes() {
		return nil
	}
	all, err := mirror.ReadStatus(cmd.Context(), f.options.State)
	whole := len(f.forget) > 0
	for _, s := range all {
		whole = whole || s.Whole
	}
	if err != nil || !whole {
		return err
	}
	return f.out.write(cmd, rdf.WriteOptions{}, func(w rdf.Writer) error { return m.Statements(cmd.Context(), w.Write) })
}

// keepWriting writes the file after each change, for a quarter of the time at most, until ctx ends.
// A write that fails is tried again, unless it is the first and points to a wrong name.
func (f *syncFlags) keepWriting(ctx context.Context, cmd *cobra.Command, m *mirror.Mirror, report *syncReport) error {
	var complaint string
	for first := true; ; first = false {
		select {
		case <-report.changed:
		case <-ctx.Done():
			return nil
		}
		start := time.Now()
		err := f.write(cmd, m)
		pause := 3 * time.Since(start)
		switch passing := errors.Is(err, syscall.ENOSPC) || state.Passing(err); {
		case err == nil || ctx.Err() != nil:
			complaint = ""
		case first && !passing:
			return fmt.Errorf("%w; the copy is safe in the state", err)
		default:
			if complaint != err.Error() {
				complaint = err.Error()
				report.notice("-o", complaint+"; the copy is safe in the state, and will be written when that is possible")
			}
			pause = max(pause, time.Second)
			report.noteChange()
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
}
