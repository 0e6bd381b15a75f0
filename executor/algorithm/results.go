package algorithm

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/algorithm/projection"
)

// vertexValues gives a vertex its result, or null for none. What that points to goes in mem.
type vertexValues func(mem *ctx.Context, v int32) datum.Value

// giveVertices does with a result what the mode says.
func (j *job) giveVertices(values vertexValues) {
	j.lap("computeMillis")
	switch j.mode {
	case stream:
		for v := range int32(len(j.view.IDs)) {
			if value := values(j.rowMem, v); !value.IsNull() && !j.row(j.id(v), value) {
				return
			}
		}
	case mutate:
		j.note("nodePropertiesWritten", j.addProperty(j.text("mutateProperty"), values))
	case write:
		j.note("nodePropertiesWritten", j.writeProperty(j.text("writeProperty"), values))
	default:
	}
	j.lap(j.modeName + "Millis")
}

func (j *job) addProperty(name string, values vertexValues) (count int) {
	old := j.view.Projection
	next, mem := j.host.Contexts().Extend(old, projection.PropertyContext+name)
	kept := ctx.MakeZero[datum.Value](mem, len(old.IDs))
	for v := range int32(len(j.view.IDs)) {
		if value := values(mem, v); !value.IsNull() {
			kept[j.view.InProjection(v)] = value
			count++
		}
		j.Tick(4)
	}
	next.Properties, next.Modified = append(next.Properties, projection.Property{Name: name, Values: kept}), j.env.StartedAt
	j.host.Replace(old, next)
	return count
}

// writeBatch is how many entities are written at once. Fewer are if their values come to writeBytes.
const writeBatch, writeBytes = 512, 64 << 10

func (c *call) isBatchFull(n int) bool {
	return n == writeBatch || c.rowMem.Since(ctx.Mark{}) > writeBytes
}

// writeProperty passes over a vertex that has gone since the projection was made, or that the role no longer sees.
func (c *call) writeProperty(key string, values vertexValues) (count int) {
	vertices, batch := datum.NewItems(c.Mem, writeBatch)[:0], datum.NewItems(c.Mem, writeBatch)[:0]
	for v, id := range c.view.IDs {
		if vertex, value := c.env.Finder.Vertex(id), values(c.rowMem, int32(v)); !vertex.IsNull() && !value.IsNull() {
			vertices, batch = append(vertices, vertex), append(batch, value)
		}
		if len(vertices) > 0 && (c.isBatchFull(len(vertices)) || v == len(c.view.IDs)-1) {
			count += c.env.Writer.SetProperty(vertices, key, batch)
			vertices, batch = vertices[:0], batch[:0]
			c.rowMem.Rewind(ctx.Mark{})
		}
		c.Tick(8)
	}
	return count
}

// edgeSink takes the edges of a result. An edge has the first of its properties if the sink has a key for that, and so on.
type edgeSink interface {
	add(from, to int32, properties [3]datum.Value)
	// finish returns how many edges were made.
	finish() int
}

func (j *job) newEdgeSink() edgeSink {
	name, keys := j.text(j.modeName+"RelationshipType"), [3]string{j.algorithm.edgeKey}
	if keys[0] == chosenKey {
		keys[0] = j.text(j.modeName + "Property")
	}
	if j.mode == mutate {
		s := &addedEdges{job: j, list: projection.EdgeList{Name: name}, mem: j.Mem.NewChild("edges", ctx.AllocSet, ctx.SmallSizes)}
		if keys[0] != "" {
			s.list.Columns = []*projection.ListedColumn{{Name: keys[0], Key: keys[0]}}
		}
		return s
	}
	if j.flag("writeNodeIds") {
		keys[1] = "nodeIds"
	}
	if j.flag("writeCosts") {
		keys[2] = "costs"
	}
	return j.newWrittenEdges(name, keys)
}

// addedEdges become a type of the projection.
type addedEdges struct {
	*job
	list projection.EdgeList
	mem  *ctx.Context
}

func (s *addedEdges) add(from, to int32, properties [3]datum.Value) {
	s.list.Add(s.mem, s.view.InProjection(from), s.view.InProjection(to))
	if len(s.list.Columns) > 0 {
		s.list.Set(s.mem, s.list.Columns[0], properties[0].Float())
	}
	s.Tick(8)
}

func (s *addedEdges) finish() int {
	old := s.view.Projection
	next, mem := s.host.Contexts().Extend(old, "type "+s.list.Name)
	edges := s.list.Compress(&s.Work, mem, len(old.IDs), false, false)
	edges.StoredTypes = []string{edges.Name}
	next.Types, next.Modified = append(next.Types, edges), s.env.StartedAt
	s.host.Replace(old, next)
	return len(edges.Targets)
}

// writtenEdges are created in the graph, if both their vertices are still there.
type writtenEdges struct {
	c            *call
	label        string
	keys         []string
	sources      []int // for each key, its place among an edge's properties
	starts, ends []datum.Value
	values       [][]datum.Value
	count        int
}

func (c *call) newWrittenEdges(label string, keys [3]string) *writtenEdges {
	s := &writtenEdges{c: c, label: label, starts: datum.NewItems(c.Mem, writeBatch)[:0], ends: datum.NewItems(c.Mem, writeBatch)[:0]}
	for at, key := range keys {
		if key != "" {
			s.keys, s.sources, s.values = append(s.keys, key), append(s.sources, at), append(s.values, datum.NewItems(c.Mem, writeBatch))
		}
	}
	return s
}

func (s *writtenEdges) add(from, to int32, properties [3]datum.Value) {
	c := s.c
	c.Tick(16)
	start, end := c.env.Finder.Vertex(c.view.IDs[from]), c.env.Finder.Vertex(c.view.IDs[to])
	if !start.IsNull() && !end.IsNull() {
		for i, source := range s.sources {
			s.values[i][len(s.starts)] = properties[source]
		}
		s.starts, s.ends = append(s.starts, start), append(s.ends, end)
	}
	if c.isBatchFull(len(s.starts)) {
		s.finish()
	}
}

func (s *writtenEdges) finish() int {
	if len(s.starts) > 0 {
		s.c.env.Writer.CreateEdges(s.label, s.starts, s.ends, s.keys, s.values)
	}
	s.count, s.starts, s.ends = s.count+len(s.starts), s.starts[:0], s.ends[:0]
	s.c.rowMem.Rewind(ctx.Mark{})
	return s.count
}
