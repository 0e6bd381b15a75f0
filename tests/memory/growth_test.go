package memory

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/tests/harness"
)

const (
	makeLog   = "CREATE (:Log {items: [], text: ''})"
	makeChain = makeVertices + " WITH i WHERE i > 1 MATCH (a:V {id: i - 1}), (b:V {id: i}) CREATE (a)-[:E]->(b)"
	makeTable = "CREATE TABLE t AS SELECT nullif(i, 1) AS k FROM generate_series(1, 4000) i"
	firstRows = "(SELECT k FROM t LIMIT $n)"
	wholeLog  = "MATCH (g:Log) RETURN g.items = range(1, $n)"
)

// Each of these is quadratic if it is run as it is written.
var growingShapes = []workload{
	{"IN a collected list", makeVertices, "MATCH (a:V) WITH collect(-a.k) AS l MATCH (v:V) WHERE NOT v.k IN l RETURN count(*) = $n", ""},
	{"the difference of lists", "", "WITH range(1, $n) AS a, range(2, $n) AS b RETURN [x IN a WHERE NOT x IN b] = [1]", ""},
	{"the differences of several rows' lists", "", "UNWIND [2, 3, 4] AS i RETURN min(size([x IN range(1, $n) WHERE NOT x IN range(i, $n)]) = i - 1)", ""},
	{"one list within another", "", "WITH {l: range(0, $n)} AS m RETURN all(x IN range(1, $n) WHERE x IN m.l)", ""},
	{"reduce to a list", "", "RETURN reduce(a = [], x IN range(1, $n) | a + [x]) = range(1, $n)", ""},
	{"reduce to a list of some", "", "RETURN size(reduce(a = [], x IN range(1, $n) | CASE WHEN x % 2 = 0 THEN a + toString(x) ELSE a END)) = $n / 2", ""},
	{"reduce to a string", "", "RETURN size(split(reduce(s = '', x IN range(1, $n) | s + x + ' and some more, '), ',')) = $n + 1", ""},
	{"SET of a longer list", makeLog, "MATCH (g:Log) " + loop + "SET g.items = g.items + i", wholeLog},
	{"SET of a longer string", makeLog, "MATCH (g:Log) " + loop + "SET g.text = g.text + 'another line, ' + i",
		"MATCH (g:Log) RETURN split(g.text, 'another line, ')[1..] = [i IN range(1, $n) | toString(i)]"},
	{"SET in FOREACH", makeLog, "MATCH (g:Log) FOREACH (i IN range(1, $n) | SET g.items = g.items + [i])", wholeLog},
	{"SET after MERGE", "", loop + "MERGE (g:Log {id: 1}) SET g.items = coalesce(g.items, []) + i", wholeLog},
	{"SET on a match", "", loop + "MERGE (g:Log {id: i % 2}) ON CREATE SET g.items = [] ON MATCH SET g.items = g.items + toString(i)",
		"MATCH (g:Log {id: 0}) RETURN g.items = [i IN range(4, $n, 2) | toString(i)]"},
	{"an uncorrelated CALL", makeVertices, "MATCH (v:V) CALL () { MATCH (a:V) RETURN max(a.k) AS m } RETURN sum(m) = $n * $n", ""},
	{"a hub's degree for each leaf", makeHub, "MATCH (:V)<-[:E]-(h) RETURN sum(COUNT { (h)-->() }) = $n * $n", ""},
	{"a seek by elementId", makeVertices, "MATCH (a:V) WITH elementId(a) AS e MATCH (b) WHERE elementId(b) = e RETURN count(*) = $n", ""},
	{"one long path", makeChain, "MATCH p = (:V {id: 1})-[*]->(b) WHERE NOT (b)-->() RETURN length(p) = $n - 1", ""},
	{"<> ALL", makeTable, "SELECT count(*) = $n - 1 FROM " + firstRows + " a WHERE k <> ALL (ARRAY(SELECT -i FROM generate_series(1, $n) i))", ""},
	{"IS NOT DISTINCT FROM", makeTable, "SELECT count(*) = $n FROM " + firstRows + " a JOIN " + firstRows + " b ON a.k IS NOT DISTINCT FROM b.k", ""},
}

func TestWorkAndMemoryFollowTheRows(t *testing.T) {
	const few, factor = 500, 8
	for _, w := range growingShapes {
		t.Run(w.name, func(t *testing.T) {
			small, large := w.run(t, few, "row"), w.run(t, few*factor, "row")
			require.GreaterOrEqual(t, small.work, int64(few), "the work is not being counted")
			assert.Less(t, large.work, small.work*factor*3/2, "work")
			assert.Less(t, large.Memory.PeakWorkBytes, int64(2*miB), "peak_work_bytes")
		})
	}
}

