package importer

import (
	"math/bits"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/spill"
	"github.com/ebbgraph/ebb/executor/store"
)

// previewState is what a preview keeps in place of the vertices that it does not make.
type previewState struct {
	// classOf has, for each, its place in classes.
	classOf   *spill.Array
	classes   []*class
	pretended int
	// values has, for each key of a property, a hash of each vertex's value.
	values map[string]*keySpace
}

// pretended marks the reference of a vertex that a preview would make. No graph has that many.
const pretended = 1 << 31

// ordinal numbers real and pretended vertices alike from 0 up.
func ordinal(ref datum.Ref) int { return int(bits.RotateLeft32(uint32(ref), 1)) }

func (g *graphLoad) pretendVertex(c *class) datum.Ref {
	if g.classOf == nil {
		g.classOf = g.job.Spill.NewArray(g.job.mem, "labels")
	}
	if c.number == 0 {
		g.classes = append(g.classes, c)
		c.number = len(g.classes)
	}
	*ctx.At[uint32](g.classOf.At(4*g.pretended, true)) = uint32(c.number - 1)
	g.pretended++
	return datum.Ref(pretended + g.pretended - 1)
}

func (g *graphLoad) labelsOf(ref datum.Ref) []string {
	if ref < pretended {
		return g.job.Graph.Labels(g.job.Graph.Vertex(ref))
	}
	return g.classes[*ctx.At[uint32](g.classOf.At(4*int(ref-pretended), false))].labels
}

// compareValues counts what complete would: the rows that give a vertex another value than it has.
func (g *graphLoad) compareValues() {
	for _, v := range g.vertices {
		for i := 1; v.identity == byKey && i < len(v.properties); i++ {
			g.compareColumn(&v.made, i, v.properties[i])
			g.compareColumn(&v.met, i, v.properties[i])
		}
	}
}

func (g *graphLoad) compareColumn(b *elementBatch, i int, p *property) {
	if g.values == nil {
		g.values = map[string]*keySpace{}
	}
	if g.values[p.key] == nil {
		g.values[p.key] = g.keys.newSpace()
	}
	values := g.values[p.key]
	for row, vertex := range b.entities {
		given, k := b.values[i][row], numberKey(uint64(ordinal(vertex.Ref())))
		if given.IsNull() {
			continue
		}
		had := values.get(k)
		if had == store.NoRef {
			had = g.firstHash(vertex.Ref(), p.key, given)
			values.put(k, had)
		}
		if had != datum.Ref(datum.Hash(given)>>1) {
			p.noteDiffering(b.lines[row])
		}
	}
}

// firstHash is that of the value that a vertex has in the graph, or else of the one that it is given.
func (g *graphLoad) firstHash(ref datum.Ref, key string, value datum.Value) datum.Ref {
	if ref < pretended {
		if had := g.reader.Entities().Property(g.Scratch.Context, g.job.Graph.Vertex(ref), key); !had.IsNull() {
			value = had
		}
	}
	return datum.Ref(datum.Hash(value) >> 1)
}

// addSample keeps the present row, if it is among the first few.
func (s *source) addSample() {
	if len(s.sample) < sampleRows {
		s.sample = append(s.sample, datum.Copy(s.job.mem, s.convertedRow()))
	}
}

func (s *source) convertedRow() datum.Value {
	mem := s.job.scratch.Context
	row := datum.NewItems(mem, len(s.columns))
	for i, c := range s.columns {
		if c.role == roleSkip || c.role == roleLabel {
			row[i] = s.job.text(s.cells[i].text)
		} else {
			row[i] = s.convert(mem, c)
		}
	}
	return datum.List(row)
}

// previewTable converts every row, for the sake of the bad ones.
func (s *source) previewTable() {
	s.eachRow(loading, func() {
		s.convertedRow()
		s.addSample()
	})
}
