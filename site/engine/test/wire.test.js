// Checks our MessagePack against another implementation.
import assert from "node:assert/strict";
import { test } from "node:test";
import { decode, ExtData, encode } from "@msgpack/msgpack";
import { TypedText } from "../dist/values.js";
import { decodeRows } from "../dist/wire/decode.js";
import { encodeParams } from "../dist/wire/encode.js";

const read = (rows) => decodeRows({ rows, row_count: 1 })[0];

// Either side of each size at which the format, or our code, changes its way.
const LENGTHS = [0, 1, 12, 13, 15, 16, 31, 32, 255, 256, 4096, 4097, 65535, 65536];
const EDGES = [5, 7, 8, 15, 16, 31, 32, 52].flatMap((bits) => [2 ** bits - 1, 2 ** bits, 2 ** bits + 1]);
const VALUES = [
  ...[null, true, false, 0, 0.5, -1e300, Number.NaN],
  ...EDGES.flatMap((edge) => [edge, -edge]),
  ...LENGTHS.flatMap((length) => [
    "x".repeat(length),
    "é€😀".repeat(length),
    Array.from({ length }, (_, i) => i),
    Object.fromEntries(Array.from({ length }, (_, i) => [`k${i}`, [i]])),
  ]),
];

test("reads every form of every type", () => {
  assert.deepEqual(read(encode(VALUES)), VALUES);
  assert.deepEqual(read(encode([1.5], { forceFloat32: true })), [1.5]);
  const texts = [1, 5, 13, 14, 300, 70000].map((length) => new TypedText("", "9".repeat(length)));
  assert.deepEqual(read(encode(texts.map(({ type, text }) => new ExtData(4, encode([type, text]))))), texts);
});

test("writes what another reader understands", () => {
  assert.deepEqual(decode(encodeParams({ values: VALUES })), { values: VALUES });
  const { x } = decode(encodeParams({ x: new TypedText("numeric", "1".repeat(500)) }));
  assert.deepEqual([x.type, decode(x.data)], [4, ["numeric", "1".repeat(500)]]);
});

test("a message cut short anywhere is an error, never a value", () => {
  const whole = encode([{ key: ["text", 1.5, 2 ** 40, "long enough for the decoder"] }]);
  for (let length = 0; length < whole.length; length++) {
    assert.throws(() => read(whole.subarray(0, length)), RangeError);
  }
});

test("damaged messages are read or refused, and never hang or pollute", () => {
  const whole = encode([VALUES.slice(0, 70), new ExtData(4, encode(["date", "2024-05-01"]))]);
  let seed = 1;
  const random = (below) => {
    seed = (seed * 48271) % 2147483647;
    return seed % below;
  };
  let refused = 0;
  for (let round = 0; round < 3000; round++) {
    const damaged = whole.slice();
    for (let i = 0; i < 3; i++) damaged[random(damaged.length)] = random(256);
    try {
      read(damaged);
    } catch (error) {
      assert.ok(error instanceof RangeError || error instanceof TypeError, error);
      refused++;
    }
  }
  assert.ok(refused > 0);
  assert.deepEqual(Object.keys(Object.prototype), []);
});

test("keys that share a place among the known ones stay apart", () => {
  const keys = Array.from({ length: 3000 }, (_, i) => `${i % 7 ? "" : "é"}${i.toString(36)}`);
  const map = Object.fromEntries(keys.map((key, i) => [key, i]));
  assert.deepEqual(read(encode([map, map])), [map, map]);
});

test("a getter that encodes does not disturb the message that reads it", () => {
  const x = {
    get inner() {
      return decode(encodeParams({ y: "nested" })).y;
    },
  };
  assert.deepEqual(decode(encodeParams({ first: 1, x })), { first: 1, x: { inner: "nested" } });
});
