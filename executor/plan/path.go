package plan

import (
	"math"
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
)

// Unbounded is the Max of a quantifier that has none.
const Unbounded = math.MaxInt64

// PathPattern describes the paths between two vertices, in either language. A binder
// writes one of a single Segment for each quantifier. The planner joins those of a Chain,
// and moves each condition to the earliest place at which a search can test it.
type PathPattern struct {
	Segments []Segment
	// Junctions has the vertex between each two segments.
	Junctions []Junction
	Waypoints []Waypoint
	// Condition is tested on each whole path, before the selection. It may read all that the pattern yields.
	Condition *Expr
	// Limits are values above which no path's length can be wanted or, if the pattern
	// is weighted, no path's cost. They only cut a search short: some condition still has to test them.
	Limits []*Expr
	Mode   Mode
	// UniqueEdges is whether no edge may come twice. That goes with Trail, and in Cypher with every mode but Walk.
	UniqueEdges bool
	Selector    Selector
	// Cost takes the sum of the hops' costs, or is NoSlot.
	Cost Slot
	// EndsOnly is set if the statement needs to know only which ends are joined, and not how or how often.
	EndsOnly bool
	Offset   int
}

// Segment is hops that are repeated from Min to Max times.
type Segment struct {
	Hops     []Hop
	Min, Max int64
	// Condition must hold of each repetition. It may read the slots of all the hops.
	Condition *Expr
	// Edges takes the list of the segment's edges or, if it is Fixed, its one edge.
	Edges Slot
	// Fixed is set for an edge with no quantifier.
	Fixed  bool
	Groups []Group
}

// Hop is one edge of a Segment. Its expressions find that edge and its vertices, in
// the order written, in Left, Edge and Right. One that none of them reads may be NoSlot.
type Hop struct {
	Left, Edge, Right Slot
	Direction         Direction // from Left
	Types             []string  // any one of these; empty for any type
	Condition         *Expr
	// Cost is nil for a cost of 1.
	Cost *Expr
}

// Group is a variable within a quantifier, as it is seen from outside: a list with an
// item for each repetition. Position counts a repetition's vertices and edges in turn, from 0.
type Group struct {
	Slot     Slot
	Position int
}

// Junction is a vertex within a path, but outside its quantifiers.
type Junction struct {
	Slot      Slot
	Condition *Expr // or nil
}

// Waypoint asks that some vertex, or some edge, of the path meet a condition, which finds it in Slot.
type Waypoint struct {
	Slot      Slot
	Kind      datum.Kind
	Condition *Expr
}

// Mode says what a path may not repeat.
type Mode uint8

// The modes.
const (
	Trail   Mode = iota // an edge
	Walk                // nothing
	Acyclic             // a vertex
	Simple              // a vertex, except that it may end where it began
)

func (m Mode) String() string { return [...]string{"TRAIL", "WALK", "ACYCLIC", "SIMPLE"}[m] }

// Selector chooses among the paths that have the same two ends.
type Selector struct {
	Keeps Selection
	// Count is how many paths or groups: a literal or a parameter. Nil is 1.
	Count *Expr
	// IsFunction is set for shortestPath() and allShortestPaths(). They choose among the paths
	// that pass the whole of their MATCH's WHERE, and look for no cycle.
	IsFunction bool
}

// Selection is what a Selector keeps.
type Selection uint8

// The selections.
const (
	EveryPath Selection = iota
	Shortest
	// ShortestGroups keeps every path of the least few lengths.
	ShortestGroups
	Cheapest
)

// MinLength is the fewest edges that a path may have.
func (p *PathPattern) MinLength() int64 {
	return p.length(func(s *Segment) int64 { return s.Min })
}

// MaxLength is the most edges that a path may have, or Unbounded.
func (p *PathPattern) MaxLength() int64 {
	return p.length(func(s *Segment) int64 { return s.Max })
}

func (p *PathPattern) length(repetitions func(*Segment) int64) (total int64) {
	for i := range p.Segments {
		count, hops := repetitions(&p.Segments[i]), int64(len(p.Segments[i].Hops))
		if count >= (Unbounded-total)/hops {
			return Unbounded
		}
		total += count * hops
	}
	return total
}

// Hops gives the hops of all the segments.
func (p *PathPattern) Hops() (hops []*Hop) {
	for i := range p.Segments {
		for j := range p.Segments[i].Hops {
			hops = append(hops, &p.Segments[i].Hops[j])
		}
	}
	return hops
}

// Types lists those that the path's edges may have. It is empty if they may have any.
func (p *PathPattern) Types() (types []string) {
	for _, hop := range p.Hops() {
		if len(hop.Types) == 0 {
			return nil
		}
		types = append(types, hop.Types...)
	}
	return types
}

// IsWeighted reports whether paths are chosen by a cost other than their length.
func (p *PathPattern) IsWeighted() bool {
	return p.Selector.Keeps == Cheapest && slices.ContainsFunc(p.Hops(), func(hop *Hop) bool { return hop.Cost != nil })
}

// WantsOne reports whether one path will do for each pair of ends.
func (p *PathPattern) WantsOne() bool {
	keeps := p.Selector.Keeps
	return p.EndsOnly || p.Selector.Count == nil && (keeps == Shortest || keeps == Cheapest)
}

// IsLocal reports whether every condition can be decided on one hop or one vertex.
func (p *PathPattern) IsLocal() bool {
	return p.Condition == nil && !slices.ContainsFunc(p.Segments, func(s Segment) bool { return s.Condition != nil })
}

// IsOneEdge reports whether the pattern is a single edge, with local conditions, that need not be repeated.
// Its shortest walk between two different vertices then repeats nothing, and so obeys every mode.
func (p *PathPattern) IsOneEdge() bool {
	return len(p.Segments) == 1 && len(p.Segments[0].Hops) == 1 && p.Segments[0].Min <= 1 && len(p.Waypoints) == 0 && p.IsLocal()
}

// Yields returns the slots that a match fills, besides the ends and the list of all its edges.
func (p *PathPattern) Yields() []Slot {
	slots := []Slot{p.Cost}
	for _, segment := range p.Segments {
		slots = append(slots, segment.Edges)
		for _, group := range segment.Groups {
			slots = append(slots, group.Slot)
		}
	}
	for _, junction := range p.Junctions {
		slots = append(slots, junction.Slot)
	}
	return filled(slots...)
}

// Exprs returns all the pattern's expressions. A nil pattern has none.
func (p *PathPattern) Exprs() []*Expr {
	if p == nil {
		return nil
	}
	exprs := append([]*Expr{p.Selector.Count, p.Condition}, p.Limits...)
	for _, segment := range p.Segments {
		exprs = append(exprs, segment.Condition)
		for _, hop := range segment.Hops {
			exprs = append(exprs, hop.Condition, hop.Cost)
		}
	}
	for _, junction := range p.Junctions {
		exprs = append(exprs, junction.Condition)
	}
	for _, waypoint := range p.Waypoints {
		exprs = append(exprs, waypoint.Condition)
	}
	return present(exprs...)
}
