package expr

import (
	"fmt"
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
)

// scalar computes an operation for one row. It must not keep args.
type scalar func(args []datum.Value) datum.Value

// NewEnv makes the surroundings of a function whose results go to scratch.
func (c Compiler) NewEnv(scratch *batch.Scratch) *function.Env {
	return &function.Env{
		Mem: scratch.Context, Graph: c.Entities, Finder: c.Finder, Projections: c.Run.Projections,
		Spend: c.Run.Spend, Moment: &c.Run.Moment, Role: c.Role, Timeless: c.Timeless,
	}
}

func (c Compiler) scalar(e *plan.Expr) scalar {
	mem := c.Scratch.Context
	switch e.Op {
	case plan.Call:
		env := c.NewEnv(c.Scratch)
		return func(args []datum.Value) datum.Value { return e.Func.Apply(env, args) }
	case plan.Index:
		return c.index
	case plan.Slice:
		return func(args []datum.Value) datum.Value { return datum.Slice(mem, args[0], args[1], args[2]) }
	case plan.HasAnyLabel:
		return c.hasAnyLabel
	case plan.IsLiveVertex:
		return c.isLiveVertex
	case plan.List:
		return func(args []datum.Value) datum.Value { return datum.ListOf(mem, args) }
	case plan.Map:
		return c.mapOf(e.Keys)
	case plan.MapProjection:
		return c.mapProjection(e)
	case plan.Path:
		return c.path
	case plan.Xor:
		return xor
	case plan.IsNull, plan.IsNotNull:
		return func(args []datum.Value) datum.Value { return datum.Bool(args[0].IsNull() == (e.Op == plan.IsNull)) }
	case plan.DistinctItems:
		return (&membership{run: c.Run, rule: e.Comparison}).distinctItems(mem)
	case plan.Negate:
		return func(args []datum.Value) datum.Value { return datum.Negate(mem, args[0]) }
	default:
		panic(fmt.Sprintf("expr: operation %d has no implementation", e.Op))
	}
}

func xor(args []datum.Value) datum.Value {
	odd, unknown := false, false
	for _, arg := range args {
		CheckCondition(arg)
		odd, unknown = odd != arg.IsTrue(), unknown || arg.IsNull()
	}
	if unknown {
		return datum.Null
	}
	return datum.Bool(odd)
}

// DistinctKeys returns the positions of a map literal's keys in the order that a
// map keeps them. Of equal keys, the last counts.
func DistinctKeys(keys []string) []int {
	order := make([]int, len(keys))
	for i := range order {
		order[i] = len(keys) - 1 - i
	}
	slices.SortStableFunc(order, func(a, b int) int { return datum.CompareKeys(keys[a], keys[b]) })
	return slices.CompactFunc(order, func(a, b int) bool { return keys[a] == keys[b] })
}

// mapOf sorts the keys once, for all the rows.
func (c Compiler) mapOf(keys []string) scalar {
	order := DistinctKeys(keys)
	names := make([]datum.Value, len(order))
	for i, at := range order {
		names[i] = datum.String(c.Run.Mem, keys[at])
	}
	return func(values []datum.Value) datum.Value {
		entries := datum.NewEntries(c.Scratch.Context, len(order))
		for i, at := range order {
			entries[i] = datum.Entry{Key: names[i], Value: values[at]}
		}
		return datum.SortedMap(entries)
	}
}

func (c Compiler) mapProjection(e *plan.Expr) scalar {
	listed := c.mapOf(e.Keys)
	return func(args []datum.Value) datum.Value {
		if args[0].IsNull() {
			return datum.Null
		}
		if e.Literal != true {
			return listed(args[1:])
		}
		all, ok := AsMap(c.Entities, c.Scratch, args[0])
		if !ok {
			panic(typeError("only a map, a vertex or an edge can be projected, but this is a value of type %s", all.Kind()))
		}
		own := listed(args[1:])
		entries := datum.NewEntries(c.Scratch.Context, all.Len()+own.Len())[:0]
		return datum.Map(append(append(entries, all.Entries()...), own.Entries()...))
	}
}
