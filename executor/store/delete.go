package store

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
)

// Delete deletes the entity at ref, unless that has been done. A vertex may keep
// its edges until CheckNoneDangle.
func (t *Txn) Delete(ref datum.Ref) {
	grp, row := t.graph.locate(ref)
	if grp.states.all()[row] != live {
		return
	}
	t.log.reserve()
	t.graph.setLive(ref, false)
	t.log.addToRun(what(actionDeleted, NoKey), ref, 1)
	t.countDeleted(grp, 1)
}

// DeleteAll is Delete for each of some entities. It takes neighbouring rows together.
func (t *Txn) DeleteAll(entities []datum.Value) {
	for len(entities) > 0 {
		first := entities[0].Ref()
		grp, row := t.graph.locate(first)
		states, n := grp.states.all(), 0
		for most := min(len(entities), GroupRows-row); n < most && entities[n].Ref() == first+datum.Ref(n) && states[(row+n)&rowMask] == live; {
			n++
		}
		if n < 2 || grp.relabels.rows > 0 {
			for _, entity := range entities[:max(n, 1)] {
				t.Delete(entity.Ref())
			}
		} else {
			t.deleteRun(first, n)
		}
		entities = entities[max(n, 1):]
	}
}

// deleteRun deletes n live rows of a group whose rows all have the same labels.
func (t *Txn) deleteRun(first datum.Ref, n int) {
	g := t.graph
	grp, row := g.locate(first)
	t.log.reserve()
	t.log.addToRun(what(actionDeleted, NoKey), first, n)
	states := grp.states.items()[row:][:n]
	for i := range states {
		states[i] = deleted
	}
	grp.deleted, g.hasDeleted = grp.deleted+n, true
	g.labelSets[grp.labels].live -= int64(n)
	g.markDirty(uint32(first >> groupShift))
	t.countDeleted(grp, n)
}

func (t *Txn) countDeleted(grp *group, n int) {
	if grp.kind == datum.KindEdge {
		t.Changes.EdgesDeleted += int64(n)
		return
	}
	t.Changes.VerticesDeleted += int64(n)
	t.mayDangle, grp.mayDangle = t.mayDangle || grp.hasLinks(), true
}

// DeleteDetached is Delete for a vertex whose edges have all been deleted.
func (t *Txn) DeleteDetached(vertex datum.Ref) {
	mayDangle := t.mayDangle
	t.Delete(vertex)
	t.mayDangle = mayDangle
}

// MayDangle reports whether a deleted vertex may still have an edge.
func (t *Txn) MayDangle() bool { return t.mayDangle }

func (g *Graph) setLive(ref datum.Ref, isLive bool) {
	grp, row := g.locate(ref)
	state, change := deleted, -1
	if isLive {
		state, change = live, +1
	}
	grp.states.all()[row] = state
	grp.deleted, g.hasDeleted = grp.deleted-change, true
	g.labelSets[grp.labelsOf(row)].live += int64(change)
	if !grp.dirty {
		g.markDirty(uint32(ref >> groupShift))
	}
}

// CheckNoneDangle fails if a deleted vertex still has an edge. It runs when the
// statement ends, because a later row or clause may delete the edge.
func (t *Txn) CheckNoneDangle() {
	if !t.mayDangle {
		return
	}
	g := t.graph
	isLive := func(link Link) bool { return g.IsLive(link.Edge) }
	for grp := range g.dirtyGroups.each(g.groups) {
		for a := range grp.adjacencies() {
			for row := 0; grp.mayDangle && grp.deleted > 0 && row < grp.used; row++ {
				if grp.states.get(row) == deleted && slices.ContainsFunc(a.links(row), isLive) {
					panic(fault.New(fault.Constraint, "DeleteConnectedNode",
						"cannot delete vertex %d, because it still has edges: delete them too, or use DETACH DELETE",
						grp.id(row)))
				}
			}
		}
		grp.mayDangle = false
	}
	t.mayDangle = false
}
