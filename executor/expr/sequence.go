package expr

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
)

// Sequence gives the items of a list, or those of a range that is never built.
// It holds no Go pointer, so it can live in scratch.
type Sequence struct {
	list       datum.Value // or null for a range
	next, step int64
	left       uint64
}

// Source says how to get a Sequence from an expression.
type Source struct {
	// Parts are what to compute for each row: the list, or the arguments of range.
	Parts   []*plan.Expr
	isRange bool
}

// SourceOf finds the Source of an expression that gives a list.
func SourceOf(list *plan.Expr) Source {
	if list.Op == plan.Call && list.Func.Name == "range" {
		return Source{list.Args, true}
	}
	return Source{[]*plan.Expr{list}, false}
}

// Open starts the Sequence of one row, given the vectors of the Parts. If that
// row has no list, the Sequence is empty and other is what it has.
func (s Source) Open(parts []batch.Vector, row int) (seq Sequence, other datum.Value, isList bool) {
	if !s.isRange {
		list := parts[0][row]
		if list.Kind() != datum.KindList {
			return seq, list, false
		}
		return Sequence{list: list, left: uint64(list.Len())}, other, true
	}
	var args [3]datum.Value
	for i, part := range parts {
		args[i] = part[row]
		if args[i].IsNull() {
			return seq, datum.Null, false
		}
	}
	seq.next, seq.step, seq.left = function.Range(args[:len(parts)])
	return seq, other, true
}

// Ended reports whether every item has been given.
func (s *Sequence) Ended() bool { return s.left == 0 }

// Fill gives as many of the next items as fit, and returns how many.
func (s *Sequence) Fill(out batch.Vector) int {
	out = out[:min(uint64(len(out)), s.left)]
	s.left -= uint64(len(out))
	if !s.list.IsNull() {
		s.list.CopyItems(out, int(s.next))
		s.next += int64(len(out))
		return len(out)
	}
	next, step := s.next, s.step
	for i := range out {
		out[i] = datum.Int(next)
		next += step
	}
	s.next = next
	return len(out)
}
