// The failures that workerd cannot be made to have. These parts of the Worker run in Node as they are.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { runInNewContext } from "node:vm";
import { getShare, putShare } from "../../wasm/worker/share.js";
import { inTurn } from "../../wasm/worker/turn.js";

/** Runs requests together, and gives the most that had the turn at once. */
async function mostAtOnce(requests) {
  let [now, most] = [0, 0];
  const work = async () => {
    most = Math.max(most, ++now);
    await setImmediate();
    now--;
  };
  await Promise.all(Array.from({ length: requests }, () => inTurn(work)));
  return most;
}

test("requests take turns, also after one has failed", async () => {
  await assert.rejects(
    inTurn(() => Promise.reject(new Error("failed"))),
    /failed/,
  );
  assert.equal(await mostAtOnce(50), 1);
});

test("they go on taking turns after one was killed for its CPU time", async () => {
  // V8 ends a script at its timeout as Cloudflare has it do: no catch or finally runs.
  const kill = () => runInNewContext("inTurn(() => { for (;;); })", { inTurn }, { timeout: 50 });
  assert.throws(kill, { code: "ERR_SCRIPT_EXECUTION_TIMEOUT" });
  let hasStarted = false;
  const next = inTurn(async () => (hasStarted = true));
  assert.equal(hasStarted, false, "the killed request still has the turn");
  assert.deepEqual(await Promise.all([next, mostAtOnce(5)]), [true, 1]);
});

test("a failure of KV is a 503, unless the text is there already", async () => {
  const fail = () => Promise.reject(new Error("429 Too Many Requests"));
  const down = { get: fail, put: fail };
  for (const answer of [
    putShare(down, "a"),
    putShare({ ...down, get: async () => null }, "a"),
    getShare(down, "A".repeat(22)),
  ]) {
    const response = await answer;
    assert.deepEqual([response.status, (await response.json()).error.code], [503, "StorageUnavailable"]);
  }
  assert.equal((await putShare({ ...down, get: async () => "v1\na" }, "a")).status, 201);
});
