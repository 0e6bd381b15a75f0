package store

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
)

// Hop reads the edges that a selector picks, from the vertices at one of their ends. Its methods take many
// vertices at once, since a call is dear in WebAssembly. A vertex that is NoRef has no edges.
type Hop struct {
	Edges *Selector
	// Far, if not nil, must pick the vertex at the other end.
	Far *Selector
	// It reads the sides from First to Last. A loop is on both, and is given once.
	First, Last Side
	// Mem, if not nil, is where it may keep a directory of its lists, once it has been asked about many vertices.
	Mem *ctx.Context

	directory directory
}

// Arc is an edge as it is followed, from one vertex to another.
type Arc struct {
	From, Edge, To datum.Ref
	// Origin is the position of From among the vertices that were asked about.
	Origin int32
}

// ArcCursor is a place in the edges of a list of vertices. The zero ArcCursor is the start. It
// names a list by its type, so it stays good while edges are made.
type ArcCursor struct {
	// Vertex is how many of the vertices have been read to their end.
	Vertex   int32
	at       uint32
	edgeType labelSetID
	// turned is set once it has passed from the first side to the last.
	turned bool
}

// mostWork bounds the vertices and links that one Read visits.
const mostWork = 4096

// Refresh catches up with new labels. Call it whenever something may have been written.
func (h *Hop) Refresh() {
	h.Edges.Refresh()
	if h.Far != nil {
		h.Far.Refresh()
	}
}

// Reversed returns the hop that reads the same edges from their other ends, whatever those lead to.
func (h *Hop) Reversed() Hop {
	return Hop{Edges: h.Edges, First: h.Last.Opposite(), Last: h.First.Opposite(), Mem: h.Mem}
}

// reads reports whether an adjacency may have a picked edge for a row.
func (h *Hop) reads(a *adjacency, row int) bool {
	return (a.edgeType == mixedTypes || h.Edges.sets[a.edgeType]) && row < a.spans.rows
}

// takesAll reports whether no link of an adjacency that it reads needs a test.
func (h *Hop) takesAll(a *adjacency, side Side) bool {
	return a.edgeType != mixedTypes && !h.Edges.graph.hasDeleted && (h.Far == nil || h.Far.picksAllOf(a.farTables)) && (side == h.First || !a.hadLoop)
}

// Read fills the start of room with the next arcs from some vertices, by type and then oldest first. Its
// work is bounded, so it may give none although the cursor has not passed them all.
func (h *Hop) Read(vertices []datum.Ref, cursor *ArcCursor, room []Arc) (n, work int) {
	for int(cursor.Vertex) < len(vertices) && n < len(room) && work < mostWork {
		first := cursor.Vertex
		if h.First == h.Last && cursor.edgeType == 0 && h.Edges.only != 0 && !h.Edges.graph.hasDeleted {
			var given int
			if part := vertices[:min(len(vertices), int(first)+mostWork)]; h.hasDirectory() {
				given = h.readByDirectory(part, cursor, room[n:])
			} else {
				given = h.readWhole(part, cursor, room[n:])
			}
			n, work = n+given, work+given+int(cursor.Vertex-first)
		}
		if int(cursor.Vertex) < len(vertices) {
			given, read := h.readPart(vertices[cursor.Vertex], cursor, room[n:])
			n, work = n+given, work+read+1
		}
	}
	return n, work
}

// readWhole is the inner loop of most traversals: one type on one side. It stops at a list that needs a test or does not fit.
func (h *Hop) readWhole(vertices []datum.Ref, cursor *ArcCursor, room []Arc) int {
	var (
		number      = datum.Ref(maxGroups)
		spans, pool ctx.Ptr
		rows        datum.Ref
	)
	n, i := 0, int(cursor.Vertex)
	for ; i < len(vertices); i++ {
		from := vertices[i]
		if from>>groupShift != number {
			if from == NoRef {
				continue
			}
			number, rows = from>>groupShift, 0
			if a := h.Edges.graph.groups[number].holding(h.First, h.Edges.only); a != nil {
				if a.edgeType == mixedTypes || h.Far != nil && !h.Far.picksAllOf(a.farTables) {
					break
				}
				spans, pool, rows = a.spans.data, a.pool, datum.Ref(a.spans.rows)
			}
		}
		if from&rowMask >= rows {
			continue
		}
		s := ctx.At[span](spans + spanSize*ctx.Ptr(from&rowMask))
		if int(s.count) > len(room)-n {
			break
		}
		for at, end := pool+linkSize*ctx.Ptr(s.first), n+int(s.count); n < end; at, n = at+linkSize, n+1 {
			link, arc := ctx.At[Link](at), &room[n]
			arc.From, arc.Edge, arc.To, arc.Origin = from, link.Edge, link.Other, int32(i)
		}
	}
	cursor.Vertex = int32(i)
	return n
}

