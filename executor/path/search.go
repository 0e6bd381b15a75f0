package path

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/access"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/expr"
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/plan"
)

// search is the operator of a plan.PathSearch.
type search struct {
	*searcher
	step *plan.PathSearch
	// out has a column for each output, and then one for the far end.
	out    op.FanOut
	values []datum.Value
	// needsRoute is whether anything reads an output, and needsOnlyCost whether that is only the cost.
	needsRoute, needsOnlyCost bool
	isEnd                     *access.LabelTest // or nil
	screen                    *formula          // or nil
	// endsHeld has From, and To if the row has it.
	endsHeld, usedHeld, countHeld batch.Held
	satisfied                     *bool // see op.Builder

	listing listing
	// both has the trees from the row's two ends. It is made on first use.
	both *meeting
	kept keptFor
	// ranked has the cheapest paths so far between two ends.
	ranked ctx.Vec[rankedRoute]
	// count is how many paths, or groups, are wanted for each pair of ends.
	count int64
	// exactWalks is whether a tree's best walk is always a path that the pattern allows,
	// and exactApart whether it is so between two different vertices.
	exactWalks, exactApart bool
	// sharesSources is whether one search serves all the rows. See sources.go.
	sharesSources bool
}

// keptFor is what a tree depends on besides its root.
type keptFor struct {
	run    int64
	writes int64
	outer  []datum.Value
}

// NewSearch builds the operator of a step.
func NewSearch(b *op.Builder, compiler expr.Compiler, reader *access.Reader, step *plan.PathSearch, next op.Operator) op.Operator {
	outputs := outputsOf(step)
	slots := make([]plan.Slot, len(outputs), len(outputs)+1)
	for i, o := range outputs {
		slots[i] = o.slot
	}
	o := &search{step: step, values: make([]datum.Value, len(outputs)+1), satisfied: b.Satisfied}
	if step.Into {
		o.out, o.endsHeld = b.FanOut(next, append(slots, plan.NoSlot)...), b.Held(step.From, step.To.Slot)
	} else {
		o.out, o.endsHeld = b.FanOut(next, append(slots, step.To.Slot)...), b.Held(step.From)
	}
	for i, slot := range o.out.Fresh[:len(outputs)] {
		if slot != plan.NoSlot {
			o.needsOnlyCost, o.needsRoute = !o.needsRoute && outputs[i].kind == totalCost, true
		}
	}
	o.usedHeld = b.Held(step.UsedEdges...)
	if count := step.Pattern.Selector.Count; count != nil {
		o.countHeld = b.HeldInputs(count)
	}
	if len(step.To.Labels) > 0 {
		o.isEnd = reader.NewLabelTest(step.To.Labels)
	}
	v := &evaluator{compiler: compiler, run: b.Run, scratch: compiler.Scratch}
	hasScreen := step.Screen != nil && o.needsRoute
	if hasScreen || reader.IsRestricted() || len(step.Pattern.Exprs()) > 0 || step.Pattern.Cost != plan.NoSlot {
		v.scratch = compiler.Scratch.Inner("path conditions")
	}
	p := compilePattern(step, reader, v, slots)
	if hasScreen {
		o.screen = v.compile(step.Screen, step.To.Slot)
	}
	o.searcher = &searcher{pattern: p, automaton: newAutomaton(p, !listsEvery(step.Pattern)), evaluator: v, outputs: outputs}
	o.mem = b.Mem().NewChild("path search", ctx.AllocSet, ctx.SmallSizes)
	o.exactWalks = o.countsAll && p.IsLocal() && p.Mode == plan.Walk
	o.exactApart = o.countsAll && p.IsOneEdge()
	if o.exactApart && p.Mode != plan.Acyclic && (!p.UniqueEdges || p.segments[0].hops[0].direction != plan.Either) {
		o.exactWalks = true // the shortest way back to the start is a cycle, and not out and back along one edge
	}
	o.sharesSources = o.mayShareSources()
	if o.sharesSources {
		b.NoteUnique(step.To.Slot)
	}
	o.forget()
	b.OnReset(o.trim)
	return o
}

func listsEvery(p *plan.PathPattern) bool { return p.Selector.Keeps == plan.EveryPath && !p.EndsOnly }

// forget drops all that lies in the operator's context.
func (o *search) forget() {
	*o.searcher = searcher{pattern: o.pattern, automaton: o.automaton, evaluator: o.evaluator, mem: o.mem, outputs: o.outputs}
	o.listing = listing{walker: &walker{searcher: o.searcher, restrictsVertices: o.Mode == plan.Acyclic || o.Mode == plan.Simple}}
	if listsEvery(o.PathPattern) {
		o.listing.visitLast = o.giveLast
	}
	o.both, o.ranked = nil, ctx.Vec[rankedRoute]{}
}

// trim ends a run. A prepared statement keeps the room of a small search, and not that of a large one.
func (o *search) trim() {
	const mostKept = 64 << 10
	if o.mem.TreeBytes() > mostKept {
		o.mem.Reset()
		o.forget()
	}
}

func (o *search) Push(n int) bool {
	o.endsHeld.Hold(o.run)
	o.usedHeld.Hold(o.run)
	o.hold()
	o.readCount()
	if o.sharesSources {
		o.addSources(n)
		return true
	}
	if first := &o.segments[0].hops[0]; n > 1 {
		first.edges.Prefetch(o.out.Scratch, o.endsHeld.Vectors[0][:n], first.direction)
	}
	return o.out.Each(n, o.searchRow)
}

