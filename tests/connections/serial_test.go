package connections

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/tests/harness"
)

// Every commit advances a clock, so the commits have an order, and every read says which it came after.
// Replaying the commits in that order on a model must then give what each read saw.

const items = 1500

const (
	tick     = "MATCH (c:Clock) SET c.v = c.v + 1 "
	scramble = "MATCH (n:Item) WHERE n.i % 7 = $r SET n.x = (n.x * 31 + $k) % 1000003 "
	// The sort spills, and the ballast makes the result take several steps.
	readAll = "MATCH (c:Clock), (n:Item) WHERE n.x >= 0 RETURN c.v, n.i, n.x, reduce(s = 'ab', j IN range(1, 6) | s + s) AS ballast ORDER BY ballast, n.i"
)

var setUp = []string{
	"CREATE ROLE red", "CREATE ROLE blue", "CREATE (:Clock {v: 0})", "CREATE INDEX FOR (n:Item) ON (n.x)",
	fmt.Sprintf("UNWIND range(0, %d) AS i CREATE (:Item {i: i, x: i, team: ['red', 'blue'][i %% 2]})", items-1),
	"CREATE POLICY own FOR (n:Item) USING (n.team = current_role())",
	"CREATE TABLE entry (id bigint PRIMARY KEY, up bigint)", "INSERT INTO entry SELECT -i, 1 - i FROM generate_series(0, 2000) AS i",
	"CREATE PROPERTY GRAPH chain VERTEX TABLES (entry) EDGE TABLES (entry AS link KEY (id) " +
		"SOURCE KEY (id) REFERENCES entry (id) DESTINATION KEY (up) REFERENCES entry (id))",
}

type change struct{ r, k int64 }

type commit struct {
	changes []change
	links   int64
}

type observation struct {
	version int64
	role    string
	values  map[int64]int64 // by item, or nil
	links   int64           // or -1
}

type history struct {
	mu           sync.Mutex
	commits      map[int64]commit
	observations []observation
	acknowledged atomic.Int64
}

type starter interface {
	Start(context.Context, client.Statement) (*client.Cursor, error)
}

// actor drives one connection.
type actor struct {
	*history
	t      *testing.T
	ctx    context.Context
	conn   *client.Conn
	random *rand.Rand
	role   string
}

func (a *actor) statement(text string, params harness.Params) client.Statement {
	return client.Statement{Text: text, Params: params, Budget: 200 << a.random.IntN(8)}
}

func rowsOf(ctx context.Context, on starter, statement client.Statement) (rows [][]any, _ error) {
	cursor, err := on.Start(ctx, statement)
	if err != nil {
		return nil, err
	}
	for cursor.Next() {
		rows = append(rows, cursor.Values())
	}
	return rows, cursor.Err()
}

func (a *actor) must(on starter, text string, params harness.Params) [][]any {
	rows, err := rowsOf(a.ctx, on, a.statement(text, params))
	if err != nil {
		panic(fmt.Errorf("%s: %w", text, err))
	}
	return rows
}

func (a *actor) someChange() (change, harness.Params) {
	c := change{a.random.Int64N(7), a.random.Int64N(1000)}
	return c, harness.Params{"r": c.r, "k": c.k}
}

func (a *actor) committed(version int64, c commit) {
	a.mu.Lock()
	defer a.mu.Unlock()
	assert.NotContains(a.t, a.commits, version, "two commits have one place in the order")
	a.commits[version] = c
	a.acknowledged.Store(max(version, a.acknowledged.Load()))
}

