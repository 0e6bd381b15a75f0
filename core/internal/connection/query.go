package connection

import (
	"slices"
	"strconv"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/command"
	"github.com/ebbgraph/ebb/core/internal/dialect"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/executor/expr"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/store"
)

// binding is a query that was bound to learn whether it writes. It serves again if the state has not changed.
type binding struct {
	bound *plan.Statement
	state command.State
}

func planWrites(bound *plan.Statement) bool { return bound.Body.Writes() || bound.CallsWriter }

// queryWrites binds SQL again after a change of the catalog, since a view that it reads may have come to call nextval.
func queryWrites(s *statement, entry *cacheEntry) bool {
	query := entry.parsed.(*ast.Query)
	if entry.boundIn == nil || query.SQL != nil && entry.boundIn != s.State().Catalog {
		s.binding = binding{command.Bind(s.context(), query), s.State()}
		entry.writes, entry.boundIn = planWrites(s.binding.bound), s.binding.state.Catalog
	}
	return entry.writes
}

// query runs a query, in its portal if it is prepared.
func query(s *statement, entry *cacheEntry) {
	c, parsed := s.context(), entry.parsed.(*ast.Query)
	if parsed.Graph.NameFrom != nil { // a plan is for one graph, so none is kept
		useOperatorsOf(s, ownWorkspace(s))
	} else if entry.IsCurrent(c) {
		if entry.Graph != c.Graph {
			c.Enter(entry.Graph)
		}
		bound := entry.Plan // another statement may replan the entry while this one pauses
		describeQuery(s, parsed, entry.columns, bound)
		command.RefreshJoinIndexes(c, bound)
		openPortal(s, bound).Execute(s.worker.emit)
		return
	}
	enterGraphOf(c, parsed)
	bound := s.binding.bound
	if bound == nil || s.binding.state != s.State() {
		bound = command.Bind(c, parsed)
	}
	entry.columns = columnNames(bound)
	describeQuery(s, parsed, entry.columns, bound)
	if s.Mem == nil {
		useOperatorsOf(s, ownWorkspace(s))
	}
	entry.Replan(c, bound)
	openPortal(s, bound).Execute(s.worker.emit)
}

// enterGraphOf points the run at the graph that a query reads.
func enterGraphOf(c *command.Context, query *ast.Query) {
	if query.SQL != nil {
		c.EnterTables()
		return
	}
	_, graph := command.GraphFor(c, query.Graph)
	c.Enter(graph.Graph)
}

func describeQuery(s *statement, query *ast.Query, columns []string, bound *plan.Statement) {
	command.RequireParameters(s.context(), bound)
	if s.described != nil {
		s.described.noteColumns(bound.Columns)
		s.output.useTypes(s.described.description.Types)
	}
	s.columns, s.output.columns, s.started = columns, bound.Columns, true
	s.copy = (*wire.Copy)(bound.Copy)
	if !s.namesGraphs {
		return
	}
	state, read := s.State(), bound.Graphs
	if query.SQL == nil {
		read = []*store.Graph{s.Graph}
	}
	for _, name := range state.GraphNames() {
		if graph := state.Graphs[name].Graph; slices.Contains(read, graph) {
			s.graphs = append(s.graphs, wire.GraphName{Name: name, Serial: graph.Serial()})
		}
	}
}

func columnNames(bound *plan.Statement) (names []string) {
	for _, column := range bound.Columns {
		names = append(names, column.Name)
	}
	return names
}

// executeWrites reports whether an EXECUTE does: by its arguments, or if it runs, by its query.
func executeWrites(s *statement, c *ast.Execute, runs bool) bool {
	p := s.conn.prepared.byName(c.Name)
	c = dialect.ExecuteFor(p.parsed.(*ast.Query), c, s.text)
	return runs && preparedWrites(s, p) || c.IsSQL && command.BindList(s.context(), c.Args, true).CallsWriter
}

func preparedWrites(s *statement, p *prepared) bool {
	own := s.text
	s.text = p.text // which an error points into
	writes := queryWrites(s, p.cacheEntry)
	s.text = own
	return writes
}

func executePrepared(s *statement, c *ast.Execute) {
	s.prepared = s.conn.prepared.byName(c.Name)
	useWorkspace(s, s.conn.prepared.workspaceFor(s))
	readParams(s)
	passArguments(s, s.prepared, c)
	query(s, s.prepared.cacheEntry)
}

// passArguments turns an EXECUTE into its prepared statement. Its arguments become
// $1, $2 and so on, beside any parameters of its own.
func passArguments(s *statement, p *prepared, c *ast.Execute) {
	if len(c.Args) != p.arguments {
		panic(fault.New(fault.Argument, "InvalidNumberOfArguments", "the number of arguments of %s is %d, not %d", p.name, p.arguments, len(c.Args)).At(c.Name.Offset))
	}
	arguments := evaluateArguments(s, dialect.ExecuteFor(p.parsed.(*ast.Query), c, s.text))
	entries := datum.NewEntries(s.Values, s.Params.Len()+len(arguments))[:0]
	if !s.Params.IsNull() {
		entries = append(entries, s.Params.Entries()...)
	}
	for i, value := range arguments {
		entries = append(entries, datum.Entry{Key: datum.String(s.Values, strconv.Itoa(i+1)), Value: value})
	}
	s.Params, s.text = datum.Map(entries), p.text
}

func evaluateArguments(s *statement, c *ast.Execute) []datum.Value {
	values := datum.NewItems(s.Values, len(c.Args))[:0]
	for _, arg := range c.Args {
		if literal, isLiteral := arg.(*ast.Literal); isLiteral && !c.IsSQL {
			values = append(values, expr.Literal(s.Values, literal.Value))
		}
	}
	if len(values) == len(c.Args) { // which then needed no operators
		return values
	}
	if c.IsSQL {
		s.context().EnterTables()
	}
	useOperatorsOf(s, ownWorkspace(s))
	return command.Evaluate(s.context(), command.BindList(s.context(), c.Args, c.IsSQL))
}
