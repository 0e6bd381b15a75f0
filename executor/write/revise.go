package write

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/expr"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/store"
)

// revision is a SET item that Revises. It keeps a large value as a draft, so that appending to
// it again and again neither copies it each time nor keeps its versions for a rollback.
type revision struct {
	propertySource
	name     string
	key      store.Key
	sum      *expr.Sum
	writer   store.Writer
	writerIn int64 // the run
}

func (r *Rules) newRevision(c expr.Compiler, name string, value *plan.Expr) *revision {
	source := propertySource{Rules: r, scratch: c.Scratch, offset: value.Offset, inPieces: expr.NeedsPieces(value)}
	return &revision{propertySource: source, name: name, key: store.NoKey, sum: c.CompileSum(value)}
}

func (r *revision) apply(rows batch.Rows, entities batch.Vector) {
	var totals batch.Vector // nil if some row has a large value
	compute := func(from, to int) {
		totals = nil
		if !r.sum.Compute(rows[from:to]) {
			totals = r.sum.Totals(0, to-from)
		}
	}
	write := func(from, to int) bool {
		if totals != nil {
			r.At = r.offset
			r.key = r.writeColumn(entities[from:to], r.name, r.key, totals)
		}
		for place := 0; totals == nil && place < to-from; place++ {
			r.revise(place, entities[from+place:][:1])
		}
		return true
	}
	if r.inPieces {
		r.scratch.InPieces(len(rows), compute, write)
		return
	}
	compute(0, len(rows))
	write(0, len(rows))
}

func (r *revision) revise(place int, entity batch.Vector) {
	txn, ref, terms := r.Run.Txn, entity[0].Ref(), r.sum.Terms(place)
	if r.writer == 0 || r.writerIn != r.Run.Number {
		r.writer, r.writerIn = txn.NewWriter(), r.Run.Number
	}
	r.At = r.offset
	hasDraft := txn.HasDraft(r.writer, ref, r.key)
	if hasDraft && r.canAppend(terms) && txn.ExtendDraft(r.writer, ref, r.key, terms) {
		return
	}
	mark := r.scratch.Mark()
	total := r.sum.Totals(place, place+1)
	r.At = r.offset
	switch size := total[0].PayloadSize(); {
	case size < datum.LeastWithRoom:
		r.key = r.writeColumn(entity, r.name, r.key, total)
	case hasDraft:
		r.check(r.name, total[0])
		txn.ReplaceDraft(r.writer, ref, r.key, total[0])
		r.Run.Spend(size >> 6)
	default:
		r.key = r.writeColumn(entity, r.name, r.key, total)
		txn.MakeDraft(r.writer, ref, r.key)
	}
	r.scratch.Release(mark)
}

// canAppend reports whether a property may hold all the terms after the first. If not, the whole value is left to fail as it will.
func (r *revision) canAppend(terms []datum.Value) bool {
	for _, term := range terms[1:] {
		if term.HoldsEntities() || r.Run.StrictProperties && isNested(term) {
			return false
		}
	}
	return true
}
