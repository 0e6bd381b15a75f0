package binder

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
)

// passed is the result of one query, as the start of another.
type passed struct {
	columns []plan.Column
	// floor is the first slot of the pipeline that has the rows.
	floor plan.Slot
	// kept is set if the rows are to be read from there, as each side of a UNION reads them all.
	kept *plan.With
}

// sequence binds queries with NEXT between them as one pipeline.
func (b *binder) sequence(q *ast.Query, s setting) result {
	floor := b.nextSlot()
	var steps []plan.Step
	for part := s; ; q = q.Next {
		part.role = earlierPart
		if q.Next == nil {
			part.role = s.role
		}
		origin := plan.Origin{Clause: &plan.Clause{Keyword: "NEXT", Offset: q.Offset}}
		if part.input != s.input && len(q.Branches) > 1 {
			part.input.kept = &plan.With{Origin: origin, Name: "next", Body: &plan.Pipeline{Steps: steps}, Correlated: true}
			for _, column := range part.input.columns {
				part.input.kept.Results = append(part.input.kept.Results, column.Slot)
			}
			steps = []plan.Step{part.input.kept}
		}
		r := b.query(&ast.Query{Offset: q.Offset, Branches: q.Branches}, part)
		steps = append(steps, r.body.Steps...)
		if q.Next == nil {
			r.body.Steps = steps
			return r
		}
		if !r.returns { // the next then starts from one row, as a statement does
			count := plan.AggregateCall{Func: function.Lookup("count"), Result: b.statement.NewSlot("", datum.TypeInt)}
			steps = append(steps, &plan.Aggregate{Origin: origin, Calls: []plan.AggregateCall{count}})
		}
		part.input, part.leadingWithImports = &passed{columns: r.columns, floor: floor}, false
	}
}

// receive starts a pipeline with the rows of another query, unless input is nil.
func (b *binder) receive(input *passed) {
	if input == nil {
		return
	}
	if input.kept == nil {
		b.floor = input.floor
		for _, column := range input.columns {
			b.scope.names.put(column.Name, column.Slot)
		}
		return
	}
	scan := &plan.ScanWith{Origin: input.kept.Origin, With: input.kept}
	for _, column := range input.columns {
		scan.Fresh = append(scan.Fresh, b.define(ast.Name{Text: column.Name}, b.typeOf(column.Slot)))
	}
	b.emit(scan)
}
