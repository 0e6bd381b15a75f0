package index

import (
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/index/rank"
	"github.com/ebbgraph/ebb/executor/index/semantic"
)

// Ranked is a search of a vector or a full-text index, which gives the best entities first.
type Ranked struct {
	Run   *batch.Run
	Index *semantic.Index
	semantic.Request
	// Mem is a Bump, which holds the search until it has ended.
	Mem *ctx.Context
	// Scores are those of the entities that Fill last gave.
	Scores []float32

	hits rank.Heap
}

var _ Cursor = (*Ranked)(nil)

// Open implements Cursor. Its one argument is the query.
func (r *Ranked) Open(arguments []batch.Vector, row int) {
	r.hits = r.Index.Search(r.Run.Txn, arguments[0][row], r.Request, r.Mem, r.Run.Spend)
}

// Fill implements Cursor.
func (r *Ranked) Fill(out batch.Vector) int {
	if cap(r.Scores) < len(out) {
		r.Scores = ctx.Make[float32](r.Mem, len(out))
	}
	r.Scores = r.Scores[:min(len(out), r.hits.Len())]
	for i := range r.Scores {
		ref, score := semantic.Hit(r.hits.Pop())
		out[i], r.Scores[i] = r.Run.Graph.Entity(ref), score
	}
	r.Run.Spend(2 * len(r.Scores))
	return len(r.Scores)
}

// Ended implements Cursor.
func (r *Ranked) Ended() bool { return r.hits.Len() == 0 }
