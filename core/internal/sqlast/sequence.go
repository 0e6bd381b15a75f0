package sqlast

import (
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

// Sequence is CREATE SEQUENCE or ALTER SEQUENCE.
type Sequence struct {
	ast.SQL
	SequenceOptions
	Alter bool
	// Guarded is IF EXISTS or IF NOT EXISTS.
	Guarded bool
	// Owner is the table and the column of OWNED BY, or is empty for NONE. It is nil if that is not written.
	Owner []ast.Name
}

// SequenceOptions says how a sequence counts. What is not written is zero or nil.
type SequenceOptions struct {
	Name                           ast.Name
	Kind                           sqltype.Kind
	Start, Step, Min, Max, Restart *int64
	// NoMin and NoMax ask for the default bound. Restarts is RESTART, with a value or without.
	NoMin, NoMax, Restarts bool
	Cycles                 *bool
}

// Comment is COMMENT ON. An empty Text removes the comment.
type Comment struct {
	ast.SQL
	// Kind is TABLE, VIEW, SEQUENCE, INDEX, COLUMN or CONSTRAINT. The last two are a Part of the relation.
	Kind           string
	Relation, Part ast.Name
	Text           string
}
