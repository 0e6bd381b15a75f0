import { X } from "lucide-preact";
import { formatNumber } from "../format";
import type { Focus } from "./focus";
import { WORKING } from "./series";
import type { Trace } from "./trace";

/** A few of the smallest blocks, whose ratio would say nothing. */
const LEAST_DIFFERENCE = 4096;

const list = new Intl.ListFormat("en-GB");

/** Compares the latest run with the pinned one, series by series. */
export default function Comparison({ focus, pinned }: { focus: Focus; pinned: Trace }) {
  const { trace } = focus;
  const isCompared = trace !== pinned && trace.isOver && trace.latest;
  return (
    <div class="comparison">
      <span class="swatch" data-colour="pinned" />
      <p role="status">
        {isCompared
          ? `Against the pinned run’s peaks, ${compare(trace, pinned)}.`
          : "A run is pinned. Run another to compare."}
      </p>
      <button type="button" class="quiet" aria-label="Unpin" onClick={() => focus.set({ pinned: undefined })}>
        <X />
      </button>
    </div>
  );
}

function compare(latest: Trace, pinned: Trace): string {
  const differences: string[] = [];
  const same: string[] = [];
  for (const key of WORKING) {
    const difference = differenceOf(latest.highest[key], pinned.highest[key]);
    if (difference) differences.push(`${key} is ${difference}`);
    else same.push(key);
  }
  if (same.length > 0)
    differences.push(`${list.format(same)} ${same.length > 1 ? "are" : "is"} about the same`);
  return differences.join("; ");
}

function differenceOf(bytes: number, pinned: number): string | undefined {
  if (Math.abs(bytes - pinned) <= Math.max(0.05 * pinned, LEAST_DIFFERENCE)) return undefined;
  if (bytes === 0 || pinned === 0) return bytes ? "new" : "gone";
  const times = formatNumber(Number(Math.max(bytes / pinned, pinned / bytes).toPrecision(2)));
  return `${times}× ${bytes > pinned ? "higher" : "lower"}`;
}