// holding returns the adjacency that has any edges of a type, or nil.
func (g *group) holding(side Side, edgeType labelSetID) *adjacency {
	all := g.adjacency[side&1].Items()
	for i := range all {
		if a := &all[i]; a.edgeType == edgeType || a.edgeType == mixedTypes {
			return a
		}
	}
	return nil
}

// readPart reads on through the lists of one vertex, for at most as many links as there is room for.
func (h *Hop) readPart(from datum.Ref, cursor *ArcCursor, room []Arc) (n, read int) {
	origin, side := cursor.Vertex, h.First
	if cursor.turned {
		side = h.Last
	}
	for ; side <= h.Last && from != NoRef; side++ {
		grp, row := h.Edges.graph.locate(from)
		all := grp.adjacency[side&1].Items()
		for k := range all {
			a := &all[k]
			if a.edgeType < cursor.edgeType || !h.reads(a, row) {
				continue
			}
			links := a.in(a.spanOf(row))[cursor.at:]
			part := links[:min(len(links), len(room)-read)]
			arcs := room[n:][:len(part)]
			for i := range part {
				arcs[i] = Arc{from, part[i].Edge, part[i].Other, origin}
			}
			if h.takesAll(a, side) {
				n += len(arcs)
			} else {
				n += h.keepPicked(arcs, side)
			}
			read += len(part)
			if len(part) < len(links) {
				*cursor = ArcCursor{origin, cursor.at + uint32(len(part)), a.edgeType, side != h.First}
				return n, read
			}
			cursor.at = 0
			if a.edgeType == h.Edges.only {
				break
			}
		}
		cursor.edgeType = 0
	}
	*cursor = ArcCursor{Vertex: origin + 1}
	return n, read
}

// keepPicked moves the arcs that the hop gives to the front, and counts them.
func (h *Hop) keepPicked(arcs []Arc, side Side) (n int) {
	for _, arc := range arcs {
		if h.Edges.PicksEdge(arc.Edge) && (side == h.First || arc.To != arc.From) && (h.Far == nil || h.Far.Picks(arc.To)) {
			arcs[n] = arc
			n++
		}
	}
	return n
}

// Prefetch readies the cache for a Read of some vertices.
func (h *Hop) Prefetch(vertices []datum.Ref) {
	for side := h.First; side <= h.Last && h.Edges.only != 0; side++ {
		h.Edges.graph.prefetch(vertices, 1, side, h.Edges.only)
	}
}

// Degree is how many links a Hop has to read for a vertex, and whether it takes them all.
type Degree uint32

const inexact Degree = 1 << 31

// Links returns the number of links.
func (d Degree) Links() int { return int(d &^ inexact) }

// IsExact reports whether each of the links gives an arc.
func (d Degree) IsExact() bool { return d&inexact == 0 }

// Degrees fills out with that of each vertex. It reads no link.
func (h *Hop) Degrees(vertices []datum.Ref, out []Degree) {
	out = out[:len(vertices)]
	if h.First != h.Last || h.Edges.only == 0 {
		for i, vertex := range vertices {
			out[i] = h.degree(vertex)
		}
		return
	}
	if h.hasDirectory() {
		h.degreesByDirectory(vertices, out)
		return
	}
	var (
		number = datum.Ref(maxGroups)
		spans  ctx.Ptr
		rows   datum.Ref
		flag   Degree
	)
	for i, vertex := range vertices {
		if vertex>>groupShift != number {
			number, rows, flag = vertex>>groupShift, 0, 0
			if vertex == NoRef {
				number = maxGroups
			} else if a := h.Edges.graph.groups[number].holding(h.First, h.Edges.only); a != nil {
				spans, rows = a.spans.data, datum.Ref(a.spans.rows)
				if !h.takesAll(a, h.First) {
					flag = inexact
				}
			}
		}
		out[i] = 0
		if vertex&rowMask < rows {
			out[i] = flag | Degree(ctx.At[span](spans+spanSize*ctx.Ptr(vertex&rowMask)).count)
		}
	}
}

