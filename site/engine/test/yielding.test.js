import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { mock, test } from "node:test";
import { Ebb } from "ebbgraph";
import { cell, newPath, open } from "./open.js";

const COUNT = "MATCH (n) RETURN count(n)";
const CANCELLED = { class: "Cancelled", cause: "enough" };
const VERTICES = 200_000;

async function fill(db) {
  await db.query("CREATE INDEX FOR (v:V) ON (v.s)");
  await db.query(`UNWIND range(1, ${VERTICES}) AS i CREATE (:V {s: 'vertex ' + toString(i)})`);
}

/** Runs a call, and `onTurn` at each turn of the event loop until it settles. It gives the number of turns. */
async function turnsDuring(call, onTurn = () => {}) {
  let turns = 0;
  const tick = () => {
    onTurn(++turns);
    next = setImmediate(tick);
  };
  let next = setImmediate(tick);
  // On this clock every step uses up its slice, so the turns do not depend on the machine's speed.
  let now = performance.now();
  const clock = mock.method(performance, "now", () => (now += 10));
  await call().finally(() => {
    clearImmediate(next);
    clock.mock.restore();
  });
  return turns;
}

/** Runs a call with a signal that aborts at the first turn of the event loop for which `when` holds. */
function abortedWhen(when, call) {
  const stop = new AbortController();
  return turnsDuring(
    () => call(stop.signal),
    (turn) => when(turn) && stop.abort("enough"),
  );
}

test("saving and opening let the event loop turn, and can be cancelled", async (t) => {
  const db = await open(t);
  await fill(db);
  await assert.rejects(
    abortedWhen(
      (turn) => turn === 2,
      (signal) => db.save({ signal }),
    ),
    CANCELLED,
  );
  const from = await db.save();

  const name = newPath(t);
  const old = await Ebb.open({ name });
  await old.query("CREATE (:Old)");
  await old.close();
  const before = readFileSync(name);
  await assert.rejects(Ebb.open({ name, from, signal: AbortSignal.abort("enough") }), CANCELLED);
  // The file grows once the copy has been read, and is being written.
  const isWriting = () => statSync(name).size > before.length;
  await assert.rejects(
    abortedWhen(isWriting, (signal) => Ebb.open({ name, from, signal })),
    CANCELLED,
  );
  const kept = await Ebb.open({ name });
  assert.deepEqual([await cell(kept, COUNT), kept.warning], [1, undefined]);
  await kept.close();

  await (await Ebb.open({ name, from })).close();
  assert.equal(await cell(await open(t, { name }), COUNT), VERTICES);
});

test("a rollback lets the event loop turn", async (t) => {
  const db = await open(t);
  await fill(db);
  const change = "MATCH (v:V) SET v.s = v.s + '!'";
  await db.query("BEGIN");
  await db.query(change);
  assert.ok((await turnsDuring(() => db.query("ROLLBACK"))) >= 2);

  const other = await db.connect();
  await other.query("BEGIN");
  await other.query(change);
  assert.ok((await turnsDuring(() => other.close())) >= 2);

  const stream = db.stream(`${change} RETURN v.s`);
  while ((await stream.next()).value.stats.properties_set < VERTICES * 0.9);
  assert.ok((await turnsDuring(() => stream.return())) >= 2);
  assert.equal(await cell(db, "MATCH (v:V) WHERE v.s ENDS WITH '!' RETURN count(v)"), 0);
});

test("rewriting the file can be cancelled, and loses nothing", async (t) => {
  const name = newPath(t);
  const db = await Ebb.open({ name });
  await fill(db);
  const size = statSync(name).size;
  const isWriting = () => statSync(name).size > size;
  await assert.rejects(
    abortedWhen(isWriting, (signal) => db.query("VACUUM", {}, { signal })),
    CANCELLED,
  );
  await db.close();
  assert.equal(await cell(await open(t, { name }), COUNT), VERTICES);
});
