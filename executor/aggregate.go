package executor

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/tuplestore"
)

// aggregate folds rows into groups. Its input is the keys and then each call's
// arguments. Its columns are the keys, the results, and then the slots of the
// enclosing pipeline.
type aggregate struct {
	release
	at            *int
	env           *function.Env
	mem           *ctx.Context
	input         batch.Held
	keys          int
	calls         []aggregateCall
	hasStoredKeys bool

	// A group's state is the arrival of its first row, if that came late, then each call's.
	groups rowSet
	late   *overflow // or nil
	buffer []batch.Vector
	unread []int // the columns that need not be spilled

	outer       []plan.Slot
	outerValues []datum.Value
}

type aggregateCall struct {
	*function.Aggregate
	offset  int // in the statement
	stateAt ctx.Ptr
	// columns is the address of each row's state, if the call is DISTINCT, then the arguments.
	columns  []batch.Vector
	firstArg int // in the input
	distinct *firsts
	// isWeighted is whether the last of the arguments is the rows' multiplicity.
	isWeighted bool
	reduced    function.Reduced
}

func (b *builder) aggregate(step *plan.Aggregate, next op.Operator) op.Operator {
	b.Satisfied = nil
	o := &aggregate{at: &b.At, env: b.compiler().NewEnv(b.Scratch()), mem: b.Mem(), keys: len(step.Keys), hasStoredKeys: step.HasStoredKeys}
	columns, input := slices.Clone(step.Keys), slices.Clone(step.Keys)
	for _, call := range step.Calls {
		columns = append(columns, call.Result)
	}
	for column, slot := range columns {
		if !b.Live.Take(slot) {
			o.unread = append(o.unread, column)
		}
	}
	o.outer = b.LiveSlots()
	o.release = b.release(next, append(columns, o.outer...))
	stateSize := ctx.SizeOf[int64]()
	for _, call := range step.Calls {
		built := aggregateCall{
			Aggregate: call.Func.Aggregate, offset: step.Clause.Offset, stateAt: ctx.Ptr(stateSize),
			columns: make([]batch.Vector, 1+len(call.Args)), firstArg: len(input),
		}
		for _, arg := range call.Args {
			input, built.offset = append(input, b.Input(arg)), call.Args[0].Offset
		}
		if call.Weight != nil {
			input, built.columns, built.isWeighted = append(input, b.Input(call.Weight)), append(built.columns, nil), true
		}
		if call.Distinct {
			built.distinct = b.firsts("distinct values", 2, len(built.columns), input[built.firstArg:][:min(1, len(call.Args))])
			built.distinct.isGrouped = true
		}
		o.calls = append(o.calls, built)
		stateSize += built.StateSize
	}
	o.input, o.groups = b.Held(input...), b.rowSet("groups", stateSize)
	return o
}

func (o *aggregate) Start() {
	o.clearGroups()
	o.late.clear()
	if o.keys == 0 {
		o.groups.add(nil, 0)
	}
	o.outerValues = o.outerValues[:0]
	for _, slot := range o.outer {
		o.outerValues = append(o.outerValues, o.run.Frame[slot][0])
	}
}

func (o *aggregate) clearGroups() {
	o.groups.clear()
	for _, call := range o.calls {
		if call.distinct != nil {
			call.distinct.clear()
		}
	}
}

func (o *aggregate) Push(n int) bool {
	o.input.Hold(o.run)
	if o.keys > 0 || !o.foldReduced(n) {
		o.fold(o.input.Vectors, n, nil)
	}
	return true
}

// foldReduced is fold for the one group of an aggregate without keys, if each call can reduce the batch to one row.
func (o *aggregate) foldReduced(n int) bool {
	for i := range o.calls {
		call := &o.calls[i]
		if call.distinct != nil || !call.reduced.Of(call.Partial, o.input.Vectors[call.firstArg:][:len(call.columns)-1], call.isWeighted, n) {
			return false
		}
	}
	for i := range o.calls {
		call := &o.calls[i]
		*o.at = call.offset
		call.reduced.AddTo(call.Aggregate, o.env, o.groups.mem, o.groups.state(o.groups.tuples.Items()[0])+call.stateAt)
	}
	o.run.Spend(1 + n*len(o.input.Slots)>>2)
	return true
}

