package executor

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/plan"
)

// callProcedure runs a procedure for each row.
type callProcedure struct {
	*op.Program
	out     op.FanOut
	step    *plan.CallProcedure
	inputs  batch.Held
	scratch *batch.Scratch // the procedure's own, for one call
	env     *function.Env

	args, values []datum.Value
	emit         func(values ...datum.Value) bool
	row          int
	more         bool
}

func (b *builder) callProcedure(step *plan.CallProcedure, next op.Operator) op.Operator {
	o := &callProcedure{Program: b.Program, out: b.FanOut(next, step.Results...), step: step}
	if plan.Writes(step) {
		b.AlwaysWrite(&o.out)
	}
	o.inputs, o.args = b.HeldInputs(step.Args...), make([]datum.Value, len(step.Args))
	o.scratch = b.Scratch().Inner(step.Procedure.Name)
	o.env = b.compiler().NewEnv(o.scratch)
	for _, slot := range o.out.Fresh {
		o.env.Wanted = append(o.env.Wanted, slot != plan.NoSlot)
	}
	if step.Procedure.WritesGraph {
		o.env.Writer = b.rules.NewDirect(b.Scratch().Inner("writes"))
	}
	o.env.Searcher = b.reader
	o.emit = func(values ...datum.Value) bool {
		o.values = append(o.values[:0], values...)
		o.more = o.more && o.out.AddCopy(o.row, o.values)
		return o.more
	}
	return o
}

func (o *callProcedure) Start() { o.out.Start() }

func (o *callProcedure) Push(n int) bool {
	o.inputs.Hold(o.Run)
	return o.out.Each(n, o.call)
}

func (o *callProcedure) call(row int) bool {
	procedure := o.step.Procedure
	for i, vector := range o.inputs.Vectors {
		arg, param := vector[row], procedure.Params[i]
		if arg.Kind() == datum.KindInt && param.Type == datum.TypeFloat {
			arg = datum.Float(float64(arg.Int()))
		}
		if !arg.IsNull() && !param.Type.Has(arg.Kind()) {
			panic(fault.New(fault.Type, "InvalidArgumentType", "the argument %s of %s must be of type %s, not %s",
				param.Name, procedure.Name, param.Type, arg.Kind()).At(o.step.Args[i].Offset))
		}
		o.args[i] = arg
	}
	mark := o.scratch.Mark()
	o.At, o.row, o.more = o.step.Clause.Offset, row, true
	procedure.Run(o.env, o.args, o.emit)
	o.scratch.Release(mark)
	if len(procedure.Columns) == 0 {
		return o.out.Add(row)
	}
	return o.more
}
