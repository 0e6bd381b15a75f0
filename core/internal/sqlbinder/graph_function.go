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
	case "cost":
		return b.costOf(written), true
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
	if len(path.Args) == 2 && path.Args[1].Type == datum.TypeList {
		return call(function.Lookup("size"), bigint, path.Offset, typed{Expr: path.Args[1]}.copy())
	}
	return call(function.Lookup("length"), bigint, path.Offset, typed{Expr: path})
}

// costOf binds cost(p). Its type is one that holds the sum of the path's COST expressions.
func (b *binder) costOf(written *sqlast.Call) typed {
	var v *variable
	if len(written.Args) == 1 {
		if c, isColumn := written.Args[0].(*sqlast.Column); isColumn && c.Table == "" {
			v = b.matching.variables[c.Name]
		}
	}
	offset := written.Offset()
	switch {
	case v == nil || v.kind != datum.KindPath:
		panic(mismatch("UndefinedFunction", offset, "cost takes one variable, of type path"))
	case v.weighed == nil:
		return b.lengthOf(typed{Expr: v.value}.at(offset).Expr)
	}
	total, kinds := typed{b.statement.Ref(v.weighed.chain.Cost, offset), agtype}, datum.TypeNull
	for _, cost := range v.weighed.costs {
		kinds |= cost.Type
	}
	switch {
	case kinds == datum.TypeNull || kinds&^datum.TypeNumber != 0:
		return total
	case kinds == datum.TypeInt:
		return total.as(bigint)
	case kinds&datum.TypeFloat == 0:
		return b.explicitCast(total, sqltype.Numeric.Type(), offset)
	default:
		return b.explicitCast(total, sqltype.Double.Type(), offset)
	}
}

// aggregateOverEdges binds an aggregate over the vertices or edges that a quantifier found for one path.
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
			panic(invalid("GroupingError", offset, "within GRAPH_TABLE, an aggregate must read a vertex or an edge within a quantifier; put any other in the SELECT"))
		}
		b.emit(&plan.Unwind{Origin: b.origin, List: typed{Expr: m.folding.group.value}.at(offset).Expr, Item: m.folding.each}, &g.step)
		m.folding, b.grouping, t = nil, nil, result.of
		return result
	})
	m.folds = append(m.folds, results.Query)
	return b.item(results, 0, t)
}
