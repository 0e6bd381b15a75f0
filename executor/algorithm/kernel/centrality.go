package kernel

import (
	"math"
	"math/bits"
)

// Lanes is how many breadth-first searches run together on n vertices. Each takes its own memory, so a large graph has fewer.
func Lanes(n int) int { return max(1, min(64, n, 1<<20/max(n, 1))) }

// searches is breadth-first searches from several sources, with a bit of a word for each. In a
// small world they reach a vertex at few depths, so its arcs are read a few times and not once for each.
type searches struct {
	*Work
	g     Graph
	lanes int
	// A visit is a vertex, with the searches that reach it at one depth. Depth d has those from depths[d] up to depths[d+1].
	visited, depths []int32
	visitors        []uint64
	// seen and arriving are by vertex. arriving is all zero between uses.
	seen, arriving []uint64
	// paths has, for each vertex and lane, the number of shortest paths to it. It is nil if they are not counted.
	paths []float64
}

func (w *Work) newSearches(g Graph) *searches {
	n := g.Vertices()
	lanes := Lanes(n)
	return &searches{
		Work: w, g: g, lanes: lanes, visited: w.Ints(n * lanes), visitors: w.Words(n * lanes), depths: w.Ints(n + 2),
		seen: w.Words(n), arriving: w.Words(n),
	}
}

// run searches from at most one source for each lane.
func (s *searches) run(sources []int32) {
	for _, v := range s.visited[:s.depths[len(s.depths)-1]] {
		if s.paths != nil && s.seen[v] != 0 {
			clear(s.paths[int(v)*s.lanes:][:s.lanes])
		}
		s.seen[v] = 0
	}
	s.depths = s.depths[:1]
	for lane, v := range sources {
		s.visited[lane], s.arriving[v] = v, 1<<lane
		if s.paths != nil {
			s.paths[int(v)*s.lanes+lane] = 1
		}
	}
	for from, to := 0, len(sources); from < to; {
		s.depths = append(s.depths, int32(to))
		for at, v := range s.visited[from:to] {
			s.visitors[from+at] = s.arriving[v]
			s.seen[v] |= s.arriving[v]
			s.arriving[v] = 0
		}
		end := to
		for at := from; at < to; at++ {
			end = s.expand(s.visited[at], s.visitors[at], end)
			s.Tick(4 + 2*s.g.Degree(s.visited[at]))
		}
		from, to = to, end
	}
}

// expand adds the visits that follow from one, and returns where they now end.
func (s *searches) expand(v int32, visitors uint64, end int) int {
	seen, arriving, paths, lanes := s.seen, s.arriving, s.paths, s.lanes
	own := int(v) * lanes
	for _, to := range s.g.Neighbours(v) {
		fresh := visitors &^ seen[to]
		if fresh == 0 {
			continue
		}
		if arriving[to] == 0 {
			s.visited[end] = to
			end++
		}
		arriving[to] |= fresh
		if len(paths) == 0 {
			continue
		}
		for theirs := int(to) * lanes; fresh != 0; fresh &= fresh - 1 {
			lane := bits.TrailingZeros64(fresh)
			paths[theirs+lane] += paths[own+lane]
		}
	}
	return end
}

// Closeness gives each vertex the inverse of the mean distance to it, from those that can reach it.
// Wasserman and Faust's form multiplies that by their share of the other vertices.
func (w *Work) Closeness(g Graph, wassermanFaust bool) []float64 {
	n := g.Vertices()
	s, sources, scores, farness := w.newSearches(g), w.Identity(n), w.Floats(n), w.Words(n)
	for from := 0; from < n; from += s.lanes {
		s.run(sources[from:min(n, from+s.lanes)])
		for depth := 1; depth < len(s.depths)-1; depth++ {
			for at := s.depths[depth]; at < s.depths[depth+1]; at++ {
				count := bits.OnesCount64(s.visitors[at])
				scores[s.visited[at]] += float64(count)
				farness[s.visited[at]] += uint64(count * depth)
			}
		}
	}
	for v, reaching := range scores {
		scores[v] = reaching / float64(max(farness[v], 1))
		if wassermanFaust && reaching > 0 {
			scores[v] *= reaching / float64(n-1)
		}
	}
	return scores
}

