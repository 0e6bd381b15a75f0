// Command ebb is Ebb's command line: a shell, a script runner, a JSON pipe, and
// servers for drivers and for the playground. docs/cli.md is its manual.
//
// The command's flags and output are stable.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/ebbgraph/ebb/host/internal/render"
)

const version = "0.1.0"

// The exit statuses, beside zero.
const (
	statusFailed = 1
	statusUsage  = 2
	// statusOutputClosed is what a shell reports for a program that SIGPIPE has killed.
	statusOutputClosed = 141
)

// usageError is a mistake in the command line, found after cobra has accepted it.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// errReported ends the program after a failure that has been shown already.
var errReported = errors.New("a statement failed")

func main() {
	root := rootCommand()
	accepted := false
	root.PersistentPreRun = func(*cobra.Command, []string) { accepted = true }

	command, err := root.ExecuteC()
	_, misused := errors.AsType[usageError](err)
	switch {
	case err == nil:
	case errors.Is(err, errReported):
		os.Exit(statusFailed)
	case errors.Is(err, errOutputClosed):
		os.Exit(statusOutputClosed)
	case !accepted:
		fmt.Fprintf(os.Stderr, "ebb: %s\nSee '%s --help'.\n", render.PrintableExcerpt(err.Error()), command.CommandPath())
		os.Exit(statusUsage)
	default:
		fmt.Fprintf(os.Stderr, "ebb: %s\n", render.PrintableExcerpt(err.Error()))
		if misused {
			os.Exit(statusUsage)
		}
		os.Exit(statusFailed)
	}
}

func rootCommand() *cobra.Command {
	var flags sessionFlags
	root := &cobra.Command{
		Use:   "ebb",
		Short: "A Cypher and SQL graph database whose memory you can watch",
		Long: `Ebb is a Cypher and SQL graph database whose memory you can watch.

With no command, ebb is a shell on the database in --db, or on an empty one in
memory. When standard input is not a terminal, it runs that as a script.`,
		Version:       version,
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE: func(command *cobra.Command, _ []string) error {
			if isTerminal(os.Stdin) {
				return runShell(command.Context(), &flags)
			}
			return runScripts(command.Context(), &flags, nil, nil)
		},
	}
	root.SetVersionTemplate("ebb {{.Version}}\n")
	flags.database.register(root.PersistentFlags())
	flags.register(root.Flags())
	root.AddCommand(runCommand(&flags), pipeCommand(&flags.database), serveCommand(), labCommand(&flags.database))
	root.AddCommand(importCommand(&flags.database), exportCommand(&flags.database), recoverCommand(&flags.database))
	root.AddCommand(listenCommand(&flags.database))
	completeValues(root)
	return root
}
