package importer

import (
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/store"
	"github.com/ebbgraph/ebb/executor/write"
)

// graphLoad makes vertices and edges in batches, and gives them their properties a column at a time.
type graphLoad struct {
	*write.Loader
	job *job
	vertexFinder

	// The source being loaded, and its batch.
	source     *source
	classes    map[string]namedClass // by the text of the label column
	last       namedClass
	rows, ends newEntities // ends are the vertices that edges have made
	values     []batch.Vector
	endIDs     batch.Vector
	waiting    waitingEdges
	mark       ctx.Mark
}

// waitingEdges are made together, which is far quicker, when their type or their batch ends.
type waitingEdges struct {
	class           store.Class
	starts, targets batch.Vector
}

type namedClass struct {
	text  string
	class store.Class
}

// newEntities are those of a batch, with the lines that they came from.
type newEntities struct {
	entities batch.Vector
	lines    batch.Rows
}

func (n *newEntities) add(entity datum.Value, line int) {
	n.entities, n.lines = append(n.entities, entity), append(n.lines, int32(line))
}

// batchCells keeps the batches of a wide file short.
const batchCells = 16 << 10

func newGraphLoad(j *job) *graphLoad {
	return &graphLoad{Loader: executor.NewRules(j.Run, j.Environment).NewLoader(), job: j, vertexFinder: newVertexFinder(j)}
}

func (g *graphLoad) load(s *source) {
	outer, size := g.Scratch.Mark(), max(1, min(g.job.BatchRows, batchCells/(1+len(s.stored))))
	g.source, g.classes, g.last, g.values = s, map[string]namedClass{}, namedClass{}, nil
	g.rows = newEntities{g.Scratch.Vector(size)[:0], g.Scratch.Rows(size)[:0]}
	g.ends, g.endIDs = newEntities{g.Scratch.Vector(2 * size)[:0], g.Scratch.Rows(2 * size)[:0]}, g.Scratch.Vector(2*size)
	g.waiting = waitingEdges{starts: g.Scratch.Vector(size)[:0], targets: g.Scratch.Vector(size)[:0]}
	for range s.stored {
		g.values = append(g.values, g.Scratch.Vector(size))
	}
	create := g.edgeMaker
	if s.As == Nodes {
		create = g.vertexMaker
	}
	makeEntity := create(s)
	g.mark = g.Scratch.Mark()
	s.eachRow(loading, func() {
		n := len(g.rows.entities)
		if n == size || g.Scratch.IsHeavy(g.mark) {
			g.flush()
			n = 0
		}
		for i, c := range s.stored {
			g.values[i][n] = s.convert(g.Scratch.Context, c)
		}
		g.rows.add(makeEntity(), s.line)
	})
	g.flush()
	g.Scratch.Release(outer)
}

// vertexMaker returns a function that creates the current row's vertex. If it rejects the row, it creates nothing.
func (g *graphLoad) vertexMaker(s *source) func() datum.Value {
	column := s.roles[roleID]
	if column == nil {
		return func() datum.Value { return g.create(g.class(datum.KindVertex)) }
	}
	ids := g.spaceFor(s)
	return func() datum.Value {
		id := s.id(column)
		if ids.slot(id) != nil {
			panic(s.bad(column, "DuplicateID", "an earlier row has the id %.40q too", s.cells[column.index].text))
		}
		vertex := g.create(g.class(datum.KindVertex))
		ids.add(id, vertex.Ref())
		return vertex
	}
}

