// Package command carries out the statements that have no plan of their own: DDL, SHOW,
// IMPORT and EXPORT. It also gives plans what they need of the catalog: names, rules,
// procedures and AGE's functions. All of it reaches the connection through Statement.
package command

import (
	"slices"
	"sync"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/database"
	"github.com/ebbgraph/ebb/core/internal/planner"
	"github.com/ebbgraph/ebb/core/internal/sqlbinder"
	"github.com/ebbgraph/ebb/core/internal/syscatalog"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor"
	"github.com/ebbgraph/ebb/executor/algorithm"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/schema"
	"github.com/ebbgraph/ebb/executor/store"
	"github.com/ebbgraph/ebb/executor/write"
)

// Statement is what a command may use of the statement that runs it.
type Statement interface {
	executor.Transactions
	sqlbinder.Session
	syscatalog.Connection
	State() State
	// ChangeCatalog gives the transaction an edited copy of its catalog. Whatever graph or
	// index is in one of its catalogs but not in the last is freed when it ends.
	ChangeCatalog(edit func(next *database.Catalog))
	// Join returns the transaction's part in a graph, and its queue of deferred triggers.
	Join(graph *store.Graph) (*store.Txn, *write.Queue)
	// Describe names the result's columns. It must come before any checkpoint.
	Describe(columns ...string)
	Emit(columns []batch.Vector, n int, entities datum.Entities)
	ListSettings() []Setting
	// CheckSetting fails as SET would, and changes nothing.
	CheckSetting(name, value string)
	// ListActivity lists every connection's for the owner, and for a role only this connection's.
	ListActivity() []Activity
}

// State is all that decides what a statement's names mean, and how it is planned.
type State struct {
	*database.Catalog
	Role    string // empty for the owner
	InUse   string // which another connection may have dropped
	Planner planner.Settings
}

// GraphInUse fails if the graph is not there.
func (s State) GraphInUse() database.Graph { return s.Graph(s.InUse, fault.Nowhere) }

// KnownRoles has the connection's own too, which a host may give it without CREATE ROLE.
func (s State) KnownRoles() []string {
	if at, exists := slices.BinarySearch(s.Roles, s.Role); !exists && s.Role != "" {
		return slices.Insert(slices.Clone(s.Roles), at, s.Role)
	}
	return s.Roles
}

// MustBeOwner guards a change of the schema.
func (s State) MustBeOwner() {
	if s.Role != "" {
		panic(fault.New(fault.Permission, "NotTheOwner", "the role %s cannot change the schema; only the owner can", s.Role))
	}
}

// Context is a statement with the run that it executes in. It serves one statement after
// another, because the operators that a portal keeps refer to it.
type Context struct {
	*batch.Run
	Statement
	*Shared
	// Parent is the parent of contexts that are needed outside the operators, as while binding.
	Parent *ctx.Context
	// PreparedCypher is the connection's.
	PreparedCypher *PreparedCypher
	// InfersTypes is as in sqlbinder.Environment.
	InfersTypes bool
	// OnlyRead is set by a command that was taken for a writer, and turned out not to be.
	OnlyRead bool
	// restoring is set while a file's definitions are run, over data that obeys them already.
	restoring bool
	// image is what the file has of the index that is being restored, or nil.
	image []byte
}

// Shared is what the Contexts of one database have in common.
type Shared struct {
	DB *database.Database
	// Running is the one whose statement is being stepped. Rules, procedures and functions
	// outlive the statement that made them, and find the one that calls them here.
	Running    *Context
	Algorithms *algorithm.Library
	// validated is the last catalog whose SQL is known to replay.
	validated *database.Catalog
	// numbered is the last catalog that a statement has read system tables of, and objects gives its objects their OIDs.
	numbered *database.Catalog
	objects  *syscatalog.Objects
	// defined has the rows of each procedure that the host has defined.
	defined map[string]*ctx.Context
}

// NewShared gives a new database its built-in procedures.
func NewShared(db *database.Database) *Shared {
	shared := &Shared{DB: db, validated: db.Catalog, defined: map[string]*ctx.Context{}}
	shared.Algorithms = algorithm.NewLibrary(algorithmHost{shared})
	db.Catalog.Procedures = sync.OnceValue(func() []*function.Procedure { return append(builtInProcedures(shared), algorithm.Procedures()...) })
	return shared
}

func (s *Shared) session() sqlbinder.Session { return s.Running.Statement }

// Enter points the run at a graph.
func (c *Context) Enter(graph *store.Graph) {
	c.Graph = graph
	c.Txn, _ = c.Join(graph)
}

// EnterTables does nothing until there has been a table, since SQL then has none to read.
func (c *Context) EnterTables() {
	if rows := c.State().Rows(); rows != nil {
		c.Enter(rows)
	}
}

// SchemaOf implements executor.Graphs.
func (c *Context) SchemaOf(graph *store.Graph) *schema.Schema { return c.State().SchemaOf(graph) }

// Environment is that of the graph which the run is in.
func (c *Context) Environment() executor.Environment {
	state := c.State()
	_, deferred := c.Join(c.Graph)
	return executor.Environment{Schema: state.SchemaOf(c.Graph), Role: state.Role, Deferred: deferred, Graphs: c, Transactions: c}
}
