package regex

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
)

// javaParser reads the syntax of java.util.regex.Pattern in Java 17. Groups capture only with Locate.
type javaParser struct {
	reader
	pattern *Pattern
	flags   javaFlags
	// lookarounds counts those that are open.
	lookarounds int
}

type javaFlags uint8

// The flags, in the order of javaFlagLetters.
const (
	caseInsensitive javaFlags = 1 << iota
	unixLines
	multiline
	dotAll
	unicodeCase
	comments
	unicodeClasses

	javaFlagLetters = "idmsuxU"
)

// quoted marks a character that was between \Q and \E, so that it equals none of the syntax's.
const quoted rune = 1 << 30

func (p *Pattern) parseJava() {
	parser := &javaParser{reader: reader{source: withQuotesMarked(p.source)}, pattern: p}
	p.root = parser.alternatives()
	if parser.accept(")") {
		panic(parser.invalid("this ) closes no group"))
	}
	if p.options&Locate != 0 {
		p.groups = len(p.names)
	}
}

func withQuotesMarked(source string) (marked []rune) {
	r := reader{source: []rune(source)}
	for r.at(0) != endOfPattern {
		switch {
		case r.accept(`\Q`):
			for r.at(0) != endOfPattern && !r.accept(`\E`) {
				marked = append(marked, r.take()|quoted)
			}
		case r.at(0) == '\\' && r.at(1) != endOfPattern:
			marked = append(marked, r.take(), r.take())
		default:
			marked = append(marked, r.take())
		}
	}
	return marked
}

func (p *javaParser) has(flag javaFlags) bool { return p.flags&flag != 0 }

// peek returns the next character, after any white space and comments that (?x) allows.
func (p *javaParser) peek() rune {
	for p.has(comments) {
		switch c := p.at(0); {
		case isJavaSpace(c):
			p.pos++
		case c == '#':
			for endsLine := p.lineTerminators(); p.at(0) != endOfPattern && !endsLine(p.at(0)); {
				p.pos++
			}
		default:
			return c
		}
	}
	return p.at(0)
}

func (p *javaParser) next() rune {
	p.peek()
	return p.take()
}

func (p *javaParser) acceptNext(c rune) bool {
	found := p.peek() == c
	if found {
		p.pos++
	}
	return found
}

func (p *javaParser) alternatives() *node {
	var branches []*node
	for more := true; more; more = p.acceptNext('|') {
		var items []*node
		for p.peek() != endOfPattern && p.peek() != '|' && p.peek() != ')' {
			if item := p.atom(); item != nil {
				items = append(items, p.quantified(item))
			}
		}
		branches = append(branches, sequence(items...))
	}
	return choice(branches...)
}

// atom returns nil for a group that only sets flags.
func (p *javaParser) atom() *node {
	switch start, c := p.pos, p.next(); c {
	case '(':
		return p.group()
	case '[':
		return p.bracket(p.class(), start)
	case '.':
		if p.has(dotAll) {
			return char(anyChar)
		}
		return char(not(p.lineTerminators()))
	case '^':
		return p.caret()
	case '$':
		return assertion(p.dollar(p.has(multiline)))
	case '\\':
		return p.escape()
	case '*', '+', '?', '{':
		panic(p.invalid("this quantifier has nothing to repeat"))
	default:
		return p.plain(c &^ quoted)
	}
}

func (p *javaParser) quantified(item *node) *node {
	least, most := 0, unbounded
	switch {
	case p.acceptNext('*'):
	case p.acceptNext('+'):
		least = 1
	case p.acceptNext('?'):
		most = 1
	case p.acceptNext('{'):
		least, most = p.bounds()
	default:
		return item
	}
	if isReluctant := p.acceptNext('?'); isReluctant || !p.acceptNext('+') {
		n := repeat(item, least, most)
		n.reluctant = isReluctant
		return n
	}
	if item.op != opChar {
		panic(p.needsBacktracking("possessive quantifiers on more than one character"))
	}
	// A possessive repeat stops only at its bound, or where it cannot go on.
	stuck := sequence(repeat(item, least, most), lookaround(item, forward, true))
	if most == unbounded {
		return stuck
	}
	return choice(repeat(item, most, most), stuck)
}

func (p *javaParser) bounds() (least, most int) {
	least, digits := p.number(10, math.MaxInt)
	most = least
	if p.acceptNext(',') {
		most = unbounded
		if isASCIIDigit(p.peek()) {
			most, _ = p.number(10, math.MaxInt)
		}
	}
	if digits == 0 || !p.acceptNext('}') {
		panic(p.invalid(`a repeat count is written {n}, {n,} or {n,m}, and a brace itself \{`))
	}
	if most != unbounded && most < least {
		panic(p.invalid("the repeat counts are out of order"))
	}
	return least, most
}

