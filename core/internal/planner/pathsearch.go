package planner

import (
	"math"
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/plan"
)

// typesOf lists the types that an edge, or the edges of a path, may have. It is empty for any.
func typesOf(edge *plan.PatternEdge) []string {
	if edge.Path != nil {
		return edge.Path.Types()
	}
	return edge.Types
}

// isSelective reports whether an element is a path of which only some are kept for each pair of ends.
func (e *element) isSelective() bool {
	return e.isPath() && e.edge.Path.Selector.Keeps != plan.EveryPath
}

// rivals returns the edges and paths that edge uniqueness keeps apart from one.
func (p *pattern) rivals(e *element) (rivals []int) {
	for i := len(p.Vertices); i < len(p.elements); i++ {
		if other := &p.elements[i]; other != e && other.edge.Trail == e.edge.Trail && (p.typesOverlap || mayShareName(e.Labels, other.Labels)) {
			rivals = append(rivals, i)
		}
	}
	return rivals
}

// orderPath notes what must be found before a path is searched for: what its conditions read and,
// if it is selective, the edges that it must avoid. The selection then does not depend on the plan.
func (p *pattern) orderPath(i int) {
	e := &p.elements[i]
	for _, condition := range e.edge.Path.Exprs() {
		needs, _ := p.needs(usageOf(condition))
		e.after = append(e.after, slices.DeleteFunc(needs, func(other int) bool { return other == i })...)
	}
	e.rivals = p.rivals(e)
	for _, other := range e.rivals {
		if e.isSelective() && (other < i || !p.elements[other].isSelective()) {
			e.after = append(e.after, other)
		}
	}
}

// estimatePath counts the rows that a path gives from all vertices.
func (p *planner) estimatePath(pat *pattern, e *element) {
	path, vertices := e.edge.Path, p.count(datum.KindVertex, nil)
	edges, paths, longest := e.count, 0.0, path.MaxLength()
	for hops := range countedHops {
		if length := float64(path.MinLength()) + float64(hops); length <= float64(longest) {
			paths += vertices * math.Pow(edges/vertices, length)
		}
	}
	if longest == plan.Unbounded { // it may well reach much of the graph
		paths = max(paths, min(edges, vertices)*min(edges, vertices)/2)
	}
	e.count, e.degree, e.reach = bounded(paths), edges/vertices, min(paths/vertices, vertices)
	if e.isSelective() || path.EndsOnly && len(e.rivals) == 0 {
		pairs := pat.elements[e.left].count * pat.elements[e.right].count
		if e.edge.Direction == plan.Either {
			pairs /= 2 // as factor will double it
		}
		e.count = min(e.count, pairs)
	}
}

// pathCost is the cost of searching for one row's paths.
func (p *pattern) pathCost(e *element, from int, found elementSet) float64 {
	path, hasBoth := e.edge.Path, found.has(e.left) && found.has(e.right)
	visitsOnce := e.isSelective() || path.EndsOnly && found.hasAll(e.rivals)
	switch paths := e.count / p.elements[from].count; {
	case visitsOnce && hasBoth:
		return (1 + e.degree) * (1 + math.Sqrt(e.reach))
	case visitsOnce:
		return (1 + e.degree) * (1 + e.reach)
	case path.EndsOnly && path.MaxLength() == plan.Unbounded:
		const endless = 1e12 // listing every trail, when finding its rivals first would spare that
		return endless
	case hasBoth:
		return 1 + paths
	default:
		const buildCost = 4 // with no end to aim for, every path is built before it is tested
		return 1 + buildCost*paths
	}
}

func (w *stepWriter) pathSearch(e *element, from, to int) {
	path, end := e.edge.Path, &w.elements[to]
	// A rival that is found later has to avoid the path's edges.
	path.EndsOnly = path.EndsOnly && w.found.hasAll(e.rivals)
	step := &plan.PathSearch{
		Origin: w.Origin, Pattern: path, From: w.elements[from].Slot, Edges: e.Element, To: end.Element,
		Into: w.found.has(to), Backwards: from != e.left, UsedEdges: w.usedEdges(e),
	}
	w.rows *= w.factor(e) * w.newVertices(e)
	isDear := e.isSelective()
	if path.EndsOnly {
		isDear = !path.IsOneEdge()
	}
	if !step.Into && isDear && w.hasConditionOn(to) {
		// Building or listing the paths to an end costs far more than reaching it, so the ends are tested first.
		ends := *step
		ends.Pattern = walksOf(path)
		w.add(&ends)
		w.found.add(to)
		w.filterEarly()
		step.Into = true
	}
	if step.Into {
		step.To.Labels = nil // they have been tested
	}
	w.add(step)
}

// hasConditionOn reports whether finding a vertex is all that some condition waits for. One such as a <> b would spare too little.
func (w *stepWriter) hasConditionOn(vertex int) bool {
	return slices.ContainsFunc(w.elements[vertex].conditions, func(number int) bool {
		c := &w.conditions[number]
		return !c.last && c.expr.Op != plan.NotEqual && c.waitsOnlyFor(vertex, w.found)
	})
}

// walksOf returns a pattern that gives each end that a path could have, and perhaps others, once.
func walksOf(path *plan.PathPattern) *plan.PathPattern {
	walks := *path
	walks.Segments = slices.Clone(path.Segments)
	for i := range walks.Segments {
		walks.Segments[i].Condition = nil
	}
	walks.Condition, walks.Selector, walks.Mode, walks.UniqueEdges, walks.EndsOnly = nil, plan.Selector{}, plan.Walk, false, true
	if path.IsWeighted() {
		walks.Limits = nil
	}
	return &walks
}
