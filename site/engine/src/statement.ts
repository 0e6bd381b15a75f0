import { checkText, EbbError, invalidArgument } from "./error.js";
import { checkMark } from "./inspection.js";
import type { Link } from "./link.js";
import type { Queue } from "./queue.js";
import { pace, type Sampling, type Slice, type TimedSample } from "./runtime/slice.js";
import type { Batch, Memory, QueryOptions, Result, Sample, SpillStorage, Stats } from "./types.js";
import type { Params, Value } from "./values.js";
import { decodeExactRows, decodeRows } from "./wire/decode.js";
import { encodeParams } from "./wire/encode.js";
import type { Changes, Request, WireSample } from "./wire/messages.js";

/** A prepared statement. */
export interface Source {
  /** Throws if the statement cannot run there. */
  handleOn(link: Link): number;
}

type RunArguments = ConstructorParameters<typeof StatementRun>;

/**
 * Takes a statement from the queue to its end. The engine works only while the reader is asking for
 * a batch, which is all the back-pressure that there need be.
 */
export class StatementRun {
  readonly #link: Link;
  readonly #queue: Queue;
  readonly #source: string | Source;
  readonly #signal: AbortSignal | undefined;
  readonly #onSample: QueryOptions["onSample"];
  readonly #sampling: Sampling;
  readonly #exact: boolean;
  #request: Request = { op: "start" };
  #columns: string[] = [];
  #graphs: Batch["graphs"];
  #work = 0;
  #elapsedMs = 0;
  /** The latest slice, for as long as the engine may be running the statement. */
  #slice: Promise<Slice> | undefined;
  #rollback: Promise<unknown> | undefined;
  #left = false;

  constructor(link: Link, queue: Queue, source: string | Source, params?: Params, options?: QueryOptions) {
    const cells = options?.cells ?? "values";
    if (cells !== "values" && cells !== "exact" && cells !== "agtype") {
      throw invalidArgument(`cells must be "values", "exact" or "agtype", not ${cells}`);
    }
    this.#exact = cells === "exact";
    this.#link = link;
    this.#queue = queue;
    this.#source = source;
    this.#signal = options?.signal;
    this.#onSample = options?.onSample;
    this.#sampling = this.#onSample && (options?.fineSamples ? "fine" : "plain");
    if (typeof source === "string") this.#request.text = checkText(source);
    if (cells === "agtype") this.#request.cells = cells;
    if (options?.inspectFrom !== undefined) this.#request.inspect_from = checkMark(options.inspectFrom);
    if (options?.nameGraphs) this.#request.name_graphs = true;
    // Encoded now, so that the caller may change the parameters while the statement waits.
    if (params != null) this.#request.params = encodeParams(params);
  }

  /** This is not built on `stream`, whose generator would be much of a short statement's cost. */
  static async gather(...args: RunArguments): Promise<Result> {
    const run = new StatementRun(...args);
    await run.#enter();
    try {
      run.#hold();
      let rows: Value[][] | undefined;
      for (;;) {
        const batch = run.#absorb(await run.#advance());
        if (!batch) continue;
        if (rows) for (const row of batch.rows) rows.push(row);
        else rows = batch.rows;
        if (!batch.memory) continue;
        batch.rows = rows;
        if (batch.packed) delete batch.packed;
        return batch as Result;
      }
    } finally {
      const rollback = run.#leave();
      if (rollback) await rollback;
    }
  }

  static stream(...args: RunArguments): AsyncGenerator<Batch, void, undefined> {
    return new StatementRun(...args).#batches();
  }

  async *#batches(): AsyncGenerator<Batch, void, undefined> {
    await this.#enter();
    try {
      this.#hold();
      for (;;) {
        const batch = this.#absorb(await this.#advance());
        if (!batch) continue;
        if (!batch.memory) this.#queue.check(this.#signal);
        const isLast = batch.memory !== undefined;
        yield batch;
        if (isLast) return;
      }
    } finally {
      await this.#leave();
    }
  }

  #enter(): Promise<void> {
    if (typeof this.#source !== "string") this.#request.handle = this.#source.handleOn(this.#link);
    return this.#queue.enter(this.#signal);
  }

  /** An abort, or the queue's closing, ends the turn at once, even if nobody is reading. */
  #hold(): void {
    this.#queue.evict = this.#leave;
    this.#signal?.addEventListener("abort", this.#leave);
  }

  #advance(): Promise<Slice> {
    this.#queue.check(this.#signal);
    this.#slice = this.#link.run(Object.assign(this.#request, pace(this.#sampling, this.#work)));
    return this.#slice;
  }

  /** Gives the slice's batch, if it has rows or ends the statement. */
  #absorb({ reply, samples, elapsed_ms }: Slice): Batch | undefined {
    const { spillStorage } = this.#link.connection;
    if (reply.done || reply.error) {
      this.#slice = undefined;
      this.#leave();
    } else {
      this.#request = { op: "step" };
    }
    for (const timed of samples) this.#onSample?.(toSample(timed, this.#elapsedMs, spillStorage));
    if (reply.error) throw new EbbError(reply.error);

    this.#columns = reply.columns ?? this.#columns;
    this.#graphs ??= reply.graphs;
    this.#work = reply.work ?? 0;
    this.#elapsedMs += elapsed_ms;
    if (!reply.done && !reply.row_count) return undefined;

    const stats = toStats(reply.changes, this.#elapsedMs);
    const batch: Batch = this.#exact
      ? { columns: this.#columns, ...decodeExactRows(reply), stats }
      : { columns: this.#columns, rows: decodeRows(reply), stats };
    if (this.#graphs) batch.graphs = this.#graphs;
    if (reply.done) {
      batch.memory = (reply.memory ?? {}) as Memory;
      batch.memory.spill_storage = spillStorage;
      if (reply.plan) batch.plan = reply.plan;
      if (reply.transaction) batch.transaction = reply.transaction;
    }
    return batch;
  }

  // The cancel follows any slice under way, and finds nothing to do if that ends the statement. If it
  // fails, the engine is gone, and every later call says so. The next caller waits for both replies,
  // which tell the state of the transaction.
  readonly #leave = (): Promise<unknown> | undefined => {
    if (this.#left) return this.#rollback;
    this.#left = true;
    this.#signal?.removeEventListener("abort", this.#leave);
    if (this.#slice) {
      const replies = Promise.allSettled([this.#slice, this.#link.run({ op: "cancel" })]);
      this.#rollback = replies.then(() => this.#queue.leave());
    } else {
      this.#queue.leave();
    }
    return this.#rollback;
  };
}

function toStats(changes: Changes, elapsed_ms: number): Stats {
  return {
    elapsed_ms,
    vertices_created: 0,
    vertices_deleted: 0,
    edges_created: 0,
    edges_deleted: 0,
    properties_set: 0,
    labels_added: 0,
    labels_removed: 0,
    rows_inserted: 0,
    rows_updated: 0,
    rows_deleted: 0,
    ...changes,
  };
}

function toSample(
  { sample, work, changes, elapsed_ms }: TimedSample,
  earlierMs: number,
  storage: SpillStorage,
): Sample {
  const contexts: Record<string, number> = {};
  for (const { name, bytes } of sample.contexts) contexts[name] = bytes;
  // The reply's own object is reused, since a spread of it costs more than taking the sample.
  return Object.assign(sample as Omit<WireSample, "contexts">, {
    contexts: contexts as Sample["contexts"],
    spill_storage: storage,
    work,
    stats: toStats(changes, earlierMs + elapsed_ms),
  });
}
