package function

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
)

var (
	takesListAndValue = []Param{{Name: "list", Type: datum.TypeList}, {Name: "value", Type: datum.TypeAny}}
	takesTwoLists     = []Param{{Name: "first", Type: datum.TypeList}, {Name: "second", Type: datum.TypeList}}
	takesListAndKey   = []Param{{Name: "list", Type: datum.TypeList}, {Name: "key", Type: datum.TypeString}}
	takesListAndSize  = []Param{{Name: "list", Type: datum.TypeList}, {Name: "size", Type: datum.TypeInt}}
	takesPlacedValue  = []Param{{Name: "list", Type: datum.TypeList}, {Name: "index", Type: datum.TypeInt}, {Name: "value", Type: datum.TypeAny}}
)

var apocListFunctions = []Def{
	{
		Name: "apoc.coll.sum", Params: takesList, Returns: datum.TypeFloat, Call: listSum,
		Help: "The total of some numbers, or null if there are none.",
	},
	{
		Name: "apoc.coll.avg", Params: takesList, Returns: datum.TypeFloat, Call: listMean,
		Help: "The mean of some numbers, or null if there are none.",
	},
	{
		Name: "apoc.coll.sumLongs", Params: takesList, Returns: datum.TypeInt, Call: listSumOfIntegers,
		Help: "The total of the whole parts of some numbers.",
	},
	{
		Name: "apoc.coll.min", Params: takesList, Returns: datum.TypeAny,
		Help: "The least item by `<`, or null if there is none.",
		Call: func(env *Env, args []datum.Value) datum.Value { return extreme(env.items(args[0]), false) },
	},
	{
		Name: "apoc.coll.max", Params: takesList, Returns: datum.TypeAny,
		Help: "The greatest item by `<`, or null if there is none.",
		Call: func(env *Env, args []datum.Value) datum.Value { return extreme(env.items(args[0]), true) },
	},
	{
		Name: "apoc.coll.sort", Params: takesList, Returns: datum.TypeList, SeesNull: true, Call: sortList,
		Help: "The items as ORDER BY would sort them. Null counts as empty.",
	},
	{
		Name: "apoc.coll.sortMaps", Aliases: []string{"apoc.coll.sortNodes"}, Params: takesListAndKey, Returns: datum.TypeList,
		SeesNull: true, Reads: ReadsProperties, Call: sortByKey,
		Help: "Maps or vertices in descending order of a key, or ascending if the key starts with `^`. A missing value is the least. Null counts as empty.",
	},
	{
		Name: "apoc.coll.contains", Params: takesListAndValue, Returns: datum.TypeBool, SeesNull: true,
		Help: "Whether a list has a value, which may be null. Null counts as empty.",
		Call: func(env *Env, args []datum.Value) datum.Value { return datum.Bool(indexInList(env, args).Int() >= 0) },
	},
	{
		Name: "apoc.coll.indexOf", Params: takesListAndValue, Returns: datum.TypeInt, SeesNull: true, Call: indexInList,
		Help: "Where a value first comes in a list, or -1. Null counts as empty.",
	},
	{
		Name: "apoc.coll.occurrences", Params: takesListAndValue, Returns: datum.TypeInt, SeesNull: true, Call: occurrences,
		Help: "How often a value comes in a list. Null counts as empty.",
	},
	{
		Name: "apoc.coll.containsAll", Params: takesTwoLists, Returns: datum.TypeBool, SeesNull: true, Call: containsAll,
		Help: "Whether the first list has each item of the second. False if the first is empty, or either is null.",
	},
	{
		Name: "apoc.coll.isEqualCollection", Params: takesTwoLists, Returns: datum.TypeBool, SeesNull: true, Call: isPermutation,
		Help: "Whether two lists have the same items, as often, in any order. Null equals null alone.",
	},
	{
		Name: "apoc.coll.toSet", Aliases: []string{"apoc.convert.toSet"}, Params: takesList, Returns: datum.TypeList,
		Help: "The distinct items, in the order in which they first come.",
		Call: func(env *Env, args []datum.Value) datum.Value { return distinctItems(env, args[0]) },
	},
	{
		Name: "apoc.coll.union", Params: takesTwoLists, Returns: datum.TypeList, SeesNull: true, Call: union,
		Help: "The distinct items of two lists. If one is null, the other.",
	},
	{
		Name: "apoc.coll.unionAll", Params: takesTwoLists, Returns: datum.TypeList, SeesNull: true, Call: unionAll,
		Help: "Two lists joined. If one is null, the other.",
	},
	{
		Name: "apoc.coll.intersection", Params: takesTwoLists, Returns: datum.TypeList, SeesNull: true, Call: intersection,
		Help: "The distinct items that are in both lists. Null counts as empty.",
	},
	{
		Name: "apoc.coll.disjunction", Params: takesTwoLists, Returns: datum.TypeList, SeesNull: true, Call: disjunction,
		Help: "The distinct items that are in just one of two lists. If one is null, the other.",
	},
	{
		Name: "apoc.coll.removeAll", Params: takesTwoLists, Returns: datum.TypeList, SeesNull: true, Call: removeAll,
		Help: "The items of the first list that are not in the second, which may be null.",
	},
	{
		Name: "apoc.coll.subtract", Params: takesTwoLists, Returns: datum.TypeList, SeesNull: true,
		Help: "As removeAll, but each item comes once.",
		Call: func(env *Env, args []datum.Value) datum.Value { return distinctItems(env, removeAll(env, args)) },
	},
	{
		Name: "apoc.coll.duplicates", Params: takesList, Returns: datum.TypeList, SeesNull: true, Call: duplicates,
		Help: "The items that come more than once. Null counts as empty.",
	},
	{
		Name: "apoc.coll.containsDuplicates", Params: takesList, Returns: datum.TypeBool, SeesNull: true,
		Help: "Whether any item comes more than once. Null counts as empty.",
		Call: func(env *Env, args []datum.Value) datum.Value { return datum.Bool(duplicates(env, args).Len() > 0) },
	},
	{
		Name: "apoc.coll.frequencies", Params: takesList, Returns: datum.TypeList, SeesNull: true,
		Help: "A map of `item` and `count` for each distinct item. Null counts as empty.",
		Call: func(env *Env, args []datum.Value) datum.Value { return frequencies(env, args[0], 1) },
	},
	{
		Name: "apoc.coll.duplicatesWithCount", Params: takesList, Returns: datum.TypeList, SeesNull: true,
		Help: "As frequencies, for the items that come more than once.",
		Call: func(env *Env, args []datum.Value) datum.Value { return frequencies(env, args[0], 2) },
	},
	{
		Name: "apoc.coll.frequenciesAsMap", Params: takesList, Returns: datum.TypeMap, SeesNull: true, Call: frequenciesAsMap,
		Help: "A map from the text of each item to its count. Null counts as empty.",
	},
	{
		Name: "apoc.coll.dropDuplicateNeighbors", Params: takesList, Returns: datum.TypeList, Call: dropRepeats,
		Help: "A list without each item that equals the one before it.",
	},
	{
		Name: "apoc.coll.flatten", Returns: datum.TypeList, SeesNull: true, Call: flattenList,
		Params: []Param{{Name: "list", Type: datum.TypeList}, {Name: "recursive", Type: datum.TypeBool, Optional: true}},
		Help:   "A list with each list in it replaced by its items, one level deep or at every depth. Null counts as empty.",
	},
	{
		Name: "apoc.coll.zip", Params: takesTwoLists, Returns: datum.TypeList,
		Help: "Each item of the first list, paired with that of the second, or with null. Empty if either is.",
		Call: func(env *Env, args []datum.Value) datum.Value {
			return zip(env, env.items(args[0]), env.items(args[1]))
		},
	},
	{
		Name: "apoc.coll.pairs", Params: takesList, Returns: datum.TypeList,
		Help: "Each item paired with the next, and the last with null.",
		Call: func(env *Env, args []datum.Value) datum.Value { return neighbours(env, args[0], 0) },
	},
	{
		Name: "apoc.coll.pairsMin", Params: takesList, Returns: datum.TypeList,
		Help: "Each item but the last, paired with the next.",
		Call: func(env *Env, args []datum.Value) datum.Value { return neighbours(env, args[0], 1) },
	},
	{
		Name: "apoc.coll.partition", Params: takesListAndSize, Returns: datum.TypeList, SeesNull: true, Call: partitionList,
		Help: "A list cut into lists of a size, of which the last may be shorter. Null counts as empty.",
	},
	{
		Name: "apoc.coll.set", Params: takesPlacedValue, Returns: datum.TypeList, SeesNull: true,
		Help: "A list with one item replaced. A null value, or an index out of range, changes nothing.",
		Call: func(env *Env, args []datum.Value) datum.Value { return place(env, args, 1) },
	},
	{
		Name: "apoc.coll.insert", Params: takesPlacedValue, Returns: datum.TypeList, SeesNull: true,
		Help: "As set, but the value goes before the item, or at the end.",
		Call: func(env *Env, args []datum.Value) datum.Value { return place(env, args, 0) },
	},
	{
		Name: "apoc.coll.insertAll", Returns: datum.TypeList, SeesNull: true,
		Params: []Param{{Name: "list", Type: datum.TypeList}, {Name: "index", Type: datum.TypeInt}, {Name: "values", Type: datum.TypeList}},
		Help:   "As insert, for several values.",
		Call:   func(env *Env, args []datum.Value) datum.Value { return splice(env, args, 0, env.items(args[2])) },
	},
	{
		Name: "apoc.coll.remove", Returns: datum.TypeList,
		Params: []Param{{Name: "list", Type: datum.TypeList}, {Name: "index", Type: datum.TypeInt}, {Name: "length", Type: datum.TypeInt, Optional: true}},
		Help:   "A list without the item at an index, or without as many as length from there.",
		Call: func(env *Env, args []datum.Value) datum.Value {
			return splice(env, args, max(intOr(args, 2, 1), 0), nil)
		},
	},
	{
		Name: "apoc.coll.shuffle", Params: takesList, Returns: datum.TypeList, SeesNull: true, Volatile: true,
		Help: "The items in a random order. Null counts as empty.",
		Call: func(env *Env, args []datum.Value) datum.Value { return randomItems(env, args[0], datum.MaxSize, false) },
	},
	{
		Name: "apoc.coll.randomItem", Params: takesList, Returns: datum.TypeAny, Volatile: true,
		Help: "A random item, or null if there is none.",
		Call: func(_ *Env, args []datum.Value) datum.Value {
			return datum.Index(args[0], datum.Int(rand.Int64N(int64(max(args[0].Len(), 1)))))
		},
	},
	{
		Name: "apoc.coll.randomItems", Returns: datum.TypeList, SeesNull: true, Volatile: true,
		Params: []Param{{Name: "list", Type: datum.TypeList}, {Name: "count", Type: datum.TypeInt}, {Name: "allowRepick", Type: datum.TypeBool, Optional: true}},
		Help:   "Some random items, each at most once unless repicking is allowed. Null counts as empty.",
		Call: func(env *Env, args []datum.Value) datum.Value {
			return randomItems(env, args[0], intOr(args, 1, 0), boolOr(args, 2, false))
		},
	},
}

