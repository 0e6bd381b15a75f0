package kernel

import (
	"math"
	"math/bits"

	"github.com/ebbgraph/ebb/ctx"
)

const mostLanes = 64

// Lanes is how many breadth-first searches run together on n vertices. Each takes its own memory, so a large graph has fewer.
func Lanes(n int) int { return max(1, min(mostLanes, n, 1<<21/max(n, 1))) }

// searches is breadth-first searches of a simple graph from several sources, with a bit of a word for each. In a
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
	steps          []step
	// paths has, for each vertex and lane, the number of shortest paths to it. It is nil if they are not counted.
	paths []float64
}

func (w *Work) newSearches(g Graph) *searches {
	n := g.Vertices()
	lanes := Lanes(n)
	return &searches{
		Work: w, g: g, lanes: lanes, visited: w.Ints(n * lanes), visitors: w.Words(n * lanes), depths: w.Ints(n + 2),
		seen: w.Words(n), arriving: w.Words(n), steps: ctx.Make[step](w.Mem, n),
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

// row is a vertex's lanes. A view of it may run on into the next vertex's, which spares a check for each lane.
type row [mostLanes]float64

func rowOf(paths []float64, v int32, lanes int) *row {
	return ctx.At[row](ctx.AddressOf(paths) + 8*ctx.Ptr(int(v)*lanes))
}

// Most of the work is adding some lanes of one row to another. These three are small enough to inline.

// fours has the lowest bit of each aligned four that are all set.
func fours(lanes uint64) uint64 {
	lanes &= lanes >> 1
	return lanes & (lanes >> 2) & 0x1111111111111111
}

func (r *row) addFour(terms *row, first int) {
	r[first] += terms[first]
	r[first+1] += terms[first+1]
	r[first+2] += terms[first+2]
	r[first+3] += terms[first+3]
}

func (r *row) add(terms *row, lanes uint64) {
	for ; lanes != 0; lanes &= lanes - 1 {
		lane := bits.TrailingZeros64(lanes) & (mostLanes - 1)
		r[lane] += terms[lane]
	}
}

// step is an arc's target, with the searches that take that arc.
type step struct {
	to    int32
	lanes uint64
}

// stepsFrom lists the arcs that some of a vertex's visitors take: those whose bit in the target's mask differs from
// that in flip. Most arcs are taken by none, and a branch on that would be mispredicted.
func (s *searches) stepsFrom(v int32, visitors uint64, masks []uint64, flip uint64) []step {
	steps, count := s.steps, uint64(0)
	for _, to := range s.g.Neighbours(v) {
		lanes := visitors & (masks[to] ^ flip)
		steps[count] = step{to, lanes}
		count += (lanes | -lanes) >> 63
	}
	return steps[:count]
}

// expand adds the visits that follow from one, and returns where they now end.
func (s *searches) expand(v int32, visitors uint64, end int) int {
	steps := s.stepsFrom(v, visitors, s.seen, math.MaxUint64)
	arriving, paths, lanes := s.arriving, s.paths, s.lanes
	own := rowOf(paths, v, lanes)
	for _, step := range steps {
		to, fresh := step.to, step.lanes
		if arriving[to] == 0 {
			s.visited[end] = to
			end++
		}
		arriving[to] |= fresh
		if len(paths) == 0 {
			continue
		}
		theirs, whole := rowOf(paths, to, lanes), fours(fresh)
		theirs.add(own, fresh-15*whole)
		for ; whole != 0; whole &= whole - 1 {
			theirs.addFour(own, bits.TrailingZeros64(whole)&(mostLanes-4))
		}
	}
	return end
}

// byHub orders sources by the neighbour that has most arcs. Those that share one reach most vertices at the same depths.
func (w *Work) byHub(g Graph, sources []int32) []int32 {
	hubs := w.Ints(len(sources))
	for at, hub := range sources {
		for _, to := range g.Neighbours(hub) {
			if g.Degree(to) > g.Degree(hub) {
				hub = to
			}
		}
		hubs[at] = hub
		w.Tick(1 + g.Degree(sources[at]))
	}
	ordered := w.Group(g.Vertices(), hubs).Targets
	for at, position := range ordered {
		ordered[at] = sources[position]
	}
	return ordered
}
