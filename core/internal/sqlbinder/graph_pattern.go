package sqlbinder

import (
	"math"
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/plan"
)

// pattern is the one Match that finds all of a GRAPH_TABLE's paths.
type pattern struct {
	*plan.Match
	conditions []typed
	paths      []*pathPattern
}

type pathPattern struct {
	*sqlast.PathPattern
	mode     plan.Mode
	vertices []plan.Slot
	first    int // of its edges, in the Match
	value    *plan.Expr
	// ranked is whether the search gives several paths for a pair of ends, of which ANY SHORTEST must keep one.
	ranked bool
}

var modes = map[string]plan.Mode{"": plan.Walk, "walk": plan.Walk, "trail": plan.Trail, "acyclic": plan.Acyclic, "simple": plan.Simple}

// patterns emits the steps that find the paths. It declares every variable first, since any condition may read any.
func (b *binder) patterns() {
	m, p := b.matching, &pattern{Match: &plan.Match{Origin: b.origin}}
	for i := range m.Paths {
		b.declarePath(p, &m.Paths[i])
	}
	for _, path := range p.paths {
		b.constrainPath(p, path)
	}
	var afterRanking []typed
	if m.Where != nil {
		for _, condition := range b.condition(m.Where, "WHERE").Conjuncts() {
			if readsAny(condition, p.rankedSlots()) {
				afterRanking = append(afterRanking, typed{Expr: condition})
			} else {
				p.conditions = append(p.conditions, typed{Expr: condition})
			}
		}
	}
	if len(p.conditions) > 0 {
		p.Condition = test(plan.And, p.conditions...).Expr
	}
	b.emit(p.Match)
	b.rank(p)
	if len(afterRanking) > 0 {
		b.filter(test(plan.And, afterRanking...))
	}
}

func readsAny(e *plan.Expr, slots []plan.Slot) bool {
	return anywhere(e, func(e *plan.Expr) bool { return e.Op == plan.Variable && slices.Contains(slots, e.Slot) })
}

// slots lists every vertex and edge.
func (p *pattern) slots() (slots []plan.Slot) {
	for _, vertex := range p.Vertices {
		slots = append(slots, vertex.Slot)
	}
	for _, edge := range p.Edges {
		slots = append(slots, edge.Slot)
	}
	return slots
}

// rankedSlots lists those between the ends of the ranked paths.
func (p *pattern) rankedSlots() (slots []plan.Slot) {
	for _, path := range p.paths {
		for i := 0; path.ranked && i < len(path.Edges); i++ {
			edge := p.Edges[path.first+i]
			slots = append(slots, edge.Slot)
			if edge.Left != path.vertices[0] && edge.Left != path.vertices[len(path.Edges)] {
				slots = append(slots, edge.Left)
			}
		}
	}
	return slots
}

// rank keeps the shortest of the rows that differ only between the ends of the ranked paths.
func (b *binder) rank(p *pattern) {
	inner, length := p.rankedSlots(), b.literal(int64(0), b.origin.Clause.Offset)
	if len(inner) == 0 {
		return
	}
	for _, path := range p.paths {
		if path.ranked {
			length = node(plan.Add, bigint, path.Offset(), length, b.lengthOf(path.value))
		}
	}
	b.emit(&plan.Sort{Origin: b.origin, Keys: []plan.SortKey{{Slot: b.computedValue(length).Slot}}},
		&plan.Distinct{Origin: b.origin, Keys: slices.DeleteFunc(p.slots(), func(slot plan.Slot) bool { return slices.Contains(inner, slot) })})
}

