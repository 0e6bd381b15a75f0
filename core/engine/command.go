package engine

import (
	"fmt"
	"maps"
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/catalog"
	"github.com/ebbgraph/ebb/core/internal/spelling"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/batch"
)

// command runs a statement that has no plan.
func (s *statement) command(parsed ast.Statement) {
	db := s.db
	if s.useOperatorsOf(s.ownWorkspace()); s.tableCommand(parsed) || s.propertyGraphCommand(parsed) {
		return
	}
	switch c := parsed.(type) {
	case *ast.Transaction:
		s.control(c)
	case *sqlast.Vacuum:
		s.vacuum()
	case *ast.Prepare:
		db.prepare(c)
	case *ast.Deallocate:
		db.deallocate(c)
	case *ast.SetSetting:
		db.set(c.Name, c.Value, c.Offset)
	case *ast.ResetSetting:
		db.reset(c.Name, c.Offset)
	case *ast.SetRole:
		db.setRole(c.Name)
	case *ast.UseGraph:
		db.mustHaveGraph(c.Name, c.Offset)
		db.change(func(next *state) { next.inUse = c.Name })
	case *ast.ShowSetting:
		s.showSettings(c)
	case *ast.ShowGraphs:
		s.showGraphs()
	case *ast.ShowRules:
		s.showRules(c)
	case *ast.ShowRoles:
		s.columns = []string{"name", "in_use"}
		for _, role := range db.roles {
			s.emitRow(role, role == db.role)
		}
	default:
		db.mustBeOwner()
		s.changeSchema(parsed)
	}
}

func (s *statement) changeSchema(parsed ast.Statement) {
	switch c := parsed.(type) {
	case *ast.CreateGraph:
		s.db.createGraph(c)
	case *ast.DropGraph:
		s.db.dropGraph(c)
	case *ast.CreateRule:
		s.createRule(c)
	case *ast.DropRule:
		s.dropRule(c)
	case *ast.CreateRole:
		s.db.createRole(c)
	case *ast.DropRole:
		s.db.dropRole(c)
	default:
		panic(fmt.Sprintf("engine: no command for %T", parsed))
	}
}

func (s *statement) showGraphs() {
	s.columns = []string{"name", "in_use", "vertices", "edges"}
	for _, name := range slices.Sorted(maps.Keys(s.db.graphs)) {
		if name == catalog.Graph {
			continue
		}
		if !s.db.mayRead(s.db.graphs[name].Graph) {
			s.emitRow(name, name == s.db.inUse, nil, nil)
			continue
		}
		seen := s.census(s.db.graphs[name].Graph, s.db.role)
		s.emitRow(name, name == s.db.inUse, seen.count(datum.KindVertex), seen.count(datum.KindEdge))
	}
}

func (s *statement) emitRow(cells ...any) {
	var columns []batch.Vector
	for _, value := range goValues(s.Mem, cells) {
		columns = append(columns, batch.Vector{value})
	}
	s.emit(columns, 1, nil)
}

func (s *statement) showSettings(c *ast.ShowSetting) {
	if c.Name != "" {
		value := findSetting(c.Name, c.Offset).show(&s.db.settings)
		s.columns = []string{c.Name}
		s.emitRow(value)
		return
	}
	s.columns = []string{"name", "setting", "description"}
	for _, setting := range settingTable {
		s.emitRow(setting.name, setting.show(&s.db.settings), setting.help)
	}
}

func (db *database) createGraph(c *ast.CreateGraph) {
	if _, exists := db.graphs[c.Name]; !exists {
		db.change(func(next *state) { next.graphs[c.Name] = db.newGraph(c.Name) })
		db.txn.ownGraph(db.graphs[c.Name].Graph)
	} else if !c.IfNotExists {
		panic(fault.New(fault.Semantic, "GraphExists", "there is already a graph named %q", c.Name).At(c.Offset))
	}
}

func (db *database) dropGraph(c *ast.DropGraph) {
	if _, exists := db.graphs[c.Name]; c.IfExists && !exists {
		return
	}
	db.mustHaveGraph(c.Name, c.Offset)
	db.txn.ownGraph(db.graphs[c.Name].Graph)
	db.change(func(next *state) {
		if delete(next.graphs, c.Name); c.Name == next.inUse {
			next.inUse = mainGraph
		}
	})
	if c.Name == mainGraph {
		db.createGraph(&ast.CreateGraph{Name: mainGraph})
	}
}

func (db *database) mustHaveGraph(name string, offset int) {
	if name == catalog.Graph {
		panic(fault.New(fault.Semantic, "GraphNotFound", "a graph's name cannot be empty").At(offset))
	}
	if _, exists := db.graphs[name]; !exists {
		panic(fault.New(fault.Semantic, "GraphNotFound", "there is no graph named %q%s",
			name, spelling.Hint(name, slices.Sorted(maps.Keys(db.graphs)))).At(offset))
	}
}
