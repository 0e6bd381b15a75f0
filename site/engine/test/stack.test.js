import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

const repeat = (count, part) => Array.from({ length: count }, (_, i) => part(i)).join("");

// Each is close to a limit on depth, and gives one row of one value.
const DEEPEST = [
  [`UNWIND [1] AS x RETURN x${"+x".repeat(990)}`, 991],
  [`UNWIND [1] AS x RETURN ${"abs(".repeat(195)}x${")".repeat(195)}`, 1],
  [`${"CALL { ".repeat(190)}RETURN 1 AS x${" } RETURN x".repeat(190)}`, 1],
  [`CREATE () RETURN ${repeat(60, (i) => `EXISTS { MATCH (a${i}) WHERE `)}true${"}".repeat(60)}`, true],
  [`WITH 0 AS x ${"WITH x + 1 AS x ".repeat(5000)}RETURN x`, 5000],
];

test("the deepest statements fit in a stack smaller than a browser worker's, traced or not", () => {
  const script = `
    import { readFileSync } from "node:fs";
    import { Ebb } from ${JSON.stringify(new URL("../dist/node.js", import.meta.url))};
    const texts = JSON.parse(readFileSync(0, "utf8"));
    const answers = [];
    for (const trace of [false, true]) {
      const db = await Ebb.open();
      for (const text of texts) answers.push((await db.query(text, {}, { trace })).rows[0][0]);
    }
    console.log(JSON.stringify(answers));`;
  const output = execFileSync(process.execPath, ["--stack-size=350", "--input-type=module", "-e", script], {
    input: JSON.stringify(DEEPEST.map(([text]) => text)),
  });
  assert.deepEqual(
    JSON.parse(output),
    [...DEEPEST, ...DEEPEST].map(([, answer]) => answer),
  );
});
