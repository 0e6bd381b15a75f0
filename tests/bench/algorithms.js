// The graph algorithms' workloads. Ebb's time includes its projection. `graphology` names a job in engines/graphology.js.

const algorithm = (name, graph, cypher, more) => ({
  name,
  rivals: ["graphology"],
  goal: 10,
  start: { graph },
  cypher,
  graphology: name,
  ...more,
});

/** PageRank stops once an iteration changes the ranks by less than this in all. */
export const RANK_CHANGE = 1e-4;

export const ALGORITHMS = [
  algorithm(
    "pagerank",
    "planted",
    `CALL gds.pageRank.stream({}, {normalize: true, tolerance: ${RANK_CHANGE}, maxIterations: 100}) YIELD score
      RETURN count(*), count(*) * sum(score * score), count(*) * max(score)`,
    { within: 1e-6 },
  ),
  algorithm(
    "components",
    "planted",
    "CALL gds.wcc.stream({}) YIELD componentId RETURN count(*), count(DISTINCT componentId)",
  ),
  algorithm(
    "dijkstra",
    "planted",
    `MATCH (source:V {id: 1})
      CALL gds.allShortestPaths.dijkstra.stream({weight: 'weight'}, {sourceNode: source}) YIELD nodeIds
      RETURN count(*), sum(size(nodeIds))`,
  ),
  algorithm("louvain", "plantedUndirected", "CALL gds.louvain.stats({}) YIELD modularity RETURN modularity", {
    goal: 3,
    within: 0.01,
  }),
  algorithm(
    "betweenness",
    "air",
    "CALL gds.betweenness.stream({}) YIELD score RETURN sum(score), max(score)",
    {
      within: 0.001,
    },
  ),
];
