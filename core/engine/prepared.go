package engine

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/binder"
	"github.com/ebbgraph/ebb/core/internal/spelling"
	"github.com/ebbgraph/ebb/core/internal/sqlbinder"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/expr"
	"github.com/ebbgraph/ebb/executor/plan"
)

// prepared is a statement that a user has asked to keep, by name or by handle.
type prepared struct {
	*known
	name, text string
	// arguments is the highest n of a parameter $n.
	arguments int
	portal    *portal // or nil
}

// portal is a prepared statement's workspace and operators, kept from one run to the next.
type portal struct {
	*executor.Portal
	workspace *workspace
	plan      *plan.Statement
	// rollbacks is the database's count when it was opened. A rollback may renumber keys.
	rollbacks int64
}

const (
	mostPrepared      = 10_000
	mostPreparedBytes = 32 << 20
	// A portal is closed after its run if it, or all of them, hold more than these.
	mostPortalBytes     = 256 << 10
	mostAllPortalsBytes = 8 << 20
)

// newPrepared checks a text, and returns it with its plan if it is a query.
func (db *database) newPrepared(name, text string, parsed ast.Statement) (*prepared, *plan.Statement) {
	if len(db.named)+len(db.handles) == mostPrepared || db.preparedBytes+len(text) > mostPreparedBytes {
		panic(fault.New(fault.Limit, "TooManyPrepared", "a database keeps at most %d prepared statements, of %s in all; deallocate some",
			mostPrepared, formatSize(mostPreparedBytes)))
	}
	p, bound := &prepared{known: &known{parsed: parsed}, name: name, text: text}, &plan.Statement{}
	if query, isQuery := p.parsed.(*ast.Query); isQuery {
		bound = db.bindAs("", query) // the privileges that count are those of each run
	}
	for _, parameter := range bound.Parameters {
		n, _ := strconv.Atoi(parameter.Name) // 0 for one with a name
		p.arguments = max(p.arguments, n)
	}
	p.columns = columnNames(bound)
	db.preparedBytes += len(text)
	return p, bound
}

func (db *database) forget(p *prepared) {
	db.closePortal(p)
	db.preparedBytes -= len(p.text)
}

// prepareHandle answers OpPrepare.
func (db *database) prepareHandle(text string, reply *wire.Reply) {
	db.mustBeIdle()
	if failure := capture(func() {
		p, bound := db.newPrepared("", text, parse(text))
		db.lastHandle++
		db.handles[db.lastHandle], p.name = p, strconv.FormatInt(db.lastHandle, 10)
		reply.Handle, reply.Columns = db.lastHandle, p.columns
		for _, parameter := range bound.Parameters {
			reply.Parameters = append(reply.Parameters, parameter.Name)
		}
	}); failure != nil {
		reply.Error = describe(failure, text)
	}
}

func (db *database) byHandle(handle int64) *prepared {
	if db.handles[handle] == nil {
		panic(protocolError("UnknownHandle", "no prepared statement has the handle %d", handle))
	}
	return db.handles[handle]
}

func (db *database) deallocateHandle(handle int64) {
	db.mustBeIdle()
	db.forget(db.byHandle(handle))
	delete(db.handles, handle)
}

func (db *database) prepare(c *ast.Prepare) {
	if db.named[c.Name.Text] != nil {
		panic(fault.New(fault.Semantic, "PreparedStatementExists", "there is already a prepared statement named %q", c.Name.Text).At(c.Name.Offset))
	}
	var query ast.Statement = c.Query
	if c.Query.SQL == nil {
		db.bind(c.Query) // so that its errors point into this statement's text
		query = parse(c.Text)
	}
	db.named[c.Name.Text], _ = db.newPrepared(c.Name.Text, c.Text, query)
}

func (db *database) byName(name ast.Name) *prepared {
	if db.named[name.Text] == nil {
		panic(fault.New(fault.Semantic, "PreparedStatementNotFound", "there is no prepared statement named %q%s",
			name.Text, spelling.Hint(name.Text, slices.Sorted(maps.Keys(db.named)))).At(name.Offset))
	}
	return db.named[name.Text]
}

func (db *database) deallocate(c *ast.Deallocate) {
	if c.Name.Text != "" {
		db.byName(c.Name)
	}
	for name, p := range db.named {
		if c.Name.Text == "" || name == c.Name.Text {
			db.forget(p)
			delete(db.named, name)
		}
	}
}

