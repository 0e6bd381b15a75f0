package plan

import "slices"

// Input is what a step itself reads. Its slices may be the step's own, and must not be changed.
type Input struct {
	// Exprs are those that it computes.
	Exprs []*Expr
	// Slots are those that it reads other than through expressions.
	Slots []Slot
	// Finds is the entity that it looks for in the graph, to which row security applies.
	Finds *Element
	// Keys are the properties by which it finds that entity.
	Keys []string
	// Reaches is the vertex at the far end of an edge that it finds. It tests that vertex's labels.
	Reaches *Element
	// WholeGraph is set if it may read anything at all.
	WholeGraph bool
}

// Changes is what a step itself writes.
type Changes struct {
	Creates []NewEntity
	Sets    []SetItem
	Deletes []*Expr
	// Detach is whether the edges of deleted vertices go too.
	Detach bool
	// Anything is set if it may set any property, and make any edge.
	Anything bool
	// Projections is set if it changes the catalog of the graph algorithms.
	Projections bool
	// Commits is set if it commits in batches.
	Commits bool
}

func (s *Project) Reads() Input      { return Input{Exprs: values(s.Bindings)} }
func (*Project) Writes() Changes     { return Changes{} }
func (s *Project) Yields() []Slot    { return slotsOf(s.Bindings) }
func (*Project) Bodies() []*Pipeline { return nil }

func (s *Filter) Reads() Input      { return Input{Exprs: []*Expr{s.Condition}} }
func (*Filter) Writes() Changes     { return Changes{} }
func (*Filter) Yields() []Slot      { return nil }
func (*Filter) Bodies() []*Pipeline { return nil }

func (s *Pin) Reads() Input      { return Input{Slots: s.Slots} }
func (*Pin) Writes() Changes     { return Changes{} }
func (*Pin) Yields() []Slot      { return nil }
func (*Pin) Bodies() []*Pipeline { return nil }

func (s *Unwind) Reads() Input      { return Input{Exprs: []*Expr{s.List}} }
func (*Unwind) Writes() Changes     { return Changes{} }
func (s *Unwind) Yields() []Slot    { return []Slot{s.Item} }
func (*Unwind) Bodies() []*Pipeline { return nil }

func (s *LoadCSV) Reads() Input      { return Input{Exprs: []*Expr{s.URL}} }
func (*LoadCSV) Writes() Changes     { return Changes{} }
func (s *LoadCSV) Yields() []Slot    { return []Slot{s.Record, s.Line, s.File} }
func (*LoadCSV) Bodies() []*Pipeline { return nil }

func (s *CallProcedure) Reads() Input {
	return Input{Exprs: s.Args, WholeGraph: s.Procedure.ReadsGraph}
}
func (s *CallProcedure) Writes() Changes {
	return Changes{Anything: s.Procedure.WritesGraph, Projections: s.Procedure.WritesProjections, Commits: s.Procedure.Commits}
}
func (s *CallProcedure) Yields() []Slot    { return filled(s.Results...) }
func (*CallProcedure) Bodies() []*Pipeline { return nil }

func (s *Aggregate) Reads() Input {
	in := Input{Slots: s.Keys}
	for _, call := range s.Calls {
		in.Exprs = append(append(in.Exprs, call.Args...), present(call.Weight)...)
	}
	return in
}
func (s *Aggregate) Writes() (changes Changes) {
	for _, call := range s.Calls {
		changes.Projections = changes.Projections || call.Func.Writes
	}
	return changes
}
func (s *Aggregate) Yields() []Slot {
	return collect(s.Calls, func(call AggregateCall) Slot { return call.Result })
}
func (*Aggregate) Bodies() []*Pipeline { return nil }

func (s *Combine) Reads() Input {
	in := Input{Slots: s.Keys}
	for _, partial := range s.Partials {
		in.Exprs = append(in.Exprs, present(partial.Value, partial.Weight)...)
	}
	return in
}
func (*Combine) Writes() Changes { return Changes{} }
func (s *Combine) Yields() []Slot {
	var slots []Slot
	for _, partial := range s.Partials {
		slots = append(slots, filled(partial.Result, partial.ResultWeight)...)
	}
	return slots
}
func (*Combine) Bodies() []*Pipeline { return nil }

func (s *Distinct) Reads() Input      { return Input{Slots: s.Keys} }
func (*Distinct) Writes() Changes     { return Changes{} }
func (*Distinct) Yields() []Slot      { return nil }
func (*Distinct) Bodies() []*Pipeline { return nil }

func (s *Sort) Reads() Input {
	return Input{Slots: collect(s.Keys, func(key SortKey) Slot { return key.Slot })}
}
func (*Sort) Writes() Changes     { return Changes{} }
func (*Sort) Yields() []Slot      { return nil }
func (*Sort) Bodies() []*Pipeline { return nil }

func (s *Limit) Reads() Input      { return Input{Exprs: present(s.Skip, s.Count)} }
func (*Limit) Writes() Changes     { return Changes{} }
func (*Limit) Yields() []Slot      { return nil }
func (*Limit) Bodies() []*Pipeline { return nil }

