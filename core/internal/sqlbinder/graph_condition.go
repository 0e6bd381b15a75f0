package sqlbinder

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
)

func (b *binder) constrainPath(p *pattern, path *pathPattern) {
	var conditions []typed
	for i, elements := range path.Vertices {
		for _, element := range elements {
			conditions = b.constrain(conditions, element, b.statement.Ref(path.vertices[i], element.Offset), datum.KindVertex)
		}
	}
	var searched []plan.Slot
	for i := range path.Edges {
		edge := &p.Edges[path.first+i]
		conditions = b.constrainEdge(conditions, p, &path.Edges[i], edge)
		if edge.Repeat != nil && edge.Repeat.Shortest == plan.AnyShortest {
			searched = append(searched, edge.Slot)
		}
	}
	for _, where := range path.Where {
		conditions = append(conditions, b.condition(where, "WHERE"))
	}
	for _, condition := range conditions {
		if readsAny(condition.Expr, searched) {
			panic(unsupported(condition.Offset, "within ANY SHORTEST, a condition that reads both a repeated edge and the rest of the pattern is not supported"))
		}
	}
	// A repeated edge keeps to the mode by itself.
	if edges := path.Edges; path.mode >= plan.Acyclic && (len(edges) > 1 || len(edges) == 1 && !edges[0].Repeats) {
		conditions = append(conditions, call(&hasDistinctVertices, boolean, path.Offset(), typed{Expr: path.value}.copy(), b.literal(path.mode == plan.Simple, path.Offset())))
	}
	p.conditions = append(p.conditions, conditions...)
}

// constrain appends what an element's labels and WHERE ask of an entity.
func (b *binder) constrain(conditions []typed, element ast.Element, entity *plan.Expr, kind datum.Kind) []typed {
	if element.Labels != nil {
		conditions = append(conditions, b.labelTest(element.Labels, entity, kind))
	}
	if element.Where != nil {
		conditions = append(conditions, b.condition(element.Where, "WHERE"))
	}
	return conditions
}

func (b *binder) constrainEdge(conditions []typed, p *pattern, written *sqlast.EdgePattern, edge *plan.PatternEdge) []typed {
	element := written.Element
	if labels := element.Labels; labels != nil && (labels.Op == ast.LabelName ||
		labels.Op == ast.LabelOr && !slices.ContainsFunc(labels.Operands, func(l *ast.Labels) bool { return l.Op != ast.LabelName })) {
		for _, label := range append([]*ast.Labels{labels}, labels.Operands...) {
			if label.Op == ast.LabelName {
				edge.Types = append(edge.Types, b.matching.label(label, datum.KindEdge))
			}
		}
		element.Labels = nil
	}
	if edge.Repeat == nil {
		return b.constrain(conditions, element, b.statement.Ref(edge.Slot, element.Offset), datum.KindEdge)
	}
	each := b.statement.Ref(b.statement.NewSlot(element.Name.Text, datum.TypeEdge), element.Offset)
	ofEach := b.constrainEach(element, written.Around, each, edge.Direction)
	if len(ofEach) == 0 {
		return conditions
	}
	condition := test(plan.And, ofEach...)
	if !readsAny(condition.Expr, p.slots()) {
		edge.Repeat.Condition, edge.Repeat.Each = condition.Expr, each.Slot
		return conditions
	}
	all := test(plan.All, typed{Expr: b.statement.Ref(edge.Slot, element.Offset)}, condition)
	all.Slot = each.Slot
	return append(conditions, all)
}

// constrainEach binds what a quantifier asks of each repetition, where its variables stand for one element each.
func (b *binder) constrainEach(edge ast.Element, around *sqlast.PathPattern, each *plan.Expr, direction plan.Direction) (conditions []typed) {
	var restores []func()
	standFor := func(name ast.Name, value *plan.Expr) {
		if v := b.matching.variables[name.Text]; v != nil {
			outside := *v
			v.value, v.isGroup, restores = value, false, append(restores, func() { *v = outside })
		}
	}
	standFor(edge.Name, each)
	if around == nil {
		around = &sqlast.PathPattern{}
	}
	var ends [2]*plan.Expr
	for i, elements := range around.Vertices {
		name := "endNode"
		if i == 0 == (direction == plan.Outgoing) {
			name = "startNode"
		}
		ends[i] = call(function.Lookup(name), agtype, edge.Offset, typed{Expr: each}).Expr
		ends[i].Type = datum.TypeVertex
		for _, element := range elements {
			if direction == plan.Either && (element.Name.Text != "" || element.Labels != nil || element.Where != nil) {
				panic(unsupported(element.Offset, "within a quantifier, naming or testing the vertices of an edge that may go either way is not supported"))
			}
			standFor(element.Name, ends[i])
		}
	}
	conditions = b.constrain(conditions, edge, each, datum.KindEdge)
	for i, elements := range around.Vertices {
		for _, element := range elements {
			conditions = b.constrain(conditions, element, ends[i], datum.KindVertex)
		}
	}
	for _, where := range around.Where {
		conditions = append(conditions, b.condition(where, "WHERE"))
	}
	for _, restore := range restores {
		restore()
	}
	return conditions
}

// hasDistinctVertices tests that a path repeats no vertex, except perhaps its first as its last.
var hasDistinctVertices = function.Def{
	Name: "passes_each_vertex_once", Params: []function.Param{{Name: "path", Type: datum.TypePath}, {Name: "mayClose", Type: datum.TypeBool}},
	Call: func(env *function.Env, args []datum.Value) datum.Value {
		parts := args[0].Items()
		for i := 2; i < len(parts); i += 2 {
			earlier := parts[:i]
			if i == len(parts)-1 && args[1].IsTrue() {
				earlier = earlier[1:]
			}
			env.Spend(i >> 4)
			if slices.Contains(earlier, parts[i]) {
				return datum.Bool(false)
			}
		}
		return datum.Bool(true)
	},
}
