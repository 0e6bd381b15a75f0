package store

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/spill"
)

// Txn changes a graph, which has one at a time. Each write takes all the memory
// that it needs before it changes anything, so a refusal at any point leaves a
// graph that Rollback can restore.
type Txn struct {
	Changes Changes
	// Triggered is the part of Changes that triggers and cascades have made.
	Triggered Tally
	// Spend is told of the work of committing and rolling back. It may pause, but must not panic.
	Spend func(units int)
	// Renumbered is whether ending has freed labels or keys, so that no Class or Key from before is good.
	Renumbered bool

	graph                                      *Graph
	log                                        undoLog
	keysAtStart, tablesAtStart, versionAtStart int
	restoring                                  bool
	// start is the Position of the log's first record. untidy is whether CommitSoFar has left work for the end.
	start  Position
	untidy bool
	// replacedPayloads is whether the log holds chunks for Commit to free.
	replacedPayloads bool
	// mayDangle is whether a vertex was deleted while it had links.
	mayDangle bool
	relabel   []string // a buffer
}

// Changes counts what a transaction has written.
type Changes struct {
	VerticesCreated, VerticesDeleted int64
	EdgesCreated, EdgesDeleted       int64
	PropertiesSet                    int64
	LabelsAdded, LabelsRemoved       int64
	// These are for SQL tables. The executor counts RowsUpdated, and the engine makes the others of the vertices.
	RowsInserted, RowsUpdated, RowsDeleted int64
}

// Tally is Changes in three numbers.
type Tally struct {
	// Entities were created or deleted. Details are the properties and labels that changed.
	Entities, RowsUpdated, Details int64
}

// Tally sums the counts.
func (c *Changes) Tally() Tally {
	return Tally{c.VerticesCreated + c.VerticesDeleted + c.EdgesCreated + c.EdgesDeleted, c.RowsUpdated, c.PropertiesSet + c.LabelsAdded + c.LabelsRemoved}
}

// Minus subtracts one Tally from another.
func (t Tally) Minus(other Tally) Tally {
	return Tally{t.Entities - other.Entities, t.RowsUpdated - other.RowsUpdated, t.Details - other.Details}
}

// Direct is the part of Changes that the statement has made itself.
func (t *Txn) Direct() Tally { return t.Changes.Tally().Minus(t.Triggered) }

// Begin starts a transaction. Its undo log, if it writes, goes under mem, and spills to space.
func (g *Graph) Begin(mem *ctx.Context, space *spill.Space) *Txn {
	return &Txn{
		Spend: spendNothing, graph: g, log: undoLog{parent: mem, space: space},
		keysAtStart: g.keys.names.Len(), tablesAtStart: len(g.tables), versionAtStart: g.version,
	}
}

func spendNothing(int) {}

// Graph returns the graph that t changes.
func (t *Txn) Graph() *Graph { return t.graph }

// Open makes the undo log now, and not at the first write.
func (t *Txn) Open() { t.log.reserve() }

// UndoMem returns the context of the undo log, or nil if it has none.
func (t *Txn) UndoMem() *ctx.Context { return t.log.mem }

// HasWritten reports whether anything has been logged, even if it has since been undone.
func (t *Txn) HasWritten() bool { return t.log.mem != nil }

// Commit frees what the writes replaced and deleted. It needs no memory. The
// graph's indexes must have caught up.
func (t *Txn) Commit(indexes []*Index) {
	t.keepWrites()
	t.end(indexes, false)
}

// CommitSoFar is Commit amid a statement, after which the transaction goes on with an empty log. It frees
// replaced values, but no row, label or key: the statement's entities and operators may still name those.
func (t *Txn) CommitSoFar(indexes []*Index) {
	t.keepWrites()
	t.endIndexes(indexes)
	g := t.graph
	t.keysAtStart, t.tablesAtStart, t.versionAtStart = g.keys.names.Len(), len(g.tables), g.version
	t.start, t.untidy, t.replacedPayloads = t.Now(), t.untidy || t.HasWritten(), false
	ctx.Try(t.log.tape.Clear) // so that the next batch can spill to the same pages
	t.log.discard()
}

func (t *Txn) keepWrites() {
	t.tellOfCommit()
	for number := 0; t.replacedPayloads && number < t.log.pageCount(); number++ {
		// A spilled page that cannot be read costs the chunks that it names, and no data.
		_ = fault.Catch(func() { t.graph.releaseReplaced(t.log.page(number)) })
		t.Spend(pageRecords)
	}
}

