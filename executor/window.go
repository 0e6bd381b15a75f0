package executor

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/framing"
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/tuplestore"
)

// window computes window functions. It keeps one partition's rows in a tuplestore, gives each
// as soon as the rows that it needs have come, and trims those that nothing will read again.
type window struct {
	out op.FanOut
	run *batch.Run
	at  *int
	// temporary is the scratch for one row's results.
	temporary *batch.Scratch
	mem       *ctx.Context
	calls     []*windowCall
	wanted    bool

	// keys are those of the partition, and then of the order. lastKeys are the last row's, or 0.
	keys          batch.Held
	partitionKeys int
	lastKeys      tuplestore.Tuple
	lastGroup     int64

	// A stored row is the number of its group of peers, and then input: the slots to carry on, then those that the calls read.
	input   batch.Held
	carried int
	piece   []batch.Vector
	rows    *tuplestore.Store
	// isWhole is whether the store has the partition's last row.
	isWhole bool

	// The current row is the next to give. row has its values.
	current, firstPeer int
	group              int64
	cursor             *tuplestore.Cursor
	row, output        []datum.Value
	// lastPeer finds the end of the current row's peers.
	lastPeer frameEdge
}

func (b *builder) window(step *plan.Window, next op.Operator) op.Operator {
	results := step.Yields()
	carried := slices.DeleteFunc(b.LiveSlots(), func(slot plan.Slot) bool { return slices.Contains(results, slot) })
	o := &window{
		out: b.FanOut(next, slices.Concat(results, carried)...), run: b.Run, at: &b.At, temporary: b.Scratch().Inner("results"),
		mem: b.Mem().NewChild("window", ctx.AllocSet, ctx.SmallSizes), partitionKeys: len(step.Partition), carried: len(carried),
	}
	input := carried
	column := func(e *plan.Expr) int {
		slot := b.Input(e)
		if !slices.Contains(input, slot) {
			input = append(input, slot)
		}
		return 1 + slices.Index(input, slot)
	}
	for i := range step.Calls {
		o.calls = append(o.calls, newWindowCall(o, &step.Calls[i], column))
	}
	o.input, o.keys = b.Held(input...), b.Held(slices.Concat(step.Partition, step.Order)...)
	o.piece, o.output = make([]batch.Vector, 1+len(input)), make([]datum.Value, len(results)+len(carried))
	o.rows = tuplestore.New(b.Run, o.mem, "window rows", len(o.piece), true)
	o.cursor, o.lastPeer = o.rows.NewCursor(false), frameEdge{kind: framing.CurrentRow, past: 1, cursor: o.rows.NewCursor(false)}
	env := b.compiler().NewEnv(o.temporary)
	for _, call := range o.calls {
		call.open(env)
	}
	return o
}

func (o *window) Start() {
	o.mem.Free(ctx.Ptr(o.lastKeys))
	o.lastKeys, o.wanted = 0, true
	o.beginPartition()
}

func (o *window) beginPartition() {
	o.rows.Clear()
	o.isWhole, o.current, o.firstPeer, o.group, o.lastPeer.row = false, 0, 0, 0, 0
	for _, call := range o.calls {
		call.rewind()
	}
}

func (o *window) Push(n int) bool {
	scratch := o.out.Scratch
	mark := scratch.Mark()
	o.input.Hold(o.run)
	o.keys.Hold(o.run)
	groups, begins := scratch.Vector(n), scratch.Rows(n)
	o.numberGroups(groups, begins)
	o.wanted = o.out.Each(1, func(int) bool { return o.take(groups, begins) })
	scratch.Release(mark)
	return o.wanted
}

// numberGroups gives each row the number of its peers within its partition. begins is 1 for a partition's first row.
func (o *window) numberGroups(groups batch.Vector, begins batch.Rows) {
	keys := o.keys.Vectors
	for row := range groups {
		same := 0
		switch {
		case row > 0:
			for same < len(keys) && datum.Same(keys[same][row], keys[same][row-1]) {
				same++
			}
		case o.lastKeys != 0:
			for last := o.lastKeys.Values(len(keys)); same < len(keys) && datum.Same(keys[same][0], last[same]); {
				same++
			}
		default:
			same, o.lastGroup = len(keys), 0
		}
		begins[row] = 0
		if same < o.partitionKeys {
			begins[row], o.lastGroup = 1, 0
		} else if same < len(keys) {
			o.lastGroup++
		}
		groups[row] = datum.Int(o.lastGroup)
	}
	if len(keys) > 0 {
		before := o.lastKeys
		o.lastKeys = tuplestore.Pack(o.mem, keys, len(groups)-1)
		o.mem.Free(ctx.Ptr(before))
	}
	o.run.Spend(len(groups))
}

// take stores a few rows at a time, so that a short frame keeps the store small whatever the batch.
func (o *window) take(groups batch.Vector, begins batch.Rows) bool {
	const rowsAtOnce = 16
	for from, to := 0, 0; from < len(groups); from = to {
		if begins[from] == 1 && !o.endPartition() {
			return false
		}
		for to++; to < len(groups) && to-from < rowsAtOnce && begins[to] == 0; {
			to++
		}
		o.piece[0] = groups[from:]
		for i, vector := range o.input.Vectors {
			o.piece[1+i] = vector[from:]
		}
		o.rows.Append(o.piece, to-from)
		if !o.giveReadyRows() {
			return false
		}
		o.trim()
	}
	return true
}

func (o *window) endPartition() bool {
	o.isWhole = true
	more := o.giveReadyRows()
	o.beginPartition()
	return more
}

// giveReadyRows goes on until a row needs others that have yet to come. It reports whether more are wanted.
func (o *window) giveReadyRows() bool {
	for ; o.current < o.rows.Len(); o.current++ {
		o.row = o.values(o.cursor, o.current)
		if group := o.row[0].Int(); group != o.group {
			o.group, o.firstPeer = group, o.current
		}
		for _, call := range o.calls {
			if !call.isReady() {
				return true
			}
		}
		mark := o.temporary.Mark()
		for i, call := range o.calls {
			*o.at = call.Offset
			o.output[i] = call.result()
		}
		copy(o.output[len(o.calls):], o.row[1:][:o.carried])
		more := o.out.AddCopy(0, o.output)
		o.temporary.Release(mark)
		o.run.Spend(1 + len(o.calls))
		if !more {
			return false
		}
	}
	return true
}

func (o *window) values(cursor *tuplestore.Cursor, row int) []datum.Value {
	return cursor.At(row).Values(len(o.piece))
}

func (o *window) trim() {
	first := o.current
	for _, call := range o.calls {
		first = min(first, call.firstNeeded())
	}
	o.rows.TrimBefore(first)
}

func (o *window) Finish() {
	if o.wanted {
		o.out.Each(1, func(int) bool { return o.endPartition() })
	}
	o.rows.Clear()
}

func (o *window) usage() tuplestore.Usage { return o.rows.Usage }
