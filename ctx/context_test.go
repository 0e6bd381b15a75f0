package ctx

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func outline(c *Context) (lines []string) {
	c.Walk(func(c *Context, level int) { lines = append(lines, fmt.Sprint(level, c.Name())) })
	return lines
}

func TestTheTree(t *testing.T) {
	root := newArena(t, mib).Root()
	var children []*Context
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		children = append(children, root.NewChild(name, Bump, SmallSizes))
	}
	inner := children[1].NewChild("inner", Generation, SmallSizes)
	assert.Same(t, children[1], inner.Parent())
	assert.Same(t, root.Arena(), inner.Arena())
	assert.Equal(t, Generation, inner.Kind())

	children[0].Delete()
	children[2].Delete()
	children[4].Delete()
	root.NewChild("f", Bump, SmallSizes)
	root.ResetOnly()
	assert.Equal(t, []string{"1top", "2b", "3inner", "2d", "2f"}, outline(root))
	root.Reset()
	assert.Equal(t, []string{"1top"}, outline(root))
}

func TestCallbacksRunOnceChildrenAndNewestFirst(t *testing.T) {
	parent := newChild(t, AllocSet, SmallSizes)
	p := parent.Alloc(1)
	fill(p, 1, 'x')
	var ran []string
	note := func(c *Context, name string) { c.OnReset(func() { ran = append(ran, name+String(p, 1)) }) }
	note(parent, "old ")
	note(parent.NewChild("child", Bump, SmallSizes), "child ")
	note(parent, "new ")
	parent.Reset()
	parent.Delete()
	assert.Equal(t, []string{"child x", "new x", "old x"}, ran)
}

func TestDeleteOutlastsItsCallbacks(t *testing.T) {
	c := newChild(t, AllocSet, SmallSizes)
	c.OnReset(func() { c.NewChild("late", Bump, SmallSizes).Alloc(1) })
	c.OnReset(func() { panic("once") })
	assert.PanicsWithValue(t, "once", c.Delete)
	c.Delete()
	assert.Zero(t, c.Arena().Root().TreeBytes())
	assert.Panics(t, func() { c.Alloc(1) })
}

func TestFigures(t *testing.T) {
	parent := newChild(t, AllocSet, DefaultSizes)
	child := parent.NewChild("child", Generation, SmallSizes)
	parent.Free(parent.Alloc(100))
	parent.Alloc(100)
	used := int64(blockHeaderSize + 128 + ChunkOverhead(AllocSet))
	assert.Equal(t, Stats{Total: 8 * kib, Used: used, Free: 8*kib - used, Blocks: 1, Allocations: 2, Peak: 8 * kib}, parent.Stats())

	child.Alloc(1)
	child.Free(child.Alloc(blockOf(100 * kib)))
	assert.EqualValues(t, 101*kib, child.Stats().Peak)
	assert.EqualValues(t, 9*kib, parent.TreeBytes())
	assert.EqualValues(t, 109*kib, parent.TreePeak())
	parent.ResetPeak()
	child.Delete()
	assert.EqualValues(t, 8*kib, parent.TreeBytes())
	assert.EqualValues(t, 9*kib, parent.TreePeak())
}

func TestEmptyAndZeroedChunks(t *testing.T) {
	forKinds(t, allKinds, func(t *testing.T, c *Context) {
		assert.NotZero(t, c.Alloc(0))
		assert.NotZero(t, AddressOf(Make[int64](c, 0)))
		fill(c.Alloc(200), 200, 1)
		fill(c.Alloc(200), 200, 1)
		c.Reset()
		assert.True(t, filledWith(c.AllocZero(200), 200, 0))
		assert.Equal(t, make([]int32, 50), MakeZero[int32](c, 50))
	})
}

func TestJoinIndexs(t *testing.T) {
	assert.Empty(t, Slice[int64](0, 0))
	assert.Empty(t, String(0, 0))
	assert.Equal(t, 12, SizeOf[[3]int32]())
	p := newChild(t, Bump, SmallSizes).Alloc(8)
	copy(Slice[byte](p, 8), "contexts")
	*At[byte](p + 7) = '!'
	assert.Equal(t, "text!", String(p+3, 5))
	assert.Equal(t, p+4, AddressOf(Slice[uint16](p, 4)[2:]))
	assert.Equal(t, 4, cap(Slice[uint16](p, 4)))
}

func TestWorkAllocatesNothingInGo(t *testing.T) {
	forKinds(t, allKinds, func(t *testing.T, c *Context) {
		require.Zero(t, testing.AllocsPerRun(5, func() {
			for range 100 {
				var v Vec[int64]
				v.Append(c, 1)
				v.Extend(c, 10)
				v.Free(c)
				Make[int64](c, 20)
			}
			c.Reset()
		}))
	})
}
