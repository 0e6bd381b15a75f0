package ctx

import (
	"testing"

	"github.com/stretchr/testify/require"
)

const (
	kib = 1 << 10
	mib = 1 << 20
)

var allKinds = []Kind{AllocSet, Generation, Bump, Slab}

// newArena makes an arena that must end the test consistent, and close with nothing left.
func newArena(t testing.TB, limit int64) *Arena {
	a := NewArena(limit)
	t.Cleanup(func() {
		auditArena(t, a)
		a.Close()
		require.Zero(t, a.Reserved())
	})
	return a
}

func newChild(t testing.TB, kind Kind, sizes Sizes) *Context {
	return newArena(t, 1<<30).Root().NewChild("test", kind, sizes)
}

// sizesFor gives sizes under which every kind takes chunks of up to 256 bytes.
func sizesFor(kind Kind) Sizes {
	sizes := SmallSizes
	if kind == Slab {
		sizes.Chunk = 256
	}
	return sizes
}

func forKinds(t *testing.T, kinds []Kind, test func(t *testing.T, c *Context)) {
	for _, kind := range kinds {
		t.Run(kind.String(), func(t *testing.T) { test(t, newChild(t, kind, sizesFor(kind))) })
	}
}

func refusal(f func()) (refused *LimitError) {
	defer func() {
		if cause := recover(); cause != nil {
			var ok bool
			refused, ok = cause.(*LimitError)
			if !ok {
				panic(cause)
			}
		}
	}()
	f()
	return nil
}

func fill(p Ptr, n int, b byte) {
	bytes := Slice[byte](p, n)
	for i := range bytes {
		bytes[i] = b
	}
}

func filledWith(p Ptr, n int, b byte) bool {
	for _, found := range Slice[byte](p, n) {
		if found != b {
			return false
		}
	}
	return true
}

// auditArena walks every slab, and compares what is there with all the books.
func auditArena(t testing.TB, a *Arena) {
	t.Helper()
	bytes, blocks := map[uint32]int64{}, map[uint32]int64{}
	free := map[block]bool{}
	var reserved, idle int64
	for i, slab := range a.slabs {
		require.EqualValues(t, i, slab.fence().header().live)
		reserved += int64(len(slab) - fenceSize)
		b := slab.first()
		if b.isFree() && b.isWholeSlab() {
			idle += int64(b.size())
		}
		for ; b < slab.fence(); b = b.above() {
			require.True(t, b.size() > 0 && b.above().below() == b, "a broken boundary")
			if b.isFree() {
				require.False(t, b.above().isFree(), "free neighbours were not merged")
				free[b] = true
			} else {
				bytes[b.header().owner] += int64(b.size())
				blocks[b.header().owner]++
			}
		}
		require.Equal(t, slab.fence(), b)
	}
	require.Equal(t, reserved, a.Reserved())
	require.Equal(t, idle, a.idle)
	require.LessOrEqual(t, idle, int64(maxIdleBytes))

	for i, list := range a.free.lists {
		row := i >> columnBits
		if (list.first != 0) != (a.free.columns[row]>>(i&columnMask)&1 != 0) ||
			(a.free.columns[row] != 0) != (a.free.rows>>row&1 != 0) {
			t.Fatalf("the bitmaps are wrong about list %d", i)
		}
		for b := list.first; b != 0; b = b.next() {
			require.True(t, free[b] && listFor(b.size()) == i, "a misfiled block")
			delete(free, b)
		}
	}
	require.Empty(t, free, "free blocks on no list")

	a.Root().Walk(func(c *Context, _ int) {
		stats := c.Stats()
		require.Equal(t, bytes[c.id], stats.Total)
		require.Equal(t, blocks[c.id], stats.Blocks)
		require.GreaterOrEqual(t, stats.Free, int64(0))
		delete(bytes, c.id)
		tree := stats.Total
		for child := c.firstChild; child != nil; child = child.next {
			tree += child.TreeBytes()
		}
		require.Equal(t, tree, c.TreeBytes())
	})
	require.Empty(t, bytes, "blocks of no living context")
}
