package planner

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/schema"
)

// effects lists the accesses of a statement's steps, which it must be shown in order.
type effects struct {
	statement *plan.Statement
	// plain holds the slots whose values contain no entity, whatever their type allows.
	plain batch.SlotSet
	// local holds the slots that are bound inside an expression, and not in the row.
	local batch.SlotSet
	rules ruleEffects
	list  []access
}

// ruleEffects is what the schema's rules do beside the steps. Rather than follow
// each rule, the planner assumes that they may touch any property.
type ruleEffects struct {
	// atWrites: a change to an entity reads and writes its properties.
	atWrites bool
	// atReads: finding an entity reads its properties and labels.
	atReads bool
	// readGraph: either may read anything.
	readGraph bool
}

func (p *planner) ruleEffects() ruleEffects {
	rules := slices.Concat(p.Schema[schema.Generated], p.Schema[schema.Trigger])
	// A trigger's body may run as another role than the one that it was planned under.
	policies := p.Schema.Binds(p.Role) || len(p.statement.Inputs) > 0 && len(p.Schema[schema.Policy]) > 0
	if policies {
		rules = append(rules, p.Schema[schema.Policy]...)
	}
	return ruleEffects{len(rules) > 0, policies, slices.ContainsFunc(rules, func(r *schema.Rule) bool { return r.ReadsGraph })}
}

// byRules notes that rules read the entity that an expression gives.
func (f *effects) byRules(entity *plan.Expr) {
	f.touchWithin(entity, properties, false)
	f.touchWithin(entity, labels, false)
	if f.rules.readGraph {
		f.list = append(f.list, everything...)
	}
}

// reachesGraph reports whether an expression's value may be, or contain, an entity.
func (f *effects) reachesGraph(e *plan.Expr) bool {
	switch {
	case e.Type&(datum.TypeEntity|datum.TypePath|datum.TypeList|datum.TypeMap) == 0:
		return false
	case e.Func != nil && e.Func.Reads&function.ReadsGraph != 0:
		return true
	case e.Op == plan.Variable:
		return !f.plain.Has(e.Slot)
	case e.Op == plan.Property && e.Args[0].Type&^datum.TypeEntity == 0:
		return false
	default:
		return e.Query != nil || slices.ContainsFunc(e.Args, f.reachesGraph)
	}
}

func (f *effects) derive(slot plan.Slot, from ...*plan.Expr) {
	if !slices.ContainsFunc(from, f.reachesGraph) {
		f.plain.Add(slot)
	}
}

// touch notes an access to the entity that an expression gives, if it may give one.
func (f *effects) touch(owner *plan.Expr, p part, write bool, names ...string) {
	a := access{part: p, write: write, kinds: owner.Type & datum.TypeEntity, names: names, slot: plan.NoSlot}
	if a.kinds == 0 || !f.reachesGraph(owner) {
		return
	}
	if owner.Op == plan.Variable && !f.local.Has(owner.Slot) {
		a.slot = owner.Slot
	}
	f.list = append(f.list, a)
}

// touchWithin is touch for the entities anywhere inside a value.
func (f *effects) touchWithin(value *plan.Expr, p part, write bool) {
	if value.Type&^datum.TypeEntity == 0 {
		f.touch(value, p, write)
	} else if f.reachesGraph(value) {
		f.list = append(f.list, access{part: p, write: write, kinds: datum.TypeEntity, slot: plan.NoSlot})
	}
}

func (f *effects) expr(e *plan.Expr) {
	if e.Binds() {
		f.local.Add(e.Slot)
		f.derive(e.Slot, e.Args[0])
		if e.Op == plan.Reduce {
			f.local.Add(e.Total)
		}
	}
	for _, arg := range e.Args {
		f.expr(arg)
	}
	switch e.Op {
	case plan.Property:
		f.touch(e.Args[0], properties, false, e.Name)
	case plan.Index, plan.MapProjection:
		f.touch(e.Args[0], properties, false)
	case plan.HasLabel:
		f.touch(e.Args[0], labels, false, e.Name)
	case plan.HasAnyLabel:
		f.touch(e.Args[0], labels, false)
	case plan.IsLiveVertex:
		f.touch(e.Args[0], existence, false)
	case plan.Call:
		f.call(e.Func, e.Args)
	default:
		if e.Query != nil {
			f.nested(e.Query)
		}
	}
}

func (f *effects) call(def *function.Def, args []*plan.Expr) {
	if def.Reads&function.ReadsGraph != 0 {
		f.list = append(f.list, access{part: members, kinds: datum.TypeVertex, slot: plan.NoSlot})
		if f.rules.atReads {
			f.list = append(f.list, everything...)
		}
	}
	for _, arg := range args {
		if def.ReadsEnds && arg.Type.Has(datum.KindEdge) && f.reachesGraph(arg) {
			f.list = append(f.list, access{part: properties, kinds: datum.TypeVertex, slot: plan.NoSlot}, access{part: labels, kinds: datum.TypeVertex, slot: plan.NoSlot})
		}
		if def.Reads&function.ReadsProperties != 0 {
			f.touchWithin(arg, properties, false)
		}
		if def.Reads&function.ReadsLabels != 0 {
			f.touchWithin(arg, labels, false)
		}
	}
}

