package kernel

import (
	"math"

	"github.com/ebbgraph/ebb/ctx"
)

// Sets is disjoint sets of vertices. Each names a lower member of its set, or itself if it is the lowest.
type Sets []int32

func (s Sets) find(v int32) int32 {
	for s[v] != v {
		s[v] = s[s[v]]
		v = s[v]
	}
	return v
}

// Join merges the sets of two vertices.
func (s Sets) Join(a, b int32) {
	a, b = s.find(a), s.find(b)
	if a < b {
		s[b] = a
	} else {
		s[a] = b
	}
}

// flatten makes each vertex name the lowest of its set.
func (s Sets) flatten() []int32 {
	for v, lower := range s {
		s[v] = s[lower]
	}
	return s
}

// WeakComponents joins the ends of the arcs that weigh more than a threshold, and gives each vertex the lowest of its set.
func (w *Work) WeakComponents(g Graph, sets Sets, threshold float64) []int32 {
	for v := range int32(len(sets)) {
		own := sets.find(v)
		for arc, end := g.Offsets[v], g.Offsets[v+1]; arc < end; arc++ {
			if g.Weight(arc) <= threshold {
				continue
			}
			if other := sets.find(g.Targets[arc]); other < own {
				sets[own], own = other, other
			} else {
				sets[other] = own
			}
		}
		w.Tick(1 + 2*g.Degree(v))
	}
	return sets.flatten()
}

// frame is a call of Tarjan's algorithm: its vertex, the arcs that are left, and the lowest index that it has reached.
type frame struct{ v, arc, end, low int32 }

// StrongComponents gives each vertex one of its component. It is Tarjan's algorithm, with a stack of its own.
func (w *Work) StrongComponents(g Graph) []int32 {
	const closed = math.MaxInt32
	n := g.Vertices()
	// A vertex's index is its place in open plus one, for as long as it is there.
	component, index, open, calls := w.Ints(n), w.Ints(n), w.Ints(n), ctx.Make[frame](w.Mem, n+1)
	var opened int32
	for root := range int32(n) {
		for next, depth := root, 0; depth > 0 || index[next] == 0; {
			if index[next] == 0 {
				open[opened] = next
				opened, depth = opened+1, depth+1
				index[next], calls[depth] = opened, frame{next, g.Offsets[next], g.Offsets[next+1], opened}
				w.Tick(4 + 2*g.Degree(next))
			}
			call := &calls[depth]
			if call.arc < call.end {
				next = g.Targets[call.arc]
				call.arc++
				if index[next] != 0 {
					call.low = min(call.low, index[next])
				}
				continue
			}
			for first := index[call.v]; call.low == first && opened >= first; opened-- {
				component[open[opened-1]], index[open[opened-1]] = call.v, closed
			}
			depth--
			calls[depth].low = min(calls[depth].low, call.low)
		}
	}
	return component
}

// Cores gives each vertex of a simple undirected graph its core number, by Batagelj and Zaversnik's peeling.
func (w *Work) Cores(g Graph) []int32 {
	n := g.Vertices()
	degrees, place := w.Ints(n), w.Ints(n)
	for v := range degrees {
		degrees[v] = int32(g.Degree(int32(v)))
	}
	byDegree := w.Group(n, degrees)
	order, starts := byDegree.Targets, byDegree.Offsets
	for at, v := range order {
		place[v] = int32(at)
	}
	for at := range order {
		v := order[at]
		for _, to := range g.Neighbours(v) {
			if degree := degrees[to]; degree > degrees[v] {
				first := order[starts[degree]]
				order[place[to]], order[place[first]] = first, to
				place[to], place[first] = place[first], place[to]
				starts[degree]++
				degrees[to]--
			}
		}
		w.Tick(1 + 2*g.Degree(v))
	}
	return degrees
}

// Triangles counts those at each vertex of a simple undirected graph. A vertex of more than maxDegree is left out, and gets -1.
func (w *Work) Triangles(g Graph, maxDegree int) []float64 {
	n := int32(g.Vertices())
	// Each edge is kept once, towards the higher degree, so that no list is long.
	up, counts, markedBy := Graph{Offsets: w.Ints(int(n) + 1), Targets: w.Ints(len(g.Targets) / 2)}, w.Floats(int(n)), w.Ints(int(n))
	var kept int32
	for v := range n {
		degree := g.Degree(v)
		for _, to := range g.Neighbours(v) {
			if other := g.Degree(to); other <= maxDegree && (other > degree || other == degree && to > v) {
				up.Targets[kept] = to
				kept++
			}
		}
		if degree > maxDegree {
			counts[v] = -1
		}
		up.Offsets[v+1] = kept
		w.Tick(1 + degree)
	}
	for a := range n {
		for _, c := range up.Neighbours(a) {
			markedBy[c] = a + 1
		}
		for _, b := range up.Neighbours(a) {
			closed := 0.0
			for _, c := range up.Neighbours(b) {
				if markedBy[c] == a+1 {
					counts[c]++
					closed++
				}
			}
			counts[a] += closed
			counts[b] += closed
			w.Tick(2 + up.Degree(b))
		}
	}
	return counts
}
