package sqlast

import "github.com/ebbgraph/ebb/core/internal/ast"

// CommonTable is one query of a WITH.
type CommonTable struct {
	Alias Alias
	Query *Query
	// End is the offset after the query.
	End int
	// InRecursiveWith lets every query of its WITH name it, and not only the later ones.
	InRecursiveWith               bool
	Materialized, NotMaterialized bool
	// References counts the places that name it outside its own query. OwnReferences are those within.
	References    int
	OwnReferences []*Table
	Search        *Search // or nil
	Cycle         *Cycle  // or nil
}

// Search is SEARCH DEPTH FIRST or BREADTH FIRST BY columns SET sequence.
type Search struct {
	BreadthFirst bool
	Columns      []ast.Name
	Sequence     ast.Name
}

// Cycle is CYCLE columns SET mark TO marked DEFAULT unmarked USING path.
type Cycle struct {
	Columns          []ast.Name
	Mark, Path       ast.Name
	Marked, Unmarked ast.Expr
}
