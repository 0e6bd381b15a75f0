package tuplestore

import (
	"sort"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/spill"
)

// Index finds rows by a hash, which is their first column. It is the rows in
// order of hash, under a directory of the hashes' leading bits. Spilled, the rows
// are on one tape, and the directory is of its stretches: a search reads about
// one, so it stays linear, and rows can be searched for in whatever order they come.
type Index struct {
	*Sorter
	// starts is the directory in memory: the first entry for each value of a hash's leading bits.
	starts []uint32
	shift  uint

	spilled   bool
	tape      spill.Tape
	stretches ctx.Vec[stretch]
	reader    tapeReader

	sought  int64
	at, end int
}

type stretch struct{ firstHash, position int64 }

// NewIndex makes an index for rows of a width, the hash included.
func NewIndex(run *batch.Run, parent *ctx.Context, name string, width int) *Index {
	return &Index{Sorter: NewSorter(run, parent, name, width, []bool{false})}
}

// HashValue makes the first column of a row.
func HashValue(hash uint32) datum.Value { return datum.Int(int64(hash * 0x9E3779B1)) }

func hashOf(tuple Tuple) int64 { return tuple.Values(1)[0].Int() }

// Clear drops every row.
func (x *Index) Clear() {
	x.Sorter.Clear()
	x.reader.close()
	x.tape.Clear()
	x.stretches.Free(x.mem)
	x.mem.Free(ctx.AddressOf(x.starts))
	x.starts = nil
}

// Seal ends the adding.
func (x *Index) Seal() {
	x.spilled = len(x.runs) > 0
	x.Sort()
	if x.spilled {
		x.writeTape()
		return
	}
	entries := x.entries.Items()
	for x.shift = 32; 1<<(32-x.shift) < len(entries); {
		x.shift--
	}
	x.starts = ctx.MakeZero[uint32](x.mem, 1<<(32-x.shift)+1)
	for _, entry := range entries {
		x.starts[hashOf(entry.tuple)>>x.shift+1]++
	}
	for i := 1; i < len(x.starts); i++ {
		x.starts[i] += x.starts[i-1]
	}
	x.note(x.mem.TreeBytes())
}

func (x *Index) writeTape() {
	const leastStretch = 512
	mostStretches := x.run.Spill.WorkMem() / 4 / int64(ctx.SizeOf[stretch]())
	length := max(leastStretch, x.onTapes/mostStretches)
	x.tape = x.run.Spill.NewTape(x.mem)
	for tuple, _ := x.Next(); tuple != 0; tuple, _ = x.Next() {
		if n := x.stretches.Len(); n == 0 || x.tape.Size()-x.stretches.Items()[n-1].position >= length {
			x.stretches.Append(x.mem, stretch{hashOf(tuple), x.tape.Size()})
		}
		writeTuple(&x.tape, tuple, x.width)
	}
	x.tape.Seal()
	x.Sorter.Clear()
	x.reader = tapeReader{Reader: x.tape.NewReader(int(min(2*length, int64(x.run.Spill.PageSize())))), mem: x.mem, width: x.width}
}

// Search starts on the rows with a HashValue, which Found then gives in the order added.
func (x *Index) Search(hash datum.Value) {
	x.sought = hash.Int()
	if !x.spilled {
		x.at, x.end = int(x.starts[x.sought>>x.shift]), int(x.starts[x.sought>>x.shift+1])
		return
	}
	stretches := x.stretches.Items()
	after := sort.Search(len(stretches), func(i int) bool { return stretches[i].firstHash >= x.sought })
	x.reader.MoveTo(stretches[max(after-1, 0)].position)
}

// Found returns the next row of a search, which is good until the next call, or 0.
func (x *Index) Found() Tuple {
	for {
		var tuple Tuple
		switch {
		case x.spilled && !x.reader.Ended():
			tuple = x.reader.next()
		case !x.spilled && x.at < x.end:
			tuple = x.entries.Items()[x.at].tuple
			x.at++
		default:
			return 0
		}
		x.run.Spend(1)
		if hash := hashOf(tuple); hash == x.sought {
			return tuple
		} else if hash > x.sought {
			return 0
		}
	}
}