// Betweenness is Brandes's algorithm, over the paths from some sources. Weights must be above zero.
// It reports false if there were more paths than a float can count.
func (w *Work) Betweenness(g Graph, sources []int32) (scores []float64, ok bool) {
	scores = w.Floats(g.Vertices())
	if g.Weights != nil {
		w.weightedBetweenness(g, sources, scores)
	} else {
		s := w.newSearches(g)
		s.paths = w.Floats(len(scores) * s.lanes)
		for from := 0; from < len(sources); from += s.lanes {
			s.run(sources[from:min(len(sources), from+s.lanes)])
			s.addDependencies(scores)
		}
	}
	return scores, Sum(scores) <= math.MaxFloat64
}

// addDependencies goes back from the deepest visits. It replaces each count of paths by
// (1 + dependency) / paths, which is what a vertex before it needs.
func (s *searches) addDependencies(scores []float64) {
	var deeper []int32
	for depth := len(s.depths) - 2; depth >= 0; depth-- {
		from, to := s.depths[depth], s.depths[depth+1]
		for at := from; at < to && depth > 0; at++ {
			v := s.visited[at]
			scores[v] += s.dependency(v, s.visitors[at])
			s.Tick(4 + 2*s.g.Degree(v))
		}
		for _, v := range deeper {
			s.arriving[v] = 0
		}
		deeper = s.visited[from:to]
		for at := from; at < to && depth > 0; at++ {
			s.arriving[s.visited[at]] = s.visitors[at]
		}
	}
}

func (s *searches) dependency(v int32, visitors uint64) (total float64) {
	var sums [64]float64
	deeper, paths, lanes := s.arriving, s.paths, s.lanes
	for _, to := range s.g.Neighbours(v) {
		for onward, theirs := visitors&deeper[to], int(to)*lanes; onward != 0; onward &= onward - 1 {
			lane := bits.TrailingZeros64(onward)
			sums[lane&63] += paths[theirs+lane]
		}
	}
	for own := paths[int(v)*lanes:]; visitors != 0; visitors &= visitors - 1 {
		lane := bits.TrailingZeros64(visitors) & 63
		total += float64(own[lane] * sums[lane])
		own[lane] = 1/own[lane] + sums[lane]
	}
	return total
}

func (w *Work) weightedBetweenness(g Graph, sources []int32, scores []float64) {
	s, paths := w.NewSearch(g), w.Floats(len(scores))
	for _, source := range sources {
		s.Start(source)
		paths[source] = 1
		s.settleAll()
		for _, v := range s.Settled {
			for arc, end := g.Offsets[v], g.Offsets[v+1]; arc < end; arc++ {
				if s.isShortest(v, arc) {
					paths[g.Targets[arc]] += paths[v]
				}
			}
			w.Tick(1 + g.Degree(v))
		}
		for at := len(s.Settled) - 1; at > 0; at-- {
			v, sum := s.Settled[at], 0.0
			for arc, end := g.Offsets[v], g.Offsets[v+1]; arc < end; arc++ {
				if s.isShortest(v, arc) {
					sum += paths[g.Targets[arc]]
				}
			}
			scores[v] += float64(paths[v] * sum)
			paths[v] = 1/paths[v] + sum
			w.Tick(1 + g.Degree(v))
		}
		for _, v := range s.Settled {
			paths[v] = 0
		}
	}
}

// Sample draws some vertices, each with a chance in proportion to its degree.
func (w *Work) Sample(g Graph, size int, random Random) []int32 {
	if size >= g.Vertices() {
		return w.Identity(g.Vertices())
	}
	keys := w.Words(g.Vertices())
	for v := range keys {
		keys[v] = FloatKey(random.exponential() / float64(g.Degree(int32(v))))
		w.Tick(8)
	}
	return w.Order(keys)[:size]
}
