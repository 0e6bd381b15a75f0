import type { Changes, Reply, Request, WireSample } from "../wire/messages.js";
import type { Instance } from "./instance.js";

/** How long the engine keeps its thread at a stretch, and so about how long a cancel waits. */
export const SLICE_MS = 4;

/** What came of one stretch of work. */
export interface Slice {
  /** The last step's reply, with the first one's columns and graphs. No earlier step had rows. */
  reply: Reply;
  samples: TimedSample[];
  elapsed_ms: number;
}

export interface TimedSample {
  sample: WireSample;
  work: number;
  changes: Changes;
  /** Since the slice began. */
  elapsed_ms: number;
}

/**
 * Handles a request. If that leaves a statement running, goes on stepping it until it has rows to
 * hand over or its time is up, so that a step does not cost a message or a turn of the event loop.
 */
export function runSlice(instance: Instance, request: Request, mustWait?: () => boolean): Slice {
  const began = performance.now();
  const steps = request.op === "start" || request.op === "step";
  const samples: TimedSample[] = [];
  let reply = instance.call(request);
  const { columns, graphs } = reply;
  for (;;) {
    const elapsed_ms = performance.now() - began;
    const { sample, work = 0, changes } = reply;
    if (sample) samples.push({ sample, work, changes, elapsed_ms });
    if (!steps || reply.done || reply.error || reply.row_count || elapsed_ms >= SLICE_MS || mustWait?.()) {
      if (columns) reply.columns = columns;
      if (graphs) reply.graphs = graphs;
      return { reply, samples, elapsed_ms };
    }
    reply = instance.call({ op: "step", ...pace(request.sampling, work) });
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
