package importer

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/batch"
)

// elementBatch holds some entities of one element, with their lines and values, to be written a column at a time.
type elementBatch struct {
	entities batch.Vector
	lines    batch.Rows
	values   []batch.Vector // for each property
}

// waitingEdges are made together, which is far quicker, when their type or their batch ends.
type waitingEdges struct {
	class           *class
	starts, targets batch.Vector
}

func (g *graphLoad) newBatch(properties int) elementBatch {
	b := elementBatch{entities: g.Scratch.Vector(g.size)[:0], lines: g.Scratch.Rows(g.size)[:0]}
	for range properties {
		b.values = append(b.values, g.Scratch.Vector(g.size))
	}
	return b
}

func (b *elementBatch) add(ref datum.Ref, line int, row batch.Vector) {
	for i, value := range row {
		b.values[i][len(b.entities)] = value
	}
	b.entities, b.lines = append(b.entities, datum.Entity(datum.KindVertex, 0, ref)), append(b.lines, int32(line))
}

func (b *elementBatch) clear() { b.entities, b.lines = b.entities[:0], b.lines[:0] }

func (g *graphLoad) beginBatches() {
	m := &g.source.model
	g.elements, g.admitted = m.elements(), nil
	for _, e := range g.elements {
		e.row, e.made = g.Scratch.Vector(len(e.properties)), g.newBatch(len(e.properties))
		g.admitted = append(g.admitted, nil)
	}
	for _, v := range m.vertices {
		if v.identity == byKey && len(v.properties) > 1 {
			v.met, v.keys = g.newBatch(len(v.properties)), nil
			for _, p := range v.properties {
				v.keys = append(v.keys, p.key)
			}
		}
	}
	for _, e := range m.edges {
		e.waiting = waitingEdges{starts: g.Scratch.Vector(g.size)[:0], targets: g.Scratch.Vector(g.size)[:0]}
	}
}

// createWaiting creates the queued edges, which are the last of their batch.
func (g *graphLoad) createWaiting(e *edgeModel) {
	w, edges := &e.waiting, e.made.entities
	if len(w.starts) > 0 {
		g.job.Txn.CreateEdges(g.storeClass(w.class), w.starts, w.targets, edges[len(edges)-len(w.starts):])
	}
	w.starts, w.targets = w.starts[:0], w.targets[:0]
}

func (g *graphLoad) flush() {
	if g.job.Preview {
		g.compareValues()
	} else if raised := fault.Catch(g.writeBatch); raised != nil {
		panic(g.placed(raised))
	}
	for _, e := range g.elements {
		e.made.clear()
	}
	for _, v := range g.vertices {
		v.met.clear()
	}
	g.rows = 0
	g.Scratch.Release(g.mark)
}

func (g *graphLoad) writeBatch() {
	for _, e := range g.edges {
		g.createWaiting(e)
	}
	for _, v := range g.vertices {
		for i, made := range v.made.entities {
			v.made.entities[i] = g.job.Graph.Vertex(made.Ref())
		}
	}
	for at, e := range g.elements {
		g.admitted[at] = e.made.entities
		for i, p := range e.properties {
			g.Write(e.made.entities, p.key, e.made.values[i][:len(e.made.entities)])
		}
	}
	g.Admit(g.admitted...)
	for _, v := range g.vertices {
		if len(v.met.entities) > 0 {
			g.complete(v)
			g.Admit()
		}
	}
}

// complete gives found vertices the properties that they lack. A value that is there stays.
func (g *graphLoad) complete(v *vertexModel) {
	entities := g.reader.Entities()
	for row, met := range v.met.entities {
		mark, lacksAny := g.Scratch.Mark(), false
		vertex := g.job.Graph.Vertex(met.Ref())
		v.met.entities[row] = vertex
		clear(v.row)
		for i := 1; i < len(v.properties); i++ {
			given := v.met.values[i][row]
			if given.IsNull() {
				continue
			}
			if had := entities.Property(g.Scratch.Context, vertex, v.keys[i]); had.IsNull() {
				v.row[i], lacksAny = given, true
			} else if !datum.Same(had, given) {
				v.properties[i].noteDiffering(v.met.lines[row])
			}
		}
		if lacksAny {
			g.Amend(v.met.entities[row:row+1], v.keys, v.row)
		}
		g.Scratch.Release(mark)
	}
}

func (p *property) noteDiffering(line int32) {
	if p.differing == 0 {
		p.firstDiffering = int(line)
	}
	p.differing++
}

// placed adds the file and the line to an error that a batch raised by breaking a rule.
func (g *graphLoad) placed(raised *fault.Error) *fault.Error {
	s := g.source
	if raised.Class == fault.Cancelled || raised.Class == fault.File || raised.Class == fault.Limit {
		return raised
	}
	first := s.line
	for _, e := range g.elements {
		if row, cause := g.Culprit(e.made.entities); cause != nil && cause.Code == raised.Code {
			return fault.New(cause.Class, cause.Code, "%s: %s", s.place(int(e.made.lines[row]), nil), cause.Message)
		}
		if len(e.made.lines) > 0 {
			first = min(first, int(e.made.lines[0]))
		}
	}
	for _, v := range g.vertices {
		if len(v.met.lines) > 0 {
			first = min(first, int(v.met.lines[0]))
		}
	}
	return fault.New(raised.Class, raised.Code, "%q, lines %d to %d: %s", s.Name, first, s.line, raised.Message)
}
