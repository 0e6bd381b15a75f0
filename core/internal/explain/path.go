package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/plan"
)

func pathOperator(s *plan.PathSearch) string {
	switch p := s.Pattern; {
	case p.EndsOnly && !p.IsWeighted():
		return "Reachable"
	case p.Selector.Keeps == plan.EveryPath:
		return choose(s.Into, "Expand into", "Expand")
	case p.Selector.Keeps == plan.ShortestGroups:
		return "All shortest paths"
	case p.Selector.Keeps == plan.Cheapest:
		return "Cheapest path"
	default:
		return "Shortest path"
	}
}

// searchOf names the algorithm.
func searchOf(s *plan.PathSearch) string {
	p := s.Pattern
	if p.Selector.Keeps == plan.EveryPath && !p.EndsOnly {
		return "depth first" + choose(s.Into, ", pruned by the distance to the end", "")
	}
	first := choose(p.IsWeighted(), "Dijkstra", "breadth first") + choose(s.Into, " from both ends", "")
	listing := "paths in order of " + choose(p.IsWeighted(), "cost", "length")
	switch {
	case !p.WantsOne():
		return first + ", then " + listing
	case p.IsOneEdge() || p.IsLocal() && p.Mode == plan.Walk:
		return first
	default:
		return first + ", or else " + listing
	}
}

// pathPattern writes a pattern from the end at which its search starts.
func (d *describer) pathPattern(s *plan.PathSearch) string {
	p := s.Pattern
	var parts []string
	for i := range p.Segments {
		if i > 0 {
			parts = append(parts, "("+d.slot(p.Junctions[i-1].Slot)+d.where(p.Junctions[i-1].Condition)+")")
		}
		parts = append(parts, d.segment(&p.Segments[i], s.Backwards))
	}
	if s.Backwards {
		slices.Reverse(parts)
	}
	text := choose(p.Mode == plan.Trail, "", p.Mode.String()+" ") + "(" + d.slot(s.From) + ")" + strings.Join(parts, "") + d.element(s.To, "")
	for _, waypoint := range p.Waypoints {
		text += ", through " + d.slot(waypoint.Slot) + d.where(waypoint.Condition)
	}
	text += prefixed(", where ", d.expr(p.Condition)) + prefixed(", up to ", join(p.Limits, d.expr))
	if p.Selector.Count != nil && !p.EndsOnly {
		text += ", the best " + d.expr(p.Selector.Count) + choose(p.Selector.Keeps == plan.ShortestGroups, " lengths", "")
	}
	return text
}

func (d *describer) where(condition *plan.Expr) string { return prefixed(" WHERE ", d.expr(condition)) }

func (d *describer) segment(s *plan.Segment, backwards bool) string {
	bounds := fmt.Sprintf("%d..%s", s.Min, choose(s.Max == plan.Unbounded, "", fmt.Sprint(s.Max)))
	edge := func(hop plan.Hop, slot plan.Slot, bounds string) string {
		if backwards {
			hop.Direction = hop.Direction.Reverse()
		}
		suffix := bounds + d.where(hop.Condition) + prefixed(" COST ", d.expr(hop.Cost))
		return arrow("", d.element(plan.Element{Slot: slot, Kind: datum.KindEdge, Labels: hop.Types}, suffix), "", hop.Direction)
	}
	switch first := s.Hops[0]; {
	case s.Fixed:
		return edge(first, s.Edges, "")
	case first.Left == plan.NoSlot && first.Right == plan.NoSlot && first.Cost == nil && first.Condition == nil:
		return edge(first, s.Edges, "*"+bounds)
	}
	parts := []string{"(" + d.slot(s.Hops[0].Left) + ")"}
	for _, hop := range s.Hops {
		parts = append(parts, edge(hop, hop.Edge, ""), "("+d.slot(hop.Right)+")")
	}
	if backwards {
		slices.Reverse(parts)
	}
	return " (" + strings.Join(parts, "") + d.where(s.Condition) + "){" + strings.Replace(bounds, "..", ",", 1) + "} "
}
