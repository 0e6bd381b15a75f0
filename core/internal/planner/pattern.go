package planner

import (
	"math/bits"
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/schema"
)

// pattern is a Match as the search sees it: elements, vertices first, and
// conditions that can be tested once certain elements have been found.
type pattern struct {
	*plan.Match
	rules      *schema.Schema
	elements   []element
	conditions []condition
	bySlot     map[plan.Slot]int
	given      elementSet // the vertices that the row already has
	// typesOverlap is whether an edge may have several, as in a property graph.
	typesOverlap bool
	folding      *folding // or nil
}

type element struct {
	plan.Element
	edge        *plan.PatternEdge // nil for a vertex
	left, right int               // of an edge
	conditions  []int             // those that need this element
	equalities  []equality
	bounds      []bound
	// unions has, for each OR that indexes could serve, the element as each of its operands sees it.
	unions [][]element
	// mayReadSeveral is whether it may be found by several indexes at once, which a write in between forbids.
	mayReadSeveral bool
	indexes        []*schema.Rule

	// count is the entities that it could be. For a path, the rows that it gives.
	count float64
	// scanned is the entities that a scan for it reads, which may be more.
	scanned float64
	twins   []twin
	// crowding is the root of the skew of an edge's degrees, at its left end and its right.
	crowding [2]float64

	// These are for a path: the elements that must be found before it, and those that may not share its edges.
	after, rivals []int
	// reach is the vertices that it is expected to reach from one, and degree the edges that it follows from each.
	reach, degree float64
}

type condition struct {
	expr  *plan.Expr
	needs []int
	// last has it tested after the whole pattern. That is for one that is volatile or reads a path, and for
	// nested subqueries, whose number would double at each level if they were tested early and rechecked.
	last bool
	// local is whether it reads one element and nothing else.
	local       bool
	selectivity float64
}

func (c *condition) waitsOnlyFor(element int, found elementSet) bool {
	return !slices.ContainsFunc(c.needs, func(need int) bool { return need != element && !found.has(need) })
}

// elementSet has a bit for each element of a pattern.
type elementSet []uint64

func (s elementSet) has(i int) bool { return s[i>>6]&(1<<(i&63)) != 0 }
func (s elementSet) add(i int)      { s[i>>6] |= 1 << (i & 63) }

func (s elementSet) hasAll(list []int) bool {
	for _, i := range list {
		if !s.has(i) {
			return false
		}
	}
	return true
}

func (s elementSet) size() (size int) {
	for _, word := range s {
		size += bits.OnesCount64(word)
	}
	return size
}

func (s elementSet) hash() uint32 {
	var hash uint64
	for _, word := range s {
		hash = bits.RotateLeft64(hash^word, 29) * 0x9E3779B97F4A7C15
	}
	return uint32(hash>>32) ^ uint32(hash>>48)
}

func newPattern(match *plan.Match, rules *schema.Schema, typesOverlap bool) *pattern {
	size := len(match.Vertices) + len(match.Edges)
	p := &pattern{Match: match, rules: rules, typesOverlap: typesOverlap, bySlot: make(map[plan.Slot]int, size), given: make(elementSet, (size+63)/64)}
	p.elements = make([]element, 0, size)
	for i, vertex := range match.Vertices {
		p.add(element{Element: plan.Element{Slot: vertex.Slot, Kind: datum.KindVertex}})
		if vertex.Bound {
			p.given.add(i)
		}
	}
	for i := range match.Edges {
		edge := &match.Edges[i]
		p.add(element{
			Element: plan.Element{Slot: edge.Slot, Kind: datum.KindEdge, Labels: typesOf(edge)},
			edge:    edge, left: p.bySlot[edge.Left], right: p.bySlot[edge.Right],
		})
		if edge.Path != nil {
			for _, slot := range edge.Path.Yields() {
				p.bySlot[slot] = len(p.elements) - 1
			}
		}
	}
	conditions := slices.DeleteFunc(match.Condition.Conjuncts(), p.takeLabel)
	for i := range p.elements {
		p.elements[i].indexes = indexesOf(rules, p.elements[i].Element)
		if p.elements[i].isPath() {
			p.orderPath(i)
		}
	}
	for _, condition := range conditions {
		p.addCondition(condition)
	}
	return p
}

func (p *pattern) add(e element) {
	p.bySlot[e.Slot] = len(p.elements)
	p.elements = append(p.elements, e)
}

// toFind returns the element that an expression names, if it is one still to be found.
func (p *pattern) toFind(e *plan.Expr) (int, bool) {
	i, isElement := p.bySlot[e.Slot]
	return i, e.Op == plan.Variable && isElement && !p.given.has(i) && !p.elements[i].isPath()
}

func (e *element) isPath() bool { return e.edge != nil && e.edge.Path != nil }

// takeLabel makes a test of a label part of finding the element.
func (p *pattern) takeLabel(e *plan.Expr) bool {
	if e.Op != plan.HasLabel {
		return false
	}
	i, isToFind := p.toFind(e.Args[0])
	if !isToFind || p.elements[i].edge != nil && len(p.elements[i].Labels) > 0 {
		return false
	}
	p.elements[i].Labels = append(p.elements[i].Labels, e.Name)
	return true
}

// needs returns the elements that must be found before an expression can be
// computed, and whether it has to wait until all of them are.
func (p *pattern) needs(u usage) (elements []int, last bool) {
	for _, slot := range u.slots {
		if i, isElement := p.bySlot[slot]; isElement && !p.given.has(i) {
			elements = append(elements, i)
		}
		last = last || slices.ContainsFunc(p.Paths, func(path plan.Binding) bool { return path.Slot == slot })
	}
	slices.Sort(elements)
	return slices.Compact(elements), last || u.volatile || u.deepest > 1
}

func (p *pattern) addCondition(e *plan.Expr) {
	c, used := condition{expr: e}, usageOf(e)
	c.needs, c.last = p.needs(used)
	c.local = !c.last && len(c.needs) == 1 && used.isOnly(p.elements[c.needs[0]].Slot)
	number := len(p.conditions)
	p.conditions = append(p.conditions, c)
	for _, i := range c.needs {
		p.elements[i].conditions = append(p.elements[i].conditions, number)
	}
	if !c.last {
		p.addEqualities(number, e)
		p.addBounds(e)
		p.addUnions(number, e)
	}
}
