// Package store holds a graph in context memory, and changes it under an undo log.
//
// Each label is a table of row groups. A group has a column for each property
// key that is common in it, and an overflow for the rest. An entity's Ref is its
// group's number and its row. Writes happen in place; nothing that a write
// replaces is freed until the transaction ends, so rolling back never allocates
// and values in flight stay good.
package store

import (
	"sync/atomic"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
)

// Graph is one named graph.
type Graph struct {
	mem       *ctx.Context         // the directory and the keys; parent of the others
	rowMem    *ctx.Context         // ids, states, columns and overflows
	valueMem  *ctx.Context         // strings, lists and maps
	linkMem   *ctx.Context         // each vertex's lists of edges
	vectorMem map[int]*ctx.Context // long packed lists, by the floats that there is room for
	directory ctx.Vec[group]
	groups    []group // directory's items; a *group is stale once a group is added

	unusedGroups groupList
	dirtyGroups  groupList // those that the transaction's end must tidy
	hasDeleted   bool      // whether the transaction has marked a row as deleted
	hasMixed     bool      // whether any adjacency has been of mixedTypes
	leastFree    [4]int64  // of each context, since it was trimmed

	lastWriter Writer

	fetched datum.Ref // never read: it keeps the compiler from dropping prefetch

	serial int64
	// linkVersion rises whenever a pool of links or its spans may have moved.
	linkVersion int

	catalog
	keys keyDictionary

	trackers []Tracker

	joinIndex *JoinIndex   // if this is a property graph
	followers []*JoinIndex // the built join indexes over its rows
}

// Blocks stay small enough that the last one wastes little.
var graphSizes = ctx.Sizes{First: 1 << 10, Max: 256 << 10}

// Pools of links are replaced as they grow, and only a whole block can be joined to its neighbours.
var linkSizes = ctx.Sizes{First: 1 << 10, Max: 64 << 10, ChunkLimit: 1 << 10}

// NewGraph makes an empty graph, which takes no memory until it is written to.
func NewGraph(parent *ctx.Context, name string) *Graph {
	mem := parent.NewChild("graph "+name, ctx.AllocSet, graphSizes)
	return &Graph{
		mem:      mem,
		rowMem:   mem.NewChild("rows", ctx.AllocSet, graphSizes),
		valueMem: mem.NewChild("values", ctx.AllocSet, graphSizes),
		linkMem:  mem.NewChild("adjacency", ctx.AllocSet, linkSizes),
		serial:   graphsMade.Add(1),
		catalog:  newCatalog(),
	}
}

var graphsMade atomic.Int64

// Serial tells the graph from one that had its name before it.
func (g *Graph) Serial() int64 { return g.serial }

// Drop gives all the graph's memory back.
func (g *Graph) Drop() { g.mem.Delete() }

func (g *Graph) locate(ref datum.Ref) (*group, int) {
	return &g.groups[ref>>groupShift], int(ref & rowMask)
}

// Vertex makes the value of the vertex at ref.
func (g *Graph) Vertex(ref datum.Ref) datum.Value {
	return datum.Entity(datum.KindVertex, g.groups[ref>>groupShift].id(int(ref&rowMask)), ref)
}

// Edge makes the value of the edge at ref.
func (g *Graph) Edge(ref datum.Ref) datum.Value {
	return datum.Entity(datum.KindEdge, g.groups[ref>>groupShift].id(int(ref&rowMask)), ref)
}

// Entity makes the value of the vertex or edge at ref.
func (g *Graph) Entity(ref datum.Ref) datum.Value {
	grp, row := g.locate(ref)
	return datum.Entity(grp.kind, grp.id(row), ref)
}

// IsLive reports whether the entity at ref has not been deleted.
func (g *Graph) IsLive(ref datum.Ref) bool {
	return g.groups[ref>>groupShift].states.all()[ref&rowMask] == live
}

// Deleted implements datum.Entities.
func (g *Graph) Deleted(entity datum.Value) bool { return g.hasDeleted && !g.IsLive(entity.Ref()) }

// Find returns the live entity of a kind that has a graphid, or null.
func (g *Graph) Find(kind datum.Kind, id int64) datum.Value {
	number := uint64(id) >> sequenceBits
	if number >= uint64(len(g.tables)) || g.tables[number].kind != kind {
		return datum.Null
	}
	if g.joinIndex != nil {
		return g.joinIndex.find(kind, id)
	}
	ref, found := g.tables[number].ids.get(id)
	if !found {
		return datum.Null
	}
	// The map forgets no single id, so the row may since have gone to another entity.
	if grp, row := g.locate(ref); grp.states.get(row) != live || grp.id(row) != id {
		return datum.Null
	}
	return datum.Entity(kind, id, ref)
}

func (g *Graph) addGroup(t *table) uint32 {
	t.groups.Reserve(g.mem, 1)
	number, reused := g.unusedGroups.pop(g.groups)
	if !reused {
		if len(g.groups) == maxGroups {
			panic(fault.New(fault.Limit, "TooManyEntities", "a graph holds at most %d row groups", maxGroups))
		}
		number = uint32(len(g.groups))
		g.directory.Extend(g.mem, 1)
		g.groups = g.directory.Items()
	}
	g.groups[number] = group{table: t.number, kind: t.kind, labels: t.labels}
	t.groups.Append(g.mem, number)
	if t.groups.Len() == 1 {
		g.version++
	}
	return number
}

func (g *Graph) markDirty(number uint32) {
	if grp := &g.groups[number]; !grp.dirty {
		grp.dirty = true
		g.dirtyGroups.push(g.groups, number)
	}
}
