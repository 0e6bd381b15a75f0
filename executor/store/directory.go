package store

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
)

// directory is a cache of where a Hop's one list lies in each row group. Finding that anew is most of the cost of a vertex
// that comes from another group than the last. It is good until an edge is made or deleted, or there is a new label.
type directory struct {
	entries                   ctx.Ptr // directorySize of them, each for the groups whose numbers end in its own
	linkVersion, labelVersion int
	isOpen                    bool
	// asked counts the vertices that it could have served.
	asked int
	// fetched is never read: it keeps the compiler from dropping a prefetch.
	fetched datum.Ref
}

const directorySize = 1024

type directoryEntry struct {
	spans, pool ctx.Ptr
	lastRef     datum.Ref // of its group, so that zero is no group's
	rows        uint16
	needsTests  uint16 // 1 or 0
}

// Expect says that the hop is about to be asked about so many vertices. It opens its directory once that would have paid.
func (h *Hop) Expect(vertices int) {
	const fewestAtOnce = 8
	g, d := h.Edges.graph, &h.directory
	if h.Mem == nil || h.First != h.Last || h.Edges.only == 0 || g.hasDeleted || vertices < fewestAtOnce || h.hasDirectory() {
		return
	}
	if d.linkVersion != g.linkVersion || d.labelVersion != g.version {
		d.linkVersion, d.labelVersion, d.isOpen, d.asked = g.linkVersion, g.version, false, 0
	}
	d.asked += vertices
	if d.asked < 2*directorySize {
		return
	}
	if d.entries == 0 {
		d.entries = h.Mem.Alloc(directorySize * ctx.SizeOf[directoryEntry]())
	}
	clear(ctx.Slice[directoryEntry](d.entries, directorySize))
	d.isOpen = true
}

func (d *directory) entryFor(vertex datum.Ref) *directoryEntry {
	return &ctx.At[[directorySize]directoryEntry](d.entries)[vertex>>groupShift%directorySize]
}

// enter fills the entry for a vertex, which may be NoRef.
func (h *Hop) enter(vertex datum.Ref) {
	e := h.directory.entryFor(vertex)
	*e = directoryEntry{lastRef: vertex | rowMask}
	if vertex == NoRef {
		return
	}
	if a := h.Edges.graph.groups[vertex>>groupShift].holding(h.First, h.Edges.only); a != nil {
		e.spans, e.pool, e.rows = a.spans.data, a.pool, uint16(a.spans.rows)
		if !h.takesAll(a, h.First) {
			e.needsTests = 1
		}
	}
}

func (h *Hop) hasDirectory() bool {
	g, d := h.Edges.graph, &h.directory
	return d.isOpen && d.linkVersion == g.linkVersion && d.labelVersion == g.version && !g.hasDeleted
}

func (h *Hop) degreesByDirectory(vertices []datum.Ref, out []Degree) {
	for i := h.directory.degrees(vertices, 0, out); i < len(vertices); i = h.directory.degrees(vertices, i, out) {
		h.enter(vertices[i])
	}
}

// degrees stops at a vertex that has no entry, and returns where.
func (d *directory) degrees(vertices []datum.Ref, i int, out []Degree) int {
	out = out[:len(vertices)]
	for ; i < len(vertices); i++ {
		vertex := vertices[i]
		e := d.entryFor(vertex)
		if e.lastRef != vertex|rowMask {
			break
		}
		out[i] = 0
		if vertex&rowMask < datum.Ref(e.rows) {
			out[i] = inexact*Degree(e.needsTests) | Degree(ctx.At[span](e.spans+spanSize*ctx.Ptr(vertex&rowMask)).count)
		}
	}
	return i
}

// located is a list that is not empty.
type located struct {
	links         ctx.Ptr
	count, origin int32
}

// readByDirectory is readWhole. It locates some lists before it reads any, so that the waits for memory overlap.
func (h *Hop) readByDirectory(vertices []datum.Ref, cursor *ArcCursor, room []Arc) (n int) {
	d := &h.directory
	var lists [stage]located
	for first := int(cursor.Vertex); first < len(vertices); {
		end := min(first+stage, len(vertices))
		found, stopped := d.locate(vertices[:end], first, len(room)-n, &lists)
		var sum datum.Ref
		for i := range lists[:found] {
			sum += ctx.At[Link](lists[i].links).Edge
		}
		d.fetched = sum
		for i := range lists[:found] {
			at, origin, arcs := lists[i].links, lists[i].origin, room[n:][:lists[i].count]
			from := vertices[origin]
			for k := range arcs {
				link, arc := ctx.At[Link](at+linkSize*ctx.Ptr(k)), &arcs[k]
				arc.From, arc.Edge, arc.To, arc.Origin = from, link.Edge, link.Other, origin
			}
			n += len(arcs)
		}
		first, cursor.Vertex = stopped, int32(stopped)
		if stopped == end {
			continue
		}
		if vertex := vertices[stopped]; d.entryFor(vertex).lastRef == vertex|rowMask {
			break
		}
		h.enter(vertices[stopped])
	}
	return n
}

// locate stops at a list that has no entry, needs tests or does not fit, and returns how many it found and where it stopped.
func (d *directory) locate(vertices []datum.Ref, i, room int, lists *[stage]located) (found, stopped int) {
	for ; i < len(vertices); i++ {
		e, row := d.entryFor(vertices[i]), vertices[i]&rowMask
		if e.lastRef != vertices[i]|rowMask {
			break
		}
		if row >= datum.Ref(e.rows) {
			continue
		}
		s := ctx.At[span](e.spans + spanSize*ctx.Ptr(row))
		count := int(s.count)
		room -= count
		if room < 0 || e.needsTests != 0 {
			break
		}
		lists[uint(found)%stage] = located{e.pool + linkSize*ctx.Ptr(s.first), int32(count), int32(i)}
		found += int(uint64(-count) >> 63)
	}
	return found, i
}