func (o *search) readCount() {
	o.count = 1
	if len(o.countHeld.Slots) == 0 {
		return
	}
	count := o.run.Frame[o.countHeld.Slots[0]][0]
	if count.Kind() != datum.KindInt || count.Int() < 1 {
		panic(fault.New(fault.Argument, "InvalidPathCount", "the count of a path selector must be an integer above 0").At(o.Selector.Count.Offset))
	}
	o.count = count.Int()
}

// searchRow gives the paths of one row. A null end has none.
func (o *search) searchRow(row int) bool {
	from, to := o.endsHeld.Vectors[0][row], anyVertex
	if o.step.Into {
		end := o.endsHeld.Vectors[1][row]
		if end.IsNull() {
			return true
		}
		to = end.Ref()
	}
	if from.IsNull() || o.isEmpty {
		return true
	}
	o.row = row
	o.use(o.usedHeld.Vectors, row)
	o.applyLimits()
	switch {
	case listsEvery(o.PathPattern):
		return o.giveEvery(from.Ref(), to)
	case o.step.Into:
		return o.selectBetween(from.Ref(), to)
	default:
		return o.selectFrom(from.Ref())
	}
}

// trees returns the row's forward and backward tree. They are those of the last row if they still hold.
func (o *search) trees() (near, far *tree) {
	if o.both == nil {
		o.both = o.newMeeting()
	}
	near, far = o.both.trees[forward], o.both.trees[backward]
	if !o.treesHold() {
		near.clear()
		far.clear()
	}
	return near, far
}

// treesHold reports whether the graph, and what the hops' tests read of the row, are as they were for the last row.
func (o *search) treesHold() bool {
	kept, writes := &o.kept, int64(o.run.Txn.Now())
	holds := kept.run == o.run.Number && kept.writes == writes && len(o.usedHeld.Slots) == 0
	last := kept.outer
	kept.run, kept.writes, kept.outer = o.run.Number, writes, last[:0]
	for _, f := range o.formulas {
		if f == o.condition || f == o.screen {
			continue
		}
		for _, vector := range f.outer.Vectors {
			// A value with a payload may be another at the same address.
			value := vector[o.row]
			holds = holds && len(kept.outer) < len(last) && last[len(kept.outer)] == value && !value.Kind().HasPayload()
			kept.outer = append(kept.outer, value)
		}
	}
	return holds
}

func (o *search) giveEvery(from, to datum.Ref) bool {
	l := &o.listing
	l.guide, l.bound = nil, infinity
	if to != anyVertex {
		_, l.guide = o.trees()
		if !l.guide.hasRoot(to) {
			l.guide.restart(to, o.ends[backward])
		}
	}
	return l.list(forward, from, to, func() bool {
		end := l.top().vertex
		return o.isEnd != nil && !o.isEnd.Passes(end) || o.condition != nil && !l.meetsCondition() || o.givePath(end)
	})
}

// giveLast adds a row for each of some arcs that end the walker's path.
func (o *search) giveLast(arcs []access.Arc) bool {
	if o.isEnd != nil {
		arcs = o.isEnd.Keep(arcs)
	}
	if !o.needsRoute {
		return o.giveEnds(arcs)
	}
	l := &o.listing
	for _, arc := range arcs {
		if !l.advance(move{l.top().by, arc.Edge}, arc.To, 0) {
			continue
		}
		more := o.givePath(arc.To)
		l.retreat()
		if !more {
			return false
		}
	}
	return true
}

// giveEnds is giveEnd for the far ends of some arcs.
func (o *search) giveEnds(arcs []access.Arc) bool {
	out, graph := &o.out, o.run.Graph
	for len(arcs) > 0 {
		out.Open()
		n := min(len(arcs), len(out.Origins)-out.N)
		if ends := out.Columns[len(o.outputs)]; ends != nil {
			for i := range n {
				ends[out.N+i] = graph.Vertex(arcs[i].To)
			}
		}
		if !out.Filled(o.row, n) {
			return false
		}
		arcs = arcs[n:]
	}
	return true
}

// givePath adds a row for the walker's path.
func (o *search) givePath(end datum.Ref) bool {
	if !o.needsRoute {
		return o.giveEnd(end)
	}
	if o.screen != nil && o.listing.top().length >= plan.LongPath && o.screensOut(end) {
		return true
	}
	return o.giveRoute(o.listing.route(), end)
}

// screensOut reports whether a later filter would drop the row. An error is left for that filter to raise.
func (o *search) screensOut(end datum.Ref) (isDropped bool) {
	mark := o.scratch.Mark()
	if slot := o.screen.locals[0]; slot != plan.NoSlot {
		o.run.Frame[slot] = o.scratch.Single(o.run.Graph.Vertex(end))
	}
	raised := fault.Catch(func() { isDropped = !o.screen.isTrue() })
	if raised != nil && !op.IsRowError(raised) {
		panic(raised)
	}
	o.scratch.Release(mark)
	return isDropped
}

func (o *search) giveRoute(r route, end datum.Ref) bool {
	o.out.Open()
	for i, output := range o.outputs {
		if o.out.Columns[i] != nil {
			o.values[i] = o.value(output, r, o.out.Scratch.Context)
		}
	}
	o.values[len(o.outputs)] = o.run.Graph.Vertex(end)
	return o.out.Add(o.row, o.values...)
}

// giveEnd adds a row of which only the far end is read.
func (o *search) giveEnd(end datum.Ref) bool {
	out := &o.out
	out.Open()
	if ends := out.Columns[len(o.outputs)]; ends != nil {
		ends[out.N] = o.run.Graph.Vertex(end)
	}
	out.Origins[out.N] = int32(o.row)
	out.N++
	return out.N < len(out.Origins) || out.Flush()
}
