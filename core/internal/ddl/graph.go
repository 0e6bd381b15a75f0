package ddl

import (
	"slices"

	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/core/internal/sqlparser"
)

// AlteredGraph returns the definition that a property graph is to have. Its present one spells out every default.
func AlteredGraph(definition string, s *sqlast.AlterPropertyGraph) *sqlast.CreatePropertyGraph {
	g := sqlparser.Parse(definition, nil).(*sqlast.CreatePropertyGraph)
	g.Name, g.OrReplace = s.Name, true
	tables, kind := &g.Vertices, "vertex"
	if s.OfEdges {
		tables, kind = &g.Edges, "edge"
	}
	find := func(alias ast.Name) int {
		at := slices.IndexFunc(*tables, func(e sqlast.ElementTable) bool { return e.Alias.Text == alias.Text })
		if at < 0 {
			panic(invalid("UndefinedObject", alias, `property graph "%s" has no %s table "%s"`, s.Name.Text, kind, alias.Text))
		}
		return at
	}
	switch s.Action {
	case sqlast.AddElementTables:
		g.Vertices, g.Edges = append(g.Vertices, s.Vertices...), append(g.Edges, s.Edges...)
	case sqlast.DropElementTables:
		for _, alias := range s.Dropped {
			at := find(alias)
			*tables = slices.Delete(*tables, at, at+1)
			dropEdgesAt(g, alias, s.Cascade)
		}
	default:
		alterLabels(&(*tables)[find(s.Alias)], s)
	}
	return g
}

// dropEdgesAt drops the edge tables that have a vertex table at either end, if it may.
func dropEdgesAt(g *sqlast.CreatePropertyGraph, vertices ast.Name, cascade bool) {
	endsThere := func(e sqlast.ElementTable) bool {
		return e.Ends[0].Vertices.Text == vertices.Text || e.Ends[1].Vertices.Text == vertices.Text
	}
	if at := slices.IndexFunc(g.Edges, endsThere); at >= 0 && !cascade {
		panic(dependedOn("vertex table "+vertices.Text, vertices, "edge table "+g.Edges[at].Alias.Text))
	}
	g.Edges = slices.DeleteFunc(g.Edges, endsThere)
}

func alterLabels(e *sqlast.ElementTable, s *sqlast.AlterPropertyGraph) {
	name := s.Labels[0].Name
	at := slices.IndexFunc(e.Labels, func(label sqlast.ElementLabel) bool { return label.Name.Text == name.Text })
	switch {
	case s.Action == sqlast.AddLabels:
		e.Labels = append(e.Labels, s.Labels...)
	case at < 0:
		panic(invalid("UndefinedObject", name, `"%s" has no label "%s"`, e.Alias.Text, name.Text))
	case s.Action == sqlast.DropLabel && len(e.Labels) == 1:
		panic(invalid("InvalidObjectDefinition", name, `cannot drop the last label of "%s"; add another first`, e.Alias.Text))
	case s.Action == sqlast.DropLabel:
		e.Labels = slices.Delete(e.Labels, at, at+1)
	case s.Action == sqlast.AddProperties:
		e.Labels[at].Properties = append(e.Labels[at].Properties, s.Labels[0].Properties...)
	}
	for _, dropped := range s.Dropped {
		label := &e.Labels[at]
		i := slices.IndexFunc(label.Properties, func(p sqlast.Property) bool { return p.Name.Text == dropped.Text })
		if i < 0 {
			panic(invalid("UndefinedObject", dropped, `label "%s" of "%s" has no property "%s"`, name.Text, e.Alias.Text, dropped.Text))
		}
		label.Properties = slices.Delete(label.Properties, i, i+1)
	}
}
