package regex

import "unicode"

// PostgreSQL takes its classes from the locale. These are those of a UTF-8 one, in which the
// digits of other scripts count as letters, and no-break spaces as punctuation.

func isPostgresAlpha(r rune) bool {
	return isAlphabetic(r) || r > unicode.MaxASCII && unicode.IsDigit(r)
}

func isPostgresAlnum(r rune) bool { return isAlphabetic(r) || unicode.IsDigit(r) }

func isPostgresWord(r rune) bool { return r == '_' || isPostgresAlnum(r) }

func isPostgresSpace(r rune) bool { return unicode.IsSpace(r) && !oneOf(noBreakSpaces)(r) }

func isPostgresPrint(r rune) bool {
	return !unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Cn)
}

const badRange = "invalid character range"

// allBut is a negated class, which the flags n and p keep within a line.
func (p *postgresParser) allBut(c class) class {
	if p.has(newlineStops) {
		c = union(c, exactly('\n'))
	}
	return not(c)
}

// class reads what follows a [.
func (p *postgresParser) class() class {
	negated := p.accept("^")
	var members []class
	for members == nil || !p.accept("]") {
		members = append(members, p.member(members == nil))
	}
	if negated {
		return p.allBut(union(members...))
	}
	return union(members...)
}

func (p *postgresParser) member(isFirst bool) class {
	startsRange := func() bool { return p.at(0) == '-' && p.at(1) != ']' }
	if !isFirst && startsRange() {
		p.pos++
		panic(p.invalid(badRange))
	}
	low, set := p.element()
	switch {
	case set != nil:
		return set
	case !startsRange():
		return p.single(low)
	}
	p.pos++
	high, set := p.element()
	if set != nil || high < low {
		panic(p.invalid(badRange))
	}
	return p.span(low, high)
}

// element reads one character, or else a class, within brackets.
func (p *postgresParser) element() (rune, class) {
	switch {
	case p.at(0) == endOfPattern:
		panic(p.invalid("brackets [] not balanced"))
	case p.accept("[:"):
		return 0, p.namedClass(p.nameUntil(":]"))
	case p.accept("[="):
		return 0, p.single(p.collatingElement("=]"))
	case p.accept("[."):
		return p.collatingElement(".]"), nil
	case !p.accept(`\`):
		return p.take(), nil
	}
	if set := p.classEscape(); set != nil {
		return 0, set
	}
	return p.charEscape(), nil
}

func (p *postgresParser) nameUntil(ending string) string {
	name, found := p.until(ending)
	if !found {
		panic(p.invalid("brackets [] not balanced"))
	}
	return name
}

func (p *postgresParser) collatingElement(ending string) rune {
	name := []rune(p.nameUntil(ending))
	if len(name) != 1 {
		panic(p.invalid("invalid collating element: characters by their names are not supported"))
	}
	return name[0]
}

func (p *postgresParser) plain(c rune) *node { return plain(c, p.single(c), p.has(IgnoreCase)) }

func (p *postgresParser) single(c rune) class {
	if !p.has(IgnoreCase) {
		return exactly(c)
	}
	lower, upper := unicode.ToLower(c), unicode.ToUpper(c)
	return func(r rune) bool { return r == lower || r == upper }
}

// span adds, when case is ignored, the lower and the upper case of each character of the range.
func (p *postgresParser) span(low, high rune) class {
	inRange := between(low, high)
	if !p.has(IgnoreCase) {
		return inRange
	}
	return func(r rune) bool {
		isCaseOf := func(c rune) bool { return inRange(c) && (unicode.ToLower(c) == r || unicode.ToUpper(c) == r) }
		for c := unicode.SimpleFold(r); c != r; c = unicode.SimpleFold(c) {
			if isCaseOf(c) {
				return true
			}
		}
		return inRange(r) || isCaseOf('İ') || isCaseOf('ı') // which fold to nothing else
	}
}

func (p *postgresParser) classEscape() class {
	switch c := p.at(0); {
	case p.accept("d"), p.accept("D"):
		return notIf(c == 'D', isASCIIDigit)
	case p.accept("s"), p.accept("S"):
		return notIf(c == 'S', isPostgresSpace)
	case p.accept("w"), p.accept("W"):
		return notIf(c == 'W', isPostgresWord)
	default:
		return nil
	}
}

func (p *postgresParser) namedClass(name string) class {
	if p.has(IgnoreCase) && (name == "lower" || name == "upper") {
		name = "alpha"
	}
	switch name {
	case "alnum":
		return isPostgresAlnum
	case "alpha":
		return isPostgresAlpha
	case "ascii":
		return between(0, unicode.MaxASCII)
	case "blank":
		return oneOf(" \t")
	case "cntrl":
		return unicode.IsControl
	case "digit":
		return isASCIIDigit
	case "graph":
		return intersection(isPostgresPrint, not(isPostgresSpace))
	case "lower":
		return isLowercase
	case "print":
		return isPostgresPrint
	case "punct":
		return intersection(isPostgresPrint, not(isPostgresSpace), not(isPostgresAlnum))
	case "space":
		return isPostgresSpace
	case "upper":
		return isUppercase
	case "word":
		return isPostgresWord
	case "xdigit":
		return isHexDigit
	default:
		panic(p.invalid("invalid character class"))
	}
}
