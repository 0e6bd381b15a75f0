package store

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/spill"
)

// What follows rebuilds a graph with the ids that it had. The arguments come from a
// file, so each call reports whether they make sense. None of it can be rolled back.

// mostSequence leaves a restored table more ids than can ever be used.
const mostSequence = 1 << (sequenceBits - 1)

// BeginRestore is Begin for a transaction that replays a file.
func (g *Graph) BeginRestore(mem *ctx.Context, space *spill.Space) *Txn {
	t := g.Begin(mem, space)
	t.restoring = true
	return t
}

// RestoreHome gives a label the next table or an earlier one, or with no kind, adds a
// retired table. Any table that had the number or the label must have no rows, even deleted ones.
func (t *Txn) RestoreHome(number int, kind datum.Kind, label string) bool {
	g := t.graph
	if number < FirstNamedHome || number > len(g.tables) || number == maxTables {
		return false
	}
	g.extendTables(number + 1)
	for _, former := range [...]*table{g.tables[number], g.findTable(kind, label)} {
		if former != nil && former.groups.Len() > 0 {
			return false
		}
		if former != nil && former.kind != datum.KindNull {
			g.retire(former)
		}
	}
	if kind != datum.KindNull {
		g.assign(g.tables[number], g.labelSet(kind, []string{label}))
	}
	return true
}

// homeAwaiting returns the table that has yet to give out an id, or nil.
func (g *Graph) homeAwaiting(id int64) *table {
	number := HomeOf(id)
	if number >= len(g.tables) || id-IDBeforeFirst(number) >= mostSequence || id <= g.tables[number].lastID {
		return nil
	}
	return g.tables[number]
}

// RestoreLastID uses up the ids of a table, which may be a retired one, as far as this one.
func (t *Txn) RestoreLastID(id int64) bool {
	home := t.graph.homeAwaiting(id)
	if home != nil {
		home.lastID = id
	}
	return home != nil
}

// claim readies a table to give out the first of some ids, and returns how many of them are consecutive.
func (g *Graph) claim(kind datum.Kind, ids []int64) (home *table, n int) {
	home = g.homeAwaiting(ids[0])
	if home == nil || home.kind != kind {
		return nil, 0
	}
	for n = 1; n < len(ids) && ids[n] == ids[0]+int64(n); {
		n++
	}
	home.lastID = ids[0] - 1
	return home, n
}

// RestoreVertices makes vertices, and fills out with them. The ids of a table must rise.
func (t *Txn) RestoreVertices(ids []int64, labels []string, out []datum.Value) bool {
	g := t.graph
	for set := g.labelSet(datum.KindVertex, labels); len(ids) > 0; {
		home, n := g.claim(datum.KindVertex, ids)
		if home == nil {
			return false
		}
		g.admit(home, set)
		t.CreateVertices(Class{table: home, labels: set}, out[:n])
		ids, out = ids[n:], out[n:]
	}
	return true
}

// RestoreEdges is RestoreVertices for edges between live vertices.
func (t *Txn) RestoreEdges(ids []int64, starts, targets, out []datum.Value) bool {
	for len(ids) > 0 {
		home, n := t.graph.claim(datum.KindEdge, ids)
		if home == nil {
			return false
		}
		t.CreateEdges(Class{table: home, labels: home.labels}, starts, targets, out[:n])
		ids, starts, targets, out = ids[n:], starts[n:], targets[n:], out[n:]
	}
	return true
}

// RestoreLabels replaces the labels of vertices.
func (t *Txn) RestoreLabels(ids []int64, labels []string) bool {
	g := t.graph
	set := g.labelSet(datum.KindVertex, labels)
	for _, id := range ids {
		vertex := g.Find(datum.KindVertex, id)
		if vertex.IsNull() {
			return false
		}
		grp, row := g.locate(vertex.Ref())
		g.admit(g.tables[grp.table], set)
		grp.relabels.cover(g.rowMem, grp.used-1)
		g.setLabels(grp, row, set)
	}
	return true
}

// FindEach fills out with the live entities that have some ids, and reports whether
// all are there, and of one of some kinds.
func (g *Graph) FindEach(ids []int64, kinds datum.Type, out []datum.Value) bool {
	var home *table
	for i, id := range ids {
		if number := HomeOf(id); home == nil || number != int(home.number) {
			if number >= len(g.tables) || !kinds.Has(g.tables[number].kind) {
				return false
			}
			home = g.tables[number]
		}
		// Until a table loses an id, a sequence number gives the row. That spares a read
		// of the id map, which for the far end of an edge would miss the cache.
		if at := uint64(id - IDBeforeFirst(int(home.number)) - 1); at>>groupShift < uint64(home.groups.Len()) {
			number, row := home.groups.Items()[at>>groupShift], int(at&rowMask)
			if grp := &g.groups[number]; row < grp.used && grp.taken-grp.deleted == grp.used && grp.id(row) == id {
				out[i] = datum.Entity(home.kind, id, datum.Ref(number)<<groupShift|datum.Ref(row))
				continue
			}
		}
		out[i] = g.Find(home.kind, id)
		if out[i].IsNull() {
			return false
		}
	}
	return true
}

// FindAny returns the live vertex or edge that has a graphid, or null.
func (g *Graph) FindAny(id int64) datum.Value {
	if number := HomeOf(id); number < len(g.tables) {
		return g.Find(g.tables[number].kind, id)
	}
	return datum.Null
}

// Pack gives back the room that the graph keeps for growth.
func (g *Graph) Pack(spend func(units int)) {
	for i := range g.groups {
		for a := range g.groups[i].adjacencies() {
			g.linkVersion++
			a.pack(g.linkMem)
		}
		spend(g.groups[i].used)
	}
	g.trim(true)
}
