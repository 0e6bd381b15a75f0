package executor

import (
	"slices"

	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/expr"
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/path"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/write"
)

// builder makes the operators of one pipeline, from the last to the first.
type builder struct {
	op.Builder
	*program
}

func (p *program) newBuilder() *builder { return &builder{op.Builder{Program: p.state}, p} }

func (b *builder) pipeline(p *plan.Pipeline, next op.Operator) *op.Pipeline {
	built := &op.Pipeline{}
	for _, step := range slices.Backward(p.Steps) {
		var own op.Operator
		b.Clause = step.Source()
		if b.trace == nil {
			next, own = b.untracedStep(step, next)
		} else {
			next, own = b.tracedStep(step, next)
		}
		if s, ok := own.(op.Starter); ok {
			built.Starters = append(built.Starters, s)
		}
		if f, ok := own.(op.Finisher); ok {
			built.Finishers = append(built.Finishers, f)
		}
		b.operators++
		if b.operators%batch.CallsPerStack == 0 {
			next = emptyingStack(next)
		}
	}
	slices.Reverse(built.Starters)
	slices.Reverse(built.Finishers)
	built.Head = next
	return built
}

func (b *builder) untracedStep(step plan.Step, next op.Operator) (head, own op.Operator) {
	if b.profile != nil {
		return b.measuredStep(step, next)
	}
	return b.step(step, next)
}

// step returns a step's operator, and the one to push its rows to: the same, or
// the project of its inputs.
func (b *builder) step(step plan.Step, next op.Operator) (head, own op.Operator) {
	later := len(b.Dedups)
	own = b.operator(step, next)
	if !keepsRowsApart(step) {
		b.Dedups = b.Dedups[later:]
	}
	return b.withInputs(own), own
}

// withInputs puts the computing of an operator's inputs before it.
func (b *builder) withInputs(own op.Operator) op.Operator {
	switch inputs, failed := b.TakeInputs(); {
	case len(inputs) == 0:
		return own
	case failed != nil:
		return b.tentativeProject(inputs, failed, own)
	default:
		return b.project(inputs, own)
	}
}

// keepsRowsApart reports whether a step gives at most one row for each that it takes.
func keepsRowsApart(step plan.Step) bool {
	switch step.(type) {
	case *plan.Filter, *plan.Project:
		return true
	default:
		return false
	}
}

// measuredStep gives a step contexts of its own, so that its memory can be told from its clause's.
func (b *builder) measuredStep(step plan.Step, next op.Operator) (head, own op.Operator) {
	m := b.profile.meter(step)
	b.Isolate()
	m.contexts = append(m.contexts, b.Mem(), b.Scratch().Context)
	head, own = b.step(step, m.counting(next))
	if keeper, ok := own.(buffer); ok {
		m.buffers = append(m.buffers, keeper)
	}
	measured := &timed{b.profile, m, head, own}
	return measured, measured
}

// emptyingStack keeps a long pipeline within the host's stack.
func emptyingStack(next op.Operator) op.Operator {
	return op.Sink(func(n int) bool {
		batch.EmptyHostStack()
		return next.Push(n)
	})
}

func (b *builder) operator(step plan.Step, next op.Operator) op.Operator {
	switch s := step.(type) {
	case *plan.Project:
		return b.project(s.Bindings, next)
	case *plan.Filter:
		return b.filter(s, next)
	case *plan.Pin:
		return b.pin(s, next)
	case *plan.Unwind:
		return b.unwind(s, next)
	case *plan.LoadCSV:
		return b.loadCSV(s, next)
	case *plan.CallProcedure:
		return b.callProcedure(s, next)
	case *plan.PathSearch:
		return path.NewSearch(&b.Builder, b.compiler(), b.reader, s, next)
	case *plan.Join:
		return b.join(s, next)
	case *plan.With:
		return b.with(s, next)
	case *plan.ScanWith:
		return b.scanWith(s, next)
	case *plan.Aggregate:
		return b.aggregate(s, next)
	case *plan.Window:
		return b.window(s, next)
	case *plan.Combine:
		return b.combine(s, next)
	case *plan.Expand:
		return b.expand(s, next)
	case *plan.Distinct:
		return b.distinct(s, next)
	case *plan.Sort:
		return b.sort(s, next)
	case *plan.Limit:
		return b.limit(s, next)
	case *plan.Eager:
		return b.eager(next)
	case *plan.Optional:
		return b.optional(s, next)
	case *plan.Apply:
		return b.apply(s, next)
	case *plan.InTransactions:
		return b.inTransactions(s, next)
	case *plan.Union:
		return b.union(s, next)
	case *plan.InGraph:
		return b.inGraph(s, next)
	case *plan.Merge:
		return write.NewMerge(&b.Builder, b.reader, s, next, b.profile != nil, func(o *op.Nesting, p *plan.Pipeline) op.Body {
			return b.body(o, p, s.Fresh, true)
		})
	case *plan.Create:
		return b.rules.NewCreate(&b.Builder, b.compiler(), s, next)
	case *plan.Set:
		return b.rules.NewSet(&b.Builder, b.compiler(), s, next)
	case *plan.Delete:
		return b.rules.NewDelete(&b.Builder, b.compiler(), s, next)
	default:
		return b.reader.NewOperator(&b.Builder, step, next)
	}
}

// nested returns a builder for a pipeline inside the step being built. Its clauses
// get scratch of their own, since the owner's batches and theirs overlap.
func (b *builder) nested(satisfied *bool) *builder {
	inner := b.newBuilder()
	inner.Satisfied = satisfied
	return inner
}

func (b *builder) compiler() expr.Compiler {
	return expr.Compiler{
		Run: b.Run, Scratch: b.Scratch(), Live: &b.Live, Subqueries: b, At: &b.At,
		Entities: b.reader.ExprEntities(), Virtuals: b.reader.Schema, Finder: b.reader, Role: b.reader.Role, Timeless: b.timeless,
	}
}

// Subquery implements expr.Subqueries.
func (b *builder) Subquery(e *plan.Expr, result plan.Slot, take func(n int) bool) (func(), []plan.Slot) {
	inner := b.nested(nil)
	if e.Op == plan.Exists {
		inner.Satisfied = new(bool) // it needs only its first row
	}
	if result != plan.NoSlot {
		inner.Live.Add(result)
	}
	body := inner.pipeline(e.Query, op.Sink(take))
	return func() { body.Run(1) }, inner.LiveSlots()
}

// remember adds to a map that most statements never need to make.
func remember[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}
