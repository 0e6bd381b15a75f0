package command

import (
	"maps"
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor"
	"github.com/ebbgraph/ebb/executor/schema"
	"github.com/ebbgraph/ebb/executor/store"
)

// census describes the part of a graph that the role can see. The store knows the
// answers for the whole; under policies, it takes a look at every entity.
type census struct {
	*store.Graph
	schema *schema.Schema
	spend  func(units int)
	sees   func(entity datum.Value) bool // or nil
}

func takeCensus(c *Context, graph *store.Graph, role string) census {
	outer := c.Graph
	refreshJoinIndex(c, graph)
	taken := census{Graph: graph, schema: c.SchemaOf(graph), spend: c.Spend}
	if taken.schema.Binds(role) {
		c.Enter(graph)
		sees := executor.NewReader(c.Run, executor.Environment{Schema: taken.schema, Role: role}).Sees
		c.Enter(outer)
		taken.sees = func(entity datum.Value) bool {
			defer c.Enter(outer)
			c.Enter(graph)
			return sees(entity)
		}
	}
	return taken
}

func (c census) each(kind datum.Kind, labels []string, visit func(entity datum.Value)) {
	c.Select(kind, labels).Each(c.spend, func(entity datum.Value) {
		if c.sees == nil || c.sees(entity) {
			visit(entity)
		}
	})
}

func (c census) count(kind datum.Kind) (count int64) {
	if c.sees == nil {
		return c.Count(kind, nil)
	}
	c.each(kind, nil, func(datum.Value) { count++ })
	return count
}

func (c census) labels(kind datum.Kind) (list []store.LabelCount) {
	if c.sees == nil {
		return c.LabelCounts(kind)
	}
	counts := map[string]int64{}
	c.each(kind, nil, func(entity datum.Value) {
		for _, label := range c.Labels(entity) {
			counts[label]++
		}
	})
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		list = append(list, store.LabelCount{Name: name, Count: counts[name]})
	}
	return list
}

// unlabelled counts the vertices that have no label, and lists their keys by name.
func (c census) unlabelled(mem *ctx.Context) (count int64, keys []datum.Value) {
	among := c.SelectUnlabelled()
	if c.sees == nil {
		count = among.Count()
	} else {
		among.Each(c.spend, func(vertex datum.Value) {
			if c.sees(vertex) {
				count++
			}
		})
	}
	if count > 0 {
		keys = c.KeysInUse(mem, among, c.sees, c.spend)
		slices.SortFunc(keys, datum.Order)
	}
	return count, keys
}

// keys lists by name those of the entities with a label, or with none given, of all entities.
func (c census) keys(mem *ctx.Context, kind datum.Kind, labels ...string) []datum.Value {
	var among *store.Selector
	if len(labels) > 0 {
		among = c.Select(kind, labels)
	}
	found := c.KeysInUse(mem, among, c.sees, c.spend)
	keys := datum.NewItems(mem, len(found)+len(c.schema[schema.Generated]))[:len(found)]
	copy(keys, found)
	for _, rule := range c.schema[schema.Generated] {
		isListed := among == nil || rule.Entity == kind && rule.Label == labels[0]
		if !rule.Stored && isListed && slices.ContainsFunc(c.labels(rule.Entity), func(l store.LabelCount) bool { return l.Name == rule.Label }) {
			keys = append(keys, datum.String(mem, rule.Keys[0]))
		}
	}
	slices.SortFunc(keys, datum.Order)
	return slices.CompactFunc(keys, datum.Same)
}
