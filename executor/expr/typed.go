package expr

import (
	"math"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/plan"
)

// Typed computes arithmetic and comparisons on vectors of bare numbers, as columns store them. No type is declared,
// so it finds out for each batch, and gives up on one with mixed kinds, a null, or anything that could be an error.
type Typed struct {
	run     *batch.Run
	scratch *batch.Scratch
	root    *plan.Expr
	// resting counts the batches that it will not try, after one that it gave up on.
	resting int
}

// numbers is a typed vector. Its kind is null if there is none. A stride of zero repeats one number.
type numbers struct {
	at, stride ctx.Ptr
	kind       datum.Kind
}

const (
	fewestTyped  = 8 // rows
	deepestTyped = 8
)

func isComparison(op plan.Op) bool { return op >= plan.Equal && op <= plan.GreaterOrEqual }

// repaysBoxing reports whether an operation gains enough to pay for making values of its results. One addition does not.
func repaysBoxing(e *plan.Expr) bool {
	return e.Op == plan.Divide || e.Op == plan.Modulo || len(e.Args[0].Args) == 2 || len(e.Args[1].Args) == 2 || isComparison(e.Op)
}

// isTyped reports whether a Typed could compute an operation.
func (c Compiler) isTyped(e *plan.Expr) bool {
	if isComparison(e.Op) {
		return c.mayBeNumbers(e.Args[0], 1) && c.mayBeNumbers(e.Args[1], 1)
	}
	return c.mayBeNumbers(e, 0)
}

func (c Compiler) mayBeNumbers(e *plan.Expr, depth int) bool {
	if e.Type&(datum.TypeInt|datum.TypeFloat) == 0 || depth > deepestTyped {
		return false
	}
	switch e.Op {
	case plan.Literal, plan.Parameter, plan.Variable:
		return true
	case plan.Property:
		return e.Args[0].Op == plan.Variable && !c.Virtuals.IsVirtual(e.Name)
	case plan.Add, plan.Subtract, plan.Multiply, plan.Divide, plan.Modulo:
		return c.mayBeNumbers(e.Args[0], depth+1) && c.mayBeNumbers(e.Args[1], depth+1)
	default:
		return false
	}
}

// Selection returns the Typed for a condition, or nil if it can have none. The condition must also be compiled in the usual way.
func (c Compiler) Selection(e *plan.Expr) *Typed {
	if !isComparison(e.Op) || !c.isTyped(e) {
		return nil
	}
	return &Typed{run: c.Run, scratch: c.Scratch, root: e}
}

//go:noinline
func (c Compiler) typedOr(e *plan.Expr, general Eval) Eval {
	t := &Typed{run: c.Run, scratch: c.Scratch, root: e}
	return func(rows batch.Rows) batch.Vector {
		if values := t.values(rows); values != nil {
			return values
		}
		return general(rows)
	}
}

func (t *Typed) isReady(rows batch.Rows) bool {
	t.resting = max(t.resting-1, 0)
	return len(rows) >= fewestTyped && t.resting == 0
}

// end gives back the scratch of an attempt, and passes on whether that succeeded.
func (t *Typed) end(mark ctx.Mark, rows batch.Rows, ok bool) bool {
	const rest = 16
	t.scratch.Release(mark)
	if !ok {
		t.resting = rest
	}
	t.run.Spend(len(rows))
	return ok
}

// Select returns the positions among rows of those that pass a comparison, unless it gives up.
func (t *Typed) Select(rows batch.Rows) (kept batch.Rows, ok bool) {
	if !t.isReady(rows) {
		return nil, false
	}
	kept = t.scratch.Rows(len(rows))
	mark, n := t.scratch.Mark(), -1
	if left, right := t.operands(t.root, rows); left.kind != datum.KindNull {
		n = selectRows(t.root.Op, left, right, kept)
	}
	return kept[:max(n, 0)], t.end(mark, rows, n >= 0)
}

