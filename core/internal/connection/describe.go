package connection

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/command"
	"github.com/ebbgraph/ebb/core/internal/database"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/schema"
	"github.com/ebbgraph/ebb/executor/sqltype"
	"github.com/ebbgraph/ebb/lexer"
)

// described is the part of a statement that only one with wire.Terms has.
type described struct {
	terms       wire.Terms
	description wire.Description
	// onlyDescribes is set for wire.OpDescribe.
	onlyDescribes bool
}

// Describe tells what a statement takes and gives, without running it.
func (c *Connection) Describe(request *wire.Request, reply *wire.Reply) {
	request.Terms = cmp.Or(request.Terms, &wire.Terms{})
	s := c.newStatement(request, describeText)
	s.described.onlyDescribes = true
	s.enqueue(database.Undecided)
	c.manager.step(s, request, reply)
}

func describeText(s *statement) {
	entry := s.conn.cache.lookUp(s)
	mustSuitTransaction(s, entry.parsed)
	d := s.described
	d.description.ParameterTypes = d.terms.ParameterTypes
	if command.IsReport(entry.parsed) && queryIn(entry.parsed) == nil {
		runText(s) // which is how a report names its columns
		return
	}
	s.context().InfersTypes = true
	d.noteKind(s, entry.parsed, modeOf(s, entry))
	switch c := entry.parsed.(type) {
	case *ast.Query:
		describeColumns(s, inferParameters(s, entry))
	case *ast.Execute:
		describeColumns(s, command.Bind(s.context(), s.conn.prepared.byName(c.Name).parsed.(*ast.Query)))
	case *ast.Explain:
		if c.Query != nil {
			describeColumns(s, inferParameters(s, entry))
		}
		if !c.Profile {
			s.Describe(planColumn)
		}
	case *ast.Transfer:
		s.Describe(command.TransferColumns(c)...)
	}
}

func describeColumns(s *statement, bound *plan.Statement) {
	s.columns = columnNames(bound)
	s.described.noteColumns(bound.Columns)
}

// queryIn returns the query that a statement is or explains, or nil.
func queryIn(parsed ast.Statement) *ast.Query {
	if explain, isExplain := parsed.(*ast.Explain); isExplain {
		return explain.Query
	}
	query, _ := parsed.(*ast.Query)
	return query
}

// inferParameters gives each numbered parameter a type, and returns the query as it is bound with those.
func inferParameters(s *statement, entry *cacheEntry) *plan.Statement {
	bound, d := s.binding.bound, s.described
	if bound == nil {
		bound = command.Bind(s.context(), queryIn(entry.parsed))
	}
	types := slices.Clone(d.terms.ParameterTypes)
	for _, parameter := range bound.Parameters {
		n, _ := strconv.Atoi(parameter.Name)
		if n < 1 || n > math.MaxUint16 {
			panic(fault.New(fault.ParameterMissing, "MissingParameter",
				"there is no parameter $%s: here they are numbered, as $1", parameter.Name).At(parameter.Offset))
		}
		types = append(types, make([]uint32, max(0, n-len(types)))...)
		inferred, isSQL := bound.ParameterTypes[parameter.Name]
		if !isSQL {
			inferred = wire.AgtypeOID
		}
		types[n-1] = cmp.Or(types[n-1], inferred)
	}
	for i := range types {
		types[i] = cmp.Or(types[i], sqltype.Text.Type().OID())
	}
	d.description.ParameterTypes = types
	if bound.ParameterTypes == nil || slices.Equal(types, d.terms.ParameterTypes) {
		return bound
	}
	d.terms.ParameterTypes = types
	return command.Bind(s.context(), queryIn(s.conn.cache.lookUp(s).parsed))
}

