package algorithm

import (
	"slices"
	"time"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/algorithm/kernel"
	"github.com/ebbgraph/ebb/executor/algorithm/projection"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/function"
)

// gathering is the aggregate gds.graph.project, for one group of rows.
type gathering struct {
	projection.Builder
	name, configuration datum.Value
	undirected          []string
	began               time.Time
}

var gatheringOptions = []*option{{name: "undirectedRelationshipTypes"}, {name: "inverseIndexedRelationshipTypes"}}

// AddRows implements function.Projections.
func (l *Library) AddRows(env *function.Env, kept *ctx.Context, states []ctx.Ptr, args [][]datum.Value) {
	for row, state := range states {
		var own [5]datum.Value
		for i, column := range args {
			own[i] = column[row]
		}
		number := ctx.At[int64](state)
		if *number == 0 {
			*number = l.newGathering(env, kept, own[0], own[4])
		}
		g := l.gatherings[*number]
		if nameOf(own[0]) != g.name.Str() {
			panic(projection.Invalid("the rows of one group name both the projections %q and %q; group them by that name", g.name.Str(), own[0].Str()))
		}
		g.addRow(env, own[1], own[2], own[3])
	}
}

func (l *Library) newGathering(env *function.Env, kept *ctx.Context, name, configuration datum.Value) int64 {
	l.mustBeNew(env, name)
	o := readOptions(env.Mem, "gds.graph.project", slices.Concat(gatheringOptions, unusedOptions), configuration)
	g := &gathering{name: datum.Copy(kept, name), configuration: datum.Copy(kept, valueOf(env.Mem, o.described(env.Mem))), began: time.Now()}
	g.Work, g.undirected = kernel.Work{Mem: kept, Spend: env.Spend}, textsOf("undirectedRelationshipTypes", o.values[0])
	l.lastGathering++
	number := l.lastGathering
	l.gatherings[number] = g
	kept.OnReset(func() { delete(l.gatherings, number) })
	return number
}

// dataKeys are those of a row's dataConfig.
var dataKeys = [...]string{
	"sourceNodeLabels", "sourceNodeProperties", "targetNodeLabels", "targetNodeProperties", "relationshipType", "relationshipProperties",
}

func (g *gathering) addRow(env *function.Env, source, target, dataConfig datum.Value) {
	var data [len(dataKeys)]datum.Value
	for _, entry := range entriesOf("dataConfig", dataConfig) {
		at := slices.Index(dataKeys[:], entry.Key.Str())
		if at < 0 {
			panic(invalidOption("dataConfig has no key %q; it has %q", entry.Key.Str(), dataKeys))
		}
		data[at] = entry.Value
	}
	g.Tick(32)
	from := g.vertex(env, "sourceNode", source, data[0], data[1])
	if target.IsNull() {
		return
	}
	list := g.AddEdge(typeName(data[4]), from, g.vertex(env, "targetNode", target, data[2], data[3]))
	for _, entry := range entriesOf("relationshipProperties", data[5]) {
		g.SetEdgeProperty(list, entry.Key.Str(), entry.Value)
	}
}

// vertex returns its number. It takes its labels and its properties from the first row that has it.
func (g *gathering) vertex(env *function.Env, what string, vertex, labels, properties datum.Value) int32 {
	id := idOf(what, vertex)
	v := g.Find(id)
	if v != kernel.None {
		return v
	}
	v = g.AddVertex(id)
	if labels.Kind() != datum.KindBool {
		addLabels(&g.Builder, labels)
	} else if labels.Bool() && vertex.IsEntity() {
		for _, name := range env.Graph.Labels(vertex) {
			g.AddLabel(name)
		}
	}
	for _, entry := range entriesOf("the properties of a vertex", properties) {
		g.SetVertexProperty(entry.Key.Str(), entry.Value)
	}
	return v
}

