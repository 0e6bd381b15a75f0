package binder

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/executor/plan"
)

func (b *binder) matchClause(c *ast.Match) {
	match := b.match(c.Pattern, c.Where)
	for _, name := range c.Hinted {
		b.resolve(name.Text, name.Offset)
	}
	if !c.Optional {
		b.emit(match)
		return
	}
	b.emit(&plan.Optional{Origin: b.origin, Body: &plan.Pipeline{Steps: []plan.Step{match}}, Fresh: match.Yields()})
}

// matcher builds one Match.
type matcher struct {
	*plan.Match
	// start is the first slot that it finds.
	start     plan.Slot
	paths     []declaredPath
	bound     table[plan.Slot, struct{}]
	edgeNames table[string, struct{}]
}

// declaredPath is a path pattern whose variables have their slots.
type declaredPath struct {
	*ast.Path
	// elements has the slot of each vertex and edge, as written.
	elements  []plan.Slot
	firstEdge int // in the Match
	slot      plan.Slot
	conjuncts []*plan.Expr
}

// match binds a pattern. It declares every variable first, because a condition on
// one element may read any other.
func (b *binder) match(pattern []ast.Path, where ast.Expr) *plan.Match {
	m := matcher{Match: &plan.Match{Origin: b.origin}, start: b.nextSlot(), paths: make([]declaredPath, len(pattern))}
	for i := range pattern {
		m.paths[i] = declaredPath{Path: &pattern[i], firstEdge: len(m.Edges), slot: plan.NoSlot}
		b.declarePath(&m, &m.paths[i])
	}
	var conjuncts []*plan.Expr
	for i := range m.paths {
		path := &m.paths[i]
		b.constrainPath(&m, path)
		if !NeedsChain(path.Path) {
			conjuncts = append(conjuncts, path.conjuncts...)
			continue
		}
		chain := NewChain(b.statement, path.Path, path.firstEdge, plan.Trail)
		chain.Condition, chain.Path, chain.UniqueEdges = b.conjunction(path.conjuncts), path.slot, chain.Mode != plan.Walk
		if path.Selector.Count != nil {
			chain.Selector.Count = b.expr(path.Selector.Count)
		}
		m.Chains = append(m.Chains, chain)
	}
	if where != nil {
		conjuncts = appendConjuncts(conjuncts, b.condition(where, "WHERE"))
	}
	m.Condition = b.conjunction(conjuncts)
	return m.Match
}

func (b *binder) declarePath(m *matcher, path *declaredPath) {
	if path.Selector.IsFunction {
		checkShortestPath(path.Path)
	}
	left := b.declareVertex(m, path, &path.Vertices[0])
	path.elements = append(make([]plan.Slot, 0, 1+2*len(path.Edges)), left)
	for i := range path.Edges {
		edge := b.declareEdge(m, path, &path.Edges[i])
		edge.Left, edge.Right = left, b.declareVertex(m, path, &path.Vertices[i+1])
		if path.Mode == "walk" { // so that it is unique among no others
			edge.Trail = 1 + len(m.Edges)
		}
		m.Edges, path.elements, left = append(m.Edges, edge), append(path.elements, edge.Slot, edge.Right), edge.Right
	}
	b.declarePart(m, path, ast.Part{Name: path.Name, Last: len(path.Edges)})
	for _, part := range path.Parts {
		b.declarePart(m, path, part)
	}
}

func checkShortestPath(path *ast.Path) {
	if len(path.Edges) != 1 || path.Edges[0].Group != nil {
		panic(syntaxError("InvalidRelationshipPattern", path.Offset, "a shortest path's pattern must have one edge, as in (a)-[*]->(b)"))
	}
	if edge := path.Edges[0]; edge.Min > 1 {
		panic(syntaxError("InvalidRelationshipPattern", edge.Offset, "a shortest path's least length must be 0 or 1"))
	}
}

// declarePart gives a stretch of a path its name, if it has one.
func (b *binder) declarePart(m *matcher, path *declaredPath, part ast.Part) {
	if part.Name.Text == "" {
		return
	}
	isWhole := part.Last-part.First == len(path.Edges)
	switch {
	case isWhole && path.slot != plan.NoSlot:
		b.requireNew(part.Name)
		b.scope.names.put(part.Name.Text, path.slot)
		return
	case !isWhole && path.HasCost():
		panic(syntaxError("UnsupportedFeature", part.Name.Offset, "naming a part of a path that has a COST is not supported"))
	}
	named := b.namePath(part.Name, pathSlots(path.elements[2*part.First:2*part.Last+1]))
	m.Paths = append(m.Paths, named)
	if isWhole {
		path.slot = named.Slot
	}
}

