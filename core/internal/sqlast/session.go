package sqlast

import "github.com/ebbgraph/ebb/core/internal/ast"

// Preamble is a statement that PostgreSQL's clients and scripts send, and that has nothing to do in Ebb.
type Preamble struct {
	ast.SQL
	// Tag is what PostgreSQL calls the command.
	Tag string
}

// Discard is DISCARD ALL.
type Discard struct{ ast.SQL }
