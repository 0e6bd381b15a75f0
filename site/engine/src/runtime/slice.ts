import type { Inspection } from "../inspection.js";
import type { Changes, Reply, Request, WireSample, WireTrace } from "../wire/messages.js";
import type { Instance } from "./instance.js";

/** How long the engine runs without a pause, which is about how long a cancel waits. */
export const SLICE_MS = 4;

/** The outcome of one request, and of the steps that followed it without a pause. */
export interface Slice {
  /** The last step's reply, with the `columns`, `graphs` and `ready` of all its steps. No earlier step had rows. */
  reply: Reply;
  samples: TimedSample[];
  elapsed_ms: number;
  /** The copy of the database, with the last reply of a save. */
  saved?: Uint8Array<ArrayBuffer>;
}

export interface TimedSample {
  sample: WireSample;
  work: number;
  changes: Changes;
  /** Since the slice began. */
  elapsed_ms: number;
}

const STEPPED: ReadonlySet<Request["op"]> = new Set(["open", "save", "start", "step", "cancel"]);

/**
 * Handles a request. If that leaves work to do, goes on stepping it until it has rows to hand over, must
 * wait, or its time is up, so that a step does not cost a message or a turn of the event loop.
 */
export function runSlice(instance: Instance, request: Request, mustWait?: () => boolean): Slice {
  const began = performance.now();
  const samples: TimedSample[] = [];
  /** Recording is no part of the statement's time. */
  let inspectingMs = 0;
  let step = request;
  let reply = instance.call(step);
  for (;;) {
    const sinceMs = performance.now() - began;
    const elapsed_ms = sinceMs - inspectingMs;
    const { sample, work = 0, changes, columns, graphs, ready } = reply;
    if (sample) samples.push({ sample, work, changes, elapsed_ms });
    if (step.inspect && sample && !sample.inspection && sample.trace?.stage !== "ended") {
      sample.inspection = instance.call({ op: "inspect" }).inspection as Inspection;
      inspectingMs = performance.now() - began - elapsed_ms;
    }
    const hasNews = reply.done || reply.error || reply.row_count || reply.waiting || reply.needs_input;
    if (hasNews || request.alone || !STEPPED.has(request.op) || sinceMs >= SLICE_MS || mustWait?.()) {
      return { reply, samples, elapsed_ms };
    }
    const { statement = 0, budget = 0, sampling } = request;
    const next = sampling === "traced" ? tracedPace(work, sample?.trace) : pace(sampling, work);
    step = { op: "step", statement, budget, ...next };
    reply = instance.call(step);
    if (columns) reply.columns = columns;
    if (graphs) reply.graphs = graphs;
    if (ready) reply.ready = ready.concat(reply.ready ?? []);
  }
}

const SAMPLED_BUDGET = { least: 2_000, most: 100_000 };
const SHARE_OF_WORK_DONE = { plain: 3, fine: 0.01 };

export type Sampling = keyof typeof SHARE_OF_WORK_DONE | undefined;

/**
 * Chooses the next step's size. Sampled steps start small, so that a short statement still has
 * some, and grow with the work done, so that a long one pays little for them.
 */
export function pace(sampling: Sampling, work: number): Pick<Request, "sample" | "budget" | "sampling"> {
  if (!sampling) return {};
  const { least, most } = SAMPLED_BUDGET;
  const budget = Math.min(most, Math.max(least, Math.floor(work * SHARE_OF_WORK_DONE[sampling])));
  return { sample: true, budget, sampling };
}

/** So many of a traced statement's first batches are each a step, so that even the shortest has several moments. */
const FIRST_BATCHES = 24;
/** Later, there are this many inspections while the work done doubles, and no more than one for each step. */
const INSPECTIONS_PER_DOUBLING = 20;

/** `pace` for a traced statement, after a step that had this trace. */
export function tracedPace(work: number, trace: WireTrace | undefined): Partial<Request> {
  const { budget = 0 } = pace("fine", work);
  const by_batch = (trace?.batches ?? 0) < FIRST_BATCHES;
  const level = (work: number) => Math.floor(Math.log2(work) * INSPECTIONS_PER_DOUBLING);
  const inspect = level(work + budget) > level(work);
  return { sample: true, sampling: "traced", budget, by_batch, inspect };
}
