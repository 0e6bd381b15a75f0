// Package hnsw finds near points in a hierarchical navigable small world, after Malkov and Yashunin.
// Points are only ever added. One that is no longer wanted still guides searches, which a filter keeps it out of.
package hnsw

import (
	"math"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/index/rank"
	"github.com/ebbgraph/ebb/executor/kernel"
)

// Graph links numbered points. Those of each dimension are a world of their own.
type Graph struct {
	// m is the most links of a node in an upper layer. The bottom layer allows twice as many.
	m, efConstruction int

	mem, pointMem *ctx.Context
	nodes         ctx.Vec[node]
	// entrances has, for each dimension, a node of the highest level.
	entrances ctx.Vec[uint32]
	builder   Walker
	// These are buffers for choosing links.
	candidates rank.Heap
	chosen     []uint32
}

// node locates a point, which is followed by its links in each layer: a count, and room for the most.
type node struct {
	point      ctx.Ptr
	dimensions uint16 // zero for a number that has no point
	level      uint8
}

const maxLevel = 15

// New makes an empty graph, whose memory is mem and a child of it.
func New(mem *ctx.Context, m, efConstruction int) *Graph {
	g := &Graph{m: max(m, 2), efConstruction: max(efConstruction, m), mem: mem}
	g.pointMem = mem.NewChild("points and links", ctx.Bump, ctx.Sizes{First: 1 << 10, Max: 1 << 20})
	g.builder = Walker{Graph: g, Mem: mem}
	return g
}

// Point views a node's point, which is empty if it has none.
func (g *Graph) Point(number uint32) []float32 {
	n := &g.nodes.Items()[number]
	return ctx.Slice[float32](n.point, int(n.dimensions))
}

// measure gives the squared distances to the first n of some nodes, where n is at least one.
func (g *Graph) measure(from []float32, numbers []uint32) (keys [4]rank.Key, n int) {
	if len(numbers) == 1 {
		keys[0] = rank.NewKey(kernel.SquaredDistance(from, g.Point(numbers[0])), numbers[0])
		return keys, 1
	}
	var points [4][]float32
	n = min(len(numbers), len(points))
	for i := range points {
		points[i] = g.Point(numbers[min(i, n-1)])
	}
	distances := kernel.SquaredDistances(from, &points)
	for i, number := range numbers[:n] {
		keys[i] = rank.NewKey(distances[i], number)
	}
	return keys, n
}

func (g *Graph) mostLinks(layer int) int {
	if layer == 0 {
		return 2 * g.m
	}
	return g.m
}

// wordsBefore counts the words between a point and its links in a layer.
func (g *Graph) wordsBefore(layer int) int { return layer*(g.m+1) + min(layer, 1)*g.m }

// room views the count of a node's links in a layer, and then the room for them.
func (g *Graph) room(n *node, layer int) []uint32 {
	return ctx.Slice[uint32](n.point+4*ctx.Ptr(int(n.dimensions)+g.wordsBefore(layer)), 1+g.mostLinks(layer))
}

func (g *Graph) links(number uint32, layer int) []uint32 {
	room := g.room(&g.nodes.Items()[number], layer)
	return room[1 : 1+room[0]]
}

// entrance returns where the searches of a dimension start, or nil.
func (g *Graph) entrance(dimensions int) *uint32 {
	for i, number := range g.entrances.Items() {
		if len(g.Point(number)) == dimensions {
			return &g.entrances.Items()[i]
		}
	}
	return nil
}

// levelOf draws a level from a node's number, so that a graph depends on nothing but its points and their order.
func (g *Graph) levelOf(number uint32) (level int) {
	for draw, bound := datum.HashInt(int64(number)+1), uint32(math.MaxUint32); level < maxLevel; level++ {
		bound /= uint32(g.m)
		if draw >= bound {
			break
		}
	}
	return level
}

// Skip makes sure that there are this many numbers, with or without points.
func (g *Graph) Skip(count int) { clear(g.nodes.Extend(g.mem, max(0, count-g.nodes.Len()))) }

func (g *Graph) newNode(dimensions, level int) node {
	g.entrances.Reserve(g.mem, 1)
	return node{g.pointMem.AllocZero(4 * (dimensions + g.wordsBefore(level+1))), uint16(dimensions), uint8(level)}
}

// Add copies a point, whose number must be above all the others. Nothing can reach it
// until the last checkpoint and request for memory are past, so a failure leaves the graph whole.
func (g *Graph) Add(number uint32, point []float32, spend func(units int)) {
	g.Skip(int(number) + 1)
	if g.chosen == nil {
		g.candidates.Reserve(g.mem, g.mostLinks(0)+1)
		g.chosen = ctx.Make[uint32](g.mem, g.mostLinks(0))
	}
	n := g.newNode(len(point), g.levelOf(number))
	copy(ctx.Slice[float32](n.point, len(point)), point)
	if w := &g.builder; w.start(point, spend) {
		for layer := w.topLayer; layer >= 0; layer-- {
			if layer > int(n.level) {
				w.walk(layer, descentWidth, nil, math.MaxInt)
				continue
			}
			w.walk(layer, g.efConstruction, nil, math.MaxInt)
			setLinks(g.room(&n, layer), g.choose(w.nearest.Items(), g.m))
		}
	}
	g.nodes.Items()[number] = n
	for layer := range int(n.level) + 1 {
		for _, other := range g.links(number, layer) {
			g.link(other, number, layer)
		}
	}
	g.offerEntrance(number)
}

func (g *Graph) offerEntrance(number uint32) {
	n := g.nodes.Items()[number]
	if entrance := g.entrance(int(n.dimensions)); entrance == nil {
		g.entrances.Append(g.mem, number)
	} else if n.level > g.nodes.Items()[*entrance].level {
		*entrance = number
	}
}

func setLinks(room, links []uint32) { room[0] = uint32(copy(room[1:], links)) }

// link adds a link. If there is no room for it, it competes with the others.
func (g *Graph) link(from, to uint32, layer int) {
	room := g.room(&g.nodes.Items()[from], layer)
	if int(room[0]) < len(room)-1 {
		room[0]++
		room[room[0]] = to
		return
	}
	point := g.Point(from)
	g.candidates.Push(g.mem, rank.NewKey(kernel.SquaredDistance(point, g.Point(to)), to))
	for others := room[1:]; len(others) > 0; {
		keys, n := g.measure(point, others)
		for _, key := range keys[:n] {
			g.candidates.Push(g.mem, key)
		}
		others = others[n:]
	}
	setLinks(room, g.choose(g.candidates.Drain(), len(room)-1))
}

// choose picks links from candidates, nearest first. It passes over one that is nearer to a chosen
// node than to the origin, so that links lead in all directions. Copies of the origin get only
// half of the links, or enough of them would link to nothing else.
func (g *Graph) choose(candidates []rank.Key, most int) []uint32 {
	chosen := g.chosen[:0]
next:
	for _, candidate := range candidates {
		if len(chosen) == most {
			break
		}
		if candidate.Number() == 0 && 2*len(chosen) >= most {
			continue
		}
		point := g.Point(candidate.Item())
		for _, other := range chosen {
			if kernel.SquaredDistance(point, g.Point(other)) < candidate.Number() {
				continue next
			}
		}
		chosen = append(chosen, candidate.Item())
	}
	return chosen
}
