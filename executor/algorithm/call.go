package algorithm

import (
	"time"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/algorithm/kernel"
	"github.com/ebbgraph/ebb/executor/algorithm/projection"
	"github.com/ebbgraph/ebb/executor/function"
)

// call is one run of a procedure.
type call struct {
	kernel.Work
	*Library
	options
	env       *function.Env
	procedure *function.Procedure
	view      *projection.View

	emit  func(row ...datum.Value) bool
	cells []datum.Value
	// rowMem is for what one row points to.
	rowMem *ctx.Context
	// summary has the columns of a procedure that gives one row.
	summary map[string]any
	lapped  time.Time
}

// newProcedure declares a procedure. Its parameters and its columns are lists of names, whose types follow from those.
func newProcedure(name, params, columns, help string, run func(c *call, args []datum.Value)) *function.Procedure {
	p := &function.Procedure{Name: "gds." + name, Params: declare(params), Columns: declare(columns), Help: help, ReadsGraph: true}
	p.Run = func(env *function.Env, given []datum.Value, emit func(...datum.Value) bool) {
		c := &call{Work: newWork(env, p.Name), Library: env.Projections.(*Library), env: env, procedure: p, emit: emit, lapped: time.Now()}
		defer c.Mem.Delete()
		c.rowMem, c.summary = c.Mem.NewChild("row", ctx.Bump, ctx.SmallSizes), map[string]any{}
		args := make([]datum.Value, len(p.Params))
		copy(args, given)
		run(c, args)
	}
	return p
}

func newWork(env *function.Env, name string) kernel.Work {
	return kernel.Work{Mem: env.Mem.NewChild(name, ctx.Bump, ctx.SmallSizes), Spend: env.Spend}
}

// row emits a row, and reports whether more are wanted.
func (c *call) row(cells ...datum.Value) bool {
	c.cells = append(c.cells[:0], cells...)
	more := c.emit(c.cells...)
	c.rowMem.Rewind(ctx.Mark{})
	return more
}

func (c *call) wants(column string) bool {
	for i, own := range c.procedure.Columns {
		if own.Name == column {
			return c.env.Wanted[i]
		}
	}
	return false
}

// note sets columns of the summary, given as their names and values in turn.
//
//go:noinline
func (c *call) note(columns ...any) {
	for i := 0; i < len(columns); i += 2 {
		c.summary[columns[i].(string)] = columns[i+1]
	}
}

// lap adds the time since the last to a column of the summary.
func (c *call) lap(column string) {
	now := time.Now()
	before, _ := c.summary[column].(int)
	c.summary[column], c.lapped = before+int(now.Sub(c.lapped).Milliseconds()), now
}

// summarize gives the summary as a row.
func (c *call) summarize() bool {
	cells := make([]datum.Value, len(c.procedure.Columns))
	for i, column := range c.procedure.Columns {
		cells[i] = valueOf(c.env.Mem, c.summary[column.Name])
		if cells[i].IsNull() && column.Type == datum.TypeInt {
			cells[i] = datum.Int(0)
		}
	}
	return c.row(cells...)
}
