package connection

import (
	"time"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/batch"
)

const (
	defaultBudget = 100_000
	// workPerCheck is the most work between two looks at the clock, however large the budget.
	workPerCheck = 20_000
)

// phase says what can stop a statement.
type phase uint8

const (
	// executing ends at a cancel or at statement_timeout.
	executing phase = iota
	// finishing is a rollback, or a commit that is durable already. It pauses, but nothing stops it.
	finishing
	// compacting ends at a cancel. A timeout is for the statement, and could keep the file from ever shrinking.
	compacting
)

// stepper runs a statement for as much work as the host allows. The budget is
// work and not time, so a statement pauses at the same places on every host.
type stepper struct {
	*batch.Run // nil but while the statement has a worker
	yield      func(struct{}) bool
	phase      phase
	timeout    time.Duration
	// interruption is why the statement is to stop at its next checkpoint, or nil.
	interruption *fault.Error
	pausedAt     int64         // in Unix nanoseconds
	paused       time.Duration // in all

	// The step's budget is handed to the executor a slice at a time.
	unsliced int64
	slice    int64
	done     int64 // before this slice
}

func errCancelled() *fault.Error {
	return fault.New(fault.Cancelled, "Cancelled", "the statement was cancelled, and changed nothing")
}

func (s *stepper) timedOut() *fault.Error {
	return fault.New(fault.Cancelled, "StatementTimeout",
		"the statement ran past statement_timeout (%d ms), and changed nothing", s.timeout.Milliseconds())
}

// interrupt keeps the first reason.
func (s *stepper) interrupt(why *fault.Error) {
	if s.interruption == nil {
		s.interruption = why
	}
}

func (s *stepper) workDone() int64 { return s.done + s.slice - s.Budget }

// grant starts a step.
func (s *stepper) grant(budget int64) {
	s.unsliced = budget
	if budget <= 0 {
		s.unsliced = defaultBudget
	}
	s.nextSlice()
}

func (s *stepper) nextSlice() {
	s.done = s.workDone()
	s.slice = min(s.unsliced, workPerCheck)
	s.Budget, s.unsliced = s.slice, s.unsliced-s.slice
}

// checkpoint is called when a slice has run out.
func (s *stepper) checkpoint() {
	s.unsliced += s.Budget
	if s.unsliced <= 0 {
		s.pause()
		return
	}
	s.nextSlice()
	s.checkDeadline()
}

// pause ends the step, and returns when the host asks for another.
func (s *stepper) pause() {
	s.suspend()
	s.checkDeadline()
}

// suspend is pause that does not look at the deadline.
func (s *stepper) suspend() {
	now := time.Now()
	s.pausedAt = now.UnixNano()
	s.yield(struct{}{})
	s.paused += time.Since(now)
	if s.interruption != nil && s.phase != finishing {
		panic(s.interruption)
	}
}

func (s *stepper) checkDeadline() {
	if s.timeout > 0 && s.phase == executing && s.isPastDeadline(time.Now()) {
		panic(s.timedOut())
	}
}

func (s *stepper) isPastDeadline(now time.Time) bool {
	return s.timeout > 0 && time.Duration(now.UnixNano()-s.StartedAt) > s.timeout
}
