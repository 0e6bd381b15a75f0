// One sentence on what took the most memory in a run, and which setting bears on it.
import type { TracedOperator } from "ebbgraph";
import { formatBytes } from "../format";
import type { Frame, Point } from "./point";
import { WORKING } from "./series";
import type { Trace } from "./trace";

/** A batch is cut into pieces well below this, so more is one large value or a procedure's arrays. */
const MOST_BATCH_BYTES = 4 * 2 ** 20;
/** Buffers spill near work_mem. One that holds this many times as much has something that cannot. */
const MOST_WORK_MEMS = 3;

const SUBJECTS = {
  graph: "the graph",
  scratch: "scratch",
  statement: "the statement’s buffers",
  undo: "undo",
};
const UNBOUNDED = "and only `memory_limit` bounds that";

/** The run, as far as the reasons need it. */
interface Facts {
  peak: Point;
  /** The recorded moment nearest to the peak, unless that statement was not traced. */
  frame: Frame | undefined;
  workMem: number;
  /** Tells what work_mem did to some of that statement's operators. */
  spilling(test: (operator: TracedOperator) => boolean): string;
}

/** The setting's name is in backticks. */
export function findingOf(trace: Trace): string | undefined {
  const { peak, latest, limits, recording } = trace;
  if (!peak?.working || !latest || !limits) return undefined;
  if (trace.refused) {
    const key = largest(latest, ["graph", ...WORKING]);
    const most = `At the refusal, ${SUBJECTS[key]} took the most, ${formatBytes(latest[key])}`;
    const limit = formatBytes(limits.memoryLimit);
    return key === "scratch" && trace.activity?.keeps_scratch
      ? `${most} of the ${limit} allowed, because \`scratch_lifetime\` is statement.`
      : `${most} of the ${limit} that \`memory_limit\` allows.`;
  }

  const key = largest(peak, WORKING);
  const frame =
    recording.peak?.source === peak.source && recording.peak?.activity ? recording.peak : undefined;
  const last = recording.frames.findLast(({ source }) => source === peak.source)?.activity;
  const spilling: Facts["spilling"] = (test) => {
    const has = last
      ? last.operators.some((operator, i) => test(operator) && last.spilled[i])
      : trace.spilled;
    return `and ${has ? "spilled" : "would spill"} past \`work_mem\`, ${formatBytes(limits.workMem)}`;
  };
  const reason = REASONS[key]({ peak, frame, workMem: limits.workMem, spilling });
  return `At the peak, ${SUBJECTS[key]} took the most, ${formatBytes(peak[key])} of ${formatBytes(peak.working)}, ${reason}.`;
}

const REASONS = {
  undo: ({ spilling }: Facts) =>
    `so that the writes could be rolled back, ${spilling(({ writes }) => writes)}`,

  scratch({ peak, frame }: Facts): string {
    if (!frame) return "and `scratch_lifetime` says when it is emptied";
    if (frame.activity?.keeps_scratch) return "and piled up because `scratch_lifetime` is statement";
    const user = mainUserOf(frame, "scratch");
    if (typeof user === "string") return `mostly for ${user}, ${UNBOUNDED}`;
    return peak.scratch > MOST_BATCH_BYTES || user.operator === "Call"
      ? `mostly for ${user.clause}, ${UNBOUNDED}`
      : `mostly for ${user.clause}; it holds one batch at a time, whose size \`batch_rows\` sets`;
  },

  statement({ peak, frame, workMem, spilling }: Facts): string {
    if (!frame) return "and most of them spill past `work_mem`";
    const user = mainUserOf(frame, "statement");
    if (user === "statement")
      return "mostly for the result, which is handed over in small pieces whatever the settings";
    if (typeof user === "string") return `mostly for ${user}, ${UNBOUNDED}`;
    const canSpill =
      (user.buffers || user.operator === "Hash lookup") && peak.statement < MOST_WORK_MEMS * workMem;
    return `mostly for ${user.operator}, ${canSpill ? spilling((operator) => operator === user) : UNBOUNDED}`;
  },
};

function largest<Key extends keyof typeof SUBJECTS>(point: Point, keys: Key[]): Key {
  return keys.reduce((most, key) => (point[key] > point[most] ? key : most));
}

/** The operator that uses the most of a family's memory, or the name of a larger context that is no operator's. */
function mainUserOf({ inspection, activity }: Frame, family: string): TracedOperator | string {
  const held = new Map<TracedOperator | string, number>();
  for (const context of inspection.contexts) {
    if (context.family !== family) continue;
    const users = context.operators?.flatMap((index) => activity?.operators[index] ?? []) ?? [context.name];
    for (const user of users) held.set(user, (held.get(user) ?? 0) + context.total_bytes);
  }
  return [...held].sort(([, a], [, b]) => b - a)[0]?.[0] ?? family;
}
