package binder

import (
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/executor/plan"
)

// BindWithin lowers a query that is part of another statement, whose variables it
// cannot see. It returns its pipeline and its columns.
func BindWithin(statement *plan.Statement, q *ast.Query, procedures Procedures, checkpoint func()) (*plan.Pipeline, []plan.Column) {
	b := binder{statement: statement, procedures: procedures, checkpoint: checkpoint}
	result := b.query(q, setting{role: wholeStatement})
	return result.body, result.columns
}
