// The page's one CSV writer. Its records are those of `ebb run --format csv`, which a test compares.
import { Point, type Value } from "ebbgraph";
import { toJson } from "./json";
import { isScalar } from "./types";

const FORMULA = /^[\p{White_Space}\p{Cc}]*[=+\-@＝＋－＠]/u;
const SIGNED_NUMBER = /^[+-](\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** One record, without its line ending. Null is an empty field, and the empty string is "". */
export function csvRecord(values: readonly Value[]): string {
  return values.map(field).join(",");
}

function field(value: Value): string {
  if (value === null) return "";
  const text = isScalar(value) && !(value instanceof Point) ? defuse(String(value)) : toJson(value);
  // Some spreadsheets split at semicolons or tabs, which would start a new cell.
  return /^$|[",;\t\r\n]/.test(text) ? quote(text) : text;
}

/** Puts an apostrophe before text that a spreadsheet would run as a formula, as it would -Infinity. */
export function defuse(text: string): string {
  return FORMULA.test(text) && !SIGNED_NUMBER.test(text) ? `'${text}` : text;
}

export function quote(text: string): string {
  return `"${text.replaceAll('"', '""')}"`;
}
