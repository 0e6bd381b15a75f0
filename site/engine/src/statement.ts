import { type Caller, currentCaller, trackLoops } from "./caller.js";
import { checkText, EbbError, invalidArgument, misuse } from "./error.js";
import { Handle } from "./handle.js";
import { checkMark } from "./inspection.js";
import type { Turns } from "./queue.js";
import { Rows } from "./rows.js";
import { pace, type Sampling, type Slice, type TimedSample } from "./runtime/slice.js";
import type { Session } from "./session.js";
import { Task } from "./task.js";
import { Tracer } from "./tracer.js";
import type { Batch, Memory, QueryOptions, Result, Sample, SpillStorage, Stats } from "./types.js";
import type { Params, Value, ValueMap } from "./values.js";
import { decodeExactRows, decodeRows } from "./wire/decode.js";
import { encodeParams } from "./wire/encode.js";
import type { Changes, Request, WireSample } from "./wire/messages.js";

type RunArguments = ConstructorParameters<typeof StatementRun>;

/** What the statements of a script share: its turn, and its parameters, which are encoded once. */
interface Shared {
  queue: Turns;
  params: Uint8Array | undefined;
}

const leftEarly = () => misuse("Cancelled", "the statement's reader has left");

/**
 * Turns a statement's slices into batches of rows. The engine works only while the reader is asking for
 * a batch, so a slow reader holds it back.
 */
export class StatementRun {
  readonly #session: Session;
  readonly #handle: Handle | undefined;
  readonly #signal: AbortSignal | undefined;
  readonly #onSample: QueryOptions["onSample"];
  readonly #sampling: Sampling;
  readonly #tracer: Tracer | undefined;
  readonly #exact: boolean;
  readonly #queue: Turns | undefined;
  readonly #request: Request = { op: "start" };
  #columns: string[] = [];
  #graphs: Batch["graphs"];
  #work = 0;
  #elapsedMs = 0;

  constructor(
    session: Session,
    source: string | Handle,
    params?: Params,
    options?: QueryOptions,
    shared?: Shared,
  ) {
    const cells = options?.cells ?? "values";
    if (cells !== "values" && cells !== "exact" && cells !== "agtype") {
      throw invalidArgument(`cells must be "values", "exact" or "agtype", not ${cells}`);
    }
    this.#exact = cells === "exact";
    this.#session = session;
    this.#signal = options?.signal;
    this.#onSample = options?.onSample;
    this.#sampling = this.#onSample && (options?.fineSamples ? "fine" : "plain");
    if (source instanceof Handle) this.#handle = source;
    else this.#request.text = checkText(source);
    if (cells === "agtype") this.#request.cells = cells;
    if (options?.inspectFrom !== undefined) this.#request.inspect_from = checkMark(options.inspectFrom);
    if (options?.trace || options?.stepper) {
      this.#tracer = new Tracer(options.stepper);
      this.#request.trace = true;
    }
    if (options?.nameGraphs) this.#request.name_graphs = true;
    // Encoded now, so that the caller may change the parameters while the statement waits.
    const encoded = params == null ? shared?.params : encodeParams(params);
    if (encoded) this.#request.params = encoded;
    this.#queue = shared?.queue;
  }

  /** This is not built on `stream`, whose generator would be much of a short statement's cost. */
  static async gather<T = ValueMap>(caller: Caller | undefined, ...args: RunArguments): Promise<Result<T>> {
    const run = new StatementRun(...args);
    const task = run.#start(caller);
    try {
      let rows: Value[][] | undefined;
      for (;;) {
        const batch = run.#toBatch(await run.#advance(task));
        if (!batch) continue;
        if (rows) for (const row of batch.rows) rows.push(row);
        else rows = batch.rows;
        if (!batch.memory) continue;
        batch.rows = rows;
        if (batch.packed) delete batch.packed;
        return batch as Result<T>;
      }
    } finally {
      if (!task.hasEnded) await task.stop(leftEarly);
      run.#handle?.release();
    }
  }

  static stream<T = ValueMap>(...args: RunArguments): AsyncGenerator<Batch<T>, void, undefined> {
    const run = new StatementRun(...args);
    const batches = run.#batches() as AsyncGenerator<Batch<T>, void, undefined>;
    return trackLoops(batches, run.#session, (batch) => !batch.memory);
  }

  async *#batches(): AsyncGenerator<Batch, void, undefined> {
    const task = this.#start(currentCaller());
    try {
      for (;;) {
        const batch = this.#toBatch(await this.#advance(task));
        if (!batch) continue;
        const isLast = batch.memory !== undefined;
        task.startStreaming();
        yield batch;
        if (isLast) return;
      }
    } finally {
      await task.stop(leftEarly);
      this.#handle?.release();
    }
  }

  #start(caller: Caller | undefined): Task {
    if (this.#handle) this.#request.handle = this.#handle.acquire(this.#session);
    try {
      return new Task(this.#session, this.#request, { signal: this.#signal, caller, queue: this.#queue });
    } catch (error) {
      this.#handle?.release();
      throw error;
    }
  }

  #advance(task: Task): Promise<Slice> {
    if (this.#tracer) return this.#tracer.advance(task);
    return task.advance(this.#sampling && pace(this.#sampling, this.#work));
  }

  /** Gives the slice's batch, if it has rows or ends the statement. */
  #toBatch({ reply, samples, elapsed_ms }: Slice): Batch | undefined {
    const { spillStorage } = this.#session.engine.transport;
    for (const timed of samples) this.#onSample?.(toSample(timed, this.#elapsedMs, spillStorage));
    if (reply.error) throw new EbbError(reply.error);

    this.#columns = reply.columns ?? this.#columns;
    this.#graphs ??= reply.graphs;
    this.#work = reply.work ?? 0;
    this.#elapsedMs += elapsed_ms;
    if (!reply.done && !reply.row_count) return undefined;

    const stats = toStats(reply.changes, this.#elapsedMs);
    const exact = this.#exact ? decodeExactRows(reply) : undefined;
    const batch: Batch = new Rows(this.#columns, exact?.rows ?? decodeRows(reply), stats);
    if (exact) batch.packed = exact.packed;
    if (this.#graphs) batch.graphs = this.#graphs;
    if (reply.done) {
      batch.memory = (reply.memory ?? {}) as Memory;
      batch.memory.spill_storage = spillStorage;
      if (reply.plan) batch.plan = reply.plan;
      if (reply.transaction) batch.transaction = reply.transaction;
    }
    return batch;
  }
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
  return Object.assign(sample as Omit<WireSample, "contexts" | "trace">, {
    contexts: contexts as Sample["contexts"],
    spill_storage: storage,
    work,
    stats: toStats(changes, earlierMs + elapsed_ms),
  });
}
