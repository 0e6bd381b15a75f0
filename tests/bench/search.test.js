import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { openEbb } from "./engines/ebb.js";

test("the benchmark of search runs, and its peers agree with Ebb", () => {
  const script = fileURLToPath(new URL("search.js", import.meta.url));
  const sizes = ["--vectors=200", "--documents=500", "--queries=3", "--warm-ms=0"];
  const report = execFileSync(process.execPath, [script, ...sizes], { encoding: "utf8" });
  assert.match(report, /Recall at 10 of Ebb: 1\.000/);
  assert.match(report, /text index, top 10 \| [\d.]+ \| MiniSearch/);
});

test("a Float32Array that views part of a buffer passes as just that part", async () => {
  const { database } = await openEbb(".");
  const { rows } = await database.query("RETURN $v", { v: new Float32Array([1, 0.1, 2, 3]).subarray(1, 3) });
  assert.deepEqual(rows, [[[Math.fround(0.1), 2]]]);
  await database.close();
});
