import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import readWorkbook from "read-excel-file/universal";
import type { FileOptions } from "../transfer-types.js";
import { Output } from "./output.js";
import { checkUnpacked } from "./unpacked.js";

const DAY_MS = 24 * 60 * 60 * 1000;
/** Excel's day 0, on which it puts a time that has no date. */
const DAYS_ZERO = [Date.UTC(1899, 11, 30), Date.UTC(1904, 0, 1)];
/** Excel counts a 29 February 1900, so the reader gives the dates before that a day early. */
const EARLY = { from: Date.UTC(1899, 11, 31), to: Date.UTC(1900, 1, 28) };
const STYLES = "xl/styles.xml";

/** Each workbook's sheets as CSV, by their names. */
const books = new WeakMap<Blob, Promise<Map<string, BlobPart[]>>>();

export async function listSheets(file: Blob): Promise<string[]> {
  return [...(await sheets(file)).keys()];
}

/** Takes the sheet that is named, or else the only one with anything in it. */
export async function convertWorkbook(file: Blob, { sheet }: FileOptions): Promise<BlobPart[]> {
  const book = await sheets(file);
  const names = [...book.keys()];
  if (names.length === 0) throw new Error("it is empty");
  if (sheet === undefined && names.length > 1)
    throw new Error(`it has the sheets ${names.join(", ")}; choose one with the option sheet`);
  const name = names.find((name) => name.toLowerCase() === (sheet ?? name).toLowerCase());
  if (name === undefined) throw new Error(`it has no sheet "${sheet}"; its sheets are ${names.join(", ")}`);
  return book.get(name) ?? [];
}

function sheets(file: Blob): Promise<Map<string, BlobPart[]>> {
  const book = books.get(file) ?? read(file);
  books.set(file, book);
  return book;
}

async function read(file: Blob): Promise<Map<string, BlobPart[]>> {
  const parseNumber = (text: string) => (/[.e]/i.test(text) ? String(Number(text)) : text);
  const book = await readWorkbook(new Blob([await stored(file)]), { parseNumber });
  return new Map(book.filter(({ data }) => data.length > 0).map(({ sheet, data }) => [sheet, toCSV(data)]));
}

/**
 * Packs the workbook again with no compression, within the limit. The reader would
 * otherwise inflate large parts in workers of its own, which a page's policy may forbid.
 */
async function stored(file: Blob): Promise<Uint8Array<ArrayBuffer>> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  let size = 0;
  try {
    unzipSync(bytes, {
      filter({ originalSize }) {
        size += originalSize;
        return false;
      },
    });
  } catch {
    throw new Error(
      "it is no workbook, or is damaged, old or encrypted; save it as .xlsx with no password, or as CSV",
    );
  }
  checkUnpacked(size, file);
  const parts = unzipSync(bytes, { filter: ({ name }) => /\.(xml|rels)$/.test(name) });
  const styles = parts[STYLES];
  if (styles) parts[STYLES] = strToU8(withoutElapsedTimes(strFromU8(styles)));
  return zipSync(parts, { level: 0 }) as Uint8Array<ArrayBuffer>;
}

/** The reader would take a length of time, in a format such as [h]:mm, for a date. */
function withoutElapsedTimes(styles: string): string {
  return styles
    .replace(/formatCode="[^"]*"/g, (code) => (/\[(h+|m+|s+)]/i.test(code) ? 'formatCode="0"' : code))
    .replaceAll('numFmtId="46"', 'numFmtId="0"');
}

function toCSV(rows: unknown[][]): BlobPart[] {
  const output = new Output();
  for (const row of rows) output.write(`${row.map(field)}\n`);
  return output.parts;
}

function field(cell: unknown): string {
  const text = cell instanceof Date ? dateText(cell.getTime()) : String(cell ?? "");
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function dateText(rounded: number): string {
  // The reader rounds down, so a whole second may come a millisecond short.
  const time = (rounded + 1) % 1000 === 0 ? rounded + 1 : rounded;
  const isEarly = EARLY.from <= time && time < EARLY.to;
  const text = new Date(isEarly ? time + DAY_MS : time).toISOString().replace(/(\.000)?Z$/, "");
  const isTime = DAYS_ZERO.some((zero) => zero <= time && time < zero + DAY_MS);
  return isTime ? text.replace(/.*T/, "") : text.replace(/T00:00:00$/, "");
}
