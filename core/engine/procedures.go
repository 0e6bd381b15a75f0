package engine

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/lexer"
)

func (db *database) builtInProcedures() []*function.Procedure {
	nameList := func(name, column, help string, kind datum.Kind) *function.Procedure {
		return graphReport(name, help, columns(datum.TypeString, column), func(env *function.Env) (rows [][]any) {
			for _, label := range db.census(env).labels(kind) {
				rows = append(rows, []any{label.Name})
			}
			return rows
		})
	}
	return []*function.Procedure{
		nameList("db.labels", "label", "Lists the labels that vertices have.", datum.KindVertex),
		nameList("db.relationshipTypes", "relationshipType", "Lists the types that edges have.", datum.KindEdge),
		{
			Name: "db.propertyKeys", Help: "Lists the property keys that vertices and edges have.",
			Columns: columns(datum.TypeString, "propertyKey"), ReadsGraph: true,
			Run: func(env *function.Env, _ []datum.Value, emit func(...datum.Value) bool) {
				keys := db.census(env).keys(env.Mem, datum.KindNull)
				for i := 0; i < len(keys) && emit(keys[i]); i++ {
					env.Spend(1)
				}
			},
		},
		graphReport("ebb.schema", "Lists each label and edge type, with its count and the property keys found on it.",
			slices.Concat(columns(datum.TypeString, "kind", "label"), columns(datum.TypeInt, "count"), columns(datum.TypeList, "properties")),
			db.schemaRows),
		db.memoryProcedure(),
	}
}

func (db *database) schemaRows(env *function.Env) (rows [][]any) {
	graph := db.census(env)
	addLabels := func(kind datum.Kind) {
		for _, label := range graph.labels(kind) {
			keys := graph.keys(env.Mem, kind, label.Name)
			rows = append(rows, []any{kind.String(), label.Name, label.Count, datum.ListOf(env.Mem, keys)})
		}
	}
	addLabels(datum.KindVertex)
	if count, keys := graph.unlabelled(env.Mem); count > 0 {
		rows = append(rows, []any{datum.KindVertex.String(), nil, count, datum.ListOf(env.Mem, keys)})
	}
	addLabels(datum.KindEdge)
	return rows
}

// census is of the graph that the running statement, or trigger, is in.
func (db *database) census(env *function.Env) census {
	return db.running.census(db.run.Graph, env.Role)
}

// reportBytes is what a report may take although memory_limit has been reached.
const reportBytes = 4 << 20

// isReport tells a statement that only describes the database. Those are how a user finds out why nothing else runs.
func isReport(parsed ast.Statement) bool {
	switch c := parsed.(type) {
	case *ast.ShowSetting, *ast.ShowGraphs, *ast.ShowRules, *ast.ShowRoles:
		return true
	case *ast.Query:
		if len(c.Branches) != 1 || len(c.Branches[0].Clauses) != 1 {
			return false
		}
		call, isCall := c.Branches[0].Clauses[0].(*ast.CallProcedure)
		return isCall && call.Where == nil && (call.Name.Text == "ebb.schema" || call.Name.Text == "ebb.memory")
	default:
		return false
	}
}

func graphReport(name, help string, columns []function.Param, rows func(*function.Env) [][]any) *function.Procedure {
	procedure := report(name, help, columns, rows)
	procedure.ReadsGraph = true
	return procedure
}

// report makes a procedure that takes all its figures before it gives a row, since giving rows may change them.
func report(name, help string, columns []function.Param, rows func(*function.Env) [][]any) *function.Procedure {
	return &function.Procedure{
		Name: name, Help: help, Columns: columns,
		Run: func(env *function.Env, _ []datum.Value, emit func(...datum.Value) bool) {
			for _, row := range rows(env) {
				if !emit(goValues(env.Mem, row)...) {
					return
				}
			}
		},
	}
}

func columns(t datum.Type, names ...string) []function.Param {
	params := make([]function.Param, len(names))
	for i, name := range names {
		params[i] = function.Param{Name: name, Type: t}
	}
	return params
}

// goValues converts a row of a report, whose cells are strings, integers, booleans, values or nil.
func goValues(mem *ctx.Context, row []any) []datum.Value {
	values := make([]datum.Value, len(row))
	for i, cell := range row {
		switch cell := cell.(type) {
		case string:
			values[i] = datum.String(mem, cell)
		case datum.Value:
			values[i] = cell
		case bool:
			values[i] = datum.Bool(cell)
		case int64:
			values[i] = datum.Int(cell)
		}
	}
	return values
}

// names lists what an editor can complete.
func (db *database) names() (names []wire.Name) {
	for _, keyword := range lexer.Keywords() {
		names = append(names, wire.Name{Kind: "keyword", Name: keyword})
	}
	for _, def := range function.All() {
		names = append(names, wire.Name{Kind: "function", Name: def.Name, Signature: def.Signature(), Help: def.Help})
	}
	for _, p := range db.procedures {
		names = append(names, wire.Name{Kind: "procedure", Name: p.Name, Signature: p.Signature(), Help: p.Help})
	}
	for _, s := range settingTable {
		names = append(names, wire.Name{Kind: "setting", Name: s.name, Help: s.help})
	}
	if db.graph().schema.Binds(db.role) || !db.mayRead(db.graph().Graph) {
		return names // the graph's own may tell of what is hidden
	}
	for _, label := range db.graph().LabelCounts(datum.KindVertex) {
		names = append(names, wire.Name{Kind: "label", Name: label.Name})
	}
	for _, label := range db.graph().LabelCounts(datum.KindEdge) {
		names = append(names, wire.Name{Kind: "type", Name: label.Name})
	}
	const mostKeys = 10_000
	for _, key := range db.graph().KeyNames(mostKeys) {
		names = append(names, wire.Name{Kind: "property", Name: key})
	}
	return names
}
