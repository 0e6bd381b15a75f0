package function

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
)

// The binder makes dynamic labels, such as $(name), of these.

var takesEntityAndNames = []Param{{Name: "entity", Type: datum.TypeEntity}, {Name: "names", Type: datum.TypeAny}}

var (
	// HasAllLabels tests an entity against a name, or a list of names.
	HasAllLabels = Def{
		Name: "hasAllLabels", Params: takesEntityAndNames, Returns: datum.TypeBool, SeesNull: true, Reads: ReadsLabels,
		Call: func(env *Env, args []datum.Value) datum.Value { return hasLabels(env, args[0], args[1], true) },
	}
	// HasSomeLabel is HasAllLabels for any one of the names.
	HasSomeLabel = Def{
		Name: "hasSomeLabel", Params: takesEntityAndNames, Returns: datum.TypeBool, SeesNull: true, Reads: ReadsLabels,
		Call: func(env *Env, args []datum.Value) datum.Value { return hasLabels(env, args[0], args[1], false) },
	}
	// LabelList makes one list of its names and lists of names, with each name once.
	LabelList = Def{Name: "labelList", Params: takesAny, Variadic: true, Returns: datum.TypeList, SeesNull: true, Call: labelList}
	// TypeList is LabelList for a new edge, which must have exactly one.
	TypeList = Def{Name: "typeList", Params: takesAny, Returns: datum.TypeList, SeesNull: true, Call: typeList}
)

// mostDynamicLabels bounds the comparing of each name with the others.
const mostDynamicLabels = 1024

func labelCount(names datum.Value) int {
	if names.Kind() == datum.KindList {
		return names.Len()
	}
	return 1
}

func labelAt(names datum.Value, i int) datum.Value {
	name := names
	if names.Kind() == datum.KindList {
		name = names.Item(i)
	}
	if name.Kind() != datum.KindString {
		panic(fault.New(fault.Type, "InvalidArgumentType", "a dynamic label or type must be a string or a list of strings, but this has a value of type %s", name.Kind()))
	}
	return name
}

func hasLabels(env *Env, entity, names datum.Value, all bool) datum.Value {
	if entity.IsNull() {
		return datum.Null
	}
	own, count, found := env.Graph.Labels(entity), labelCount(names), 0
	for i := range count {
		if slices.Contains(own, labelAt(names, i).Str()) {
			found++
		}
	}
	env.Spend(count)
	return datum.Bool(all && found == count || !all && found > 0)
}

func labelList(env *Env, args []datum.Value) datum.Value {
	count := 0
	for _, names := range args {
		count += labelCount(names)
	}
	if count > mostDynamicLabels {
		panic(fault.New(fault.Limit, "TooManyLabels", "dynamic labels may name at most %d at once, not %d", mostDynamicLabels, count))
	}
	items := datum.NewItems(env.Mem, count)[:0]
	for _, names := range args {
		for i := range labelCount(names) {
			name := labelAt(names, i)
			if name.Len() == 0 {
				panic(invalidArgument("a label or a type cannot be empty"))
			}
			if !slices.ContainsFunc(items, func(other datum.Value) bool { return other.Str() == name.Str() }) {
				items = append(items, name)
			}
			env.Spend(len(items))
		}
	}
	return datum.List(items)
}

func typeList(env *Env, args []datum.Value) datum.Value {
	names := labelList(env, args)
	if names.Len() != 1 {
		panic(fault.New(fault.Semantic, "NoSingleRelationshipType", "an edge needs exactly one type, but this list has %d", names.Len()))
	}
	return names
}
