package engine_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tinylib/msgp/msgp"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/agtype/govalue"
	"github.com/ebbgraph/ebb/core/engine"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/executor/hostio"
)

// These keep every input quick, whatever it asks for.
const (
	fuzzCeiling = 16 << 20
	fuzzBudget  = 2000
	fuzzSteps   = 25
)

const smallGraph = `CREATE (a:A {k: 1, s: 'one'})-[:R {k: 2}]->(b:A:B {k: 2.5, l: [1, 'x']}), (b)-[:S]->(c {m: {k: null}}),
	(c)-[:R]->(a), (a)-[:R {s: 'loop'}]->(a), (:B)`

var statementSeeds = []string{
	"MATCH (a:A)-[r:R*0..2]-(b) WHERE a.k < $k OR b:B RETURN a, r, count(*) ORDER BY a.k DESC SKIP 1 LIMIT 3",
	"MATCH p = CHEAPEST 2 ACYCLIC (a:A) ((x)-[r COST 1]-(y)--() WHERE x <> y){0,2} (m)--+(b) RETURN cost(p), x, m",
	"MATCH SHORTEST 2 GROUPS (p = (a)--*(b)<--(a) WHERE any(n IN nodes(p) WHERE n:B) AND length(p) < $k) RETURN DISTINCT b",
	"MATCH p = shortestPath((a)-[r*0..]-(b)), (b)--(c) WHERE NOT c IN nodes(p)[1..-1] AND size(r) <> 2 RETURN count(DISTINCT a)",
	"MATCH p = allShortestPaths((a:A)-[*]-(b)) RETURN p, [n IN nodes(p) | n {.*, d: COUNT { (n)--() }}]",
	"MATCH (n) SET n.k = 6 / (size(labels(n)) - 2), n:C REMOVE n:A, n.s",
	"MATCH (n:A) DELETE n",
	"MATCH (n) OPTIONAL MATCH (n)-[r]->(m) DETACH DELETE m WITH n, r SET n += {t: type(r)} RETURN n",
	"UNWIND $list AS i MERGE (n:A {k: i}) ON CREATE SET n = $map ON MATCH SET n.k = n.k + 1 MERGE (n)-[:S]-(:B)",
	"MATCH (n) FOREACH (i IN range(1, 3) | CREATE (n)-[:T {i: i}]->()) WITH n CALL { WITH n MATCH (n)--(m) RETURN collect(m) AS l } RETURN l",
	"UNWIND range(1, 100000) AS i CREATE (:V {s: toString(i)})",
	"MATCH (n) SET n.s = reduce(s = 'ab', i IN range(1, 40) | s + s)",
	"RETURN CASE WHEN 'a' =~ '(a|b)*' THEN split('a,b', ',')[-1..] END AS v UNION RETURN percentileCont(1, 0.5) AS v",
	"MATCH (n) RETURN DISTINCT n.m -> 'k', n.k::numeric * 1.5, n.l @> [1], any(x IN n.l WHERE x IS NULL)",
	"RETURN date('2024-02-29') + duration({months: 12}), datetime.truncate('week', datetime('2024-03-31T02:30[Europe/Oslo]'))",
	"EXPLAIN ANALYZE MATCH (a), (b {k: a.k}) WHERE NOT EXISTS { (a)-->(b) } CREATE (a)-[:R]->(b)",
	"CALL db.labels() YIELD label RETURN label",
	"LOAD CSV FROM 'file:///absent.csv' AS row CREATE ({row: row})",
	"DROP GRAPH main", "CREATE GRAPH g", "SET memory_limit = '64kB'", "SHOW ALL",
}

// subject is an engine under test. No reply of it may be malformed, or an InternalError.
type subject struct {
	*engine.Engine
	t *testing.T
}

func newSubject(t *testing.T) subject {
	s := subject{engine.New(hostio.Host{}, nil), t}
	t.Cleanup(func() { s.send(wire.Request{Op: wire.OpClose}) })
	require.Nil(t, s.send(wire.Request{Op: wire.OpOpen}).Error)
	s.must(smallGraph)
	return s
}

func encode(t testing.TB, request wire.Request) []byte {
	message, err := request.MarshalMsg(nil)
	require.NoError(t, err)
	return message
}

func binaryForm(t testing.TB, value any) []byte {
	encoded, err := govalue.Append(nil, value)
	require.NoError(t, err)
	return encoded
}

func sampleParams(t testing.TB) []byte {
	return binaryForm(t, map[string]any{"k": 2, "list": []any{1, 7, 7}, "map": map[string]any{"s": "new"}})
}

