package parser

import (
	"strings"

	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/lexer"
)

// listingWords has the singular and the plural by which each listing is asked for.
var listingWords = [...][2]string{
	ast.Indexes: {"INDEX", "INDEXES"}, ast.Constraints: {"CONSTRAINT", "CONSTRAINTS"}, ast.Functions: {"FUNCTION", "FUNCTIONS"},
	ast.Procedures: {"PROCEDURE", "PROCEDURES"}, ast.Settings: {"SETTING", "SETTINGS"}, ast.Transactions: {"TRANSACTION", "TRANSACTIONS"},
}

// startsShow reports which listing is asked for, if SHOW or TERMINATE is next and asks for one.
func (p *parser) startsShow() (_ ast.Listing, found bool) {
	if p.spells(0, "TERMINATE") {
		return ast.Terminations, true
	}
	const mostQualifiers = 3 // as in SHOW NODE PROPERTY EXISTENCE CONSTRAINTS
	for ahead := 1; p.keyword == lexer.Show && ahead <= 1+mostQualifiers && p.peek(ahead).kind == lexer.Word; ahead++ {
		for listing, words := range listingWords {
			if p.spells(ahead, words[0]) || p.spells(ahead, words[1]) {
				return ast.Listing(listing), !p.spells(ahead, "TRANSACTION ISOLATION")
			}
		}
	}
	return 0, false
}

// shows reads one or more commands that list, and the RETURN that may follow a YIELD.
func (p *parser) shows() *ast.Query {
	branch, yields := ast.Branch{Offset: p.offset()}, true
	for listing, found := p.startsShow(); found && yields; listing, found = p.startsShow() {
		p.countClause()
		show := p.show(listing)
		branch.Clauses, yields = append(branch.Clauses, show), show.YieldAll || len(show.Yields) > 0
	}
	if p.keyword == lexer.Return && !yields {
		panic(syntaxError(p.offset(), "a RETURN after SHOW needs a YIELD before it, such as YIELD *"))
	}
	if head := (ast.Head{Keyword: "RETURN", Offset: p.offset()}); yields && p.acceptKeyword(lexer.Return) {
		branch.Clauses = append(branch.Clauses, p.projection(head, true))
	}
	return &ast.Query{Offset: branch.Offset, Branches: []ast.Branch{branch}}
}

func (p *parser) show(listing ast.Listing) *ast.Show {
	words := listingWords[min(listing, ast.Transactions)]
	show := &ast.Show{Head: ast.Head{Keyword: strings.ToUpper(p.textOf(p.token)) + " " + words[1], Offset: p.offset()}, Listing: listing}
	p.advance()
	if listing > ast.Functions || !p.acceptKeyword(lexer.All) {
		p.showQualifiers(show)
	}
	p.expectWords(words[1], words[0])
	switch {
	case listing == ast.Functions, listing == ast.Procedures:
		// Every role may run them all, so this chooses nothing.
		if p.acceptWords("EXECUTABLE") && p.acceptKeyword(lexer.By) && !p.acceptWords("CURRENT USER") {
			p.name()
		}
	case listing == ast.Terminations, listing >= ast.Settings && p.startsNames():
		names := p.exprs(1)
		show.Names = names[0]
		if len(names) > 1 {
			show.Names = &ast.List{At: ast.At(names[0].Offset()), Items: names}
		}
	}
	show.Rest = &ast.Projection{Head: show.Head, Star: true}
	if p.acceptKeyword(lexer.Yield) {
		show.YieldAll, show.Yields = p.yields()
		p.orderAndPage(show.Rest)
	} else if listing == ast.Terminations && p.keyword == lexer.Where {
		panic(syntaxError(p.offset(), "a WHERE after TERMINATE needs a YIELD before it, and filters only the report; to choose what to end, start with SHOW TRANSACTIONS"))
	}
	show.Rest.Where = p.exprAfter(lexer.Where)
	return show
}

func (p *parser) startsNames() bool {
	return p.kind != lexer.EOF && p.kind != lexer.Semicolon && p.keyword != lexer.Yield && p.keyword != lexer.Where && p.keyword != lexer.Return
}

// showQualifiers reads the words that say which kind of index, constraint or function is wanted.
func (p *parser) showQualifiers(show *ast.Show) {
	switch show.Listing {
	case ast.Indexes:
		for _, index := range indexWords {
			if show.Kind == "" && p.acceptWords(index.word) {
				show.Kind = index.word
			}
		}
	case ast.Constraints:
		show.Entity = p.entityWord()
		p.acceptWords("PROPERTY")
		switch {
		case p.acceptWords("UNIQUE"), p.acceptWords("UNIQUENESS"):
			show.Kind = "UNIQUENESS"
		case p.acceptWords("EXIST"), p.acceptWords("EXISTENCE"):
			show.Kind = "PROPERTY_EXISTENCE"
		case p.acceptWords("TYPE"):
			show.Kind = "PROPERTY_TYPE"
		case p.acceptWords("KEY"):
			show.Kind = "KEY"
		}
	case ast.Functions:
		if p.acceptWords("BUILT IN") {
			show.Kind = "BUILT IN"
		} else if p.acceptWords("USER DEFINED") {
			show.Kind = "USER DEFINED"
		}
	}
}
