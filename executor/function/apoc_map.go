package function

import (
	"unicode"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
)

var takesKeysWithDefaults = []Param{
	{Name: "map", Type: owners}, {Name: "keys", Type: datum.TypeList},
	{Name: "defaults", Type: datum.TypeList, Optional: true}, {Name: "fail", Type: datum.TypeBool, Optional: true},
}

var apocMapFunctions = []Def{
	{
		Name: "apoc.map.fromPairs", Params: takesList, Returns: datum.TypeMap,
		Help: "A map from a list of `[key, value]`.",
		Call: func(env *Env, args []datum.Value) datum.Value { return withPairs(env, datum.Null, args[0]) },
	},
	{
		Name: "apoc.map.fromLists", Params: []Param{{Name: "keys", Type: datum.TypeList}, {Name: "values", Type: datum.TypeList}}, Returns: datum.TypeMap,
		Help: "A map from keys and as many values.",
		Call: func(env *Env, args []datum.Value) datum.Value { return withLists(env, datum.Null, args[0], args[1]) },
	},
	{
		Name: "apoc.map.fromValues", Params: takesList, Returns: datum.TypeMap,
		Help: "A map from a list of keys and values in turn.",
		Call: func(env *Env, args []datum.Value) datum.Value { return withValues(env, datum.Null, env.items(args[0])) },
	},
	{
		Name: "apoc.map.setKey", Aliases: []string{"apoc.map.setEntry"}, Returns: datum.TypeMap, SeesNull: true, Reads: ReadsProperties,
		Params: []Param{{Name: "map", Type: owners}, {Name: "key", Type: datum.TypeString}, {Name: "value", Type: datum.TypeAny}},
		Help:   "A map with one entry added or replaced. A null map counts as empty, here and in the next five.",
		Call:   func(env *Env, args []datum.Value) datum.Value { return withValues(env, args[0], args[1:]) },
	},
	{
		Name: "apoc.map.setPairs", Returns: datum.TypeMap, SeesNull: true, Reads: ReadsProperties,
		Params: []Param{{Name: "map", Type: owners}, {Name: "pairs", Type: datum.TypeList}},
		Help:   "A map with the entries that fromPairs would make.",
		Call:   func(env *Env, args []datum.Value) datum.Value { return withPairs(env, args[0], args[1]) },
	},
	{
		Name: "apoc.map.setLists", Returns: datum.TypeMap, SeesNull: true, Reads: ReadsProperties,
		Params: []Param{{Name: "map", Type: owners}, {Name: "keys", Type: datum.TypeList}, {Name: "values", Type: datum.TypeList}},
		Help:   "A map with the entries that fromLists would make.",
		Call:   func(env *Env, args []datum.Value) datum.Value { return withLists(env, args[0], args[1], args[2]) },
	},
	{
		Name: "apoc.map.setValues", Returns: datum.TypeMap, SeesNull: true, Reads: ReadsProperties,
		Params: []Param{{Name: "map", Type: owners}, {Name: "list", Type: datum.TypeList}},
		Help:   "A map with the entries that fromValues would make.",
		Call:   func(env *Env, args []datum.Value) datum.Value { return withValues(env, args[0], env.items(args[1])) },
	},
	{
		Name: "apoc.map.merge", Returns: datum.TypeMap, SeesNull: true, Reads: ReadsProperties, Call: mergeAll,
		Params: []Param{{Name: "first", Type: owners}, {Name: "second", Type: owners}},
		Help:   "The entries of two maps, where the second wins.",
	},
	{
		Name: "apoc.map.mergeList", Params: takesList, Returns: datum.TypeMap, Reads: ReadsProperties,
		Help: "The entries of a list of maps, where a later one wins.",
		Call: func(env *Env, args []datum.Value) datum.Value { return mergeAll(env, env.items(args[0])) },
	},
	{
		Name: "apoc.map.removeKey", Returns: datum.TypeMap, Reads: ReadsProperties, Call: removeKeys,
		Params: []Param{{Name: "map", Type: owners}, {Name: "key", Type: datum.TypeString}, {Name: "config", Type: datum.TypeMap, Optional: true}},
		Help:   "As removeKeys, for one key.",
	},
	{
		Name: "apoc.map.removeKeys", Returns: datum.TypeMap, Reads: ReadsProperties, Call: removeKeys,
		Params: []Param{{Name: "map", Type: owners}, {Name: "keys", Type: datum.TypeList}, {Name: "config", Type: datum.TypeMap, Optional: true}},
		Help:   "A map without some keys. With `{recursive: true}` they go from the maps inside it too, and so does any map or list that is left empty.",
	},
	{
		Name: "apoc.map.clean", Returns: datum.TypeMap, Reads: ReadsProperties, Call: cleanMap,
		Params: []Param{{Name: "map", Type: owners}, {Name: "keys", Type: datum.TypeList}, {Name: "values", Type: datum.TypeList}},
		Help:   "A map without some keys, and without the values that are null, are listed, or have their text listed.",
	},
	{
		Name: "apoc.map.get", Returns: datum.TypeAny, SeesNull: true, Reads: ReadsProperties, Call: getFromMap,
		Params: []Param{
			{Name: "map", Type: owners}, {Name: "key", Type: datum.TypeString},
			{Name: "default", Type: datum.TypeAny, Optional: true}, {Name: "fail", Type: datum.TypeBool, Optional: true},
		},
		Help: "The value of a key, or else the default. With neither it is an error, unless fail is false.",
	},
	{
		Name: "apoc.map.mget", Params: takesKeysWithDefaults, Returns: datum.TypeList, SeesNull: true, Reads: ReadsProperties, Call: getEachFromMap,
		Help: "As get, for several keys.",
	},
	{
		Name: "apoc.map.submap", Params: takesKeysWithDefaults, Returns: datum.TypeMap, SeesNull: true, Reads: ReadsProperties, Call: submap,
		Help: "As mget, but gives a map.",
	},
	{
		Name: "apoc.map.values", Returns: datum.TypeList, SeesNull: true, Reads: ReadsProperties, Call: mapValues,
		Params: []Param{
			{Name: "map", Type: owners}, {Name: "keys", Type: datum.TypeList, Optional: true}, {Name: "addNullsForMissing", Type: datum.TypeBool, Optional: true},
		},
		Help: "The values of those of the keys that a map has. With no keys, none.",
	},
	{
		Name: "apoc.map.flatten", Returns: datum.TypeMap, Reads: ReadsProperties, Call: flattenMap,
		Params: []Param{{Name: "map", Type: owners}, {Name: "delimiter", Type: datum.TypeString, Optional: true}},
		Help:   "A map with the entries of the maps inside it, under keys that are joined by a dot or the delimiter.",
	},
	{
		Name: "apoc.map.groupBy", Params: takesListAndKey, Returns: datum.TypeMap, Reads: ReadsProperties,
		Help: "A map from the text of each value of a key to the last item of a list that has it.",
		Call: func(env *Env, args []datum.Value) datum.Value { return groupByKey(env, args, false) },
	},
	{
		Name: "apoc.map.groupByMulti", Params: takesListAndKey, Returns: datum.TypeMap, Reads: ReadsProperties,
		Help: "As groupBy, but to a list of all the items.",
		Call: func(env *Env, args []datum.Value) datum.Value { return groupByKey(env, args, true) },
	},
	{
		Name: "apoc.map.sortedProperties", Returns: datum.TypeList, Reads: ReadsProperties, Call: sortedProperties,
		Params: []Param{{Name: "map", Type: owners}, {Name: "ignoreCase", Type: datum.TypeBool, Optional: true}},
		Help:   "A `[key, value]` for each entry, in order of key. Letter case is ignored by default.",
	},
	{
		Name: "apoc.any.property", Returns: datum.TypeAny, Reads: ReadsProperties, Lenient: true,
		Params: []Param{{Name: "owner", Type: owners}, {Name: "key", Type: datum.TypeString}},
		Help:   "The same as `owner[key]`, but null for an owner of any other type.",
		Call:   func(env *Env, args []datum.Value) datum.Value { return valueAt(env, args[0], args[1].Str()) },
	},
}

