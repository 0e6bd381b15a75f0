package regex

import (
	"math"
	"strings"

	"github.com/ebbgraph/ebb/agtype/fault"
)

// reader is what the two parsers share.
type reader struct {
	source []rune
	pos    int
	depth  int
}

// endOfPattern is what a reader finds past the last character.
const endOfPattern rune = -1

func (r *reader) at(ahead int) rune {
	if r.pos+ahead >= len(r.source) {
		return endOfPattern
	}
	return r.source[r.pos+ahead]
}

func (r *reader) take() rune {
	c := r.at(0)
	r.pos = min(r.pos+1, len(r.source))
	return c
}

// sees reports whether some ASCII text comes next.
func (r *reader) sees(text string) bool {
	for i, c := range text {
		if r.at(i) != c {
			return false
		}
	}
	return true
}

func (r *reader) accept(text string) bool {
	if !r.sees(text) {
		return false
	}
	r.pos += len(text)
	return true
}

// until reads the text before an ending, and passes both.
func (r *reader) until(ending string) (text string, found bool) {
	for start := r.pos; r.pos < len(r.source); r.pos++ {
		if end := r.pos; r.accept(ending) {
			return string(r.source[start:end]), true
		}
	}
	return "", false
}

// number reads up to most digits, and says how many there were. A huge value stays at the most that a rune holds.
func (r *reader) number(base, most int) (value, digits int) {
	for ; digits < most && isHexDigit(r.at(0)); digits++ {
		digit := strings.IndexRune("0123456789abcdef", r.at(0)|0x20)
		if digit >= base {
			break
		}
		value = int(min(int64(value)*int64(base)+int64(digit), math.MaxInt32))
		r.pos++
	}
	return value, digits
}

// enter starts a group or a class, which may contain its like; leave ends it.
func (r *reader) enter() {
	r.depth++
	if r.depth > maxDepth {
		panic(tooLarge("a regular expression may nest at most %d levels deep", maxDepth))
	}
}

func (r *reader) leave() { r.depth-- }

// acceptLookaround reads what follows the parenthesis of one, which both dialects write alike.
func (r *reader) acceptLookaround() (looks direction, negated, found bool) {
	for i, opening := range [...]string{"?=", "?!", "?<=", "?<!"} {
		if r.accept(opening) {
			return direction(i / 2), i%2 == 1, true
		}
	}
	return forward, false, false
}

// bracket makes the node for a class that was written from a position to here.
func (r *reader) bracket(c class, start int) *node {
	n := char(c)
	n.chars.cost = r.pos - start
	return n
}

// invalid is the error for what has just been read.
func (r *reader) invalid(problem string) *fault.Error {
	const shown = 30
	var near strings.Builder
	for _, c := range r.source[max(0, r.pos-shown):r.pos] {
		near.WriteRune(c &^ quoted)
	}
	return fault.New(fault.Argument, "InvalidRegularExpression", "invalid regular expression: %s, at the end of `%s`", problem, near.String())
}

// needsBacktracking is the error for a feature, in the plural, that no automaton can match.
func (r *reader) needsBacktracking(features string) *fault.Error {
	return r.invalid(features + " are not supported, since matching takes linear time")
}