// values is nil if it gives up.
func (t *Typed) values(rows batch.Rows) batch.Vector {
	if isComparison(t.root.Op) {
		kept, ok := t.Select(rows)
		if !ok {
			return nil
		}
		out := filled(t.scratch, datum.Bool(false), len(rows))
		for _, place := range kept {
			out[place] = datum.Bool(true)
		}
		return out
	}
	if !t.isReady(rows) {
		return nil
	}
	out := t.scratch.Vector(len(rows))
	mark := t.scratch.Mark()
	result := t.compute(t.root, rows)
	for i := 0; result.kind != datum.KindNull && i < len(out); i, result.at = i+1, result.at+result.stride {
		out[i] = datum.Number(result.kind, *ctx.At[int64](result.at))
	}
	if !t.end(mark, rows, result.kind != datum.KindNull) {
		return nil
	}
	return out
}

func (t *Typed) compute(e *plan.Expr, rows batch.Rows) numbers {
	switch e.Op {
	case plan.Literal:
		return t.scalar(Literal(t.scratch.Context, e.Literal))
	case plan.Parameter:
		value, _ := t.run.Params.Get(e.Name)
		return t.scalar(value)
	case plan.Variable:
		return unboxed(t.scratch.Pick(t.run.Frame[e.Slot], rows))
	case plan.Property:
		return t.property(t.scratch.Pick(t.run.Frame[e.Args[0].Slot], rows), e.Name)
	default:
		left, right := t.operands(e, rows)
		out := ctx.Make[int64](t.scratch.Context, len(rows))
		if left.kind == datum.KindInt && computeWords(e.Op, left, right, out) ||
			left.kind == datum.KindFloat && e.Func == nil && computeReals(e.Op, left, right, ctx.Slice[float64](ctx.AddressOf(out), len(out))) {
			return numbers{ctx.AddressOf(out), 8, left.kind}
		}
		return numbers{}
	}
}

// operands gives two vectors of one kind, or none.
func (t *Typed) operands(e *plan.Expr, rows batch.Rows) (left, right numbers) {
	left = t.compute(e.Args[0], rows)
	if left.kind != datum.KindNull {
		right = t.compute(e.Args[1], rows)
	}
	if left.kind == datum.KindInt && right.kind == datum.KindFloat {
		left = t.asFloats(left, len(rows))
	} else if left.kind == datum.KindFloat && right.kind == datum.KindInt {
		right = t.asFloats(right, len(rows))
	}
	if left.kind != right.kind {
		return numbers{}, numbers{}
	}
	return left, right
}

// asFloats gives up on an integer that no float equals.
func (t *Typed) asFloats(integers numbers, n int) numbers {
	if integers.stride == 0 {
		n = 1
	}
	out := ctx.Make[float64](t.scratch.Context, n)
	for i := range out {
		out[i] = float64(*ctx.At[int64](integers.at + ctx.Ptr(i)*integers.stride))
		if math.Abs(out[i]) >= 1<<53 {
			return numbers{}
		}
	}
	return numbers{ctx.AddressOf(out), min(integers.stride, 8), datum.KindFloat}
}

func (t *Typed) scalar(value datum.Value) numbers {
	one := unboxed(t.scratch.Single(value))
	one.stride = 0
	return one
}

// unboxed views the words of values where they lie.
func unboxed(values batch.Vector) numbers {
	kind := values[0].Kind()
	if kind != datum.KindInt && kind != datum.KindFloat {
		return numbers{}
	}
	for i := range values {
		if values[i].Kind() != kind {
			return numbers{}
		}
	}
	return numbers{datum.WordsOf(values), datum.ValueSize, kind}
}

func (t *Typed) property(owners batch.Vector, name string) numbers {
	graph := t.run.Graph
	key, words := graph.Key(name), ctx.Make[int64](t.scratch.Context, len(owners))
	if kind := graph.ReadNumbers(owners, key, words); kind != datum.KindNull {
		return numbers{ctx.AddressOf(words), 8, kind}
	}
	values := t.scratch.Vector(len(owners))
	if graph.ReadProperty(owners, key, values) < len(owners) {
		return numbers{}
	}
	return unboxed(values)
}
