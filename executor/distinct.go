package executor

import (
	"slices"

	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/tuplestore"
)

// firsts picks the first row for each key, which is the first few columns. Past
// work_mem it can no longer tell at once, and gives the remaining ones at the end.
type firsts struct {
	run         *batch.Run
	scratch     *batch.Scratch
	mem         *ctx.Context
	keys, width int
	seen        rowSet
	late        *overflow // or nil
	// isNeedless is set if the keys are known to have no duplicates.
	isNeedless bool
	// isGrouped is set if the keys are the address of a group's state, and one value.
	isGrouped bool
}

// firsts takes the slots from which its keys come.
func (b *builder) firsts(name string, keys, width int, slots []plan.Slot) *firsts {
	f := &firsts{run: b.Run, scratch: b.Scratch(), mem: b.Mem(), keys: keys, width: width, seen: b.rowSet(name, 0)}
	for _, slot := range slots {
		b.Dedups = append(b.Dedups, op.Dedup{Slot: slot, IsNeedless: &f.isNeedless})
	}
	return f
}

func (f *firsts) clear() {
	f.seen.clear()
	f.late.clear()
}

// among returns those of n rows that are known to be first. Rows from the overflow have arrivals.
func (f *firsts) among(arrivals batch.Vector, columns []batch.Vector, n int) batch.Rows {
	if f.isNeedless {
		return batch.First(n)
	}
	fresh := f.scratch.Rows(n)[:0]
	var groups, values batch.Vector
	if f.isGrouped {
		groups, values = columns[0], columns[1][:n]
	} else if f.keys == 1 {
		values = columns[0][:n]
	}
	integers := &f.seen.integers
	if values != nil && !integers.isClosed {
		if added, ok := f.seen.addIntegers(f.scratch, groups, values, fresh); ok {
			f.run.Spend(n)
			return added
		}
	}
	hashes, known := f.seen.findAll(f.scratch, columns[:f.keys], n)
	for row := range n {
		if known[row] != 0 || integers.count > 0 && integers.has(groupAt(groups, row), values[row]) {
			continue
		}
		switch tuple, added := f.seen.addHashed(columns[:f.keys], row, hashes[row]); {
		case added:
			fresh = append(fresh, int32(row))
		case tuple == 0:
			if f.late == nil {
				f.late = newOverflow(f.scratch, f.run, f.mem, f.width, f.width)
			}
			f.late.add(arrivals, columns, row, hashes[row])
		}
	}
	f.run.Spend(n)
	return fresh
}

// drain gives the other first rows, in no order. They are those of a batch that are fresh.
func (f *firsts) drain(take func(arrivals batch.Vector, columns []batch.Vector, fresh batch.Rows)) {
	if f.late.isEmpty() {
		return
	}
	f.seen.clear()
	f.late.drain(func(arrivals batch.Vector, columns []batch.Vector, n int) {
		mark := f.scratch.Mark()
		if fresh := f.among(arrivals, columns, n); len(fresh) > 0 {
			take(arrivals, columns, fresh)
		}
		f.scratch.Release(mark)
	}, f.seen.clear)
}

// rest returns the other first rows in order, after a column to skip, or nil if there are none.
func (f *firsts) rest() tuplestore.Source {
	if f.late.isEmpty() {
		return nil
	}
	f.drain(func(arrivals batch.Vector, columns []batch.Vector, fresh batch.Rows) {
		for _, row := range fresh {
			f.late.keep(arrivals, columns, int(row))
		}
	})
	return f.late.results()
}

func (f *firsts) usage() tuplestore.Usage { return f.seen.usage().Plus(f.late.usage()) }

// distinct is DISTINCT. Its columns start with the keys.
type distinct struct {
	release
	firsts *firsts
	wanted bool
}

func (b *builder) distinct(step *plan.Distinct, next op.Operator) op.Operator {
	for _, key := range step.Keys {
		b.Live.Take(key)
	}
	columns := append(slices.Clone(step.Keys), b.LiveSlots()...)
	b.Live.Add(columns...)
	return &distinct{release: b.release(next, columns), firsts: b.firsts("distinct rows", len(step.Keys), len(columns), step.Keys)}
}

func (o *distinct) Start() {
	o.firsts.clear()
	o.wanted = true
}

func (o *distinct) Push(n int) bool {
	mark := o.scratch.Mark()
	o.columns.Hold(o.run)
	if fresh := o.firsts.among(nil, o.columns.Vectors, n); len(fresh) > 0 {
		o.columns.BindRows(o.scratch, fresh)
		o.wanted = o.next.Push(len(fresh))
	}
	o.scratch.Release(mark)
	return o.wanted
}

func (o *distinct) Finish() {
	if o.wanted {
		if rest := o.firsts.rest(); rest != nil {
			o.pushFrom(rest, 1)
		}
	}
	o.firsts.clear()
}

func (o *distinct) usage() tuplestore.Usage { return o.firsts.usage() }
