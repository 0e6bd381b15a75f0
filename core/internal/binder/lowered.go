package binder

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
)

// lower writes a function that has no code of its own as other operations.
func (b *binder) lower(def *function.Def, offset int, args []*plan.Expr) *plan.Expr {
	switch def.Name {
	case "coalesce":
		return b.coalesce(offset, args)
	case "cost": // the planner knows which search gave the path
		b.statement.HasPaths = true
		return b.apply(def, offset, args...)
	case "exists":
		return b.propertyExists(offset, args[0])
	case "file", "linenumber":
		return b.loadedFrom(def.Name, offset)
	case "vertex_stats":
		return b.vertexStats(offset, args[0])
	}
	panic("binder: no lowering for " + def.Name)
}

func (b *binder) coalesce(offset int, operands []*plan.Expr) *plan.Expr {
	e := b.node(plan.Coalesce, datum.TypeNull, offset, operands...)
	for _, operand := range operands {
		e.Type |= operand.Type
	}
	return e
}

// loadedFrom binds file() or linenumber().
func (b *binder) loadedFrom(name string, offset int) *plan.Expr {
	switch {
	case b.loading == nil:
		return b.literal(nil, offset)
	case name == "file":
		return b.ref(b.loading.File, offset)
	default:
		return b.ref(b.loading.Line, offset)
	}
}

// propertyExists binds exists(n.key). The parser has made exists(pattern) a subquery.
func (b *binder) propertyExists(offset int, operand *plan.Expr) *plan.Expr {
	if operand.Op != plan.Property && operand.Op != plan.Index {
		panic(syntaxError("InvalidArgumentExpression", operand.Offset, "exists() takes a property or a pattern; for any other value use IS NOT NULL"))
	}
	return b.node(plan.IsNotNull, datum.TypeBool, offset, operand)
}

// vertexStats counts edges with subqueries, which the planner orders against writes.
func (b *binder) vertexStats(offset int, argument *plan.Expr) *plan.Expr {
	vertex := b.statement.NewSlot("", argument.Type)
	degree := func(key string, d plan.Direction, loops bool) *plan.Expr {
		s, within := b.openSubquery("vertex_stats " + key)
		enclosing := b.open(within)
		b.ref(vertex, offset) // for the log of reads
		match := &plan.Match{Origin: b.origin, Vertices: []plan.PatternVertex{{Slot: vertex, Bound: true}}}
		edge := plan.PatternEdge{Slot: b.define(ast.Name{}, datum.TypeEdge), Left: vertex, Right: vertex, Direction: d}
		if !loops {
			edge.Right = b.define(ast.Name{}, datum.TypeVertex)
			match.Vertices = append(match.Vertices, plan.PatternVertex{Slot: edge.Right})
		}
		match.Edges = []plan.PatternEdge{edge}
		b.emit(match)
		return b.closeSubquery(s, plan.Count, b.close(enclosing), offset)
	}
	stats := b.node(plan.Map, datum.TypeMap, offset,
		b.apply(function.Lookup("id"), offset, b.ref(vertex, offset)),
		b.apply(function.Lookup("label"), offset, b.ref(vertex, offset)),
		degree("in_degree", plan.Incoming, false), degree("out_degree", plan.Outgoing, false), degree("self_loops", plan.Outgoing, true))
	stats.Keys = []string{"id", "label", "in_degree", "out_degree", "self_loops"}
	present := b.node(plan.IsNotNull, datum.TypeBool, offset, b.ref(vertex, offset))
	return b.let(b.ref(vertex, offset), argument, b.node(plan.Case, datum.TypeMap, offset, present, stats, b.literal(nil, offset)))
}
