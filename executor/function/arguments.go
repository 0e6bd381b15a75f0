package function

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
)

// optional is an argument that may be left out, which then is null.
func optional(args []datum.Value, i int) datum.Value {
	if i >= len(args) {
		return datum.Null
	}
	return args[i]
}

func textOr(args []datum.Value, i int, otherwise string) string {
	if optional(args, i).IsNull() {
		return otherwise
	}
	return args[i].Str()
}

func intOr(args []datum.Value, i int, otherwise int64) int64 {
	if optional(args, i).IsNull() {
		return otherwise
	}
	return args[i].Int()
}

func boolOr(args []datum.Value, i int, otherwise bool) bool {
	if optional(args, i).IsNull() {
		return otherwise
	}
	return args[i].Bool()
}

// fieldOf returns the value of a field, if it has the type that the field needs.
func fieldOf(function, key string, want datum.Type, value datum.Value) datum.Value {
	if !want.Has(value.Kind()) {
		panic(wrongKind(function, key, want, value))
	}
	return value
}

func eitherIsNull(args []datum.Value) bool { return args[0].IsNull() || args[1].IsNull() }

// items views those of a list, and accounts for a pass over them. Null has none.
func (env *Env) items(list datum.Value) []datum.Value {
	if list.IsNull() {
		return nil
	}
	env.Spend(list.Len())
	return list.ItemsIn(env.Mem)
}

// entries views those of a map, or an entity's properties. Null has none.
func (env *Env) entries(owner datum.Value) []datum.Entry {
	if owner.IsNull() {
		return nil
	}
	all := propertiesOf(env, owner)
	env.Spend(all.Len())
	return all.Entries()
}

// list makes one list of the items of several.
func (env *Env) list(parts ...[]datum.Value) datum.Value {
	n := 0
	for _, part := range parts {
		n += len(part)
	}
	items := datum.NewItems(env.Mem, n)[:0]
	for _, part := range parts {
		items = append(items, part...)
	}
	return datum.List(items)
}

func invalidArgument(format string, args ...any) *fault.Error {
	return fault.New(fault.Argument, "InvalidArgumentValue", format, args...)
}