// edgeMaker is like vertexMaker, but only queues each edge. Its place in the batch is null until createWaiting runs.
func (g *graphLoad) edgeMaker(s *source) func() datum.Value {
	from, to := g.newEnd(s, roleSource, s.SourceLabel), g.newEnd(s, roleTarget, s.TargetLabel)
	return func() datum.Value {
		start, end := from.find(), to.find()
		class := g.class(datum.KindEdge)
		if start == store.NoRef {
			start, end = g.makeEnd(from), to.find() // which may be the same
		}
		if end == store.NoRef {
			end = g.makeEnd(to)
		}
		if class != g.waiting.class {
			g.createWaiting()
			g.waiting.class = class
		}
		g.waiting.starts = append(g.waiting.starts, datum.Entity(datum.KindVertex, 0, start))
		g.waiting.targets = append(g.waiting.targets, datum.Entity(datum.KindVertex, 0, end))
		return datum.Null
	}
}

// createWaiting creates the queued edges, which are the last rows of the batch.
func (g *graphLoad) createWaiting() {
	w, edges := &g.waiting, g.rows.entities
	g.job.Txn.CreateEdges(w.class, w.starts, w.targets, edges[len(edges)-len(w.starts):])
	w.starts, w.targets = w.starts[:0], w.targets[:0]
}

func (g *graphLoad) makeEnd(e *end) datum.Ref {
	s, pool := g.source, e.pool
	if pool.class == (store.Class{}) {
		pool.class = g.job.Txn.Class(datum.KindVertex, pool.labels)
	}
	vertex := g.create(pool.class)
	pool.add(s.id(e.column), vertex.Ref())
	text := s.cells[e.column.index].text
	if id := &g.endIDs[len(g.ends.entities)]; g.idsAreIntegers {
		*id = s.parse(g.Scratch.Context, e.column, text)
	} else {
		*id = datum.String(g.Scratch.Context, text)
	}
	g.ends.add(vertex, s.line)
	return vertex.Ref()
}

func (s *source) id(c *column) datum.Value {
	text := s.cells[c.index].text
	if text == "" || c.standsForNothing(text) {
		panic(s.bad(c, "MissingID", "the id is missing"))
	}
	return idOf(s.job.scratch.Context, text)
}

// class returns the store's class for the current row's labels.
func (g *graphLoad) class(kind datum.Kind) store.Class {
	s, text := g.source, ""
	if c := s.roles[roleLabel]; c != nil {
		text = s.cells[c.index].text
	}
	if text != g.last.text || g.last.class == (store.Class{}) {
		g.last = g.classes[text]
		if g.last.class == (store.Class{}) {
			g.last = namedClass{strings.Clone(text), g.job.Txn.Class(kind, s.labels(text))}
			g.classes[g.last.text] = g.last
		}
	}
	return g.last.class
}

func (g *graphLoad) flush() {
	s, n := g.source, len(g.rows.entities)
	if n == 0 {
		g.Scratch.Release(g.mark)
		return
	}
	g.createWaiting()
	if raised := fault.Catch(func() {
		for i, c := range s.stored {
			g.Write(g.rows.entities, c.key, g.values[i][:n])
		}
		g.Write(g.ends.entities, s.key(), g.endIDs[:len(g.ends.entities)])
		g.Admit(g.ends.entities, g.rows.entities)
	}); raised != nil {
		panic(g.placed(raised))
	}
	for _, made := range [...]*newEntities{&g.rows, &g.ends} {
		made.entities, made.lines = made.entities[:0], made.lines[:0]
	}
	g.Scratch.Release(g.mark)
}

// placed adds the file and the line to an error that a batch raised by breaking a rule.
func (g *graphLoad) placed(raised *fault.Error) *fault.Error {
	s, lines := g.source, g.rows.lines
	if raised.Class == fault.Cancelled || raised.Class == fault.File || raised.Class == fault.Limit {
		return raised
	}
	for _, made := range [...]*newEntities{&g.ends, &g.rows} {
		if row, cause := g.Culprit(made.entities); cause != nil && cause.Code == raised.Code {
			return fault.New(cause.Class, cause.Code, "%s: %s", s.place(int(made.lines[row]), nil), cause.Message)
		}
	}
	return fault.New(raised.Class, raised.Code, "%q, lines %d to %d: %s", s.Name, lines[0], lines[len(lines)-1], raised.Message)
}
