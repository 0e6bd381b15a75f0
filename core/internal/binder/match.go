package binder

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/executor/plan"
)

func (b *binder) matchClause(c *ast.Match) {
	match := b.match(c.Pattern, c.Where)
	if !c.Optional {
		b.emit(match)
		return
	}
	b.emit(&plan.Optional{Origin: b.origin, Body: &plan.Pipeline{Steps: []plan.Step{match}}, Fresh: match.Yields()})
}

// matcher builds one Match.
type matcher struct {
	*plan.Match
	// The slots that it finds are those from start up to end.
	start, end plan.Slot
	// elements has the slot of each vertex and edge, as written.
	elements  []plan.Slot
	bound     table[plan.Slot, struct{}]
	edgeNames table[string, struct{}]
	conjuncts []*plan.Expr
}

// match binds a pattern. It declares every variable first, because a condition on
// one element may read any other.
func (b *binder) match(pattern []ast.Path, where ast.Expr) *plan.Match {
	m := matcher{Match: &plan.Match{Origin: b.origin}, start: b.nextSlot(), elements: make([]plan.Slot, 0, 8)}
	for i := range pattern {
		b.declarePath(&m, &pattern[i])
	}
	m.end = b.nextSlot()
	elements, edges := m.elements, m.Edges
	for _, path := range pattern {
		for i := range path.Vertices {
			if i > 0 {
				b.constrainEdge(&m, &path.Edges[i-1], &edges[0])
				elements, edges = elements[1:], edges[1:]
			}
			vertex := &path.Vertices[i]
			m.conjuncts = b.constrain(m.conjuncts, vertex, vertex.Labels, elements[0])
			elements = elements[1:]
		}
	}
	if where != nil {
		m.conjuncts = appendConjuncts(m.conjuncts, b.condition(where, "WHERE"))
	}
	b.steerSearches(&m)
	m.Condition = b.conjunction(m.conjuncts)
	return m.Match
}

func (b *binder) declarePath(m *matcher, path *ast.Path) {
	if path.Search != ast.EveryPath {
		checkSearch(path)
	}
	first := len(m.elements)
	left := b.declareVertex(m, path.Vertices[0].Name)
	m.elements = append(m.elements, left)
	for i := range path.Edges {
		edge := b.declareEdge(m, &path.Edges[i], path.Search)
		edge.Left, edge.Right = left, b.declareVertex(m, path.Vertices[i+1].Name)
		m.Edges, m.elements, left = append(m.Edges, edge), append(m.elements, edge.Slot, edge.Right), edge.Right
	}
	if path.Name.Text != "" {
		m.Paths = append(m.Paths, b.namePath(path.Name, pathSlots(m.elements[first:])))
	}
}

// pathSlots picks, from a chain's vertices and edges, the first vertex and the edges.
func pathSlots(elements []plan.Slot) []plan.Slot {
	slots := append(make([]plan.Slot, 0, 1+len(elements)/2), elements[0])
	for i := 1; i < len(elements); i += 2 {
		slots = append(slots, elements[i])
	}
	return slots
}

func (b *binder) pathOf(slots []plan.Slot, offset int) *plan.Expr {
	parts := make([]*plan.Expr, len(slots))
	for i, slot := range slots {
		parts[i] = b.ref(slot, offset)
	}
	return b.node(plan.Path, datum.TypePath, offset, parts...)
}

func (b *binder) namePath(name ast.Name, slots []plan.Slot) plan.Binding {
	return plan.Binding{Slot: b.declare(name, datum.TypePath), Value: b.pathOf(slots, name.Offset)}
}

func (b *binder) declareVertex(m *matcher, name ast.Name) plan.Slot {
	slot, found := b.reuse(name, datum.TypeVertex)
	if !found {
		slot = b.define(name, datum.TypeVertex)
	}
	if !found || slot < m.start && m.bound.put(slot, struct{}{}) {
		m.Vertices = append(m.Vertices, plan.PatternVertex{Slot: slot, Bound: found})
	}
	return slot
}

var searches = [...]plan.Shortest{ast.EveryPath: plan.EveryPath, ast.OneShortest: plan.OneShortest, ast.AllShortest: plan.AllShortest}

