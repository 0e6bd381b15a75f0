package plan

import "github.com/ebbgraph/ebb/agtype/datum"

// Create makes its elements for each row, in order. An edge comes after the
// vertices that it joins.
type Create struct {
	Origin
	Elements []NewEntity
	// ForMerge refuses null property values, which MERGE could never match.
	ForMerge bool
	Turns    Turns
}

// NewEntity is a vertex or an edge to make.
type NewEntity struct {
	Slot   Slot
	IsEdge bool
	Labels []string // distinct; an edge has exactly one
	// LabelsFrom, if not nil, gives a list of them for each row, in place of Labels.
	LabelsFrom *Expr
	// Properties is nil, a Map, or any other expression that gives a map.
	Properties *Expr
	Start, End Slot // of an edge
	Offset     int
}

// Kind says which it is.
func (e *NewEntity) Kind() datum.Kind {
	if e.IsEdge {
		return datum.KindEdge
	}
	return datum.KindVertex
}

// Set is SET or REMOVE: for each row it applies its items in order. An item
// whose target is null does nothing.
type Set struct {
	Origin
	Items []SetItem
	Turns Turns
}

// SetItem is one change to the entity that Target gives.
type SetItem struct {
	Action SetAction
	Target *Expr
	Key    *Expr    // SetProperty: a string, most often a Literal
	Value  *Expr    // REMOVE n.k sets null. For a label action it is nil, or gives a list in place of Labels.
	Labels []string // the label actions
	// Revises is set if the item may write an entity's property many times, each from the last, and
	// no step can still hold one of those values when it writes the next.
	Revises bool
}

// FixedKey returns the key of a SetProperty, if it is the same for every row.
func (i *SetItem) FixedKey() (string, bool) {
	if i.Action != SetProperty || i.Key.Op != Literal {
		return "", false
	}
	key, isString := i.Key.Literal.(string)
	return key, isString
}

// Relabels reports whether the item adds or removes labels.
func (i *SetItem) Relabels() bool { return i.Action == AddLabels || i.Action == RemoveLabels }

// SetAction is what a SetItem does.
type SetAction uint8

// The actions.
const (
	SetProperty       SetAction = iota // n.k = value
	ReplaceProperties                  // n = map
	MergeProperties                    // n += map
	AddLabels
	RemoveLabels
)

// Delete deletes the vertices, edges and paths that Targets give.
type Delete struct {
	Origin
	Targets []*Expr
	Detach  bool
	Turns   Turns
}

// Merge takes the rows in turn. It gives those of Match, which is a Match and then
// any ON MATCH; if there are none, that of Create, which is a Create and then any
// ON CREATE. Both fill Fresh, and each row sees what earlier rows did.
type Merge struct {
	Origin
	Match, Create *Pipeline
	Fresh         []Slot
	// ByKey is the one step that decides whether a row matches, if rows with different keys
	// cannot affect one another. A batch may then create for all its new keys at once.
	ByKey *Lookup
}

// Turns says when a write must take its rows in turn, and not a whole batch at
// once, because one row could change what a later one reads or writes.
type Turns struct {
	// Always takes the rows one at a time.
	Always bool
	// OnRepeat ends a run of rows where an entity in these slots comes up again.
	OnRepeat []Slot
}
