package sqltype

import (
	"math"
	"strconv"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/agtype/temporal"
	"github.com/ebbgraph/ebb/executor/function"
)

// TakesAny is the parameters of a function whose arguments the binder has checked.
var TakesAny = []function.Param{{Name: "value", Type: datum.TypeAny}}

// Cast returns the function that turns values of one type into another's.
func Cast(from, to Type, how Coercion) *function.Def {
	c := Conversion{from, to, how}
	return &function.Def{
		Name: "::" + to.String(), Params: TakesAny, Returns: to.Kind.Values(),
		Call: func(env *function.Env, args []datum.Value) datum.Value { return c.Apply(env, args[0]) },
	}
}

// AnyNumber readies a parameter to be compared with a number. Any number will do as it is.
var AnyNumber = function.Def{
	Name: "::number", Params: TakesAny, Returns: datum.TypeNumber,
	Call: func(env *function.Env, args []datum.Value) datum.Value {
		if args[0].IsNumber() {
			return args[0]
		}
		return Conversion{To: Numeric.Type()}.Apply(env, args[0])
	},
}

// Conversion is a cast. It goes by the kind of each value, since a parameter or an agtype may be of any.
type Conversion struct {
	From, To Type
	How      Coercion
}

// Apply converts a value that is not null.
func (c Conversion) Apply(env *function.Env, v datum.Value) datum.Value {
	switch to := c.To.Kind; {
	case c.From.Kind == JSONB:
		return c.fromJSON(env, v)
	case to == JSONB && v.Kind() == datum.KindString && (c.From.Kind == Unknown || c.From.Kind.IsText()):
		return parseJSON(env, v.Str())
	case to == JSONB:
		return ToJSON(env, v, c.From)
	case to.IsText():
		return c.fitLength(c.text(env, v))
	case c.To.IsArray():
		return c.array(env, v)
	case to == Agtype:
		if c.From.Kind.IsText() && c.How == Explicit {
			return datum.ParseText(env.Mem, v.Str())
		}
		return v
	case v.Kind() == datum.KindString:
		return c.parse(env, v.Str())
	case to.IsNumber() && v.IsNumber():
		return c.number(env, v)
	case to == Boolean && v.Kind() == datum.KindInt && c.How == Explicit:
		return datum.Bool(v.Int() != 0)
	case to.IsInteger() && v.Kind() == datum.KindBool && c.How == Explicit:
		if v.Bool() {
			return datum.Int(1)
		}
		return datum.Int(0)
	case v.IsTemporal() && (to.IsMoment() && v.Moment().Kind.HasDate() || to == Time && v.Moment().Kind.HasTime()):
		m := v.Moment()
		if to != TimestampTZ { // a parameter with a zone gives the day and the time that it shows there
			m.Zone = temporal.Zone{}
		}
		return c.moment(env, MomentAs(m, to))
	case to.Values().Has(v.Kind()):
		return v
	}
	panic(c.cannot(v))
}

func (c Conversion) cannot(v datum.Value) *fault.Error {
	return fault.New(fault.Type, "CannotCoerce", "cannot cast agtype %s to type %s", v.Kind(), c.To.Unsized())
}

func (c Conversion) text(env *function.Env, v datum.Value) datum.Value {
	if v.Kind() == datum.KindString {
		return v
	}
	out := datum.Buffer{Mem: env.Mem}
	switch {
	case c.From == Agtype.Type() || v.Kind() == datum.KindBool:
		out.WriteText(v, env.Graph, env.Mem)
	case c.From.PaddedTo() > 0:
		Write(&out, env, pad(env, v, c.From))
	case c.From.Items == JSONB:
		Write(&out, env, Conversion{c.From, Text.Type().ArrayType(), Explicit}.array(env, v))
	default:
		Write(&out, env, v)
	}
	return out.Value()
}

// fitLength refuses a text that is too long, unless all that it loses is spaces or the cast was asked for.
func (c Conversion) fitLength(v datum.Value) datum.Value {
	text := v.Str()
	if size := int(c.To.Size); size > 0 && len(text) > size {
		end := Offset(text, int64(size))
		if c.How != Explicit && strings.Trim(text[end:], " ") != "" {
			panic(fault.New(fault.Argument, "StringDataRightTruncation", "value too long for type %s", c.To))
		}
		text = text[:end]
	}
	if c.To.Kind == Char { // see Padding
		text = strings.TrimRight(text, " ")
	}
	return v.Substring(0, len(text))
}

