package sqltype

import (
	"strings"
	"unicode/utf8"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/function"
)

// A char(n) is kept without its padding, which counts for nothing in a comparison or as a text.

// Padding returns the function that puts the padding back on values of type t, or nil if they have none.
func Padding(t Type) *function.Def {
	if t.PaddedTo() == 0 {
		return nil
	}
	return new(keyFunction("padded", func(env *function.Env, v datum.Value) datum.Value { return pad(env, v, t) }))
}

func pad(env *function.Env, v datum.Value, t Type) datum.Value {
	if v.Kind() == datum.KindList {
		return MapItems(env, v, func(env *function.Env, item datum.Value) datum.Value { return pad(env, item, t) })
	}
	spaces := max(0, int(t.PaddedTo())-utf8.RuneCountInString(v.Str()))
	padded, bytes := datum.NewBytes(env.Mem, datum.KindString, v.Len()+spaces)
	for i := copy(bytes, v.Str()); i < len(bytes); i++ {
		bytes[i] = ' '
	}
	env.Spend(len(bytes) >> 6)
	return padded
}

// PaddedChar is the type of a char(n) where it has met a value of another length, as in coalesce(c, 'none').
// No one length says how to pad those, so they carry their padding, and lose it to be compared or cast.
var PaddedChar = Type{Kind: Char, Scale: 1}

// Unpadding is the function that takes it off.
var Unpadding = keyFunction("unpadded", func(_ *function.Env, v datum.Value) datum.Value {
	return v.Substring(0, len(strings.TrimRight(v.Str(), " ")))
})
