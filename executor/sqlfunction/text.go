package sqlfunction

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/kernel"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

func (t table) addTexts() {
	t.add("length char_length character_length", integer, cypher("size"), text)
	t.add("octet_length", integer, func(_ *function.Env, args []datum.Value) datum.Value { return datum.Int(int64(args[0].Len())) }, text)
	t.add("upper", text, upperCase, text)
	t.add("lower", text, lowerCase, text)
	t.add("reverse", text, cypher("reverse"), text)
	t.add("initcap", text, initcap, text)
	t.add("btrim", text, trimming(cypher("trim")), text, text).optional(1)
	t.add("ltrim", text, trimming(cypher("lTrim")), text, text).optional(1)
	t.add("rtrim", text, trimming(cypher("rTrim")), text, text).optional(1)
	t.add("substr substring", text, substring, text, bigint, bigint).optional(1)
	t.add("overlay", text, overlay, text, text, bigint, bigint).optional(1)
	t.add("left", text, left, text, bigint)
	t.add("right", text, right, text, bigint)
	t.add("strpos position", integer, position, text, text)
	t.add("starts_with", boolean, startsWith, text, text)
	t.add("replace", text, cypher("replace"), text, text, text)
	t.add("translate", text, translate, text, text, text)
	t.add("split_part", text, splitPart, text, text, bigint)
	t.add("repeat", text, repeat, text, bigint)
	t.add("lpad", text, padding(true), text, bigint, text).optional(1)
	t.add("rpad", text, padding(false), text, bigint, text).optional(1)
	t.add("ascii", integer, ascii, text)
	t.add("chr", text, character, bigint)
	t.add("concat", text, func(env *function.Env, args []datum.Value) datum.Value { return join(env, args, "") }, anything).seeingNull().variadic()
	t.add("concat_ws", text, concatWith, text, anything).seeingNull().variadic()
	t.add("format", text, format, text, anything).seeingNull().variadic()
	t.addPatterns()
}

func length(v datum.Value) int64 { return int64(kernel.Characters(v.Str())) }

// characters returns those from one position up to another, counted from 0.
func characters(v datum.Value, from, to int64) datum.Value {
	start := sqltype.Offset(v.Str(), from)
	return v.Substring(start, max(start, sqltype.Offset(v.Str(), to)))
}

// count reads an argument so that sums of such cannot overflow.
func count(v datum.Value) int64 { return min(max(v.Int(), -1<<40), 1<<40) }

func upperCase(env *function.Env, args []datum.Value) datum.Value {
	return function.ChangeEachCase(env, args[0], unicode.UpperCase)
}

func lowerCase(env *function.Env, args []datum.Value) datum.Value {
	return function.ChangeEachCase(env, args[0], unicode.LowerCase)
}

func initcap(env *function.Env, args []datum.Value) datum.Value {
	out, inWord := datum.Buffer{Mem: env.Mem}, false
	for _, r := range args[0].Str() {
		r = unicode.ToLower(r)
		if !inWord {
			r = unicode.ToUpper(r)
		}
		inWord = unicode.IsLetter(r) || unicode.IsDigit(r)
		out.AppendRune(r)
	}
	return out.Value()
}

// trimming trims only spaces by default, where Cypher trims any blank.
func trimming(f body) body {
	return func(env *function.Env, args []datum.Value) datum.Value {
		if len(args) == 1 {
			return f(env, pair(env, args[0], datum.String(env.Mem, " ")))
		}
		return f(env, args)
	}
}

func substring(_ *function.Env, args []datum.Value) datum.Value {
	from := count(args[1]) - 1
	if len(args) == 2 {
		return characters(args[0], from, int64(args[0].Len()))
	} else if args[2].Int() < 0 {
		panic(invalidArgument("negative substring length not allowed"))
	}
	return characters(args[0], from, from+count(args[2]))
}

func overlay(env *function.Env, args []datum.Value) datum.Value {
	from, replaced := count(args[2])-1, length(args[1])
	if from < 0 {
		panic(invalidArgument("negative substring length not allowed"))
	} else if len(args) > 3 {
		replaced = count(args[3])
	}
	return datum.Add(env.Mem, datum.Add(env.Mem, characters(args[0], 0, from), args[1]), characters(args[0], from+replaced, int64(args[0].Len())))
}

func left(_ *function.Env, args []datum.Value) datum.Value {
	n := count(args[1])
	if n < 0 {
		n += length(args[0])
	}
	return characters(args[0], 0, n)
}

func right(_ *function.Env, args []datum.Value) datum.Value {
	n, all := count(args[1]), length(args[0])
	if n < 0 {
		n += all
	}
	return characters(args[0], all-n, all)
}

