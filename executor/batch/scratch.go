package batch

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
)

// Scratch holds what a clause needs for one batch. Whoever starts on a batch
// takes a Mark, and releases it when the batch has been pushed all the way through.
type Scratch struct {
	*ctx.Context
	run *Run

	// clause is the scratch itself, or the one that it is Inner to. That one lists its inners at any depth.
	clause *Scratch
	inners []*Scratch
	// floor is where the piece being computed began.
	floor ctx.Mark
	// fitting is how many of its rows seem to fit, while a piece is being abandoned.
	fitting int
}

// A block holds two full vectors, so that scratch follows its use closely.
var scratchSizes = ctx.Sizes{First: 1 << 10, Max: 33 << 10, ChunkLimit: 17 << 10}

// NewScratch makes the row scratch of a clause.
func (r *Run) NewScratch(name string) *Scratch {
	s := &Scratch{Context: r.RowScratch.NewChild(name, ctx.Bump, scratchSizes), run: r}
	s.clause = s
	return s
}

// Inner makes scratch for a loop that runs many times within one batch.
func (s *Scratch) Inner(name string) *Scratch {
	inner := &Scratch{Context: s.NewChild(name, ctx.Bump, scratchSizes), run: s.run, clause: s.clause}
	s.clause.inners = append(s.clause.inners, inner)
	return inner
}

// Vector makes room for n values.
func (s *Scratch) Vector(n int) Vector {
	return ctx.Slice[datum.Value](s.Alloc(n*datum.ValueSize), n)
}

// Single makes a vector of one value.
func (s *Scratch) Single(value datum.Value) Vector {
	vector := s.Vector(1)
	vector[0] = value
	return vector
}

// Rows makes room for n row numbers.
func (s *Scratch) Rows(n int) Rows { return ctx.Slice[int32](s.Alloc(n*4), n) }

// Release ends the life of everything made since mark. This is the one decision
// that the setting scratch_lifetime changes.
func (s *Scratch) Release(mark ctx.Mark) {
	var taken int
	if s.run.KeepScratch {
		taken = s.Since(mark)
	} else {
		taken = s.Rewind(mark)
	}
	s.run.heaviest = max(s.run.heaviest, taken)
}

// IsHeavy reports whether a batch that began at mark has taken its share of scratch.
func (s *Scratch) IsHeavy(mark ctx.Mark) bool { return s.Since(mark) > batchBytes }
