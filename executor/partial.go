package executor

import (
	"math"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
)

// partial is one aggregate's part in a combine.
type partial struct {
	plan.Partial
	valueSlot, weightSlot plan.Slot // or NoSlot
	// at is the offset of its result in an entry.
	at ctx.Ptr

	values, weights batch.Vector // of the batch, or nil
	// The sums in the table are all of one kind, and none is further than magnitude from zero.
	kind      datum.Kind
	magnitude float64
}

func (b *builder) partial(step plan.Partial, column int) partial {
	p := partial{Partial: step, valueSlot: plan.NoSlot, weightSlot: plan.NoSlot, at: ctx.Ptr(column * datum.ValueSize)}
	if step.Value != nil {
		p.valueSlot = b.Input(step.Value)
	}
	if step.Weight != nil {
		p.weightSlot = b.Input(step.Weight)
	}
	return p
}

func (p *partial) hold(run *batch.Run, n int) {
	if p.valueSlot != plan.NoSlot {
		p.values = run.Frame[p.valueSlot][:n]
	}
	if p.weightSlot != plan.NoSlot {
		p.weights = run.Frame[p.weightSlot][:n]
	}
}

func (p *partial) weight(row int) int64 {
	if p.weights == nil {
		return 1
	}
	return function.Weight(p.weights[row])
}

// admit reports whether the batch can be merged with no error, and with no change to how a sum treats its kinds.
func (p *partial) admit() bool {
	const largestKept = 1 << 10
	for row, v := range p.values {
		switch kind := v.Kind(); {
		case p.Kind == function.PartialCount:
			return true
		case p.Kind != function.PartialSum:
			if v.IsEntity() || kind.HasPayload() && v.PayloadSize() > largestKept { // an entity may stand for a deferred error
				return false
			}
		case kind == datum.KindNull:
		case p.kind != kind && p.kind != datum.KindNull:
			return false
		case kind == datum.KindInt:
			p.kind, p.magnitude = kind, p.magnitude+math.Abs(float64(v.Int()))*float64(p.weight(row))
		case kind == datum.KindFloat:
			p.kind, p.magnitude = kind, p.magnitude+math.Abs(v.Float())*float64(p.weight(row))
		default:
			return false
		}
	}
	return p.magnitude < 1<<62
}

// merge folds each row of the batch into its entry.
func (p *partial) merge(mem *ctx.Context, entries []ctx.Ptr) {
	switch p.Kind {
	case function.PartialCount:
		for row, entry := range entries {
			if count := ctx.At[datum.Value](entry + p.at); p.values == nil || !p.values[row].IsNull() {
				*count = datum.Int(function.Plus(count.Int(), p.weight(row)))
			}
		}
	case function.PartialSum:
		for row, v := range p.values {
			if sum := ctx.At[datum.Value](entries[row] + p.at); v.Kind() == datum.KindInt {
				*sum = datum.Int(sum.Int() + v.Int()*p.weight(row))
			} else if v.Kind() == datum.KindFloat {
				*sum = datum.Float(sum.Float() + v.Float()*float64(p.weight(row)))
			}
		}
	default:
		for row, v := range p.values {
			best := ctx.At[datum.Value](entries[row] + p.at)
			if v.Kind() == datum.KindInt && best.Kind() == datum.KindInt {
				if v.Int() < best.Int() == (p.Kind == function.PartialMin) {
					*best = v
				}
			} else if !v.IsNull() {
				p.keepBetter(mem, best, v)
			}
		}
	}
}

func (p *partial) keepBetter(mem *ctx.Context, best *datum.Value, v datum.Value) {
	better := 1
	if p.Kind == function.PartialMin {
		better = -1
	}
	if replaced := *best; replaced.IsNull() || datum.Order(v, replaced) == better {
		*best = datum.Copy(mem, v)
		datum.Free(mem, replaced)
	}
}

// passOn sets the results of a batch that is not merged.
func (p *partial) passOn(scratch *batch.Scratch, run *batch.Run, n int) {
	run.Frame[p.Result] = p.values
	switch {
	case p.Kind == function.PartialCount:
		counts := scratch.Vector(n)
		for row := range counts {
			counts[row] = datum.Null
			if p.values == nil || !p.values[row].IsNull() {
				counts[row] = datum.Int(p.weight(row))
			}
		}
		run.Frame[p.Result] = counts
	case p.Kind != function.PartialSum:
	case p.weights == nil:
		run.Frame[p.ResultWeight] = ctx.MakeZero[datum.Value](scratch.Context, n)
	default:
		run.Frame[p.ResultWeight] = p.weights
	}
}
