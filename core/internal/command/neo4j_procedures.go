package command

import (
	"cmp"
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/schema"
	"github.com/ebbgraph/ebb/executor/transfer/jsonload"
)

// neo4jVersion is the one whose Cypher Ebb follows. Clients choose their queries by it.
const neo4jVersion = "5.26.0"

// neo4jProcedures are those that Neo4j's drivers and tools call, and APOC's that only read.
func neo4jProcedures(shared *Shared) []*function.Procedure {
	const text, list, flag = datum.TypeString, datum.TypeList, datum.TypeBool
	name, timeout := columns(text, "indexName"), function.Param{Name: "timeOutSeconds", Type: datum.TypeInt, Optional: true}
	const ready = "Returns at once, since an index is ready when it has been created."
	const current = "Does nothing, since the planner's statistics are always current."
	nothing := func(*function.Env, []datum.Value, func(...datum.Value) bool) {}
	requireIndex := func(_ *function.Env, args []datum.Value, _ func(...datum.Value) bool) {
		rules := shared.Running.SchemaOf(shared.Running.Graph)
		if sought := textOf(args[0]); rules.Find(schema.Index, sought) == nil && rules.Find(schema.Constraint, sought) == nil {
			panic(fault.New(fault.Procedure, "IndexNotFound", "there is no index %s", sought))
		}
	}
	return append([]*function.Procedure{
		{Name: "db.awaitIndex", Params: append(name, timeout), Help: ready, Run: requireIndex},
		{Name: "db.awaitIndexes", Params: []function.Param{timeout}, Help: ready, Run: nothing},
		{Name: "db.resampleIndex", Params: name, Help: current, Run: requireIndex},
		{Name: "db.resampleOutdatedIndexes", Help: current, Run: nothing},
		{Name: "db.prepareForReplanning", Params: []function.Param{timeout}, Help: current, Run: nothing},
		report("db.ping", "Gives true.", columns(flag, "success"), func(*function.Env) [][]any { return [][]any{{true}} }),
		report("db.info", "Gives the name of the query's graph, which is also its id. No date is kept.", columns(text, "id", "name", "creationDate"),
			func(*function.Env) [][]any {
				name := cmp.Or(enteredName(shared.Running), shared.Running.State().InUse)
				return [][]any{{name, name, nil}}
			}),
		report("dbms.components", "Gives the version of Neo4j that Ebb follows, under the name that clients look for.",
			slices.Concat(columns(text, "name"), columns(list, "versions"), columns(text, "edition")),
			func(*function.Env) [][]any { return [][]any{{"Neo4j Kernel", []string{neo4jVersion}, "community"}} }),
		report("db.indexes", "Lists the indexes, with the columns of Neo4j 4.",
			slices.Concat(columns(datum.TypeInt, "id"), columns(text, "name", "state"), columns(datum.TypeFloat, "populationPercent"),
				columns(text, "uniqueness", "type", "entityType"), columns(list, "labelsOrTypes", "properties"), columns(text, "provider")),
			func(env *function.Env) [][]any { return neo4j4IndexRows(shared.Running, env) }),
		{
			Name: "apoc.load.json", Help: "Gives the objects of a JSON file, or those at a path within it.", Columns: columns(datum.TypeMap, "value"),
			Params: []function.Param{{Name: "url", Type: text}, {Name: "path", Type: text, Optional: true}, {Name: "config", Type: datum.TypeMap, Optional: true}},
			Run: func(env *function.Env, args []datum.Value, emit func(...datum.Value) bool) {
				args = append(slices.Clip(args), datum.Null, datum.Null)
				refuseOptions("apoc.load.json", args[2])
				if !args[0].IsNull() {
					run := shared.Running.Run
					jsonload.Request{Files: run.Files, URL: args[0].Str(), Path: textOf(args[1]), Encoding: run.CSVEncoding}.Load(env, emit)
				}
			},
		},
		&function.PartitionProcedure,
	}, schemaProcedures(shared)...)
}

// neo4j4IndexRows has the first columns of SHOW INDEXES, and whether each index has a constraint.
func neo4j4IndexRows(c *Context, env *function.Env) [][]any {
	const uniquenessAt, constraintAt = 4, 9
	rows := indexRows(&showRequest{Show: &ast.Show{}, c: c, mem: env.Mem})
	for i, row := range rows {
		uniqueness := "UNIQUE"
		if row[constraintAt] == nil {
			uniqueness = "NONUNIQUE"
		}
		rows[i] = slices.Insert(row[:constraintAt], uniquenessAt, any(uniqueness))
	}
	return rows
}

// textOf is empty for null.
func textOf(v datum.Value) string {
	if v.IsNull() {
		return ""
	}
	return v.Str()
}

// refuseOptions fails for a key of a configuration, which may be null, that is not among those ignored.
func refuseOptions(procedure string, config datum.Value, ignored ...string) {
	if config.IsNull() {
		return
	}
	for _, entry := range config.Entries() {
		if !slices.Contains(ignored, entry.Key.Str()) {
			panic(fault.New(fault.Argument, "InvalidArgumentValue", "the option %.40q of %s is not supported", entry.Key.Str(), procedure))
		}
	}
}
