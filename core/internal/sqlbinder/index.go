package sqlbinder

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/catalog"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/schema"
	"github.com/ebbgraph/ebb/executor/sqlfunction"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

// IndexRule returns the rule that upholds an index or a unique key of a table. Its Text differs whenever
// its meaning does. It outlasts the catalog that it was made in, so current gives that of the moment.
func IndexRule(table *catalog.Table, index catalog.Index, current func() catalog.Catalog) *schema.Rule {
	rule := &schema.Rule{Declaration: schema.Declaration{
		Kind: schema.Index, Name: index.Name, Entity: datum.KindVertex, Label: table.Name, Keys: index.Columns, Internal: true,
	}}
	if index.Kind != catalog.PlainIndex {
		rule.Kind, rule.Unique = schema.Constraint, true
	}
	hasIntervals := slices.ContainsFunc(index.Columns, func(name string) bool { return sqltype.EqualityKey(table.Column(name).Type) != nil })
	if hasIntervals && rule.Unique {
		rule.Order = sqltype.OrderByLength
	}
	rule.Text = fmt.Sprintf("%q %q %t", table.Name, index.Columns, hasIntervals)
	rule.Duplicate = func(env *function.Env, key []datum.Value, isNew bool) *fault.Error {
		format, detail := `duplicate key value violates unique constraint "%s"`, ": Key (%s)=(%s) already exists"
		if isNew {
			format, detail = `could not create unique index "%s"`, ": Key (%s)=(%s) is duplicated"
		}
		message := fmt.Sprintf(format, rule.Name)
		if current().Table(rule.Label).Allows(env.Role, sqlast.MaySelect, rule.Keys...) {
			message += fmt.Sprintf(detail, strings.Join(rule.Keys, ", "), sqlfunction.Describe(env, key))
		}
		return fault.New(fault.Constraint, "UniquenessViolation", "%s", message)
	}
	return rule
}
