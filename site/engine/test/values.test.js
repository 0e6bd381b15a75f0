import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { Edge, Path, Point, TypedText, Vertex } from "ebbgraph";
import { CLI, cell, open } from "./open.js";

const asText = async (db, x) => (await db.query("RETURN $x", { x }, { cells: "agtype" })).rows[0][0];

test("values come back as they went in", async (t) => {
  const db = await open(t);
  const values = [
    ...[
      null,
      true,
      0,
      -0,
      -7,
      0.1,
      1e300,
      Number.NaN,
      Number.NEGATIVE_INFINITY,
      2n ** 63n - 1n,
      -(2n ** 63n),
    ],
    ...["", "naïve 😀\0", `\uFEFF${"long ".repeat(2000)}`, [], [1, ["a", null]], {}, { a: { b: [2.5] } }],
  ];
  for (const x of values) assert.deepEqual(await cell(db, "RETURN $x", { x }), x);
});

test("an integer is a number while that is exact", async (t) => {
  const db = await open(t);
  const { rows } = await db.query("RETURN $x, $x + 1, -$x, -$x - 1", { x: 2n ** 53n - 1n });
  assert.deepEqual(rows, [[2 ** 53 - 1, 2n ** 53n, -(2 ** 53 - 1), -(2n ** 53n)]]);
});

test("a whole number goes in as an integer if it fits one", async (t) => {
  const db = await open(t);
  assert.equal(await cell(db, "RETURN $x / 2", { x: 7 }), 3);
  assert.equal(await asText(db, 2 ** 40), "1099511627776");
  assert.equal(await asText(db, -(2 ** 63)), "-9223372036854775808");
  assert.equal(await cell(db, "RETURN $x", { x: 2 ** 63 }), 2 ** 63);
});

test("keys that mean something to JavaScript stay data", async (t) => {
  const db = await open(t);
  const x = JSON.parse('{"__proto__": {"polluted": true}, "constructor": 1}');
  const map = await cell(db, "RETURN $x", { x });
  assert.deepEqual(map, x);
  assert.equal(Object.getPrototypeOf(map), Object.prototype);
  assert.equal(await cell(db, "RETURN $__proto__.polluted", x), true);
  const vertex = await cell(db, "CREATE (n {__proto__: 5}) RETURN n");
  assert.deepEqual(Object.entries(vertex.properties), [["__proto__", 5]]);
});

test("vertices, edges and paths have classes of their own", async (t) => {
  const db = await open(t);
  const { rows } = await db.query(
    "CREATE p = (a:A:B {k: 1})-[r:R {w: 2}]->(b) RETURN p, id(a), id(r), id(b)",
  );
  const [path, a, r, b] = rows[0];
  const vertices = [new Vertex(a, ["A", "B"], { k: 1 }), new Vertex(b, [], {})];
  assert.deepEqual(path, new Path(vertices, [new Edge(r, "R", a, b, { w: 2 })]));
});

test("cells can come as agtype text", async (t) => {
  const db = await open(t);
  const { rows } = await db.query("RETURN 1.0, 'a', null, 9007199254740993", undefined, { cells: "agtype" });
  assert.deepEqual(rows, [["1.0", '"a"', "null", "9007199254740993"]]);
});

test("what Cypher cannot hold is refused, by name", async (t) => {
  const db = await open(t);
  const cycle = [];
  cycle.push(cycle);
  const refusals = [
    [new Date(Number.NaN), /Date is invalid/],
    [new Map(), /type Map/],
    [[new DataView(new ArrayBuffer(1))], /type DataView/],
    [BigUint64Array.of(2n ** 63n), /64-bit/],
    [2n ** 63n, /64-bit/],
    ["a\ud800", /lone surrogate/],
    [{ "\udc00": 1 }, /lone surrogate/],
    [cycle, /contains itself/],
  ];
  for (const [x, message] of refusals) {
    await assert.rejects(db.query("RETURN $x", { x }), { class: "ArgumentError", message });
  }
  await assert.rejects(db.query("RETURN $x", { x: () => 1 }), /parameter \$x/);
  await assert.rejects(db.query("RETURN 1", [1]), /plain object/);
  await assert.rejects(db.query("RETURN '😀\ud83d'"), /lone surrogate at index 10/);
  await assert.rejects(db.query(undefined), /expected a string/);
  await assert.rejects(db.query("RETURN 1", {}, { cells: "xml" }), /cells must be/);
  assert.equal(await cell(db, "RETURN 1"), 1);
});

