package kernel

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

// StrongComponents gives each vertex one of its component. It is Tarjan's algorithm, with a stack of its own.
func (w *Work) StrongComponents(g Graph) []int32 {
	n := g.Vertices()
	component, index, low, nextArc := w.Ints(n), w.Ints(n), w.Ints(n), w.Ints(n)
	open, calls, isOpen := w.Ints(n)[:0], w.Ints(n)[:0], w.Flags(n)
	var visits int32
	for root := range int32(n) {
		if index[root] == 0 {
			calls = append(calls, root)
		}
		for len(calls) > 0 {
			w.Tick(4)
			v := calls[len(calls)-1]
			if index[v] == 0 {
				visits++
				index[v], low[v], nextArc[v], isOpen[v] = visits, visits, g.Offsets[v], true
				open = append(open, v)
			}
			if arc := nextArc[v]; arc < g.Offsets[v+1] {
				to := g.Targets[arc]
				if index[to] == 0 { // the arc comes up again when that call has returned
					calls = append(calls, to)
					continue
				}
				if isOpen[to] {
					low[v] = min(low[v], low[to])
				}
				nextArc[v]++
				continue
			}
			calls = calls[:len(calls)-1]
			for low[v] == index[v] && isOpen[v] {
				member := open[len(open)-1]
				open, component[member], isOpen[member] = open[:len(open)-1], v, false
			}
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