func (p *javaParser) group() *node {
	outer, captures, name := p.flags, false, ""
	p.peek()
	looks, negated, isLookaround := p.acceptLookaround()
	switch {
	case isLookaround:
		p.lookarounds++
	case p.accept("?>"):
		panic(p.needsBacktracking("atomic groups"))
	case p.accept("?<"):
		captures, name = true, p.groupName()
	case p.accept("?"):
		p.readFlags()
		if p.acceptNext(')') {
			return nil // the flags last until the group around them ends
		}
		if p.next() != ':' {
			panic(p.invalid("unknown flag or kind of group"))
		}
	default:
		captures = true
	}
	if captures {
		p.pattern.names = append(p.pattern.names, name)
		p.pattern.capturesInLookaround = p.pattern.capturesInLookaround || p.lookarounds > 0
	}
	number := len(p.pattern.names)
	p.enter()
	body := p.alternatives()
	p.leave()
	if !p.acceptNext(')') {
		panic(p.invalid("a group lacks its closing )"))
	}
	p.flags = outer
	if isLookaround {
		p.lookarounds--
		return lookaround(body, looks, negated)
	}
	if captures && p.pattern.options&Locate != 0 {
		return &node{op: opCapture, children: []*node{body}, number: number}
	}
	return body
}

func (p *javaParser) groupName() string {
	name, found := p.until(">")
	if !found || name == "" || !isASCIILetter(rune(name[0])) || strings.ContainsFunc(name, not(isASCIIAlnum)) {
		panic(p.invalid("a group's name is a letter and then letters or digits, between < and >"))
	}
	if slices.Contains(p.pattern.names, name) {
		panic(p.invalid("two groups have this name"))
	}
	return name
}

func (p *javaParser) readFlags() {
	for clears := false; ; p.pos++ {
		c := p.peek()
		at := strings.IndexRune(javaFlagLetters, c)
		switch {
		case c == '-' && !clears:
			clears = true
			continue
		case at < 0:
			return
		}
		flags := javaFlags(1 << at)
		if flags == unicodeClasses {
			flags |= unicodeCase
		}
		if clears {
			p.flags &^= flags
		} else {
			p.flags |= flags
		}
	}
}

// escape reads what follows a backslash outside a class.
func (p *javaParser) escape() *node {
	switch c := p.at(0); {
	case p.accept("A"), p.accept("G"):
		return textStart()
	case p.accept("z"):
		return assertion(atEnd)
	case p.accept("Z"):
		return assertion(p.dollar(false))
	case p.accept("X"), p.accept("b{g}"):
		panic(p.invalid("grapheme clusters are not supported"))
	case p.accept("b"), p.accept("B"):
		return assertion(p.wordBoundary(c == 'b'))
	case p.accept("R"):
		return p.lineBreak()
	case c == 'k', '1' <= c && c <= '9':
		p.pos++
		panic(p.needsBacktracking("backreferences"))
	}
	if set := p.classEscape(); set != nil {
		return char(set)
	}
	return p.plain(p.charEscape())
}

// lineBreak is \R. Java lets it match half of a CRLF, except under a quantifier.
func (p *javaParser) lineBreak() *node {
	crlf := func() *node { return sequence(char(exactly('\r')), char(exactly('\n'))) }
	single := char(oneOf(verticalSpaces))
	if strings.ContainsRune("*+?{", p.peek()) {
		single = sequence(lookaround(crlf(), forward, true), single)
	}
	return choice(crlf(), single)
}

// charEscape reads what follows a backslash, where that must stand for one character.
func (p *javaParser) charEscape() rune {
	c := p.take()
	if at := strings.IndexRune("tnrfae", c); at >= 0 {
		return rune("\t\n\r\f\a\x1b"[at])
	}
	switch {
	case c == endOfPattern:
		panic(p.invalid("a backslash has nothing to escape"))
	case c == '0':
		most := 3
		if p.at(0) > '3' {
			most = 2
		}
		return p.code(8, 1, most)
	case c == 'x' && p.accept("{"):
		code := p.code(16, 1, math.MaxInt)
		if !p.accept("}") {
			panic(p.invalid(`\x{ lacks its closing }`))
		}
		return code
	case c == 'x':
		return p.code(16, 2, 2)
	case c == 'u':
		return p.utf16Escape()
	case c == 'c' && p.at(0) != endOfPattern:
		return p.take()&^quoted ^ 64
	case c == 'N':
		panic(p.invalid("characters by their Unicode names are not supported"))
	case isASCIIAlnum(c):
		panic(p.invalid("unknown escape"))
	default:
		return c
	}
}

func (p *javaParser) code(base, least, most int) rune {
	value, digits := p.number(base, most)
	if digits < least || value > unicode.MaxRune {
		panic(p.invalid("this escape has too few digits, or names no character"))
	}
	return rune(value)
}

// utf16Escape joins the halves of a surrogate pair.
func (p *javaParser) utf16Escape() rune {
	first := p.code(16, 4, 4)
	if after := p.pos; utf16.IsSurrogate(first) && p.accept(`\u`) {
		if pair := utf16.DecodeRune(first, p.code(16, 4, 4)); pair != unicode.ReplacementChar {
			return pair
		}
		p.pos = after
	}
	return first
}
