// Package batch is what a running statement's operators and expressions share:
// the vectors of the current batch, the row scratch, and the budget of work.
package batch

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/hostio"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/spill"
	"github.com/ebbgraph/ebb/executor/store"
)

// Vector is one value for each row of a batch. Only its maker may write to it.
type Vector = []datum.Value

// Settings are the user's choices that the executor follows.
type Settings struct {
	BatchRows int
	// KeepScratch holds row scratch until the statement ends.
	KeepScratch      bool
	StrictProperties bool
	// These two are for LOAD CSV.
	CSVEncoding       string
	IgnoreExtraFields bool
	// TuplestoreKind is the allocator of every tuplestore, if it is fixed.
	TuplestoreKind      ctx.Kind
	FixedTuplestoreKind bool
}

// Run is the running statement. Each statement of a connection sets it up in
// turn, so that operators can be kept from one run to the next.
type Run struct {
	Settings
	function.Moment
	// Number differs from one run to the next.
	Number int64
	Graph  *store.Graph
	Txn    *store.Txn
	// Mem lives as long as the operators. RowScratch, below it, is the parent of every Scratch.
	Mem, RowScratch *ctx.Context
	// Values is a Bump for what lasts for one run: parameters, and what is computed from them once.
	Values *ctx.Context
	Spill  *spill.Space
	Files  hostio.Files
	Params datum.Value // a map
	// Projections is the catalog of the graph algorithms.
	Projections function.Projections

	// Frame holds the current batch, by slot. An operator sets the vectors that
	// later ones need before each push, and expects none to survive the push.
	Frame []Vector
	// Pinned holds the slots that have one value for the rest of the statement.
	Pinned map[plan.Slot]datum.Value

	// Pause hands control to the host, and panics if the statement is not to go on.
	Pause func()
	// Budget is the work left before the next Pause.
	Budget int64
	// Nodes is CountNode's count for this statement.
	Nodes int

	heaviest int // the most scratch that one operator has taken for the batch being paced
	// bounded is the scratch whose batch InPieces is computing, or nil.
	bounded *Scratch
	claims  claims
}

// Spend accounts for work. It is the checkpoint that every long loop must reach.
func (r *Run) Spend(units int) {
	r.Budget -= int64(units)
	if r.Budget < 0 {
		r.Pause()
	}
}

// CountNode is the checkpoint of binding and compiling, which call it for each expression.
// It spends in lumps, so that only a huge statement pauses before it has started.
func (r *Run) CountNode() {
	const nodesPerSpend, nodeWork = 1 << 12, 4
	r.Nodes++
	if r.Nodes%nodesPerSpend == 0 {
		r.Spend(nodesPerSpend * nodeWork)
	}
}
