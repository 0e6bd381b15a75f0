package store

import (
	"iter"
	"math"
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/spill"
)

// isWaiting stands in ElementTable.entities for a row of its waiting list that still waits.
const isWaiting = datum.Ref(math.MaxUint32 - 1)

func isEntity(ref datum.Ref) bool { return ref < isWaiting }

// rowWork is the work of making or removing a row's entity.
const rowWork = 4

// refresher brings a JoinIndex up to date. It only ever compares the index with the rows
// as they now are, so it does no harm to tell it of a row twice, or of an undone write.
type refresher struct {
	*JoinIndex
	txn   *Txn // of the join index's graph
	spend func(units int)
}

// refreshing is a refresh that is under way. It is a coroutine that any reader of the property
// graph can drive, so that none waits for another, whose host may not be stepping it.
type refreshing struct {
	next    func() (units int, more bool)
	stop    func()
	readers int
}

// Refresh makes the join index show the tables as a transaction of theirs has them. It moves
// entities, so none may be in use. If it fails, the join index is left empty.
func (j *JoinIndex) Refresh(tables *Txn, spend func(units int)) {
	for j.refreshing != nil || j.isStale(tables) {
		j.driveRefresh(spend)
	}
}

func (j *JoinIndex) isStale(tables *Txn) bool {
	if j.built {
		j.note(tables, j.seen)
	}
	j.seen = tables.Now()
	if j.built && j.keysMoved {
		j.resolveKeys()
		j.keysMoved = false
	}
	return !j.built || j.changed.Len() > 0
}

// driveRefresh starts a refresh or joins one, and returns when that has ended, even by another reader's failure.
func (j *JoinIndex) driveRefresh(spend func(units int)) {
	if j.refreshing == nil {
		j.refreshing = &refreshing{}
		j.refreshing.next, j.refreshing.stop = iter.Pull(j.refresh)
	}
	work := j.refreshing
	work.readers++
	defer func() {
		work.readers--
		if work.readers == 0 {
			work.stop()
		}
	}()
	for units, more := work.next(); more; units, more = work.next() {
		spend(units)
	}
}

// errAbandoned unwinds a refresh that has no reader left.
var errAbandoned = fault.New(fault.Cancelled, "Cancelled", "the refresh was abandoned")

func (j *JoinIndex) refresh(yield func(units int) bool) {
	const unitsPerYield = 1024
	done, spent := false, 0
	defer func() {
		j.refreshing = nil
		if !done {
			j.discard()
		}
	}()
	// Its undo log is small, and must not spill to the file of a reader that may leave.
	r := refresher{j, j.graph.Begin(j.graph.mem, spill.NewSpace(j.graph.mem, nil, 0)), func(units int) {
		spent += units
		if spent < unitsPerYield {
			return
		}
		if !yield(spent) {
			panic(errAbandoned)
		}
		spent = 0
	}}
	failure := fault.Catch(r.run)
	if failure != nil && failure != errAbandoned {
		panic(failure)
	}
	done = failure == nil
}

func (r *refresher) run() {
	if r.built {
		r.catchUp()
	} else {
		r.build()
	}
	r.txn.Commit(nil)
	for _, e := range r.Elements {
		e.class.table.ids.forgetAll(r.graph)
	}
	r.reserveBacklog()
}

// forgetAll empties a map that a join index has no use for: its ids lead to rows of the tables.
func (m *idMap) forgetAll(g *Graph) {
	for i := range m.pages.Items() {
		m.pages.Items()[i].taken = 0
	}
	m.dropEmptyPages(g.rowMem)
}

func (r *refresher) build() {
	j := r.JoinIndex
	j.declare()
	for _, e := range r.Elements {
		for _, property := range e.Properties {
			r.txn.Key(property.Name)
		}
	}
	for _, e := range r.Elements {
		e.columns = slices.Repeat([]Key{NoKey}, r.graph.keys.names.Len())
	}
	r.resolveKeys()
	for _, e := range r.Elements {
		if e.Kind == datum.KindVertex {
			e.selector.Each(r.spend, func(row datum.Value) { r.addVertex(e, row) })
		}
	}
	for _, e := range r.Elements {
		if e.Kind == datum.KindEdge {
			r.linking(e, func(add func(datum.Value)) { e.selector.Each(r.spend, add) })
		}
	}
	r.built, r.tables.followers = true, append(r.tables.followers, j)
	r.graph.mem.OnReset(func() {
		j.tables.followers = slices.DeleteFunc(j.tables.followers, func(other *JoinIndex) bool { return other == j })
	})
}

