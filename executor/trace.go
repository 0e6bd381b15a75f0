package executor

import (
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/plan"
)

// NoStep is the number of the step at work when none is.
const NoStep = -1

// Trace follows a statement's batches from step to step, for a debugger. It stands between the
// operators, so a statement without one pays nothing. Unlike a Profile, it changes no context.
type Trace struct {
	// Current is the number of the step at work. After an error it is the one that raised it.
	Current int
	// Batches counts the calls of onBatch.
	Batches int64
	// Rows and Spilled have, for each step, the rows that it has given and the bytes that it has spilled.
	Rows, Spilled []int64
	// Buffers says which steps keep rows.
	Buffers []bool

	numbers map[plan.Step]int
	// sharers lists the steps that use a clause's row scratch.
	sharers map[*ctx.Context][]int

	arena         *ctx.Arena
	onBatch       func(rows int, given bool)
	spilled       func() int64
	spilledBefore int64
}

// NewTrace makes a Trace that numbers steps by their place in a list. It calls onBatch whenever a step is about
// to give a batch, or has taken one and given nothing. spilled counts the bytes that have ever been spilled.
func NewTrace(steps []plan.Step, arena *ctx.Arena, spilled func() int64, onBatch func(rows int, given bool)) *Trace {
	t := &Trace{
		Current: NoStep, Rows: make([]int64, len(steps)), Spilled: make([]int64, len(steps)), Buffers: make([]bool, len(steps)),
		numbers: map[plan.Step]int{}, sharers: map[*ctx.Context][]int{},
		arena: arena, onBatch: onBatch, spilled: spilled, spilledBefore: spilled(),
	}
	for number, step := range steps {
		t.numbers[step] = number
	}
	return t
}

// Owners returns the steps that use one of the operators' contexts: those of its clause, or the one that made it.
func (t *Trace) Owners(c *ctx.Context) []int {
	if sharers := t.sharers[c]; sharers != nil || c.Tag() == 0 {
		return sharers
	}
	return []int{int(c.Tag()) - 1}
}

// Resume follows a pause, in which another statement may have run.
func (t *Trace) Resume() { t.arena.Tag, t.spilledBefore = int32(t.Current+1), t.spilled() }

// ChargeSpills brings Spilled up to date.
func (t *Trace) ChargeSpills() {
	spilled := t.spilled()
	if t.Current != NoStep {
		t.Spilled[t.Current] += spilled - t.spilledBefore
	}
	t.spilledBefore = spilled
}

// enter makes a step the one at work, and returns the one that was.
func (t *Trace) enter(number int) (previous int) {
	t.ChargeSpills()
	previous, t.Current, t.arena.Tag = t.Current, number, int32(number+1)
	return previous
}

func (t *Trace) noteBatch(rows int, given bool) {
	t.Batches++
	t.onBatch(rows, given)
}

// traced stands on both sides of a step's operator.
type traced struct {
	trace *Trace
	// owner is the step whose pipeline this one is in.
	number, owner int
	head, own     op.Operator // as builder.step returns them
	next          op.Operator
}

func (b *builder) tracedStep(step plan.Step, next op.Operator) (head, own op.Operator) {
	t := b.trace
	number, isListed := t.numbers[step]
	if !isListed {
		return b.untracedStep(step, next)
	}
	o := &traced{trace: t, number: number, owner: t.enter(number), next: next}
	o.head, o.own = b.untracedStep(step, op.Sink(o.give))
	scratch := b.Scratch().Context
	t.sharers[scratch] = append(t.sharers[scratch], number)
	t.Buffers[number] = keepsRows(o.own)
	t.enter(o.owner)
	return o, o
}

func keepsRows(operator op.Operator) bool {
	if measured, ok := operator.(*timed); ok {
		operator = measured.own
	}
	_, keeps := operator.(buffer)
	return keeps
}

func (o *traced) Start() {
	if s, ok := o.own.(op.Starter); ok {
		caller := o.trace.enter(o.number)
		s.Start()
		o.trace.enter(caller)
	}
}

func (o *traced) Push(n int) bool {
	t := o.trace
	caller, batchesBefore := t.enter(o.number), t.Batches
	more := o.head.Push(n)
	if t.Batches == batchesBefore {
		t.noteBatch(n, false)
	}
	t.enter(caller)
	return more
}

func (o *traced) give(n int) bool {
	t := o.trace
	t.enter(o.number) // an error that was caught may have left another
	t.Rows[o.number] += int64(n)
	t.noteBatch(n, true)
	t.enter(o.owner) // what ends a pipeline works for its owner
	more := o.next.Push(n)
	t.enter(o.number)
	return more
}

func (o *traced) Finish() {
	if f, ok := o.own.(op.Finisher); ok {
		caller := o.trace.enter(o.number)
		f.Finish()
		o.trace.enter(caller)
	}
}
