package index

import (
	"math"
	"math/bits"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/spill"
)

// entry is an entity's hash above its ref. The hash's bits are reversed, so that
// the entries of a bucket are neighbours, and a table can be written out with no sort.
type entry uint64

// noEntry follows all the others.
const noEntry entry = math.MaxUint64

func entryOf(hash uint32, ref datum.Ref) entry { return entry(bits.Reverse32(hash))<<32 | entry(ref) }

func (e entry) ref() datum.Ref { return datum.Ref(e) }

// runs is the part of a look-up table that has spilled: sorted runs, each far smaller than the one before, as in
// a log-structured merge tree. No entry is in two of them. One goes stale if its entity changes, so a search checks what it finds.
type runs struct {
	statement *batch.Run
	mem       *ctx.Context
	list      []*sortedRun
	claim     batch.Claim // for what is resident
}

// sortedRun is entries on a tape. A search that passes its filter reads about one stretch.
type sortedRun struct {
	tape  spill.Tape
	count int
	// filter is a Bloom filter of the hashes, with three bits of one word for each.
	filter []uint64
	// firsts has the first entry of each stretch.
	firsts []entry
	// buffer has room for a stretch, and holds the one numbered buffered.
	buffer   []entry
	buffered int
	// resident has the first stretches, once there have been enough reads to repay keeping them in memory.
	resident []entry
	reads    int
}

const (
	entryBytes   = 8
	leastStretch = 64 // entries
	filterBits   = 10 // for each entry, unless that would pass a quarter of work_mem
	sizeRatio    = 4
)

// newRun makes one with room for some entries.
func (r *runs) newRun(most int) *sortedRun {
	workMem := int(min(r.statement.Spill.WorkMem(), math.MaxInt32))
	stretch := max(leastStretch, most/(workMem/16/entryBytes))
	return &sortedRun{
		tape: r.statement.Spill.NewTape(r.mem), filter: ctx.MakeZero[uint64](r.mem, 1+min(most/64*filterBits, workMem/4/8)),
		firsts: ctx.Make[entry](r.mem, most/stretch+1)[:0], buffer: ctx.Make[entry](r.mem, stretch)[:0], buffered: -1,
	}
}

func (s *sortedRun) filterPlace(e entry) (word *uint64, mask uint64) {
	mixed := uint64(e>>32) * 0x9e3779b97f4a7c15
	return &s.filter[mixed>>32*uint64(len(s.filter))>>32], 1<<(mixed>>14&63) | 1<<(mixed>>20&63) | 1<<(mixed>>26&63)
}

// add takes entries in order.
func (s *sortedRun) add(e entry) {
	if len(s.buffer) == 0 {
		s.firsts = append(s.firsts, e)
	}
	word, mask := s.filterPlace(e)
	*word |= mask
	s.buffer = append(s.buffer, e)
	s.count++
	if len(s.buffer) == cap(s.buffer) {
		s.writeBuffer()
	}
}

func (s *sortedRun) writeBuffer() {
	s.tape.Write(bytesOf(s.buffer))
	s.buffer = s.buffer[:0]
}

func (s *sortedRun) seal() {
	s.writeBuffer()
	s.tape.Seal()
}

func bytesOf(entries []entry) []byte {
	return ctx.Slice[byte](ctx.AddressOf(entries), len(entries)*entryBytes)
}

func (s *sortedRun) stretch(number int) []entry {
	first := number * cap(s.buffer)
	if first < len(s.resident) {
		return s.resident[first:min(first+cap(s.buffer), len(s.resident))]
	}
	if s.buffered != number {
		s.reads++
		s.buffer, s.buffered = s.buffer[:min(cap(s.buffer), s.count-first)], -1
		s.tape.ReadAt(bytesOf(s.buffer), int64(first)*entryBytes)
		s.buffered = number
	}
	return s.buffer
}

// seek returns the first entry from one on, if it may have the same hash, or else noEntry.
func (s *sortedRun) seek(from entry) entry {
	if word, mask := s.filterPlace(from); *word&mask != mask {
		return noEntry
	}
	next := countBefore(s.firsts, from)
	if next > 0 {
		entries := s.stretch(next - 1)
		if at := countBefore(entries, from); at < len(entries) {
			return entries[at]
		}
	}
	if next == len(s.firsts) {
		return noEntry
	}
	return s.firsts[next]
}

