package sqlfunction

import (
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/regex"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

func (t table) addRegularExpressions() {
	t.add("~", boolean, matching(0, true), text, text)
	t.add("~*", boolean, matching(regex.IgnoreCase, true), text, text)
	t.add("!~", boolean, matching(0, false), text, text)
	t.add("!~*", boolean, matching(regex.IgnoreCase, false), text, text)
	t.add("regexp_like", boolean, matching(0, true), text, text, text).optional(1)
	t.add("regexp_count", integer, regexpCount, text, text, integer, text).optional(2)
	t.add("regexp_instr", integer, regexpInstr, text, text, integer, integer, integer, text, integer).optional(5)
	t.add("regexp_substr", text, regexpSubstr, text, text, integer, integer, text, integer).optional(4)
	t.add("regexp_replace", text, regexpReplace, text, text, text, text)
	t.add("regexp_replace", text, regexpReplace, text, text, text, integer, integer, text).optional(3)
	t.add("regexp_match", textArray, regexpMatch, text, text, text).optional(1)
	t.add("regexp_split_to_array", textArray, regexpSplit("regexp_split_to_array"), text, text, text).optional(1)
	t.add("regexp_matches", textArray, regexpMatches, text, text, text).givingSet("regexp_matches").optional(1)
	t.add("regexp_split_to_table", text, regexpSplit("regexp_split_to_table"), text, text, text).givingSet("regexp_split_to_table").optional(1)
	t.add("substring", text, substringMatching, text, text)
	t.add("substring", text, substringSimilar, text, text, text)
	t.add("similar_to_escape", text, similarToEscape, text, text).optional(1)
}

// flagsAt reads an optional argument of flags.
func flagsAt(args []datum.Value, position int) (options regex.Options, global bool) {
	if position >= len(args) {
		return 0, false
	}
	for _, letter := range args[position].Str() {
		changed, known := options.WithFlag(letter)
		if !known && letter != 'g' {
			panic(invalidArgument(`invalid regular expression option: "%c"`, letter))
		}
		options, global = changed, global || letter == 'g'
	}
	return options, global
}

// localFlagsAt is flagsAt for a function that has no use for g.
func localFlagsAt(name string, args []datum.Value, position int) regex.Options {
	options, global := flagsAt(args, position)
	if global {
		panic(invalidArgument(`%s() does not support the "global" option`, name))
	}
	return options
}

// countAt reads an optional integer argument, which defaults to the least that it may be.
func countAt(name string, args []datum.Value, position int, least int64) int64 {
	if position >= len(args) {
		return least
	}
	if args[position].Int() < least {
		panic(invalidCount(name, args[position].Int()))
	}
	return args[position].Int()
}

func invalidCount(name string, value int64) error {
	return invalidArgument(`invalid value for parameter "%s": %d`, name, value)
}

func matching(given regex.Options, wanted bool) body {
	return func(env *function.Env, args []datum.Value) datum.Value {
		pattern := env.Pattern(args[1].Str(), regex.Postgres|given|localFlagsAt("regexp_like", args, 2))
		mark := env.Mem.Mark()
		found := env.Matcher(pattern, args[0].Str()).MatchesPart()
		env.Mem.Rewind(mark)
		return datum.Bool(found == wanted)
	}
}

// search finds the matches of a call's second argument in its first.
type search struct {
	matcher *regex.Matcher
	text    datum.Value
	// groups has the whole match and then each group's part, as of the last divide.
	groups []regex.Span
}

func newSearch(env *function.Env, subject, source datum.Value, options regex.Options) search {
	pattern := env.Pattern(source.Str(), regex.Postgres|regex.Locate|options)
	return search{env.Matcher(pattern, subject.Str()), subject, ctx.Make[regex.Span](env.Mem, 1+pattern.Groups())}
}

// from yields the matches from a character on, which is counted from 1.
func (s search) from(start int64) iter.Seq[regex.Span] {
	return func(yield func(regex.Span) bool) {
		subject := s.text.Str()
		at := sqltype.Offset(subject, start-1)
		if at == len(subject) && start-1 > length(s.text) {
			return
		}
		for {
			match, found := s.matcher.Find(at)
			if !found || !yield(match) {
				return
			}
			at = match.End
			if match.Start == match.End {
				at++ // no match begins within a character
			}
		}
	}
}

// nth returns a group's part of a match, which is counted from 1. The group 0 is all of it.
func (s search) nth(start, n, group int64) (part regex.Span, found bool) {
	for match := range s.from(start) {
		n--
		if n > 0 {
			continue
		}
		if group == 0 {
			return match, true
		}
		if parts := s.captures(match); group <= int64(len(parts)) {
			return parts[group-1], parts[group-1].Start >= 0
		}
		break
	}
	return part, false
}

// captures returns the groups' parts of a match or, if the pattern has none, the match.
func (s search) captures(match regex.Span) []regex.Span {
	s.matcher.Divide(match, s.groups)
	return s.groups[min(1, len(s.groups)-1):]
}

func (s search) textOf(part regex.Span) datum.Value {
	if part.Start < 0 {
		return datum.Null
	}
	return s.text.Substring(part.Start, part.End)
}

func (s search) arrayOf(env *function.Env, match regex.Span) datum.Value {
	parts := s.captures(match)
	items := datum.NewItems(env.Mem, len(parts))
	for i, part := range parts {
		items[i] = s.textOf(part)
	}
	return datum.List(items)
}

func regexpCount(env *function.Env, args []datum.Value) datum.Value {
	start, count := countAt("start", args, 2, 1), int64(0)
	for range newSearch(env, args[0], args[1], localFlagsAt("regexp_count", args, 3)).from(start) {
		count++
	}
	return datum.Int(count)
}

func regexpInstr(env *function.Env, args []datum.Value) datum.Value {
	start, n, wantsEnd, group := countAt("start", args, 2, 1), countAt("n", args, 3, 1), countAt("endoption", args, 4, 0), countAt("subexpr", args, 6, 0)
	if wantsEnd > 1 {
		panic(invalidCount("endoption", wantsEnd))
	}
	part, found := newSearch(env, args[0], args[1], localFlagsAt("regexp_instr", args, 5)).nth(start, n, group)
	switch {
	case !found:
		return datum.Int(0)
	case wantsEnd == 1:
		return datum.Int(1 + length(args[0].Substring(0, part.End)))
	default:
		return datum.Int(1 + length(args[0].Substring(0, part.Start)))
	}
}

func regexpSubstr(env *function.Env, args []datum.Value) datum.Value {
	start, n, group := countAt("start", args, 2, 1), countAt("n", args, 3, 1), countAt("subexpr", args, 5, 0)
	s := newSearch(env, args[0], args[1], localFlagsAt("regexp_substr", args, 4))
	part, found := s.nth(start, n, group)
	if !found {
		return datum.Null
	}
	return s.textOf(part)
}

func substringMatching(env *function.Env, args []datum.Value) datum.Value {
	return firstCapture(env, args[0], args[1])
}

func substringSimilar(env *function.Env, args []datum.Value) datum.Value {
	return firstCapture(env, args[0], similarToEscape(env, args[1:]))
}

func firstCapture(env *function.Env, subject, source datum.Value) datum.Value {
	s := newSearch(env, subject, source, 0)
	part, found := s.nth(1, 1, 1)
	if !found {
		return datum.Null
	}
	return s.textOf(part)
}

func regexpMatch(env *function.Env, args []datum.Value) datum.Value {
	s := newSearch(env, args[0], args[1], localFlagsAt("regexp_match", args, 2))
	match, found := s.nth(1, 1, 0)
	if !found {
		return datum.Null
	}
	return s.arrayOf(env, match)
}

func regexpMatches(env *function.Env, args []datum.Value) datum.Value {
	options, global := flagsAt(args, 2)
	s := newSearch(env, args[0], args[1], options)
	var rows datum.ListBuilder
	for match := range s.from(1) {
		rows.Append(env.Mem, s.arrayOf(env, match))
		if !global {
			break
		}
	}
	return rows.List(env.Mem)
}

// regexpSplit ignores an empty match at either end of the text, or right after another match.
func regexpSplit(name string) body {
	return func(env *function.Env, args []datum.Value) datum.Value {
		var fields datum.ListBuilder
		done := 0
		for match := range newSearch(env, args[0], args[1], localFlagsAt(name, args, 2)).from(1) {
			if match.Start < args[0].Len() && match.End > done {
				fields.Append(env.Mem, args[0].Substring(done, match.Start))
				done = match.End
			}
		}
		fields.Append(env.Mem, args[0].Substring(done, args[0].Len()))
		return fields.List(env.Mem)
	}
}

// regexpReplace takes flags as its fourth argument, or else a start, a number of a match (0 for all) and flags.
func regexpReplace(env *function.Env, args []datum.Value) datum.Value {
	start, flagsPosition := int64(1), 3
	if len(args) > 3 && args[3].Kind() == datum.KindInt {
		start, flagsPosition = countAt("start", args, 3, 1), 5
	}
	wanted := countAt("n", args, 4, 0)
	options, global := flagsAt(args, flagsPosition)
	if len(args) <= 4 && !global {
		wanted = 1
	}
	s, out := newSearch(env, args[0], args[1], options), datum.Buffer{Mem: env.Mem}
	subject, done, seen := args[0].Str(), 0, int64(0)
	for match := range s.from(start) {
		seen++
		if seen < wanted {
			continue
		}
		before := out.Len()
		out.Append(subject[done:match.Start])
		s.writeReplacement(&out, args[2].Str(), match)
		done = match.End
		env.Spend(1 + (out.Len()-before+args[2].Len())/64)
		if seen == wanted {
			break
		}
	}
	out.Append(subject[done:])
	return out.Value()
}

// writeReplacement expands \1 to \9, \& and \\. Any other backslash stays.
func (s search) writeReplacement(out *datum.Buffer, replacement string, match regex.Span) {
	isDivided := false
	for {
		at := strings.IndexByte(replacement, '\\')
		if at < 0 || at == len(replacement)-1 {
			out.Append(replacement)
			return
		}
		out.Append(replacement[:at])
		c, size := utf8.DecodeRuneInString(replacement[at+1:])
		switch group := int(c - '0'); {
		case c == '\\':
			out.Append(`\`)
		case c == '&':
			out.Append(s.textOf(match).Str())
		case group < 1 || group > 9:
			out.Append(replacement[at : at+1+size])
		case group < len(s.groups):
			if !isDivided {
				s.matcher.Divide(match, s.groups)
				isDivided = true
			}
			if part := s.textOf(s.groups[group]); !part.IsNull() {
				out.Append(part.Str())
			}
		}
		replacement = replacement[at+1+size:]
	}
}
