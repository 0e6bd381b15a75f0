package command

import (
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/executor/index/semantic"
	"github.com/ebbgraph/ebb/executor/schema"
	"github.com/ebbgraph/ebb/executor/store"
	"github.com/ebbgraph/ebb/lexer"
)

// configureIndex computes the name and the options of a vector or a full-text index, which may be parameters.
func configureIndex(c *Context, rule *schema.Rule, s *ast.CreateRule) {
	compute := func(e ast.Expr) datum.Value {
		if e == nil {
			return datum.Null
		}
		if c.restoring {
			return storedOption(c, e)
		}
		return Evaluate(c, BindList(c, []ast.Expr{e}, false))[0]
	}
	if s.NameFrom != nil {
		name := compute(s.NameFrom)
		if name.Kind() != datum.KindString || name.Len() == 0 {
			panic(fault.New(fault.Argument, "InvalidArgumentValue", "an index's name must be a string that is not empty").At(s.NameFrom.Offset()))
		}
		rule.Name = strings.Clone(name.Str())
	}
	rule.Settings = semantic.ParseSettings(rule.Method, compute(s.Options))
}

// storedOption reads what indexText wrote, since opening a file runs no query.
func storedOption(c *Context, e ast.Expr) datum.Value {
	switch e := e.(type) {
	case *ast.Literal:
		return goValues(c.Values, []any{e.Value})[0]
	case *ast.Map:
		entries := datum.NewEntries(c.Values, len(e.Keys))
		for i, key := range e.Keys {
			entries[i] = datum.Entry{Key: datum.String(c.Values, key), Value: storedOption(c, e.Values[i])}
		}
		return datum.Map(entries)
	default:
		panic(fault.New(fault.Argument, "InvalidOption", "an index's options must be literals"))
	}
}

// indexText writes the statement that makes a vector or a full-text index, with no parameters.
func indexText(rule *schema.Rule) string {
	list := func(prefix, between string, names []string) string {
		quoted := make([]string, len(names))
		for i, name := range names {
			quoted[i] = prefix + lexer.QuoteName(name)
		}
		return strings.Join(quoted, between)
	}
	target := "(n:" + list("", "|", rule.Labels()) + ")"
	if rule.Entity == datum.KindEdge {
		target = "()-[n:" + list("", "|", rule.Labels()) + "]-()"
	}
	method, keys := "VECTOR", "("+list("n.", ", ", rule.Keys)+")"
	if rule.Method == semantic.FullText {
		method, keys = "FULLTEXT", "EACH ["+list("n.", ", ", rule.Keys)+"]"
	}
	return "CREATE " + method + " INDEX " + lexer.QuoteName(rule.Name) + " FOR " + target + " ON " + keys + " OPTIONS " + rule.Settings.Options(rule.Method)
}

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
