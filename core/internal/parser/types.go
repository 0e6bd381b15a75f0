package parser

import (
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/lexer"
)

// longTypeNames are those of several words, the longest first.
var longTypeNames = []string{
	"TIMESTAMP WITHOUT TIME ZONE", "TIMESTAMP WITH TIME ZONE", "TIME WITHOUT TIME ZONE", "TIME WITH TIME ZONE",
	"TIMESTAMP WITHOUT TIMEZONE", "TIMESTAMP WITH TIMEZONE", "TIME WITHOUT TIMEZONE", "TIME WITH TIMEZONE",
	"ANY PROPERTY VALUE", "PROPERTY VALUE", "SIGNED INTEGER",
	"LOCAL TIME", "ZONED TIME", "LOCAL DATETIME", "ZONED DATETIME",
	"ANY VALUE", "ANY NODE", "ANY VERTEX", "ANY RELATIONSHIP", "ANY EDGE", "ANY MAP",
}

// typeUnion reads members joined by |.
func (p *parser) typeUnion() ast.Type {
	p.enter()
	union := ast.Type{p.typeMember()}
	for p.seesLabelBar() {
		p.advance()
		union = append(union, p.typeMember())
	}
	p.leave()
	return union
}

// typeMember reads (name | LIST<type> | ANY<type>) [NOT NULL | !], and then any number of LIST [NOT NULL | !].
func (p *parser) typeMember() ast.TypeMember {
	member := ast.TypeMember{Name: p.typeName()}
	switch name := member.Name.Text; {
	case p.kind != lexer.Less:
	case name == "LIST", name == "ARRAY":
		member.Items = p.typeArgument()
	case name == "ANY", name == "ANY VALUE":
		member.Name.Text, member.Union = "", p.typeArgument()
	}
	member.NotNull = p.notNull()
	for depth := 0; p.spells(0, "LIST") || p.spells(0, "ARRAY"); depth++ {
		if p.nesting+depth > MaxNesting {
			panic(tooNested(p.offset()))
		}
		member = ast.TypeMember{Name: p.typeName(), Items: ast.Type{member}}
		member.NotNull = p.notNull()
	}
	return member
}

func (p *parser) notNull() bool {
	if p.kind == lexer.Bang {
		return p.accept(lexer.Bang)
	}
	return p.acceptWords("NOT NULL")
}

func (p *parser) typeArgument() ast.Type {
	p.expect(lexer.Less)
	outer := p.resultBar
	p.resultBar = 0 // every bar between < and > is the type's
	argument := p.typeUnion()
	p.resultBar = outer
	p.expect(lexer.Greater)
	return argument
}

func (p *parser) typeName() ast.Name {
	if i := slices.IndexFunc(longTypeNames, func(name string) bool { return p.spells(0, name) }); i >= 0 {
		name := ast.Name{Offset: p.offset(), Text: longTypeNames[i]}
		p.acceptWords(name.Text)
		name.Text = strings.Replace(name.Text, "TIMEZONE", "TIME ZONE", 1)
		return name
	}
	name := p.name()
	name.Text = strings.ToUpper(name.Text)
	return name
}
