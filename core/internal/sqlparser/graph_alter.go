package sqlparser

import "github.com/ebbgraph/ebb/core/internal/sqlast"

func (p *parser) alterPropertyGraph() *sqlast.AlterPropertyGraph {
	a := &sqlast.AlterPropertyGraph{IfExists: p.accept("if exists"), Name: p.objectName()}
	switch {
	case p.accept("add"):
		a.Vertices = p.elementTables(false)
		if a.Vertices == nil || p.accept("add") || p.is("edge") || p.is("relationship") {
			a.Edges = p.elementTables(true)
			if a.Edges == nil {
				panic(p.expected("VERTEX TABLES or EDGE TABLES"))
			}
		}
	case p.accept("drop"):
		a.Action, a.OfEdges = sqlast.DropElementTables, p.vertexOrEdge()
		p.expect("tables")
		a.Dropped, a.Cascade = p.names(), p.cascades()
	case p.accept("alter"):
		a.OfEdges = p.vertexOrEdge()
		p.expect("table")
		a.Alias = p.name()
		p.alterElementTable(a)
	default:
		p.refuse("renaming a property graph is", "rename")
		panic(p.expected("ADD, DROP or ALTER"))
	}
	return a
}

// vertexOrEdge reads VERTEX, EDGE or a synonym.
func (p *parser) vertexOrEdge() (isEdge bool) {
	if p.acceptAny("edge", "relationship") {
		return true
	}
	if !p.acceptAny("vertex", "node") {
		panic(p.expected("VERTEX or EDGE"))
	}
	return false
}

func (p *parser) alterElementTable(a *sqlast.AlterPropertyGraph) {
	for p.accept("add label") {
		a.Action, a.Labels = sqlast.AddLabels, append(a.Labels, p.labelProperties(p.label()))
	}
	switch {
	case a.Labels != nil:
		return
	case p.accept("drop label"):
		a.Action, a.Labels = sqlast.DropLabel, []sqlast.ElementLabel{{Name: p.label()}}
	default:
		p.expect("alter label")
		name := p.label()
		if p.is("add properties (") {
			p.advance()
			a.Action, a.Labels = sqlast.AddProperties, []sqlast.ElementLabel{p.labelProperties(name)}
			return
		}
		p.expect("drop properties")
		a.Action, a.Labels = sqlast.DropProperties, []sqlast.ElementLabel{{Name: name}}
		p.eachInParentheses(func() { a.Dropped = append(a.Dropped, p.label()) })
	}
	a.Cascade = p.cascades()
}
