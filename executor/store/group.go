package store

import (
	"iter"
	"math/bits"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
)

const (
	groupShift = 10
	// GroupRows is the most rows in a group. Refs that differ only below it share a group.
	GroupRows = 1 << groupShift
	rowMask   = GroupRows - 1
	maxGroups = 1 << (32 - groupShift)
)

// group is up to GroupRows rows of one table.
type group struct {
	firstID int64       // ids count up from it, row by row
	ids     lane[int64] // only once they do not
	states  lane[rowState]
	columns ctx.Vec[column] // in order of key

	labels    labelSetID       // of the rows that have none in relabels
	relabels  lane[labelSetID] // only once a row's labels differ from its table's
	overflow  lane[ctx.Vec[rareCell]]
	adjacency [2]ctx.Vec[adjacency] // of vertices, by Side, in order of type
	ends      lane[ends]            // of edges

	used      int // rows from here on have never been taken
	taken     int // rows that are not free
	deleted   int
	firstFree int // no row before it is free

	next     uint32 // in a groupList
	table    uint16
	kind     datum.Kind
	dirty    bool
	unlinked bool // some row is
	// mayDangle is whether a vertex has been deleted since the group's edges were last checked.
	mayDangle bool
}

type rowState uint8

const (
	free rowState = iota
	live
	deleted  // its properties and links remain until the transaction ends
	unlinked // only while tidying: live, with deleted edges in its lists
)

func (g *group) labelsOf(row int) labelSetID {
	if set := g.relabels.get(row); set != 0 {
		return set
	}
	return g.labels
}

func (g *group) id(row int) int64 {
	if g.ids.rows == 0 {
		return g.firstID + int64(row)
	}
	return *ctx.At[int64](g.ids.data + 8*ctx.Ptr(row))
}

// setIDs numbers n rows from an id. A refusal changes no id.
func (g *group) setIDs(mem *ctx.Context, row, n int, id int64) {
	if g.ids.rows == 0 {
		if g.used == 0 {
			g.firstID = id
		}
		if id == g.firstID+int64(row) {
			return
		}
		g.ids.grow(mem, max(g.used, row+n)-1)
		countUp(g.ids.items(), g.firstID)
	}
	g.ids.cover(mem, row+n-1)
	countUp(g.ids.items()[row:][:n], id)
}

func countUp[T int64 | datum.Ref](numbers []T, first T) {
	for i := range numbers {
		numbers[i] = first + T(i)
	}
}

// nextFree returns the row that the next entity will take.
func (g *group) nextFree() int {
	if g.taken == g.used {
		return g.used
	}
	states := g.states.all()
	for states[g.firstFree] != free {
		g.firstFree++
	}
	return g.firstFree
}

// lane is one field of a group's rows. It grows when it is written to, and reads
// as zero past its end, so a small table or an unused field costs next to nothing.
type lane[T any] struct {
	data ctx.Ptr
	rows int
}

// all views the lane. Only the rows that it covers may be touched.
func (l *lane[T]) all() *[GroupRows]T { return ctx.At[[GroupRows]T](l.data) }

func (l *lane[T]) items() []T { return ctx.Slice[T](l.data, l.rows) }

func (l *lane[T]) get(row int) (item T) {
	if row < l.rows {
		item = l.all()[row&rowMask]
	}
	return item
}

func (l *lane[T]) cover(mem *ctx.Context, row int) {
	if row >= l.rows {
		l.grow(mem, row)
	}
}

func (l *lane[T]) grow(mem *ctx.Context, row int) {
	rows, old := rowsToCover(row), l.rows
	l.data = mem.Realloc(l.data, rows*ctx.SizeOf[T]())
	l.rows = rows
	clear(l.items()[old:])
}

func (l *lane[T]) release(mem *ctx.Context) {
	if l.data != 0 {
		mem.Free(l.data)
	}
	*l = lane[T]{}
}

// rowsToCover doubles while a lane is small, then goes straight to a whole group.
func rowsToCover(row int) int {
	if row >= GroupRows/4 {
		return GroupRows
	}
	return 1 << bits.Len(uint(row|3))
}

// groupList chains groups through themselves, so that adding one cannot fail.
type groupList struct{ head uint32 } // a group's number plus one

func (l *groupList) push(groups []group, number uint32) {
	groups[number].next, l.head = l.head, number+1
}

func (l *groupList) pop(groups []group) (number uint32, ok bool) {
	if l.head == 0 {
		return 0, false
	}
	number = l.head - 1
	l.head = groups[number].next
	return number, true
}

// each does not visit groups pushed meanwhile.
func (l *groupList) each(groups []group) iter.Seq[*group] {
	return func(yield func(*group) bool) {
		for at := l.head; at != 0 && yield(&groups[at-1]); {
			at = groups[at-1].next
		}
	}
}
