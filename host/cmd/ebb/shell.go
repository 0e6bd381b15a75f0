package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/host/internal/prompt"
	"github.com/ebbgraph/ebb/lexer"
)

const shellHelp = `End a statement with a semicolon; it may take several lines.

  CREATE (:Person {name: 'Ada'})-[:KNOWS]->(:Person {name: 'Charles'});
  MATCH (a)-[:KNOWS]->(b) RETURN a.name, b.name;
  CALL ebb.memory();
  SHOW ALL;

Tab completes. Up, Down and Ctrl-R search the history. Ctrl-C drops what you are
typing, or cancels the running statement and keeps the data. exit or Ctrl-D leaves.
The prompt is ebb*> in a transaction, and ebb!> in one that failed and needs ROLLBACK.
`

// prompts marks the state of the transaction as psql does.
var prompts = map[string]string{"": "ebb> ", wire.TransactionOpen: "ebb*> ", wire.TransactionFailed: "ebb!> "}

type shell struct {
	*session
	editor     *prompt.Editor
	interrupts *interrupts
}

func runShell(ctx context.Context, flags *sessionFlags) error {
	s, err := newSession(flags)
	if err != nil {
		return err
	}
	s.conn, err = flags.database.open(ctx)
	if err != nil {
		return err
	}
	defer s.conn.Close()
	s.timed = true

	editor := prompt.Open(s.screen.outIsTerminal, func() []wire.Name {
		names, _ := s.conn.Names(ctx) // the next statement will report what is wrong
		return names
	})
	defer editor.Close()
	where := "in memory, and is gone when you leave; --db keeps one in a file"
	if path := flags.database.path; path != "" {
		where = "kept in " + path
	}
	fmt.Fprintf(os.Stderr, "Ebb %s. The database is %s. Type help for help.\n", version, where)
	err = (&shell{s, editor, catchInterrupts(func() {})}).loop(ctx)
	return cmp.Or(err, checkNoTransaction(s.conn))
}

func (s *shell) loop(ctx context.Context) error {
	for {
		entry, err := s.editor.Read(prompts[s.conn.TransactionState()], func(line string) bool { return shellWord(line) != "" })
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("cannot read the terminal: %w", err)
		}
		switch shellWord(entry) {
		case "exit":
			return nil
		case "help":
			fmt.Fprint(os.Stderr, shellHelp)
		default:
			if err := s.runEntry(ctx, entry); err != nil {
				return err
			}
		}
	}
}

// shellWord knows the ways in which other database shells say exit and help.
func shellWord(line string) string {
	switch strings.ToLower(strings.TrimRight(strings.TrimSpace(line), "; ")) {
	case "exit", "quit", ":exit", ":quit", ".exit", ".quit", `\q`:
		return "exit"
	case "help", ":help", ".help", `\?`, `\h`:
		return "help"
	}
	return ""
}

// runEntry stops at the first error, and returns one only if the shell cannot go on.
func (s *shell) runEntry(ctx context.Context, entry string) error {
	ctx, end := s.interrupts.begin(ctx)
	defer end()
	for _, statement := range lexer.Split(entry) {
		err := s.run(ctx, statement.Text)
		if err == nil {
			continue
		}
		reportError("", statement, err)
		if _, failed := errors.AsType[*client.Error](err); !failed || errors.Is(err, client.ErrLost) {
			return errReported
		}
		break
	}
	return nil
}
