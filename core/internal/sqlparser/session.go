package sqlparser

import (
	"strings"

	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/lexer"
)

// sessionStatement reads a statement about the connection, in the forms that only SQL has, or returns nil.
func (p *parser) sessionStatement() ast.Statement {
	switch offset := p.offset(); {
	case p.textOf(p.token) == `\`:
		panic(unsupported(offset, `psql's commands, such as \%.30s, are not supported`, p.wordAt(1)))
	case p.is("set") && !p.is("set constraints"):
		return p.set()
	case p.accept("show"):
		return &ast.ShowSetting{Offset: offset, Name: p.settingName()}
	case p.accept("reset session authorization"):
		return &ast.SetRole{Name: ast.Name{Offset: offset}}
	case p.accept("reset"):
		return &ast.ResetSetting{Offset: offset, Name: p.settingName()}
	case p.acceptAny("deallocate prepare", "deallocate"):
		return &ast.Deallocate{Name: p.preparedName()}
	case p.accept("discard all"):
		return &sqlast.Discard{}
	case p.acceptAny("discard plans", "discard temp", "discard temporary"):
		return &sqlast.Preamble{Tag: "DISCARD"}
	case p.accept("close all"):
		return &sqlast.Preamble{Tag: "CLOSE CURSOR ALL"}
	case p.accept("unlisten *"):
		return &sqlast.Preamble{Tag: "UNLISTEN"}
	case p.acceptAny("analyze", "analyse"): // the planner's figures are always current
		p.accept("verbose")
		if p.isName() {
			p.each(func() { p.objectName() })
		}
		return &sqlast.Preamble{Tag: "ANALYZE"}
	default:
		return nil
	}
}

func (p *parser) settingName() string {
	switch {
	case p.accept("time zone"):
		return "timezone"
	case p.accept("transaction isolation level"):
		return "transaction_isolation"
	case p.accept("session authorization"):
		return "session_authorization"
	}
	name := p.label().Text
	for p.accept(".") {
		name += "." + p.label().Text
	}
	return strings.ToLower(name)
}

func (p *parser) set() ast.Statement {
	set := &ast.SetSetting{Offset: p.offset()}
	p.advance()
	set.Local = p.accept("local")
	if !p.is("session characteristics") && !p.is("session authorization") {
		p.accept("session")
	}
	switch {
	case p.is("session authorization"):
		p.expect("session authorization")
		if !p.accept("default") {
			panic(unsupported(set.Offset, "SET SESSION AUTHORIZATION is not supported; use SET ROLE"))
		}
		return &ast.SetRole{Name: ast.Name{Offset: set.Offset}, Local: set.Local}
	case p.accept("role"):
		return p.setRole(set.Local)
	case p.accept("session characteristics as transaction"):
		return p.transactionModes(set, "default_")
	case p.accept("transaction"):
		return p.transactionModes(set, "")
	case p.accept("time zone"):
		set.Name = "timezone"
	case p.accept("names"):
		set.Name = "client_encoding"
	case p.accept("schema"):
		set.Name = "search_path"
	default:
		set.Name = p.settingName()
		if !p.accept("=") {
			p.expect("to")
		}
	}
	if p.acceptAny("default", "local") {
		return &ast.ResetSetting{Offset: set.Offset, Name: set.Name, Local: set.Local}
	}
	var values []string
	p.each(func() { values = append(values, p.settingValue(set.Name == "search_path")) })
	set.Value = strings.Join(values, ", ")
	return set
}

func (p *parser) settingValue(isName bool) string {
	sign := ""
	if p.accept("-") {
		sign = "-"
	}
	switch text := p.textOf(p.token); {
	case p.kind == lexer.Float, p.flaw == lexer.MalformedNumber: // as a size such as 4MB is
		p.advance()
		return sign + text
	case isName:
		return lexer.QuoteSQLName(p.optionValue())
	default:
		return sign + p.optionValue()
	}
}

func (p *parser) setRole(isLocal bool) *ast.SetRole {
	p.acceptAny("to", "=")
	set := &ast.SetRole{Name: ast.Name{Offset: p.offset()}, Local: isLocal}
	if p.kind == lexer.String {
		set.Name.Text = p.stringValue()
	} else if !p.acceptAny("none", "default") {
		set.Name = p.preparedName() // CREATE ROLE keeps letter case too
	}
	return set
}

// transactionModes keeps only whether writes are allowed, since every level of isolation is met.
func (p *parser) transactionModes(set *ast.SetSetting, prefix string) *ast.SetSetting {
	set.Name, set.Value = prefix+"transaction_isolation", "serializable"
	switch p.accessMode() {
	case "only":
		set.Name, set.Value = prefix+"transaction_read_only", "on"
	case "write":
		set.Name, set.Value = prefix+"transaction_read_only", "off"
	}
	return set
}

// accessMode reads a transaction's modes, and returns the word after the last READ, if there is one.
func (p *parser) accessMode() (mode string) {
	for {
		switch {
		case p.accept("isolation level"):
			p.acceptAny("serializable", "repeatable read", "read committed", "read uncommitted")
		case p.is("read only"), p.is("read write"):
			p.advance()
			mode = p.label().Text
		case !p.acceptAny(",", "deferrable", "not deferrable"):
			return mode
		}
	}
}
