import assert from "node:assert/strict";
import { test } from "node:test";
import { Stepper } from "ebbgraph";
import { cell, ENDLESS, newPath, open } from "./open.js";

const UPDATE = "MATCH (n:V) SET n.k = n.k + 1";

/** A stepper, and a way to wait for its next pause. */
function stepping() {
  let notify;
  const stepper = new Stepper(() => notify());
  const next = () =>
    new Promise((resolve) => {
      notify = resolve;
      stepper.step();
    });
  return { stepper, next };
}

test("a stepper stops at each batch, where the sample's inspection is db.inspect()", async (t) => {
  const db = await open(t, { name: newPath(t) });
  await db.query("UNWIND range(1, 30) AS i CREATE (:V {k: 0})");
  const { stepper, next } = stepping();
  let sample;
  const onSample = (taken) => {
    sample = taken;
  };
  stepper.pause();
  const done = db.query(UPDATE, {}, { stepper, onSample });
  const stops = [];
  do {
    await next();
    const { contexts, slabs } = await db.inspect();
    assert.deepEqual([sample.inspection.contexts, sample.inspection.slabs], [contexts, slabs]);
    const { operators, operator, gave, stage } = sample.trace;
    stops.push(gave ? `${operators[operator].clause} ${gave}` : stage);
  } while (sample.trace.stage === "running");
  assert.equal(stops.join(), "MATCH 4,SET 4,MATCH 16,SET 16,MATCH 10,SET 10,finished");
  stepper.step();
  assert.equal((await done).stats.properties_set, 30);
  assert.deepEqual([stepper.paused, sample.trace.stage], [false, "ended"]);
  assert.equal(await cell(db, "MATCH (n:V) RETURN sum(n.k)"), 30);
});

test("a running statement pauses, and a signal or closing ends the pause", async (t) => {
  const db = await open(t);
  const { stepper, next } = stepping();
  const stop = new AbortController();
  let endless;
  await new Promise((onSample) => {
    endless = db.query(
      `CREATE (:Doomed) WITH 1 AS one ${ENDLESS} RETURN i`,
      {},
      { stepper, onSample, signal: stop.signal },
    );
  });
  await next();
  assert.ok(stepper.paused);
  stop.abort();
  await assert.rejects(endless, { class: "Cancelled" });
  assert.ok(!stepper.paused);
  assert.equal(await cell(db, "MATCH (n) RETURN count(n)"), 0);

  const reading = db.stream(`${ENDLESS} RETURN i`, {}, { stepper }).next();
  await next();
  await Promise.all([assert.rejects(reading, { code: "DatabaseClosed" }), db.close()]);
});

test("a trace is inspected all along, more and more rarely, and only if it is asked for", async (t) => {
  const db = await open(t);
  await db.query("UNWIND range(1, 300000) AS i CREATE (:V {k: 0})");
  const samplesOf = async (options) => {
    const samples = [];
    await db.query(UPDATE, {}, { ...options, onSample: (sample) => samples.push(sample) });
    return samples;
  };
  assert.ok((await samplesOf({ fineSamples: true })).every(({ trace, inspection }) => !trace && !inspection));

  const samples = await samplesOf({ trace: true });
  const inspected = samples.filter(({ inspection }) => inspection);
  assert.ok(inspected.length > 50 && inspected.length < 150, `${inspected.length} inspections`);
  assert.deepEqual(inspected.at(-1).trace.rows, [300000, 300000]);
  for (const [i, { contexts, inspection, work }] of inspected.entries()) {
    const sums = { graph: 0, undo: 0, statement: 0, scratch: 0, other: 0 };
    for (const { family, total_bytes } of inspection.contexts) sums[family] += total_bytes;
    assert.deepEqual({ ...contexts, other: sums.other }, sums);
    assert.ok(work - (inspected[i - 1]?.work ?? 0) < samples.at(-1).work / 8);
  }
  await assert.rejects(db.query("RETURN 1", {}, { stepper: {} }), { class: "ArgumentError" });
});
