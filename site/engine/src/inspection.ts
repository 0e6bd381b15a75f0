import { invalidArgument } from "./error.js";

/** Where the memory is at one moment. */
export interface Inspection {
  /** The tree of contexts, each parent before its children. */
  contexts: ContextReport[];
  /** The parts of linear memory that contexts take their blocks from, in order of address. */
  slabs: Slab[];
  go_heap_bytes: number;
  linear_bytes: number;
}

/** The band in which a sample counts a context. "other" is in none, such as an idle prepared statement. */
export type Family = "graph" | "undo" | "statement" | "scratch" | "other";

/** The figures of one context, without its children. */
export interface ContextReport {
  /** The same in every inspection, for as long as the context lives. */
  id: number;
  name: string;
  /** An index in `contexts`, or -1. */
  parent: number;
  /** Its allocator: AllocSet, Generation, Bump or Slab. */
  type: string;
  family: Family;
  /** The bytes of its blocks. What is not used is free for the context's next allocations. */
  total_bytes: number;
  used_bytes: number;
  peak_bytes: number;
  blocks: number;
  /** How many times it has been emptied or rewound. */
  resets: number;
  /** For a traced statement's context, the operators that use it, as indexes in the trace's. */
  operators?: number[];
}

/** A stretch of linear memory that blocks tile. Its three lists have an item for each block. */
export interface Slab {
  address: number;
  bytes: number;
  /** From `address`. Each is a multiple of 64, so a block may end a little before the next. */
  offsets: number[];
  sizes: number[];
  /** Indexes in `contexts`, or -1 for a free block. */
  owners: number[];
}

/** Checks the option `inspectFrom`, and gives it as the engine takes it, where 0 would mean never. */
export function checkMark(bytes: number): number {
  if (Number.isSafeInteger(bytes) && bytes >= 0) return Math.max(bytes, 1);
  throw invalidArgument(`inspectFrom must be a whole number of bytes, not ${bytes}`);
}
