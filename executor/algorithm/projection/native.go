package projection

import (
	"math"
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/access"
	"github.com/ebbgraph/ebb/executor/algorithm/kernel"
	"github.com/ebbgraph/ebb/executor/plan"
)

const batchSize = 512

// reading is the state of Read.
type reading struct {
	*kernel.Work
	reader  *access.Reader
	p       *Projection
	refs    []datum.Ref
	numbers refNumbers
	// isOnEdges has the properties that some edge has, of any type.
	isOnEdges map[string]bool
	// entities and values are for one batch.
	entities, values []datum.Value
}

// Read fills a projection from a graph.
func (s *Spec) Read(w *kernel.Work, reader *access.Reader, p *Projection) {
	mark := w.Mem.Mark()
	r := reading{Work: w, reader: reader, p: p, entities: datum.NewItems(w.Mem, batchSize), values: datum.NewItems(w.Mem, batchSize)}
	r.isOnEdges = map[string]bool{}
	r.readVertices(s.Labels)
	for _, t := range s.Types {
		r.readEdges(t, s.Validates)
	}
	for _, edges := range p.Types {
		for _, column := range edges.Columns {
			if len(column.Values) > 0 && !r.isOnEdges[column.Name] {
				panic(Invalid("none of the projected edges has the property %q", column.Key))
			}
		}
	}
	w.Mem.Rewind(mark)
}

func (r *reading) readVertices(labels []*Selection) {
	total := 0
	for _, label := range labels {
		total += label.count
	}
	// A vertex is found once for each of its labels.
	ids, found := r.Words(total)[:0], ctx.Make[datum.Ref](r.Mem, total)[:0]
	for _, label := range labels {
		before := len(ids)
		r.reader.Each(datum.KindVertex, label.storedNames(r.reader), func(vertex datum.Value) {
			if len(ids) < before+label.count { // a policy may leave to chance what it shows
				ids, found = append(ids, uint64(vertex.ID())), append(found, vertex.Ref())
			}
		})
		label.count = len(ids) - before
	}
	order := r.Order(ids)
	r.refs = ctx.Make[datum.Ref](r.Mem, total)[:0]
	for i, at := range order {
		if i == 0 || ids[at] != ids[order[i-1]] {
			order[len(r.refs)], r.refs = at, append(r.refs, found[at])
		}
	}
	r.p.IDs = ctx.Make[int64](r.p.Mem, len(r.refs))
	for v := range r.p.IDs {
		r.p.IDs[v] = int64(ids[order[v]])
	}
	r.numbers = newRefNumbers(r.Work, r.refs)
	for _, label := range labels {
		own, projected := found[:label.count], Label{Name: label.Name}
		found = found[label.count:]
		if len(own) < len(r.refs) {
			projected.Has = ctx.MakeZero[bool](r.p.Mem, len(r.refs))
			for _, ref := range own {
				projected.Has[r.numbers.of(ref)] = true
			}
		}
		r.p.Labels = append(r.p.Labels, projected)
	}
	r.readVertexProperties(labels)
}

func (r *reading) readVertexProperties(labels []*Selection) {
	isFound := map[string]bool{}
	for i, label := range labels {
		for _, mapping := range label.Properties {
			if r.p.Property(mapping.Name) == nil {
				r.p.Properties = append(r.p.Properties, Property{mapping.Name, ctx.MakeZero[datum.Value](r.p.Mem, len(r.refs))})
			}
			found := r.readVertexProperty(mapping, r.p.Labels[i].Has, r.p.Values(mapping.Name))
			isFound[mapping.Name] = isFound[mapping.Name] || found
		}
	}
	for _, property := range r.p.Properties {
		if !isFound[property.Name] && len(r.refs) > 0 {
			panic(Invalid("none of the projected vertices has the property %q", property.Name))
		}
	}
}

func (r *reading) readVertexProperty(mapping *Mapping, has []bool, into []datum.Value) (isFound bool) {
	for from := 0; from < len(into); from += batchSize {
		mark, refs := r.Mem.Mark(), r.refs[from:min(len(into), from+batchSize)]
		for i, ref := range refs {
			r.entities[i] = r.reader.Entity(ref)
		}
		r.reader.ReadProperty(r.Mem, r.entities[:len(refs)], mapping.Key, r.values)
		for i, value := range r.values[:len(refs)] {
			if value.IsNull() {
				value = mapping.Default
			}
			if !value.IsNull() && (has == nil || has[from+i]) {
				into[from+i], isFound = keepNumbers(r.Work, r.p.Mem, mapping.Key, value), true
			}
		}
		r.Mem.Rewind(mark)
	}
	return isFound
}

// keepNumbers copies the value of a vertex's property.
func keepNumbers(w *kernel.Work, mem *ctx.Context, key string, value datum.Value) datum.Value {
	if value.IsNull() || value.IsNumber() {
		return datum.Copy(mem, value)
	}
	culprit := value
	if value.Kind() == datum.KindList {
		w.Tick(2 * value.Len())
		if value.IsPacked() {
			return datum.Copy(mem, value)
		}
		at := slices.IndexFunc(value.Items(), func(item datum.Value) bool { return !item.IsNumber() })
		if at < 0 {
			return datum.Copy(mem, value)
		}
		culprit = value.Items()[at]
	}
	panic(Invalid("the vertex property %q must be a number or a list of numbers to be projected, but one has %s", key, culprit.Kind().WithArticle()))
}

