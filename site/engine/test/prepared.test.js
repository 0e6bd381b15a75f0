import assert from "node:assert/strict";
import { test } from "node:test";
import { Ebb } from "ebbgraph";
import { cell, ENDLESS, open } from "./open.js";

test("a prepared statement outlives changes of the schema", async (t) => {
  const db = await open(t);
  const find = await db.prepare("MATCH (n:V {id: $id}) RETURN n.k AS k");
  assert.deepEqual([find.columns, find.parameters], [["k"], ["id"]]);
  const changes = [
    "UNWIND range(0, 9) AS i CREATE (:V {id: i, k: i * i})",
    "CREATE INDEX by_id FOR (n:V) ON (n.id)",
    "RETURN 1",
    "DROP INDEX by_id",
  ];
  for (const [id, change] of changes.entries()) {
    await db.query(change);
    const { columns, rows } = await find.query({ id });
    assert.deepEqual({ columns, rows }, { columns: ["k"], rows: [[id * id]] });
  }
  assert.deepEqual((await find.query({ id: 3 }, { cells: "agtype" })).rows, [["9"]]);
  await assert.rejects(find.query(), { class: "ParameterMissing" });
  await assert.rejects(find.query({ id: new Map() }), { class: "ArgumentError" });
});

test("prepare checks a statement, and does not run it", async (t) => {
  const db = await open(t);
  await assert.rejects(db.prepare("RETURN nope"), { code: "UndefinedVariable", line: 1, column: 8 });
  await assert.rejects(db.prepare(), { class: "ArgumentError" });
  await db.prepare("CREATE ()");
  assert.equal(await cell(db, "MATCH (n) RETURN count(n)"), 0);
});

test("runs that wait keep their own parameters, even if the statement is closed", async (t) => {
  const echo = await (await open(t)).prepare("RETURN $x");
  const values = [1, "é", "long ".repeat(10_000), [2.5], -7];
  const runs = values.map((x) => echo.query({ x }));
  const unread = echo.stream({ x: 1 });
  await echo.close();
  await echo.close();
  assert.deepEqual(
    (await Promise.all(runs)).map(({ rows }) => rows[0][0]),
    values,
  );
  await assert.rejects(echo.query({ x: 1 }), { code: "StatementClosed" });
  await assert.rejects(unread.next(), { code: "StatementClosed" });
});

test("a prepared statement streams, and can be closed by its reader", async (t) => {
  const numbers = await (await open(t)).prepare("UNWIND range(1, $n) AS i RETURN i");
  for await (const _ of numbers.stream({ n: 1e12 })) break;
  let count = 0;
  for await (const { rows } of numbers.stream({ n: 100_000 })) {
    count += rows.length;
    await numbers.close();
  }
  assert.equal(count, 100_000);
});

test("a prepared statement can be cancelled, and run again", async (t) => {
  const endless = await (await open(t)).prepare(`${ENDLESS} RETURN i`);
  for (let run = 0; run < 2; run++) {
    const abort = new AbortController();
    const options = { signal: abort.signal, onSample: () => abort.abort() };
    await assert.rejects(endless.query({}, options), { class: "Cancelled" });
  }
});

test("a role cannot be left", async (t) => {
  const db = await open(t, { role: "clerk" });
  await assert.rejects(db.query("RESET ROLE"), { name: "EbbError" });
  assert.equal(await cell(db, "RETURN current_role()"), "clerk");
  for (const role of ["", null, 1]) await assert.rejects(Ebb.open({ role }), { class: "ArgumentError" });
});
