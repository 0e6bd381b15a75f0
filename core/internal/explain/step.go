package explain

import (
	"fmt"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
)

func role(step plan.Step, n int) string {
	switch s := step.(type) {
	case *plan.Merge:
		return [...]string{"match", "or else"}[n]
	case *plan.InGraph:
		return "there"
	case *plan.Join:
		return "once"
	case *plan.With:
		return choose(n > 0, "for each step", choose(s.Correlated, "for each row", "once"))
	case *plan.Union:
		return fmt.Sprintf("branch %d", n+1)
	default:
		return "for each row"
	}
}

func (d *describer) step(step plan.Step) (operator, detail string) {
	switch s := step.(type) {
	case *plan.Project:
		return "Project", join(s.Bindings, func(b plan.Binding) string { return d.named(d.expr(b.Value), b.Slot) })
	case *plan.Filter:
		if s.Repeats != nil {
			return "Recheck", d.expr(s.Condition)
		}
		return "Filter", d.expr(s.Condition)
	case *plan.Pin:
		return "Pin", join(s.Slots, d.slot)
	case *plan.Unwind:
		return "Unwind", d.expr(s.List) + " AS " + d.slot(s.Item)
	case *plan.LoadCSV:
		return "Load CSV", d.expr(s.URL) + " AS " + d.slot(s.Record)
	case *plan.CallProcedure:
		return "Call", s.Procedure.Name + "(" + join(s.Args, d.expr) + ")"
	case *plan.Aggregate:
		return "Aggregate", strings.TrimSpace(join(s.Calls, d.aggregateCall) + prefixed(" by ", join(s.Keys, d.slot)))
	case *plan.Combine:
		return "Combine", strings.TrimSpace(join(s.Partials, d.partial) + prefixed(" by ", join(s.Keys, d.slot)))
	case *plan.Distinct:
		return "Distinct", join(s.Keys, d.slot)
	case *plan.Sort:
		return choose(s.Page != nil, "Top", "Sort"), join(s.Keys, func(k plan.SortKey) string {
			return d.slot(k.Slot) + choose(k.Descending, " DESC", "")
		})
	case *plan.Limit:
		if s.Count == nil {
			return "Skip", d.expr(s.Skip)
		}
		return "Limit", d.expr(s.Count) + prefixed(" after ", d.expr(s.Skip))
	case *plan.Eager:
		return "Eager", ""
	case *plan.Optional:
		return "Optional", ""
	case *plan.Apply:
		return "Apply", choose(s.Optional, "optional", "")
	case *plan.InTransactions:
		return "In transactions", "of " + d.expr(s.Rows) + " rows" + [...]string{plan.Continue: ", on error continue", plan.Break: ", on error break"}[s.OnError]
	case *plan.Union:
		return "Union", ""
	case *plan.With:
		if s.Recursion != nil {
			return "Recursive union", s.Name + choose(s.Recursion.IsDistinct, ", distinct", "")
		}
		return "With", s.Name
	case *plan.Window:
		return "Window", d.window(s)
	case *plan.ScanWith:
		return choose(s.IsWorkingTable, "Scan working table", "Scan with"), s.With.Name + prefixed(" AS ", join(s.Fresh, d.slot))
	case *plan.InGraph:
		return "In graph", s.Name
	case *plan.Merge:
		return "Merge", ""
	case *plan.Create:
		return "Create", join(s.Elements, d.newEntity) + d.turns(s.Turns)
	case *plan.Set:
		return "Set", join(s.Items, d.setItem) + d.turns(s.Turns)
	case *plan.Delete:
		return choose(s.Detach, "Detach delete", "Delete"), join(s.Targets, d.expr) + d.turns(s.Turns)
	default:
		return d.access(step)
	}
}

func (d *describer) access(step plan.Step) (operator, detail string) {
	switch s := step.(type) {
	case *plan.Match: // only a plan that is partly made has one
		return "Match", join(s.Yields(), d.slot) + d.where(s.Condition)
	case *plan.Scan:
		return "Scan", d.element(s.Element, "")
	case *plan.Lookup:
		return choose(s.Indexed > 0, "Index lookup", "Hash lookup"), d.lookup(s) + prefixed(" in ", s.Index.Name)
	case *plan.IndexScan:
		detail = d.element(s.Element, "") + " " + d.stretch(s.Stretch)
		for _, other := range s.Others {
			detail += choose(s.IsUnion, ", and ", ", or if shorter ") + d.stretch(other)
		}
		return "Index scan", detail + choose(s.Descending, ", backwards", "")
	case *plan.Join:
		if len(s.Keys) == 0 {
			return "Materialize", d.slot(s.Slot)
		}
		return "Hash join", join(s.InnerKeys, d.slot) + " = " + join(s.Keys, d.expr)
	case *plan.Seek:
		return "Seek", d.element(s.Element, "") + choose(s.ByID, choose(s.AsText, " with elementId ", " with id "), " = ") + d.expr(s.Value)
	case *plan.Endpoints:
		return "Endpoints", arrow("("+d.slot(s.Left)+")", "["+d.slot(s.Edge)+"]", "("+d.slot(s.Right)+")", s.Direction)
	case *plan.Expand:
		return d.expand(s)
	case *plan.PathSearch:
		return pathOperator(s), d.pathPattern(s) + ", " + searchOf(s)
	default:
		panic(fmt.Sprintf("explain: no description for %T", step))
	}
}

