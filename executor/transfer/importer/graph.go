package importer

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/store"
	"github.com/ebbgraph/ebb/executor/write"
)

// graphLoad makes the vertices and edges that each row stands for. In a preview it does all but write.
type graphLoad struct {
	*write.Loader
	*vertexFinder
	previewState
	hasVertexFiles bool
	pairs          map[string]*pairSet // by type

	// These are of the present pass.
	source   *source
	isEarly  bool
	vertices []*vertexModel
	edges    []*edgeModel
	elements []*element
	admitted []batch.Vector // for each of those
	// The batch began at mark, and has room for size rows.
	mark       ctx.Mark
	rows, size int
}

// batchCells keeps the batches of a wide file short.
const batchCells = 16 << 10

func newGraphLoad(j *job) *graphLoad {
	return &graphLoad{
		Loader: executor.NewRules(j.Run, j.Environment).NewLoader(), vertexFinder: j.finder,
		hasVertexFiles: j.hasVertexFiles(), pairs: map[string]*pairSet{},
	}
}

// loadEarly makes the vertices that other rows may refer to.
func (g *graphLoad) loadEarly(s *source) {
	g.isEarly, g.edges = true, nil
	g.vertices = slices.DeleteFunc(slices.Clone(s.model.vertices), func(v *vertexModel) bool { return !v.isEarly })
	if len(g.vertices) > 0 {
		g.pass(s)
	}
}

// loadRest makes the other vertices, and the edges.
func (g *graphLoad) loadRest(s *source) {
	g.isEarly, g.vertices, g.edges = false, s.model.vertices, s.model.edges
	if len(g.edges) > 0 || slices.ContainsFunc(g.vertices, g.isMaking) {
		g.pass(s)
	}
	for _, v := range g.vertices {
		v.counted.clear()
	}
	s.badRecords.clear()
}

// isMaking reports whether this is the pass that makes a vertex. In a later one, it is only found.
func (g *graphLoad) isMaking(v *vertexModel) bool { return v.isEarly == g.isEarly }

func (g *graphLoad) pass(s *source) {
	outer, width, elements := g.Scratch.Mark(), 0, s.model.elements()
	for _, e := range elements {
		width += 1 + len(e.properties)
	}
	g.source, g.size = s, max(1, min(g.job.BatchRows, batchCells/width))
	g.beginBatches()
	g.mark = g.Scratch.Mark()
	takesSample := g.job.Preview && s.sample == nil
	s.eachRow(loading, func() {
		if g.rows == g.size || g.Scratch.IsHeavy(g.mark) {
			g.flush()
		}
		g.rows++
		if takesSample {
			s.addSample()
		}
		g.convertRow()
		g.resolveRow()
		g.createRow()
	})
	g.flush()
	g.Scratch.Release(outer)
}

// convertRow converts the values of later passes too, so that a bad one leaves out its whole row.
func (g *graphLoad) convertRow() {
	s, mem := g.source, g.Scratch.Context
	for _, v := range s.model.vertices {
		switch {
		case v.identity == byReference: // its key is converted if it is to be made
		case v.isEarly && !g.isEarly:
			if v.identity == byKey {
				v.row[0] = s.convert(mem, v.id)
			}
		default:
			s.convertAll(mem, &v.element)
		}
		if v.identity == byKey && v.keyIsText && !v.row[0].IsNull() && v.row[0].Kind() != datum.KindString && !v.id.declared {
			v.row[0] = datum.String(mem, s.cells[v.id.index].text)
		}
	}
	for _, e := range s.model.edges {
		s.convertAll(mem, &e.element)
	}
}

func (s *source) convertAll(mem *ctx.Context, e *element) {
	for i, p := range e.properties {
		e.row[i] = s.convert(mem, p.column)
	}
}

