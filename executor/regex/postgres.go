package regex

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ebbgraph/ebb/agtype/fault"
)

// postgresParser reads PostgreSQL's advanced regular expressions. Its errors begin as PostgreSQL's do.
type postgresParser struct {
	reader
	options Options
	groups  int
	// inLookaround is set where parentheses capture nothing.
	inLookaround bool
}

const (
	unbalanced    = "parentheses () not balanced"
	badQuantifier = "quantifier operand invalid"
	badCount      = "invalid repetition count(s)"
	badEscape     = `invalid escape \ sequence`
)

// WithFlag applies one of PostgreSQL's letters for an option, and reports whether it is one.
func (o Options) WithFlag(letter rune) (changed Options, known bool) {
	const newline = newlineStops | newlineAnchors
	switch letter {
	case 'c':
		return o &^ IgnoreCase, true
	case 'i':
		return o | IgnoreCase, true
	case 'm', 'n':
		return o | newline, true
	case 'p':
		return o&^newline | newlineStops, true
	case 'w':
		return o&^newline | newlineAnchors, true
	case 's':
		return o &^ newline, true
	case 'q':
		return o | literal, true
	case 't':
		return o &^ expanded, true
	case 'x':
		return o | expanded, true
	case 'b', 'e':
		panic(fault.New(fault.Argument, "InvalidRegularExpression", "the option %c, for POSIX's older syntax of regular expressions, is not supported", letter))
	default:
		return o, false
	}
}

func parsePostgres(source string, options Options) (root *node, groups int) {
	p := &postgresParser{reader: reader{source: []rune(source)}, options: options}
	if !p.has(literal) {
		p.prefixes()
	} else if p.has(expanded | newlineStops | newlineAnchors) {
		panic(p.invalid("invalid argument to regex function"))
	}
	if p.has(literal) {
		root = sequence()
		for _, c := range p.source[p.pos:] {
			root.children = append(root.children, p.plain(c))
		}
		return root, 0
	}
	root = p.alternatives()
	if p.accept(")") {
		panic(p.invalid(unbalanced))
	}
	return root, p.groups
}

func (p *postgresParser) has(options Options) bool { return p.options&options != 0 }

// prefixes reads a director and embedded options, which only the start may have.
func (p *postgresParser) prefixes() {
	if p.accept("***=") {
		p.options |= literal
		return
	}
	p.accept("***:")
	if !unicode.IsLetter(p.at(2)) || !p.accept("(?") {
		return
	}
	for !p.accept(")") {
		options, known := p.options.WithFlag(p.take())
		if !known {
			panic(p.invalid("invalid embedded option"))
		}
		p.options = options
	}
}

// peek returns the next character, after any comments and, in the expanded syntax, white space.
func (p *postgresParser) peek() rune {
	for {
		switch {
		case p.accept("(?#"):
			p.until(")")
		case !p.skipSpace():
			return p.at(0)
		}
	}
}

func (p *postgresParser) skipSpace() (skipped bool) {
	start := p.pos
	for p.has(expanded) && (isPostgresSpace(p.at(0)) || p.at(0) == '#') {
		if p.take() == '#' {
			p.until("\n")
		}
	}
	return p.pos > start
}

func (p *postgresParser) alternatives() *node {
	branches, all := []*node{p.branch()}, longer
	for p.accept("|") {
		branches = append(branches, p.branch())
	}
	n := choice(branches...)
	if len(branches) > 1 {
		for _, branch := range branches {
			all |= (all | branch.traits).inherited()
		}
		n.traits = all
	}
	return n
}

// branch groups the items as PostgreSQL does, since that decides what each capture gets: a run
// of items with no capture and no clash of preferences takes its share of the text as one.
func (p *postgresParser) branch() *node {
	whole, run := sequence(), sequence()
	add := func(to, item *node) {
		to.children, to.traits = append(to.children, item), to.traits.followedBy(item.traits)
	}
	for p.peek() != endOfPattern && p.peek() != '|' && p.peek() != ')' {
		item := p.item()
		if (run.traits | item.traits).inherited() == 0 {
			add(run, item)
			continue
		}
		if run.children != nil {
			add(whole, run)
		}
		add(whole, item)
		run = sequence()
	}
	if whole.children == nil {
		return run
	}
	if run.children != nil {
		add(whole, run)
	}
	return whole
}

func (p *postgresParser) item() *node {
	if constraint := p.constraint(); constraint != nil {
		return constraint // which takes no quantifier
	}
	atom := p.atom()
	least, most, prefers, found := p.quantifier()
	if !found {
		return atom
	}
	n := repeat(atom, least, most)
	switch {
	case most == 0:
		return sequence()
	case least == 1 && most == 1:
		n = sequence(atom)
	case least > 0 && atom.traits&capturing != 0:
		// Only the last turn captures, so it is split from those before it.
		earlier := repeat(atom, least-1, max(most-1, unbounded))
		earlier.traits = prefers.followedBy(atom.traits) & preference
		n = sequence(earlier, atom)
	}
	n.traits = prefers.followedBy(atom.traits)
	return n
}

func (p *postgresParser) quantifier() (least, most int, prefers traits, found bool) {
	p.peek()
	most, prefers = unbounded, longer
	switch {
	case p.accept("*"):
	case p.accept("+"):
		least = 1
	case p.accept("?"):
		most = 1
	case p.acceptBound():
		least, most, prefers = p.bounds()
	default:
		return 0, 0, 0, false
	}
	if p.accept("?") && prefers != 0 {
		prefers = shorter
	}
	return least, most, prefers, true
}

