package store

import (
	"strconv"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
)

// Embeddings are many and of one size, which is often just over a power of two. An AllocSet would
// round that up to nearly twice as much, so each size has a Slab.
const (
	leastSlabFloats = 32
	slabStep        = 64
	slabChunks      = 32
)

// homeOf returns the context that holds a property's payload.
func (g *Graph) homeOf(v datum.Value) *ctx.Context {
	if !v.IsPacked() || v.Len() < leastSlabFloats {
		return g.valueMem
	}
	const overhead = 16 // of a box, and of the list's header
	floats := (4*v.Len() + slabStep - 1) / slabStep * slabStep / 4
	if g.vectorMem[floats] == nil {
		if g.vectorMem == nil {
			g.vectorMem = map[int]*ctx.Context{}
		}
		chunk := overhead + 4*floats
		sizes := ctx.Sizes{Chunk: chunk, First: slabChunks*(chunk+overhead) + 128}
		g.vectorMem[floats] = g.mem.NewChild("vectors of "+strconv.Itoa(floats), ctx.Slab, sizes)
	}
	return g.vectorMem[floats]
}

func (g *Graph) dropEmptySlabs() {
	for floats, mem := range g.vectorMem {
		if mem.IsEmptySlab() {
			mem.Delete()
			delete(g.vectorMem, floats)
		}
	}
}
