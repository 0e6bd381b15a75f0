import assert from "node:assert/strict";
import { test } from "node:test";
import { listExperiments, runExperiment } from "ebbgraph/lab";
import { open } from "./open.js";

test("an experiment takes numbers, reports its progress, and names its defaults", async () => {
  const { parameters } = (await listExperiments()).find(({ name }) => name === "tuplestore");
  const fractions = [];
  const onProgress = ({ fraction }) => fractions.push(fraction);
  const report = await runExperiment("tuplestore", { tuples: 3, runs: 2 }, { onProgress });

  assert.deepEqual(Object.keys(report.parameters).sort(), parameters.map(({ name }) => name).sort());
  assert.deepEqual(
    report.cases.map(({ x }) => x),
    [1, 2, 3],
  );
  assert.ok(fractions.length > 1);
  assert.deepEqual(
    fractions,
    fractions.toSorted((a, b) => a - b),
  );
  assert.equal(fractions.at(-1), 1);
});

test("an abort stops a run that would not end", async () => {
  const abort = new AbortController();
  const statement = "UNWIND range(1, 1000000000000) AS i RETURN sum(i % 2)";
  const options = { signal: abort.signal, onProgress: () => abort.abort() };
  await assert.rejects(runExperiment("compare", { setup: "", statement }, options), { code: "Cancelled" });
});

test("errors keep their code and place", async () => {
  await assert.rejects(runExperiment("tuplestore", { tuples: 1.5 }), { code: "InvalidLabParameter" });
  await assert.rejects(runExperiment("compare", { setup: "CREATE ();\nRETURN x" }), {
    code: "UndefinedVariable",
    line: 2,
    column: 8,
  });
});

test("a report has the warning of the file that it started from", async (t) => {
  const whole = await (await open(t)).save();
  const unfinished = new Blob([whole, "the start of a commit"]);
  const { warning } = await open(t, { from: unfinished });
  assert.ok(warning);
  const parameters = { setup: "", statement: "RETURN 1", runs: 2, run_ms: 0 };
  assert.equal((await runExperiment("compare", parameters, { from: unfinished })).warning, warning);
  assert.equal((await runExperiment("compare", parameters, { from: whole })).warning, undefined);
});
