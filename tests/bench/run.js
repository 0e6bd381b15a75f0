import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { ENGINES } from "./engines/index.js";
import { footprint, startUp } from "./footprint.js";
import { writeAirRoutes, writePlantedGraph, writeRandomGraph } from "./graphs.js";
import { measure } from "./measure.js";
import { report } from "./report.js";
import { writeSocialGraph } from "./social-graph.js";
import { Thread } from "./thread.js";
import { workloads } from "./workloads.js";

const NAMES = [...workloads({ size: 1, widths: [2] }).map(({ name }) => name), "start-up", "footprint"];

const FLAGS = {
  only: ['workloads, of which "social" is all that start so', NAMES.join()],
  engines: ["engines", Object.keys(ENGINES).join()],
  size: ["vertices", "100000"],
  widths: ["properties on each vertex that is updated", "2,100"],
  runs: ["timed runs of each, after one warm-up", "5"],
  reads: ["point reads in each run", "1000"],
  "warm-ms": ["least time for the warm-up of a read", "1000"],
  "budget-ms": ["time after which an engine gets no more runs of a workload", "5000"],
  "timeout-ms": ["most time for one run", "30000"],
  "air-routes": [
    "that data set's folder",
    fileURLToPath(new URL("../../../shared/data/air-routes", import.meta.url)),
  ],
};

const USAGE = `Usage: node tests/bench/run.js [flags]

${Object.entries(FLAGS)
  .map(([flag, [meaning, byDefault]]) => `  --${flag.padEnd(11)} ${meaning} (${byDefault})`)
  .join("\n")}

To profile the module: node --cpu-prof tests/bench/run.js --engines ebb`;

function readOptions() {
  const options = Object.entries(FLAGS).map(([flag, [, text]]) => [flag, { type: "string", default: text }]);
  const { values } = parseArgs({ options: { ...Object.fromEntries(options), help: { type: "boolean" } } });
  const names = (flag, known) =>
    [...new Set(values[flag].split(","))].map((name) => {
      if (!known.includes(name)) throw new Error(`--${flag} does not know "${name}"`);
      return name;
    });
  const count = (flag, least, text = values[flag]) => {
    if (!/^\d+$/.test(text) || Number(text) < least) {
      throw new Error(`--${flag} takes a whole number from ${least} up, not "${text}"`);
    }
    return Number(text);
  };
  return {
    help: values.help,
    only: names("only", [...NAMES, "social"]).flatMap((name) =>
      name === "social" ? NAMES.filter((other) => other.startsWith("social-")) : name,
    ),
    engines: names("engines", Object.keys(ENGINES)),
    size: count("size", 2),
    widths: values.widths.split(",").map((width) => count("widths", 2, width)),
    runs: count("runs", 2),
    reads: count("reads", 1),
    warmMs: count("warm-ms", 0),
    budgetMs: count("budget-ms", 0),
    timeoutMs: count("timeout-ms", 1),
    airRoutes: values["air-routes"],
  };
}

async function benchmark(options, folder) {
  const { only, engines } = options;
  const graphs = { random: writeRandomGraph(folder, options.size) };
  graphs.planted = writePlantedGraph(folder, options.size);
  graphs.plantedUndirected = { ...graphs.planted, undirected: true };
  if (only.some((name) => name.startsWith("social-"))) graphs.social = writeSocialGraph(folder, options.size);
  if (existsSync(options.airRoutes)) graphs.air = writeAirRoutes(folder, options.airRoutes);
  const threads = new Map(engines.map((engine) => [engine, new Thread(engine, folder, graphs)]));
  const results = new Map();
  try {
    for (const workload of workloads(options).filter(({ name }) => only.includes(name))) {
      const lacksData = workload.start.graph && !graphs[workload.start.graph];
      console.error(
        lacksData ? `Skipped ${workload.name}: see --air-routes.` : `Measuring ${workload.name}…`,
      );
      if (!lacksData) results.set(workload, await measure(workload, threads, options));
    }
  } finally {
    for (const thread of threads.values()) await thread.close();
  }
  if (only.includes("start-up")) results.set({ name: "start-up", goal: 4 }, startUp(engines, options));
  const sizes = only.includes("footprint") ? await footprint(engines, folder, graphs.random, options) : [];
  return report(results, engines, sizes, options);
}

let options;
try {
  options = readOptions();
} catch (error) {
  console.error(`${error.message}\n\n${USAGE}`);
  process.exit(2);
}
const folder = mkdtempSync(join(tmpdir(), "ebb-bench-"));
try {
  console.log(options.help ? USAGE : await benchmark(options, folder));
} finally {
  rmSync(folder, { recursive: true });
}