func addLabels(b *projection.Builder, labels datum.Value) {
	switch labels.Kind() {
	case datum.KindNull:
	case datum.KindString:
		b.AddLabel(labels.Str())
	case datum.KindList:
		for _, label := range labels.Items() {
			addLabels(b, label)
		}
	default:
		panic(wrongType("a label", "a string", labels))
	}
}

func typeName(name datum.Value) string {
	switch {
	case name.IsNull():
		return projection.All
	case name.Kind() != datum.KindString:
		panic(wrongType("an edge's type", "a string", name))
	case name.Str() == "*" || name.Len() == 0:
		return projection.All
	default:
		return name.Str()
	}
}

// Finish implements function.Projections. With no rows there is no name, and so no projection.
func (l *Library) Finish(env *function.Env, state ctx.Ptr) datum.Value {
	g := l.gatherings[*ctx.At[int64](state)]
	if g == nil {
		return datum.Null
	}
	w := newWork(env, "gds.graph.project")
	defer w.Mem.Delete()
	p := l.start(env, g.name)
	g.Finish(&w, p, g.undirected)
	p.Configuration = datum.Copy(p.Mem, g.configuration)
	l.host.Replace(nil, p)
	return valueOf(env.Mem, fields{
		"graphName", p.Name, "nodeCount", len(p.IDs), "relationshipCount", p.Arcs(), "configuration", p.Configuration,
		"projectMillis", int(time.Since(g.began).Milliseconds()),
	})
}

// projectQueries is the older form, in which the queries are strings. Any column without a meaning of its own is a property.
func projectQueries(c *call, args []datum.Value) {
	c.configure(args[3], &option{name: "parameters"}, &option{name: "validateRelationships", kind: flag, byDefault: true})
	entriesOf("parameters", c.value("parameters"))
	p, validates := c.start(c.env, args[0]), c.flag("validateRelationships")
	b := &projection.Builder{Work: kernel.Work{Mem: c.Mem.NewChild("rows", ctx.AllocSet, ctx.SmallSizes), Spend: c.Spend}}
	c.host.Query(textOf("nodeQuery", args[1]), c.env.Role, c.value("parameters"), func(names []string, columns []batch.Vector, n int) {
		for row, id := range column(names, columns, "id")[:n] {
			if b.Find(idOf("id", id)) != kernel.None {
				continue
			}
			b.AddVertex(id.ID())
			for at, name := range names {
				if name == "labels" {
					addLabels(b, columns[at][row])
				} else if name != "id" {
					b.SetVertexProperty(name, columns[at][row])
				}
			}
		}
	})
	c.host.Query(textOf("relationshipQuery", args[2]), c.env.Role, c.value("parameters"), func(names []string, columns []batch.Vector, n int) {
		sources, targets, typeAt := column(names, columns, "source"), column(names, columns, "target"), slices.Index(names, "type")
		for row := range n {
			from, to, name := b.Find(idOf("source", sources[row])), b.Find(idOf("target", targets[row])), projection.All
			if from|to < 0 && validates {
				panic(projection.Invalid("the edge from %d to %d has a vertex that nodeQuery did not give; validateRelationships: false leaves such edges out",
					sources[row].ID(), targets[row].ID()))
			} else if from|to < 0 {
				continue
			}
			if typeAt >= 0 {
				name = typeName(columns[typeAt][row])
			}
			list := b.AddEdge(name, from, to)
			for at, key := range names {
				if key != "source" && key != "target" && key != "type" {
					b.SetEdgeProperty(list, key, columns[at][row])
				}
			}
		}
	})
	b.Finish(&c.Work, p, nil)
	c.publish(p, "nodeQuery", args[1], "relationshipQuery", args[2])
}

func column(names []string, columns []batch.Vector, name string) batch.Vector {
	at := slices.Index(names, name)
	if at < 0 {
		panic(projection.Invalid("it must return a column named %s", name))
	}
	return columns[at]
}
