package op

import (
	"cmp"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/plan"
)

// Program is what the operators of one statement, or of one rule, share. Each program has a frame of its own.
type Program struct {
	Run *batch.Run
	// Slots is the size of the frame.
	Slots int
	// At is the offset of what is being computed, where an error without one will point.
	At int

	carried  int
	failures map[*plan.Attempt]*bool
	resets   *[]func()
}

// NewProgram starts the program of a statement.
func NewProgram(run *batch.Run, slots int) *Program {
	return &Program{Run: run, Slots: slots, At: fault.Nowhere, resets: new([]func())}
}

// Child starts a program that runs as part of this one, and is reset with it.
func (p *Program) Child(slots int) *Program {
	return &Program{Run: p.Run, Slots: slots, At: fault.Nowhere, resets: p.resets}
}

// OnReset registers a function that makes an operator forget the last run.
func (p *Program) OnReset(reset func()) { *p.resets = append(*p.resets, reset) }

// Reset readies the statement's operators, and its rules', to run again.
func (p *Program) Reset() {
	for _, reset := range *p.resets {
		reset()
	}
}

// Failure returns the flag that is set once a plan.Attempt has failed.
func (p *Program) Failure(attempt *plan.Attempt) *bool {
	if p.failures == nil {
		p.failures = map[*plan.Attempt]*bool{}
	}
	if p.failures[attempt] == nil {
		failed := new(bool)
		p.failures[attempt] = failed
		p.OnReset(func() { *failed = false })
	}
	return p.failures[attempt]
}

// Builder keeps the books while the operators of one pipeline are made, from the last to
// the first. Going backwards, it always knows which slots are still to be read, so
// operators carry and buffer no others.
type Builder struct {
	*Program
	Live batch.SlotSet
	// Clause is that of the step being built.
	Clause *plan.Clause
	// Satisfied is set while building the operators that a LIMIT can cut short. It
	// points at whether the LIMIT has all its rows.
	Satisfied *bool
	// InMerge is whether the pipeline's rows tell a MERGE that it has matched.
	InMerge bool
	// Dedups are the later operators that drop duplicates, if no step before them could repeat a row.
	Dedups []Dedup
	// Semi is set while building a pipeline that is asked only which of its input rows give any row.
	Semi *SemiJoin

	scratches map[*plan.Clause]*batch.Scratch
	// These belong to the step being built.
	inputs  []plan.Binding
	failed  *bool
	stepMem *ctx.Context
}

// SemiJoin lets an operator drop the rest of its work for an input row that has its answer.
type SemiJoin struct {
	// Number holds the input row that a row comes from.
	Number plan.Slot
	// Counts has, for each input row, the rows that it has given so far.
	Counts []int64
}

// Dedup is an operator's test for duplicates, which is needless if a slot has none.
type Dedup struct {
	Slot       plan.Slot
	IsNeedless *bool
}

// NoteUnique says that the operator being built gives no value twice in a slot, in one run of its pipeline.
func (b *Builder) NoteUnique(slot plan.Slot) {
	for _, dedup := range b.Dedups {
		*dedup.IsNeedless = *dedup.IsNeedless || dedup.Slot == slot
	}
}

// Mem returns the parent for the contexts of the step being built.
func (b *Builder) Mem() *ctx.Context { return cmp.Or(b.stepMem, b.Run.Mem) }

// Isolate gives the step being built contexts of its own, so that its memory can be told from its clause's.
func (b *Builder) Isolate() {
	b.scratches, b.stepMem = nil, b.Run.Mem.NewChild(b.Clause.Keyword, ctx.AllocSet, ctx.SmallSizes)
}

// Scratch returns the row scratch of the clause being built.
func (b *Builder) Scratch() *batch.Scratch {
	if b.scratches[b.Clause] == nil {
		b.UseScratch(b.Run.NewScratch(b.Clause.Keyword))
	}
	return b.scratches[b.Clause]
}

// UseScratch sets the row scratch of the clause being built.
func (b *Builder) UseScratch(scratch *batch.Scratch) {
	if b.scratches == nil {
		b.scratches = map[*plan.Clause]*batch.Scratch{}
	}
	b.scratches[b.Clause] = scratch
}

// maxCarried bounds the Go memory of a statement whose many clauses each pass on many variables.
const maxCarried = 10_000_000

// LiveSlots lists the slots that are still to be read.
func (b *Builder) LiveSlots() []plan.Slot {
	slots := b.Live.List()
	b.carried += len(slots)
	if b.carried > maxCarried {
		panic(fault.New(fault.Limit, "StatementTooLarge",
			"the clauses of one statement may pass on %d variables in all; split it into several", maxCarried))
	}
	return slots
}

// NewSlot adds a slot to the frame.
func (b *Builder) NewSlot() plan.Slot {
	b.Slots++
	return plan.Slot(b.Slots - 1)
}

// Held returns a holder for slots that the operator being built reads.
func (b *Builder) Held(slots ...plan.Slot) batch.Held {
	b.Live.Add(slots...)
	return batch.NewHeld(slots)
}

// Input returns a slot in which the operator being built will find an expression's
// values. A projection before it computes them, so only that has to deal with their errors.
func (b *Builder) Input(e *plan.Expr) plan.Slot {
	slot := e.Slot
	if e.Op != plan.Variable {
		slot = b.NewSlot()
		b.inputs = append(b.inputs, plan.Binding{Slot: slot, Value: e})
	}
	b.Live.Add(slot)
	return slot
}

// HeldInputs is Input for several expressions.
func (b *Builder) HeldInputs(exprs ...*plan.Expr) batch.Held {
	slots := make([]plan.Slot, len(exprs))
	for i, e := range exprs {
		slots[i] = b.Input(e)
	}
	return batch.NewHeld(slots)
}

// DeferErrors makes an error in the step's inputs set the returned flag instead of ending
// the statement, since the planner has moved them to where they may meet rows that they
// were not written for. Once the flag is set the inputs have no values. Without an
// attempt, errors are raised as usual and the flag is nil.
func (b *Builder) DeferErrors(attempt *plan.Attempt) *bool {
	if attempt != nil {
		b.failed = b.Failure(attempt)
	}
	return b.failed
}

// TakeInputs ends a step. It returns the inputs to compute before it, and the flag of DeferErrors.
func (b *Builder) TakeInputs() (inputs []plan.Binding, failed *bool) {
	inputs, failed = b.inputs, b.failed
	b.inputs, b.failed = nil, nil
	return inputs, failed
}
