package write

import (
	"math/bits"
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/access"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/store"
)

// merge matches or creates for each row in turn. It keeps no record of what it
// has made: its writes are in the graph at once, where the next row's match finds them.
type merge struct {
	op.Nesting
	match, create op.Body

	// These are for a step that has a ByKey.
	table     *access.KeyLookup
	mustMatch bool // whether the match does more than find
}

// NewMerge builds the operator of a plan.Merge. body builds each of its two pipelines.
// With isProfiled, the match runs for every row, so that its figures are right.
func NewMerge(b *op.Builder, reader *access.Reader, step *plan.Merge, next op.Operator, isProfiled bool, body func(*op.Nesting, *plan.Pipeline) op.Body) op.Operator {
	o := &merge{Nesting: b.Nesting(next, step.Fresh, step.Create)}
	o.match = body(&o.Nesting, step.Match)
	o.create = body(&o.Nesting, step.Create)
	if step.ByKey != nil {
		o.table, o.mustMatch = reader.NewKeyLookup(b, step.ByKey), step.Match.Writes() || isProfiled
	}
	return o
}

func (o *merge) Push(n int) bool {
	o.match.Needs.Hold(o.Out.Run)
	o.create.Needs.Hold(o.Out.Run)
	o.Silent = o.takesWholeBatch(n)
	if o.Silent {
		return o.mergeBatch(n)
	}
	return o.Out.Each(n, o.mergeRow)
}

func (o *merge) takesWholeBatch(n int) bool {
	if o.table == nil || n == 1 {
		return false
	}
	o.table.Keys.Hold(o.Out.Run)
	return keysEqualThemselves(o.table.Keys.Vectors, n) && o.table.IsWorthBuilding(int64(n)*max(1, o.table.Candidates()))
}

func (o *merge) mergeRow(row int) bool {
	o.RunFor(row, &o.match)
	if !o.Found {
		o.RunFor(row, &o.create)
	}
	return true
}

// keysEqualThemselves is false of a null or a NaN, whose row would not find what it made.
func keysEqualThemselves(keys []batch.Vector, n int) bool {
	for _, column := range keys {
		for _, key := range column[:n] {
			if kind := key.Kind(); kind != datum.KindInt && kind != datum.KindString && datum.Equal(key, key) != datum.True {
				return false
			}
		}
	}
	return true
}

// mergeBatch creates for the first row of each new key, and then matches for all the others.
func (o *merge) mergeBatch(n int) bool {
	run, scratch := o.Out.Run, o.Out.Scratch
	mark := scratch.Mark()
	o.Out.Carried.Hold(run)
	found := o.table.FindAll(scratch, o.table.Keys.Vectors, n)
	creating, matching := o.splitRows(found)
	o.runForRows(creating, &o.create)
	if o.mustMatch {
		o.runForRows(matching, &o.match)
	}
	if len(creating) > 0 {
		found = o.table.FindAll(scratch, o.table.Keys.Vectors, n)
	}
	o.Out.Carried.Restore(run)
	o.table.GiveAll(&o.Out, found)
	scratch.Release(mark)
	return true
}

func (o *merge) splitRows(found []datum.Ref) (creating, matching batch.Rows) {
	scratch, keys := o.Out.Scratch, o.table.Keys.Vectors
	if !slices.Contains(found, store.NoRef) {
		return nil, batch.First(len(found))
	}
	creating, matching = scratch.Rows(len(found))[:0], scratch.Rows(len(found))[:0]
	hashes := batch.HashRows(scratch, keys, len(found))
	firsts := ctx.MakeZero[int32](scratch.Context, 2<<bits.Len(uint(len(found)-1))) // open-addressed rows, plus one
	for row, ref := range found {
		isNew, at := ref == store.NoRef, int(hashes[row])&(len(firsts)-1)
		for ; isNew && firsts[at] != 0; at = (at + 1) & (len(firsts) - 1) {
			first := int(firsts[at] - 1)
			isNew = hashes[first] != hashes[row] ||
				slices.ContainsFunc(keys, func(column batch.Vector) bool { return datum.Equal(column[first], column[row]) != datum.True })
		}
		if isNew {
			firsts[at], creating = int32(row+1), append(creating, int32(row))
		} else {
			matching = append(matching, int32(row))
		}
	}
	return creating, matching
}

func (o *merge) runForRows(rows batch.Rows, b *op.Body) {
	if len(rows) > 0 {
		b.Needs.BindRows(o.Out.Scratch, rows)
		b.Run(len(rows))
	}
}