// noteKind also holds the statement to its terms.
func (d *described) noteKind(s *statement, parsed ast.Statement, mode database.Mode) {
	control, controls := parsed.(*ast.Transaction)
	switch {
	case d.terms.Managed && controls && control.Action < ast.Savepoint:
		panic(fault.New(fault.Transaction, "ManagedTransaction", "begin and end a transaction through the driver, and not with a statement"))
	case d.terms.ReadOnly && mode == database.Write:
		panic(fault.New(fault.Transaction, "ReadOnlyTransaction", "this statement may write, and the session is read-only"))
	}
	d.description.Command, d.description.Writes = commandTag(s, parsed), mode == database.Write
	d.description.Ends = controls && (control.Action == ast.Commit || control.Action == ast.Rollback)
}

func (d *described) noteColumns(columns []plan.Column) {
	types, modifiers := make([]uint32, len(columns)), make([]int32, len(columns))
	for i, column := range columns {
		types[i], modifiers[i] = column.OID, column.Modifier
		if column.OID == 0 {
			types[i], modifiers[i] = wire.AgtypeOID, -1
		}
	}
	if d.terms.ResultTypes != nil && !slices.Equal(types, d.terms.ResultTypes) {
		panic(fault.New(fault.Semantic, "ResultTypeChanged", "cached plan must not change result type"))
	}
	d.description.Types, d.description.Modifiers = types, modifiers
}

// noteReport gives a report columns of text.
func (d *described) noteReport(columns int) {
	d.description.Types = slices.Repeat([]uint32{sqltype.Text.Type().OID()}, columns)
	d.description.Modifiers = slices.Repeat([]int32{-1}, columns)
}

// noteRules counts the graphs' indexes and constraints, for or against.
func (d *described) noteRules(catalog *database.Catalog, sign int64) {
	for _, graph := range catalog.Graphs {
		d.description.Indexes += sign * int64(len(graph.Schema[schema.Index]))
		d.description.Constraints += sign * int64(len(graph.Schema[schema.Constraint]))
	}
}

var transactionTags = [...]string{
	ast.Begin: "BEGIN", ast.Commit: "COMMIT", ast.Rollback: "ROLLBACK", ast.Savepoint: "SAVEPOINT", ast.Release: "RELEASE", ast.RollbackTo: "ROLLBACK",
}

func commandTag(s *statement, parsed ast.Statement) string {
	switch c := parsed.(type) {
	case *ast.Transaction:
		return transactionTags[c.Action]
	case *ast.Execute:
		return commandTag(s, s.conn.prepared.byName(c.Name).parsed)
	case *ast.Deallocate:
		if c.Name.Text == "" {
			return "DEALLOCATE ALL"
		}
	case *sqlast.Preamble:
		return c.Tag
	case *sqlast.Truncate:
		return "TRUNCATE TABLE"
	case *sqlast.CreateTable:
		if c.As != nil {
			return "SELECT"
		}
	case *ast.Query:
		switch c.SQL.(type) {
		case *sqlast.Insert:
			return "INSERT"
		case *sqlast.Update:
			return "UPDATE"
		case *sqlast.Delete:
			return "DELETE"
		case *sqlast.Copy:
			return "COPY"
		default:
			return "SELECT"
		}
	}
	return leadingWords(s.text)
}

// The verbs whose tag names a kind of object, and the words that may come between the two.
var (
	objectVerbs = []string{"CREATE", "DROP", "ALTER", "DISCARD"}
	qualifiers  = []string{"OR", "REPLACE", "UNIQUE", "UNLOGGED", "RECURSIVE", "RANGE", "TEXT", "POINT", "LOOKUP", "VECTOR", "FULLTEXT"}
)

// leadingWords gives a statement's verb, and the kind of object if the verb takes one.
func leadingWords(text string) string {
	cypher, sql := lexer.NewScanner(text), lexer.NewSQLScanner(text)
	scan := cypher.Next
	if lexer.IsSQL(text) {
		scan = sql.Next
	}
	next := func() string {
		t := scan()
		return strings.ToUpper(text[t.Offset:t.End])
	}
	verb := next()
	if !slices.Contains(objectVerbs, verb) {
		return verb
	}
	object := next()
	for slices.Contains(qualifiers, object) {
		object = next()
	}
	switch object {
	case "PROPERTY":
		object = "PROPERTY GRAPH"
	case "USER":
		object = "ROLE"
	}
	return verb + " " + object
}
