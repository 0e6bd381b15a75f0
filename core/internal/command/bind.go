package command

import (
	"slices"

	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/binder"
	"github.com/ebbgraph/ebb/core/internal/sqlbinder"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/store"
)

// Bind lowers a query of either language, and checks the role's privileges.
func Bind(c *Context, query *ast.Query) *plan.Statement { return BindAs(c, c.State().Role, query) }

// BindAs is Bind with the privileges of another role.
func BindAs(c *Context, role string, query *ast.Query) *plan.Statement {
	bound := bindClauses(c, role, query)
	if query.Graph.NameFrom == nil {
		return bound
	}
	for _, used := range BindList(c, []ast.Expr{query.Graph.NameFrom}, false).Parameters {
		if !slices.ContainsFunc(bound.Parameters, func(other *plan.Expr) bool { return other.Name == used.Name }) {
			bound.Parameters = append(bound.Parameters, used)
		}
	}
	return bound
}

func bindClauses(c *Context, role string, query *ast.Query) *plan.Statement {
	if query.Show() != nil {
		return binder.BindShow(query, c.lister, c.State().Procedures, c.CountNode)
	}
	if query.SQL == nil {
		return binder.Bind(query, c.State().Procedures, c.CountNode)
	}
	environment := sqlEnvironment(c)
	environment.Role = role
	return sqlbinder.Bind(query.SQL, environment)
}

// BindList lowers some expressions to a statement with a column for each.
func BindList(c *Context, list []ast.Expr, isSQL bool) *plan.Statement {
	if isSQL {
		return sqlbinder.BindList(list, sqlEnvironment(c))
	}
	return binder.BindList(list, c.State().Procedures)
}

func sqlEnvironment(c *Context) sqlbinder.Environment {
	state := c.State()
	return sqlbinder.Environment{
		Catalog: state.Tables, Mem: c.Parent, Files: c.Files, Graphs: graphNames{state, c.Shared},
		Role: state.Role, Roles: state.Roles, Restoring: c.restoring, Checkpoint: c.CountNode, Session: c.session, System: c.system,
		InfersTypes: c.InfersTypes,
	}
}

// graphNames implements sqlbinder.Graphs.
type graphNames struct {
	state  State
	shared *Shared
}

func (n graphNames) GraphNamed(offset int, spellings ...string) (string, *store.Graph) {
	name := spellings[max(0, slices.IndexFunc(spellings, func(name string) bool { return n.state.Graphs[name].Graph != nil }))]
	return name, n.state.Graph(name, offset).Graph
}

func (n graphNames) PropertyTypes(graph string) sqlbinder.PropertyTypes {
	return n.state.Graphs[graph].PropertyTypes
}

func (n graphNames) Procedures() []*function.Procedure { return n.state.Procedures() }

func (n graphNames) AGEFunction(name string) *function.Def { return ageFunction(n.shared, name) }