// keyOf gives the text of a value that is to be a map's key.
func keyOf(env *Env, function string, v datum.Value) datum.Value {
	return stringOf(env, fieldOf(function, "each key", scalars, v))
}

// copyEntries leaves room for some more.
func copyEntries(env *Env, owner datum.Value, more int) []datum.Entry {
	entries := env.entries(owner)
	return append(datum.NewEntries(env.Mem, len(entries)+more)[:0], entries...)
}

func withPairs(env *Env, owner, pairs datum.Value) datum.Value {
	const name = "apoc.map.fromPairs"
	items := env.items(pairs)
	entries := copyEntries(env, owner, len(items))
	for _, item := range items {
		if pair := env.items(fieldOf(name, "each pair", datum.TypeList, item)); len(pair) > 0 {
			entries = append(entries, datum.Entry{Key: keyOf(env, name, pair[0]), Value: optional(pair, 1)})
		}
	}
	return datum.Map(entries)
}

func withLists(env *Env, owner, keyList, valueList datum.Value) datum.Value {
	const name = "apoc.map.fromLists"
	keys, values := env.items(keyList), env.items(valueList)
	if len(keys) != len(values) {
		panic(invalidArgument("%s(): there must be as many values as keys, but there are %d and %d", name, len(values), len(keys)))
	}
	entries := copyEntries(env, owner, len(keys))
	for i, key := range keys {
		entries = append(entries, datum.Entry{Key: keyOf(env, name, key), Value: values[i]})
	}
	return datum.Map(entries)
}

