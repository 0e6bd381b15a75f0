package sqlbinder

import (
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/sqlfunction"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

func (b *binder) function(written *sqlast.Call) typed {
	if written.Over != nil || isWindowFunction(written.Name) {
		return b.windowFunction(written)
	}
	if value, found := b.graphFunction(written); found {
		return value
	}
	if value, found := b.sequenceFunction(written); found {
		return value
	}
	name, offset := written.Name, written.Offset()
	switch {
	case isAggregate(name):
		return b.aggregate(written)
	case name == "grouping":
		return b.groupingFunction(written)
	case givesSet(name):
		panic(misplacedSet(offset))
	}
	b.refuseAggregateSyntax(written)
	args := b.arguments(name, written.Args)
	if value, found := b.systemFunction(name, offset, args); found {
		return value
	}
	if value, found := b.arrayFunction(name, offset, args); found {
		return value
	}
	switch kind, isType := sqltype.Named(name); {
	case name == "coalesce" && len(args) > 0:
		return node(plan.Coalesce, b.unify("COALESCE", args), offset, args...)
	case name == "least" && len(args) > 0:
		return b.leastOrGreatest(&sqlfunction.Least, offset, args)
	case name == "greatest" && len(args) > 0:
		return b.leastOrGreatest(&sqlfunction.Greatest, offset, args)
	case (name == "to_jsonb" || name == "to_json" || name == "row_to_json" || name == "array_to_json") && len(args) == 1:
		return toJSON(args[0])
	case name == "jsonb_build_array", name == "json_build_array":
		return buildJSONArray(offset, args)
	case name == "jsonb_build_object", name == "json_build_object":
		return call(&sqlfunction.BuildObject, jsonb, offset, b.keysAndValues(args)...)
	case (name == "cardinality" || name == "array_to_string") && len(args) > 0:
		args[0] = flattened(args[0])
		return b.overloaded(name, offset, args...)
	case name == "nullif" && len(args) == 2:
		return b.let(args[:1], func(value []typed) typed {
			equal := b.compare("=", offset, value[0].copy(), args[1])
			t, _ := sqltype.Common(value[0].of, args[1].of)
			if t.Kind.IsInteger() {
				t = value[0].of
			}
			return node(plan.Case, t, offset, equal, b.literal(nil, offset), b.cast(value[0].copy(), t, sqltype.Implicit))
		})
	case name == "current_setting", name == "set_config":
		return b.settingFunction(name, offset, args)
	case isType && len(args) == 1:
		return b.explicitCast(args[0], kind.Type(), offset)
	default:
		return b.overloaded(name, offset, args...)
	}
}

func (b *binder) refuseAggregateSyntax(written *sqlast.Call) {
	if written.Star || written.Distinct || written.Filter != nil || written.OrderBy != nil {
		b.requireKnown(written.Name, written.Offset())
		panic(invalid("WrongObjectType", written.Offset(), "%s is not an aggregate function, so it cannot take *, DISTINCT, ORDER BY or FILTER", written.Name))
	}
}

func (b *binder) leastOrGreatest(def *function.Def, offset int, args []typed) typed {
	return b.extreme(args, b.unify(strings.ToUpper(def.Name), args), func(t sqltype.Type, args ...typed) typed { return call(def, t, offset, args...) })
}

// overloaded calls whichever function or operator of a name suits some arguments.
func (b *binder) overloaded(name string, offset int, args ...typed) typed {
	def, args := b.resolve(name, offset, args)
	return call(def.Def, def.Gives, offset, args...)
}

// resolve returns that function, and the arguments cast for it.
func (b *binder) resolve(name string, offset int, args []typed) (*sqlfunction.Overload, []typed) {
	types := make([]sqltype.Type, len(args))
	for i, arg := range args {
		types[i] = arg.of
	}
	def := sqlfunction.Resolve(name, types)
	switch {
	case def == nil && strings.ContainsAny(name[:1], "+-*/<>=~!@#%^&|?") && len(args) > 0:
		panic(noOperator(name, offset, args...))
	case def == nil:
		b.requireKnown(name, offset)
		panic(mismatch("UndefinedFunction", offset, "function %s does not exist", signature(name, args)))
	case def.Missing:
		panic(unsupported(offset, "function %s is not supported", signature(name, args)))
	}
	if slices.Contains(seesPadding, name) {
		args[0] = padded(args[0])
	}
	for i, arg := range args {
		switch t := def.Takes[min(i, len(def.Takes)-1)]; {
		case t.Kind == sqltype.Unknown, t == agtype && arg.of.Items == sqltype.JSONB:
			args[i] = b.printable(arg)
		case t.Kind != arg.of.Kind, t.IsArray():
			args[i] = b.cast(arg, t, sqltype.Implicit)
		}
	}
	return def, args
}

// signature writes a call as an error shows it, with the types of its arguments.
func signature(name string, args []typed) string {
	types := make([]string, len(args))
	for i, arg := range args {
		types[i] = arg.of.Unsized().String()
	}
	return name + "(" + strings.Join(types, ", ") + ")"
}

var ownFunctions = strings.Fields("coalesce least greatest nullif nextval currval setval count min max array_agg unnest" +
	" to_jsonb to_json row_to_json array_to_json json_agg json_object_agg jsonb_build_array jsonb_build_object jsonb_agg jsonb_object_agg " + arrayFunctions)

// requireKnown refuses a name that no function of Ebb's has, though one of PostgreSQL's may.
func (b *binder) requireKnown(name string, offset int) {
	if known := append(sqlfunction.Names(), ownFunctions...); !slices.Contains(known, name) {
		panic(fault.New(fault.Syntax, "UnknownFunction", "function %s does not exist, or is not supported%s", name, hint(name, known)).At(offset))
	}
}
