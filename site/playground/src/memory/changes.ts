import type { ContextReport } from "ebbgraph";
import type { Focus } from "./focus";
import type { Frame } from "./point";

/** What became of a context between two frames. */
export interface Change {
  context: ContextReport;
  /** The growth of its used bytes, and of its blocks. */
  used: number;
  total: number;
  resets: number;
}

/** What has changed since the frame before, by the context's index, if the visitor is stepping or scrubbing. */
export function changesIn({ frame, picked, paused, trace }: Focus): Map<number, Change> | undefined {
  if (!frame || !(picked || paused)) return undefined;
  return changesBetween(
    trace.recording.frames.findLast(({ ms }) => ms < frame.ms),
    frame,
  );
}

function changesBetween(earlier: Frame | undefined, { inspection }: Frame): Map<number, Change> {
  const before = new Map(earlier?.inspection.contexts.map((context) => [context.id, context]));
  const changes = new Map<number, Change>();
  for (const [index, context] of inspection.contexts.entries()) {
    // At the first frame, only the statement's own contexts are known to be new.
    if (!earlier && !context.operators && context.family !== "statement" && context.family !== "scratch")
      continue;
    const old = before.get(context.id);
    const used = context.used_bytes - (old?.used_bytes ?? 0);
    const total = context.total_bytes - (old?.total_bytes ?? 0);
    const resets = context.resets - (old?.resets ?? 0);
    if (used || total || resets) changes.set(index, { context, used, total, resets });
  }
  return changes;
}
