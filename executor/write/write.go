// Package write changes a graph: CREATE, SET, DELETE and MERGE, and the batches of an
// import. It holds each change to the schema's rules, and fires the triggers.
package write

import (
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/access"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/store"
)

// Rules enforces a graph's rules on the writes of one statement, or of one trigger's body.
type Rules struct {
	*op.Program
	// Deferred takes the events of triggers that wait for the commit. Only the statement's is set.
	Deferred *Queue

	reader      *access.Reader
	constraints []*constraint
	// immediate holds the events whose triggers fire when these writes are done.
	immediate    Queue
	eventScratch *batch.Scratch
	// depth is how many triggers led to these writes.
	depth int

	// root is the statement's own, which compiles each trigger once for each role and depth.
	root     *Rules
	compiler TriggerCompiler
	bodies   map[cause]TriggerBody
}

// NewRules makes the Rules of a statement.
func NewRules(program *op.Program, reader *access.Reader, deferred *Queue, compiler TriggerCompiler) *Rules {
	r := &Rules{Program: program, Deferred: deferred, reader: reader, immediate: Queue{Parent: program.Run.Mem}, compiler: compiler}
	r.root = r
	return r
}

// ForTrigger makes the Rules of a trigger's body.
func (r *Rules) ForTrigger(program *op.Program, reader *access.Reader, depth int) *Rules {
	return &Rules{Program: program, reader: reader, immediate: Queue{Parent: program.Run.Mem}, depth: depth, root: r.root}
}

// AfterWrites ends a statement's writes to a graph: it checks the constraints, and then fires the triggers.
func (r *Rules) AfterWrites(began store.Position) {
	txn := r.Run.Txn
	if txn.Now() == began && r.immediate.Count() == 0 {
		return
	}
	r.At = fault.Nowhere
	txn.CheckNoneDangle()
	r.checkWritesSince(began)
	r.fireAll(&r.immediate)
}
