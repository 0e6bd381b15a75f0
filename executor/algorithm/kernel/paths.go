package kernel

import (
	"math"

	"github.com/ebbgraph/ebb/ctx"
)

// Tree is how a search reached each vertex: by the arc Via, from Parent. Both are None at its source.
type Tree struct{ Parent, Via []int32 }

// Search is Dijkstra's algorithm, or Prim's. It can be started again at the cost of what it has reached.
type Search struct {
	*Work
	Tree
	g Graph
	// Cost is the distance of a vertex, or for Prim the weight of its arc. It is infinite until that is reached.
	Cost    []float64
	Settled []int32
	// Spanning makes it Prim's.
	Spanning bool

	queue  heap
	closed []bool // by vertex
	barred []bool // by arc, or nil
}

// NewSearch makes one, which is yet to be started.
func (w *Work) NewSearch(g Graph) *Search {
	n := g.Vertices()
	s := &Search{Work: w, g: g, Tree: Tree{w.Ints(n), w.Ints(n)}, Cost: w.Floats(n), Settled: w.Ints(n)[:0], closed: w.Flags(n)}
	s.queue.reserve(w, n)
	for v := range s.Cost {
		s.Cost[v] = math.Inf(1)
	}
	return s
}

// Start forgets the last search, and begins another.
func (s *Search) Start(source int32) {
	for _, v := range s.Settled {
		s.Cost[v], s.closed[v] = math.Inf(1), false
	}
	for _, entry := range s.queue.entries {
		s.Cost[entry.item], s.queue.after[entry.item] = math.Inf(1), 0
	}
	s.Settled, s.queue.entries = s.Settled[:0], s.queue.entries[:0]
	s.Cost[source], s.Parent[source], s.Via[source] = 0, None, None
	s.queue.put(source, 0)
}

// Next settles the nearest vertex that is left, and returns it or None.
func (s *Search) Next() int32 {
	if len(s.queue.entries) == 0 {
		return None
	}
	v := s.queue.pop()
	s.Settled, s.closed[v] = s.Settled[:len(s.Settled)+1], true
	s.Settled[len(s.Settled)-1] = v
	base := s.Cost[v]
	if s.Spanning {
		base = 0
	}
	for arc, end := s.g.Offsets[v], s.g.Offsets[v+1]; arc < end; arc++ {
		to, cost := s.g.Targets[arc], base+s.g.Weight(arc)
		if cost < s.Cost[to] && !s.closed[to] && (s.barred == nil || !s.barred[arc]) {
			s.Cost[to], s.Parent[to], s.Via[to] = cost, v, arc
			s.queue.put(to, cost)
		}
	}
	s.Tick(32 + 2*s.g.Degree(v))
	return v
}

func (s *Search) settleAll() {
	for len(s.queue.entries) > 0 {
		s.Next()
	}
}

// isShortest reports whether an arc from v is on a shortest path, once all are settled.
func (s *Search) isShortest(v, arc int32) bool {
	cost := s.Cost[s.g.Targets[arc]]
	return cost == s.Cost[v]+s.g.Weights[arc] && cost > s.Cost[v]
}

// Route returns, in mem, the arcs of some prefix and then those from the source to a vertex.
func (t *Tree) Route(mem *ctx.Context, prefix []int32, v int32) []int32 {
	length := len(prefix)
	for on := v; t.Via[on] != None; on = t.Parent[on] {
		length++
	}
	arcs := ctx.Make[int32](mem, length)
	copy(arcs, prefix)
	for ; t.Via[v] != None; v = t.Parent[v] {
		length--
		arcs[length] = t.Via[v]
	}
	return arcs
}

// detour is a path that leaves an earlier one, its parent, at some position.
type detour struct {
	arcs                    ctx.Ptr
	length, parent, leaveAt int32
}

func (d *detour) route() []int32 { return ctx.Slice[int32](d.arcs, int(d.length)) }

