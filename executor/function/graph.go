package function

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
)

// owners have keys. As in Neo4j, an entity will do wherever APOC takes a map.
const owners = datum.TypeMap | datum.TypeEntity

var takesOwner = []Param{{Name: "owner", Type: owners}}

var graphFunctions = []Def{
	{
		Name: "id", Params: takesEntity, Returns: datum.TypeInt,
		Help: "The id of a vertex or an edge.",
		Call: func(_ *Env, args []datum.Value) datum.Value { return datum.Int(args[0].ID()) },
	},
	{
		Name: "elementId", Params: takesEntity, Returns: datum.TypeString,
		Help: "The id of a vertex or an edge, as a string.",
		Call: func(env *Env, args []datum.Value) datum.Value {
			return datum.PlainText(env.Mem, datum.Int(args[0].ID()))
		},
	},
	{
		Name: "label", Params: takesEntity, Returns: datum.TypeString, Reads: ReadsLabels, Call: firstLabel,
		Help: "An edge's type, or a vertex's first label: the empty string if it has none.",
	},
	{
		Name: "labels", Params: []Param{{Name: "vertex", Type: datum.TypeVertex}}, Returns: datum.TypeList,
		Reads: ReadsLabels, Call: labels,
		Help: "The labels of a vertex.",
	},
	{
		Name: "type", Params: takesEdge, Returns: datum.TypeString, Call: firstLabel,
		Help: "The type of an edge.",
	},
	{
		Name: "keys", Params: takesOwner, Returns: datum.TypeList, Reads: ReadsProperties, Call: keys,
		Help: "The keys of a map, or of the properties of a vertex or an edge.",
	},
	{
		Name: "properties", Params: takesOwner, Returns: datum.TypeMap, Reads: ReadsProperties, Call: properties,
		Help: "The properties of a vertex or an edge, as a map. A map gives itself.",
	},
	{
		Name: "startNode", Params: takesEdge, Returns: datum.TypeVertex, Call: startVertex,
		Help: "The vertex that an edge leaves.",
	},
	{
		Name: "endNode", Params: takesEdge, Returns: datum.TypeVertex, Call: endVertex,
		Help: "The vertex that an edge enters.",
	},
	{
		Name: "start_id", Params: takesEdge, Returns: datum.TypeInt,
		Help: "The id of the vertex that an edge leaves.",
		Call: func(env *Env, args []datum.Value) datum.Value { return datum.Int(startVertex(env, args).ID()) },
	},
	{
		Name: "end_id", Params: takesEdge, Returns: datum.TypeInt,
		Help: "The id of the vertex that an edge enters.",
		Call: func(env *Env, args []datum.Value) datum.Value { return datum.Int(endVertex(env, args).ID()) },
	},
	{
		Name: "vertex_stats", Params: []Param{{Name: "vertex", Type: datum.TypeVertex}}, Returns: datum.TypeMap, Lowered: true,
		Help: "A map of a vertex's id, label, in_degree, out_degree and self_loops. A loop counts in all three.",
	},
	{
		Name: "nodes", Params: takesPath, Returns: datum.TypeList,
		Help: "The vertices of a path, in order.",
		Call: func(env *Env, args []datum.Value) datum.Value { return everyOther(env, args[0].Items()) },
	},
	{
		Name: "relationships", Params: takesPath, Returns: datum.TypeList,
		Help: "The edges of a path, in order.",
		Call: func(env *Env, args []datum.Value) datum.Value { return everyOther(env, args[0].Items()[1:]) },
	},
	{
		Name: "cost", Params: takesPath, Returns: datum.TypeNumber, Lowered: true,
		Help: "The sum of the COST of a path's edges, in which an edge with none costs 1. It takes the variable of a pattern.",
	},
	{
		Name: "length", Params: takesPath, Returns: datum.TypeInt,
		Help: "The number of edges in a path.",
		Call: func(_ *Env, args []datum.Value) datum.Value { return datum.Int(int64(args[0].Len() / 2)) },
	},
}

// DeletedEntity is the error for reading the labels or properties of a deleted entity.
func DeletedEntity() *fault.Error {
	return fault.New(fault.EntityNotFound, "DeletedEntityAccess",
		"this vertex or edge has been deleted, so its labels and properties are gone")
}

// labelsOf still answers for a deleted edge, whose type the TCK lets a statement read.
func labelsOf(env *Env, entity datum.Value) []string {
	if entity.Kind() == datum.KindVertex && env.Graph.Deleted(entity) {
		panic(DeletedEntity())
	}
	return env.Graph.Labels(entity)
}

func firstLabel(env *Env, args []datum.Value) datum.Value {
	if names := labelsOf(env, args[0]); len(names) > 0 {
		return datum.String(env.Mem, names[0])
	}
	return datum.String(env.Mem, "")
}

func labels(env *Env, args []datum.Value) datum.Value {
	names := labelsOf(env, args[0])
	items := datum.NewItems(env.Mem, len(names))
	for i, name := range names {
		items[i] = datum.String(env.Mem, name)
	}
	return datum.List(items)
}

func properties(env *Env, args []datum.Value) datum.Value {
	if args[0].IsVirtual() {
		return mapOf(env, args[0].Entries())
	}
	return propertiesOf(env, args[0])
}

// propertiesOf gives back anything that is not an entity.
func propertiesOf(env *Env, owner datum.Value) datum.Value {
	if !owner.IsEntity() {
		return owner
	}
	if env.Graph.Deleted(owner) {
		panic(DeletedEntity())
	}
	all := env.Graph.Properties(env.Mem, owner)
	env.Spend(all.Len())
	return all
}

// valueAt is null for anything that is not one of the owners.
func valueAt(env *Env, owner datum.Value, key string) (v datum.Value) {
	switch {
	case owner.Kind() == datum.KindMap:
		v, _ = owner.Get(key)
	case !owner.IsEntity():
	case env.Graph.Deleted(owner):
		panic(DeletedEntity())
	default:
		v = env.Graph.Property(env.Mem, owner, key)
	}
	return v
}

func keys(env *Env, args []datum.Value) datum.Value {
	entries := properties(env, args).Entries()
	items := datum.NewItems(env.Mem, len(entries))
	for i, entry := range entries {
		env.paceItem(i)
		items[i] = entry.Key
	}
	return datum.List(items)
}

func startVertex(env *Env, args []datum.Value) datum.Value {
	start, _ := env.Graph.Endpoints(args[0])
	return start
}

func endVertex(env *Env, args []datum.Value) datum.Value {
	_, end := env.Graph.Endpoints(args[0])
	return end
}

func everyOther(env *Env, parts []datum.Value) datum.Value {
	items := datum.NewItems(env.Mem, (len(parts)+1)/2)
	for i := range items {
		env.paceItem(i)
		items[i] = parts[2*i]
	}
	return datum.List(items)
}