func (d *describer) stretch(s plan.Stretch) string {
	if s.Shape == plan.Circle {
		return "in " + s.Index.Name + " within " + d.expr(s.High) + " of " + d.expr(s.Low)
	}
	return "in " + s.Index.Name + prefixed(" at ", join(s.Equal, d.expr)) + prefixed(choose(s.Prefix, " starting with ", " from "), d.expr(s.Low)) +
		prefixed(" to ", d.expr(s.High))
}

func (d *describer) expand(s *plan.Expand) (operator, detail string) {
	detail = arrow("("+d.slot(s.From)+")", d.element(s.Edge, ""), d.element(s.To, ""), s.Direction)
	if s.Shortcut != nil {
		detail += ", or from a hub look up " + d.lookup(s.Shortcut)
	}
	if s.Closes != nil {
		second, _ := s.Closes.Across(s.To.Slot)
		return "Intersect", detail + ", with the neighbours of " + d.slot(second)
	}
	if s.Counts {
		return choose(s.Optional, "Optional count", "Count") + choose(s.Into, " into", ""), detail + " AS " + d.slot(s.Count)
	}
	return choose(s.Into, "Expand into", "Expand"), detail
}

func (d *describer) element(e plan.Element, suffix string) string {
	if e.Kind == datum.KindEdge {
		return "[" + d.slot(e.Slot) + prefixed(":", strings.Join(e.Labels, "|")) + suffix + "]"
	}
	return "(" + d.slot(e.Slot) + prefixed(":", strings.Join(e.Labels, ":")) + suffix + ")"
}

func (d *describer) lookup(s *plan.Lookup) string {
	return d.element(s.Element, choose(len(s.Keys) == 0, "", " "+d.entries(s.Keys, s.Values)))
}

func arrow(left, edge, right string, direction plan.Direction) string {
	return left + choose(direction == plan.Incoming, "<-", "-") + edge + choose(direction == plan.Outgoing, "->", "-") + right
}

func (d *describer) aggregateCall(call plan.AggregateCall) string {
	args := choose(len(call.Args) == 0, "*", join(call.Args, d.expr))
	return d.named(call.Func.Name+"("+choose(call.Distinct, "DISTINCT ", "")+args+")"+prefixed(" times ", d.expr(call.Weight)), call.Result)
}

func (d *describer) partial(p plan.Partial) string {
	name := [...]string{function.PartialCount: "count", function.PartialSum: "sum", function.PartialMin: "min", function.PartialMax: "max"}[p.Kind]
	return name + "(" + choose(p.Value == nil, "*", d.expr(p.Value)) + ")" + prefixed(" times ", d.expr(p.Weight)) +
		" AS " + d.slot(p.Result) + prefixed(" times ", d.slot(p.ResultWeight))
}

// named leaves out the name of a column that is named by its own text.
func (d *describer) named(text string, slot plan.Slot) string {
	return text + choose(text == d.slot(slot), "", " AS "+d.slot(slot))
}

func (d *describer) newEntity(e plan.NewEntity) string {
	text := d.element(plan.Element{Slot: e.Slot, Kind: e.Kind(), Labels: e.Labels}, d.dynamicLabels(e.LabelsFrom)+prefixed(" ", d.expr(e.Properties)))
	if e.IsEdge {
		return arrow("("+d.slot(e.Start)+")", text, "("+d.slot(e.End)+")", plan.Outgoing)
	}
	return text
}

func (d *describer) dynamicLabels(list *plan.Expr) string {
	if list == nil {
		return ""
	}
	return ":$(" + d.expr(list) + ")"
}

func (d *describer) setItem(item plan.SetItem) string {
	target := d.operand(item.Target)
	switch key, isFixed := item.FixedKey(); {
	case isFixed:
		return target + "." + key + " = " + d.expr(item.Value)
	case item.Action == plan.SetProperty:
		return target + "[" + d.expr(item.Key) + "] = " + d.expr(item.Value)
	case item.Value != nil && item.Relabels():
		return choose(item.Action == plan.RemoveLabels, "remove ", "") + target + d.dynamicLabels(item.Value)
	case item.Value != nil:
		return target + choose(item.Action == plan.MergeProperties, " += ", " = ") + d.expr(item.Value)
	default:
		return choose(item.Action == plan.RemoveLabels, "remove ", "") + target + ":" + strings.Join(item.Labels, ":")
	}
}

func (d *describer) turns(t plan.Turns) string {
	if t.Always {
		return ", a row at a time"
	}
	return prefixed(", in turn when an entity repeats in ", join(t.OnRepeat, d.slot))
}

func join[T any](items []T, text func(T) string) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = text(item)
	}
	return strings.Join(parts, ", ")
}

// prefixed is empty if text is.
func prefixed(prefix, text string) string { return choose(text == "", "", prefix+text) }

func choose(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