// enterPrepared turns an EXECUTE into its prepared statement. Its arguments become
// $1, $2 and so on, beside any parameters of its own.
func (s *statement) enterPrepared(p *prepared, c *ast.Execute) {
	if len(c.Args) != p.arguments {
		panic(fault.New(fault.Argument, "InvalidNumberOfArguments", "the number of arguments of %s is %d, not %d", p.name, p.arguments, len(c.Args)).At(c.Name.Offset))
	}
	var arguments []datum.Value
	if c = inLanguageOf(p, c, s.text); c.IsSQL {
		s.enterTables()
		arguments = s.evaluate(sqlbinder.BindList(c.Args, s.db.sqlEnvironment()))
	} else {
		arguments = s.arguments(c.Args)
	}
	entries := datum.NewEntries(s.Values, s.Params.Len()+len(c.Args))[:0]
	if !s.Params.IsNull() {
		entries = append(entries, s.Params.Entries()...)
	}
	for i, value := range arguments {
		entries = append(entries, datum.Entry{Key: datum.String(s.Values, strconv.Itoa(i+1)), Value: value})
	}
	s.Params, s.text = datum.Map(entries), p.text
}

func (s *statement) arguments(args []ast.Expr) []datum.Value {
	values := datum.NewItems(s.Values, len(args))[:0]
	for _, arg := range args {
		if literal, isLiteral := arg.(*ast.Literal); isLiteral {
			values = append(values, expr.Literal(s.Values, literal.Value))
		}
	}
	if len(values) == len(args) { // which then needed no operators
		return values
	}
	return s.evaluate(binder.BindList(args, s.db.procedures))
}

// evaluate returns the one row of a statement.
func (s *statement) evaluate(bound *plan.Statement) (values []datum.Value) {
	s.requireParameters(bound)
	s.useOperatorsOf(s.ownWorkspace())
	s.replan(&planned{}, bound)
	executor.Open(bound, s.Run, s.environment()).Execute(func(columns []batch.Vector, _ int, _ datum.Entities) {
		for _, column := range columns {
			values = append(values, datum.Copy(s.Values, column[0]))
		}
	})
	return values
}

// chooseWorkspace returns a prepared query's portal's, or else the statement's own.
func (s *statement) chooseWorkspace() *workspace {
	db, p := s.db, s.prepared
	if p == nil || db.settings.noPortalReuse {
		return s.ownWorkspace()
	}
	if _, isQuery := p.parsed.(*ast.Query); !isQuery {
		return s.ownWorkspace()
	}
	if p.portal != nil && (!db.isCurrent(&p.planned) || p.portal.plan != p.plan || p.portal.rollbacks != db.rollbacks) {
		db.closePortal(p)
	}
	if p.portal == nil {
		p.portal = &portal{workspace: newWorkspace(db.portalMem, "portal "+strings.Clone(p.name)), rollbacks: db.rollbacks}
		db.withPortals = append(db.withPortals, p)
	}
	return p.portal.workspace
}

// openPortal returns the operators for a plan: those of the last run, if there are any.
func (s *statement) openPortal(statement *plan.Statement) *executor.Portal {
	if s.useOperatorsOf(s.workspace); s.workspace == s.own {
		return executor.Open(statement, s.Run, s.environment())
	}
	kept := s.prepared.portal
	if s.RowScratch.ResetPeak(); kept.Portal == nil {
		kept.Portal, kept.plan = executor.Open(statement, s.Run, s.environment()), statement
	}
	kept.DeferTo(&s.part.deferred)
	return kept.Portal
}

func (db *database) closePortal(p *prepared) {
	if p.portal != nil {
		p.portal.workspace.mem.Delete()
		p.portal = nil
		db.withPortals = slices.DeleteFunc(db.withPortals, func(other *prepared) bool { return other == p })
	}
}

// closeStalePortals follows a statement. Its own portal stays only if it ran cleanly and is small.
func (db *database) closeStalePortals(s *statement) {
	if w := s.workspaces()[1]; w != nil {
		w.values.Rewind(ctx.Mark{})
		if s.failure != nil || db.space.Written() > s.spilledBefore ||
			w.mem.TreeBytes() > mostPortalBytes || db.portalMem.TreeBytes() > mostAllPortalsBytes {
			db.closePortal(s.prepared)
		}
	}
	for db.portalsFor != db.state && len(db.withPortals) > 0 {
		db.closePortal(db.withPortals[0])
	}
	db.portalsFor = db.state
}
