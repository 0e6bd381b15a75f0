// Package plan is the language in which the binder, the planner and the executor
// talk. The binder writes a statement as a pipeline of steps; the planner replaces
// each Match with steps that find it, and orders reads and writes; the executor
// only reads the result.
package plan

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/store"
)

// Slot numbers a variable, named or not, within a statement. Each is given its
// value by one step; an alias such as WITH n AS m shares its source's slot.
type Slot int32

// NoSlot stands for a value that is not asked for.
const NoSlot Slot = -1

// Statement is a whole query.
type Statement struct {
	Body *Pipeline
	// Columns is empty for a statement that returns nothing.
	Columns []Column
	// Slots describes each slot, by number.
	Slots []SlotInfo
	// Inputs are the slots that the first row of a rule's statement already has.
	Inputs []Slot
	// Parameters holds the first use of each parameter.
	Parameters []*Expr
	// ParameterTypes has, for each of SQL's, the OID of the type that its uses first ask for, or zero.
	ParameterTypes map[string]uint32
	// Graphs are those of its InGraph steps.
	Graphs []*store.Graph
	// CallsWriter is whether it calls a function that changes the database, such as nextval.
	CallsWriter bool
	// RowByRow is whether its calls depend on those for the same row, as currval does on nextval. Its batches then have one row.
	RowByRow bool
	// HasPaths is whether there is a PathPattern, a Chain or a call of cost() for the planner to look for.
	HasPaths bool
	// Copy is set for a COPY whose data the host sends or takes.
	Copy *Copy
}

// Copy describes that data, as wire.Copy does.
type Copy struct {
	In, Binary, Header bool
	Columns            []string
	Types              []uint32
}

// Column is one column of a statement's result.
type Column struct {
	Name string
	Slot Slot
	// IsJSON is set if its values are JSON documents, which a host may ask for as text.
	IsJSON bool
	// OID and Modifier are its SQL type as PostgreSQL's clients know it. Cypher leaves them zero.
	OID      uint32
	Modifier int32
}

// SlotInfo describes a slot. Name is empty for one that the user did not name.
type SlotInfo struct {
	Name string
	Type datum.Type
}

// NewSlot adds a slot to the statement.
func (s *Statement) NewSlot(name string, t datum.Type) Slot {
	s.Slots = append(s.Slots, SlotInfo{Name: name, Type: t})
	return Slot(len(s.Slots) - 1)
}

// Ref makes an expression that reads a slot.
func (s *Statement) Ref(slot Slot, offset int) *Expr {
	return &Expr{Op: Variable, Slot: slot, Type: s.Slots[slot].Type, Offset: offset}
}

// Pipeline is steps in order, each fed the rows of the one before. A statement's
// pipeline starts from one empty row; a nested one from the rows of its owner,
// all of whose slots it can read.
type Pipeline struct {
	Steps []Step
	// Infallible is set for a subquery that no row can make raise an error.
	Infallible bool
	// Batched is set for the subquery of an Exists or a Count that can take many rows at once,
	// as a semi-join does. Weight is then as in an AggregateCall.
	Batched bool
	Weight  *Expr
}

// Step is one stage of a pipeline. Row security, the ordering of reads and writes, and
// every walk of a plan go by what its methods declare. They have no defaults, so that a new step cannot leave one out.
type Step interface {
	Reads() Input
	Writes() Changes
	// Yields returns the slots that the step fills.
	Yields() []Slot
	// Bodies returns the pipelines that the step owns, besides those in its expressions.
	Bodies() []*Pipeline
	// Source returns the clause that the step came from.
	Source() *Clause
	// Estimate is where the planner notes how many rows it expects the step to give in all.
	Estimate() *float64
}

// Clause is a clause of the statement's text. Its steps share one row scratch.
type Clause struct {
	Keyword string // such as "OPTIONAL MATCH"
	Offset  int
}

// Origin is embedded in every step.
type Origin struct {
	Clause   *Clause
	estimate float64
}

// Source implements Step.
func (o *Origin) Source() *Clause { return o.Clause }

// Estimate implements Step.
func (o *Origin) Estimate() *float64 { return &o.estimate }

// Binding gives a slot the value of an expression.
type Binding struct {
	Slot  Slot
	Value *Expr
}

// Project adds slots to each row. A binding may read those before it.
type Project struct {
	Origin
	Bindings []Binding
}

// Filter keeps the rows for which Condition is true.
type Filter struct {
	Origin
	Condition *Expr
	// Movable lets the planner test each conjunct as early as it can, on rows that later steps would drop.
	Movable bool
	Attempt *Attempt // if the Filter is one
	Repeats *Attempt // if it does nothing unless this has failed
}

// Attempt marks conditions that the planner moved ahead of their place, where they
// may meet rows that they were never meant for. If they raise an error, their step
// lets every row through from then on, and leaves the work to Filters that repeat them.
type Attempt struct{ _ byte } // with no size, two could have one address

// Pin keeps slots of its one row for the rest of the statement, where Pinned
// expressions find them. A large value then need not be buffered with each row.
type Pin struct {
	Origin
	Slots []Slot
}

