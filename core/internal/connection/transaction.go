package connection

import (
	"cmp"
	"slices"

	"github.com/ebbgraph/ebb/core/internal/database"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/schema"
	"github.com/ebbgraph/ebb/executor/spill"
	"github.com/ebbgraph/ebb/executor/store"
	"github.com/ebbgraph/ebb/executor/write"
)

// transaction lasts for one statement, or from BEGIN to COMMIT or ROLLBACK. Its undo
// logs, trigger queues and invalidations are each made when first needed.
type transaction struct {
	conn  *Connection
	mem   *ctx.Context
	space *spill.Space

	catalog   *database.Catalog
	startedAt int64
	// holdsWriteLock is false for one that shares the database.
	holdsWriteLock bool
	// status, ticket and readOnly are zero unless BEGIN has opened it.
	status   string
	ticket   *database.Ticket
	readOnly bool
	// changedSession is whether what has been set locally may be its own.
	changedSession bool

	graphs []*graphTransaction
	// spare is a part that has ended, or nil. Allocating one would be much of a short statement's cost.
	spare *graphTransaction
	// levels is the transaction itself, then each savepoint, then that of a statement that may change something.
	levels []level
	// madeOrDropped has the graphs and the indexed rules that some of its catalogs have had and others not.
	madeOrDropped struct {
		graphs map[*store.Graph]bool
		rules  map[*schema.Rule]*store.Graph
	}
}

// graphTransaction is a transaction's part in one graph.
type graphTransaction struct {
	store.Txn
	deferred write.Queue
}

// level is a point to roll back to.
type level struct {
	name  string
	marks []mark // for each graph that the transaction then had
	// invalidations is nil until something in this level changes the catalog or the session.
	invalidations *invalidations
}

type mark struct {
	writes store.Position
	events int64
}

// invalidations is what it takes to undo a level's changes to the catalog and the session.
type invalidations struct {
	catalog *database.Catalog
	session *session
}

func (t *transaction) begin(startedAt int64, holdsWriteLock bool) {
	t.catalog, t.startedAt, t.holdsWriteLock = t.conn.db.Catalog, startedAt, holdsWriteLock
	t.push("")
}

// join returns the transaction's part in a graph.
func (t *transaction) join(graph *store.Graph) *graphTransaction {
	for _, g := range t.graphs {
		if g.Graph() == graph {
			return g
		}
	}
	g := t.spare
	if g == nil {
		g = new(graphTransaction)
	}
	*g = graphTransaction{*graph.Begin(t.mem, t.space), write.Queue{Parent: t.mem}}
	t.graphs, t.spare = append(t.graphs, g), nil
	return g
}

// writers lists its parts that have written.
func (t *transaction) writers() (writers []*store.Txn) {
	for _, g := range t.graphs {
		if g.HasWritten() {
			writers = append(writers, &g.Txn)
		}
	}
	return writers
}

func (t *transaction) invalidate() {
	if top := &t.levels[len(t.levels)-1]; top.invalidations == nil {
		top.invalidations = &invalidations{t.catalog, t.conn.session}
	}
}

func (t *transaction) changeSession(next *session) {
	t.conn.confinement.mustAllow(&next.settings)
	t.invalidate()
	t.conn.session, t.changedSession = next, true
}

func (t *transaction) changeCatalog(next *database.Catalog) {
	t.invalidate()
	t.noteDifferences(t.catalog, next)
	t.noteDifferences(next, t.catalog)
	inUse := t.conn.session.graph
	if t.catalog.Graphs[inUse].Graph != nil && next.Graphs[inUse].Graph == nil {
		t.conn.session = new(*t.conn.session)
		t.conn.session.graph = database.MainGraph
		if lasting := t.conn.session.lasting; lasting != nil {
			t.conn.session.lasting = new(*lasting)
			t.conn.session.lasting.graph = database.MainGraph
		}
	}
	t.catalog = next
}

// noteDifferences notes the graphs and indexed rules that one catalog has and another lacks.
func (t *transaction) noteDifferences(has, lacks *database.Catalog) {
	noted := &t.madeOrDropped
	if noted.graphs == nil {
		noted.graphs, noted.rules = map[*store.Graph]bool{}, map[*schema.Rule]*store.Graph{}
	}
	for name, graph := range has.Graphs {
		other := lacks.Graphs[name]
		if other.Graph != graph.Graph {
			noted.graphs[graph.Graph] = true
		} else if other.Schema != graph.Schema {
			kept := indexedRules(other.Schema)
			for rule := range indexedRules(graph.Schema) {
				if !kept[rule] {
					noted.rules[rule] = graph.Graph
				}
			}
		}
	}
}

// indexedRules has those that have an index, or are about to be given one.
func indexedRules(rules *schema.Schema) map[*schema.Rule]bool {
	set := map[*schema.Rule]bool{}
	for _, rule := range slices.Concat(rules[schema.Index], rules[schema.Constraint]) {
		set[rule] = true
	}
	return set
}

