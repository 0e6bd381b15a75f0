package plan

import "slices"

// Match is a pattern as the binder leaves it: what to find, not how. Labels,
// inline properties and WHERE are all conjuncts of Condition. Edge uniqueness holds among
// the edges that have the same Trail.
type Match struct {
	Origin
	// Vertices lists each vertex once, in the order written.
	Vertices []PatternVertex
	Edges    []PatternEdge
	// Paths are the named paths. Condition may read them.
	Paths     []Binding
	Condition *Expr // or nil
	// Chains are the path patterns that ask something of their paths as a whole.
	Chains []Chain
}

// Chain is a path pattern with a selector, a cost, or a mode that restricts vertices.
// The planner makes one PathPattern of its edges, or tests its mode afterwards.
type Chain struct {
	// Its edges are Count of the Match's, from First on.
	First, Count int
	Selector     Selector
	Mode         Mode
	UniqueEdges  bool // as in a PathPattern
	Offset       int
	// Condition holds what is written within the pattern, and so comes before the selection.
	Condition *Expr
	// Path is its variable, and Cost takes its cost. Either may be NoSlot.
	Path, Cost Slot
}

// PatternVertex is a vertex to find, or, if Bound, one that the row already has.
type PatternVertex struct {
	Slot  Slot
	Bound bool
}

// PatternEdge joins the vertices Left and Right, as written. Its Slot is always
// new: for a variable that the row already has, the binder adds an Equal to the
// Condition.
type PatternEdge struct {
	Slot        Slot
	Left, Right Slot
	Direction   Direction // from Left
	Types       []string  // any one of these; empty for any type
	Trail       int
	// Path is set if it stands for a whole path. Slot is then the list of that path's
	// edges from Left to Right, and its hops have the directions and the types.
	Path *PathPattern
	// Cost is the COST of a single edge, or nil.
	Cost *Expr
}

// Yields returns its Slot, and then any others that its path fills.
func (e *PatternEdge) Yields() []Slot {
	if e.Path == nil {
		return []Slot{e.Slot}
	}
	return append([]Slot{e.Slot}, slices.DeleteFunc(e.Path.Yields(), func(slot Slot) bool { return slot == e.Slot })...)
}

// Direction says which of a vertex's edges are meant.
type Direction uint8

// The directions.
const (
	Outgoing Direction = iota
	Incoming
	Either
)

// Reverse returns the direction as the other end sees it.
func (d Direction) Reverse() Direction {
	if d == Either {
		return Either
	}
	return 1 - d
}
