package sqlbinder

import (
	"slices"

	"github.com/ebbgraph/ebb/executor/plan"
)

// derived pairs the pipeline's rows with those of the steps that write emits. Unless
// they read the row, they run once for the statement.
func (b *binder) derived(name string, write func() relation) relation {
	return b.derivedOrMerged(name, write, func(*plainQuery) bool { return true })
}

// derivedOrMerged is derived, where mayMerge decides whether a plain query's tables become this pipeline's own.
func (b *binder) derivedOrMerged(name string, write func() relation, mayMerge func(*plainQuery) bool) (columns relation) {
	isFirst, floor := len(b.steps) == 0 && !b.batched, b.nextSlot()
	body, correlated := b.nested(frame{once: isFirst && b.once}, func() { columns = b.computed(write()) })
	// A body that varies reads nothing of the row, but does read a working table, or a common table that is filled more than once.
	varies, scan := correlated && !readsBelow(body, floor), recursiveScan(body)
	switch plain := b.asPlainQuery(body); {
	case plain != nil && mayMerge(plain):
		return b.merge(plain, columns)
	case varies && !b.repeats() && canFollow(b.steps, true):
		b.steps = slices.Concat(body.Steps, b.steps) // so that its rows look up the others, whose hash tables then last
	case varies:
		return b.joinOnce(name, body, columns)
	case scan != nil && b.once && canFollow(b.steps, false):
		b.steps, scan.RunsOnce = slices.Concat(body.Steps, b.steps), true
	case isFirst && b.once && canFollow(body.Steps, true):
		b.emit(body.Steps...)
		return b.exposeColumns(columns)
	case isFirst && (b.once || correlated):
		b.emit(body.Steps...)
	case correlated:
		b.emit(&plan.Apply{Origin: b.origin, Body: body, Returns: true, Fresh: columns.slots()})
	default:
		return b.joinOnce(name, body, columns)
	}
	b.inputs.Add(columns.slots()...)
	return columns
}

// exposeColumns follows a subquery that starts the pipeline and ends with a Project. Those of its columns that are
// a table's own are read straight from the row instead, so that a condition on one can reach the table's indexes.
func (b *binder) exposeColumns(columns relation) relation {
	var project *plan.Project
	if len(b.steps) > 0 {
		project, _ = b.steps[len(b.steps)-1].(*plan.Project)
	}
	for i, c := range columns {
		b.inputs.Add(c.Slot)
		for at := 0; project != nil && at < len(project.Bindings); at++ {
			value := project.Bindings[at].Value
			if project.Bindings[at].Slot == c.Slot && b.isFoundHere(value) {
				columns[i].Expr = value
				b.inputs.Add(value.Args[0].Slot)
			}
		}
	}
	if project != nil {
		project.Bindings = slices.DeleteFunc(project.Bindings, func(binding plan.Binding) bool {
			return slices.ContainsFunc(columns, func(c column) bool { return c.Expr == binding.Value })
		})
	}
	return columns
}

// isFoundHere reports whether a value is a column of a table that this pipeline's own steps find.
func (b *binder) isFoundHere(value *plan.Expr) bool {
	return slices.ContainsFunc(b.steps, func(step plan.Step) bool {
		match, isMatch := step.(*plan.Match)
		return isMatch && isColumnOf(match, value)
	})
}

// recursiveScan returns the step of a body that only scans a recursive table, or nil.
func recursiveScan(body *plan.Pipeline) *plan.ScanWith {
	if len(body.Steps) != 1 {
		return nil
	}
	scan, _ := body.Steps[0].(*plan.ScanWith)
	if scan == nil || scan.With.Recursion == nil || scan.Varies() {
		return nil
	}
	return scan
}

// canFollow reports whether the steps that start a FROM would give the same for each of another item's rows, if that came first.
// Unless withAny, they must only find rows of tables, which the planner can order for the best.
func canFollow(steps []plan.Step, withAny bool) bool {
	return !hasVolatile(steps) && !slices.ContainsFunc(steps, func(step plan.Step) bool {
		switch step.(type) {
		case *plan.Match, *plan.Filter:
			return false
		case *plan.Join, *plan.Optional, *plan.Apply, *plan.Project, *plan.Unwind:
			return !withAny || plan.Writes(step)
		default:
			return true
		}
	})
}

// plainQuery is one that only finds rows of tables, and picks their columns.
type plainQuery struct {
	match      *plan.Match
	conditions []*plan.Expr
	picked     []plan.Binding
}

// asPlainQuery returns nil for any other body.
func (b *binder) asPlainQuery(body *plan.Pipeline) *plainQuery {
	if len(body.Steps) < 2 {
		return nil
	}
	match, isMatch := body.Steps[0].(*plan.Match)
	project, isProject := body.Steps[len(body.Steps)-1].(*plan.Project)
	if !isMatch || !isProject || match.Edges != nil ||
		slices.ContainsFunc(match.Vertices, func(v plan.PatternVertex) bool { return b.tableOf[v.Slot] == nil }) ||
		slices.ContainsFunc(project.Bindings, func(column plan.Binding) bool { return !isColumnOf(match, column.Value) }) {
		return nil
	}
	plain := &plainQuery{match: match, picked: project.Bindings}
	for _, step := range body.Steps[1 : len(body.Steps)-1] {
		if !isCondition(step) {
			return nil
		}
		plain.conditions = append(plain.conditions, step.(*plan.Filter).Condition)
	}
	return plain
}

// isCondition reports whether a step is one of require's, and gives the same answer wherever it is tested.
func isCondition(step plan.Step) bool {
	filter, isFilter := step.(*plan.Filter)
	return isFilter && filter.Movable && !anywhere(filter.Condition, isVolatile)
}

func isColumnOf(match *plan.Match, e *plan.Expr) bool {
	return e.Op == plan.Property && e.Args[0].Op == plan.Variable && slices.Contains(match.Vertices, plan.PatternVertex{Slot: e.Args[0].Slot})
}

// merge makes a plain query's tables this pipeline's own, so that the planner orders them with the rest and uses their indexes.
func (b *binder) merge(plain *plainQuery, columns relation) relation {
	for _, vertex := range plain.match.Vertices {
		b.addToMatch(b.statement.Ref(vertex.Slot, plain.match.Clause.Offset))
	}
	for _, condition := range plain.conditions {
		b.require(condition)
	}
	for i, c := range columns {
		if at := slices.IndexFunc(plain.picked, func(column plan.Binding) bool { return column.Slot == c.Slot }); at >= 0 {
			columns[i].Expr = plain.picked[at].Value
		}
	}
	return columns
}

// joinOnce keeps a body's rows for every row to pair with. A Join keeps one slot, so several columns go in a list.
func (b *binder) joinOnce(name string, body *plan.Pipeline, columns relation) relation {
	join := &plan.Join{Origin: b.origin, Inner: body}
	if len(columns) == 1 {
		join.Slot = columns[0].Slot
	} else {
		packed := list(b.origin.Clause.Offset, columns.values()...)
		join.Slot = b.statement.NewSlot(name, packed.Type)
		body.Steps = append(body.Steps, &plan.Project{Origin: b.origin, Bindings: []plan.Binding{{Slot: join.Slot, Value: packed.Expr}}})
		for i, c := range columns {
			columns[i].typed = b.item(typed{Expr: b.statement.Ref(join.Slot, c.Offset)}, i, c.of)
		}
	}
	b.emit(join)
	b.inputs.Add(join.Slot)
	return columns
}
