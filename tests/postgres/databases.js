// Ebb and PGlite behind one interface, with their answers in one form.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { PGlite, types } from "@electric-sql/pglite";

const cli = fileURLToPath(new URL("../../bin/ebb", import.meta.url));

/** Picks the reduced size, or with EBB_TEST_FULL=1 the full one. */
export const size = (reduced, full) => (process.env.EBB_TEST_FULL === "1" ? full : reduced);

/**
 * Starts `ebb pipe`. `run` gives { columns, rows } or { error }. A cell is null, or a
 * string that says what kind of value it is and has every digit of an exact number.
 */
export function openEbb(...flags) {
  const child = spawn(cli, ["pipe", "--engine", process.env.EBB_TEST_ENGINE ?? "wasm", ...flags], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const replies = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    async run(query) {
      child.stdin.write(`${JSON.stringify({ query, cells: "agtype" })}\n`);
      const { error, columns, rows } = JSON.parse((await replies.next()).value);
      if (error?.class === "InternalError") throw new Error(`${error.message}\nfrom ${query}`);
      return error ? { error: error.message } : { columns, rows: rows.map((row) => row.map(fromAgtype)) };
    },
    close: () => child.stdin.end(),
  };
}

// The last digits of a float depend on the order in which it was summed.
const float = (text) => `float ${Number(Number(text).toPrecision(12))}`;

function fromAgtype(cell) {
  const [, value, type] = /^(.*?)(?:::(\w+))?$/s.exec(cell);
  if (cell === "null") return null;
  if (type === "numeric") return `numeric ${value}`;
  if (type) return `${type} ${JSON.parse(value)}`;
  if (cell[0] === '"') return `text ${JSON.parse(cell)}`;
  if (cell === "true" || cell === "false") return `boolean ${cell}`;
  if (/^-?\d+$/.test(cell)) return `integer ${cell}`;
  return /^[[{]/.test(cell) ? `other ${cell}` : float(cell);
}

const iso = (text) =>
  text
    .replace(" ", "T")
    .replace(/(\d\d:\d\d):00(?=$|\+)/, "$1")
    .replace(/(?<=\.)\d+/, (digits) => digits.padEnd(digits.length > 3 ? 6 : 3, "0"));
const parsers = Object.fromEntries(
  [
    [[types.BOOL], (text) => `boolean ${text === "t"}`],
    [[types.INT2, types.INT4, types.INT8], (text) => `integer ${text}`],
    [[types.NUMERIC], (text) => `numeric ${text}`],
    [[types.FLOAT4, types.FLOAT8], float],
    [[types.TEXT, types.VARCHAR, types.BPCHAR, types.UUID], (text) => `text ${text}`],
    // "char", name, regclass and regtype
    [[18, 19, 2205, 2206], (text) => `text ${text}`],
    [[types.DATE], (text) => `date ${text}`],
    [[types.TIME], (text) => `localtime ${iso(text)}`],
    [[types.TIMESTAMP], (text) => `localdatetime ${iso(text)}`],
    [[types.TIMESTAMPTZ], (text) => `datetime ${iso(text).replace("+00", "Z")}`],
  ].flatMap(([ids, parse]) => ids.map((id) => [id, parse])),
);

/** Starts PGlite, with the same interface. Intervals and arrays are best compared as text. */
export async function openPostgres(options) {
  const db = await PGlite.create(options);
  await db.exec("SET timezone = 'UTC'");
  return {
    async run(query) {
      try {
        const { fields, rows } = await db.query(query, [], { rowMode: "array", parsers });
        return { columns: fields.map((field) => field.name), rows };
      } catch (error) {
        if (!error.severity) throw error;
        return { error: error.message };
      }
    },
    close: () => db.close(),
  };
}

/** Puts an answer's rows in one order, for a query that asks for none. */
export const unordered = (answer) =>
  answer.error ? answer : { ...answer, rows: answer.rows.map((row) => JSON.stringify(row)).sort() };

/** A seeded source of choices. */
export function chooser(seed) {
  let state = seed;
  const below = (n) => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) % n;
  };
  return { below, pick: (items) => items[below(items.length)], oneIn: (n) => below(n) === 0 };
}