func (a *actor) observed(rows [][]any, links, notBefore int64) {
	o := observation{version: rows[0][0].(int64), role: a.role, values: map[int64]int64{}, links: links}
	assert.GreaterOrEqual(a.t, o.version, notBefore, "a read missed a commit that was acknowledged before it began")
	for _, row := range rows {
		assert.Equal(a.t, o.version, row[0])
		o.values[row[1].(int64)] = row[2].(int64)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.observations = append(a.observations, o)
}

func (a *actor) become(role string) {
	if a.role = role; role == "" {
		a.must(a.conn, "RESET ROLE", nil)
	} else {
		a.must(a.conn, "SET ROLE "+role, nil)
	}
}

// write is cancelled after some steps, which may be too late.
func (a *actor) write() {
	a.become("")
	c, params := a.someChange()
	ctx, cancel := context.WithCancel(a.ctx)
	defer cancel()
	statement, steps := a.statement(tick+"WITH c "+scramble+"RETURN max(c.v)", params), a.random.IntN(12)
	statement.OnStep = func(*wire.Reply) {
		if steps--; steps == 0 {
			cancel()
		}
	}
	if rows, err := rowsOf(ctx, a.conn, statement); err == nil {
		a.committed(rows[0][0].(int64), commit{changes: []change{c}})
	} else {
		assert.ErrorIs(a.t, err, context.Canceled)
	}
}

var errChangedMind = errors.New("the test rolls this transaction back")

func (a *actor) transact() {
	a.become("")
	var version int64
	done := commit{links: 1}
	err := a.conn.Transaction(a.ctx, false, func(tx *client.Tx) error {
		version = a.must(tx, tick+"RETURN c.v", nil)[0][0].(int64)
		a.must(tx, "INSERT INTO entry VALUES ($v, 0)", harness.Params{"v": version})
		if version == 1 {
			done.links++ // the entry 0 has referred to this one from the start
		}
		for range a.random.IntN(4) {
			c, params := a.someChange()
			a.must(tx, "SAVEPOINT s", nil)
			a.must(tx, scramble, params)
			switch a.random.IntN(3) {
			case 0:
				done.changes = append(done.changes, c)
			case 1:
				a.must(tx, "DELETE FROM entry WHERE id < -1000", nil) // which makes the next reader build the property graph anew
				a.must(tx, "SELECT count(*) FROM GRAPH_TABLE (chain MATCH (a)->(b) COLUMNS (a.id))", nil)
				a.must(tx, "SET ROLE red", nil)
				a.must(tx, "ROLLBACK TO s", nil)
			default:
				_, err := rowsOf(a.ctx, tx, a.statement("MATCH (n:Item) SET n.x = 1 / (n.i - 900)", nil))
				assert.Equal(a.t, "ArithmeticError", client.Describe(err).Class)
				a.must(tx, "ROLLBACK TO s", nil)
			}
		}
		if a.random.IntN(4) == 0 {
			return errChangedMind
		}
		return nil
	})
	if err == nil {
		a.committed(version, done)
	} else {
		assert.ErrorIs(a.t, err, errChangedMind)
	}
}

func (a *actor) read() {
	a.become([]string{"", "red", "blue"}[a.random.IntN(3)])
	notBefore := a.acknowledged.Load()
	a.observed(a.must(a.conn, readAll, nil), -1, notBefore)
}

func (a *actor) readTwice() {
	a.become("")
	notBefore := a.acknowledged.Load()
	assert.NoError(a.t, a.conn.Transaction(a.ctx, true, func(tx *client.Tx) error {
		links := a.must(tx, "SELECT count(*) FROM GRAPH_TABLE (chain MATCH (a)->(b) COLUMNS (a.id))", nil)[0][0].(int64)
		a.observed(a.must(tx, readAll, nil), links, notBefore)
		return nil
	}))
}

func (a *actor) readInLoop() {
	outer, err := a.conn.Start(a.ctx, a.statement(readAll, nil))
	if !assert.NoError(a.t, err) || !assert.True(a.t, outer.Next()) {
		return
	}
	defer outer.Close()
	version := outer.Values()[0]
	if inner := a.must(a.conn, readAll, nil); !outer.Ended() {
		assert.Equal(a.t, version, inner[0][0], "a writer got in while a stream was open")
	}
}

// abandon leaves a reader or a writer open, for its context or statement_timeout to end.
func (a *actor) abandon() {
	text := []string{readAll, "MATCH (n:Item) SET n.x = -1 WITH n UNWIND range(1, 1000000) AS i RETURN i"}[a.random.IntN(2)]
	options, ctx := client.ConnectOptions{Settings: map[string]string{"statement_timeout": "30"}}, a.ctx
	if a.random.IntN(2) == 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, 30*time.Millisecond)
		a.t.Cleanup(cancel)
		options.Settings = nil
	}
	conn, err := a.conn.Connect(a.ctx, options)
	if !assert.NoError(a.t, err) {
		return
	}
	if _, err := conn.Start(ctx, a.statement(text, nil)); err != nil {
		assert.Equal(a.t, "Cancelled", client.Describe(err).Class, err)
	}
}

func (h *history) mustEqualModel(t *testing.T) {
	values, links := make([]int64, items), int64(2000)
	for i := range values {
		values[i] = int64(i)
	}
	slices.SortFunc(h.observations, func(a, b observation) int { return int(a.version - b.version) })
	version := int64(0)
	for _, o := range h.observations {
		for ; version < o.version; version++ {
			require.Contains(t, h.commits, version+1, "a read saw a write that did not commit")
			for _, c := range h.commits[version+1].changes {
				for i := c.r; i < items; i += 7 {
					values[i] = (values[i]*31 + c.k) % 1000003
				}
			}
			links += h.commits[version+1].links
		}
		want := map[int64]int64{}
		for i, value := range values {
			if o.role == "" || o.role == []string{"red", "blue"}[i%2] {
				want[int64(i)] = value
			}
		}
		require.True(t, assert.ObjectsAreEqual(want, o.values), "the role %q read something else at version %d", o.role, version)
		require.Contains(t, []int64{-1, links}, o.links, "at version %d", version)
	}
	require.Len(t, h.commits, int(version))
}

func TestEightConnectionsEqualASerialOrder(t *testing.T) {
	for seed := range uint64(harness.Size(1, 4)) {
		db := harness.Open(t, harness.WithPath(t.TempDir()+"/shared.ebb"))
		for _, text := range setUp {
			db.Query(text)
		}
		// A hang ends here, as a failure.
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
		h := &history{commits: map[int64]commit{}}
		var group sync.WaitGroup
		for number := range uint64(8) {
			conn, err := db.Conn.Connect(ctx, client.ConnectOptions{Settings: map[string]string{"work_mem": "64kB"}})
			require.NoError(t, err)
			a := &actor{history: h, t: t, ctx: ctx, conn: conn, random: rand.New(rand.NewPCG(seed, number))}
			acts := []func(){a.write, a.write, a.transact, a.transact, a.read, a.read, a.readTwice, a.readTwice, a.readInLoop, a.abandon}
			group.Go(func() {
				defer func() { assert.Nil(t, recover()) }()
				for range harness.Size(20, 100) {
					acts[a.random.IntN(len(acts))]()
				}
			})
		}
		group.Wait()
		last := &actor{history: h, t: t, ctx: ctx, conn: db.Conn, random: rand.New(rand.NewPCG(seed, 8))}
		last.readTwice()
		cancel()
		h.mustEqualModel(t)
		t.Logf("%d commits, %d reads", len(h.commits), len(h.observations))
	}
}
