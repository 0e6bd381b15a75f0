package database

import (
	"maps"
	"slices"

	"github.com/ebbgraph/ebb/core/internal/catalog"
	"github.com/ebbgraph/ebb/core/internal/storage"
	"github.com/ebbgraph/ebb/lexer"
)

// listContents lists what a file holds of a catalog, with each definition after those that it needs.
func listContents(c *Catalog) *storage.Contents {
	contents := &storage.Contents{}
	define := func(graph, name, text string) {
		contents.Schema = append(contents.Schema, storage.Definition{Graph: graph, Name: name, Text: text})
	}
	for _, role := range c.Roles {
		if verifier := c.Verifiers[role]; verifier != "" {
			define("", "", "CREATE ROLE "+catalog.Quote(role)+" PASSWORD '"+verifier+"'")
		} else {
			define("", "", "CREATE ROLE "+lexer.QuoteName(role))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Graphs)) {
		graph := c.Graphs[name]
		if graph.JoinIndex() != nil {
			continue // its tables hold its data
		}
		contents.Graphs = append(contents.Graphs, storage.Graph{Name: name, Graph: graph.Graph})
		for _, rules := range graph.Schema {
			for _, rule := range rules {
				if !rule.Internal {
					define(name, rule.Name, rule.Text)
				}
				if rule.Semantic != nil {
					contents.Schema[len(contents.Schema)-1].Index = rule.Semantic
				}
			}
		}
	}
	for _, text := range c.Tables.Statements() {
		define("", "", text)
	}
	for _, name := range c.PropertyGraphs() {
		define("", "", c.Graphs[name].JoinIndex().Text)
	}
	for _, text := range c.Tables.ViewStatements() {
		define("", "", text)
	}
	for _, sequence := range c.Tables.Sequences() {
		contents.Counters = append(contents.Counters, storage.Counter{Name: sequence.Name, Value: &sequence.Last},
			storage.Counter{Name: CalledCounter(sequence.Name), Value: &sequence.Called})
	}
	return contents
}

// CalledCounter names the counter that is 0 until a sequence has given its Last. A file without it means 1.
func CalledCounter(sequence string) string { return "\x00" + sequence }
