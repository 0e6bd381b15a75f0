import type { Trace as Activity, Inspection, ScriptStatement } from "ebbgraph";

/** A place in a run, on either axis of the chart. */
export interface Moment {
  /** Time in the engine since the script began. */
  ms: number;
  /** The work since then, in units of about one row through one operator. */
  rows: number;
}

/** The bytes in each series of the chart. */
export interface Sizes {
  scratch: number;
  statement: number;
  undo: number;
  /** The three above together. */
  working: number;
  graph: number;
  heap: number;
  linear: number;
}

export interface Point extends Moment, Sizes {
  /** The statement that was running. There is none once the script has ended. */
  source: ScriptStatement | undefined;
}

/** Where the memory is at one moment, and what the statement is doing. */
export interface Scene {
  inspection: Inspection;
  source: ScriptStatement | undefined;
  /** Absent unless the statement is traced. */
  activity: Activity | undefined;
}

/** A point of the chart whose scene has been recorded. */
export interface Frame extends Point, Scene {}

export function sizesOf({ contexts, go_heap_bytes, linear_bytes }: Inspection): Sizes {
  const sums = { graph: 0, undo: 0, statement: 0, scratch: 0, other: 0 };
  for (const { family, total_bytes } of contexts) sums[family] += total_bytes;
  const { graph, undo, statement, scratch } = sums;
  const working = scratch + statement + undo;
  return { graph, undo, statement, scratch, working, heap: go_heap_bytes, linear: linear_bytes };
}
