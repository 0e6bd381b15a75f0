package sqlbinder

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/sqlfunction"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

// gathered has the aggregates that keep all their rows, each with its usual name and its number of arguments.
var gathered = map[string]struct {
	name string
	args int
}{
	"array_agg": {"array_agg", 1}, "string_agg": {"string_agg", 2}, "jsonb_agg": {"jsonb_agg", 1}, "json_agg": {"jsonb_agg", 1},
	"jsonb_object_agg": {"jsonb_object_agg", 2}, "json_object_agg": {"jsonb_object_agg", 2},
}

func isAggregate(name string) bool {
	return slices.Contains([]string{"count", "min", "max"}, name) || gathered[name].name != "" || sqlfunction.IsAggregate(name)
}

// withinAggregate is the place of an aggregate's arguments.
const withinAggregate = "an aggregate"

// aggregate binds a call, and returns a read of its result.
func (b *binder) aggregate(written *sqlast.Call) typed {
	g, name, offset := b.grouping, written.Name, written.Offset()
	switch {
	case g == nil && b.place == withinAggregate:
		panic(invalid("GroupingError", offset, "aggregate function calls cannot be nested"))
	case g == nil:
		panic(invalid("GroupingError", offset, "aggregate functions are not allowed in %s", cmp.Or(b.place, b.origin.Clause.Keyword)))
	}
	var (
		args, order []typed
		filter      typed
		distinctKey *function.Def // if DISTINCT cannot go by the arguments themselves
	)
	bindArgs := func() {
		for _, arg := range written.Args {
			if object, isRow := b.rowArgument(name, arg); isRow {
				args = append(args, object)
				continue
			}
			values := b.row(arg)
			for _, value := range values {
				distinctKey = cmp.Or(distinctKey, sqltype.EqualityKey(value.of))
			}
			if name == "count" && len(values) > 1 { // as in count(DISTINCT (a, b))
				values = []typed{list(offset, values...)}
			}
			args = append(args, b.single(values))
		}
		for _, key := range written.OrderBy {
			order = append(order, b.expr(key.Value))
		}
		if written.Filter != nil {
			filter = b.condition(written.Filter, "FILTER")
		}
	}
	if written.Over != nil {
		b.refusingWindows(nestedWindows, bindArgs)
	} else {
		b.refusingAggregates(withinAggregate, bindArgs)
		inputs := slices.Concat(args, order)
		if filter.Expr != nil {
			inputs = append(inputs, filter)
		}
		b.refuseOuterAggregate(inputs, offset)
	}
	fold := func(def *function.Def, t sqltype.Type, args ...typed) typed {
		if filter.Expr != nil {
			if len(args) == 0 {
				args = []typed{b.literal(true, offset)}
			}
			args[0] = node(plan.Case, args[0].of, offset, filter.copy(), args[0], b.literal(nil, offset))
		}
		if written.Over != nil {
			return b.addWindowCall(written, plan.WindowCall{Kind: plan.FrameAggregate, Func: def, Args: exprsOf(args)}, t)
		}
		if written.Distinct && distinctKey != nil {
			def, args = sqlfunction.DistinctByKey(def), slices.Insert(args, 0, keyed(distinctKey, args[0]))
		}
		return b.addAggregate(g, def, t, written.Distinct, args...).at(offset)
	}
	switch {
	case name == "count" && (written.Star || len(args) == 1):
		return fold(function.Lookup(name), bigint, args...)
	case (name == "min" || name == "max") && len(args) == 1:
		t := args[0].of.Unsized()
		t.Size = args[0].of.PaddedTo()
		if args[0].of == sqltype.PaddedChar {
			t = args[0].of
		} else if t.Kind == sqltype.Varchar { // PostgreSQL has them only for text
			t.Kind = sqltype.Text
		}
		return b.extreme(args, t, func(t sqltype.Type, args ...typed) typed { return fold(function.Lookup(name), t, args...) })
	case (name == "sum" || name == "avg") && len(args) == 1 && args[0].of.IsDynamic(): // Cypher's keep integers exact
		args[0] = b.cast(args[0], agtype, sqltype.Implicit)
		total := fold(function.Lookup(name), agtype, args[0].copy())
		hasValues := test(plan.Greater, fold(function.Lookup("count"), bigint, args...), b.literal(int64(0), offset))
		return node(plan.Case, agtype, offset, hasValues, total, b.literal(nil, offset))
	case strings.HasPrefix(name, "percentile_") && len(order) == 1:
		args = append(order, args...)
		if written.OrderBy[0].Descending {
			panic(unsupported(offset, "a percentile in descending order is not supported"))
		}
	case len(args) > 0 && len(args) == gathered[name].args:
		return b.gathering(written, args, order, fold)
	}
	def, args := b.resolve(name, offset, args)
	return fold(def.Def, def.Gives, args...)
}

// refuseOuterAggregate refuses one that reads only an enclosing query's columns, which would make it that query's.
func (b *binder) refuseOuterAggregate(args []typed, offset int) {
	reads := func(test func(plan.Slot) bool) bool {
		return anywhere(list(offset, args...).Expr, func(e *plan.Expr) bool { return e.Op == plan.Variable && test(e.Slot) })
	}
	if reads(func(slot plan.Slot) bool { return slot < b.floor }) && !reads(func(slot plan.Slot) bool { return slot >= b.floor }) {
		panic(unsupported(offset, "an aggregate of an outer query's columns is not supported within a subquery"))
	}
}

// gathering binds one of gathered: it collects each row's sort keys and arguments, and finishes when it has them all.
func (b *binder) gathering(written *sqlast.Call, args, order []typed, fold func(*function.Def, sqltype.Type, ...typed) typed) typed {
	name, offset := gathered[written.Name].name, written.Offset()
	for _, key := range order { // rows are told apart by their sort keys too, so any other key would let repeats through
		if written.Distinct && !slices.ContainsFunc(args, func(arg typed) bool { return same(arg.Expr, key.Expr) }) {
			panic(invalid("InvalidColumnReference", key.Offset, "in an aggregate with DISTINCT, ORDER BY expressions must appear in argument list"))
		}
	}
	switch name {
	case "string_agg":
		_, args = b.resolve(name, offset, args)
	case "array_agg":
		args[0] = unpadded(args[0])
	case "jsonb_agg":
		if written.Distinct && order == nil { // by the values' own order, and not by JSON's
			order = []typed{args[0].copy()}
		}
		args[0] = toJSON(args[0])
	case "jsonb_object_agg":
		args = b.keysAndValues(args)
	}
	var ordering []sqlfunction.Ordering
	for _, key := range written.OrderBy {
		ordering = append(ordering, sqlfunction.Ordering{Descending: key.Descending, NullsFirst: key.NullsFirst})
	}
	if written.Distinct && ordering == nil { // PostgreSQL sorts to find the repeats, and people rely on it
		ordering = append(ordering, sqlfunction.Ordering{})
	}
	rows := fold(function.Lookup("collect"), agtype, b.let(args[:1], func(first []typed) typed {
		if len(order) < len(ordering) {
			order = []typed{first[0].copy()}
		}
		for i, key := range order {
			order[i] = sortKey(key)
		}
		return list(offset, slices.Concat(order, first, args[1:])...)
	}))
	finish := func(t sqltype.Type) typed { return call(sqlfunction.Gathered(name, ordering), t, offset, rows) }
	switch name {
	case "string_agg":
		return finish(text)
	case "array_agg":
		return stacked(finish(args[0].of.ArrayType()), args[0].of)
	default:
		return finish(jsonb)
	}
}
