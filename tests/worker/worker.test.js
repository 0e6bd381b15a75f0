import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { after, before, test } from "node:test";
import { startWorker } from "./server.js";

const ISOLATE_BYTES = 128e6;

let worker;
before(async () => {
  worker = await startWorker();
});
after(() => worker.close());

const ask = (path, init) => fetch(new URL(path, worker.url), init);
async function post(path, body) {
  const response = await ask(path, { method: "POST", body, duplex: "half" });
  return { status: response.status, ...(await response.json()) };
}
const run = (script) => post("api/run", script);
const startsOfGo = async () => (await ask("test/starts")).json();
const refusal = ({ status, error }) => [status, error?.code];

test("serves the page, which is told of short links", async () => {
  const page = await (await ask("/")).text();
  assert.match(page, /<meta name="ebb-share" content="api\/share"/);
  const script = await ask(/<script [^>]*src="([^"]+)"/.exec(page)[1]);
  assert.match(script.headers.get("Content-Type"), /javascript/);
  await script.body.cancel();
  assert.equal((await ask("/missing")).status, 404);
});

test("runs a script on a fresh database, and traces its memory", async () => {
  const script = `UNWIND range(1, $count) AS k CREATE (:V {k: k});
    MATCH (n:V) SET n.k = n.k + 1;
    MATCH (n:V) RETURN count(n) AS n, sum(n.k) AS total, 'é😀<' AS text`;
  for (const _ of [1, 2]) {
    const { status, results, trace } = await run(JSON.stringify({ script, params: { count: 100_000 } }));
    assert.equal(status, 200);
    assert.equal(results[1].stats.properties_set, 100_000);
    const { line, columns, rows } = results[2];
    assert.deepEqual([line, columns, rows], [3, ["n", "total", "text"], [[100_000, 5_000_150_000, "é😀<"]]]);
    const growth = trace.filter(({ statement }) => statement === 0).map(({ contexts }) => contexts.graph);
    assert.ok(growth.length > 1 && growth[0] < growth.at(-1), `${growth}`);
    assert.ok(trace.some(({ statement, contexts }) => statement === 1 && contexts.undo > 0));
  }
});

test("keeps 64-bit integers and floats, and gives agtype on request", async () => {
  const body = (cells) =>
    `{"script": "RETURN $i, $f, 'a'", "params": {"i": 9007199254740993, "f": 1.0}, "cells": "${cells}"}`;
  const text = await (await ask("api/run", { method: "POST", body: body("json") })).text();
  assert.ok(text.includes('"rows":[[9007199254740993,1.0,"a"]]'), text);
  assert.deepEqual((await run(body("agtype"))).results[0].rows, [["9007199254740993", "1.0", '"a"']]);
  assert.deepEqual((await run("\ufeffCREATE TABLE t (a int);\r\nSELECT count(*) FROM t")).results[1].rows, [
    [0],
  ]);
});

test("stops at a failure, and gives its place with the results before it", async () => {
  const { status, results, error } = await run("RETURN 1;\nRETURN 2; RETURN nothing; RETURN 4");
  assert.deepEqual([status, results.length, error.code], [422, 2, "UndefinedVariable"]);
  assert.deepEqual([error.line, error.column], [2, 18]);
});

test("names what is wrong with a request", async () => {
  for (const [body, cause] of [
    ["", /empty/],
    [Buffer.from([0xff]), /UTF-8/],
    ['{"script": "RETURN 1"', /cannot read/],
    ['{"script": 1}', /"script" cannot be a JSON number/],
    ['{"query": "RETURN 1"}', /needs a "script"/],
    ['{"script": "RETURN 1", "cells": "xml"}', /"cells"/],
  ]) {
    const { status, error } = await run(body);
    assert.equal(status, 400);
    assert.match(error.message, cause);
  }
  const got = await ask("api/run");
  assert.deepEqual([got.status, got.headers.get("Allow")], [405, "POST"]);
  assert.deepEqual(refusal(await post("api/other", "a")), [404, "UnknownRoute"]);
});

test("limits the body, whether or not its length is declared", async () => {
  const most = "RETURN 1".padEnd(256 << 10);
  assert.equal((await run(most)).status, 200);
  assert.deepEqual(refusal(await run(`${most} `)), [413, "RequestTooLarge"]);
  assert.deepEqual(refusal(await post("api/share", new Blob([most, " "]).stream())), [
    413,
    "RequestTooLarge",
  ]);
});

test("keeps the connection good after refusing a body", async () => {
  for (let size = 257; size < 4096; size += 64) {
    const body = new Blob([" ".repeat(size << 10)]);
    assert.deepEqual(refusal(await run(size & 64 ? body : body.stream())), [413, "RequestTooLarge"]);
    assert.equal((await run("RETURN 1")).status, 200);
  }
});

test("limits the results of a whole script", async () => {
  const large = "RETURN range(1, 200000);";
  assert.equal((await run(large)).results[0].rows[0][0].length, 200_000);
  for (const script of [large + large, "UNWIND range(1, 1000000000000) AS i RETURN i"])
    assert.deepEqual(refusal(await run(script)), [422, "ResultTooLarge"]);
});

