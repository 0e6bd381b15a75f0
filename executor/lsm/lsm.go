// Package lsm keeps the part of a hash table that has spilled: sorted runs, each far smaller than the one before, as in
// a log-structured merge tree. So it writes only in order, and a search for a hash that is not there mostly reads nothing.
package lsm

import (
	"math"
	"math/bits"

	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/spill"
)

// Entry is an item's hash above its number. The hash's bits are reversed, so that
// the entries of a bucket are neighbours, and a table can be written out with no sort.
type Entry uint64

// NoEntry follows all the others.
const NoEntry Entry = math.MaxUint64

// EntryOf makes an Entry.
func EntryOf(hash, number uint32) Entry { return Entry(bits.Reverse32(hash))<<32 | Entry(number) }

// Key is the reversed hash, by which entries are ordered first.
func (e Entry) Key() uint32 { return uint32(e >> 32) }

// Number is that of the item.
func (e Entry) Number() uint32 { return uint32(e) }

// Tree is the runs. No entry may be in two of them.
type Tree struct {
	statement *batch.Run
	mem       *ctx.Context
	list      []*Run
	claim     batch.Claim // for what is resident
}

// New makes an empty Tree in a context of its own.
func New(statement *batch.Run, parent *ctx.Context, name string) *Tree {
	return &Tree{statement: statement, mem: parent.NewChild(name, ctx.AllocSet, ctx.SmallSizes)}
}

// Run is entries on a tape. A search that passes its filter reads about one stretch.
type Run struct {
	tape  spill.Tape
	count int
	// filter is a Bloom filter of the hashes, with three bits of one word for each.
	filter []uint64
	// firsts has the first entry of each stretch.
	firsts []Entry
	// buffer has room for a stretch, and holds the one numbered buffered.
	buffer   []Entry
	buffered int
	// resident has the first stretches, once there have been enough reads to repay keeping them in memory.
	resident []Entry
	reads    int
}

const (
	entryBytes   = 8
	leastStretch = 64 // entries
	filterBits   = 10 // for each entry, unless that would pass a quarter of work_mem
	sizeRatio    = 4
)

// NewRun makes one with room for some entries.
func (t *Tree) NewRun(most int) *Run {
	workMem := int(min(t.statement.Spill.WorkMem(), math.MaxInt32))
	stretch := max(leastStretch, most/(workMem/16/entryBytes))
	return &Run{
		tape: t.statement.Spill.NewTape(t.mem), filter: ctx.MakeZero[uint64](t.mem, 1+min(most/64*filterBits, workMem/4/8)),
		firsts: ctx.Make[Entry](t.mem, most/stretch+1)[:0], buffer: ctx.Make[Entry](t.mem, stretch)[:0], buffered: -1,
	}
}

func (r *Run) filterPlace(e Entry) (word *uint64, mask uint64) {
	mixed := uint64(e.Key()) * 0x9e3779b97f4a7c15
	return &r.filter[mixed>>32*uint64(len(r.filter))>>32], 1<<(mixed>>14&63) | 1<<(mixed>>20&63) | 1<<(mixed>>26&63)
}

// Add takes entries in order.
func (r *Run) Add(e Entry) {
	if len(r.buffer) == 0 {
		r.firsts = append(r.firsts, e)
	}
	word, mask := r.filterPlace(e)
	*word |= mask
	r.buffer = append(r.buffer, e)
	r.count++
	if len(r.buffer) == cap(r.buffer) {
		r.writeBuffer()
	}
}

func (r *Run) writeBuffer() {
	r.tape.Write(bytesOf(r.buffer))
	r.buffer = r.buffer[:0]
}

func (r *Run) seal() {
	r.writeBuffer()
	r.tape.Seal()
}

func bytesOf(entries []Entry) []byte {
	return ctx.Slice[byte](ctx.AddressOf(entries), len(entries)*entryBytes)
}

func (r *Run) stretch(number int) []Entry {
	first := number * cap(r.buffer)
	if first < len(r.resident) {
		return r.resident[first:min(first+cap(r.buffer), len(r.resident))]
	}
	if r.buffered != number {
		r.reads++
		r.buffer, r.buffered = r.buffer[:min(cap(r.buffer), r.count-first)], -1
		r.tape.ReadAt(bytesOf(r.buffer), int64(first)*entryBytes)
		r.buffered = number
	}
	return r.buffer
}

// seek returns the first entry from one on, if it may have the same hash, or else NoEntry.
func (r *Run) seek(from Entry) Entry {
	if word, mask := r.filterPlace(from); *word&mask != mask {
		return NoEntry
	}
	next := countBefore(r.firsts, from)
	if next > 0 {
		entries := r.stretch(next - 1)
		if at := countBefore(entries, from); at < len(entries) {
			return entries[at]
		}
	}
	if next == len(r.firsts) {
		return NoEntry
	}
	return r.firsts[next]
}

