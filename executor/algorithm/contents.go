package algorithm

import (
	"math"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/algorithm/projection"
)

// These procedures read and write what a projection holds.

func (c *call) viewVertices(args []datum.Value) {
	c.configure(args[3])
	c.view = c.mustFind(c.env, args[0]).View(&c.Work, textsOf("nodeLabels", args[2]), nil)
}

func streamVertexProperties(c *call, args []datum.Value) {
	c.viewVertices(args)
	var columns [][]datum.Value
	names := itemsOf(args[1])
	mustBeFew("nodeProperties", len(names))
	for _, name := range names {
		columns = append(columns, c.view.Projection.Values(textOf("a property's name", name)))
	}
	for v, id := range c.view.IDs {
		c.Tick(1 + len(columns))
		for at, values := range columns {
			value, more := values[c.view.InProjection(int32(v))], true
			switch {
			case value.IsNull():
			case len(c.procedure.Columns) == 2:
				more = c.row(datum.Int(id), value)
			default:
				more = c.row(datum.Int(id), names[at], value)
			}
			if !more {
				return
			}
		}
	}
}

func writeVertexProperties(c *call, args []datum.Value) {
	c.viewVertices(args)
	written, keys := 0, datum.ListBuilder{}
	eachNamed("nodeProperties", args[1], func(name string, renamed datum.Value) {
		values, key := c.view.Projection.Values(name), name
		if !renamed.IsNull() {
			key = textOf("the new name of "+name, renamed)
		}
		keys.Append(c.env.Mem, datum.String(c.env.Mem, key))
		written += c.writeProperty(key, func(_ *ctx.Context, v int32) datum.Value { return values[c.view.InProjection(v)] })
	})
	c.note("graphName", args[0], "nodeProperties", keys.List(c.env.Mem), "propertiesWritten", written)
	c.lap("writeMillis")
	c.summarize()
}

func dropVertexProperties(c *call, args []datum.Value) {
	c.configure(args[2], &option{name: "failIfMissing", kind: flag, byDefault: true})
	old := c.mustFind(c.env, args[0])
	next, removed := old, 0
	for _, name := range textsOf("nodeProperties", args[1]) {
		if next.Property(name) == nil && !c.flag("failIfMissing") {
			continue
		}
		for _, value := range next.Values(name) {
			if !value.IsNull() {
				removed++
			}
			c.Tick(1)
		}
		next = next.Without(name)
		next.Modified = c.env.StartedAt
	}
	c.host.Replace(old, next)
	c.row(args[0], datum.ListOf(c.env.Mem, itemsOf(args[1])), datum.Int(int64(removed)))
}

// eachEdge visits those of a type, with a property unless its name is empty, until visit returns false.
func (c *call) eachEdge(edges *projection.Edges, property string, visit func(from, to int32, value datum.Value) bool) bool {
	var values []float64
	if property != "" {
		values = edges.Values(property)
	}
	for v := range int32(edges.Vertices()) {
		c.Tick(1)
		for arc := edges.Offsets[v]; arc < edges.Offsets[v+1]; arc++ {
			value := datum.Null
			if property != "" && !math.IsNaN(values[arc]) {
				value = datum.Float(values[arc])
			}
			if !visit(v, edges.Targets[arc], value) {
				return false
			}
		}
	}
	return true
}

func (c *call) streamEdges(graph datum.Value, property string, types, configuration datum.Value) {
	c.configure(configuration)
	c.view = c.mustFind(c.env, graph).View(&c.Work, nil, textsOf("relationshipTypes", types))
	for _, edges := range c.view.Types {
		name := datum.String(c.env.Mem, edges.Name)
		give := func(from, to int32, value datum.Value) bool {
			row := [...]datum.Value{datum.Int(c.view.IDs[from]), datum.Int(c.view.IDs[to]), name, value}
			return c.row(row[:len(c.procedure.Columns)]...)
		}
		more := c.eachEdge(edges, property, func(from, to int32, value datum.Value) bool {
			return give(from, to, value) && (!edges.Undirected || give(to, from, value))
		})
		if !more {
			return
		}
	}
}

func writeEdges(c *call, args []datum.Value) {
	c.configure(args[3])
	name, property := textOf("relationshipType", args[1]), ""
	if !args[2].IsNull() {
		property = textOf("relationshipProperty", args[2])
	}
	p := c.mustFind(c.env, args[0])
	c.view = p.View(&c.Work, nil, []string{name})
	if p.Type(name) == nil {
		panic(projection.Invalid("one type must be named, and not all"))
	}
	sink, valued := c.newWrittenEdges(name, [3]string{property}), 0
	c.eachEdge(p.Type(name), property, func(from, to int32, value datum.Value) bool {
		before := sink.count + len(sink.starts)
		sink.add(from, to, [3]datum.Value{value})
		if !value.IsNull() {
			valued += sink.count + len(sink.starts) - before
		}
		return true
	})
	c.note("graphName", args[0], "relationshipType", args[1], "relationshipProperty", args[2], "relationshipsWritten", sink.finish(), "propertiesWritten", valued)
	c.lap("writeMillis")
	c.summarize()
}
