package planner

import (
	"slices"

	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/schema"
)

// bound is a condition that keeps a property to one side of a value, or to the strings that start with it.
type bound struct {
	key   string
	op    plan.Op // Less, Greater or StartsWith
	value *plan.Expr
	needs []int
}

// rangeSelectivity is the share of an index that one bound is expected to leave.
const rangeSelectivity = 0.25

func indexesOf(rules *schema.Schema, e plan.Element) []*schema.Rule {
	return slices.DeleteFunc(rules.Indexed(), func(rule *schema.Rule) bool { return !rule.Covers(e) })
}

// indexOn returns one of an element's indexes that starts with a key, or nil.
func (e *element) indexOn(key string) *schema.Rule {
	if at := slices.IndexFunc(e.indexes, func(rule *schema.Rule) bool { return rule.Keys[0] == key }); at >= 0 {
		return e.indexes[at]
	}
	return nil
}

func (p *pattern) addBounds(e *plan.Expr) {
	switch e.Op {
	case plan.Less, plan.LessOrEqual:
		p.addBound(e.Args[0], plan.Less, e.Args[1])
		p.addBound(e.Args[1], plan.Greater, e.Args[0])
	case plan.Greater, plan.GreaterOrEqual:
		p.addBound(e.Args[0], plan.Greater, e.Args[1])
		p.addBound(e.Args[1], plan.Less, e.Args[0])
	case plan.StartsWith:
		p.addBound(e.Args[0], plan.StartsWith, e.Args[1])
	default:
	}
}

func (p *pattern) addBound(side *plan.Expr, op plan.Op, value *plan.Expr) {
	if side.Op != plan.Property {
		return
	}
	if i, isToFind := p.toFind(side.Args[0]); isToFind && p.elements[i].indexOn(side.Name) != nil {
		if needs, _ := p.needs(usageOf(value)); !slices.Contains(needs, i) {
			p.elements[i].bounds = append(p.elements[i].bounds, bound{side.Name, op, value, needs})
		}
	}
}

// indexScan returns the scan of a stretch of an index that can find an element, or nil.
func (e *element) indexScan(found elementSet) *plan.IndexScan {
	var scan *plan.IndexScan
	for _, b := range e.bounds {
		if !found.hasAll(b.needs) {
			continue
		}
		if scan == nil {
			scan = newIndexScan(e.Element, e.indexOn(b.key))
		}
		switch {
		case b.key != scan.Keys[0]:
		case b.op == plan.StartsWith:
			scan.Low, scan.Prefix = b.value, true
		case b.op == plan.Less:
			scan.High = b.value
		case !scan.Prefix:
			scan.Low = b.value
		}
	}
	return scan
}

func newIndexScan(e plan.Element, index *schema.Rule) *plan.IndexScan {
	return &plan.IndexScan{Element: e, Index: plan.NamedIndex{Name: index.Name, Tree: index.Tree}, Keys: index.Keys}
}

// useIndex gives a look-up the index that starts with most of its keys, and puts those first.
func (e *element) useIndex(lookup *plan.Lookup) {
	var best *schema.Rule
	for _, index := range e.indexes {
		covered := 0
		for covered < len(index.Keys) && slices.Contains(lookup.Keys, index.Keys[covered]) {
			covered++
		}
		if covered > lookup.Indexed {
			best, lookup.Indexed = index, covered
		}
	}
	for i := range lookup.Indexed {
		at := i + slices.Index(lookup.Keys[i:], best.Keys[i])
		lookup.Keys[i], lookup.Keys[at] = lookup.Keys[at], lookup.Keys[i]
		lookup.Values[i], lookup.Values[at] = lookup.Values[at], lookup.Values[i]
		lookup.Index = plan.NamedIndex{Name: best.Name, Tree: best.Tree}
	}
}

// sortByIndex drops a statement's first sort, if its first step can find the rows
// in that order and the steps between keep it.
func (p *planner) sortByIndex(steps []plan.Step) []plan.Step {
	at := slices.IndexFunc(steps, func(step plan.Step) bool {
		switch s := step.(type) {
		case *plan.PathSearch: // which may search from all its rows at once if only the ends matter
			return s.Pattern.EndsOnly
		case *plan.Filter, *plan.Project, *plan.Expand, *plan.Endpoints, *plan.Optional, *plan.Unwind:
			return false
		default:
			return step != steps[0]
		}
	})
	if at < 0 {
		return steps
	}
	sort, isSort := steps[at].(*plan.Sort)
	if !isSort || len(sort.Keys) != 1 {
		return steps
	}
	key := bindingOf(steps[:at], sort.Keys[0].Slot)
	if key == nil || key.Op != plan.Property || key.Args[0].Op != plan.Variable {
		return steps
	}
	scan, _ := steps[0].(*plan.IndexScan)
	if plain, isScan := steps[0].(*plan.Scan); isScan {
		if index := (&element{indexes: indexesOf(p.Schema, plain.Element)}).indexOn(key.Name); index != nil {
			scan = newIndexScan(plain.Element, index)
			scan.Origin = plain.Origin
		}
	}
	if scan == nil || scan.Slot != key.Args[0].Slot || scan.Keys[0] != key.Name || scan.Prefix && sort.Keys[0].Descending {
		return steps
	}
	steps[0], scan.Descending = scan, sort.Keys[0].Descending
	return slices.Delete(steps, at, at+1)
}

func bindingOf(steps []plan.Step, slot plan.Slot) *plan.Expr {
	for _, step := range steps {
		if project, isProject := step.(*plan.Project); isProject {
			if at := slices.IndexFunc(project.Bindings, func(b plan.Binding) bool { return b.Slot == slot }); at >= 0 {
				return project.Bindings[at].Value
			}
		}
	}
	return nil
}
