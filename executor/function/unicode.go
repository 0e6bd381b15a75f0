package function

import (
	"slices"
	"unicode"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/kernel"
	"github.com/ebbgraph/ebb/executor/unitext"
)

var takesNormalForm = []Param{{Name: "text", Type: datum.TypeString}, {Name: "form", Type: datum.TypeString, Optional: true}}

func normalize(env *Env, args []datum.Value) datum.Value {
	name := textOr(args, 1, "NFC")
	form := slices.Index(unitext.FormNames, name)
	if form < 0 {
		panic(invalidArgument("normalize(): form must be NFC, NFD, NFKC or NFKD, not %.40q", name))
	}
	return unitext.Normalize(env.Mem, args[0], unitext.Form(form), env.Spend)
}

// isNormalized takes any value, since IS NORMALIZED is null for all but a string.
func isNormalized(env *Env, args []datum.Value) datum.Value {
	if args[0].Kind() != datum.KindString {
		return datum.Null
	}
	return datum.Bool(normalize(env, args).Str() == args[0].Str())
}

func changeCase(env *Env, text datum.Value, to int) datum.Value {
	if changed, isASCII := changeASCIICase(env, text, to); isASCII {
		return changed
	}
	out := datum.Buffer{Mem: env.Mem}
	unitext.AppendCase(&out, text.Str(), to, env.Spend)
	return out.Value()
}

// ChangeEachCase is SQL's upper or lower. As in PostgreSQL, one character always gives one.
func ChangeEachCase(env *Env, text datum.Value, to int) datum.Value {
	if changed, isASCII := changeASCIICase(env, text, to); isASCII {
		return changed
	}
	out := datum.Buffer{Mem: env.Mem}
	for _, r := range text.Str() {
		out.AppendRune(unicode.To(to, r))
		env.Spend(1)
	}
	return out.Value()
}

func changeASCIICase(env *Env, text datum.Value, to int) (changed datum.Value, isASCII bool) {
	firstLetter := byte('a')
	if to == unicode.LowerCase {
		firstLetter = 'A'
	}
	changed, bytes := datum.NewBytes(env.Mem, datum.KindString, text.Len())
	for rest := text.Str(); rest != ""; {
		part := rest[:min(len(rest), stride*bytesPerUnit)]
		if !kernel.SwapCase(bytes, part, firstLetter) {
			return datum.Null, false
		}
		bytes, rest = bytes[len(part):], rest[len(part):]
		env.spendBytes(len(part))
	}
	return changed, true
}
