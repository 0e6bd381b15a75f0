package sqlast

import "github.com/ebbgraph/ebb/core/internal/ast"

// CreateView is CREATE [OR REPLACE] VIEW.
type CreateView struct {
	ast.SQL
	Name      ast.Name
	OrReplace bool
	Columns   []ast.Name
	// Invoker and Barrier are the options security_invoker and security_barrier.
	Invoker, Barrier bool
	Query            *Query
	// Text is the query's, which starts at TextOffset in the statement.
	Text       string
	TextOffset int
}
