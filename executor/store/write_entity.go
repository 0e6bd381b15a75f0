package store

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
)

// Class is the labels with which entities are made, looked up once for many rows.
type Class struct {
	table  *table
	labels labelSetID
}

// Class returns the class of vertices with some labels, or of edges with one type.
func (t *Txn) Class(kind datum.Kind, labels []string) Class {
	g := t.graph
	class := Class{g.table(kind, labels), g.labelSet(kind, labels)}
	g.admit(class.table, class.labels)
	return class
}

// CreateVertex makes a vertex with no properties.
func (t *Txn) CreateVertex(class Class) datum.Value {
	var vertex [1]datum.Value
	t.CreateVertices(class, vertex[:])
	return vertex[0]
}

// CreateVertices fills out with new vertices.
func (t *Txn) CreateVertices(class Class, out []datum.Value) {
	for len(out) > 0 {
		n := t.createRows(class, out)
		t.Changes.VerticesCreated += int64(n)
		t.Changes.LabelsAdded += int64(n * int(t.graph.labelSets[class.labels].count))
		out = out[n:]
	}
}

// CreateEdges fills out with new edges, each from one of starts to one of targets.
func (t *Txn) CreateEdges(class Class, starts, targets, out []datum.Value) {
	g := t.graph
	for len(out) > 0 {
		n := t.createRows(class, out)
		grp, row := g.locate(out[0].Ref())
		// Linking may be refused memory. Rolling back then needs the ends of every edge, linked or not.
		made := grp.ends.items()[row:][:n]
		for i := range made {
			made[i] = ends{Out: starts[i].Ref(), In: targets[i].Ref()}
		}
		g.link(out[0].Ref(), made)
		t.Changes.EdgesCreated += int64(n)
		starts, targets, out = starts[n:], targets[n:], out[n:]
	}
}

// createRows fills the start of out with as many entities as lie side by side, and at least one.
func (t *Txn) createRows(class Class, out []datum.Value) (n int) {
	g, home := t.graph, class.table
	t.log.reserve()
	number := g.openGroup(home)
	grp := &g.groups[number]
	row, id := grp.nextFree(), home.lastID+1
	most := min(len(out), GroupRows-row, idPageMask+1-int(id&idPageMask))
	for n = 1; n < most && row+n < grp.used && grp.states.all()[row+n] == free; {
		n++
	}
	if row+n >= grp.used {
		n = most
	}
	last := row + n - 1
	if last >= grp.states.rows {
		g.markDirty(number) // if memory is refused, the group may be left empty
		if home.kind == datum.KindEdge {
			grp.ends.cover(g.rowMem, last)
		}
		grp.states.grow(g.rowMem, last) // after the other, since it vouches for it
	}
	if class.labels != grp.labels {
		grp.relabels.cover(g.rowMem, last)
	}
	grp.setIDs(g.rowMem, row, n, id)
	page := home.ids.reserve(g.rowMem, id+int64(n-1))

	ref := datum.Ref(number)<<groupShift | datum.Ref(row)
	home.lastID += int64(n)
	page.put(id, ref, n)
	kind, states := home.kind, grp.states.all()
	for i := range out[:n] {
		out[i], states[(row+i)&rowMask] = datum.Entity(kind, id+int64(i), ref+datum.Ref(i)), live
	}
	for at := row; at <= last && at < grp.relabels.rows; at++ {
		grp.relabels.all()[at] = class.labels
	}
	grp.used, grp.taken = max(grp.used, last+1), grp.taken+n
	g.labelSets[class.labels].live += int64(n)
	t.log.addToRun(what(actionCreated, NoKey), ref, n)
	return n
}

// openGroup returns a group of the table that has a free row.
func (g *Graph) openGroup(t *table) uint32 {
	for numbers := t.groups.Items(); t.firstOpen < len(numbers); t.firstOpen++ {
		if g.groups[numbers[t.firstOpen]].taken < GroupRows {
			return numbers[t.firstOpen]
		}
	}
	return g.addGroup(t)
}

// Relabel adds labels to a vertex, or removes them. It leaves a deleted one alone.
func (t *Txn) Relabel(vertex datum.Ref, labels []string, add bool) {
	g := t.graph
	grp, row := g.locate(vertex)
	old := grp.labelsOf(row)
	before := g.labelSets[old].names()
	t.relabel = append(t.relabel[:0], before...)
	for _, label := range labels {
		if at := slices.Index(t.relabel, label); add && at < 0 {
			t.relabel = append(t.relabel, label)
		} else if !add && at >= 0 {
			t.relabel = slices.Delete(t.relabel, at, at+1)
		}
	}
	change := int64(len(t.relabel) - len(before))
	if change == 0 || grp.states.all()[row] != live {
		return
	}
	next := g.labelSet(datum.KindVertex, t.relabel)
	g.admit(g.tables[grp.table], next)
	t.log.reserve()
	grp.relabels.cover(g.rowMem, grp.used-1)
	g.setLabels(grp, row, next)
	t.log.add(record{uint64(old), vertex, what(actionRelabelled, NoKey)})
	t.Changes.LabelsAdded += max(change, 0)
	t.Changes.LabelsRemoved += max(-change, 0)
}

func (g *Graph) setLabels(grp *group, row int, set labelSetID) {
	g.labelSets[grp.labelsOf(row)].live--
	grp.relabels.all()[row] = set
	g.labelSets[set].live++
}
