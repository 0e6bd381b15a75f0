package planner

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/plan"
)

// findDirectly writes the steps that find an element without following an edge.
func (w *stepWriter) findDirectly(e *element) {
	usable := e.usable(w.found)
	if scan := e.indexScan(w.found); scan != nil && beatsLookup(scan, usable) {
		scan.Origin = w.Origin
		if slices.ContainsFunc(plan.Exprs(scan), mayRaise) {
			scan.Attempt = &plan.Attempt{}
		}
		w.rows *= e.count
		w.add(scan)
		*scan.Estimate() *= unknownSelectivity // as the filter after it will say too
		return
	}
	if len(usable) == 0 || usable[0].by == byExpression {
		w.scanOrJoin(e, usable)
		return
	}
	if usable[0].isInList {
		list := &plan.Expr{Op: plan.DistinctItems, Type: datum.TypeList, Offset: usable[0].value.Offset, Args: []*plan.Expr{usable[0].value}}
		list.Comparison = usable[0].comparison
		item := w.statement.NewSlot("", datum.TypeAny)
		w.add(&plan.Unwind{Origin: w.Origin, List: list, Item: item})
		usable[0].value = w.ref(item)
	}
	w.rows *= e.count
	for _, eq := range usable {
		w.apply(eq.condition)
	}
	if usable[0].isSeek() {
		w.add(&plan.Seek{Origin: w.Origin, Element: e.Element, Value: usable[0].value, ByID: usable[0].by == byID, AsText: usable[0].asText})
		return
	}
	lookup := w.lookup(e, usable)
	for _, eq := range usable {
		w.attempts[eq.condition] = lookup.Attempt
	}
	w.add(lookup)
}

// beatsLookup reports whether a scan of indexes is better than finding an element by its equalities.
func beatsLookup(scan *plan.IndexScan, usable []equality) bool {
	// A scan that has no equality of its own does not compete with one that an index serves.
	isPlain := scan.IsUnion || len(scan.Equal)+len(scan.Others) == 0
	return !slices.ContainsFunc(usable, func(eq equality) bool {
		isServed := !isPlain && !eq.isInList && eq.by == byProperty && slices.ContainsFunc(scan.Stretches(), func(s plan.Stretch) bool {
			return slices.Contains(s.Equal, eq.value)
		})
		return (eq.varies || eq.indexed || eq.isSeek()) && !isServed
	})
}

// selectivityOf gives that of the equality on a key.
func (w *stepWriter) selectivityOf(equalities []equality) func(key string) float64 {
	return func(key string) float64 {
		return w.conditions[equalities[slices.IndexFunc(equalities, func(eq equality) bool { return eq.key == key })].condition].selectivity
	}
}

func (w *stepWriter) lookup(e *element, equalities []equality) *plan.Lookup {
	step := &plan.Lookup{Origin: w.Origin, Element: e.Element}
	for _, eq := range equalities {
		step.Keys, step.Values = append(step.Keys, eq.key), append(step.Values, eq.value)
		step.Comparison = eq.comparison
	}
	e.useIndex(step, w.selectivityOf(equalities))
	if slices.ContainsFunc(step.Values, mayRaise) {
		step.Attempt = &plan.Attempt{}
	}
	return step
}

// scanOrJoin writes a Scan. For many input rows it writes a Join, which scans once, and hashes if there are keys.
func (w *stepWriter) scanOrJoin(e *element, keys []equality) {
	scan := &plan.Scan{Origin: w.Origin, Element: e.Element}
	if !w.mayMaterialize || !w.isRepeated() && len(keys) == 0 {
		w.rows *= e.count
		w.add(scan)
		return
	}
	outer, outerRows := w.steps, w.rows
	w.steps, w.rows = nil, e.count
	w.add(scan)
	for _, i := range e.conditions {
		// With keys, a condition that may fail goes first too, since it may guard the keys against an error.
		if c := w.conditions[i]; c.local && (len(keys) > 0 || !mayFail(c.expr)) {
			w.apply(i)
			w.filter(c.expr)
		}
	}
	join, project := &plan.Join{Origin: w.Origin, Slot: e.Slot}, &plan.Project{Origin: w.Origin}
	for _, eq := range keys {
		key := w.statement.NewSlot("", eq.side.Type)
		project.Bindings = append(project.Bindings, plan.Binding{Slot: key, Value: eq.side})
		join.InnerKeys, join.Keys = append(join.InnerKeys, key), append(join.Keys, eq.value)
		join.Comparison = eq.comparison
	}
	if len(keys) > 0 {
		w.add(project)
	}
	join.Inner, w.steps, w.rows = &plan.Pipeline{Steps: w.steps}, outer, outerRows*w.rows
	for _, eq := range keys {
		w.apply(eq.condition)
	}
	w.add(join)
}