test("numerics and temporals go in and out as typed text", async (t) => {
  const db = await open(t);
  const values = Object.entries({
    numeric: "-12345678901234567890.50",
    date: "2024-05-01",
    localtime: "13:45:30",
    time: "13:45+02:00",
    localdatetime: "2024-05-01T13:45",
    datetime: "2024-05-01T13:45+02:00[Europe/Paris]",
    duration: "P1DT2H",
  }).map(([type, text]) => new TypedText(type, text));
  assert.deepEqual(await cell(db, "RETURN $values", { values }), values);
  const [, day, , , , , span] = values;
  assert.deepEqual(await cell(db, "RETURN $day + $span", { day, span }), new TypedText("date", "2024-05-02"));
  const at = new TypedText("datetime", new Date(1500).toISOString());
  assert.equal(await cell(db, "RETURN $at.epochMillis", { at }), 1500);
  await assert.rejects(db.query("RETURN $x", { x: new TypedText("date", "soon") }), { name: "EbbError" });
});

test("points go in and out, with exact cells too", async (t) => {
  const db = await open(t);
  const points = [new Point(7203, 1, -2.5), new Point(4979, 12.5, 55, 1e300)];
  assert.deepEqual(await cell(db, "RETURN $points", { points }), points);
  assert.deepEqual((await db.query("RETURN $points", { points }, { cells: "exact" })).rows, [[points]]);
  assert.deepEqual(await cell(db, "RETURN [p IN $points | toString(p)]", { points }), points.map(String));
  await assert.rejects(db.query("RETURN $p", { p: new Point(1, 0, 0) }), /SRID 1/);
  await assert.rejects(db.query("RETURN $p", { p: new Point(7203, 0, 0, 0) }), /2 coordinates, not 3/);
  await assert.rejects(db.query("RETURN $p", { p: new Point(7203, "0", 0) }), /finite numbers/);
});

test("exact cells keep floats apart, in the engine's own text, and a stream packs them", async (t) => {
  const db = await open(t);
  const floats =
    "UNWIND [1.0, -0.0, 0.1, 1e-4, 9e-5, 1e15, 1e15 - 1, 1e300, 0.0 / 0.0, -1 / 0.0] AS f RETURN f";
  assert.deepEqual(
    (await db.query(floats, {}, { cells: "exact" })).rows,
    (await db.query(floats, {}, { cells: "agtype" })).rows.map(([text]) => [new TypedText("float", text)]),
  );
  const batches = [];
  const many = "UNWIND range(0, 19999) AS i RETURN i, {f: toFloat(i)}";
  for await (const batch of db.stream(many, {}, { cells: "exact" })) batches.push(batch);
  const unpacked = batches.flatMap(({ packed }) =>
    Array.from({ length: packed.length }, (_, i) => packed.at(i)),
  );
  assert.deepEqual(
    unpacked,
    Array.from({ length: 20_000 }, (_, i) => [i, { f: new TypedText("float", `${i}.0`) }]),
  );
  assert.throws(() => batches[0].packed.at(-1), RangeError);
});

test("a float that is read as an exact cell and written back is still a float", async (t) => {
  const db = await open(t);
  await db.query("CREATE (:V {a: 5.0, b: 5, c: [1.0, 2], d: 0.0 / 0.0, e: -1 / 0.0, f: -0.0})");
  const [[{ properties }]] = (await db.query("MATCH (n) RETURN n", {}, { cells: "exact" })).rows;
  assert.equal(
    await asText(db, properties),
    '{"a": 5.0, "b": 5, "c": [1.0, 2], "d": NaN, "e": -Infinity, "f": -0.0}',
  );
});