// declareVertex returns the one slot for all the patterns of a vertex.
func (b *binder) declareVertex(m *matcher, path *declaredPath, written *ast.Element) plan.Slot {
	earlier, name := plan.NoSlot, written.Name
	if written.Before != nil {
		earlier = b.declareVertex(m, path, written.Before)
	}
	slot, found := b.reuse(name, datum.TypeVertex)
	if !found && earlier != plan.NoSlot {
		if name.Text != "" {
			b.scope.names.put(name.Text, earlier)
		}
		return earlier
	}
	if !found {
		slot = b.define(name, datum.TypeVertex)
	}
	if !found || slot < m.start && m.bound.put(slot, struct{}{}) {
		m.Vertices = append(m.Vertices, plan.PatternVertex{Slot: slot, Bound: found})
	}
	if earlier != plan.NoSlot && earlier != slot {
		path.conjuncts = append(path.conjuncts, b.equalSlots(slot, earlier, name.Offset))
	}
	return slot
}

func (b *binder) equalSlots(left, right plan.Slot, offset int) *plan.Expr {
	return b.node(plan.Equal, datum.TypeBool, offset, b.ref(left, offset), b.ref(right, offset))
}

func (b *binder) declareEdge(m *matcher, path *declaredPath, written *ast.Edge) plan.PatternEdge {
	edge, t := plan.PatternEdge{Direction: Direction(written)}, datum.TypeEdge
	if written.Repeats || path.Selector.IsFunction {
		edge.Path, t = NewPathPattern(b.statement, path.Path, written, plan.Trail), datum.TypeList
		edge.Direction, edge.Path.UniqueEdges = edge.Path.Segments[0].Hops[0].Direction, edge.Path.Mode != plan.Walk
	}
	name := written.Name
	earlier, found := b.reuse(name, t)
	if name.Text != "" && !m.edgeNames.put(name.Text, struct{}{}) && path.Mode != "walk" {
		panic(edgeTwice(name))
	}
	if found {
		edge.Slot = b.statement.NewSlot("", t)
		path.conjuncts = append(path.conjuncts, b.equalSlots(edge.Slot, earlier, name.Offset))
	} else {
		edge.Slot = b.define(name, t)
	}
	if edge.Path != nil {
		edge.Path.Segments[0].Edges = edge.Slot
	}
	if written.Group != nil {
		b.declareGroups(m, &edge.Path.Segments[0], written.Group)
	}
	return edge
}

func edgeTwice(name ast.Name) *fault.Error {
	return syntaxError("RelationshipUniquenessViolation", name.Offset, "the edge %s comes twice in this pattern, but a match never uses an edge twice", name.Text)
}

func (b *binder) constrainPath(m *matcher, path *declaredPath) {
	for i := range path.Vertices {
		if i > 0 {
			written, edge := &path.Edges[i-1], &m.Edges[path.firstEdge+i-1]
			if edge.Path != nil {
				b.constrainSegment(&edge.Path.Segments[0], written)
			} else {
				path.conjuncts, edge.Types, edge.Cost = b.constrainEdge(path.conjuncts, written, edge.Slot)
			}
		}
		path.conjuncts = b.constrainVertex(path.conjuncts, &path.Vertices[i], path.elements[2*i])
	}
	path.conjuncts = b.constrainParts(path.conjuncts, path.Parts)
}

func (b *binder) constrainVertex(conjuncts []*plan.Expr, written *ast.Element, slot plan.Slot) []*plan.Expr {
	if written.Before != nil {
		conjuncts = b.constrainVertex(conjuncts, written.Before, slot)
	}
	return b.constrain(conjuncts, written, written.Labels, slot)
}

// constrainEdge is constrain for one edge. It returns apart the types that a search can go by, and the cost.
func (b *binder) constrainEdge(conjuncts []*plan.Expr, written *ast.Edge, slot plan.Slot) (_ []*plan.Expr, types []string, cost *plan.Expr) {
	labels := written.Labels
	if names, plain := labelNames(labels, ast.LabelOr); plain {
		types, labels = names, nil
	}
	conjuncts = b.constrain(conjuncts, &written.Element, labels, slot)
	if written.Cost != nil {
		cost = require(b.expr(written.Cost), datum.TypeNumber, "COST")
	}
	return conjuncts, types, cost
}

func (b *binder) constrainParts(conjuncts []*plan.Expr, parts []ast.Part) []*plan.Expr {
	for _, part := range parts {
		if part.Where != nil {
			conjuncts = appendConjuncts(conjuncts, b.condition(part.Where, "WHERE"))
		}
	}
	return conjuncts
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
