package command

import (
	"cmp"
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/catalog"
	"github.com/ebbgraph/ebb/core/internal/database"
	"github.com/ebbgraph/ebb/core/internal/ddl"
	"github.com/ebbgraph/ebb/core/internal/dialect"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/core/internal/storage"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/sqltype"
	"github.com/ebbgraph/ebb/executor/store"
)

// Restore runs a file's definitions, as the owner. The data is there first, so that each
// index is built once, and no trigger fires.
func Restore(c *Context, loaded storage.Loaded) {
	c.restoring = true
	defer func() { c.restoring, c.image = false, nil }()
	var tables catalog.Catalog
	for _, definition := range loaded.Schema {
		c.image = loaded.ImageOf(definition)
		failure := fault.Catch(func() { tables = restoreDefinition(c, definition, tables) })
		if failure != nil && failure.Class != fault.File && failure.Class != fault.Cancelled {
			failure = storage.Damaged("its statement %.200q fails: %s", definition.Text, failure.Message)
		}
		if failure != nil {
			panic(failure)
		}
		c.Spend(len(definition.Text))
	}
	useTables(c, tables)
	checkRows(c)
	for _, sequence := range tables.Sequences() {
		if value, isKept := loaded.Counters[sequence.Name]; isKept {
			sequence.Last, sequence.Called = value, 1
		}
		if value, isKept := loaded.Counters[database.CalledCounter(sequence.Name)]; isKept && value == 0 {
			sequence.Called = 0
		}
	}
	c.validated = c.State().Catalog
}

// restoreDefinition runs nothing but a definition, so that opening a file runs no query. It
// returns the tables so far, which go into the catalog only when something needs them there.
func restoreDefinition(c *Context, definition storage.Definition, tables catalog.Catalog) catalog.Catalog {
	parsed := dialect.Parse(definition.Text, c.Spend)
	switch s := parsed.(type) {
	case *ast.CreateRole:
		createRole(c, s)
		return tables
	case *ast.CreateRule:
		s.Name, s.IfNotExists = definition.Name, false
		createRule(c, cmp.Or(definition.Graph, database.MainGraph), s)
		return tables
	case *sqlast.CreatePropertyGraph:
		useTables(c, tables)
		createPropertyGraph(c, s)
		return tables
	}
	if !definesTable(parsed) || len(c.State().Tables) > 0 && !mayFollowGraphs(parsed) {
		panic(database.ProtocolError("NotADefinition", "it does more than define something"))
	}
	environment := sqlEnvironment(c)
	environment.Catalog = tables
	return ddl.Apply(parsed, environment).Catalog
}

func definesTable(parsed ast.Statement) bool {
	switch s := parsed.(type) {
	case *sqlast.CreateIndex, *sqlast.CreateView, *sqlast.AlterTable, *sqlast.Grant, *sqlast.Sequence, *sqlast.Comment:
		return true
	case *sqlast.CreateTable:
		return s.As == nil
	default:
		return false
	}
}

// mayFollowGraphs reports whether a definition leaves alone the tables that property graphs are built on.
func mayFollowGraphs(parsed ast.Statement) bool {
	switch parsed.(type) {
	case *sqlast.CreateView, *sqlast.Grant, *sqlast.Comment:
		return true
	default:
		return false
	}
}

// checkRows refuses a file whose rows do not have the types of their tables. SQL's
// functions rely on those, and would take a number in a text column for an address.
func checkRows(c *Context) {
	rows := c.State().Rows()
	if rows == nil {
		return
	}
	mem := c.Parent.NewChild("database file", ctx.Bump, ctx.SmallSizes)
	defer mem.Delete()
	room := ctx.Make[datum.Value](mem, store.GroupRows)
	for number := range rows.Homes() {
		table := c.State().Tables.Table(rows.Home(number).Label)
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
				if table == nil || table.Kind() != "table" || row.Kind() != datum.KindVertex || !slices.Equal(rows.Labels(row), []string{table.Name}) {
					panic(storage.Damaged("a row belongs to no table"))
				}
			}
			rows.EachProperty(run, check)
			c.Spend(len(run))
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