// Offset returns how many bytes the first count characters of a text take.
func Offset(text string, count int64) int {
	for offset := range text {
		if count <= 0 {
			return offset
		}
		count--
	}
	return len(text)
}

func (c Conversion) number(env *function.Env, v datum.Value) datum.Value {
	switch to := c.To.Kind; to {
	case Numeric:
		return c.scaled(env, datum.ToNumeric(env.Mem, v))
	case Real, Double:
		f := v.AsFloat()
		if to == Real { // as the fewest digits that tell it from other reals, which is how it prints
			var room [32]byte
			f, _ = strconv.ParseFloat(string(strconv.AppendFloat(room[:0], float64(float32(f)), 'e', -1, 32)), 64)
		}
		if math.IsInf(f, 0) && (v.Kind() == datum.KindNumeric && !strings.HasSuffix(v.Str(), "Infinity") || !math.IsInf(v.AsFloat(), 0)) {
			panic(OutOfRange("value out of range: overflow"))
		}
		if f == 0 && v.AsFloat() != 0 {
			panic(OutOfRange("value out of range: underflow"))
		}
		return datum.Float(f)
	}
	whole := v
	if v.Kind() == datum.KindNumeric {
		whole = datum.NumericToInt(datum.NumericRound(env.Mem, v, 0))
	} else if v.Kind() == datum.KindFloat && datum.FitsInt(v.Float()) {
		whole = datum.Int(int64(math.RoundToEven(v.Float())))
	}
	if whole.Kind() != datum.KindInt || !c.To.fits(whole.Int()) {
		panic(OutOfRange("%s out of range", c.To))
	}
	if c.How == Implicit && !datum.Same(whole, v) { // a parameter, which must not be rounded unasked
		panic(c.invalidText(c.text(env, v).Str()))
	}
	return whole
}

func (t Type) fits(i int64) bool {
	if t == ObjectID {
		return i == int64(uint32(i))
	}
	k := t.Kind
	return k == Bigint || k == Integer && i == int64(int32(i)) || i == int64(int16(i))
}

func (c Conversion) scaled(env *function.Env, v datum.Value) datum.Value {
	if c.To.Size == 0 || v.Str() == "NaN" {
		return v
	}
	v = datum.NumericRound(env.Mem, v, int(c.To.Scale))
	whole, fraction, _ := strings.Cut(strings.TrimLeft(v.Str(), "-0"), ".")
	magnitude, most := len(whole), int(c.To.Size-c.To.Scale)
	if whole == "" {
		magnitude = len(strings.TrimLeft(fraction, "0")) - len(fraction)
	}
	if whole == "Infinity" || magnitude > most && datum.NumericSign(v) != 0 {
		panic(OutOfRange("numeric field overflow: a field with precision %d, scale %d must round to an absolute value less than 10^%d", c.To.Size, c.To.Scale, most))
	}
	return v
}

// moment rounds the seconds, if the type says to how many places.
func (c Conversion) moment(env *function.Env, m temporal.Moment) datum.Value {
	if c.To.Size > 0 {
		unit := int64(math.Pow10(9 - int(c.To.Scale)))
		m = m.Plus(temporal.NewDuration(0, 0, 0, (m.Clock+unit/2)/unit*unit-m.Clock))
	}
	return datum.Moment(env.Mem, m)
}

func (c Conversion) array(env *function.Env, v datum.Value) datum.Value {
	each := Conversion{c.From.ItemType(), c.To.ItemType(), c.How}
	if c.From.Kind == Unknown { // the items of a parameter are read as parameters are
		each.From = c.From
	}
	if v.Kind() == datum.KindString {
		v, c.From, each.From = parseArray(env, v, c.To.HasDimensions()), Unknown.Type(), Unknown.Type()
	} else if v.Kind() != datum.KindList {
		panic(c.cannot(v))
	}
	items := datum.NewItems(env.Mem, v.Len())
	for i, item := range v.All() {
		switch {
		case item.IsNull():
			items[i] = item
		case item.Kind() == datum.KindList && c.From.Items != JSONB && c.To.Items != JSONB:
			items[i] = c.array(env, item)
		default:
			items[i] = each.Apply(env, item)
		}
	}
	env.Spend(len(items))
	return datum.List(items)
}

// OutOfRange is the error for a number that its type cannot hold.
func OutOfRange(format string, args ...any) *fault.Error {
	return fault.New(fault.Arithmetic, "NumericValueOutOfRange", format, args...)
}
