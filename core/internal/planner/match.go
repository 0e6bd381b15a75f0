package planner

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/plan"
)

// match returns the steps that find a pattern, and about how many rows they give.
func (p *planner) match(match *plan.Match, rows float64, later func() *consumer) ([]plan.Step, float64) {
	pat := newPattern(match, p.Schema, p.Graph.JoinIndex() != nil)
	for i := range pat.elements {
		pat.elements[i].mayReadSeveral = p.isSteady && !p.Plain
	}
	p.estimate(pat)
	if len(match.Edges) > 0 {
		pat.folding = newFolding(pat, later(), rows)
	}
	w := &stepWriter{
		pattern: pat, statement: p.statement, mayMaterialize: !p.betweenWrites, rows: rows, found: slices.Clone(pat.given),
		applied: make([]bool, len(pat.conditions)), attempts: make([]*plan.Attempt, len(pat.conditions)),
	}
	w.mayIntersect, w.hasMixedTypes = p.isSteady && !p.Plain, p.Graph.HasMixedTypes()
	w.checkGivenVertices()
	after := outcome{rows: rows, ordered: direct}
	for _, m := range p.cheapestMoves(pat, rows) {
		w.filterEarly()
		w.write(m)
		before := w.rows
		after = pat.advance(m, w.found, after)
		rows = after.rows
		if after.isCombined {
			w.filterEarly()
			remember(&p.combineAfter, w.steps[len(w.steps)-1], rows)
			w.rows = rows
		} else if after.isCounted && rows < before {
			w.rows, *w.steps[len(w.steps)-1].Estimate() = rows, rows
		}
	}
	w.filterRest()
	return w.steps, w.rows
}

// stepWriter writes out the moves that the search chose.
type stepWriter struct {
	*pattern
	statement *plan.Statement
	// mayMaterialize is whether the rows of a scan may be kept for later input rows, which a write in between forbids.
	mayMaterialize bool
	// mayIntersect is whether a step may read the edges of a later one, which a write forbids too.
	mayIntersect, hasMixedTypes bool

	steps    []plan.Step
	rows     float64 // after them
	found    elementSet
	applied  []bool          // by condition
	attempts []*plan.Attempt // by condition: set for one that was tested early and may need a recheck
}

func (w *stepWriter) ref(slot plan.Slot) *plan.Expr { return w.statement.Ref(slot, w.Clause.Offset) }

func (w *stepWriter) add(step plan.Step) {
	*step.Estimate(), w.steps = bounded(w.rows), append(w.steps, step)
}

func (w *stepWriter) filter(condition *plan.Expr) *plan.Filter {
	step := &plan.Filter{Origin: w.Origin, Condition: condition}
	w.add(step)
	return step
}

// apply notes that the next step tests a condition.
func (w *stepWriter) apply(condition int) {
	if !w.applied[condition] {
		w.applied[condition], w.rows = true, w.rows*w.conditions[condition].selectivity
	}
}

// isRepeated reports whether the next step is expected to get more than one row.
func (w *stepWriter) isRepeated() bool { return w.rows > 1.5 }

// checkGivenVertices drops the rows whose vertex is null, where no Expand will.
func (w *stepWriter) checkGivenVertices() {
	for _, vertex := range w.Vertices {
		isFollowed := slices.ContainsFunc(w.Edges, func(e plan.PatternEdge) bool {
			return (e.Left == vertex.Slot || e.Right == vertex.Slot) && (e.Path == nil || e.Path.MinLength() > 0)
		})
		if vertex.Bound && (!isFollowed || w.statement.Slots[vertex.Slot].Type != datum.TypeVertex) {
			w.filter(predicate(plan.IsLiveVertex, w.ref(vertex.Slot)))
		}
	}
}

// filterEarly tests the conditions that are ready before the whole pattern has been found.
func (w *stepWriter) filterEarly() {
	for i, c := range w.conditions {
		if w.applied[i] || c.last || !w.found.hasAll(c.needs) {
			continue
		}
		w.apply(i)
		if mayFail(c.expr) {
			w.attempts[i] = &plan.Attempt{}
		}
		w.filter(c.expr).Attempt = w.attempts[i]
	}
}

// filterRest tests what is left, in the order written.
func (w *stepWriter) filterRest() {
	paths := w.Paths
	projectPaths := func() {
		if len(paths) > 0 {
			w.add(&plan.Project{Origin: w.Origin, Bindings: paths})
			paths = nil
		}
	}
	for i, c := range w.conditions {
		if c.last {
			projectPaths()
		}
		if !w.applied[i] || w.attempts[i] != nil {
			w.apply(i)
			w.filter(c.expr).Repeats = w.attempts[i]
		}
	}
	projectPaths()
}

