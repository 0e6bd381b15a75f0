package planner

import (
	"slices"

	"github.com/ebbgraph/ebb/executor/plan"
)

// mostJoined keeps a pattern small enough for its search to be thorough.
const mostJoined = 24

// joinMatches makes one pattern of consecutive ones that share a vertex, so that the search can order all
// their edges. Edge uniqueness still holds only within each.
func joinMatches(statement *plan.Statement, steps []plan.Step) []plan.Step {
	var joined []plan.Step
	for _, step := range steps {
		// Patterns that share nothing may both share a vertex with this one.
		for match, isMatch := step.(*plan.Match); isMatch && len(joined) > 0; {
			earlier, _ := joined[len(joined)-1].(*plan.Match)
			if earlier == nil || !mayJoin(statement, earlier, match) {
				break
			}
			appendPattern(earlier, match)
			match, step, joined = earlier, earlier, joined[:len(joined)-1]
		}
		joined = append(joined, step)
	}
	return joined
}

// mayJoin refuses a first pattern that could raise an error for a row that the second would drop.
func mayJoin(statement *plan.Statement, first, second *plan.Match) bool {
	if len(first.Vertices)+len(first.Edges)+len(second.Vertices)+len(second.Edges) > mostJoined || len(second.Edges) == 0 {
		return false
	}
	sharesVertex := slices.ContainsFunc(second.Vertices, func(vertex plan.PatternVertex) bool { return hasVertex(first, vertex.Slot) })
	return sharesVertex && isSimple(statement, second) && !stepMayRaise(statement, first)
}

func hasVertex(match *plan.Match, slot plan.Slot) bool {
	return slices.ContainsFunc(match.Vertices, func(vertex plan.PatternVertex) bool { return vertex.Slot == slot })
}

func appendPattern(first, second *plan.Match) {
	for _, vertex := range second.Vertices {
		if !hasVertex(first, vertex.Slot) {
			first.Vertices = append(first.Vertices, vertex)
		}
	}
	trails := 0
	for _, edge := range first.Edges {
		trails = max(trails, edge.Trail+1)
	}
	for _, edge := range second.Edges {
		edge.Trail += trails
		first.Edges = append(first.Edges, edge)
	}
	first.Condition = and(first.Condition, second.Condition)
}
