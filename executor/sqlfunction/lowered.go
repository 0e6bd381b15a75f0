package sqlfunction

import (
	"fmt"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

// The binder writes SQL's own forms, such as IS DISTINCT FROM, as calls of the functions in this file.

// Least and Greatest skip nulls.
var (
	Least    = function.Def{Name: "least", Params: sqltype.TakesAny, SeesNull: true, Call: extreme(-1)}
	Greatest = function.Def{Name: "greatest", Params: sqltype.TakesAny, SeesNull: true, Call: extreme(1)}
)

func extreme(better int) body {
	return func(_ *function.Env, args []datum.Value) (best datum.Value) {
		for _, v := range args {
			if best.IsNull() || !v.IsNull() && datum.Order(v, best) == better {
				best = v
			}
		}
		return best
	}
}

// Keyed makes the function that gives [key, value], so that min or least can choose a value by its key.
func Keyed(key *function.Def) *function.Def {
	return &function.Def{Name: "keyed", Params: sqltype.TakesAny, Call: func(env *function.Env, args []datum.Value) datum.Value {
		return datum.List(pair(env, key.Call(env, args), args[0]))
	}}
}

// DistinctByKey makes an aggregate take a key before its arguments, for DISTINCT to go by.
func DistinctByKey(def *function.Def) *function.Def {
	keyed, aggregate := *def, *def.Aggregate
	aggregate.Add = func(env *function.Env, kept *ctx.Context, states []ctx.Ptr, args [][]datum.Value) {
		def.Aggregate.Add(env, kept, states, args[1:])
	}
	keyed.Aggregate = &aggregate
	return &keyed
}

// CompareRows takes the values of two rows in pairs. It gives the order of the first pair that
// differs, as -1 or 1, or 0 if none does. If it meets a null first, it gives null.
var CompareRows = function.Def{
	Name: "compareRows", Params: sqltype.TakesAny, SeesNull: true,
	Call: func(_ *function.Env, args []datum.Value) datum.Value {
		for ; len(args) > 0; args = args[2:] {
			if args[0].IsNull() || args[1].IsNull() {
				return datum.Null
			}
			if order := datum.Order(args[0], args[1]); order != 0 {
				return datum.Int(int64(order))
			}
		}
		return datum.Int(0)
	},
}

// First is the aggregate that keeps the first value that is not null.
var First = function.Def{Name: "any_value", Params: sqltype.TakesAny, Aggregate: &function.Aggregate{
	StateSize: datum.ValueSize,
	Add: func(_ *function.Env, kept *ctx.Context, states []ctx.Ptr, args [][]datum.Value) {
		for i, v := range args[0][:len(states)] {
			if first := ctx.At[datum.Value](states[i]); first.IsNull() {
				*first = datum.Copy(kept, v)
			}
		}
	},
	Result: func(_ *function.Env, state ctx.Ptr) datum.Value { return *ctx.At[datum.Value](state) },
}}

// DistinctFrom is <> with null as a value like any other.
var DistinctFrom = function.Def{
	Name: "isDistinct", Params: sqltype.TakesAny, SeesNull: true,
	Call: func(_ *function.Env, args []datum.Value) datum.Value {
		return datum.Bool(!datum.Same(args[0], args[1]))
	},
}

// OnlyRow gives the value of a scalar subquery, from the list of its rows.
var OnlyRow = function.Def{
	Name: "onlyRow", Params: sqltype.TakesAny,
	Call: func(_ *function.Env, args []datum.Value) datum.Value {
		if args[0].Len() > 1 {
			panic(fault.New(fault.Semantic, "CardinalityViolation", "more than one row returned by a subquery used as an expression"))
		}
		return datum.Index(args[0], datum.Int(0))
	},
}

// Blank stands in a Violation's message for its arguments. No name can have it, since it is not UTF-8.
const Blank = "\xff"

// Violation makes a function that fails.
func Violation(code, message string) *function.Def {
	return &function.Def{
		Name: code, Params: sqltype.TakesAny, SeesNull: true, Volatile: true,
		Call: func(env *function.Env, args []datum.Value) datum.Value {
			panic(fault.New(fault.Constraint, code, "%s", strings.Replace(message, Blank, Describe(env, args), 1)))
		},
	}
}

// Describe writes the values of a key for an error's message.
func Describe(env *function.Env, values []datum.Value) string {
	parts := make([]string, len(values))
	for i, value := range values {
		out := datum.Buffer{Mem: env.Mem}
		sqltype.Write(&out, env, value)
		parts[i] = fmt.Sprintf("%.200s", out.Bytes())
	}
	return strings.Join(parts, ", ")
}
