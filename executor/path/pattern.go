package path

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/access"
	"github.com/ebbgraph/ebb/executor/plan"
)

// pattern is a plan.PathPattern, compiled. Its segments are in the order in which a search
// from the row's From meets them, which for a search from the right is the reverse of the written one.
type pattern struct {
	*plan.PathPattern
	reversed bool
	segments []segment
	// junctions has the test of the vertex after each segment but the last, or nil.
	junctions []*formula
	waypoints []*formula
	// condition is of the whole path, or nil.
	condition *formula
	// limits bound the distance of the row's paths.
	limits []*formula
	// isEmpty is set if a quantifier's least count is above its greatest.
	isEmpty   bool
	maxLength int64
	weighted  bool
}

type segment struct {
	hops     []hop
	min, max int64 // repetitions
	// minEdges and maxEdges are the same bounds in edges.
	minEdges, maxEdges int64
	// condition has a repetition's vertices and edges, in turn, as its locals. It may be nil.
	condition *formula
}

type hop struct {
	edges           *access.Adjacency
	direction       plan.Direction
	condition, cost *formula // or nil
}

func compilePattern(step *plan.PathSearch, reader *access.Reader, v *evaluator, yields []plan.Slot) *pattern {
	written := step.Pattern
	p := &pattern{PathPattern: written, reversed: step.Backwards, maxLength: written.MaxLength(), weighted: written.IsWeighted()}
	var security *access.RowSecurity
	if reader.IsRestricted() {
		security = reader.RowSecurity(v.scratch.Inner("policies"))
	}
	for _, s := range written.Segments {
		compiled := segment{min: s.Min, max: s.Max, minEdges: times(s.Min, len(s.Hops)), maxEdges: times(s.Max, len(s.Hops))}
		locals := []plan.Slot{s.Hops[0].Left}
		for _, h := range s.Hops {
			left, right, direction := h.Left, h.Right, h.Direction
			if p.reversed {
				left, right, direction = right, left, direction.Reverse()
			}
			compiled.hops = append(compiled.hops,
				hop{reader.NewAdjacency(h.Types, security), direction, v.compile(h.Condition, left, h.Edge, right), v.compile(h.Cost, left, h.Edge, right)})
			locals = append(locals, h.Edge, h.Right)
		}
		if p.reversed {
			slices.Reverse(compiled.hops)
			slices.Reverse(locals)
		}
		compiled.condition = v.compile(s.Condition, locals...)
		p.segments, p.isEmpty = append(p.segments, compiled), p.isEmpty || s.Min > s.Max
	}
	for _, junction := range written.Junctions {
		p.junctions = append(p.junctions, v.compile(junction.Condition, junction.Slot))
	}
	if p.reversed {
		slices.Reverse(p.segments)
		slices.Reverse(p.junctions)
	}
	for _, waypoint := range written.Waypoints {
		if waypoint.Kind == datum.KindEdge {
			p.waypoints = append(p.waypoints, v.compile(waypoint.Condition, plan.NoSlot, waypoint.Slot))
		} else {
			p.waypoints = append(p.waypoints, v.compile(waypoint.Condition, plan.NoSlot, plan.NoSlot, waypoint.Slot))
		}
	}
	for _, limit := range written.Limits {
		p.limits = append(p.limits, v.compile(limit))
	}
	p.condition = v.compile(written.Condition, yields...)
	return p
}

// times multiplies a quantifier's bound, and stops at plan.Unbounded.
func times(count int64, hops int) int64 {
	if count > plan.Unbounded/int64(hops) {
		return plan.Unbounded
	}
	return count * int64(hops)
}
