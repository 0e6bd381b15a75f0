package function

import (
	"math/rand/v2"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/kernel"
)

var (
	takesTwoStrings = []Param{{Name: "first", Type: datum.TypeString}, {Name: "second", Type: datum.TypeString}}
	takesPadding    = []Param{{Name: "text", Type: datum.TypeString}, {Name: "length", Type: datum.TypeInt}, {Name: "padding", Type: datum.TypeString, Optional: true}}
)

var apocTextFunctions = []Def{
	{
		Name: "apoc.text.join", Returns: datum.TypeString, Call: joinTexts,
		Params: []Param{{Name: "texts", Type: datum.TypeList}, {Name: "delimiter", Type: datum.TypeString}},
		Help:   "Strings joined by a delimiter. A null among them is written as 'null'.",
	},
	{
		Name: "apoc.text.split", Returns: datum.TypeList, Call: splitAtPattern,
		Params: []Param{{Name: "text", Type: datum.TypeString}, {Name: "regex", Type: datum.TypeString}, {Name: "limit", Type: datum.TypeInt, Optional: true}},
		Help:   "The parts of a string between the matches of a [pattern](patterns.md#cypher). A positive limit is the most parts. With 0, the default, empty ones at the end are dropped.",
	},
	{
		Name: "apoc.text.replace", Aliases: []string{"apoc.text.regreplace"}, Returns: datum.TypeString, Call: replaceMatches,
		Params: []Param{{Name: "text", Type: datum.TypeString}, {Name: "regex", Type: datum.TypeString}, {Name: "replacement", Type: datum.TypeString}},
		Help:   "A string with each match of a pattern replaced. In the replacement, `$1` or `${name}` is a group, and a backslash makes the next character plain.",
	},
	{
		Name: "apoc.text.regexGroups", Returns: datum.TypeList, SeesNull: true, Call: matchedGroups,
		Params: []Param{{Name: "text", Type: datum.TypeString}, {Name: "regex", Type: datum.TypeString}},
		Help:   "For each match of a pattern, a list of the match and its groups. Null gives none.",
	},
	{
		Name: "apoc.text.indexOf", Returns: datum.TypeInt, SeesNull: true, Call: indexInText,
		Params: []Param{
			{Name: "text", Type: datum.TypeString}, {Name: "lookup", Type: datum.TypeString},
			{Name: "from", Type: datum.TypeInt, Optional: true}, {Name: "to", Type: datum.TypeInt, Optional: true},
		},
		Help: "Where one string first comes in another, between two positions, or -1. A null lookup gives -1.",
	},
	{
		Name: "apoc.text.format", Returns: datum.TypeString, SeesNull: true, Call: formatText,
		Params: []Param{{Name: "format", Type: datum.TypeString}, {Name: "values", Type: datum.TypeList}},
		Help:   "Values written as Java's String.format would, with `%s`, `%d`, `%f`, `%x`, `%b`, `%n` and `%%`, a width, a precision, and the flags `-`, `0`, `+` and `,`.",
	},
	{
		Name: "apoc.text.lpad", Params: takesPadding, Returns: datum.TypeString,
		Help: "A string brought up to a length by spaces before it, or by the padding's first character.",
		Call: func(env *Env, args []datum.Value) datum.Value { return datum.Add(env.Mem, padding(env, args), args[0]) },
	},
	{
		Name: "apoc.text.rpad", Params: takesPadding, Returns: datum.TypeString,
		Help: "As lpad, but after it.",
		Call: func(env *Env, args []datum.Value) datum.Value { return datum.Add(env.Mem, args[0], padding(env, args)) },
	},
	{
		Name: "apoc.text.repeat", Params: []Param{{Name: "text", Type: datum.TypeString}, {Name: "count", Type: datum.TypeInt}}, Returns: datum.TypeString,
		Help: "A string, some number of times.",
		Call: func(env *Env, args []datum.Value) datum.Value { return repeated(env, args[0].Str(), args[1].Int()) },
	},
	{
		Name: "apoc.text.capitalize", Params: takesString, Returns: datum.TypeString,
		Help: "A string with its first character in upper case.",
		Call: func(env *Env, args []datum.Value) datum.Value { return withInitial(env, args[0], unicode.UpperCase) },
	},
	{
		Name: "apoc.text.decapitalize", Params: takesString, Returns: datum.TypeString,
		Help: "A string with its first character in lower case.",
		Call: func(env *Env, args []datum.Value) datum.Value { return withInitial(env, args[0], unicode.LowerCase) },
	},
	{
		Name: "apoc.text.capitalizeAll", Params: takesString, Returns: datum.TypeString,
		Help: "A string, trimmed, with each word capitalized.",
		Call: func(env *Env, args []datum.Value) datum.Value { return withInitials(env, args[0], unicode.TitleCase) },
	},
	{
		Name: "apoc.text.decapitalizeAll", Params: takesString, Returns: datum.TypeString,
		Help: "A string, trimmed, with each word decapitalized.",
		Call: func(env *Env, args []datum.Value) datum.Value { return withInitials(env, args[0], unicode.LowerCase) },
	},
	{
		Name: "apoc.text.camelCase", Params: takesString, Returns: datum.TypeString,
		Help: "The words of a string, as in 'fooBar'.",
		Call: func(env *Env, args []datum.Value) datum.Value {
			return withInitial(env, upperCamelCase(env, args), unicode.LowerCase)
		},
	},
	{
		Name: "apoc.text.upperCamelCase", Params: takesString, Returns: datum.TypeString, Call: upperCamelCase,
		Help: "The words of a string, as in 'FooBar'.",
	},
	{
		Name: "apoc.text.snakeCase", Params: takesString, Returns: datum.TypeString, Call: snakeCase,
		Help: "The words of a string, as in 'foo-bar', with APOC's hyphen.",
	},
	{
		Name: "apoc.text.toUpperCase", Params: takesString, Returns: datum.TypeString, Call: constantCase,
		Help: "The words of a string, as in 'FOO_BAR'.",
	},
	{
		Name: "apoc.text.slug", Returns: datum.TypeString, Call: slug,
		Params: []Param{{Name: "text", Type: datum.TypeString}, {Name: "delimiter", Type: datum.TypeString, Optional: true}},
		Help:   "A string, trimmed, with a hyphen or the delimiter for each run of characters that are not letters, digits or underscores.",
	},
	{
		Name: "apoc.text.clean", Params: takesString, Returns: datum.TypeString, Call: cleanText,
		Help: "The letters and digits of a string, in lower case and without accents. German's umlauts and ß are spelt out.",
	},
	{
		Name: "apoc.text.compareCleaned", Params: takesTwoStrings, Returns: datum.TypeBool, SeesNull: true,
		Help: "Whether clean gives the same for two strings. Null gives false.",
		Call: func(env *Env, args []datum.Value) datum.Value {
			return datum.Bool(!eitherIsNull(args) && cleanText(env, args).Str() == cleanText(env, args[1:]).Str())
		},
	},
	{
		Name: "apoc.text.levenshteinDistance", Aliases: []string{"apoc.text.distance"}, Params: takesTwoStrings, Returns: datum.TypeInt, Call: editDistance,
		Help: "The fewest characters to insert, delete or replace, to turn one string into another.",
	},
	{
		Name: "apoc.text.levenshteinSimilarity", Params: takesTwoStrings, Returns: datum.TypeFloat, Call: editSimilarity,
		Help: "One less that distance's share of the longer string.",
	},
	{
		Name: "apoc.text.fuzzyMatch", Params: takesTwoStrings, Returns: datum.TypeBool,
		Help: "Whether that distance is at most 2, or 1 if the first string has under five characters, or 0 if under three.",
		Call: func(env *Env, args []datum.Value) datum.Value {
			return datum.Bool(editDistance(env, args).Int() <= min((size(env, args).Int()-1)/2, 2))
		},
	},
	{
		Name: "apoc.text.urlencode", Params: takesString, Returns: datum.TypeString, Call: urlEncode,
		Help: "A string as a web form sends it.",
	},
	{
		Name: "apoc.text.urldecode", Params: takesString, Returns: datum.TypeString, Call: urlDecode,
		Help: "The reverse of urlencode.",
	},
	{
		Name: "apoc.text.base64Encode", Params: takesString, Returns: datum.TypeString, Call: base64Encode,
		Help: "The UTF-8 of a string, in Base64.",
	},
	{
		Name: "apoc.text.base64Decode", Params: takesString, Returns: datum.TypeString, Call: base64Decode,
		Help: "The reverse of base64Encode.",
	},
	{
		Name: "apoc.text.random", Returns: datum.TypeString, Volatile: true, Call: randomText,
		Params: []Param{{Name: "length", Type: datum.TypeInt}, {Name: "valid", Type: datum.TypeString, Optional: true}},
		Help:   "A random string of the valid characters, where 'A-Z', 'a-z' and '0-9' are ranges, and the default is all three. It is not for secrets.",
	},
}

