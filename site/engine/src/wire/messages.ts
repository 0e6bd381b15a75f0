// The module's messages. core/wire/messages.go defines them.
import type { ErrorFields } from "../error.js";
import type { Inspection } from "../inspection.js";
import type { Name } from "../names.js";
import type {
  GraphName,
  Memory,
  Plan,
  PlanStep,
  ScriptStatement,
  Stats,
  Trace,
  TracedOperator,
  TransactionState,
} from "../types.js";

type LabOp = "lab_list" | "lab_start" | "lab_step";

export interface Request {
  op:
    | "open"
    | "connect"
    | "disconnect"
    | "prepare"
    | "deallocate"
    | "start"
    | "step"
    | "cancel"
    | "split"
    | "save"
    | "names"
    | "inspect"
    | "close"
    | LabOp;
  memory_ceiling?: number;
  role?: string;
  graph?: string;
  settings?: Record<string, string>;
  connection?: number;
  statement?: number;
  transaction?: number;
  text?: string;
  handle?: number;
  params?: Uint8Array;
  cells?: "" | "agtype";
  budget?: number;
  sample?: boolean;
  /** The package's own: how a slice sizes its further steps. The module skips it. */
  sampling?: "plain" | "fine" | "traced";
  inspect_from?: number;
  trace?: boolean;
  by_batch?: boolean;
  /** The package's own: whether the step's sample gets an inspection. */
  inspect?: boolean;
  /** The package's own: whether the slice is this one step. */
  alone?: boolean;
  name_graphs?: boolean;
  has_input?: boolean;
  input?: Uint8Array;
  input_ended?: boolean;
  check?: boolean;
}

export interface Reply {
  error?: ErrorFields;
  warning?: string;
  connection?: number;
  /** The request has not got the database's lock. */
  waiting?: boolean;
  /** The waiting requests that now have it. */
  ready?: number[];
  columns?: string[];
  graphs?: GraphName[];
  needs_input?: boolean;
  rows?: Uint8Array;
  row_count?: number;
  work?: number;
  changes: Changes;
  sample?: WireSample;
  done?: boolean;
  memory?: Omit<Memory, "spill_storage">;
  plan?: Plan;
  inspection?: Inspection;
  transaction?: TransactionState;
  handle?: number;
  parameters?: string[];
  names?: Name[];
  statements?: (ScriptStatement & { error?: ErrorFields })[];
}

export type Changes = Partial<Omit<Stats, "elapsed_ms">>;

export interface WireSample {
  contexts: { name: string; bytes: number }[];
  go_heap_bytes: number;
  go_allocations: number;
  linear_bytes: number;
  spilled_bytes: number;
  work_mem: number;
  memory_limit: number;
  inspection?: Inspection;
  trace?: WireTrace;
}

/** The operators come once, each with its plan's step apart. */
export interface WireTrace extends Omit<Trace, "operators"> {
  operators?: (Omit<TracedOperator, keyof PlanStep> & { step: PlanStep })[];
}

/** The extension types of agtype's binary form. Each payload is a MessagePack array. */
export const Extension = { vertex: 1, edge: 2, path: 3, typedText: 4, floats: 5, point: 6 } as const;
