package command

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/core/internal/database"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/path"
)

func builtInProcedures(shared *Shared) []*function.Procedure {
	nameList := func(name, column, help string, kind datum.Kind) *function.Procedure {
		return graphReport(name, help, columns(datum.TypeString, column), func(env *function.Env) (rows [][]any) {
			for _, label := range callersCensus(shared, env).labels(kind) {
				rows = append(rows, []any{label.Name})
			}
			return rows
		})
	}
	return slices.Concat([]*function.Procedure{
		nameList("db.labels", "label", "Lists the labels that vertices have.", datum.KindVertex),
		nameList("db.relationshipTypes", "relationshipType", "Lists the types that edges have.", datum.KindEdge),
		{
			Name: "db.propertyKeys", Help: "Lists the property keys that vertices and edges have.",
			Columns: columns(datum.TypeString, "propertyKey"), ReadsGraph: true,
			Run: func(env *function.Env, _ []datum.Value, emit func(...datum.Value) bool) {
				keys := callersCensus(shared, env).keys(env.Mem, datum.KindNull)
				for i := 0; i < len(keys) && emit(keys[i]); i++ {
					env.Spend(1)
				}
			},
		},
		graphReport("ebb.schema", "Lists each label and edge type, with its count and the property keys found on it.",
			slices.Concat(columns(datum.TypeString, "kind", "label"), columns(datum.TypeInt, "count"), columns(datum.TypeList, "properties")),
			func(env *function.Env) [][]any { return schemaRows(callersCensus(shared, env), env) }),
		memoryProcedure(shared),
		iterateProcedure(shared),
	}, function.SearchProcedures(), function.WritingProcedures(), path.NeighborProcedures(), neo4jProcedures(shared), settingProcedures(shared))
}

func schemaRows(graph census, env *function.Env) (rows [][]any) {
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

// callersCensus is of the graph that the running statement, or trigger, is in.
func callersCensus(shared *Shared, env *function.Env) census {
	return takeCensus(shared.Running, shared.Running.Graph, env.Role)
}

func memoryProcedure(shared *Shared) *function.Procedure {
	return report("ebb.memory", "Lists every memory context, then the Go heap and the linear memory that holds them all.",
		append(columns(datum.TypeString, "name", "parent", "type"),
			columns(datum.TypeInt, "level", "total_bytes", "used_bytes", "free_bytes", "blocks", "allocations", "peak_bytes")...),
		func(env *function.Env) [][]any {
			return memoryRows(&shared.DB.Memory, hiddenContexts(shared, env.Role))
		})
}

// hiddenContexts are those of other roles' projections, whose names and sizes tell what those roles can see.
func hiddenContexts(shared *Shared, role string) (hidden []*ctx.Context) {
	for _, p := range shared.Running.State().Projections {
		if role != "" && p.Role != role {
			p.Mem.Walk(func(c *ctx.Context, _ int) { hidden = append(hidden, c) })
		}
	}
	return hidden
}

func memoryRows(memory *database.Memory, hidden []*ctx.Context) (rows [][]any) {
	memory.Arena.Root().Walk(func(c *ctx.Context, level int) {
		if slices.Contains(hidden, c) {
			return
		}
		var parent any
		if c.Parent() != nil {
			parent = c.Parent().Name()
		}
		s := c.Stats()
		rows = append(rows, []any{c.Name(), parent, c.Kind().String(), int64(level), s.Total, s.Used, s.Free, s.Blocks, s.Allocations, s.Peak})
	})
	heap, allocations := ctx.GoHeap()
	linear := memory.LinearBytes()
	used := min(linear, memory.Arena.Root().TreeBytes()+heap)
	return append(rows,
		[]any{"Go heap", nil, "Go", nil, heap, heap, int64(0), nil, allocations, nil},
		[]any{"linear memory", nil, "WebAssembly", nil, linear, used, linear - used, nil, nil, linear},
	)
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
			emitRows(env, rows(env), emit)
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
