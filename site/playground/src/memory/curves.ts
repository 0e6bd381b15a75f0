// What the two charts draw, for a run and a selection.
import type { Axis } from "./axes";
import type { Series } from "./plot";
import type { Point } from "./point";
import { bytesOf, type Selection } from "./selection";
import { isLasting, type SeriesKey, WORKING } from "./series";
import type { Trace } from "./trace";

/** The Go heap is on top because memory_limit bounds only what is under it. */
const WHOLE_STACK: SeriesKey[] = ["graph", ...WORKING, "heap"];
const FAMILIES = ["graph", "other", ...WORKING] as const;

export interface Curves {
  x: number[];
  series: Series[];
  /** The selection, if this chart draws it alone, and the most that it held. */
  chosen?: { selection: Selection; highest: number };
}

export function curvesOf(
  trace: Trace,
  pinned: Trace | undefined,
  axis: Axis,
  selection: Selection | undefined,
): { working: Curves; whole: Curves } {
  const places = (points: Point[]) => points.map((point) => point[axis.key]);
  const x = places(trace.points);
  const drawn = (key: SeriesKey): Series => ({
    values: trace.points.map((point) => point[key]),
    colour: key,
    style: key === "linear" ? "line" : "band",
  });
  const outline = (height: (point: Point) => number): Series[] =>
    pinned
      ? [{ x: places(pinned.points), values: pinned.points.map(height), colour: "accent", style: "dashed" }]
      : [];
  const working = { x, series: [...WORKING.map(drawn), ...outline(({ working }) => working)] };
  const whole = {
    x,
    series: [
      ...WHOLE_STACK.map(drawn),
      drawn("linear"),
      ...outline(({ graph, working, heap }) => graph + working + heap),
    ],
  };
  if (!selection || !trace.latest) return { working, whole };
  if (selection.kind !== "series") return { working: recorded(trace, axis, selection), whole };

  const { key } = selection;
  const chosen = { selection, highest: trace.highest[key] };
  const alone = { x, series: [drawn(key), ...outline((point) => point[key])], chosen };
  return isLasting(key) ? { working, whole: alone } : { working: alone, whole };
}

/** Samples count only whole families, so a part of one is drawn from the recording. */
function recorded({ recording: { frames } }: Trace, axis: Axis, selection: Selection): Curves {
  const held = frames.map((frame) => bytesOf(selection, frame));
  const fromOrigin = [...held.slice(0, 1), ...held];
  return {
    x: [0, ...frames.map((frame) => frame[axis.key])],
    series: FAMILIES.filter((family) => held.some((bytes) => bytes[family] > 0)).map((family) => ({
      values: fromOrigin.map((bytes) => bytes[family]),
      colour: family === "other" ? "heap" : family,
      style: "band",
    })),
    chosen: { selection, highest: Math.max(0, ...held.map(({ all }) => all)) },
  };
}
