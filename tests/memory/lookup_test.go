package memory

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	loop      = "UNWIND range(1, $n) AS i "
	makePairs = loop + "CREATE (:A {id: i})-[:E {w: i}]->(:B {id: i})"
	nVertices = "MATCH (v:V) RETURN count(*) = $n"
	nEdges    = "MATCH ()-[e]->() RETURN count(*) = $n"
)

var lookUps = []workload{
	{"MATCH by a map", makeVertices, loop + "MATCH (v:V {id: i}) RETURN count(*) = $n", ""},
	{"MATCH by WHERE", makeVertices, loop + "MATCH (v:V) WHERE i = v.id AND v.k > 0 RETURN count(*) = $n", ""},
	{"MATCH with no label", makeVertices, loop + "MATCH (v {id: i}) RETURN count(*) = $n", ""},
	{"MATCH by a float", makeVertices, loop + "MATCH (v:V {id: i * 1.0}) RETURN count(*) = $n", ""},
	{"MATCH by id", makeVertices, "MATCH (a:V) WITH id(a) AS i MATCH (v) WHERE id(v) = i RETURN count(*) = $n", ""},
	{"MATCH by elementId", makeVertices, "MATCH (a:V) WITH elementId(a) AS i MATCH (v) WHERE elementId(v) = i RETURN count(*) = $n", ""},
	{"a CALL that reads nothing", makeVertices, loop + "CALL () { MATCH (v:V) RETURN max(v.id) AS m } RETURN sum(m) = $n * $n", ""},
	{"a COUNT that reads nothing", makeVertices, loop + "RETURN sum(COUNT { MATCH (v:V) WHERE v.id > 0 }) = $n * $n", ""},
	{"the degree of a hub", makeHub, "MATCH (v:V)<-[:E]-(h) RETURN sum(COUNT { (h)-->(:V) }) = $n * $n", ""},
	{"EXISTS through a hub", makeHub, "MATCH (v:V) WHERE EXISTS { (v)<--()-->(w) WHERE w.id > 0 } RETURN count(*) = $n", ""},
	{"a count of two steps through a hub", makeHub, "MATCH (:V)<-[:E]-()-[:E]->(:V) RETURN count(*) = $n * ($n - 1)", ""},
	{"a triangle through a hub", makeHub, "MATCH (a:V)<-[:E]-(h)-[:E]->(b:V)-[:E]->(a) RETURN count(*) = 0", ""},
	{"MATCH by IN", makeVertices, loop + "MATCH (v:V) WHERE v.id IN [i, -i] RETURN count(*) = $n", ""},
	{"MATCH that misses", makeVertices, loop + "OPTIONAL MATCH (v:V {id: -i}) RETURN count(*) = $n AND count(v) = 0", ""},
	{"MATCH in a subquery", makeVertices, loop + "WITH i WHERE EXISTS { MATCH (v:V {id: i}) } RETURN count(*) = $n", ""},
	{"a join", makePairs, "MATCH (a:A), (b:B) WHERE a.id = b.id RETURN count(*) = $n", ""},
	{"both ends of a new edge", makeVertices, loop + "MATCH (a:V {id: i}), (b:V {id: i % $n + 1}) CREATE (a)-[:E]->(b)", nEdges},
	{"MATCH of what was just made", "", makeVertices + " WITH i MATCH (v:V {id: i}) RETURN count(*) = $n", ""},
	{"MATCH, then SET of its key", makeVertices, loop + "MATCH (v:V {id: i}) SET v.id = i + 1",
		"MATCH (v:V) WHERE v.id = v.k + 1 RETURN count(*) = $n"},

	{"MERGE that matches", makeVertices, loop + "MERGE (:V {id: i})", nVertices},
	{"MERGE on an empty graph", "", loop + "MERGE (:V {id: i})", nVertices},
	{"MERGE of each key twice", "", "UNWIND range(1, 2 * $n) AS i MERGE (:V {id: toString(i % $n)})", nVertices},
	{"MERGE by a list", "", loop + "MERGE (:V {id: [0, i]})", nVertices},
	{"MERGE whose first key is constant", "", loop + "MERGE (:V {a: 0, id: i})", nVertices},
	{"MERGE by two weak keys", "", loop + "MERGE (:V {a: i % 2, b: i / 2})", nVertices},
	{"MERGE in FOREACH", "", "FOREACH (i IN range(1, $n) | MERGE (:V {id: i}))", nVertices},
	{"MERGE that moves its key away", makeVertices, loop + "MERGE (v:V {id: i}) ON MATCH SET v.id = -i",
		"MATCH (v:V) RETURN count(*) = $n AND max(v.id) = -1"},
	{"MERGE that moves its key ahead", "", loop + "MERGE (v:V {id: i}) ON CREATE SET v.id = i + 1 ON MATCH SET v.id = i + 1",
		"MATCH (v:V) RETURN collect(v.id) = [$n + 1]"},
	{"MERGE that keeps vacating one key", "", loop + "MERGE (v:V {id: 0}) ON CREATE SET v.id = i", nVertices},
	{"MERGE of two ends and an edge", "", loop + "MERGE (a:V {id: i}) MERGE (b:V {id: i % $n + 1}) MERGE (a)-[:E]->(b)", nEdges},
	{"MERGE of a whole path", "", loop + "MERGE (:A {id: 0})-[:E]->(:B {id: i})", nEdges},

	{"MATCH by an edge's property", makePairs, loop + "MATCH ()-[e:E {w: i}]->() RETURN count(*) = $n", ""},
	{"MATCH by an edge's property, either way", makePairs, loop + "MATCH (:A)-[e]-(:B) WHERE e.w = i RETURN count(*) = $n", ""},
	{"MERGE by an edge's property", "", loop + "MERGE (:A)-[:E {w: i}]->(:B)", nEdges},

	{"MATCH from a hub by an edge", makeHub, "MATCH (h:Hub) " + loop + "MATCH (h)-[:E {w: i}]->() RETURN count(*) = $n", ""},
	{"MATCH from a hub by a neighbour", makeHub, "MATCH (h:Hub) " + loop + "MATCH (h)-[:E]->(:V {id: i}) RETURN count(*) = $n", ""},
	{"MATCH between a hub and a leaf", makeHub, "MATCH (h:Hub), (v:V) WITH h, v SKIP 0 MATCH (h)-[e:E]->(v) RETURN count(*) = $n", ""},
	{"MERGE between a hub and a leaf", makeVertices, "CREATE (h:Hub) WITH h MATCH (v:V) MERGE (h)-[:E]->(v)", nEdges},
	{"MERGE of a hub's neighbours", "CREATE (:Hub)", "MATCH (h:Hub) " + loop + "MERGE (h)-[:E]->(:V {id: i})", nEdges},
	{"MERGE of parallel edges", "CREATE (:A), (:B)", "MATCH (a:A), (b:B) " + loop + "MERGE (a)-[:E {w: i}]->(b)", nEdges},
}

func TestLookUpsInALoopAreLinear(t *testing.T) {
	const few, factor = 1000, 4
	for _, w := range lookUps {
		t.Run(w.name, func(t *testing.T) {
			small, large := w.run(t, few, "row"), w.run(t, few*factor, "row")
			require.GreaterOrEqual(t, small.work, int64(few), "the work is not being counted")
			assert.Less(t, large.work, small.work*factor*3/2, "work grew faster than the rows")
		})
	}
}
