// Package parser turns the text of one statement into its syntax tree. It
// descends recursively and never backtracks: where two rules start alike, it looks
// ahead, stepping over whole brackets at a time.
package parser

import (
	"strings"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/spelling"
	"github.com/ebbgraph/ebb/lexer"
)

// Parse reads one statement, which may end with a semicolon. It panics with a
// *fault.Error that has an offset. spend, which may be nil, hears of the work on a long text.
func Parse(text string, spend lexer.Spend) ast.Statement {
	p := parser{text: text, tokens: tokenize(text, spend), spend: spend}
	p.token = p.tokens[0]
	statement := p.statement()
	if p.kind == lexer.Semicolon {
		for p.kind == lexer.Semicolon {
			p.advance()
		}
		if p.kind != lexer.EOF {
			panic(syntaxError(p.offset(), "expected one statement, but another follows the semicolon"))
		}
	}
	p.expect(lexer.EOF)
	return statement
}

type parser struct {
	text   string
	tokens []token
	pos    int
	token  // tokens[pos]
	spend  lexer.Spend

	// tried is what would have been accepted in place of the current token.
	tried expectations

	nesting int
	// height is that of the tallest expression completed within the one being read.
	height  int
	clauses int
	// resultBar is the position of the | that ends the head of the innermost comprehension.
	resultBar int
	// graph is what the statement's USE has named.
	graph ast.GraphRef
}

func (p *parser) offset() int { return int(p.start) }

func (p *parser) advance() {
	if p.kind != lexer.EOF {
		p.pos++
		p.token = p.tokens[p.pos]
		p.spend.Token(p.pos)
	}
	p.tried = expectations{}
}

// at returns the token at a position, or EOF past the end.
func (p *parser) at(pos int) token { return p.tokens[min(pos, len(p.tokens)-1)] }

func (p *parser) peek(ahead int) token { return p.at(p.pos + ahead) }

func (p *parser) textOf(t token) string { return p.text[t.start:t.end] }

// textFrom returns the text from an offset to the end of the last token read.
func (p *parser) textFrom(offset int) string { return p.text[offset:p.tokens[p.pos-1].end] }

// sees reports whether the current token is of a kind, and notes it for errors if not.
func (p *parser) sees(kind lexer.Kind) bool {
	p.tried.kinds |= 1 << kind
	return p.kind == kind
}

func (p *parser) accept(kind lexer.Kind) bool {
	if !p.sees(kind) {
		return false
	}
	p.advance()
	return true
}

func (p *parser) expect(kind lexer.Kind) {
	if !p.accept(kind) {
		panic(p.unexpected())
	}
}

func (p *parser) acceptKeyword(keyword lexer.Keyword) bool {
	if p.keyword != keyword {
		p.tried.keywords.add(keyword)
		return false
	}
	p.advance()
	return true
}

func (p *parser) expectKeyword(keyword lexer.Keyword) {
	if !p.acceptKeyword(keyword) {
		panic(p.unexpected())
	}
}

// spells reports whether the tokens from some way ahead are these words, which
// need not be keywords, in any letter case.
func (p *parser) spells(ahead int, words string) bool {
	for ; words != ""; ahead++ {
		var word string
		word, words, _ = strings.Cut(words, " ")
		if t := p.peek(ahead); t.kind != lexer.Word || !strings.EqualFold(lexer.Unescape(p.textOf(t)), word) {
			return false
		}
	}
	return true
}

func (p *parser) acceptWords(words string) bool {
	if !p.spells(0, words) {
		return false
	}
	for range strings.Count(words, " ") + 1 {
		p.advance()
	}
	return true
}

// expectWords reads one of some choices, and returns which.
func (p *parser) expectWords(choices ...string) int {
	for i, words := range choices {
		if p.acceptWords(words) {
			return i
		}
	}
	panic(syntaxError(p.offset(), "expected %s, found %s%s",
		strings.Join(choices, " or "), p.describe(p.token), spelling.Hint(p.textOf(p.token), choices)))
}

// key reads a word or a quoted name. A property's key may be empty.
func (p *parser) key() string {
	if !p.isName() {
		panic(p.expected(lexer.Word))
	}
	name := lexer.NameValue(p.textOf(p.token))
	p.advance()
	return name
}

// name reads the name of anything but a property.
func (p *parser) name() ast.Name {
	name := ast.Name{Offset: p.offset()}
	name.Text = p.key()
	if name.Text == "" {
		panic(syntaxError(name.Offset, "a name cannot be empty"))
	}
	return name
}

// dottedName reads the name of a function, a procedure or a setting.
func (p *parser) dottedName() ast.Name {
	name := p.name()
	if p.kind != lexer.Dot {
		return name
	}
	text := []byte(name.Text)
	for p.accept(lexer.Dot) {
		text = append(append(text, '.'), p.name().Text...)
	}
	name.Text = string(text)
	return name
}

// enter starts a rule that may contain itself; leave ends it.
func (p *parser) enter() {
	if p.nesting > MaxNesting {
		panic(tooNested(p.offset()))
	}
	p.nesting++
}

func (p *parser) leave() { p.nesting-- }

func tooNested(offset int) *fault.Error {
	return limitError(offset, "the statement nests more than %d levels deep", MaxNesting)
}
