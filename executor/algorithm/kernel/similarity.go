package kernel

import "math"

// Metric compares the neighbourhoods of two vertices.
type Metric uint8

// The metrics.
const (
	Jaccard Metric = iota
	Overlap
	Cosine
)

// Comparison is the settings of SimilarVertices.
type Comparison struct {
	Metric                  Metric
	Cutoff                  float64
	LeastDegree, MostDegree int
	// Keep is how many matches each vertex has at most.
	Keep int
	// Sign is 1, or -1 to keep the least alike. Scores are multiplied by it.
	Sign float64
}

// SimilarVertices compares vertices by those that they lead to, and says how many it compared.
// It meets only the pairs that have a neighbour in common, unless the cutoff is zero.
func (w *Work) SimilarVertices(g Graph, c Comparison) (lists Shortlists, compared int) {
	g = w.Simplify(g, Summed)
	n := g.Vertices()
	numbers, sizes := w.Ints(n)[:0], w.Degrees(g)
	isCompared := w.Flags(n)
	for v := range int32(n) {
		if degree := g.Degree(v); degree >= c.LeastDegree && degree <= c.MostDegree {
			numbers, isCompared[v] = append(numbers, v), true
		}
		if c.Metric == Cosine && g.Weights != nil {
			weights := g.Weights[g.Offsets[v]:g.Offsets[v+1]]
			sizes[v] = Dot(weights, weights)
		}
	}
	back, common := w.Transpose(g), w.newTally(n)
	lists = w.newShortlists(n, max(0, min(c.Keep, len(numbers)-1)))
	for _, v := range numbers {
		for arc, end := g.Offsets[v], g.Offsets[v+1]; arc < end; arc++ {
			shared, weight := g.Targets[arc], g.Weight(arc)
			for other, end := back.Offsets[shared], back.Offsets[shared+1]; other < end; other++ {
				theirs := back.Weight(other)
				if c.Metric == Cosine {
					theirs = float64(theirs * weight)
				} else if weight < theirs {
					theirs = weight
				}
				common.add(back.Targets[other], theirs)
			}
			w.Tick(1 + 2*back.Degree(shared))
		}
		others := common.used
		if c.Cutoff == 0 {
			others = numbers
		}
		for _, other := range others {
			if other == v || !isCompared[other] {
				continue
			}
			if score := c.Metric.score(common.sums[other], sizes[v], sizes[other]); score >= c.Cutoff {
				lists.offer(v, Match{Score: c.Sign * score, Vertex: other})
			}
		}
		w.Tick(8 * len(others))
		common.reset()
	}
	return lists, len(numbers)
}

func (m Metric) score(common, a, b float64) float64 {
	switch {
	case common == 0:
		return 0
	case m == Jaccard:
		return common / (a + b - common)
	case m == Overlap:
		return common / min(a, b)
	default:
		return common / math.Sqrt(a*b)
	}
}