func (w *stepWriter) write(m move) {
	e := &w.elements[m.element]
	if m.from != direct {
		w.expand(e, int(m.from))
		return
	}
	w.findDirectly(e)
	if e.edge != nil {
		w.endpoints(e)
	}
}

// endpoints goes on from an edge that was found directly.
func (w *stepWriter) endpoints(e *element) {
	step := &plan.Endpoints{Origin: w.Origin, Edge: e.Slot, Direction: e.edge.Direction}
	w.rows *= w.factor(e) / e.count * w.newVertices(e)
	w.add(step)
	step.Left = w.endpoint(&w.elements[e.left], w.found.has(e.left))
	step.Right = w.endpoint(&w.elements[e.right], w.found.has(e.right) || e.right == e.left)
	for _, other := range w.usedEdges(e) {
		if w.elements[w.bySlot[other]].isPath() {
			w.filter(predicate(plan.Not, predicate(plan.In, w.ref(e.Slot), w.ref(other))))
		} else {
			w.filter(predicate(plan.NotEqual, w.ref(e.Slot), w.ref(other)))
		}
	}
}

// endpoint returns the slot for one end of an edge, and tests what is put there.
func (w *stepWriter) endpoint(vertex *element, known bool) plan.Slot {
	if known {
		slot := w.statement.NewSlot("", datum.TypeVertex)
		w.filter(predicate(plan.Equal, w.ref(slot), w.ref(vertex.Slot)))
		return slot
	}
	for _, label := range vertex.Labels {
		w.filter(predicate(plan.HasLabel, w.ref(vertex.Slot))).Condition.Name = label
	}
	return vertex.Slot
}

func (w *stepWriter) expand(e *element, from int) {
	to, direction := e.right, e.edge.Direction
	if from != e.left {
		to, direction = e.left, direction.Reverse()
	}
	if e.isPath() {
		w.pathSearch(e, from, to)
		return
	}
	step := &plan.Expand{
		Origin: w.Origin, From: w.elements[from].Slot, Edge: e.Element, To: w.elements[to].Element, Direction: direction,
		Into: w.found.has(to), UsedEdges: w.usedEdges(e),
	}
	if step.Into {
		step.To.Labels = nil // they have been tested
		w.intersect(step)
	}
	step.Shortcut = w.shortcut(e, &w.elements[to], step.Into)
	w.rows *= w.factor(e) * w.newVertices(e) * e.skew(w.found)
	w.add(step)
}

// intersect tells the Expand that has just found one end of an edge that the edge will close a cycle.
func (w *stepWriter) intersect(closing *plan.Expand) {
	for _, step := range slices.Backward(w.steps) {
		if _, isFilter := step.(*plan.Filter); isFilter {
			continue
		}
		last, _ := step.(*plan.Expand)
		if w.mayIntersect && last != nil && !last.Into && (last.To.Slot == closing.From) != (last.To.Slot == closing.To.Slot) {
			last.Closes = closing
		}
		return
	}
}

// newVertices is the share of the estimate of an edge's ends that have not been found.
func (w *stepWriter) newVertices(e *element) float64 {
	share := 1.0
	for _, end := range slices.Compact([]int{e.left, e.right}) {
		if !w.found.has(end) {
			share *= w.elements[end].count
		}
	}
	return share
}

// shortcut returns a look-up that finds the edge without walking all the edges of a hub, or nil.
func (w *stepWriter) shortcut(edge, to *element, into bool) *plan.Lookup {
	for _, e := range []*element{edge, to} {
		usable := e.usable(w.found)
		if (e == edge || !into) && slices.ContainsFunc(usable, func(eq equality) bool {
			return eq.by == byProperty && eq.varies && !eq.isInList
		}) {
			return w.lookup(e, usable)
		}
	}
	if len(edge.Labels) > 0 && w.isRepeated() && w.hasMixedTypes {
		return w.lookup(edge, nil)
	}
	return nil
}

// usedEdges returns the edges and paths found so far that edge uniqueness keeps apart from e.
func (w *stepWriter) usedEdges(e *element) (slots []plan.Slot) {
	for _, rival := range w.rivals(e) {
		if w.found.has(rival) {
			slots = append(slots, w.elements[rival].Slot)
		}
	}
	return slots
}
