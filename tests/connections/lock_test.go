package connections

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tinylib/msgp/msgp"

	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/tests/harness"
)

const (
	endlessRead  = "UNWIND range(1, 1000000000000) AS i RETURN i"
	endlessWrite = "UNWIND range(1, 1000000000000) AS i CREATE (:Lost) RETURN i"
)

// host steps statements by hand, on connections 0 to 3.
type host struct {
	*harness.Raw
	t    *testing.T
	last int64
}

func newHost(t *testing.T, options ...harness.Option) *host {
	h := &host{Raw: harness.OpenRaw(t, options...), t: t}
	require.Nil(t, h.Send(wire.Request{Op: wire.OpOpen}).Error)
	for want := range int64(3) {
		require.Equal(t, want+1, h.Send(wire.Request{Op: wire.OpConnect}).Connection)
	}
	return h
}

func (h *host) start(connection int64, text string) (int64, wire.Reply) {
	h.last++
	return h.last, h.Send(wire.Request{Op: wire.OpStart, Connection: connection, Statement: h.last, Text: text, Budget: 1000})
}

func (h *host) step(statement int64) wire.Reply {
	return h.Send(wire.Request{Op: wire.OpStep, Statement: statement})
}

func (h *host) cancel(statement int64) wire.Reply {
	return h.Send(wire.Request{Op: wire.OpCancel, Statement: statement})
}

// finish polls a statement to its end, and returns its last reply.
func (h *host) finish(statement int64, reply wire.Reply) wire.Reply {
	for !reply.Done && reply.Error == nil {
		if reply.Waiting {
			time.Sleep(wire.PollInterval / 10)
		}
		reply = h.step(statement)
	}
	return reply
}

// run requires that a statement does not wait.
func (h *host) run(connection int64, text string) wire.Reply {
	h.t.Helper()
	statement, reply := h.start(connection, text)
	require.False(h.t, reply.Waiting, text)
	reply = h.finish(statement, reply)
	require.Nil(h.t, reply.Error, text)
	return reply
}

// integer reads a reply's first cell.
func (h *host) integer(reply wire.Reply) int64 {
	require.NotEmpty(h.t, reply.Rows, reply.Error)
	i, _, err := msgp.ReadInt64Bytes(reply.Rows[1:])
	require.NoError(h.t, err)
	return i
}

func (h *host) mustWait(connection int64, text string) int64 {
	h.t.Helper()
	statement, reply := h.start(connection, text)
	require.True(h.t, reply.Waiting, text)
	return statement
}

func TestReadersShareAndAWriterIsServedInTurn(t *testing.T) {
	h := newHost(t)
	reader, first := h.start(0, endlessRead)
	assert.True(t, first.Started)
	h.run(0, "RETURN 1")
	h.run(1, "BEGIN READ ONLY")
	writer := h.mustWait(2, "CREATE ()")
	h.step(reader)
	h.run(1, "MATCH (n) RETURN n") // its transaction has the lock already
	later := h.mustWait(3, "MATCH (n) RETURN count(n)")

	assert.Empty(t, h.cancel(reader).Ready)
	assert.Equal(t, []int64{writer}, h.run(1, "COMMIT").Ready)
	assert.Equal(t, []int64{later}, h.step(writer).Ready)
	assert.Equal(t, int64(1), h.integer(h.step(later)))
}

func TestEveryWayToWriteWaitsForReaders(t *testing.T) {
	h := newHost(t)
	for _, text := range []string{"CREATE TABLE t (id serial)", "PREPARE make AS CREATE ()", "PREPARE echo AS SELECT $1::int"} {
		h.run(1, text)
	}
	for _, text := range []string{
		"CREATE ()", "BEGIN", "CREATE INDEX FOR (n:A) ON (n.k)", "VACUUM", "TRUNCATE t", "EXECUTE make", "EXPLAIN ANALYZE CREATE ()",
		"SELECT nextval('t_id_seq')", "SELECT setval('t_id_seq', 5)", "EXECUTE echo(nextval('t_id_seq'))", "SELECT create_graph('g')",
		"SELECT * FROM cypher('main', $$ CREATE () $$) AS (a agtype)", "CALL { CREATE () } RETURN 1", "IMPORT {nodes: 'x.csv'}",
	} {
		reader, _ := h.start(0, endlessRead)
		assert.Equal(t, "Cancelled", h.cancel(h.mustWait(1, text)).Error.Code)
		h.cancel(reader)
		if text != "BEGIN" {
			h.run(1, "BEGIN READ ONLY")
			assert.Equal(t, "ReadOnlyTransaction", h.finish(h.start(1, text)).Error.Code, text)
			h.run(1, "ROLLBACK")
		}
	}
	h.start(0, endlessRead)
	for _, text := range []string{"EXPLAIN CREATE ()", "SHOW TABLES", "EXPORT {}", "SELECT graph_exists('g')", "EXECUTE echo(1)", "SET work_mem = '1MB'", "USE main"} {
		h.run(1, text)
	}
}