// fold adds n rows of input to their groups. Rows from the overflow have arrivals.
func (o *aggregate) fold(input []batch.Vector, n int, arrivals batch.Vector) {
	mark := o.scratch.Mark()
	groups, rows := o.findGroups(input, n, arrivals)
	states, at := groups, ctx.Ptr(0)
	for i := 0; i < len(o.calls) && len(rows) > 0; i++ {
		call := &o.calls[i]
		for row, step := 0, call.stateAt-at; row < len(states); row++ {
			states[row] += step
		}
		at = call.stateAt
		for arg := range call.columns[1:] {
			call.columns[1+arg] = o.scratch.Pick(input[call.firstArg+arg], rows)
		}
		*o.at = call.offset
		switch {
		case call.distinct != nil:
			o.addDistinct(call, states)
		case call.isWeighted:
			call.AddWeighted(o.env, o.groups.mem, states, call.columns[1:])
		default:
			call.Add(o.env, o.groups.mem, states, call.columns[1:])
		}
	}
	o.run.Spend(n * (1 + len(o.calls)))
	o.scratch.Release(mark)
}

// findGroups returns the rows that have a group in memory, and the groups' states.
func (o *aggregate) findGroups(input []batch.Vector, n int, arrivals batch.Vector) ([]ctx.Ptr, batch.Rows) {
	groups := ctx.Make[ctx.Ptr](o.scratch.Context, n)
	if o.keys == 0 {
		only := o.groups.state(o.groups.tuples.Items()[0])
		for row := range groups {
			groups[row] = only
		}
		return groups, batch.First(n)
	}
	o.groups.borrows = o.hasStoredKeys && arrivals == nil
	if arrivals == nil && (o.findRuns(input[:o.keys], groups) || o.keys == 1 && o.findIntegers(input[:1], groups)) {
		return groups, batch.First(n)
	}
	rows, kept := o.scratch.Rows(n), 0
	hashes, known := o.groups.findAll(o.scratch, input[:o.keys], n)
	for row, tuple := range known {
		added := false
		if tuple == 0 {
			tuple, added = o.groups.addHashed(input[:o.keys], row, hashes[row])
		}
		if tuple == 0 {
			o.postpone(arrivals, input, row, hashes[row])
			continue
		}
		groups[kept], rows[kept] = o.groups.state(tuple), int32(row)
		if added && arrivals != nil {
			*ctx.At[int64](groups[kept]) = arrivals[row].Int()
		}
		kept++
	}
	return groups[:kept], rows[:kept]
}

// findRuns looks up only the first of each run of rows with the same keys, as expansions make them.
// It reports false if the runs are short, or a group has no room.
func (o *aggregate) findRuns(keys []batch.Vector, groups []ctx.Ptr) bool {
	const shortest, allowance = 8, 4 // rows in a run, on average; and runs
	for first, runs := 0, 0; first < len(groups); runs++ {
		tuple, _ := o.groups.add(keys, first)
		if tuple == 0 || runs > allowance+first/shortest {
			return false
		}
		end := len(groups)
		for _, column := range keys {
			key, same := column[first], first+1
			for same < end && column[same] == key {
				same++
			}
			end = same
		}
		for state := o.groups.state(tuple); first < end; first++ {
			groups[first] = state
		}
	}
	return true
}

// findIntegers is for one key whose groups are mostly there already, and fit the cache. It reports false if they are not.
func (o *aggregate) findIntegers(key []batch.Vector, groups []ctx.Ptr) bool {
	const mostGroups, mostMisses = 1 << 15, 32
	if kind := key[0][0].Kind(); kind != datum.KindInt && !key[0][0].IsEntity() || o.groups.tuples.Len() > mostGroups {
		return false
	}
	for row, misses := o.groups.findStates(key[0], 0, groups), 0; row < len(groups); row, misses = o.groups.findStates(key[0], row+1, groups), misses+1 {
		tuple, _ := o.groups.add(key, row)
		if tuple == 0 || misses > mostMisses+row/8 {
			return false
		}
		groups[row] = o.groups.state(tuple)
	}
	return true
}

func (o *aggregate) postpone(arrivals batch.Vector, input []batch.Vector, row int, hash uint32) {
	if o.late == nil {
		o.late = newOverflow(o.scratch, o.run, o.mem, len(input), len(o.columns.Slots))
		o.buffer = make([]batch.Vector, len(o.columns.Slots))
	}
	o.late.add(arrivals, input, row, hash)
}

