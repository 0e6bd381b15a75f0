package sqlparser

import (
	"strings"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/spelling"
	"github.com/ebbgraph/ebb/lexer"
)

// unexpected is the error for a current token that nothing accepted.
func (p *parser) unexpected() *fault.Error { return p.expected("") }

// expected is unexpected where one thing alone could have come.
func (p *parser) expected(what string) *fault.Error {
	hint := ""
	if p.kind == lexer.Word {
		hint = spelling.Hint(p.word, strings.Fields(strings.ToUpper(strings.Join(p.tried, " "))))
	}
	if hint == "" && what != "" {
		hint = "; expected " + what
	}
	switch text := p.textOf(p.token); {
	case p.kind == lexer.EOF:
		return syntaxError(p.offset(), "syntax error at end of input%s", hint)
	case p.flaw == lexer.UnclosedString:
		return syntaxError(p.offset(), `unterminated quoted string at or near "%.40s"`, text)
	case p.flaw == lexer.UnclosedName:
		return syntaxError(p.offset(), `unterminated quoted identifier at or near "%.40s"`, text)
	case p.flaw == lexer.UnclosedComment:
		return syntaxError(p.offset(), "unterminated /* comment")
	case p.flaw == lexer.MalformedNumber:
		return syntaxError(p.offset(), `trailing junk after numeric literal at or near "%.40s"`, text)
	case text == "@", text == "#", strings.HasPrefix(p.text[p.start:], "|/"):
		return unsupported(p.offset(), "the operators @, @@, # and |/ are not supported")
	case text == "`":
		return syntaxError(p.offset(), "syntax error at or near \"`\"; SQL puts names in double quotes")
	default:
		return syntaxError(p.offset(), `syntax error at or near "%.40s"%s`, text, hint)
	}
}

// refuse fails if the statement goes on in one of some ways, all of which ask for
// a feature that Ebb lacks. The feature comes with its verb: "window functions are".
func (p *parser) refuse(feature string, starts ...string) {
	for _, words := range starts {
		if p.is(words) {
			panic(unsupported(p.offset(), "%s not supported", feature))
		}
	}
}

//go:noinline
func syntaxError(offset int, format string, args ...any) *fault.Error {
	return fault.New(fault.Syntax, "UnexpectedSyntax", format, args...).At(offset)
}

//go:noinline
func unsupported(offset int, format string, args ...any) *fault.Error {
	return fault.New(fault.Syntax, "UnsupportedFeature", format, args...).At(offset)
}
