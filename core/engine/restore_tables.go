package engine

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/catalog"
	"github.com/ebbgraph/ebb/core/internal/ddl"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/core/internal/sqlbinder"
	"github.com/ebbgraph/ebb/core/internal/storage"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/sqltype"
	"github.com/ebbgraph/ebb/executor/store"
)

func (s *state) sqlStatements() []string {
	return slices.Concat(s.catalog.Statements(), s.propertyGraphStatements())
}

// validateSQL replays the definitions of what has changed, before a file gets them. Unlike
// a rule's text they are the engine's own writing, and one mistake would lock up all the data.
func (db *database) validateSQL() {
	if db.validated == db.state {
		return
	}
	isValid := map[*catalog.Table]bool{}
	for _, table := range db.validated.catalog {
		isValid[table] = true
	}
	environment := db.sqlEnvironment()
	environment.Catalog, environment.Role, environment.Restoring = nil, "", true
	var changed catalog.Catalog
	for _, table := range db.catalog {
		if isValid[table] {
			environment.Catalog = append(environment.Catalog, table)
		} else {
			changed = append(changed, table)
		}
	}
	for _, text := range changed.Statements() {
		mustReplay(text, func(parsed ast.Statement) { environment.Catalog = ddl.Apply(parsed, environment).Catalog })
	}
	for _, name := range db.propertyGraphs() {
		graph := db.graphs[name]
		if graph.Graph != db.validated.graphs[name].Graph || slices.ContainsFunc(changed, func(t *catalog.Table) bool { return graph.JoinIndex().Uses(t.Name, "") }) {
			mustReplay(graph.JoinIndex().Text, func(parsed ast.Statement) {
				sqlbinder.BindPropertyGraph(parsed.(*sqlast.CreatePropertyGraph), environment)
			})
		}
	}
	db.validated = db.state
}

func mustReplay(text string, replay func(ast.Statement)) {
	if failure := fault.Catch(func() { replay(parse(text)) }); failure != nil {
		panic(fault.New(fault.Semantic, "UnstorableSchema",
			"this schema cannot be stored, since on opening, %.200q would fail: %s", text, failure.Message))
	}
}

func (s *state) counters() (counters []storage.Counter) {
	for _, sequence := range s.catalog.Sequences() {
		counters = append(counters, storage.Counter{Name: sequence.Name, Value: &sequence.Last})
	}
	return counters
}

// checkRows refuses a file whose rows do not have the types of their tables. SQL's
// functions rely on those, and would take a number in a text column for an address.
func (db *database) checkRows() {
	rows, exists := db.graphs[catalog.Graph]
	if !exists {
		return
	}
	mem := db.txnMem.NewChild("database file", ctx.Bump, ctx.SmallSizes)
	defer mem.Delete()
	room := ctx.Make[datum.Value](mem, store.GroupRows)
	for number := range rows.Homes() {
		table := db.catalog.Table(rows.Home(number).Label)
		lastKey, column := store.NoKey, (*catalog.Column)(nil)
		check := func(_ int64, key store.Key, value datum.Value) {
			if key != lastKey {
				lastKey, column = key, table.Column(rows.KeyName(key))
			}
			if column == nil || !hasType(value, column.Type) {
				panic(storage.Damaged("the table %q has a value that does not fit its column %q", table.Name, rows.KeyName(key)))
			}
		}
		for after := store.IDBeforeFirst(number); ; {
			run := room[:rows.RunAfter(after, room)]
			if len(run) == 0 {
				break
			}
			for _, row := range run {
				if table == nil || row.Kind() != datum.KindVertex || !slices.Equal(rows.Labels(row), []string{table.Name}) {
					panic(storage.Damaged("a row belongs to no table"))
				}
			}
			rows.EachProperty(run, check)
			after = run[len(run)-1].ID()
		}
	}
}

func hasType(value datum.Value, t sqltype.Type) bool {
	if t.Items == sqltype.Unknown || value.IsNull() {
		return value.IsNull() || t.Kind.Values().Has(value.Kind())
	}
	return value.Kind() == datum.KindList && !slices.ContainsFunc(value.Items(), func(item datum.Value) bool {
		if item.Kind() == datum.KindList { // of an array with several dimensions
			return !hasType(item, t)
		}
		return !hasType(item, t.ItemType())
	})
}
