package planner

import (
	"slices"

	"github.com/ebbgraph/ebb/executor/plan"
)

// addCircle notes that a distance, if it is one between points, is at most a radius.
func (p *pattern) addCircle(distance, radius *plan.Expr) {
	if isCallOf(distance, "point.distance") {
		p.addRegion(distance.Args[0], plan.Circle, distance.Args[1], radius)
		p.addRegion(distance.Args[1], plan.Circle, distance.Args[0], radius)
	}
}

func (p *pattern) addRegion(side *plan.Expr, shape plan.Shape, first, second *plan.Expr) {
	if side.Op != plan.Property {
		return
	}
	i, isToFind := p.toFind(side.Args[0])
	if !isToFind || !p.elements[i].hasPointIndex(side.Name) {
		return
	}
	needs, _ := p.needs(usageOf(first))
	more, _ := p.needs(usageOf(second))
	needs = slices.Concat(needs, more)
	if !slices.Contains(needs, i) {
		p.elements[i].bounds = append(p.elements[i].bounds, bound{key: side.Name, value: first, needs: needs, shape: shape, second: second})
	}
}

func (e *element) hasPointIndex(key string) bool {
	for _, index := range e.indexes {
		if index.Tree.IsCurved() && index.Keys[0] == key {
			return true
		}
	}
	return false
}
