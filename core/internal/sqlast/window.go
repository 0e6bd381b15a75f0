package sqlast

import (
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/executor/framing"
)

// Window is what follows OVER, or a definition in a WINDOW clause, which has a Name.
type Window struct {
	ast.At
	Name ast.Name
	// Base is the named window that it adds to, if any. IsBase is set for OVER name, which takes that one's frame too.
	Base        ast.Name
	IsBase      bool
	PartitionBy []ast.Expr
	OrderBy     []SortKey
	Frame       *Frame // or nil
}

// Frame is ROWS, RANGE or GROUPS, with its start and its end.
type Frame struct {
	Unit    framing.Unit
	Bounds  [2]framing.Bound
	Offsets [2]ast.Expr
	Exclude framing.Exclusion
}
