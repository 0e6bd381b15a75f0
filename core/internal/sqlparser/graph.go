package sqlparser

import (
	"strings"

	"github.com/ebbgraph/ebb/core/internal/ast"
	cypher "github.com/ebbgraph/ebb/core/internal/parser"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/lexer"
)

// graphStatement reads a statement about a property graph, or one of AGE's preamble, or returns nil.
func (p *parser) graphStatement() ast.Statement {
	switch {
	case p.accept("create property graph"):
		return p.createPropertyGraph(false)
	case p.accept("create or replace property graph"):
		return p.createPropertyGraph(true)
	case p.accept("drop property graph"):
		drop := p.drop(false)
		return &sqlast.DropPropertyGraph{Names: drop.Names, IfExists: drop.IfExists, Cascade: drop.Cascade}
	case p.accept("alter property graph"):
		return p.alterPropertyGraph()
	case p.accept("create extension"):
		p.accept("if not exists")
		requireBuiltIn(p.label())
		for p.accept("with"); p.acceptAny("schema", "version"); {
			p.optionValue()
		}
		p.accept("cascade")
		return &sqlast.Preamble{Tag: "CREATE EXTENSION"}
	case p.accept("load"):
		requireBuiltIn(ast.Name{Offset: p.offset(), Text: p.stringValue()})
		return &sqlast.Preamble{Tag: "LOAD"}
	default:
		return nil
	}
}

// requireBuiltIn also takes the library's path, as in '$libdir/plugins/age.so'. Dumps name
// the others for no more than a random UUID, and any other use of them fails where it stands.
func requireBuiltIn(name ast.Name) {
	if file := name.Text[strings.LastIndexByte(name.Text, '/')+1:]; !among(file, " age age.so plpgsql pgcrypto uuid-ossp ") {
		panic(unsupported(name.Offset, `extensions such as "%.60s" are not supported; only age is built in`, name.Text))
	}
}

// graphSource reads GRAPH_TABLE(...) or cypher(...), or returns nil.
func (p *parser) graphSource() sqlast.FromItem {
	switch at := p.at(); {
	case p.accept("graph_table ("):
		return p.graphTable(at)
	case p.accept("cypher ("):
		return p.cypher(at)
	default:
		return nil
	}
}

func (p *parser) cypher(at ast.At) *sqlast.Cypher {
	if p.accept("null , null )") {
		return p.cypherPreparedBefore(at)
	}
	if p.kind != lexer.String {
		panic(p.expected("the name of a graph, in single quotes"))
	}
	c := &sqlast.Cypher{At: at, Graph: ast.Name{Offset: p.offset(), Text: p.stringValue()}}
	p.expect(",")
	if p.kind != lexer.String || p.text[p.start] != '$' {
		panic(p.expected("a Cypher query between two $$"))
	}
	start, end := p.offset(), int(p.end)
	tag := strings.IndexByte(p.text[start+1:], '$') + len("$$")
	c.Query = cypher.ParseQuery(p.text[:end-tag], start+tag, p.spend)
	p.advance()
	if p.accept(",") {
		c.Parameters = p.expr()
	}
	p.expect(")")
	return c
}

// cypherPreparedBefore is cypher(NULL, NULL), by which AGE's drivers run what they have passed to age_prepare_cypher.
func (p *parser) cypherPreparedBefore(at ast.At) *sqlast.Cypher {
	var graph, query string
	if p.preparedCypher != nil {
		graph, query = p.preparedCypher()
	}
	if query == "" {
		panic(syntaxError(int(at), "cypher(NULL, NULL) must follow a call of age_prepare_cypher"))
	}
	// The query is put after the statement, so that its errors point at nothing in that.
	parsed := cypher.ParseQuery(p.text+"\n"+query, len(p.text)+1, p.spend)
	return &sqlast.Cypher{At: at, Graph: ast.Name{Offset: int(at), Text: graph}, Query: parsed}
}

func (p *parser) createPropertyGraph(orReplace bool) *sqlast.CreatePropertyGraph {
	c := &sqlast.CreatePropertyGraph{OrReplace: orReplace, IfNotExists: !orReplace && p.accept("if not exists"), Name: p.objectName()}
	c.Vertices, c.Edges = p.elementTables(false), p.elementTables(true)
	return c
}

// elementTables reads VERTEX TABLES (...) or EDGE TABLES (...), or returns nil.
func (p *parser) elementTables(areEdges bool) (tables []sqlast.ElementTable) {
	if areEdges && p.acceptAny("edge tables", "relationship tables") || !areEdges && p.acceptAny("vertex tables", "node tables") {
		p.eachInParentheses(func() { tables = append(tables, p.elementTable(areEdges)) })
	}
	return tables
}

func (p *parser) elementTable(isEdge bool) sqlast.ElementTable {
	e := sqlast.ElementTable{Table: p.objectName()}
	e.Alias = e.Table
	if p.accept("as") {
		e.Alias = p.name()
	}
	if p.accept("key") {
		e.Key = p.names()
	}
	if isEdge {
		e.Ends = [2]sqlast.EdgeEnd{p.edgeEnd("source"), p.edgeEnd("destination")}
	}
	if !p.is("label") && !p.is("default label") {
		label := p.labelProperties(e.Alias)
		if p.accept("label") { // DuckPGQ's order
			label.Name = p.label()
		}
		e.Labels = append(e.Labels, label)
		return e
	}
	for {
		switch {
		case p.accept("label"):
			e.Labels = append(e.Labels, p.labelProperties(p.label()))
		case p.accept("default label"):
			e.Labels = append(e.Labels, p.labelProperties(e.Alias))
		default:
			return e
		}
	}
}

func (p *parser) edgeEnd(keyword string) (end sqlast.EdgeEnd) {
	p.expect(keyword)
	if !p.is("key (") {
		return sqlast.EdgeEnd{Vertices: p.objectName()}
	}
	p.advance()
	end.Columns = p.names()
	p.expect("references")
	end.Vertices, end.Referenced = p.objectName(), p.optionalNames()
	return end
}

func (p *parser) labelProperties(name ast.Name) sqlast.ElementLabel {
	label := sqlast.ElementLabel{Name: name}
	switch {
	case p.accept("no properties"):
	case p.acceptAny("properties all columns", "properties are all columns"):
		label.AllColumns = true
		if p.accept("except") {
			label.Except = p.names()
		}
	case p.accept("properties"):
		p.eachInParentheses(func() {
			property := sqlast.Property{Name: ast.Name{Offset: p.offset()}, Value: p.stored(noOperator)}
			if column, isColumn := property.Value.Expr.(*sqlast.Column); p.accept("as") {
				property.Name = p.label()
			} else if isColumn {
				property.Name.Text = column.Name
			} else {
				panic(syntaxError(property.Name.Offset, "a property that is an expression needs a name; add AS and one"))
			}
			label.Properties = append(label.Properties, property)
		})
	default:
		label.AllColumns = true
	}
	return label
}
