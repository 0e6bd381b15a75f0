package parser

import (
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/lexer"
)

// merge reads path (ON (CREATE | MATCH) SET items)*.
func (p *parser) merge(head ast.Head) *ast.Merge {
	merge := &ast.Merge{Head: head, Path: p.path()}
	limitElements(merge.Path)
	for offset := p.offset(); p.acceptKeyword(lexer.On); offset = p.offset() {
		action, keyword := &merge.OnCreate, "ON CREATE"
		if !p.acceptKeyword(lexer.Create) {
			p.expectKeyword(lexer.Match)
			action, keyword = &merge.OnMatch, "ON MATCH"
		}
		p.expectKeyword(lexer.Set)
		if *action == nil {
			*action = &ast.Set{Head: ast.Head{Keyword: keyword, Offset: offset}}
		}
		(*action).Items = p.setItems((*action).Items)
	}
	return merge
}

// setItems appends the items of one SET.
func (p *parser) setItems(items []ast.SetItem) []ast.SetItem {
	for more := true; more; more = p.accept(lexer.Comma) {
		item := p.changed(ast.AddLabels)
		switch {
		case item.Labels != nil:
		case item.Key == nil && p.accept(lexer.PlusEqual):
			item.Action, item.Value = ast.MergeProperties, p.expr()
		default:
			p.expect(lexer.Equal)
			item.Value = p.expr()
		}
		items = append(items, item)
	}
	return items
}

func (p *parser) remove(head ast.Head) *ast.Set {
	remove := &ast.Set{Head: head}
	for more := true; more; more = p.accept(lexer.Comma) {
		offset, item := p.offset(), p.changed(ast.RemoveLabels)
		if item.Key != nil {
			item.Value = &ast.Literal{At: ast.At(offset)}
		} else if item.Labels == nil {
			panic(syntaxError(offset, "REMOVE takes a property, as in n.key, or labels, as in n:Label; DELETE removes a whole vertex or edge"))
		}
		remove.Items = append(remove.Items, item)
	}
	return remove
}

// changed reads what an item of SET or REMOVE changes: a property, labels or a whole entity.
func (p *parser) changed(onLabels ast.Action) ast.SetItem {
	target := p.exprAbove(postfixOnly)
	p.tried.operator = false
	if p.keyword == lexer.Is {
		p.advance()
		return ast.SetItem{Action: onLabels, Target: target, Labels: p.labels()}
	}
	switch e := target.(type) {
	case *ast.Property:
		return ast.SetItem{Action: ast.SetProperty, Target: e.Owner, Key: &ast.Literal{At: e.At, Value: e.Key}}
	case *ast.Index:
		return ast.SetItem{Action: ast.SetProperty, Target: e.Owner, Key: e.Index}
	case *ast.LabelTest:
		return ast.SetItem{Action: onLabels, Target: e.Entity, Labels: e.Labels}
	}
	return ast.SetItem{Action: ast.ReplaceProperties, Target: target}
}

// delete reads what follows DELETE, DETACH or NODETACH.
func (p *parser) delete(head ast.Head, first lexer.Keyword) *ast.Delete {
	if first != lexer.Delete {
		p.expectKeyword(lexer.Delete)
		head.Keyword += " DELETE"
	}
	return &ast.Delete{Head: head, Detach: first == lexer.Detach, Targets: p.exprs(0)}
}

// foreach reads ( name IN list | clauses ).
func (p *parser) foreach(head ast.Head) *ast.Foreach {
	p.enter()
	p.expect(lexer.LeftParen)
	loop := &ast.Foreach{Head: head}
	loop.Item, loop.List = p.itemInList()
	p.expect(lexer.Bar)
	loop.Body = p.clauseList()
	p.expect(lexer.RightParen)
	p.leave()
	return loop
}
