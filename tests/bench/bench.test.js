import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { writeRandomGraph } from "./graphs.js";
import { measure } from "./measure.js";
import { report } from "./report.js";
import { SOCIAL } from "./social.js";
import { writeSocialGraph } from "./social-graph.js";
import { median, variation } from "./statistics.js";
import { Thread } from "./thread.js";
import { scatteredIds } from "./trial.js";
import { workloads } from "./workloads.js";

const SMALL = { size: 50, widths: [2, 5], runs: 2, reads: 20, warmMs: 0, budgetMs: 1e9, timeoutMs: 60_000 };

test("the median and the coefficient of variation", () => {
  assert.equal(median([10, 9, 2]), 9);
  assert.equal(median([10, 9, 2, 1]), 5.5);
  assert.equal(variation([3, 4, 5]), 0.25);
});

test("ratios are of medians, the peer's and the wide one's on top, and a failure is named", () => {
  const series = (ebb, kuzu) =>
    new Map(
      Object.entries({ ebb: { times: ebb }, kuzu: { times: kuzu }, age: { failure: "timed out after 3 s" } }),
    );
  const results = new Map([
    [{ name: "set", width: 2, goal: 25 }, series([3, 4, 5], [80])],
    [{ name: "set", width: 5, goal: 25 }, series([5, 5, 5], [160, 160])],
  ]);
  const text = report(results, ["ebb", "kuzu", "age"], [], SMALL).replace(/ +/g, " ");
  assert.ok(text.includes("| set, 2 properties | 4.00 ±25% | 80.00 (n=1) | timed out | 20.0 | | 25 |"), text);
  assert.ok(text.includes("| set | 1.25 | 2.00 | |"), text);
  assert.ok(text.includes("- age, set, 5 properties: timed out after 3 s"), text);
});

test("the social network's summary has the geometric mean and the worst row, without a peer's failure", () => {
  const row = (name, ebb, duckdb) => [
    { name, start: { graph: "social" } },
    new Map(Object.entries({ ebb: { times: [ebb] }, duckdb })),
  ];
  const results = new Map([
    row("a", 1, { times: [32] }),
    row("b", 4, { times: [2] }),
    row("c", 1, { failure: "full" }),
  ]);
  const text = report(results, ["ebb", "duckdb"], [], SMALL).replace(/ +/g, " ");
  assert.ok(text.includes("| duckdb | 2 | 4.0 | 0.5, b |"), text);
});

test("Ebb, LadybugDB and DuckDB agree on the social network", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "ebb-bench-"));
  const graphs = { social: writeSocialGraph(folder, 2000) };
  const engines = ["ebb", "ladybug", "duckdb"];
  const threads = new Map(engines.map((engine) => [engine, new Thread(engine, folder, graphs)]));
  t.after(async () => {
    for (const thread of threads.values()) await thread.close();
    rmSync(folder, { recursive: true });
  });
  for (const workload of SOCIAL) {
    const series = await measure(workload, threads, { ...SMALL, runs: 1 });
    const outcomes = engines.map((engine) => series.get(engine).failure ?? series.get(engine).times.length);
    assert.deepEqual(outcomes, [1, 1, 1], workload.name);
  }
});

test("point reads are of varied ids", () => {
  const ids = scatteredIds(100_000, 1000, 1);
  assert.ok(new Set(ids).size > 980 && ids.every((id) => id >= 1 && id <= 100_000));
  assert.notDeepEqual(scatteredIds(100_000, 1000, 2), ids);
});

test("Ebb and Kuzu agree on each workload; a difference stops the run, and a time-out does not", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "ebb-bench-"));
  const graphs = { random: writeRandomGraph(folder, SMALL.size) };
  const threads = new Map(["ebb", "kuzu"].map((engine) => [engine, new Thread(engine, folder, graphs)]));
  t.after(async () => {
    for (const thread of threads.values()) await thread.close();
    rmSync(folder, { recursive: true });
  });
  const all = workloads({ ...SMALL, widths: [5] }).filter(
    ({ start }) => !start.graph || start.graph in graphs,
  );
  for (const workload of all) {
    for (const [engine, { times, failure }] of await measure(workload, threads, { ...SMALL, runs: 1 })) {
      assert.deepEqual([failure, times.length], [undefined, 1], `${workload.name} on ${engine}`);
    }
  }
  await assert.rejects(
    measure({ ...all[0], cypher: "MATCH (n:V) SET n.k = n.k" }, threads, SMALL),
    /kuzu gave .* ebb/,
  );

  const endless = {
    name: "endless",
    start: { graph: "random" },
    cypher: "MATCH (a)-[*]-(b) RETURN count(*)",
  };
  const ebbAlone = new Map([["ebb", threads.get("ebb")]]);
  const series = await measure(endless, ebbAlone, { ...SMALL, timeoutMs: 100 });
  assert.equal(series.get("ebb").failure, "timed out after 0.1 s");
});
