package access

import (
	"math"
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/plan"
)

// anyShortest gives one shortest path to each vertex that a row's From reaches, breadth
// first. Unlike Cypher's search it takes any least length, and finds the way back to the start.
type anyShortest struct {
	shortestPaths // for a row that has two different ends
	tree          ctx.Vec[arrival]
	// places leads from a vertex to its arrival. It is never cleared: the arrival must agree.
	places ctx.Vec[int32]
	// settled is where the arrivals start that a later one must not repeat. Short of the
	// least length, a walk may need to pass a vertex again.
	settled int32
	cycle   cycle
}

// arrival is the end of a path.
type arrival struct {
	vertex, edge datum.Ref
	before       int32
	// branch is the arrival of the path's first edge.
	branch, length int32
}

// cycle is the paths to two arrivals, and an edge between them.
type cycle struct {
	out, back, length int32
	edge              datum.Ref
}

func (o *anyShortest) Push(n int) bool {
	o.hold()
	return o.out.Each(n, o.searchFrom)
}

func (o *anyShortest) searchFrom(row int) bool {
	from, to, ok := o.begin(row)
	repeat := o.step.Repeat
	if !ok {
		return true
	}
	if to != anyVertex && to != from && repeat.Min <= 1 {
		return o.search(row)
	}
	// A walk can go out and back along one edge, where a trail needs a cycle.
	needsCycle := repeat.Mode == plan.Trail && o.step.Direction == plan.Either
	mayReturn := !needsCycle && repeat.Mode != plan.Acyclic
	o.tree.Truncate(0)
	o.settled, o.cycle = 0, cycle{length: math.MaxInt32}
	o.arrive(arrival{vertex: from, edge: anyVertex})
	for at, length := int32(0), int32(-1); int(at) < o.tree.Len(); at++ {
		here := o.tree.Items()[at]
		if here.length > length && int64(here.length) < repeat.Min && mayReturn {
			o.settled = int32(o.tree.Len())
		}
		length = here.length
		if int64(length) >= repeat.Min && o.endsAt(here.vertex, to) {
			if more := o.give(row, o.pathTo(at), here.vertex); !more || to != anyVertex {
				return more
			}
		}
		if int64(length) < repeat.Max {
			o.goOnFrom(row, at)
		}
	}
	if !needsCycle || repeat.Min == 0 || o.cycle.length == math.MaxInt32 || int64(o.cycle.length) > repeat.Max || !o.endsAt(from, to) {
		return true
	}
	return o.give(row, o.pathAround(), from)
}

func (o *anyShortest) goOnFrom(row int, at int32) {
	here := o.tree.Items()[at]
	v := startVisit(here.vertex, o.step.Direction)
	for link, ok := o.nextLink(row, &v, o.step.Direction); ok; link, ok = o.nextLink(row, &v, o.step.Direction) {
		place, known := o.placeOf(link.Other)
		if !known {
			next := arrival{link.Other, link.Edge, at, here.branch, here.length + 1}
			if at == 0 {
				next.branch = int32(o.tree.Len())
			}
			o.arrive(next)
			continue
		}
		there := o.tree.Items()[place]
		if length := here.length + 1 + there.length; length < o.cycle.length && link.Edge != here.edge && (there.branch != here.branch || at == 0) {
			o.cycle = cycle{at, place, length, link.Edge}
		}
	}
}

func (o *anyShortest) arrive(a arrival) {
	if int(a.vertex) >= o.places.Len() {
		clear(o.places.Extend(o.mem, int(a.vertex)+1-o.places.Len()))
	}
	o.places.Items()[a.vertex] = int32(o.tree.Len())
	o.tree.Append(o.mem, a)
}

func (o *anyShortest) placeOf(vertex datum.Ref) (place int32, known bool) {
	if int(vertex) >= o.places.Len() {
		return 0, false
	}
	place = o.places.Items()[vertex]
	return place, place >= o.settled && int(place) < o.tree.Len() && o.tree.Items()[place].vertex == vertex
}

func (o *anyShortest) pathTo(at int32) []datum.Ref {
	o.path.Truncate(0)
	if o.out.Fresh[0] != plan.NoSlot {
		o.retrace(at)
		slices.Reverse(o.path.Items())
	}
	return o.path.Items()
}

func (o *anyShortest) pathAround() []datum.Ref {
	o.pathTo(o.cycle.out)
	o.path.Append(o.mem, o.cycle.edge)
	o.retrace(o.cycle.back)
	return o.path.Items()
}

// retrace adds the edges from an arrival back to the start.
func (o *anyShortest) retrace(at int32) {
	for tree := o.tree.Items(); at != 0; at = tree[at].before {
		o.path.Append(o.mem, tree[at].edge)
	}
}

// revisits reports whether going to a vertex would break an acyclic or a simple path.
func (o *repeatExpand) revisits(vertex datum.Ref) bool {
	passed := o.stack.Items()
	o.out.Run.Spend(len(passed) >> 3)
	if o.step.Repeat.Mode == plan.Simple {
		passed = passed[1:]
	}
	return slices.ContainsFunc(passed, func(v visit) bool { return v.vertex == vertex })
}
