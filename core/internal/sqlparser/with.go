package sqlparser

import (
	"slices"

	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
)

// with reads a WITH, if there is one. findReferences must follow the statement that it belongs to.
func (p *parser) with() (tables []sqlast.CommonTable) {
	if !p.accept("with") {
		return nil
	}
	p.enter()
	defer p.leave()
	isRecursive := !among(p.wordAt(1), " as ( ") && p.accept("recursive")
	p.each(func() {
		t := sqlast.CommonTable{Alias: sqlast.Alias{Name: p.name(), Columns: p.optionalNames()}, InRecursiveWith: isRecursive}
		p.expect("as")
		t.NotMaterialized = p.accept("not materialized")
		t.Materialized = !t.NotMaterialized && p.accept("materialized")
		p.refuse("data-modifying statements in WITH are", "( insert", "( update", "( delete")
		t.Query = p.queryInParentheses()
		t.End, t.Search, t.Cycle = p.lastEnd(), p.search(), p.cycle()
		tables = append(tables, t)
	})
	return tables
}

func (p *parser) search() *sqlast.Search {
	if !p.accept("search") {
		return nil
	}
	s := &sqlast.Search{BreadthFirst: p.accept("breadth")}
	if !s.BreadthFirst {
		p.expect("depth")
	}
	p.expect("first by")
	s.Columns, s.Sequence = p.namesAndSet()
	return s
}

func (p *parser) cycle() *sqlast.Cycle {
	if !p.accept("cycle") {
		return nil
	}
	c := &sqlast.Cycle{Marked: &ast.Literal{At: p.at(), Value: true}, Unmarked: &ast.Literal{At: p.at(), Value: false}}
	c.Columns, c.Mark = p.namesAndSet()
	if p.accept("to") {
		c.Marked = p.expr()
		p.expect("default")
		c.Unmarked = p.expr()
	}
	p.expect("using")
	c.Path = p.name()
	return c
}

// namesAndSet reads name, ... SET name.
func (p *parser) namesAndSet() (names []ast.Name, set ast.Name) {
	p.each(func() { names = append(names, p.name()) })
	p.expect("set")
	return names, p.name()
}

// findReferences links the names read since a WITH began to its tables. An inner WITH has had its turn, and so hides these.
// The binder must know how often a table is named before it binds the first place.
func (p *parser) findReferences(tables []sqlast.CommonTable) {
	if tables == nil {
		return
	}
	for _, source := range slices.Backward(p.sources) {
		if source.Start < tables[0].Alias.Name.Offset {
			return
		}
		for i := 0; i < len(tables) && source.Common == nil; i++ {
			t := &tables[i]
			if t.Alias.Name.Text != source.Name || !t.InRecursiveWith && source.Start < t.End {
				continue
			}
			source.Common = t
			if source.Start > t.Alias.Name.Offset && source.Start < t.End {
				t.OwnReferences = append(t.OwnReferences, source)
			} else {
				t.References++
			}
		}
		if p.spend != nil {
			p.spend(len(tables) / 16)
		}
	}
}