test("limits the work of a whole script, whatever it sets", async () => {
  const count = (rows) => `UNWIND range(1, ${rows}) AS i RETURN count(*);`;
  const endless = await run(`SET statement_timeout = 0; SET batch_rows = 100000; ${count(1e12)}`);
  assert.deepEqual(refusal(endless), [422, "TooMuchWork"]);
  assert.ok(endless.trace.at(-1).work < 51e6);
  for (const script of [count(2e6).repeat(30), "RETURN 1;".repeat(2001)]) {
    const many = await run(script);
    assert.deepEqual(refusal(many), [422, "TooMuchWork"]);
    assert.ok(many.results.length > 1);
  }
});

test("limits memory, whatever a script sets", async () => {
  assert.deepEqual(refusal(await run("SET memory_limit = '1GB'")), [422, "InvalidSetting"]);
  for (const script of [
    "UNWIND range(1, 100000000) AS i CREATE (:V {text: 'some long text, number ' + i})",
    "RESET ALL; SET work_mem = '1GB'; UNWIND range(1, 100000000) AS i RETURN i ORDER BY -i",
    "SET work_mem = '64kB'; UNWIND range(1, 100000000) AS i RETURN i ORDER BY -i",
    "RETURN reduce(text = 'x', i IN range(1, 40) | text + text)",
  ]) {
    const { status, error, trace } = await run(script);
    assert.deepEqual([status, error.class], [422, "LimitExceeded"], error.message);
    assert.match(error.message, /memory_limit/);
    assert.ok(trace.every((point) => point.linear_bytes < ISOLATE_BYTES / 2));
  }
});

test("limits Go's own heap, and goes on after a script has exhausted it", async () => {
  const fill = "UNWIND range(1, 20000) AS i CREATE (:V {text: i + $text});";
  const script = `${fill} CREATE ${"(),".repeat(85_000)}()`;
  const body = JSON.stringify({ script, params: { text: "x".repeat(1000) } });
  assert.deepEqual(refusal(await run(body)), [500, "Trap"]);
  assert.deepEqual((await run("RETURN 1")).results[0].rows, [[1]]);
  assert.match(worker.log(), /out of memory/);
});

test("reads no file and fetches nothing", async () => {
  for (const source of ["file:///worker.wasm", new URL("index.html", worker.url).href]) {
    const { status, error } = await run(`LOAD CSV FROM '${source}' AS row RETURN row`);
    assert.deepEqual([status, error.class], [422, "FileError"]);
  }
  assert.deepEqual(worker.outbound, []);
});

test("answers requests that come together, each from its own database", async () => {
  const sizes = [1, 2, 3, 4, 5, 6];
  const script = (size) => `UNWIND range(1, ${size}) AS i CREATE (); MATCH (n) RETURN count(n)`;
  const answers = await Promise.all(sizes.map((size) => run(script(size))));
  const counts = answers.map(({ results }) => results[1].rows[0][0]);
  assert.deepEqual(counts, sizes);
});

test("goes on at once after a request was cut off in its turn", async () => {
  await (await ask("test/cut-off")).json();
  const before = await startsOfGo();
  const killed = await ask("api/run", { method: "POST", body: "RETURN 0" });
  await killed.arrayBuffer();
  assert.deepEqual([killed.status, await startsOfGo()], [500, before + 1]);
  const answers = await Promise.all([1, 2, 3].map((n) => run(`RETURN ${n}`)));
  assert.deepEqual(
    answers.map(({ status, results }) => [status, results?.[0].rows]),
    [
      [200, [[1]]],
      [200, [[2]]],
      [200, [[3]]],
    ],
  );
});

test("serves the texts that the release stored", async () => {
  const id = "Q".repeat(22);
  await (await worker.shares()).put(id, "v1\nRETURN 'é'");
  assert.equal(await (await ask(`api/share/${id}`)).text(), "RETURN 'é'");
});

test("keeps a shared text under its hash, serves it only as text, and does not start Go", async () => {
  const before = await startsOfGo();
  for (const text of ["\ufeff<h1>é😀</h1>\r\n\0", "<null>"]) {
    const id = createHash("sha256").update(text).digest().subarray(0, 16).toString("base64url");
    for (const _ of [1, 2]) assert.deepEqual(await post("api/share", text), { status: 201, id });
    const kept = await ask(`api/share/${id}`);
    assert.equal(Buffer.from(await kept.arrayBuffer()).toString(), text);
    assert.equal(kept.headers.get("Content-Type"), "text/plain; charset=utf-8");
    assert.equal(kept.headers.get("X-Content-Type-Options"), "nosniff");
  }
  for (const id of ["A".repeat(22), "short", ""]) assert.equal((await ask(`api/share/${id}`)).status, 404);
  assert.deepEqual(refusal(await post("api/share", " \n")), [400, "MalformedRequest"]);
  assert.deepEqual(refusal(await post("api/share/id", "a")), [405, "MethodNotAllowed"]);
  assert.equal(await startsOfGo(), before);
});
