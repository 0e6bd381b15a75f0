import type { Value } from "ebbgraph";
import type { Steps } from "../pacer";
import type { RowStore } from "../row-store";
import { compareKeys, type SortKey, sortKey } from "./sort-key";

export interface Sort {
  column: number;
  descending: boolean;
}

const ROWS_PER_STEP = 256;

/** The indexes of the first `count` rows, in order. Ties keep their order, and nulls come last either way. */
export function* sortRows(rows: RowStore, count: number, { column, descending }: Sort): Steps<Uint32Array> {
  const keys: (SortKey | null)[] = [];
  for (let index = 0; index < count; index++) {
    const value = rows.at(index)[column] as Value;
    keys.push(value === null ? null : sortKey(value));
    if (index % ROWS_PER_STEP === 0) yield;
  }
  return yield* mergeSort(count, (first, second) => {
    const [a, b] = [keys[first], keys[second]];
    if (!a || !b) return !b;
    return (descending ? compareKeys(b, a) : compareKeys(a, b)) <= 0;
  });
}

/** The built-in sort cannot pause, and a million rows would hold the page up for seconds. */
function* mergeSort(count: number, inOrder: (a: number, b: number) => boolean): Steps<Uint32Array> {
  let from = new Uint32Array(count).map((_, index) => index);
  let to = new Uint32Array(count);
  for (let width = 1; width < count; width *= 2) {
    for (let start = 0; start < count; start += 2 * width) {
      const middle = Math.min(start + width, count);
      const end = Math.min(middle + width, count);
      for (let out = start, left = start, right = middle; out < end; out++) {
        const takeLeft =
          right === end || (left < middle && inOrder(from[left] as number, from[right] as number));
        to[out] = from[takeLeft ? left++ : right++] as number;
        if (out % ROWS_PER_STEP === 0) yield;
      }
    }
    [from, to] = [to, from];
  }
  return from;
}