func (s subject) send(request wire.Request) wire.Reply {
	if request.Budget <= 0 || request.Budget > fuzzBudget {
		request.Budget = fuzzBudget
	}
	if request.MemoryCeiling == 0 || request.MemoryCeiling > fuzzCeiling {
		request.MemoryCeiling = fuzzCeiling
	}
	return s.sendBytes(encode(s.t, request))
}

func (s subject) sendBytes(message []byte) (reply wire.Reply) {
	rest, err := reply.UnmarshalMsg(s.Handle(message))
	require.NoError(s.t, err)
	require.Empty(s.t, rest)
	if reply.Error != nil {
		require.NotEqual(s.t, string(fault.Internal), reply.Error.Class, reply.Error.Message)
	}
	rest = reply.Rows
	for range reply.RowCount {
		rest, err = msgp.Skip(rest)
		require.NoError(s.t, err)
	}
	require.Empty(s.t, rest, "more rows than row_count")
	return reply
}

// run cancels a statement that needs more than some steps.
func (s subject) run(request wire.Request, steps int) (rows []byte, failure *wire.Error) {
	request.Op = wire.OpStart
	for {
		reply := s.send(request)
		if rows = append(rows, reply.Rows...); reply.Done || reply.Error != nil {
			return rows, reply.Error
		}
		if request.Op, steps = wire.OpStep, steps-1; steps <= 0 {
			request.Op = wire.OpCancel
		}
	}
}

func (s subject) must(text string) string {
	rows, failure := s.run(wire.Request{Text: text, Cells: wire.CellsAgtype}, 1<<20)
	require.Nil(s.t, failure, text)
	return string(rows)
}

func (s subject) contents() string {
	return s.must("MATCH (n) RETURN n ORDER BY id(n)") +
		s.must("MATCH (n) OPTIONAL MATCH (n)-[r]-() RETURN id(n), r ORDER BY id(n), id(r)") +
		s.must("MATCH (n:A) RETURN count(n) AS c UNION ALL MATCH (n:B) RETURN count(n) AS c UNION ALL MATCH ()-[:R]->() RETURN count(*) AS c")
}

// checkStillWorks first ends whatever the input left going.
func (s subject) checkStillWorks() {
	s.sendBytes(encode(s.t, wire.Request{Op: wire.OpOpen, MemoryCeiling: fuzzCeiling}))
	for number := range int64(fuzzSteps) {
		s.sendBytes(encode(s.t, wire.Request{Op: wire.OpCancel, Statement: number}))
		s.sendBytes(encode(s.t, wire.Request{Op: wire.OpDisconnect, Connection: number}))
	}
	for owner := range int64(2) {
		s.run(wire.Request{Text: "ROLLBACK", Transaction: owner}, fuzzSteps)
	}
	s.must("RESET ALL")
	s.must("USE main")
	require.Equal(s.t,
		s.must("MATCH ()-[r]->() RETURN count(r)"),
		s.must("MATCH (n) RETURN sum(COUNT { (n)<--() })"))
	s.must("MATCH (n) DETACH DELETE n")
	s.must(smallGraph)
	require.Equal(s.t, s.must("RETURN 4 AS vertices, 4 AS edges"), s.must("MATCH (n) OPTIONAL MATCH (n)-[r]->() RETURN count(DISTINCT n), count(r)"))
}

func FuzzStatement(f *testing.F) {
	for i, text := range statementSeeds {
		f.Add(text, uint8(i))
	}
	params := sampleParams(f)
	f.Fuzz(func(t *testing.T, text string, variant uint8) {
		s := newSubject(t)
		before := s.contents()
		s.must("SET memory_limit = '1MB'")
		s.must("SET batch_rows = " + []string{"1024", "2"}[variant%2])
		cells := []string{wire.CellsValues, wire.CellsAgtype, wire.CellsJSON}[variant%3]
		if _, failure := s.run(wire.Request{Text: text, Params: params, Cells: cells}, fuzzSteps); failure != nil {
			require.Equal(t, before, s.contents(), "the graph after %s", failure.Message)
		}
		s.checkStillWorks()
	})
}

func tableProcedure(name string, rows []byte) *wire.Procedure {
	return &wire.Procedure{
		Name: name, Rows: rows,
		Params: []wire.Field{{Name: "in", Type: "integer"}}, Columns: []wire.Field{{Name: "out", Type: "any"}},
	}
}

