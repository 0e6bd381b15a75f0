package executor

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/tuplestore"
)

// with keeps the rows of a common table, so that all its scans see the same ones. A recursive one gains
// them a step at a time, as its scans ask. Its working table is the stretch of rows that the last step added.
type with struct {
	step       *plan.With
	run        *batch.Run
	scratch    *batch.Scratch
	next       op.Operator
	body, term *op.Pipeline // term is nil unless it is recursive
	// outer is the row that those read. displaced is what the frame has in the same slots, while they run.
	outer, displaced batch.Held

	rows *tuplestore.Store
	seen *tuplestore.Set // or nil
	// onlyScan is set if one scan reads the rows once, so that those it has passed can go.
	onlyScan *scanWith

	isStarted              bool
	workingFrom, workingTo int
	// failure is raised again for each scan, since the rows that it cut short cannot be made up.
	failure *fault.Error
	// runs and steps only grow. A join goes by them to tell whether what it has kept is stale.
	runs, steps int64
}

func (b *builder) with(step *plan.With, next op.Operator) op.Operator {
	o := &with{step: step, run: b.Run, scratch: b.Scratch(), next: next}
	b.OnReset(o.forget)
	if scans := b.scans[step]; step.Recursion != nil && len(scans) == 1 && scans[0].step.RunsOnce {
		o.onlyScan = scans[0]
	}
	o.rows = tuplestore.New(b.Run, b.Mem(), "common table", len(step.Results), o.onlyScan != nil)
	var outer batch.SlotSet
	if r := step.Recursion; r != nil {
		if r.IsDistinct {
			o.seen = tuplestore.NewSet(b.Run, b.Mem(), "seen rows", len(r.Keys))
		}
		o.term = b.withBody(o, r.Body, r.Results, r.Keys, &outer)
	}
	o.body = b.withBody(o, step.Body, step.Results, step.Keys, &outer)
	for _, scan := range b.scans[step] {
		scan.table, scan.cursor = o, o.rows.NewCursor(false)
	}
	delete(b.scans, step)
	o.outer, o.displaced = b.Held(outer.List()...), batch.NewHeld(outer.List())
	return o
}

// withBody builds a pipeline whose rows o keeps, and adds the slots that it needs to outer.
func (b *builder) withBody(o *with, body *plan.Pipeline, resultSlots, keySlots []plan.Slot, outer *batch.SlotSet) *op.Pipeline {
	inner := b.nested(nil)
	results, keys := inner.Held(resultSlots...), inner.Held(keySlots...)
	keep := b.profile.charging(o.step, func(n int) { o.keep(results.Vectors, keys.Vectors, n) })
	built := inner.pipeline(body, op.Sink(func(n int) bool {
		results.Hold(o.run)
		keys.Hold(o.run)
		keep(n)
		o.run.Spend(n)
		return true
	}))
	outer.Add(inner.LiveSlots()...)
	return built
}

func (o *with) keep(results, keys []batch.Vector, n int) {
	if o.seen == nil {
		o.rows.Append(results, n)
		return
	}
	mark := o.scratch.Mark()
	fresh := o.scratch.Rows(n)[:0]
	for row := range n {
		if o.seen.Add(keys, row) {
			fresh = append(fresh, int32(row))
		}
	}
	for i := 0; len(fresh) > 0 && i < len(results); i++ {
		results[i] = o.scratch.Pick(results[i], fresh)
	}
	o.rows.Append(results, len(fresh))
	o.scratch.Release(mark)
}

func (o *with) forget() { o.isStarted, o.failure, o.runs = false, nil, o.runs+1 }

func (o *with) Start() {
	if o.step.Correlated {
		o.forget()
		o.outer.Hold(o.run)
	}
}

func (o *with) Push(n int) bool {
	for !o.step.IsLazy && !o.isComplete() {
		o.extend()
	}
	return o.next.Push(n)
}

// available counts the rows so far.
func (o *with) available() int {
	if o.failure != nil {
		panic(o.failure)
	}
	if !o.isStarted {
		return 0
	}
	return o.rows.Len()
}

func (o *with) isComplete() bool {
	rows := o.available()
	return o.isStarted && (o.term == nil || o.workingTo == rows)
}

// extend runs the body, or after that, one step of the recursion.
func (o *with) extend() {
	o.displaced.Hold(o.run)
	o.outer.Restore(o.run)
	o.failure = fault.Catch(o.runStep)
	o.displaced.Restore(o.run)
	if o.failure != nil {
		panic(o.failure)
	}
}

func (o *with) runStep() {
	if !o.isStarted {
		o.isStarted, o.workingTo = true, 0
		o.rows.Clear()
		if o.seen != nil {
			o.seen.Clear()
		}
		o.body.Run(1)
		return
	}
	o.workingFrom, o.workingTo, o.steps = o.workingTo, o.rows.Len(), o.steps+1
	if o.onlyScan != nil {
		o.rows.TrimBefore(min(o.workingFrom, o.onlyScan.row))
	}
	o.term.Run(1)
}

func (o *with) usage() tuplestore.Usage {
	if o.seen == nil {
		return o.rows.Usage
	}
	return o.rows.Plus(o.seen.Usage())
}

type scanWith struct {
	step   *plan.ScanWith
	out    op.FanOut
	table  *with
	cursor *tuplestore.Cursor
	values []datum.Value
	row    int // the next to give
	// mayStopEarly is set under a LIMIT or an EXISTS, which must have the rows so far before any more are made.
	mayStopEarly bool
}

func (b *builder) scanWith(step *plan.ScanWith, next op.Operator) op.Operator {
	o := &scanWith{step: step, out: b.FanOut(next, step.Fresh...), values: make([]datum.Value, len(step.Fresh)), mayStopEarly: b.Satisfied != nil}
	remember(&b.scans, step.With, append(b.scans[step.With], o))
	if step.Varies() {
		b.varyingScans = append(b.varyingScans, o)
	}
	return o
}

func (o *scanWith) Push(n int) bool { return o.out.Each(n, o.pairWithAll) }

func (o *scanWith) pairWithAll(row int) bool {
	if o.step.IsWorkingTable {
		o.row = o.table.workingFrom
		return o.pairUpTo(row, o.table.workingTo)
	}
	for o.row = 0; o.pairUpTo(row, o.table.available()); {
		switch {
		case o.mayStopEarly && !o.table.isComplete() && !o.out.Flush():
			return false
		case o.row < o.table.available(): // a later step's scan has asked for more
		case o.table.isComplete():
			return true
		default:
			o.table.extend()
		}
	}
	return false
}

func (o *scanWith) pairUpTo(row, end int) bool {
	for o.row < end {
		copy(o.values, o.cursor.At(o.row).Values(len(o.values)))
		o.row++
		if !o.out.AddCopy(row, o.values) {
			return false
		}
	}
	return true
}

// version grows whenever the scan would give other rows.
func (o *scanWith) version() int64 {
	if o.step.IsWorkingTable {
		return o.table.steps
	}
	return o.table.runs
}
