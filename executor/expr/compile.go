// Package expr evaluates expressions a batch at a time. Compiling turns a tree
// into closures, so a statement pays for dispatch once a batch, not once a row. Their
// makers are go:noinline, because Go inlines nothing into a closure whose maker was inlined.
package expr

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
)

// Eval computes an expression for some rows of the current batch: at least one,
// distinct and in order. Value i of the result belongs to rows[i]. It leaves the
// frame as it found it.
type Eval func(rows batch.Rows) batch.Vector

// Compiler compiles the expressions of one operator.
type Compiler struct {
	Run     *batch.Run
	Scratch *batch.Scratch
	// Live gains the slots that the expressions read.
	Live       *batch.SlotSet
	Subqueries Subqueries
	// At is kept pointing at the expression being computed, to place its errors.
	At *int
	// Entities reads the graph with its virtual properties, whose keys Virtuals knows.
	Entities datum.Entities
	Virtuals interface{ IsVirtual(key string) bool }
	// These are for function.Env.
	Finder   function.Finder
	Role     string
	Timeless bool

	depth int // of the expression being compiled
	// isWithinTyped is set below an expression that has been tried on typed vectors.
	isWithinTyped bool
	// loop is the innermost one whose body is being compiled, and accumulator is set if that is a reduce.
	loop        *loop
	accumulator *accumulator
}

// Subqueries builds the pipelines inside expressions.
type Subqueries interface {
	// Subquery returns a function that runs body for the one row in the frame, and
	// the slots that it needs there. Its rows go to sink, with result set, until
	// sink returns false.
	Subquery(e *plan.Expr, result plan.Slot, sink func(n int) bool) (run func(), needs []plan.Slot)
	// CountEach is Subquery for one that is Batched. Its function counts what each of n rows in the frame gives.
	CountEach(e *plan.Expr) (count func(scratch *batch.Scratch, n int) []int64, needs []plan.Slot)
}

// Compile compiles an expression.
func (c Compiler) Compile(e *plan.Expr) Eval {
	eval, constant := c.compile(e)
	return c.onceIf(constant, e, eval)
}

// CompileAll compiles several expressions.
func (c Compiler) CompileAll(exprs []*plan.Expr) []Eval {
	evals := make([]Eval, len(exprs))
	for i, e := range exprs {
		evals[i] = c.Compile(e)
	}
	return evals
}

// compile also reports whether e is the same for every row. Only the outermost
// constant expression is then worth remembering.
func (c Compiler) compile(e *plan.Expr) (Eval, bool) {
	c.Run.CountNode()
	c.depth++
	if c.depth%batch.CallsPerStack != 0 {
		return c.compileNode(e)
	}
	batch.EmptyHostStack()
	eval, constant := c.compileNode(e)
	return func(rows batch.Rows) batch.Vector {
		batch.EmptyHostStack()
		return eval(rows)
	}, constant
}

func (c Compiler) compileNode(e *plan.Expr) (eval Eval, constant bool) {
	switch {
	case e.Op == plan.Literal:
		return c.constant(Literal(c.Run.Mem, e.Literal)), true
	case e.Op == plan.Parameter:
		return c.parameter(e.Name), true
	case e.Op == plan.Variable:
		return c.variable(e.Slot), false
	case e.Op == plan.Pinned:
		// Not a constant: what is computed from its entities may change.
		return func(rows batch.Rows) batch.Vector { return filled(c.Scratch, c.Run.Pinned[e.Slot], len(rows)) }, false
	case c.accumulator != nil && slices.Contains(c.accumulator.sums, e):
		return c.accumulate(e), false
	case e.Query != nil:
		return c.subquery(e), e.Uncorrelated
	case e.Op == plan.Resume:
		return c.resume(e), false
	case e.Binds():
		return c.binding(e), false
	case len(e.Args) == 2 && !c.isWithinTyped && repaysBoxing(e) && c.isTyped(e):
		c.isWithinTyped = true
		eval, constant = c.compileNode(e)
		return c.typedOr(e, eval), constant
	}
	args, constants := make([]Eval, len(e.Args)), make([]bool, len(e.Args))
	for i, arg := range e.Args {
		args[i], constants[i] = c.compile(arg)
	}
	constant = !slices.Contains(constants, false) && (e.Func == nil || !e.Func.Volatile && e.Func.Reads&function.ReadsGraph == 0)
	for i, arg := range e.Args {
		args[i] = c.onceIf(constants[i] && !constant, arg, args[i])
		if e.Func != nil && e.Func.PrefersPacked {
			args[i] = c.packingShared(args[i])
		}
	}
	if e.Op == plan.In {
		in := &membership{run: c.Run, rule: e.Comparison, listLasts: constants[1] && !constant || e.Args[1].Op == plan.Pinned}
		if !constants[1] && !in.listLasts && c.loop.leavesAlone(e.Args[1]) {
			return c.inLoop(e, args, in), false
		}
		return c.binary(e, args, in.compute), constant
	}
	return c.operation(e, args), constant
}