// FuzzMessage sends any bytes, to an idle engine or in the middle of a statement.
func FuzzMessage(f *testing.F) {
	for _, request := range []wire.Request{
		{Op: wire.OpOpen, MemoryCeiling: 1 << 20},
		{Op: wire.OpStart, Text: "RETURN $k, $list, $map", Params: sampleParams(f), Cells: wire.CellsJSON, Budget: 9, Sample: true},
		{Op: wire.OpSplit, Text: "RETURN ';'; // and\nRETURN 2"},
		{Op: wire.OpDefine, Procedure: tableProcedure("p", binaryForm(f, [][]any{{1, "one"}}))},
		{Op: wire.OpStep}, {Op: wire.OpCancel}, {Op: wire.OpNames}, {Op: wire.OpClose}, {Op: "other"},
	} {
		message := encode(f, request)
		f.Add(message, false)
		f.Add(message, true)
		f.Add(message[:len(message)-1], true)
	}
	f.Fuzz(func(t *testing.T, message []byte, busy bool) {
		s := newSubject(t)
		if busy {
			require.False(t, s.send(wire.Request{Op: wire.OpStart, Text: "UNWIND range(1, 100000) AS i CREATE ()", Budget: 100}).Done)
		}
		var request wire.Request
		switch err := request.Decode(message); {
		case err != nil:
			require.NotNil(t, s.sendBytes(message).Error)
		case request.Budget > fuzzBudget:
			s.send(request)
		default:
			s.sendBytes(message)
		}
		s.sendBytes(encode(t, wire.Request{Op: wire.OpCancel, Statement: request.Statement}))
		s.run(wire.Request{Text: "ROLLBACK", Transaction: request.Transaction}, fuzzSteps)
		s.checkStillWorks()
	})
}

// FuzzRequests sends well-formed requests in any order: one for each byte of the script.
func FuzzRequests(f *testing.F) {
	f.Add([]byte{0, 8, 16, 2, 2, 1}, statementSeeds[5], sampleParams(f))
	f.Add([]byte{200, 1, 5, 4, 3, 7, 1, 6, 0}, statementSeeds[7], []byte{})
	f.Add([]byte{5, 5, 240, 249, 7, 6, 0}, "CALL p(1)", binaryForm(f, [][]any{{1, "one"}, {1, []any{2.5}}}))
	ops := []wire.Op{wire.OpStart, wire.OpStep, wire.OpCancel, wire.OpSplit, wire.OpNames, wire.OpDefine, wire.OpOpen, wire.OpClose}
	f.Fuzz(func(t *testing.T, script []byte, text string, value []byte) {
		s := newSubject(t)
		for _, b := range script[:min(len(script), fuzzSteps)] {
			request := wire.Request{Op: ops[b%8], Text: text, Budget: int64(b/8)*int64(b/8) + 1, Sample: b&8 != 0}
			if request.Op == wire.OpDefine {
				request.Procedure = tableProcedure("p", value)
			} else if b&16 == 0 {
				request.Params = value
			}
			s.send(request)
		}
		s.checkStillWorks()
	})
}

// FuzzConnections interleaves statements on three connections: one request for each two bytes of the script.
func FuzzConnections(f *testing.F) {
	texts := append([]string{"BEGIN", "BEGIN READ ONLY", "COMMIT", "ROLLBACK", "SAVEPOINT s", "ROLLBACK TO s", "USE g", "DROP GRAPH g",
		"PREPARE p AS MATCH (a), (b), (c) RETURN a, b, c", "EXECUTE p", "DEALLOCATE p", "VACUUM"}, statementSeeds...)
	random := rand.NewChaCha8([32]byte{})
	for range 200 {
		script := make([]byte, 120)
		_, _ = random.Read(script) // it cannot fail
		f.Add(script)
	}
	ops := []wire.Op{wire.OpStart, wire.OpStart, wire.OpStart, wire.OpStep, wire.OpStep, wire.OpStep, wire.OpCancel, wire.OpPrepare, wire.OpInspect, wire.OpReset}
	params := sampleParams(f)
	f.Fuzz(func(t *testing.T, script []byte) {
		s := newSubject(t)
		s.send(wire.Request{Op: wire.OpConnect})
		s.send(wire.Request{Op: wire.OpConnect, Role: "guest"})
		for pair := range slices.Chunk(script[:min(len(script), 200)&^1], 2) {
			a, b := int64(pair[0]), int64(pair[1])
			s.send(wire.Request{
				Op: ops[a%10], Statement: a / 10 % 5, Connection: a / 50 % 3, Transaction: b / 224,
				Text: texts[int(b)%len(texts)], Params: params, Budget: 1 + b*b/32, Sample: b%2 == 0,
			})
		}
		s.checkStillWorks()
	})
}
