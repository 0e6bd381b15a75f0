// Package sqlparser turns the text of one SQL statement into its syntax tree. It
// follows PostgreSQL's grammar, and recognises what of it Ebb lacks, so that the
// error can name the feature.
package sqlparser

import (
	"strings"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	cypher "github.com/ebbgraph/ebb/core/internal/parser"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/sqltype"
	"github.com/ebbgraph/ebb/lexer"
)

// Parse reads one statement, which may end with a semicolon. It panics with a
// *fault.Error that has an offset. spend, which may be nil, hears of the work on a long text.
func Parse(text string, spend lexer.Spend) ast.Statement { return Given{}.Parse(text, spend) }

// Given is what a client has said of a statement, besides its text.
type Given struct {
	// ParameterTypes has Unknown for one that is not declared.
	ParameterTypes []sqltype.Type
	// PreparedCypher, which may be nil, returns what cypher(NULL, NULL) stands for.
	PreparedCypher func() (graph, query string)
}

// Parse is the function of that name, with what is given.
func (g Given) Parse(text string, spend lexer.Spend) ast.Statement {
	text, copyData := cutCopyData(text)
	p := &parser{text: text, tokens: tokenize(text, spend), pos: -1, spend: spend, copyData: copyData}
	p.parameterTypes, p.preparedCypher = g.ParameterTypes, g.PreparedCypher
	p.advance()
	statement := p.statement()
	if p.is(";") {
		for p.accept(";") {
		}
		if p.kind != lexer.EOF {
			panic(syntaxError(p.offset(), "expected one statement, but another follows the semicolon"))
		}
	}
	if p.kind != lexer.EOF {
		panic(p.unexpected())
	}
	return statement
}

type parser struct {
	text   string
	tokens []token
	pos    int
	token  // tokens[pos]
	spend  lexer.Spend
	// word is the current token's text, in lower case, if it is a word or a symbol.
	word string
	// tried holds what was looked for at the current token, for a hint at a misspelling.
	tried   []string
	nesting int
	// sources has the names read so far that a common table could have.
	sources []*sqlast.Table
	// parameterTypes are those that a PREPARE or a client has declared.
	parameterTypes []sqltype.Type
	preparedCypher func() (graph, query string)
	// copyData is the lines that follow a COPY, or nil.
	copyData *string
}

type token struct {
	start, end int32
	// next is the position after this token or, if it opens a parenthesis, after the one that closes it.
	next int32
	kind lexer.Kind
	flaw lexer.Flaw
}

func tokenize(text string, spend lexer.Spend) (tokens []token) {
	if len(text) > cypher.MaxStatementBytes {
		panic(limitError(0, "the statement is longer than %d MB", cypher.MaxStatementBytes>>20))
	}
	if offset := lexer.FindInvalidUTF8(text); offset >= 0 {
		panic(syntaxError(offset, `invalid byte sequence for encoding "UTF8": 0x%02x`, text[offset]))
	}
	count, scanner := 1, lexer.NewSQLScanner(text)
	for t := scanner.Next(); t.Kind != lexer.EOF; t = scanner.Next() {
		count++
		spend.Token(count)
		if count > cypher.MaxTokens {
			panic(limitError(t.Offset, "the statement has more than %d tokens; load large data with COPY", cypher.MaxTokens))
		}
	}
	var open []int
	tokens, scanner = make([]token, count), lexer.NewSQLScanner(text)
	for pos := range tokens {
		t := scanner.Next()
		spend.Token(pos + 1)
		tokens[pos] = token{int32(t.Offset), int32(t.End), int32(pos + 1), t.Kind, t.Flaw}
		if last := len(open) - 1; t.Kind == lexer.RightParen && last >= 0 {
			tokens[open[last]].next, open = int32(pos+1), open[:last]
		} else if t.Kind == lexer.LeftParen {
			open = append(open, pos)
		}
	}
	return tokens
}

func (p *parser) offset() int { return int(p.start) }

func (p *parser) at() ast.At { return ast.At(p.start) }

// lastEnd is the offset after the token that was last read.
func (p *parser) lastEnd() int { return int(p.tokens[p.pos-1].end) }

func (p *parser) advance() {
	p.pos = min(p.pos+1, len(p.tokens)-1)
	p.spend.Token(p.pos + 1)
	p.token, p.word, p.tried = p.tokens[p.pos], p.wordAt(0), p.tried[:0]
}

// peek returns the token some way ahead, or EOF past the end.
func (p *parser) peek(ahead int) token { return p.tokens[min(p.pos+ahead, len(p.tokens)-1)] }

func (p *parser) textOf(t token) string { return p.text[t.start:t.end] }

func (p *parser) wordAt(ahead int) string {
	switch t := p.peek(ahead); {
	case t.kind == lexer.Word:
		return lexer.SQLNameValue(p.textOf(t))
	case t.kind >= lexer.Tilde:
		return t.kind.String()
	default:
		return ""
	}
}

// is reports whether the next tokens are these words and symbols, in lower case with spaces between.
func (p *parser) is(words string) bool {
	first, rest, _ := strings.Cut(words, " ")
	if p.word != first {
		p.tried = append(p.tried, first)
		return false
	}
	for ahead := 1; rest != ""; ahead++ {
		first, rest, _ = strings.Cut(rest, " ")
		if p.wordAt(ahead) != first {
			return false
		}
	}
	return true
}

func (p *parser) accept(words string) bool {
	if !p.is(words) {
		return false
	}
	for range strings.Count(words, " ") + 1 {
		p.advance()
	}
	return true
}

// acceptAny reads the first of some choices that is there.
func (p *parser) acceptAny(choices ...string) bool {
	for _, words := range choices {
		if p.accept(words) {
			return true
		}
	}
	return false
}

// acceptOneOf reads one of some phrases, which are in capitals, and returns its position or -1.
func (p *parser) acceptOneOf(phrases []string) int {
	for i, phrase := range phrases {
		if p.accept(strings.ToLower(phrase)) {
			return i
		}
	}
	return -1
}

func (p *parser) expect(words string) {
	for word := range strings.SplitSeq(words, " ") {
		if !p.accept(word) {
			panic(p.expected(strings.ToUpper(word)))
		}
	}
}

// each reads one or more of something, with commas between.
func (p *parser) each(read func()) {
	for read(); p.accept(","); {
		read()
	}
}

// eachInParentheses is each for a list in parentheses.
func (p *parser) eachInParentheses(read func()) {
	p.expect("(")
	p.each(read)
	p.expect(")")
}

// enter starts a rule that may contain itself; leave ends it.
func (p *parser) enter() {
	p.nesting++
	if p.nesting > cypher.MaxNesting {
		panic(limitError(p.offset(), "the statement nests more than %d levels deep", cypher.MaxNesting))
	} else if p.nesting%batch.CallsPerStack == 0 {
		batch.EmptyHostStack()
	}
}

func (p *parser) leave() { p.nesting-- }

func limitError(offset int, format string, args ...any) *fault.Error {
	return fault.New(fault.Limit, "StatementTooLarge", format, args...).At(offset)
}