func (c Compiler) operation(e *plan.Expr, args []Eval) Eval {
	switch e.Op {
	case plan.Property:
		return c.property(e, args[0])
	case plan.HasLabel:
		return c.hasLabel(e, args[0])
	case plan.And, plan.Or:
		return c.shortCircuit(e, args)
	case plan.Case:
		return c.choose(e, args)
	case plan.Not:
		return c.not(e, args[0])
	case plan.Defer:
		return c.deferErrors(args[0], args[1])
	case plan.Product:
		return c.product(args)
	case plan.Coalesce:
		return c.coalesce(args)
	case plan.Equal, plan.NotEqual, plan.Less, plan.LessOrEqual, plan.Greater, plan.GreaterOrEqual:
		return c.binary(e, args, comparison(e.Op, e.Comparison))
	case plan.Add, plan.Subtract, plan.Multiply, plan.Divide, plan.Modulo, plan.Power:
		return c.binary(e, args, c.arithmetic(e).compute)
	case plan.StartsWith, plan.EndsWith, plan.Contains:
		return c.binary(e, args, stringTest{e.Op}.compute)
	default:
		return c.valueByValue(e, args, c.scalar(e))
	}
}

// Literal makes the value of a plan.Expr's Literal.
func Literal(mem *ctx.Context, literal any) datum.Value {
	switch literal := literal.(type) {
	case bool:
		return datum.Bool(literal)
	case int64:
		return datum.Int(literal)
	case float64:
		return datum.Float(literal)
	case string:
		return datum.String(mem, literal)
	default:
		return datum.Null
	}
}

func (c Compiler) parameter(name string) Eval {
	run, scratch := c.Run, c.Scratch
	return func(rows batch.Rows) batch.Vector {
		value, _ := run.Params.Get(name)
		return filled(scratch, value, len(rows))
	}
}

//go:noinline
func (c Compiler) constant(value datum.Value) Eval {
	scratch := c.Scratch
	return func(rows batch.Rows) batch.Vector { return filled(scratch, value, len(rows)) }
}

func filled(scratch *batch.Scratch, value datum.Value, n int) batch.Vector {
	out := scratch.Vector(n)
	for i := range out {
		out[i] = value
	}
	return out
}

// onceIf computes a constant expression when a row first needs it, so that a
// branch that is never taken raises no error.
func (c Compiler) onceIf(constant bool, e *plan.Expr, eval Eval) Eval {
	if !constant || e.Op == plan.Literal || e.Op == plan.Parameter {
		return eval
	}
	var (
		value   datum.Value
		knownIn int64 // the run
	)
	return func(rows batch.Rows) batch.Vector {
		if knownIn != c.Run.Number {
			mark := c.Scratch.Mark()
			value, knownIn = datum.Copy(c.Run.Values, eval(rows[:1])[0]), c.Run.Number
			c.Scratch.Rewind(mark)
		}
		return filled(c.Scratch, value, len(rows))
	}
}

// packingShared packs the list that a batch's rows start with, if they share it.
//
//go:noinline
func (c Compiler) packingShared(eval Eval) Eval {
	env := c.NewEnv(c.Scratch)
	return func(rows batch.Rows) batch.Vector {
		lists := eval(rows)
		if len(lists) < 2 || lists[0] != lists[1] || lists[0].IsPacked() {
			return lists
		}
		out := filled(c.Scratch, function.TryPack(env, lists[0]), len(lists))
		for i, list := range lists {
			if list != lists[0] {
				out[i] = list
			}
		}
		return out
	}
}

//go:noinline
func (c Compiler) variable(slot plan.Slot) Eval {
	c.Live.Add(slot)
	run, scratch := c.Run, c.Scratch
	return func(rows batch.Rows) batch.Vector { return scratch.Pick(run.Frame[slot], rows) }
}

// binaryKernel computes a binary operation over whole vectors.
type binaryKernel func(out, left, right batch.Vector)

//go:noinline
func (c Compiler) binary(e *plan.Expr, args []Eval, compute binaryKernel) Eval {
	return func(rows batch.Rows) batch.Vector {
		left, right := args[0](rows), args[1](rows)
		out := c.Scratch.Vector(len(rows))
		*c.At = e.Offset
		compute(out, left, right)
		c.Run.Spend(len(out) * weight(left[0]))
		return out
	}
}

// valueByValue serves the long tail of operations, which have no loop of their own.
//
//go:noinline
func (c Compiler) valueByValue(e *plan.Expr, args []Eval, compute scalar) Eval {
	vectors, values := make([]batch.Vector, len(args)), make([]datum.Value, len(args))
	return func(rows batch.Rows) batch.Vector {
		for i, arg := range args {
			vectors[i] = arg(rows)
		}
		out := c.Scratch.Vector(len(rows))
		*c.At = e.Offset
		for row := range out {
			work := 1
			for i, vector := range vectors {
				values[i] = vector[row]
				work += weight(values[i]) - 1
			}
			out[row] = compute(values)
			c.Run.Spend(work)
			if out[row].Kind().HasPayload() && row+1 < len(out) {
				c.Scratch.CheckSize(row)
			}
		}
		return out
	}
}

// weight is roughly the work of going through a value once.
func weight(v datum.Value) int {
	if v.Kind().HasPayload() {
		return 1 + v.Len()>>5
	}
	return 1
}

func typeError(format string, args ...any) *fault.Error {
	return fault.New(fault.Type, "InvalidArgumentType", format, args...)
}
