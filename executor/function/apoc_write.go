package function

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
)

// WritingProcedures makes apoc.create's and apoc.merge's. The binder writes each as the clauses that it stands for.
func WritingProcedures() (all []*Procedure) {
	param := func(name string, t datum.Type) Param { return Param{Name: name, Type: t} }
	labels, edgeType, props, identity := param("labels", datum.TypeList), param("relType", datum.TypeString), param("props", owners), param("identProps", owners)
	start, end := param("startNode", datum.TypeVertex), param("endNode", datum.TypeVertex)
	vertex, edge := param("node", datum.TypeVertex), param("rel", datum.TypeEdge)
	onCreate, onMatch := Param{"onCreateProps", owners, true}, Param{"onMatchProps", owners, true}
	add := func(name, help string, column Param, params ...Param) *Procedure {
		all = append(all, &Procedure{Name: "apoc." + name, Help: help, Params: params, Columns: []Param{column}, WritesGraph: true, Lowered: true})
		return all[len(all)-1]
	}
	add("create.node", "Creates a vertex.", vertex, labels, props)
	add("create.nodes", "Creates a vertex for each map.", vertex, labels, param("props", datum.TypeList))
	add("create.relationship", "Creates an edge.", edge, start, edgeType, props, end)
	add("merge.node", "Finds or creates a vertex, as MERGE does.", vertex, labels, identity, onCreate, onMatch).Aliases = []string{"apoc.merge.node.eager"}
	add("merge.relationship", "Finds or creates an edge, as MERGE does.", edge,
		start, edgeType, identity, param(onCreate.Name, owners), end, onMatch).Aliases = []string{"apoc.merge.relationship.eager"}

	vertices, keys := param("nodes", VertexOf.Params[0].Type|datum.TypeList), param("keys", datum.TypeList)
	add("create.addLabels", "Adds labels to some vertices.", vertex, vertices, labels)
	add("create.removeLabels", "Takes labels off some vertices.", vertex, vertices, labels)
	add("create.setLabels", "Gives some vertices just these labels.", vertex, vertices, labels)
	addChanges := func(infix string, column, entities Param) {
		add("create.set"+infix+"Property", "Sets a property.", column, entities, param("key", datum.TypeString), param("value", datum.TypeAny))
		add("create.set"+infix+"Properties", "Sets some properties.", column, entities, keys, param("values", datum.TypeList))
		add("create.remove"+infix+"Properties", "Removes some properties.", column, entities, keys)
	}
	addChanges("", vertex, vertices)
	addChanges("Rel", edge, param("rels", datum.TypeEdge|datum.TypeList))
	return all
}

// VertexOf takes a vertex, its id or its elementId.
var VertexOf = Def{
	Name: "vertexOf", Returns: datum.TypeVertex, Reads: ReadsGraph,
	Params: []Param{{Name: "node", Type: datum.TypeVertex | datum.TypeInt | datum.TypeString}},
	Call: func(env *Env, args []datum.Value) datum.Value {
		v := args[0]
		if v.Kind() == datum.KindString {
			v = datum.ParseNumber(v.Str())
		}
		if v.Kind() == datum.KindInt {
			v = env.Finder.Vertex(v.Int())
		}
		if v.Kind() != datum.KindVertex {
			panic(fault.New(fault.EntityNotFound, "NoSuchVertex", "there is no vertex with the id %.40s", stringOf(env, args[0]).Str()))
		}
		return v
	},
}

// EdgeOf checks that a value is an edge.
var EdgeOf = Def{
	Name: "edgeOf", Params: takesEdge, Returns: datum.TypeEdge,
	Call: func(_ *Env, args []datum.Value) datum.Value { return args[0] },
}

// MergeKey checks the properties that a MERGE looks for, where their keys are not known beforehand.
var MergeKey = Def{
	Name: "mergeKey", Returns: datum.TypeMap, SeesNull: true, Reads: ReadsProperties,
	Params: []Param{{Name: "identProps", Type: owners}, {Name: "mayBeEmpty", Type: datum.TypeBool}},
	Call: func(env *Env, args []datum.Value) datum.Value {
		entries := env.entries(args[0])
		if len(entries) == 0 && !args[1].Bool() {
			panic(invalidArgument("apoc.merge.node needs at least one property to look for"))
		}
		return mapOf(env, entries)
	},
}

// HasProperties tests an entity for each entry of a map.
var HasProperties = Def{
	Name: "hasProperties", Returns: datum.TypeBool, Reads: ReadsProperties,
	Params: []Param{{Name: "entity", Type: datum.TypeEntity}, {Name: "map", Type: datum.TypeMap}},
	Call: func(env *Env, args []datum.Value) datum.Value {
		for _, entry := range env.entries(args[1]) {
			if datum.Equal(valueAt(env, args[0], entry.Key.Str()), entry.Value) != datum.True {
				return datum.Bool(false)
			}
		}
		return datum.Bool(true)
	},
}