func withValues(env *Env, owner datum.Value, items []datum.Value) datum.Value {
	const name = "apoc.map.fromValues"
	if len(items)%2 == 1 {
		panic(invalidArgument("%s(): the last key has no value", name))
	}
	entries := copyEntries(env, owner, len(items)/2)
	for ; len(items) > 0; items = items[2:] {
		if !items[0].IsNull() {
			entries = append(entries, datum.Entry{Key: keyOf(env, name, items[0]), Value: items[1]})
		}
	}
	return datum.Map(entries)
}

func mergeAll(env *Env, maps []datum.Value) datum.Value {
	var all ctx.Vec[datum.Entry]
	for _, m := range maps {
		entries := env.entries(fieldOf("apoc.map.mergeList", "each item", owners|1<<datum.KindNull, m))
		copy(all.Extend(env.Mem, len(entries)), entries)
	}
	return mapOf(env, all.Items())
}

func mapOf(env *Env, entries []datum.Entry) datum.Value {
	return datum.Map(append(datum.NewEntries(env.Mem, len(entries))[:0], entries...))
}

func removeKeys(env *Env, args []datum.Value) datum.Value {
	all, keys := propertiesOf(env, args[0]), args[1]
	if keys.Kind() == datum.KindString {
		if _, found := all.Get(keys.Str()); !found { // APOC then looks no deeper
			return all
		}
		keys = env.list(args[1:2])
	}
	unwanted := bagOf(env, keys)
	return withoutKeys(env, all, &unwanted, valueAt(env, optional(args, 2), "recursive").IsTrue())
}

func withoutKeys(env *Env, m datum.Value, keys *bag, recursive bool) datum.Value {
	kept := datum.NewEntries(env.Mem, m.Len())[:0]
	for _, entry := range m.Entries() {
		if keys.count(env, entry.Key) > 0 {
			continue
		}
		v := entry.Value
		switch {
		case !recursive || v.Kind() != datum.KindMap && v.Kind() != datum.KindList:
			kept = append(kept, entry)
			continue
		case v.Kind() == datum.KindMap:
			v = withoutKeys(env, v, keys, true)
		default:
			v = itemsWithoutKeys(env, v, keys)
		}
		if v.Len() > 0 {
			kept = append(kept, datum.Entry{Key: entry.Key, Value: v})
		}
	}
	return datum.SortedMap(kept)
}

func itemsWithoutKeys(env *Env, list datum.Value, keys *bag) datum.Value {
	kept := datum.NewItems(env.Mem, list.Len())[:0]
	for _, item := range env.items(list) {
		if item.Kind() == datum.KindMap {
			item = withoutKeys(env, item, keys, true)
		}
		if item.Kind() != datum.KindMap || item.Len() > 0 {
			kept = append(kept, item)
		}
	}
	return datum.List(kept)
}

