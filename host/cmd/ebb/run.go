package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/ebbgraph/ebb/host/internal/render"
	"github.com/ebbgraph/ebb/host/internal/script"
	"github.com/ebbgraph/ebb/lexer"
)

func runCommand(flags *sessionFlags) *cobra.Command {
	var texts []string
	command := &cobra.Command{
		Use:   "run [FILE...] [-c TEXT]",
		Short: "Run statements, stopping at the first error",
		Long: `Run the statements of each FILE and then of each -c, on one database,
stopping at the first error. The FILE - is standard input, which is also the default.`,
		Example: `  ebb run load.cypher -c 'MATCH (n) RETURN count(n)'
  ebb run --format csv --param min=3 report.cypher`,
		RunE: func(command *cobra.Command, paths []string) error {
			return runScripts(command.Context(), flags, paths, texts)
		},
	}
	command.Flags().StringArrayVarP(&texts, "command", "c", nil, "run the statements in `text`; may be repeated")
	flags.register(command.Flags())
	return command
}

// source is a script, and the name that its errors go by.
type source struct{ name, text string }

func runScripts(ctx context.Context, flags *sessionFlags, paths, texts []string) error {
	if len(paths)+len(texts) == 0 {
		paths = []string{"-"}
	}
	s, err := newSession(flags)
	if err != nil {
		return err
	}
	// Read everything first, so that a misspelt name does not waste a long run.
	var sources []source
	for _, path := range paths {
		read, err := readSource(path)
		if err != nil {
			return err
		}
		sources = append(sources, read)
	}
	for _, text := range texts {
		sources = append(sources, source{"<command>", text})
	}
	s.conn, err = flags.database.open(ctx)
	if err != nil {
		return err
	}
	defer s.conn.Close()

	ctx, stop := untilInterrupt(ctx)
	defer stop()
	surviveClosedOutput()
	for i, source := range sources {
		if err := s.runSource(ctx, source, i == len(sources)-1); err != nil {
			return err
		}
	}
	return checkNoTransaction(s.conn)
}

// runSource stops at the first error, and reports it.
func (s *session) runSource(ctx context.Context, source source, isLast bool) error {
	statements := lexer.Split(source.text)
	for i, statement := range statements {
		err := s.run(ctx, statement.Text)
		if err == nil {
			continue
		}
		if errors.Is(err, syscall.EPIPE) {
			if isLast && i == len(statements)-1 && !s.uncommitted && s.conn.TransactionState() == "" {
				return errOutputClosed
			}
			err = fmt.Errorf("%s:%d: %w; the script stopped there, and what it had not committed is rolled back",
				render.Printable(source.name), statement.Line, err)
		}
		reportError(source.name, statement, err)
		return errReported
	}
	return nil
}

func readSource(path string) (source, error) {
	var content []byte
	var err error
	if path == "-" {
		path = "<stdin>"
		content, err = io.ReadAll(os.Stdin)
	} else {
		content, err = os.ReadFile(path)
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	if err != nil {
		return source{}, usagef("cannot read %s: %w", path, err)
	}
	text, malformed := script.Decode(content)
	if malformed != nil {
		fmt.Fprintf(os.Stderr, "%s:%v\n", render.Printable(path), malformed)
		return source{}, errReported
	}
	return source{path, text}, nil
}
