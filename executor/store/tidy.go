package store

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
)

// tidy ends a transaction, either way: it frees deleted rows, and the columns and
// groups that fell empty. It visits only dirty groups, and needs no memory.
func (g *Graph) tidy(spend func(units int)) {
	// Lists of links are pruned while their edges can still be seen to be deleted.
	for grp := range g.dirtyGroups.each(g.groups) {
		if grp.kind == datum.KindEdge && grp.deleted > 0 {
			g.markUnlinked(grp)
			spend(grp.deleted)
		}
	}
	for grp := range g.dirtyGroups.each(g.groups) {
		if grp.unlinked {
			g.pruneLinks(grp)
			spend(grp.used)
		}
	}
	g.hasDeleted = false
	g.linkVersion++
	shrunk := false
	for number, ok := g.dirtyGroups.pop(g.groups); ok; number, ok = g.dirtyGroups.pop(g.groups) {
		grp := &g.groups[number]
		home := g.tables[grp.table]
		grp.dirty = false
		spend(grp.deleted)
		g.tidyProperties(grp)
		if grp.deleted > 0 {
			g.freeDeletedRows(grp, home)
		}
		grp.dropEmptyAdjacencies(g.linkMem)
		if grp.taken == 0 {
			g.releaseGroup(number)
			home.shrunk = true
		}
		shrunk = shrunk || home.shrunk
	}
	if shrunk {
		g.shrinkTables()
	}
}

// trim lets other contexts have the blocks that tidying emptied. Trimming reads every
// free chunk, so unless it is urgent it waits until they have doubled.
func (g *Graph) trim(urgent bool) {
	const leastGain = 512 << 10
	g.dropEmptySlabs()
	for i, mem := range [...]*ctx.Context{g.mem, g.rowMem, g.valueMem, g.linkMem} {
		free := mem.Stats().Free
		g.leastFree[i] = min(g.leastFree[i], free)
		if urgent || free > 2*g.leastFree[i]+leastGain {
			mem.Trim()
			g.leastFree[i] = mem.Stats().Free
		}
	}
}

// markUnlinked marks the surviving vertices of a group's deleted edges.
func (g *Graph) markUnlinked(edges *group) {
	for row, state := range edges.states.items() {
		if state != deleted {
			continue
		}
		for _, vertex := range edges.ends.all()[row] {
			if grp, at := g.locate(vertex); grp.states.all()[at] == live {
				grp.states.all()[at], grp.unlinked = unlinked, true
				g.markDirty(uint32(vertex >> groupShift))
			}
		}
	}
}

func (g *Graph) pruneLinks(grp *group) {
	grp.unlinked = false
	for row, state := range grp.states.items() {
		if state != unlinked {
			continue
		}
		grp.states.all()[row] = live
		for a := range grp.adjacencies() {
			links, kept := a.links(row), 0
			for _, link := range links {
				if g.IsLive(link.Edge) {
					links[kept] = link
					kept++
				}
			}
			a.truncate(row, kept)
		}
	}
}

func (g *Graph) tidyProperties(grp *group) {
	var buffer [GroupRows]uint16
	gone := buffer[:0] // listed when a column first needs them
	retain(g.rowMem, &grp.columns, func(col *column) bool {
		if grp.deleted == grp.taken && col.payloads == 0 {
			col.filled = 0
		}
		for row := 0; col.filled > 0 && len(gone) < grp.deleted; row++ {
			if grp.states.all()[row] == deleted {
				gone = append(gone, uint16(row))
			}
		}
		for i := 0; i < len(gone) && col.filled > 0 && int32(gone[i]) < col.rows; i++ {
			g.release(col.swap(int(gone[i]), cell{}))
		}
		if col.filled == 0 {
			g.rowMem.Free(col.data)
		}
		return col.filled > 0
	})
	g.tidyOverflow(grp)
}

func (g *Graph) tidyOverflow(grp *group) {
	inUse := false
	for row := range grp.overflow.rows {
		cells := &grp.overflow.all()[row]
		if *cells == (ctx.Vec[rareCell]{}) {
			continue
		}
		stays := grp.states.get(row) == live
		retain(g.rowMem, cells, func(rare *rareCell) bool {
			if !stays {
				g.release(cell{rare.word, rare.kind})
			}
			return stays && rare.kind != datum.KindNull
		})
		inUse = inUse || cells.Len() > 0
	}
	if !inUse {
		grp.overflow.release(g.rowMem)
	}
}

func (g *Graph) freeDeletedRows(grp *group, home *table) {
	states := grp.states.items()
	if g.joinIndex == nil && home.ids.forget(grp) {
		home.shrunk = true
	}
	for a := range grp.adjacencies() {
		for row, state := range states {
			if state == deleted {
				a.truncate(row, 0)
			}
		}
	}
	for row := range min(len(states), grp.relabels.rows) { // a free row must not name a set that is reclaimed
		if states[row] == deleted {
			grp.relabels.all()[row] = 0
		}
	}
	for row := 0; grp.deleted < grp.taken && row < len(states); row++ { // or else the whole group goes
		if states[row] == deleted {
			states[row] = free
		}
	}
	grp.taken -= grp.deleted
	grp.deleted, grp.firstFree, home.firstOpen = 0, 0, 0
}

func (g *Graph) releaseGroup(number uint32) {
	grp := &g.groups[number]
	grp.ids.release(g.rowMem)
	grp.states.release(g.rowMem)
	grp.relabels.release(g.rowMem)
	grp.ends.release(g.rowMem)
	*grp = group{}
	g.unusedGroups.push(g.groups, number)
}

// shrinkTables drops the released groups and empty id pages of the tables that have some.
func (g *Graph) shrinkTables() {
	for _, t := range g.tables {
		if t.shrunk {
			t.shrunk, t.firstOpen = false, 0
			t.ids.dropEmptyPages(g.rowMem)
			retain(g.mem, &t.groups, func(number *uint32) bool { return g.groups[*number].taken > 0 })
		}
	}
}