func (r *reading) readEdges(t *Selection, validates bool) {
	mark := r.Mem.Mark()
	list, merges := EdgeList{Name: t.Name}, t.Aggregation != NoAggregation
	list.From.Reserve(r.Mem, t.count)
	list.To.Reserve(r.Mem, t.count)
	for _, mapping := range t.Properties {
		column := &ListedColumn{Name: mapping.Name, Key: mapping.Key, Aggregation: mapping.Aggregation}
		column.Values.Reserve(r.Mem, t.count)
		list.Columns, merges = append(list.Columns, column), merges || mapping.Aggregation != NoAggregation
	}
	stored := t.storedNames(r.reader)
	adjacency, room := r.reader.Edges(stored), ctx.Make[access.Arc](r.Mem, batchSize)
	// Vertices go a few at a time, since the reader fetches the lists of all that it is given.
	for first := 0; first < len(r.refs); first += batchSize {
		vertices := r.refs[first:min(len(r.refs), first+batchSize)]
		for cursor := (access.ArcCursor{}); int(cursor.Vertex) < len(vertices); {
			arcs := adjacency.Read(vertices, plan.Outgoing, &cursor, room)
			kept := r.listArcs(&list, arcs, int32(first))
			if validates && len(kept) < len(arcs) {
				panic(Invalid("an edge of the type %q leads to a vertex that is not projected", t.Stored))
			}
			r.readEdgeProperties(&list, t.Properties, kept)
		}
	}
	if t.Orientation == Reverse {
		list.From, list.To = list.To, list.From
	}
	edges := list.Compress(r.Work, r.p.Mem, len(r.refs), t.Orientation == Undirected, merges)
	edges.StoredTypes, edges.Reversed = stored, t.Orientation == Reverse
	r.p.Types = append(r.p.Types, edges)
	r.Mem.Rewind(mark)
}

// listArcs adds those that lead to a projected vertex, and returns them.
func (r *reading) listArcs(list *EdgeList, arcs []access.Arc, first int32) []access.Arc {
	before, kept, numbers := list.From.Len(), 0, r.numbers
	from, to := list.From.Extend(r.Mem, len(arcs)), list.To.Extend(r.Mem, len(arcs))
	for i := range arcs {
		arc := &arcs[i]
		if target := numbers.of(arc.To); target != kernel.None {
			from[kept], to[kept], arcs[kept].Edge = first+arc.Origin, target, arc.Edge
			kept++
		}
	}
	list.From.Truncate(before + kept)
	list.To.Truncate(before + kept)
	return arcs[:kept]
}

func (r *reading) readEdgeProperties(list *EdgeList, mappings []*Mapping, arcs []access.Arc) {
	for i := 0; i < len(arcs) && len(mappings) > 0; i++ {
		r.entities[i] = r.reader.Entity(arcs[i].Edge)
	}
	for at, mapping := range mappings {
		into, missing := list.Columns[at].Values.Extend(r.Mem, len(arcs)), edgeNumber(mapping.Key, mapping.Default)
		if mapping.Key == "*" { // which every edge has, for COUNT to count
			missing = 1
		}
		mark := r.Mem.Mark()
		r.reader.ReadProperty(r.Mem, r.entities[:len(arcs)], mapping.Key, r.values)
		for i, value := range r.values[:len(arcs)] {
			switch value.Kind() {
			case datum.KindInt:
				into[i] = float64(value.Int())
			case datum.KindFloat:
				into[i] = value.Float()
			case datum.KindNull:
				into[i] = missing
			default:
				into[i] = edgeNumber(mapping.Key, value)
			}
		}
		if slices.ContainsFunc(into, func(value float64) bool { return !math.IsNaN(value) }) {
			r.isOnEdges[mapping.Name] = true
		}
		r.Mem.Rewind(mark)
	}
}

// refNumbers gives each projected vertex its number. Refs lie in runs, so it has a page for each run that is used.
type refNumbers struct {
	// pages has where each starts in numbers. The first is that of all the unused runs.
	pages []int32
	// numbers has each plus one.
	numbers []int32
}

const pageShift, pageMask = 10, 1<<10 - 1

func newRefNumbers(w *kernel.Work, refs []datum.Ref) refNumbers {
	var last datum.Ref
	for _, ref := range refs {
		last = max(last, ref)
	}
	t, end := refNumbers{pages: w.Ints(int(last>>pageShift) + 2)}, int32(1<<pageShift)
	for _, ref := range refs {
		if page := &t.pages[ref>>pageShift]; *page == 0 {
			*page, end = end, end+1<<pageShift
		}
	}
	t.numbers = w.Ints(int(end))
	for number, ref := range refs {
		t.numbers[t.pages[ref>>pageShift]+int32(ref&pageMask)] = int32(number + 1)
	}
	return t
}

func (t refNumbers) of(ref datum.Ref) int32 {
	return t.numbers[t.pages[min(int(ref>>pageShift), len(t.pages)-1)]+int32(ref&pageMask)] - 1
}
