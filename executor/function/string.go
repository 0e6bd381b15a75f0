package function

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/kernel"
)

var takesStringAndLength = []Param{{Name: "text", Type: datum.TypeString}, {Name: "length", Type: datum.TypeInt}}

var stringFunctions = []Def{
	{
		Name: "toUpper", Aliases: []string{"upper"}, Params: takesString, Returns: datum.TypeString,
		Help: "A string in upper case, by Unicode's full rules, so that 'ß' gives 'SS'.",
		Call: func(env *Env, args []datum.Value) datum.Value { return changeCase(env, args[0], unicode.UpperCase) },
	},
	{
		Name: "toLower", Aliases: []string{"lower"}, Params: takesString, Returns: datum.TypeString,
		Help: "A string in lower case, by Unicode's full rules, so that a 'Σ' that ends a word gives 'ς'.",
		Call: func(env *Env, args []datum.Value) datum.Value { return changeCase(env, args[0], unicode.LowerCase) },
	},
	{
		Name: "normalize", Params: takesNormalForm, Returns: datum.TypeString, Call: normalize,
		Help: "A string in one of Unicode's normal forms: NFC, which is the default, NFD, NFKC or NFKD. The form needs no quotes.",
	},
	{
		Name: "isNormalized", Returns: datum.TypeBool, Call: isNormalized,
		Params: []Param{{Name: "value", Type: datum.TypeAny}, {Name: "form", Type: datum.TypeString, Optional: true}},
		Help:   "Whether a string is in a normal form, and null for any other value. It is also written `value IS [NOT] [form] NORMALIZED`.",
	},
	{
		Name: "trim", Aliases: []string{"btrim"}, Params: takesTrimmed, Returns: datum.TypeString, Call: trim,
		Help: "A string without the white space, or any of the characters given, at either end.",
	},
	{
		Name: "lTrim", Params: takesTrimmed, Returns: datum.TypeString,
		Help: "As trim, but only at the start.",
		Call: func(env *Env, args []datum.Value) datum.Value { return trimStart(env, args[0], args[1:]) },
	},
	{
		Name: "rTrim", Params: takesTrimmed, Returns: datum.TypeString,
		Help: "As trim, but only at the end.",
		Call: func(env *Env, args []datum.Value) datum.Value { return trimEnd(env, args[0], args[1:]) },
	},
	{
		Name: "char_length", Aliases: []string{"character_length"}, Params: takesString, Returns: datum.TypeInt, Call: size,
		Help: "The number of characters in a string.",
	},
	{
		Name: "left", Params: takesStringAndLength, Returns: datum.TypeString, Call: left,
		Help: "The first characters of a string.",
	},
	{
		Name: "right", Params: takesStringAndLength, Returns: datum.TypeString, Call: right,
		Help: "The last characters of a string.",
	},
	{
		Name: "substring", Returns: datum.TypeString, Call: substring,
		Params: []Param{
			{Name: "text", Type: datum.TypeString},
			{Name: "start", Type: datum.TypeInt},
			{Name: "length", Type: datum.TypeInt, Optional: true},
		},
		Help: "The characters from start, counted from 0: as many as length, or all the rest.",
	},
	{
		Name: "replace", Returns: datum.TypeString, Call: replace,
		Params: []Param{
			{Name: "text", Type: datum.TypeString},
			{Name: "search", Type: datum.TypeString},
			{Name: "replacement", Type: datum.TypeString},
		},
		Help: "A string with each occurrence of search replaced. An empty search changes nothing.",
	},
	{
		Name: "split", Returns: datum.TypeList, Call: split,
		Params: []Param{{Name: "text", Type: datum.TypeString}, {Name: "delimiter", Type: datum.TypeString | datum.TypeList}},
		Help:   "The parts of a string between its delimiters, of which there may be a list. An empty string gives its characters.",
	},
}

func left(env *Env, args []datum.Value) datum.Value {
	return args[0].Substring(0, skipCharacters(env, args[0].Str(), 0, notNegative("left", "length", args[1])))
}

