package store

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/hashtable"
)

// reclaimLabels ends a transaction. It gives back the labels that an undone one brought,
// and in a graph with many, all that nothing has any more. It needs no memory.
func (t *Txn) reclaimLabels(wrote, undone bool) {
	g := t.graph
	changed, crowded := g.version != t.versionAtStart, len(g.tables) > manyLabels
	isDue := undone && changed || (wrote || changed) && (crowded || len(g.labelSets) > manyLabels)
	if !isDue || g.joinIndex != nil {
		return
	}
	before := g.version
	if !t.restoring { // a file says for itself which tables were retired
		g.retireEmpty(func(home *table) bool { return crowded || undone && home.assignedAt > t.versionAtStart })
	}
	if undone && crowded {
		g.tables = slices.Clone(g.tables[:t.tablesAtStart])
		g.firstRetired = min(g.firstRetired, len(g.tables))
	}
	g.freeUnusedSets()
	t.Renumbered = t.Renumbered || g.version != before
}

// ForgetUnusedLabels drops every label that nothing has, so that not even its name is
// left. The transaction must not have written.
func (t *Txn) ForgetUnusedLabels() {
	t.graph.retireEmpty(func(*table) bool { return true })
	t.graph.freeUnusedSets()
	t.Renumbered = true
}

func (g *Graph) retireEmpty(among func(*table) bool) {
	for _, home := range g.tables[FirstNamedHome:] {
		if home.kind != datum.KindNull && home.groups.Len() == 0 && among(home) {
			g.retire(home)
		}
	}
}

func (g *Graph) freeUnusedSets() {
	length, freed := int(firstNamedSet), false
	for id := int(firstNamedSet); id < len(g.labelSets); id++ {
		switch set := &g.labelSets[id]; {
		case set.live > 0 || set.home != 0:
			length = id + 1
		case set.kind != datum.KindNull:
			g.mem.Free(set.chunk)
			*set, freed = labelSet{version: g.version + 1}, true
			g.firstFreeSet = min(g.firstFreeSet, labelSetID(id))
		}
	}
	if !freed && length == len(g.labelSets) && length > int(firstNamedSet) {
		return
	}
	g.version++
	for _, home := range g.tables {
		retain(g.mem, &home.otherSets, func(set *labelSetID) bool { return g.labelSets[*set].kind != datum.KindNull })
	}
	g.keepSets(length)
}

// keepSets drops the free sets from length on, and indexes the others anew.
func (g *Graph) keepSets(length int) {
	g.labelSets, g.firstFreeSet = g.labelSets[:length], min(g.firstFreeSet, labelSetID(length))
	if length == int(firstNamedSet) {
		g.labelSets = slices.Clone(g.labelSets)
		g.setRoom.Free(g.mem)
		g.setIndex.Free(g.mem)
		return
	}
	g.setRoom.Truncate(length)
	g.setIndex.Clear()
	g.indexSets(&g.setIndex)
	if g.setRoom.Cap() > max(4*length, manyLabels) {
		g.shrinkSets()
	}
}

func (g *Graph) indexSets(index *hashtable.Table) {
	for id := int(firstNamedSet); id < len(g.labelSets); id++ {
		if set := &g.labelSets[id]; set.kind != datum.KindNull {
			index.Insert(g.mem, set.hash, id)
		}
	}
}

// shrinkSets moves the sets and their index to less room, if there is memory to do it in.
func (g *Graph) shrinkSets() {
	var room ctx.Vec[labelSet]
	var index hashtable.Table
	if ctx.Try(func() {
		copy(room.Extend(g.mem, len(g.labelSets)), g.labelSets)
		g.indexSets(&index)
	}) {
		room, g.setRoom, index, g.setIndex = g.setRoom, room, g.setIndex, index
		g.labelSets = g.setRoom.Items()
	}
	room.Free(g.mem)
	index.Free(g.mem)
}
