// How the page keeps and writes the engine's values, tested without a browser.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { expect, test } from "@playwright/test";
import { Ebb } from "ebbgraph";
import { exportRows } from "../src/results/export.ts";
import { Outcome } from "../src/results/outcome.ts";
import { runPaced } from "../src/results/pacer.ts";
import { sortRows } from "../src/results/table/sort.ts";
import { literals } from "./literals.js";

const SPECIALS =
  `null true 0.0/0.0 1.0/0.0 -1.0/0.0 -0.0 1e15 1e-4 5e-324 -9223372036854775807 '1530.00'::numeric
  '-0.5'::numeric date({year:-12345}) time('10:00+02:00') duration({days:-1}) datetime('2024-05-01T10:00[Europe/Paris]')`.split(
    /\s+/,
  );

async function outcomeOf(text) {
  const db = await Ebb.open();
  const outcome = new Outcome(1, { text });
  for await (const batch of db.stream(text, {}, { cells: "exact" })) outcome.add(batch);
  await db.close();
  return outcome;
}

test("downloads hold what the command writes, for any value", async () => {
  const literal = literals(1, SPECIALS);
  const script = `UNWIND [${[...SPECIALS, ...Array.from({ length: 1500 }, () => literal(3))]}] AS v
    CREATE p = (a:A:\`B c\` {v: [v]})<-[r:R]-() RETURN v AS \`=v\`, a, r, p`;
  const { columns, rows } = await outcomeOf(script);
  const ebb = fileURLToPath(new URL("../../../bin/ebb", import.meta.url));
  const command = (format) =>
    execFileSync(ebb, ["run", "--format", format], {
      input: script,
      maxBuffer: 2 ** 26,
      stdio: "pipe",
    }).toString();
  const download = async (format) => (await exportRows(columns, rows, format)).text();

  const records = (csv) => csv.split(/\r?\n/);
  expect(records(await download("CSV"))).toEqual(records(command("csv")));
  expect(await download("CSV")).toContain("\r\n'-Infinity,");
  expect(JSON.parse(await download("JSON"))).toEqual(JSON.parse(command("json")));
});

test("a download guards formulas however they start, and loses no column", async () => {
  const texts = ["\t=a", "\u0001@a", "＝a", "+1+1", "-1e3", "a;=b"];
  const download = async (format) => {
    const rows = texts.map((text) => [text, -1, null]);
    return (await exportRows(["a", "a", "a_2"], rows, format)).text();
  };
  expect((await download("CSV")).split("\r\n").slice(1, -1)).toEqual(
    [`"'\t=a"`, "'\u0001@a", "'＝a", "'+1+1", "-1e3", '"a;=b"'].map((field) => `${field},-1,`),
  );
  expect(JSON.parse(await download("JSON"))[0]).toEqual({ a: "\t=a", a_3: -1, a_2: null });
});

test("rows past a script's allowance are counted, and later statements show some until the reserve is spent", () => {
  const batch = { columns: ["a"], rows: [[1]], packed: { length: 1, byteLength: 25 * 2 ** 20 } };
  const outcomes = [];
  for (const batches of [12, 2, 1, 1]) {
    const outcome = new Outcome(outcomes.length + 1, {}, outcomes);
    for (let i = 0; i < batches; i++) outcome.add(batch);
    outcomes.push(outcome);
  }
  expect(outcomes.map(({ rows, rowCount }) => `${rows.length} of ${rowCount}`)).toEqual([
    "10 of 12",
    "1 of 2",
    "1 of 1",
    "0 of 1",
  ]);
});

test("a column sorts as ORDER BY does, for numbers and temporals that their text would misplace", async () => {
  const columns = [
    `10, 9, -1, 2.5, 1e300, -1.0/0, 0.0/0, null, 9223372036854775807, 9223372036854775806, -9007199254740993,
      -9007199254740992, '0.10000000000000000002'::numeric, '0.100000000000000000011'::numeric`,
    "date({year: -12345}), date({year: -2}), date({year: 300000}), date('0099-12-31'), date('1999-01-01')",
    `datetime('2024-05-01T10:00+05:00'), datetime('2024-05-01T06:00Z'), datetime('2024-05-01T06:00:00.000000001Z'),
      datetime('2024-04-30T23:30-08:00'), datetime('1800-01-01T10:00[Europe/Paris]'), datetime('1800-01-01T09:50:50Z')`,
    "time('10:00+05:00'), time('06:00Z'), time('05:59:59.5Z')",
    "duration('P10D'), duration('P9D'), duration('PT5M'), duration('P1M'), duration('P1Y'), duration('PT-1.5S')",
    "[10], [9, 1], [9], [], [9, 0.5]",
  ];
  for (const values of columns) {
    const { rows } = await outcomeOf(`UNWIND [${values}] AS v RETURN v`);
    const steps = sortRows(rows, rows.length, { column: 0, descending: false });
    const order = await runPaced(steps, new AbortController().signal);
    const expected = await outcomeOf(`UNWIND [${values}] AS v RETURN v ORDER BY v`);
    expect(Array.from(order, (index) => rows.at(index))).toEqual([...expected.rows]);
  }
});
