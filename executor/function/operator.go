package function

import (
	"github.com/ebbgraph/ebb/agtype/datum"
)

var (
	takesOperands = []Param{{Name: "left", Type: datum.TypeAny}, {Name: "right", Type: datum.TypeAny}}
	takesKey      = []Param{{Name: "owner", Type: datum.TypeAny}, {Name: "key", Type: datum.TypeAny}}
	takesKeys     = []Param{{Name: "owner", Type: datum.TypeAny}, {Name: "keys", Type: datum.TypeList}}
)

// Most of these are AGE's, which has them from PostgreSQL's jsonb. They take a
// vertex or an edge for the map of its properties.
var operators = []Def{
	{
		Name: "=~", Returns: datum.TypeBool, Call: matches,
		Params: []Param{{Name: "text", Type: datum.TypeAny}, {Name: "pattern", Type: datum.TypeAny}},
		Help:   "Whether a regular expression matches the whole of a string. Null unless both are strings.",
	},
	{
		Name: "->", Params: takesKey, Returns: datum.TypeAny, Reads: ReadsProperties, Call: field,
		Help: "The value of a key, or the item at a position, or else null. A scalar counts as a list of one item.",
	},
	{
		Name: "->>", Params: takesKey, Returns: datum.TypeString, Reads: ReadsProperties | ReadsLabels,
		Help: "As `->`, but gives the value's text.",
		Call: func(env *Env, args []datum.Value) datum.Value { return textOf(env, field(env, args)) },
	},
	{
		Name: "#>", Params: takesKeys, Returns: datum.TypeAny, Reads: ReadsProperties, Call: fieldAtPath,
		Help: "The value that a list of keys and positions leads to, or else null.",
	},
	{
		Name: "#>>", Params: takesKeys, Returns: datum.TypeString, Reads: ReadsProperties | ReadsLabels,
		Help: "As `#>`, but gives the value's text.",
		Call: func(env *Env, args []datum.Value) datum.Value { return textOf(env, fieldAtPath(env, args)) },
	},
	{
		Name: "?", Params: takesKey, Returns: datum.TypeBool, Reads: ReadsProperties,
		Help: "Whether a map, vertex or edge has the key, or a list has it as an item.",
		Call: func(env *Env, args []datum.Value) datum.Value { return datum.Bool(hasKey(env, args[0], args[1])) },
	},
	{
		Name: "?|", Params: takesKeys, Returns: datum.TypeBool, Reads: ReadsProperties,
		Help: "Whether `?` holds for any of the keys.",
		Call: func(env *Env, args []datum.Value) datum.Value { return datum.Bool(anyKey(env, args, true)) },
	},
	{
		Name: "?&", Params: takesKeys, Returns: datum.TypeBool, Reads: ReadsProperties,
		Help: "Whether `?` holds for all of the keys that are not null.",
		Call: func(env *Env, args []datum.Value) datum.Value { return datum.Bool(!anyKey(env, args, false)) },
	},
	{
		Name: "@>", Params: takesOperands, Returns: datum.TypeBool, Reads: ReadsProperties,
		Help: "Whether left has every entry or item of right, at any depth. The order and repeats of items do not count.",
		Call: func(env *Env, args []datum.Value) datum.Value { return includes(env, args[0], args[1]) },
	},
	{
		Name: "<@", Params: takesOperands, Returns: datum.TypeBool, Reads: ReadsProperties,
		Help: "The same as `right @> left`.",
		Call: func(env *Env, args []datum.Value) datum.Value { return includes(env, args[1], args[0]) },
	},
	{
		Name: "||", Params: takesOperands, Returns: datum.TypeString | datum.TypeList | datum.TypeMap, Call: concatenate,
		Help: "Two strings joined, or two maps merged, where right wins. Anything else is joined into one list.",
	},
}

// entry looks a key up in a map or an entity. Any other owner has no keys.
func entry(env *Env, owner, key datum.Value) (value datum.Value, found bool) {
	switch {
	case key.Kind() != datum.KindString:
	case owner.Kind() == datum.KindMap:
		return owner.Get(key.Str())
	case owner.IsEntity():
		value = valueAt(env, owner, key.Str())
	}
	return value, !value.IsNull()
}

func field(env *Env, args []datum.Value) datum.Value {
	switch owner, key := args[0], args[1]; {
	case key.Kind() != datum.KindInt:
		value, _ := entry(env, owner, key)
		return value
	case owner.Kind() == datum.KindList:
		return datum.Index(owner, key)
	case scalars.Has(owner.Kind()) && (key.Int() == 0 || key.Int() == -1):
		return owner
	}
	return datum.Null
}

