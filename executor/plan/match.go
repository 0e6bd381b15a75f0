package plan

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
	// Repeat is set for a variable-length edge, whose Slot is the list of its
	// edges from Left to Right.
	Repeat *Repeat
	Trail  int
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

// Repeat bounds a variable-length edge.
type Repeat struct {
	Min, Max int64 // Max is math.MaxInt64 when it is open
	// Condition, if set, must be true of each edge, which it finds in Each. It
	// reads nothing else that the same Match finds.
	Condition *Expr
	Each      Slot
	Shortest  Shortest
	Mode      Mode
}

// Mode says what a path may not repeat.
type Mode uint8

// The modes. Cypher has only the first.
const (
	Trail   Mode = iota // an edge
	Walk                // nothing
	Acyclic             // a vertex
	Simple              // a vertex, except that it may end where it began
)

// Shortest narrows the paths between two vertices.
type Shortest uint8

// Which paths a variable-length edge gives.
const (
	EveryPath Shortest = iota
	OneShortest
	AllShortest
	// AnyShortest is SQL's. It needs only one end. Unless Mode is Walk, Min is at most 1.
	AnyShortest
)