func position(_ *function.Env, args []datum.Value) datum.Value {
	at := kernel.Index(args[0].Str(), args[1].Str())
	if at < 0 {
		return datum.Int(0)
	}
	return datum.Int(1 + length(args[0].Substring(0, at)))
}

func startsWith(_ *function.Env, args []datum.Value) datum.Value {
	return datum.Bool(strings.HasPrefix(args[0].Str(), args[1].Str()))
}

func translate(env *function.Env, args []datum.Value) datum.Value {
	out := datum.Buffer{Mem: env.Mem}
	for _, r := range args[0].Str() {
		env.Spend(1 + args[1].Len()>>6)
		if at := strings.IndexRune(args[1].Str(), r); at < 0 {
			out.AppendRune(r)
		} else {
			n := length(args[1].Substring(0, at))
			out.Append(characters(args[2], n, n+1).Str())
		}
	}
	return out.Value()
}

func splitPart(_ *function.Env, args []datum.Value) datum.Value {
	whole, separator, n, parts := args[0].Str(), args[1].Str(), count(args[2]), int64(1)
	if separator != "" {
		parts += int64(kernel.Count(whole, separator))
	}
	if n == 0 {
		panic(invalidArgument("field position must not be zero"))
	} else if n < 0 {
		n += parts + 1
	}
	if n < 1 || n > parts {
		return args[0].Substring(0, 0)
	} else if parts == 1 {
		return args[0]
	}
	start := 0
	for ; n > 1; n-- {
		start += kernel.Index(whole[start:], separator) + len(separator)
	}
	part, _, _ := strings.Cut(whole[start:], separator)
	return args[0].Substring(start, start+len(part))
}

var repeat = cypher("apoc.text.repeat")

func padding(before bool) body {
	return func(env *function.Env, args []datum.Value) datum.Value {
		fill, missing := datum.String(env.Mem, " "), count(args[1])-length(args[0])
		if len(args) > 2 {
			fill = args[2]
		}
		if missing <= 0 || fill.Len() == 0 {
			return characters(args[0], 0, args[1].Int())
		}
		fill = characters(repeat(env, pair(env, fill, datum.Int(missing/length(fill)+1))), 0, missing)
		if before {
			return datum.Add(env.Mem, fill, args[0])
		}
		return datum.Add(env.Mem, args[0], fill)
	}
}

func ascii(_ *function.Env, args []datum.Value) datum.Value {
	for _, r := range args[0].Str() {
		return datum.Int(int64(r))
	}
	return datum.Int(0)
}

func character(env *function.Env, args []datum.Value) datum.Value {
	if code := args[0].Int(); code <= 0 || code > unicode.MaxRune || !utf8.ValidRune(rune(code)) {
		panic(invalidArgument("requested character not valid for encoding: %d", code))
	}
	out := datum.Buffer{Mem: env.Mem}
	out.AppendRune(rune(args[0].Int()))
	return out.Value()
}

// join writes the values that are not null, with a separator between them.
func join(env *function.Env, values []datum.Value, separator string) datum.Value {
	out, before := datum.Buffer{Mem: env.Mem}, ""
	for _, v := range values {
		env.Spend(1)
		if !v.IsNull() {
			out.Append(before)
			sqltype.Write(&out, env, v)
			before = separator
		}
	}
	return out.Value()
}

func concatWith(env *function.Env, args []datum.Value) datum.Value {
	if args[0].IsNull() {
		return datum.Null
	}
	return join(env, args[1:], args[0].Str())
}

func format(env *function.Env, args []datum.Value) datum.Value {
	if args[0].IsNull() {
		return datum.Null
	}
	out := datum.Buffer{Mem: env.Mem}
	for rest, values := args[0].Str(), args[1:]; ; rest = rest[1:] {
		var plain string
		var more bool
		plain, rest, more = strings.Cut(rest, "%")
		out.Append(plain)
		switch {
		case !more:
			return out.Value()
		case strings.HasPrefix(rest, "%"):
			out.Append("%")
		case rest == "" || strings.IndexByte("sIL", rest[0]) < 0:
			panic(fault.New(fault.Syntax, "UnsupportedFeature", "specifiers of format() other than %%s, %%I, %%L and %%%% are not supported"))
		case len(values) == 0:
			panic(invalidArgument("too few arguments for format()"))
		case rest[0] == 'I':
			out.Append(quoteName(env, values).Str())
			values = values[1:]
		case rest[0] == 'L':
			out.Append(quoteLiteral(env, values).Str())
			values = values[1:]
		default:
			out.Append(join(env, values[:1], "").Str())
			values = values[1:]
		}
	}
}
