// Package function declares Cypher's functions, aggregates and procedures. The
// binder, the reference page and completion all read these declarations.
package function

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/regex"
)

// Env is what a function may use besides its arguments.
type Env struct {
	// Mem is the row scratch, where results and temporaries go.
	Mem *ctx.Context
	// Graph reads entities.
	Graph datum.Entities
	// Finder finds them.
	Finder Finder
	// Writer and Wanted are for a procedure. Wanted says which of its columns are read; the others may be null.
	Writer      Writer
	Wanted      []bool
	Projections Projections
	// Searcher is for a procedure.
	Searcher Searcher
	// Spend accounts for work, about one unit for each item or 64 bytes. The
	// statement may pause there, or be cancelled, so long loops must call it.
	Spend func(units int)
	*Moment
	// Role is the one that the statement runs as, or empty for the owner.
	Role string
	// Timeless is set for a generated property, which must not read the clock.
	Timeless bool

	// A regular expression is mostly that of the row before.
	pattern *regex.Pattern
	matcher *regex.Matcher
	// text is for a string that a callback writes, which would otherwise escape to Go's heap.
	text datum.Buffer
}

// Finder finds entities as the role may see them. It is an *access.Reader.
type Finder interface {
	// Vertex returns the one with an id, or null.
	Vertex(id int64) datum.Value
}

// Writer changes the graph under its rules, a batch at a time.
type Writer interface {
	// SetProperty returns how many of the vertices the policies let it change.
	SetProperty(vertices []datum.Value, key string, values []datum.Value) int
	// CreateEdges takes a vector of values for each key.
	CreateEdges(label string, starts, ends []datum.Value, keys []string, values [][]datum.Value)
}

// Now returns when the statement began.
func (e *Env) Now() int64 {
	if e.Timeless {
		panic(fault.New(fault.Argument, "InvalidGeneratedExpression", "a generated property cannot read the clock"))
	}
	return e.StartedAt
}

// Moment is when the running statement began, and its transaction, in nanoseconds since 1970.
type Moment struct{ StartedAt, TransactionStartedAt int64 }

// Param is one parameter of a function or procedure, or one column of a procedure.
type Param struct {
	Name     string
	Type     datum.Type
	Optional bool
}

// Reads says which changeable parts of the entities in its arguments a function
// looks at. The planner needs it to order reads and writes.
type Reads uint8

// What a function may read.
const (
	ReadsProperties Reads = 1 << iota
	ReadsLabels
	// ReadsGraph is for one that looks past its arguments, at the graph or its projections.
	ReadsGraph
)

// Def declares a function or an aggregate.
type Def struct {
	Name     string
	Aliases  []string // other names for it
	Params   []Param
	Variadic bool // the last parameter may repeat
	Returns  datum.Type
	Help     string

	Reads Reads
	// ReadsEnds is for one that reads the same of the vertices at the ends of an edge.
	ReadsEnds bool
	// Volatile functions may answer differently for the same arguments.
	Volatile bool
	// Writes marks one that changes the database.
	Writes bool
	// SeesNull functions are called with null arguments; the others give null unasked.
	SeesNull bool
	// Lenient functions give null for an argument of the wrong type.
	Lenient bool
	// PrefersPacked functions pack their lists, so one that many rows share may be packed for them once.
	PrefersPacked bool

	// Call computes one result. It must not keep args. Go through Apply.
	Call func(env *Env, args []datum.Value) datum.Value
	// Aggregate is set in place of Call.
	Aggregate *Aggregate
	// Lowered functions have neither: the binder writes them as other operations.
	Lowered bool
}

// Aggregate folds the rows of each group into a state, which starts as zeroed bytes.
type Aggregate struct {
	StateSize int // a multiple of eight
	// Add folds row i of the argument vectors into states[i]. It skips nulls, and
	// copies what it keeps into kept, an AllocSet that lives as long as the states.
	Add func(env *Env, kept *ctx.Context, states []ctx.Ptr, args [][]datum.Value)
	// AddWeighted, if not nil, is Add with one more vector, which has each row's multiplicity.
	AddWeighted func(env *Env, kept *ctx.Context, states []ctx.Ptr, args [][]datum.Value)
	// Merge, if not nil, adds to one state all that another has had, and leaves that as it is.
	Merge func(env *Env, kept *ctx.Context, into, from ctx.Ptr)
	// Partial says how rows can be merged before they reach the aggregate.
	Partial Partial
	// Result may point into kept or env.Mem.
	Result func(env *Env, state ctx.Ptr) datum.Value
}

// Procedure declares what CALL can run.
type Procedure struct {
	Name    string
	Params  []Param
	Columns []Param
	Help    string
	// ReadsGraph procedures see the whole graph, so writes are ordered around them.
	ReadsGraph bool
	// WritesGraph ones get a Writer. WritesProjections ones change the catalog of the graph algorithms.
	WritesGraph, WritesProjections bool
	// Commits is set for one that runs statements of its own, in batches.
	Commits bool
	// Aliases are other names for it.
	Aliases []string
	// Run emits rows until emit returns false. Values must last as long as env.Mem.
	Run func(env *Env, args []datum.Value, emit func(row ...datum.Value) bool)
	// Lowered ones have no Run: the binder writes them as clauses.
	Lowered bool
	// SetsThrough is set in place of Run for one that is bound as SET entity[key] = SetsThrough(value).
	SetsThrough *Def
}
