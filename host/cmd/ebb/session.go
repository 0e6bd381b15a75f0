package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/host/internal/jsonvalue"
	"github.com/ebbgraph/ebb/host/internal/render"
	"github.com/ebbgraph/ebb/lexer"
)

// sessionFlags are those of the shell and of `ebb run`.
type sessionFlags struct {
	database databaseFlags
	format   string
	params   []string
	memory   bool
}

func (f *sessionFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.format, "format", render.Formats[0].Name, "write results in this `format`: "+formatNames())
	flags.StringArrayVar(&f.params, "param", nil, "give a parameter as `name=value`, where the value is JSON or else text; may be repeated")
	flags.BoolVar(&f.memory, "memory", false, "report each statement's memory, with a chart on a terminal")
}

func formatNames() string {
	var names []string
	for _, format := range render.Formats {
		names = append(names, format.Name)
	}
	return strings.Join(names, ", ")
}

// session runs statements and shows what they give.
type session struct {
	conn   *client.Conn
	screen *screen
	format render.Format
	params map[string]any
	memory bool
	timed  bool
	shown  bool // whether a result has been written
	// uncommitted is whether the last statement has made changes, and has not reached its end.
	uncommitted bool
}

// newSession checks the flags, and leaves conn for the caller to open.
func newSession(flags *sessionFlags) (*session, error) {
	chosen := slices.IndexFunc(render.Formats, func(f render.Format) bool { return f.Name == flags.format })
	if chosen < 0 {
		return nil, usagef("--format %s: choose one of %s", flags.format, formatNames())
	}
	s := &session{screen: newScreen(), format: render.Formats[chosen], params: map[string]any{}, memory: flags.memory}
	for _, param := range flags.params {
		name, text, ok := strings.Cut(param, "=")
		name = strings.TrimPrefix(name, "$")
		if !ok || name == "" {
			return nil, usagef("--param %s: write it as name=value", param)
		}
		s.params[name] = text
		// A value that starts with [ or { was meant as JSON, so a mistake in it is an error.
		if json.Valid([]byte(text)) || strings.HasPrefix(text, "[") || strings.HasPrefix(text, "{") {
			var err error
			s.params[name], err = jsonvalue.Parse([]byte(text))
			if err != nil {
				return nil, usagef("--param %s: %w; to pass it as text, put it in double quotes", name, err)
			}
		}
	}
	return s, nil
}

// run returns a *client.Error if the statement failed, and another if its output did.
func (s *session) run(ctx context.Context, text string) (err error) {
	var chart render.Chart
	started := time.Now()
	s.screen.begin(started)
	defer func() {
		if failure := s.screen.end(); failure != nil {
			err = fmt.Errorf("cannot write the result: %w", failure)
		}
	}()
	cursor, err := s.conn.Start(ctx, client.Statement{
		Text: text, Params: s.params, Cells: s.format.Cells, Sample: s.memory && isTerminal(s.reportFile()),
		OnStep: func(reply *wire.Reply) {
			if reply.Sample != nil {
				chart.Add(reply.Sample)
			}
			s.uncommitted = !reply.Done && reply.Changes != wire.Changes{}
			s.screen.showProgress(reply)
		},
	})
	if err != nil {
		return err
	}
	defer cursor.Close()
	if err := s.writeResult(cursor, isExplain(text)); err != nil {
		return err
	}
	if plan := cursor.Plan(); plan != nil && !isExplain(text) { // after PROFILE
		s.writeReport(strings.Join(plan.Lines(true), "\n") + "\n")
	}
	changes, memory := cursor.Outcome()
	if s.format.ForPeople {
		s.writeRemark(changes, time.Since(started))
	}
	if s.memory {
		s.writeReport(chart.Draw(terminalWidth(s.reportFile())) + render.Memory(memory))
	}
	return nil
}

// isExplain goes by the text, because a long plan's first rows come before Reply.Plan.
func isExplain(text string) bool {
	scanner := lexer.NewScanner(text)
	token := scanner.Next()
	if strings.EqualFold(text[token.Offset:token.End], "CYPHER") {
		for token.Kind != lexer.EOF && token.Keyword == lexer.NoKeyword {
			token = scanner.Next()
		}
	}
	return token.Keyword == lexer.Explain
}

func (s *session) writeResult(cursor *client.Cursor, isPlan bool) error {
	if copied := cursor.Copy(); copied != nil && !copied.In && !copied.Binary {
		return s.writeCopied(cursor)
	}
	// Wait for the first row, so that a statement that fails before it writes nothing.
	more := cursor.Next()
	if cursor.Err() != nil || len(cursor.Columns()) == 0 {
		for more {
			more = cursor.Next()
		}
		return cursor.Err()
	}
	if s.shown && !s.timed {
		s.screen.out.WriteString(s.format.Between)
	}
	s.shown = true
	start := s.format.Start
	if isPlan {
		start = s.format.StartPlan
	}
	writer := start(s.screen.out, s.screen.outIsTerminal, cursor.Columns())
	for ; more; more = cursor.Next() {
		cells := cursor.Texts()
		if cells == nil {
			break
		}
		if err := writer.Row(cells); err != nil {
			return err
		}
	}
	if err := cursor.Err(); err != nil {
		return err
	}
	return writer.End()
}

func (s *session) writeRemark(changes wire.Changes, elapsed time.Duration) {
	var parts []string
	if changed := render.Changes(changes); changed != "" {
		parts = append(parts, changed)
	}
	if s.timed {
		parts = append(parts, render.Duration(elapsed))
	}
	if len(parts) > 0 {
		fmt.Fprintf(s.screen.out, "(%s)\n", strings.Join(parts, ", "))
	}
}

// reportFile keeps the memory report out of results that a program will read.
func (s *session) reportFile() *os.File {
	if s.format.ForPeople {
		return os.Stdout
	}
	return os.Stderr
}

func (s *session) writeReport(report string) {
	var out io.Writer = s.screen.out
	if s.reportFile() == os.Stderr {
		_ = s.screen.end() // it keeps any error for run
		out = os.Stderr
	}
	fmt.Fprint(out, report)
}