// countBefore is a binary search that does not branch on the entries, since each step is a toss-up.
func countBefore(entries []Entry, e Entry) (count int) {
	for step := 1 << bits.Len(uint(len(entries))) >> 1; step > 0; step >>= 1 {
		if count+step <= len(entries) {
			_, isBefore := bits.Sub64(uint64(entries[count+step-1]), uint64(e), 0)
			count += step & -int(isBefore)
		}
	}
	return count
}

func (r *Run) free(mem *ctx.Context) {
	mem.Free(ctx.AddressOf(r.filter))
	mem.Free(ctx.AddressOf(r.firsts))
	mem.Free(ctx.AddressOf(r.buffer))
	mem.Free(ctx.AddressOf(r.resident))
	_ = ctx.Try(r.tape.Clear) // which only lets others have its pages
}

// Seek returns the first entry from one on that has its hash, and whether there is any. It keeps no
// place of its own, so the runs may be merged between two calls.
func (t *Tree) Seek(from Entry) (Entry, bool) {
	first := NoEntry
	for _, r := range t.list {
		first = min(first, r.seek(from))
		if r.reads > len(r.firsts)/4 && r.resident == nil {
			t.keepResident(r)
		}
	}
	t.statement.Spend(1)
	return first, first.Key() == from.Key() && first != NoEntry
}

// keepResident reads in as much of a run as there is room for. An entry takes less than it did in the table.
func (t *Tree) keepResident(r *Run) {
	held, count := 0, r.count
	for _, other := range t.list {
		held += len(other.resident)
	}
	for count > 0 && t.statement.MustSpill(&t.claim, int64(held+count)*entryBytes) {
		count = count * 7 / 8 / cap(r.buffer) * cap(r.buffer)
	}
	resident := ctx.Make[Entry](t.mem, max(count, 1))[:count]
	r.tape.ReadAt(bytesOf(resident), 0)
	r.resident = resident
}

// Has reports whether some run has an entry.
func (t *Tree) Has(e Entry) bool {
	first, _ := t.Seek(e)
	return first == e
}

// Len counts the entries.
func (t *Tree) Len() (entries int) {
	for _, r := range t.list {
		entries += r.count
	}
	return entries
}

// Push takes a run that has all its entries. It merges the last runs, for as long as the one before them is not far larger.
func (t *Tree) Push(run *Run) {
	run.seal()
	t.list = append(t.list, run)
	first := len(t.list) - 1
	for count := t.list[first].count; first > 0 && t.list[first-1].count < sizeRatio*count; count += t.list[first].count {
		first--
	}
	if first < len(t.list)-1 {
		t.merge(first, nil)
	}
}

// MergeAll leaves one run.
func (t *Tree) MergeAll() {
	if len(t.list) > 1 {
		t.merge(0, nil)
	}
}

// Filter drops the entries that fail a test.
func (t *Tree) Filter(isCurrent func(Entry) bool) { t.merge(0, isCurrent) }

// merge makes one run of those from first on. isCurrent, if not nil, picks the entries to keep.
func (t *Tree) merge(first int, isCurrent func(Entry) bool) {
	inputs, total := t.list[first:], 0
	readers := make([]runReader, len(inputs))
	for i, r := range inputs {
		readers[i] = runReader{tape: &r.tape, room: ctx.Make[Entry](t.mem, t.statement.Spill.PageSize()/entryBytes)}
		readers[i].advance()
		total += r.count
	}
	merged := t.NewRun(total)
	for done := range total {
		least := &readers[0]
		for i := range readers {
			if readers[i].head[0] < least.head[0] {
				least = &readers[i]
			}
		}
		if e := least.head[0]; isCurrent == nil || isCurrent(e) {
			merged.Add(e)
		}
		least.advance()
		if done%1024 == 0 {
			t.statement.Spend(256)
		}
	}
	merged.seal()
	for i, r := range inputs {
		t.mem.Free(ctx.AddressOf(readers[i].room))
		r.free(t.mem)
	}
	t.list = append(t.list[:first], merged)
}

// runReader goes through a run a page at a time. head begins with the next, which is NoEntry at the end.
type runReader struct {
	tape       *spill.Tape
	head, room []Entry
	position   int64
}

func (r *runReader) advance() {
	if len(r.head) > 1 {
		r.head = r.head[1:]
		return
	}
	r.head = r.room[:min((r.tape.Size()-r.position)/entryBytes, int64(len(r.room)))]
	r.tape.ReadAt(bytesOf(r.head), r.position)
	r.position += int64(len(r.head)) * entryBytes
	if len(r.head) == 0 {
		r.head = append(r.head, NoEntry)
	}
}

// Delete gives back the memory, and lets others have the pages.
func (t *Tree) Delete() {
	t.statement.GiveUp(&t.claim)
	for _, r := range t.list {
		r.free(t.mem)
	}
	t.mem.Delete()
}
