package main

import (
	"bufio"
	"fmt"
	"os"
	"time"

	"golang.org/x/term"

	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/host/internal/render"
)

const (
	progressDelay    = 500 * time.Millisecond
	progressInterval = 100 * time.Millisecond
	eraseLine        = "\r\x1b[K"
)

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

func canEraseProgress() bool { return isTerminal(os.Stderr) && os.Getenv("TERM") != "dumb" }

func terminalWidth(file *os.File) int {
	if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
		return width
	}
	return 80
}

// screen keeps results on standard output and the progress line on standard error
// from writing over each other.
type screen struct {
	out           *bufio.Writer
	outIsTerminal bool
	canErase      bool

	started, nextUpdate time.Time
	progressShown       bool
	rowsShown           bool // rows on the terminal are progress enough
	midLine             bool
}

func newScreen() *screen {
	s := &screen{outIsTerminal: isTerminal(os.Stdout), canErase: canEraseProgress()}
	s.out = bufio.NewWriterSize(s, 64<<10)
	return s
}

// Write takes what out flushes, and writes it to standard output.
func (s *screen) Write(p []byte) (int, error) {
	if len(p) > 0 {
		s.eraseProgress() // a pipe may lead to the terminal too
		s.rowsShown, s.midLine = s.outIsTerminal, p[len(p)-1] != '\n'
	}
	return os.Stdout.Write(p)
}

func (s *screen) begin(now time.Time) {
	s.started, s.nextUpdate, s.rowsShown = now, now.Add(progressDelay), false
}

// showProgress updates the progress line. It also flushes the rows so far, so that a slow statement shows them.
func (s *screen) showProgress(reply *wire.Reply) {
	now := time.Now()
	if reply.Done || now.Before(s.nextUpdate) {
		return
	}
	s.nextUpdate = now.Add(progressInterval)
	if s.out.Flush() != nil || !s.canErase || s.rowsShown {
		return
	}
	done := render.Changes(reply.Changes)
	if done == "" {
		done = render.Quantity(reply.Work, "unit", "units") + " of work"
	}
	line := fmt.Sprintf("Running for %.1f s (Ctrl-C cancels): %s", now.Sub(s.started).Seconds(), done)
	fmt.Fprintf(os.Stderr, "%s%.*s", eraseLine, terminalWidth(os.Stderr)-1, line)
	s.progressShown = true
}

// end leaves both streams at the start of a line, and returns any error in writing.
func (s *screen) end() error {
	s.eraseProgress()
	if err := s.out.Flush(); err != nil || !s.midLine {
		return err
	}
	s.out.WriteByte('\n')
	return s.out.Flush()
}

func (s *screen) eraseProgress() {
	if s.progressShown {
		fmt.Fprint(os.Stderr, eraseLine)
		s.progressShown = false
	}
}
