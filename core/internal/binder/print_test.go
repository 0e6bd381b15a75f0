package binder_test

import (
	"fmt"
	"math"
	"strings"

	"github.com/ebbgraph/ebb/executor/plan"
)

var opNames = map[plan.Op]string{
	plan.Index: "Index", plan.Slice: "Slice", plan.HasAnyLabel: "HasAnyLabel", plan.List: "List", plan.Path: "Path",
	plan.Not: "Not", plan.And: "And", plan.Or: "Or", plan.Xor: "Xor", plan.IsNull: "IsNull", plan.IsNotNull: "IsNotNull",
	plan.Case: "Case", plan.Coalesce: "Coalesce", plan.Let: "Let", plan.Negate: "Negate",
	plan.Comprehension: "Comprehension", plan.All: "All", plan.Any: "Any", plan.None: "None", plan.Single: "Single",
	plan.Reduce: "Reduce", plan.Exists: "Exists", plan.Count: "Count", plan.Collect: "Collect",
}

var infixNames = map[plan.Op]string{
	plan.Equal: "=", plan.NotEqual: "<>", plan.Less: "<", plan.LessOrEqual: "<=", plan.Greater: ">", plan.GreaterOrEqual: ">=",
	plan.In: "IN", plan.StartsWith: "STARTS WITH", plan.EndsWith: "ENDS WITH", plan.Contains: "CONTAINS",
	plan.Add: "+", plan.Subtract: "-", plan.Multiply: "*", plan.Divide: "/", plan.Modulo: "%", plan.Power: "^",
}

// printer shows a plan with a step on each line, and a slot as its name and number.
type printer struct{ *plan.Statement }

func (p printer) lines() []string {
	lines := each(p.Body.Steps, p.step)
	if len(p.Columns) > 0 {
		lines = append(lines, "=> "+list(p.Columns, func(c plan.Column) string { return c.Name + ": " + p.slot(c.Slot) }))
	}
	return lines
}

func each[T any](items []T, show func(T) string) (shown []string) {
	for _, item := range items {
		shown = append(shown, show(item))
	}
	return shown
}

func list[T any](items []T, show func(T) string) string { return strings.Join(each(items, show), ", ") }

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func (p printer) slot(s plan.Slot) string {
	if s == plan.NoSlot {
		return "_"
	}
	name := p.Slots[s].Name
	return fmt.Sprintf("%s#%d", when(!strings.ContainsAny(name, ".( "), name), s)
}

func (p printer) slots(s []plan.Slot) string { return "[" + list(s, p.slot) + "]" }

func (p printer) pipeline(body *plan.Pipeline) string {
	return "{" + strings.Join(each(body.Steps, p.step), "; ") + "}"
}

func (p printer) binding(b plan.Binding) string { return p.slot(b.Slot) + " := " + p.expr(b.Value) }

func (p printer) step(step plan.Step) string {
	switch s := step.(type) {
	case *plan.Match:
		return p.match(s)
	case *plan.Project:
		return "Project " + list(s.Bindings, p.binding)
	case *plan.Filter:
		return "Filter " + p.expr(s.Condition)
	case *plan.Unwind:
		return "Unwind " + p.slot(s.Item) + " in " + p.expr(s.List)
	case *plan.LoadCSV:
		return fmt.Sprintf("LoadCSV %s from %s by %q%s", p.slot(s.Record), p.expr(s.URL), s.Separator, when(s.Headers, " with headers"))
	case *plan.CallProcedure:
		return fmt.Sprintf("Call %s(%s) %s", s.Procedure.Name, list(s.Args, p.expr), p.slots(s.Results))
	case *plan.Aggregate:
		return "Aggregate " + p.slots(s.Keys) + " " + list(s.Calls, func(c plan.AggregateCall) string {
			return fmt.Sprintf("%s := %s(%s%s)", p.slot(c.Result), c.Func.Name, when(c.Distinct, "DISTINCT "), list(c.Args, p.expr))
		})
	case *plan.Distinct:
		return "Distinct " + p.slots(s.Keys)
	case *plan.Sort:
		return "Sort " + list(s.Keys, func(k plan.SortKey) string { return p.slot(k.Slot) + when(k.Descending, " DESC") })
	case *plan.Limit:
		return "Limit " + p.expr(s.Skip) + ", " + p.expr(s.Count)
	case *plan.Optional:
		return "Optional " + p.slots(s.Fresh) + " " + p.pipeline(s.Body)
	case *plan.Apply:
		return "Apply " + when(s.Optional, "optional ") + when(s.Returns, p.slots(s.Fresh)+" ") + p.pipeline(s.Body)
	case *plan.Union:
		return "Union " + p.slots(s.Fresh) + " of " + list(s.Branches, func(b plan.Branch) string { return p.slots(b.Results) + " " + p.pipeline(b.Body) })
	case *plan.Create:
		return "Create " + when(s.ForMerge, "for merge ") + list(s.Elements, p.entity)
	case *plan.Set:
		return "Set " + list(s.Items, p.setItem)
	case *plan.Delete:
		return "Delete " + when(s.Detach, "detach ") + list(s.Targets, p.expr)
	case *plan.Merge:
		return "Merge " + p.slots(s.Fresh) + " " + p.pipeline(s.Match) + " else " + p.pipeline(s.Create)
	}
	panic(fmt.Sprintf("unknown step %T", step))
}