// countBefore is a binary search that does not branch on the entries, since each step is a toss-up.
func countBefore(entries []entry, e entry) (count int) {
	for step := 1 << bits.Len(uint(len(entries))) >> 1; step > 0; step >>= 1 {
		if count+step <= len(entries) {
			_, isBefore := bits.Sub64(uint64(entries[count+step-1]), uint64(e), 0)
			count += step & -int(isBefore)
		}
	}
	return count
}

func (s *sortedRun) free(mem *ctx.Context) {
	mem.Free(ctx.AddressOf(s.filter))
	mem.Free(ctx.AddressOf(s.firsts))
	mem.Free(ctx.AddressOf(s.buffer))
	mem.Free(ctx.AddressOf(s.resident))
	_ = ctx.Try(s.tape.Clear) // which only lets others have its pages
}

// seek returns the first entry from one on that has its hash, and whether there is any. It keeps no
// place of its own, so the runs may be merged between two calls.
func (r *runs) seek(from entry) (entry, bool) {
	first := noEntry
	for _, s := range r.list {
		first = min(first, s.seek(from))
		if s.reads > len(s.firsts)/4 && s.resident == nil {
			r.keepResident(s)
		}
	}
	r.statement.Spend(1)
	return first, first>>32 == from>>32 && first != noEntry
}

// keepResident reads in as much of a run as there is room for. An entry takes far less than it did in the table.
func (r *runs) keepResident(s *sortedRun) {
	held, count := 0, s.count
	for _, other := range r.list {
		held += len(other.resident)
	}
	for count > 0 && r.statement.MustSpill(&r.claim, int64(held+count)*entryBytes) {
		count = count * 7 / 8 / cap(s.buffer) * cap(s.buffer)
	}
	resident := ctx.Make[entry](r.mem, max(count, 1))[:count]
	s.tape.ReadAt(bytesOf(resident), 0)
	s.resident = resident
}

func (r *runs) has(e entry) bool {
	first, _ := r.seek(e)
	return first == e
}

func (r *runs) count() (entries int) {
	for _, s := range r.list {
		entries += s.count
	}
	return entries
}

// balance merges the last runs, for as long as the one before them is not far larger.
func (r *runs) balance() {
	first := len(r.list) - 1
	for count := r.list[first].count; first > 0 && r.list[first-1].count < sizeRatio*count; count += r.list[first].count {
		first--
	}
	if first < len(r.list)-1 {
		r.merge(first, nil)
	}
}

func (r *runs) mergeAll() {
	if len(r.list) > 1 {
		r.merge(0, nil)
	}
}

// merge makes one run of those from first on. isCurrent, if not nil, picks the entries to keep.
func (r *runs) merge(first int, isCurrent func(entry) bool) {
	inputs, total := r.list[first:], 0
	readers := make([]runReader, len(inputs))
	for i, s := range inputs {
		readers[i] = runReader{tape: &s.tape, room: ctx.Make[entry](r.mem, r.statement.Spill.PageSize()/entryBytes)}
		readers[i].advance()
		total += s.count
	}
	merged := r.newRun(total)
	for done := range total {
		least := &readers[0]
		for i := range readers {
			if readers[i].head[0] < least.head[0] {
				least = &readers[i]
			}
		}
		if e := least.head[0]; isCurrent == nil || isCurrent(e) {
			merged.add(e)
		}
		least.advance()
		if done%1024 == 0 {
			r.statement.Spend(256)
		}
	}
	merged.seal()
	for i, s := range inputs {
		r.mem.Free(ctx.AddressOf(readers[i].room))
		s.free(r.mem)
	}
	r.list = append(r.list[:first], merged)
}

// runReader goes through a run a page at a time. head begins with the next, which is noEntry at the end.
type runReader struct {
	tape       *spill.Tape
	head, room []entry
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
		r.head = append(r.head, noEntry)
	}
}

func (r *runs) free() {
	for _, s := range r.list {
		s.free(r.mem)
	}
	r.mem.Delete()
}
