package expr

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/store"
)

// noEntity stands for the null of an OPTIONAL MATCH, where an entity stands for a value that is yet to be computed.
var noEntity = datum.Entity(datum.KindVertex, 0, store.NoRef)

// deferErrors computes an aggregate's argument for rows that may yet be dropped. If that fails
// it gives their entities, so that resume can try again for the rows that are left.
//
//go:noinline
func (c Compiler) deferErrors(value, entity Eval) Eval {
	return func(rows batch.Rows) (out batch.Vector) {
		entities := entity(rows)
		raised := fault.Catch(func() { out = value(rows) })
		if raised == nil {
			return out
		}
		if !op.IsRowError(raised) {
			panic(raised)
		}
		out = filled(c.Scratch, noEntity, len(rows))
		for i, entity := range entities {
			if !entity.IsNull() {
				out[i] = entity
			}
		}
		return out
	}
}

//go:noinline
func (c Compiler) resume(e *plan.Expr) Eval {
	deferred, body := c.Compile(e.Args[0]), c.Compile(e.Args[1])
	c.Live.Take(e.Slot)
	return func(rows batch.Rows) batch.Vector {
		values, places := deferred(rows), c.Scratch.Rows(len(rows))[:0]
		for i := range values {
			if values[i].IsEntity() {
				places = append(places, int32(i))
			}
		}
		if len(places) == 0 {
			return values
		}
		out, entities := c.Scratch.Vector(len(rows)), c.Scratch.Vector(len(places))
		copy(out, values)
		for i, place := range places {
			entities[i] = values[place]
			if entities[i] == noEntity {
				entities[i] = datum.Null
			}
		}
		c.Run.Frame[e.Slot] = entities
		scatter(out, places, body(batch.First(len(places))))
		return out
	}
}
