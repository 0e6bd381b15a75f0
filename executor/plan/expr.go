package plan

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/function"
)

// Expr is a bound expression. One shape serves every operation, so that
// walking and comparing trees needs no case for each.
type Expr struct {
	Op     Op
	Type   datum.Type
	Offset int // where errors point in the statement's text
	Args   []*Expr

	Literal any           // Literal: nil, bool, int64, float64 or string
	Slot    Slot          // Variable: the one read. Let and loops: the one bound. Collect: the one gathered.
	Total   Slot          // Reduce: the accumulator
	Name    string        // Parameter, Property, HasLabel
	Keys    []string      // Map, MapProjection
	Func    *function.Def // Call. Arithmetic on floats, if set: takes over where a result is 0 or not finite.
	Query   *Pipeline     // subqueries
	// Comparison is the rule for Equal to In, and for DistinctItems.
	Comparison datum.Comparison
	// Uncorrelated is whether Query reads nothing of the row, so that once for the statement will do.
	Uncorrelated bool
}

// Op is an expression's operation. The comments give its Args.
type Op uint8

// The operations.
const (
	Literal   Op = iota
	Parameter    // $Name
	Variable
	Pinned   // a Variable that a Pin has kept
	Property // [owner].Name
	Index    // [owner, index or key]
	Slice    // [list, from, to]; the binder writes a missing bound as 0 or the largest integer
	HasLabel // [entity]: a vertex has the label Name, or an edge has it as its type
	HasAnyLabel
	IsLiveVertex  // [operand]: false for null or a deleted vertex, an error for anything else
	List          // [items...]
	Map           // [values...], one for each of Keys
	MapProjection // [owner, values...]: null for a null owner; with Literal true, all its properties, then Keys
	Path          // [first vertex, then each edge or list of edges in turn]
	Call          // [arguments...]

	Product       // [multiplicities...]: null is 1, and too large a result is function.TooMany
	Defer         // [value, entity]: value, which reads only the entity, or where that fails, an entity for a Resume
	DistinctItems // [list]: what IN could find in it

	Not // [operand]
	And // [two or more operands]
	Or
	Xor
	IsNull // [operand]
	IsNotNull
	Case     // [condition, result, ..., otherwise]
	Coalesce // [operands...]
	Resume   // [deferred, body]: deferred, or where that is the entity of a Defer, body, which sees it in Slot
	Let      // [value, body]: body sees value in Slot, so that it is computed once

	Equal // [left, right]
	NotEqual
	Less
	LessOrEqual
	Greater
	GreaterOrEqual
	In
	StartsWith
	EndsWith
	Contains
	Add
	Subtract
	Multiply
	Divide
	Modulo
	Power
	Negate // [operand]

	Comprehension // [list, condition, result], with each item in Slot
	All           // [list, condition]
	Any
	None
	Single
	Reduce // [list, initial total, next total]

	Exists  // Query gives a row
	Count   // the rows of Query
	Collect // the list of Query's values in Slot
)

// Walk calls visit for e and every expression below it, but not those inside a Query.
func (e *Expr) Walk(visit func(*Expr)) {
	visit(e)
	for _, arg := range e.Args {
		arg.Walk(visit)
	}
}

// Binds reports whether e gives Slot a value that only its own Args see.
func (e *Expr) Binds() bool {
	return e.Op == Let || e.Op == Resume || e.Op >= Comprehension && e.Op <= Reduce
}

// Conjuncts splits a condition at its outermost ANDs. A nil condition has none.
func (e *Expr) Conjuncts() []*Expr {
	if e == nil {
		return nil
	}
	if e.Op != And {
		return []*Expr{e}
	}
	var conjuncts []*Expr
	for _, arg := range e.Args {
		conjuncts = append(conjuncts, arg.Conjuncts()...)
	}
	return conjuncts
}
