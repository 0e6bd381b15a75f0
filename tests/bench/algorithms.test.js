// Compares the graph algorithms with graphology's, on seeded graphs with loops, parallel edges and isolated vertices.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import Graph from "graphology";
import louvain from "graphology-communities-louvain";
import { connectedComponents, stronglyConnectedComponents } from "graphology-components";
import betweenness from "graphology-metrics/centrality/betweenness.js";
import closeness from "graphology-metrics/centrality/closeness.js";
import eigenvector from "graphology-metrics/centrality/eigenvector.js";
import pagerank from "graphology-metrics/centrality/pagerank.js";
import { singleSource } from "graphology-shortest-path/dijkstra.js";
import { Ebb } from "../../site/engine/dist/node.js";
import { seededRandom } from "./graphs.js";

const db = await Ebb.open();
after(() => db.close());

/** The last three vertices have no edge. `simple` has the lightest of each set of parallel edges. */
async function load(seed) {
  const below = seededRandom(seed);
  const n = 10 + below(90);
  const edges = Array.from({ length: n + below(3 * n) }, () => [below(n - 3), below(n - 3), 1 + below(4)]);
  edges.push([0, 0, 2], ...edges.slice(0, 5).map(([a, b]) => [a, b, 1 + below(4)]));
  await db.query("DROP GRAPH main");
  await db.query(`UNWIND range(0, ${n - 1}) AS i CREATE (:V {i: i})`);
  await db.query(`UNWIND ${JSON.stringify(edges)} AS e MATCH (a:V {i: e[0]}), (b:V {i: e[1]})
    CREATE (a)-[:E {weight: e[2]}]->(b)`);
  const graphs = {
    multi: new Graph({ type: "directed", multi: true }),
    simple: new Graph({ type: "directed" }),
    undirected: new Graph({ type: "undirected" }),
  };
  for (const graph of Object.values(graphs)) {
    for (let i = 0; i < n; i++) graph.addNode(i);
    for (const [a, b, weight] of edges) {
      if (graph.multi) graph.addEdge(a, b, { weight });
      else graph.updateEdge(a, b, (old) => ({ weight: Math.min(old.weight ?? weight, weight) }));
    }
  }
  return graphs;
}

async function stream(call, column, vertex = "nodeId") {
  const { rows } = await db.query(`MATCH (first:V {i: 0}) CALL gds.${call} YIELD ${vertex}, ${column}
    RETURN gds.util.asNode(${vertex}).i, ${column}`);
  return Object.fromEntries(rows);
}

function assertNear(actual, expected, what) {
  assert.deepEqual(Object.keys(actual), Object.keys(expected), what);
  for (const [vertex, value] of Object.entries(expected)) {
    assert.ok(
      Math.abs(actual[vertex] - value) < 1e-7,
      `${what} of ${vertex}: ${actual[vertex]}, not ${value}`,
    );
  }
}

function groupsOf(communities) {
  const groups = {};
  for (const [vertex, community] of Object.entries(communities)) {
    groups[community] = [...(groups[community] ?? []), vertex];
  }
  return Object.values(groups);
}

const sorted = (groups) => groups.map((group) => group.toSorted().join()).toSorted();
const WEIGHTS = [
  [null, ""],
  ["weight", "weight: 'weight'"],
];

for (let seed = 1; seed <= 12; seed++) {
  test(`the algorithms agree with graphology on graph ${seed}`, async () => {
    const { multi, simple, undirected } = await load(seed);
    const closely = { tolerance: 1e-13, maxIterations: 10_000 };
    for (const [getEdgeWeight, weight] of WEIGHTS) {
      assertNear(
        await stream(
          `pageRank.stream({${weight}}, {normalize: true, tolerance: 1e-12, maxIterations: 1000})`,
          "score",
        ),
        pagerank(multi, { getEdgeWeight, ...closely }),
        `PageRank, ${weight}`,
      );
      for (const [graph, orientation] of [
        [simple, "NATURAL"],
        [undirected, "UNDIRECTED"],
      ]) {
        const projection = [`orientation: '${orientation}'`, weight].filter(Boolean).join();
        assertNear(
          await stream(`betweenness.stream({${projection}})`, "score"),
          betweenness(graph, { getEdgeWeight, normalized: false }),
          `betweenness, ${projection}`,
        );
      }
    }
    assertNear(
      await stream("eigenvector.stream({}, {tolerance: 1e-13, maxIterations: 10000})", "score"),
      eigenvector(multi, { getEdgeWeight: null, ...closely }),
      "eigenvector",
    );
    for (const wassermanFaust of [false, true]) {
      assertNear(
        await stream(`closeness.stream({}, {useWassermanFaust: ${wassermanFaust}})`, "score"),
        closeness(simple, { wassermanFaust }),
        "closeness",
      );
    }
    for (const [name, components] of Object.entries({
      wcc: connectedComponents,
      scc: stronglyConnectedComponents,
    })) {
      assert.deepEqual(
        sorted(groupsOf(await stream(`${name}.stream({})`, "componentId"))),
        sorted(components(multi)),
        name,
      );
    }

    const cost = (path) =>
      path.slice(1).reduce((total, to, at) => total + simple.getEdgeAttribute(path[at], to, "weight"), 0);
    assert.deepEqual(
      await stream(
        "allShortestPaths.dijkstra.stream({weight: 'weight'}, {sourceNode: first})",
        "totalCost",
        "targetNode",
      ),
      Object.fromEntries(
        Object.entries(singleSource(multi, "0", "weight")).map(([to, path]) => [to, cost(path)]),
      ),
    );

    // Both are heuristics, and on so small a graph either may come out ahead.
    const theirs = louvain.detailed(undirected, { getEdgeWeight: null, randomWalk: false }).modularity;
    for (const name of ["louvain", "leiden"]) {
      const { rows } = await db.query(
        `CALL gds.${name}.stats({orientation: 'UNDIRECTED', aggregation: 'SINGLE'}) YIELD modularity`,
      );
      assert.ok(rows[0][0] > theirs - 0.04, `${name}: ${rows[0][0]}, against ${theirs}`);
    }
  });
}
