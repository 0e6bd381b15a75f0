package planner

import (
	"slices"

	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/schema"
)

// mostStretches bounds those of one scan, each of whose entities is compared with all the earlier ones.
const mostStretches = 32

// addUnions notes an OR with each element that has indexes.
func (p *pattern) addUnions(condition int, or *plan.Expr) {
	needs := p.conditions[condition].needs
	if or.Op != plan.Or || len(or.Args) > mostStretches || !slices.ContainsFunc(needs, func(i int) bool { return len(p.elements[i].indexes) > 0 }) {
		return
	}
	operands := make([][]element, len(needs))
	for _, operand := range disjuncts(or) {
		alone := *p
		alone.elements = make([]element, len(p.elements))
		for i, e := range p.elements {
			alone.elements[i] = element{Element: e.Element, edge: e.edge, indexes: e.indexes}
		}
		for _, conjunct := range operand.Conjuncts() {
			alone.addEqualities(condition, conjunct)
			alone.addBounds(conjunct)
		}
		for at, i := range needs {
			operands[at] = append(operands[at], alone.elements[i])
		}
	}
	for at, i := range needs {
		p.elements[i].unions = append(p.elements[i].unions, operands[at])
	}
}

func disjuncts(e *plan.Expr) (all []*plan.Expr) {
	if e.Op != plan.Or {
		return []*plan.Expr{e}
	}
	for _, arg := range e.Args {
		all = append(all, disjuncts(arg)...)
	}
	return all
}

// indexScan returns a scan of indexes that can find an element, or nil if there is none that does more than a look-up.
func (e *element) indexScan(found elementSet) *plan.IndexScan {
	if len(e.bounds)+len(e.unions) == 0 && (len(e.equalities) < 2 || len(e.indexes) < 2) {
		return nil
	}
	stretches, isUnique := e.stretches(found)
	if !e.mayReadSeveral {
		stretches = stretches[:min(1, len(stretches))]
	}
	// For each of many rows a look-up is cheaper than a choice, since it can turn to hashing.
	isChoice := len(stretches) > 1 && !slices.ContainsFunc(e.equalities, func(eq equality) bool { return eq.varies })
	switch {
	case isUnique:
	case isChoice:
		return &plan.IndexScan{Element: e.Element, Stretch: stretches[0], Others: stretches[1:]}
	case len(stretches) > 0 && hasRange(stretches[0]):
		return &plan.IndexScan{Element: e.Element, Stretch: stretches[0]}
	case len(stretches) == 0 && e.mayReadSeveral:
		return e.unionScan(found)
	}
	return nil
}

func hasRange(s plan.Stretch) bool { return s.Low != nil || s.High != nil }

func (e *element) unionScan(found elementSet) *plan.IndexScan {
	for _, operands := range e.unions {
		var all []plan.Stretch
		for i := range operands {
			own := operands[i].covering(found)
			if len(own) == 0 {
				all = nil
				break
			}
			all = append(all, own...)
		}
		if len(all) > 0 && len(all) <= mostStretches {
			return &plan.IndexScan{Element: e.Element, Stretch: all[0], Others: all[1:], IsUnion: true}
		}
	}
	return nil
}

// covering returns stretches that together have every entity that an operand of an OR allows, or none.
func (e *element) covering(found elementSet) []plan.Stretch {
	if stretches, _ := e.stretches(found); len(stretches) > 0 {
		return stretches[:1]
	}
	var items []plan.Stretch
	for _, eq := range e.equalities {
		if len(items) > 0 || !eq.indexed || !eq.isInList || eq.value.Op != plan.List || !found.hasAll(eq.needs) {
			continue
		}
		for _, item := range eq.value.Args {
			items = append(items, wholeOf(e.indexOn(eq.key)))
			items[len(items)-1].Equal = []*plan.Expr{item}
		}
	}
	return items
}

// stretches returns one for each index that the conditions narrow, most narrowed first, less those whose
// keys another uses too. isUnique is whether one of them has at most one entity.
func (e *element) stretches(found elementSet) (stretches []plan.Stretch, isUnique bool) {
	for _, index := range e.indexes {
		if s := e.stretchOf(index, found); len(usedKeys(s)) > 0 {
			stretches, isUnique = append(stretches, s), isUnique || index.Unique && len(s.Equal) == len(s.Keys)
		}
	}
	slices.SortStableFunc(stretches, func(a, b plan.Stretch) int { return len(b.Equal) + len(usedKeys(b)) - len(a.Equal) - len(usedKeys(a)) })
	var kept []plan.Stretch
	for _, s := range stretches {
		if !slices.ContainsFunc(kept, func(better plan.Stretch) bool { return hasAllNames(usedKeys(better), usedKeys(s)) }) {
			kept = append(kept, s)
		}
	}
	return kept, isUnique
}

func usedKeys(s plan.Stretch) []string {
	if hasRange(s) {
		return s.Keys[:len(s.Equal)+1]
	}
	return s.Keys[:len(s.Equal)]
}

func wholeOf(index *schema.Rule) plan.Stretch {
	return plan.Stretch{Index: plan.NamedIndex{Name: index.Name, Tree: index.Tree}, Keys: index.Keys}
}

func (e *element) stretchOf(index *schema.Rule, found elementSet) plan.Stretch {
	s := wholeOf(index)
	for _, key := range index.Keys {
		at := slices.IndexFunc(e.equalities, func(eq equality) bool {
			return eq.by == byProperty && eq.key == key && !eq.isInList && found.hasAll(eq.needs)
		})
		if at < 0 {
			break
		}
		s.Equal = append(s.Equal, e.equalities[at].value)
	}
	for _, b := range e.bounds {
		switch {
		case len(s.Equal) == len(s.Keys) || b.key != s.Keys[len(s.Equal)] || !found.hasAll(b.needs):
		case b.shape != 0 && index.Tree.IsCurved():
			s.Low, s.High, s.Shape, s.Prefix = b.value, b.second, b.shape, false
		case b.shape != 0, s.Shape != 0:
		case b.op == plan.StartsWith:
			s.Low, s.Prefix = b.value, true
		case b.op == plan.Less:
			s.High = b.value
		case !s.Prefix:
			s.Low = b.value
		}
	}
	return s
}
