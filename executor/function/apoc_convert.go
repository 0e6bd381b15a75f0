package function

import (
	"github.com/ebbgraph/ebb/agtype/datum"
)

var takesJSON = []Param{{Name: "json", Type: datum.TypeString}, {Name: "path", Type: datum.TypeString, Optional: true}}

var apocConvertFunctions = []Def{
	{
		Name: "apoc.convert.toJson", Params: takesAny, Returns: datum.TypeString, SeesNull: true, Reads: ReadsProperties | ReadsLabels, ReadsEnds: true, Call: toJSON,
		Help: "A value as compact JSON, with APOC's maps for vertices, edges and points. Null gives 'null'.",
	},
	{
		Name: "apoc.convert.fromJsonMap", Params: takesJSON, Returns: datum.TypeMap,
		Help: "The map that some JSON holds, or has at a [path](apoc.md#json).",
		Call: func(env *Env, args []datum.Value) datum.Value {
			return fieldOf("apoc.convert.fromJsonMap", "the JSON", datum.TypeMap|1<<datum.KindNull, fromJSON(env, args))
		},
	},
	{
		Name: "apoc.convert.fromJsonList", Params: takesJSON, Returns: datum.TypeList,
		Help: "As fromJsonMap, for a list.",
		Call: func(env *Env, args []datum.Value) datum.Value {
			return fieldOf("apoc.convert.fromJsonList", "the JSON", datum.TypeList|1<<datum.KindNull, fromJSON(env, args))
		},
	},
	{
		Name: "apoc.json.path", Params: takesJSON, Returns: datum.TypeAny, Call: fromJSON,
		Help: "As fromJsonMap, for any value.",
	},
	{
		Name: "apoc.convert.getJsonProperty", Aliases: []string{"apoc.convert.getJsonPropertyMap"}, Returns: datum.TypeAny, Reads: ReadsProperties, Call: jsonProperty,
		Params: []Param{{Name: "entity", Type: datum.TypeEntity}, {Name: "key", Type: datum.TypeString}, {Name: "path", Type: datum.TypeString, Optional: true}},
		Help:   "As apoc.json.path, for the JSON in a property.",
	},
	{
		Name: "apoc.convert.toMap", Params: takesOwner, Returns: datum.TypeMap, Reads: ReadsProperties, Lenient: true, Call: properties,
		Help: "As properties, but null for a value of any other type.",
	},
	{
		Name: "apoc.convert.toList", Params: []Param{{Name: "value", Type: datum.TypeList | datum.TypePath}}, Returns: datum.TypeList,
		Help: "A list unchanged, or the vertices and edges of a path in turn.",
		Call: func(env *Env, args []datum.Value) datum.Value { return env.list(env.items(args[0])) },
	},
	{
		Name: "apoc.meta.cypher.type", Params: takesAny, Returns: datum.TypeString, SeesNull: true, Call: apocType,
		Help: "APOC's name for the type of a value, such as 'DATE_TIME' or 'LIST OF STRING'. Null gives 'NULL'.",
	},
}

var apocTypeNames = [...]string{
	datum.KindNull: "NULL", datum.KindBool: "BOOLEAN", datum.KindInt: "INTEGER", datum.KindFloat: "FLOAT", datum.KindJSONNull: "NULL",
	datum.KindVertex: "NODE", datum.KindEdge: "RELATIONSHIP", datum.KindList: "LIST", datum.KindMap: "MAP", datum.KindPath: "PATH",
	datum.KindString: "STRING", datum.KindNumeric: "NUMERIC", datum.KindDate: "DATE", datum.KindLocalTime: "LOCAL_TIME", datum.KindTime: "TIME",
	datum.KindLocalDateTime: "LOCAL_DATE_TIME", datum.KindDateTime: "DATE_TIME", datum.KindDuration: "DURATION", datum.KindPoint: "POINT",
}

// APOCTypeName is the name that apoc.meta's procedures give a kind.
func APOCTypeName(kind datum.Kind) string { return apocTypeNames[kind] }

func apocType(env *Env, args []datum.Value) datum.Value {
	out := datum.Buffer{Mem: env.Mem}
	out.Append(apocTypeNames[args[0].Kind()])
	if args[0].Kind() == datum.KindList {
		name := "ANY"
		for i, item := range env.items(args[0]) {
			if own := apocTypeNames[item.Kind()]; i == 0 {
				name = own
			} else if own != name {
				name = "ANY"
			}
		}
		out.Append(" OF ")
		out.Append(name)
	}
	return out.Value()
}
