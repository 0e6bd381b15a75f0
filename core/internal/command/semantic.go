package command

import (
	"github.com/ebbgraph/ebb/executor/index/semantic"
	"github.com/ebbgraph/ebb/executor/schema"
	"github.com/ebbgraph/ebb/executor/store"
)

// buildSemanticIndex comes after the rule is in the catalog, as buildIndex does.
func buildSemanticIndex(c *Context, rule *schema.Rule) {
	rule.Semantic = semantic.New(c.Txn, semantic.Definition{
		Name: rule.Name, Method: rule.Method, Kind: rule.Entity, Labels: rule.Labels(), Keys: rule.Keys, Settings: rule.Settings,
	})
	rule.Semantic.Build(c.image, c.Spend)
}

// PrepareIndexes comes before a commit. It brings a graph's vector and full-text indexes up to date.
func PrepareIndexes(c *Context, txn *store.Txn) {
	for _, rule := range c.SchemaOf(txn.Graph())[schema.Index] {
		if rule.Semantic != nil {
			arena := c.DB.Memory.Arena
			rule.Semantic.PrepareCommit(txn, arena.Root().TreeBytes() < arena.Limit()/2, c.Spend)
		}
	}
}
