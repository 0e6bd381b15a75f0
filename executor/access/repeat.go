package access

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/expr"
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/store"
)

// pathSearch is what the operators for variable-length edges have in common.
type pathSearch struct {
	traversal
	mem *ctx.Context
	// blocked has a bit for each edge that the path may not take.
	blocked ctx.Vec[uint64]

	security  *RowSecurity // or nil
	condition expr.Eval    // or nil
	outer     batch.Held
	scratch   *batch.Scratch
}

// NewPathSearch builds a variable-length edge.
func (r *Reader) NewPathSearch(b *op.Builder, compiler expr.Compiler, step *plan.Expand, next op.Operator) op.Operator {
	s := r.pathSearch(b, compiler, step, next)
	if step.Repeat.Shortest == plan.EveryPath {
		return &repeatExpand{pathSearch: s}
	}
	o := shortestPaths{pathSearch: s}
	o.near.direction, o.far.direction = step.Direction, step.Direction.Reverse()
	if step.Repeat.Shortest == plan.AnyShortest {
		return &anyShortest{shortestPaths: o}
	}
	return &o
}

func (r *Reader) pathSearch(b *op.Builder, compiler expr.Compiler, step *plan.Expand, next op.Operator) pathSearch {
	s := pathSearch{traversal: newTraversal(b, step, next)}
	s.mem = b.Mem().NewChild("path search", ctx.AllocSet, ctx.SmallSizes)
	if r.IsRestricted() {
		s.security = r.RowSecurity(b.Scratch().Inner("policies"))
	}
	if step.Repeat.Condition != nil {
		compiler.Scratch, compiler.Live = compiler.Scratch.Inner("edge condition"), &batch.SlotSet{}
		s.condition, s.scratch = compiler.Compile(step.Repeat.Condition), compiler.Scratch
		compiler.Live.Take(step.Repeat.Each)
		s.outer = b.Held(compiler.Live.List()...)
	}
	return s
}

func (s *pathSearch) hold() {
	s.traversal.hold()
	s.outer.Hold(s.out.Run)
}

func (s *pathSearch) setBlocked(edge datum.Ref, blocked bool) {
	word := int(edge >> 6)
	if word >= s.blocked.Len() {
		clear(s.blocked.Extend(s.mem, word+1-s.blocked.Len()))
	}
	if blocked {
		s.blocked.Items()[word] |= 1 << (edge & 63)
	} else {
		s.blocked.Items()[word] &^= 1 << (edge & 63)
	}
}

func (s *pathSearch) blockUsed(blocked bool) {
	for _, edge := range s.used.Items() {
		s.setBlocked(edge, blocked)
	}
}

// mayTake reports whether a row's path may go along an edge.
func (s *pathSearch) mayTake(row int, edge datum.Ref) bool {
	blocked := s.blocked.Items()
	if word := int(edge >> 6); !s.edges.PicksEdge(edge) || word < len(blocked) && blocked[word]&(1<<(edge&63)) != 0 {
		return false
	}
	return (s.security == nil || s.security.Sees(s.graph.Edge(edge))) && (s.condition == nil || s.meetsCondition(row, edge))
}

func (s *pathSearch) meetsCondition(row int, edge datum.Ref) bool {
	run, mark := s.out.Run, s.scratch.Mark()
	s.outer.BindRow(run, row)
	each := s.scratch.Vector(1)
	each[0], run.Frame[s.step.Repeat.Each] = s.graph.Edge(edge), each
	truth := s.condition(batch.First(1))[0]
	expr.CheckCondition(truth)
	s.scratch.Release(mark)
	return truth.IsTrue()
}

// endsAt reports whether a path may end at a vertex.
func (s *pathSearch) endsAt(vertex, to datum.Ref) bool {
	return (to == anyVertex || vertex == to) && (len(s.step.To.Labels) == 0 || s.vertices.Picks(vertex))
}

// give adds a row for a path, whose edges lead from the row's From to end.
func (s *pathSearch) give(row int, edges []datum.Ref, end datum.Ref) bool {
	s.out.Open()
	list := datum.Null
	if s.out.Columns[0] != nil {
		items := datum.NewItems(s.out.Scratch.Context, len(edges))
		for i, edge := range edges {
			items[i] = s.graph.Edge(edge)
		}
		if s.step.Backwards {
			slices.Reverse(items)
		}
		list = datum.List(items)
		s.out.Run.Spend(len(items) >> 2)
	}
	more := s.out.Add(row, list, s.graph.Vertex(end))
	if s.out.N == 0 {
		s.refresh()
	}
	return more
}

// visit is a place in a vertex's lists of links.
type visit struct {
	vertex datum.Ref
	at     uint32
	side   store.Side
}

func startVisit(vertex datum.Ref, direction plan.Direction) visit {
	side, _ := sides(direction)
	return visit{vertex: vertex, side: side}
}

// nextLink moves a visit on to the next edge that the row's path may take.
func (s *pathSearch) nextLink(row int, v *visit, direction plan.Direction) (store.Link, bool) {
	for {
		links := s.graph.Links(v.vertex, v.side)
		for int(v.at) < len(links) {
			link := links[v.at]
			v.at++
			s.out.Run.Spend(1)
			seenLoop := link.Other == v.vertex && v.side == store.In && direction == plan.Either
			if !seenLoop && s.mayTake(row, link.Edge) {
				return link, true
			}
		}
		if direction != plan.Either || v.side == store.In {
			return store.Link{}, false
		}
		v.side, v.at = store.In, 0
	}
}

// repeatExpand gives every path that its mode allows, depth first. Its stack is
// its own, since a path may be far longer than the machine's stack is deep.
type repeatExpand struct {
	pathSearch
	stack ctx.Vec[visit]
	path  ctx.Vec[datum.Ref] // the edges between the vertices on the stack
}

func (o *repeatExpand) Push(n int) bool {
	o.hold()
	return o.out.Each(n, o.search)
}

func (o *repeatExpand) search(row int) bool {
	// The last search may have been cut short.
	o.blockUsed(false)
	for o.path.Len() > 0 {
		o.retreat()
	}
	from, to, ok := o.begin(row)
	repeat, direction := o.step.Repeat, o.step.Direction
	if !ok || repeat.Min > repeat.Max {
		return true
	}
	o.blockUsed(true)
	if repeat.Min == 0 && o.endsAt(from, to) && !o.give(row, nil, from) {
		return false
	}
	o.stack.Truncate(0)
	o.stack.Append(o.mem, startVisit(from, direction))
	for repeat.Max > 0 {
		link, found := o.nextLink(row, &o.stack.Items()[o.stack.Len()-1], direction)
		if !found {
			o.stack.Truncate(o.stack.Len() - 1)
			if o.stack.Len() == 0 {
				break
			}
			o.retreat()
			continue
		}
		if repeat.Mode >= plan.Acyclic && o.revisits(link.Other) {
			continue
		}
		o.path.Append(o.mem, link.Edge)
		length := int64(o.path.Len())
		if length >= repeat.Min && o.endsAt(link.Other, to) && !o.give(row, o.path.Items(), link.Other) {
			return false
		}
		if length == repeat.Max || repeat.Mode == plan.Simple && link.Other == from {
			o.path.Truncate(o.path.Len() - 1)
			continue
		}
		o.setBlocked(link.Edge, repeat.Mode == plan.Trail)
		o.stack.Append(o.mem, startVisit(link.Other, direction))
	}
	return true
}

func (o *repeatExpand) retreat() {
	last := o.path.Len() - 1
	o.setBlocked(o.path.Items()[last], false)
	o.path.Truncate(last)
}
