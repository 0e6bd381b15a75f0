package planner

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/plan"
)

// Guesses, for what the graph's counts cannot tell.
const (
	unknownLength       = 1000 // of a list or a file
	guessedItems        = 10   // of a working table, and at most, of a list after IN
	unknownSelectivity  = 0.5
	equalitySelectivity = 0.1
	// growthAllowance is added to every count in a statement that writes, so that
	// a load into an empty graph is planned for the graph that it will make.
	growthAllowance = 1000
	// countedHops is how many lengths of a variable-length edge are summed.
	countedHops = 4
)

// bounded keeps the products of many estimates apart from zero and infinity.
func bounded(rows float64) float64 { return min(max(rows, 1e-6), 1e100) }

func listLength(list *plan.Expr) float64 {
	if list.Op == plan.List {
		return float64(len(list.Args))
	}
	if isCallOf(list, "range") && len(list.Args) == 2 {
		first, firstKnown := integerLiteral(list.Args[0])
		if last, lastKnown := integerLiteral(list.Args[1]); firstKnown && lastKnown {
			return float64(last) - float64(first) + 1
		}
	}
	return unknownLength
}

func (p *planner) count(kind datum.Kind, labels []string) float64 {
	if p.Schema.Binds(p.Role) { // estimates would reveal how many entities the policies hide
		return unknownLength
	}
	count := float64(p.Graph.Count(kind, labels))
	if p.writes {
		count += growthAllowance
	}
	return max(count, 1)
}

// estimate fills in the counts of a pattern's elements and the selectivities of its conditions.
func (p *planner) estimate(pat *pattern) {
	for i := range pat.conditions {
		pat.conditions[i].selectivity = unknownSelectivity
		if pat.conditions[i].expr.Op == plan.Equal {
			pat.conditions[i].selectivity = equalitySelectivity
		}
	}
	for i := range pat.elements {
		e := &pat.elements[i]
		e.count = p.count(e.Kind, e.Labels)
		e.scanned = e.count
	}
	if len(pat.Edges) > 1 || pat.given.size() > 0 {
		p.measureDegrees(pat)
	}
	for i := range pat.elements {
		e := &pat.elements[i]
		if e.isPath() {
			p.estimatePath(pat, e)
		}
		for _, eq := range e.equalities {
			c := &pat.conditions[eq.condition]
			c.selectivity = min(c.selectivity, p.selectivity(e, eq, len(pat.elements) > 1 || len(e.equalities) > 1 && len(e.indexes) > 1))
		}
	}
}

// selectivity is the share of an element's entities that an equality leaves. It
// looks at the data only where there is a choice to make.
func (p *planner) selectivity(e *element, eq equality, hasChoice bool) float64 {
	switch {
	case eq.isInList:
		eq.isInList = false
		return min(unknownSelectivity, min(listLength(eq.value), guessedItems)*p.selectivity(e, eq, hasChoice))
	case eq.isSeek():
		return 1 / e.count
	case hasChoice && eq.by == byProperty && !p.Schema.Binds(p.Role):
		const fewestToTell = 16
		switch sampled, distinct := p.Graph.Sample(e.Kind, e.Labels, eq.key); {
		case sampled < fewestToTell:
		case distinct*10 >= sampled*9:
			return 1 / e.count
		default:
			return 1 / float64(distinct)
		}
	}
	if eq.varies { // most likely a key
		return 1 / e.count
	}
	return equalitySelectivity
}

// A pattern's rows are estimated as the product of a factor for each element and
// each condition, so that the estimate does not depend on the order of the search.

// factor is an element's share of that product.
func (p *pattern) factor(e *element) float64 {
	if e.edge == nil {
		return e.count
	}
	joins := e.count / (p.elements[e.left].count * p.elements[e.right].count)
	if e.edge.Direction == plan.Either {
		return 2 * joins
	}
	return joins
}

// find adds an element to found, and returns the rows that remain after the
// conditions which that makes ready.
func (p *pattern) find(i int, found elementSet, rows float64) float64 {
	if found.has(i) {
		return rows
	}
	found.add(i)
	rows *= p.factor(&p.elements[i]) * p.elements[i].skew(found)
	for _, number := range p.elements[i].conditions {
		if c := &p.conditions[number]; !c.last && found.hasAll(c.needs) {
			rows *= c.selectivity
		}
	}
	return rows
}

// move is one step of a search: it finds an element, and for an edge, its ends.
type move struct {
	element int32
	// from is the vertex that an edge is followed from, or direct.
	from int32
}

// direct finds an element by a scan, a look-up or a seek.
const direct = -1

// apply makes a move, and returns the rows after it and its cost, in entities visited.
func (p *pattern) apply(m move, found elementSet, rows float64) (after, cost float64) {
	e := &p.elements[m.element]
	switch {
	case m.from == direct:
		cost = p.directCost(e, found, rows)
	case e.isPath():
		cost = rows * p.pathCost(e, int(m.from), found)
	case found.has(e.left) && found.has(e.right):
		cost = rows * (1 + e.count/max(p.elements[e.left].count, p.elements[e.right].count))
	default:
		far := e.left + e.right - int(m.from)
		cost = rows * (1 + e.count/p.elements[m.from].count*e.skew(found)*float64(1+p.joinConditions(far, found)))
	}
	after = p.find(int(m.element), found, rows)
	if e.edge != nil {
		after = p.find(e.right, found, p.find(e.left, found, after))
	}
	return bounded(after), cost + bounded(after)
}

// joinConditions counts the conditions between a vertex and others that wait only for it.
func (p *pattern) joinConditions(vertex int, found elementSet) (count int) {
	for _, number := range p.elements[vertex].conditions {
		if c := &p.conditions[number]; len(c.needs) > 1 && c.waitsOnlyFor(vertex, found) {
			count++
		}
	}
	return count
}

func (p *pattern) directCost(e *element, found elementSet, rows float64) float64 {
	usable, keyed := false, false
	for _, eq := range e.equalities {
		if found.hasAll(eq.needs) {
			usable, keyed = true, keyed || eq.isSeek() || eq.indexed
		}
	}
	const hashCost, endpointsCost = 2, 4
	switch {
	case keyed:
		return rows
	case !usable && e.indexScan(found) != nil:
		return rows * (1 + rangeSelectivity*e.scanned)
	case usable && rows > 1:
		return rows + hashCost*e.scanned
	case usable:
		return e.scanned
	case e.edge != nil: // every edge's ends are read before any can be refused
		return max(rows, 1) * endpointsCost * e.scanned
	default:
		return max(rows, 1) * e.scanned
	}
}
