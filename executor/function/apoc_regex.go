package function

import (
	"strings"
	"unicode/utf8"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/regex"
)

// matchList steps through the matches of a pattern, as Java's Matcher.find does.
type matchList struct {
	regex.Span
	text    datum.Value
	pattern *regex.Pattern
	matcher *regex.Matcher
	groups  []regex.Span
	from    int
}

// findMatches takes a text and a pattern.
func findMatches(env *Env, args []datum.Value) matchList {
	pattern := env.Pattern(args[1].Str(), regex.Locate)
	return matchList{text: args[0], pattern: pattern, matcher: env.Matcher(pattern, args[0].Str()), groups: ctx.Make[regex.Span](env.Mem, 1+pattern.Groups())}
}

func (l *matchList) next() (found bool) {
	l.Span, found = l.matcher.Find(l.from)
	l.from = l.End
	if found && l.Start == l.End {
		_, size := utf8.DecodeRuneInString(l.text.Str()[l.End:])
		l.from += max(size, 1)
	}
	return found
}

// group is null if it took no part in the match.
func (l *matchList) group(number int) datum.Value {
	span := l.Span
	if number > 0 {
		l.matcher.Divide(l.Span, l.groups)
		span = l.groups[number]
	}
	if span.Start < 0 {
		return datum.Null
	}
	return l.text.Substring(span.Start, span.End)
}

func matchedGroups(env *Env, args []datum.Value) datum.Value {
	var all datum.ListBuilder
	if eitherIsNull(args) {
		return all.List(env.Mem)
	}
	found := findMatches(env, args)
	for found.next() {
		groups := datum.NewItems(env.Mem, len(found.groups))
		for i := range groups {
			groups[i] = found.group(i)
			env.Spend(1 + len(groups)/16)
		}
		all.Append(env.Mem, datum.List(groups))
	}
	return all.List(env.Mem)
}

func splitAtPattern(env *Env, args []datum.Value) datum.Value {
	var parts datum.ListBuilder
	found, limit, from := findMatches(env, args), intOr(args, 2, 0), 0
	for int64(parts.Len()+1) != limit && found.next() {
		if found.End > 0 { // an empty match at the start makes no empty part
			parts.Append(env.Mem, args[0].Substring(from, found.Start))
			from = found.End
		}
	}
	parts.Append(env.Mem, args[0].Substring(from, args[0].Len()))
	items := parts.List(env.Mem).Items()
	for limit == 0 && from > 0 && len(items) > 0 && items[len(items)-1].Len() == 0 {
		items = items[:len(items)-1]
	}
	return datum.List(items)
}

func replaceMatches(env *Env, args []datum.Value) datum.Value {
	out, found, from := datum.Buffer{Mem: env.Mem}, findMatches(env, args), 0
	for found.next() {
		out.Append(args[0].Str()[from:found.Start])
		found.appendReplacement(&out, args[2].Str())
		env.Spend(1 + args[2].Len()/8)
		from = found.End
	}
	out.Append(args[0].Str()[from:])
	return out.Value()
}

func (l *matchList) appendReplacement(out *datum.Buffer, rest string) {
	for at := strings.IndexAny(rest, `$\`); at >= 0; at = strings.IndexAny(rest, `$\`) {
		out.Append(rest[:at])
		if rest[at] == '\\' && at+1 < len(rest) {
			out.Append(rest[at+1 : at+2])
			rest = rest[at+2:]
			continue
		}
		number, length := l.groupAt(rest[at+1:])
		if number < 0 {
			panic(invalidArgument(`apoc.text.replace(): %.20q in the replacement names no group; write \$ for a dollar and \\ for a backslash`, rest[at:]))
		}
		if group := l.group(number); !group.IsNull() {
			out.Append(group.Str())
		}
		rest = rest[at+1+length:]
	}
	out.Append(rest)
}

// groupAt reads {name}, or as many digits as still number a group. It gives -1 for neither.
func (l *matchList) groupAt(text string) (number, length int) {
	if inner, isNamed := strings.CutPrefix(text, "{"); isNamed {
		if name, _, isClosed := strings.Cut(inner, "}"); isClosed {
			return l.pattern.GroupNamed(name), len(name) + len("{}")
		}
	}
	for length < len(text) && isDigit(rune(text[length])) && 10*number+int(text[length]-'0') < len(l.groups) {
		number, length = 10*number+int(text[length]-'0'), length+1
	}
	if length == 0 {
		return -1, 0
	}
	return number, length
}
