package engine

import (
	"maps"
	"slices"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/catalog"
	"github.com/ebbgraph/ebb/core/internal/sqlbinder"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/schema"
	"github.com/ebbgraph/ebb/executor/store"
	"github.com/ebbgraph/ebb/executor/write"
)

// SchemaOf implements executor.Graphs.
func (db *database) SchemaOf(graph *store.Graph) *schema.Schema { return db.schemaOf(graph) }

// Join implements executor.Graphs.
func (db *database) Join(graph *store.Graph) (*store.Txn, *write.Queue) {
	own, ownTxn := db.run.Graph, db.run.Txn
	part := db.enterGraph(graph)
	db.run.Graph, db.run.Txn = own, ownTxn
	return part.Txn, &part.deferred
}

// refreshJoinIndexes brings the property graphs that a statement reads up to date, before it reads any.
func (s *statement) refreshJoinIndexes(bound *plan.Statement) {
	s.refreshJoinIndex(s.Graph)
	for _, graph := range bound.Graphs {
		s.refreshJoinIndex(graph)
	}
}

// refreshJoinIndex comes before every read of a property graph, so it also checks the role's privileges.
func (s *statement) refreshJoinIndex(graph *store.Graph) {
	if joinIndex := graph.JoinIndex(); joinIndex != nil {
		s.db.sqlEnvironment().RequirePropertyGraph(joinIndex, fault.Nowhere)
		tables, _ := s.db.Join(joinIndex.Tables())
		joinIndex.Refresh(tables, s.Spend)
	}
}

// changes sums what the running statement has written in each graph.
func (t *transaction) changes(tables *store.Graph) (sum store.Changes) {
	for _, g := range t.graphs {
		if g.Graph() == tables {
			sum.RowsInserted, sum.RowsUpdated, sum.RowsDeleted = g.Changes.VerticesCreated, g.Changes.RowsUpdated, g.Changes.VerticesDeleted
			continue
		}
		sum.VerticesCreated += g.Changes.VerticesCreated
		sum.VerticesDeleted += g.Changes.VerticesDeleted
		sum.EdgesCreated += g.Changes.EdgesCreated
		sum.EdgesDeleted += g.Changes.EdgesDeleted
		sum.PropertiesSet += g.Changes.PropertiesSet
		sum.LabelsAdded += g.Changes.LabelsAdded
		sum.LabelsRemoved += g.Changes.LabelsRemoved
	}
	return sum
}

// PropertyTypes implements sqlbinder.Graphs.
func (db *database) PropertyTypes(graph string) sqlbinder.PropertyTypes {
	return db.graphs[graph].propertyTypes
}

// GraphNamed implements sqlbinder.Graphs.
func (db *database) GraphNamed(offset int, spellings ...string) (string, *store.Graph) {
	name := spellings[max(0, slices.IndexFunc(spellings, func(name string) bool { return db.graphs[name].Graph != nil }))]
	db.mustHaveGraph(name, offset)
	return name, db.graphs[name].Graph
}

// graphNames leaves out the hidden graph of SQL's tables.
func (s *state) graphNames(graphs []*store.Graph) (names []wire.GraphName) {
	for _, name := range slices.Sorted(maps.Keys(s.graphs)) {
		if graph := s.graphs[name].Graph; name != catalog.Graph && slices.Contains(graphs, graph) {
			names = append(names, wire.GraphName{Name: name, Serial: graph.Serial()})
		}
	}
	return names
}

// Procedures implements sqlbinder.Graphs.
func (db *database) Procedures() []*function.Procedure { return db.procedures }
