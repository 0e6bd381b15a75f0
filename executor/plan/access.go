package plan

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/store"
)

// The steps in this file are the planner's, in place of a Match.

// Element is a vertex or an edge for a step to find.
type Element struct {
	Slot Slot
	Kind datum.Kind
	// Labels: a vertex has all of them, an edge any one as its type.
	Labels []string
}

// Scan gives each row with every entity that Element describes.
type Scan struct {
	Origin
	Element
}

// NamedIndex is an index that a step reads.
type NamedIndex struct {
	Name string
	Tree *store.Index
}

// IndexScan is a Scan of a stretch of an index, in order. It may find more than the conditions that it serves allow.
type IndexScan struct {
	Origin
	Element
	Stretch
	Descending bool
	// Others are more stretches. With IsUnion it finds what is in any. Without, each has all that
	// is wanted, so it reads the one that it finds to be shortest.
	Others  []Stretch
	IsUnion bool
	Attempt *Attempt // if the bounds may fail
}

// Stretch is the part of an index whose first keys are Equal, and whose next is from Low to High. Either
// may be nil. With Prefix, it is of the strings that start with Low.
type Stretch struct {
	Index     NamedIndex
	Keys      []string // the index's
	Equal     []*Expr
	Low, High *Expr
	Prefix    bool
	// Shape, in a point index, gives Low and High another meaning.
	Shape Shape
}

// Shape is that of a region of points.
type Shape uint8

// The shapes. Zero is none.
const (
	Box    Shape = iota + 1 // Low and High are its corners
	Circle                  // Low is its centre, and High its radius
)

// Bounds returns Equal, and then those of Low and High that are there.
func (s *Stretch) Bounds() []*Expr { return slices.Concat(s.Equal, present(s.Low, s.High)) }

// Stretches returns its own, and then the others.
func (s *IndexScan) Stretches() []Stretch { return append([]Stretch{s.Stretch}, s.Others...) }

// Lookup is a Scan for the entities whose properties Keys equal Values. Without
// an Index, when it is asked more than once, it hashes them for the rest of the statement.
type Lookup struct {
	Origin
	Element
	Keys       []string
	Values     []*Expr
	Comparison datum.Comparison
	Attempt    *Attempt // if Values may fail
	// Index, if it has a Tree, starts with the first Indexed of Keys.
	Index   NamedIndex
	Indexed int
}

// Seek finds the one entity that Value gives, or with ByID, whose id it gives: as a number, or with AsText, as elementId does.
type Seek struct {
	Origin
	Element
	Value        *Expr
	ByID, AsText bool
}

// Join pairs each row with the entities that Inner finds in Slot: all of them, or
// those whose InnerKeys equal the row's Keys. Inner reads nothing of the row, so it
// runs once for the statement, or if it has a ScanWith that Varies, once each time that does.
type Join struct {
	Origin
	Inner      *Pipeline
	Slot       Slot
	InnerKeys  []Slot
	Keys       []*Expr
	Comparison datum.Comparison
}

// Endpoints gives an edge's two vertices: both ways round if Direction is Either.
type Endpoints struct {
	Origin
	Edge, Left, Right Slot
	Direction         Direction // from Left
}

// Expand follows the edges of the vertex in From.
type Expand struct {
	Origin
	From      Slot
	Edge, To  Element
	Direction Direction
	// Into is whether the row already has To.
	Into bool
	// UsedEdges holds the edges, and lists of edges, that edge uniqueness rules out.
	UsedEdges []Slot
	// Shortcut, if set, finds Edge or To by its properties, or Edge by its type alone.
	// A row takes it when From has far more edges than it would give, so that a hub
	// is not walked once a row.
	Shortcut *Lookup
	// Closes, if set, is a later step that will look for an edge between To and a vertex that the row
	// already has. This step may then keep to the intersection of the two vertices' neighbours.
	Closes *Expand
	// Counts is set if nothing reads Edge or To. One row may then stand for several edges, and Count has how many.
	Counts bool
	Count  Slot
	// Optional, with Counts, also gives the rows that have no edge. Their Count is null.
	Optional bool
}

// Across returns the other end of an Expand that is Into, and the direction from there.
func (s *Expand) Across(end Slot) (Slot, Direction) {
	if end == s.From {
		return s.To.Slot, s.Direction.Reverse()
	}
	return s.From, s.Direction
}

// PathSearch finds the paths from the vertex in From that fit a pattern.
type PathSearch struct {
	Origin
	Pattern *PathPattern
	From    Slot
	// Edges takes the list of a path's edges, from the pattern's left end to its right.
	Edges, To Element
	// Into is whether the row already has To.
	Into bool
	// Backwards is whether From is the pattern's right end.
	Backwards bool
	// UsedEdges is as for Expand.
	UsedEdges []Slot
	// Screen, if not nil, repeats what later filters ask of To. A LongPath for which it is not true need not be built.
	Screen *Expr
}

// LongPath is the least length at which building a path costs more than testing its end by itself.
const LongPath = 64
