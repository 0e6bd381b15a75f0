package datum

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
)

// ParseText builds in mem the one value that text holds in AGE's text form, of
// which JSON is a part. It raises an ArgumentError for other text, and for entities.
func ParseText(mem *ctx.Context, text string) Value {
	p := textParser{mem: mem, text: text}
	return p.whole()
}

func (p *textParser) whole() Value {
	if !utf8.ValidString(p.text) {
		panic(p.invalid("it is not valid UTF-8"))
	}
	v := p.value(0)
	p.skipSpace()
	if p.at < len(p.text) {
		panic(p.expected("the end of the text"))
	}
	return v
}

type textParser struct {
	mem  *ctx.Context
	text string
	at   int
	// json refuses what JSON lacks, and keeps every digit of a number.
	json bool
	// floats rounds the numbers that JSON would keep as numerics.
	floats bool
}

func (p *textParser) value(depth int) (v Value) {
	switch {
	case p.accept("["):
		v = p.list(depth + 1)
	case p.accept("{"):
		v = p.entries(depth + 1)
	case p.accept(`"`):
		v = p.string()
	default:
		v = p.scalar()
	}
	if !p.json && p.accept("::") {
		return p.cast(v)
	}
	return v
}

// cast reads the type's name after ::, and converts v to that type.
func (p *textParser) cast(v Value) Value {
	switch name := p.word(); {
	case name == "integer" && v.Kind() == KindInt:
		return v
	case name == "float" && v.IsNumber():
		return Float(v.AsFloat())
	case name == "numeric" && v.Kind() == KindNumeric:
		return v
	case name == "vertex", name == "edge", name == "path":
		panic(p.invalid("a vertex, edge or path cannot be read from text"))
	case v.Kind() == KindString && (typeTimed | TypePoint).Has(kindNamed(name)):
		return parseTypedText(p.mem, name, v.Str())
	default:
		panic(p.invalid("%s cannot be read as %.40q", v.Kind().WithArticle(), name))
	}
}

func (p *textParser) scalar() Value {
	word := p.word()
	switch word {
	case "null":
		return Null
	case "true", "false":
		return Bool(word == "true")
	}
	var number Value
	switch {
	case p.json:
		number = parseJSONNumber(p.mem, word)
		if p.floats && !number.IsNull() {
			number = ParseNumber(word)
		}
	case p.castFollows("numeric"):
		if raised := fault.Catch(func() { number = ParseNumeric(p.mem, word) }); raised != nil {
			panic(p.invalid("%s", raised.Message))
		}
	default:
		number = ParseNumber(word)
	}
	if number.IsNull() {
		p.at -= len(word)
		panic(p.expected("a value"))
	}
	return number
}

func (p *textParser) castFollows(name string) bool {
	ahead := *p
	return ahead.accept("::") && ahead.word() == name
}

func (p *textParser) list(depth int) Value {
	checkInputDepth(depth)
	var list ListBuilder
	for !p.accept("]") {
		if list.Len() > 0 {
			p.need(",", "a comma or ]")
		}
		list.Append(p.mem, p.value(depth))
	}
	return list.List(p.mem)
}

func (p *textParser) entries(depth int) Value {
	checkInputDepth(depth)
	var pairs ListBuilder
	for !p.accept("}") {
		if pairs.Len() > 0 {
			p.need(",", "a comma or }")
		}
		p.need(`"`, "a key in double quotes")
		pairs.Append(p.mem, p.string())
		p.need(":", "a colon")
		pairs.Append(p.mem, p.value(depth))
	}
	return Map(ctx.Slice[Entry](ctx.AddressOf(pairs.items(p.mem)), pairs.Len()/2))
}

// string reads from just after an opening quote.
func (p *textParser) string() Value {
	end := p.at
	for ; end < len(p.text) && p.text[end] != '"'; end++ {
		if p.text[end] == '\\' {
			end++
		}
	}
	if end >= len(p.text) {
		p.at = len(p.text)
		panic(p.expected("a closing quote"))
	}
	// No escape is shorter than what it stands for.
	v, bytes := NewBytes(p.mem, KindString, end-p.at)
	n := 0
	for p.at < end {
		switch c := p.text[p.at]; {
		case c == '\\':
			n += utf8.EncodeRune(bytes[n:], p.escape())
		case c < ' ' && p.json:
			panic(p.expected("an escape in place of a control character"))
		default:
			bytes[n] = c
			n++
			p.at++
		}
	}
	p.at++
	return v.Substring(0, n)
}

func (p *textParser) escape() rune {
	if i := strings.IndexByte(`"\/bfnrt`, p.text[p.at+1]); i >= 0 {
		p.at += 2
		return rune("\"\\/\b\f\n\r\t"[i])
	}
	start := p.at
	r, ok := p.codeUnit()
	if !ok {
		panic(p.expected(`an escape such as \n or \u00e9`))
	}
	if !utf16.IsSurrogate(r) {
		return r
	}
	low, _ := p.codeUnit()
	r = utf16.DecodeRune(r, low)
	if r == utf8.RuneError {
		p.at = start
		panic(p.expected("both halves of a surrogate pair"))
	}
	return r
}

// codeUnit reads \uXXXX, if that comes next.
func (p *textParser) codeUnit() (rune, bool) {
	digits, ok := strings.CutPrefix(p.text[p.at:], `\u`)
	if !ok || len(digits) < 4 {
		return 0, false
	}
	unit, err := strconv.ParseUint(digits[:4], 16, 16)
	if err != nil {
		return 0, false
	}
	p.at += len(`\uXXXX`)
	return rune(unit), true
}

// word reads up to the next space or punctuation.
func (p *textParser) word() string {
	start := p.at
	for p.at < len(p.text) && strings.IndexByte(" \t\r\n,:[]{}\"", p.text[p.at]) < 0 {
		p.at++
	}
	return p.text[start:p.at]
}

func (p *textParser) skipSpace() {
	for p.at < len(p.text) && strings.IndexByte(" \t\r\n", p.text[p.at]) >= 0 {
		p.at++
	}
}

func (p *textParser) accept(token string) bool {
	p.skipSpace()
	found := strings.HasPrefix(p.text[p.at:], token)
	if found {
		p.at += len(token)
	}
	return found
}

func (p *textParser) need(token, description string) {
	if !p.accept(token) {
		panic(p.expected(description))
	}
}

func (p *textParser) expected(what string) *fault.Error {
	if p.at == len(p.text) {
		return p.invalid("expected %s, but the text ends", what)
	}
	return p.invalid("expected %s at character %d, but found %.20q",
		what, utf8.RuneCountInString(p.text[:p.at])+1, p.text[p.at:])
}

func (p *textParser) invalid(format string, args ...any) *fault.Error {
	if p.json {
		return fault.New(fault.Argument, "InvalidTextRepresentation", "invalid input syntax for type json: "+format, args...)
	}
	return badValue("invalid agtype text: "+format, args...)
}
