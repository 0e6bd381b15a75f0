package kernel

import "math"

// Graph is compressed sparse rows: the arcs that leave v are those from Offsets[v] up to Offsets[v+1].
// An undirected graph has an arc each way for each edge, and so two for a loop.
type Graph struct {
	Offsets, Targets []int32
	// Weights is nil if each arc weighs one.
	Weights []float64
}

// None stands for no vertex, or no arc.
const None = -1

// Vertices returns how many there are.
func (g *Graph) Vertices() int { return len(g.Offsets) - 1 }

// Degree counts the arcs that leave a vertex.
func (g *Graph) Degree(v int32) int { return int(g.Offsets[v+1] - g.Offsets[v]) }

// Neighbours views the targets of the arcs that leave a vertex.
func (g *Graph) Neighbours(v int32) []int32 { return g.Targets[g.Offsets[v]:g.Offsets[v+1]] }

// Weight returns that of an arc.
func (g *Graph) Weight(arc int32) float64 {
	if g.Weights == nil {
		return 1
	}
	return g.Weights[arc]
}

// Cost sums the weights of a path, in order.
func (g *Graph) Cost(hops []Hop) (cost float64) {
	for _, hop := range hops {
		cost += g.Weight(hop.Arc)
	}
	return cost
}

// Part is some arcs of a graph that is to be put together, and the ways in which they are to lead.
type Part struct {
	Graph
	Forward, Backward bool
}

// Combine makes one graph of n vertices from some parts. Unless numbers is nil, it gives each of
// their vertices a new number, or None to leave it out. If any part has weights, all must.
func (w *Work) Combine(n int, parts []Part, numbers []int32) Graph {
	// The first pass counts two places on. The second then moves each list's start to its end, which is one place on.
	next := w.Ints(n + 2)
	g := Graph{Offsets: next[:n+1]}
	for i := range parts {
		w.lay(&parts[i], numbers, next[2:], &g)
	}
	runningSum(next)
	g.Targets = w.Ints(int(next[n+1]))
	if len(parts) > 0 && parts[0].Weights != nil {
		g.Weights = w.Floats(len(g.Targets))
	}
	for i := 0; i < len(parts) && len(g.Targets) > 0; i++ {
		w.lay(&parts[i], numbers, next[1:], &g)
	}
	return g
}

// lay puts a part's arcs in their places or, while the graph has no room, only counts them.
func (w *Work) lay(part *Part, numbers, next []int32, g *Graph) {
	targets, weights := g.Targets, g.Weights
	put := func(from, to, arc int32) {
		at := next[from]
		next[from]++
		if len(targets) > 0 {
			targets[at] = to
			if len(weights) > 0 {
				weights[at] = part.Weights[arc]
			}
		}
	}
	forward, backward := part.Forward, part.Backward
	for v := range int32(part.Vertices()) {
		for arc, end := part.Offsets[v], part.Offsets[v+1]; arc < end; arc++ {
			from, to := v, part.Targets[arc]
			if numbers != nil {
				from, to = numbers[from], numbers[to]
			}
			if forward && from|to >= 0 {
				put(from, to, arc)
			}
			if backward && from|to >= 0 {
				put(to, from, arc)
			}
		}
		w.Tick(1 + part.Degree(v))
	}
}

// Transpose turns each arc round.
func (w *Work) Transpose(g Graph) Graph {
	return w.Combine(g.Vertices(), []Part{{Graph: g, Backward: true}}, nil)
}

// Merging says what Simplify does.
type Merging uint8

// The ways to simplify.
const (
	// Lightest keeps the least weight of parallel arcs, and drops loops.
	Lightest Merging = iota
	// Summed adds their weights, and keeps loops.
	Summed
)

// Simplify makes a copy with no parallel arcs.
func (w *Work) Simplify(g Graph, merging Merging) Graph {
	n := g.Vertices()
	simple := Graph{Offsets: w.Ints(n + 1), Targets: w.Ints(len(g.Targets))}
	if g.Weights != nil {
		simple.Weights = w.Floats(len(g.Targets))
	}
	mark := w.Mem.Mark()
	after := w.Ints(n) // the last arc to each target, plus one
	var kept int32
	for v := range int32(n) {
		first := kept
		for arc, end := g.Offsets[v], g.Offsets[v+1]; arc < end; arc++ {
			switch to := g.Targets[arc]; {
			case to == v && merging == Lightest:
			case after[to] <= first:
				simple.Targets[kept] = to
				if g.Weights != nil {
					simple.Weights[kept] = g.Weights[arc]
				}
				kept++
				after[to] = kept
			case g.Weights == nil:
			case merging == Summed:
				simple.Weights[after[to]-1] += g.Weights[arc]
			case g.Weights[arc] < simple.Weights[after[to]-1]:
				simple.Weights[after[to]-1] = g.Weights[arc]
			}
		}
		simple.Offsets[v+1] = kept
		w.Tick(1 + g.Degree(v))
	}
	w.Mem.Rewind(mark)
	simple.Targets = simple.Targets[:kept]
	return simple
}

// Degrees sums the weights of the arcs that leave each vertex.
func (w *Work) Degrees(g Graph) []float64 {
	degrees := w.Floats(g.Vertices())
	for v := range int32(len(degrees)) {
		sum := float64(g.Degree(v))
		if g.Weights != nil {
			sum = Sum(g.Weights[g.Offsets[v]:g.Offsets[v+1]])
		}
		degrees[v] = sum
		w.Tick(1 + g.Degree(v))
	}
	return degrees
}

// Group sorts items by a number below n. It returns the graph that leads from each number to its items.
func (w *Work) Group(n int, numbers []int32) Graph {
	next := w.Ints(n + 2)
	for _, number := range numbers {
		next[number+2]++
	}
	runningSum(next)
	items := w.Ints(len(numbers))
	for item, number := range numbers {
		items[next[number+1]] = int32(item)
		next[number+1]++
	}
	return Graph{Offsets: next[:n+1], Targets: items}
}

// Sum adds numbers in order.
func Sum(numbers []float64) (sum float64) {
	for _, number := range numbers {
		sum += number
	}
	return sum
}

// Dot is the dot product of two vectors of one length.
func Dot(a, b []float64) (sum float64) {
	b = b[:len(a)]
	for i, x := range a {
		sum += float64(x * b[i])
	}
	return sum
}

// Normalize scales a vector to a length of one, unless it has none.
func Normalize(vector []float64) {
	if length := math.Sqrt(Dot(vector, vector)); length > 0 {
		for i := range vector {
			vector[i] /= length
		}
	}
}
