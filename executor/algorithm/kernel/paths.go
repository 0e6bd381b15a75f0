package kernel

import (
	"math"

	"github.com/ebbgraph/ebb/ctx"
)

// Hop is a step of a path.
type Hop struct{ Arc, To int32 }

// Branch is a vertex of a search's tree, with the arc that reached it. Branches lie in the order in which they were
// reached, so that those which most paths share lie together. Parent is a position in that order. The source is its own.
type Branch struct {
	Hop
	Parent, Depth int32
}

// Search is Dijkstra's algorithm, or Prim's. It can be started again at the cost of what it has reached.
type Search struct {
	*Work
	g Graph
	// Cost is the distance of a vertex, or for Prim the weight of its arc. It is infinite until that is reached.
	Cost    []float64
	Settled []Branch
	// Spanning makes it Prim's.
	Spanning bool

	queue  heap
	offers []offer // by vertex
	closed []bool  // by vertex
	barred []bool  // by arc, or nil
	// These are never read. They keep the compiler from dropping prefetch.
	fetched       int32
	fetchedWeight float64
}

// offer is the best way to a vertex so far.
type offer struct{ arc, parent int32 }

// NewSearch makes a Search, which Start must begin.
func (w *Work) NewSearch(g Graph) *Search {
	n := g.Vertices()
	s := &Search{Work: w, g: g, Cost: w.Floats(n), Settled: ctx.Make[Branch](w.Mem, n)[:0], offers: ctx.Make[offer](w.Mem, n), closed: w.Flags(n)}
	s.queue.reserve(w, n)
	for v := range s.Cost {
		s.Cost[v] = math.Inf(1)
	}
	return s
}

// Start forgets the last search, and begins another.
func (s *Search) Start(source int32) {
	for _, branch := range s.Settled {
		s.Cost[branch.To], s.closed[branch.To] = math.Inf(1), false
	}
	for _, entry := range s.queue.entries {
		s.Cost[entry.item], s.queue.after[entry.item] = math.Inf(1), 0
	}
	s.Settled, s.queue.entries = s.Settled[:0], s.queue.entries[:0]
	s.Cost[source], s.offers[source] = 0, offer{None, 0}
	s.queue.put(source, 0)
}

// Next settles the nearest vertex that is left, and returns it or None.
func (s *Search) Next() int32 {
	if len(s.queue.entries) == 0 {
		return None
	}
	base, place := s.queue.entries[0].key, int32(len(s.Settled))
	v := s.queue.pop()
	s.prefetch()
	way := s.offers[v]
	s.Settled, s.closed[v] = s.Settled[:place+1], true
	s.Settled[place] = Branch{Hop{way.arc, v}, way.parent, -1}
	s.Settled[place].Depth = s.Settled[way.parent].Depth + 1
	if s.Spanning {
		base = 0
	}
	for arc, end := s.g.Offsets[v], s.g.Offsets[v+1]; arc < end; arc++ {
		to, cost := s.g.Targets[arc], base+s.g.Weight(arc)
		if cost < s.Cost[to] && !s.closed[to] && (s.barred == nil || !s.barred[arc]) {
			s.Cost[to], s.offers[to] = cost, offer{arc, place}
			s.queue.put(to, cost)
		}
	}
	s.Tick(32 + 2*s.g.Degree(v))
	return v
}

// prefetch reads ahead for the vertices that are likely to be next, so that the waits for memory overlap.
// The arcs of the first were located on an earlier call, when it was second or third.
func (s *Search) prefetch() {
	if entries := s.queue.entries; len(entries) > 2 {
		arc := min(s.g.Offsets[entries[0].item], int32(len(s.g.Targets)-1))
		s.fetched = s.g.Targets[arc] + s.offers[entries[0].item].arc + s.g.Offsets[entries[1].item] + s.g.Offsets[entries[2].item]
		s.fetchedWeight = s.g.Weight(arc)
	}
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

// Route returns, in mem, some prefix and then the hops from the source to the vertex that was settled last.
func (s *Search) Route(mem *ctx.Context, prefix []Hop) []Hop {
	tree := s.Settled
	branch := &tree[len(tree)-1]
	hops := ctx.Make[Hop](mem, len(prefix)+int(branch.Depth))
	for at := len(hops) - 1; at >= len(prefix); at-- {
		hops[at], branch = branch.Hop, &tree[branch.Parent]
	}
	copy(hops, prefix)
	return hops
}

// detour is a path that leaves an earlier one, its parent, at some position.
type detour struct {
	hops                    ctx.Ptr
	length, parent, leaveAt int32
}

func (d *detour) route() []Hop { return ctx.Slice[Hop](d.hops, int(d.length)) }

// Yen gives each path with no repeated vertex, cheapest first, until take returns false.
// A path's detours start no earlier than it left its own parent, as Lawler showed, so none is found twice.
func (w *Work) Yen(g Graph, source, target int32, take func(hops []Hop) bool) {
	var (
		found ctx.Vec[detour]
		queue heap
	)
	s := w.NewSearch(g)
	s.barred = w.Flags(len(g.Targets))
	search := func(prefix []Hop, from, parent int32) {
		s.Start(from)
		for v := s.Next(); v != target; v = s.Next() {
			if v == None {
				return
			}
		}
		hops := s.Route(w.Mem, prefix)
		found.Append(w.Mem, detour{ctx.AddressOf(hops), int32(len(hops)), parent, int32(len(prefix))})
		queue.reserve(w, found.Len())
		queue.put(int32(found.Len()-1), g.Cost(hops))
		w.Tick(len(hops))
	}
	// bar closes, or opens again, the arcs that a path and those it descends from take at a position.
	bar := func(path, at int32, barred bool) {
		for goesOn := true; goesOn && path != None; {
			d := &found.Items()[path]
			s.barred[d.route()[at].Arc] = barred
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
		for at, hop := range d.route() {
			if int32(at) >= d.leaveAt {
				bar(path, int32(at), true)
				search(d.route()[:at], v, path)
				bar(path, int32(at), false)
			}
			s.Start(target) // which would otherwise reopen v
			s.closed[v], v = true, hop.To
		}
		s.closed[source] = false
		for _, hop := range d.route() {
			s.closed[hop.To] = false
		}
	}
}

// BreadthFirst visits the vertices up to a depth, or to the first target.
func (w *Work) BreadthFirst(g Graph, source int32, isTarget []bool, maxDepth int) []Branch {
	tree, seen, end := ctx.Make[Branch](w.Mem, g.Vertices()), w.Flags(g.Vertices()), 1
	tree[0], seen[source] = Branch{Hop: Hop{None, source}}, true
	for at := 0; at < end; at++ {
		v, depth := tree[at].To, tree[at].Depth
		if isTarget[v] {
			return tree[:at+1]
		}
		for arc := g.Offsets[v]; arc < g.Offsets[v+1] && int(depth) != maxDepth; arc++ {
			if to := g.Targets[arc]; !seen[to] {
				tree[end], seen[to] = Branch{Hop{arc, to}, int32(at), depth + 1}, true
				end++
			}
		}
		w.Tick(1 + g.Degree(v))
	}
	return tree[:end]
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
