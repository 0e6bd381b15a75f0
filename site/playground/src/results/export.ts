// The same forms as `ebb run --format csv` and `--format json`.
import type { Value } from "ebbgraph";
import { csvRecord } from "../values/csv";
import { toJsonObject } from "../values/json";
import { pacer } from "./pacer";

export type Format = "CSV" | "JSON";

/** Without it, Excel reads UTF-8 as the system's old code page. */
const BYTE_ORDER_MARK = "\ufeff";
const PART_CHARACTERS = 100_000;

export async function exportRows(columns: string[], rows: Iterable<Value[]>, format: Format): Promise<Blob> {
  if (format === "CSV") {
    const records = await writeRows(rows, (row) => `${csvRecord(row)}\r\n`);
    return new Blob([BYTE_ORDER_MARK, csvRecord(columns), "\r\n", records], { type: "text/csv" });
  }
  const keys = distinct(columns);
  const objects = await writeRows(rows, (row, index) => {
    const object = toJsonObject(row.map((value, column) => [keys[column] as string, value]));
    return `${index > 0 ? "," : ""}\n  ${object}`;
  });
  return new Blob(["[", objects, "\n]\n"], { type: "application/json" });
}

/** The text is encoded part by part: encoding it all at the end would hold the page up. */
export async function writeRows(
  rows: Iterable<Value[]>,
  write: (row: Value[], index: number) => string,
): Promise<Blob> {
  const pace = pacer();
  const parts: Blob[] = [];
  let [text, index] = ["", 0];
  for (const row of rows) {
    text += write(row, index++);
    if (text.length < PART_CHARACTERS) continue;
    parts.push(new Blob([text]));
    text = "";
    await pace();
  }
  return new Blob([...parts, text]);
}

/** SQL lets two columns share a name, but an object would lose one. */
function distinct(names: string[]): string[] {
  const taken = new Set(names);
  return names.map((name, column) => {
    if (names.indexOf(name) === column) return name;
    let suffix = 2;
    while (taken.has(`${name}_${suffix}`)) suffix++;
    taken.add(`${name}_${suffix}`);
    return `${name}_${suffix}`;
  });
}