func (p printer) match(m *plan.Match) string {
	parts := each(m.Vertices, func(v plan.PatternVertex) string { return when(v.Bound, "bound ") + p.slot(v.Slot) })
	parts = append(append(parts, each(m.Edges, p.edge)...), each(m.Paths, p.binding)...)
	for _, chain := range m.Chains {
		parts = append(parts, []string{"all", "shortest", "all shortest", "cheapest"}[chain.Selector.Keeps]+when(chain.Condition != nil, " of "+p.expr(chain.Condition)))
	}
	return "Match " + strings.Join(parts, ", ") + when(m.Condition != nil, " where "+p.expr(m.Condition))
}

func (p printer) edge(e plan.PatternEdge) string {
	inside := p.slot(e.Slot) + when(len(e.Types) > 0, ":"+strings.Join(e.Types, "|"))
	if e.Path != nil {
		s := e.Path.Segments[0]
		inside += when(len(e.Path.Types()) > 0, ":"+strings.Join(e.Path.Types(), "|")) +
			fmt.Sprintf("*%d..%s", s.Min, when(s.Max < math.MaxInt64, fmt.Sprint(s.Max)))
		if s.Condition != nil {
			inside += " each " + p.slot(s.Hops[0].Edge) + " " + p.expr(s.Condition)
		}
	}
	return p.slot(e.Left) + when(e.Direction == plan.Incoming, "<") + "-[" + inside + "]-" + when(e.Direction == plan.Outgoing, ">") + p.slot(e.Right)
}

func (p printer) entity(e plan.NewEntity) string {
	inside := p.slot(e.Slot) + when(len(e.Labels) > 0, ":"+strings.Join(e.Labels, ":")) + when(e.Properties != nil, " "+p.expr(e.Properties))
	if e.IsEdge {
		return p.slot(e.Start) + "-[" + inside + "]->" + p.slot(e.End)
	}
	return "(" + inside + ")"
}

func (p printer) setItem(item plan.SetItem) string {
	return p.expr(item.Target) + map[plan.SetAction]string{
		plan.SetProperty:       "[" + p.expr(item.Key) + "] = " + p.expr(item.Value),
		plan.ReplaceProperties: " = " + p.expr(item.Value),
		plan.MergeProperties:   " += " + p.expr(item.Value),
		plan.AddLabels:         fmt.Sprint(" add ", item.Labels),
		plan.RemoveLabels:      fmt.Sprint(" remove ", item.Labels),
	}[item.Action]
}

func (p printer) expr(e *plan.Expr) string {
	if e == nil {
		return "_"
	}
	args := each(e.Args, p.expr)
	name := opNames[e.Op]
	switch {
	case e.Op == plan.Literal:
		return showLiteral(e.Literal)
	case e.Op == plan.Parameter:
		return "$" + e.Name
	case e.Op == plan.Variable:
		return p.slot(e.Slot)
	case e.Op == plan.Property:
		return args[0] + "." + e.Name
	case e.Op == plan.HasLabel:
		return args[0] + ":" + e.Name
	case infixNames[e.Op] != "":
		return "(" + args[0] + " " + infixNames[e.Op] + " " + args[1] + ")"
	case e.Op == plan.Map, e.Op == plan.MapProjection:
		owner, values := args[:len(args)-len(e.Keys)], args[len(args)-len(e.Keys):]
		for i, key := range e.Keys {
			values[i] = key + ": " + values[i]
		}
		return strings.Join(owner, "") + when(e.Literal == true, ".*") + "{" + strings.Join(values, ", ") + "}"
	case e.Query != nil:
		return name + when(e.Op == plan.Collect, " "+p.slot(e.Slot)+" ") + p.pipeline(e.Query)
	case e.Op == plan.Call:
		name = e.Func.Name
	case e.Binds():
		name += "<" + when(e.Op == plan.Reduce, p.slot(e.Total)+", ") + p.slot(e.Slot) + ">"
	}
	return name + "(" + strings.Join(args, ", ") + ")"
}

func showLiteral(value any) string {
	switch v := value.(type) {
	case nil:
		return "null"
	case string:
		return fmt.Sprintf("%q", v)
	case float64:
		return fmt.Sprintf("%gf", v)
	}
	return fmt.Sprint(value)
}