func (*Eager) Reads() Input        { return Input{} }
func (*Eager) Writes() Changes     { return Changes{} }
func (*Eager) Yields() []Slot      { return nil }
func (*Eager) Bodies() []*Pipeline { return nil }

func (*Optional) Reads() Input          { return Input{} }
func (*Optional) Writes() Changes       { return Changes{} }
func (s *Optional) Yields() []Slot      { return s.Fresh }
func (s *Optional) Bodies() []*Pipeline { return []*Pipeline{s.Body} }

func (s *Apply) Reads() Input        { return Input{Slots: s.Fresh} }
func (*Apply) Writes() Changes       { return Changes{} }
func (s *Apply) Yields() []Slot      { return s.Fresh }
func (s *Apply) Bodies() []*Pipeline { return []*Pipeline{s.Body} }

func (s *Union) Reads() Input {
	var in Input
	for _, branch := range s.Branches {
		in.Slots = append(in.Slots, branch.Results...)
	}
	return in
}
func (*Union) Writes() Changes  { return Changes{} }
func (s *Union) Yields() []Slot { return s.Fresh }
func (s *Union) Bodies() []*Pipeline {
	return collect(s.Branches, func(branch Branch) *Pipeline { return branch.Body })
}

func (s *With) Reads() Input {
	if r := s.Recursion; r != nil {
		return Input{Slots: slices.Concat(s.Results, s.Keys, r.Results, r.Keys)}
	}
	return Input{Slots: s.Results}
}
func (*With) Writes() Changes { return Changes{} }
func (*With) Yields() []Slot  { return nil }
func (s *With) Bodies() []*Pipeline {
	if s.Recursion != nil {
		return []*Pipeline{s.Body, s.Recursion.Body}
	}
	return []*Pipeline{s.Body}
}

// Reads covers whatever a lazy With reads, since the scan runs it.
func (s *ScanWith) Reads() Input      { return Input{WholeGraph: s.With.IsLazy} }
func (*ScanWith) Writes() Changes     { return Changes{} }
func (s *ScanWith) Yields() []Slot    { return s.Fresh }
func (*ScanWith) Bodies() []*Pipeline { return nil }

func (*InGraph) Reads() Input    { return Input{WholeGraph: true} }
func (*InGraph) Writes() Changes { return Changes{} }
func (s *InGraph) Yields() []Slot {
	var slots []Slot
	for _, step := range s.Body.Steps {
		slots = append(slots, step.Yields()...)
	}
	return slots
}
func (s *InGraph) Bodies() []*Pipeline { return []*Pipeline{s.Body} }

func (s *Match) Reads() Input {
	exprs := append(values(s.Paths), s.Condition)
	for _, edge := range s.Edges {
		exprs = append(append(exprs, edge.Cost), edge.Path.Exprs()...)
	}
	for _, chain := range s.Chains {
		exprs = append(exprs, chain.Selector.Count, chain.Condition)
	}
	return Input{Exprs: present(exprs...), Slots: collect(s.Vertices, func(vertex PatternVertex) Slot { return vertex.Slot })}
}
func (*Match) Writes() Changes { return Changes{} }
func (s *Match) Yields() []Slot {
	var slots []Slot
	for _, vertex := range s.Vertices {
		if !vertex.Bound {
			slots = append(slots, vertex.Slot)
		}
	}
	for _, edge := range s.Edges {
		slots = append(slots, edge.Yields()...)
	}
	for _, chain := range s.Chains {
		slots = append(slots, filled(chain.Cost)...)
	}
	return append(slots, slotsOf(s.Paths)...)
}
func (*Match) Bodies() []*Pipeline { return nil }

func (s *Scan) Reads() Input      { return Input{Finds: &s.Element} }
func (*Scan) Writes() Changes     { return Changes{} }
func (s *Scan) Yields() []Slot    { return []Slot{s.Slot} }
func (*Scan) Bodies() []*Pipeline { return nil }

func (s *IndexScan) Reads() Input {
	in := Input{Finds: &s.Element}
	for _, stretch := range s.Stretches() {
		in.Exprs, in.Keys = append(in.Exprs, stretch.Bounds()...), append(in.Keys, stretch.Keys...)
	}
	return in
}
func (*IndexScan) Writes() Changes     { return Changes{} }
func (s *IndexScan) Yields() []Slot    { return []Slot{s.Slot} }
func (*IndexScan) Bodies() []*Pipeline { return nil }

func (s *Lookup) Reads() Input      { return Input{Exprs: s.Values, Finds: &s.Element, Keys: s.Keys} }
func (*Lookup) Writes() Changes     { return Changes{} }
func (s *Lookup) Yields() []Slot    { return []Slot{s.Slot} }
func (*Lookup) Bodies() []*Pipeline { return nil }

