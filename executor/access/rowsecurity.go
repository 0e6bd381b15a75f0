package access

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/schema"
)

// RowSecurity applies the policies for reading. An edge is visible only if both its vertices are.
type RowSecurity struct {
	policies *Policies
	scratch  *batch.Scratch
	run      *batch.Run
}

// RowSecurity returns nil if the role may see everything.
func (r *Reader) RowSecurity(scratch *batch.Scratch) *RowSecurity {
	if policies := r.Policies(schema.Select, false, scratch); policies != nil {
		return &RowSecurity{policies, scratch, r.run}
	}
	return nil
}

// hidden marks those that the role may not see, among entities of one kind.
func (s *RowSecurity) hidden(entities batch.Vector) []bool {
	refused := s.policies.NoneRefused(len(entities))
	s.policies.Refuse(entities, refused)
	if entities[0].Kind() == datum.KindEdge {
		starts, ends := s.scratch.Vector(len(entities)), s.scratch.Vector(len(entities))
		for i, edge := range entities {
			starts[i], ends[i] = s.run.Graph.Endpoints(edge)
		}
		s.policies.Refuse(starts, refused)
		s.policies.Refuse(ends, refused)
	}
	s.run.Spend(len(entities))
	return refused
}

// Sees tests one entity.
func (s *RowSecurity) Sees(entity datum.Value) bool {
	mark := s.scratch.Mark()
	hidden := s.hidden(s.scratch.Single(entity))[0]
	s.scratch.Release(mark)
	return !hidden
}

// filter drops the rows that have a hidden entity in a slot.
func (s *RowSecurity) filter(b *op.Builder, found plan.Slot, next op.Operator) op.Operator {
	carried := batch.NewHeld(b.LiveSlots())
	b.Live.Add(found)
	return op.Sink(func(n int) bool {
		mark := s.scratch.Mark()
		carried.Hold(s.run)
		kept := Unrefused(s.scratch, batch.First(n), s.hidden(s.run.Frame[found][:n]))
		if len(kept) > 0 {
			carried.BindRows(s.scratch, kept)
		}
		more := len(kept) == 0 || next.Push(len(kept))
		s.scratch.Release(mark)
		return more
	})
}
