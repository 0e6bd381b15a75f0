package datum

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
)

func TestBufferInEachAllocator(t *testing.T) {
	for _, kind := range []ctx.Kind{ctx.AllocSet, ctx.Generation, ctx.Bump} {
		b := Buffer{Mem: newMem(t).NewChild("buffer", kind, ctx.DefaultSizes)}
		assert.Empty(t, b.Value().Str())
		for range 50000 {
			b.Append("ebb")
		}
		assert.Equal(t, strings.Repeat("ebb", 50000), b.Value().Str())
		b.Truncate(4)
		assert.Equal(t, "ebbe", string(b.Bytes()))
		b.Free()
		assert.Zero(t, b.Len())
		if kind != ctx.Bump {
			assert.Less(t, b.Mem.Stats().Used, int64(1024))
		}
	}
}

func TestBufferRefusesToPassTheLimit(t *testing.T) {
	b := Buffer{Mem: newMem(t)}
	b.Append("kept")
	assertFault(t, fault.Limit, "ValueTooLarge", "256 MB", func() { b.reserve(maxBufferSize) })
	assert.Equal(t, "kept", b.Value().Str())
}

func TestListBuilderFailsAtTheLimit(t *testing.T) {
	mem := newMem(t)
	var list ListBuilder
	assert.Equal(t, "[]", show(mem, list.List(mem)))
	megabyte := String(mem, strings.Repeat("x", 1<<20))
	assertFault(t, fault.Limit, "ValueTooLarge", "256 MB", func() {
		for range 300 {
			list.Append(mem, megabyte)
		}
	})
	assert.Equal(t, 255, list.List(mem).Len())
}

func TestNothingAllocatesOnTheGoHeap(t *testing.T) {
	g := newGenerator(t, false)
	mem, values := g.mem, g.values(300)
	var entities Entities = &graph{}
	start := mem.Mark()
	assert.Zero(t, testing.AllocsPerRun(5, func() {
		mem.Rewind(start)
		for i, v := range values[1:] {
			b := Buffer{Mem: mem}
			b.WriteText(v, nil, nil)
			ParseText(mem, b.Value().Str())
			b.Truncate(0)
			b.WriteBinary(v, nil, nil)
			ReadBinary(mem, b.Bytes())

			list := Add(mem, ListOf(mem, []Value{path(mem, vertex(1), edge(9), vertex(2))}), ListOf(mem, []Value{v}))
			b.WriteTextCell(list, entities, mem)
			b.WriteJSONCell(list, entities, mem)
			b.WriteBinary(list, entities, mem)

			_, _, _, _ = Equal(v, values[i]), Less(v, values[i]), Same(v, values[i]), Partial.In(v, list)
			_, _ = Hash(v), SortPrefix(v)
			Add(mem, Slice(mem, list, Int(0), Int(1)), Index(list, Int(1)))
			ParseNumber(Add(mem, Float(0.1), String(mem, "x")).Str())
		}
	}))
}
