package binder

import (
	"cmp"
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/parser"
	"github.com/ebbgraph/ebb/executor/plan"
)

// item is a bound item of WITH or RETURN.
type item struct {
	name       string
	value      *plan.Expr
	aggregates bool
}

// projection binds WITH or RETURN. It returns the columns, but for those of a
// WITH * that merges no rows.
func (b *binder) projection(c *ast.Projection) []plan.Column {
	g := &grouping{input: b.scope, floor: b.floor, start: b.nextSlot()}
	g.computed = exprIndex{binder: b, firstLocal: g.start}
	b.grouping = g
	passesOn := !c.IsReturn || b.role == callBody || b.role == earlierPart
	items := b.items(c, g, passesOn)
	g.merges = c.Distinct || g.step != nil
	// A plain WITH * only adds to the scope, at no cost for what is there already.
	extends := c.Star && !c.IsReturn && !g.merges
	if c.Star && !extends {
		items = append(b.starItems(c, items), items...)
	}
	columns := b.columns(c, g, items)

	if g.merges {
		b.loading = nil
	}
	if !extends {
		b.pushScope() // ORDER BY and WHERE see the input's names behind the new ones
	}
	if !c.IsReturn || len(c.OrderBy) > 0 {
		for _, column := range columns {
			b.scope.names.put(column.Name, column.Slot)
		}
	}
	b.orderBy(c.OrderBy, g)
	if c.Skip != nil || c.Limit != nil {
		b.emit(&plan.Limit{Origin: b.origin, Skip: b.rowCount(c.Skip, "SKIP"), Count: b.rowCount(c.Limit, "LIMIT")})
	}
	if c.Where != nil {
		g.output = b.scope
		b.emit(&plan.Filter{Origin: b.origin, Condition: b.regroup(g, b.condition(c.Where, "WHERE"), inPlainExpr)})
	}
	b.grouping = nil
	if !extends {
		b.scope.parent = b.outer
	}
	if passesOn {
		requireAliases(c)
	} else {
		nameMapProjections(c.Items, columns)
	}
	return columns
}

// items binds the items that are written out. Aggregate calls go to g.
func (b *binder) items(c *ast.Projection, g *grouping, passesOn bool) []item {
	items := make([]item, len(c.Items))
	var names table[string, struct{}]
	b.mayAggregate = true
	for i, written := range c.Items {
		name := columnName(written)
		if passesOn {
			name = cmp.Or(projectedName(written), name)
		}
		if len(items) > 1 && !names.put(name, struct{}{}) {
			panic(syntaxError("ColumnNameConflict", written.Offset, "two columns are named %s; give one another name with AS", name))
		}
		if !c.IsReturn || b.role != callBody { // a CALL checks its own columns
			b.mustNotShadow(written)
		}
		before := g.uses
		value := b.expr(written.Value)
		items[i] = item{name: name, value: value, aggregates: g.uses > before}
	}
	b.mayAggregate = false
	return items
}

// mustNotShadow refuses an item that gives another value the name of a variable from around the subquery.
func (b *binder) mustNotShadow(written ast.Item) {
	alias := written.Alias
	if variable, ok := written.Value.(*ast.Variable); !b.refusesShadowing || ok && variable.Name == alias.Text {
		return
	}
	if _, found := b.outer.lookup(alias.Text); found {
		panic(alreadyBound(alias, " outside this subquery, which cannot shadow it; choose another name"))
	}
}

func columnName(written ast.Item) string {
	if written.Alias.Text != "" {
		return written.Alias.Text
	}
	if variable, ok := written.Value.(*ast.Variable); ok {
		return variable.Name
	}
	return written.Text
}

// projectedName returns n for an item n {...} with no alias, and is otherwise empty.
func projectedName(written ast.Item) string {
	if projection, ok := written.Value.(*ast.MapProjection); ok && written.Alias.Text == "" {
		return projection.Owner.Name
	}
	return ""
}

// nameMapProjections names a result's column n {...} as n, if that is free. It comes last, so that ORDER BY sees n itself.
func nameMapProjections(items []ast.Item, columns []plan.Column) {
	if !slices.ContainsFunc(items, func(written ast.Item) bool { return projectedName(written) != "" }) {
		return
	}
	var taken table[string, struct{}]
	for _, column := range columns {
		taken.put(column.Name, struct{}{})
	}
	for i, written := range items {
		if name := projectedName(written); name != "" && taken.put(name, struct{}{}) {
			columns[len(columns)-len(items)+i].Name = name
		}
	}
}

