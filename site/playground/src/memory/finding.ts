// One sentence on what took the most memory in a run, and which setting bears on it.
import type { TracedOperator } from "ebbgraph";
import { formatBytes } from "../format";
import type { Frame, Point } from "./point";
import { WORKING } from "./series";
import type { Trace } from "./trace";

export interface Finding {
  /** The sentence, around the setting's name. */
  before: string;
  setting: "work_mem" | "memory_limit" | "batch_rows" | "scratch_lifetime";
  after: string;
}

/** A batch is cut into pieces well below this, so more is one large value or a procedure's arrays. */
const MOST_BATCH_BYTES = 4 * 2 ** 20;
/** Buffers spill near work_mem. One that holds this many times as much has something that cannot. */
const MOST_WORK_MEMS = 3;

const SUBJECTS = { scratch: "Scratch", statement: "The statement’s buffers", undo: "Undo" };

export function findingOf(trace: Trace): Finding | undefined {
  const { peak, latest, limits, recording } = trace;
  if (!peak?.working || !latest || !limits) return undefined;
  if (trace.refused) {
    const key = largest(latest, ["graph", ...WORKING]);
    const most = `${key === "graph" ? "the graph" : SUBJECTS[key].toLowerCase()} took the most, ${formatBytes(latest[key])}`;
    return {
      before: `When the statement was refused ${most}, and `,
      setting: "memory_limit",
      after: ` allows ${formatBytes(limits.memoryLimit)} in all.`,
    };
  }

  const key = largest(peak, WORKING);
  const frame = recording.peak?.source === peak.source ? recording.peak : undefined;
  const owner = frame && ownerOf(frame, key);
  const share = `${formatBytes(peak[key])} of ${formatBytes(peak.working)}`;
  const say = (why: string, setting: Finding["setting"], after: string): Finding => ({
    before: `${SUBJECTS[key]} took the most, ${share}${why}`,
    setting,
    after,
  });
  const last = recording.frames.findLast(({ source }) => source === peak.source)?.activity;
  const hasSpilled = (test: (operator: TracedOperator) => boolean) =>
    last
      ? last.operators.some((operator, i) => test(operator) && last.spilled[i])
      : trace.spilled !== undefined;
  const workMem = `, ${formatBytes(limits.workMem)}.`;
  const spilling = (has: boolean) => (has ? "and spilled past " : "and would spill past ");

  if (key === "undo") {
    return say(
      `, so that the writes could be rolled back, ${spilling(hasSpilled(({ writes }) => writes))}`,
      "work_mem",
      workMem,
    );
  }
  if (key === "scratch") {
    if (frame?.activity?.keeps_scratch)
      return say(", and piled up because ", "scratch_lifetime", " is statement.");
    const clause = owner ? `, mostly for ${owner.clause}` : "";
    if (!frame?.activity && peak.scratch > MOST_BATCH_BYTES)
      return say(", and ", "scratch_lifetime", " says when it is emptied.");
    if (peak.scratch > MOST_BATCH_BYTES || owner?.operator === "Call")
      return say(`${clause}, and only `, "memory_limit", " bounds that.");
    return say(`${clause}; it holds one batch at a time, whose size `, "batch_rows", " sets.");
  }
  if (!frame?.activity) return say(", and most of them spill past ", "work_mem", workMem);
  if (!owner)
    return say(
      ", mostly for parameters and for rows on their way here, and only ",
      "memory_limit",
      " bounds that.",
    );
  const isSpillable =
    (owner.buffers || owner.operator === "Hash lookup") && peak.statement < MOST_WORK_MEMS * limits.workMem;
  return isSpillable
    ? say(
        `, mostly for ${owner.operator}, ${spilling(hasSpilled((operator) => operator === owner))}`,
        "work_mem",
        workMem,
      )
    : say(`, mostly for ${owner.operator}, and only `, "memory_limit", " bounds that.");
}

function largest<Key extends "graph" | (typeof WORKING)[number]>(point: Point, keys: Key[]): Key {
  return keys.reduce((most, key) => (point[key] > point[most] ? key : most));
}

/** The operator that uses the most of a family's memory, unless more of it is no operator's. */
function ownerOf({ inspection, activity }: Frame, family: string): TracedOperator | undefined {
  const held = new Map<number, number>();
  for (const context of inspection.contexts) {
    if (context.family !== family) continue;
    for (const user of context.operators ?? [-1]) held.set(user, (held.get(user) ?? 0) + context.total_bytes);
  }
  const [most] = [...held].sort(([, a], [, b]) => b - a);
  return most && activity?.operators[most[0]];
}
