package regex

import (
	"slices"
	"strings"
	"unicode"
)

// property reads what follows \p or \P.
func (p *javaParser) property() class {
	name, isClosed := string(p.next()), true
	if name == "{" {
		name, isClosed = p.until("}")
	}
	if !isClosed {
		panic(p.invalid(`\p{ lacks its closing }`))
	}
	var set class
	key, value, hasKey := strings.Cut(name, "=")
	key = strings.ToLower(key)
	switch {
	case strings.HasPrefix(name, "In"), hasKey && (key == "blk" || key == "block"):
		panic(p.invalid(`Unicode blocks are not supported; use a script, as in \p{IsGreek}, or a range`))
	case hasKey && (key == "sc" || key == "script"):
		set = script(value)
	case hasKey && (key == "gc" || key == "general_category"):
		set = p.category(value)
	case strings.HasPrefix(name, "Is"):
		set = firstOf(p.unicodeProperty(name[2:]), p.category(name[2:]), script(name[2:]))
	default:
		set = firstOf(p.posixClass(name), p.category(name))
	}
	if set == nil {
		panic(p.invalid(`unknown or unsupported character property; a script is written in full, as in \p{IsGreek}`))
	}
	return set
}

func firstOf(sets ...class) class {
	if at := slices.IndexFunc(sets, func(c class) bool { return c != nil }); at >= 0 {
		return sets[at]
	}
	return nil
}

func script(name string) class {
	for known, table := range unicode.Scripts {
		if strings.EqualFold(known, name) {
			return inTables(table)
		}
	}
	return nil
}

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func isUnicodeWord(r rune) bool {
	return isAlphabetic(r) || unicode.In(r, unicode.M, unicode.Nd, unicode.Pc, unicode.Join_Control)
}

func isAssigned(r rune) bool { return !unicode.Is(unicode.Cn, r) }

func isUnicodeGraph(r rune) bool {
	return !unicode.In(r, unicode.Z, unicode.Cc, unicode.Cs, unicode.Cn)
}

// cased returns a class of letters of one case, or with (?i), of any.
func (p *javaParser) cased(oneCase class) class {
	if p.has(caseInsensitive) {
		return union(isLowercase, isUppercase, unicode.IsTitle)
	}
	return oneCase
}

var posixNames = [...]string{"Lower", "Upper", "Alpha", "Digit", "Alnum", "Punct", "Graph", "Print", "Blank", "Cntrl", "XDigit", "Space"}

// posixClass returns one that has ASCII alone unless (?U) is set, or nil.
func (p *javaParser) posixClass(name string) class {
	isNamed := func(known string) bool {
		return known == name || p.has(unicodeClasses) && strings.EqualFold(known, name)
	}
	switch {
	case !slices.ContainsFunc(posixNames[:], isNamed):
		return nil
	case p.has(unicodeClasses):
		return p.unicodeProperty(name)
	case name == "Punct":
		return intersection(between('!', '~'), not(isASCIIAlnum))
	default:
		return onlyASCII(p.unicodeProperty(name))
	}
}

// unicodeProperty returns one of the binary properties that follow Is, or nil.
func (p *javaParser) unicodeProperty(name string) class {
	switch strings.ToLower(name) {
	case "alphabetic", "alpha":
		return isAlphabetic
	case "alnum":
		return union(isAlphabetic, unicode.IsDigit)
	case "assigned":
		return isAssigned
	case "blank":
		return union(exactly('\t'), inTables(unicode.Zs))
	case "control", "cntrl":
		return unicode.IsControl
	case "digit":
		return unicode.IsDigit
	case "graph":
		return isUnicodeGraph
	case "hex_digit", "hexdigit", "xdigit":
		return inTables(unicode.Nd, unicode.Hex_Digit)
	case "ideographic":
		return inTables(unicode.Ideographic)
	case "join_control", "joincontrol":
		return inTables(unicode.Join_Control)
	case "letter":
		return unicode.IsLetter
	case "lowercase", "lower":
		return p.cased(isLowercase)
	case "noncharacter_code_point", "noncharactercodepoint":
		return inTables(unicode.Noncharacter_Code_Point)
	case "print":
		return union(isUnicodeGraph, inTables(unicode.Zs))
	case "punctuation", "punct":
		return unicode.IsPunct
	case "titlecase":
		return p.cased(unicode.IsTitle)
	case "uppercase", "upper":
		return p.cased(isUppercase)
	case "white_space", "whitespace", "space":
		return unicode.IsSpace
	case "word":
		return isUnicodeWord
	default:
		return nil
	}
}

// category returns a general category or one of Java's own classes, or nil.
func (p *javaParser) category(name string) class {
	switch name {
	case "Lu", "Ll", "Lt":
		if p.has(caseInsensitive) {
			name = "LC"
		}
	case "LD", "javaLetterOrDigit":
		return isLetterOrDigit
	case "ASCII":
		return between(0, unicode.MaxASCII)
	case "L1":
		return between(0, unicode.MaxLatin1)
	case "all":
		return anyChar
	case "javaLowerCase", "javaUpperCase", "javaTitleCase", "javaAlphabetic", "javaIdeographic", "javaDigit", "javaLetter":
		return p.unicodeProperty(strings.TrimPrefix(name, "java"))
	case "javaDefined":
		return isAssigned
	case "javaISOControl":
		return unicode.IsControl
	case "javaSpaceChar":
		name = "Z"
	case "javaWhitespace":
		return union(between('\t', '\r'), between('\x1c', '\x1f'), intersection(inTables(unicode.Z), not(oneOf(noBreakSpaces))))
	}
	if table := unicode.Categories[name]; table != nil {
		return inTables(table)
	}
	return nil
}
