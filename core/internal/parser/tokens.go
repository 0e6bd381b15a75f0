package parser

import (
	"github.com/ebbgraph/ebb/lexer"
)

// token is a lexer.Token, packed, that knows where its bracket closes.
type token struct {
	start, end int32
	// next is the position after this token or, if it opens a bracket, after the
	// one that closes it.
	next    int32
	kind    lexer.Kind
	keyword lexer.Keyword
	flaw    lexer.Flaw
}

func (t token) isName() bool { return t.kind == lexer.Word || t.kind == lexer.QuotedName }

func (t token) opens() bool { return t.kind >= lexer.LeftParen && t.kind <= lexer.LeftBrace }

func (t token) closes() bool { return t.kind >= lexer.RightParen && t.kind <= lexer.RightBrace }

// tokenize returns all the tokens of a statement, of which the last is EOF.
func tokenize(text string, spend lexer.Spend) []token {
	if len(text) > MaxStatementBytes {
		panic(limitError(0, "the statement is longer than %d MB", MaxStatementBytes>>20))
	}
	if offset := lexer.FindInvalidUTF8(text); offset >= 0 {
		panic(syntaxErrorCoded("InvalidUnicodeCharacter", offset, "the text is not valid UTF-8: it has the byte 0x%02X here", text[offset]))
	}
	tokens := make([]token, 0, tokenRoom(text, spend))
	var stack [MaxNesting]int32
	open := stack[:0]
	for scanner := lexer.NewScanner(text); ; {
		scanned, pos := scanner.Next(), int32(len(tokens))
		t := token{
			start: int32(scanned.Offset), end: int32(scanned.End), next: pos + 1,
			kind: scanned.Kind, keyword: scanned.Keyword, flaw: scanned.Flaw,
		}
		tokens = append(tokens, t)
		spend.Token(len(tokens))
		switch {
		case t.opens():
			if len(open) == MaxNesting {
				panic(tooNested(scanned.Offset))
			}
			open = append(open, pos)
		case t.closes() && len(open) > 0:
			tokens[open[len(open)-1]].next = t.next
			open = open[:len(open)-1]
		case t.kind == lexer.EOF:
			for _, unclosed := range open {
				tokens[unclosed].next = pos
			}
			return tokens
		}
	}
}

// tokenRoom guesses how many tokens a short text has. Those of a long one it
// counts, so that they are allocated once, or not at all if there are too many.
func tokenRoom(text string, spend lexer.Spend) int {
	const short = 4 << 10
	if len(text) <= short {
		return len(text)/2 + 2
	}
	scanner, count := lexer.NewScanner(text), 0
	for t := scanner.Next(); t.Kind != lexer.EOF; t = scanner.Next() {
		count++
		spend.Token(count)
		if count > MaxTokens {
			panic(limitError(t.Offset, "the statement has more than %d tokens; pass large data as a parameter", MaxTokens))
		}
	}
	return count + 1
}

// skip returns the position after the token at pos, or after its whole bracket.
func (p *parser) skip(pos int) int { return int(p.at(pos).next) }

// outline describes the rest of the current bracket, without looking into inner ones.
type outline struct {
	commas  int
	lastBar int // a position, or 0
}

func (p *parser) outline() (o outline) {
	for pos := p.pos; ; pos = p.skip(pos) {
		switch t := p.tokens[pos]; {
		case t.kind == lexer.Comma:
			o.commas++
		case t.kind == lexer.Bar:
			o.lastBar = pos
		case t.closes(), t.kind == lexer.EOF:
			return o
		}
	}
}
