package planner

import (
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/schema"
	"github.com/ebbgraph/ebb/executor/store"
)

// adaptToPropertyGraph fits a pipeline to its graph, if that is a property graph. SQL has folded
// the graph's names to lower case, so a name that it lacks is folded too.
func (p *planner) adaptToPropertyGraph(pipeline *plan.Pipeline) {
	joinIndex := p.Graph.JoinIndex()
	if joinIndex == nil {
		return
	}
	if at := slices.IndexFunc(pipeline.Steps, plan.WritesGraph); at >= 0 {
		panic(fault.New(fault.Semantic, "ReadOnlyGraph",
			"a property graph cannot be written to; change its tables with INSERT, UPDATE or DELETE").At(pipeline.Steps[at].Source().Offset))
	}
	p.borrowIndexes(joinIndex)
	foldTypes(joinIndex, pipeline)
	plan.WalkExprs(pipeline.Steps, func(e *plan.Expr) {
		switch {
		case e.Query != nil:
			foldTypes(joinIndex, e.Query)
		case e.Op == plan.HasLabel:
			e.Name = foldLabel(joinIndex, e.Name)
		case e.Op == plan.Property && e.Args[0].Type&^datum.TypeEntity == 0 && !joinIndex.HasProperty(e.Name):
			e.Name = strings.ToLower(e.Name)
		}
	})
}

// borrowIndexes offers the search the indexes of each vertex table that has a label to itself.
func (p *planner) borrowIndexes(joinIndex *store.JoinIndex) {
	for _, index := range p.SchemaOf(joinIndex.Tables()).Indexed() {
		for _, e := range joinIndex.Elements {
			if e.Table != index.Label || e.Kind != datum.KindVertex || index.Order != nil {
				continue
			}
			keys := propertiesOver(e, index.Keys)
			for _, label := range e.Labels {
				isShared := slices.ContainsFunc(joinIndex.Elements, func(other *store.ElementTable) bool { return other != e && other.Label(label.Name) != nil })
				if len(keys) > 0 && !isShared {
					p.Schema = p.Schema.With(&schema.Rule{
						Declaration: schema.Declaration{Kind: schema.Index, Name: index.Name, Entity: e.Kind, Label: label.Name, Keys: keys},
						Tree:        joinIndex.Borrow(e, index.Tree, keys),
					})
				}
			}
		}
	}
}

// propertiesOver names the properties that show the first of some columns, as far as any do.
func propertiesOver(e *store.ElementTable, columns []string) (names []string) {
	for _, column := range columns {
		at := slices.IndexFunc(e.Properties, func(p store.ElementProperty) bool { return p.Column == column && !p.Hidden })
		if at < 0 {
			break
		}
		names = append(names, e.Properties[at].Name)
	}
	return names
}

func foldTypes(joinIndex *store.JoinIndex, pipeline *plan.Pipeline) {
	for _, step := range pipeline.Steps {
		if match, isMatch := step.(*plan.Match); isMatch {
			for _, edge := range match.Edges {
				lists := [][]string{edge.Types}
				if edge.Path != nil {
					for _, hop := range edge.Path.Hops() {
						lists = append(lists, hop.Types)
					}
				}
				for _, types := range lists {
					for i, name := range types {
						types[i] = foldLabel(joinIndex, name)
					}
				}
			}
		}
		for _, body := range step.Bodies() {
			foldTypes(joinIndex, body)
		}
	}
}

func foldLabel(joinIndex *store.JoinIndex, name string) string {
	if joinIndex.HasLabel(name) {
		return name
	}
	return strings.ToLower(name)
}
