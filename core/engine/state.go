package engine

import (
	"maps"
	"slices"

	"github.com/ebbgraph/ebb/core/internal/catalog"
	"github.com/ebbgraph/ebb/core/internal/sqlbinder"
	"github.com/ebbgraph/ebb/executor/schema"
	"github.com/ebbgraph/ebb/executor/store"
)

// state is all that a statement can change but data. It never changes itself: a
// change makes a new one, so a rollback puts the old one back, and a plan is good for
// as long as the state that it was made in is the database's.
type state struct {
	graphs   map[string]namedGraph
	catalog  catalog.Catalog
	inUse    string
	roles    []string // in order
	role     string   // empty for the owner
	settings settings
}

type namedGraph struct {
	*store.Graph
	schema        *schema.Schema
	propertyTypes sqlbinder.PropertyTypes // of a property graph
}

// mainGraph always exists.
const mainGraph = "main"

func (db *database) newGraph(name string) namedGraph {
	return namedGraph{Graph: store.NewGraph(db.graphMem, name), schema: &schema.Schema{}}
}

func (s *state) graph() namedGraph { return s.graphs[s.inUse] }

// change makes a new state, which the transaction's rollback will undo.
func (db *database) change(edit func(next *state)) {
	next := *db.state
	next.graphs, next.roles = maps.Clone(next.graphs), slices.Clone(next.roles)
	edit(&next)
	db.txn.invalidate(db.state)
	db.enter(&next)
}

func (db *database) changeSchema(changed *schema.Schema) {
	db.change(func(next *state) { next.graphs[next.inUse] = namedGraph{Graph: next.graph().Graph, schema: changed} })
}

// enter makes a state the database's.
func (db *database) enter(s *state) {
	db.state = s
	db.arena.SetLimit(db.arenaLimit(s.settings.memoryLimit))
	db.space.SetWorkMem(db.workMem(s.settings))
}

// indexes returns those of a graph, if it is one of the state's.
func (s *state) indexes(graph *store.Graph) (indexes []*store.Index) {
	for _, rule := range s.schemaOf(graph).Indexed() {
		indexes = append(indexes, rule.Tree)
	}
	return indexes
}

var noSchema schema.Schema

// schemaOf returns noSchema for a graph that has been dropped.
func (s *state) schemaOf(graph *store.Graph) *schema.Schema {
	for _, named := range s.graphs {
		if named.Graph == graph {
			return named.schema
		}
	}
	return &noSchema
}
