// What a chart shows of a table.
import type { Value } from "ebbgraph";
import { cellText } from "../../values/text";
import { areNumbers, numberOf } from "../../values/types";
import type { Outcome } from "../outcome";
import type { Steps } from "../pacer";

export const KINDS = ["Bar", "Line", "Scatter"] as const;

export type Kind = (typeof KINDS)[number];

export interface Choice {
  kind: Kind;
  /** A column, or ROW_NUMBER. */
  x: number;
  ys: number[];
}

export interface Plotted extends Choice {
  /** How places along the axis are found: by the order of the rows, as numbers, or as seconds since 1970. */
  axis: "order" | "number" | "time";
  /** In rising order. */
  places: number[];
  /** For each place, the row that it is from, and each series' value there. */
  rows: number[];
  series: (number | null)[][];
  /** How many rows were read, and how many of those have no place on the axis. */
  read: number;
  placeless: number;
}

export const ROW_NUMBER = -1;
/** As many as have colours. */
export const MOST_SERIES = 8;
const MOST_ROWS: Record<Kind, number> = { Bar: 200, Line: 100_000, Scatter: 20_000 };
const TIME_TYPES = ["date", "datetime", "localdatetime"];

export function numericColumns({ types }: Outcome): number[] {
  return [...types.keys()].filter((column) => areNumbers(types[column] as Set<string>));
}

function isTime(types: ReadonlySet<string> = new Set()): boolean {
  return types.size > 0 && [...types].every((type) => TIME_TYPES.includes(type));
}

/** Names make bars, times make a line, and numbers alone a line if they rise, or else a scatter. */
export function firstChoice(outcome: Outcome): Choice {
  const { types, rows } = outcome;
  const numeric = numericColumns(outcome);
  const [first, second] = numeric as [number, number?];
  const time = types.findIndex(isTime);
  if (time >= 0) return { kind: "Line", x: time, ys: [first] };
  const name = types.findIndex((types) => types.size > 0 && !areNumbers(types));
  if (name >= 0) return { kind: "Bar", x: name, ys: [first] };
  if (second === undefined) return { kind: "Line", x: ROW_NUMBER, ys: [first] };
  const start = Array.from({ length: Math.min(rows.length, 100) }, (_, row) =>
    numberOf(rows.at(row)[first] as Value),
  );
  const rises = start.every((value, i) => i === 0 || value > (start[i - 1] as number));
  return { kind: rises ? "Line" : "Scatter", x: first, ys: [second] };
}

/** A scatter is of one number against another, so it takes the place of names along the axis if it can. */
export function withKind(outcome: Outcome, choice: Choice, kind: Kind): Choice {
  const numeric = numericColumns(outcome);
  const [x, y] = numeric;
  const isScaled = numeric.includes(choice.x) || isTime(outcome.types[choice.x]);
  return kind !== "Scatter" || isScaled || x === undefined || y === undefined
    ? { ...choice, kind }
    : { kind, x, ys: [y] };
}

export function* plot(outcome: Outcome, choice: Choice): Steps<Plotted> {
  const { kind, x, ys } = choice;
  const types = outcome.types[x] ?? new Set();
  const scaled = x === ROW_NUMBER || areNumbers(types) ? "number" : isTime(types) ? "time" : "order";
  const axis = kind === "Bar" ? "order" : scaled;
  const read = Math.min(outcome.rows.length, MOST_ROWS[kind]);
  const points: { row: number; place: number; values: number[] }[] = [];
  for (let row = 0; row < read; row++) {
    const cells = outcome.rows.at(row);
    const cell = x === ROW_NUMBER ? row + 1 : (cells[x] as Value);
    const place = axis === "order" ? row : axis === "time" ? secondsOf(cell) : numberOf(cell);
    if (!Number.isNaN(place)) points.push({ row, place, values: ys.map((y) => numberOf(cells[y] as Value)) });
    yield;
  }
  points.sort((a, b) => a.place - b.place);
  const gapped = (value: number | undefined) => (value === undefined || Number.isNaN(value) ? null : value);
  return {
    ...choice,
    axis,
    places: points.map(({ place }) => place),
    rows: points.map(({ row }) => row),
    series: ys.map((_, n) => points.map(({ values }) => gapped(values[n]))),
    read,
    placeless: read - points.length,
  };
}

/** A cell as the table shows it, to the last digit. */
export function textAt({ rows }: Outcome, row: number, column: number): string {
  return column === ROW_NUMBER ? String(row + 1) : cellText(rows.cached(row)[column] as Value, 200);
}

/** A time with no offset is taken as UTC, in which the axis is drawn, so that it reads as it was written. */
function secondsOf(value: Value): number {
  const parts = /^([+-]?\d+-\d\d-\d\d)(?:T([\d:.]+)(Z|[+-]\d\d:\d\d)?)?/.exec(String(value));
  if (!parts) return Number.NaN;
  const [, date, time = "00:00", offset = "Z"] = parts;
  return Date.parse(`${date}T${time}${offset}`) / 1000;
}
