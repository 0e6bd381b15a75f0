import type { Inspection } from "./inspection.js";
import type { Bytes } from "./platform.js";
import type { Stepper } from "./stepper.js";
import type { PackedRows, Value, ValueMap } from "./values.js";

export interface OpenOptions {
  /**
   * Keeps the database: in a browser under this name, across reloads, and in Node in the file at this
   * path. Without it, the database is in memory alone.
   */
  name?: string | undefined;
  /** A database's file, such as `save` gives, to start from. It replaces whatever is kept under `name`. */
  from?: Blob | Bytes | undefined;
  /** In Node, the one folder that statements may read. Without it, no file on disk can be read. */
  files?: string | undefined;
  /** The most, in bytes, that `memory_limit` can be set to. */
  memoryCeiling?: number | undefined;
  /** A role that the database takes from the start and cannot leave. */
  role?: string | undefined;
  /** The module, or where to find it, if not beside the package's code. A string is a path in Node, and a URL in a browser. */
  wasm?: URL | string | Bytes | undefined;
  /** In a browser, the URL of the bundled "ebbgraph/worker", if it is not worker.js beside the package's code. */
  worker?: URL | string | undefined;
  /** In a browser, called if the worker dies, though no call is under way to fail. */
  onWorkerLost?: (() => void) | undefined;
  /** Cancels the opening, and leaves what is stored as it was. */
  signal?: AbortSignal | undefined;
}

export interface ConnectOptions {
  /** A role that the connection takes from the start and cannot leave. */
  role?: string | undefined;
  /** The graph in use at the start, if not main. */
  graph?: string | undefined;
  /** Settings by name, as SET takes them: `{ work_mem: "16MB", statement_timeout: 5000 }`. */
  settings?: Record<string, string | number | boolean> | undefined;
}

export interface SaveOptions {
  signal?: AbortSignal | undefined;
}

export interface QueryOptions {
  /** Cancels the statement and rolls it back, unless it has already ended. */
  signal?: AbortSignal | undefined;
  /** Called as the statement runs, and at least once if it succeeds. */
  onSample?: ((sample: Sample) => void) | undefined;
  /** Takes enough samples to draw a curve of even a short statement, which they then slow down. */
  fineSamples?: boolean | undefined;
  /**
   * Adds an `inspection` to the first sample in which undo, statement and scratch come to this many
   * bytes, and to each that is an eighth higher again. The last of them shows the statement near its peak.
   */
  inspectFrom?: number | undefined;
  /** Takes fine samples that each have a `trace`, and of which many have an `inspection`. */
  trace?: boolean | undefined;
  /** Pauses the statement, and steps it a batch at a time. It implies `trace`. */
  stepper?: Stepper | undefined;
  /** Adds `graphs` to each batch. */
  nameGraphs?: boolean | undefined;
  /**
   * With "exact", a float is a TypedText, so that 1.0 stays apart from 1. With "agtype", every cell is
   * a string in agtype's text form.
   */
  cells?: "values" | "exact" | "agtype" | undefined;
}

export interface TransactionOptions {
  /** Cancels the transaction and rolls it back, unless it has already committed. */
  signal?: AbortSignal | undefined;
  /** Refuses writes, and shares the database with other readers. */
  readOnly?: boolean | undefined;
}

/** A failed transaction accepts only ROLLBACK, ROLLBACK TO and COMMIT, which rolls back and fails. */
export type TransactionState = "open" | "failed";

/** Some of a statement's rows, and its progress so far. */
export interface Batch<T = ValueMap> {
  columns: string[];
  /** Each row as an array, in the order of `columns`. */
  rows: Value[][];
  /** The same rows as objects, with a property for each column. Nothing checks them against `T`. */
  readonly objects: T[];
  /** The same rows, in each batch of a stream of "exact" cells. */
  packed?: PackedRows;
  stats: Stats;
  /** The graphs that the query reads, where `nameGraphs` asks for them. */
  graphs?: GraphName[];
  /** Present in the last batch alone. */
  memory?: Memory;
  /** Present in the last batch of an EXPLAIN, whose rows give the same as lines of text. */
  plan?: Plan;
  /** Present in the last batch of a statement that leaves a transaction unended. */
  transaction?: TransactionState;
}

/** A graph that is dropped and made again has the same name, and another serial. */
export interface GraphName {
  name: string;
  serial: number;
}

export interface Result<T = ValueMap> extends Omit<Batch<T>, "packed"> {
  memory: Memory;
}

