package binder

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/executor/plan"
)

// declareGroups declares the variables within a quantifier as lists, which is what they are outside it.
func (b *binder) declareGroups(m *matcher, segment *plan.Segment, group *ast.Path) {
	var positions table[string, int]
	for position, element := range Elements(group) {
		name := element.Name
		earlier, isRepeated := positions.get(name.Text)
		switch {
		case name.Text == "":
		case !isRepeated:
			if _, found := b.scope.lookup(name.Text); found {
				panic(alreadyBound(name, ", so it cannot be declared within a quantifier; give that one another name, and compare the two in a WHERE"))
			}
			positions.put(name.Text, position)
			segment.Groups = append(segment.Groups, plan.Group{Slot: b.define(name, datum.TypeList), Position: position})
			if position%2 == 1 {
				m.edgeNames.put(name.Text, struct{}{})
			}
		case earlier%2 != position%2:
			panic(syntaxError("VariableTypeConflict", name.Offset, "the variable %s cannot be both a vertex and an edge", name.Text))
		case position%2 == 1:
			panic(edgeTwice(name))
		}
	}
}

// constrainSegment binds what a quantifier asks of each repetition. Within it, a variable stands for one vertex or edge.
func (b *binder) constrainSegment(segment *plan.Segment, written *ast.Edge) {
	b.pushScope()
	defer b.popScope()
	var conjuncts []*plan.Expr
	group := written.Group
	if group == nil {
		hop := &segment.Hops[0]
		if _, plain := labelNames(written.Labels, ast.LabelOr); !plain || written.Properties != nil || written.Where != nil || written.Cost != nil {
			hop.Edge = b.define(written.Name, datum.TypeEdge)
		}
		conjuncts, hop.Types, hop.Cost = b.constrainEdge(nil, written, hop.Edge)
		segment.Condition = b.conjunction(conjuncts)
		return
	}
	slots := NewHopSlots(b.statement, segment, group)
	for position, element := range Elements(group) {
		if earlier, isRepeated := b.scope.names.get(element.Name.Text); isRepeated {
			conjuncts = append(conjuncts, b.equalSlots(slots[position], earlier, element.Name.Offset))
		} else if element.Name.Text != "" {
			b.scope.names.put(element.Name.Text, slots[position])
		}
	}
	for i := range group.Vertices {
		if i > 0 {
			hop := &segment.Hops[i-1]
			conjuncts, hop.Types, hop.Cost = b.constrainEdge(conjuncts, &group.Edges[i-1], hop.Edge)
		}
		conjuncts = b.constrainVertex(conjuncts, &group.Vertices[i], slots[2*i])
	}
	segment.Condition = b.conjunction(b.constrainParts(conjuncts, group.Parts))
}
