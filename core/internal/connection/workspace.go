package connection

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
)

// workspace is the contexts in which a statement runs. A prepared statement keeps
// its own from one run to the next, and so takes no block for a small one.
type workspace struct {
	mem, values *ctx.Context
	result      datum.Buffer
	*operators
}

// operators is the contexts of one set of operators.
type operators struct {
	mem, scratch  *ctx.Context
	resultScratch *batch.Scratch
}

func newWorkspace(parent *ctx.Context, name string) *workspace {
	mem := parent.NewChild(name, ctx.AllocSet, ctx.SmallSizes)
	return &workspace{mem: mem, values: mem.NewChild("parameters", ctx.Bump, ctx.Sizes{First: 1 << 10, Max: 256 << 10}), result: datum.Buffer{Mem: mem}}
}

// workspaces is those of a statement.
type workspaces struct {
	// workspace is the one in use: own, which ends with the statement, or a portal's.
	workspace, own *workspace
	operators      *operators
}

// portalWorkspace returns nil unless the statement runs in a portal.
func (w *workspaces) portalWorkspace() *workspace {
	if w.workspace == w.own {
		return nil
	}
	return w.workspace
}

// eachWorkspace gives the statement's own and its portal's, as far as it has them.
func (w *workspaces) eachWorkspace(yield func(*workspace) bool) {
	for _, each := range [...]*workspace{w.own, w.portalWorkspace()} {
		if each != nil && !yield(each) {
			return
		}
	}
}

// useWorkspace makes a workspace the one with the statement's parameters and result.
func useWorkspace(s *statement, w *workspace) {
	w.mem.ResetPeak()
	s.workspace, s.Values, s.output.rows = w, w.values, &w.result
}

// useOperatorsOf makes a workspace the one in which operators are built and run.
func useOperatorsOf(s *statement, w *workspace) {
	if w.operators == nil {
		mem := w.mem.NewChild("operators", ctx.AllocSet, ctx.Sizes{First: 1 << 10, Max: 64 << 10})
		w.operators = &operators{mem: mem, scratch: mem.NewChild("row scratch", ctx.Bump, ctx.SmallSizes)}
	}
	s.operators, s.Mem, s.RowScratch = w.operators, w.operators.mem, w.scratch
	s.Number++
}

// ownWorkspace returns the one that ends with the statement.
func ownWorkspace(s *statement) *workspace {
	if s.own == nil {
		s.own = newWorkspace(s.txn.mem, "statement")
	}
	return s.own
}

// needWorkspace gives a workspace to a statement that began without one, as COMMIT does.
func needWorkspace(s *statement) {
	if s.workspace == nil {
		useWorkspace(s, ownWorkspace(s))
		useOperatorsOf(s, s.own)
	}
}
