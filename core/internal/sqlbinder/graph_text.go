package sqlbinder

import (
	"fmt"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/core/internal/catalog"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
)

// text writes the statement that makes the graph again. It spells out every default,
// since the tables may gain columns or lose keys before it is run.
func (d *definition) text(written *sqlast.CreatePropertyGraph) string {
	text, elements := "CREATE PROPERTY GRAPH "+catalog.Quote(written.Name.Text), d.JoinIndex.Elements
	for i, tables := range [...][]sqlast.ElementTable{written.Vertices, written.Edges} {
		var parts []string
		for _, table := range tables {
			e := elements[0]
			part := catalog.Quote(e.Table) + " AS " + catalog.Quote(e.Alias)
			if e.Key != nil {
				part += " KEY " + catalog.List(e.Key)
			}
			for side := 0; e.Kind == datum.KindEdge && side < len(e.Ends); side++ {
				end := e.Ends[side]
				part += fmt.Sprintf(" %s KEY %s REFERENCES %s %s",
					[...]string{"SOURCE", "DESTINATION"}[side], catalog.List(end.Columns), catalog.Quote(end.Vertices.Alias), catalog.List(end.Referenced))
			}
			for i := range table.Labels {
				part += labelText(d.Catalog.Table(e.Table), &table.Labels[i])
			}
			parts, elements = append(parts, part), elements[1:]
		}
		if len(parts) > 0 {
			text += fmt.Sprintf(" %s TABLES (%s)", [...]string{"VERTEX", "EDGE"}[i], strings.Join(parts, ", "))
		}
	}
	return text
}

func labelText(table *catalog.Table, label *sqlast.ElementLabel) string {
	var parts []string
	for _, property := range propertiesOf(table, label) {
		parts = append(parts, property.Value.Text+" AS "+catalog.Quote(property.Name.Text))
	}
	if len(parts) == 0 {
		return " LABEL " + catalog.Quote(label.Name.Text) + " NO PROPERTIES"
	}
	return " LABEL " + catalog.Quote(label.Name.Text) + " PROPERTIES (" + strings.Join(parts, ", ") + ")"
}
