package access

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/index"
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/plan"
)

// shortcut is the look-up by which an expand avoids reading all the edges of a hub.
type shortcut struct {
	table  *index.Lookup
	values batch.Held
	failed *bool // see op.Builder.DeferErrors
	// fewestLinks is the degree from which it is worth asking, or zero if it is out of use.
	fewestLinks int
}

func (r *Reader) newShortcut(b *op.Builder, step *plan.Lookup) *shortcut {
	return &shortcut{table: r.lookupIndex(b, step), values: b.HeldInputs(step.Values...), failed: b.DeferErrors(step.Attempt)}
}

// begin reports whether it can serve the batch.
func (s *shortcut) begin(run *batch.Run) bool {
	s.values.Hold(run)
	switch {
	case s.failed != nil && *s.failed:
		s.fewestLinks = 0
	case len(s.values.Slots) == 0:
		s.fewestLinks = max(leastHub, 4*int(s.table.Candidates()+1))
	default:
		s.fewestLinks = leastHub
	}
	return s.fewestLinks > 0
}

// find reports whether a row's candidates are far fewer than its links.
func (s *shortcut) find(run *batch.Run, row, links int, candidates *ctx.Vec[datum.Ref]) bool {
	if s.fewestLinks == 0 || links < s.fewestLinks || !s.table.IsWorthBuilding(int64(links)) {
		return false
	}
	s.table.CatchUp()
	candidates.Truncate(0)
	for search := s.table.Search(s.values.Vectors, row); search.Next(); {
		if candidates.Len() == links/4 {
			return false
		}
		candidates.Append(run.Mem, search.Found)
	}
	return true
}
