package storage

import (
	"io"
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/store"
)

// encoder writes one commit. It keeps no redo log of its own: the undo log says which
// old entities changed, a table's last id says which are new, and the graph has the values.
type encoder struct {
	recordWriter
	from  int64
	spend func(units int)
	// superseding counts the bytes written about entities that the file has already.
	superseding int64

	graph Graph
	// isNamed is whether the graph's own record has been written.
	isNamed bool
	// The open record is about one of these.
	key    store.Key
	labels []string
	run    []datum.Value
}

func newEncoder(file io.WriterAt, at place, mem *ctx.Context, spend func(units int)) *encoder {
	frames := frameWriter{file: file, place: at, buffer: datum.Buffer{Mem: mem}}
	return &encoder{recordWriter: recordWriter{frameWriter: frames}, from: at.offset, spend: spend}
}

func (e *encoder) written() int64 { return e.offset - e.from + int64(e.buffer.Len()) }

// changes writes what turns the kept contents into those of now.
func (e *encoder) changes(k *kept, change Change) {
	before, now := k.contents, change.Contents
	if before == nil {
		before = &Contents{}
	}
	for i := 0; before != now && i < len(before.Graphs); i++ {
		if !slices.Contains(now.Graphs, before.Graphs[i]) {
			e.dropGraph(before.Graphs[i].Name)
		}
	}
	for _, graph := range now.Graphs {
		e.graphChanges(graph, k.homes[graph.Graph], writerOf(graph.Graph, change.Txns))
	}
	if before != now && !slices.Equal(before.Schema, now.Schema) {
		e.schema(before.Schema, now.Schema)
	}
	e.images(now, k.contents == nil)
	if e.written() == 0 && !change.MovedCounters {
		return
	}
	for _, counter := range now.Counters {
		if value, isKept := k.counters[counter.Name]; !isKept || value != *counter.Value {
			e.begin(tagCounter)
			e.text(counter.Name)
			e.int(*counter.Value)
		}
	}
}

// schema writes the definitions that are new, and refers to runs of the others.
func (e *encoder) schema(before, now []Definition) {
	places := make(map[Definition]int, len(before))
	for at, d := range before {
		places[d] = at
	}
	e.begin(tagRevision)
	for passed := 0; len(now) > 0; {
		count := 1
		if at, isKept := places[now[0]]; isKept && at >= passed {
			for count < len(now) && at+count < len(before) && now[count] == before[at+count] {
				count++
			}
			e.begin(tagKeep)
			e.int(int64(at - passed))
			e.int(int64(count))
			passed = at + count
		} else {
			e.begin(tagDefinition)
			e.text(now[0].Graph)
			e.text(now[0].Name)
			e.text(now[0].Text)
		}
		now = now[count:]
	}
}

func (e *encoder) dropGraph(name string) {
	e.begin(tagDropGraph)
	e.text(name)
}

// graphChanges takes no homes for a new graph, and no txn for one that is unchanged.
func (e *encoder) graphChanges(graph Graph, homes []keptHome, txn *store.Txn) {
	e.end()
	e.graph, e.isNamed = graph, false
	from := e.written()
	switch {
	case homes == nil:
		e.nameGraph()
		e.newEntities(nil)
	case txn == nil:
	case e.oldChanges(homes, txn):
		e.superseding += e.written() - from
		e.newEntities(homes)
	default:
		e.dropGraph(graph.Name)
		e.nameGraph()
		e.newEntities(nil)
		e.superseding += e.written() - from
	}
}

func (e *encoder) nameGraph() {
	e.begin(tagGraph)
	e.text(e.graph.Name)
	e.isNamed = true
}

// beginInGraph names the graph first, if this is its first record.
func (e *encoder) beginInGraph(t tag) {
	if !e.isNamed {
		e.nameGraph()
	}
	e.begin(t)
}

// oldChanges writes what became of the entities that the file has. That gives a property's
// last value once for each time that it was set, so it stops, and returns false, if it has
// written more than the whole graph would take.
func (e *encoder) oldChanges(homes []keptHome, txn *store.Txn) (complete bool) {
	limit, complete := e.written()+e.graph.Footprint(), true
	txn.ReplayAll(func(ref datum.Ref, key store.Key) {
		e.spend(1)
		entity := e.graph.Entity(ref)
		if home := store.HomeOf(entity.ID()); home >= len(homes) || entity.ID() > homes[home].lastID {
			return
		}
		switch isLive := e.graph.IsLive(ref); {
		case !isLive && key == store.NoKey:
			e.deleted(entity.ID()) // even past the limit, or a reader would find edges that dangle
		case !isLive:
		case e.written() > limit:
			complete = false
		case key == store.NoKey:
			e.labelled(tagLabels, entity)
		default:
			e.property(entity.ID(), key, e.graph.PropertyAt(ref, key))
		}
	})
	return complete
}

func (e *encoder) deleted(id int64) {
	if !e.takes(tagDelete) {
		e.beginInGraph(tagDelete)
	}
	e.row(id)
}

// newEntities writes the vertices before the edges that need them.
func (e *encoder) newEntities(homes []keptHome) {
	for number := store.FirstNamedHome; number < e.graph.Homes(); number++ {
		home := e.graph.Home(number)
		if number >= len(homes) || home.Kind != datum.KindNull && home.AssignedAt != homes[number].assignedAt {
			e.beginInGraph(tagHome)
			e.int(int64(number))
			e.text(home.Kind.String())
			e.text(home.Label)
		}
	}
	// A retired table has no kind and no entities, but its ids stay used up.
	for _, kind := range [...]datum.Kind{datum.KindVertex, datum.KindEdge, datum.KindNull} {
		for number := range e.graph.Homes() {
			after := store.IDBeforeFirst(number)
			if number < len(homes) {
				after = homes[number].lastID
			}
			if home := e.graph.Home(number); home.Kind == kind && home.LastID > after {
				e.entitiesBetween(after, home.LastID)
			}
		}
	}
}

func (e *encoder) entitiesBetween(after, last int64) {
	if rows := int(min(last-after, recordRows)); rows > len(e.run) {
		e.run = ctx.Slice[datum.Value](e.buffer.Mem.Realloc(ctx.AddressOf(e.run), rows*datum.ValueSize), rows)
	}
	for after < last {
		run := e.run[:e.graph.RunAfter(after, e.run)]
		if len(run) == 0 {
			e.beginInGraph(tagLastID)
			e.int(last)
			return
		}
		for _, entity := range run {
			if entity.Kind() == datum.KindVertex {
				e.labelled(tagVertices, entity)
			} else {
				e.edge(entity)
			}
		}
		e.graph.EachProperty(run, e.property)
		e.spend(len(run))
		after = run[len(run)-1].ID()
	}
}

func (e *encoder) labelled(t tag, vertex datum.Value) {
	labels := e.graph.Labels(vertex)
	if !e.takes(t) || !slices.Equal(labels, e.labels) {
		e.beginInGraph(t)
		e.texts(labels)
		e.labels = labels
	}
	e.row(vertex.ID())
}

func (e *encoder) edge(edge datum.Value) {
	if !e.takes(tagEdges) {
		e.beginInGraph(tagEdges)
	}
	start, end := e.graph.Endpoints(edge)
	e.row(edge.ID())
	e.id(1, start.ID())
	e.id(2, end.ID())
}

func (e *encoder) property(id int64, key store.Key, value datum.Value) {
	if key != e.key || !e.takes(tagProperty) {
		e.spend(e.rows)
		e.beginInGraph(tagProperty)
		e.text(e.graph.KeyName(key))
		e.key = key
	}
	e.row(id)
	e.value(value)
}