// Yen gives the arcs of each path with no repeated vertex, cheapest first, until take returns false.
// A path's detours start no earlier than it left its own parent, as Lawler showed, so none is found twice.
func (w *Work) Yen(g Graph, source, target int32, take func(arcs []int32) bool) {
	var (
		found ctx.Vec[detour]
		queue heap
	)
	s := w.NewSearch(g)
	s.barred = w.Flags(len(g.Targets))
	search := func(prefix []int32, from, parent int32) {
		s.Start(from)
		for v := s.Next(); v != target; v = s.Next() {
			if v == None {
				return
			}
		}
		arcs := s.Route(w.Mem, prefix, target)
		found.Append(w.Mem, detour{ctx.AddressOf(arcs), int32(len(arcs)), parent, int32(len(prefix))})
		queue.reserve(w, found.Len())
		queue.put(int32(found.Len()-1), g.Cost(arcs))
		w.Tick(len(arcs))
	}
	// bar closes, or opens again, the arcs that a path and those it descends from take at a position.
	bar := func(path, at int32, barred bool) {
		for goesOn := true; goesOn && path != None; {
			d := &found.Items()[path]
			s.barred[d.route()[at]] = barred
			path, goesOn = d.parent, d.leaveAt == at
			w.Tick(1)
		}
	}
	search(nil, source, None)
	for len(queue.entries) > 0 {
		path := queue.pop()
		d := found.Items()[path]
		if !take(d.route()) {
			return
		}
		v := source
		for at, arc := range d.route() {
			if int32(at) >= d.leaveAt {
				bar(path, int32(at), true)
				search(d.route()[:at], v, path)
				bar(path, int32(at), false)
			}
			s.Start(target) // which would otherwise reopen v
			s.closed[v], v = true, g.Targets[arc]
		}
		s.closed[source] = false
		for _, arc := range d.route() {
			s.closed[g.Targets[arc]] = false
		}
	}
}

// BreadthFirst lists the vertices in the order of their visits, up to a depth or to the first target.
func (w *Work) BreadthFirst(g Graph, source int32, isTarget []bool, maxDepth int) ([]int32, Tree) {
	n := g.Vertices()
	order, tree, seen := w.Ints(n), Tree{w.Ints(n), w.Ints(n)}, w.Flags(n)
	order[0], seen[source], tree.Via[source] = source, true, None
	for at, end, depth, depthEnd := 0, 1, 0, 1; ; at++ {
		if at == end {
			return order[:end], tree
		}
		if at == depthEnd {
			depth, depthEnd = depth+1, end
		}
		v := order[at]
		if isTarget[v] {
			return order[:at+1], tree
		}
		for arc := g.Offsets[v]; arc < g.Offsets[v+1] && depth != maxDepth; arc++ {
			if to := g.Targets[arc]; !seen[to] {
				order[end], seen[to], tree.Parent[to], tree.Via[to] = to, true, v, arc
				end++
			}
		}
		w.Tick(1 + g.Degree(v))
	}
}

// TopologicalOrder lists the vertices that no cycle leads to, and gives each its longest distance from a source.
func (w *Work) TopologicalOrder(g Graph) (order []int32, distances []float64) {
	n := g.Vertices()
	waiting, end := w.Ints(n), 0
	order, distances = w.Ints(n), w.Floats(n)
	for _, to := range g.Targets {
		waiting[to]++
	}
	for v, count := range waiting {
		if count == 0 {
			order[end] = int32(v)
			end++
		}
	}
	for at := 0; at < end; at++ {
		v := order[at]
		for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
			to := g.Targets[arc]
			distances[to] = max(distances[to], distances[v]+g.Weight(arc))
			waiting[to]--
			if waiting[to] == 0 {
				order[end] = to
				end++
			}
		}
		w.Tick(1 + 2*g.Degree(v))
	}
	return order[:end], distances
}
