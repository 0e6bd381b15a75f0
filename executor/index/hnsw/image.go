package hnsw

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/index/image"
)

// Write writes the links of count nodes. It leaves out the points, which the file has as properties.
func (g *Graph) Write(w *image.Writer, count int) {
	for number := range uint32(count) {
		if int(number) >= g.nodes.Len() || len(g.Point(number)) == 0 {
			w.Number(0)
			continue
		}
		n := g.nodes.Items()[number]
		w.Number(uint64(n.dimensions))
		w.Number(uint64(n.level))
		for layer := range int(n.level) + 1 {
			links := g.links(number, layer)
			w.Number(uint64(len(links)))
			for _, other := range links {
				w.Number(uint64(other))
			}
		}
	}
}

// Read fills an empty graph. pointOf gives a node's point until its next call, or nil for one that has gone.
// If the reader fails, the graph must not be used.
func (g *Graph) Read(r *image.Reader, count int, pointOf func(number uint32) []float32, spend func(units int)) {
	g.Skip(count)
	isPlaced := ctx.MakeZero[bool](g.mem, count)
	for number := uint32(0); int(number) < count && !r.Failed; number++ {
		dimensions, point := r.Below(datum.MaxPacked+1), pointOf(number)
		r.Require(point == nil || len(point) == dimensions)
		if dimensions == 0 {
			continue
		}
		n := g.newNode(dimensions, r.Below(maxLevel+1))
		g.nodes.Items()[number], isPlaced[number] = n, point != nil
		copy(g.Point(number), point)
		g.offerEntrance(number)
		for layer := range int(n.level) + 1 {
			g.room(&n, layer)[0] = uint32(r.Below(g.mostLinks(layer) + 1))
			links := g.links(number, layer)
			for i := range links {
				links[i] = uint32(r.Below(count))
			}
		}
		spend(g.m + Work(dimensions))
	}
	nodes := g.nodes.Items()
	for number, n := range nodes {
		for layer := 0; n.dimensions > 0 && layer <= int(n.level); layer++ {
			for _, other := range g.links(uint32(number), layer) {
				r.Require(nodes[other].dimensions == n.dimensions && int(nodes[other].level) >= layer)
			}
		}
		spend(g.m)
	}
	if !r.Failed {
		g.placeGone(isPlaced, spend)
	}
	g.mem.Free(ctx.AddressOf(isPlaced))
}

// placeGone puts each node whose point has gone at the mean of its neighbours, so that it can still guide searches.
func (g *Graph) placeGone(isPlaced []bool, spend func(units int)) {
	const rounds = 4 // for those whose neighbours have all gone too
	for range rounds {
		for number, placed := range isPlaced {
			point, count := g.Point(uint32(number)), float32(0)
			if placed || len(point) == 0 {
				continue
			}
			for _, other := range g.links(uint32(number), 0) {
				if !isPlaced[other] {
					continue
				}
				count++
				for i, x := range g.Point(other) {
					point[i] = point[i]*(1-1/count) + x/count
				}
			}
			isPlaced[number] = count > 0
			spend(g.m * Work(len(point)))
		}
	}
}
