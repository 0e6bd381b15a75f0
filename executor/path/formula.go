package path

import (
	"math"
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/access"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/expr"
	"github.com/ebbgraph/ebb/executor/plan"
)

// evaluator computes a pattern's expressions for the row that is being searched.
type evaluator struct {
	compiler expr.Compiler
	run      *batch.Run
	scratch  *batch.Scratch
	formulas []*formula
	row      int
}

// formula is a compiled expression.
type formula struct {
	*evaluator
	eval   expr.Eval
	offset int
	// outer is what it reads of the row, and locals what it reads of the path.
	outer  batch.Held
	locals []plan.Slot
}

// compile takes the slots that the search will fill for e. Those that e does not read become NoSlot.
func (v *evaluator) compile(e *plan.Expr, locals ...plan.Slot) *formula {
	if e == nil {
		return nil
	}
	var reads batch.SlotSet
	compiler := v.compiler
	compiler.Scratch, compiler.Live = v.scratch, &reads
	f := &formula{evaluator: v, eval: compiler.Compile(e), offset: e.Offset, locals: slices.Clone(locals)}
	for i, slot := range locals {
		if !reads.Take(slot) {
			f.locals[i] = plan.NoSlot
		}
	}
	f.outer = batch.NewHeld(reads.List())
	v.compiler.Live.Add(f.outer.Slots...)
	v.formulas = append(v.formulas, f)
	return f
}

func (v *evaluator) hold() {
	for _, f := range v.formulas {
		f.outer.Hold(v.run)
	}
}

// compute gives n values, once the locals are in the frame.
func (f *formula) compute(n int) batch.Vector {
	for i, slot := range f.outer.Slots {
		vector, value := f.scratch.Vector(n), f.outer.Vectors[i][f.row]
		for j := range vector {
			vector[j] = value
		}
		f.run.Frame[slot] = vector
	}
	values := f.eval(batch.First(n))
	*f.compiler.At = f.offset
	return values
}

// isTrue tests one binding of the locals.
func (f *formula) isTrue() bool {
	truth := f.compute(1)[0]
	expr.CheckCondition(truth)
	return truth.IsTrue()
}

// onArcs computes a formula whose locals are a hop's first vertex, its edge and its second vertex.
// Arcs that were followed backward have those vertices the other way round.
func (f *formula) onArcs(arcs []access.Arc, w way) batch.Vector {
	graph := f.run.Graph
	for part, slot := range f.locals {
		if slot == plan.NoSlot {
			continue
		}
		vector := f.scratch.Vector(len(arcs))
		f.run.Frame[slot] = vector
		for i := range arcs {
			switch {
			case part == 1:
				vector[i] = graph.Edge(arcs[i].Edge)
			case part == 0 == (w == forward):
				vector[i] = graph.Vertex(arcs[i].From)
			default:
				vector[i] = graph.Vertex(arcs[i].To)
			}
		}
	}
	return f.compute(len(arcs))
}

// test is a condition on an arc that must be true or, if it is negated, must not be.
type test struct {
	*formula
	negated bool
}

// keep returns the arcs that pass, in their own room.
func (t test) keep(arcs []access.Arc, w way) []access.Arc {
	mark, kept := t.scratch.Mark(), 0
	for i, truth := range t.onArcs(arcs, w) {
		expr.CheckCondition(truth)
		if truth.IsTrue() != t.negated {
			arcs[kept] = arcs[i]
			kept++
		}
	}
	t.scratch.Release(mark)
	return arcs[:kept]
}

// weigh computes a COST for each arc, and returns the kinds of number that it met.
func (f *formula) weigh(arcs []access.Arc, w way, costs []float64) (kinds datum.Type) {
	mark := f.scratch.Mark()
	for i, value := range f.onArcs(arcs, w) {
		kinds |= 1 << value.Kind()
		if value.Kind() == datum.KindInt && value.Int() >= 0 {
			costs[i] = float64(value.Int())
		} else {
			costs[i] = checkedCost(value)
		}
	}
	f.scratch.Release(mark)
	return kinds
}

// greatestCost leaves room to add up the costs of any path.
const greatestCost = 1e290

func checkedCost(value datum.Value) float64 {
	switch {
	case value.IsNull():
		panic(fault.New(fault.Argument, "InvalidPathCost", "the COST of an edge is null; give it a default with coalesce(), or leave the edge out with WHERE"))
	case !value.IsNumber():
		panic(fault.New(fault.Type, "InvalidArgumentType", "the COST of an edge must be a number, not a value of type %s", value.Kind()))
	}
	cost := value.AsFloat()
	if cost < 0 {
		panic(fault.New(fault.Argument, "InvalidPathCost", "the COST of an edge cannot be negative, but one is %v", cost))
	}
	if math.IsNaN(cost) || cost > greatestCost {
		panic(fault.New(fault.Argument, "InvalidPathCost", "the COST of an edge can be at most %v, but one is %v", greatestCost, cost))
	}
	return cost
}
