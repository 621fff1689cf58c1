// Package cli turns command lines into calls, and does all the wiring between packages. Each
// command has a file.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/triplify/triplify/internal/database/state"
)

// Exit statuses.
const (
	exitDone   = 0
	exitFailed = 1
	exitUsage  = 2
)

// Triplify runs the triplify command on the standard streams and returns its exit status.
func Triplify(args []string) int { return execute(rootCommand(), args) }

// execute runs a command until it ends. The first interrupt cancels its context, and a second one
// ends the process.
func execute(root *cobra.Command, args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)

	// Cobra checks commands, flags and arguments before any hook, so what fails earlier is usage.
	started := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		started = err == nil
		if location := cmd.Flag("state"); started && location != nil {
			return state.CheckLocation(location.Value.String()) // before a message can show it
		}
		return err
	}
	keepFlagOrder(root)
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetArgs(args)

	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return exitDone
	}
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	say(cmd.ErrOrStderr(), "%s: %v", root.Name(), err)
	if _, usage := errors.AsType[usageError](err); usage || !started {
		say(cmd.ErrOrStderr(), "Run '%s --help' for usage.", cmd.CommandPath())
		return exitUsage
	}
	return exitFailed
}

// keepFlagOrder makes --help list flags as they were added, so that related ones stand together.
func keepFlagOrder(cmd *cobra.Command) {
	cmd.Flags().SortFlags = false
	for _, child := range cmd.Commands() {
		keepFlagOrder(child)
	}
}

// usageError is a fault in the command line itself.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }
