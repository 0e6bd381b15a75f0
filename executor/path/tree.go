package path

import (
	"math"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/access"
	"github.com/ebbgraph/ebb/executor/hashtable"
)

// tree holds the best walks from its roots to the pairs of a vertex and a state that it has
// reached. It grows a little at a time, so that two can meet, and so that it can be kept for the next row.
type tree struct {
	*searcher
	way way
	// vertices and nodes are in step. The vertices lie apart, so that a frontier can be handed to an Adjacency.
	vertices ctx.Vec[datum.Ref]
	nodes    ctx.Vec[node]
	seen     []refSet // by state
	// places finds a node. It holds the first few, and catches up when it is asked: many searches never ask.
	places hashtable.Table
	placed int

	// next is the first node that a breadth-first tree has not expanded.
	next int
	// queue and settled are a weighted tree's nodes: those that may yet get cheaper, and in order, those that cannot.
	queue   queue
	settled ctx.Vec[int32]
	// costKinds has the kinds of number that were added up.
	costKinds datum.Type

	// radius is the least distance of any pair whose distance is not known yet. It is infinite once there is none.
	radius float64
	// meeting is set while the tree grows towards another.
	meeting *meeting
	// avoids is set for a tree that may not cross the walker's path.
	avoids *walker
	// isWhole is false until the tree has a root, and after an error has cut its growth short.
	isWhole bool
	// credit is how many nodes it would have spared other trees, had it been larger.
	credit int
}

// node is the end of a walk.
type node struct {
	distance float64
	move
	state, parent int32 // a root has no parent, which is -1
}

// move is how a walk came to a vertex.
type move struct {
	transition int32
	edge       datum.Ref // unless the transition stays
}

var infinity = math.Inf(1)

func (s *searcher) newTree(w way) *tree {
	return &tree{searcher: s, way: w, seen: make([]refSet, s.states)}
}

func (t *tree) clear() {
	vertices := t.vertices.Items()
	for i, n := range t.nodes.Items() {
		t.seen[n.state].remove(vertices[i])
	}
	t.vertices.Truncate(0)
	t.nodes.Truncate(0)
	t.queue.Truncate(0)
	t.settled.Truncate(0)
	if t.placed > 0 {
		t.places.Free(t.mem)
	}
	t.placed, t.next, t.costKinds, t.credit, t.meeting, t.isWhole = 0, 0, 0, 0, nil, false
}

// addRoot must come before any growth.
func (t *tree) addRoot(vertex datum.Ref, state int32) {
	if t.seen[state].has(vertex) {
		return
	}
	first := t.nodes.Len()
	t.isWhole = false
	t.add(vertex, node{state: state, parent: -1})
	if !t.weighted {
		t.addStays(first)
	}
	t.updateRadius()
}

func (t *tree) restart(vertex datum.Ref, state int32) {
	t.clear()
	t.addRoot(vertex, state)
}

func (t *tree) hasRoot(vertex datum.Ref) bool { return t.isWhole && t.vertices.Items()[0] == vertex }

func (t *tree) isExhausted() bool { return t.radius == infinity }

// add takes a pair that the tree has not seen. If memory is refused, the tree can still be cleared.
func (t *tree) add(vertex datum.Ref, n node) {
	place := int32(t.nodes.Len())
	t.vertices.Append(t.mem, vertex)
	t.nodes.Append(t.mem, n)
	t.seen[n.state].add(t.mem, vertex)
	if t.weighted {
		t.queue.push(t.mem, queued{n.distance, place})
	}
	if t.meeting != nil {
		t.meeting.consider(t, place)
	}
}

func hashOf(vertex datum.Ref, state int32) uint32 {
	return uint32((uint64(vertex) | uint64(state)<<32) * 0x9E3779B97F4A7C15 >> 32)
}

// find returns the place of a pair, or -1.
func (t *tree) find(vertex datum.Ref, state int32) int32 {
	if !t.seen[state].has(vertex) {
		return -1
	}
	vertices, nodes := t.vertices.Items(), t.nodes.Items()
	for ; t.placed < len(nodes); t.placed++ {
		t.places.Insert(t.mem, hashOf(vertices[t.placed], nodes[t.placed].state), t.placed)
	}
	hash := hashOf(vertex, state)
	place, at := t.places.Next(hash, t.places.Start(hash))
	for vertices[place] != vertex || nodes[place].state != state {
		place, at = t.places.Next(hash, at)
	}
	return int32(place)
}

// lowerBound is at most the distance of a pair.
func (t *tree) lowerBound(vertex datum.Ref, state int32) float64 {
	if t.skips(state) {
		return 0
	}
	if place := t.find(vertex, state); place >= 0 {
		return min(t.nodes.Items()[place].distance, t.radius)
	}
	return t.radius
}

// skips reports whether the tree leaves a state out. A start that nothing leads back to
// matters at one vertex only, and a backward tree would double in size to have it at all of them.
func (t *tree) skips(state int32) bool {
	return t.way == backward && t.startsOnce && state == t.ends[forward]
}

// final returns the place of the node that is nth nearest, or -1 if the tree must grow to tell.
func (t *tree) final(nth int) int32 {
	switch {
	case !t.weighted && nth < t.nodes.Len():
		return int32(nth)
	case t.weighted && nth < t.settled.Len():
		return t.settled.Items()[nth]
	default:
		return -1
	}
}

// grow expands at least one node. The tree must not be exhausted.
func (t *tree) grow() {
	t.isWhole = false
	if t.weighted {
		t.settleNearest()
	} else {
		t.expandFrontier()
	}
	t.updateRadius()
}

func (t *tree) updateRadius() {
	nodes := t.nodes.Items()
	t.radius, t.isWhole = infinity, true
	if !t.weighted {
		if t.next < len(nodes) && nodes[t.next].distance < t.longest {
			t.radius = nodes[t.next].distance + 1
		}
		return
	}
	for t.queue.Len() > 0 {
		top := t.queue.Items()[0]
		if top.distance == nodes[top.place].distance {
			if top.distance <= t.longest {
				t.radius = top.distance
			}
			return
		}
		t.queue.pop() // its node has got cheaper since
	}
}

// expandFrontier follows the edges of the next few nodes that share a state and a distance.
func (t *tree) expandFrontier() {
	const mostVertices = 256
	first, end, added := t.next, t.runEnd(t.next, mostVertices), t.nodes.Len()
	from := t.nodes.Items()[first]
	for _, number := range t.leaving[t.way][from.state] {
		step := &t.transitions[number]
		state := step.to[t.way]
		if step.hop == nil || t.skips(state) {
			continue
		}
		seen := &t.seen[state]
		for cursor := (access.ArcCursor{}); int(cursor.Vertex) < end-first; {
			arcs := step.hop.edges.Read(t.vertices.Items()[first:end], step.direction(t.way), &cursor, t.arcRoom())
			for _, arc := range t.admit(seen.filter(arcs, false), step) {
				if !seen.has(arc.To) {
					t.add(arc.To, node{from.distance + 1, move{number, arc.Edge}, state, int32(first) + arc.Origin})
				}
			}
		}
	}
	t.next = end
	t.addStays(added)
}

// runEnd returns the end of the nodes from first on that have its state and distance.
func (t *tree) runEnd(first, most int) int {
	nodes, end := t.nodes.Items(), first+1
	for end < min(len(nodes), first+most) && nodes[end].state == nodes[first].state && nodes[end].distance == nodes[first].distance {
		end++
	}
	return end
}

// addStays takes the transitions that follow no edge, from the nodes from first on and from those that this adds.
func (t *tree) addStays(first int) {
	for t.hasStays && first < t.nodes.Len() {
		room := t.arcRoom()
		from, end := t.nodes.Items()[first], t.runEnd(first, len(room))
		for _, number := range t.leaving[t.way][from.state] {
			step := &t.transitions[number]
			state := step.to[t.way]
			if step.hop != nil || t.skips(state) {
				continue
			}
			for i, vertex := range t.vertices.Items()[first:end] {
				room[i] = access.Arc{From: vertex, To: vertex, Origin: int32(i)}
			}
			for _, arc := range step.keep(t.seen[state].filter(room[:end-first], false), t.way) {
				t.add(arc.To, node{from.distance, move{transition: number}, state, int32(first) + arc.Origin})
			}
		}
		t.run.Spend(end - first)
		first = end
	}
}

// admit returns the arcs that the row's walks may take.
func (t *tree) admit(arcs []access.Arc, step *transition) []access.Arc {
	arcs = t.withoutUsed(arcs)
	if t.avoids != nil {
		arcs = t.avoids.withoutCrossings(arcs)
	}
	return step.keep(arcs, t.way)
}

// settleNearest is one step of Dijkstra's algorithm.
func (t *tree) settleNearest() {
	place := t.queue.pop().place
	t.settled.Append(t.mem, place)
	from, vertex := t.nodes.Items()[place], t.vertices.Items()[place]
	for _, number := range t.leaving[t.way][from.state] {
		step := &t.transitions[number]
		state := step.to[t.way]
		switch {
		case t.skips(state):
		case step.hop == nil:
			if t.mayStay(step, vertex) {
				t.relax(vertex, node{from.distance, move{transition: number}, state, place})
			}
		default:
			for cursor := (access.ArcCursor{}); cursor.Vertex == 0; {
				arcs := t.admit(step.hop.edges.Read(t.vertices.Items()[place:][:1], step.direction(t.way), &cursor, t.arcRoom()), step)
				costs, kinds := t.weigh(arcs, step, t.way)
				t.costKinds |= kinds
				for i, arc := range arcs {
					t.relax(arc.To, node{from.distance + costs[i], move{number, arc.Edge}, state, place})
				}
			}
		}
	}
	t.run.Spend(1)
}

func (t *tree) relax(vertex datum.Ref, n node) {
	place := t.find(vertex, n.state)
	if place < 0 {
		t.add(vertex, n)
		return
	}
	if known := &t.nodes.Items()[place]; n.distance < known.distance {
		*known = n
		t.queue.push(t.mem, queued{n.distance, place})
		if t.meeting != nil {
			t.meeting.consider(t, place)
		}
	}
}

// rootOf returns the vertex at which the walk to a node began.
func (t *tree) rootOf(place int32) datum.Ref {
	for nodes := t.nodes.Items(); nodes[place].parent >= 0; {
		place = nodes[place].parent
	}
	return t.vertices.Items()[place]
}
