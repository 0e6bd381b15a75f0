package executor

import (
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/plan"
)

// body builds a nested pipeline whose rows, with results as their fresh values, become o's.
func (b *builder) body(o *op.Nesting, p *plan.Pipeline, results []plan.Slot, inMerge bool) op.Body {
	inner := b.nested(b.Satisfied)
	inner.InMerge = inMerge
	built := inner.pipeline(p, o.Collector(&inner.Builder, results))
	return op.Body{Pipeline: built, Needs: b.Held(inner.LiveSlots()...)}
}

// apply is CALL { } and FOREACH.
type apply struct {
	op.Nesting
	step *plan.Apply
	body op.Body
}

func (b *builder) apply(step *plan.Apply, next op.Operator) op.Operator {
	o := &apply{Nesting: b.Nesting(next, step.Fresh, step.Body), step: step}
	if step.Returns {
		o.body = b.body(&o.Nesting, step.Body, step.Fresh, false)
		return o
	}
	inner := b.nested(nil)
	o.body.Pipeline = inner.pipeline(step.Body, op.Sink(func(int) bool { return true }))
	o.body.Needs = b.Held(inner.LiveSlots()...)
	return o
}

func (o *apply) Push(n int) bool {
	o.body.Needs.Hold(o.Out.Run)
	return o.Out.Each(n, o.applyTo)
}

func (o *apply) applyTo(row int) bool {
	o.RunFor(row, &o.body)
	if !o.step.Returns || o.step.Optional && !o.Found {
		return o.AddNulls(row)
	}
	return o.More
}

// union runs each of its branches for its one input row.
type union struct {
	op.Nesting
	branches []op.Body
}

func (b *builder) union(step *plan.Union, next op.Operator) op.Operator {
	o := &union{Nesting: b.Nesting(next, step.Fresh, step.Bodies()...)}
	for _, branch := range step.Branches {
		o.branches = append(o.branches, b.body(&o.Nesting, branch.Body, branch.Results, false))
	}
	return o
}

func (o *union) Push(n int) bool {
	for i := range o.branches {
		o.branches[i].Needs.Hold(o.Out.Run)
	}
	return o.Out.Each(n, func(row int) bool {
		o.More = true
		for i := 0; i < len(o.branches) && o.More; i++ {
			o.RunFor(row, &o.branches[i])
		}
		return o.More
	})
}
