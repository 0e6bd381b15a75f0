package write

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/expr"
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/schema"
	"github.com/ebbgraph/ebb/executor/store"
)

// deleter is DELETE and DETACH DELETE.
type deleter struct {
	writer
	step    *plan.Delete
	targets []expr.Eval
	values  []batch.Vector
}

// NewDelete builds the operator of a plan.Delete.
func (r *Rules) NewDelete(b *op.Builder, c expr.Compiler, step *plan.Delete, next op.Operator) op.Operator {
	o := &deleter{writer: r.newWriter(b, schema.Delete, step.Turns, next), step: step, values: make([]batch.Vector, len(step.Targets))}
	o.targets = c.CompileAll(step.Targets)
	return o
}

func (o *deleter) Push(n int) bool {
	o.inTurns(n, o.deleteFor)
	return o.passOn(n)
}

func (o *deleter) deleteFor(rows batch.Rows) {
	for i, target := range o.targets {
		o.values[i] = target(rows)
	}
	for i, values := range o.values {
		o.At = o.step.Targets[i].Offset
		o.deleteAll(values)
	}
}

func (o *deleter) deleteAll(values []datum.Value) {
	const mostAtOnce = 1024
	for len(values) > 0 {
		n := 0
		for n < min(len(values), mostAtOnce) && values[n].IsEntity() {
			n++
		}
		switch v := values[0]; {
		case n > 0:
			o.deleteEntities(values[:n])
		case v.Kind() == datum.KindPath, v.Kind() == datum.KindList:
			o.deleteAll(v.Items())
		case !v.IsNull():
			panic(fault.New(fault.Type, "InvalidArgumentType",
				"only vertices, edges and paths can be deleted, but this is a value of type %s", v.Kind()))
		}
		values = values[max(n, 1):]
		o.Run.Spend(1 + n)
	}
}

// deleteEntities skips those that a policy refuses.
func (o *deleter) deleteEntities(entities batch.Vector) {
	if o.rules == nil && !o.step.Detach {
		o.Run.Txn.DeleteAll(entities)
		return
	}
	mark := o.scratch.Mark()
	var refused []bool
	if o.rules != nil && o.rules.using != nil {
		refused = o.rules.using.NoneRefused(len(entities))
		o.rules.using.Refuse(entities, refused)
	}
	for i, entity := range entities {
		switch {
		case refused != nil && refused[i]:
		case o.step.Detach && entity.Kind() == datum.KindVertex:
			o.detach(entities[i : i+1])
		default:
			o.announce(entities[i : i+1])
			o.Run.Txn.Delete(entity.Ref())
		}
	}
	o.scratch.Release(mark)
}

// announce queues the events for one entity that is about to be deleted, unless it has been.
func (o *deleter) announce(entity batch.Vector) {
	if o.rules != nil && len(o.rules.triggers) > 0 {
		mark := o.scratch.Mark()
		o.rules.queueEvents([]batch.Vector{entity}, []batch.Vector{o.rules.oldProperties(entity, false)})
		o.scratch.Release(mark)
	}
}

func (o *deleter) detach(vertex batch.Vector) {
	ref := vertex[0].Ref()
	// A hub may be in many rows. Once it is deleted it gains no edges, so its lists need no second reading.
	if !o.Run.Graph.IsLive(ref) && !o.Run.Txn.MayDangle() {
		return
	}
	for list := range o.Run.Graph.Links(ref) {
		for links := range slices.Chunk(list, 512) {
			if o.rules != nil {
				o.checkEdges(links)
			}
			for _, link := range links {
				o.Run.Txn.Delete(link.Edge)
			}
			o.Run.Spend(len(links))
		}
	}
	o.announce(vertex)
	o.Run.Txn.DeleteDetached(ref)
}

// checkEdges applies the rules to some of a vertex's edges before they go. One that a
// policy refuses is an error, since the vertex cannot be deleted without it.
func (o *deleter) checkEdges(links []store.Link) {
	mark, edges := o.scratch.Mark(), o.scratch.Vector(len(links))
	for i, link := range links {
		edges[i] = o.Run.Graph.Edge(link.Edge)
	}
	o.rules.using.Require(edges, o.reader.Role, "delete one of the vertex's edges")
	for i := range edges {
		o.announce(edges[i : i+1])
	}
	o.scratch.Release(mark)
}