func cleanMap(env *Env, args []datum.Value) datum.Value {
	entries, keys, values := env.entries(args[0]), bagOf(env, args[1]), bagOf(env, args[2])
	kept := datum.NewEntries(env.Mem, len(entries))[:0]
	for _, entry := range entries {
		v := entry.Value
		isListed := values.count(env, v) > 0 || scalars.Has(v.Kind()) && values.count(env, stringOf(env, v)) > 0
		if !v.IsNull() && !isListed && keys.count(env, entry.Key) == 0 {
			kept = append(kept, entry)
		}
	}
	return datum.SortedMap(kept)
}

func getOr(m, key, otherwise datum.Value, fails bool) datum.Value {
	v, found := m.Get(fieldOf("apoc.map.get", "each key", datum.TypeString, key).Str())
	switch {
	case found:
		return v
	case fails && otherwise.IsNull():
		panic(invalidArgument("apoc.map.get(): the map has no key %.40q, and there is no default", key.Str()))
	}
	return otherwise
}

func getFromMap(env *Env, args []datum.Value) datum.Value {
	if eitherIsNull(args) {
		return datum.Null
	}
	return getOr(propertiesOf(env, args[0]), args[1], optional(args, 2), boolOr(args, 3, true))
}

func getEachFromMap(env *Env, args []datum.Value) datum.Value {
	if eitherIsNull(args) {
		return datum.Null
	}
	m, defaults, values := propertiesOf(env, args[0]), env.items(optional(args, 2)), datum.NewItems(env.Mem, args[1].Len())
	for i, key := range env.items(args[1]) {
		values[i] = getOr(m, key, optional(defaults, i), boolOr(args, 3, true))
	}
	return datum.List(values)
}

func submap(env *Env, args []datum.Value) datum.Value {
	if eitherIsNull(args) {
		return datum.Null
	}
	return withLists(env, datum.Null, args[1], getEachFromMap(env, args))
}

func mapValues(env *Env, args []datum.Value) datum.Value {
	if args[0].IsNull() {
		return datum.Null
	}
	m := propertiesOf(env, args[0])
	var values datum.ListBuilder
	for _, key := range env.items(optional(args, 1)) {
		v, found := m.Get(fieldOf("apoc.map.values", "each key", datum.TypeString, key).Str())
		if found || boolOr(args, 2, false) {
			values.Append(env.Mem, v)
		}
	}
	return values.List(env.Mem)
}

func flattenMap(env *Env, args []datum.Value) datum.Value {
	var flat datum.ListBuilder
	appendFlatEntries(env, &flat, args[0], datum.String(env.Mem, ""), datum.String(env.Mem, textOr(args, 1, ".")))
	return withValues(env, datum.Null, flat.List(env.Mem).Items())
}

func appendFlatEntries(env *Env, flat *datum.ListBuilder, owner, prefix, delimiter datum.Value) {
	for _, entry := range env.entries(owner) {
		key := datum.Add(env.Mem, prefix, entry.Key)
		env.spendBytes(key.Len())
		if entry.Value.Kind() == datum.KindMap {
			appendFlatEntries(env, flat, entry.Value, datum.Add(env.Mem, key, delimiter), delimiter)
		} else {
			flat.Append(env.Mem, key)
			flat.Append(env.Mem, entry.Value)
		}
	}
}

func groupByKey(env *Env, args []datum.Value, keepsAll bool) datum.Value {
	items := env.items(args[0])
	keys, groups := newBag(env, len(items)), ctx.MakeZero[datum.ListBuilder](env.Mem, len(items)+1)
	for _, item := range items {
		if v := valueAt(env, item, args[1].Str()); !v.IsNull() {
			groups[keys.add(env, keyOf(env, "apoc.map.groupBy", v))].Append(env.Mem, item)
		}
	}
	entries := datum.NewEntries(env.Mem, len(keys.values))
	for at, key := range keys.values {
		group := groups[at].List(env.Mem)
		if !keepsAll {
			group = group.Item(group.Len() - 1)
		}
		entries[at] = datum.Entry{Key: key, Value: group}
	}
	return datum.Map(entries)
}

func sortedProperties(env *Env, args []datum.Value) datum.Value {
	keyed := copyEntries(env, args[0], 0)
	for i, entry := range keyed {
		keyed[i].Value = env.list([]datum.Value{entry.Key, entry.Value})
		if boolOr(args, 1, true) {
			keyed[i].Key = changeCase(env, entry.Key, unicode.LowerCase)
		}
	}
	return sortValues(env, keyed, datum.Order)
}
