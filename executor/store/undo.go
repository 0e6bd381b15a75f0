package store

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/spill"
)

// record is one entry of the undo log. All are sixteen bytes, so the log can be
// read in either direction, a page at a time.
type record struct {
	word uint64
	ref  datum.Ref
	what uint32 // a Key above an action
}

// action is what a record undoes. Below actionAdded it is the datum.Kind of a
// property that was replaced, and the record's word is that property's.
type action uint8

const (
	// These three cover a run of consecutive refs, whose length is the word.
	actionAdded action = 0x80 + iota // a property that was null
	actionCreated
	actionDeleted

	actionRelabelled // the word is the former labelSetID
	actionRevised    // a draft has changed, which an earlier record undoes
)

func what(a action, key Key) uint32 { return uint32(key)<<8 | uint32(a) }

func (r record) action() action { return action(r.what) }
func (r record) key() Key       { return Key(r.what >> 8) }

// refs returns the entities that a record covers: from first up to end.
func (r record) refs() (first, end datum.Ref) {
	if a := r.action(); a >= actionAdded && a <= actionDeleted {
		return r.ref, r.ref + datum.Ref(r.word)
	}
	return r.ref, r.ref + 1
}

const (
	pageRecords  = 1024
	pageBytes    = 16 * pageRecords
	firstRecords = 32
)

// undoLog is pages on a tape, then pages in memory, then a tail. It makes its
// context on first use.
type undoLog struct {
	parent, mem *ctx.Context
	space       *spill.Space
	pages       ctx.Vec[ctx.Ptr]
	tail        []record
	count       int // records in tail
	sealed      int // a run may grow only if it is in tail past this many records

	tape    spill.Tape
	spilled int // pages
	// buffer is taken before anything spills, so that rolling back needs no memory.
	buffer []record
}

// reserve makes room for one record. A write calls it before it changes anything.
func (l *undoLog) reserve() {
	if l.count == len(l.tail) {
		l.grow()
	}
}

func (l *undoLog) grow() {
	if l.mem == nil {
		l.mem = l.parent.NewChild("undo", ctx.Generation, ctx.SmallSizes)
	}
	if len(l.tail) < pageRecords {
		size := max(firstRecords, 2*len(l.tail))
		l.tail = ctx.Slice[record](l.mem.Realloc(ctx.AddressOf(l.tail), size*ctx.SizeOf[record]()), size)
		return
	}
	if l.spilled > 0 || l.space.Exceeds(l.mem.TreeBytes()+3*pageBytes) {
		l.spill()
	}
	l.pages.Reserve(l.mem, 1)
	fresh := ctx.Make[record](l.mem, pageRecords)
	l.pages.Append(l.mem, ctx.AddressOf(l.tail))
	l.tail, l.count, l.sealed = fresh, 0, 0
}

// spill moves the pages to the tape. They stay readable in memory if that fails.
func (l *undoLog) spill() {
	if l.buffer == nil {
		l.buffer, l.tape = ctx.Make[record](l.mem, pageRecords), l.space.NewTape(l.mem)
	}
	l.tape.Truncate(int64(l.spilled) * pageBytes) // of what a failed attempt left
	for _, page := range l.pages.Items() {
		l.tape.Write(ctx.Slice[byte](page, pageBytes))
	}
	for _, page := range l.pages.Items() {
		l.mem.Free(page)
	}
	l.spilled += l.pages.Len()
	l.pages.Truncate(0)
}

func (l *undoLog) add(r record) {
	l.tail[l.count] = r
	l.count++
}

// addToRun lengthens the last record if n refs continue it.
func (l *undoLog) addToRun(what uint32, ref datum.Ref, n int) {
	if l.count > l.sealed {
		if last := &l.tail[l.count-1]; last.what == what && last.ref+datum.Ref(last.word) == ref {
			last.word += uint64(n)
			return
		}
	}
	l.add(record{uint64(n), ref, what})
}

// end returns the number of records, after which none of them changes.
func (l *undoLog) end() int {
	l.sealed = l.count
	return (l.pageCount()-1)*pageRecords + l.count
}

// pageCount counts the tail as a page.
func (l *undoLog) pageCount() int { return l.spilled + l.pages.Len() + 1 }

// page is good until the next call.
func (l *undoLog) page(number int) []record {
	switch inMemory := number - l.spilled; {
	case inMemory < 0:
		l.tape.ReadAt(ctx.Slice[byte](ctx.AddressOf(l.buffer), pageBytes), int64(number)*pageBytes)
		return l.buffer
	case inMemory < l.pages.Len():
		return ctx.Slice[record](l.pages.Items()[inMemory], pageRecords)
	default:
		return l.tail[:l.count]
	}
}

// truncate keeps the first n records. It needs no memory.
func (l *undoLog) truncate(n int) {
	if last := n / pageRecords; last < l.pageCount()-1 {
		copy(l.tail, l.page(last))
		kept := max(0, last-l.spilled)
		for _, page := range l.pages.Items()[kept:] {
			l.mem.Free(page)
		}
		l.pages.Truncate(kept)
		l.spilled = min(l.spilled, last)
	}
	l.count = n - (l.pageCount()-1)*pageRecords
	l.sealed = l.count
}

func (l *undoLog) discard() {
	if l.mem != nil {
		l.mem.Delete()
	}
	*l = undoLog{parent: l.parent, space: l.space}
}
