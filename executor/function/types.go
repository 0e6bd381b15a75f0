package function

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
)

// typeNames has Neo4j's names for each kind, the usual one first. It is in the order
// in which Neo4j writes the members of a union.
var typeNames = [...]struct {
	kind  datum.Kind
	names []string
}{
	{datum.KindBool, []string{"BOOLEAN", "BOOL"}},
	{datum.KindString, []string{"STRING", "VARCHAR"}},
	{datum.KindInt, []string{"INTEGER", "INT", "SIGNED INTEGER"}},
	{datum.KindFloat, []string{"FLOAT"}},
	{datum.KindNumeric, []string{"NUMERIC"}},
	{datum.KindDate, []string{"DATE"}},
	{datum.KindLocalTime, []string{"LOCAL TIME", "TIME WITHOUT TIME ZONE"}},
	{datum.KindTime, []string{"ZONED TIME", "TIME WITH TIME ZONE"}},
	{datum.KindLocalDateTime, []string{"LOCAL DATETIME", "TIMESTAMP WITHOUT TIME ZONE"}},
	{datum.KindDateTime, []string{"ZONED DATETIME", "TIMESTAMP WITH TIME ZONE"}},
	{datum.KindDuration, []string{"DURATION"}},
	{datum.KindPoint, []string{"POINT"}},
	{datum.KindVertex, []string{"NODE", "VERTEX"}},
	{datum.KindEdge, []string{"RELATIONSHIP", "EDGE"}},
	{datum.KindMap, []string{"MAP"}},
	{datum.KindList, []string{"LIST", "ARRAY"}},
	{datum.KindPath, []string{"PATH"}},
}

// KindNamed finds a kind by a name, in upper case, that may follow IS ::.
func KindNamed(name string) (kind datum.Kind, found bool) {
	for _, t := range typeNames {
		if slices.Contains(t.names, name) {
			return t.kind, true
		}
	}
	return datum.KindNull, false
}

// TypeNames lists the names that KindNamed knows.
func TypeNames() (names []string) {
	for _, t := range typeNames {
		names = append(names, t.names...)
	}
	return names
}

// KindNames gives the usual name of each kind in a type.
func KindNames(t datum.Type) (names []string) {
	for _, member := range typeNames {
		if t.Has(member.kind) {
			names = append(names, member.names[0])
		}
	}
	return names
}

// KindTest is what the binder makes type predicates of. Its second argument has a
// bit for each kind that passes, null among them.
var KindTest = Def{
	Name: "hasKind", Returns: datum.TypeBool, SeesNull: true,
	Params: []Param{{Name: "value", Type: datum.TypeAny}, {Name: "kinds", Type: datum.TypeInt}},
	Call: func(_ *Env, args []datum.Value) datum.Value {
		return datum.Bool(datum.Type(args[1].Int()).Has(args[0].Kind()))
	},
}

func valueType(env *Env, args []datum.Value) datum.Value {
	var levels [datum.MaxDepth + 1]datum.Type
	gatherKinds(env, levels[:], args)
	text := datum.Buffer{Mem: env.Mem}
	writeType(&text, levels[:])
	return text.Value()
}

// gatherKinds notes the kinds, null among them, found at each depth of nested lists.
func gatherKinds(env *Env, levels []datum.Type, values []datum.Value) {
	for _, v := range values {
		levels[0] |= 1 << v.AsMember().Kind()
		if v.IsPacked() && v.Len() > 0 {
			levels[1] |= datum.TypeFloat
		} else if v.Kind() == datum.KindList {
			env.Spend(v.Len())
			gatherKinds(env, levels[1:], v.Items())
		}
	}
}

func writeType(text *datum.Buffer, levels []datum.Type) {
	kinds, separator := levels[0], ""
	switch kinds {
	case 0:
		text.Append("NOTHING")
	case 1 << datum.KindNull:
		text.Append("NULL")
	}
	for _, member := range typeNames {
		if !kinds.Has(member.kind) {
			continue
		}
		text.Append(separator)
		separator = " | "
		text.Append(member.names[0])
		if member.kind == datum.KindList {
			text.Append("<")
			writeType(text, levels[1:])
			text.Append(">")
		}
		if !kinds.Has(datum.KindNull) {
			text.Append(" NOT NULL")
		}
	}
}
