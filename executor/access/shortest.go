package access

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/store"
)

// shortestPaths searches breadth first from both ends of each row, widening
// whichever frontier is smaller, until they meet. Every shortest path then
// crosses the meeting at exactly one vertex, and is read off the two sides' depths.
type shortestPaths struct {
	pathSearch
	near, far frontier
	stack     ctx.Vec[visit]
	path      ctx.Vec[datum.Ref]
	searched  graphMoment
}

type graphMoment struct {
	run    int64
	writes store.Position
}

// frontier is one end's half of the search.
type frontier struct {
	direction plan.Direction
	reached   ctx.Vec[datum.Ref] // in order of depth
	edge      int                // where the deepest of them start
	depth     uint32
	depths    ctx.Vec[uint32] // by ref, plus one; zero where it has not been
	// waited counts the vertices that the other half has read since this one grew, and credit those before this search.
	waited, credit int
}

func (o *shortestPaths) Push(n int) bool {
	o.hold()
	return o.out.Each(n, o.search)
}

func (o *shortestPaths) search(row int) bool {
	o.blockUsed(false)
	from, to, ok := o.begin(row)
	if !ok {
		return true
	}
	o.blockUsed(true)
	if from == to {
		// As in Neo4j, a path back to its own start is not looked for.
		return o.step.Repeat.Min > 0 || o.give(row, nil, to)
	}
	o.resume(from, to)
	if o.near.has(to) {
		return o.giveAll(row, o.far.reached.Items()[:1], to)
	} else if o.far.has(from) {
		return o.giveAll(row, o.near.reached.Items()[:1], to)
	}
	for int64(o.near.depth+o.far.depth) < o.step.Repeat.Max {
		side, other := &o.near, &o.far
		if other.cost() < side.cost() {
			side, other = other, side
		}
		other.waited += len(side.deepest())
		o.widen(row, side)
		if len(side.deepest()) == 0 {
			return true
		}
		if slices.ContainsFunc(side.deepest(), other.has) {
			return o.giveAll(row, side.deepest(), to)
		}
	}
	return true
}

// resume keeps the half of the last search that began at the same vertex, if that still
// holds. Paths from one vertex to many then cost about one search between them.
func (o *shortestPaths) resume(from, to datum.Ref) {
	now := graphMoment{o.out.Run.Number, o.out.Run.Txn.Now()}
	holds := now == o.searched && len(o.outer.Slots) == 0 && len(o.matched.Slots) == 0
	o.searched = now
	switch {
	case holds && o.near.reached.Items()[0] == from:
		o.far.restart(o.mem, to)
	case holds && o.far.reached.Items()[0] == to:
		o.near.restart(o.mem, from)
	default:
		o.near.restart(o.mem, from)
		o.far.restart(o.mem, to)
	}
	o.near.credit, o.far.credit = o.near.waited, o.far.waited
}

// cost is that of widening, less the work that doing without has caused in earlier searches.
func (f *frontier) cost() int { return len(f.deepest()) - f.credit }

func (o *shortestPaths) widen(row int, f *frontier) {
	from, end := f.edge, f.reached.Len()
	f.edge, f.depth, f.waited, f.credit = end, f.depth+1, 0, 0
	for i := from; i < end; i++ {
		v := startVisit(f.reached.Items()[i], f.direction)
		for link, ok := o.nextLink(row, &v, f.direction); ok; link, ok = o.nextLink(row, &v, f.direction) {
			if !f.has(link.Other) {
				f.reach(o.mem, link.Other)
			}
		}
	}
}

func (o *shortestPaths) giveAll(row int, meetings []datum.Ref, to datum.Ref) bool {
	for _, meeting := range meetings {
		if !o.near.has(meeting) || !o.far.has(meeting) {
			continue
		}
		length := o.near.depthOf(meeting) + o.far.depthOf(meeting)
		o.path.Truncate(0)
		o.path.Extend(o.mem, length)
		o.stack.Truncate(0)
		o.stack.Extend(o.mem, length)
		if more, enough := o.giveThrough(row, meeting, to); !more || enough {
			return more
		}
	}
	return true
}

// giveThrough gives the paths through a meeting vertex. It chooses their edges
// depth first: from the meeting back to the start, then from the meeting to the end.
func (o *shortestPaths) giveThrough(row int, meeting, to datum.Ref) (more, enough bool) {
	stack, path, nearDepth := o.stack.Items(), o.path.Items(), o.near.depthOf(meeting)
	// leg returns the side that choice i descends, the depth that it leads to, and its place in the path.
	leg := func(i int) (side *frontier, depth, place int) {
		if i < nearDepth {
			return &o.near, nearDepth - 1 - i, nearDepth - 1 - i
		}
		return &o.far, len(path) - 1 - i, i
	}
	enter := func(i int, vertex datum.Ref) {
		if side, _, _ := leg(i); i == nearDepth {
			stack[i] = startVisit(meeting, side.direction.Reverse())
		} else {
			stack[i] = startVisit(vertex, side.direction.Reverse())
		}
	}
	enter(0, meeting)
	for i := 0; i >= 0; {
		side, depth, place := leg(i)
		link, found := o.nextLink(row, &stack[i], side.direction.Reverse())
		if !found {
			i--
			continue
		}
		if side.depthOf(link.Other) != depth {
			continue
		}
		path[place] = link.Edge
		if i+1 < len(path) {
			i++
			enter(i, link.Other)
		} else if more = o.give(row, path, to); !more || o.step.Repeat.Shortest != plan.AllShortest {
			return more, true
		}
	}
	return true, false
}

func (f *frontier) restart(mem *ctx.Context, vertex datum.Ref) {
	for _, reached := range f.reached.Items() {
		f.depths.Items()[reached] = 0
	}
	f.reached.Truncate(0)
	f.edge, f.depth, f.waited = 0, 0, 0
	f.reach(mem, vertex)
}

func (f *frontier) reach(mem *ctx.Context, vertex datum.Ref) {
	if int(vertex) >= f.depths.Len() {
		clear(f.depths.Extend(mem, int(vertex)+1-f.depths.Len()))
	}
	f.reached.Append(mem, vertex)
	f.depths.Items()[vertex] = f.depth + 1
}

func (f *frontier) deepest() []datum.Ref { return f.reached.Items()[f.edge:] }

// depthOf is -1 for a vertex that has not been reached.
func (f *frontier) depthOf(vertex datum.Ref) int {
	if int(vertex) >= f.depths.Len() {
		return -1
	}
	return int(f.depths.Items()[vertex]) - 1
}

func (f *frontier) has(vertex datum.Ref) bool { return f.depthOf(vertex) >= 0 }
