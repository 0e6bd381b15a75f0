package planner

import (
	"slices"

	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/schema"
)

// bound is a condition that keeps a property to one side of a value, to the strings that start with it, or to a region.
type bound struct {
	key   string
	op    plan.Op // Less, Greater or StartsWith
	value *plan.Expr
	needs []int
	// A region has a shape in place of op, and two values.
	shape  plan.Shape
	second *plan.Expr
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

func (e *element) isIndexed(key string) bool {
	return slices.ContainsFunc(e.indexes, func(rule *schema.Rule) bool { return slices.Contains(rule.Keys, key) })
}

func (p *pattern) addBounds(e *plan.Expr) {
	switch e.Op {
	case plan.Less, plan.LessOrEqual:
		p.addBound(e.Args[0], plan.Less, e.Args[1])
		p.addBound(e.Args[1], plan.Greater, e.Args[0])
		p.addCircle(e.Args[0], e.Args[1])
	case plan.Greater, plan.GreaterOrEqual:
		p.addBound(e.Args[0], plan.Greater, e.Args[1])
		p.addBound(e.Args[1], plan.Less, e.Args[0])
		p.addCircle(e.Args[1], e.Args[0])
	case plan.StartsWith:
		p.addBound(e.Args[0], plan.StartsWith, e.Args[1])
	default:
		if calls(e, "point.withinBBox") {
			p.addRegion(e.Args[0], plan.Box, e.Args[1], e.Args[2])
		}
	}
}

func (p *pattern) addBound(side *plan.Expr, op plan.Op, value *plan.Expr) {
	if side.Op != plan.Property {
		return
	}
	if i, isToFind := p.toFind(side.Args[0]); isToFind && p.elements[i].isIndexed(side.Name) {
		if needs, _ := p.needs(usageOf(value)); !slices.Contains(needs, i) {
			p.elements[i].bounds = append(p.elements[i].bounds, bound{key: side.Name, op: op, value: value, needs: needs})
		}
	}
}

// useIndex gives a look-up the index that starts with its most selective keys, and puts those first.
func (e *element) useIndex(lookup *plan.Lookup, selectivity func(key string) float64) {
	var (
		best      *schema.Rule
		bestShare float64
	)
	for _, index := range e.indexes {
		covered, share := 0, 1.0
		for covered < len(index.Keys) && slices.Contains(lookup.Keys, index.Keys[covered]) {
			covered, share = covered+1, share*selectivity(index.Keys[covered])
		}
		if index.Unique && covered == len(index.Keys) {
			share = 0
		}
		if covered > 0 && (best == nil || share < bestShare || share == bestShare && covered > lookup.Indexed) {
			best, bestShare, lookup.Indexed = index, share, covered
		}
	}
	for i := range lookup.Indexed {
		at := i + slices.Index(lookup.Keys[i:], best.Keys[i])
		lookup.Keys[i], lookup.Keys[at] = lookup.Keys[at], lookup.Keys[i]
		lookup.Values[i], lookup.Values[at] = lookup.Values[at], lookup.Values[i]
		lookup.Index = plan.NamedIndex{Name: best.Name, Tree: best.Tree}
	}
}

// sortBodyByIndex is sortByIndex for a pipeline that runs for one row at a time.
func (p *planner) sortBodyByIndex(body *plan.Pipeline) {
	if p.isSteady && !p.Plain {
		body.Steps = p.sortByIndex(body.Steps)
	}
}

// sortByIndex drops a pipeline's first sort, if its first step can find the rows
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
		sorted := slices.DeleteFunc(indexesOf(p.Schema, plain.Element), func(rule *schema.Rule) bool { return rule.Tree.IsCurved() })
		if index := (&element{indexes: sorted}).indexOn(key.Name); index != nil {
			scan = &plan.IndexScan{Origin: plain.Origin, Element: plain.Element, Stretch: wholeOf(index)}
		}
	}
	if scan == nil || scan.Slot != key.Args[0].Slot || scan.IsUnion {
		return steps
	}
	// If its bounds fail, a stretch gives the whole index, which is not in the order of a later key.
	stretches := scan.Stretches()
	ordered := slices.IndexFunc(stretches, func(s plan.Stretch) bool {
		return !s.Index.Tree.IsCurved() && len(s.Equal) < len(s.Keys) && s.Keys[len(s.Equal)] == key.Name && (len(s.Equal) == 0 || scan.Attempt == nil) && (!s.Prefix || !sort.Keys[0].Descending)
	})
	// Where an equality has an index of its own, few rows are left to sort.
	if ordered < 0 || len(stretches[ordered].Equal) == 0 && slices.ContainsFunc(stretches, func(s plan.Stretch) bool { return len(s.Equal) > 0 }) {
		return steps
	}
	steps[0], scan.Stretch, scan.Others, scan.Descending = scan, stretches[ordered], nil, sort.Keys[0].Descending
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
