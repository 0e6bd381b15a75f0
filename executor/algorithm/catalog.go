package algorithm

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/temporal"
	"github.com/ebbgraph/ebb/executor/algorithm/projection"
	"github.com/ebbgraph/ebb/executor/function"
)

const listed = "graphName database databaseLocation memoryUsage sizeInBytes nodeCount relationshipCount configuration density " +
	"creationTime modificationTime schema schemaWithOrientation"

// catalogTable declares the procedures that make, list, read and drop projections. An alias is an older name in Neo4j.
var catalogTable = [...]struct {
	name, alias, params, columns, help string
	mode                               modes
	run                                func(c *call, args []datum.Value)
}{
	{
		name: "project", params: "graphName nodeProjection relationshipProjection configuration?", mode: mutate, run: project,
		columns: "nodeProjection relationshipProjection graphName nodeCount relationshipCount projectMillis",
		help:    "Takes a snapshot of some labels and types, for the graph algorithms.",
	},
	{
		name: "project.estimate", params: "nodeProjection relationshipProjection configuration?", columns: estimateColumns, run: estimateProjection,
		help: "Says how much memory that call may need.",
	},
	{
		name: "project.cypher", params: "graphName nodeQuery relationshipQuery configuration?", mode: mutate, run: projectQueries,
		columns: "nodeQuery relationshipQuery graphName nodeCount relationshipCount projectMillis",
		help:    "Makes a projection from a query for its vertices and another for its edges.",
	},
	{name: "list", params: "graphName?", columns: "degreeDistribution " + listed, run: list, help: "Describes the role's projections."},
	{
		name: "exists", params: "graphName", columns: "graphName exists", help: "Says whether the role has a projection of this name.",
		run: func(c *call, args []datum.Value) { c.row(args[0], datum.Bool(c.Exists(c.env, nameOf(args[0])))) },
	},
	{name: "drop", params: "graphName failIfMissing?", columns: listed, mode: mutate, run: drop, help: "Drops a projection."},
	{
		name: "nodeProperty.stream", alias: "streamNodeProperty", params: "graphName nodeProperty nodeLabels? configuration?",
		columns: "nodeId propertyValue", run: streamVertexProperties, help: "Lists a property of a projection's vertices.",
	},
	{
		name: "nodeProperties.stream", alias: "streamNodeProperties", params: "graphName nodeProperties nodeLabels? configuration?",
		columns: "nodeId nodeProperty propertyValue", run: streamVertexProperties, help: "Lists some properties of a projection's vertices.",
	},
	{
		name: "nodeProperties.write", alias: "writeNodeProperties", params: "graphName nodeProperties nodeLabels? configuration?", mode: write,
		columns: "writeMillis graphName nodeProperties propertiesWritten", run: writeVertexProperties,
		help: "Writes some properties of a projection's vertices to the graph.",
	},
	{
		name: "nodeProperties.drop", alias: "removeNodeProperties", params: "graphName nodeProperties configuration?", mode: mutate,
		columns: "graphName nodeProperties propertiesRemoved", run: dropVertexProperties, help: "Takes some properties from a projection's vertices.",
	},
	{
		name: "relationships.stream", params: "graphName relationshipTypes? configuration?", columns: "sourceNodeId targetNodeId relationshipType",
		run: func(c *call, args []datum.Value) { c.streamEdges(args[0], "", args[1], args[2]) }, help: "Lists a projection's edges.",
	},
	{
		name: "relationshipProperty.stream", alias: "streamRelationshipProperty", params: "graphName relationshipProperty relationshipTypes? configuration?",
		columns: "sourceNodeId targetNodeId relationshipType propertyValue", help: "Lists a projection's edges, with a property.",
		run: func(c *call, args []datum.Value) {
			c.streamEdges(args[0], textOf("relationshipProperty", args[1]), args[2], args[3])
		},
	},
	{
		name: "relationship.write", alias: "writeRelationship", params: "graphName relationshipType relationshipProperty? configuration?", mode: write,
		columns: "writeMillis graphName relationshipType relationshipProperty relationshipsWritten propertiesWritten", run: writeEdges,
		help: "Creates a projection's edges of one type in the graph.",
	},
}

func catalogProcedures() (all []*function.Procedure) {
	for i := range catalogTable {
		entry := &catalogTable[i]
		p := newProcedure("graph."+entry.name, entry.params, entry.columns, entry.help, entry.run)
		p.WritesGraph, p.WritesProjections = entry.mode == write, entry.mode == mutate
		if entry.alias != "" {
			p.Aliases = []string{"gds.graph." + entry.alias}
		}
		all = append(all, p)
	}
	return all
}