// PartitionProcedure is the form of apoc.coll.partition that gives rows.
var PartitionProcedure = Procedure{
	Name: "apoc.coll.partition", Params: takesListAndSize, Columns: []Param{{Name: "value", Type: datum.TypeList}},
	Help: "Cuts a list into lists of a size, and gives a row for each.",
	Run: func(env *Env, args []datum.Value, emit func(...datum.Value) bool) {
		parts := partitionList(env, args).Items()
		for i := 0; i < len(parts) && emit(parts[i:i+1]...); i++ {
			env.Spend(1)
		}
	},
}

func listSum(env *Env, args []datum.Value) datum.Value {
	if args[0].Len() == 0 {
		return datum.Null
	}
	total := 0.0
	for _, item := range env.items(args[0]) {
		total += fieldOf("apoc.coll.sum", "each item", datum.TypeNumber, item).AsFloat()
	}
	return datum.Float(total)
}

func listMean(env *Env, args []datum.Value) datum.Value {
	return datum.Divide(env.Mem, listSum(env, args), datum.Int(int64(args[0].Len())))
}

func listSumOfIntegers(env *Env, args []datum.Value) datum.Value {
	total := datum.Int(0)
	for _, item := range env.items(args[0]) {
		total = datum.Add(env.Mem, total, integerOf(env, fieldOf("apoc.coll.sumLongs", "each item", datum.TypeNumber, item)))
	}
	return total
}