func (o *aggregate) addDistinct(call *aggregateCall, states []ctx.Ptr) {
	call.columns[0] = o.scratch.Vector(len(states))
	for row, state := range states {
		call.columns[0][row] = datum.Int(int64(state))
	}
	if fresh := call.distinct.among(nil, call.columns, len(states)); len(fresh) > 0 {
		o.addFirsts(call, call.columns, fresh)
	}
}

// addFirsts folds some rows that are laid out as a DISTINCT call's columns.
func (o *aggregate) addFirsts(call *aggregateCall, columns []batch.Vector, rows batch.Rows) {
	for i, column := range columns {
		call.columns[i] = o.scratch.Pick(column, rows)
	}
	states := ctx.Make[ctx.Ptr](o.scratch.Context, len(rows))
	for row := range states {
		states[row] = ctx.Ptr(call.columns[0][row].Int())
	}
	*o.at = call.offset
	call.Add(o.env, o.groups.mem, states, call.columns[1:])
}

// foldSpilledDistinct folds in the values of DISTINCT calls that spilled, which completes the groups.
func (o *aggregate) foldSpilledDistinct() {
	const rowsAtOnce = 512
	for _, call := range o.calls {
		if call.distinct != nil { // which leaves each of them the whole budget
			call.distinct.seen.clear()
		}
	}
	for i := range o.calls {
		call := &o.calls[i]
		if call.distinct == nil {
			continue
		}
		if call.Partial == function.PartialCount { // whose result does not depend on the order
			call.distinct.drain(func(_ batch.Vector, columns []batch.Vector, fresh batch.Rows) { o.addFirsts(call, columns, fresh) })
		}
		for rest, n := call.distinct.rest(), 1; rest != nil && n > 0; {
			mark := o.scratch.Mark()
			for c := range call.columns {
				call.columns[c] = o.scratch.Vector(rowsAtOnce)
			}
			n = unpack(o.scratch, rest, 1, call.columns, rowsAtOnce)
			if n > 0 {
				o.addFirsts(call, call.columns, batch.First(n))
			}
			o.run.Spend(n)
			o.scratch.Release(mark)
		}
		call.distinct.clear()
	}
}

// result sets a row of columns to what a group gives.
func (o *aggregate) result(group tuplestore.Tuple, columns []batch.Vector, row int) {
	group.Unpack(columns[:o.keys], row)
	for i := range o.calls {
		call := &o.calls[i]
		*o.at = call.offset
		columns[o.keys+i][row] = call.Result(o.env, o.groups.state(group)+call.stateAt)
	}
	for i, value := range o.outerValues {
		columns[o.keys+len(o.calls)+i][row] = value
	}
}

func (o *aggregate) Finish() {
	o.foldSpilledDistinct()
	groups := o.groups.tuples.Items()
	wanted := o.pushAll(func(most int) int {
		n := min(most, len(groups))
		for row, group := range groups[:n] {
			o.result(group, o.columns.Vectors, row)
		}
		groups = groups[n:]
		return n
	})
	if wanted && !o.late.isEmpty() {
		o.clearGroups()
		o.late.drain(func(arrivals batch.Vector, input []batch.Vector, n int) { o.fold(input, n, arrivals) }, o.keepGroups)
		o.pushFrom(o.late.results(), 1)
	}
	o.clearGroups()
	o.late.clear()
}

// keepGroups hands the results of a part of the overflow back to it.
func (o *aggregate) keepGroups() {
	o.foldSpilledDistinct()
	for _, group := range o.groups.tuples.Items() {
		mark := o.scratch.Mark()
		row := o.scratch.Vector(1 + len(o.buffer))
		for i := range o.buffer {
			o.buffer[i] = row[1+i:]
		}
		row[0] = datum.Int(*ctx.At[int64](o.groups.state(group)))
		o.result(group, o.buffer, 0)
		for _, column := range o.unread {
			o.buffer[column][0] = datum.Null
		}
		o.late.keep(row, o.buffer, 0)
		o.run.Spend(1)
		o.scratch.Release(mark)
	}
	o.clearGroups()
}

func (o *aggregate) usage() tuplestore.Usage {
	usage := o.groups.usage().Plus(o.late.usage())
	for _, call := range o.calls {
		if call.distinct != nil {
			usage = usage.Plus(call.distinct.usage())
		}
	}
	return usage
}
