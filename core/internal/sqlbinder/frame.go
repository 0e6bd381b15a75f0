package sqlbinder

import (
	"slices"

	"github.com/ebbgraph/ebb/executor/plan"
)

// frame is a pipeline being written. Its parts stay apart until it is closed, so
// that a condition can still go to the earliest of them that has all it reads.
type frame struct {
	origin plan.Origin
	parts  []*part
	// provider has the part that fills each slot of the FROM clause.
	provider map[plan.Slot]int
	// floor is its first slot. Those below belong to enclosing pipelines.
	floor plan.Slot
	// once is whether it runs once in the statement, and batched whether it starts from many rows at a time.
	once, batched bool
}

type part struct {
	steps []plan.Step
	// match or join is its first step, if that can use a condition to find rows.
	match *plan.Match
	join  *plan.Join
}

// begin makes a clause the origin of the steps that follow.
func (b *binder) begin(keyword string, offset int) {
	b.origin = plan.Origin{Clause: &plan.Clause{Keyword: keyword, Offset: offset}}
}

func (b *binder) nextSlot() plan.Slot { return plan.Slot(len(b.statement.Slots)) }

func (b *binder) emit(steps ...plan.Step) { b.parts = append(b.parts, &part{steps: steps}) }

func (b *binder) filter(condition typed) {
	b.emit(&plan.Filter{Origin: b.origin, Condition: condition.Expr})
}

// provide notes that the last part fills some slots.
func (b *binder) provide(slots ...plan.Slot) {
	if b.provider == nil {
		b.provider = map[plan.Slot]int{}
	}
	for _, slot := range slots {
		b.provider[slot] = len(b.parts) - 1
	}
}

func (f *frame) pipeline() *plan.Pipeline {
	p := &plan.Pipeline{}
	for _, part := range f.parts {
		p.Steps = append(p.Steps, part.steps...)
	}
	return p
}

// nested returns the pipeline that write emits, and whether it reads the rows around it.
func (b *binder) nested(f frame, write func()) (body *plan.Pipeline, correlated bool) {
	enclosing := b.frame
	f.origin, f.floor = b.origin, b.nextSlot()
	b.frame = &f
	write()
	body, b.frame = b.pipeline(), enclosing
	plan.WalkExprs(body.Steps, func(e *plan.Expr) { correlated = correlated || e.Op == plan.Variable && e.Slot < f.floor })
	return body, correlated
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

// require keeps the rows of the FROM clause so far for which a condition is true.
func (b *binder) require(condition *plan.Expr) {
	for _, conjunct := range condition.Conjuncts() {
		if len(b.parts) == 0 || anywhere(conjunct, isVolatile) {
			b.filter(typed{Expr: conjunct})
			continue
		}
		at := 0
		walk(conjunct, func(e *plan.Expr) {
			if e.Op == plan.Variable {
				at = max(at, b.provider[e.Slot])
			}
		})
		switch p := b.parts[at]; {
		case p.match != nil && p.match.Condition.Op == plan.And:
			p.match.Condition.Args = append(p.match.Condition.Args, conjunct)
		case p.join == nil || !b.narrowJoin(p.join, conjunct):
			p.steps = append(p.steps, &plan.Filter{Origin: b.origin, Condition: conjunct})
		}
	}
}

// narrowJoin makes a condition a filter of a join's inner rows, or a key to hash them by, if it can be.
func (b *binder) narrowJoin(join *plan.Join, condition *plan.Expr) bool {
	isInner := func(e *plan.Expr) bool { return e.Op == plan.Variable && e.Slot == join.Slot }
	isOnlyInner := func(side *plan.Expr) bool {
		return anywhere(side, isInner) && !anywhere(side, func(e *plan.Expr) bool { return e.Op == plan.Variable && !isInner(e) })
	}
	if isOnlyInner(condition) {
		join.Inner.Steps = append(join.Inner.Steps, &plan.Filter{Origin: join.Origin, Condition: condition})
		return true
	}
	for i := 0; condition.Op == plan.Equal && i < 2; i++ {
		if inner, outer := condition.Args[i], condition.Args[1-i]; isOnlyInner(inner) && !anywhere(outer, isInner) {
			key := plan.Binding{Slot: b.statement.NewSlot("", inner.Type), Value: inner}
			join.Inner.Steps = append(join.Inner.Steps, &plan.Project{Origin: join.Origin, Bindings: []plan.Binding{key}})
			join.InnerKeys, join.Keys = append(join.InnerKeys, key.Slot), append(join.Keys, outer)
			join.Comparison = condition.Comparison
			return true
		}
	}
	return false
}

// computed puts each column in a slot of this pipeline, unless it is in one.
func (b *binder) computed(columns relation) relation {
	var bindings []plan.Binding
	columns = slices.Clone(columns)
	for i, c := range columns {
		if c.Op != plan.Variable || c.Slot < b.floor {
			columns[i].typed = b.newVariable(c.name, c.of, c.Offset)
			bindings = append(bindings, plan.Binding{Slot: columns[i].Slot, Value: c.Expr})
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
