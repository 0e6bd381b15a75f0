import type { Sizes } from "./point";

/** What the charts draw. Each key is also the token of its colour. */
export const SERIES = {
  scratch: { name: "scratch", about: "a batch’s values" },
  statement: { name: "statement", about: "sorts, buffers" },
  undo: { name: "undo", about: "for rolling back" },
  graph: { name: "graph", about: "your data" },
  heap: { name: "Go heap", about: "plans, garbage" },
  linear: { name: "linear memory", about: "holds it all" },
} satisfies Partial<Record<keyof Sizes, { name: string; about: string }>>;

export type SeriesKey = keyof typeof SERIES;

export const WORKING = ["scratch", "statement", "undo"] satisfies SeriesKey[];
export const LASTING = ["graph", "heap", "linear"] satisfies SeriesKey[];

export function isLasting(key: SeriesKey): boolean {
  return LASTING.some((lasting) => lasting === key);
}
