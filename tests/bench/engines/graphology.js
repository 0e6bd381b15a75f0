import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import Graph from "graphology";
import louvain from "graphology-communities-louvain";
import { connectedComponents } from "graphology-components";
import betweenness from "graphology-metrics/centrality/betweenness.js";
import pagerank from "graphology-metrics/centrality/pagerank.js";
import { singleSource } from "graphology-shortest-path/dijkstra.js";
import { RANK_CHANGE } from "../algorithms.js";

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const most = (numbers) => numbers.reduce((greatest, number) => Math.max(greatest, number));

/** Each gives the row that Ebb's statement of the same name does. */
const JOBS = {
  pagerank(graph) {
    const n = graph.order;
    const ranks = Object.values(pagerank(graph, { getEdgeWeight: null, tolerance: RANK_CHANGE / n }));
    return [n, n * sum(ranks.map((rank) => rank * rank)), n * most(ranks)];
  },
  components: (graph) => [graph.order, connectedComponents(graph).length],
  dijkstra(graph) {
    const paths = Object.values(singleSource(graph, "1", "weight"));
    return [paths.length, sum(paths.map((path) => path.length))];
  },
  louvain: (graph) => [louvain.detailed(graph, { getEdgeWeight: null, randomWalk: false }).modularity],
  betweenness(graph) {
    const scores = Object.values(betweenness(graph, { getEdgeWeight: null, normalized: false }));
    return [sum(scores), most(scores)];
  },
};

/** A library and no database, so its queries are the names of jobs. */
export function openGraphology(folder) {
  const read = (file) => parse(readFileSync(join(folder, file)), { from: 2 });
  let graph;
  return {
    dialect: "graphology",
    reset() {},
    loadVertices({ verticesFile, undirected }) {
      graph = new Graph({ type: undirected ? "undirected" : "directed" });
      for (const [id] of read(verticesFile)) graph.addNode(id);
    },
    loadEdges({ edgesFile }) {
      for (const [source, target, weight] of read(edgesFile)) {
        graph.addEdge(source, target, { weight: Number(weight) });
      }
    },
    query: (job) => [JOBS[job](graph)],
  };
}