// acceptBound reads a brace if a digit follows. Any other is an ordinary character.
func (p *postgresParser) acceptBound() bool {
	start := p.pos
	if p.accept("{") {
		p.skipSpace()
		if isASCIIDigit(p.at(0)) {
			return true
		}
	}
	p.pos = start
	return false
}

// bounds gives {n} no preference of its own.
func (p *postgresParser) bounds() (least, most int, prefers traits) {
	const mostRepeats = 255
	count := func() int {
		n, digits := p.number(10, math.MaxInt)
		p.skipSpace()
		if digits == 0 {
			return unbounded
		}
		return n
	}
	least = count()
	most = least
	if p.accept(",") {
		p.skipSpace()
		most, prefers = count(), longer
	}
	if p.at(0) == endOfPattern {
		panic(p.invalid("braces {} not balanced"))
	}
	if p.take() != '}' || max(least, most) > mostRepeats || most != unbounded && most < least {
		panic(p.invalid(badCount))
	}
	return least, most, prefers
}

// constraint reads what matches no character, or returns nil.
func (p *postgresParser) constraint() *node {
	switch {
	case p.has(newlineAnchors) && p.accept("^"):
		return assertion(atLineStart)
	case p.has(newlineAnchors) && p.accept("$"):
		return assertion(atLineEnd)
	case p.accept("^"), p.accept(`\A`):
		return textStart()
	case p.accept("$"), p.accept(`\Z`):
		return assertion(atEnd)
	case p.accept(`\m`), p.accept("[[:<:]]"):
		return wordEdge(func(before, after bool) bool { return !before && after })
	case p.accept(`\M`), p.accept("[[:>:]]"):
		return wordEdge(func(before, after bool) bool { return before && !after })
	case p.accept(`\y`):
		return wordEdge(func(before, after bool) bool { return before != after })
	case p.accept(`\Y`):
		return wordEdge(func(before, after bool) bool { return before == after })
	case !p.accept("("):
		return nil
	}
	looks, negated, found := p.acceptLookaround()
	if !found {
		p.pos--
		return nil
	}
	outer := p.inLookaround
	p.inLookaround = true
	body := p.groupBody()
	p.inLookaround = outer
	return lookaround(body, looks, negated)
}

// wordEdge tests whether the characters on the two sides of a position are those of words.
func wordEdge(holds func(before, after bool) bool) *node {
	return assertion(func(text string, at int) bool {
		before, _ := utf8.DecodeLastRuneInString(text[:at])
		after, _ := utf8.DecodeRuneInString(text[at:])
		return holds(isPostgresWord(before), isPostgresWord(after))
	})
}

func (p *postgresParser) groupBody() *node {
	p.enter()
	defer p.leave()
	body := p.alternatives()
	if !p.accept(")") {
		panic(p.invalid(unbalanced))
	}
	return body
}

func (p *postgresParser) atom() *node {
	if _, _, _, found := p.quantifier(); found {
		panic(p.invalid(badQuantifier))
	}
	switch start, c := p.pos, p.take(); c {
	case '(':
		if p.accept("?:") || p.inLookaround || !p.has(Locate) {
			return p.groupBody()
		}
		p.groups++
		n := &node{op: opCapture, number: p.groups}
		body := p.groupBody()
		n.children, n.traits = []*node{body}, body.traits|capturing
		return n
	case '[':
		return p.bracket(p.class(), start)
	case '.':
		return char(p.allBut(union()))
	case '\\':
		if set := p.classEscape(); set != nil {
			return char(set)
		}
		return p.plain(p.charEscape())
	default:
		return p.plain(c)
	}
}

// charEscape reads what follows a backslash, where that must stand for one character.
func (p *postgresParser) charEscape() rune {
	c := p.take()
	if at := strings.IndexRune("abBefnrtv", c); at >= 0 {
		return rune("\a\b\\\x1b\f\n\r\t\v"[at])
	}
	switch {
	case c == 'c' && p.at(0) != endOfPattern:
		return p.take() & 0x1f
	case c == 'u':
		return p.code(16, 4, 4)
	case c == 'U':
		return p.code(16, 8, 8)
	case c == 'x':
		return p.code(16, 1, math.MaxInt)
	case isASCIIDigit(c):
		p.pos--
		return p.octal()
	case c == endOfPattern, isASCIILetter(c):
		panic(p.invalid(badEscape))
	default:
		return c
	}
}

// octal reads digits, unless they could be the number of a group.
func (p *postgresParser) octal() rune {
	start := p.pos
	n, digits := p.number(10, math.MaxInt)
	if p.source[start] != '0' && (digits == 1 || n <= strings.Count(string(p.source[:start]), "(")) {
		panic(p.needsBacktracking("backreferences"))
	}
	p.pos = start
	if p.at(0) > '3' {
		return p.code(8, 1, 2)
	}
	return p.code(8, 1, 3)
}

func (p *postgresParser) code(base, least, most int) rune {
	value, digits := p.number(base, most)
	if digits < least || value == math.MaxInt32 {
		panic(p.invalid(badEscape))
	}
	return rune(value)
}