func fieldAtPath(env *Env, args []datum.Value) datum.Value {
	if args[1].Len() == 0 {
		return propertiesOf(env, args[0])
	}
	at := args[0]
	for _, key := range args[1].ItemsIn(env.Mem) {
		if at.Kind() != datum.KindList {
			at, _ = entry(env, at, key)
		} else if position := positionOf(env, key); position.Kind() == datum.KindInt {
			at = datum.Index(at, position)
		} else {
			at = datum.Null
		}
		if at.IsNull() {
			break
		}
	}
	return at
}

// positionOf reads '2' as 2, since PostgreSQL's paths are all text.
func positionOf(env *Env, key datum.Value) datum.Value {
	if key.Kind() == datum.KindString {
		return datum.ParseNumber(trimmed(env, key))
	}
	return key
}

func textOf(env *Env, v datum.Value) datum.Value {
	if v.IsNull() || scalars.Has(v.Kind()) {
		return toString.orNull(env, v)
	}
	text := datum.Buffer{Mem: env.Mem}
	text.WriteText(v, env.Graph, env.Mem)
	env.spendBytes(text.Len())
	return text.Value()
}

func hasKey(env *Env, owner, key datum.Value) bool {
	switch {
	case !scalars.Has(key.Kind()):
		return false
	case owner.Kind() == datum.KindList:
		return anyContains(env, owner, key)
	case scalars.Has(owner.Kind()):
		return datum.Same(owner, key)
	}
	_, found := entry(env, owner, key)
	return found
}

// anyKey reports whether some key that is not null is present, or else absent.
func anyKey(env *Env, args []datum.Value, present bool) bool {
	for i, key := range args[1].ItemsIn(env.Mem) {
		env.paceItem(i)
		if !key.IsNull() && hasKey(env, args[0], key) == present {
			return true
		}
	}
	return false
}

func includes(env *Env, whole, part datum.Value) datum.Value {
	if whole.Kind() == datum.KindList && part.Kind() != datum.KindList && part.Kind() != datum.KindMap {
		// Only at the top may a list contain a bare item.
		return datum.Bool(anyContains(env, whole, part))
	}
	return datum.Bool(contains(env, propertiesOf(env, whole), propertiesOf(env, part)))
}

func contains(env *Env, whole, part datum.Value) bool {
	switch {
	case whole.Kind() == datum.KindMap && part.Kind() == datum.KindMap:
		for _, wanted := range part.Entries() {
			env.Spend(1)
			if value, found := whole.Get(wanted.Key.Str()); !found || !contains(env, value, wanted.Value) {
				return false
			}
		}
		return true
	case whole.Kind() == datum.KindList && part.Kind() == datum.KindList:
		for _, wanted := range part.ItemsIn(env.Mem) {
			if !anyContains(env, whole, wanted) {
				return false
			}
		}
		return true
	}
	return datum.Same(whole, part)
}

func anyContains(env *Env, list, part datum.Value) bool {
	for i := range list.Len() {
		env.paceItem(i)
		if contains(env, list.Item(i), part) {
			env.Spend(i%stride + 1)
			return true
		}
	}
	env.Spend(list.Len() % stride)
	return false
}

func concatenate(env *Env, args []datum.Value) datum.Value {
	left, right := args[0], args[1]
	switch both := datum.Type(1<<left.Kind() | 1<<right.Kind()); {
	case both == datum.TypeMap:
		env.Spend(left.Len() + right.Len())
		return mergeMaps(env, left.Entries(), right.Entries())
	case both != datum.TypeString && !both.Has(datum.KindList):
		return datum.ListOf(env.Mem, args)
	}
	joined := datum.Add(env.Mem, left, right)
	env.spendBytes(joined.PayloadSize())
	return joined
}

func mergeMaps(env *Env, left, right []datum.Entry) datum.Value {
	merged := datum.NewEntries(env.Mem, len(left)+len(right))[:0]
	for len(left) > 0 && len(right) > 0 {
		switch order := datum.CompareKeys(left[0].Key.Str(), right[0].Key.Str()); {
		case order < 0:
			merged, left = append(merged, left[0]), left[1:]
		case order > 0:
			merged, right = append(merged, right[0]), right[1:]
		default:
			left = left[1:]
		}
	}
	return datum.SortedMap(append(append(merged, left...), right...))
}