export interface Stats {
  /** Time in the engine, without the time spent queueing or waiting for the reader. */
  elapsed_ms: number;
  vertices_created: number;
  vertices_deleted: number;
  edges_created: number;
  edges_deleted: number;
  properties_set: number;
  labels_added: number;
  labels_removed: number;
  rows_inserted: number;
  rows_updated: number;
  rows_deleted: number;
}

export interface Memory {
  /** The high-water mark of the row scratch contexts together. */
  peak_scratch_bytes: number;
  /** The high-water mark of all the statement's contexts, scratch and undo included. */
  peak_work_bytes: number;
  /** What the statement wrote to temporary storage. */
  spilled_bytes: number;
  spill_storage: SpillStorage;
  graph_bytes: number;
  /** The size of the module's memory, which never shrinks. */
  linear_bytes: number;
}

/**
 * Where a database spills: to a file under Node, and in a browser to its origin's private file system
 * or, failing that, to buffers outside the module's memory.
 */
export type SpillStorage = "file" | "opfs" | "buffers";

/** The memory in use at one moment of a statement. */
export interface Sample {
  /** Bytes held by each family of contexts. */
  contexts: { graph: number; undo: number; statement: number; scratch: number };
  go_heap_bytes: number;
  /** The number of objects ever allocated on the Go heap. */
  go_allocations: number;
  linear_bytes: number;
  /** What the statement has written to temporary storage so far. */
  spilled_bytes: number;
  spill_storage: SpillStorage;
  /** The settings in force, in bytes. */
  work_mem: number;
  memory_limit: number;
  /** Present where `inspectFrom` or `trace` asks for it. */
  inspection?: Inspection;
  trace?: Trace;
  /** Work so far, in units of about one row through one operator. */
  work: number;
  stats: Stats;
}

/** What a statement was doing when a sample was taken. */
export interface Trace {
  /** "finished" is a stop before the commit. "ended" is the last sample, which may be repeated. */
  stage: "running" | "finished" | "committing" | "ended";
  /** The query's plan. It is empty until that is made, and for a statement that is no query. */
  operators: TracedOperator[];
  /** The index of the one at work, or -1. After an error, it is the one that raised it. */
  operator: number;
  /** The rows of the batch that it is handing on. */
  gave?: number;
  /** The rows of a batch that it has taken without giving any. */
  took?: number;
  /** How many batches have been given or taken so far. */
  batches: number;
  /** For each operator, the rows that it has given so far. */
  rows: number[];
  /** For each operator, the bytes that it has written to temporary storage. */
  spilled: number[];
  /** Whether `scratch_lifetime` is `statement`. */
  keeps_scratch: boolean;
}

export interface TracedOperator extends PlanStep {
  /** The keyword of its clause. */
  clause: string;
  /** How many bytes of the query's text, in UTF-8, come before that clause. */
  offset: number;
  /** Whether it changes the graph itself, and so fills the undo log. */
  writes: boolean;
  /** Whether it keeps rows, within `work_mem`. */
  buffers: boolean;
}

/** A statement's plan. No time in it counts waiting for the reader. */
export interface Plan {
  /** Steps with the same `parent` and `role` are a pipeline, in the order that rows go through it. */
  steps: PlanStep[];
  planning_ms: number;
  planning_bytes: number;
  /** The candidate paths that the join search made, and those that it freed on the way. */
  paths_made: number;
  paths_freed: number;
  /** Zero without ANALYZE. */
  execution_ms: number;
}

/** One operator of a plan. */
export interface PlanStep {
  /** The index of the earlier step that runs this one's pipeline, or -1. */
  parent: number;
  role: string;
  operator: string;
  detail: string;
  estimated_rows: number;
  /** Present with ANALYZE. */
  actual?: Actual;
}

/** What an operator did, over all its loops. */
export interface Actual {
  rows: number;
  /** How many times its pipeline ran. */
  loops: number;
  /** Its own time, without that of other operators. */
  ms: number;
  peak_bytes: number;
  /** What it wrote to temporary storage, if anything. */
  spilled_bytes?: number;
  /** Present for an operator that buffers rows. */
  storage?: "Memory" | "Disk";
  /** The most that it held there, if it held anything. */
  max_storage_bytes?: number;
}

/** One statement of a script. `line` and `column`, from one and in code points, say where it starts. */
export interface ScriptStatement {
  text: string;
  line: number;
  column: number;
}
