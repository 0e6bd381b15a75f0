package executor

import (
	"math/bits"
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/tuplestore"
)

// combine merges rows in a table of bounded size, which it pushes on whenever it is full. Merging
// is never needed for the answer, so a batch that is awkward to merge goes straight through.
// Its columns are the keys, the rechecked slots, and then the partials' results.
type combine struct {
	release
	mem      *ctx.Context
	claim    batch.Claim
	carried  batch.Held // the keys and the rechecked slots
	keys     int
	partials []partial
	failed   []*bool

	// The table has a row of values for each entry, laid out as the columns are.
	values  ctx.Vec[datum.Value]
	cells   []uint32 // open-addressed numbers of entries, plus one
	entries int
	// taken counts the rows that went into the table, and passing those that are yet to go past it.
	taken, passing int
}

const (
	// mostCombined is the size of a table. A larger one would merge more, but miss the cache.
	mostCombined = 2 << 20
	firstCells   = 16
)

func (b *builder) combine(step *plan.Combine, next op.Operator) op.Operator {
	b.Satisfied = nil
	o := &combine{mem: b.Mem().NewChild("combined rows", ctx.AllocSet, ctx.SmallSizes)}
	results := step.Yields()
	for _, slot := range results {
		b.Live.Take(slot)
	}
	var keys, rechecked []plan.Slot
	for _, slot := range b.LiveSlots() {
		if slices.Contains(step.Rechecked, slot) {
			rechecked = append(rechecked, slot)
		} else {
			keys = append(keys, slot)
		}
	}
	o.keys, o.carried = len(keys), batch.NewHeld(slices.Concat(keys, rechecked))
	o.release = b.release(next, slices.Concat(o.carried.Slots, results))
	for _, attempt := range step.Attempts {
		o.failed = append(o.failed, b.Failure(attempt))
	}
	for _, p := range step.Partials {
		o.partials = append(o.partials, b.partial(p, len(o.carried.Slots)+slices.Index(results, p.Result)))
	}
	return o
}

func (o *combine) Start() {
	o.clear()
	o.passing = 0
}

func (o *combine) clear() {
	o.mem.ResetOnly()
	o.run.GiveUp(&o.claim)
	o.values, o.cells, o.entries, o.taken = ctx.Vec[datum.Value]{}, nil, 0, 0
	o.forgetSums()
}

func (o *combine) forgetSums() {
	for i := range o.partials {
		o.partials[i].kind, o.partials[i].magnitude = datum.KindNull, 0
	}
}

func (o *combine) Push(n int) (more bool) {
	mark := o.scratch.Mark()
	o.carried.Hold(o.run)
	mayMerge := o.passing <= 0 || o.hasRuns(n)
	merges := mayMerge && !slices.ContainsFunc(o.failed, func(failed *bool) bool { return *failed }) && !hasPayloads(o.carried.Vectors, n)
	for i := range o.partials {
		o.partials[i].hold(o.run, n)
		merges = merges && o.partials[i].admit()
	}
	switch {
	case merges && o.passing > 0:
		more = o.mergeRuns(n)
	case merges:
		o.merge(n)
		more = !o.isFull() || o.flush()
	default:
		// What has been merged goes first, so that each key first comes when it would have.
		more = o.flush() && o.passOn(n)
	}
	o.scratch.Release(mark)
	return more
}

func hasPayloads(vectors []batch.Vector, n int) bool {
	for _, vector := range vectors {
		for i := range vector[:n] {
			if vector[i].Kind().HasPayload() {
				return true
			}
		}
	}
	return false
}

func (o *combine) passOn(n int) bool {
	o.passing -= n
	o.carried.Restore(o.run)
	for i := range o.partials {
		o.partials[i].passOn(o.scratch, o.run, n)
	}
	return o.next.Push(n)
}

// isFull leaves room for the table to double.
func (o *combine) isFull() bool {
	bytes := o.mem.TreeBytes()
	return bytes > mostCombined || o.run.MustSpill(&o.claim, 2*bytes)
}

func (o *combine) merge(n int) {
	width := len(o.columns.Slots)
	o.values.Reserve(o.mem, n*width)
	if 2*(o.entries+n) > len(o.cells) {
		o.rehash(max(firstCells, 2<<bits.Len(uint(o.entries+n))))
	}
	rows := ctx.Make[ctx.Ptr](o.scratch.Context, n)
	o.findEntries(rows)
	o.foldInto(rows)
	o.taken += n
}

// hasRuns reports whether enough rows have the keys of the row before. Most keys may come once, and a few
// hubs' many times in a row, and it is those whose rows multiply later.
func (o *combine) hasRuns(n int) bool {
	const fewest = 16
	repeats := 0
	for row := 1; row < n && repeats < fewest; row++ {
		if o.repeats(row) {
			repeats++
		}
	}
	return repeats == fewest
}