func TestAConnectionsStatementsKeepTheirOrder(t *testing.T) {
	h := newHost(t)
	h.run(1, "BEGIN")
	var queued []int64
	for _, text := range []string{"CREATE GRAPH g", "USE g", "BEGIN", "CREATE TABLE t AS SELECT 7 AS i", "CREATE ()", "COMMIT", "SELECT i FROM t"} {
		queued = append(queued, h.mustWait(0, text))
	}
	reply := h.run(1, "COMMIT")
	for i, statement := range queued {
		require.Equal(t, []int64{statement}, reply.Ready)
		for _, later := range queued[i+1:] {
			require.True(t, h.step(later).Waiting)
		}
		reply = h.step(statement)
		require.True(t, reply.Done, reply.Error)
	}
	assert.Equal(t, int64(7), h.integer(reply))
}

func TestAReadPassesAWriterThatWaitsForAnIdleStream(t *testing.T) {
	for _, connections := range [][2]int64{{0, 0}, {1, 0}, {1, 2}} {
		h := newHost(t)
		stream, _ := h.start(0, endlessRead)
		writer := h.mustWait(connections[0], "CREATE ()")
		assert.Equal(t, int64(0), h.integer(h.finish(h.start(connections[1], "MATCH (n) RETURN count(n)"))))
		assert.Equal(t, []int64{writer}, h.cancel(stream).Ready)
	}
}

func TestNothingHoldsTheDatabasePastItsTimeout(t *testing.T) {
	for _, text := range []string{endlessRead, endlessWrite} {
		h := newHost(t)
		h.run(0, "SET statement_timeout = 200")
		abandoned, _ := h.start(0, text)
		assert.Nil(t, h.finish(h.start(1, "CREATE (:Kept)")).Error)
		assert.Equal(t, "StatementTimeout", h.step(abandoned).Error.Code)
		assert.Equal(t, int64(1), h.integer(h.run(1, "MATCH (n) RETURN count(n)")))

		h.run(1, "BEGIN")
		assert.Contains(t, h.finish(h.start(0, "RETURN 1")).Error.Message, "waited past statement_timeout")
	}
}

func TestDisconnectingRollsBackAndLetsOthersIn(t *testing.T) {
	h := newHost(t)
	h.run(1, "BEGIN")
	h.run(1, "CREATE GRAPH g")
	h.start(1, endlessWrite)
	h.mustWait(1, "COMMIT")
	waiter := h.mustWait(0, "MATCH (n) RETURN count(n)")
	assert.Equal(t, []int64{waiter}, h.Send(wire.Request{Op: wire.OpDisconnect, Connection: 1}).Ready)
	assert.Equal(t, int64(0), h.integer(h.step(waiter)))
	assert.Equal(t, 1, h.run(0, "SHOW GRAPHS").RowCount)
	assert.Equal(t, "UnknownConnection", h.finish(h.start(1, "RETURN 1")).Error.Code)
}

func TestTwoReadersSpillIntoOneFileAndBuildOnePropertyGraph(t *testing.T) {
	temp := &harness.Temp{}
	h := newHost(t, harness.WithTemp(temp))
	h.run(0, "CREATE TABLE t AS SELECT i AS id, i - 1 AS up FROM generate_series(1, 30000) AS i")
	h.run(0, "CREATE PROPERTY GRAPH p VERTEX TABLES (t KEY (id)) EDGE TABLES (t AS e KEY (id) SOURCE KEY (id) REFERENCES t (id) DESTINATION KEY (up) REFERENCES t (id))")
	const query = "SELECT sum(id)::bigint FROM (SELECT id FROM GRAPH_TABLE (p MATCH (a)->(b) COLUMNS (a.id)) ORDER BY -id OFFSET 1) AS sorted"
	var statements [3]int64
	for i := range statements {
		h.run(int64(i), "SET work_mem = '64kB'")
		statements[i], _ = h.start(int64(i), query)
	}
	h.cancel(statements[0]) // which began the building
	for left := 2; left > 0; {
		for i, statement := range statements[1:] {
			if statement == 0 {
				continue
			}
			reply := h.Send(wire.Request{Op: wire.OpStep, Statement: statement, Budget: 1000})
			require.Nil(t, reply.Error)
			require.LessOrEqual(t, temp.OpenFiles, 1)
			if reply.Done {
				assert.Equal(t, int64(449984999), h.integer(reply))
				assert.Positive(t, reply.Memory.SpilledBytes)
				statements[i+1], left = 0, left-1
			}
		}
	}
	assert.Zero(t, temp.OpenFiles)
}
