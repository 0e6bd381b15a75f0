package algorithm

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
)

// option declares a key of a configuration.
type option struct {
	name string
	kind optionKind
	// byDefault is an int, a float64, a bool, a string or nil.
	byDefault any
	// A number lies from least to most. A most of zero is no bound.
	least, most float64
	// choices is the words that it may be, in any letter case. The first is its default.
	choices    string
	isRequired bool
}

type optionKind uint8

const (
	// anything is checked by whoever reads it.
	anything optionKind = iota
	integer
	number
	flag
	text
	choice
)

const unbounded = -math.MaxFloat64

func invalidOption(format string, args ...any) *fault.Error {
	return fault.New(fault.Argument, "InvalidOption", format, args...)
}

func wrongType(what, wanted string, value datum.Value) *fault.Error {
	return invalidOption("%s must be %s, not %s", what, wanted, value.Kind().WithArticle())
}

// mustBeFew bounds a list of names, each of which is sought among the others.
func mustBeFew(what string, count int) {
	const most = 1000
	if count > most {
		panic(fault.New(fault.Limit, "TooManyNames", "%s may have at most %d names", what, most))
	}
}

// options is a configuration that has been checked.
type options struct {
	declared []*option
	values   []datum.Value
	isGiven  []bool
}

// readOptions reads some maps as one. Keys may be in any letter case, and null is the same as nothing.
func readOptions(mem *ctx.Context, owner string, declared []*option, maps ...datum.Value) options {
	o := options{declared, make([]datum.Value, len(declared)), make([]bool, len(declared))}
	for _, given := range maps {
		for _, entry := range entriesOf("the configuration of "+owner, given) {
			at := o.position(entry.Key.Str())
			if at < 0 {
				panic(o.unknown(owner, entry.Key.Str()))
			}
			if !entry.Value.IsNull() {
				o.values[at], o.isGiven[at] = declared[at].check(mem, entry.Value), true
			}
		}
	}
	for at, option := range declared {
		switch {
		case o.isGiven[at]:
		case option.isRequired:
			panic(invalidOption("%s needs the option %s", owner, option.name))
		case option.kind == choice:
			o.values[at] = datum.String(mem, strings.Fields(option.choices)[0])
		default:
			o.values[at] = valueOf(mem, option.byDefault)
		}
	}
	return o
}

func (o *options) unknown(owner, key string) *fault.Error {
	var known []string
	for _, option := range o.declared {
		known = append(known, option.name)
	}
	return invalidOption("%s has no option %q; it has %s", owner, key, strings.Join(known, ", "))
}

func (o *option) check(mem *ctx.Context, value datum.Value) datum.Value {
	switch o.kind {
	case integer, number:
		return o.checkNumber(value)
	case flag:
		if value.Kind() != datum.KindBool {
			panic(wrongType(o.name, "a boolean", value))
		}
	case text:
		textOf(o.name, value)
	case choice:
		given, choices := textOf(o.name, value), strings.Fields(o.choices)
		for _, word := range choices {
			if strings.EqualFold(word, given) {
				return datum.String(mem, word)
			}
		}
		panic(invalidOption("%s must be one of %s, not %q", o.name, strings.Join(choices, ", "), given))
	case anything:
	}
	return value
}

func (o *option) checkNumber(value datum.Value) datum.Value {
	if !value.IsNumber() {
		panic(wrongType(o.name, "a number", value))
	}
	f := value.AsFloat()
	switch {
	case o.kind == integer && value.Kind() != datum.KindInt && (f != math.Floor(f) || !datum.FitsInt(f)):
		panic(invalidOption("%s must be an integer, not %v", o.name, f))
	case !(f >= o.least && f <= math.MaxFloat64) || o.most > 0 && f > o.most:
		bounds := "finite"
		if o.most > 0 {
			bounds = fmt.Sprintf("from %v to %v", o.least, o.most)
		} else if o.least != unbounded {
			bounds = fmt.Sprintf("at least %v", o.least)
		}
		panic(invalidOption("%s must be %s, not %v", o.name, bounds, f))
	case o.kind == number:
		return datum.Float(f)
	case value.Kind() == datum.KindInt:
		return value
	default: // JavaScript and some drivers have only floats
		return datum.Int(int64(f))
	}
}

func (o *options) position(name string) int {
	for at, option := range o.declared {
		if strings.EqualFold(option.name, name) {
			return at
		}
	}
	return -1
}

// value returns null for an option that the procedure does not have.
//
//go:noinline
func (o *options) value(name string) datum.Value {
	if at := o.position(name); at >= 0 {
		return o.values[at]
	}
	return datum.Null
}

//go:noinline
func (o *options) given(name string) bool {
	at := o.position(name)
	return at >= 0 && o.isGiven[at]
}

func (o *options) int(name string) int       { return int(o.value(name).Int()) }
func (o *options) float(name string) float64 { return o.value(name).Float() }
func (o *options) flag(name string) bool     { return o.value(name).IsTrue() }

// text returns a copy, which is empty if there is none.
//
//go:noinline
func (o *options) text(name string) string {
	if value := o.value(name); !value.IsNull() {
		return textOf(name, value)
	}
	return ""
}

// choice returns the position of the word that was chosen.
func (o *options) choice(name string) int {
	at := o.position(name)
	return slices.Index(strings.Fields(o.declared[at].choices), o.values[at].Str())
}

func (o *options) mustNotCombine(a, b string) {
	isOn := func(name string) bool {
		return o.given(name) && o.value(name) != datum.Bool(false) && o.value(name) != datum.Int(0)
	}
	if isOn(a) && isOn(b) {
		panic(invalidOption("the options %s and %s cannot be used together", a, b))
	}
}

// described is the configuration with its defaults, and with ids for its vertices.
func (o *options) described(mem *ctx.Context) (all fields) {
	for at, option := range o.declared {
		all = append(all, option.name, withIDs(mem, o.values[at]))
	}
	return all
}

func withIDs(mem *ctx.Context, value datum.Value) datum.Value {
	switch {
	case value.IsEntity():
		return datum.Int(value.ID())
	case !value.HoldsEntities():
		return value
	case value.Kind() != datum.KindList:
		return datum.Null
	}
	items := datum.NewItems(mem, value.Len())
	for i, item := range value.Items() {
		items[i] = withIDs(mem, item)
	}
	return datum.List(items)
}
