package command

import (
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/index/semantic"
	"github.com/ebbgraph/ebb/executor/schema"
)

// rules lists the indexes and then the constraints. A rule's id is its place here, from 1.
func (r *showRequest) rules() []*schema.Rule {
	rules := r.c.SchemaOf(r.c.Graph)
	return slices.DeleteFunc(slices.Concat(rules[schema.Index], rules[schema.Constraint]), func(rule *schema.Rule) bool { return rule.Internal })
}

func indexRows(r *showRequest) (rows [][]any) {
	for i, rule := range r.rules() {
		if rule.Kind == schema.Constraint && !rule.Unique || r.Kind != "" && r.Kind != indexType(rule) {
			continue
		}
		var labels, keys any
		if rule.Form != schema.LookupIndex {
			labels, keys = rule.Labels(), rule.Keys
		}
		rows = append(rows, []any{
			int64(i + 1), rule.Name, "ONLINE", datum.Float(100), indexType(rule), entityType(rule), labels, keys, indexProvider(rule), nameIfUnique(rule), nil, nil,
			nil, r.indexOptions(rule), "", createStatement(rule),
		})
	}
	return sortRows(rows, 1)
}

func constraintRows(r *showRequest) (rows [][]any) {
	for i, rule := range r.rules() {
		kind := constraintKind(rule)
		if rule.Kind != schema.Constraint || r.Kind != "" && r.Kind != kind || r.Entity != "" && r.Entity != entityType(rule) {
			continue
		}
		var propertyType, options any
		if rule.Type.IsSet() {
			propertyType = rule.Type.String()
		} else if rule.Unique {
			options = r.indexOptions(rule)
		}
		if kind != "UNIQUENESS" || rule.Entity == datum.KindEdge { // Neo4j 5 has no NODE_ before that one
			kind = entityType(rule) + "_" + kind
		}
		rows = append(rows, []any{
			int64(i + 1), rule.Name, kind, entityType(rule), rule.Labels(), rule.Keys, nameIfUnique(rule), propertyType,
			options, createStatement(rule),
		})
	}
	return rows
}

func constraintKind(rule *schema.Rule) string {
	switch {
	case rule.Unique && rule.NotNull:
		return "KEY"
	case rule.Unique:
		return "UNIQUENESS"
	case rule.NotNull:
		return "PROPERTY_EXISTENCE"
	}
	return "PROPERTY_TYPE"
}

// nameIfUnique gives the name that a constraint shares with its index, or nil.
func nameIfUnique(rule *schema.Rule) any {
	if rule.Unique {
		return rule.Name
	}
	return nil
}

// indexProvider is the one that Neo4j would name.
func indexProvider(rule *schema.Rule) string {
	switch {
	case rule.Form == schema.LookupIndex:
		return "token-lookup-1.0"
	case rule.Form == schema.TextIndex, rule.Method == semantic.Vector:
		return strings.ToLower(indexType(rule)) + "-2.0"
	}
	return strings.ToLower(indexType(rule)) + "-1.0"
}

func (r *showRequest) indexOptions(rule *schema.Rule) datum.Value {
	var config []any
	if rule.Method != 0 {
		config = rule.Settings.Config(rule.Method)
	}
	return cellMap(r.mem, "indexConfig", cellMap(r.mem, config...), "indexProvider", indexProvider(rule))
}
