package fulltext

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ebbgraph/ebb/agtype/fault"
)

// The limits of a query.
const (
	maxQuery   = 64 << 10
	maxClauses = 1024
	maxNesting = 32
)

type form uint8

const (
	words form = iota
	phrase
	wildcard
	fuzzy
	group
)

type occurrence uint8

const (
	optional occurrence = iota
	required
	prohibited
)

const allFields = -1

// Query is a parsed query, or one clause of it.
type Query struct {
	form  form
	occur occurrence
	field int
	// text has lost its backslashes, unless it is a wildcard's.
	text    string
	clauses []Query
	boost   float32
	// leeway is the number after ~.
	leeway float64
}

type parser struct {
	text        string
	at, clauses int
	fields      []string
}

// Parse reads a query in the syntax of Lucene's classic parser, for an index of some fields.
func Parse(text string, fields []string) *Query {
	if len(text) > maxQuery {
		panic(fault.New(fault.Limit, "QueryTooLarge", "a full-text query has at most %d bytes", maxQuery))
	}
	p := parser{text: text, fields: fields}
	q := p.group(allFields, 0)
	if p.at < len(text) {
		p.fail("this ) closes nothing")
	}
	return &q
}

func tooManyTerms() *fault.Error {
	return fault.New(fault.Limit, "QueryTooLarge", "a full-text query has at most %d terms", maxClauses)
}

func (p *parser) fail(why string) {
	panic(fault.New(fault.Argument, "InvalidFullTextQuery",
		`in the full-text query %.80q, at character %d: %s. To search for plain text, put \ before each of + - & | ! ( ) { } [ ] ^ " ~ * ? : \ /`,
		p.text, utf8.RuneCountInString(p.text[:p.at])+1, why))
}

func (p *parser) skipSpaces() {
	p.at = len(p.text) - len(strings.TrimLeftFunc(p.text[p.at:], unicode.IsSpace))
}

func (p *parser) accept(symbol string) bool {
	if !strings.HasPrefix(p.text[p.at:], symbol) {
		return false
	}
	p.at += len(symbol)
	return true
}

// isBreak reports whether a word cannot go on at an offset.
func (p *parser) isBreak(at int) bool {
	r, size := utf8.DecodeRuneInString(p.text[at:])
	return size == 0 || unicode.IsSpace(r) || strings.ContainsRune(`()[]{}:^~"`, r)
}

func (p *parser) acceptOperator(words ...string) bool {
	p.skipSpaces()
	return slices.ContainsFunc(words, func(word string) bool {
		return p.at+len(word) <= len(p.text) && p.isBreak(p.at+len(word)) && p.accept(word)
	})
}

// acceptSign takes a sign that stands against its clause. One that stands alone is a word.
func (p *parser) acceptSign(sign string) bool {
	next, size := utf8.DecodeRuneInString(p.text[min(p.at+1, len(p.text)):])
	return size > 0 && !unicode.IsSpace(next) && p.accept(sign)
}

// group reads up to a closing bracket or the end. As in Lucene, operators have no precedence: AND makes its neighbours required.
func (p *parser) group(field, depth int) Query {
	q := Query{form: group, boost: 1}
	for p.skipSpaces(); p.at < len(p.text) && p.text[p.at] != ')'; p.skipSpaces() {
		start, occur := p.at, optional
		isAnd := p.acceptOperator("AND", "&&")
		if (isAnd || p.acceptOperator("OR", "||")) && len(q.clauses) == 0 {
			p.at = start
			p.fail("an operator has no term before it")
		}
		if last := len(q.clauses) - 1; isAnd && q.clauses[last].occur == optional {
			q.clauses[last].occur = required
		}
		switch {
		case p.acceptOperator("NOT") || p.acceptSign("-") || p.acceptSign("!"):
			occur = prohibited
		case p.acceptSign("+") || isAnd:
			occur = required
		}
		clause := p.clause(field, depth)
		clause.occur = occur
		q.clauses = append(q.clauses, clause)
	}
	return q
}

func (p *parser) clause(field, depth int) Query {
	p.clauses++
	if p.clauses > maxClauses {
		panic(tooManyTerms())
	}
	p.skipSpaces()
	start := p.at
	if name := p.word(); name != "" && p.accept(":") {
		field = slices.Index(p.fields, unescape(name))
		if field < 0 && name != "*" {
			p.at = start
			p.fail("the index has no property " + strconv.Quote(unescape(name)) + ", only " + strings.Join(p.fields, ", "))
		}
		p.skipSpaces()
	} else {
		p.at = start
	}
	q := p.operand(field, depth)
	for hasLeeway := false; ; {
		switch {
		case p.accept("^"):
			q.boost = float32(p.number("^ needs a number up to 1,000,000 after it"))
		case !hasLeeway && (q.form == words || q.form == phrase) && p.accept("~"):
			hasLeeway = true
			if q.form == words {
				q.form, q.leeway = fuzzy, maxEdits
			}
			if !p.isBreak(p.at) {
				q.leeway = p.number("only a number can follow ~")
			}
		default:
			return q
		}
	}
}

func (p *parser) operand(field, depth int) Query {
	start := p.at
	unclosed := func(what string) {
		p.at = start
		p.fail("this " + what + " is never closed")
	}
	switch {
	case p.accept("("):
		if depth == maxNesting {
			panic(fault.New(fault.Limit, "QueryTooLarge", "a full-text query nests brackets at most %d deep", maxNesting))
		}
		q := p.group(field, depth+1)
		if !p.accept(")") {
			unclosed("(")
		}
		return q
	case p.accept(`"`):
		for ; p.at < len(p.text) && p.text[p.at] != '"'; p.at++ {
			p.skipEscape()
		}
		if !p.accept(`"`) {
			unclosed("quotation mark")
		}
		return Query{form: phrase, field: field, text: unescape(p.text[start+1 : p.at-1]), boost: 1}
	case p.acceptOperator("AND", "&&", "OR", "||", "NOT"):
		p.at = start
		p.fail("a term is missing before this operator")
	case p.accept("[") || p.accept("{") || p.acceptSign("/"):
		p.at = start
		p.fail("ranges and regular expressions are not supported")
	}
	word := p.word()
	if word == "" {
		p.fail("a term is missing")
	}
	for i := 0; i < len(word); i++ {
		switch word[i] {
		case '\\':
			i++
		case '*', '?':
			return Query{form: wildcard, field: field, text: word, boost: 1}
		}
	}
	return Query{form: words, field: field, text: unescape(word), boost: 1}
}

// skipEscape moves from a backslash to the last byte of the character after it.
func (p *parser) skipEscape() {
	if p.text[p.at] != '\\' {
		return
	}
	_, size := utf8.DecodeRuneInString(p.text[p.at+1:])
	if size == 0 {
		p.fail(`nothing follows this \`)
	}
	p.at += size
}

func (p *parser) word() string {
	start := p.at
	for ; !p.isBreak(p.at); p.at++ {
		p.skipEscape()
	}
	return p.text[start:p.at]
}

func (p *parser) number(otherwise string) float64 {
	start := p.at
	digits := p.word()
	number, err := strconv.ParseFloat(digits, 64)
	if err != nil || strings.Trim(digits, "0123456789.") != "" || number > 1e6 {
		p.at = start
		p.fail(otherwise)
	}
	return number
}

func unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var plain []byte
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' {
			i++
		}
		plain = append(plain, text[i])
	}
	return string(plain)
}
