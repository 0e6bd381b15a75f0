// Package dialect parses a statement in whichever of Cypher and SQL it is written in.
package dialect

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/parser"
	"github.com/ebbgraph/ebb/core/internal/sqlparser"
	"github.com/ebbgraph/ebb/lexer"
)

// Parse reads one statement. spend may be nil.
func Parse(text string, spend lexer.Spend) ast.Statement {
	return ParseGiven(text, sqlparser.Given{}, spend)
}

// ParseGiven is Parse with what a client has said of the statement, which matters only to SQL.
func ParseGiven(text string, given sqlparser.Given, spend lexer.Spend) (parsed ast.Statement) {
	if lexer.IsSQL(text) {
		return given.Parse(text, spend)
	}
	raised := syntaxError(func() { parsed = parser.Parse(text, spend) })
	if raised == nil {
		return parsed
	}
	if parsed = parseSQLExecute(text, spend); parsed == nil {
		panic(raised)
	}
	return parsed
}

// syntaxError catches what is wrong with a text, and lets a cancellation through.
func syntaxError(parse func()) *fault.Error {
	raised := fault.Catch(parse)
	if raised != nil && raised.Class == fault.Cancelled {
		panic(raised)
	}
	return raised
}

// parseSQLExecute reads a text as [EXPLAIN] EXECUTE with SQL's arguments, or returns nil.
// That statement serves both languages, so its first words do not tell which it is in.
func parseSQLExecute(text string, spend lexer.Spend) (parsed ast.Statement) {
	if syntaxError(func() { parsed = sqlparser.Parse(text, spend) }) != nil || ExecuteIn(parsed) == nil {
		return nil
	}
	return parsed
}

// ExecuteIn returns the EXECUTE that a statement is or explains, or nil.
func ExecuteIn(parsed ast.Statement) *ast.Execute {
	if explain, isExplain := parsed.(*ast.Explain); isExplain {
		return explain.Execute
	}
	execute, _ := parsed.(*ast.Execute)
	return execute
}

// ExecuteFor reads an EXECUTE again if it is for a SQL statement and SQL would read its arguments otherwise.
func ExecuteFor(prepared *ast.Query, c *ast.Execute, text string) *ast.Execute {
	differs := func(arg ast.Expr) bool {
		literal, isLiteral := arg.(*ast.Literal)
		if !isLiteral {
			return true
		}
		_, isFloat := literal.Value.(float64)
		return isFloat || strings.Contains(text, `\`)
	}
	if c.IsSQL || prepared.SQL == nil || !slices.ContainsFunc(c.Args, differs) {
		return c
	}
	return cmp.Or(ExecuteIn(parseSQLExecute(text, nil)), c)
}
