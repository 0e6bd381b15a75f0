package expr

import (
	"math"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/kernel"
	"github.com/ebbgraph/ebb/executor/plan"
)

// Each kernel handles the commonest kinds in its own loop, since a call is dear
// in WebAssembly, and leaves every other case, and every error, to datum.

func bothAre(kind datum.Kind, a, b datum.Value) bool { return a.Kind() == kind && b.Kind() == kind }

func comparison(op plan.Op, rule datum.Comparison) binaryKernel {
	switch op {
	case plan.Equal, plan.NotEqual:
		return equality{rule: rule, wanted: op == plan.Equal}.compute
	default:
		return inequality{
			rule:     rule,
			orEqual:  op == plan.LessOrEqual || op == plan.GreaterOrEqual,
			mirrored: op == plan.Greater || op == plan.GreaterOrEqual,
		}.compute
	}
}

type equality struct {
	rule   datum.Comparison
	wanted bool
}

func (k equality) compute(out, left, right batch.Vector) {
	for i := range out {
		switch a, b := left[i], right[i]; {
		case bothAre(datum.KindInt, a, b), bothAre(datum.KindVertex, a, b):
			out[i] = datum.Bool((a == b) == k.wanted)
		case bothAre(datum.KindString, a, b):
			out[i] = datum.Bool((a.Str() == b.Str()) == k.wanted)
		default:
			out[i] = k.rule.Equal(a, b).Value()
			if !out[i].IsNull() {
				out[i] = datum.Bool(out[i].Bool() == k.wanted)
			}
		}
	}
}

type inequality struct {
	rule              datum.Comparison
	orEqual, mirrored bool
}

func (k inequality) compute(out, left, right batch.Vector) {
	if k.mirrored {
		left, right = right, left
	}
	for i := lessIntegers(k.orEqual, out, left, right); i < len(out); i++ {
		switch a, b := left[i], right[i]; {
		case bothAre(datum.KindInt, a, b):
			out[i] = datum.Bool(a.Int() < b.Int() || k.orEqual && a.Int() == b.Int())
		case bothAre(datum.KindFloat, a, b) && !math.IsNaN(b.Float()): // under either rule, NaN is less than no other number
			out[i] = datum.Bool(a.Float() < b.Float() || k.orEqual && a.Float() == b.Float())
		default:
			out[i] = k.rule.Less(a, b, k.orEqual).Value()
		}
	}
}

// lessIntegers returns how many rows it did before one that has no two integers.
func lessIntegers(orEqual bool, out, left, right batch.Vector) int {
	left, right = left[:len(out)], right[:len(out)]
	for i := range out {
		a, b := left[i], right[i]
		if !bothAre(datum.KindInt, a, b) {
			return i
		}
		if a.Int() == b.Int() {
			out[i] = datum.Bool(orEqual)
		} else {
			out[i] = datum.Bool(a.Int() < b.Int())
		}
	}
	return len(out)
}

type arithmetic struct {
	op      plan.Op
	scratch *batch.Scratch
	// checked is the expression's Func, or nil.
	checked func(a, b datum.Value) datum.Value
}

func (c Compiler) arithmetic(e *plan.Expr) arithmetic {
	k := arithmetic{op: e.Op, scratch: c.Scratch}
	if e.Func != nil {
		env, args := c.NewEnv(c.Scratch), make([]datum.Value, 2)
		k.checked = func(a, b datum.Value) datum.Value {
			args[0], args[1] = a, b
			return e.Func.Apply(env, args)
		}
	}
	return k
}

var generalArithmetic = [...]func(*ctx.Context, datum.Value, datum.Value) datum.Value{
	datum.Add, datum.Subtract, datum.Multiply, datum.Divide, datum.Modulo, datum.Power,
}

func (k arithmetic) compute(out, left, right batch.Vector) {
	left, right = left[:len(out)], right[:len(out)]
	for i := 0; i < len(out); i++ {
		i += computeIntegers(k.op, out[i:], left[i:], right[i:])
		if i < len(out) {
			i += computeFloats(k.op, k.checked != nil, out[i:], left[i:], right[i:])
		}
		if i < len(out) && k.checked != nil {
			out[i] = k.checked(left[i], right[i])
		} else if i < len(out) {
			out[i] = generalArithmetic[k.op-plan.Add](k.scratch.Context, left[i], right[i])
			if i+1 < len(out) {
				k.scratch.CheckSize(i)
			}
		}
	}
}

// computeIntegers returns how many rows it did before one that might overflow or fail.
func computeIntegers(op plan.Op, out, left, right batch.Vector) int {
	left, right = left[:len(out)], right[:len(out)]
	for i := range out {
		x, y := left[i].Int(), right[i].Int()
		switch {
		case !bothAre(datum.KindInt, left[i], right[i]):
			return i
		case op == plan.Add && (x+y < x) == (y < 0):
			x += y
		case op == plan.Subtract && (x-y > x) == (y < 0):
			x -= y
		case op == plan.Multiply && math.Abs(float64(x)*float64(y)) < 1<<62:
			x *= y
		case op == plan.Divide && y > 0 && x >= 0:
			x = int64(uint64(x) / uint64(y)) // signed division is a call
		case op == plan.Modulo && y > 0:
			x %= y
		default:
			return i
		}
		out[i] = datum.Int(x)
	}
	return len(out)
}

// computeFloats is computeIntegers for floats. With isChecked, it also stops at a result that may have left their range.
func computeFloats(op plan.Op, isChecked bool, out, left, right batch.Vector) int {
	left, right = left[:len(out)], right[:len(out)]
	for i := range out {
		x, y := left[i].Float(), right[i].Float()
		switch {
		case !bothAre(datum.KindFloat, left[i], right[i]):
			return i
		case op == plan.Add:
			x += y
		case op == plan.Subtract:
			x -= y
		case op == plan.Multiply:
			x *= y
		case op == plan.Divide:
			x /= y
		default:
			return i
		}
		if isChecked && (x == 0 || x-x != 0) { // x-x is NaN unless x is finite
			return i
		}
		out[i] = datum.Float(x)
	}
	return len(out)
}

// stringTest is STARTS WITH, ENDS WITH and CONTAINS.
type stringTest struct{ op plan.Op }

func (k stringTest) compute(out, left, right batch.Vector) {
	for i := range out {
		switch a, b := left[i], right[i]; {
		case !bothAre(datum.KindString, a, b):
			out[i] = datum.Null
		case k.op == plan.StartsWith:
			out[i] = datum.Bool(strings.HasPrefix(a.Str(), b.Str()))
		case k.op == plan.EndsWith:
			out[i] = datum.Bool(strings.HasSuffix(a.Str(), b.Str()))
		default:
			out[i] = datum.Bool(kernel.Contains(a.Str(), b.Str()))
		}
	}
}
