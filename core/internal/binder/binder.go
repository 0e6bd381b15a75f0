// Package binder turns a query's syntax tree into a plan. It gives each name a
// slot, checks scopes and the types that are known beforehand, and lowers each
// clause to steps. How a pattern is found, and what must be buffered, it leaves
// to the planner.
//
// Slots are numbered in the order they are made, and much here rests on that: a
// slot below the count at some moment was there before, and one at or above it is
// local to whatever has been bound since.
package binder

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
)

// Procedures lists those that CALL may name.
type Procedures func() []*function.Procedure

// Bind lowers a query. It panics with a *fault.Error that has an offset.
// checkpoint, which may be nil, is called for each expression.
func Bind(q *ast.Query, procedures Procedures, checkpoint func()) *plan.Statement {
	b := binder{statement: &plan.Statement{Slots: make([]plan.SlotInfo, 0, 4)}, procedures: procedures, checkpoint: checkpoint, mayCommit: true}
	b.refusesShadowing = true
	result := b.query(q, setting{role: wholeStatement})
	b.checkCommits(result.body)
	b.statement.Body, b.statement.Columns = result.body, result.columns
	return b.statement
}

type binder struct {
	statement  *plan.Statement
	procedures Procedures
	checkpoint func() // or nil
	frame

	parameters table[string, struct{}]
	// subqueries describes each expression that has a Query.
	subqueries map[*plan.Expr]subquery
	// reads logs the variables read while any such expression is being bound.
	reads          []*plan.Expr
	openSubqueries int
	// subject stands for that of the innermost CASE, while its tests are bound.
	subject *plan.Expr
	// mayCommit is set for a query that is a statement of its own. committing has its steps that commit in batches.
	mayCommit  bool
	committing []plan.Step
	// refusesShadowing is not set for rules and cypher(), whose stored texts must go on binding.
	refusesShadowing bool
	// rowParameters has the variables that may be read as parameters too, or is nil.
	rowParameters *scope
	// starred counts the variables that stars have stood for.
	starred int
	// spare is the rest of the last block of expressions allocated.
	spare []plan.Expr
	block int
}

// frame is the state of the pipeline being written.
type frame struct {
	setting
	steps []plan.Step
	scope *scope
	// floor is its first slot. Those below belong to enclosing pipelines.
	floor plan.Slot
	// origin is the clause being bound.
	origin plan.Origin
	// grouping is that of the WITH or RETURN being bound, if one is.
	grouping     *grouping
	mayAggregate bool
	// loading is the LOAD CSV whose records the rows still stand for, or nil.
	loading *plan.LoadCSV
}

// setting is what a query's surroundings decide for it.
type setting struct {
	role role
	// outer holds the variables that stay in scope whatever WITH drops.
	outer *scope
	// caller holds the variables around a CALL subquery.
	caller             *scope
	leadingWithImports bool
	readOnly           bool
	// input is what the query before a NEXT passes on, or nil.
	input *passed
}

// role is what a query is there for.
type role uint8

const (
	wholeStatement role = iota
	callBody
	existsBody
	countBody
	collectBody
	earlierPart // before a NEXT
	clauseBody  // part of one clause, such as FOREACH or MERGE
)

// open starts a nested pipeline, and returns the frame to pass to close.
func (b *binder) open(s setting) frame {
	enclosing := b.frame
	b.frame = frame{setting: s, scope: &scope{parent: s.outer}, floor: b.nextSlot(), origin: b.origin, loading: b.loading}
	return enclosing
}

func (b *binder) close(enclosing frame) *plan.Pipeline {
	pipeline := &plan.Pipeline{Steps: b.steps}
	b.frame = enclosing
	return pipeline
}

// begin makes a clause the origin of the steps that follow.
func (b *binder) begin(head ast.Head) {
	b.origin = plan.Origin{Clause: &plan.Clause{Keyword: head.Keyword, Offset: head.Offset}}
}

func (b *binder) emit(step plan.Step) {
	if b.steps == nil {
		b.steps = make([]plan.Step, 0, 4)
	}
	b.steps = append(b.steps, step)
}

// project emits a Project, unless there is nothing to compute.
func (b *binder) project(bindings []plan.Binding) {
	if len(bindings) > 0 {
		b.emit(&plan.Project{Origin: b.origin, Bindings: bindings})
	}
}

func (b *binder) nextSlot() plan.Slot { return plan.Slot(len(b.statement.Slots)) }

func (b *binder) typeOf(slot plan.Slot) datum.Type { return b.statement.Slots[slot].Type }

// slotFor returns a slot that holds value, and adds the binding that fills it
// unless value is a variable.
func (b *binder) slotFor(name string, value *plan.Expr, bindings *[]plan.Binding) plan.Slot {
	if value.Op == plan.Variable {
		if info := &b.statement.Slots[value.Slot]; info.Name == "" {
			info.Name = name
		}
		return value.Slot
	}
	slot := b.statement.NewSlot(name, value.Type)
	*bindings = append(*bindings, plan.Binding{Slot: slot, Value: value})
	return slot
}

func syntaxError(code string, offset int, format string, args ...any) *fault.Error {
	return fault.New(fault.Syntax, code, format, args...).At(offset)
}
