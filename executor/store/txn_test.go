package store_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/spill"
	"github.com/ebbgraph/ebb/executor/store"
)

// world is a graph and its model.
type world struct {
	t            *testing.T
	arena        *ctx.Arena
	graphs, undo *ctx.Context
	scratch      *ctx.Context // in an arena of its own, which refuses nothing
	graph        *store.Graph
	model        model
	everMade     model // all that were ever committed
}

func newWorld(t *testing.T) *world {
	w := &world{t: t, arena: ctx.NewArena(1 << 30), scratch: ctx.NewArena(1 << 30).Root(), model: model{}, everMade: model{}}
	w.graphs = w.arena.Root().NewChild("graphs", ctx.AllocSet, ctx.SmallSizes)
	w.undo = w.arena.Root().NewChild("transaction", ctx.AllocSet, ctx.SmallSizes)
	w.graph = store.NewGraph(w.graphs, "main")
	return w
}

func (w *world) close() {
	w.arena.Close()
	w.scratch.Arena().Close()
}

func refused(f func()) (was bool) {
	defer func() {
		cause := recover()
		_, was = cause.(*ctx.LimitError)
		if cause != nil && !was {
			panic(cause)
		}
	}()
	f()
	return false
}

// transact runs some writes, and reports whether memory was refused, which rolls them back.
func (w *world) transact(seed uint64, most int, commit bool, writes func(*writer)) bool {
	wr := &writer{rand.New(rand.NewPCG(seed, 0)), w.graph.Begin(w.undo, spill.NewSpace(w.undo, nil, 4<<20)), maps.Clone(w.model), w.scratch, most}
	failed := refused(func() {
		writes(wr)
		wr.txn.CheckNoneDangle()
	})
	w.arena.FailAt(1, true) // neither ending may need memory
	if commit && !failed {
		wr.txn.Commit(nil)
		for id, e := range wr.model {
			_, old := w.model[id]
			if _, known := w.everMade[id]; known && !old {
				w.t.Fatalf("the id %d was used again", id)
			}
			w.everMade[id] = e
		}
		w.model = wr.model
	} else {
		wr.txn.Rollback(nil)
	}
	w.arena.FailAt(0, false)
	w.undo.Reset()
	w.scratch.Reset()
	return failed
}

func randomWrites(n int) func(*writer) {
	return func(w *writer) {
		for range n {
			w.write()
		}
	}
}

func (w *world) check() {
	w.t.Helper()
	w.model.requireHeldBy(w.t, w.graph, w.scratch)
	for id, e := range w.everMade {
		if _, live := w.model[id]; !live && w.graph.Find(e.value.Kind(), id).Kind() != datum.KindNull {
			w.t.Fatalf("%d was deleted, but can be found", id)
		}
	}
}

// requireEmptiesFully deletes everything. Only the directory and the keys may keep chunks.
func (w *world) requireEmptiesFully() {
	w.t.Helper()
	w.transact(0, 1, true, func(wr *writer) { wr.deleteWithEdges(wr.model.ids(anyEntity)) })
	w.check()
	w.graphs.Walk(func(c *ctx.Context, level int) {
		const blockHeader = 64
		stats := c.Stats()
		allowed := stats.Blocks * blockHeader
		if level == 2 {
			allowed += 16 << 10
		}
		require.LessOrEqual(w.t, stats.Used, allowed, "bytes still used in %q, which has %d blocks", c.Name(), stats.Blocks)
	})
}

func TestRandomTransactionsMatchTheModel(t *testing.T) {
	for seed := range uint64(12) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			w := newWorld(t)
			defer w.close()
			most := []int{8, 100, 100, 3 * store.GroupRows / 2}[seed%4]
			for i := range uint64(40) {
				w.transact(seed<<16+i, most, i%3 != 2, randomWrites(1+int(i%7)))
				w.check()
			}
			w.requireEmptiesFully()
		})
	}
}

// A refused try leaves free chunks behind, so each starts from a new graph.
func TestEachRefusedBlockRollsBack(t *testing.T) {
	refusals := 0
	// Only a chunk that needs a new block can be refused, so it takes many seeds to reach each kind.
	for seed := range uint64(150) {
		most := []int{10, 40}[seed%2]
		if seed%50 == 0 {
			most = 3 * store.GroupRows / 2
		}
		for nth, failed := 1, true; failed; nth++ {
			// Trying again shows that the graph still works, but may hide what the refusal leaked.
			for _, tryAgain := range []bool{false, true} {
				w := newWorld(t)
				w.transact(seed, most, true, randomWrites(int(seed%3)*3))
				w.arena.FailAt(nth, true)
				failed = w.transact(seed+100, most, true, randomWrites(10))
				if failed && tryAgain {
					refusals++
					w.transact(seed+100, most, true, randomWrites(10))
				}
				w.check()
				w.requireEmptiesFully()
				w.close()
			}
		}
	}
	require.Greater(t, refusals, 500)
}
