// Cells for pasting into a spreadsheet: text with tabs, and an HTML table that marks which cells are text.
import type { Value } from "ebbgraph";
import { defuse, quote } from "../../values/csv";
import { cellText } from "../../values/text";
import { writeRows } from "../export";
import type { Arrangement } from "./arrangement";
import { HEADER, type Range } from "./selection";

/** HTML is written without a pause, which past this many cells would hold the page up. */
const MOST_MARKED_CELLS = 20_000;
/** Excel's mark for a cell of text, and LibreOffice's. */
const AS_TEXT = ` style='mso-number-format:"\\@";white-space:pre-wrap' sdnum="1033;0;@"`;
const LINE_BREAK = '<br style="mso-data-placement:same-cell">';

export function cellCount({ top, bottom, left, right }: Range): number {
  return (bottom - top + 1) * (right - left + 1);
}

/** It must be called in the visitor's gesture, though the writing may take longer. */
export async function copyCells(names: string[], arrangement: Arrangement, range: Range): Promise<void> {
  const body = arrangement.rows(Math.max(range.top, 0), range.bottom + 1);
  function* rows(): Generator<Value[]> {
    if (range.top === HEADER) yield names.slice(range.left, range.right + 1);
    for (const row of body) yield row.slice(range.left, range.right + 1);
  }
  if (cellCount(range) <= MOST_MARKED_CELLS && copyMarked([...rows()])) return;
  if (!isSecureContext) throw new Error("the browser copies so much only from a page on HTTPS or localhost");
  const text = writeRows(rows(), textLine).then((lines) => new Blob([lines], { type: "text/plain" }));
  await navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]);
}

/**
 * Copies both forms, and tells whether the browser let it. navigator.clipboard would parse the HTML,
 * whose styles then break the page's Content-Security-Policy.
 */
function copyMarked(rows: Value[][]): boolean {
  let copied = false;
  const onCopy = (event: ClipboardEvent) => {
    const html = rows.map((row) => `<tr>${row.map(htmlCell).join("")}</tr>`).join("");
    event.clipboardData?.setData("text/plain", rows.map(textLine).join(""));
    event.clipboardData?.setData("text/html", `<meta charset="utf-8"><table>${html}</table>`);
    event.preventDefault();
    copied = true;
  };
  document.addEventListener("copy", onCopy);
  document.execCommand("copy");
  document.removeEventListener("copy", onCopy);
  return copied;
}

function textLine(row: Value[], index: number): string {
  return (index > 0 ? "\n" : "") + row.map(textField).join("\t");
}

function copiedText(value: Value): string {
  return value === null ? "" : defuse(cellText(value));
}

function textField(value: Value): string {
  const text = copiedText(value);
  return /^"|[\t\r\n]/.test(text) ? quote(text) : text;
}

/** A spreadsheet would take 007 for 7 and 1-2 for a date, and would round an integer of over 15 digits. */
function htmlCell(value: Value): string {
  const text = copiedText(value);
  const isText = typeof value === "string" || /^-?\d{16,}$/.test(text);
  const html = text
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replace(/\r\n?|\n/g, LINE_BREAK);
  return `<td${isText ? AS_TEXT : ""}>${html}</td>`;
}
