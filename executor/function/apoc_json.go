package function

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/spatial"
	"github.com/ebbgraph/ebb/executor/jsonpath"
)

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