// catchUp takes out the entities of the rows that have changed, and then makes them
// again: vertices first, since edges look for them.
func (r *refresher) catchUp() {
	rows := r.changed.Items()
	for _, e := range r.Elements {
		for _, row := range rows {
			if e.Kind == datum.KindEdge {
				r.requeue(e, row)
			} else {
				r.removeVertex(e, row)
			}
		}
	}
	for _, e := range r.Elements {
		for i := 0; e.Kind == datum.KindVertex && i < len(rows); i++ {
			if r.lacks(e, rows[i]) {
				r.addVertex(e, r.tables.Vertex(rows[i]))
				r.requeueEdgesTo(e, rows[i])
			}
		}
	}
	for _, e := range r.Elements {
		// A row is listed again each time that it changes.
		if int64(e.waiting.Len()) > 2*r.tables.Count(datum.KindVertex, []string{e.Table}) {
			r.requeueWaiting(e)
		}
		if queued := e.queued.Items(); len(queued) > 0 {
			slices.Sort(queued)
			r.linking(e, func(add func(datum.Value)) {
				for _, row := range slices.Compact(queued) {
					if r.lacks(e, row) {
						add(r.tables.Vertex(row))
					}
				}
			})
			e.queued.Free(r.graph.mem)
		}
	}
	r.changed.Truncate(0)
}

// lacks reports whether a row is one of an element table's, and has no entity.
func (r *refresher) lacks(e *ElementTable, row datum.Ref) bool {
	grp, at := r.tables.locate(row)
	return at < grp.used && e.selector.Picks(row) && !isEntity(e.entities.get(row))
}

func (r *refresher) addVertex(e *ElementTable, row datum.Value) {
	vertex := r.txn.CreateVertex(e.class).Ref()
	r.adopt(e, vertex, row, e.idOf(row))
	for _, f := range e.finders {
		if s := (search{f, f.keys, row.Ref(), r.hashOf(row.Ref(), f)}); s.hash != NoRef {
			f.hasTwins = f.hasTwins || r.nextMatch(&s, NoRef) != NoRef
			f.add(r.graph.mem, vertex, s.hash)
		}
	}
	r.spend(rowWork)
}

// adopt ties a new entity to its row.
func (r *refresher) adopt(e *ElementTable, entity datum.Ref, row datum.Value, id int64) {
	r.graph.groups[entity>>groupShift].setIDs(r.graph.rowMem, int(entity&rowMask), 1, id)
	r.rows.put(r.graph.mem, entity, row.Ref())
	e.entities.put(r.graph.mem, row.Ref(), entity)
}

// requeue removes a row's edges, to be made again if they should be.
func (r *refresher) requeue(e *ElementTable, row datum.Ref) {
	for edge := e.entities.get(row); isEntity(edge); {
		next := r.sibling.get(edge)
		r.txn.Delete(edge)
		r.sibling.put(r.graph.mem, edge, NoRef)
		edge = next
	}
	e.entities.put(r.graph.mem, row, NoRef)
	e.queued.Append(r.graph.mem, row)
	r.spend(rowWork)
}

func (r *refresher) requeueEdgesOf(vertex datum.Ref) {
	for links := range r.graph.Links(vertex) {
		for _, link := range links {
			if r.graph.IsLive(link.Edge) {
				r.requeue(r.ElementOf(link.Edge), r.rows.get(link.Edge))
			}
		}
	}
}

func (r *refresher) removeVertex(e *ElementTable, row datum.Ref) {
	vertex := e.entities.get(row)
	r.spend(1)
	if vertex == NoRef {
		return
	}
	r.requeueEdgesOf(vertex)
	for _, f := range e.finders {
		f.remove(r.graph.mem, vertex, r.spend)
	}
	r.txn.DeleteDetached(vertex)
	e.entities.put(r.graph.mem, row, NoRef)
}

// requeueEdgesTo finds the rows that may name a new vertex: those that found none, and
// those that found another with the same key.
func (r *refresher) requeueEdgesTo(vertices *ElementTable, row datum.Ref) {
	for _, e := range r.Elements {
		if e.Ends[Out].Vertices == vertices || e.Ends[In].Vertices == vertices {
			r.requeueWaiting(e)
		}
	}
	for _, f := range vertices.finders {
		s := search{f, f.keys, row, r.hashOf(row, f)}
		for twin := r.nextMatch(&s, NoRef); twin != NoRef; twin = r.nextMatch(&s, twin) {
			r.requeueEdgesOf(twin)
			r.spend(1)
		}
	}
}

func (r *refresher) requeueWaiting(e *ElementTable) {
	for _, row := range e.waiting.Items() {
		r.spend(1)
		if e.entities.get(row) == isWaiting {
			r.requeue(e, row)
		}
	}
	e.waiting.Free(r.graph.mem)
}
