package sqlast

import "github.com/ebbgraph/ebb/core/internal/ast"

// CreatePropertyGraph is CREATE PROPERTY GRAPH.
type CreatePropertyGraph struct {
	ast.SQL
	Name                   ast.Name
	OrReplace, IfNotExists bool
	Vertices, Edges        []ElementTable
}

// ElementTable declares a table's rows to be vertices or edges.
type ElementTable struct {
	Table, Alias ast.Name
	Key          []ast.Name
	Ends         [2]EdgeEnd // the source, then the destination
	Labels       []ElementLabel
}

// EdgeEnd names a vertex table. Without Columns, a foreign key leads to it.
type EdgeEnd struct {
	Vertices            ast.Name
	Columns, Referenced []ast.Name
}

// ElementLabel is a label with its properties.
type ElementLabel struct {
	Name       ast.Name
	AllColumns bool
	Except     []ast.Name
	Properties []Property
}

// Property is an expression over a row, with the name that the graph gives it.
type Property struct {
	Name  ast.Name
	Value Stored
}

// AlterPropertyGraph is ALTER PROPERTY GRAPH.
type AlterPropertyGraph struct {
	ast.SQL
	Name   ast.Name
	Action GraphAction
	// Vertices and Edges are the tables to add. Alias is the one whose labels change.
	Vertices, Edges []ElementTable
	Alias           ast.Name
	// Labels has those to add, or the one to change, with any properties to add.
	Labels []ElementLabel
	// Dropped names tables or properties.
	Dropped                    []ast.Name
	IfExists, OfEdges, Cascade bool
}

// GraphAction is what an AlterPropertyGraph does.
type GraphAction uint8

// The actions on a property graph.
const (
	AddElementTables GraphAction = iota
	DropElementTables
	AddLabels
	DropLabel
	AddProperties
	DropProperties
)

// DropPropertyGraph is DROP PROPERTY GRAPH.
type DropPropertyGraph struct {
	ast.SQL
	Names             []ast.Name
	IfExists, Cascade bool
}

// Cypher is AGE's cypher(graph, query, parameters) in FROM. Parameters may be nil.
type Cypher struct {
	ast.At
	Graph      ast.Name
	Query      *ast.Query
	Parameters ast.Expr
}

// GraphTable is GRAPH_TABLE in FROM.
type GraphTable struct {
	ast.At
	Graph   ast.Name
	Paths   []ast.Path
	Where   ast.Expr
	Columns []Item
	// Spellings has each word that folding changed, as it was written: by its offset,
	// or after a dot, by the offset of its Column. A Cypher graph's names are not folded.
	Spellings map[int]string
}