// nested adds a pipeline's accesses to those of the step that owns it. Its slots mean nothing there, so they are forgotten.
func (f *effects) nested(p *plan.Pipeline) {
	first := len(f.list)
	for _, step := range p.Steps {
		f.inputs(step)
		f.own(step)
	}
	f.forgetSlots(first)
}

func (f *effects) forgetSlots(first int) {
	for i := first; i < len(f.list); i++ {
		f.list[i].slot = plan.NoSlot
	}
}

// inputs lists what a step reads through its expressions.
func (f *effects) inputs(step plan.Step) {
	first := len(f.list)
	switch s := step.(type) {
	case *plan.Project:
		for _, binding := range s.Bindings {
			f.expr(binding.Value)
			f.derive(binding.Slot, binding.Value)
		}
		return
	case *plan.Unwind:
		f.derive(s.Item, s.List)
	case *plan.LoadCSV:
		for _, slot := range s.Yields() {
			f.derive(slot)
		}
	case *plan.InTransactions:
		if s.Status != plan.NoSlot {
			f.derive(s.Status)
		}
	case *plan.Aggregate:
		for _, call := range s.Calls {
			f.derive(call.Result, call.Args...)
		}
	case *plan.PathSearch: // its conditions are tested while rows are already going out
		defer f.forgetSlots(first)
	}
	for _, e := range plan.Exprs(step) {
		f.expr(e)
	}
}

// own lists what a step itself reads and writes.
func (f *effects) own(step plan.Step) {
	for _, body := range step.Bodies() {
		f.nested(body)
	}
	reads, writes := step.Reads(), step.Writes()
	if reads.Finds != nil {
		f.find(*reads.Finds)
	}
	if len(reads.Keys) > 0 {
		f.touch(f.statement.Ref(reads.Finds.Slot, 0), properties, false, reads.Keys...)
	}
	if reads.Reaches != nil {
		f.testLabels(*reads.Reaches)
	}
	if reads.WholeGraph {
		f.list = append(f.list, everything...)
	}
	if writes.Anything || writes.Projections { // whatever reads a projection is taken to read the graph's members
		f.list = append(f.list,
			access{part: properties, write: true, kinds: datum.TypeEntity, slot: plan.NoSlot},
			access{part: members, write: true, kinds: datum.TypeEntity, slot: plan.NoSlot})
	}
	if writes.Commits {
		f.list = append(f.list, access{part: commits, slot: plan.NoSlot})
	}
	for i := range writes.Creates {
		f.create(&writes.Creates[i])
	}
	for i := range writes.Sets {
		f.setItem(&writes.Sets[i])
	}
	for _, target := range writes.Deletes {
		f.delete(target, writes.Detach)
	}
}

func (f *effects) delete(target *plan.Expr, detach bool) {
	f.touchWithin(target, existence, true)
	if detach {
		f.list = append(f.list, access{part: existence, write: true, kinds: datum.TypeEdge, slot: plan.NoSlot})
	}
	if f.rules.atWrites {
		f.byRules(target)
	}
	if f.rules.atWrites && detach {
		f.list = append(f.list, access{part: properties, kinds: datum.TypeEdge, slot: plan.NoSlot})
	}
}

func (f *effects) find(e plan.Element) {
	f.list = append(f.list, access{part: members, kinds: 1 << e.Kind, names: e.Labels, slot: e.Slot})
	f.testLabels(e)
	if !f.rules.atReads {
		return
	}
	f.byRules(f.statement.Ref(e.Slot, 0))
	if e.Kind == datum.KindEdge { // and its vertices
		f.list = append(f.list, access{part: properties, kinds: datum.TypeVertex, slot: plan.NoSlot}, access{part: labels, kinds: datum.TypeVertex, slot: plan.NoSlot})
	}
}

func (f *effects) testLabels(e plan.Element) {
	if e.Kind == datum.KindVertex && len(e.Labels) > 0 {
		f.list = append(f.list, access{part: labels, kinds: datum.TypeVertex, names: e.Labels, slot: e.Slot})
	}
}

func (f *effects) create(e *plan.NewEntity) {
	f.list = append(f.list, access{part: members, write: true, kinds: 1 << e.Kind(), names: e.Labels, anyNames: e.LabelsFrom != nil, slot: plan.NoSlot})
	if e.IsEdge {
		f.touch(f.statement.Ref(e.Start, 0), existence, false)
		f.touch(f.statement.Ref(e.End, 0), existence, false)
	}
	if e.Properties != nil {
		f.touch(e.Properties, properties, false)
	}
	if f.rules.readGraph {
		f.list = append(f.list, everything...)
	}
}

func (f *effects) setItem(item *plan.SetItem) {
	if f.rules.atWrites {
		f.touch(item.Target, properties, true)
		f.byRules(item.Target)
	}
	switch key, isFixed := item.FixedKey(); {
	case isFixed:
		f.touch(item.Target, properties, true, key)
	case item.Relabels():
		f.touch(item.Target, labels, true, item.Labels...)
	case item.Action == plan.MergeProperties && item.Value.Op == plan.Map:
		f.touch(item.Target, properties, true, item.Value.Keys...)
	default:
		f.touch(item.Target, properties, true)
		if item.Action != plan.SetProperty {
			f.touch(item.Value, properties, false)
		}
	}
}

// take returns the accesses listed since it was last called.
func (f *effects) take() []access {
	list := f.list
	f.list = nil
	return list
}