// freeDropped frees the indexes and graphs that the last catalog lacks.
func (t *transaction) freeDropped() {
	kept := map[*store.Graph]map[*schema.Rule]bool{}
	for rule, graph := range t.madeOrDropped.rules {
		if kept[graph] == nil {
			kept[graph] = indexedRules(t.catalog.SchemaOf(graph))
		}
		if rule.Tree != nil && !kept[graph][rule] {
			rule.Tree.Drop()
		} else if rule.Semantic != nil && !kept[graph][rule] {
			rule.Semantic.Drop()
		}
	}
	for graph := range t.madeOrDropped.graphs {
		if t.catalog.SchemaOf(graph) == database.NoSchema {
			graph.Drop()
		}
	}
}

func (t *transaction) push(name string) {
	l := level{name: name}
	for _, g := range t.graphs {
		l.marks = append(l.marks, mark{g.Now(), g.deferred.Count()})
	}
	t.levels = append(t.levels, l)
}

// release ends a level and those after it, and keeps their changes. A parent with
// no invalidations takes the first child's, so that its own rollback still sees them.
func (t *transaction) release(at int) {
	for _, child := range t.levels[at:] {
		if parent := &t.levels[at-1]; parent.invalidations == nil {
			parent.invalidations = child.invalidations
		}
	}
	t.levels = t.levels[:at]
}

// restoreState undoes what the levels from one on did to the catalog and the session.
func (t *transaction) restoreState(at int) {
	for _, l := range t.levels[at:] {
		if l.invalidations != nil {
			t.catalog, t.conn.session = l.invalidations.catalog, l.invalidations.session
			break
		}
	}
	t.levels = t.levels[:at+1]
	t.levels[at].invalidations = nil
}

// rollBackTo undoes all since a level began, and keeps that level. spend must not panic.
func (t *transaction) rollBackTo(at int, spend func(units int)) {
	t.restoreState(at)
	marks := t.levels[at].marks
	for i, g := range t.graphs {
		var to mark
		if i < len(marks) {
			to = marks[i]
		}
		g.Spend = spend
		g.RollBackTo(to.writes, t.catalog.Indexes(g.Graph()))
		g.deferred.DropSince(to.events)
	}
}

// end commits in memory or rolls back. It needs no memory, and fails only if a rollback
// cannot read spilled undo. spend must not panic.
func (t *transaction) end(commit bool, spend func(units int)) {
	db := t.conn.db
	if !commit {
		t.restoreState(0)
	}
	if lasting := t.conn.session.lasting; lasting != nil && t.changedSession {
		t.conn.session = lasting
	}
	for _, g := range t.graphs {
		g.deferred.Close()
		g.Spend = spend
		var indexes []*store.Index
		if t.holdsWriteLock {
			indexes = t.catalog.Indexes(g.Graph())
		}
		if commit {
			g.Commit(indexes)
		} else {
			g.Rollback(indexes)
		}
		if g.Renumbered {
			db.Renumberings++
		}
	}
	if t.holdsWriteLock {
		t.freeDropped()
		db.Memory.Projections.KeepOnly(t.catalog.Projections)
		db.Catalog = t.catalog
		db.Memory.NoteShrinking()
		if db.File != nil {
			db.File.NoteCounters()
		}
	}
}

// finish follows end and any compaction. It gives up the lock, and readies t for another statement.
func (t *transaction) finish() {
	if t.ticket != nil {
		t.conn.db.Lock.Release(t.ticket)
		t.conn.open = nil
	}
	t.space.Close()
	if len(t.graphs) > 0 {
		t.spare = t.graphs[0]
	}
	clear(t.graphs)
	*t = transaction{conn: t.conn, mem: t.mem, space: t.space, spare: t.spare, graphs: t.graphs[:0], levels: t.levels[:0]}
}

// affected is wire.Reply's Affected, for the running statement.
func (t *transaction) affected() int64 {
	var entities, details int64
	for _, g := range t.graphs {
		direct := g.Direct()
		entities, details = entities+direct.Entities, details+direct.Details
		if g.Graph() == t.catalog.Rows() {
			entities += direct.RowsUpdated
		}
	}
	return cmp.Or(entities, details)
}

// changes sums what the running statement has written in each graph.
func (t *transaction) changes() (sum store.Changes) {
	for _, g := range t.graphs {
		if g.Changes == (store.Changes{}) {
			continue
		}
		if g.Graph() == t.catalog.Rows() {
			sum.RowsInserted, sum.RowsUpdated, sum.RowsDeleted = g.Changes.VerticesCreated, g.Changes.RowsUpdated, g.Changes.VerticesDeleted
			continue
		}
		sum.VerticesCreated += g.Changes.VerticesCreated
		sum.VerticesDeleted += g.Changes.VerticesDeleted
		sum.EdgesCreated += g.Changes.EdgesCreated
		sum.EdgesDeleted += g.Changes.EdgesDeleted
		sum.PropertiesSet += g.Changes.PropertiesSet
		sum.LabelsAdded += g.Changes.LabelsAdded
		sum.LabelsRemoved += g.Changes.LabelsRemoved
	}
	return sum
}
