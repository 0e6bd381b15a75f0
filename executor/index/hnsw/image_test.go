package hnsw

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/index/image"
)

// FuzzImage checks that any image which is accepted can be searched and added to.
func FuzzImage(f *testing.F) {
	const count = 12
	arena := ctx.NewArena(1 << 26)
	f.Cleanup(arena.Close)
	free := func(int) {}
	pointOf := func(number uint32) []float32 {
		if number%5 == 4 {
			return nil
		}
		return []float32{float32(number), float32(number % 3)}
	}
	sample := New(arena.Root(), 2, 4)
	for number := range uint32(count) {
		sample.Add(number, []float32{float32(number), float32(number % 3)}, free)
	}
	w := &image.Writer{Part: make([]byte, 0, 1<<10), Emit: func(part []byte) { f.Add(part) }}
	sample.Write(w, count)
	w.Flush()

	f.Fuzz(func(t *testing.T, saved []byte) {
		mem := arena.Root().NewChild("graph", ctx.AllocSet, ctx.SmallSizes)
		defer mem.Delete()
		g, r := New(mem, 2, 4), &image.Reader{Rest: saved}
		g.Read(r, count, pointOf, free)
		if r.Failed {
			return
		}
		g.Add(count, []float32{1, 2}, free)
		walker := Walker{Graph: g, Mem: mem}
		found := walker.Nearest([]float32{1, 2}, count, math.MaxInt, nil, free)
		require.NotEmpty(t, found)
		require.IsIncreasing(t, found)
	})
}
