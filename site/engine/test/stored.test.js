import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Ebb } from "ebbgraph";
import { CLI, cell, newPath, open } from "./open.js";

const COUNT = "MATCH (n) RETURN count(n)";

const cli = (path, text) =>
  spawnSync(CLI, ["run", "--engine", "native", "--db", path, "--format", "csv", "-c", text], {
    encoding: "utf8",
  });

test("a named database is a file that the CLI shares", async (t) => {
  const name = newPath(t);
  const db = await Ebb.open({ name });
  await db.query("CREATE (:City {name: 'Mazatlán'})");
  await db.query("BEGIN");
  await db.query("CREATE (:Uncommitted)");
  await assert.rejects(db.save(), { code: "TransactionOpen" });
  await db.close();
  assert.match(cli(name, "MATCH (c) CREATE (c)-[:NEAR]->(:Sea) RETURN c.name").stdout, /Mazatlán/);
  assert.equal(await cell(await open(t, { name }), COUNT), 2);
});

test("saved bytes open in memory, and replace a file", async (t) => {
  const db = await open(t);
  await db.query("UNWIND range(1, 20000) AS i CREATE (:V {i: i})");
  const bytes = await db.save();
  const copy = await open(t, { from: bytes });
  await copy.query("CREATE ()");
  assert.deepEqual([await cell(db, COUNT), await cell(copy, COUNT)], [20000, 20001]);

  const name = newPath(t);
  cli(name, "CREATE (:Old)");
  const before = readFileSync(name);
  for (const [from, code] of [
    [bytes.subarray(0, 5000), "DamagedDatabase"],
    [new Blob(["id,name\n"]), "NotADatabase"],
    [new Uint8Array(), "NotADatabase"],
    ["graph.ebb", "InvalidArgumentValue"],
  ]) {
    await assert.rejects(Ebb.open({ name, from }), { code });
  }
  assert.deepEqual(readFileSync(name), before);
  await (await Ebb.open({ name, from: new Blob([bytes]) })).close();
  assert.match(cli(name, COUNT).stdout, /20000/);
});

test("a cut copy replaces nothing, and a good one replaces a damaged file", async (t) => {
  const source = await open(t);
  await source.query("UNWIND range(1, 20000) AS i CREATE (:V {i: i})");
  const good = await source.save();
  const name = newPath(t);
  const grown = await Ebb.open({ name });
  await grown.query("UNWIND range(1, 5000) AS i CREATE (:Old {i: i})");
  await grown.close();
  const before = readFileSync(name);
  for (const whole of [good, before]) {
    for (const length of [whole.length >> 1, whole.length - 1]) {
      await assert.rejects(Ebb.open({ name, from: whole.subarray(0, length) }), { code: "DamagedDatabase" });
      assert.deepEqual(readFileSync(name), before);
    }
  }

  const garbled = Buffer.from(before).fill(0xff, 20, 400);
  for (const damaged of [before.subarray(0, before.length >> 1), before.subarray(0, 100), garbled]) {
    writeFileSync(name, damaged);
    await assert.rejects(Ebb.open({ name }), { code: "DamagedDatabase" });
    await (await Ebb.open({ name, from: good })).close();
    assert.match(cli(name, COUNT).stdout, /20000/);
  }
});

test("opening tells of an unfinished write, and whether the database is kept", async (t) => {
  const name = newPath(t);
  const first = await Ebb.open({ name });
  await first.query("CREATE ()");
  assert.deepEqual([first.warning, await first.persisted()], [undefined, true]);
  await first.close();

  appendFileSync(name, "half a frame");
  const copy = await open(t, { from: readFileSync(name) });
  assert.match(copy.warning, /unfinished write/);
  assert.equal(await copy.persisted(), false);
  assert.match((await open(t, { name })).warning, /unfinished write/);
});

test("a role cannot save", async (t) => {
  await assert.rejects((await open(t, { role: "clerk" })).save(), { code: "NotTheOwner" });
});

test("remove deletes a database, and nothing else", async (t) => {
  const name = newPath(t);
  await Ebb.remove(name);
  await (await Ebb.open({ name })).close();
  await Ebb.remove(name);
  assert.equal(existsSync(name), false);

  writeFileSync(name, "a thesis");
  await assert.rejects(Ebb.remove(name), { code: "NotADatabase" });
  await assert.rejects(Ebb.open({ name }), { code: "NotADatabase" });
  assert.equal(readFileSync(name, "utf8"), "a thesis");
  await assert.rejects(Ebb.open({ name: join(name, "below") }), { code: "StorageUnavailable" });
  await assert.rejects(Ebb.open({ name: "" }), { code: "InvalidArgumentValue" });
  await assert.rejects(Ebb.open({ path: "graph.ebb" }), /no option "path": the options are name,/);
  await assert.rejects(Ebb.open("graph.ebb"), { code: "InvalidArgumentValue" });
  await assert.rejects((await Ebb.open()).connect({ user: "guest" }), /no option "user"/);
});
