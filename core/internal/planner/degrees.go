package planner

import (
	"math"
	"slices"

	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/store"
)

// twin is another edge that meets an edge at one of its ends. A vertex with many of the
// one tends to have many of the other, so they make skew times the rows that average degrees would.
type twin struct {
	edge, vertex int
	skew         float64
}

// mostMeasured is the most edges that a pattern may have for their degrees to be looked up.
const mostMeasured = 32

// measureDegrees corrects a pattern's counts by how the edges of each type lie among the labels.
func (p *planner) measureDegrees(pat *pattern) {
	// Degrees would reveal what policies hide, and say little of a graph that the statement is about to make.
	if p.writes || p.Schema.Binds(p.Role) || len(pat.Edges) > mostMeasured ||
		slices.ContainsFunc(pat.Edges, func(edge plan.PatternEdge) bool { return edge.Path != nil }) {
		return
	}
	edges := pat.elements[len(pat.Vertices):]
	skews := make([][2]float64, len(edges))
	for i := range edges {
		e := &edges[i]
		for end, direction := range [...]plan.Direction{e.edge.Direction, e.edge.Direction.Reverse()} {
			vertex := &pat.elements[e.end(end)]
			sums := p.sumDegrees(vertex.Labels, e.Labels, direction)
			e.count, skews[i][end] = min(e.count, max(sums.Edges, 1)), max(1, sums.Vertices*sums.Squares/max(sums.Edges*sums.Edges, 1))
			e.crowding[end] = math.Sqrt(max(1, skews[i][end]-sums.Vertices/max(sums.Edges, 1))) // less what chance alone would give
			// It can only be one of the vertices that have such edges.
			if len(vertex.Labels) == 0 {
				vertex.count = min(vertex.count, max(sums.Vertices, 1))
			}
		}
	}
	for i := range edges {
		for j := range edges {
			for ends := 0; ends < 4 && i != j; ends++ {
				own, other := ends&1, ends>>1
				skew := min(edges[i].crowding[own], edges[j].crowding[other])
				if slices.Equal(edges[i].Labels, edges[j].Labels) {
					skew = min(skews[i][own], skews[j][other])
				}
				if vertex := edges[i].end(own); vertex == edges[j].end(other) && skew > 1 {
					edges[i].twins = append(edges[i].twins, twin{len(pat.Vertices) + j, vertex, skew})
				}
			}
		}
	}
}

// crowdingAt is how many times fewer vertices an edge's rows fall on, at one of its ends, than there are.
func (e *element) crowdingAt(vertex int) float64 {
	switch {
	case e.edge == nil:
		return 1
	case vertex == e.left:
		return max(1, e.crowding[0])
	case vertex == e.right:
		return max(1, e.crowding[1])
	default:
		return 1
	}
}

// sumDegrees gives the mean of the two sides for edges in either direction, since factor doubles those.
func (p *planner) sumDegrees(labels, types []string, direction plan.Direction) store.DegreeSums {
	switch direction {
	case plan.Outgoing:
		return p.Graph.SumDegrees(labels, types, store.Out)
	case plan.Incoming:
		return p.Graph.SumDegrees(labels, types, store.In)
	default:
		out, in := p.Graph.SumDegrees(labels, types, store.Out), p.Graph.SumDegrees(labels, types, store.In)
		return store.DegreeSums{Vertices: max(out.Vertices, in.Vertices), Edges: (out.Edges + in.Edges) / 2, Squares: (out.Squares + in.Squares) / 4}
	}
}

// end returns an edge's left vertex for 0, and its right for 1.
func (e *element) end(which int) int { return [...]int{e.left, e.right}[which] }

// skew is how many more rows an edge gives for the twins that have been found.
func (e *element) skew(found elementSet) float64 {
	left, right := 1.0, 1.0
	for _, t := range e.twins {
		switch {
		case !found.has(t.edge):
		case t.vertex == e.left:
			left = max(left, t.skew)
		default:
			right = max(right, t.skew)
		}
	}
	return left * right
}