func (s *Seek) Reads() Input      { return Input{Exprs: []*Expr{s.Value}, Finds: &s.Element} }
func (*Seek) Writes() Changes     { return Changes{} }
func (s *Seek) Yields() []Slot    { return []Slot{s.Slot} }
func (*Seek) Bodies() []*Pipeline { return nil }

func (s *Join) Reads() Input        { return Input{Exprs: s.Keys, Slots: s.InnerKeys} }
func (*Join) Writes() Changes       { return Changes{} }
func (s *Join) Yields() []Slot      { return []Slot{s.Slot} }
func (s *Join) Bodies() []*Pipeline { return []*Pipeline{s.Inner} }

func (s *Endpoints) Reads() Input      { return Input{Slots: []Slot{s.Edge}} }
func (*Endpoints) Writes() Changes     { return Changes{} }
func (s *Endpoints) Yields() []Slot    { return []Slot{s.Left, s.Right} }
func (*Endpoints) Bodies() []*Pipeline { return nil }

func (s *Expand) Reads() Input {
	in := Input{Slots: append([]Slot{s.From}, s.UsedEdges...), Finds: &s.Edge, Reaches: &s.To}
	if s.Into {
		in.Slots = append(in.Slots, s.To.Slot)
	}
	if s.Shortcut != nil {
		in.Exprs = s.Shortcut.Values
	}
	if s.Closes != nil {
		other, _ := s.Closes.Across(s.To.Slot)
		in.Slots = append(in.Slots, other)
	}
	return in
}
func (*Expand) Writes() Changes { return Changes{} }
func (s *Expand) Yields() []Slot {
	slots := []Slot{s.Edge.Slot}
	if !s.Into {
		slots = append(slots, s.To.Slot)
	}
	if s.Counts {
		slots = append(slots, s.Count)
	}
	return slots
}
func (*Expand) Bodies() []*Pipeline { return nil }

func (s *PathSearch) Reads() Input {
	in := Input{Exprs: s.Pattern.Exprs(), Slots: append([]Slot{s.From}, s.UsedEdges...), Finds: &s.Edges, Reaches: &s.To}
	if s.Into {
		in.Slots = append(in.Slots, s.To.Slot)
	}
	return in
}
func (*PathSearch) Writes() Changes { return Changes{} }
func (s *PathSearch) Yields() []Slot {
	slots := (&PatternEdge{Slot: s.Edges.Slot, Path: s.Pattern}).Yields()
	if s.Into {
		return slots
	}
	return append(slots, s.To.Slot)
}
func (*PathSearch) Bodies() []*Pipeline { return nil }

func (s *Create) Reads() Input {
	var in Input
	for i := range s.Elements {
		element := &s.Elements[i]
		if element.LabelsFrom != nil {
			in.Exprs = append(in.Exprs, element.LabelsFrom)
		}
		if element.Properties != nil {
			in.Exprs = append(in.Exprs, element.Properties)
		}
		if element.IsEdge {
			in.Slots = append(in.Slots, element.Start, element.End)
		}
	}
	return in
}
func (s *Create) Writes() Changes { return Changes{Creates: s.Elements} }
func (s *Create) Yields() []Slot {
	return collect(s.Elements, func(element NewEntity) Slot { return element.Slot })
}
func (*Create) Bodies() []*Pipeline { return nil }

func (s *Set) Reads() Input {
	var exprs []*Expr
	for _, item := range s.Items {
		exprs = append(exprs, item.Target, item.Key, item.Value)
	}
	return Input{Exprs: present(exprs...)}
}
func (s *Set) Writes() Changes   { return Changes{Sets: s.Items} }
func (*Set) Yields() []Slot      { return nil }
func (*Set) Bodies() []*Pipeline { return nil }

func (s *Delete) Reads() Input      { return Input{Exprs: s.Targets} }
func (s *Delete) Writes() Changes   { return Changes{Deletes: s.Targets, Detach: s.Detach} }
func (*Delete) Yields() []Slot      { return nil }
func (*Delete) Bodies() []*Pipeline { return nil }

func (*Merge) Reads() Input          { return Input{} }
func (*Merge) Writes() Changes       { return Changes{} }
func (s *Merge) Yields() []Slot      { return s.Fresh }
func (s *Merge) Bodies() []*Pipeline { return []*Pipeline{s.Match, s.Create} }

func collect[T, U any](items []T, part func(T) U) []U {
	parts := make([]U, len(items))
	for i, item := range items {
		parts[i] = part(item)
	}
	return parts
}

func values(bindings []Binding) []*Expr {
	return collect(bindings, func(binding Binding) *Expr { return binding.Value })
}

func slotsOf(bindings []Binding) []Slot {
	return collect(bindings, func(binding Binding) Slot { return binding.Slot })
}

// present leaves out the expressions that are nil.
func present(exprs ...*Expr) []*Expr {
	return slices.DeleteFunc(exprs, func(e *Expr) bool { return e == nil })
}

// filled leaves out NoSlot.
func filled(slots ...Slot) []Slot {
	return slices.DeleteFunc(slices.Clone(slots), func(slot Slot) bool { return slot == NoSlot })
}
