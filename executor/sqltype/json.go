package sqltype

import (
	"bytes"
	"math"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/agtype/temporal"
	"github.com/ebbgraph/ebb/executor/function"
)

func parseJSON(env *function.Env, text string) datum.Value {
	env.Spend(len(text) >> 4)
	return datum.ParseJSON(env.Mem, text)
}

// JSONText is a jsonb value's text, as PostgreSQL prints it.
func JSONText(env *function.Env, v datum.Value) datum.Value {
	out := datum.Buffer{Mem: env.Mem}
	out.WriteJSON(v, env.Graph, env.Mem)
	env.Spend(out.Len() >> 6)
	return out.Value()
}

// JSONTypeName is what jsonb_typeof calls a value.
func JSONTypeName(v datum.Value) string {
	switch {
	case v.IsNumber():
		return "number"
	case v.Kind() == datum.KindList:
		return "array"
	case v.Kind() == datum.KindMap:
		return "object"
	default:
		return v.AsMember().Kind().String()
	}
}

// ToJSON is to_jsonb, for a value of some type. A text becomes a JSON string.
func ToJSON(env *function.Env, v datum.Value, from Type) datum.Value {
	env.Spend(1)
	switch kind := v.Kind(); {
	case kind == datum.KindList:
		items := datum.NewItems(env.Mem, v.Len())
		for i, item := range v.All() {
			items[i] = ToJSON(env, item, from).AsMember()
		}
		return datum.List(items)
	case kind == datum.KindMap:
		entries := datum.NewEntries(env.Mem, v.Len())
		for i, entry := range v.Entries() {
			entries[i] = datum.Entry{Key: entry.Key, Value: ToJSON(env, entry.Value, from).AsMember()}
		}
		return datum.SortedMap(entries)
	case kind == datum.KindString && from.PaddedTo() > 0:
		return pad(env, v, from)
	case v.IsEntity(), kind == datum.KindPath, kind == datum.KindPoint:
		return parseJSON(env, JSONText(env, v).Str())
	case kind == datum.KindFloat:
		return floatToJSON(env, v, from.ItemType().IsDynamic() && from.Kind == Agtype)
	case kind == datum.KindNumeric && strings.ContainsAny(v.Str(), "NI"): // NaN or an infinity
		return v.Substring(0, v.Len())
	case kind == datum.KindNumeric:
		return datum.JSONNumber(v)
	case kind == datum.KindTime:
		return datum.PlainText(env.Mem, v)
	case v.IsTemporal():
		return momentToJSON(env, v.Moment())
	case kind == datum.KindDuration:
		return Conversion{}.text(env, v)
	default:
		return v
	}
}

// floatToJSON goes by the float's text, in which agtype has 1.0 where SQL has 1.
func floatToJSON(env *function.Env, v datum.Value, keepsPoint bool) datum.Value {
	switch size := math.Abs(v.Float()); {
	case !(size <= math.MaxFloat64):
		return datum.PlainText(env.Mem, v)
	case size < 1e15 && size == math.Trunc(size) && !keepsPoint:
		return datum.Int(int64(v.Float()))
	default:
		return datum.JSONNumber(exactNumeric(env, v))
	}
}

// exactNumeric keeps all the digits that a number prints with, where datum.ToNumeric keeps fifteen of a float's.
func exactNumeric(env *function.Env, v datum.Value) datum.Value {
	return datum.ParseNumeric(env.Mem, datum.PlainText(env.Mem, v).Str())
}

func momentToJSON(env *function.Env, m temporal.Moment) datum.Value {
	var room [2 * temporal.MaxText]byte
	text := appendMoment(room[:0], m)
	if space := bytes.IndexByte(text, ' '); space >= 0 {
		text[space] = 'T'
	}
	if m.Kind.HasZone() {
		text = append(text, ":00"...)
	}
	out := datum.Buffer{Mem: env.Mem}
	WriteBytes(&out, text)
	return out.Value()
}

// fromJSON has PostgreSQL's casts to text, numbers and booleans. Any other use of jsonb takes it as agtype.
func (c Conversion) fromJSON(env *function.Env, v datum.Value) datum.Value {
	to := c.To.Kind
	switch {
	case to == JSONB:
		return v
	case to.IsText() && c.How != Implicit:
		return c.fitLength(JSONText(env, v))
	case v == datum.JSONNull:
		return datum.Null
	case to.IsNumber() && v.IsNumber():
		return c.number(env, exactNumeric(env, v))
	case to.IsNumber(), to == Boolean && v.Kind() != datum.KindBool:
		name := strings.Replace(JSONTypeName(v), "number", "numeric", 1)
		panic(fault.New(fault.Type, "CannotCoerce", "cannot cast jsonb %s to type %s", name, to))
	}
	c.From = Agtype.Type()
	return c.Apply(env, v)
}