func (h *Hop) degree(vertex datum.Ref) (degree Degree) {
	for side := h.First; side <= h.Last && vertex != NoRef; side++ {
		grp, row := h.Edges.graph.locate(vertex)
		all := grp.adjacency[side&1].Items()
		for k := range all {
			if a := &all[k]; h.reads(a, row) {
				degree += Degree(a.spanOf(row).count)
				if !h.takesAll(a, side) {
					degree |= inexact
				}
				if a.edgeType == h.Edges.only {
					break
				}
			}
		}
	}
	return degree
}

// Leads returns where an edge leads from a vertex, or NoRef if the hop would not give it.
func (h *Hop) Leads(from, edge datum.Ref) datum.Ref {
	g := h.Edges.graph
	both := &g.groups[edge>>groupShift].ends.all()[edge&rowMask]
	for side := h.First; side <= h.Last; side++ {
		if far := both[side.Opposite()&1]; both[side&1] == from && h.Edges.PicksEdge(edge) && (h.Far == nil || h.Far.Picks(far)) {
			return far
		}
	}
	return NoRef
}

// Discount takes one from each exact degree if the vertex has the edge that is beside it.
func (h *Hop) Discount(vertices []datum.Ref, edges []datum.Value, degrees []int64) {
	groups, sets := h.Edges.graph.groups, h.Edges.sets
	for i, vertex := range vertices {
		edge := edges[i].Ref()
		grp := &groups[edge>>groupShift]
		both := &grp.ends.all()[edge&rowMask]
		if (both[h.First&1] == vertex || both[h.Last&1] == vertex) && sets[grp.labels] {
			degrees[i]--
		}
	}
}

// Seek moves a cursor past the next edge from one vertex to another, and returns it, or NoRef if there is none
// within a bounded search. The cursor's Vertex is 1 once there are no more. Far plays no part.
func (h *Hop) Seek(from, to datum.Ref, cursor *ArcCursor) (edge datum.Ref, work int) {
	grp, row := h.Edges.graph.locate(from)
	side := h.First
	if cursor.turned {
		side = h.Last
	}
	for ; side <= h.Last && (side == h.First || from != to); side++ {
		all := grp.adjacency[side&1].Items()
		for k := range all {
			a := &all[k]
			if a.edgeType < cursor.edgeType || !h.reads(a, row) {
				continue
			}
			links := a.in(a.spanOf(row))[cursor.at:]
			part, read := links[:min(len(links), 4*mostWork)], 0
			for edge = NoRef; read < len(part) && edge == NoRef; read++ {
				if link := &part[read]; link.Other == to && h.Edges.PicksEdge(link.Edge) {
					edge = link.Edge
				}
			}
			work += read
			if edge != NoRef || read < len(links) {
				*cursor = ArcCursor{0, cursor.at + uint32(read), a.edgeType, side != h.First}
				return edge, work
			}
			cursor.at = 0
			if a.edgeType == h.Edges.only {
				break
			}
		}
		cursor.edgeType = 0
	}
	*cursor = ArcCursor{Vertex: 1}
	return NoRef, work
}

// EdgesOf fills out with the edges of some arcs.
func (g *Graph) EdgesOf(arcs []Arc, out []datum.Value) {
	groups, out := g.groups, out[:len(arcs)]
	for i := range arcs {
		ref := arcs[i].Edge
		out[i] = datum.Entity(datum.KindEdge, groups[ref>>groupShift].id(int(ref&rowMask)), ref)
	}
}

// FarEndsOf fills out with the vertices that some arcs lead to.
func (g *Graph) FarEndsOf(arcs []Arc, out []datum.Value) {
	groups, out := g.groups, out[:len(arcs)]
	for i := range arcs {
		ref := arcs[i].To
		out[i] = datum.Entity(datum.KindVertex, groups[ref>>groupShift].id(int(ref&rowMask)), ref)
	}
}
