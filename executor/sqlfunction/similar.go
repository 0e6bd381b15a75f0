package sqlfunction

import (
	"strings"
	"unicode/utf8"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/function"
)

// similarToEscape writes a pattern of SIMILAR TO as a regular expression for the whole text.
// Two escaped double quotes mark what substring returns, and the part before them matches as little as it can.
func similarToEscape(env *function.Env, args []datum.Value) datum.Value {
	escape, pattern, out := escapeAt(args, 1), args[0].Str(), datum.Buffer{Mem: env.Mem}
	separators := [...]string{"){1,1}?(", "){1,1}(?:"}
	var brackets bracketDepth
	isEscaped, quotes := false, 0
	out.Append("^(?:")
	for at, c := range pattern {
		_, size := utf8.DecodeRuneInString(pattern[at:])
		written, wasEscaped := pattern[at:at+size], isEscaped
		isEscaped = !wasEscaped && c == escape
		switch {
		case isEscaped:
			continue
		case wasEscaped && c == '"' && brackets.depth == 0:
			if quotes == len(separators) {
				panic(invalidArgument("SQL regular expression may not contain more than two escape-double-quote separators"))
			}
			written = separators[quotes]
			quotes++
		case wasEscaped:
			out.Append(`\`)
			brackets.pass('\\')
		case c == '\\', brackets.depth == 0 && strings.ContainsRune(".^$", c):
			out.Append(`\`)
			brackets.pass(c)
		case brackets.depth > 0, c == '[':
			brackets.pass(c)
		case c == '%':
			written = ".*"
		case c == '_':
			written = "."
		case c == '(':
			written = "(?:"
		}
		out.Append(written)
	}
	out.Append(")$")
	env.Spend(len(pattern) / 64)
	return out.Value()
}

// bracketDepth follows a bracket expression, in which a first ] is a member and [:alpha:] nests.
type bracketDepth struct {
	depth int
	// seen counts its characters, apart from a ^ that negates it.
	seen    int
	negated bool
}

func (b *bracketDepth) pass(c rune) {
	switch {
	case b.depth == 0 && c == '[':
		*b = bracketDepth{depth: 1}
		return
	case b.depth == 0:
	case c == '^' && b.seen == 0 && !b.negated:
		b.negated = true
		return
	case c == '[':
		b.depth++
	case c == ']' && b.seen > 0:
		b.depth--
	}
	b.seen++
}