func extreme(items []datum.Value, isGreatest bool) (best datum.Value) {
	for _, item := range items {
		if best.IsNull() || isGreatest && datum.Less(best, item) == datum.True || !isGreatest && datum.Less(item, best) == datum.True {
			best = item
		}
	}
	return best
}

// sortValues gives the values of some entries in the order of their keys, stably.
func sortValues(env *Env, keyed []datum.Entry, order func(a, b datum.Value) int) datum.Value {
	comparisons := 0
	slices.SortStableFunc(keyed, func(a, b datum.Entry) int {
		comparisons++
		env.paceItem(comparisons)
		return order(a.Key, b.Key)
	})
	items := datum.NewItems(env.Mem, len(keyed))
	for i, entry := range keyed {
		items[i] = entry.Value
	}
	return datum.List(items)
}

func sortList(env *Env, args []datum.Value) datum.Value {
	items := env.items(args[0])
	keyed := datum.NewEntries(env.Mem, len(items))
	for i, item := range items {
		keyed[i] = datum.Entry{Key: item, Value: item}
	}
	return sortValues(env, keyed, datum.Order)
}

func sortByKey(env *Env, args []datum.Value) datum.Value {
	key, ascends := strings.CutPrefix(textOr(args, 1, ""), "^")
	items := env.items(args[0])
	keyed := datum.NewEntries(env.Mem, len(items))
	for i, item := range items {
		keyed[i] = datum.Entry{Key: valueAt(env, fieldOf("apoc.coll.sortMaps", "each item", owners, item), key), Value: item}
	}
	return sortValues(env, keyed, func(a, b datum.Value) int {
		if (a.IsNull() || b.IsNull()) == ascends { // ORDER BY has null last, and APOC first
			a, b = b, a
		}
		return datum.Order(a, b)
	})
}

