package sqlbinder

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

// patternFunction binds a call that only GRAPH_TABLE knows, if it is one.
func (b *binder) patternFunction(written *sqlast.Call) (value typed, found bool) {
	if isAggregate(written.Name) && b.matching.folding == nil {
		return b.aggregateOverEdges(written), true
	}
	name, takes, gives := "", datum.TypePath, agtype
	switch written.Name {
	case "path_length":
		name, gives = "length", bigint
	case "vertices":
		name = "nodes"
	case "edges":
		name = "relationships"
	case "element_id":
		name, takes, gives = "id", datum.TypeEntity, bigint
	default:
		return typed{}, false
	}
	args := b.exprs(written.Args)
	if len(args) != 1 || args[0].Type&^takes != 0 {
		panic(mismatch("UndefinedFunction", written.Offset(), "%s takes one variable, of type %s", written.Name, takes))
	}
	if name == "length" && args[0].Op == plan.Path {
		return b.lengthOf(args[0].Expr), true
	}
	return call(function.Lookup(name), gives, written.Offset(), args...), true
}

// lengthOf counts a Path's edges without making it.
func (b *binder) lengthOf(path *plan.Expr) typed {
	length := b.literal(int64(0), path.Offset)
	for _, edges := range path.Args[1:] {
		if edges.Type == datum.TypeList {
			length = node(plan.Add, bigint, path.Offset, length, call(function.Lookup("size"), bigint, path.Offset, typed{Expr: edges}.copy()))
		} else {
			length = node(plan.Add, bigint, path.Offset, length, b.literal(int64(1), path.Offset))
		}
	}
	return length.as(bigint)
}

// aggregateOverEdges binds an aggregate over the edges that a quantifier found for one path.
func (b *binder) aggregateOverEdges(written *sqlast.Call) typed {
	m, offset := b.matching, written.Offset()
	if len(written.Args) == 1 && written.Name == "count" && !written.Distinct && written.Filter == nil {
		if c, isColumn := written.Args[0].(*sqlast.Column); isColumn && c.Table == "" && m.variables[c.Name] != nil && m.variables[c.Name].isGroup {
			return call(function.Lookup("size"), bigint, offset, b.expr(c))
		}
	}
	var t sqltype.Type
	results := b.collect(offset, func() typed {
		g := &grouping{step: plan.Aggregate{Origin: b.origin}}
		m.folding, b.grouping = &folding{}, g
		result := b.aggregate(written)
		if m.folding.group == nil {
			panic(invalid("GroupingError", offset, "within GRAPH_TABLE, an aggregate must read an edge that has a quantifier; put any other in the SELECT"))
		}
		b.emit(&plan.Unwind{Origin: b.origin, List: typed{Expr: m.folding.group.value}.at(offset).Expr, Item: m.folding.each}, &g.step)
		m.folding, b.grouping, t = nil, nil, result.of
		return result
	})
	m.folds = append(m.folds, results.Query)
	return b.item(results, 0, t)
}
