import { formatCount, formatNumber, formatTime } from "../format";
import type { Moment } from "./point";

export interface Axis {
  key: keyof Moment;
  tick(value: number): string;
  /** Names a place, to follow "at". */
  place(value: number): string;
  /** The same, where there is little room. */
  brief(value: number): string;
}

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

const timeOf = (ms: number) => (ms < 0.05 ? "the start" : formatTime(ms));

export const AXES = {
  Time: {
    key: "ms",
    tick: (ms) => (ms === 0 ? "0" : ms < 1000 ? `${formatNumber(ms)} ms` : formatTime(ms)),
    place: timeOf,
    brief: timeOf,
  },
  Rows: {
    key: "rows",
    tick: (rows) => (Number.isInteger(rows) ? compact.format(rows) : ""),
    place: (rows) => `${formatCount(rows, "row")} through operators`,
    brief: (rows) => `${compact.format(rows)} ${rows === 1 ? "row" : "rows"}`,
  },
} satisfies Record<string, Axis>;

export type AxisName = keyof typeof AXES;
