// Times vector and full-text search against kuzu-wasm, hnswlib-node and MiniSearch, in one run.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import MiniSearch from "minisearch";
import { openEbb } from "./engines/ebb.js";
import { openKuzu } from "./engines/kuzu.js";
import { clusteredVectors, zipfTexts } from "./search-data.js";
import { median } from "./statistics.js";

const DIMENSIONS = 384;
const CLUSTERS = 100;
const VOCABULARY = 50_000;
const K = 10;
const BATCH = 5000;

const { values: flags } = parseArgs({
  options: {
    only: { type: "string", default: "vectors,text" },
    vectors: { type: "string", default: "20000" },
    documents: { type: "string", default: "100000" },
    queries: { type: "string", default: "50" },
    "warm-ms": { type: "string", default: "1000" },
    // Building Kuzu's index takes minutes.
    "kuzu-index": { type: "boolean", default: false },
    // On a busy machine, the process's CPU time says more than the clock does.
    cpu: { type: "boolean", default: false },
  },
});

function now() {
  if (!flags.cpu) return performance.now();
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

async function timed(run) {
  const began = now();
  const answer = await run();
  return { ms: now() - began, answer };
}

/** Gives the median of some rounds' mean times for a query, after a warm-up, and the answers. */
async function timedQueries(queries, ask, rounds = 3) {
  const all = async () => {
    const answers = [];
    for (const query of queries) answers.push(await ask(query));
    return answers;
  };
  const began = now();
  const answers = await all();
  while (now() - began < Number(flags["warm-ms"])) await all();
  const times = [];
  while (times.length < rounds) times.push((await timed(all)).ms / queries.length);
  return { ms: median(times), answers };
}

function recall({ answers }, exact) {
  const hits = answers.flatMap((ids, i) => ids.filter((id) => exact.answers[i].includes(id)));
  return hits.length / exact.answers.flat().length;
}

function row(workload, ebb, peerName, peer, goal = "") {
  const ratio = peer ? (peer.ms / ebb.ms).toFixed(1) : "";
  const cells = [workload, ebb.ms.toFixed(2), peerName, peer?.ms.toFixed(2) ?? "not run", ratio, goal];
  console.log(`| ${cells.join(" | ")} |`);
}

async function load(database, label, values) {
  for (let first = 0; first < values.length; first += BATCH) {
    await database.query(
      `UNWIND range(0, size($values) - 1) AS i CREATE (:${label} {id: $first + i, value: $values[i]})`,
      { first, values: values.slice(first, first + BATCH) },
    );
  }
}

const idsOf = (rows) => rows.map(([id]) => Number(id));

async function vectorsInEbb(vectors, queries) {
  const { database } = await openEbb(".");
  const asking = (text) => async (q) => idsOf((await database.query(text, { q })).rows);
  await load(database, "V", vectors);
  const exact = await timedQueries(
    queries,
    asking(`MATCH (v:V) RETURN v.id ORDER BY vector.similarity.cosine(v.value, $q) DESC LIMIT ${K}`),
  );
  const build = await timed(() => database.query("CREATE VECTOR INDEX near FOR (v:V) ON v.value"));
  const search = await timedQueries(
    queries,
    asking(`CALL db.index.vector.queryNodes('near', ${K}, $q) YIELD node RETURN node.id`),
  );
  await database.close();
  return { exact, build, search };
}

async function vectorsInKuzu(vectors, queries) {
  const folder = mkdtempSync(join(tmpdir(), "ebb-bench-"));
  const kuzu = await openKuzu(folder);
  try {
    const path = join(folder, "vectors.csv");
    writeFileSync(path, vectors.map((vector, id) => `${id},"[${vector.join()}]"`).join("\n"));
    kuzu.query(`CREATE NODE TABLE V(id INT64, value FLOAT[${DIMENSIONS}], PRIMARY KEY (id))`);
    kuzu.query(`COPY V FROM '${path}' (header = false)`);
  } finally {
    rmSync(folder, { recursive: true });
  }
  const literal = (q) => `CAST([${q.join()}], 'FLOAT[${DIMENSIONS}]')`;
  const asking = (text) => (q) => idsOf(kuzu.query(text(literal(q))));
  const exact = await timedQueries(
    queries,
    asking((q) => `MATCH (v:V) RETURN v.id ORDER BY array_cosine_similarity(v.value, ${q}) DESC LIMIT ${K}`),
    1,
  );
  if (!flags["kuzu-index"]) return { exact };
  const build = await timed(() =>
    kuzu.query("CALL CREATE_VECTOR_INDEX('V', 'near', 'value', metric := 'cosine')"),
  );
  const search = await timedQueries(
    queries,
    asking((q) => `CALL QUERY_VECTOR_INDEX('V', 'near', ${q}, ${K}) RETURN node.id ORDER BY distance`),
    1,
  );
  return { exact, build, search };
}

/** It is native code, which npm builds only where there is a C++ compiler. */
async function vectorsInHnswlib(vectors, queries) {
  const library = await import("hnswlib-node").catch(() => undefined);
  if (!library) return {};
  const index = new library.default.HierarchicalNSW("cosine", DIMENSIONS);
  const [points, goals] = [vectors, queries].map((some) => some.map((vector) => Array.from(vector)));
  const build = await timed(() => {
    index.initIndex(points.length, 16, 100);
    for (const [id, point] of points.entries()) index.addPoint(point, id);
  });
  index.setEf(128);
  return { build, search: await timedQueries(goals, (goal) => index.searchKnn(goal, K).neighbors) };
}

async function benchmarkVectors() {
  const draw = clusteredVectors(DIMENSIONS, CLUSTERS);
  const vectors = Array.from({ length: Number(flags.vectors) }, draw);
  const queries = Array.from({ length: Number(flags.queries) }, draw);
  const ebb = await vectorsInEbb(vectors, queries);
  const kuzu = await vectorsInKuzu(vectors, queries);
  const native = await vectorsInHnswlib(vectors, queries);
  assert.ok(recall(ebb.exact, kuzu.exact) > 0.99, "the exact searches differ by more than rounding");
  row("exact top 10", ebb.exact, "kuzu-wasm", kuzu.exact, 10);
  row("vector index, build", ebb.build, "kuzu-wasm", kuzu.build, 20);
  row("vector index, top 10", ebb.search, "kuzu-wasm", kuzu.search, 50);
  row("vector index, build", ebb.build, "hnswlib-node", native.build);
  row("vector index, top 10", ebb.search, "hnswlib-node", native.search);
  return Object.entries({ Ebb: ebb, "kuzu-wasm": kuzu, "hnswlib-node": native })
    .filter(([, { search }]) => search)
    .map(([name, { search }]) => `Recall at 10 of ${name}: ${recall(search, ebb.exact).toFixed(3)}`);
}

async function benchmarkText() {
  const draw = zipfTexts(VOCABULARY);
  const texts = Array.from({ length: Number(flags.documents) }, (_, i) => draw(10 + (i % 21)));
  const queries = Array.from({ length: 4 * Number(flags.queries) }, (_, i) => draw(1 + (i % 3)));
  const { database } = await openEbb(".");
  await load(database, "D", texts);
  const build = await timed(() => database.query("CREATE FULLTEXT INDEX words FOR (d:D) ON EACH [d.value]"));
  const ask = async (text, q) => (await database.query(text, { q })).rows;
  const call = "CALL db.index.fulltext.queryNodes('words', $q) YIELD node, score";
  const search = await timedQueries(queries, (q) => ask(`${call} RETURN node.id, score LIMIT ${K}`, q));

  const mini = new MiniSearch({ fields: ["value"] });
  const documents = texts.map((value, id) => ({ id, value }));
  const peerBuild = await timed(() => mini.addAll(documents));
  const peerSearch = await timedQueries(queries, (q) => mini.search(q).slice(0, K), 1);
  // Its BM25 is another variant, so only what matches can be compared.
  for (const q of queries.slice(0, 20)) {
    assert.deepEqual(await ask(`${call} RETURN count(*)`, q), [[mini.search(q).length]], q);
  }
  await database.close();
  row("text index, build", build, "MiniSearch", peerBuild, 2);
  row("text index, top 10", search, "MiniSearch", peerSearch, 10);
}

const only = flags.only.split(",");
console.log(
  "| Workload | Ebb, ms | Peer | Peer, ms | Peer ÷ Ebb | Goal |\n| --- | ---: | --- | ---: | ---: | ---: |",
);
const recalls = only.includes("vectors") ? await benchmarkVectors() : [];
if (only.includes("text")) await benchmarkText();
console.log(["", ...recalls].join("\n"));