func TestASearchForEachRowReadsLittleOfItsIndexes(t *testing.T) {
	const rows, mostEach = 4000, 100
	db, params := harness.Open(t), harness.Params{"n": rows}
	db.Query(makeVertices, params)
	db.Query("CREATE INDEX FOR (v:V) ON (v.id)")
	db.Query("CREATE INDEX FOR (v:V) ON (v.k)")
	for _, statement := range []string{
		"MATCH (a:V) CALL (a) { MATCH (b:V) WHERE b.k > a.k RETURN b ORDER BY b.k LIMIT 1 } RETURN sum(b.k - a.k) = $n - 1",
		"MATCH (a:V) MATCH (b:V) WHERE b.k = a.k OR b.id = a.k + 1 RETURN count(*) = 2 * $n - 1",
	} {
		result := db.Query(statement, params)
		assert.Equal(t, [][]any{{true}}, result.Rows, statement)
		assert.Less(t, result.Work, int64(rows*mostEach), statement)
	}
}

func TestARevisedListKeepsNoVersions(t *testing.T) {
	for _, value := range []string{"g.items + i", "[i] + g.items", "CASE WHEN i IN g.items THEN g.items ELSE g.items + i END"} {
		db := harness.Open(t)
		db.Query(makeLog)
		db.Query("BEGIN") // since a commit frees what has been replaced
		result := db.Query("MATCH (g:Log) UNWIND range(1, 2000) AS i SET g.items = " + value)
		assert.Less(t, result.Memory.GraphBytes, int64(256*kiB), value)
		assert.EqualValues(t, 2000, result.Changes.PropertiesSet, value)
		assert.EqualValues(t, 2000, db.Value("MATCH (g:Log) RETURN size(g.items)"), value)
		db.Query("ROLLBACK")
		assert.Empty(t, db.Value("MATCH (g:Log) RETURN g.items"), value)
	}
}

// The plain way keeps every version, so it shows what a value that is still held must be.
func TestRevisingInPlaceChangesNoAnswer(t *testing.T) {
	const each = "MATCH (g:Log) UNWIND range(1, 60) AS i "
	for _, statement := range []string{
		each + "CALL (g, i) { WITH g, [g.items] AS before SET g.items = g.items + toString(i) RETURN before } RETURN before",
		each + "CALL (g) { FOREACH (x IN g.items[..3] | SET g.items = g.items + x) } RETURN size(g.items)",
		each + "WITH g, i, g.items AS before SET g.items = g.items + i RETURN before, g.items",
		each + "SET g.items = g.items + CASE WHEN i % 20 = 0 THEN [g.items] ELSE {i: i} END + i, g.copy = g.items",
		each + "SET g.items = g.items + i, g.items = g.items[1..] + 'x'",
		each + "SET g.text = g.text + 'some words ' + i + CASE WHEN i = 40 THEN null ELSE 1.5 END",
		each + "SET g.text = g.text + 'some words ' + CASE WHEN i = 40 THEN [1] ELSE i END",
		each + "SET g.items = g.items + CASE WHEN i = 50 THEN g ELSE i END",
		each + "MATCH (h:Log) SET g.items = g.items + h.items[-1] + i",
		each + "MERGE (h:Log {id: i % 2}) ON MATCH SET h.items = h.items + (100 - h.id)",
	} {
		run := func(buffering string) []any {
			db := harness.Open(t)
			db.Set("buffer_clauses", buffering)
			db.Query("CREATE INDEX FOR (g:Log) ON (g.id, g.items)")
			db.Query("UNWIND [0, 1, 1] AS id CREATE (:Log {id: id, items: range(1, 10), text: ''})")
			result, failure := db.Try(t.Context(), client.Statement{Text: statement})
			return []any{result.Rows, result.Changes, failure, db.Texts("MATCH (g:Log) WHERE g.id >= 0 RETURN g ORDER BY g.id, g.items, id(g)")}
		}
		assert.Equal(t, run("always"), run("auto"), statement)
	}
}

func TestATotalThatHoldsItselfIsExtendedSafely(t *testing.T) {
	db := harness.Open(t)
	// The list around the total hides it from the code that extends in place.
	for _, rest := range []string{"+ x", "+ [[x, 'a']] + toString(x)", "+ CASE WHEN x % 25 = 0 THEN [a] ELSE x END", "+ x + CASE WHEN x % 40 = 0 THEN a ELSE [] END"} {
		const statement = "UNWIND range(95, 100) AS n RETURN reduce(a = [n], x IN range(1, n) | "
		assert.Equal(t, db.Texts(statement+"[a][0] "+rest+")"), db.Texts(statement+"a "+rest+")"), rest)
	}
}

func TestALongPathIsStillDroppedOrRefusedByItsFilter(t *testing.T) {
	db := harness.Open(t)
	db.Query(makeChain, harness.Params{"n": 200})
	const paths = "UNWIND [150, 7] AS k MATCH p = (:V {id: 1})-[*]->(b) WHERE "
	assert.Equal(t, [][]any{{int64(149)}, {int64(6)}}, db.Query(paths+"b.k + 0 = k RETURN length(p)").Rows)
	assert.Equal(t, "DivisionByZero", db.Fail(paths+"1 / (b.k - 180) > 5 RETURN length(p)").Code)
}