// Unwind gives a row for each item of a list.
type Unwind struct {
	Origin
	List *Expr
	Item Slot
}

// LoadCSV gives a row for each record of a file: a map with Headers, else a list.
type LoadCSV struct {
	Origin
	URL       *Expr
	Headers   bool
	Separator rune
	Record    Slot
	// Line and File get where the record is.
	Line, File Slot
}

// CallProcedure gives a row for each one that a procedure emits. A procedure
// with no columns passes each row through.
type CallProcedure struct {
	Origin
	Procedure *function.Procedure
	Args      []*Expr
	Results   []Slot // one for each of the procedure's columns, or NoSlot
}

// Aggregate gives a row for each distinct value of Keys, or exactly one if there
// are no keys. Only Keys and the results of Calls remain, besides the slots of
// the enclosing pipeline.
type Aggregate struct {
	Origin
	Keys  []Slot
	Calls []AggregateCall
	// HasStoredKeys is set if the keys come straight from the store, whose values last until the transaction ends.
	HasStoredKeys bool
}

// AggregateCall is one aggregate function. count(*) is count with no Args.
type AggregateCall struct {
	Func     *function.Def
	Args     []*Expr
	Distinct bool
	Result   Slot
	// Weight, if not nil, is the multiplicity of each row: how many rows it stands for. Null is 1.
	Weight *Expr
}

// Combine does part of the work of a later Aggregate or Distinct, so that the steps between have fewer rows.
// It merges rows that agree on all that those steps read, as far as it finds that worth while.
type Combine struct {
	Origin
	// Keys are the slots that are read later.
	Keys     []Slot
	Partials []Partial
	// Rechecked are slots that only the rechecks of Attempts read. Until one of those fails, any row's will do.
	Rechecked []Slot
	Attempts  []*Attempt
}

// Partial is what a Combine keeps of the rows that it merges, for one aggregate.
type Partial struct {
	Kind function.Partial
	// Value is nil for a count of rows. Weight is as in an AggregateCall.
	Value, Weight *Expr
	// Result is null where Value always was. For a sum, it stands for ResultWeight values, which is otherwise NoSlot.
	Result, ResultWeight Slot
}

// Distinct keeps the first row for each value of Keys.
type Distinct struct {
	Origin
	Keys []Slot
}

// Sort orders the rows, keeping the order of equal ones.
type Sort struct {
	Origin
	Keys []SortKey
	// Page is set by the planner when only the rows of this Limit are needed.
	Page *Limit
}

// SortKey is one key of a Sort.
type SortKey struct {
	Slot       Slot
	Descending bool
}

// Limit drops Skip rows and then keeps Count. Either may be nil; neither reads a slot.
type Limit struct {
	Origin
	Skip, Count *Expr
}

// Eager holds every row back until its input has ended. The planner places it
// between steps that must not interleave.
type Eager struct{ Origin }

// Optional gives the rows of Body for each row, or the row itself with null in
// Fresh if there are none. Body only finds and filters.
type Optional struct {
	Origin
	Body  *Pipeline
	Fresh []Slot
}

// Apply runs Body to its end for each row in turn. With Returns, it gives the
// rows of Body, which add the slots in Fresh; without, the row itself.
type Apply struct {
	Origin
	Body    *Pipeline
	Returns bool
	// Optional gives the row with null in Fresh where Body returns none.
	Optional bool
	Fresh    []Slot
}

// Union runs each branch in turn, and gives their Results in the slots of Fresh.
// It is the first step of its pipeline.
type Union struct {
	Origin
	Branches []Branch
	Fresh    []Slot
}

// Branch is one side of a Union.
type Branch struct {
	Body    *Pipeline
	Results []Slot
}

// With keeps the Results of Body, for ScanWith steps to read. It runs once for the statement,
// unless it is Correlated with the row. It then comes before the other steps of its pipeline.
type With struct {
	Origin
	Name    string
	Body    *Pipeline
	Results []Slot
	// Recursion is nil unless more rows follow from those. Keys are Body's, as in a Recursion.
	Recursion  *Recursion
	Keys       []Slot
	Correlated bool
	// IsLazy has it run only when, and as far as, a ScanWith asks.
	IsLazy bool
}

// Recursion runs Body again and again, until it adds no rows. Each time, the working table is the rows that were added last.
type Recursion struct {
	Body    *Pipeline
	Results []Slot
	// IsDistinct drops a row whose Keys have been seen.
	IsDistinct bool
	Keys       []Slot
}

// ScanWith pairs each row with those that a With has kept, whose Results it gives in Fresh.
type ScanWith struct {
	Origin
	With  *With
	Fresh []Slot
	// IsWorkingTable is set within the With's own Recursion.
	IsWorkingTable bool
	// RunsOnce is set if it is given just one row in the whole statement.
	RunsOnce bool
}

// Varies reports whether a scan may give other rows each time, though it reads no slot.
func (s *ScanWith) Varies() bool { return s.IsWorkingTable || s.With.Correlated }
