package function

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/spatial"
	"github.com/ebbgraph/ebb/executor/jsonpath"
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

func fromJSON(env *Env, args []datum.Value) datum.Value {
	env.Spend(args[0].Len() / 8)
	return jsonpath.Select(env.Mem, datum.ParsePlainJSON(env.Mem, args[0].Str()), textOr(args, 1, ""), env.Spend)
}

func jsonProperty(env *Env, args []datum.Value) datum.Value {
	text := valueAt(env, args[0], args[1].Str())
	if text.IsNull() {
		return text
	}
	return fromJSON(env, []datum.Value{fieldOf("apoc.convert.getJsonProperty", "the property", datum.TypeString, text), optional(args, 2)})
}

func toJSON(env *Env, args []datum.Value) datum.Value {
	w := jsonWriter{env: env, Buffer: datum.Buffer{Mem: env.Mem}}
	w.value(args[0])
	return w.Value()
}

type jsonWriter struct {
	datum.Buffer
	env *Env
}

// comma goes before each item or key that is not the first.
func (w *jsonWriter) comma() {
	if last := w.Bytes()[w.Len()-1]; last != '[' && last != '{' {
		w.Append(",")
	}
}

func (w *jsonWriter) text(s string) { w.WriteJSON(datum.String(w.Mem, s), nil, nil) }

func (w *jsonWriter) key(name string) {
	w.comma()
	w.text(name)
	w.Append(":")
}

func (w *jsonWriter) member(key string, v datum.Value) {
	w.key(key)
	w.value(v)
}

func (w *jsonWriter) value(v datum.Value) {
	switch v.Kind() {
	case datum.KindList, datum.KindPath:
		w.Append("[")
		for _, item := range w.env.items(v) {
			w.comma()
			w.value(item)
		}
		w.Append("]")
	case datum.KindMap:
		w.Append("{")
		for _, entry := range w.env.entries(v) {
			w.member(entry.Key.Str(), entry.Value)
		}
		w.Append("}")
	case datum.KindVertex, datum.KindEdge:
		w.entity(v)
	case datum.KindPoint:
		w.point(v.Point())
	default:
		w.env.spendBytes(v.PayloadSize())
		w.WriteJSON(v, nil, nil)
	}
}

func (w *jsonWriter) entity(v datum.Value) {
	w.Append(`{"id":`)
	w.WriteJSON(datum.PlainText(w.Mem, datum.Int(v.ID())), nil, nil)
	if v.Kind() == datum.KindEdge {
		start, end := w.env.Graph.Endpoints(v)
		w.Append(`,"type":"relationship"`)
		w.member("label", firstLabel(w.env, []datum.Value{v}))
		w.member("start", start)
		w.member("end", end)
	} else {
		w.Append(`,"type":"node"`)
		w.memberUnlessEmpty("labels", labels(w.env, []datum.Value{v}))
	}
	w.memberUnlessEmpty("properties", propertiesOf(w.env, v))
	w.Append("}")
}

func (w *jsonWriter) memberUnlessEmpty(key string, container datum.Value) {
	if container.Len() > 0 {
		w.member(key, container)
	}
}

func (w *jsonWriter) point(p spatial.Point) {
	names, c := [3]string{"x", "y", "z"}, p.Coordinates
	if p.CRS.IsGeographic() {
		names, c[0], c[1] = [3]string{"latitude", "longitude", "height"}, c[1], c[0]
	}
	w.Append(`{"crs":`)
	w.text(p.CRS.String())
	for i, name := range names {
		if i < p.CRS.Dimensions() {
			w.member(name, datum.Float(c[i]))
		} else {
			w.member(name, datum.Null)
		}
	}
	w.Append("}")
}
