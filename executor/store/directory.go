package store

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
)

// directory has, for each row group, where a Hop's one list lies. Finding that anew is most of the cost of a vertex that
// comes from another group than the last. It is good until an edge is made or deleted, or there is a new label.
type directory struct {
	entries                   ctx.Vec[directoryEntry]
	linkVersion, labelVersion int
	isBuilt                   bool
	// asked counts the vertices that it could have served.
	asked int
	// fetched is never read: it keeps the compiler from dropping a prefetch.
	fetched datum.Ref
}

type directoryEntry struct {
	spans, pool ctx.Ptr
	rows        datum.Ref
	flag        Degree // inexact, if its links need tests
}

// Expect says that the hop is about to be asked about so many vertices. It builds a directory once that would have paid.
func (h *Hop) Expect(vertices int) {
	const fewest = 64
	g, d := h.Edges.graph, &h.directory
	if h.Mem == nil || h.First != h.Last || h.Edges.only == 0 || g.hasDeleted || h.hasDirectory() {
		return
	}
	if d.linkVersion != g.linkVersion || d.labelVersion != g.version {
		d.linkVersion, d.labelVersion, d.isBuilt, d.asked = g.linkVersion, g.version, false, 0
	}
	d.asked += vertices
	if d.asked < fewest+len(g.groups) || vertices < fewest/8 {
		return
	}
	d.isBuilt = false
	d.entries.Truncate(0)
	entries := d.entries.Extend(h.Mem, len(g.groups))
	for number := range entries {
		entries[number] = directoryEntry{}
		if a := g.groups[number].holding(h.First, h.Edges.only); a != nil {
			entries[number] = directoryEntry{spans: a.spans.data, pool: a.pool, rows: datum.Ref(a.spans.rows)}
			if !h.takesAll(a, h.First) {
				entries[number].flag = inexact
			}
		}
	}
	d.isBuilt = true
}

func (h *Hop) hasDirectory() bool {
	g, d := h.Edges.graph, &h.directory
	return d.isBuilt && d.linkVersion == g.linkVersion && d.labelVersion == g.version && !g.hasDeleted
}

// degrees is Hop.Degrees. A vertex of a newer group has no edges yet, and nor has NoRef.
func (d *directory) degrees(vertices []datum.Ref, out []Degree) {
	entries := d.entries.Items()
	out = out[:len(vertices)]
	for i, vertex := range vertices {
		out[i] = 0
		if number := int(vertex >> groupShift); number < len(entries) {
			if e := &entries[number]; vertex&rowMask < e.rows {
				out[i] = e.flag | Degree(ctx.At[span](e.spans+spanSize*ctx.Ptr(vertex&rowMask)).count)
			}
		}
	}
}

// located is a list that is not empty.
type located struct {
	links         ctx.Ptr
	count, origin int32
}

// read is Hop.readWhole. It locates some lists before it reads any, so that the waits for memory overlap.
func (d *directory) read(vertices []datum.Ref, cursor *ArcCursor, room []Arc) (n int) {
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
		if stopped < end {
			break
		}
	}
	return n
}

// locate stops at a list that needs tests or does not fit, and returns how many it found and where it stopped.
func (d *directory) locate(vertices []datum.Ref, i, room int, lists *[stage]located) (found, stopped int) {
	for entries := d.entries.Items(); i < len(vertices); i++ {
		number, row := int(vertices[i]>>groupShift), vertices[i]&rowMask
		if number >= len(entries) || row >= entries[number].rows {
			continue
		}
		e := &entries[number]
		s := ctx.At[span](e.spans + spanSize*ctx.Ptr(row))
		count := int(s.count)
		room -= count
		if room < 0 || e.flag != 0 {
			break
		}
		lists[uint(found)%stage] = located{e.pool + linkSize*ctx.Ptr(s.first), int32(count), int32(i)}
		found += int(uint64(-count) >> 63)
	}
	return found, i
}
