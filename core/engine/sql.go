package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/binder"
	"github.com/ebbgraph/ebb/core/internal/catalog"
	"github.com/ebbgraph/ebb/core/internal/parser"
	"github.com/ebbgraph/ebb/core/internal/sqlbinder"
	"github.com/ebbgraph/ebb/core/internal/sqlparser"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/lexer"
)

// parse reads a statement of either language.
func parse(text string) (parsed ast.Statement) {
	if lexer.IsSQL(text) {
		return sqlparser.Parse(text)
	}
	if raised := fault.Catch(func() { parsed = parser.Parse(text) }); raised != nil {
		if parsed = parseSQLExecute(text); parsed == nil {
			panic(raised)
		}
	}
	return parsed
}

// parseSQLExecute reads a text as [EXPLAIN] EXECUTE with SQL's arguments, or returns nil.
// That statement serves both languages, so its first words do not tell which it is in.
func parseSQLExecute(text string) (parsed ast.Statement) {
	if fault.Catch(func() { parsed = sqlparser.Parse(text) }) != nil || executeIn(parsed) == nil {
		return nil
	}
	return parsed
}

func executeIn(parsed ast.Statement) *ast.Execute {
	if explain, isExplain := parsed.(*ast.Explain); isExplain {
		return explain.Execute
	}
	execute, _ := parsed.(*ast.Execute)
	return execute
}

// inLanguageOf reads an EXECUTE again if it is for a SQL statement and SQL would read its arguments otherwise.
func inLanguageOf(p *prepared, c *ast.Execute, text string) *ast.Execute {
	differs := func(arg ast.Expr) bool {
		literal, isLiteral := arg.(*ast.Literal)
		if !isLiteral {
			return true
		}
		_, isFloat := literal.Value.(float64)
		return isFloat || strings.Contains(text, `\`)
	}
	if c.IsSQL || p.parsed.(*ast.Query).SQL == nil || !slices.ContainsFunc(c.Args, differs) {
		return c
	}
	return cmp.Or(executeIn(parseSQLExecute(text)), c)
}

func (db *database) bind(query *ast.Query) *plan.Statement { return db.bindAs(db.role, query) }

func (db *database) bindAs(role string, query *ast.Query) *plan.Statement {
	if query.SQL != nil {
		environment := db.sqlEnvironment()
		environment.Role = role
		return sqlbinder.Bind(query.SQL, environment)
	}
	return binder.Bind(query, db.procedures)
}

func (db *database) sqlEnvironment() sqlbinder.Environment {
	return sqlbinder.Environment{
		Catalog: db.catalog, Mem: db.txnMem, Files: db.host.Files, Graphs: db, Role: db.role, Roles: db.roles, Restoring: db.restoring,
	}
}

// enterGraphOf points the run at the graph that a query reads.
func (s *statement) enterGraphOf(query *ast.Query) {
	if query.SQL != nil {
		s.enterTables()
	} else if inUse := s.db.graph().Graph; s.Graph != inUse {
		s.part = s.db.enterGraph(inUse)
	}
}

// enterTables does nothing until there has been a table, since SQL then has none to read.
func (s *statement) enterTables() {
	if tables, exists := s.db.graphs[catalog.Graph]; exists {
		s.part = s.db.enterGraph(tables.Graph)
	}
}
