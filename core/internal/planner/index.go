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
		if isCallOf(e, "point.withinBBox") {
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
