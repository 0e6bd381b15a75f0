package binder

import (
	"iter"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/executor/plan"
)

// What a path pattern means does not depend on its language, so SQL's binder uses the functions here too.

// Direction returns that of an edge, from its left.
func Direction(edge *ast.Edge) plan.Direction {
	switch {
	case edge.PointsLeft == edge.PointsRight:
		return plan.Either
	case edge.PointsLeft:
		return plan.Incoming
	}
	return plan.Outgoing
}

// ModeOf returns a path's mode, which is the language's own if it names none.
func ModeOf(path *ast.Path, otherwise plan.Mode) plan.Mode {
	for mode := plan.Trail; mode <= plan.Simple; mode++ {
		if strings.EqualFold(path.Mode, mode.String()) {
			return mode
		}
	}
	return otherwise
}

// NeedsChain reports whether a pattern asks something of its paths as a whole.
func NeedsChain(path *ast.Path) bool {
	return len(path.Edges) > 0 && (path.Selector.Search != ast.EveryPath || path.Mode == "acyclic" || path.Mode == "simple" || path.HasCost())
}

var selections = [...]plan.Selection{
	ast.EveryPath: plan.EveryPath, ast.Shortest: plan.Shortest, ast.ShortestGroups: plan.ShortestGroups, ast.Cheapest: plan.Cheapest,
}

// NewChain makes the Chain of a path, but for its expressions and its variable.
func NewChain(statement *plan.Statement, path *ast.Path, firstEdge int, defaultMode plan.Mode) plan.Chain {
	mode := ModeOf(path, defaultMode)
	chain := plan.Chain{
		First: firstEdge, Count: len(path.Edges), Mode: mode, UniqueEdges: mode == plan.Trail, Offset: path.Offset, Path: plan.NoSlot, Cost: plan.NoSlot,
		Selector: plan.Selector{Keeps: selections[path.Selector.Search], IsFunction: path.Selector.IsFunction},
	}
	statement.HasPaths = true
	if path.HasCost() {
		chain.Cost = statement.NewSlot("", datum.TypeNumber)
	}
	return chain
}

// NewPathPattern makes the pattern of one of a path's quantifiers. Its hops have their directions, and no slots yet.
func NewPathPattern(statement *plan.Statement, path *ast.Path, written *ast.Edge, defaultMode plan.Mode) *plan.PathPattern {
	mode, segment, edges := ModeOf(path, defaultMode), plan.Segment{Min: 1, Max: 1}, []ast.Edge{*written}
	if written.Repeats {
		segment.Min, segment.Max = written.Min, written.Max
	}
	if segment.Max == plan.Unbounded && mode == plan.Walk && path.Selector.Search == ast.EveryPath {
		panic(fault.New(fault.Semantic, "UnboundedQuantifier",
			"a quantifier with no upper bound could go on for ever; give it one, or start the path with TRAIL, ACYCLIC or ANY SHORTEST").At(written.Offset))
	}
	if written.Group != nil {
		edges = written.Group.Edges
	}
	for i := range edges {
		segment.Hops = append(segment.Hops, plan.Hop{Left: plan.NoSlot, Edge: plan.NoSlot, Right: plan.NoSlot, Direction: Direction(&edges[i])})
	}
	statement.HasPaths = true
	return &plan.PathPattern{Segments: []plan.Segment{segment}, Mode: mode, UniqueEdges: mode == plan.Trail, Cost: plan.NoSlot, Offset: written.Offset}
}

// Elements gives the patterns of a path's vertices and edges, each with its position as in plan.Group.
func Elements(path *ast.Path) iter.Seq2[int, *ast.Element] {
	return func(yield func(int, *ast.Element) bool) {
		for i := range path.Vertices {
			if i > 0 && !yield(2*i-1, &path.Edges[i-1].Element) {
				return
			}
			for _, vertex := range path.Vertices[i].Patterns() {
				if !yield(2*i, vertex) {
					return
				}
			}
		}
	}
}

// NewHopSlots gives the vertices and edges of one repetition their slots, and returns those by position.
func NewHopSlots(statement *plan.Statement, segment *plan.Segment, group *ast.Path) []plan.Slot {
	slots := []plan.Slot{statement.NewSlot(group.Vertices[0].Name.Text, datum.TypeVertex)}
	for i := range segment.Hops {
		hop := &segment.Hops[i]
		hop.Left, hop.Edge = slots[2*i], statement.NewSlot(group.Edges[i].Name.Text, datum.TypeEdge)
		hop.Right = statement.NewSlot(group.Vertices[i+1].Name.Text, datum.TypeVertex)
		slots = append(slots, hop.Edge, hop.Right)
	}
	return slots
}
