package op

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/plan"
)

// FanOut is the output of an operator that gives any number of rows for each one
// that it takes. It gathers them into batches, each with scratch of its own, so
// that one input row may do unbounded work in bounded memory.
type FanOut struct {
	Run     *batch.Run
	Scratch *batch.Scratch
	next    Operator
	Carried batch.Held
	Fresh   []plan.Slot

	// The batch being filled: for each row, the input row that it came from and
	// its fresh values. A column that nothing reads is nil.
	Origins batch.Rows
	Columns []batch.Vector
	N       int
	mark    ctx.Mark
	pace    batch.Pace

	satisfied *bool // see Builder
	pushing   bool
	// An operator that writes goes on when its rows are no longer wanted.
	writes, unwanted bool
}

// FanOut starts the output of an operator that adds the slots in fresh to its rows.
func (b *Builder) FanOut(next Operator, fresh ...plan.Slot) FanOut {
	f := FanOut{Run: b.Run, Scratch: b.Scratch(), next: next, satisfied: b.Satisfied}
	f.Fresh, f.Columns = make([]plan.Slot, len(fresh)), make([]batch.Vector, len(fresh))
	for i, slot := range fresh {
		f.Fresh[i] = slot
		if !b.Live.Take(slot) {
			f.Fresh[i] = plan.NoSlot
		}
	}
	f.Carried = batch.NewHeld(b.LiveSlots())
	return f
}

// AlwaysWrite is for an operator that must see all its rows, even once its own are no longer wanted. That operator must call Start.
func (b *Builder) AlwaysWrite(f *FanOut) { b.Satisfied, f.satisfied, f.writes = nil, nil, true }

// Start makes the rows wanted again.
func (f *FanOut) Start() { f.unwanted = false }

// Each calls produce for n input rows, until it returns false, and pushes what is left.
func (f *FanOut) Each(n int, produce func(row int) bool) bool {
	f.Carried.Hold(f.Run)
	f.Origins, f.N, f.pushing = nil, 0, false
	more := true
	all := func() {
		for row := 0; row < n && more; row++ {
			more = produce(row)
		}
	}
	if f.satisfied == nil {
		all()
	} else if raised := fault.Catch(all); raised != nil {
		// The rows made before the error may be all that the LIMIT needs.
		if f.pushing || !IsRowError(raised) || f.Flush() && !*f.satisfied {
			panic(raised)
		}
		return false
	}
	f.Run.Spend(n)
	return f.Flush() && more
}

// Open makes sure that there is a batch with room for a row.
func (f *FanOut) Open() {
	if f.Origins == nil {
		f.openBatch()
	}
}

func (f *FanOut) openBatch() {
	rows := f.pace.Rows(f.Run)
	f.mark = f.Scratch.Mark()
	f.Origins = f.Scratch.Rows(rows)
	for i, slot := range f.Fresh {
		if slot != plan.NoSlot {
			f.Columns[i] = f.Scratch.Vector(rows)
		}
	}
}

// Room returns the unfilled part of a column.
func (f *FanOut) Room(column int) batch.Vector {
	f.Open()
	return f.Columns[column][f.N:]
}

// Filled adds rows that were written to Room.
func (f *FanOut) Filled(origin, count int) bool {
	if origins := f.Origins[f.N:][:count]; len(f.Carried.Slots) > 0 {
		for i := range origins {
			origins[i] = int32(origin)
		}
	}
	f.N += count
	return f.N < len(f.Origins) || f.Flush()
}

// Add adds a row whose values outlive the batch, or were made in it since Open.
func (f *FanOut) Add(origin int, values ...datum.Value) bool {
	f.Open()
	heavy := false
	for i, value := range values {
		if f.Columns[i] != nil {
			f.Columns[i][f.N] = value
			heavy = heavy || value.Kind().HasPayload() && f.Scratch.IsHeavy(f.mark)
		}
	}
	f.Origins[f.N] = int32(origin)
	f.N++
	return f.N < len(f.Origins) && !heavy || f.Flush()
}

// AddCopy is Add for values that are about to be released. It overwrites values.
func (f *FanOut) AddCopy(origin int, values []datum.Value) bool {
	f.Open()
	for i, value := range values {
		if value.Kind().HasPayload() && f.Columns[i] != nil {
			values[i] = datum.Copy(f.Scratch.Context, value)
		}
	}
	return f.Add(origin, values...)
}

// Flush pushes the batch, and reports whether to go on.
func (f *FanOut) Flush() bool {
	if f.Origins == nil {
		return true
	}
	n, more := f.N, true
	f.pace.Begin(f.Run)
	if n > 0 && !f.unwanted {
		f.Carried.BindRows(f.Scratch, f.Origins[:n])
		for i, slot := range f.Fresh {
			if slot != plan.NoSlot {
				f.Run.Frame[slot] = f.Columns[i]
			}
		}
		f.pushing = true
		more = f.next.Push(n)
		f.pushing, f.unwanted = false, f.writes && !more
	}
	f.Run.Spend(n)
	f.Scratch.Release(f.mark)
	f.pace.End(f.Run, n)
	if !more { // a subquery's next run may want as few rows, as under LIMIT 1
		f.pace = batch.Pace{}
	}
	f.Origins, f.N = nil, 0
	return more || f.writes
}
