import type { Value } from "ebbgraph";
import { cellText } from "../../values/text";
import type { Steps } from "../pacer";
import type { RowStore } from "../row-store";

export interface Search {
  text: string;
  /** The one column to look in, if not all. */
  column?: number;
}

const ROWS_PER_STEP = 64;

/** Matches the text as it is, in either case. Splitting at it gives the matches at odd indexes. */
export function patternOf(text: string): RegExp {
  return new RegExp(`(${text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")})`, "iu");
}

/** The first column whose whole text has a match, or -1. */
export function matchingColumn(row: Value[], pattern: RegExp, only: number | undefined): number {
  return row.findIndex((value, column) => (only ?? column) === column && pattern.test(cellText(value)));
}

/** Gives a 1 for each of the first `count` rows that has a match. */
export function* searchRows(rows: RowStore, count: number, { text, column }: Search): Steps<Uint8Array> {
  const pattern = patternOf(text);
  const found = new Uint8Array(count);
  for (let index = 0; index < count; index++) {
    if (matchingColumn(rows.at(index), pattern, column) >= 0) found[index] = 1;
    if (index % ROWS_PER_STEP === 0) yield;
  }
  return found;
}