test("Dates, typed arrays and undefined are parameters", async (t) => {
  const db = await open(t);
  for (const [x, text] of [
    [new Date(1500), '"1970-01-01T00:00:01.500Z"::datetime'],
    [runInNewContext("new Date(0)"), '"1970-01-01T00:00Z"::datetime'],
    [Float64Array.of(1, 0.1), "[1.0, 0.1]"],
    [Float32Array.of(1, 0.5), "[1.0, 0.5]"],
    [Int8Array.of(-1, 2, 3).subarray(0, 2), "[-1, 2]"],
    [Uint32Array.of(2 ** 32 - 1), "[4294967295]"],
    [BigInt64Array.of(-(2n ** 63n)), "[-9223372036854775808]"],
    [undefined, "null"],
    [{ a: undefined, b: [undefined], c: null }, '{"b": [null], "c": null}'],
  ]) {
    assert.equal(await asText(db, x), text);
  }
  const changes = { name: undefined, age: 37 };
  const changed = await cell(db, "CREATE (n {name: 'Ada', age: 36}) SET n += $changes RETURN n", { changes });
  assert.deepEqual(changed.properties, { name: "Ada", age: 37 });
});

test("a temporal with a date gives a Date", async (t) => {
  const db = await open(t);
  for (const time of [0, -1, 1714563900123, -62135596800000, -62200000000000, 8.64e15, -8.64e15]) {
    const x = new Date(time);
    assert.deepEqual((await cell(db, "RETURN $x", { x })).toDate(), x);
  }
  for (const [expression, moment] of [
    ["datetime('2024-05-01T13:45[Europe/Paris]')", "2024-05-01T11:45:00.000Z"],
    ["datetime('1800-01-01T00:00[Europe/Paris]')", "1799-12-31T23:50:39.000Z"],
    ["datetime('2024-05-01T13:45:01.999999999-03:30')", "2024-05-01T17:15:01.999Z"],
    ["localdatetime('0050-05-01T13:45')", "0050-05-01T13:45:00.000Z"],
    ["date('+12024-05-01')", "+012024-05-01T00:00:00.000Z"],
  ]) {
    assert.equal((await cell(db, `RETURN ${expression}`)).toDate().toISOString(), moment);
  }
  for (const [expression, message] of [
    ["time('13:45Z')", /names no moment/],
    ["duration('P1D')", /names no moment/],
    ["date('+999999-01-01')", /beyond the range/],
  ]) {
    const value = await cell(db, `RETURN ${expression}`);
    assert.throws(() => value.toDate(), { class: "ArgumentError", message });
  }
});

test("entities serialise whatever their id, and have the elementId of Cypher and of the command", async (t) => {
  const db = await open(t);
  const labels = Array.from({ length: 40 }, (_, i) => `(:L${i})`).join(", ");
  const create = `CREATE (a:First), ${labels}, p = (a)-[r:R]->(b:Last {k: [9007199254740993]})
    RETURN p, [elementId(a), elementId(r), elementId(b)] AS ids`;
  const { rows } = await db.query(create);
  const [path, [a, r, b]] = rows[0];
  assert.equal(typeof path.vertices[1].id, "bigint");
  const ends = { startElementId: a, endElementId: b };
  assert.deepEqual(JSON.parse(JSON.stringify(rows))[0][0], {
    vertices: [
      { id: Number(a), elementId: a, labels: ["First"], properties: {} },
      { id: b, elementId: b, labels: ["Last"], properties: { k: ["9007199254740993"] } },
    ],
    edges: [{ id: r, elementId: r, type: "R", start_id: Number(a), end_id: b, ...ends, properties: {} }],
  });

  const [{ p }] = JSON.parse(execFileSync(CLI, ["run", "--format", "json", "-c", create], { stdio: "pipe" }));
  assert.deepEqual(
    [...p.map(({ elementId }) => elementId), p[1].startElementId, p[1].endElementId],
    [a, r, b, a, b],
  );
});

test("rows come as objects too, however a statement is run", async (t) => {
  const db = await open(t);
  const text = "UNWIND range(1, 30000) AS i RETURN i, -i AS __proto__";
  const expected = Array.from({ length: 30_000 }, (_, i) => ({ i: i + 1, ["__proto__"]: -i - 1 }));
  const streamed = [];
  for await (const { objects } of db.stream(text)) streamed.push(objects);
  assert.deepEqual(streamed.flat(), expected);
  const prepared = await db.prepare(text);
  for (const { objects } of [await prepared.query(), await db.transaction((tx) => tx.query(text))]) {
    assert.deepEqual(objects, expected);
  }

  const twice = await db.query("SELECT 1 AS id, 2 AS id");
  assert.deepEqual(twice.rows, [[1, 2]]);
  assert.throws(() => twice.objects, /two columns are named "id"/);
});