func (b *binder) declarePath(p *pattern, written *sqlast.PathPattern) {
	offset := written.Offset()
	path := &pathPattern{PathPattern: written, mode: modes[written.Mode], first: len(p.Edges)}
	for _, elements := range written.Vertices {
		path.vertices = append(path.vertices, b.declareVertex(p, elements))
	}
	// A breadth-first search cannot enforce a mode. It serves for WALK, and where a shortest path obeys the mode anyway.
	isSearched := written.Shortest && (path.mode == plan.Walk || len(written.Edges) == 1 && written.Edges[0].Min <= 1)
	path.ranked = written.Shortest && (!isSearched || len(written.Edges) > 1 || len(written.Edges) == 1 && !written.Edges[0].Repeats)
	path.value = &plan.Expr{Op: plan.Path, Type: datum.TypePath, Offset: offset, Args: []*plan.Expr{b.statement.Ref(path.vertices[0], offset)}}
	for i := range written.Edges {
		edge := b.declareEdge(p, path, &written.Edges[i])
		edge.Left, edge.Right, edge.Trail = path.vertices[i], path.vertices[i+1], len(p.Edges)
		if path.mode == plan.Trail {
			edge.Trail = path.first
		}
		if edge.Repeat != nil && isSearched {
			edge.Repeat.Shortest = plan.AnyShortest
		}
		p.Edges, path.value.Args = append(p.Edges, edge), append(path.value.Args, b.statement.Ref(edge.Slot, offset))
	}
	p.paths = append(p.paths, path)
	if written.Name.Text != "" {
		b.declare(ast.Element{Name: written.Name}, &variable{value: path.value, kind: datum.KindPath})
	}
}

// declare returns the variable that an element's name already stands for, or else makes it stand for a new one.
func (b *binder) declare(element ast.Element, fresh *variable) *variable {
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
	case v.kind == datum.KindPath || v.isGroup || fresh.isGroup || v.value == nil || fresh.value == nil:
		panic(invalid("DuplicateAlias", name.Offset, "the variable %s comes twice, which one for a path, or within a quantifier, may not", name.Text))
	}
	if element.Labels != nil {
		v.labels = append(v.labels, element.Labels)
	}
	return v
}

// declareIn is declare for the element in a slot. A name that has another slot makes the two equal.
func (b *binder) declareIn(p *pattern, element ast.Element, slot plan.Slot, fresh variable) {
	fresh.value = b.statement.Ref(slot, element.Offset)
	if v := b.declare(element, &fresh); v.value.Slot != slot {
		p.conditions = append(p.conditions, test(plan.Equal, typed{Expr: fresh.value}, typed{Expr: v.value}.copy()))
	}
}

func (b *binder) declareVertex(p *pattern, elements []ast.Element) plan.Slot {
	slot, name := plan.NoSlot, ""
	for _, element := range slices.Backward(elements) {
		if v := b.matching.variables[element.Name.Text]; v != nil && v.kind == datum.KindVertex && v.value != nil {
			slot = v.value.Slot
		}
		name = element.Name.Text
	}
	if slot == plan.NoSlot {
		slot = b.statement.NewSlot(name, datum.TypeVertex)
		p.Vertices = append(p.Vertices, plan.PatternVertex{Slot: slot})
	}
	for _, element := range elements {
		b.declareIn(p, element, slot, variable{kind: datum.KindVertex})
	}
	return slot
}

func (b *binder) declareEdge(p *pattern, path *pathPattern, written *sqlast.EdgePattern) plan.PatternEdge {
	edge, t := plan.PatternEdge{Direction: plan.Either}, datum.TypeEdge
	if written.PointsRight && !written.PointsLeft {
		edge.Direction = plan.Outgoing
	} else if written.PointsLeft && !written.PointsRight {
		edge.Direction = plan.Incoming
	}
	if written.Repeats {
		if written.Max == math.MaxInt64 && path.mode == plan.Walk && !path.Shortest {
			panic(invalid("UnboundedQuantifier", written.Offset,
				"a quantifier with no upper bound could go on for ever; give it one, or start the path with TRAIL, ACYCLIC or ANY SHORTEST"))
		}
		edge.Repeat, t = &plan.Repeat{Min: written.Min, Max: written.Max, Each: plan.NoSlot, Mode: path.mode}, datum.TypeList
	}
	edge.Slot = b.statement.NewSlot(written.Name.Text, t)
	b.declareIn(p, written.Element, edge.Slot, variable{kind: datum.KindEdge, isGroup: written.Repeats})
	if written.Around != nil {
		for _, element := range slices.Concat(written.Around.Vertices...) {
			b.declare(element, &variable{kind: datum.KindVertex})
		}
	}
	return edge
}
