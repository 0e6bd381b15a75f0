import type { Changes, Reply, Request, WireSample } from "../wire/messages.js";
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
  let reply = instance.call(request);
  for (;;) {
    const elapsed_ms = performance.now() - began;
    const { sample, work = 0, changes, columns, graphs, ready } = reply;
    if (sample) samples.push({ sample, work, changes, elapsed_ms });
    const hasNews = reply.done || reply.error || reply.row_count || reply.waiting;
    if (hasNews || !STEPPED.has(request.op) || elapsed_ms >= SLICE_MS || mustWait?.()) {
      return { reply, samples, elapsed_ms };
    }
    const { statement = 0, budget = 0, sampling } = request;
    reply = instance.call({ op: "step", statement, budget, ...pace(sampling, work) });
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
