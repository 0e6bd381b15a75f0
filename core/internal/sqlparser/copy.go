package sqlparser

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/lexer"
)

// cutCopyData returns a statement's own text, and the data that follows it if it is a COPY that has some.
func cutCopyData(text string) (statement string, data *string) {
	c, found := lexer.CutCopy(text)
	switch {
	case !found || !c.HasData():
		return text, nil
	case c.End == 0:
		panic(syntaxError(len(c.Statement), `the data of this COPY does not end with a line of \. alone; is the script cut short?`))
	case strings.TrimSpace(text[c.End:]) != "":
		panic(syntaxError(c.End, "expected one statement, but another follows the data"))
	}
	return c.Statement, &c.Data
}

func (p *parser) copy(write sqlast.Write) *sqlast.Copy {
	c := &sqlast.Copy{Write: write, Data: p.copyData}
	if p.is("(") {
		c.Query = p.queryInParentheses()
	} else {
		c.Table, c.Columns = p.table(), p.optionalNames()
	}
	c.To = c.Query != nil || p.is("to")
	switch {
	case c.To:
		p.expect("to")
		if !p.accept("stdout") {
			panic(unsupported(p.offset(), "COPY to a file or a program is not supported; use TO STDOUT, or EXPORT"))
		}
	case !p.accept("from stdin"):
		p.expect("from")
		p.refuse("COPY from a program is", "program")
		c.File = cmp.Or(p.stringValue(), ".")
	}
	p.copyOptions(c)
	p.refuse("COPY with WHERE is", "where")
	return c
}

// copyOptions reads them in the new spelling or the old, and fills in the format's defaults.
func (p *parser) copyOptions(c *sqlast.Copy) {
	const unset = "\x00"
	c.Null = unset
	p.accept("with")
	if p.is("(") {
		p.eachInParentheses(func() { p.copyOption(c) })
	}
	for p.kind == lexer.Word && !p.is("where") {
		p.copyOption(c)
	}
	switch {
	case !c.IsCSV && (c.Quote != 0 || c.Escape != 0 || c.ForceQuote != nil || c.ForceNull != nil || c.ForceNotNull != nil):
		panic(syntaxError(c.Offset(), "COPY's QUOTE, ESCAPE and FORCE options need FORMAT csv"))
	case c.IsBinary && (c.Header || c.Delimiter != 0 || c.Null != unset):
		panic(syntaxError(c.Offset(), "cannot specify HEADER, DELIMITER or NULL in BINARY mode"))
	case c.IsBinary && (c.File != "" || c.Data != nil):
		panic(unsupported(c.Offset(), "COPY's binary format is supported only over PostgreSQL's protocol"))
	case c.File == "" && c.Encoding != "" && !among(strings.ToLower(c.Encoding), " utf8 utf-8 unicode "):
		panic(unsupported(c.Offset(), "an ENCODING other than UTF8 is supported only for a file"))
	case c.Delimiter >= utf8.RuneSelf && (c.File == "" || !c.IsCSV || c.Quote != 0 || c.Escape != 0):
		panic(syntaxError(c.Offset(), "COPY delimiter must be a single one-byte character"))
	case !c.IsCSV && strings.ContainsRune(`\.abcdefghijklmnopqrstuvwxyz0123456789`, c.Delimiter), c.Quote != 0 && c.Delimiter == rune(c.Quote):
		panic(syntaxError(c.Offset(), `COPY delimiter cannot be "%c"`, c.Delimiter))
	case c.Null == unset && c.IsCSV:
		c.Null = ""
	case c.Null == unset:
		c.Null = `\N`
	}
	c.Quote = cmp.Or(c.Quote, '"')
	c.Escape = cmp.Or(c.Escape, c.Quote)
}

func (p *parser) copyOption(c *sqlast.Copy) {
	switch {
	case p.acceptAny("force_quote", "force quote"):
		c.ForceQuote = p.forcedColumns()
		return
	case p.acceptAny("force_null", "force null"):
		c.ForceNull = p.forcedColumns()
		return
	case p.acceptAny("force_not_null", "force not null"):
		c.ForceNotNull = p.forcedColumns()
		return
	}
	name, value := p.label(), ""
	p.accept("as")
	if p.kind == lexer.String || p.kind == lexer.Integer || name.Text == "format" || among(p.word, " true false on off match ") {
		value = p.optionValue()
	}
	option, lower := name.Text, strings.ToLower(value)
	if option == "format" && among(lower, " text csv binary ") {
		option = lower
	}
	switch option {
	case "text", "csv", "binary":
		c.IsCSV, c.IsBinary = option == "csv", option == "binary"
	case "header":
		c.MatchHeader = lower == "match"
		c.Header = c.MatchHeader || value == "" || isOn(name, value)
	case "encoding":
		c.Encoding = value
	case "null":
		c.Null = value
	case "delimiter":
		if utf8.RuneCountInString(value) != 1 || strings.ContainsAny(value, "\"\r\n") {
			panic(syntaxError(name.Offset, `COPY delimiter must be a single character, and not a quote or a line's end; a tab is E'\t'`))
		}
		c.Delimiter, _ = utf8.DecodeRuneInString(value)
	case "quote", "escape":
		if len(value) != 1 {
			panic(syntaxError(name.Offset, "COPY %s must be a single one-byte character", option))
		}
		if option == "quote" {
			c.Quote = value[0]
		} else {
			c.Escape = value[0]
		}
	case "freeze":
	default:
		panic(unsupported(name.Offset, "the COPY option %s is not supported", strings.TrimSpace(strings.ToUpper(option)+" "+value)))
	}
}

func (p *parser) forcedColumns() (names []ast.Name) {
	switch {
	case p.accept("*"):
		return []ast.Name{{}}
	case p.is("("):
		return p.names()
	}
	p.each(func() { names = append(names, p.name()) })
	return names
}
