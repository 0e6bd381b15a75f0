// Package sqlbinder turns a SQL statement into the same steps that Cypher becomes.
// A table's row is a vertex, so tables that are joined are the vertices of one Match,
// and the planner chooses their order and their indexes. Every expression gets a SQL
// type here; where SQL and Cypher differ, the plan calls one of SQL's own functions.
package sqlbinder

import (
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/catalog"
	cypher "github.com/ebbgraph/ebb/core/internal/parser"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/core/internal/syscatalog"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/hostio"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

// Environment is what a statement's names may refer to.
type Environment struct {
	Catalog catalog.Catalog
	// Mem is the parent of the binder's context, which is gone when it returns.
	Mem    *ctx.Context
	Files  hostio.Files
	Graphs Graphs
	// Session gives that of whichever statement is running, since a plan may outlive the one that bound it.
	Session func() Session
	System  syscatalog.Current
	// Role is the one whose privileges apply, or empty for the owner. Roles is all that there are.
	Role  string
	Roles []string
	// Restoring is set while a file's definitions are run.
	Restoring bool
	// InfersTypes is set when each parameter is to get one type, as in PostgreSQL, and not to take any value.
	InfersTypes bool
	// Checkpoint, which may be nil, is called for each part of the tree.
	Checkpoint func()
	// asOwner is set within a view, whose query reads with the owner's privileges.
	asOwner bool
}

// Bind lowers a query or a write. It panics with a *fault.Error that has an offset.
func Bind(written ast.Statement, environment Environment) *plan.Statement {
	return environment.bind(func(b *binder) {
		switch s := written.(type) {
		case *sqlast.Query:
			b.isQuery = true
			b.returns(b.query(s))
		case *sqlast.Insert:
			b.returns(b.insert(s))
		case *sqlast.Update:
			b.returns(b.update(s))
		case *sqlast.Delete:
			b.returns(b.delete(s))
		case *sqlast.Copy:
			if s.To {
				b.returns(b.copyTo(s))
			} else {
				b.copyFrom(s)
			}
		}
	})
}

// BindList lowers the arguments of an EXECUTE to a statement with a column for each.
func BindList(written []ast.Expr, environment Environment) *plan.Statement {
	return environment.bind(func(b *binder) {
		b.begin("EXECUTE", 0)
		var columns relation
		for _, e := range written {
			columns = append(columns, column{typed: b.expr(e)})
		}
		b.returns(columns)
	})
}

// bind makes a statement of the steps that write emits.
func (e Environment) bind(write func(b *binder)) *plan.Statement {
	b := &binder{Environment: e, statement: &plan.Statement{}, frame: &frame{once: true}, scope: &scope{}}
	defer func() {
		if b.constants != nil {
			b.constants.Mem.Delete()
		}
	}()
	write(b)
	b.statement.Body = b.pipeline()
	return b.statement
}

type binder struct {
	Environment
	statement *plan.Statement
	*frame
	scope *scope
	// grouping is set where an aggregate may be called. Elsewhere, place names the clause that refuses one.
	grouping *grouping
	place    string
	// isQuery is set if the statement changes no table.
	isQuery bool
	// isStored is set for an expression that the catalog is to keep, and which so must name no other table.
	isStored bool
	// parameterIn names the parameter that a slot holds, if that has no type yet.
	parameterIn map[plan.Slot]string
	// inDefault is set while a column's default is written out, which needs no privilege.
	inDefault bool
	// inSystem is set while one of syscatalog's definitions is.
	inSystem bool
	// sequences has the one of each call of nextval or its kin so far, and nil for lastval.
	sequences []*catalog.Sequence
	// tableOf has the table of each slot that holds a row of one.
	tableOf map[plan.Slot]*catalog.Table
	// common has the queries that may be read in several places.
	common map[*sqlast.Query]*commonTable
	graphSources
	viewSources
	// constants is where literals are converted, once there has been one.
	constants *function.Env
	// depth and size are of the tree so far, with each common table written out wherever it is used.
	depth, size int
}

// returns makes the statement give some columns.
func (b *binder) returns(columns relation) {
	declared := make([]sqltype.Type, len(columns))
	for i, c := range columns {
		declared[i], columns[i].typed = c.of, b.shown(c.typed)
		if c.of.NamesObject() {
			declared[i] = text
		}
	}
	for i, c := range b.computed(columns) {
		b.statement.Columns = append(b.statement.Columns, plan.Column{
			Name: c.name, Slot: c.Slot, IsJSON: c.of == jsonb, OID: declared[i].OID(), Modifier: declared[i].Modifier(),
		})
	}
}

// enter starts on a part of the tree that may contain its like; leave ends it.
func (b *binder) enter(offset int) {
	if b.Checkpoint != nil {
		b.Checkpoint()
	}
	b.depth, b.size = b.depth+1, b.size+1
	switch {
	case b.depth > cypher.MaxExpressionDepth:
		panic(tooLarge(offset, "the statement is more than %d levels deep", cypher.MaxExpressionDepth))
	case b.size > cypher.MaxTokens, len(b.statement.Slots) > mostSlots:
		panic(tooLarge(offset, "the statement is too large once its stars, subqueries and common tables are written out"))
	case b.depth%(batch.CallsPerStack/4) == 0: // each level is several calls
		batch.EmptyHostStack()
	}
}

func (b *binder) leave() { b.depth-- }

const mostSlots = 50_000

func tooLarge(offset int, format string, args ...any) *fault.Error {
	return fault.New(fault.Limit, "StatementTooLarge", format, args...).At(offset)
}

// invalid is an error in what a statement asks for. Its code is PostgreSQL's name for the condition.
//
//go:noinline
func invalid(code string, offset int, format string, args ...any) *fault.Error {
	return fault.New(fault.Semantic, code, format, args...).At(offset)
}

//go:noinline
func mismatch(code string, offset int, format string, args ...any) *fault.Error {
	return fault.New(fault.Type, code, format, args...).At(offset)
}

//go:noinline
func syntaxError(offset int, format string, args ...any) *fault.Error {
	return fault.New(fault.Syntax, "UnexpectedSyntax", format, args...).At(offset)
}

//go:noinline
func unsupported(offset int, format string, args ...any) *fault.Error {
	return fault.New(fault.Syntax, "UnsupportedFeature", format, args...).At(offset)
}
