package store

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
)

const linkedAtOnce = 128

// linker makes the edges of one element table's rows, a batch at a time. A row has an
// edge for each pair of vertices that it names, as in a join.
type linker struct {
	*refresher
	element *ElementTable
	*linkBatch
	rowCount, edgeCount int
}

type linkBatch struct {
	rows [linkedAtOnce]datum.Value
	// found has the first vertex that each row names at each end, and hashes the way to any others.
	found, hashes [2][linkedAtOnce]datum.Ref
	column        [linkedAtOnce]datum.Value

	// These are the edges that are yet to be made.
	starts, ends, edges, edgeRows [linkedAtOnce]datum.Value
}

// linking makes the edges of the rows that each gives.
func (r *refresher) linking(e *ElementTable, each func(add func(row datum.Value))) {
	room := r.graph.mem.Alloc(ctx.SizeOf[linkBatch]())
	l := &linker{refresher: r, element: e, linkBatch: ctx.At[linkBatch](room)}
	each(func(row datum.Value) {
		l.rows[l.rowCount] = row
		l.rowCount++
		if l.rowCount == linkedAtOnce {
			l.linkRows()
		}
	})
	l.linkRows()
	l.makeEdges()
	r.graph.mem.Free(room)
}

func (l *linker) linkRows() {
	e, rows := l.element, l.rows[:l.rowCount]
	l.findEnds(Out, rows)
	l.findEnds(In, rows)
	for i, row := range rows {
		from, to := l.found[Out][i], l.found[In][i]
		switch {
		case l.hashes[Out][i] == NoRef || l.hashes[In][i] == NoRef:
		case from == NoRef || to == NoRef:
			e.waiting.Append(l.graph.mem, row.Ref())
			e.entities.put(l.graph.mem, row.Ref(), isWaiting)
		case !e.Ends[Out].finder.hasTwins && !e.Ends[In].finder.hasTwins:
			l.addEdge(row, from, to)
		default:
			l.addEdges(i, from, to)
		}
	}
	l.spend(rowWork * len(rows))
	l.rowCount = 0
}

func (l *linker) search(side Side, i int) search {
	end := &l.element.Ends[side]
	return search{end.finder, end.keys, l.rows[i].Ref(), l.hashes[side][i]}
}

// findEnds hashes the rows' keys a column at a time.
func (l *linker) findEnds(side Side, rows []datum.Value) {
	end, hashes, found := &l.element.Ends[side], l.hashes[side][:len(rows)], l.found[side][:len(rows)]
	clear(hashes)
	for k, key := range end.keys {
		l.tables.ReadProperty(rows, key, l.column[:])
		for i := range hashes {
			hashes[i] = end.Equalities[k].mixHash(hashes[i], l.column[i])
		}
	}
	for i, hash := range hashes {
		switch {
		case hash == NoRef:
		case i > 0 && len(end.keys) == 1 && l.column[i] == l.column[i-1]:
			found[i] = found[i-1]
		default:
			s := l.search(side, i)
			found[i] = l.nextMatch(&s, NoRef)
		}
	}
}

func (l *linker) addEdges(i int, from, firstTo datum.Ref) {
	for sources, targets := l.search(Out, i), l.search(In, i); from != NoRef; from = l.nextMatch(&sources, from) {
		for to := firstTo; to != NoRef; to = l.nextMatch(&targets, to) {
			l.addEdge(l.rows[i], from, to)
			l.spend(1)
		}
	}
}

func (l *linker) addEdge(row datum.Value, from, to datum.Ref) {
	at := l.edgeCount
	l.edgeRows[at], l.starts[at], l.ends[at] = row, datum.Entity(datum.KindVertex, 0, from), datum.Entity(datum.KindVertex, 0, to)
	l.edgeCount++
	if l.edgeCount == linkedAtOnce {
		l.makeEdges()
	}
}

func (l *linker) makeEdges() {
	e, edges := l.element, l.edges[:l.edgeCount]
	l.txn.CreateEdges(e.class, l.starts[:], l.ends[:], edges)
	for i, edge := range edges {
		row := l.edgeRows[i]
		id := e.idOf(row)
		if earlier := e.entities.get(row.Ref()); isEntity(earlier) {
			id = l.graph.Edge(earlier).ID() + 1<<rowIDBits
			if id>>rowIDBits%mostSiblings == 0 {
				panic(fault.New(fault.Limit, "TooManyEdges", "a row of the edge table %q finds more than %d pairs of vertices; refer to columns that tell them apart",
					e.Alias, mostSiblings))
			}
			l.sibling.put(l.graph.mem, edge.Ref(), earlier)
		}
		l.adopt(e, edge.Ref(), row, id)
	}
	l.edgeCount = 0
}
