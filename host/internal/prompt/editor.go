// Package prompt reads statements from a terminal, with history and completion.
package prompt

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/peterh/liner"

	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/lexer"
)

// Editor reads from standard input, which must be a terminal.
type Editor struct {
	lines   *liner.State // nil when standard output is no terminal, since liner draws there
	plain   *bufio.Reader
	history history
}

// Open takes over the terminal until Close. names gives what Tab can complete.
func Open(outIsTerminal bool, names func() []wire.Name) *Editor {
	if !outIsTerminal {
		return &Editor{plain: bufio.NewReader(os.Stdin)}
	}
	e := &Editor{lines: liner.NewLiner(), history: findHistory()}
	e.lines.SetCtrlCAborts(true)
	e.lines.SetMultiLineMode(true)
	e.lines.SetTabCompletionStyle(liner.TabPrints)
	e.lines.SetWordCompleter(func(line string, at int) (string, []string, string) {
		runes := []rune(line)
		head, words := complete(string(runes[:at]), names)
		return head, words, string(runes[at:])
	})
	for _, line := range e.history.load() {
		e.lines.AppendHistory(line)
	}
	return e
}

// Close gives the terminal back.
func (e *Editor) Close() {
	if e.lines != nil {
		_ = e.lines.Close() // it fails only if the terminal is gone
	}
}

// Read returns lines up to the end of a statement, or one line for which isCommand
// holds. Ctrl-C starts afresh, and Ctrl-D gives io.EOF.
func (e *Editor) Read(prompt string, isCommand func(line string) bool) (string, error) {
	var lines []string
	for {
		line, err := e.readLine(prompt, len(lines) == 0)
		switch {
		case errors.Is(err, liner.ErrPromptAborted):
			e.remember(lines)
			lines = nil
			continue
		case errors.Is(err, io.EOF):
			fmt.Fprintln(os.Stderr)
			if len(lines) == 0 {
				return "", err
			}
			// As in a script, the end of the input ends a statement.
		case err != nil:
			return "", err
		default:
			lines = append(lines, line)
			if command := len(lines) == 1 && isCommand(line); !command && !isWhole(lines) {
				continue
			}
		}
		e.remember(lines)
		return strings.Join(lines, "\n"), nil
	}
}

func (e *Editor) readLine(prompt string, first bool) (string, error) {
	if !first {
		prompt = fmt.Sprintf("%*s", len(prompt), "...> ")
	}
	if e.lines != nil {
		return e.lines.Prompt(prompt)
	}
	fmt.Fprint(os.Stderr, prompt)
	line, err := e.plain.ReadString('\n')
	return strings.TrimRight(line, "\r\n"), err
}

// isWhole reports whether lines leave no statement, string or comment open.
func isWhole(lines []string) bool {
	// Looking at every line of a long paste would take quadratic time.
	if last := lines[len(lines)-1]; len(lines) > 1 && !strings.Contains(last, ";") && !strings.Contains(last, "*/") && last != `\.` {
		return false
	}
	statements := lexer.Split(strings.Join(lines, "\n"))
	return len(statements) == 0 || statements[len(statements)-1].Terminated
}

func (e *Editor) remember(lines []string) {
	if e.lines == nil {
		return
	}
	for _, line := range historyLines(lines) {
		e.lines.AppendHistory(line)
		e.history.add(line)
	}
}