func indexInList(env *Env, args []datum.Value) datum.Value {
	for i, item := range env.items(args[0]) {
		if datum.Same(item, args[1]) {
			return datum.Int(int64(i))
		}
	}
	return datum.Int(-1)
}

func occurrences(env *Env, args []datum.Value) datum.Value {
	var count int64
	for _, item := range env.items(args[0]) {
		if datum.Same(item, args[1]) {
			count++
		}
	}
	return datum.Int(count)
}

func dropRepeats(env *Env, args []datum.Value) datum.Value {
	kept := datum.NewItems(env.Mem, args[0].Len())[:0]
	for i, item := range env.items(args[0]) {
		if i == 0 || !datum.Same(item, kept[len(kept)-1]) {
			kept = append(kept, item)
		}
	}
	return datum.List(kept)
}

func flattenList(env *Env, args []datum.Value) datum.Value {
	var flat datum.ListBuilder
	levels := 1
	if boolOr(args, 1, false) {
		levels = datum.MaxDepth
	}
	appendFlat(env, &flat, args[0], levels)
	return flat.List(env.Mem)
}

func appendFlat(env *Env, flat *datum.ListBuilder, list datum.Value, levels int) {
	for _, item := range env.items(list) {
		if item.Kind() == datum.KindList && levels > 0 {
			appendFlat(env, flat, item, levels-1)
		} else {
			flat.Append(env.Mem, item)
		}
	}
}

func zip(env *Env, first, second []datum.Value) datum.Value {
	if len(second) == 0 {
		first = nil
	}
	pairs := datum.NewItems(env.Mem, len(first))
	for i, item := range first {
		env.paceItem(i)
		pairs[i] = env.list([]datum.Value{item, optional(second, i)})
	}
	return datum.List(pairs)
}

// neighbours pairs each item with the next, but for some at the end.
func neighbours(env *Env, list datum.Value, spared int) datum.Value {
	if list.Len() == 0 {
		return list
	}
	items := env.items(list)
	return zip(env, items[:len(items)-spared], items[1:])
}

func partitionList(env *Env, args []datum.Value) datum.Value {
	size := intOr(args, 1, 0)
	if size < 1 {
		panic(outOfRange("apoc.coll.partition(): size must be at least 1"))
	}
	var parts datum.ListBuilder
	for rest := env.items(args[0]); len(rest) > 0; {
		env.paceItem(parts.Len())
		n := min(size, int64(len(rest)))
		parts.Append(env.Mem, env.list(rest[:n]))
		rest = rest[n:]
	}
	return parts.List(env.Mem)
}

// place is splice for the one value in args[2].
func place(env *Env, args []datum.Value, replaced int64) datum.Value {
	if args[2].IsNull() {
		return args[0]
	}
	return splice(env, args, replaced, args[2:])
}

// splice puts some items in place of those of the list args[0], from the index args[1].
func splice(env *Env, args []datum.Value, removed int64, added []datum.Value) datum.Value {
	items, at := env.items(args[0]), intOr(args, 1, -1)
	left := int64(len(items)) - at
	if args[0].IsNull() || at < 0 || left < min(removed, 1) {
		return args[0]
	}
	return env.list(items[:at], added, items[at+min(removed, left):])
}

func randomItems(env *Env, list datum.Value, count int64, repicks bool) datum.Value {
	pool := env.list(env.items(list)).Items()
	if !repicks || len(pool) == 0 {
		count = min(count, int64(len(pool)))
	}
	picked := datum.NewItems(env.Mem, int(min(max(count, 0), datum.MaxSize)))
	for i := range picked {
		env.paceItem(i)
		at := rand.IntN(len(pool))
		picked[i] = pool[at]
		if !repicks {
			pool[at] = pool[0]
			pool = pool[1:]
		}
	}
	return datum.List(picked)
}
