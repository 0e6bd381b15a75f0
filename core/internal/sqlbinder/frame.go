package sqlbinder

import (
	"slices"

	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/plan"
)

// frame is a pipeline being written.
type frame struct {
	parent *frame
	origin plan.Origin
	// with has the common tables that run before steps. Each is added when it is first read.
	with, steps []plan.Step
	// inputs has the slots that the FROM clause fills.
	inputs batch.SlotSet
	// floor is its first slot. Those below belong to enclosing pipelines.
	floor plan.Slot
	// once is whether it runs once in the statement, and batched whether it starts from many rows at a time.
	once, batched bool
	// readsCorrelatedWith is whether it reads a common table that an enclosing pipeline fills anew for each row.
	readsCorrelatedWith bool
	// isSubquery is set for an expression's pipeline, and hasWith for one that has common tables.
	isSubquery, hasWith bool
	// common is the common table whose query it is, and readsWorkingTable the one that its FROM recurses on. Either may be nil.
	common, readsWorkingTable *commonTable
}

// begin makes a clause the origin of the steps that follow.
//
//go:noinline
func (b *binder) begin(keyword string, offset int) {
	b.origin = plan.Origin{Clause: &plan.Clause{Keyword: keyword, Offset: offset}}
}

func (b *binder) nextSlot() plan.Slot { return plan.Slot(len(b.statement.Slots)) }

//go:noinline
func (b *binder) emit(steps ...plan.Step) { b.steps = append(b.steps, steps...) }

func (b *binder) filter(condition typed) {
	b.emit(&plan.Filter{Origin: b.origin, Condition: condition.Expr})
}

// require keeps the rows of the FROM clause so far for which a condition is true. SQL leaves it open when that is tested.
func (b *binder) require(condition *plan.Expr) {
	b.emit(&plan.Filter{Origin: b.origin, Condition: condition, Movable: true})
}

func (f *frame) pipeline() *plan.Pipeline {
	return &plan.Pipeline{Steps: slices.Concat(f.with, f.steps)}
}

// nested returns the pipeline that write emits, and whether it reads the rows around it.
func (b *binder) nested(f frame, write func()) (body *plan.Pipeline, correlated bool) {
	f.parent, f.origin, f.floor = b.frame, b.origin, b.nextSlot()
	b.frame = &f
	write()
	body, b.frame = b.pipeline(), f.parent
	return body, f.readsCorrelatedWith || readsBelow(body, f.floor)
}

// readsBelow reports whether a pipeline reads a slot from before its first.
func readsBelow(body *plan.Pipeline, floor plan.Slot) (found bool) {
	plan.WalkExprs(body.Steps, func(e *plan.Expr) { found = found || e.Op == plan.Variable && e.Slot < floor })
	return found
}

// repeats reports whether a pipeline may run for many rows while the nearest common tables stay the same.
func (f *frame) repeats() bool {
	return f != nil && f.common == nil && !f.hasWith && (f.isSubquery || f.batched || f.parent.repeats())
}

// walk visits e and all that is below it, in its subqueries too.
func walk(e *plan.Expr, visit func(*plan.Expr)) {
	plan.WalkExprs([]plan.Step{&plan.Filter{Condition: e}}, visit)
}

func anywhere(e *plan.Expr, test func(*plan.Expr) bool) (found bool) {
	walk(e, func(part *plan.Expr) { found = found || test(part) })
	return found
}

func isVolatile(e *plan.Expr) bool { return e.Func != nil && e.Func.Volatile }

// computed puts each column in a slot of this pipeline, unless it is in one.
func (b *binder) computed(columns relation) relation {
	var bindings []plan.Binding
	columns = slices.Clone(columns)
	for i, c := range columns {
		if c.Op != plan.Variable || c.Slot < b.floor {
			columns[i].typed = b.newVariable(c.name, c.of, c.Offset)
			bindings = append(bindings, plan.Binding{Slot: columns[i].Slot, Value: c.Expr})
			b.noteCopy(c.typed, columns[i].Slot)
		}
	}
	if len(bindings) > 0 {
		b.emit(&plan.Project{Origin: b.origin, Bindings: bindings})
	}
	return columns
}

// computedValue is computed for one value.
func (b *binder) computedValue(value typed) typed {
	return b.computed(relation{{typed: value}})[0].typed
}

func (f *frame) isWithin(outer *frame) bool {
	return f == outer || f.parent != nil && f.parent.isWithin(outer)
}
