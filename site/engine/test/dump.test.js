import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { cell, open } from "./open.js";

const dump = readFileSync(new URL("../../../tests/sql/testdata/shop.dump.sql", import.meta.url), "utf8");

test("a dump of PostgreSQL's loads as it is, whatever its lines end with", async (t) => {
  for (const script of [dump, dump.replaceAll("\n", "\r\n")]) {
    const db = await open(t);
    const statements = await db.checkScript(script);
    const lines = script.split("\n");
    for (const { text, line, error } of statements) {
      assert.equal(error, undefined, text);
      assert.ok(lines[line - 1].startsWith(text.split("\n")[0]), text);
    }
    await db.exec(script);
    assert.deepEqual((await db.query("SELECT name FROM customer WHERE id > 1 ORDER BY id")).rows, [
      ["tab\there; 'quote' \\ and\nnewline\r"],
      ["\\."],
      ["名前 é"],
    ]);
  }
});

test("the data of a COPY is never in the module all at once", async (t) => {
  const db = await open(t);
  const padding = "😀".repeat(250);
  await db.query("CREATE TABLE t (kept char(2))");
  const before = (await db.query("SELECT 1")).memory.linear_bytes;
  const data = `😀${" ".repeat(1000)}\n`.repeat(40_000);
  const [, { memory, stats }] = await db.exec(
    `CREATE TABLE u (s text);\nCOPY t FROM stdin;\n${data}\\.\nCOPY u FROM stdin;\n${`a${padding}\n`.repeat(1000)}\\.`,
  );
  assert.equal(stats.rows_inserted, 40_000);
  assert.ok(
    memory.linear_bytes - before < data.length / 2,
    `it grew by ${memory.linear_bytes - before} bytes`,
  );
  assert.equal(await cell(db, "SELECT count(*) FROM u WHERE s = $s", { s: `a${padding}` }), 1000);
});

test("what only looks like a COPY stays as it is", async (t) => {
  const db = await open(t);
  const text = "\nCOPY t FROM stdin;\n1\n\\.\n";
  const [{ rows }] = await db.exec(`SELECT '${text}'; SELECT 2`);
  assert.deepEqual(rows, [[text]]);
});
