package plan

import (
	"slices"

	"github.com/ebbgraph/ebb/executor/framing"
	"github.com/ebbgraph/ebb/executor/function"
)

// Window adds to each row the results of window functions. The rows must come sorted by Partition
// and then by Order, and they keep that order. Rows that agree on both are peers.
type Window struct {
	Origin
	Partition, Order []Slot
	Calls            []WindowCall
}

// WindowCall is one window function.
type WindowCall struct {
	Kind   WindowKind
	Func   *function.Def // of a FrameAggregate
	Args   []*Expr
	Frame  Frame
	Result Slot
	Offset int // in the statement's text
	// HasFixedDistance is set for a Lag or a Lead that looks equally far from every row.
	HasFixedDistance bool
}

// WindowKind says which function a WindowCall is.
type WindowKind uint8

// The kinds of window function. Those from FirstValue on read their frame.
const (
	RowNumber WindowKind = iota
	Rank
	DenseRank
	PercentRank
	CumeDist
	Ntile
	Lag // [value, distance, default]
	Lead
	FirstValue
	LastValue
	NthValue
	FrameAggregate
)

// WindowNames has the name of each kind but FrameAggregate.
var WindowNames = [...]string{
	"row_number", "rank", "dense_rank", "percent_rank", "cume_dist", "ntile", "lag", "lead", "first_value", "last_value", "nth_value",
}

// Frame is the part of its partition that a function reads for a row.
type Frame struct {
	Unit framing.Unit
	// Bounds are its start and its end.
	Bounds  [2]FrameBound
	Exclude framing.Exclusion
	// Key is what the rows are ordered by, if the frame is a Range with an offset.
	Key                    *Expr
	Descending, NullsFirst bool
}

// FrameBound is one end of a frame.
type FrameBound struct {
	Kind framing.Bound
	// Offset is set for Preceding and Following. It counts rows or groups, or in a Range, is the Key that the bound lies at.
	Offset *Expr
}

func (s *Window) Reads() Input {
	in := Input{Slots: slices.Concat(s.Partition, s.Order)}
	for _, call := range s.Calls {
		in.Exprs = append(append(in.Exprs, call.Args...), present(call.Frame.Key, call.Frame.Bounds[0].Offset, call.Frame.Bounds[1].Offset)...)
	}
	return in
}
func (*Window) Writes() Changes { return Changes{} }
func (s *Window) Yields() (slots []Slot) {
	for _, call := range s.Calls {
		slots = append(slots, call.Result)
	}
	return slots
}
func (*Window) Bodies() []*Pipeline { return nil }
