// Times reachability on a million vertices and five million edges, and on a tenth of that, in one run.
import { openEbb } from "./engines/ebb.js";
import { EDGES_PER_VERTEX, edgeEnds } from "./fixture.js";
import { median } from "./statistics.js";

const RUNS = 9;
const SIZES = [100_000, 1_000_000];
const QUERY = "MATCH (:V {id: 1})-[:E*]->(b) RETURN count(DISTINCT b)";

async function load(size) {
  const ebb = await openEbb(".");
  const [source, target] = edgeEnds(size);
  await ebb.createVertices(size, 2);
  await ebb.query(`UNWIND range(0, ${size * EDGES_PER_VERTEX - 1}) AS j WITH ${source} AS s, ${target} AS t
    MATCH (a:V {id: s}), (b:V {id: t}) CREATE (a)-[:E]->(b)`);
  return { size, ebb, times: [], reached: 0 };
}

const graphs = [];
for (const size of SIZES) graphs.push(await load(size));
for (let round = 0; round <= RUNS; round++) {
  for (const graph of graphs) {
    const began = performance.now();
    [[graph.reached]] = await graph.ebb.query(QUERY);
    if (round > 0) graph.times.push(performance.now() - began);
  }
}
for (const { size, ebb, times, reached } of graphs) {
  console.log(`${size} vertices: ${reached} reached in ${median(times).toFixed(1)} ms`);
  await ebb.database.close();
}
console.log(`Ratio: ${(median(graphs[1].times) / median(graphs[0].times)).toFixed(1)}`);