func right(env *Env, args []datum.Value) datum.Value {
	text := args[0].Str()
	from := len(text)
	for n := notNegative("right", "length", args[1]); n > 0 && from > 0; {
		from--
		if utf8.RuneStart(text[from]) {
			n--
		}
	}
	env.spendBytes(len(text) - from)
	return args[0].Substring(from, len(text))
}

func substring(env *Env, args []datum.Value) datum.Value {
	text := args[0].Str()
	from, to := skipCharacters(env, text, 0, notNegative("substring", "start", args[1])), len(text)
	if len(args) > 2 {
		to = skipCharacters(env, text, from, notNegative("substring", "length", args[2]))
	}
	return args[0].Substring(from, to)
}

// skipCharacters returns the offset n characters after from, or that of the text's end.
func skipCharacters(env *Env, text string, from int, n int64) int {
	at := from
	for ; at < len(text); at++ {
		if utf8.RuneStart(text[at]) {
			if n == 0 {
				break
			}
			n--
		}
	}
	env.spendBytes(at - from)
	return at
}

func notNegative(function, param string, arg datum.Value) int64 {
	if arg.Int() < 0 {
		panic(outOfRange("%s(): %s must not be negative, but is %d", function, param, arg.Int()))
	}
	return arg.Int()
}

func reverseString(env *Env, text string) datum.Value {
	reversed, bytes := datum.NewBytes(env.Mem, datum.KindString, len(text))
	end := len(text)
	for at := end - 1; at >= 0; at-- {
		if utf8.RuneStart(text[at]) {
			copy(bytes[len(text)-end:], text[at:end])
			end = at
		}
		env.paceByte(at)
	}
	return reversed
}

func replace(env *Env, args []datum.Value) datum.Value {
	text, search, replacement := args[0].Str(), args[1].Str(), args[2].Str()
	if search == "" {
		return args[0]
	}
	env.spendBytes(len(text))
	found := kernel.Count(text, search)
	if found == 0 {
		return args[0]
	}
	replaced, bytes := datum.NewBytes(env.Mem, datum.KindString, len(text)+found*(len(replacement)-len(search)))
	env.spendBytes(len(bytes))
	for i := range found {
		env.paceItem(i)
		at := kernel.Index(text, search)
		copy(bytes, text[:at])
		bytes = bytes[at+copy(bytes[at:], replacement):]
		text = text[at+len(search):]
	}
	copy(bytes, text)
	return replaced
}

func split(env *Env, args []datum.Value) datum.Value {
	if args[1].Kind() == datum.KindList {
		return splitAtAny(env, args[0], args[1].Items())
	}
	text, delimiter := args[0].Str(), args[1].Str()
	env.spendBytes(len(text))
	// Count finds the empty string before each character, and at the end.
	parts := kernel.Count(text, delimiter) + 1
	if delimiter == "" {
		parts -= 2
	}
	items, from := datum.NewItems(env.Mem, parts), 0
	for i := range items {
		env.paceItem(i)
		var length int
		switch rest := text[from:]; {
		case i == parts-1:
			length = len(rest)
		case delimiter == "":
			_, length = utf8.DecodeRuneInString(rest)
		default:
			length = kernel.Index(rest, delimiter)
		}
		items[i] = args[0].Substring(from, from+length)
		from += length + len(delimiter)
	}
	return datum.List(items)
}

// splitAtAny cuts at the first delimiter that fits at each place. Empty ones fit nowhere.
func splitAtAny(env *Env, text datum.Value, delimiters []datum.Value) datum.Value {
	for _, delimiter := range delimiters {
		if delimiter.IsNull() {
			return datum.Null
		}
		if delimiter.Kind() != datum.KindString {
			panic(wrongKind("split", "each delimiter", datum.TypeString, delimiter))
		}
	}
	var parts datum.ListBuilder
	from := 0
	for at := 0; at < text.Len(); at = max(at+1, from) {
		env.Spend(1 + len(delimiters)/8)
		for _, delimiter := range delimiters {
			if delimiter.Len() > 0 && strings.HasPrefix(text.Str()[at:], delimiter.Str()) {
				parts.Append(env.Mem, text.Substring(from, at))
				from = at + delimiter.Len()
				break
			}
		}
	}
	parts.Append(env.Mem, text.Substring(from, text.Len()))
	return parts.List(env.Mem)
}
