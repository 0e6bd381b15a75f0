package sqlfunction

import (
	"math"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

// FrameOffset makes the function that checks and returns the offset of a window frame's "starting" or "ending" bound.
func FrameOffset(which string, isRange bool) *function.Def {
	return &function.Def{Name: "offset", Params: sqltype.TakesAny, SeesNull: true, Call: func(env *function.Env, args []datum.Value) datum.Value {
		offset, zero := args[0], datum.Int(0)
		if offset.Kind() == datum.KindDuration {
			zero = datum.Subtract(env.Mem, offset, offset)
		}
		switch isNaN := offset.Kind() == datum.KindFloat && math.IsNaN(offset.Float()); {
		case offset.IsNull():
			panic(invalidArgument("frame %s offset must not be null", which))
		case !isNaN && sqltype.OrderByLength(offset, zero) >= 0:
			return offset
		case isRange:
			panic(invalidArgument("invalid preceding or following size in window function"))
		default:
			panic(invalidArgument("frame %s offset must not be negative", which))
		}
	}}
}

// RangeLimit is a number moved by an offset, upwards if its third argument is true. Unlike + and -, it cannot overflow.
var RangeLimit = function.Def{Name: "limit", Params: sqltype.TakesAny, Call: func(env *function.Env, args []datum.Value) datum.Value {
	key, offset, sign := args[0], args[1], int64(-1)
	if args[2].Bool() {
		sign = 1
	}
	beyond := datum.Float(math.Inf(int(sign)))
	switch {
	case key.Kind() == datum.KindInt && offset.Kind() == datum.KindInt:
		limit := key.Int() + sign*offset.Int()
		if limit != key.Int() && limit > key.Int() != (sign > 0) {
			return beyond
		}
		return datum.Int(limit)
	case key.Kind() == datum.KindFloat && offset.Kind() == datum.KindFloat:
		limit := key.Float() + float64(sign)*offset.Float()
		if math.IsNaN(limit) && !math.IsNaN(key.Float()) { // infinity, less infinity
			return beyond
		}
		return datum.Float(limit)
	case sign > 0:
		return datum.Add(env.Mem, key, offset)
	default:
		return datum.Subtract(env.Mem, key, offset)
	}
}}
