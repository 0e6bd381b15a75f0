package sqlbinder

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/core/internal/ast"
	cypher "github.com/ebbgraph/ebb/core/internal/binder"
	"github.com/ebbgraph/ebb/executor/plan"
)

func (b *binder) constrainPath(match *plan.Match, path *pathPattern) {
	for i := range path.Edges {
		written, edge := &path.Edges[i], &match.Edges[path.first+i]
		if edge.Path != nil {
			b.constrainSegment(path, &edge.Path.Segments[0], written)
		} else {
			path.conditions, edge.Types, edge.Cost = b.constrainEdge(path.conditions, path, written, edge.Slot)
		}
	}
	path.conditions = append(b.constrainVertices(path.Path, path.vertices, 1), path.conditions...)
	path.conditions = b.constrainParts(path.conditions, path.Parts)
}

// constrainVertices finds the slot of each vertex at every stride among slots.
func (b *binder) constrainVertices(path *ast.Path, slots []plan.Slot, stride int) (conditions []typed) {
	for i := range path.Vertices {
		for _, element := range path.Vertices[i].Patterns() {
			conditions = b.constrain(conditions, *element, slots[i*stride], datum.KindVertex)
		}
	}
	return conditions
}

// constrain appends what an element's labels and WHERE ask of the entity in a slot.
func (b *binder) constrain(conditions []typed, element ast.Element, slot plan.Slot, kind datum.Kind) []typed {
	if element.Labels != nil {
		conditions = append(conditions, b.labelTest(element.Labels, b.statement.Ref(slot, element.Offset), kind))
	}
	if element.Where != nil {
		conditions = append(conditions, b.condition(element.Where, "WHERE"))
	}
	return conditions
}

// constrainEdge is constrain for one edge. It returns apart the labels that a search can go by, and the cost.
func (b *binder) constrainEdge(conditions []typed, path *pathPattern, written *ast.Edge, slot plan.Slot) (_ []typed, types []string, cost *plan.Expr) {
	element := written.Element
	if labels := element.Labels; labels != nil && (labels.Op == ast.LabelName ||
		labels.Op == ast.LabelOr && !slices.ContainsFunc(labels.Operands, func(l *ast.Labels) bool { return l.Op != ast.LabelName })) {
		for _, label := range append([]*ast.Labels{labels}, labels.Operands...) {
			if label.Op == ast.LabelName {
				types = append(types, b.matching.label(label, datum.KindEdge))
			}
		}
		element.Labels = nil
	}
	conditions = b.constrain(conditions, element, slot, datum.KindEdge)
	if written.Cost != nil {
		value := b.expr(written.Cost)
		if !datum.TypeNumber.Admits(value.Type) {
			panic(mismatch("DatatypeMismatch", written.Cost.Offset(), "argument of COST must be a number, not type %s", value.of))
		}
		path.costs, cost = append(path.costs, value), value.Expr
	}
	return conditions, types, cost
}

func (b *binder) constrainParts(conditions []typed, parts []ast.Part) []typed {
	for _, part := range parts {
		if part.Where != nil {
			conditions = append(conditions, b.condition(part.Where, "WHERE"))
		}
	}
	return conditions
}

// constrainSegment binds what a quantifier asks of each repetition. Within it, a variable stands for one vertex or edge.
func (b *binder) constrainSegment(path *pathPattern, segment *plan.Segment, written *ast.Edge) {
	var conditions []typed
	outside := map[*variable]variable{}
	standFor := func(element *ast.Element, slot plan.Slot) {
		v, value := b.matching.variables[element.Name.Text], b.statement.Ref(slot, element.Offset)
		switch {
		case v == nil:
		case v.isGroup:
			outside[v] = *v
			v.value, v.isGroup = value, false
		default:
			conditions = append(conditions, test(plan.Equal, typed{Expr: value}, typed{Expr: v.value}.copy()))
		}
	}
	if group := written.Group; group == nil {
		hop := &segment.Hops[0]
		hop.Edge = b.statement.NewSlot(written.Name.Text, datum.TypeEdge)
		standFor(&written.Element, hop.Edge)
		conditions, hop.Types, hop.Cost = b.constrainEdge(conditions, path, written, hop.Edge)
	} else {
		slots := cypher.NewHopSlots(b.statement, segment, group)
		for position, element := range cypher.Elements(group) {
			standFor(element, slots[position])
		}
		conditions = append(conditions, b.constrainVertices(group, slots, 2)...)
		for i := range group.Edges {
			hop := &segment.Hops[i]
			conditions, hop.Types, hop.Cost = b.constrainEdge(conditions, path, &group.Edges[i], hop.Edge)
		}
		conditions = b.constrainParts(conditions, group.Parts)
	}
	segment.Condition = conjunction(conditions)
	for v, list := range outside {
		*v = list
	}
}