func joinTexts(env *Env, args []datum.Value) datum.Value {
	out := datum.Buffer{Mem: env.Mem}
	for i, item := range env.items(args[0]) {
		if i > 0 {
			out.Append(args[1].Str())
		}
		if item.IsNull() {
			out.Append("null")
		} else {
			out.Append(fieldOf("apoc.text.join", "each item", datum.TypeString, item).Str())
		}
	}
	env.spendBytes(out.Len())
	return out.Value()
}

func indexInText(env *Env, args []datum.Value) datum.Value {
	if args[0].IsNull() {
		return datum.Null
	}
	text, from, to := args[0].Str(), max(intOr(args, 2, 0), 0), intOr(args, 3, -1)
	if args[1].IsNull() || to != -1 && to <= from {
		return datum.Int(-1)
	}
	if to != -1 {
		text = text[:skipCharacters(env, text, 0, to)]
	}
	start := skipCharacters(env, text, 0, from)
	env.spendBytes(len(text))
	at := strings.Index(text[start:], args[1].Str())
	if at < 0 {
		return datum.Int(-1)
	}
	return datum.Int(int64(kernel.Characters(text[:start+at])))
}

func repeated(env *Env, text string, count int64) datum.Value {
	all, bytes := datum.NewBytes(env.Mem, datum.KindString, len(text)*int(min(max(count, 0), datum.MaxSize+1)))
	for done := copy(bytes, text); done < len(bytes); done *= 2 {
		copy(bytes[done:], bytes[:done])
	}
	env.spendBytes(len(bytes))
	return all
}

