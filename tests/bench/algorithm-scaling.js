// Times the near-linear graph algorithms on planted communities of two sizes, one ten times the other, in one run.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openEbb } from "./engines/ebb.js";
import { writePlantedGraph } from "./graphs.js";
import { median } from "./statistics.js";

const RUNS = 5;
const LARGER = Number(process.argv[2] ?? 100_000);
const FROM_FIRST = "{sourceNode: source, relationshipWeightProperty: 'weight'}";
const CALLS = [
  ...["pageRank", "eigenvector", "degree", "wcc", "scc", "louvain", "leiden", "labelPropagation"],
  ...["triangleCount", "localClusteringCoefficient", "kcore", "nodeSimilarity", "dag.topologicalSort"],
].map((name) => [name, "{}"]);
CALLS.push(
  ["allShortestPaths.dijkstra", FROM_FIRST],
  ["spanningTree", FROM_FIRST],
  ["bfs", "{sourceNode: source}"],
);

async function load(size) {
  const folder = mkdtempSync(join(tmpdir(), "ebb-bench-"));
  const graph = writePlantedGraph(folder, size);
  const ebb = await openEbb(folder);
  await ebb.loadVertices(graph);
  await ebb.loadEdges(graph);
  rmSync(folder, { recursive: true });
  return ebb;
}

const engines = [await load(LARGER / 10), await load(LARGER)];
console.log(`Milliseconds on ${LARGER / 10} and ${LARGER} vertices, projection included, and their ratio`);
for (const [name, configuration] of CALLS) {
  const text = `MATCH (source:V {id: 1}) CALL gds.${name}.stream({}, ${configuration}) RETURN count(*)`;
  const times = engines.map(() => []);
  for (let round = 0; round <= RUNS; round++) {
    for (const [at, ebb] of engines.entries()) {
      const began = performance.now();
      await ebb.query(text);
      if (round > 0) times[at].push(performance.now() - began);
    }
  }
  const [small, large] = times.map(median);
  console.log(
    name.padEnd(28),
    ...[small, large, large / small].map((figure) => figure.toFixed(1).padStart(8)),
  );
}
const [[bytes, edges]] = await engines[1].query(`CALL gds.graph.project('g', 'V', {E: {properties: 'weight'}})
  CALL gds.graph.list('g') YIELD sizeInBytes, relationshipCount RETURN sizeInBytes, relationshipCount`);
console.log(`A projection with weights: ${(bytes / edges).toFixed(1)} bytes an edge`);
for (const ebb of engines) await ebb.database.close();
