package sweep

// The fixture has enough rows for most of these to spill with the least work_mem.
const (
	fixtureRows = 2500

	makeVertices = `UNWIND range(0, $n - 1) AS i
		CREATE (:V {id: i, k: i * 7919 % $n, name: 'the vertex ' + toString(i), list: [i, 'x']})`
	makeEdges = "MATCH (a:V), (b:V {id: a.k}) CREATE (a)-[:E {w: a.id}]->(b)"
	makeHub   = "CREATE (h:Hub {id: -1}) WITH h MATCH (v:V) WHERE v.id % 5 = 0 CREATE (h)-[:SPOKE]->(v)"
	makeView  = "CREATE VIEW vertex AS SELECT * FROM cypher('main', $$ MATCH (v:V) RETURN v.id, v.k, v.name $$) AS (id int, k int, name text)"
)

type statement struct {
	name, text string
	fits       bool // it does not spill, so temporary storage cannot fail it
}

var statements = []statement{
	{name: "CREATE", text: "MATCH (v:V) CREATE (v)-[:NEW {w: v.name}]->(:New:Fresh {id: v.id + $n, s: v.name + '!'})-[:NEXT]->(v)"},
	{name: "CREATE a batch at once", text: "MATCH (v:V) CREATE (v)-[:NEW {w: v.name}]->(:New:Fresh {id: v.id + $n, s: v.name + '!'})", fits: true},
	{name: "SET", text: "MATCH (v:V) SET v.k = v.name + '!', v.name = v.id, v.fresh = [v.name]"},
	{name: "SET a map", text: "MATCH (v:V) SET v = {id: v.id, k: {nested: v.list}, other: 1.5}"},
	{name: "SET on edges", text: "MATCH (a)-[e:E]->(b) SET e += {w: a.name, other: b.name}, b.k = -1"},
	{name: "labels", text: "MATCH (v:V) SET v:W:X REMOVE v:V, v:X"},
	{name: "REMOVE", text: "MATCH (v:V) REMOVE v.name, v.list"},
	{name: "DELETE", text: "MATCH (v:V)-[e]->() WITH v, e ORDER BY v.k DELETE e"},
	{name: "DETACH DELETE", text: "MATCH (v) WHERE v.id % 3 <> 0 DETACH DELETE v"},
	{name: "FOREACH", text: "MATCH (v:V) FOREACH (i IN [1, 2] | SET v.name = v.name + toString(i))"},
	{name: "append", text: "MATCH (v:V) WHERE v.id < 3 UNWIND range(1, 200) AS i SET v.list = v.list + v.name, v.name = v.name + i", fits: true},
	{name: "MERGE a vertex", text: `UNWIND range(1, $n) AS i MERGE (v:V {id: i * 3 / 2})
		ON MATCH SET v.name = 'matched ' + toString(i), v.k = 0 ON CREATE SET v.name = 'created ' + toString(i) RETURN v.name`},
	{name: "MERGE a path", text: "MATCH (h:Hub), (v:V) MERGE (h)-[e:SPOKE]->(v) ON CREATE SET e.w = v.name, v.k = 0 RETURN v.id, e.w"},
	{name: "a write between reads", text: "MATCH (a:V)-[:E]->(b) SET a.k = b.id WITH a, a.name AS name MATCH (a)-[:E]->(b) RETURN name, b.k"},
	{name: "LOAD CSV", text: `LOAD CSV WITH HEADERS FROM 'file:///rows.csv' AS row
		MATCH (v:V {id: toInteger(row.id)}) SET v.name = row.name, v.k = row.id CREATE (:Loaded {id: v.id + $n, name: row.name})`},

	{name: "ORDER BY", text: "MATCH (v:V) RETURN v.name, v.list ORDER BY v.k % 100, v.name DESC"},
	{name: "top-k", text: "MATCH (v:V) RETURN v.name ORDER BY v.name DESC LIMIT 20", fits: true},
	{name: "DISTINCT", text: "MATCH (v:V) UNWIND [v.k, v.id] AS k RETURN DISTINCT 'key number ' + toString(k)"},
	{name: "UNION", text: "MATCH (v:V) RETURN v.name AS x UNION MATCH (v:V) RETURN v.list AS x"},
	{name: "grouping", text: "MATCH (v:V) RETURN v.k % 2000, count(*), max(v.name), collect(v.list), percentileCont(v.id, 0.5)"},
	{name: "count(DISTINCT)", text: "MATCH (v:V) RETURN v.id % 3, count(DISTINCT v.name), sum(DISTINCT v.k)"},
	{name: "hash join", text: "MATCH (a:V), (b:V) WHERE a.name + '0' = b.name + '' RETURN a.id, b.id"},
	{name: "nested loop", text: "UNWIND [1, 2] AS i MATCH (v:V) WHERE v.k % 7 > 0 RETURN i, count(v.name)", fits: true},
	{name: "paths", text: "MATCH p = (:Hub)-[*1..4]->(v) RETURN [x IN nodes(p) | x.id] AS ids ORDER BY v.k, ids"},
	{name: "cheapest paths", text: "MATCH p = CHEAPEST 3 (v:V {id: 10})-[COST 2]-{1,4}(:V {id: 5}) RETURN cost(p)", fits: true},
	{name: "reachability", text: "MATCH (v:V)-[*..3]-(w) WHERE v.id < 8 RETURN count(DISTINCT w)", fits: true},
	{name: "shortest paths", text: "MATCH (v:V) WHERE v.id < 8 MATCH p = allShortestPaths((v)-[*]-(:V {id: 5})) RETURN v.id, length(p)", fits: true},
	{name: "centrality", text: `CALL gds.graph.project('g', ['V', 'Hub'], {E: {properties: 'w'}, SPOKE: {orientation: 'UNDIRECTED'}}) YIELD graphName
		CALL gds.pageRank.mutate('g', {mutateProperty: 'rank', maxIterations: 3}) CALL gds.eigenvector.stats('g', {maxIterations: 2})
		CALL gds.betweenness.stats('g', {samplingSize: 3}) CALL gds.degree.stats('g') CALL gds.closeness.stats('g', {nodeLabels: 'Hub'})
		CALL gds.graph.nodeProperty.stream('g', 'rank') YIELD propertyValue WITH max(propertyValue) AS most
		CALL gds.graph.drop('g') YIELD nodeCount RETURN most, nodeCount`, fits: true},
	{name: "communities", text: `MATCH (a)-[e]->(b) WITH gds.graph.project('g', a, b, {sourceNodeProperties: a {.k}, relationshipType: type(e)}) AS g
		CALL gds.louvain.stats('g', {seedProperty: 'k'}) YIELD modularity CALL gds.leiden.stats('g') CALL gds.labelPropagation.stats('g')
		CALL gds.scc.stats('g') CALL gds.kcore.stats('g') CALL gds.localClusteringCoefficient.stats('g') CALL gds.triangleCount.stats('g')
		CALL gds.graph.drop('g') RETURN modularity`, fits: true},
	{name: "routes", text: `MATCH (h:Hub), (v:V {id: 5}) CALL gds.shortestPath.yens.stream({orientation: 'UNDIRECTED'}, {sourceNode: h, targetNode: v, k: 2}) YIELD path
		CALL gds.bfs.stream({}, {sourceNode: h}) YIELD nodeIds CALL gds.spanningTree.stats({}, {sourceNode: h})
		RETURN length(path), size(nodeIds), COUNT { CALL gds.dag.topologicalSort.stream({}) }`, fits: true},
	{name: "an algorithm's writes", text: `MATCH (h:Hub) CALL gds.wcc.write({}, {writeProperty: 'k'})
		CALL gds.allShortestPaths.dijkstra.write({}, {sourceNode: h, writeRelationshipType: 'NEW', writeCosts: true})
		CALL gds.nodeSimilarity.write({}, {writeRelationshipType: 'NEW', writeProperty: 'w'})
		CALL gds.knn.stats({labels: 'Hub'}, {nodeProperties: 'id'}) FINISH`, fits: true},
	{name: "OPTIONAL MATCH", text: "MATCH (v:V) OPTIONAL MATCH (v)<-[:SPOKE]-(h) RETURN v.name, h.id ORDER BY h.id, v.k"},
	{name: "CALL subquery", text: `UNWIND [2, 3] AS m CALL (m) { MATCH (v:V) WITH v ORDER BY v.k % m, v.name SET v.name = v.name + toString(m) RETURN count(*) AS c }
		RETURN m, c`},
	{name: "subquery expressions", text: `MATCH (v:V) WHERE EXISTS { (v)-[:E]->() }
		RETURN DISTINCT v.name, COUNT { (v)--() }, [(v)-[:E]->(w) | w.name]`},

	{name: "materialised WITH", text: "WITH t AS (TABLE vertex) SELECT a.name, (SELECT count(*) FROM t) FROM t a"},
	{name: "recursion", text: `WITH RECURSIVE r (id, name) AS (SELECT id, name FROM vertex WHERE id % 10 < 2
		UNION SELECT v.id, v.name FROM vertex v JOIN r ON v.id = r.id + 1) TABLE r`},
	{name: "windows", text: `SELECT max(name) OVER (w ROWS 50 PRECEDING EXCLUDE TIES), lag(name, k) OVER w, sum(k / 2.0) OVER (w RANGE 20 PRECEDING)
		FROM vertex WINDOW w AS (PARTITION BY id % 2 ORDER BY k)`},
}