func (o *combine) repeats(row int) bool {
	for _, keys := range o.carried.Vectors[:o.keys] {
		if keys[row] != keys[row-1] {
			return false
		}
	}
	return true
}

// mergeRuns merges only neighbouring rows, which needs no table.
func (o *combine) mergeRuns(n int) bool {
	width, entries := len(o.columns.Slots), 0
	values, rows := ctx.MakeZero[datum.Value](o.scratch.Context, n*width), ctx.Make[ctx.Ptr](o.scratch.Context, n)
	for row := range rows {
		if row == 0 || !o.repeats(row) {
			for i, vector := range o.carried.Vectors {
				values[entries*width+i] = vector[row]
			}
			entries++
		}
		rows[row] = ctx.AddressOf(values) + ctx.Ptr((entries-1)*width*datum.ValueSize)
	}
	o.foldInto(rows)
	o.passing -= n
	return o.pushEntries(values, entries)
}

func (o *combine) foldInto(entries []ctx.Ptr) {
	for i := range o.partials {
		o.partials[i].merge(o.mem, entries)
	}
	o.run.Spend(len(entries) * (1 + len(o.partials)))
}

// mix hashes a value's bits, since rows are merged only if those are the same.
func mix(hash uint64, v datum.Value) uint64 {
	return (hash ^ hash>>32 ^ uint64(v.Int())) * 0x9E3779B97F4A7C15
}

func (o *combine) rehash(size int) {
	o.mem.Free(ctx.AddressOf(o.cells))
	o.cells = nil
	o.cells = ctx.MakeZero[uint32](o.mem, size)
	values, width, shift := o.values.Items(), len(o.columns.Slots), uint(64-bits.TrailingZeros(uint(size)))&63
	for entry := range o.entries {
		var hash uint64
		for _, key := range values[entry*width:][:o.keys] {
			hash = mix(hash, key)
		}
		at := int(hash >> shift)
		for o.cells[at] != 0 {
			at = (at + 1) & (size - 1)
		}
		o.cells[at] = uint32(entry + 1)
	}
}

// findEntries gives the address of each row's entry, and makes those that are new. The table has room for all.
func (o *combine) findEntries(rows []ctx.Ptr) {
	keys, cells, width := o.carried.Vectors[:o.keys], o.cells, len(o.columns.Slots)
	hashes := ctx.MakeZero[uint64](o.scratch.Context, len(rows))
	for _, vector := range keys {
		for row, key := range vector[:len(hashes)] {
			hashes[row] = mix(hashes[row], key)
		}
	}
	base, size, before := ctx.AddressOf(o.values.Items()), ctx.Ptr(width*datum.ValueSize), o.entries
	shift := uint(64-bits.TrailingZeros(uint(len(cells)))) & 63
	for row, hash := range hashes {
	probe:
		for at := int(hash >> shift); ; at = (at + 1) & (len(cells) - 1) {
			if cells[at] == 0 {
				rows[row] = base + size*ctx.Ptr(o.entries)
				o.entries++
				cells[at] = uint32(o.entries)
				for i := range width {
					value := ctx.At[datum.Value](rows[row] + ctx.Ptr(i*datum.ValueSize))
					*value = datum.Null
					if i < len(o.carried.Vectors) {
						*value = o.carried.Vectors[i][row]
					}
				}
				break
			}
			entry := base + size*ctx.Ptr(cells[at]-1)
			for i := range keys {
				if *ctx.At[datum.Value](entry + ctx.Ptr(i*datum.ValueSize)) != keys[i][row] {
					continue probe
				}
			}
			rows[row] = entry
			break
		}
	}
	o.values.Extend(o.mem, (o.entries-before)*width)
}

// flush pushes the table's rows. If a full table has merged few, many rows go past it before it tries again.
func (o *combine) flush() bool {
	if o.entries == 0 {
		o.forgetSums()
		return true
	}
	if 5*o.entries > 4*o.taken {
		o.passing = 16 * o.taken
	}
	return o.pushEntries(o.values.Items(), o.entries)
}

// pushEntries leaves the table empty.
func (o *combine) pushEntries(values []datum.Value, left int) bool {
	width := len(o.columns.Slots)
	more := o.pushAll(func(most int) int {
		n := min(most, left)
		for i, column := range o.columns.Vectors {
			for row := range column[:n] {
				column[row] = values[row*width+i]
			}
		}
		values, left = values[n*width:], left-n
		return n
	})
	o.clear()
	return more
}

func (o *combine) Finish() { o.flush() }

func (o *combine) usage() tuplestore.Usage { return tuplestore.Usage{Bytes: o.mem.TreePeak()} }
