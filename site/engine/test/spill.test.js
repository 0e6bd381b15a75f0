import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { buffers } from "../dist/runtime/buffers.js";
import { cell, open } from "./open.js";

const ROWS = 50_000;
const SORT = `UNWIND range(0, ${ROWS - 1}) AS i WITH i * 7919 % ${ROWS} AS k ORDER BY k`;

/** Opens a database that spills early, to a folder of the test's own. */
async function openSpilling(t) {
  const folder = mkdtempSync(join(tmpdir(), "ebb-test-"));
  const variable = process.platform === "win32" ? "TEMP" : "TMPDIR";
  const usual = tmpdir();
  process.env[variable] = folder;
  t.after(() => {
    process.env[variable] = usual;
    rmSync(folder, { recursive: true, force: true });
  });
  const db = await open(t);
  await db.query("SET work_mem = '64kB'");
  return { db, folder };
}

test("a sort that spills to a file gives the right answer", async (t) => {
  const { db, folder } = await openSpilling(t);
  let last;
  const onSample = (sample) => {
    last = sample;
  };
  const { rows, memory } = await db.query(`${SORT} RETURN k`, {}, { onSample });
  assert.deepEqual(rows.flat(), [...Array(ROWS).keys()]);
  assert.ok(memory.spilled_bytes > ROWS * 8);
  assert.equal(memory.spill_storage, "file");
  assert.deepEqual([last.spilled_bytes, last.spill_storage], [memory.spilled_bytes, "file"]);
  assert.deepEqual(readdirSync(folder), []);
});

const skip = !existsSync("/proc/self/fd") && "this system does not list a process's open files";

test("the file has no name, and is closed however its statement ends", { skip }, async (t) => {
  const { db, folder } = await openSpilling(t);
  const openFiles = () => readdirSync("/proc/self/fd").length;
  const before = openFiles();
  for (const end of [(stream) => stream.return(), () => db.close()]) {
    await db.query(`${SORT} RETURN count(k)`);
    await assert.rejects(db.query(`${SORT} RETURN 1 / (k - 40000)`), { code: "DivisionByZero" });
    assert.equal(openFiles(), before);

    const stream = db.stream(`${SORT} RETURN k`);
    await stream.next();
    assert.deepEqual([openFiles(), readdirSync(folder)], [before + 1, []]);
    await end(stream);
    assert.equal(openFiles(), before);
  }
});

test("a folder that cannot be written is named, and the statement changes nothing", async (t) => {
  const { db, folder } = await openSpilling(t);
  rmSync(folder, { recursive: true });
  await assert.rejects(db.query(`CREATE () WITH 1 AS x ${SORT} RETURN k`), (error) => {
    assert.equal(error.code, "SpillFailed");
    return error.message.includes(`no such file or directory, in the folder ${folder}`);
  });
  assert.equal(await cell(db, "MATCH (n) RETURN count(n)"), 0);
});

test("buffers keep what crosses their pages, and refuse to grow without end", () => {
  const file = buffers.create();
  const edge = 2 ** 20;
  file.write(Uint8Array.of(1, 2, 3, 4), edge - 2);
  const read = (offset) => {
    const buffer = new Uint8Array(8);
    return [...buffer.subarray(0, file.read(buffer, offset))];
  };
  assert.deepEqual([read(edge - 3), read(edge), read(edge + 2)], [[0, 1, 2, 3, 4], [3, 4], []]);
  assert.throws(() => file.write(Uint8Array.of(1), 2 ** 31), /at most 2 GB/);
});

test("EXPLAIN's result has the plan", async (t) => {
  const { db } = await openSpilling(t);
  const { columns, plan } = await db.query(`EXPLAIN ANALYZE ${SORT} RETURN k`);
  assert.deepEqual(columns, ["plan"]);
  const { actual } = plan.steps.find(({ operator }) => operator === "Sort");
  assert.deepEqual([actual.rows, actual.loops, actual.storage], [ROWS, 1, "Disk"]);
  assert.equal((await db.query("EXPLAIN RETURN 1 + 1")).plan.steps[0].actual, undefined);
  assert.equal("plan" in (await db.query("RETURN 1 AS plan")), false);
});

test("a long stream comes in small batches, and the module does not grow", async (t) => {
  const db = await open(t);
  const linear = [];
  const onSample = ({ linear_bytes }) => linear.push(linear_bytes);
  const text = "UNWIND range(1, 40000) AS i RETURN $s";
  let count = 0;
  for await (const { rows } of db.stream(text, { s: "x".repeat(1000) }, { onSample })) {
    assert.ok(rows.length < 128);
    count += rows.length;
  }
  assert.equal(count, 40_000);
  assert.ok(linear.at(-1) - linear[10] <= 4 << 20);
});
