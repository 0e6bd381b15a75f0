package sqlbinder

import (
	"cmp"
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/core/internal/ast"
	cypher "github.com/ebbgraph/ebb/core/internal/binder"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

// pathPattern is one of a GRAPH_TABLE's paths, once its variables have their slots.
type pathPattern struct {
	*ast.Path
	vertices   []plan.Slot
	first      int // of its edges, in the Match
	conditions []typed
	// chain is what it asks of its paths as a whole, or nil.
	chain *plan.Chain
	// costs has its COST expressions.
	costs []typed
}

// patterns emits the one Match that finds all the paths. It declares every variable first, since any condition may read any.
func (b *binder) patterns() {
	m, match := b.matching, &plan.Match{Origin: b.origin}
	paths := make([]*pathPattern, len(m.Paths))
	for i := range m.Paths {
		paths[i] = b.declarePath(match, &m.Paths[i])
	}
	var conditions []typed
	for _, path := range paths {
		b.constrainPath(match, path)
		if path.chain == nil {
			conditions = append(conditions, path.conditions...)
			continue
		}
		path.chain.Condition = conjunction(path.conditions)
		if count := path.Selector.Count; count != nil {
			path.chain.Selector.Count = b.cast(b.expr(count), bigint, sqltype.Assignment).Expr
		}
		match.Chains = append(match.Chains, *path.chain)
	}
	if m.Where != nil {
		conditions = append(conditions, b.condition(m.Where, "WHERE"))
	}
	match.Condition = conjunction(conditions)
	b.emit(match)
}

// conjunction is nil if there are no conditions.
func conjunction(conditions []typed) *plan.Expr {
	if len(conditions) == 0 {
		return nil
	}
	return test(plan.And, conditions...).Expr
}

func (b *binder) declarePath(match *plan.Match, written *ast.Path) *pathPattern {
	path := &pathPattern{Path: written, first: len(match.Edges)}
	for i := range written.Vertices {
		path.vertices = append(path.vertices, b.declareVertex(match, path, written.Vertices[i].Patterns()))
	}
	for i := range written.Edges {
		edge := b.declareEdge(path, &written.Edges[i])
		edge.Left, edge.Right, edge.Trail = path.vertices[i], path.vertices[i+1], len(match.Edges)
		if written.Mode == "trail" {
			edge.Trail = path.first
		}
		match.Edges = append(match.Edges, edge)
	}
	if cypher.NeedsChain(written) {
		chain := cypher.NewChain(b.statement, written, path.first, plan.Walk)
		path.chain = &chain
	}
	for _, part := range append([]ast.Part{{Name: written.Name, Last: len(written.Edges)}}, written.Parts...) {
		if part.Name.Text != "" {
			b.declarePart(match, path, part)
		}
	}
	return path
}

func (b *binder) declarePart(match *plan.Match, path *pathPattern, part ast.Part) {
	offset := part.Name.Offset
	value := &plan.Expr{Op: plan.Path, Type: datum.TypePath, Offset: offset, Args: []*plan.Expr{b.statement.Ref(path.vertices[part.First], offset)}}
	for _, edge := range match.Edges[path.first:][part.First:part.Last] {
		value.Args = append(value.Args, b.statement.Ref(edge.Slot, offset))
	}
	v := b.declare(&ast.Element{Name: part.Name}, &variable{value: value, kind: datum.KindPath})
	switch {
	case !path.HasCost():
	case part.Last-part.First < len(path.Edges):
		panic(unsupported(offset, "naming a part of a path that has a COST is not supported"))
	default:
		v.weighed = path
	}
}

// declare returns the variable that an element's name already stands for, or else makes it stand for a new one.
func (b *binder) declare(element *ast.Element, fresh *variable) *variable {
	name, variables := element.Name, b.matching.variables
	v := variables[name.Text]
	switch {
	case v == nil:
		v = fresh
		if name.Text != "" {
			variables[name.Text] = v
		}
	case v.kind != fresh.kind:
		panic(invalid("DuplicateAlias", name.Offset, "the variable %s cannot be both %s and %s", name.Text, v.kind.WithArticle(), fresh.kind.WithArticle()))
	case v.kind == datum.KindPath || v.isGroup || fresh.isGroup:
		panic(invalid("DuplicateAlias", name.Offset, "the variable %s comes twice, which one for a path, or within a quantifier, may not", name.Text))
	}
	if element.Labels != nil {
		v.labels = append(v.labels, element.Labels)
	}
	return v
}

// declareIn is declare for the element in a slot. A name that has another slot makes the two equal.
func (b *binder) declareIn(path *pathPattern, element *ast.Element, slot plan.Slot, fresh variable) {
	fresh.value = b.statement.Ref(slot, element.Offset)
	if v := b.declare(element, &fresh); v.value.Slot != slot {
		path.conditions = append(path.conditions, test(plan.Equal, typed{Expr: fresh.value}, typed{Expr: v.value}.copy()))
	}
}

func (b *binder) declareVertex(match *plan.Match, path *pathPattern, elements []*ast.Element) plan.Slot {
	slot, name := plan.NoSlot, ""
	for _, element := range slices.Backward(elements) {
		if v := b.matching.variables[element.Name.Text]; v != nil && v.kind == datum.KindVertex && !v.isGroup {
			slot = v.value.Slot
		}
		name = cmp.Or(element.Name.Text, name)
	}
	if slot == plan.NoSlot {
		slot = b.statement.NewSlot(name, datum.TypeVertex)
		match.Vertices = append(match.Vertices, plan.PatternVertex{Slot: slot})
	}
	for _, element := range elements {
		b.declareIn(path, element, slot, variable{kind: datum.KindVertex})
	}
	return slot
}

func (b *binder) declareEdge(path *pathPattern, written *ast.Edge) plan.PatternEdge {
	if !written.Repeats {
		slot := b.statement.NewSlot(written.Name.Text, datum.TypeEdge)
		b.declareIn(path, &written.Element, slot, variable{kind: datum.KindEdge})
		return plan.PatternEdge{Slot: slot, Direction: cypher.Direction(written)}
	}
	pattern := cypher.NewPathPattern(b.statement, path.Path, written, plan.Walk)
	segment := &pattern.Segments[0]
	segment.Edges = b.statement.NewSlot(written.Name.Text, datum.TypeList)
	b.declareIn(path, &written.Element, segment.Edges, variable{kind: datum.KindEdge, isGroup: true})
	if written.Group != nil {
		b.declareGroups(segment, written.Group)
	}
	return plan.PatternEdge{Slot: segment.Edges, Direction: segment.Hops[0].Direction, Path: pattern}
}

// declareGroups declares the variables within a quantifier as lists, which is what they are outside it.
func (b *binder) declareGroups(segment *plan.Segment, group *ast.Path) {
	own := map[string]*variable{}
	for position, element := range cypher.Elements(group) {
		name, kind := element.Name.Text, [...]datum.Kind{datum.KindVertex, datum.KindEdge}[position%2]
		if name == "" || own[name] != nil && own[name].kind == kind {
			continue
		}
		slot := b.statement.NewSlot(name, datum.TypeList)
		own[name] = b.declare(element, &variable{value: b.statement.Ref(slot, element.Offset), kind: kind, isGroup: true})
		segment.Groups = append(segment.Groups, plan.Group{Slot: slot, Position: position})
	}
}
