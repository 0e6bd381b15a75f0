package command

import (
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/database"
	"github.com/ebbgraph/ebb/core/internal/dialect"
	"github.com/ebbgraph/ebb/core/wire"
)

// CheckScript gives each statement the error that it will fail with, whatever those before it do.
// Cypher binds without the schema. SQL is bound only until something may have made a table or a graph.
func CheckScript(c *Context, statements []wire.Statement, inFailedTransaction bool) {
	checker := &scriptChecker{Context: c, inFailedTransaction: inFailedTransaction}
	for i, statement := range statements {
		failure := database.Capture(func() { checker.check(dialect.Parse(statement.Text, nil)) })
		if failure != nil && failure.Offset >= 0 {
			statements[i].Error = database.Describe(failure, statement.Text)
		}
	}
}

type scriptChecker struct {
	*Context
	inFailedTransaction bool
	// changed is whether the statements so far may have changed what SQL can name.
	changed bool
}

func (k *scriptChecker) check(parsed ast.Statement) {
	switch s := parsed.(type) {
	case *ast.Query:
		k.bind(s)
	case *ast.Prepare:
		k.bind(s.Query)
	case *ast.Explain:
		if s.Query != nil {
			k.bind(s.Query)
		}
		k.changed = k.changed || s.Execute != nil
	case *ast.Transaction:
		k.changed = k.changed || s.Action == ast.Rollback || s.Action == ast.RollbackTo || k.inFailedTransaction
	case *ast.SetSetting, *ast.ResetSetting:
	default:
		k.changed = k.changed || !IsReport(parsed)
	}
}

func (k *scriptChecker) bind(query *ast.Query) {
	if query.SQL == nil || !k.changed {
		k.changed = Bind(k.Context, query).CallsWriter || k.changed // AGE's functions make and drop graphs
	}
}
