package main

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/ebbgraph/ebb/host/internal/pipe"
)

func pipeCommand(flags *databaseFlags) *cobra.Command {
	return &cobra.Command{
		Use:   "pipe",
		Short: "Answer JSON requests on standard input, one a line",
		Long: `Answer JSON requests on standard input, one a line, until it ends.

A request is {"query": TEXT, "params": OBJECT, "cells": "json" or "agtype"}, and
only "query" is needed. A reply has "columns", "rows", "stats" and "memory", and
"plan" too after EXPLAIN, or else "error". While there is a transaction, either has
"transaction": "open" or "failed". Ctrl-C cancels the running statement, and the
pipe goes on.`,
		Example: `  echo '{"query": "RETURN $x + 1", "params": {"x": 1}}' | ebb pipe`,
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			conn, err := flags.open(command.Context())
			if err != nil {
				return err
			}
			defer conn.Close()
			caught := catchInterrupts(func() {
				if isTerminal(os.Stdin) {
					fmt.Fprintln(os.Stderr, "\nebb: no statement is running; Ctrl-D ends the pipe")
				}
			})
			err = pipe.Serve(conn, os.Stdin, os.Stdout, func() (context.Context, context.CancelFunc) {
				return caught.begin(command.Context())
			})
			return cmp.Or(err, checkNoTransaction(conn))
		},
	}
}
