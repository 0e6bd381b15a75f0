package sqlast

import (
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/sqlfunction"
)

// Copy is COPY, from a file or standard input, or to standard output.
type Copy struct {
	Write
	Columns []ast.Name
	// Query stands in place of the table, for one that goes To the output.
	Query *Query
	To    bool
	// File is empty for standard input or output.
	File string
	// Data, if set, is the lines that follow the statement in its script.
	Data *string
	sqlfunction.CopyFormat
	// IsBinary is set for the format that a host converts from or to.
	IsBinary bool
	// These list the columns of the options FORCE_QUOTE, FORCE_NULL and FORCE_NOT_NULL. An empty name stands for all.
	ForceQuote, ForceNull, ForceNotNull []ast.Name
	// Rows, if set, gives the rows in place of a file, with the types of the columns.
	Rows *function.Procedure
}
