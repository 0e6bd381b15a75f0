package binder

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
)

func (b *binder) create(c *ast.Create) {
	step := &plan.Create{Origin: b.origin}
	var named [][]plan.Slot
	for i := range c.Pattern {
		if elements := b.createPath(step, &c.Pattern[i]); c.Pattern[i].Name.Text != "" {
			named = append(named, pathSlots(elements))
		}
	}
	b.emit(step)
	// A path has its value only once the whole step is done.
	var paths []plan.Binding
	for _, path := range c.Pattern {
		if path.Name.Text != "" {
			paths = append(paths, b.namePath(path.Name, named[len(paths)]))
		}
	}
	b.project(paths)
}

// createPath adds a chain's new elements to step, and returns the slots of all its
// vertices and edges in turn. Properties may read only what is made before them.
func (b *binder) createPath(step *plan.Create, path *ast.Path) []plan.Slot {
	if path.Selector.Search != ast.EveryPath {
		panic(syntaxError("UnexpectedSyntax", path.Offset, "%s cannot take a shortest path", b.origin.Clause.Keyword))
	}
	if path.Mode != "" || len(path.Parts) > 0 || path.HasCost() || slices.ContainsFunc(path.Vertices, func(v ast.Element) bool { return v.Before != nil }) {
		panic(syntaxError("UnexpectedSyntax", path.Offset, "%s takes a plain chain of vertices and edges; modes, costs and parts in parentheses are for MATCH", b.origin.Clause.Keyword))
	}
	if len(path.Edges) == 0 {
		b.requireNew(path.Vertices[0].Name)
	}
	left := b.createVertex(step, &path.Vertices[0])
	elements := append(make([]plan.Slot, 0, 2*len(path.Edges)+1), left)
	for i := range path.Edges {
		right := b.createVertex(step, &path.Vertices[i+1])
		elements = append(elements, b.createEdge(step, &path.Edges[i], left, right), right)
		left = right
	}
	return elements
}

func (b *binder) createVertex(step *plan.Create, written *ast.Element) plan.Slot {
	if slot, found := b.reuse(written.Name, datum.TypeVertex); found {
		if written.Properties != nil || written.Where != nil || written.Labels != nil && !repeatsLabels(step, slot, written.Labels) {
			panic(alreadyBound(written.Name, ", so it cannot be given labels or properties here; use SET"))
		}
		return slot
	}
	return b.createElement(step, written, plan.NewEntity{}, datum.TypeVertex)
}

// repeatsLabels reports whether step makes the vertex with just these labels, as in
// (x:A)-[:T]->(x:A). AGE accepts that, and it asks nothing new of the vertex.
func repeatsLabels(step *plan.Create, slot plan.Slot, labels *ast.Labels) bool {
	i, made := slices.BinarySearchFunc(step.Elements, slot, func(e plan.NewEntity, slot plan.Slot) int { return int(e.Slot - slot) })
	names, plain := labelNames(labels, ast.LabelAnd)
	return made && plain && slices.Equal(names, step.Elements[i].Labels)
}

func (b *binder) createEdge(step *plan.Create, written *ast.Edge, left, right plan.Slot) plan.Slot {
	b.requireNew(written.Name)
	keyword := b.origin.Clause.Keyword
	if written.Repeats {
		panic(syntaxError("CreatingVarLength", written.Offset, "%s cannot make an edge of variable length", keyword))
	}
	if written.Labels == nil || written.Labels.Op != ast.LabelName && written.Labels.Op != ast.LabelsAll {
		panic(syntaxError("NoSingleRelationshipType", written.Offset, "%s needs exactly one type for an edge, as in -[:TYPE]->", keyword))
	}
	edge := plan.NewEntity{IsEdge: true, Start: left, End: right}
	switch d := Direction(written); {
	case d == plan.Incoming:
		edge.Start, edge.End = right, left
	case d == plan.Either && !step.ForMerge:
		panic(syntaxError("RequiresDirectedRelationship", written.Offset, "%s needs one direction for an edge: -[...]-> or <-[...]-", keyword))
	}
	return b.createElement(step, &written.Element, edge, datum.TypeEdge)
}

func (b *binder) createElement(step *plan.Create, written *ast.Element, entity plan.NewEntity, t datum.Type) plan.Slot {
	if written.Where != nil {
		panic(syntaxError("UnexpectedSyntax", written.Where.Offset(), "%s cannot take WHERE within its pattern", b.origin.Clause.Keyword))
	}
	entity.Labels, entity.LabelsFrom = b.givenLabels(written.Labels)
	if entity.IsEdge && entity.LabelsFrom != nil {
		entity.LabelsFrom.Func = &function.TypeList
	}
	switch {
	case written.Properties == nil:
	case step.ForMerge:
		entity.Properties = b.searchedProperties(written.Properties)
	default:
		entity.Properties = b.expr(written.Properties)
	}
	entity.Slot, entity.Offset = b.define(written.Name, t), written.Offset
	step.Elements = append(step.Elements, entity)
	return entity.Slot
}
