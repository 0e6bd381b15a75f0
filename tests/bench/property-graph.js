// Times queries on air-routes as a property graph over two tables, and as a Cypher graph, in one run.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { openEbb } from "./engines/ebb.js";
import { writeAirRoutes } from "./graphs.js";
import { median } from "./statistics.js";

const RUNS = 11;
const source = process.argv[2] ?? fileURLToPath(new URL("../../../shared/data/air-routes", import.meta.url));

const twoHops = "(a IS airport)-[IS route]->(b IS airport)-[IS route]->(c IS airport)";
const twoHopsInCypher = "MATCH (a:Airport)-[:ROUTE]->(b:Airport)-[:ROUTE]->(c:Airport)";
const pairs = {
  "two-hop count": [
    `SELECT count(*) FROM GRAPH_TABLE (air MATCH ${twoHops} COLUMNS (c.id))`,
    `${twoHopsInCypher} RETURN count(*)`,
  ],
  "two-hop sum of a property": [
    `SELECT sum(id) FROM GRAPH_TABLE (air MATCH ${twoHops} COLUMNS (c.id))`,
    `${twoHopsInCypher} RETURN sum(c.id)`,
  ],
};

async function load(folder) {
  const graph = writeAirRoutes(folder, source);
  const ebb = await openEbb(folder);
  await ebb.loadVertices(graph);
  await ebb.loadEdges(graph);
  for (const statement of [
    "CREATE TABLE airport (id integer PRIMARY KEY, code text, name text, city text, country text)",
    "CREATE TABLE route (source integer REFERENCES airport, target integer REFERENCES airport, dist integer)",
    `COPY airport FROM '${graph.verticesFile}' (FORMAT csv, HEADER)`,
    `COPY route FROM '${graph.edgesFile}' (FORMAT csv, HEADER)`,
    `CREATE PROPERTY GRAPH air VERTEX TABLES (airport) EDGE TABLES (route KEY (source, target)
      SOURCE KEY (source) REFERENCES airport (id) DESTINATION KEY (target) REFERENCES airport (id))`,
  ]) {
    await ebb.query(statement);
  }
  return ebb;
}

async function time(ebb, query) {
  const began = performance.now();
  const rows = await ebb.query(query);
  return { ms: performance.now() - began, answer: String(rows) };
}

const folder = mkdtempSync(join(tmpdir(), "ebb-bench-"));
try {
  const ebb = await load(folder);
  const first = await time(ebb, "SELECT * FROM GRAPH_TABLE (air MATCH (a) COLUMNS (a.id)) LIMIT 1");
  console.log(`The first read, which builds the join index: ${first.ms.toFixed(1)} ms`);
  for (const [name, queries] of Object.entries(pairs)) {
    const times = [[], []];
    for (let round = 0; round <= RUNS; round++) {
      const results = [await time(ebb, queries[0]), await time(ebb, queries[1])];
      if (results[0].answer !== results[1].answer)
        throw new Error(`${name}: ${results.map((r) => r.answer)} differ`);
      if (round > 0) for (const [side, { ms }] of results.entries()) times[side].push(ms);
    }
    const [tables, native] = times.map(median);
    console.log(
      `${name}: GRAPH_TABLE ${tables.toFixed(1)} ms, Cypher ${native.toFixed(1)} ms, ratio ${(tables / native).toFixed(2)}`,
    );
  }
  await ebb.database.close();
} finally {
  rmSync(folder, { recursive: true });
}
