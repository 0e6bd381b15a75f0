import uPlot from "uplot";
import { printable, textWidth } from "../../ui/short-text";
import { theme } from "../../ui/theme";
import type { Plotted } from "./plotted";

const FONT_SIZE = 11;
/** The share of its place that a group of bars fills. */
const BAR_WIDTH = 0.76;
const SLANT = 45;
const DAY = 86_400;
/** For ticks at least so many seconds apart: their form, and a second line for the first of a year, a month or a day. */
const TIME_TICKS = [
  [365 * DAY, "{YYYY}", null, null, null, null, null, null, 1],
  [28 * DAY, "{MMM}", "\n{YYYY}", null, null, null, null, null, 1],
  [DAY, "{D} {MMM}", "\n{YYYY}", null, null, null, null, null, 1],
  [60, "{HH}:{mm}", "\n{D} {MMM} {YYYY}", null, "\n{D} {MMM}", null, null, null, 1],
  [1, "{HH}:{mm}:{ss}", "\n{D} {MMM} {YYYY}", null, "\n{D} {MMM}", null, null, null, 1],
  [0.001, ":{ss}.{fff}", "\n{D} {MMM} {HH}:{mm}", null, null, null, "\n{HH}:{mm}", null, 1],
];

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 6 });
const plain = new Intl.NumberFormat("en", { maximumSignificantDigits: 15, useGrouping: "min2" });

interface Subject {
  plotted: Plotted;
  width: number;
  xTitle: string;
  /** The name of a place on an axis that goes by the order of the rows. */
  nameAt(index: number): string;
  /** The token of each series' colour. */
  colours: string[];
  onPoint(index: number | undefined): void;
}

export function optionsOf(subject: Subject): Omit<uPlot.Options, "width" | "height"> {
  const { plotted, colours, onPoint } = subject;
  const { kind, axis, places } = plotted;
  const font = `${FONT_SIZE}px ${theme.token("sans")}`;
  const common: uPlot.Axis = {
    font,
    labelFont: font,
    stroke: theme.token("muted"),
    grid: { stroke: theme.token("rule"), width: 1 },
    ticks: { show: false },
  };
  const padded: uPlot.Range.Function = (_, least, most) =>
    least === most ? [least - 1, most + 1] : [least - (most - least) / 50, most + (most - least) / 50];
  const named = axis === "order" ? namedAxis(subject) : undefined;
  return {
    legend: { show: false },
    // The last name may slant out past the last place.
    padding: [12, named?.rotate ? Math.max(24, (named.size as number) - 36) : 24, 0, 0],
    tzDate: (seconds) => uPlot.tzDate(new Date(seconds * 1000), "Etc/UTC"),
    cursor: {
      x: kind !== "Scatter",
      y: false,
      drag: { x: false },
      points: kind === "Bar" ? { show: false } : { size: 11, width: 2, stroke: theme.token("ink") },
      ...(kind === "Scatter" && { dataIdx: nearestPoint }),
    },
    hooks: { setCursor: [({ cursor }) => onPoint(cursor.idxs?.[1] ?? undefined)] },
    scales: {
      x: { time: axis === "time", range: axis === "order" ? () => [-0.5, places.length - 0.5] : padded },
      // A bar's length is its value only if it starts at zero.
      y:
        kind === "Bar"
          ? {
              range: (_, least, most) => [
                Math.min(0, least * 1.05),
                Math.max(0, most * 1.05) || Number(!least),
              ],
            }
          : {},
    },
    axes: [
      {
        ...common,
        label: printable(subject.xTitle),
        labelSize: 18,
        size: axis === "time" ? 40 : 26,
        ...(axis === "number" && { values: figures, space: 70 }),
        ...(axis === "time" && { values: TIME_TICKS, space: 70 }),
        ...named,
      },
      { ...common, values: figures, size: (_, values) => 16 + Math.max(24, ...(values ?? []).map(widthOf)) },
    ],
    series: [{}, ...colours.map((colour, n) => seriesOf(plotted, n, theme.token(colour)))],
  };
}

function widthOf(text: string): number {
  return textWidth(text, FONT_SIZE);
}

/** Millions are shortened, unless that would make two ticks read the same. */
function figures(_: uPlot, ticks: number[]): string[] {
  const short = ticks.map((tick) => (Math.abs(tick) >= 1e6 ? compact : plain).format(tick));
  return new Set(short).size === ticks.length ? short : ticks.map((tick) => plain.format(tick));
}

/** Names are slanted if they would not fit side by side, and thinned if they still would not. */
function namedAxis({ plotted: { places }, width, nameAt }: Subject): uPlot.Axis {
  const room = (width - 80) / places.length;
  const every = Math.ceil((1.6 * FONT_SIZE) / room);
  const splits = places.filter((place) => place % every === 0);
  const names = splits.map((place) => printable(nameAt(place)));
  const widest = Math.max(...names.map(widthOf));
  const isSlanted = widest + 6 > room * every;
  return {
    grid: { show: false },
    splits: () => splits,
    values: () => names,
    space: 0.001,
    rotate: isSlanted ? -SLANT : 0,
    size: isSlanted ? 20 + widest * Math.sin((SLANT * Math.PI) / 180) : 26,
  };
}

function seriesOf({ kind, places, series }: Plotted, n: number, colour: string): uPlot.Series {
  if (kind === "Line") {
    // No line reaches a value between two gaps, so it needs a point even where the others are too many for one.
    const values = series[n] ?? [];
    const lone = [...values.keys()].filter(
      (i) => values[i] !== null && values[i - 1] == null && values[i + 1] == null,
    );
    const filter: uPlot.Series.Points.Filter = (_chart, _series, showsAll) => (showsAll ? null : lone);
    return { stroke: colour, width: 1.75, pxAlign: false, points: { size: 5, fill: colour, filter } };
  }
  if (kind === "Scatter") {
    const size = places.length > 1000 ? 3 : 7;
    return { stroke: colour, paths: () => null, points: { show: true, size, width: 0, fill: `${colour}b0` } };
  }
  const width = BAR_WIDTH / series.length;
  const paths = uPlot.paths.bars?.({
    disp: {
      x0: { unit: 1, values: () => places.map((place) => place - BAR_WIDTH / 2 + n * width) },
      size: { unit: 1, values: () => [width] },
    },
  });
  return { fill: colour, width: 0, paths, points: { show: false } };
}

/** Nearest in both directions and over all the series, where uPlot would go by the distance across alone. */
function nearestPoint(chart: uPlot, _series: number, across: number): number {
  const { left = 0, top = 0 } = chart.cursor;
  const [places, ...series] = chart.data;
  let [best, least] = [across, Infinity];
  for (const values of series) {
    for (let i = 0; i < places.length; i++) {
      const value = values[i];
      if (value == null) continue;
      const distance = Math.hypot(
        chart.valToPos(places[i] as number, "x") - left,
        chart.valToPos(value, "y") - top,
      );
      if (distance < least) [best, least] = [i, distance];
    }
  }
  return best;
}
