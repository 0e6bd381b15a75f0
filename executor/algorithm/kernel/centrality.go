package kernel

import (
	"math"
	"math/bits"
)

// Closeness gives each vertex of a simple graph the inverse of the mean distance to it, from those that can reach it.
// Wasserman and Faust's form multiplies that by their share of the other vertices.
func (w *Work) Closeness(g Graph, wassermanFaust bool) []float64 {
	n := g.Vertices()
	s, sources, scores, farness := w.newSearches(g), w.byHub(g, w.Identity(n)), w.Floats(n), w.Words(n)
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

// brandes is the state of Betweenness.
type brandes struct {
	*Work
	g      Graph
	scores []float64
	// A search from a vertex stands for shares of the sources, of which leaves are not the vertex itself.
	shares, leaves []float64
}

// Betweenness is Brandes's algorithm, over the paths from some sources in a simple graph. Weights must be
// above zero. It reports false if there were more paths than a float can count.
func (w *Work) Betweenness(g Graph, sources []int32) (scores []float64, ok bool) {
	n := g.Vertices()
	b := brandes{w, g, w.Floats(n), w.Floats(n), w.Floats(n)}
	sources = b.foldLeaves(sources)
	if g.Weights != nil {
		b.searchByWeight(sources)
	} else {
		s := w.newSearches(g)
		s.paths = w.Floats(n*s.lanes + mostLanes)
		for sources = w.byHub(g, sources); len(sources) > 0; sources = sources[min(len(sources), s.lanes):] {
			s.run(sources[:min(len(sources), s.lanes)])
			b.addDependencies(s)
		}
	}
	return b.scores, Sum(b.scores) <= math.MaxFloat64
}

// foldLeaves returns the vertices to search from. A source that is joined to one other vertex alone has
// the same paths as that, with one more step, so one search serves both.
func (b *brandes) foldLeaves(sources []int32) []int32 {
	n := int32(len(b.scores))
	leadsIn, leadsBack := b.Ints(int(n)), b.Ints(int(n))
	for v := range n {
		for _, to := range b.g.Neighbours(v) {
			leadsIn[to]++
			if b.g.Degree(to) == 1 && b.g.Neighbours(to)[0] == v {
				leadsBack[to]++
			}
		}
		b.Tick(1 + b.g.Degree(v))
	}
	searched := b.Ints(len(sources))[:0]
	for _, v := range sources {
		if b.g.Degree(v) == 1 && leadsIn[v] == leadsBack[v] && b.g.Degree(b.g.Neighbours(v)[0]) > 1 {
			stem := b.g.Neighbours(v)[0]
			b.leaves[stem]++
			b.scores[stem] -= float64(leadsBack[v]) // the leaf is no end of its own paths
			v = stem
		}
		if b.shares[v] == 0 {
			searched = append(searched, v)
		}
		b.shares[v]++
	}
	return searched
}

// addDependencies goes back from the deepest visits. It replaces each count of paths by
// (shares + dependency) / paths, which is what a vertex before it needs.
func (b *brandes) addDependencies(s *searches) {
	var (
		deeper       []int32
		shares, sums row
	)
	for lane, source := range s.visited[:s.depths[1]] {
		shares[lane] = b.shares[source]
	}
	for depth := len(s.depths) - 2; depth >= 0; depth-- {
		from, to := s.depths[depth], s.depths[depth+1]
		for at := from; at < to; at++ {
			v := s.visited[at]
			b.credit(v, s.dependency(v, s.visitors[at], &shares, &sums), depth == 0)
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

// credit adds to a score. A source lies only on the paths of its leaves.
func (b *brandes) credit(v int32, dependency float64, isSource bool) {
	if isSource {
		dependency = dependency * b.leaves[v] / b.shares[v]
	}
	b.scores[v] += dependency
}

// dependency needs sums to be all zero, and leaves it so.
func (s *searches) dependency(v int32, visitors uint64, shares, sums *row) (total float64) {
	steps := s.stepsFrom(v, visitors, s.arriving, 0)
	paths, lanes := s.paths, s.lanes
	_, _ = shares[0], sums[0] // checks the pointers once
	for _, step := range steps {
		theirs, whole := rowOf(paths, step.to, lanes), fours(step.lanes)
		sums.add(theirs, step.lanes-15*whole)
		for ; whole != 0; whole &= whole - 1 {
			sums.addFour(theirs, bits.TrailingZeros64(whole)&(mostLanes-4))
		}
	}
	for own := rowOf(paths, v, lanes); visitors != 0; visitors &= visitors - 1 {
		lane := bits.TrailingZeros64(visitors) & (mostLanes - 1)
		total += float64(own[lane] * sums[lane])
		own[lane], sums[lane] = shares[lane]/own[lane]+sums[lane], 0
	}
	return total
}

func (b *brandes) searchByWeight(sources []int32) {
	g, s, paths := b.g, b.NewSearch(b.g), b.Floats(len(b.scores))
	for _, source := range sources {
		s.Start(source)
		paths[source] = 1
		s.settleAll()
		for _, branch := range s.Settled {
			v := branch.To
			for arc, end := g.Offsets[v], g.Offsets[v+1]; arc < end; arc++ {
				if s.isShortest(v, arc) {
					paths[g.Targets[arc]] += paths[v]
				}
			}
			b.Tick(1 + g.Degree(v))
		}
		for at := len(s.Settled) - 1; at >= 0; at-- {
			v, sum := s.Settled[at].To, 0.0
			for arc, end := g.Offsets[v], g.Offsets[v+1]; arc < end; arc++ {
				if s.isShortest(v, arc) {
					sum += paths[g.Targets[arc]]
				}
			}
			b.credit(v, float64(paths[v]*sum), v == source)
			paths[v] = b.shares[source]/paths[v] + sum
			b.Tick(1 + g.Degree(v))
		}
		for _, branch := range s.Settled {
			paths[branch.To] = 0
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
