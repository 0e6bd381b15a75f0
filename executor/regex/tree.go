package regex

import "unicode/utf8"

// node is a part of a pattern, in no dialect.
type node struct {
	op       op
	children []*node

	chars    charSet   // of a char
	text     string    // of a char that takes just one character
	holds    condition // of an assertion
	isStart  bool      // of an assertion that holds only at the start
	min, max int       // of a repeat
	// reluctant is set for one of Java's repeats that prefers fewer turns.
	reluctant bool
	// number is that of a capture, or a lookaround's place in Pattern.lookarounds.
	number int

	// A lookaround looks in a direction, with a program that runs the other way.
	looks   direction
	negated bool
	program *program

	traits traits
	// cuts has, for each program, where the code of each child or copy begins, and then where
	// the last one ends. A node that is written out several times keeps those of one copy.
	cuts [2][]int32
}

type op uint8

const (
	opChar op = iota
	opAssert
	opLookaround
	opSequence
	opChoice
	opRepeat
	opCapture
)

// unbounded is the max of a repeat that has none.
const unbounded = -1

type direction uint8

const (
	forward direction = iota
	backward
)

// condition is a test of a position in a text.
type condition func(text string, at int) bool

func char(c class) *node { return &node{op: opChar, chars: newCharSet(c)} }

func assertion(holds condition) *node { return &node{op: opAssert, holds: holds} }

func textStart() *node {
	return &node{op: opAssert, holds: func(_ string, at int) bool { return at == 0 }, isStart: true}
}

// plain makes the node for a character as it was written, whose class may also have its other cases.
func plain(c rune, matching class, anyCase bool) *node {
	n := char(matching)
	if !anyCase || c < utf8.RuneSelf && !isASCIILetter(c) {
		n.text = string(c)
	}
	return n
}

func sequence(items ...*node) *node { return &node{op: opSequence, children: items} }

func choice(branches ...*node) *node {
	if len(branches) == 1 {
		return branches[0]
	}
	return &node{op: opChoice, children: branches}
}

func repeat(item *node, least, most int) *node {
	return &node{op: opRepeat, children: []*node{item}, min: least, max: most}
}

func lookaround(body *node, looks direction, negated bool) *node {
	return &node{op: opLookaround, children: []*node{body}, looks: looks, negated: negated}
}

func atEnd(text string, at int) bool { return at == len(text) }

func atLineStart(text string, at int) bool { return at == 0 || text[at-1] == '\n' }

func atLineEnd(text string, at int) bool { return at == len(text) || text[at] == '\n' }
