// The debugger's parts that need no browser, on the engine in Node.
import { expect, test } from "@playwright/test";
import { Ebb } from "ebbgraph";
import { clausesOf } from "../src/debugger/clauses.ts";
import { findingOf } from "../src/memory/finding.ts";
import { blocksOf, MOST_BLOCKS, MOST_FRAMES, Recording } from "../src/memory/recording.ts";
import { Trace } from "../src/memory/trace.ts";

let db;
test.beforeAll(async () => {
  db = await Ebb.open();
  await db.query("CREATE TABLE t (k integer PRIMARY KEY, s text)");
  await db.query("UNWIND range(1, 20000) AS i CREATE (:V {k: i})");
});
test.afterAll(() => db.close());

async function record(text) {
  const trace = new Trace();
  await db.query(
    text,
    {},
    trace.watch({ text, line: 1, column: 1 }, "traced", () => {}),
  );
  return trace;
}

test("a recording stays within its bounds, spread over the run, and keeps its peak", () => {
  const source = {};
  for (const blocks of [10, 20_000]) {
    const recording = new Recording();
    const inspection = { contexts: [], slabs: [{ sizes: Array(blocks) }] };
    for (let rows = 1; rows <= 2000; rows++)
      recording.add({ rows, source, inspection, working: rows === 777 ? 2 : 1 });
    const { frames, peak } = recording;
    expect(frames.length).toBe(Math.min(MOST_FRAMES, MOST_BLOCKS / blocksOf(peak)));
    expect([peak.rows, frames.includes(peak), frames.at(-1).rows]).toEqual([777, true, 2000]);
    const gaps = frames.map(({ rows }, i) => rows - (frames[i - 1]?.rows ?? 0));
    expect(Math.max(...gaps)).toBeLessThan((3 * 2000) / frames.length);
  }
});

test("a short statement keeps its batches beside a long one", () => {
  const recording = new Recording();
  const [inspection, short, long] = [{ contexts: [], slabs: [] }, {}, {}];
  for (let i = 1; i <= 24; i++) recording.add({ rows: 40 * i, source: short, inspection, working: 1 });
  for (let i = 1; i <= 500; i++) recording.add({ rows: 10_000 * i, source: long, inspection, working: 1 });
  expect(recording.frames.filter(({ source }) => source === short).length).toBeGreaterThan(10);
});

test("each operator is found in its own clause of the text", async () => {
  const cases = [
    [
      "/* 😀 */ UNWIND ['é', 'WITH'] AS s",
      "MATCH (n:V {k: 1}) WHERE s STARTS WITH 'W'",
      "RETURN n.set + 1 ORDER BY s",
    ],
    ["MERGE (n:W {k: 1})", "ON CREATE SET n.s = 1", "ON MATCH SET n.s = 2"],
    ["MATCH (n:W)", "OPTIONAL MATCH (n)-->(m) WHERE NOT (m)-->()", "DETACH DELETE n"],
    ["SELECT s, count(*)", "FROM t WHERE k > 1", "GROUP BY s"],
    ["UPDATE t SET s = 'x'", "WHERE k > 1"],
  ];
  for (const clauses of cases) {
    const text = clauses.join("\n");
    const spans = clausesOf({ text }, (await record(text)).activity.operators);
    expect(spans.every((found) => found.length > 0)).toBe(true);
    const found = new Set(spans.flat().map(({ from, to }) => text.slice(from, to)));
    expect([...found].sort()).toEqual(clauses.map((clause) => clause.replace("/* 😀 */ ", "")).sort());
  }
  const text = "MATCH (n:V {k: 1}) CALL { WITH n MATCH (n)--(m) RETURN count(m) AS c } RETURN c";
  const spans = clausesOf({ text }, (await record(text)).activity.operators).flat();
  expect(spans.map(({ from, to }) => text.slice(from, to))).toContain("RETURN count(m) AS c");
});

test("the sentence names the setting that bears on the peak", async () => {
  const cases = [
    ["batch_rows = 1024", "MATCH (n:V) RETURN sum(n.k * 2)", /scratch took .* whose size batch_rows sets/],
    [
      "scratch_lifetime = statement",
      "MATCH (n:V) RETURN sum(n.k * 2)",
      /piled up because scratch_lifetime is statement/,
    ],
    ["work_mem = '4MB'", "MATCH (n:V) SET n.k = n.k + 0", /undo took .* would spill past work_mem, 4 MiB/],
    [
      "work_mem = '512kB'",
      "MATCH (n:V) WITH n ORDER BY -n.k RETURN count(n)",
      /for Sort, and spilled past work_mem, 512 KiB/,
    ],
    ["work_mem = '64kB'", "MATCH (n:V) RETURN size(collect(toString(n.k)))", /only memory_limit bounds that/],
    ["work_mem = '4MB'", "MATCH (n:V) RETURN n LIMIT 300", /mostly for the result, .* whatever the settings/],
  ];
  for (const [setting, text, sentence] of cases) {
    await db.query("RESET ALL");
    await db.query(`SET ${setting}`);
    expect(findingOf(await record(text)).replaceAll("`", "")).toMatch(sentence);
  }
});