// configure reads a configuration that has some options of its own.
func (c *call) configure(configuration datum.Value, own ...*option) {
	c.options = readOptions(c.env.Mem, c.procedure.Name, append(own, unusedOptions...), configuration)
}

func estimateProjection(c *call, args []datum.Value) {
	c.configure(args[2], nodeProperties, relationshipProperties, validateRelationships, nodeCount, relationshipCount)
	size := c.measure(c.readSpec(args[0], args[1], &c.options), &c.options)
	c.giveEstimate(size.Vertices, size.Arcs, fixedBytes+size.Kept+size.Passing)
}

func project(c *call, args []datum.Value) {
	c.configure(args[3], nodeProperties, relationshipProperties, validateRelationships)
	p, spec := c.start(c.env, args[0]), c.readSpec(args[1], args[2], &c.options)
	size := c.measure(spec, &c.options)
	c.mustFit(fixedBytes + size.Kept + size.Passing)
	spec.Read(&c.Work, readerOf(c.env), p)
	c.publish(p, "nodeProjection", describeSelections(spec.Labels, false), "relationshipProjection", describeSelections(spec.Types, true))
}

// publish puts a new projection in the catalog, and gives the row that says so.
func (c *call) publish(p *projection.Projection, source ...any) {
	p.Configuration = datum.Copy(p.Mem, withIDs(c.env.Mem, valueOf(c.env.Mem, fields(source))))
	c.host.Replace(nil, p)
	c.note(source...)
	c.note("graphName", p.Name, "nodeCount", len(p.IDs), "relationshipCount", p.Arcs())
	c.lap("projectMillis")
	c.summarize()
}

func list(c *call, args []datum.Value) {
	for _, p := range c.host.Projections() {
		if isOwn(c.env, p) && (args[0].IsNull() || args[0].Str() == p.Name) && !c.describe(p) {
			return
		}
	}
}

func drop(c *call, args []datum.Value) {
	if args[1] == datum.Bool(false) && !c.Exists(c.env, nameOf(args[0])) {
		return
	}
	p := c.mustFind(c.env, args[0])
	c.host.Replace(p, nil)
	c.describe(p)
}

func (c *call) describe(p *projection.Projection) bool {
	n, bytes := len(p.IDs), int(p.Mem.TreeBytes())
	instant := func(nanos int64) datum.Value {
		return datum.Moment(c.env.Mem, temporal.FromEpoch(nanos/1e9, nanos%1e9, temporal.Zone{}))
	}
	c.note("graphName", p.Name, "database", p.GraphName, "databaseLocation", "local", "memoryUsage", inUnits(bytes), "sizeInBytes", bytes,
		"nodeCount", n, "relationshipCount", p.Arcs(), "configuration", p.Configuration, "density", float64(p.Arcs())/float64(max(1, n*(n-1))),
		"creationTime", instant(p.Created), "modificationTime", instant(p.Modified), "schema", c.schema(p, false), "schemaWithOrientation", c.schema(p, true))
	if c.wants("degreeDistribution") {
		mark := c.Mem.Mark()
		c.distribution("degreeDistribution", c.Degrees(p.View(&c.Work, nil, nil).Graph(&c.Work, projection.AsProjected, "")), true)
		c.Mem.Rewind(mark)
	}
	return c.summarize()
}

func (c *call) schema(p *projection.Projection, withOrientation bool) fields {
	var labels, types fields
	for _, label := range p.Labels {
		var own fields
		for _, property := range p.Properties {
			if name := c.typeOf(property.Values, label.Has); name != "" {
				own = append(own, property.Name, name)
			}
		}
		labels = append(labels, label.Name, own)
	}
	for _, edges := range p.Types {
		var own fields
		for _, column := range edges.Columns {
			own = append(own, column.Name, "Float")
		}
		if withOrientation && edges.Undirected {
			own = fields{"direction", "UNDIRECTED", "properties", own}
		} else if withOrientation {
			own = fields{"direction", "DIRECTED", "properties", own}
		}
		types = append(types, edges.Name, own)
	}
	return fields{"nodes", labels, "relationships", types, "graphProperties", fields{}}
}

// typeOf names the type of the first value among a label's vertices. It is empty if they have none.
func (c *call) typeOf(values []datum.Value, has []bool) string {
	for v, value := range values {
		c.Tick(1)
		if value.IsNull() || has != nil && !has[v] {
			continue
		}
		container := ""
		if value.Kind() == datum.KindList && value.Len() > 0 {
			container, value = "List of ", value.Item(0)
		}
		if value.Kind() == datum.KindInt {
			return container + "Integer"
		} else if value.IsNumber() {
			return container + "Float"
		}
	}
	return ""
}
