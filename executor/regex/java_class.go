package regex

import (
	"unicode"
	"unicode/utf8"
)

const (
	horizontalSpaces = " \t\u00a0\u1680\u180e\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000"
	verticalSpaces   = "\n\v\f\r\u0085\u2028\u2029"
)

func isJavaSpace(r rune) bool { return r == ' ' || '\t' <= r && r <= '\r' }

// class reads what follows a [. A ^ negates all of it, and && binds less tightly than standing side by side.
func (p *javaParser) class() class {
	p.enter()
	defer p.leave()
	negated := p.accept("^")
	var operands, members []class
	endOperand := func() {
		if members == nil {
			panic(p.invalid("&& needs a class on each side"))
		}
		operands, members = append(operands, union(members...)), nil
	}
	for {
		switch c := p.peek(); {
		case c == endOfPattern:
			panic(p.invalid("a class lacks its closing ]"))
		case c == ']' && (members != nil || operands != nil):
			p.pos++
			endOperand()
			return notIf(negated, intersection(operands...))
		case p.accept("["):
			members = append(members, p.class())
		case p.accept("&&"):
			endOperand()
		case c == '&' && (operands != nil || p.has(comments)):
			p.pos++
			panic(p.invalid(`a lone & is ambiguous here; write \&`))
		default:
			members = append(members, p.member())
		}
	}
}

// member reads a character, a range, or an escape that stands for a class.
func (p *javaParser) member() class {
	low := p.take()
	if low == '\\' {
		if set := p.classEscape(); set != nil {
			return set
		}
		low = p.charEscape()
	}
	low &^= quoted
	if p.peek() != '-' || p.at(1) == '[' || p.at(1) == ']' || p.at(1) == endOfPattern {
		return p.single(low)
	}
	p.pos++
	high := p.next()
	if high == '\\' {
		high = p.charEscape()
	}
	high &^= quoted
	if high < low {
		panic(p.invalid("this range is out of order"))
	}
	return p.span(low, high)
}

func foldJava(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }

func (p *javaParser) plain(c rune) *node { return plain(c, p.single(c), p.has(caseInsensitive)) }

// single folds the case of ASCII alone, unless (?u) is set.
func (p *javaParser) single(c rune) class {
	if p.has(caseInsensitive) && p.has(unicodeCase) && unicode.ToUpper(c) != foldJava(c) {
		folded := foldJava(c)
		return func(r rune) bool { return foldJava(r) == folded }
	}
	if p.has(caseInsensitive) && isASCIILetter(c) {
		return func(r rune) bool { return r|0x20 == c|0x20 }
	}
	return exactly(c)
}

func (p *javaParser) span(low, high rune) class {
	inRange, anyScript := between(low, high), p.has(unicodeCase)
	if !p.has(caseInsensitive) {
		return inRange
	}
	return func(r rune) bool {
		return inRange(r) || (anyScript || r < utf8.RuneSelf) && (inRange(unicode.ToUpper(r)) || inRange(foldJava(r)))
	}
}

// classEscape reads what follows a backslash if that stands for a class, or else returns nil.
func (p *javaParser) classEscape() class {
	c := p.at(0)
	if !isASCIILetter(c) {
		return nil
	}
	var set class
	switch c | 0x20 {
	case 'd':
		set = p.posixClass("Digit")
	case 's':
		set = p.posixClass("Space")
	case 'w':
		set = func(r rune) bool { return r == '_' || isASCIIAlnum(r) }
		if p.has(unicodeClasses) {
			set = isUnicodeWord
		}
	case 'h':
		set = oneOf(horizontalSpaces)
	case 'v':
		set = oneOf(verticalSpaces)
	case 'p':
		p.pos++
		return notIf(c == 'P', p.property())
	default:
		return nil
	}
	p.pos++
	return notIf(unicode.IsUpper(c), set)
}