func requireAliases(c *ast.Projection) {
	for _, written := range c.Items {
		if _, isVariable := written.Value.(*ast.Variable); !isVariable && written.Alias.Text == "" && projectedName(written) == "" {
			panic(syntaxError("NoExpressionAlias", written.Offset, "this expression needs a name for later clauses to use; add AS and one"))
		}
	}
}

// starItems returns an item for each variable in scope, in name order. It leaves
// out those that written redefines, and those that whoever reads the result has already.
func (b *binder) starItems(c *ast.Projection, written []item) []item {
	if c.IsReturn && len(written) == 0 && b.role != existsBody && b.role != countBody && b.scope.isEmpty() {
		panic(syntaxError("NoVariablesInScope", c.Offset, "RETURN * has nothing to return: no variable is in scope"))
	}
	names := b.scope.namesUpTo(b.outer)
	// Stars are the one way for a plan to outgrow its text.
	if b.starred += len(names); b.starred > parser.MaxTokens {
		panic(fault.New(fault.Limit, "StatementTooLarge", "the statement's stars stand for more than %d variables in all", parser.MaxTokens).At(c.Offset))
	}
	slices.Sort(names)
	var redefined table[string, struct{}]
	for _, it := range written {
		redefined.put(it.name, struct{}{})
	}
	items := make([]item, 0, len(names)+len(written))
	for _, name := range slices.Compact(names) {
		slot, _ := b.scope.lookup(name)
		callers, _ := b.caller.lookup(name)
		if !redefined.has(name) && (!c.IsReturn || slot != callers) {
			items = append(items, item{name: name, value: b.ref(slot, c.Offset)})
		}
	}
	return items
}

// columns emits the steps that compute items and merge their rows.
func (b *binder) columns(c *ast.Projection, g *grouping, items []item) []plan.Column {
	columns := make([]plan.Column, len(items))
	searched := g.step != nil || len(c.OrderBy) > 0 || c.Where != nil
	var keys, totals []plan.Binding
	for i, it := range items {
		if it.aggregates {
			continue
		}
		columns[i] = plan.Column{Name: it.name, Slot: b.slotFor(it.name, it.value, &keys)}
		if g.merges {
			g.keys.put(columns[i].Slot, struct{}{})
		}
		if searched && isCompound(it.value) {
			g.computed.add(it.value, columns[i].Slot)
		}
	}
	b.project(keys)
	switch {
	case g.step != nil:
		// DISTINCT adds nothing: the keys, which differ, are all among the columns.
		g.step.Keys = g.keys.keys()
		b.emit(g.step)
	case c.Distinct && len(items) > 0:
		b.emit(&plan.Distinct{Origin: b.origin, Keys: g.keys.keys()})
	case c.Distinct:
		b.emit(&plan.Limit{Origin: b.origin, Count: b.literal(int64(1), c.Offset)}) // rows without columns are all alike
	}
	for i, it := range items {
		if it.aggregates {
			columns[i] = plan.Column{Name: it.name, Slot: b.slotFor(it.name, b.regroup(g, it.value, inItem), &totals)}
		}
	}
	b.project(totals)
	return columns
}

func (b *binder) orderBy(keys []ast.SortKey, g *grouping) {
	if len(keys) == 0 {
		return
	}
	b.mayAggregate, g.sorting = g.step != nil, true
	sort := &plan.Sort{Origin: b.origin, Keys: make([]plan.SortKey, len(keys))}
	var bindings []plan.Binding
	for i, key := range keys {
		before, place := g.uses, inPlainExpr
		value := b.expr(key.Value)
		if g.uses > before {
			place = inAggregateSortKey
		}
		sort.Keys[i] = plan.SortKey{Slot: b.slotFor("", b.regroup(g, value, place), &bindings), Descending: key.Descending}
	}
	b.mayAggregate = false
	b.project(bindings)
	b.emit(sort)
}

// rowCount binds the operand of SKIP or LIMIT, if there is one.
func (b *binder) rowCount(written ast.Expr, keyword string) *plan.Expr {
	if written == nil {
		return nil
	}
	start := b.nextSlot()
	count := b.expr(written)
	count.Walk(func(e *plan.Expr) {
		if e.Op == plan.Variable && e.Slot < start || e.Query != nil {
			panic(syntaxError("NonConstantExpression", e.Offset, "%s cannot depend on the rows or the graph; use a literal or a parameter", keyword))
		}
	})
	if count.Type&datum.TypeInt == 0 {
		panic(mismatch(count, datum.TypeInt, keyword))
	}
	if n, ok := count.Literal.(int64); ok && n < 0 {
		panic(syntaxError("NegativeIntegerArgument", count.Offset, "%s cannot be negative, but is %d", keyword, n))
	}
	return count
}
