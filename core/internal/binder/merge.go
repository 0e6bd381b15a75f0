package binder

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
)

// merge binds the pattern as one to create, and derives from that the one to find.
func (b *binder) merge(c *ast.Merge) {
	start := b.nextSlot()
	create := &plan.Create{Origin: b.origin, ForMerge: true}
	elements := b.createPath(create, &c.Path)
	b.computeOnce(create, start)
	match := b.matchCreated(create, &c.Path, elements, start)

	name, path := c.Path.Name, pathSlots(elements)
	b.requireNew(name)
	b.emit(&plan.Merge{
		Origin: b.origin,
		Match:  b.mergeBranch(match, c.OnMatch, name, path),
		Create: b.mergeBranch(create, c.OnCreate, name, path),
		Fresh:  match.Yields(),
	})
	if name.Text != "" {
		b.project([]plan.Binding{b.namePath(name, path)})
	}
}

// computeOnce moves to a Project the labels and property values that the search and the
// creation cannot each have a copy of: volatile ones, and those with a pipeline.
func (b *binder) computeOnce(create *plan.Create, start plan.Slot) {
	var made table[plan.Slot, struct{}]
	var bindings []plan.Binding
	once := func(value *plan.Expr) *plan.Expr {
		if value == nil || !anywhere(value, func(e *plan.Expr) bool { return isVolatile(e) || e.Query != nil }) {
			return value
		}
		b.eachRead(value, func(read *plan.Expr) {
			if read.Slot >= start && made.has(read.Slot) {
				panic(syntaxError("NonConstantExpression", read.Offset,
					"a property value with a subquery or a random part is computed before the MERGE, so it cannot read what that finds"))
			}
		})
		return b.ref(b.slotFor("", value, &bindings), value.Offset)
	}
	for i := range create.Elements {
		entity := &create.Elements[i]
		entity.LabelsFrom = once(entity.LabelsFrom)
		for i, value := range argsOf(entity.Properties) {
			entity.Properties.Args[i] = once(value)
		}
		made.put(entity.Slot, struct{}{})
	}
	b.project(bindings)
}

func argsOf(e *plan.Expr) []*plan.Expr {
	if e == nil {
		return nil
	}
	return e.Args
}

// matchCreated returns the Match that finds what create would make.
func (b *binder) matchCreated(create *plan.Create, path *ast.Path, elements []plan.Slot, start plan.Slot) *plan.Match {
	match := &plan.Match{Origin: b.origin}
	var vertices []plan.Slot
	for i := 0; i < len(elements); i += 2 {
		vertices = append(vertices, elements[i])
	}
	for _, slot := range distinct(vertices) {
		match.Vertices = append(match.Vertices, plan.PatternVertex{Slot: slot, Bound: slot < start})
	}
	for i := range path.Edges {
		written := &path.Edges[i]
		types, _ := labelNames(written.Labels, ast.LabelOr)
		match.Edges = append(match.Edges, plan.PatternEdge{
			Slot: elements[2*i+1], Left: vertices[i], Right: vertices[i+1],
			Direction: Direction(written), Types: types,
		})
	}
	var conjuncts []*plan.Expr
	for _, entity := range create.Elements {
		if !entity.IsEdge {
			for _, label := range entity.Labels {
				conjuncts = append(conjuncts, b.hasLabel(label, plan.HasLabel, b.ref(entity.Slot, entity.Offset), entity.Offset))
			}
		}
		if entity.LabelsFrom != nil {
			conjuncts = append(conjuncts, b.apply(&function.HasAllLabels, entity.Offset, b.ref(entity.Slot, entity.Offset), b.clone(entity.LabelsFrom)))
		}
		for i, value := range argsOf(entity.Properties) {
			conjuncts = append(conjuncts, b.hasProperty(entity.Slot, entity.Properties.Keys[i], b.clone(value)))
		}
	}
	match.Condition = b.conjunction(conjuncts)
	return match
}

// mergeBranch returns the pipeline of first and then action, if there is one. The
// path is put together there only if action reads it.
func (b *binder) mergeBranch(first plan.Step, action *ast.Set, name ast.Name, path []plan.Slot) *plan.Pipeline {
	if action == nil {
		return &plan.Pipeline{Steps: []plan.Step{first}}
	}
	enclosing := b.open(setting{role: clauseBody, outer: b.scope})
	b.emit(first)
	slot := plan.NoSlot
	if name.Text != "" {
		slot = b.define(name, datum.TypePath)
	}
	b.begin(action.Head)
	set := b.set(action)
	readsPath := func(e *plan.Expr) bool { return e != nil && b.readsBetween(e, slot, slot+1) }
	if slot != plan.NoSlot && slices.ContainsFunc(set.Items, func(item plan.SetItem) bool {
		return readsPath(item.Target) || readsPath(item.Key) || readsPath(item.Value)
	}) {
		b.project([]plan.Binding{{Slot: slot, Value: b.pathOf(path, name.Offset)}})
	}
	b.emit(set)
	return b.close(enclosing)
}