func (t *Txn) endIndexes(indexes []*Index) {
	for _, index := range indexes {
		index.endTransaction()
	}
	for i := 0; t.HasWritten() && i < len(t.graph.trackers); i++ {
		t.graph.trackers[i].Ending(t.Spend)
	}
}

func (t *Txn) end(indexes []*Index, undone bool) {
	t.endIndexes(indexes)
	wrote := t.HasWritten() || t.untidy
	if wrote {
		t.graph.tidy(t.Spend)
	}
	t.reclaimLabels(wrote, undone)
	if wrote || t.Renumbered {
		t.graph.trim(undone) // undone writes may have taken all the memory there is
		t.log.discard()
	}
}

func (g *Graph) releaseReplaced(records []record) {
	for _, r := range records {
		if r.action() < actionAdded {
			g.release(cell{r.word, datum.Kind(r.action())})
		}
	}
}

// Rollback undoes every write, as RollBackTo does, and ends the transaction.
func (t *Txn) Rollback(indexes []*Index) {
	t.RollBackTo(0, indexes)
	if g := t.graph; g.joinIndex == nil && g.keys.names.Len() > t.keysAtStart { // a join index has keys of its own
		g.keys.truncate(g.mem, t.keysAtStart)
		t.Renumbered = true
	}
	t.end(indexes, true)
}

// RollBackTo undoes the writes since a Position, at which indexes were the graph's and
// had caught up. It needs no memory. If spilled undo cannot be read it panics, and
// the graph must not be used again.
func (t *Txn) RollBackTo(to Position, indexes []*Index) {
	to = max(to, t.start)
	t.tellOfRollback(to)
	kept := int(to - t.start)
	for at := t.log.end(); at > kept; {
		first := max(kept, (at-1)/pageRecords*pageRecords)
		for _, r := range slices.Backward(t.log.page(first / pageRecords)[first%pageRecords:][:at-first]) {
			from, end := r.refs()
			for ref := from; ref < end; ref++ {
				t.graph.undo(r, ref)
			}
			t.Spend(int(end - from))
		}
		at = first
	}
	for _, index := range indexes {
		index.rollBackTo(t, to)
	}
	for i := 0; t.Now() > to && i < len(t.graph.trackers); i++ {
		t.graph.trackers[i].RolledBack(t, to)
	}
	t.log.truncate(kept)
}

func (g *Graph) undo(r record, ref datum.Ref) {
	grp, row := g.locate(ref)
	switch r.action() {
	case actionCreated:
		g.setLive(ref, false)
	case actionDeleted:
		g.setLive(ref, true)
	case actionRelabelled:
		g.setLabels(grp, row, labelSetID(r.word))
	case actionRevised:
	case actionAdded:
		g.release(grp.swap(row, r.key(), cell{}))
		g.markDirty(uint32(ref >> groupShift))
	default:
		g.release(grp.swap(row, r.key(), cell{r.word, datum.Kind(r.action())}))
	}
}

func (g *Graph) release(c cell) {
	if c.kind.HasPayload() {
		g.homeOf(datum.Unbox(c.kind, c.word)).Free(ctx.Ptr(c.word))
	}
}

// Position is a moment in a transaction.
type Position int

// Now returns the present Position.
func (t *Txn) Now() Position { return t.start + Position(t.log.end()) }

// CanReplay is false of a Position some of whose later writes have been committed, and have left the log.
func (t *Txn) CanReplay(since Position) bool { return since >= t.start }

// Replay reports the entities written to since a Position, and returns the present
// one. Each comes with the key that changed, or NoKey if it was made, deleted or
// relabelled. The undo log thus doubles as the feed that keeps look-up tables
// current, and writes pay nothing for them.
func (t *Txn) Replay(since Position, changed func(ref datum.Ref, key Key)) Position {
	return t.replay(since, true, changed)
}

// ReplayAll is Replay from the start. It leaves out the changes to a draft, whose first writing it reports.
func (t *Txn) ReplayAll(changed func(ref datum.Ref, key Key)) { t.replay(0, false, changed) }

func (t *Txn) replay(since Position, withDrafts bool, changed func(ref datum.Ref, key Key)) Position {
	now := t.Now()
	for at := int(max(0, since-t.start)); at < int(now-t.start); at += pageRecords - at%pageRecords {
		for _, r := range t.log.page(at / pageRecords)[at%pageRecords:] {
			if !withDrafts && r.action() == actionRevised {
				continue
			}
			for ref, end := r.refs(); ref < end; ref++ {
				changed(ref, r.key())
			}
		}
	}
	return now
}
