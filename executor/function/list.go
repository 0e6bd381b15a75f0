package function

import (
	"math"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/kernel"
)

var takesSequence = []Param{{Name: "value", Type: datum.TypeList | datum.TypeString}}

// The TCK wants range to refuse even a literal of the wrong type only at run time.
var rangeParams = []Param{
	{Name: "start", Type: datum.TypeAny},
	{Name: "end", Type: datum.TypeAny},
	{Name: "step", Type: datum.TypeAny, Optional: true},
}

var listFunctions = []Def{
	{
		Name: "size", Params: takesSequence, Returns: datum.TypeInt, Call: size,
		Help: "The number of items in a list, or of characters in a string.",
	},
	{
		Name: "isEmpty", Params: []Param{{Name: "value", Type: datum.TypeList | datum.TypeMap | datum.TypeString}},
		Returns: datum.TypeBool,
		Help:    "Whether a list, map or string has nothing in it.",
		Call:    func(_ *Env, args []datum.Value) datum.Value { return datum.Bool(args[0].Len() == 0) },
	},
	{
		Name: "head", Params: takesList, Returns: datum.TypeAny,
		Help: "The first item of a list, or null if it is empty.",
		Call: func(_ *Env, args []datum.Value) datum.Value { return datum.Index(args[0], datum.Int(0)) },
	},
	{
		Name: "last", Params: takesList, Returns: datum.TypeAny,
		Help: "The last item of a list, or null if it is empty.",
		Call: func(_ *Env, args []datum.Value) datum.Value { return datum.Index(args[0], datum.Int(-1)) },
	},
	{
		Name: "tail", Params: takesList, Returns: datum.TypeList, Call: tail,
		Help: "A list without its first item.",
	},
	{
		Name: "reverse", Params: takesSequence, Returns: datum.TypeList | datum.TypeString, Call: reverse,
		Help: "The items of a list, or the characters of a string, from last to first.",
	},
	{
		Name: "range", Params: rangeParams, Returns: datum.TypeList, SeesNull: true, Call: rangeList,
		Help: "The integers from start to end, both included, a step apart. A missing or null step is 1.",
	},
}

func size(env *Env, args []datum.Value) datum.Value {
	if args[0].Kind() == datum.KindList {
		return datum.Int(int64(args[0].Len()))
	}
	env.spendBytes(args[0].Len())
	return datum.Int(int64(kernel.Characters(args[0].Str())))
}

func tail(env *Env, args []datum.Value) datum.Value {
	env.spendBytes(args[0].Len() * datum.ValueSize)
	return datum.Slice(env.Mem, args[0], datum.Int(1), datum.Int(math.MaxInt64))
}

func reverse(env *Env, args []datum.Value) datum.Value {
	if args[0].Kind() == datum.KindString {
		return reverseString(env, args[0].Str())
	}
	items := datum.NewItems(env.Mem, args[0].Len())
	for i, item := range args[0].All() {
		env.paceItem(i)
		items[len(items)-1-i] = item
	}
	return datum.List(items)
}

// Range checks the arguments of range() and describes its list without building it.
// A null start or end gives a count of zero. A count past the largest uint64 stops there.
func Range(args []datum.Value) (start, step int64, count uint64) {
	if args[0].IsNull() || args[1].IsNull() {
		return 0, 1, 0
	}
	for i, arg := range args {
		if arg.Kind() != datum.KindInt && !arg.IsNull() {
			panic(fault.New(fault.Argument, "InvalidArgumentType",
				"range(): %s must be of type integer, not %s", rangeParams[i].Name, arg.Kind()))
		}
	}
	start, end, step := args[0].Int(), args[1].Int(), int64(1)
	if len(args) > 2 && !args[2].IsNull() {
		step = args[2].Int()
	}
	// Distances that overflow an int64 are still right as uint64.
	var steps uint64
	switch {
	case step == 0:
		panic(outOfRange("range(): step must not be 0"))
	case step > 0 && start <= end:
		steps = uint64(end-start) / uint64(step)
	case step < 0 && start >= end:
		steps = uint64(start-end) / uint64(-step)
	default:
		return start, step, 0
	}
	return start, step, min(steps, math.MaxUint64-1) + 1
}

// maxRangeItems leaves one value's worth of bytes for the list's header.
const maxRangeItems = datum.MaxSize/datum.ValueSize - 1

func rangeList(env *Env, args []datum.Value) datum.Value {
	if args[0].IsNull() || args[1].IsNull() {
		return datum.Null
	}
	next, step, count := Range(args)
	if count > maxRangeItems {
		panic(fault.New(fault.Limit, "ValueTooLarge",
			"range() would make a list of %d items, but the limit on the size of one value is %d MB, or %d items; "+
				"UNWIND range(...) builds no list and has no limit", count, datum.MaxSize>>20, maxRangeItems))
	}
	items := datum.NewItems(env.Mem, int(count))
	for i := range items {
		env.paceItem(i)
		items[i] = datum.Int(next)
		next += step
	}
	return datum.List(items)
}
