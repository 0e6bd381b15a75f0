package index

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/spatial"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/store"
)

// cellsOf returns those that a shape's two bounds cover. Bounds of the wrong types cover none.
func cellsOf(shape plan.Shape, first, second datum.Value) (cells spatial.Cells) {
	switch {
	case first.Kind() != datum.KindPoint:
	case shape == plan.Circle && second.IsNumber() && second.AsFloat() >= 0:
		return first.Point().Around(second.AsFloat()).Cells()
	case shape == plan.Box && second.Kind() == datum.KindPoint && first.Point().CRS == second.Point().CRS:
		return spatial.Box{CRS: first.Point().CRS, Low: first.Point().Coordinates, High: second.Point().Coordinates}.Cells()
	}
	return cells
}

// intoRegion returns the first entity, from ref on, that is in one of the cells. Where the curve leaves them, it seeks where it comes back.
func (r *Range) intoRegion(ref datum.Ref) datum.Ref {
	for ref != store.NoRef {
		code := r.tree.CodeAt(ref)
		next, found := r.cells.From(code)
		if !found {
			return store.NoRef
		}
		if next == code {
			break
		}
		r.run.Spend(8)
		ref = r.tree.SeekCode(next)
	}
	return ref
}

// passesOver reports whether an entity that lies between two that r gives is not among them.
func (r *Range) passesOver(ref datum.Ref) bool {
	if !r.inRegion {
		return false
	}
	code := r.tree.CodeAt(ref)
	next, _ := r.cells.From(code)
	return next != code
}
