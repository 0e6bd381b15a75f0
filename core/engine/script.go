package engine

import (
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/sqlbinder"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/executor/function"
)

// checkScript gives each statement the error that it will fail with, whatever those before it do.
// Cypher binds without the schema. SQL is bound only until something may have made a table or a graph.
func (db *database) checkScript(statements []wire.Statement) {
	db.mustBeIdle()
	watch := &schemaWatch{database: db}
	for i, statement := range statements {
		failure := capture(func() { watch.check(parse(statement.Text)) })
		if failure != nil && failure.Offset >= 0 {
			statements[i].Error = describe(failure, statement.Text)
		}
	}
}

// schemaWatch notes when the statements that it has checked may have changed what SQL can name.
type schemaWatch struct {
	*database
	changed bool
}

func (w *schemaWatch) check(parsed ast.Statement) {
	switch c := parsed.(type) {
	case *ast.Query:
		w.bindQuery(c)
	case *ast.Prepare:
		w.bindQuery(c.Query)
	case *ast.Explain:
		if c.Query != nil {
			w.bindQuery(c.Query)
		}
		w.changed = w.changed || c.Execute != nil
	case *ast.Transaction:
		w.changed = w.changed || c.Action == ast.Rollback || c.Action == ast.RollbackTo || w.txn.status == wire.TransactionFailed
	case *ast.SetSetting, *ast.ResetSetting:
	default:
		w.changed = w.changed || !isReport(parsed)
	}
}

func (w *schemaWatch) bindQuery(query *ast.Query) {
	switch {
	case query.SQL == nil:
		w.bind(query)
	case !w.changed:
		environment := w.sqlEnvironment()
		environment.Graphs = w
		sqlbinder.Bind(query.SQL, environment)
	}
}

// AGEFunction implements sqlbinder.Graphs. AGE's functions make and drop graphs.
func (w *schemaWatch) AGEFunction(name string) *function.Def {
	def := w.database.AGEFunction(name)
	w.changed = w.changed || def != nil
	return def
}