// resolveRow does all else that may reject the row, before anything is made of it.
func (g *graphLoad) resolveRow() {
	for _, v := range g.vertices {
		g.seek(v)
		if v.isAbsent {
			continue
		}
		// Files are often sorted by one end.
		if v.isRepeat() {
			v.ref = v.lastRef
			continue
		}
		v.ref = g.find(v)
		if v.ref != store.NoRef {
			continue
		}
		g.chooseClass(&v.element, datum.KindVertex)
		if v.identity == byReference {
			v.row[0] = g.newEndKey(v)
		}
	}
	for _, e := range g.edges {
		if !e.from.isAbsent && !e.to.isAbsent {
			g.chooseClass(&e.element, datum.KindEdge)
		}
	}
}

func (g *graphLoad) newEndKey(v *vertexModel) datum.Value {
	text := g.source.cells[v.id.index].text
	if v.keyIsText {
		return datum.String(g.Scratch.Context, text)
	}
	return g.source.parse(g.Scratch.Context, v.id, text)
}

func (g *graphLoad) createRow() {
	s, hasMade := g.source, false
	for _, v := range g.vertices {
		if v.isAbsent || !g.isMaking(v) {
			continue
		}
		if v.ref == store.NoRef && hasMade && v.pool != nil {
			v.ref = v.pool.get(v.sought) // the row may name one new vertex twice
		}
		if v.ref == several { // part of the row has been made, so it cannot be skipped as a bad one
			panic(fault.New(fault.File, "AmbiguousID", "%s: %s", s.place(s.line, v.id), s.whyNoKey(v)))
		}
		if v.ref == store.NoRef {
			g.createVertex(v)
			hasMade = true
			continue
		}
		if !v.isRepeat() && v.counted.add(g.job, ordinal(v.ref)) {
			v.foundCount++
		}
		v.last, v.lastRef, v.hasLast = v.sought, v.ref, v.labelColumn == nil
		if len(v.properties) > 1 {
			v.met.add(v.ref, s.line, v.row)
		}
	}
	for _, e := range g.edges {
		if !e.from.isAbsent && !e.to.isAbsent {
			g.createEdge(e)
		}
	}
}

func (g *graphLoad) createVertex(v *vertexModel) {
	class := v.classes.last
	if g.job.Preview {
		v.ref = g.pretendVertex(class)
	} else {
		v.ref = g.job.Txn.CreateVertex(g.storeClass(class)).Ref()
	}
	g.register(v, class.labels)
	if v.identity != perRow {
		v.counted.add(g.job, ordinal(v.ref))
	}
	v.made.add(v.ref, g.source.line, v.row)
	v.madeCount++
}

// createEdge only queues the edge. It has its place in the batch once createWaiting has run.
func (g *graphLoad) createEdge(e *edgeModel) {
	class, w := e.classes.last, &e.waiting
	if e.isPerPair && !g.pairsOf(class).add(e.from.ref, e.to.ref) {
		return
	}
	e.madeCount++
	if g.job.Preview {
		return
	}
	if class != w.class {
		g.createWaiting(e)
		w.class = class
	}
	w.starts = append(w.starts, datum.Entity(datum.KindVertex, 0, e.from.ref))
	w.targets = append(w.targets, datum.Entity(datum.KindVertex, 0, e.to.ref))
	e.made.add(store.NoRef, g.source.line, e.row)
}

// pairsOf returns the pairs that an edge of a type joins: in the graph as it was, or by any model of the import.
func (g *graphLoad) pairsOf(c *class) *pairSet {
	if c.pairs == nil {
		c.pairs = g.pairs[c.labels[0]]
	}
	if c.pairs != nil {
		return c.pairs
	}
	c.pairs = g.keys.newPairSet()
	g.pairs[c.labels[0]] = c.pairs
	if g.hadVertices {
		entities := g.reader.Entities()
		g.reader.Each(datum.KindEdge, c.labels, func(edge datum.Value) {
			start, end := entities.Endpoints(edge)
			c.pairs.add(start.Ref(), end.Ref())
		})
	}
	return c.pairs
}
