import assert from "node:assert/strict";
import { test } from "node:test";
import { Edge, Path, Point, TypedText, Vertex } from "ebbgraph";
import { cell, open } from "./open.js";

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
    [undefined, /type undefined/],
    [new Date(), /type Date/],
    [new Map(), /type Map/],
    [[new Uint8Array(1)], /type Uint8Array/],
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
