import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { COMMAND, openEbb } from "./engines/ebb.js";
import { EDGES_PER_VERTEX } from "./fixture.js";
import { median } from "./statistics.js";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** The files that a browser must fetch to run each engine. */
const DOWNLOADS = {
  ebb: [["../../site/engine/dist", /^(?!node).*\.(wasm|js)$/]],
  kuzu: [["node_modules/kuzu-wasm/sync", /^index\.js$/]],
  ladybug: [["node_modules/@ladybugdb/wasm-core/sync", /^index\.js$/]],
  duckdb: [
    ["node_modules/@duckdb/duckdb-wasm/dist", /^duckdb-(eh\.wasm|browser\.mjs|browser-eh\.worker\.js)$/],
  ],
  age: [
    ["node_modules/@electric-sql/pglite/dist", /^(index\.js|[^/]*\.(wasm|data))$/],
    ["node_modules/@electric-sql/pglite-age/dist", /^age\.tar\.gz$/],
  ],
};

/** Gives a Map of each engine to its `{ times }` from import to first answer. */
export function startUp(engines, { runs }) {
  const series = engines.filter((engine) => engine in DOWNLOADS).map((engine) => [engine, { times: [] }]);
  for (let round = 0; round <= runs; round++) {
    for (const [engine, { times }] of round % 2 ? series : series.toReversed()) {
      const ms = Number(execFileSync(process.execPath, [here("first-answer.js"), engine]));
      if (round > 0) times.push(ms);
    }
  }
  return new Map(series);
}

/** Gives rows of a name and a figure. */
export async function footprint(engines, folder, graph, options) {
  const downloads = engines
    .filter((engine) => engine in DOWNLOADS)
    .map((engine) => [`download of ${engine}, gzipped`, `${(gzippedBytes(engine) / 1e6).toFixed(2)} MB`]);
  const ebb = await openEbb(folder);
  const rows = [
    ...downloads,
    ...(await storage(ebb, graph, options)),
    await samplingCost(ebb.database, options),
  ];
  await ebb.database.close();
  return engines.includes("wazero") ? [...rows, ...commandStart(folder, options)] : rows;
}

function gzippedBytes(engine) {
  const files = DOWNLOADS[engine].flatMap(([folder, pattern]) =>
    readdirSync(here(folder), { recursive: true })
      .filter((name) => pattern.test(name))
      .map((name) => readFileSync(join(here(folder), name))),
  );
  return gzipSync(Buffer.concat(files), { level: 9 }).length;
}

async function storage(ebb, graph, { size }) {
  const graphBytes = async () => (await ebb.database.query("RETURN 1")).memory.graph_bytes;
  await ebb.loadVertices(graph);
  const vertexBytes = await graphBytes();
  await ebb.loadEdges(graph);
  const edgeBytes = (await graphBytes()) - vertexBytes;
  return [
    ["bytes for a vertex with two integers", (vertexBytes / size).toFixed(1)],
    ["bytes for an edge, with all adjacency", (edgeBytes / size / EDGES_PER_VERTEX).toFixed(1)],
  ];
}

async function samplingCost(database, { runs }) {
  const time = async (options) => {
    const began = performance.now();
    await database.query("MATCH (n:V) SET n.k = n.k + 1", {}, options);
    return performance.now() - began;
  };
  const ratios = [];
  for (let pair = 0; pair < 40 * runs; pair++) {
    const [before, sampled, after] = [await time(), await time({ onSample() {} }), await time()];
    ratios.push((2 * sampled) / (before + after));
  }
  return ["cost of memory samples in set-existing", `${(100 * (median(ratios) - 1)).toFixed(1)}%`];
}

function commandStart(folder, { runs }) {
  const cache = mkdtempSync(join(folder, "cache"));
  const seconds = () => {
    const began = performance.now();
    execFileSync(COMMAND, ["run", "-c", "RETURN 1"], {
      env: { ...process.env, EBB_CACHE_DIR: cache },
      stdio: "pipe",
    });
    return (performance.now() - began) / 1000;
  };
  return [
    ["`ebb run -c 'RETURN 1'`, cold cache", `${seconds().toFixed(2)} s`],
    ["`ebb run -c 'RETURN 1'`, warm cache", `${median(Array.from({ length: runs }, seconds)).toFixed(2)} s`],
  ];
}