func (b *binder) declareEdge(m *matcher, written *ast.Edge, search ast.Search) plan.PatternEdge {
	edge, t := plan.PatternEdge{Direction: direction(written)}, datum.TypeEdge
	if written.Repeats || search != ast.EveryPath {
		edge.Repeat, t = &plan.Repeat{Min: 1, Max: 1, Each: plan.NoSlot, Shortest: searches[search]}, datum.TypeList
	}
	if written.Repeats {
		edge.Repeat.Min, edge.Repeat.Max = written.Min, written.Max
	}
	name := written.Name
	earlier, found := b.reuse(name, t)
	if name.Text != "" && !m.edgeNames.put(name.Text, struct{}{}) {
		panic(syntaxError("RelationshipUniquenessViolation", name.Offset, "the edge %s comes twice in this pattern, but a match never uses an edge twice", name.Text))
	}
	if !found {
		edge.Slot = b.define(name, t)
		return edge
	}
	edge.Slot = b.statement.NewSlot("", t)
	m.conjuncts = append(m.conjuncts, b.node(plan.Equal, datum.TypeBool, name.Offset, b.ref(edge.Slot, name.Offset), b.ref(earlier, name.Offset)))
	return edge
}

func direction(edge *ast.Edge) plan.Direction {
	switch {
	case edge.PointsLeft == edge.PointsRight:
		return plan.Either
	case edge.PointsLeft:
		return plan.Incoming
	}
	return plan.Outgoing
}

func (b *binder) constrainEdge(m *matcher, written *ast.Edge, edge *plan.PatternEdge) {
	labels := written.Labels
	if types, plain := labelNames(labels, ast.LabelOr); plain {
		edge.Types, labels = types, nil
	}
	if edge.Repeat == nil {
		m.conjuncts = b.constrain(m.conjuncts, &written.Element, labels, edge.Slot)
		return
	}
	if labels == nil && written.Properties == nil && written.Where == nil {
		return
	}
	// Within its own brackets, the variable stands for each edge in turn.
	b.pushScope()
	each := b.define(written.Name, datum.TypeEdge)
	condition := b.conjunction(b.constrain(nil, &written.Element, labels, each))
	b.popScope()
	switch {
	case condition == nil:
	case b.readsBetween(condition, m.start, m.end):
		all := b.node(plan.All, datum.TypeBool, written.Offset, b.ref(edge.Slot, written.Offset), condition)
		all.Slot = each
		m.conjuncts = append(m.conjuncts, all)
	default:
		edge.Repeat.Condition, edge.Repeat.Each = condition, each
	}
}

// constrain appends what an element's labels, properties and WHERE ask of the entity in slot.
func (b *binder) constrain(conjuncts []*plan.Expr, element *ast.Element, labels *ast.Labels, slot plan.Slot) []*plan.Expr {
	if labels != nil {
		conjuncts = appendConjuncts(conjuncts, b.labelTest(labels, b.ref(slot, element.Offset)))
	}
	if element.Properties != nil {
		properties := b.searchedProperties(element.Properties)
		for i, key := range properties.Keys {
			conjuncts = append(conjuncts, b.hasProperty(slot, key, properties.Args[i]))
		}
	}
	if element.Where != nil {
		conjuncts = appendConjuncts(conjuncts, b.condition(element.Where, "WHERE"))
	}
	return conjuncts
}

// searchedProperties binds the properties of an element that is to be found, as a Map.
func (b *binder) searchedProperties(written ast.Expr) *plan.Expr {
	if parameter, ok := written.(*ast.Parameter); ok {
		panic(syntaxError("InvalidParameterUse", written.Offset(),
			"a parameter cannot stand for all the properties to look for; name them, as in {key: $%s.key}", parameter.Name))
	}
	return b.expr(written)
}

func (b *binder) hasProperty(slot plan.Slot, key string, value *plan.Expr) *plan.Expr {
	property := b.node(plan.Property, datum.TypeAny, value.Offset, b.ref(slot, value.Offset))
	property.Name = key
	return b.node(plan.Equal, datum.TypeBool, value.Offset, property, value)
}