func padding(env *Env, args []datum.Value) datum.Value {
	filler := textOr(args, 2, " ")
	if filler == "" {
		panic(invalidArgument("the padding must not be empty"))
	}
	return repeated(env, filler[:skipCharacters(env, filler, 0, 1)], max(args[1].Int(), 0)-size(env, args).Int())
}

func characters(env *Env, text string) []rune {
	all := ctx.Make[rune](env.Mem, kernel.Characters(text)+1)[:0]
	for _, r := range text {
		all = append(all, r)
	}
	env.spendBytes(8 * len(text))
	return all
}

// editDistance keeps one row of the table of distances between prefixes.
func editDistance(env *Env, args []datum.Value) datum.Value {
	first, second := characters(env, args[0].Str()), characters(env, args[1].Str())
	row := ctx.Make[int32](env.Mem, len(second)+1)
	for j := range row {
		row[j] = int32(j)
	}
	for i, a := range first {
		diagonal := row[0]
		row[0] = int32(i + 1)
		for j, b := range second {
			if a != b {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
		env.Spend(1 + len(second)/16)
	}
	return datum.Int(int64(row[len(second)]))
}

func editSimilarity(env *Env, args []datum.Value) datum.Value {
	longer := max(size(env, args).Int(), size(env, args[1:]).Int(), 1)
	return datum.Float(float64(longer-editDistance(env, args).Int()) / float64(longer))
}

func randomText(env *Env, args []datum.Value) datum.Value {
	valid := datum.Buffer{Mem: env.Mem}
	for rest := textOr(args, 1, "A-Za-z0-9"); rest != ""; {
		r, size := utf8.DecodeRuneInString(rest)
		last := r
		if start := rest[:min(len(rest), 3)]; start == "A-Z" || start == "a-z" || start == "0-9" {
			last, size = rune(start[2]), 3
		}
		for ; r <= last; r++ {
			valid.AppendRune(r)
		}
		rest = rest[size:]
	}
	choices, out := characters(env, valid.Value().Str()), datum.Buffer{Mem: env.Mem}
	if len(choices) == 0 {
		panic(invalidArgument("apoc.text.random(): there must be some valid characters"))
	}
	for i := range int(notNegative("apoc.text.random", "length", args[0])) {
		env.paceItem(i)
		out.AppendRune(choices[rand.IntN(len(choices))])
	}
	return out.Value()
}
