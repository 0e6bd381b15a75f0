package binder

import (
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
)

// Lister gives the procedure that answers a SHOW, and how many of its first columns come without a YIELD.
// Its one parameter takes the command's Names.
type Lister func(*ast.Show) (procedure *function.Procedure, shown int)

// BindShow is Bind for a query that starts with a SHOW. Columns keep the order in which they were yielded.
func BindShow(q *ast.Query, lister Lister, procedures Procedures, checkpoint func()) *plan.Statement {
	b := binder{statement: &plan.Statement{}, procedures: procedures, checkpoint: checkpoint}
	enclosing := b.open(setting{role: wholeStatement, readOnly: true})
	var columns []plan.Column
	for _, clause := range q.Branches[0].Clauses {
		b.begin(clause.Heading())
		if show, isShow := clause.(*ast.Show); isShow {
			columns = append(columns, b.show(show, lister)...)
		} else {
			columns = b.projection(withStarAs(clause.(*ast.Projection), columns))
		}
	}
	b.statement.Body, b.statement.Columns = b.close(enclosing), columns
	return b.statement
}

func (b *binder) show(c *ast.Show, lister Lister) []plan.Column {
	procedure, shown := lister(c)
	yields := c.Yields
	if c.YieldAll {
		yields = yieldEach(procedure.Columns, c.Offset)
	} else if len(yields) == 0 {
		yields = yieldEach(procedure.Columns[:shown], c.Offset)
	}
	step := &plan.CallProcedure{Origin: b.origin, Procedure: procedure}
	if c.Names != nil {
		step.Args = []*plan.Expr{require(b.expr(c.Names), procedure.Params[0].Type, c.Keyword)}
	}
	columns := b.yield(step, yields)
	b.emit(step)
	b.projection(c.Rest)
	return columns
}

// withStarAs spells out a RETURN's star, which would otherwise sort the columns by name.
func withStarAs(c *ast.Projection, columns []plan.Column) *ast.Projection {
	if !c.Star {
		return c
	}
	spelled := *c
	spelled.Star, spelled.Items = false, nil
	for _, column := range columns {
		spelled.Items = append(spelled.Items, ast.Item{Offset: c.Offset, Value: &ast.Variable{At: ast.At(c.Offset), Name: column.Name}})
	}
	spelled.Items = append(spelled.Items, c.Items...)
	return &spelled
}
