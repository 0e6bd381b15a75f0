package path

import (
	"math"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/access"
	"github.com/ebbgraph/ebb/executor/batch"
)

// searcher is what a step's trees and its walker share.
type searcher struct {
	*pattern
	*automaton
	*evaluator
	mem     *ctx.Context
	outputs []output
	// longest is the greatest distance that a path may have. It is finite, so that an infinite one is beyond it.
	longest float64

	// used has the edges that edge uniqueness rules out for this row, and usedList lists them.
	used     refSet
	usedList ctx.Vec[datum.Ref]

	// These are room to work in.
	arcs      ctx.Vec[access.Arc]
	costs     ctx.Vec[float64]
	routeRoom ctx.Vec[datum.Ref]
	lineage   ctx.Vec[int32]
	from      [1]datum.Ref
	stay      [1]access.Arc
	reads     int
}

// arcRoom returns room for a batch of arcs. It starts small, so that a small search takes little memory.
func (s *searcher) arcRoom() []access.Arc {
	const least, most = 16, 512
	s.reads++
	if size := s.arcs.Len(); size < most && s.reads > size/least {
		s.arcs.Extend(s.mem, max(least, size))
	}
	return s.arcs.Items()
}

// applyLimits sets the greatest distance for the row.
func (s *searcher) applyLimits() {
	s.longest = math.MaxFloat64
	if !s.weighted {
		s.longest = float64(s.maxLength)
	}
	for _, limit := range s.limits {
		mark := s.scratch.Mark()
		switch value := limit.compute(1)[0]; {
		case !value.IsNumber():
			s.longest = -1 // no distance compares with it
		case s.weighted && value.AsFloat()*roundingAllowance < s.longest:
			s.longest = value.AsFloat() * roundingAllowance
		case !s.weighted && value.AsFloat() < s.longest:
			s.longest = math.Floor(value.AsFloat())
		}
		s.scratch.Release(mark)
	}
}

// roundingAllowance keeps a limit from refusing a cost that would be within it if it were added up in another order.
const roundingAllowance = 1 + 1e-9

// use replaces the edges that are ruled out with those in one row of some vectors of edges and lists of edges.
func (s *searcher) use(vectors []batch.Vector, row int) {
	for _, edge := range s.usedList.Items() {
		s.used.remove(edge)
	}
	s.usedList.Truncate(0)
	for _, vector := range vectors {
		edges := vector[row : row+1]
		if edges[0].Kind() == datum.KindList {
			edges = edges[0].Items()
		}
		for _, edge := range edges {
			s.usedList.Append(s.mem, edge.Ref())
			s.used.add(s.mem, edge.Ref())
		}
	}
}

func (s *searcher) withoutUsed(arcs []access.Arc) []access.Arc {
	if s.usedList.Len() == 0 {
		return arcs
	}
	kept := arcs[:0]
	for _, arc := range arcs {
		if !s.used.has(arc.Edge) {
			kept = append(kept, arc)
		}
	}
	return kept
}

// mayStay tests a vertex for a transition that follows no edge.
func (s *searcher) mayStay(step *transition, vertex datum.Ref) bool {
	s.stay[0] = access.Arc{From: vertex, To: vertex}
	return len(step.keep(s.stay[:], forward)) > 0
}

// weigh returns the cost of each arc, until the next call, and the kinds of number among them.
func (s *searcher) weigh(arcs []access.Arc, step *transition, w way) ([]float64, datum.Type) {
	s.costs.Truncate(0)
	costs := s.costs.Extend(s.mem, len(arcs))
	if step.hop.cost != nil && len(arcs) > 0 {
		return costs, step.hop.cost.weigh(arcs, w, costs)
	}
	for i := range costs {
		costs[i] = 1
	}
	if len(arcs) == 0 {
		return costs, 0
	}
	return costs, datum.TypeInt
}
