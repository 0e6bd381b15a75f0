package path

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/access"
	"github.com/ebbgraph/ebb/executor/plan"
)

// way is a direction through an automaton.
type way uint8

const (
	forward way = iota
	backward
)

// automaton accepts the walks that pass a pattern's local tests. Each path, with each
// way to divide it among the segments, has exactly one run.
type automaton struct {
	transitions []transition
	// leaving lists, for each way and state, the transitions by which a search may leave it.
	leaving [2][][]int32
	// ends has the state in which a search begins, for each way: the start, then the accepting state.
	ends [2]int32
	// countsAll is false if it accepts more repetitions, or fewer, than a quantifier allows.
	countsAll bool
	// startsOnce is whether no transition leads back to the start.
	startsOnce bool
	hasStays   bool
	states     int32
}

// transition follows an edge or, with no hop, stays at its vertex.
type transition struct {
	// to has the state that it leads to, for each way.
	to    [2]int32
	hop   *hop
	tests []test
	// isJunction is set if it passes from one segment to the next.
	isJunction bool
}

func (t *transition) direction(w way) plan.Direction {
	if w == backward {
		return t.hop.direction.Reverse()
	}
	return t.hop.direction
}

// keep returns the arcs that pass the tests.
func (t *transition) keep(arcs []access.Arc, w way) []access.Arc {
	for i := 0; i < len(t.tests) && len(arcs) > 0; i++ {
		arcs = t.tests[i].keep(arcs, w)
	}
	return arcs
}

// mostCounted is the most repetitions that get states of their own. The walker counts the rest.
const mostCounted = 32

// newAutomaton gives a segment's repetitions states of their own only if counting is asked
// for. That makes a tree's distances exact, and is of no use to a walker that lists every path.
func newAutomaton(p *pattern, counting bool) *automaton {
	a := &automaton{countsAll: true}
	variable := 0
	for _, s := range p.segments {
		if s.min != s.max {
			variable++
		}
	}
	// A breadth-first search stops at the greatest length, which bounds a lone quantifier.
	lengthBounds := variable <= 1 && !p.weighted
	var exits []int32
	for i := range p.segments {
		s, entry := &p.segments[i], a.newState()
		for _, exit := range exits {
			a.add(exit, entry, transition{tests: testsOf(p.junctions[i-1]), isJunction: true})
		}
		least, loops := min(s.min, mostCounted), s.max > mostCounted || lengthBounds && s.min != s.max
		most := max(s.max, least)
		switch {
		case !counting:
			least, most, loops = 0, 0, true
		case loops:
			most = least
		}
		a.countsAll = a.countsAll && least == s.min && (!loops || s.max == plan.Unbounded || lengthBounds && s.min != s.max)
		exits = a.addSegment(s, entry, least, most, loops)
	}
	a.ends[backward] = exits[0]
	if len(exits) > 1 {
		a.ends[backward] = a.newState()
		for _, exit := range exits {
			a.add(exit, a.ends[backward], transition{})
		}
	}
	for i, waypoint := range p.waypoints {
		a.require(waypoint, p.Waypoints[i].Kind)
	}
	a.leaving = [2][][]int32{make([][]int32, a.states), make([][]int32, a.states)}
	for i, t := range a.transitions {
		for w := forward; w <= backward; w++ {
			a.leaving[w][t.to[1-w]] = append(a.leaving[w][t.to[1-w]], int32(i))
		}
		a.hasStays = a.hasStays || t.hop == nil
	}
	// Staying comes first, so that a walker gives a path before those that go on from it.
	for _, leaving := range slices.Concat(a.leaving[:]...) {
		for i, at := range leaving {
			if a.transitions[at].hop == nil {
				copy(leaving[1:], leaving[:i])
				leaving[0] = at
			}
		}
	}
	a.startsOnce = len(a.leaving[backward][a.ends[forward]]) == 0
	return a
}

func testsOf(condition *formula) []test {
	if condition == nil {
		return nil
	}
	return []test{{formula: condition}}
}

func (a *automaton) newState() int32 {
	a.states++
	return a.states - 1
}

func (a *automaton) add(from, to int32, t transition) {
	t.to = [2]int32{forward: to, backward: from}
	a.transitions = append(a.transitions, t)
}

// addSegment lays out most repetitions, and perhaps a loop after them. It returns the states in which the segment may end.
func (a *automaton) addSegment(s *segment, entry int32, least, most int64, loops bool) (exits []int32) {
	repeat := func(from, last int32) {
		for i := range s.hops {
			to := last
			if i < len(s.hops)-1 {
				to = a.newState()
			}
			a.add(from, to, transition{hop: &s.hops[i], tests: testsOf(s.hops[i].condition)})
			from = to
		}
	}
	for count, at := int64(0), entry; ; count++ {
		if count >= least {
			exits = append(exits, at)
		}
		if count == most {
			if loops {
				repeat(at, at)
			}
			return exits
		}
		next := a.newState()
		repeat(at, next)
		at = next
	}
}

// require doubles the automaton. A run is in the second copy once it has met a waypoint, and is accepted only there.
func (a *automaton) require(waypoint *formula, kind datum.Kind) {
	met, missed := test{waypoint, false}, test{waypoint, true}
	transitions, offset := a.transitions, a.states
	a.transitions, a.states = nil, 2*offset
	split := func(from, to int32, t transition) {
		tests := t.tests
		t.tests = append(slices.Clip(tests), met)
		a.add(from, to+offset, t)
		t.tests = append(slices.Clip(tests), missed)
		a.add(from, to, t)
	}
	for _, t := range transitions {
		from, to := t.to[backward], t.to[forward]
		a.add(from+offset, to+offset, t)
		if t.hop == nil {
			a.add(from, to, t)
		} else {
			split(from, to, t)
		}
	}
	a.ends[backward] += offset
	if kind == datum.KindVertex { // the first vertex is not the end of any hop
		start := a.newState()
		split(start, a.ends[forward], transition{})
		a.ends[forward] = start
	}
}
