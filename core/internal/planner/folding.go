package planner

import (
	"math"
	"math/bits"
	"slices"

	"github.com/ebbgraph/ebb/executor/plan"
)

// folding tells the search which elements of a pattern are no longer needed, where rows may have multiplicities.
// An edge that leads only to such elements is counted, and rows that differ only in them are combined.
// Its sets have a bit for each element.
type folding struct {
	*consumer
	// kept are read after the pattern, and listed are read at least once.
	kept, listed uint64
	// awaits has, for each element, those that need it until they are found.
	awaits []uint64
	// inputs is how many distinct rows the pattern is given, apart from their vertices.
	inputs, inputRows float64
}

// newFolding returns nil if there is no consumer, or the pattern is too large.
func newFolding(pat *pattern, c *consumer, rows float64) *folding {
	if c == nil || len(pat.given) != 1 || len(pat.Edges) == 0 {
		return nil
	}
	f := &folding{consumer: c, awaits: make([]uint64, len(pat.elements)), inputs: 1, inputRows: rows}
	f.kept = f.setOf(pat, c.read.List())
	for _, path := range pat.Paths {
		f.kept |= f.setOf(pat, usageOf(path.Value).slots)
	}
	for _, condition := range pat.conditions {
		needs := f.setOf(pat, usageOf(condition.expr).slots)
		f.listed |= needs
		f.await(needs, needs)
		if condition.last {
			f.kept |= needs
		}
	}
	for _, slot := range c.folded.List() {
		if i, isElement := pat.bySlot[slot]; isElement {
			f.listed |= 1 << i
		}
	}
	for i := len(pat.Vertices); i < len(pat.elements); i++ {
		e := &pat.elements[i]
		f.await(1<<e.left|1<<e.right, 1<<i)
		for _, other := range slices.Concat(e.after, pat.rivals(e)) {
			f.await(1<<other, 1<<i)
		}
	}
	return f
}

// setOf returns the elements among some slots, and notes if there are other slots too.
func (f *folding) setOf(pat *pattern, slots []plan.Slot) (set uint64) {
	for _, slot := range slots {
		if i, isElement := pat.bySlot[slot]; isElement {
			set |= 1 << i
		} else {
			f.inputs = max(f.inputRows, 1)
		}
	}
	return set
}

func (f *folding) await(waiting, awaited uint64) {
	for ; waiting != 0; waiting &= waiting - 1 {
		f.awaits[bits.TrailingZeros64(waiting)] |= awaited
	}
}

// needed returns those of the elements found that a row must still have.
func (f *folding) needed(found uint64) uint64 {
	needed := f.kept & found
	for rest := found &^ needed; rest != 0; rest &= rest - 1 {
		if i := bits.TrailingZeros64(rest); f.awaits[i]&^found != 0 {
			needed |= 1 << i
		}
	}
	return needed
}

// outcome is what a move leaves.
type outcome struct {
	rows, cost float64
	// ordered is the element that was last found directly, in whose order the rows come.
	ordered               int32
	isCounted, isCombined bool
}

// advance is apply, with what the cache and multiplicities save.
func (p *pattern) advance(m move, found elementSet, last outcome) (o outcome) {
	const combineCost, leastGain = 1.5, 2.5
	before, rows := found[0], last.rows
	missing := p.missCost(m, found, last)
	o.rows, o.cost = p.apply(m, found, rows)
	o.ordered = last.ordered
	if m.from == direct {
		o.ordered = m.element
	}
	o.cost += missing
	f, e := p.folding, &p.elements[m.element]
	if f == nil {
		return o
	}
	fresh, needed := found[0]&^before, f.needed(found[0])
	o.isCounted = m.from != direct && !e.isPath() && fresh&(needed|f.listed) == 0
	if o.isCounted && bits.OnesCount64(fresh) > 1 {
		o.rows = bounded(distinctAmong(o.rows, rows))
		o.cost = rows + o.rows + missing
	}
	if !f.mayCombine || !f.isFar && found.size() == len(p.elements) {
		return o
	}
	distinct := p.combinations(needed)
	switch {
	case m.from == direct || o.isCounted || needed&(1<<m.element) != 0:
	case fresh&needed == 0:
		distinct = min(distinct, rows) / e.crowdingAt(int(m.from))
	default:
		distinct /= e.crowdingAt(e.left + e.right - int(m.from))
	}
	if merged := bounded(distinctAmong(o.rows, distinct)); leastGain*merged < o.rows {
		o.rows, o.cost, o.isCombined = merged, o.cost+combineCost*o.rows, true
	}
	return o
}

// missCost is the extra cost of following edges from vertices that come in no order. They may be too many
// for the cache, and if both ends are known, neither comes often enough in a row to be hashed.
func (p *pattern) missCost(m move, found elementSet, last outcome) float64 {
	const cached, miss, unhashed = 50_000, 4, 6
	e := &p.elements[m.element]
	switch isInto := e.edge != nil && !e.isPath() && found.has(e.left) && found.has(e.right); {
	case m.from == direct || m.from == last.ordered:
		return 0
	case isInto && last.ordered != direct && e.left != int(last.ordered) && e.right != int(last.ordered):
		return last.rows * min(unhashed, e.count/max(p.elements[e.left].count, p.elements[e.right].count))
	default:
		return last.rows * miss * max(0, 1-cached/p.elements[m.from].count)
	}
}

// distinctAmong is how many values are expected among so many draws from a domain.
func distinctAmong(draws, domain float64) float64 { return -domain * math.Expm1(-draws/domain) }

// combinations is at most how many distinct rows some elements can make.
func (p *pattern) combinations(set uint64) float64 {
	product := p.folding.inputs
	for set != 0 {
		i := bits.Len64(set) - 1 // edges come first, and decide their ends
		e, count := &p.elements[i], p.elements[i].count
		set &^= 1 << i
		if e.edge != nil {
			set &^= 1<<e.left | 1<<e.right
		}
		for _, number := range e.conditions {
			if p.conditions[number].local {
				count *= p.conditions[number].selectivity
			}
		}
		if p.given.has(i) {
			count = min(count, p.folding.inputRows)
		}
		product *= max(count, 1)
	}
	return bounded(product)
}
