// Package op is what every operator is made of: the interface by which rows are pushed,
// the bookkeeping of slots and scratch while a pipeline is built, and the gathering of
// output into batches. The operators themselves are in executor and its other packages.
package op

import (
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/spill"
)

// Operator is a step that is running.
type Operator interface {
	// Push consumes the first n rows of the frame, n > 0. It returns false when no
	// more rows could change the answer.
	Push(n int) bool
}

// Starter is an operator with state, which a nested pipeline needs anew for each run.
type Starter interface{ Start() }

// Finisher is an operator that holds rows back until its input has ended.
type Finisher interface{ Finish() }

// Sink makes an operator of a function.
type Sink func(n int) bool

// Push implements Operator.
func (s Sink) Push(n int) bool { return s(n) }

// Pipeline is the operators of a plan.Pipeline.
type Pipeline struct {
	Head      Operator
	Starters  []Starter
	Finishers []Finisher
}

// Run takes the n rows in the frame through to the end.
func (p *Pipeline) Run(n int) {
	for _, s := range p.Starters {
		s.Start()
	}
	p.Head.Push(n)
	for _, f := range p.Finishers {
		f.Finish()
	}
}

// IsRowError tells the errors that a row causes from those that end the statement
// whatever its rows. The error of a row that nothing needs must not be raised.
func IsRowError(e *fault.Error) bool {
	return e.Class != fault.Cancelled && e.Code != spill.FailedCode
}

// InRule is the offset of an error that names the rule in which it arose. Unlike
// fault.Nowhere, it is never replaced by a place in the statement.
const InRule = fault.Nowhere - 1
