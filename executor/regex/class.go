package regex

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// class is a set of characters. As a test, it shares Unicode's tables and copies none.
type class func(r rune) bool

// asciiSet has a bit for each ASCII character.
type asciiSet struct{ low, high uint64 }

var allASCII = asciiSet{}.complement()

func (s asciiSet) has(r rune) bool {
	if r < 64 {
		return s.low>>(r&63)&1 != 0
	}
	return s.high>>(r&63)&1 != 0
}

func (s asciiSet) and(t asciiSet) asciiSet { return asciiSet{s.low & t.low, s.high & t.high} }

func (s asciiSet) or(t asciiSet) asciiSet { return asciiSet{s.low | t.low, s.high | t.high} }

func (s asciiSet) complement() asciiSet { return asciiSet{^s.low, ^s.high} }

// charSet is a class with its answers for ASCII worked out.
type charSet struct {
	ascii asciiSet
	class class
	// cost is the work of asking the class about another character.
	cost int
}

func newCharSet(c class) charSet {
	set := charSet{class: c}
	for r := range rune(64) {
		if c(r) {
			set.ascii.low |= 1 << r
		}
		if c(r + 64) {
			set.ascii.high |= 1 << r
		}
	}
	return set
}

func anyChar(rune) bool { return true }

func exactly(c rune) class { return func(r rune) bool { return r == c } }

func between(low, high rune) class { return func(r rune) bool { return low <= r && r <= high } }

func oneOf(chars string) class { return func(r rune) bool { return strings.ContainsRune(chars, r) } }

func inTables(tables ...*unicode.RangeTable) class {
	return func(r rune) bool { return unicode.In(r, tables...) }
}

func not(c class) class { return func(r rune) bool { return !c(r) } }

func notIf(negated bool, c class) class {
	if negated {
		return not(c)
	}
	return c
}

func union(parts ...class) class {
	return func(r rune) bool { return slices.ContainsFunc(parts, func(c class) bool { return c(r) }) }
}

func intersection(parts ...class) class {
	return func(r rune) bool { return !slices.ContainsFunc(parts, func(c class) bool { return !c(r) }) }
}

func onlyASCII(c class) class { return func(r rune) bool { return r < utf8.RuneSelf && c(r) } }

func isASCIIDigit(r rune) bool { return '0' <= r && r <= '9' }

func isASCIILetter(r rune) bool { return 'a' <= r|0x20 && r|0x20 <= 'z' }

func isASCIIAlnum(r rune) bool { return isASCIILetter(r) || isASCIIDigit(r) }

func isHexDigit(r rune) bool { return isASCIIDigit(r) || 'a' <= r|0x20 && r|0x20 <= 'f' }

// These three are Unicode's derived properties.

func isAlphabetic(r rune) bool {
	return unicode.IsLetter(r) || unicode.Is(unicode.Nl, r) || unicode.Is(unicode.Other_Alphabetic, r)
}

func isLowercase(r rune) bool { return unicode.IsLower(r) || unicode.Is(unicode.Other_Lowercase, r) }

func isUppercase(r rune) bool { return unicode.IsUpper(r) || unicode.Is(unicode.Other_Uppercase, r) }

const noBreakSpaces = "\u00a0\u2007\u202f"
